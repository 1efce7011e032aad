//! Hooks, which are the events on which the engine calls a script, as in `on land { … }`.

use glam::Vec2;

use super::Builtin;
use super::fields::flip_by_facing;
use crate::Handle;
use crate::bytecode::Type;

/// The facts that a running hook can read, and the answers that it can give. Vectors are in the
/// stage's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HookDetails {
    pub(crate) attacker: Handle,
    pub(crate) victim: Handle,
    pub(crate) hitbox_id: i32,
    pub(crate) damage: f32,
    pub(crate) knockback: f32,
    pub(crate) hitstun: i32,
    /// The normal of the surface that the entity has run into.
    pub(crate) normal: Vec2,
    /// The entity's velocity as it met that surface or, for a hit, the victim's launch.
    pub(crate) velocity: Vec2,
    /// Whether the hook has cancelled the hit, with `veto` or `reflect`.
    pub(crate) vetoed: bool,
    /// The factor on the projectile's damage, if the hook has called `reflect`.
    pub(crate) reflect_damage_scale: Option<f32>,
}

// A hook asks by name for the details that it wants, so a release can add more. In bytecode, each
// detail is a builtin whose name has a dot in it, so that no script can call it directly.
const DETAIL_PREFIX: &str = "hit.";

const ATTACKER: &Builtin =
    &Builtin::property("hit.attacker", Type::Entity, "The entity that attacked.")
        .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.attacker));
const VICTIM: &Builtin =
    &Builtin::property("hit.victim", Type::Entity, "The entity that the attack touched.")
        .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.victim));
const ID: &Builtin = &Builtin::property("hit.id", Type::Int, "The id of this entity's hitbox.")
    .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.hitbox_id));
const DAMAGE: &Builtin = &Builtin::property("hit.damage", Type::Float, "The damage in percent.")
    .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.damage));
const KNOCKBACK: &Builtin =
    &Builtin::property("hit.knockback", Type::Float, "The knockback, after armor.")
        .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.knockback));
const HITSTUN: &Builtin = &Builtin::property(
    "hit.hitstun",
    Type::Int,
    "The hitstun (ticks in which the victim cannot act), or 0 if the hit only does damage.",
)
.runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.hitstun));
const NORMAL: &Builtin =
    &Builtin::property("hit.normal", Type::Vec, "The direction out of the surface, with length 1.")
        .runs(|machine, site| {
            let normal = flip_by_facing(machine.memory, machine.scratch.hook_details.normal);
            machine.set_result(site, normal)
        });
const SPEED: &Builtin =
    &Builtin::property("hit.speed", Type::Vec, "The entity's `velocity` plus `launch` on impact.")
        .runs(|machine, site| {
            let velocity = flip_by_facing(machine.memory, machine.scratch.hook_details.velocity);
            machine.set_result(site, velocity)
        });

pub(super) const DETAIL_BUILTINS: &[&Builtin] =
    &[ATTACKER, VICTIM, ID, DAMAGE, KNOCKBACK, HITSTUN, NORMAL, SPEED];

/// One row of the table of hooks.
struct HookDescriptor {
    name: &'static str,
    details: &'static [&'static Builtin],
    doc: &'static str,
}

/// Declares [`Hook`] from rows of `Variant "name" [DETAILS] "doc";`.
macro_rules! hooks {
    ($($variant:ident $name:literal [$($detail:ident),*] $doc:literal;)*) => {
        /// An event that a script can handle. Hooks compare in the order that they run in a tick.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
        pub enum Hook { $($variant),* }

        impl Hook {
            pub(crate) const COUNT: usize = [$($name),*].len();
            /// Every hook, in the order that they run in a tick.
            pub const ALL: [Hook; Hook::COUNT] = [$(Hook::$variant),*];

            fn descriptor(self) -> HookDescriptor {
                match self {
                    $(Hook::$variant => {
                        HookDescriptor { name: $name, details: &[$($detail),*], doc: $doc }
                    })*
                }
            }
        }
    };
}

hooks! {
    Tick "tick" []
        "Every tick, after the action's `step`, except during hitlag (the freeze on a hit).";
    Land "land" [NORMAL, SPEED] "The entity has landed.";
    LeaveGround "leave_ground" [] "The entity has left the ground, for any reason.";
    Wall "wall" [NORMAL, SPEED] "The entity has run into a wall or a ceiling.";
    Ledge "ledge" [] "The entity has grabbed a ledge, and now faces the stage.";
    Knockout "knockout" []
        "A player's fighter has lost a stock (a life), and has respawned above the stage at 0 \
         percent.";
    Incoming "incoming" [ATTACKER, DAMAGE]
        "A hitbox has touched the entity or its shield, and `veto()` can still cancel the hit. \
         Grabs and throws do not run this hook.";
    Reflected "reflected" [] "The entity has been reflected, and has a new `owner`.";
    Clank "clank" [ATTACKER, DAMAGE, ID]
        "One of the entity's hitboxes has clanked: another entity's hitbox has stopped it.";
    ShieldHit "shield_hit" [VICTIM, DAMAGE, ID] "One of the entity's hitboxes has hit a shield.";
    Hit "hit" [VICTIM, DAMAGE, KNOCKBACK, ID] "The entity's hitbox or throw has hit a victim.";
    Grab "grab" [VICTIM] "The entity has grabbed a victim.";
    ShieldHurt "shield_hurt" [ATTACKER, DAMAGE]
        "The entity's shield has been hit. Several hits on one tick count as one.";
    Hurt "hurt" [ATTACKER, DAMAGE, KNOCKBACK, HITSTUN]
        "The entity has been hit. Several hits on one tick count as one.";
    Grabbed "grabbed" [ATTACKER] "The entity has been grabbed.";
    Dropped "dropped" []
        "The parent that the entity was attached to has gone. After this hook the entity is \
         removed too, unless it was attached with `drops`.";
}

impl Hook {
    /// Gives the name that follows `on` in a script.
    pub fn name(self) -> &'static str {
        self.descriptor().name
    }

    pub fn doc(self) -> &'static str {
        self.descriptor().doc
    }

    pub fn from_name(name: &str) -> Option<Hook> {
        Hook::ALL.into_iter().find(|hook| hook.name() == name)
    }

    /// Lists the details that this hook can ask for, as each one's name in a script and the builtin
    /// that reads it.
    pub fn details(self) -> impl Iterator<Item = (&'static str, &'static Builtin)> {
        let details = self.descriptor().details;
        details.iter().map(|&detail| (detail.name.trim_start_matches(DETAIL_PREFIX), detail))
    }

    /// Checks whether the hook runs before the tick's hit test. If so, the frames of any subaction
    /// that it starts can run at once, and their hitboxes are still tested. `incoming` is the first
    /// hook after the test.
    pub(crate) fn precedes_hit_test(self) -> bool {
        self < Hook::Incoming
    }
}

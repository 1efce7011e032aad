//! Hooks, which are the events on which the engine calls a script, as in `on land { … }`.

use glam::Vec2;

use super::Builtin;
use super::fields::{POSITION, flip_by_facing};
use crate::Handle;
use crate::bytecode::Type;
use crate::hitbox::Hitbox;

/// The facts that a running hook can read, and the answers that it can give. Vectors are in the
/// stage's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HookDetails {
    pub(crate) attacker: Handle,
    pub(crate) victim: Handle,
    /// The hitbox or the throw that the hook is about.
    pub(crate) hitbox: Hitbox,
    pub(crate) damage: f32,
    pub(crate) knockback: f32,
    pub(crate) hitstun: i32,
    /// Where the hit has touched its victim.
    pub(crate) point: Vec2,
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
const ID: &Builtin = &Builtin::property("hit.id", Type::Int, "The id of the hitbox.")
    .runs(|machine, site| machine.set_result(site, machine.scratch.hook_details.hitbox.id));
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
const POINT: &Builtin = &Builtin::property(
    "hit.point",
    Type::Vec,
    "Where the hit has touched the entity, forward and up from its feet.",
)
.runs(|machine, site| {
    let offset = machine.scratch.hook_details.point - POSITION.get(machine.memory);
    machine.set_result(site, flip_by_facing(machine.memory, offset))
});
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

/// Declares details that each give one argument of the hit's hitbox.
macro_rules! hitbox_details {
    ($($constant:ident $name:literal $ty:ident $doc:literal |$hitbox:ident| $value:expr;)*) => {$(
        const $constant: &Builtin =
            &Builtin::property($name, Type::$ty, $doc).runs(|machine, site| {
                let $hitbox = &machine.scratch.hook_details.hitbox;
                machine.set_result(site, $value)
            });
    )*};
}

hitbox_details! {
    ANGLE "hit.angle" Float "The hitbox's `angle`." |hitbox| hitbox.angle;
    SHIELD_DAMAGE "hit.shield_damage" Float "The hitbox's multiplier of damage to a shield."
        |hitbox| hitbox.multipliers.shield_damage.get();
    SHIELD_STUN "hit.shield_stun" Float "The hitbox's multiplier of shield stun."
        |hitbox| hitbox.multipliers.shield_stun.get();
    SDI "hit.sdi" Float "The hitbox's multiplier of SDI." |hitbox| hitbox.multipliers.sdi.get();
    GROUND "hit.ground" Bool "Whether the hitbox hits victims on the ground."
        |hitbox| hitbox.hits_ground;
    AIR "hit.air" Bool "Whether the hitbox hits victims in the air." |hitbox| hitbox.hits_air;
    WIND "hit.wind" Bool "Whether the hitbox only pushes." |hitbox| hitbox.wind;
    UNBLOCKABLE "hit.unblockable" Bool "Whether the hitbox goes through shields."
        |hitbox| hitbox.unblockable;
    ELEMENT "hit.element" String "The hitbox's `element`, or `\"\"` if it has none."
        |hitbox| hitbox.effects.element;
    SOUND "hit.sound" Sound "The hitbox's own `sound`, or `none`." |hitbox| hitbox.effects.sound;
    PARTICLE "hit.particle" Particle "The hitbox's own `particle`, or `none`."
        |hitbox| hitbox.effects.particle;
    INFLICTS "hit.inflicts" Kind "The status that the hitbox inflicts, or `none`."
        |hitbox| hitbox.effects.inflicted_kind();
}

/// The details that every hook about a hit has, which are those of its hitbox.
const HITBOX_DETAILS: &[&Builtin] = &[
    ID,
    ANGLE,
    SHIELD_DAMAGE,
    SHIELD_STUN,
    SDI,
    GROUND,
    AIR,
    WIND,
    UNBLOCKABLE,
    ELEMENT,
    SOUND,
    PARTICLE,
    INFLICTS,
];

/// Lists every hidden builtin that reads a hook's detail.
pub(super) fn detail_builtins() -> impl Iterator<Item = &'static Builtin> {
    let others = [ATTACKER, VICTIM, DAMAGE, KNOCKBACK, HITSTUN, POINT, NORMAL, SPEED];
    others.into_iter().chain(HITBOX_DETAILS.iter().copied())
}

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
    Modify "modify" []
        "The start of every tick, even in hitlag. Whatever this hook writes to another entity's \
         variables lasts for that tick only.";
    Tick "tick" []
        "Every tick, after the action's `step`, except during hitlag (the freeze on a hit).";
    Hitlag "hitlag" [] "Every tick of hitlag, in place of `step` and `tick`.";
    Land "land" [NORMAL, SPEED] "The entity has landed.";
    LeaveGround "leave_ground" [] "The entity has left the ground, for any reason.";
    Wall "wall" [NORMAL, SPEED] "The entity has run into a wall or a ceiling.";
    Ledge "ledge" [] "The entity has grabbed a ledge, and now faces the stage.";
    Knockout "knockout" []
        "A player's fighter has lost a stock (a life), and has respawned above the stage at 0 \
         percent.";
    Incoming "incoming" [ATTACKER, DAMAGE, KNOCKBACK, HITSTUN, POINT]
        "A hitbox has touched the entity or its shield, and `veto()` can still cancel the hit. \
         Grabs and throws do not run this hook.";
    Outgoing "outgoing" [VICTIM, DAMAGE]
        "One of the entity's hitboxes has touched a victim, and `scale_hit` or `veto()` can still \
         change the hit. This runs just before the victim's `incoming`.";
    Reflected "reflected" [] "The entity has been reflected or unstowed, and has a new `owner`.";
    Clank "clank" [ATTACKER, DAMAGE]
        "One of the entity's hitboxes has clanked: another entity's hitbox has stopped it.";
    ShieldHit "shield_hit" [VICTIM, DAMAGE] "One of the entity's hitboxes has hit a shield.";
    Hit "hit" [VICTIM, DAMAGE, KNOCKBACK, HITSTUN] "The entity's hitbox or throw has hit a victim.";
    Grab "grab" [VICTIM] "The entity has grabbed a victim.";
    ShieldHurt "shield_hurt" [ATTACKER, DAMAGE]
        "The entity's shield has been hit. Several hits on one tick count as one.";
    Hurt "hurt" [ATTACKER, DAMAGE, KNOCKBACK, HITSTUN, POINT]
        "The entity has been hit. Several hits on one tick count as one.";
    Grabbed "grabbed" [ATTACKER] "The entity has been grabbed.";
    Dropped "dropped" []
        "The parent that the entity was attached to has gone. After this hook the entity is \
         removed too, unless it was attached with `drops`.";
    Transformed "transformed" [] "The entity has just `become` this kind.";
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
        let hitbox_details = if self.has_hitbox() { HITBOX_DETAILS } else { &[] };
        self.descriptor().details.iter().chain(hitbox_details).map(|&detail| named_detail(detail))
    }

    /// Lists the details that every hook with a hitbox can ask for.
    pub fn hitbox_details() -> impl Iterator<Item = (&'static str, &'static Builtin)> {
        HITBOX_DETAILS.iter().map(|&detail| named_detail(detail))
    }

    /// Checks whether the hook is about a hitbox, and so has the [`Hook::hitbox_details`].
    pub fn has_hitbox(self) -> bool {
        use Hook::*;
        matches!(self, Incoming | Outgoing | Clank | ShieldHit | Hit | ShieldHurt | Hurt)
    }

    /// Checks whether the frames of any subaction that the hook starts run at once. They cannot
    /// after the tick's hit test, which their hitboxes would miss, or while the entity may be in
    /// hitlag. `incoming` is the first listed hook after the test.
    pub(crate) fn runs_due_frames(self) -> bool {
        self < Hook::Incoming && !matches!(self, Hook::Modify | Hook::Hitlag)
    }
}

/// Pairs a detail's builtin with the name that a script asks for it by.
fn named_detail(detail: &'static Builtin) -> (&'static str, &'static Builtin) {
    (detail.name.trim_start_matches(DETAIL_PREFIX), detail)
}

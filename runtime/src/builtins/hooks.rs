//! The moments at which the engine calls a script: `on land { … }`.

use glam::Vec2;

use super::Builtin;
use super::fields::flip_by_facing;
use crate::Handle;
use crate::bytecode::Type;

/// What a hook can learn, and what it can say back. Vectors are in the stage's directions.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HookDetails {
    pub(crate) attacker: Handle,
    pub(crate) victim: Handle,
    pub(crate) hitbox_id: i32,
    pub(crate) damage: f32,
    pub(crate) knockback: f32,
    pub(crate) hitstun: i32,
    pub(crate) normal: Vec2,
    pub(crate) velocity: Vec2,
    pub(crate) vetoed: bool,
    /// What the shot's damage is multiplied by as it is sent back.
    pub(crate) reflect_damage_scale: Option<f32>,
}

// A hook asks for the details that it wants by name, so a release can add more. In bytecode each is
// a builtin whose name no script can spell.
const ATTACKER: &Builtin = &Builtin::property("hit.attacker", Type::Entity, "Whose hitbox it is.")
    .runs(|machine, site| machine.give(site, machine.scratch.hook_details.attacker));
const VICTIM: &Builtin = &Builtin::property("hit.victim", Type::Entity, "Whom it touched.")
    .runs(|machine, site| machine.give(site, machine.scratch.hook_details.victim));
const ID: &Builtin = &Builtin::property("hit.id", Type::Int, "Which of its own hitboxes.")
    .runs(|machine, site| machine.give(site, machine.scratch.hook_details.hitbox_id));
const DAMAGE: &Builtin = &Builtin::property("hit.damage", Type::Float, "In percent.")
    .runs(|machine, site| machine.give(site, machine.scratch.hook_details.damage));
const KNOCKBACK: &Builtin = &Builtin::property("hit.knockback", Type::Float, "After armor.")
    .runs(|machine, site| machine.give(site, machine.scratch.hook_details.knockback));
const HITSTUN: &Builtin =
    &Builtin::property("hit.hitstun", Type::Int, "In ticks; 0 if the hit only does damage.")
        .runs(|machine, site| machine.give(site, machine.scratch.hook_details.hitstun));
const NORMAL: &Builtin =
    &Builtin::property("hit.normal", Type::Vec, "Out of the surface, with length 1.").runs(
        |machine, site| {
            machine.give(site, flip_by_facing(machine.memory, machine.scratch.hook_details.normal))
        },
    );
const SPEED: &Builtin =
    &Builtin::property("hit.speed", Type::Vec, "Its `velocity` plus its `launch`, as it came.")
        .runs(|machine, site| {
            machine
                .give(site, flip_by_facing(machine.memory, machine.scratch.hook_details.velocity))
        });

pub(super) const DETAILS: &[&Builtin] =
    &[ATTACKER, VICTIM, ID, DAMAGE, KNOCKBACK, HITSTUN, NORMAL, SPEED];

macro_rules! hooks {
    ($($variant:ident $name:literal [$($detail:ident),*] $doc:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
        pub enum Hook { $($variant),* }

        impl Hook {
            pub(crate) const COUNT: usize = [$($name),*].len();
            /// In the order that they run in a tick.
            pub const ALL: [Hook; Hook::COUNT] = [$(Hook::$variant),*];

            fn entry(self) -> (&'static str, &'static [&'static Builtin], &'static str) {
                match self { $(Hook::$variant => ($name, &[$($detail),*], $doc)),* }
            }
        }
    };
}

hooks! {
    Tick "tick" [] "Every tick but those of hitlag, after the action's `step`.";
    Land "land" [NORMAL, SPEED] "It has landed.";
    LeaveGround "leave_ground" [] "It has left the ground, however it did.";
    Wall "wall" [NORMAL, SPEED] "It has moved into a wall or a ceiling.";
    Ledge "ledge" [] "It has caught a ledge, and faces the stage.";
    Knockout "knockout" []
        "A player's fighter has lost a stock, and is back above the stage at 0 percent.";
    Incoming "incoming" [ATTACKER, DAMAGE]
        "A hitbox has reached it or its shield, and `veto()` can still stop the hit. Grabs and \
         throws give no warning.";
    Reflected "reflected" [] "It has been sent back, and has a new `owner`.";
    Clank "clank" [ATTACKER, DAMAGE, ID] "One of its hitboxes has been stopped by another's.";
    ShieldHit "shield_hit" [VICTIM, DAMAGE, ID] "One of its hitboxes has hit a shield.";
    Hit "hit" [VICTIM, DAMAGE, KNOCKBACK, ID] "One of its hitboxes, or its throw, has hit.";
    Grab "grab" [VICTIM] "It has taken hold of someone.";
    ShieldHurt "shield_hurt" [ATTACKER, DAMAGE]
        "Its shield has been hit. Several hits on one tick come as one.";
    Hurt "hurt" [ATTACKER, DAMAGE, KNOCKBACK, HITSTUN]
        "It has been hit. Several hits on one tick come as one.";
    Grabbed "grabbed" [ATTACKER] "Someone has taken hold of it.";
    Dropped "dropped" []
        "The entity whose bone carried it has gone. Unless it was attached with `drops`, it goes too after this.";
}

impl Hook {
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn doc(self) -> &'static str {
        self.entry().2
    }

    pub fn from_name(name: &str) -> Option<Hook> {
        Hook::ALL.into_iter().find(|hook| hook.name() == name)
    }

    /// What it can ask for: each detail's name in a script, and the builtin that fetches it.
    pub fn details(self) -> impl Iterator<Item = (&'static str, &'static Builtin)> {
        self.entry().1.iter().map(|&detail| (detail.name.trim_start_matches("hit."), detail))
    }

    /// Whether it runs before the hit test, so that the frames it makes due can run at once.
    pub(crate) fn precedes_hit_test(self) -> bool {
        self < Hook::Incoming
    }
}

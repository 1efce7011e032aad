//! The moments at which the engine calls a script: `on land { … }`.

use super::Builtin;
use crate::bytecode::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Land,
    LeaveGround,
    Wall,
    Knockout,
    Incoming,
    Hit,
    Hurt,
}

// A hook asks for the details that it wants by name, so a release can add more. In bytecode each is
// a builtin whose name no script can spell.
const ATTACKER: &Builtin = &Builtin::property("hit.attacker", Type::Entity, "Whose hitbox it is.")
    .runs(|machine, site| machine.give(site, machine.scratch.hit.attacker));
const VICTIM: &Builtin = &Builtin::property("hit.victim", Type::Entity, "Who was hit.")
    .runs(|machine, site| machine.give(site, machine.scratch.hit.victim));
const DAMAGE: &Builtin = &Builtin::property("hit.damage", Type::Float, "In percent.")
    .runs(|machine, site| machine.give(site, machine.scratch.hit.damage));
const KNOCKBACK: &Builtin = &Builtin::property("hit.knockback", Type::Float, "After armor.")
    .runs(|machine, site| machine.give(site, machine.scratch.hit.knockback));
const HITSTUN: &Builtin =
    &Builtin::property("hit.hitstun", Type::Int, "In ticks; 0 if armor took the whole hit.")
        .runs(|machine, site| machine.give(site, machine.scratch.hit.hitstun));

pub(super) const DETAILS: &[&Builtin] = &[ATTACKER, VICTIM, DAMAGE, KNOCKBACK, HITSTUN];

impl Hook {
    pub const ALL: [Hook; 7] = {
        use Hook::*;
        [Land, LeaveGround, Wall, Knockout, Incoming, Hit, Hurt]
    };
    pub(crate) const COUNT: usize = Hook::ALL.len();

    fn entry(self) -> (&'static str, &'static [&'static Builtin], &'static str) {
        match self {
            Hook::Land => ("land", &[], "It has landed."),
            Hook::LeaveGround => ("leave_ground", &[], "It has left the ground, however it did."),
            Hook::Wall => ("wall", &[], "It has moved into a wall or a ceiling."),
            Hook::Knockout => (
                "knockout",
                &[],
                "A player's fighter has lost a stock, and is back above the stage at 0 percent.",
            ),
            Hook::Incoming => (
                "incoming",
                &[ATTACKER, DAMAGE],
                "A hitbox has reached it, and `veto()` can still stop the hit.",
            ),
            Hook::Hit => ("hit", &[VICTIM, DAMAGE, KNOCKBACK], "One of its hitboxes has hit."),
            Hook::Hurt => (
                "hurt",
                &[ATTACKER, DAMAGE, KNOCKBACK, HITSTUN],
                "It has been hit. Several hits on one tick come as one.",
            ),
        }
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn doc(self) -> &'static str {
        self.entry().2
    }

    pub fn named(name: &str) -> Option<Hook> {
        Hook::ALL.into_iter().find(|hook| hook.name() == name)
    }

    /// What it can ask for: each detail's name in a script, and the builtin that fetches it.
    pub fn details(self) -> impl Iterator<Item = (&'static str, &'static Builtin)> {
        self.entry().1.iter().map(|&detail| (detail.name.trim_start_matches("hit."), detail))
    }

    /// Whether it runs before the hit test, so that the frames it makes due can run at once.
    pub(crate) fn precedes_hit_test(self) -> bool {
        !matches!(self, Hook::Incoming | Hook::Hit | Hook::Hurt)
    }
}

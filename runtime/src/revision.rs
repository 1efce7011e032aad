//! Corrections to the engine's rules, and the revision in which each was made.
//!
//! A replay is only inputs, so it must be played by the rules that it was recorded under, mistakes
//! included. Every new match gets [`Revision::LATEST`], whatever built its packages.
//!
//! To correct a rule, add a predicate here and branch on it. If the latest revision has been
//! released, raise it first.

use serde::{Deserialize, Serialize};

/// A version of the engine's rules, which selects the corrections that a match is played with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Revision(u16);

impl Revision {
    /// The rules of the first release.
    pub const FIRST: Revision = Revision(1);
    /// The rules of every new match.
    pub const LATEST: Revision = Revision(2);

    /// No body is moved through solid terrain, and a body with no room is crushed. In revision 1,
    /// moving terrain, grabs, ledges, bones and the sides of a level's locked rooms could all take
    /// a body through a wall.
    pub(crate) fn terrain_is_impassable(self) -> bool {
        self >= Revision(2)
    }

    /// When two bodies are on the same spot, the one that arrived later is pushed back. In
    /// revision 1, the one with the earlier spawn point always went left.
    pub(crate) fn later_arrival_is_pushed_back(self) -> bool {
        self >= Revision(2)
    }

    /// Any spawned entity can `join` another side. In revision 1, only a level's own entities could.
    pub(crate) fn spawns_change_sides(self) -> bool {
        self >= Revision(2)
    }

    /// All of a player's entities share one budget of work, which every builtin is charged to. In
    /// revision 1, each entity had a budget of its own.
    #[inline(always)]
    pub(crate) fn players_share_a_work_budget(self) -> bool {
        self >= Revision(2)
    }

    /// An entity that throws and despawns on one tick stays until its throw has landed. In revision 1,
    /// the throw was lost.
    pub(crate) fn throws_land_before_removal(self) -> bool {
        self >= Revision(2)
    }

    /// A spawned entity has its own copy of each button press. In revision 1, its `take` used up
    /// its owner's press.
    pub(crate) fn spawns_have_own_presses(self) -> bool {
        self >= Revision(2)
    }
}

//! Corrections to the engine's rules, and the revision in which each was made.
//!
//! A replay is only inputs, so it must be played by the rules that it was recorded under, mistakes
//! included. Every new match gets [`Revision::LATEST`], whatever built its packages.
//!
//! To correct a rule, add a predicate here and branch on it. If the latest revision has been
//! released, raise it first.

use serde::{Deserialize, Serialize};

/// Which corrections a match is played with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Revision(u16);

impl Revision {
    /// The rules of the first release.
    pub const FIRST: Revision = Revision(1);
    pub const LATEST: Revision = Revision(2);

    /// No body is moved through solid terrain, and one that has no room is crushed. Before, moving
    /// terrain, grabs, ledges, bones and a brawl's sides could each take a body through a wall.
    pub(crate) fn terrain_is_impassable(self) -> bool {
        self >= Revision(2)
    }

    /// Of two bodies on one spot, the later to arrive goes back. Before, the one with the earlier
    /// spawn point always went left.
    pub(crate) fn later_arrival_is_pushed_back(self) -> bool {
        self >= Revision(2)
    }

    /// A spawned entity has its own copy of each press. Before, its `take` used up its owner's.
    pub(crate) fn spawns_have_own_presses(self) -> bool {
        self >= Revision(2)
    }
}

//! Fair play: holding what movesets do to a host's limits. `docs/fair-play.md` has the rules.
//!
//! `clamps` bounds single values, such as one hit's damage. The other modules bound *outcomes*:
//! what happens to a fighter over time, whatever script causes it. Most of those limits are an
//! `allowance`, which a `Meter` in the world's `state` counts against.
//!
//! - `attack` limits what one player does to a rival's fighter, and `reach` from how far away.
//! - `writes` limits what a script can change in a rival's entities, which includes statuses.
//! - `defence` limits how a fighter avoids hits and heals, and `resistance` how it shrugs hits off.
//! - `motion` limits how it moves, and `flight` makes sure that it follows a launch.
//! - `report` tells of each limit that acts, and `blame` finds the line of source behind it.
//!
//! A *player* here is an index into the match's participants, and a *slot* is an entity's index in the
//! world's pools. An entity counts as the player's who spawned it, even if it has changed sides.

mod allowance;
pub(crate) mod attack;
mod blame;
mod clamps;
pub(crate) mod defence;
mod flight;
pub(crate) mod motion;
pub(crate) mod reach;
mod report;
pub(crate) mod resistance;
mod state;
pub(crate) mod writes;

use serde::{Deserialize, Serialize};

pub use allowance::Allowance;
pub use blame::SourceLine;
pub use clamps::{Bounds, Clamps, hurtbox_size};
pub use reach::Reach;
pub use report::{Culprit, Limit};

pub(crate) use blame::OpHistory;
pub(crate) use clamps::{allows_freeze, circle_of_size};
pub(crate) use flight::note_wall;
pub(crate) use report::report;
pub(crate) use state::{FairPlayScratch, FairPlayState, begin_tick, note_respawn};

/// The limits on what can happen over time. `game/session/standard.rules.toml` gives the units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutcomeLimits {
    /// The damage that one player deals to one rival, by any means.
    pub damage: Allowance,
    /// The part of that damage that scripts add with no hit.
    pub status_damage: Allowance,
    /// The knockback that one player gives to one rival, and the pixels that they carry or push them.
    pub knockback: Allowance,
    /// The ticks for which one player keeps one rival grabbed, in hitstun or in hitlag.
    pub hold: Allowance,
    /// The ticks for which one player's statuses change one rival.
    pub status: Allowance,
    /// The ticks in which a fighter cannot be hit, grabbed or launched.
    pub protection: Allowance,
    /// The knockback that a fighter avoids by cancelling or weakening hits.
    pub resistance: Allowance,
    /// The part of `resistance` for which the fighter has risked no move.
    pub passive_resistance: Allowance,
    pub healing: Allowance,
    /// The pixels that a fighter moves itself.
    pub distance: Allowance,
    /// The ticks that a fighter spends in the air. This refills only on the ground.
    pub air_time: Allowance,
    pub reach: Reach,
}

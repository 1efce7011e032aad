//! The events that rollback sends to whatever shows a match. Online play, which is in the
//! `passframe-net` crate, and the simulated lag of training both send them.

use passframe_runtime::{Event, WorldView};

/// The most ticks that a match may run ahead on predicted inputs. Past that, it waits for real ones.
pub const MAX_PREDICTED_TICKS: usize = 12;

/// One step of a match that is played with rollback. A variant for a tick carries the world after that
/// tick, and the tick's events.
pub enum RollbackEvent<'a> {
    /// The world has been restored to how it was just after this tick.
    RolledBack(u32),
    /// A tick has been played again after a rollback, and may have turned out differently.
    Resimulated(WorldView<'a>, &'a [Event]),
    /// A tick has been played for the first time, perhaps on predicted inputs.
    Advanced(WorldView<'a>, &'a [Event]),
    /// A tick is final, and will never be rolled back. Online, this comes well after its `Advanced`.
    Confirmed(WorldView<'a>, &'a [Event]),
}

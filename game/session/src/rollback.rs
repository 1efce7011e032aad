//! What rollback tells whoever shows a match. Online play and the simulated lag of training share it.

use passframe_runtime::{Event, WorldView};

/// Ticks that may be guessed. Past that, the match waits.
pub const MAX_PREDICTED_TICKS: usize = 12;

/// What has happened to a match that may be taken back.
pub enum RollbackEvent<'a> {
    /// It has gone back to just after this tick.
    RolledBack(u32),
    /// A tick that was played before, and may now be different.
    Resimulated(WorldView<'a>, &'a [Event]),
    Advanced(WorldView<'a>, &'a [Event]),
    /// A tick will never be taken back. This comes well after its first playing.
    Confirmed(WorldView<'a>, &'a [Event]),
}

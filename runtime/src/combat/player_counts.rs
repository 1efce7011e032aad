//! Counting each player's share of a tick's hit testing, whose cost grows with the square of a crowd.

use crate::simulation::{Setup, Tick};

/// A count for each player, and the most that it may be. A level's entities are not counted, and nor is
/// anything in a replay from the first release.
#[derive(Debug)]
pub(super) struct PlayerCounts {
    counts: Vec<u16>,
    limit: u16,
}

impl PlayerCounts {
    pub(super) fn new(setup: &Setup) -> PlayerCounts {
        let is_limited = setup.config.revision.players_share_a_work_budget();
        PlayerCounts {
            counts: vec![0; if is_limited { setup.players().len() } else { 0 }],
            limit: 0,
        }
    }

    pub(super) fn restart(&mut self, limit: u16) {
        self.counts.fill(0);
        self.limit = limit;
    }

    /// Whether the player of the entity in a slot has reached the limit.
    pub(super) fn is_full(&self, tick: &Tick, slot: usize) -> bool {
        let participant = tick.setup.slot_layouts[slot].participant;
        self.counts.get(participant).is_some_and(|&count| count >= self.limit)
    }

    /// Counts one for the player of the entity in a slot, and returns whether that is within the limit.
    pub(super) fn add(&mut self, tick: &Tick, slot: usize) -> bool {
        let participant = tick.setup.slot_layouts[slot].participant;
        let Some(count) = self.counts.get_mut(participant) else { return true };
        *count = count.saturating_add(1);
        *count <= self.limit
    }
}

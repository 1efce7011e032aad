//! A move that has landed lately does less damage.

use crate::program::SubactionIndex;
use crate::simulation::Tick;

/// The moves that a player has landed, the latest first. 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RecentMoves([u32; 9]);

/// A move lasts from one `play` to the next, through every `pass` and lap. It counts once however
/// often it hits, and its later hits are as fresh as its first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Staleness {
    played: SubactionIndex,
    /// The share of its damage that it does, or 0 until it has landed.
    freshness: f32,
}

impl Staleness {
    pub(crate) fn new(played: SubactionIndex) -> Staleness {
        Staleness { played, freshness: 0.0 }
    }
}

/// A program has too few kinds, and a kind too few subactions, for two moves to share a number.
fn move_number(tick: &Tick, slot: usize) -> u32 {
    (tick.world.slots[slot].kind.0 + 1) << 16
        | u32::from(tick.world.entities[slot].staleness.played)
}

/// The share of its damage that an entity's move does.
pub(super) fn freshness(tick: &Tick, slot: usize) -> f32 {
    let entity = &tick.world.entities[slot];
    if entity.staleness.freshness > 0.0 {
        return entity.staleness.freshness;
    }
    let recent = tick.world.participants[usize::from(entity.side)].recent_moves.0.into_iter();
    let own =
        recent.zip(tick.setup.config.rules.staling).filter(|m| m.0 == move_number(tick, slot));
    (1.0 - own.map(|(_, cost)| cost).sum::<f32>()).max(0.01)
}

pub(super) fn note_landed(tick: &mut Tick, slot: usize) {
    if tick.world.entities[slot].staleness.freshness == 0.0 {
        tick.world.entities[slot].staleness.freshness = freshness(tick, slot);
        let (number, side) = (move_number(tick, slot), tick.world.entities[slot].side);
        let recent = &mut tick.world.participants[usize::from(side)].recent_moves.0;
        recent.rotate_right(1);
        recent[0] = number;
    }
}

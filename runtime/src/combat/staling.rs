//! Staling: a move that has landed recently does less damage.
//!
//! A move lasts from one `play` to the next, through every `pass` and loop. It counts once however
//! often it hits, and its later hits are staled no more than its first.

use crate::program::SubactionIndex;
use crate::simulation::Tick;

/// However stale a move is, it does this fraction of its damage.
const MIN_DAMAGE_MULTIPLIER: f32 = 0.01;

/// The [ids](move_id) of the moves that a player has landed, the latest first. 0 is an empty entry.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RecentMoves {
    ids: [u32; 9],
}

/// The staling state of an entity's current move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Staleness {
    /// The subaction that the move's `play` started.
    subaction: SubactionIndex,
    /// The fraction of its damage that the move does. This is 0 until the first hit fixes it.
    damage_multiplier: f32,
}

impl Staleness {
    /// Starts a move that has not yet landed.
    pub(crate) fn new(subaction: SubactionIndex) -> Staleness {
        Staleness { subaction, damage_multiplier: 0.0 }
    }
}

/// Returns a nonzero id for an entity's current move. Kinds and subactions each fit in 16 bits, so no
/// two moves share an id.
fn move_id(tick: &Tick, slot: usize) -> u32 {
    let kind = tick.world.slots[slot].kind.word();
    let subaction = tick.world.entities[slot].staleness.subaction;
    (kind + 1) << 16 | u32::from(subaction)
}

/// Returns the fraction of its damage that an entity's current move does.
pub(super) fn damage_multiplier(tick: &Tick, slot: usize) -> f32 {
    let entity = &tick.world.entities[slot];
    if entity.staleness.damage_multiplier > 0.0 {
        return entity.staleness.damage_multiplier;
    }
    let id = move_id(tick, slot);
    let recent_moves = &tick.world.participants[usize::from(entity.side)].recent_moves;
    let mut total_penalty = 0.0_f32;
    for (&recent_id, penalty) in recent_moves.ids.iter().zip(tick.setup.config.rules.staling) {
        if recent_id == id {
            total_penalty += penalty;
        }
    }
    (1.0 - total_penalty).max(MIN_DAMAGE_MULTIPLIER)
}

/// Adds an entity's current move to the recent moves of the player that it fights for, if this is
/// the move's first hit.
pub(super) fn record_landed_move(tick: &mut Tick, slot: usize) {
    if tick.world.entities[slot].staleness.damage_multiplier != 0.0 {
        return;
    }
    tick.world.entities[slot].staleness.damage_multiplier = damage_multiplier(tick, slot);
    let id = move_id(tick, slot);
    let side = usize::from(tick.world.entities[slot].side);
    let recent_ids = &mut tick.world.participants[side].recent_moves.ids;
    recent_ids.rotate_right(1);
    recent_ids[0] = id;
}

//! Breakable blocks: taking damage, and coming back.

use crate::movement;
use crate::simulation::Tick;
use crate::stage::Block;

/// The state of a block, in two bytes because a stage can have thousands.
///
/// A value above 0 is the health that is left. Any other means that the block is broken, and counts
/// up on each tick to 0, when the block may return.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockState(i16);

impl BlockState {
    const BROKEN_FOR_GOOD: BlockState = BlockState(i16::MIN);
    const READY_TO_RETURN: BlockState = BlockState(0);

    pub(crate) fn intact(block: &Block) -> BlockState {
        BlockState(saturating_i16(block.health).max(1))
    }

    /// Returns the damage that the block can still take, which is 0 while it is broken.
    pub(crate) fn health(self) -> u16 {
        self.0.max(0).cast_unsigned()
    }

    pub(crate) fn to_bits(self) -> u16 {
        self.0.cast_unsigned()
    }

    /// Takes damage, rounded up to a whole point, and breaks the block if no health is left.
    pub(crate) fn take_damage(&mut self, damage: f32, block: &Block) {
        let health = self.0.saturating_sub(damage.ceil() as i16);
        *self = if health > 0 {
            BlockState(health)
        } else if block.returns_after == 0 {
            BlockState::BROKEN_FOR_GOOD
        } else {
            BlockState(-saturating_i16(block.returns_after))
        };
    }

    fn count_toward_return(&mut self) {
        if self.0 < 0 && *self != BlockState::BROKEN_FOR_GOOD {
            self.0 += 1;
        }
    }
}

fn saturating_i16(number: u16) -> i16 {
    number.try_into().unwrap_or(i16::MAX)
}

/// Runs the timers of broken blocks, and restores each that is due as soon as no body is in its place.
pub(crate) fn restore_blocks(tick: &mut Tick) {
    for (index, block) in tick.setup.config.stage.blocks.iter().enumerate() {
        let state = &mut tick.world.blocks[index];
        state.count_toward_return();
        if *state == BlockState::READY_TO_RETURN && !is_obstructed(tick, index as u16) {
            tick.world.blocks[index] = BlockState::intact(block);
        }
    }
}

/// Whether any body is inside a block's bounds. A body that only rests against them is not.
fn is_obstructed(tick: &Tick, block: u16) -> bool {
    let interior = tick.terrain().block_bounds(block).expanded(-movement::SKIN);
    tick.world.active_slots().any(|slot| movement::bounds(tick.memory(slot)).intersects(interior))
}

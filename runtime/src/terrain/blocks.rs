//! Breakable blocks.

use crate::movement;
use crate::simulation::Tick;
use crate::stage::Block;

/// Above 0, the health that is left. Otherwise it is broken, and counts the ticks up to 0 until it
/// may return. A stage can have thousands, so each is two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockState(pub(crate) i16);

impl BlockState {
    const GONE_FOR_GOOD: BlockState = BlockState(i16::MIN);

    pub(crate) fn whole(block: &Block) -> BlockState {
        BlockState(at_most_i16(block.health).max(1))
    }

    pub(crate) fn health(self) -> u16 {
        self.0.max(0).cast_unsigned()
    }

    /// Any damage at all takes a whole point.
    pub(crate) fn take(&mut self, damage: f32, block: &Block) {
        *self = match self.0.saturating_sub(damage.ceil() as i16) {
            health @ 1.. => BlockState(health),
            _ if block.returns_after == 0 => BlockState::GONE_FOR_GOOD,
            _ => BlockState(-at_most_i16(block.returns_after)),
        };
    }
}

fn at_most_i16(number: u16) -> i16 {
    number.try_into().unwrap_or(i16::MAX)
}

/// A block whose time has come waits until nobody is in its place.
pub(crate) fn mend_blocks(tick: &mut Tick) {
    for (index, block) in (0..).zip(&tick.setup.config.stage.blocks) {
        let state = &mut tick.world.blocks[usize::from(index)];
        if state.0 < 0 && *state != BlockState::GONE_FOR_GOOD {
            state.0 += 1;
        }
        if state.0 == 0 {
            let place = tick.ground().block_bounds(index).expanded(-movement::SKIN);
            if !tick.present().any(|slot| movement::bounds(tick.fields(slot)).intersects(place)) {
                tick.world.blocks[usize::from(index)] = BlockState::whole(block);
            }
        }
    }
}

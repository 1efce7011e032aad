//! A fingerprint of a world, for checking that two machines or two builds agree.

use crate::builtins::fields::{FACING, LAUNCH, PERCENT, POSITION, VELOCITY};
use crate::level::Progress;
use crate::{EntityView, Simulation, World};

impl Simulation {
    /// Covers what a player could see: every entity's place, speed, damage and frame, the stocks and
    /// the blocks. It leaves out how scripts are stored, so it does not depend on the compiler.
    pub fn hash(&self, world: &World) -> u64 {
        // FNV-1a, a word at a time. It is written out because stored hashes depend on it.
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut add = |word: u32| hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
        add(world.tick);
        world.players.iter().for_each(|player| add(player.stocks.into()));
        world.blocks.iter().for_each(|block| add(block.0.cast_unsigned().into()));
        if self.config().stage.level.is_some() {
            let Progress { won, found, gems, .. } = world.annex.progress;
            [won.count_ones(), found.count_ones(), gems].into_iter().for_each(&mut add);
        }
        for slot in (0..world.entities.len()).filter(|&slot| world.entities[slot].present) {
            let view = EntityView::new(&self.setup, world, slot);
            let memory = view.memory();
            let vectors = [POSITION, VELOCITY, LAUNCH].map(|field| field.get(memory).to_array());
            let numbers = [FACING, PERCENT].map(|field| field.get(memory));
            vectors.as_flattened().iter().chain(&numbers).for_each(|number| add(number.to_bits()));
            [view.frame(), view.hitlag()].into_iter().for_each(&mut add);
        }
        hash
    }
}

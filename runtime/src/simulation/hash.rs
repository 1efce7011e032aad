//! A fingerprint of a world, for checking that two machines or two builds agree.

use crate::builtins::fields::{FACING, LAUNCH, PERCENT, POSITION, VELOCITY};
use crate::{EntityView, Simulation, World};

/// FNV-1a, a word at a time. It is written out because stored replays depend on it.
struct Fnv(u64);

impl Fnv {
    const START: u64 = 0xcbf2_9ce4_8422_2325;

    fn add(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    }
}

impl Simulation {
    /// Covers what a player could see: every entity's place, speed, damage and frame, the stocks and
    /// the blocks. Replays store it, so it never changes, and leaves out how scripts are stored.
    pub fn hash(&self, world: &World) -> u64 {
        let mut hash = Fnv(Fnv::START);
        hash.add(world.tick);
        for player in &world.participants {
            hash.add(player.stocks.into());
        }
        for block in &world.blocks {
            hash.add(block.0.cast_unsigned().into());
        }
        self.config().mode_rules().hash_state(world, &mut |word| hash.add(word));
        for slot in (0..world.entities.len()).filter(|&slot| world.entities[slot].present) {
            let view = EntityView::new(&self.setup, world, slot);
            let memory = view.memory();
            for field in [POSITION, VELOCITY, LAUNCH] {
                hash.add(field.get(memory).x.to_bits());
                hash.add(field.get(memory).y.to_bits());
            }
            hash.add(FACING.get(memory).to_bits());
            hash.add(PERCENT.get(memory).to_bits());
            hash.add(view.frame());
            hash.add(view.hitlag());
        }
        hash.0
    }

    /// Covers [`hash`](Self::hash), and also each script's variables, locals, action and random
    /// stream. Online peers compare it, so that a desync is seen before it shows.
    ///
    /// It depends on how the linker lays memory out. Never store it, or compare it between builds.
    pub fn sync_hash(&self, world: &World) -> u64 {
        let mut hash = Fnv(self.hash(world));
        for (slot, entity) in world.entities.iter().enumerate() {
            if !world.slots[slot].occupied {
                continue;
            }
            let words = self.program().class(world.slots[slot].kind).layout.total_words;
            for &word in &world.memory[self.setup.slot_layouts[slot].memory.start..][..words] {
                hash.add(word);
            }
            hash.add(world.slots[slot].kind.word());
            hash.add(entity.action.map_or(u32::MAX, u32::from));
            hash.add(entity.timeline.subaction.map_or(u32::MAX, u32::from));
            hash.add(entity.random.fingerprint());
        }
        hash.0
    }
}

//! Hashes of a world, for checking that two machines or two builds agree.

use crate::builtins::fields::{FACING, LAUNCH, PERCENT, POSITION, VELOCITY};
use crate::{Simulation, World};

/// FNV-1a, taking a word at a time. The algorithm is written out because stored replays depend on it.
struct Fnv {
    state: u64,
}

impl Fnv {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;

    fn add(&mut self, word: u32) {
        self.state = (self.state ^ u64::from(word)).wrapping_mul(Fnv::PRIME);
    }
}

impl Simulation {
    /// Hashes what a player could see: each entity's position, velocity, damage and frame, the
    /// stocks and the blocks.
    ///
    /// Replays store this hash, so its definition never changes, and it leaves out how scripts are
    /// stored.
    pub fn hash(&self, world: &World) -> u64 {
        let mut hash = Fnv { state: Fnv::OFFSET_BASIS };
        hash.add(world.tick);
        for participant in &world.participants {
            hash.add(participant.stocks.into());
        }
        for block in &world.blocks {
            hash.add(block.to_bits().into());
        }
        self.config().mode_rules().hash_state(world, &mut |word| hash.add(word));
        for entity in self.entities(world) {
            let memory = entity.memory();
            for field in [POSITION, VELOCITY, LAUNCH] {
                hash.add(field.get(memory).x.to_bits());
                hash.add(field.get(memory).y.to_bits());
            }
            hash.add(FACING.get(memory).to_bits());
            hash.add(PERCENT.get(memory).to_bits());
            hash.add(entity.frame());
            hash.add(entity.hitlag());
        }
        hash.state
    }

    /// Hashes all that [`hash`](Self::hash) does, and also each script's variables, locals, action
    /// and random stream. Online peers compare this hash, to catch a desync before it is visible.
    ///
    /// The result depends on how the linker lays out memory. Never store it, or compare it between
    /// builds.
    pub fn sync_hash(&self, world: &World) -> u64 {
        let mut hash = Fnv { state: self.hash(world) };
        for (slot, entity) in world.entities.iter().enumerate() {
            if !world.slots[slot].occupied {
                continue;
            }
            let kind = world.slots[slot].kind;
            let words_in_use = self.program().class(kind).layout.total_words;
            for &word in &world.memory[self.setup.memory_range(slot)][..words_in_use] {
                hash.add(word);
            }
            hash.add(kind.word());
            // An index has 16 bits, so `u32::MAX` can stand for none.
            hash.add(entity.action.map_or(u32::MAX, u32::from));
            hash.add(entity.timeline.subaction.map_or(u32::MAX, u32::from));
            hash.add(entity.random.fingerprint());
        }
        hash.state
    }
}

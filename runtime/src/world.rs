//! The state of a match: flat pools of plain data, sized once.

use std::ops::Range;

use glam::Vec2;

use crate::Kind;
use crate::builtins::Hook;
use crate::bytecode::Word;
use crate::combat::{RecentMoves, Staleness, Struck, Trail};
use crate::hitbox::{OpenHitboxes, StoredHitbox};
use crate::input::{Controller, WaitingPresses};
use crate::joints::Joint;
use crate::limits::INSTRUCTIONS_PER_TICK;
use crate::modes::adventure::LevelProgress;
use crate::movement::{Arrival, GroundContact};
use crate::pathfinding::{PathFollower, PathRequest, Visit};
use crate::program::{ActionIndex, Class};
use crate::random::Random;
use crate::terrain::BlockState;
use crate::vm::{EntryPoint, Timeline};

/// Everything that changes in a match. Cloning it saves the match, and
/// [`clone_from`](Clone::clone_from) restores it without allocating.
#[derive(Debug, PartialEq)]
pub struct World {
    pub(crate) tick: u32,
    pub(crate) outcome: Option<Outcome>,
    /// The tick on which it began.
    pub(crate) sudden_death: Option<u32>,
    /// In order of spawn point, so that nothing in a tick can depend on ports.
    pub(crate) participants: Vec<ParticipantState>,
    /// One for each entity that can exist: each player's fighter, then what it may spawn.
    pub(crate) slots: Vec<Slot>,
    pub(crate) entities: Vec<Entity>,
    pub(crate) memory: Vec<Word>,
    pub(crate) hitboxes: Vec<StoredHitbox>,
    pub(crate) struck: Vec<Struck>,
    pub(crate) trails: Vec<Trail>,
    pub(crate) blocks: Vec<BlockState>,
    pub(crate) optional: OptionalState,
}

/// What only some matches need. In the rest, its pools are empty.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct OptionalState {
    pub(crate) progress: LevelProgress,
    /// One for each slot.
    pub(crate) joints: Vec<Joint>,
    pub(crate) path_followers: Vec<PathFollower>,
    /// The search for a way that is going on.
    pub(crate) quest: PathRequest,
    pub(crate) visits: Vec<Visit>,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The player on this port won, with any teammates.
    Winner(usize),
    Draw,
}

/// Names an entity for as long as it lives. It does not name the next to take its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(pub(crate) Word);

impl Handle {
    pub(crate) const NONE: Handle = Handle(0);

    /// Its slot, if it is alive.
    pub(crate) fn resolve(self, slots: &[Slot]) -> Option<usize> {
        let index = usize::from(self.0 as u16).wrapping_sub(1);
        slots.get(index).filter(|slot| slot.occupied && slot.handle(index) == self).map(|_| index)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ParticipantState {
    pub(crate) controller: Controller,
    pub(crate) stocks: u8,
    pub(crate) recent_moves: RecentMoves,
    pub(crate) score: Score,
    /// The seat that gets the knockout if the fighter falls before it is safe again.
    pub(crate) hit_by: Option<u16>,
    /// In a level, ticks until a fighter who is down may come back.
    pub(crate) down: u16,
}

/// How a player's match has gone. It stops when the match is decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// To other players' fighters, in percent.
    pub damage_dealt: f32,
    pub damage_taken: f32,
    pub kos: u32,
    /// Self-destructs are among these.
    pub falls: u32,
    /// Falls with no hit since the fighter last stood still from a launch, or hung from a ledge.
    pub self_destructs: u32,
}

/// Who lives in a slot. It is apart from [`Entity`] so that a script can look up and claim slots
/// while its own entity is borrowed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slot {
    pub(crate) occupied: bool,
    pub(crate) generation: u16,
    pub(crate) kind: Kind,
}

impl Slot {
    pub(crate) fn handle(self, index: usize) -> Handle {
        Handle(Word::from(self.generation) << 16 | (index as Word + 1))
    }
}

/// A slot's fixed share of the pools.
#[derive(Clone, Debug)]
pub(crate) struct SlotLayout {
    pub(crate) participant: usize,
    pub(crate) memory: Range<usize>,
    pub(crate) hitboxes: Range<usize>,
    /// An index into the trips, if what lives here can ask for a way.
    pub(crate) path_follower: Option<usize>,
}

/// A player's fixed place in the match. A level has one too, with no port and no fighter.
#[derive(Clone, Debug)]
pub(crate) struct Participant {
    pub(crate) port: usize,
    /// The first seat of its team, which may be itself.
    pub(crate) team: usize,
    /// The slot of their fighter.
    pub(crate) fighter_slot: usize,
    /// The slots for what they spawn.
    pub(crate) spawn_slots: Range<usize>,
}

/// What the engine keeps for an entity. What scripts can name is in its memory instead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entity {
    /// False in a free slot, in a claimed one until its phase ends, and in a level, while it sleeps
    /// or is down.
    pub(crate) present: bool,
    /// It is in hitlag on this tick.
    pub(crate) frozen: bool,
    /// Ticks of hitlag still to come.
    pub(crate) hitlag: u16,
    /// How it begins its next tick, if it is new or has faulted. Until then it runs no script.
    pub(crate) entry: Option<EntryPoint>,
    pub(crate) action: Option<ActionIndex>,
    pub(crate) timeline: Timeline,
    pub(crate) hitboxes: OpenHitboxes,
    pub(crate) instructions_left: u32,
    pub(crate) changes_this_tick: u8,
    pub(crate) random: Random,
    /// The player that it fights for. A reflected shot changes sides.
    pub(crate) side: u16,
    /// It was spawned, and has not yet had a hit test after moving or running a frame.
    pub(crate) newborn: bool,
    /// How far it went in this tick's phase 3, which its hitboxes and hurtboxes sweep.
    pub(crate) moved: Vec2,
    pub(crate) ground_contact: GroundContact,
    pub(crate) arrival: Arrival,
    /// The terrain has left it no room on this tick, which counts as crossing a blast line.
    pub(crate) crushed: bool,
    /// The presses that it has not taken, if it was spawned. A fighter's are in its controller.
    pub(crate) waiting_presses: WaitingPresses,
    /// An index into the stage's ledges.
    pub(crate) ledge: Option<u16>,
    pub(crate) holding: Handle,
    pub(crate) held_by: Handle,
    pub(crate) staleness: Staleness,
}

impl Entity {
    /// False if it is in hitlag for this tick.
    #[inline]
    pub(crate) fn begin_tick(&mut self) -> bool {
        (self.frozen, self.hitlag) = (self.hitlag > 0, self.hitlag.saturating_sub(1));
        (self.instructions_left, self.changes_this_tick) = (INSTRUCTIONS_PER_TICK, 0);
        (self.hitboxes.must_test, self.timeline.between_frames) = (0, false);
        !self.frozen
    }

    /// Whether it has anything to run in phase 2.
    #[inline]
    pub(crate) fn steps(&self, class: &Class) -> bool {
        !self.frozen && (self.action.is_some() || !class.hooks[Hook::Tick as usize].is_empty())
    }

    /// Of a ledge, and of either end of a hold.
    pub(crate) fn release_ledge_and_holds(&mut self) {
        (self.ledge, self.holding, self.held_by) = (None, Handle::NONE, Handle::NONE);
    }
}

impl World {
    /// How many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// How the match ended, once it has. The world can still be stepped after that.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The ticks that it has lasted, if a tie has gone to sudden death.
    pub fn sudden_death(&self) -> Option<u32> {
        self.sudden_death.map(|began| self.tick.wrapping_sub(began))
    }

    #[doc(hidden)]
    pub fn progress(&self) -> &LevelProgress {
        &self.optional.progress
    }

    /// The bytes that saving this world copies.
    pub fn size_in_bytes(&self) -> usize {
        size_of::<World>()
            + size_of_val(&self.participants[..])
            + size_of_val(&self.slots[..])
            + size_of_val(&self.entities[..])
            + size_of_val(&self.memory[..])
            + size_of_val(&self.hitboxes[..])
            + size_of_val(&self.struck[..])
            + size_of_val(&self.trails[..])
            + size_of_val(&self.blocks[..])
            + size_of_val(&self.optional.joints[..])
            + size_of_val(&self.optional.path_followers[..])
            + size_of_val(&self.optional.visits[..])
    }

    pub(crate) fn handle(&self, slot: usize) -> Handle {
        self.slots[slot].handle(slot)
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.slots[slot].occupied = false;
        self.entities[slot] = Entity::default();
        self.optional.joints.get_mut(slot).into_iter().for_each(|joint| *joint = Joint::default());
    }
}

// Written out because the derived `clone_from` would allocate new pools.
impl Clone for World {
    fn clone(&self) -> World {
        /// For the pools that grow, so that the copy need not allocate in a tick either.
        fn with_room<T: Copy>(pool: &Vec<T>) -> Vec<T> {
            let mut copy = Vec::with_capacity(pool.capacity());
            copy.extend_from_slice(pool);
            copy
        }
        World {
            participants: self.participants.clone(),
            slots: self.slots.clone(),
            entities: self.entities.clone(),
            memory: self.memory.clone(),
            hitboxes: self.hitboxes.clone(),
            struck: with_room(&self.struck),
            trails: with_room(&self.trails),
            blocks: self.blocks.clone(),
            optional: OptionalState {
                joints: self.optional.joints.clone(),
                path_followers: self.optional.path_followers.clone(),
                visits: with_room(&self.optional.visits),
                ..self.optional
            },
            ..*self
        }
    }

    fn clone_from(&mut self, source: &World) {
        let World {
            tick,
            outcome,
            sudden_death,
            participants: players,
            slots,
            entities,
            memory,
            hitboxes,
            struck,
            trails,
            blocks,
            optional: OptionalState { progress, joints, path_followers: trips, quest, visits },
        } = source;
        (self.tick, self.outcome, self.sudden_death) = (*tick, *outcome, *sudden_death);
        self.participants.clone_from(players);
        self.slots.clone_from(slots);
        self.entities.clone_from(entities);
        self.memory.clone_from(memory);
        self.hitboxes.clone_from(hitboxes);
        self.struck.clone_from(struck);
        self.trails.clone_from(trails);
        self.blocks.clone_from(blocks);
        (self.optional.progress, self.optional.quest) = (*progress, *quest);
        self.optional.joints.clone_from(joints);
        self.optional.path_followers.clone_from(trips);
        self.optional.visits.clone_from(visits);
    }
}

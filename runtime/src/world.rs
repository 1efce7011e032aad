//! The state of a match: flat pools of plain data, sized once when the match starts.
//!
//! A *participant* is a player or the level. Each owns a run of *slots*, and a slot's index picks
//! out one entity in every pool. A *port* is a player's index in the configuration and among the
//! inputs.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec2;

use crate::Kind;
use crate::builtins::Hook;
use crate::bytecode::Word;
use crate::combat::{HitRecord, PreviousHitbox, RecentMoves, Staleness};
use crate::fair::FairPlayState;
use crate::hitbox::{OpenHitboxes, StoredHitbox};
use crate::input::{Controller, InputLog, WaitingPresses};
use crate::joints::Joint;
use crate::modes::adventure::LevelProgress;
use crate::movement::{GroundContact, LastStep};
use crate::pathfinding::{PathFollower, PathRequest, SearchNode};
use crate::program::{ActionIndex, Class};
use crate::random::Random;
use crate::simulation::Modification;
use crate::terrain::{BlockState, SolidEntity};
use crate::vm::{EntryPoint, Timeline};

/// Everything that changes in a match. Cloning a world saves the match, and
/// [`clone_from`](Clone::clone_from) restores it without allocating.
#[derive(Debug, PartialEq)]
pub struct World {
    pub(crate) tick: u32,
    pub(crate) outcome: Option<Outcome>,
    /// The tick on which sudden death began.
    pub(crate) sudden_death_start: Option<u32>,
    /// The state of each participant, in order of spawn point, so that nothing in a tick can depend
    /// on ports.
    pub(crate) participants: Vec<ParticipantState>,
    /// A slot for each entity that can exist: each player's fighter, then what it may spawn. The
    /// level's slots come last.
    pub(crate) slots: Vec<Slot>,
    /// The engine's state for the entity in each slot.
    pub(crate) entities: Vec<Entity>,
    /// The script memory of all slots, divided as their [`SlotLayout`]s say.
    pub(crate) memory: Vec<Word>,
    /// The hitboxes of all slots, divided as their [`SlotLayout`]s say.
    pub(crate) hitboxes: Vec<StoredHitbox>,
    pub(crate) hit_records: Vec<HitRecord>,
    pub(crate) previous_hitboxes: Vec<PreviousHitbox>,
    /// The state of each of the stage's breakable blocks.
    pub(crate) blocks: Vec<BlockState>,
    /// The entities that are terrain for others, as of the last movement phase, in order of slot.
    pub(crate) solids: Vec<SolidEntity>,
    /// The controllers of spawned entities that have an `input_delay`.
    pub(crate) delayed_controllers: Vec<Controller>,
    /// What this tick's `modify` hooks have changed, in order, to be undone on the next tick.
    pub(crate) modifications: Vec<Modification>,
    pub(crate) optional: OptionalState,
}

/// The state that only some matches need. A pool is empty if no entity uses its feature.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct OptionalState {
    pub(crate) progress: LevelProgress,
    /// The joint of each slot.
    pub(crate) joints: Vec<Joint>,
    pub(crate) path_followers: Vec<PathFollower>,
    /// The request that the running A* search is answering.
    pub(crate) path_request: PathRequest,
    /// The nodes that the running A* search has reached.
    pub(crate) search_nodes: Vec<SearchNode>,
    pub(crate) fair_play: FairPlayState,
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The player on this port won, with any teammates.
    Winner(usize),
    Draw,
}

/// A reference to an entity, valid for as long as that entity lives. A handle never refers to a
/// later entity in the same slot.
// The high half of the word is the slot's generation, and the low half is its index plus 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(pub(crate) Word);

impl Handle {
    pub(crate) const NONE: Handle = Handle(0);

    /// Returns the slot of the entity, if the entity is still alive.
    pub(crate) fn resolve(self, slots: &[Slot]) -> Option<usize> {
        // The low half is the index plus 1, so `NONE` wraps to an index that no slot has.
        let index = usize::from(self.0 as u16).wrapping_sub(1);
        let slot = slots.get(index)?;
        (slot.occupied && slot.handle(index) == self).then_some(index)
    }

    /// Returns the slot after the one that the entity has or had, or slot 0 for `NONE`.
    pub(crate) fn next_slot(self) -> usize {
        usize::from(self.0 as u16)
    }

    /// Returns the handle as a script stores it.
    #[doc(hidden)]
    pub fn word(self) -> Word {
        self.0
    }
}

/// The part of a [`Participant`] that changes during the match.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ParticipantState {
    pub(crate) controller: Controller,
    pub(crate) input_log: InputLog,
    pub(crate) stocks: u8,
    pub(crate) recent_moves: RecentMoves,
    pub(crate) score: Score,
    /// The participant that gets the knockout if the fighter falls before it is safe again.
    pub(crate) last_attacker: Option<u16>,
    /// The tick on which one of the participant's entities last froze the others, for fair play.
    pub(crate) last_freeze_tick: Option<u32>,
    /// In a level, the ticks until a fighter who is down may come back.
    pub(crate) revive_ticks: u16,
}

/// A player's statistics for a match. They stop counting when the match is decided.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The damage dealt to other players' fighters, in percent.
    pub damage_dealt: f32,
    pub damage_taken: f32,
    pub kos: u32,
    /// The times that the fighter was knocked out, including self-destructs.
    pub falls: u32,
    /// The falls with no hit since the fighter last stood still after a launch, or hung from a ledge.
    pub self_destructs: u32,
}

/// The identity of the entity in a slot. This is kept apart from [`Entity`] so that a script can
/// look up and claim slots while its own entity is borrowed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slot {
    pub(crate) occupied: bool,
    /// A count that goes up whenever the slot is claimed, which makes old handles invalid.
    pub(crate) generation: u16,
    pub(crate) kind: Kind,
}

impl Slot {
    /// Returns the handle of the slot's latest entity. `index` is the slot's own.
    pub(crate) fn handle(self, index: usize) -> Handle {
        Handle(Word::from(self.generation) << 16 | (index as Word + 1))
    }
}

/// The parts of the world's pools that belong to one slot for the whole match.
#[derive(Clone, Debug)]
pub(crate) struct SlotLayout {
    /// The index of the participant that owns the slot.
    pub(crate) participant: usize,
    /// The account among the [`WorkBudgets`](crate::work::WorkBudgets) that the slot's entity spends from.
    pub(crate) work_account: usize,
    pub(crate) memory: Range<usize>,
    pub(crate) hitboxes: Range<usize>,
    /// An index into [`OptionalState::path_followers`], if an entity in this slot can use pathfinding.
    pub(crate) path_follower: Option<usize>,
    /// An index into [`World::delayed_controllers`], if an entity in this slot can need one.
    pub(crate) delayed_controller: Option<u16>,
}

/// An owner of slots: a player, or the level. The level has no fighter, and its port is the one
/// after the players'.
#[derive(Clone, Debug)]
pub(crate) struct Participant {
    pub(crate) port: usize,
    /// The index of the team's first participant, which may be this one.
    pub(crate) team: usize,
    pub(crate) fighter_slot: usize,
    /// The slots for whatever the participant's entities spawn.
    pub(crate) spawn_slots: Range<usize>,
    /// The kinds that `spawn_slots` are sized for, which are all that the participant's code names.
    pub(crate) spawnable_kinds: BTreeSet<Kind>,
}

/// The reason why an entity does not act or move on a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pause {
    Hitlag,
    /// Another entity has called `freeze`.
    Freeze,
    /// The entity's `tick_rate` leaves this tick out.
    SlowMotion,
}

/// The engine's state for an entity. Whatever scripts can name is in the entity's memory instead.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entity {
    /// Whether the entity takes part in the tick. This is false in a free slot, in a claimed slot
    /// until the phase ends, and in a level while the entity is asleep or down.
    pub(crate) active: bool,
    /// Why the entity is paused on this tick, if it is.
    pub(crate) pause: Option<Pause>,
    /// The ticks of another entity's `freeze` still to come. Hitlag waits until they are over.
    pub(crate) freeze_ticks: u8,
    /// How far a slowed entity has got toward its next tick, in thousandths.
    pub(crate) tick_progress: u16,
    /// The controller that the entity reads in place of its player's, as an index into
    /// [`World::delayed_controllers`].
    pub(crate) own_controller: Option<u16>,
    /// The ticks of hitlag still to come.
    pub(crate) hitlag: u16,
    /// Where a new or faulted entity starts on its next tick. Until then the entity runs no script.
    pub(crate) entry: Option<EntryPoint>,
    pub(crate) action: Option<ActionIndex>,
    pub(crate) timeline: Timeline,
    pub(crate) hitboxes: OpenHitboxes,
    /// How many times the entity has run `play`, `pass` or `goto` on this tick.
    pub(crate) changes_this_tick: u8,
    pub(crate) random: Random,
    /// The index of the participant that the entity fights for. A reflected shot changes sides.
    pub(crate) side: u16,
    /// Whether the entity was spawned, and has had no hit test since it first moved or ran a frame.
    pub(crate) just_spawned: bool,
    /// How far the entity moved in this tick's movement phase. Its hitboxes and hurtboxes sweep
    /// that far.
    pub(crate) displacement: Vec2,
    pub(crate) ground_contact: GroundContact,
    pub(crate) last_step: LastStep,
    /// Whether the terrain left the entity no room on this tick, which counts as crossing a blast line.
    pub(crate) crushed: bool,
    /// The presses that a spawned entity has not yet taken. A fighter's are in its controller.
    pub(crate) waiting_presses: WaitingPresses,
    /// The ledge that the entity hangs from, as an index into the stage's ledges.
    pub(crate) ledge: Option<u16>,
    /// The entity that this one has grabbed.
    pub(crate) holding: Handle,
    pub(crate) held_by: Handle,
    /// How much the current move is weakened for having landed recently.
    pub(crate) staleness: Staleness,
}

impl Entity {
    /// Decides whether the entity is paused on the tick that is starting, and counts down what
    /// pauses it.
    #[inline]
    pub(crate) fn update_pause(&mut self, tick_rate: f32) {
        const WHOLE_TICK: u16 = 1000;
        self.pause = None;
        if self.freeze_ticks > 0 {
            self.freeze_ticks -= 1;
            self.pause = Some(Pause::Freeze);
        } else if self.hitlag > 0 {
            self.hitlag -= 1;
            self.pause = Some(Pause::Hitlag);
        } else if tick_rate < 1.0 {
            self.tick_progress += (tick_rate * f32::from(WHOLE_TICK)).round() as u16;
            match self.tick_progress.checked_sub(WHOLE_TICK) {
                Some(remainder) => self.tick_progress = remainder,
                None => self.pause = Some(Pause::SlowMotion),
            }
        }
    }

    /// Resets the state that lasts one tick.
    #[inline]
    pub(crate) fn begin_tick(&mut self) {
        self.changes_this_tick = 0;
        self.hitboxes.must_test = 0;
        self.timeline.between_frames = false;
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    /// Whether the entity may have any script to run in phase 2 of this tick.
    #[inline]
    pub(crate) fn runs_step_phase(&self, class: &Class) -> bool {
        let hook = match self.pause {
            None => Hook::Tick,
            Some(Pause::Hitlag) => Hook::Hitlag,
            Some(Pause::Freeze | Pause::SlowMotion) => return false,
        };
        self.action.is_some() || !class.hooks[hook as usize].is_empty()
    }

    pub(crate) fn is_held(&self) -> bool {
        self.held_by != Handle::NONE
    }

    /// Whether a pause, a ledge or a grab keeps the entity from moving by itself.
    pub(crate) fn is_pinned(&self) -> bool {
        self.is_paused() || self.ledge.is_some() || self.is_held()
    }

    /// Lets go of any ledge, and drops this entity's half of any hold, as holder or as victim.
    pub(crate) fn release_ledge_and_holds(&mut self) {
        self.ledge = None;
        self.holding = Handle::NONE;
        self.held_by = Handle::NONE;
    }
}

impl World {
    /// Returns how many ticks have been played.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Returns how the match ended, once it has. The world can still be stepped after that.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Returns how many ticks sudden death has lasted, if a tie has gone to sudden death.
    pub fn sudden_death(&self) -> Option<u32> {
        self.sudden_death_start.map(|start| self.tick.wrapping_sub(start))
    }

    /// Returns how far the players have got in a level.
    #[doc(hidden)]
    pub fn progress(&self) -> &LevelProgress {
        &self.optional.progress
    }

    /// Returns how many bytes saving this world copies.
    pub fn size_in_bytes(&self) -> usize {
        size_of::<World>()
            + size_of_val(&self.participants[..])
            + size_of_val(&self.slots[..])
            + size_of_val(&self.entities[..])
            + size_of_val(&self.memory[..])
            + size_of_val(&self.hitboxes[..])
            + size_of_val(&self.hit_records[..])
            + size_of_val(&self.previous_hitboxes[..])
            + size_of_val(&self.blocks[..])
            + size_of_val(&self.solids[..])
            + size_of_val(&self.delayed_controllers[..])
            + size_of_val(&self.modifications[..])
            + size_of_val(&self.optional.joints[..])
            + size_of_val(&self.optional.path_followers[..])
            + size_of_val(&self.optional.search_nodes[..])
            + self.optional.fair_play.size_in_bytes()
    }

    pub(crate) fn handle(&self, slot: usize) -> Handle {
        self.slots[slot].handle(slot)
    }

    pub(crate) fn is_alive(&self, handle: Handle) -> bool {
        handle.resolve(&self.slots).is_some()
    }

    /// Returns the entity that a handle refers to, if it is still alive.
    pub(crate) fn entity(&self, handle: Handle) -> Option<&Entity> {
        handle.resolve(&self.slots).map(|slot| &self.entities[slot])
    }

    /// Lists the slots of the entities that take part in the tick.
    pub(crate) fn active_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.entities.len()).filter(|&slot| self.entities[slot].active)
    }

    /// Removes the entity in a slot, and frees the slot.
    pub(crate) fn remove(&mut self, slot: usize) {
        self.slots[slot].occupied = false;
        self.entities[slot] = Entity::default();
        if let Some(joint) = self.optional.joints.get_mut(slot) {
            *joint = Joint::default();
        }
    }
}

/// Copies a pool that grows during play, keeping its capacity so that ticks need not allocate.
fn clone_with_capacity<T: Copy>(pool: &Vec<T>) -> Vec<T> {
    let mut copy = Vec::with_capacity(pool.capacity());
    copy.extend_from_slice(pool);
    copy
}

// This is written out because the derived `clone_from` would allocate new pools.
impl Clone for World {
    fn clone(&self) -> World {
        World {
            participants: self.participants.clone(),
            slots: self.slots.clone(),
            entities: self.entities.clone(),
            memory: self.memory.clone(),
            hitboxes: self.hitboxes.clone(),
            hit_records: clone_with_capacity(&self.hit_records),
            previous_hitboxes: clone_with_capacity(&self.previous_hitboxes),
            blocks: self.blocks.clone(),
            solids: clone_with_capacity(&self.solids),
            delayed_controllers: self.delayed_controllers.clone(),
            modifications: clone_with_capacity(&self.modifications),
            optional: OptionalState {
                joints: self.optional.joints.clone(),
                path_followers: self.optional.path_followers.clone(),
                search_nodes: clone_with_capacity(&self.optional.search_nodes),
                fair_play: self.optional.fair_play.clone(),
                ..self.optional
            },
            ..*self
        }
    }

    fn clone_from(&mut self, source: &World) {
        // The pattern names every field, so that a new field cannot be forgotten here.
        let World {
            tick,
            outcome,
            sudden_death_start,
            participants,
            slots,
            entities,
            memory,
            hitboxes,
            hit_records,
            previous_hitboxes,
            blocks,
            solids,
            delayed_controllers,
            modifications,
            optional:
                OptionalState {
                    progress,
                    joints,
                    path_followers,
                    path_request,
                    search_nodes,
                    fair_play,
                },
        } = source;
        self.tick = *tick;
        self.outcome = *outcome;
        self.sudden_death_start = *sudden_death_start;
        self.participants.clone_from(participants);
        self.slots.clone_from(slots);
        self.entities.clone_from(entities);
        self.memory.clone_from(memory);
        self.hitboxes.clone_from(hitboxes);
        self.hit_records.clone_from(hit_records);
        self.previous_hitboxes.clone_from(previous_hitboxes);
        self.blocks.clone_from(blocks);
        self.solids.clone_from(solids);
        self.delayed_controllers.clone_from(delayed_controllers);
        self.modifications.clone_from(modifications);
        self.optional.progress = *progress;
        self.optional.joints.clone_from(joints);
        self.optional.path_followers.clone_from(path_followers);
        self.optional.path_request = *path_request;
        self.optional.search_nodes.clone_from(search_nodes);
        self.optional.fair_play.clone_from(fair_play);
    }
}

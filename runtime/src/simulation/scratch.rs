//! The buffers that a tick works in.
//!
//! A *slot* is an entity's index in the world's pools, and its *side* is the index of the player or
//! the level that it fights for.

use super::{FreezeRequest, Setup, StowRequest};
use crate::builtins::HookDetails;
use crate::bytecode::Word;
use crate::combat::grabs::Throw;
use crate::fair::{FairPlayScratch, OpHistory};
use crate::hitbox::LingeringHitbox;
use crate::modes::ModeCommand;
use crate::program::ActionIndex;
use crate::sandbox::CallRecord;
use crate::terrain::TerrainMeter;
use crate::vm::{Pc, QueuedWrite};
use crate::work::WorkBudgets;
use crate::{Event, Fault, InputQueries, Kind};

/// Scratch space for one tick, kept so that ticks need not allocate. No state of the match carries
/// over in it from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) events: Vec<Event>,
    pub(crate) work: WorkBudgets,
    /// What each participant's scripts have asked about the controls on this tick.
    pub(crate) input_queries: Vec<InputQueries>,
    /// Counts the work of moving an entity. Between moves, it has no limit.
    pub(crate) terrain_meter: TerrainMeter,
    /// The tick whose terrain the bodies stand in. Until they move in phase 3, that is the last tick.
    pub(crate) terrain_tick: u32,
    /// Every entity's variables and flags as the phase began, laid out like the world's memory.
    pub(crate) snapshot: Vec<Word>,
    /// The slot and the side of each entity that was active as the phase began.
    pub(crate) snapshot_entities: Vec<(usize, u16)>,
    /// The writes to other entities, which are applied when the phase ends.
    pub(crate) pending_writes: Vec<QueuedWrite>,
    /// The slot and the side of each entity that `spawn` has made in this phase. Its variables and
    /// flags wait in `snapshot`.
    pub(crate) pending_spawns: Vec<(usize, u16)>,
    /// The slots that are freed when the phase ends.
    pub(crate) pending_removals: Vec<usize>,
    /// The slot of each entity that has called `become` in this phase, and the kind that it asked for.
    pub(crate) pending_forms: Vec<(usize, Kind)>,
    /// The slots whose entities have just transformed, and have yet to run their new scripts.
    pub(crate) transformed_slots: Vec<usize>,
    pub(crate) pending_freezes: Vec<FreezeRequest>,
    pub(crate) pending_stows: Vec<StowRequest>,
    pub(crate) pending_throws: Vec<Throw>,
    pub(crate) mode_commands: Vec<ModeCommand>,
    pub(crate) lingering_hitboxes: Vec<LingeringHitbox>,
    /// The running entity's variables and flags, saved while skipped frames run.
    pub(crate) fields_before_skip: Vec<Word>,
    /// The action that the latest `goto` leads to.
    pub(crate) next_action: ActionIndex,
    pub(crate) next_action_arguments: Vec<Word>,
    /// The arguments and the results of the running hook.
    pub(crate) hook_details: HookDetails,
    /// The fault that is unwinding.
    pub(crate) fault: Option<Fault>,
    pub(crate) fair_play: FairPlayScratch,
    /// When each op last ran, if the simulation has been asked to remember that.
    pub(crate) op_history: Option<OpHistory>,
    /// The slot of the entity whose calls are recorded in `call_records`.
    pub(crate) traced_slot: Option<usize>,
    pub(crate) call_records: Vec<CallRecord>,
    /// The op that the next call record takes its file and line from.
    pub(crate) record_pc: Pc,
}

impl Scratch {
    /// Reserves enough for a busy tick. A script that needs more still works, and grows the buffers.
    pub(super) fn new(setup: &Setup) -> Scratch {
        let capacity = setup.scratch_capacity();
        // Variables, flags and an action's parameters all come before the list cursors.
        let classes = setup.program.classes.iter();
        let max_variable_words = classes.map(|class| class.layout.list_cursors).max().unwrap_or(0);
        Scratch {
            events: Vec::with_capacity(capacity),
            work: WorkBudgets::new(setup),
            input_queries: vec![InputQueries::default(); setup.participants.len()],
            fair_play: FairPlayScratch::new(setup),
            snapshot: vec![0; setup.memory_words()],
            snapshot_entities: Vec::with_capacity(capacity),
            pending_writes: Vec::with_capacity(capacity),
            pending_spawns: Vec::with_capacity(capacity),
            pending_removals: Vec::with_capacity(capacity),
            pending_forms: Vec::with_capacity(capacity),
            transformed_slots: Vec::with_capacity(capacity),
            pending_stows: Vec::with_capacity(capacity),
            pending_freezes: Vec::with_capacity(capacity),
            pending_throws: Vec::with_capacity(capacity),
            mode_commands: Vec::with_capacity(capacity),
            lingering_hitboxes: Vec::with_capacity(capacity),
            fields_before_skip: Vec::with_capacity(max_variable_words),
            next_action_arguments: Vec::with_capacity(max_variable_words),
            ..Scratch::default()
        }
    }

    /// Empties the buffers that last for a whole tick.
    pub(super) fn clear_for_new_tick(&mut self) {
        self.events.clear();
        self.work.refill_all();
        self.input_queries.fill(InputQueries::default());
        self.lingering_hitboxes.clear();
        self.call_records.clear();
        self.pending_throws.clear();
        self.mode_commands.clear();
    }
}

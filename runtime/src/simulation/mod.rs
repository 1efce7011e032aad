//! The one step function, and the order of a tick.

mod hash;
mod phase;
mod setup;

use std::sync::Arc;

use crate::builtins::HookDetails;
use crate::builtins::fields::INTANGIBLE_TICKS;
use crate::bytecode::Word;
use crate::combat::Combat;
use crate::combat::grabs::{self, Throw};
use crate::hitbox::LingeringHitbox;
use crate::modes::adventure::LevelCommand;
use crate::movement::Movement;
use crate::program::ActionIndex;
use crate::sandbox::CallRecord;
use crate::vm::Pc;
use crate::vm::{EntryPoint, QueuedWrite};
use crate::{ConfigError, Event, Fault, Input, MatchConfig, Program, World};
use crate::{joints, pathfinding, terrain};

pub(crate) use phase::Tick;
pub(crate) use setup::Setup;

/// A match's rules, ready to run. It holds no state of the match: that is all in the [`World`], so
/// one simulation can step any number of them in any order.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) setup: Setup,
    pub(crate) scratch: Scratch,
    movement: Movement,
    pub(crate) combat: Combat,
}

/// Working space for one tick, kept so that ticks need not allocate. Nothing in it carries over.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) events: Vec<Event>,
    /// The tick whose terrain the bodies stand in. Until they move in phase 3, it is the last one.
    pub(crate) terrain_tick: u32,
    /// Every entity's fields as the phase began, laid out like the world's memory.
    pub(crate) snapshot: Vec<Word>,
    pub(crate) pending_writes: Vec<QueuedWrite>,
    /// Slots that `spawn` has claimed, and their sides. Their fields wait in `snapshot`.
    pub(crate) pending_spawns: Vec<(usize, u16)>,
    pub(crate) pending_removals: Vec<usize>,
    pub(crate) lingering_hitboxes: Vec<LingeringHitbox>,
    /// An entity's fields from before the skip that is running.
    pub(crate) fields_before_skip: Vec<Word>,
    /// Where a `goto` leads, and with what.
    pub(crate) next_action: ActionIndex,
    pub(crate) next_action_arguments: Vec<Word>,
    /// Each entity that was in play as the phase began, and its side.
    pub(crate) snapshot_entities: Vec<(usize, u16)>,
    pub(crate) level_commands: Vec<LevelCommand>,
    pub(crate) pending_throws: Vec<Throw>,
    /// What the running hook is about.
    pub(crate) hook_details: HookDetails,
    /// The fault that is unwinding.
    pub(crate) fault: Option<Fault>,
    /// The slot whose calls a trace wants.
    pub(crate) traced_slot: Option<usize>,
    pub(crate) call_records: Vec<CallRecord>,
    /// The op that the next note is about.
    pub(crate) record_pc: Pc,
}

impl Scratch {
    /// With room for a busy tick. A script that floods one still works, and makes the lists grow.
    fn new(setup: &Setup) -> Scratch {
        let (room, classes) = (setup.room(), setup.program.classes.iter());
        let words = classes.map(|class| class.layout.list_cursors).max().unwrap_or(0);
        Scratch {
            events: Vec::with_capacity(room),
            snapshot: vec![0; setup.memory_words()],
            pending_writes: Vec::with_capacity(room),
            pending_spawns: Vec::with_capacity(room),
            pending_removals: Vec::with_capacity(room),
            lingering_hitboxes: Vec::with_capacity(room),
            fields_before_skip: Vec::with_capacity(words),
            next_action_arguments: Vec::with_capacity(words),
            snapshot_entities: Vec::with_capacity(room),
            level_commands: Vec::with_capacity(room),
            pending_throws: Vec::with_capacity(room),
            ..Scratch::default()
        }
    }
}

impl Simulation {
    pub fn new(program: Arc<Program>, config: MatchConfig) -> Result<Simulation, ConfigError> {
        config.verify(&program)?;
        let setup = Setup::new(program, config);
        let scratch = Scratch::new(&setup);
        let (movement, combat) = (Movement::new(&setup), Combat::new(&setup));
        Ok(Simulation { setup, scratch, movement, combat })
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.setup.program
    }

    pub fn config(&self) -> &MatchConfig {
        &self.setup.config
    }

    /// The world before the first tick.
    pub fn new_world(&self) -> World {
        self.setup.new_world()
    }

    /// Plays one tick of a world that came from [`new_world`](Self::new_world), and tells what
    /// happened. `inputs` are in order of port; a player with none presses nothing.
    pub fn step(&mut self, world: &mut World, inputs: &[Input]) -> &[Event] {
        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        self.setup.config.mode_rules().begin_tick(&mut tick);
        self.count_down_intangibility(world);
        self.run_scripts(world, inputs);
        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        let mode = self.setup.config.mode_rules();
        pathfinding::search(&mut tick);
        terrain::mend_blocks(&mut tick);
        grabs::loosen(&mut tick);
        self.movement.run(&mut tick);
        mode.after_movement(&mut tick);
        self.movement.carry_children(&mut tick);
        self.combat.run(&mut tick);
        joints::orphan(&mut tick);
        mode.end_tick(&mut tick);
        &self.scratch.events
    }

    /// Phases 1 and 2 alone, which is what the interpreter's benchmark times.
    #[doc(hidden)]
    pub fn run_scripts(&mut self, world: &mut World, inputs: &[Input]) -> &[Event] {
        self.begin_tick(world, inputs);
        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        tick.phase(|tick| {
            tick.each(|entity, _| entity.begin_tick(), |machine| machine.advance_timeline())
        });
        tick.phase(|tick| {
            tick.each(|entity, class| entity.steps(class), |machine| machine.step_action())
        });
        &self.scratch.events
    }

    /// Makes a player's fighter begin with a subaction, and no action, on its next tick.
    #[doc(hidden)]
    pub fn start_with_subaction(
        &self,
        world: &mut World,
        port: usize,
        subaction: &str,
        from: u16,
    ) -> bool {
        let Some(seat) = self.setup.seat(port) else { return false };
        let names = self.program().subaction_names(world.slots[seat.fighter_slot].kind);
        let index = Program::move_index(names, subaction);
        let entry = index.map(|index| EntryPoint::Subaction { index, from: from.max(1) });
        world.entities[seat.fighter_slot].entry = entry;
        entry.is_some()
    }

    fn count_down_intangibility(&self, world: &mut World) {
        for (entity, share) in world.entities.iter().zip(&self.setup.slot_layouts) {
            if entity.present && entity.hitlag == 0 {
                let memory = &mut world.memory[share.memory.clone()];
                INTANGIBLE_TICKS.set(memory, INTANGIBLE_TICKS.get(memory).max(1) - 1);
            }
        }
    }

    fn begin_tick(&mut self, world: &mut World, inputs: &[Input]) {
        world.tick = world.tick.wrapping_add(1);
        let inputs = if world.tick <= self.setup.config.rules.countdown { &[] } else { inputs };
        let bodies_lag = self.setup.config.revision.terrain_is_impassable();
        self.scratch.terrain_tick = world.tick.saturating_sub(bodies_lag.into());
        self.scratch.events.clear();
        self.scratch.lingering_hitboxes.clear();
        self.scratch.call_records.clear();
        self.scratch.pending_throws.clear();
        self.scratch.level_commands.clear();
        for (seat, player) in self.setup.players().iter().zip(&mut world.participants) {
            let fighter = &world.entities[seat.fighter_slot];
            if !fighter.frozen {
                player.controller.age(fighter.timeline.between_frames);
            }
            let input = inputs.get(seat.port).copied().unwrap_or_default();
            let new_presses = player.controller.receive(input);
            if !new_presses.is_empty() {
                for spawned in &mut world.entities[seat.spawn_slots.clone()] {
                    spawned.waiting_presses.add(new_presses);
                }
            }
        }
    }
}

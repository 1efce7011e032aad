//! The step function, and the order of a tick's phases:
//!
//! Before them, the `modify` hooks run, and the players' inputs are read.
//!
//! 1. Each subaction (an animation with timed scripts) advances, and runs the frames it reaches.
//! 2. Each action (the state that an entity is in) runs its `step`.
//! 3. Entities move.
//! 4. All hits are found.
//! 5. All hits are applied.
//!
//! `setup` has what is fixed for a match, and `scratch` a tick's buffers. `tick` runs one phase,
//! and `hash` checks that two worlds agree. `inputs` feeds the controllers, `modifiers` makes and
//! undoes the changes that last one tick, and `pauses` spreads freezes and hitlag.

mod hash;
mod inputs;
mod modifiers;
mod pauses;
mod scratch;
mod setup;
mod stowing;
mod tick;

use std::sync::Arc;

use crate::builtins::fields::PERCENT;
use crate::combat::{Combat, grabs};
use crate::movement::Movement;
use crate::vm::EntryPoint;
use crate::{ConfigError, Event, Input, InputQueries, MatchConfig, Program, World};
use crate::{fair, joints, pathfinding, terrain};

pub(crate) use modifiers::Modification;
pub(crate) use pauses::FreezeRequest;
pub(crate) use scratch::Scratch;
pub(crate) use setup::Setup;
pub(crate) use stowing::{StowRequest, Stowing};
pub(crate) use tick::{Mover, Tick};

/// A program and a match's configuration, ready to run.
///
/// A simulation holds no state of the match. That is all in the [`World`], so one simulation can
/// step any number of worlds in any order.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) setup: Setup,
    pub(crate) scratch: Scratch,
    movement: Movement,
    pub(crate) combat: Combat,
    work_done: u64,
}

impl Simulation {
    /// Prepares a match, after checking that `config` can be played with `program`.
    pub fn new(program: Arc<Program>, config: MatchConfig) -> Result<Simulation, ConfigError> {
        config.verify(&program)?;
        let setup = Setup::new(program, config);
        Ok(Simulation {
            scratch: Scratch::new(&setup),
            movement: Movement::new(&setup),
            combat: Combat::new(&setup),
            setup,
            work_done: 0,
        })
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.setup.program
    }

    pub fn config(&self) -> &MatchConfig {
        &self.setup.config
    }

    /// Makes the world as it is before the first tick.
    pub fn new_world(&self) -> World {
        self.setup.new_world()
    }

    /// Plays one tick of a world that came from [`new_world`](Self::new_world), and returns the
    /// tick's events. `inputs` are in order of port, as [`MatchConfig::players`] is, and a player
    /// with no input presses nothing.
    pub fn step(&mut self, world: &mut World, inputs: &[Input]) -> &[Event] {
        // The mode may run hooks first, which must not depend on what another world has spent.
        self.scratch.work.refill_all();
        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        self.setup.config.mode_rules().begin_tick(&mut tick);
        self.run_scripts(world, inputs);

        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        let mode = self.setup.config.mode_rules();
        pathfinding::run_searches(&mut tick);
        terrain::restore_blocks(&mut tick);
        grabs::release_dropped_grips(&mut tick);
        fair::motion::limit_sizes(&mut tick);
        self.movement.run(&mut tick);
        fair::attack::limit_holds(&mut tick);
        fair::motion::limit_moves(&mut tick);
        mode.after_movement(&mut tick);
        self.movement.move_attached_entities(&mut tick);
        fair::reach::move_anchors(&mut tick);
        fair::defence::limit_protection(&mut tick);
        fair::resistance::note_passive_armor(&mut tick);
        self.combat.run(&mut tick);
        pauses::share_hitlag(&mut tick);
        joints::drop_orphans(&mut tick);
        fair::motion::limit_late_moves(&mut tick);
        mode.end_tick(&mut tick);
        // No throw can land now, and no removal may wait for a later tick.
        tick.scratch.pending_throws.clear();
        tick.apply_removals();
        for player in self.setup.players() {
            self.work_done += u64::from(self.scratch.work.used(player.fighter_slot));
        }
        &self.scratch.events
    }

    /// Returns the work of the players' entities and the hit tests in every step so far, in instructions.
    /// This stands in for a clock where a search must be bounded and still be deterministic.
    #[doc(hidden)]
    pub fn work_done(&self) -> u64 {
        self.work_done + self.combat.work
    }

    /// Returns the work that one player's entities did in the latest step, in instructions.
    #[doc(hidden)]
    pub fn last_work(&self, port: usize) -> u32 {
        let player = self.setup.player_at_port(port);
        player.map_or(0, |player| self.scratch.work.used(player.fighter_slot))
    }

    /// Returns what one player's scripts asked about the controls in the latest step.
    #[doc(hidden)]
    pub fn input_queries(&self, port: usize) -> InputQueries {
        let index = self.setup.participants.iter().position(|player| player.port == port);
        index.map(|index| self.scratch.input_queries[index]).unwrap_or_default()
    }

    /// Sets the damage that a player's fighter has taken.
    #[doc(hidden)]
    pub fn set_percent(&self, world: &mut World, port: usize, percent: f32) {
        if let Some(player) = self.setup.player_at_port(port) {
            PERCENT.set(&mut world.memory[self.setup.memory_range(player.fighter_slot)], percent);
        }
    }

    /// Returns the events of the latest step.
    #[doc(hidden)]
    pub fn last_events(&self) -> &[Event] {
        &self.scratch.events
    }

    /// Starts a tick and runs its phases 1 and 2. The interpreter's benchmark times this alone.
    #[doc(hidden)]
    pub fn run_scripts(&mut self, world: &mut World, inputs: &[Input]) -> &[Event] {
        self.begin_tick(world);
        let mut tick = Tick { setup: &self.setup, scratch: &mut self.scratch, world };
        fair::begin_tick(&mut tick);
        inputs::receive(&mut tick, inputs);
        pauses::begin_entity_ticks(&mut tick);
        tick.charge_upkeep();
        modifiers::renew(&mut tick);
        tick.run_phase(|tick| {
            tick.run_entities(|entity, _| !entity.is_paused(), |machine| machine.advance_timeline())
        });
        tick.run_phase(|tick| {
            tick.run_entities(
                |entity, class| entity.runs_step_phase(class),
                |machine| machine.step_action(),
            )
        });
        &self.scratch.events
    }

    /// Makes a player's fighter start its next tick by playing a subaction from frame `from`, without
    /// entering an action. Returns false if there is no such player or subaction.
    #[doc(hidden)]
    pub fn start_with_subaction(
        &self,
        world: &mut World,
        port: usize,
        subaction: &str,
        from: u16,
    ) -> bool {
        let Some(player) = self.setup.player_at_port(port) else { return false };
        let slot = player.fighter_slot;
        let names = self.program().subaction_names(world.slots[slot].kind);
        let index = Program::move_index(names, subaction);
        let entry = index.map(|index| EntryPoint::Subaction { index, from: from.max(1) });
        world.entities[slot].entry = entry;
        entry.is_some()
    }

    fn begin_tick(&mut self, world: &mut World) {
        let config = &self.setup.config;
        world.tick = world.tick.wrapping_add(1);
        self.scratch.clear_for_new_tick();
        // Until bodies move in phase 3, they still stand in the last tick's terrain, so that is
        // where a spawn is placed. The first revision placed it in this tick's.
        self.scratch.terrain_tick = if config.revision.terrain_is_impassable() {
            world.tick.saturating_sub(1)
        } else {
            world.tick
        };
    }
}

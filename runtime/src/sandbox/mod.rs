//! A few fighters on a plain stage, for authors' tests, traces, frame data, training and the workshop.
//!
//! A sandbox runs the same step as a match. The engine has no flag for facts such as "the player could
//! have acted", so a sandbox finds those out by pressing buttons in a copy of the world.
//!
//! A `port` is a fighter's index among the configured players. `stages` has the stages that tests
//! use. `calls` records what a script does, `variables` reads and writes its memory, and `reflection`
//! looks things up in a program by name.

mod calls;
mod reflection;
mod stages;
mod variables;

use std::sync::Arc;

use glam::Vec2;

use crate::collision::Shape;
use crate::combat::Attack;
use crate::hitbox::HitboxShape;
use crate::vm::{EntryPoint, Machine};
use crate::{
    Button, ConfigError, EntityView, Entrance, Event, EventKind, Fault, Handle, Input,
    InputQueries, Kind, Program, Rect, Rules, Simulation, Stage, TraceError, World, WorldView,
    limits,
};

pub use calls::CallRecord;
pub use stages::{BLAST_ZONE, LEDGE_X, TestStage, WALL_X, plain_stage, sandbox_config};

/// Whenever a fighter is free to act, at least one of these buttons starts another action.
const ACTION_BUTTONS: [Button; 4] = [Button::Jump, Button::Shield, Button::Attack, Button::Up];

/// A simulation and its world, with the means to inspect and change that world between ticks.
///
/// Nobody runs out of stocks in a sandbox, and its participants are in order of port.
#[derive(Debug)]
pub struct Sandbox {
    simulation: Simulation,
    /// All that changes in the sandbox, so cloning this saves it.
    pub state: SandboxState,
    /// The copy of the world in which [`can_act`](Self::can_act) presses buttons.
    trial_world: World,
    /// The hitboxes of the latest trial.
    trial_attacks: Vec<Attack>,
}

/// Everything in a [`Sandbox`] that changes.
#[derive(Debug)]
pub struct SandboxState {
    world: World,
    /// The statistics of each fighter, in order of port.
    pub hit_stats: Vec<HitStats>,
    /// The events of the last tick.
    pub events: Vec<Event>,
    /// The hitboxes that took part in the last tick's hit test.
    pub hitboxes: Vec<TestedHitbox>,
    /// The throws that landed on the last tick.
    pub throws: Vec<TestedHitbox>,
}

// This is written out because the derived `clone_from` would allocate.
impl Clone for SandboxState {
    fn clone(&self) -> SandboxState {
        SandboxState {
            world: self.world.clone(),
            hit_stats: self.hit_stats.clone(),
            events: self.events.clone(),
            hitboxes: self.hitboxes.clone(),
            throws: self.throws.clone(),
        }
    }

    fn clone_from(&mut self, source: &SandboxState) {
        let SandboxState { world, hit_stats, events, hitboxes, throws } = source;
        self.world.clone_from(world);
        self.hit_stats.clone_from(hit_stats);
        self.events.clone_from(events);
        self.hitboxes.clone_from(hitboxes);
        self.throws.clone_from(throws);
    }
}

/// Counts of the hits and the knockouts that one fighter has suffered.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitStats {
    pub hits: u32,
    /// The length of the latest true combo: a run of hits between which the fighter could not act.
    pub combo: u32,
    /// The times that the fighter has crossed a blast line.
    pub falls: u32,
    /// The falls that the fighter could not have avoided.
    pub knockouts: u32,
    /// Whether the fighter has had no chance to act since the last hit.
    pub in_combo: bool,
}

/// A hitbox as it was in a hit test. Its damage is scaled, but has no penalty for repeating a move.
#[derive(Clone, Copy, Debug)]
pub struct TestedHitbox {
    pub entity: Handle,
    pub port: usize,
    pub id: i32,
    pub group: u8,
    /// The number of the group's swing, which changes whenever the hitbox's group forgets its
    /// victims.
    pub swing: u16,
    pub centre: Vec2,
    pub radius: f32,
    pub damage: f32,
    /// The launch angle in degrees, as the script gave it.
    pub angle: f32,
    /// The base knockback, the knockback growth and the set knockback.
    pub knockback_params: [f32; 3],
    pub is_grab: bool,
    pub is_wind: bool,
    /// The shape that the script gave the hitbox, in the space of its bone.
    pub bone_shape: HitboxShape,
    /// The hitbox's shape on the stage, without its sweep.
    pub shape: Shape,
}

impl Sandbox {
    /// Puts fighters on the plain stage, each at its position. A fighter faces the middle, or faces
    /// right if it is in the middle. One tick is played, so that each has entered its `start` action.
    pub fn new(
        program: Arc<Program>,
        fighters: &[(Kind, Vec2)],
        blast_zone: Rect,
    ) -> Result<Sandbox, ConfigError> {
        let stage = plain_stage(blast_zone);
        Sandbox::on_stage(program, fighters, stage, Rules::default())
    }

    /// Does the same as [`Sandbox::new`] on any stage and with any rules, as [`sandbox_config`] has them.
    pub fn on_stage(
        program: Arc<Program>,
        fighters: &[(Kind, Vec2)],
        stage: Stage,
        rules: Rules,
    ) -> Result<Sandbox, ConfigError> {
        let config = sandbox_config(fighters, stage, rules);
        let mut sandbox = Sandbox::from_simulation(Simulation::new(program, config)?);
        sandbox.step(&[]);
        Ok(sandbox)
    }

    /// Wraps any match in which nobody runs out of stocks, and whose spawn points are in order of port.
    pub fn from_simulation(simulation: Simulation) -> Sandbox {
        let world = simulation.new_world();
        let state = SandboxState {
            world: world.clone(),
            hit_stats: vec![HitStats::default(); simulation.config().players.len()],
            events: Vec::new(),
            hitboxes: Vec::new(),
            throws: Vec::new(),
        };
        Sandbox { simulation, state, trial_world: world, trial_attacks: Vec::new() }
    }

    /// Returns the simulation and the world. The simulation's tested hitboxes are those of this world
    /// only until the next call of [`can_act`](Self::can_act), which steps a copy.
    pub fn simulation_and_world(&self) -> (&Simulation, &World) {
        (&self.simulation, &self.state.world)
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.state.world }
    }

    /// Makes sure that a fighter comes back from its next knockout, in a match that counts stocks.
    pub(crate) fn give_spare_stock(&mut self, port: usize) {
        let stocks = &mut self.state.world.participants[port].stocks;
        *stocks = (*stocks).max(2);
    }

    /// Returns the work that scripts have done in this sandbox, in instructions.
    pub fn work_done(&self) -> u64 {
        self.simulation.work_done()
    }

    pub fn program(&self) -> &Program {
        self.simulation.program()
    }

    fn fighter_slot(&self, port: usize) -> usize {
        self.simulation.setup.participants[port].fighter_slot
    }

    /// Returns a port's fighter. Every port has one, since nobody runs out of stocks.
    pub fn fighter(&self, port: usize) -> EntityView<'_> {
        EntityView::new(&self.simulation.setup, &self.state.world, self.fighter_slot(port))
    }

    pub fn entities(&self) -> impl Iterator<Item = EntityView<'_>> {
        self.simulation.entities(&self.state.world)
    }

    /// Lists the entity that is in each slot, or was last in it. So the list includes an entity that
    /// was spawned and removed within one tick.
    pub fn slot_occupants(&self) -> impl Iterator<Item = (Kind, Handle)> {
        let slots = self.state.world.slots.iter().enumerate();
        // A slot's generation goes up when an entity is spawned into it, so an empty one at 0 is
        // unused.
        let used_slots = slots.filter(|(_, slot)| slot.occupied || slot.generation > 0);
        used_slots.map(|(index, slot)| (slot.kind, slot.handle(index)))
    }

    /// Returns the first fault of the last tick.
    pub fn fault(&self) -> Option<&Fault> {
        self.state.events.iter().find_map(|event| match &event.kind {
            EventKind::Fault(fault) => Some(&**fault),
            _ => None,
        })
    }

    /// Makes a fighter enter an action, or play a subaction with no action running, on its next tick.
    pub fn enter(&mut self, port: usize, entrance: Entrance) -> Result<(), TraceError> {
        match entrance {
            Entrance::Action(name) => self.enter_action(port, name),
            Entrance::Subaction(name, from) => self.enter_subaction(port, name, from),
        }
    }

    fn enter_action(&mut self, port: usize, name: &str) -> Result<(), TraceError> {
        let kind = self.fighter(port).kind();
        let program = self.program();
        let index =
            Program::move_index(program.action_names(kind), name).ok_or(TraceError::NoSuchMove)?;
        if program.class(kind).actions[usize::from(index)].parameter_words > 0 {
            return Err(TraceError::NeedsArguments);
        }
        let slot = self.fighter_slot(port);
        self.state.world.entities[slot].entry = Some(EntryPoint::Action(index));
        Ok(())
    }

    fn enter_subaction(&mut self, port: usize, name: &str, from: u32) -> Result<(), TraceError> {
        let slot = self.fighter_slot(port);
        if !(1..=limits::FRAMES).contains(&from) {
            return Err(TraceError::FromOutOfRange);
        }
        if !self.simulation.start_with_subaction(&mut self.state.world, port, name, from as u16) {
            return Err(TraceError::NoSuchMove);
        }
        self.state.world.entities[slot].action = None;
        Ok(())
    }

    /// Makes a fighter `pass` to a subaction, as a hook would at the end of the last tick. Nothing
    /// happens if the fighter has no such subaction.
    pub fn pass(&mut self, port: usize, subaction: &str) {
        let names = self.program().subaction_names(self.fighter(port).kind());
        let Some(index) = Program::move_index(names, subaction) else { return };
        self.simulation.scratch.events.clear();
        self.machine(self.fighter_slot(port)).run_catching_faults(|machine| machine.pass(index));
        self.state.events.append(&mut self.simulation.scratch.events);
    }

    /// Makes an interpreter for running an entity's code between two ticks.
    fn machine(&mut self, slot: usize) -> Machine<'_> {
        let Simulation { setup, scratch, .. } = &mut self.simulation;
        let world = &self.state.world;
        scratch.snapshot.copy_from_slice(&world.memory);
        scratch.snapshot_entities.clear();
        scratch
            .snapshot_entities
            .extend(world.active_slots().map(|slot| (slot, world.entities[slot].side)));
        scratch.terrain_tick = world.tick;
        scratch.work.refill_all();
        Machine::new(setup, &mut self.state.world, scratch, slot)
    }

    /// Whether a press on the next tick, on top of `inputs`, would put a fighter in another action.
    pub fn can_act(&mut self, port: usize, inputs: &[Input]) -> bool {
        let slot = self.fighter_slot(port);
        let mut inputs = inputs.to_vec();
        inputs.resize(self.state.hit_stats.len(), Input::default());
        let held = inputs[port];
        // The simulation holds the last tick's hitboxes for drawing, and the trials must not replace them.
        std::mem::swap(&mut self.simulation.combat.attacks, &mut self.trial_attacks);
        // In a move's first ticks, a direction aims that move, and is no new action.
        let is_aiming = self.fighter(port).is_aiming();
        let mut try_input = |input: Input| {
            inputs[port] = input;
            self.trial_world.clone_from(&self.state.world);
            self.simulation.step(&mut self.trial_world, &inputs);
            (self.trial_world.entities[slot].action, self.simulation.input_queries(port))
        };
        let (action_without_press, queries) = try_input(held);
        let mut noticed_buttons = ACTION_BUTTONS
            .into_iter()
            .filter(|button| !(is_aiming && button.is_direction()))
            .filter(|&button| queries.commands || queries.includes(button));
        let can_act = noticed_buttons.any(|button| {
            let (action, _) = try_input(held.with_button(button));
            action != action_without_press
        });
        std::mem::swap(&mut self.simulation.combat.attacks, &mut self.trial_attacks);
        can_act
    }

    /// Plays one tick, and updates the state's statistics, events and hitboxes. `inputs` are in order
    /// of port.
    pub fn step(&mut self, inputs: &[Input]) {
        let port_count = self.state.hit_stats.len();
        for port in 0..port_count {
            if self.state.hit_stats[port].in_combo && self.can_act(port, inputs) {
                self.state.hit_stats[port].in_combo = false;
            }
        }
        let fighters: Vec<_> =
            (0..port_count).map(|port| FighterBeforeTick::new(self.fighter(port))).collect();

        let SandboxState { world, hit_stats, events, .. } = &mut self.state;
        self.simulation.step(world, inputs).clone_into(events);
        let blast_zone = self.simulation.config().stage.blast_zone;
        for (stats, fighter) in hit_stats.iter_mut().zip(fighters) {
            for event in events.iter().filter(|event| event.entity == fighter.handle) {
                stats.record(&event.kind, fighter, blast_zone);
            }
        }
        self.save_tested_hitboxes();
    }

    fn save_tested_hitboxes(&mut self) {
        let SandboxState { world, hitboxes, throws, .. } = &mut self.state;
        let Simulation { setup, combat, .. } = &self.simulation;
        let describe = |attack: &Attack| TestedHitbox {
            entity: world.handle(attack.slot),
            port: setup.slot_layouts[attack.slot].participant,
            id: attack.hitbox.id,
            group: attack.hitbox.group,
            swing: attack.hitbox.swing,
            centre: attack.centre,
            radius: attack.hitbox.radius,
            damage: attack.hitbox.damage,
            angle: attack.hitbox.angle,
            knockback_params: attack.hitbox.knockback_params(),
            is_grab: attack.hitbox.grab,
            is_wind: attack.hitbox.wind,
            bone_shape: attack.hitbox.shape,
            shape: attack.resting_shape(),
        };
        hitboxes.clear();
        hitboxes.extend(combat.attacks.iter().map(describe));
        throws.clear();
        throws.extend(combat.throws.iter().map(describe));
    }

    /// Returns what a player's scripts asked about the controls in the latest step, which may have been
    /// one of [`can_act`](Self::can_act)'s.
    pub fn input_queries(&self, port: usize) -> InputQueries {
        self.simulation.input_queries(port)
    }

    /// Puts one fighter back as it is in another state, and leaves all else as it is.
    pub fn restore_fighter(&mut self, port: usize, source: &SandboxState) {
        let slot = self.fighter_slot(port);
        let addresses = self.simulation.setup.memory_range(slot);
        let world = &mut self.state.world;
        world.entities[slot] = source.world.entities[slot];
        world.memory[addresses.clone()].copy_from_slice(&source.world.memory[addresses]);
        self.state.hit_stats[port] = source.hit_stats[port];
    }
}

/// What [`HitStats`] needs to know about a fighter from before a tick, since a knockout resets it.
#[derive(Clone, Copy)]
struct FighterBeforeTick {
    handle: Handle,
    is_launched: bool,
}

impl FighterBeforeTick {
    fn new(fighter: EntityView) -> FighterBeforeTick {
        FighterBeforeTick { handle: fighter.handle(), is_launched: fighter.launch() != Vec2::ZERO }
    }
}

impl HitStats {
    /// Counts one of the fighter's events.
    fn record(&mut self, event: &EventKind, fighter: FighterBeforeTick, blast_zone: Rect) {
        match event {
            EventKind::Hit { .. } => {
                self.hits += 1;
                self.combo = if self.in_combo { self.combo + 1 } else { 1 };
                self.in_combo = true;
            }
            EventKind::Knockout { position, .. } => {
                // A launch carries on after its hitstun, and no jump undoes it. A fall through the
                // bottom, though, could have been jumped out of.
                let was_launched_out = fighter.is_launched && position.y > blast_zone.min.y;
                if self.in_combo || was_launched_out {
                    self.knockouts += 1;
                }
                self.falls += 1;
                self.in_combo = false;
            }
            _ => {}
        }
    }
}

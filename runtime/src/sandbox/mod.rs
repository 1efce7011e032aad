//! A few fighters on a plain stage, for authors' tests, traces, frame data, training and the workshop.
//!
//! A sandbox runs the same step as a match. The engine has no flag for facts such as "the player could
//! have acted", so a sandbox finds those out by pressing buttons in a copy of the world.
//!
//! A `port` is a fighter's index among the configured players. `calls` records what a script does,
//! `variables` reads and writes its memory, and `reflection` looks things up in a program by name.

mod calls;
mod reflection;
mod variables;

use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::collision::Shape;
use crate::combat::Attack;
use crate::hitbox::HitboxShape;
use crate::stage::{Ledge, Mount, Piece, Surface};
use crate::vm::{EntryPoint, Machine};
use crate::{
    Button, ConfigError, EntityView, Entrance, Event, EventKind, Fault, Handle, Input, Kind,
    MatchConfig, Program, Rect, Rules, Simulation, SpawnPoint, Stage, TraceError, World, WorldView,
    limits,
};

pub use calls::CallRecord;

/// The distance from the middle of the plain stage to each ledge, in pixels.
pub const LEDGE_X: f32 = 205.0;
/// The usual blast zone for the plain stage.
pub const BLAST_ZONE: Rect = Rect { min: vec2(-670.0, -325.0), max: vec2(670.0, 600.0) };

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
#[derive(Clone, Debug)]
pub struct SandboxState {
    world: World,
    /// The statistics of each fighter, in order of port.
    pub hit_stats: Vec<HitStats>,
    /// The events of the last tick.
    pub events: Vec<Event>,
    /// The hitboxes that took part in the last tick's hit test.
    pub hitboxes: Vec<TestedHitbox>,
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
    /// The base knockback, the knockback growth and the set knockback.
    pub knockback_params: [f32; 3],
    pub is_grab: bool,
    pub is_wind: bool,
    /// The shape that the script gave the hitbox, in the space of its bone.
    pub bone_shape: HitboxShape,
    /// The hitbox's shape on the stage, without its sweep.
    pub shape: Shape,
}

/// Makes a floor with a ledge at each end, and no spawn points.
pub fn plain_stage(blast_zone: Rect) -> Stage {
    const FLOOR_THICKNESS: f32 = 60.0;
    let floor = Rect { min: vec2(-LEDGE_X, -FLOOR_THICKNESS), max: vec2(LEDGE_X, 0.0) };
    let ledge =
        |x: f32| Ledge { position: vec2(x, 0.0), facing: -x.signum(), mount: Mount::default() };
    Stage {
        pieces: vec![Piece::new(Surface::Solid, floor.corners())],
        ledges: vec![ledge(-LEDGE_X), ledge(LEDGE_X)],
        ..Stage::empty(blast_zone)
    }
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

    /// Does the same as [`Sandbox::new`] on any stage, and with any rules but a limit on stocks or on
    /// time. The stage's own spawn points only say where to respawn, and a level's entities are left out.
    pub fn on_stage(
        program: Arc<Program>,
        fighters: &[(Kind, Vec2)],
        mut stage: Stage,
        rules: Rules,
    ) -> Result<Sandbox, ConfigError> {
        let respawn = match stage.spawn_points.first() {
            Some(spawn_point) => spawn_point.respawn,
            None => vec2(0.0, SpawnPoint::RESPAWN_HEIGHT),
        };
        let spawn_point =
            |position: Vec2| SpawnPoint { position, faces_left: position.x > 0.0, respawn };
        stage.spawn_points = fighters.iter().map(|&(_, position)| spawn_point(position)).collect();
        stage.level = None;
        let mut config = MatchConfig::new(stage, fighters.iter().map(|&(kind, _)| kind));
        config.rules = Rules { stocks: 0, time_limit: 0, ..rules };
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
        let mut action_after = |input: Input| {
            inputs[port] = input;
            self.trial_world.clone_from(&self.state.world);
            self.simulation.step(&mut self.trial_world, &inputs);
            self.trial_world.entities[slot].action
        };
        let action_without_press = action_after(held);
        let can_act = ACTION_BUTTONS
            .into_iter()
            .any(|button| action_after(held.with_button(button)) != action_without_press);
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
        self.state.hitboxes.clear();
        for attack in &self.simulation.combat.attacks {
            self.state.hitboxes.push(TestedHitbox {
                entity: self.state.world.handle(attack.slot),
                port: self.simulation.setup.slot_layouts[attack.slot].participant,
                id: attack.hitbox.id,
                group: attack.hitbox.group,
                swing: attack.hitbox.swing,
                centre: attack.centre,
                radius: attack.hitbox.radius,
                damage: attack.hitbox.damage,
                knockback_params: attack.hitbox.knockback_params(),
                is_grab: attack.hitbox.grab,
                is_wind: attack.hitbox.wind,
                bone_shape: attack.hitbox.shape,
                shape: attack.resting_shape(),
            });
        }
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

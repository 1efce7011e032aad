//! A few fighters on a plain stage, for authors' tests, traces, frame data, training and the workshop.
//!
//! It runs the same step as a match. What the engine has no word for, such as "the player could have
//! acted", it finds out by trying the buttons on a copy of the world.

mod notes;
mod variables;

use std::sync::Arc;

use glam::{Vec2, vec2};

use crate::stage::{Ledge, Piece, Surface};
use crate::vm::EntryPoint;
use crate::*;
pub use notes::{CallRecord, VariableValue};

/// From the middle of the floor to each ledge, in pixels.
pub const LEDGE_X: f32 = 205.0;
pub const BLAST_ZONE: Rect = Rect { min: vec2(-670.0, -325.0), max: vec2(670.0, 600.0) };

/// One of these starts another action, wherever a fighter is free to.
const WAYS_OUT: [Button; 4] = [Button::Jump, Button::Shield, Button::Attack, Button::Up];

#[derive(Debug)]
pub struct Sandbox {
    simulation: Simulation,
    /// Cloning it saves the rehearsal.
    pub state: SandboxState,
    /// Where buttons are tried.
    trial: World,
}

#[derive(Clone, Debug)]
pub struct SandboxState {
    world: World,
    /// In order of port.
    pub hit_stats: Vec<HitStats>,
    /// What happened on the last tick, and what took part in its hit test.
    pub events: Vec<Event>,
    pub hitboxes: Vec<TestedHitbox>,
}

/// What has been done to one fighter.
#[derive(Clone, Copy, Debug, Default)]
pub struct HitStats {
    pub hits: u32,
    /// The latest run of hits between which it had no chance to act.
    pub combo: u32,
    /// Times that it has crossed a blast line, and those of them that it could not have avoided.
    pub falls: u32,
    pub knockouts: u32,
    /// It has had no chance to act since the last hit.
    pub in_combo: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TestedHitbox {
    pub entity: Handle,
    pub port: usize,
    pub id: i32,
    pub group: u8,
    /// It changes when its group forgets its victims.
    pub swing: u16,
    pub centre: Vec2,
    pub radius: f32,
    pub damage: f32,
    /// Its base, growth and set knockback.
    pub knockback_params: [f32; 3],
    pub is_grab: bool,
}

impl Sandbox {
    /// Each fighter stands at its place, facing `x` 0 or to the right from there, and has had the
    /// one tick that it takes to enter its `start` action.
    pub fn new(
        program: Arc<Program>,
        fighters: &[(Kind, Vec2)],
        blast_zone: Rect,
    ) -> Result<Sandbox, ConfigError> {
        let floor = Rect { min: vec2(-LEDGE_X, -60.0), max: vec2(LEDGE_X, 0.0) };
        let ledge =
            |x: f32| Ledge { position: vec2(x, 0.0), facing: -x.signum(), mount: <_>::default() };
        let spawn_point = |&(_, at): &(Kind, Vec2)| SpawnPoint {
            respawn: vec2(0.0, 120.0),
            ..SpawnPoint::new(at, at.x > 0.0)
        };
        let stage = Stage {
            pieces: vec![Piece::new(Surface::Solid, floor.corners())],
            ledges: vec![ledge(-LEDGE_X), ledge(LEDGE_X)],
            spawn_points: fighters.iter().map(spawn_point).collect(),
            ..Stage::empty(blast_zone)
        };
        let mut config = MatchConfig::new(stage, fighters.iter().map(|fighter| fighter.0));
        config.rules.stocks = 0;
        let mut rehearsal = Sandbox::from_simulation(Simulation::new(program, config)?);
        rehearsal.step(&[]);
        Ok(rehearsal)
    }

    /// Any match in which nobody runs out of stocks, and whose spawn points are in order of port.
    pub fn from_simulation(simulation: Simulation) -> Sandbox {
        let (world, tallies) =
            (simulation.new_world(), vec![HitStats::default(); simulation.config().players.len()]);
        let take = SandboxState {
            world: world.clone(),
            hit_stats: tallies,
            events: Vec::new(),
            hitboxes: Vec::new(),
        };
        Sandbox { simulation, state: take, trial: world }
    }

    /// Its tested hitboxes are right until the next question about buttons.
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

    pub fn program(&self) -> &Program {
        self.simulation.program()
    }

    /// Nobody runs out of stocks, so every port has one.
    pub fn fighter(&self, port: usize) -> EntityView<'_> {
        let setup = &self.simulation.setup;
        EntityView::new(setup, &self.state.world, setup.participants[port].fighter_slot)
    }

    pub fn entities(&self) -> impl Iterator<Item = EntityView<'_>> {
        self.simulation.entities(&self.state.world)
    }

    /// What each slot holds or last held, so that one who came and went within a tick is there too.
    pub fn slot_occupants(&self) -> impl Iterator<Item = (Kind, Handle)> {
        let slots = self.state.world.slots.iter().enumerate();
        let used = slots.filter(|(_, slot)| slot.occupied || slot.generation > 0);
        used.map(|(index, slot)| (slot.kind, slot.handle(index)))
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.state.events.iter().find_map(|event| match &event.kind {
            EventKind::Fault(fault) => Some(&**fault),
            _ => None,
        })
    }

    /// Makes a fighter enter an action, or play a subaction with no action running, on its next tick.
    pub fn enter(&mut self, port: usize, entrance: Entrance) -> Result<(), TraceError> {
        let kind = self.fighter(port).kind();
        let program = self.simulation.program();
        let slot = self.simulation.setup.participants[port].fighter_slot;
        let world = &mut self.state.world;
        match entrance {
            Entrance::Action(name) => {
                let index = Program::move_index(program.action_names(kind), name);
                let index = index.ok_or(TraceError::NoSuchMove)?;
                if program.class(kind).actions[usize::from(index)].parameter_words > 0 {
                    return Err(TraceError::NeedsArguments);
                }
                world.entities[slot].entry = Some(EntryPoint::Action(index));
            }
            Entrance::Subaction(name, from) => {
                if !(1..=limits::FRAMES).contains(&from) {
                    return Err(TraceError::FromOutOfRange);
                }
                if !self.simulation.start_with_subaction(world, port, name, from as u16) {
                    return Err(TraceError::NoSuchMove);
                }
                world.entities[slot].action = None;
            }
        }
        Ok(())
    }

    /// Whether a press on the next tick, on top of `inputs`, would put a fighter in another action.
    pub fn can_act(&mut self, port: usize, inputs: &[Input]) -> bool {
        let (mut inputs, slot) =
            (inputs.to_vec(), self.simulation.setup.participants[port].fighter_slot);
        inputs.resize(self.state.hit_stats.len(), Input::default());
        let held = inputs[port];
        let mut action_after = |input: Input| {
            inputs[port] = input;
            self.trial.clone_from(&self.state.world);
            self.simulation.step(&mut self.trial, &inputs);
            self.trial.entities[slot].action
        };
        let left_alone = action_after(held);
        WAYS_OUT.into_iter().any(|button| action_after(held.and(button)) != left_alone)
    }

    /// `inputs` are in order of port.
    pub fn step(&mut self, inputs: &[Input]) {
        let ports = 0..self.state.hit_stats.len();
        for port in ports.clone() {
            self.state.hit_stats[port].in_combo =
                self.state.hit_stats[port].in_combo && !self.can_act(port, inputs);
        }
        let before =
            |port| (self.fighter(port).handle(), self.fighter(port).launch() != Vec2::ZERO);
        let before: Vec<_> = ports.map(before).collect();

        let bottom = self.simulation.config().stage.blast_zone.min.y;
        let SandboxState { world, hit_stats: tallies, events, hitboxes } = &mut self.state;
        self.simulation.step(world, inputs).clone_into(events);
        for (tally, (fighter, flying)) in tallies.iter_mut().zip(before) {
            events
                .iter()
                .filter(|event| event.entity == fighter)
                .for_each(|event| tally.count(&event.kind, flying, bottom));
        }
        hitboxes.clear();
        hitboxes.extend(self.simulation.combat.strikes.iter().map(|strike| TestedHitbox {
            entity: world.handle(strike.slot),
            port: self.simulation.setup.slot_layouts[strike.slot].participant,
            id: strike.hitbox.id,
            group: strike.hitbox.group,
            swing: strike.hitbox.swing,
            centre: strike.centre,
            radius: strike.hitbox.radius,
            damage: strike.hitbox.damage,
            knockback_params: strike.hitbox.forces(),
            is_grab: strike.hitbox.grab,
        }));
    }
}

impl HitStats {
    /// A launch carries on after its hitstun, and no jump undoes that. A fall, though, can be undone.
    fn count(&mut self, event: &EventKind, flying: bool, bottom: f32) {
        match event {
            EventKind::Hit { .. } => {
                self.combo = if self.in_combo { self.combo + 1 } else { 1 };
                (self.hits, self.in_combo) = (self.hits + 1, true);
            }
            EventKind::Knockout { position, .. } => {
                self.knockouts += u32::from(self.in_combo || flying && position.y > bottom);
                (self.falls, self.in_combo) = (self.falls + 1, false);
            }
            _ => {}
        }
    }
}

//! A match that a test plays tick by tick, with shorthands for giving input and reading state.
//!
//! A port is a player's index in the match. An action is a state of an entity's state machine, and
//! a subaction is the timeline that an action plays.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::{
    Button, EntityView, Event, EventKind, Input, Kind, MatchConfig, Package, Program, Score,
    Simulation, SpawnPoint, Stage, World,
};

use crate::{find_kind, link};

/// How many ticks [`Scene::hold_until`] plays before it fails the test.
const TIMEOUT_TICKS: u32 = 1000;

/// A match in progress.
pub struct Scene {
    pub simulation: Simulation,
    pub world: World,
    /// The events of every tick so far.
    pub events: Vec<Event>,
}

impl Scene {
    /// Sets up a match. No tick has been played yet.
    pub fn new(program: Arc<Program>, config: MatchConfig) -> Scene {
        let simulation = Simulation::new(program, config).expect("the match can be played");
        Scene { world: simulation.new_world(), simulation, events: Vec::new() }
    }

    /// Sets up a match in which one entity of a package is alone on a flat stage.
    pub fn solo(package: &Package, entity: &str) -> Scene {
        let program = link([package]);
        let kind = find_kind(&program, entity);
        Scene::new(program, MatchConfig::new(Stage::flat(), [kind]))
    }

    /// Sets up two fighters who face each other in the middle of the stage `islet`, `gap` pixels
    /// apart.
    pub fn duel(program: Arc<Program>, fighters: [Kind; 2], gap: f32) -> Scene {
        let mut stage = passframe_stages::bundled("islet").expect("the stage is bundled");
        let spawn_point = |x: f32| SpawnPoint::new(vec2(x, 0.0), x > 0.0);
        stage.spawn_points = vec![spawn_point(-gap / 2.0), spawn_point(gap / 2.0)];
        Scene::new(program, MatchConfig::new(stage, fighters))
    }

    /// Makes port 0's fighter begin with frame 1 of a subaction, in place of its `start` action.
    #[track_caller]
    pub fn start_with_subaction(&mut self, subaction: &str) {
        let exists = self.simulation.start_with_subaction(&mut self.world, 0, subaction, 1);
        assert!(exists, "there is no subaction {subaction}");
    }

    /// Plays one tick, with an input for each port.
    pub fn step(&mut self, inputs: &[Input]) {
        self.events.extend_from_slice(self.simulation.step(&mut self.world, inputs));
    }

    /// Plays some ticks, with each port holding its buttons. Ports that are left out hold nothing.
    pub fn hold<const PORTS: usize>(
        &mut self,
        ticks: u32,
        buttons: [&[Button]; PORTS],
    ) -> &mut Scene {
        let inputs = buttons.map(|buttons| Input::holding(buttons.iter().copied()));
        for _ in 0..ticks {
            self.step(&inputs);
        }
        self
    }

    /// Plays some ticks with no buttons held.
    pub fn wait(&mut self, ticks: u32) -> &mut Scene {
        self.hold(ticks, [&[], &[]])
    }

    /// Plays one tick, with port 0 holding these buttons.
    pub fn tap(&mut self, buttons: &[Button]) -> &mut Scene {
        self.hold(1, [buttons])
    }

    /// Holds each port's buttons until a condition is true, and returns how many ticks that took.
    /// The test fails if the condition stays false for 1000 ticks.
    #[track_caller]
    pub fn hold_until<const PORTS: usize>(
        &mut self,
        buttons: [&[Button]; PORTS],
        condition: impl Fn(&Scene) -> bool,
    ) -> u32 {
        for ticks in 0..TIMEOUT_TICKS {
            if condition(self) {
                return ticks;
            }
            self.hold(1, buttons);
        }
        panic!(
            "the condition never became true; port 0 is in {}, with faults {:?}",
            self.action(0),
            self.faults()
        )
    }

    /// Plays with no buttons held until a condition is true, and returns how many ticks that took.
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Scene) -> bool) -> u32 {
        self.hold_until([], condition)
    }

    /// Plays with no buttons held until a port's fighter is in an action, and returns how many
    /// ticks that took.
    #[track_caller]
    pub fn wait_for(&mut self, port: usize, action: &str) -> u32 {
        self.wait_until(|scene| scene.action(port) == action)
    }

    /// Returns a port's fighter, and panics if it is [out of play](Scene::is_in_play).
    pub fn fighter(&self, port: usize) -> EntityView<'_> {
        self.simulation.fighter(&self.world, port).expect("the fighter is in the match")
    }

    /// Tells whether a port's fighter is in the world on this tick.
    pub fn is_in_play(&self, port: usize) -> bool {
        self.simulation.fighter(&self.world, port).is_some()
    }

    /// Returns the name of a fighter's action, or `""` if it has none.
    pub fn action(&self, port: usize) -> &str {
        self.fighter(port).action().unwrap_or_default()
    }

    /// Returns the name of a fighter's subaction, or `""` if it has none.
    pub fn subaction(&self, port: usize) -> &str {
        self.fighter(port).subaction().unwrap_or_default()
    }

    pub fn position(&self, port: usize) -> Vec2 {
        self.fighter(port).position()
    }

    /// Returns the damage percent of each of the first `PORTS` fighters.
    pub fn percents<const PORTS: usize>(&self) -> [f32; PORTS] {
        std::array::from_fn(|port| self.fighter(port).percent())
    }

    pub fn score(&self, port: usize) -> Score {
        self.simulation.score(&self.world, port)
    }

    pub fn stocks(&self, port: usize) -> u8 {
        self.simulation.stocks(&self.world, port)
    }

    pub fn world_hash(&self) -> u64 {
        self.simulation.hash(&self.world)
    }

    /// Lists the live entities of the kind that has this name.
    pub fn entities(&self, kind_name: &str) -> Vec<EntityView<'_>> {
        let program = self.simulation.program();
        let entities = self.simulation.entities(&self.world);
        entities.filter(|entity| program.kind_name(entity.kind()) == kind_name).collect()
    }

    /// Returns the first live entity of the kind that has this name, and panics if there is none.
    #[track_caller]
    pub fn entity(&self, kind_name: &str) -> EntityView<'_> {
        *self.entities(kind_name).first().expect("an entity of that kind is alive")
    }

    /// Counts the live entities of the kind that has this name.
    pub fn count(&self, kind_name: &str) -> usize {
        self.entities(kind_name).len()
    }

    /// Counts the events so far that match a predicate.
    pub fn count_events(&self, predicate: impl Fn(&EventKind) -> bool) -> usize {
        self.events.iter().filter(|event| predicate(&event.kind)).count()
    }

    /// Counts the knockouts so far.
    pub fn knockout_count(&self) -> usize {
        self.count_events(|kind| matches!(kind, EventKind::Knockout { .. }))
    }

    /// Counts the hits so far.
    pub fn hit_count(&self) -> usize {
        self.count_events(|kind| matches!(kind, EventKind::Hit { .. }))
    }

    /// Lists the damage of each hit so far.
    pub fn hit_damages(&self) -> Vec<f32> {
        self.filter_map_events(|kind| match kind {
            EventKind::Hit { damage, .. } => Some(*damage),
            _ => None,
        })
    }

    /// Lists the knockback of each hit so far.
    pub fn hit_knockbacks(&self) -> Vec<f32> {
        self.filter_map_events(|kind| match kind {
            EventKind::Hit { knockback, .. } => Some(*knockback),
            _ => None,
        })
    }

    /// Lists the values that scripts have logged so far.
    pub fn logs(&self) -> Vec<String> {
        self.filter_map_events(|kind| match kind {
            EventKind::Log(value) => Some(value.to_string()),
            _ => None,
        })
    }

    /// Lists the message of each script fault so far.
    pub fn faults(&self) -> Vec<String> {
        self.filter_map_events(|kind| match kind {
            EventKind::Fault(fault) => Some(fault.to_string()),
            _ => None,
        })
    }

    #[track_caller]
    pub fn assert_no_faults(&self) {
        let faults = self.faults();
        assert!(faults.is_empty(), "scripts faulted: {faults:#?}");
    }

    /// Lists what `extract` returns for each event so far, leaving out each `None`.
    pub fn filter_map_events<T>(&self, extract: impl Fn(&EventKind) -> Option<T>) -> Vec<T> {
        self.events.iter().filter_map(|event| extract(&event.kind)).collect()
    }
}

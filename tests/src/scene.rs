//! A match that a test plays tick by tick.

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::*;

/// A match in progress.
pub struct Scene {
    pub simulation: Simulation,
    pub world: World,
    /// All that has happened so far.
    pub events: Vec<Event>,
}

impl Scene {
    pub fn new(program: Arc<Program>, config: MatchConfig) -> Scene {
        let simulation = Simulation::new(program, config).expect("the match can be played");
        Scene { world: simulation.new_world(), simulation, events: Vec::new() }
    }

    /// Two fighters face each other in the middle of the stage, `gap` pixels apart.
    pub fn duel(program: Arc<Program>, fighters: [Kind; 2], gap: f32) -> Scene {
        let mut stage = passframe_stages::bundled("islet").unwrap();
        stage.spawn_points =
            [-gap, gap].map(|x| SpawnPoint::new(vec2(x / 2.0, 0.0), x > 0.0)).into();
        Scene::new(program, MatchConfig::new(stage, fighters))
    }

    /// Plays some ticks, with each port holding its buttons.
    pub fn hold<const PORTS: usize>(
        &mut self,
        ticks: u32,
        buttons: [&[Button]; PORTS],
    ) -> &mut Scene {
        let inputs = buttons.map(|buttons| Input::holding(buttons.iter().copied()));
        (0..ticks).for_each(|_| self.step(&inputs));
        self
    }

    pub fn wait(&mut self, ticks: u32) -> &mut Scene {
        self.hold(ticks, [&[], &[]])
    }

    /// Port 0 holds these buttons for one tick.
    pub fn tap(&mut self, buttons: &[Button]) -> &mut Scene {
        self.hold(1, [buttons])
    }

    /// Holds buttons until something is so, and gives the ticks that it took.
    #[track_caller]
    pub fn until<const PORTS: usize>(
        &mut self,
        buttons: [&[Button]; PORTS],
        is_so: impl Fn(&Scene) -> bool,
    ) -> u32 {
        for ticks in 0..1000 {
            if is_so(self) {
                return ticks;
            }
            self.hold(1, buttons);
        }
        panic!(
            "it never happened; port 0 is in {}, with faults {:?}",
            self.action(0),
            self.faults()
        )
    }

    /// The ticks that pass, with no input, before a port is in an action.
    #[track_caller]
    pub fn wait_for(&mut self, port: usize, action: &str) -> u32 {
        self.until([], |scene| scene.action(port) == action)
    }

    pub fn step(&mut self, inputs: &[Input]) {
        self.events.extend_from_slice(self.simulation.step(&mut self.world, inputs));
    }

    pub fn fighter(&self, port: usize) -> EntityView<'_> {
        self.simulation.fighter(&self.world, port).expect("the fighter is in the match")
    }

    pub fn action(&self, port: usize) -> &str {
        self.fighter(port).action().unwrap_or_default()
    }

    pub fn subaction(&self, port: usize) -> &str {
        self.fighter(port).subaction().unwrap_or_default()
    }

    pub fn position(&self, port: usize) -> Vec2 {
        self.fighter(port).position()
    }

    pub fn percents<const PORTS: usize>(&self) -> [f32; PORTS] {
        std::array::from_fn(|port| self.fighter(port).percent())
    }

    /// The live entities of this name.
    pub fn all(&self, name: &str) -> Vec<EntityView<'_>> {
        let named =
            |entity: &EntityView| self.simulation.program().kind_name(entity.kind()) == name;
        self.simulation.entities(&self.world).filter(named).collect()
    }

    pub fn knockbacks(&self) -> Vec<f32> {
        self.each(|kind| match kind {
            EventKind::Hit { knockback, .. } => Some(*knockback),
            _ => None,
        })
    }

    /// The damage of each hit so far.
    pub fn hits(&self) -> Vec<f32> {
        self.each(|kind| match kind {
            EventKind::Hit { damage, .. } => Some(*damage),
            _ => None,
        })
    }

    pub fn logs(&self) -> Vec<String> {
        self.each(|kind| match kind {
            EventKind::Log(value) => Some(value.to_string()),
            _ => None,
        })
    }

    pub fn faults(&self) -> Vec<String> {
        self.each(|kind| match kind {
            EventKind::Fault(fault) => Some(fault.to_string()),
            _ => None,
        })
    }

    fn each<T>(&self, pick: impl Fn(&EventKind) -> Option<T>) -> Vec<T> {
        self.events.iter().filter_map(|event| pick(&event.kind)).collect()
    }
}

/// A player who presses buttons at random, and holds each for a while.
pub struct Masher {
    random: fastrand::Rng,
    held: Vec<Button>,
}

impl Masher {
    pub fn new(seed: u64) -> Masher {
        Masher { random: fastrand::Rng::with_seed(seed), held: Vec::new() }
    }

    pub fn input(&mut self) -> Input {
        self.held.retain(|_| self.random.u8(..10) > 0);
        if self.random.u8(..5) == 0 {
            self.held.extend(self.random.choice(Button::ALL));
        }
        Input::holding(self.held.iter().copied())
    }
}

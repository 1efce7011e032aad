//! What the tests and the benchmarks share: compiling text, and scenes to play it in.

use std::sync::{Arc, LazyLock};

use glam::vec2;
use passframe_compiler::{Compilation, Library, Moveset};
use passframe_runtime::*;

pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::compile(&bundled(passframe_movesets::LIBRARY))
        .unwrap_or_else(|failed| panic!("{}", failed.report("", false)))
});

pub fn bundled(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    passframe_movesets::files(name).for_each(|(file, bytes)| _ = moveset.add(file, bytes));
    moveset
}

/// A moveset of one file.
pub fn moveset(source: impl Into<Vec<u8>>) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("test.moves", source);
    moveset
}

pub fn compile(source: &str) -> Compilation {
    passframe_compiler::compile(&moveset(source), &LIBRARY)
}

/// Panics with the diagnostics if there is an error.
pub fn build_with(moveset: &Moveset, library: &Library) -> Package {
    let compilation = passframe_compiler::compile(moveset, library);
    let report = compilation.report("", false);
    compilation.into_package().unwrap_or_else(|| panic!("{report}"))
}

pub fn build(source: &str) -> Package {
    build_with(&moveset(source), &LIBRARY)
}

pub fn link<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Arc<Program> {
    Arc::new(Program::link(LIBRARY.package(), packages).expect("the packages link"))
}

pub fn kind(program: &Program, package: usize, name: &str) -> Kind {
    let found = program.kinds(package).find(|&kind| program.kind_name(kind) == name);
    found.unwrap_or_else(|| panic!("there is no entity {name}"))
}

/// The values that a tick of a trace logged.
pub fn logs(tick: &TracedTick) -> impl Iterator<Item = String> {
    tick.events.iter().filter(|call| call.name == "log").map(|call| call.args[0].1.to_string())
}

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
    pub fn hold(&mut self, ticks: u32, buttons: [&[Button]; 2]) -> &mut Scene {
        let inputs = buttons.map(|buttons| Input::holding(buttons.iter().copied()));
        (0..ticks).for_each(|_| self.step(&inputs));
        self
    }

    pub fn wait(&mut self, ticks: u32) -> &mut Scene {
        self.hold(ticks, [&[], &[]])
    }

    pub fn step(&mut self, inputs: &[Input]) {
        self.events.extend_from_slice(self.simulation.step(&mut self.world, inputs));
    }

    pub fn fighter(&self, port: usize) -> EntityView<'_> {
        self.simulation.fighter(&self.world, port).expect("the fighter is in the match")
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

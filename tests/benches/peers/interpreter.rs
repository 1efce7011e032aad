//! Compares the interpreter with Lua coroutines, on a thousand entities that play one looping move
//! of three lists, which are scripts that run side by side.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use glam::vec2;
use passframe_runtime::{
    Button, Event, EventKind, Input, MatchConfig, Simulation, SpawnPoint, Stage, World,
};
use passframe_tests::{build, find_kind, link};

use crate::{Metric, median, median_ratio};

const ENTITY_COUNT: u32 = 1000;
/// The ticks that are played before timing starts, in which LuaJIT compiles its traces.
const WARM_UP_TICKS: u32 = 160;
const TIMED_TICKS: u32 = 480;
const ROUNDS: usize = 15;

/// The length of the move in `swing.moves`.
const MOVE_FRAMES: u16 = 16;
/// Each entity presses attack once in this many ticks, as it does in `swing.lua`.
const INPUT_PERIOD: u32 = 7;

/// A Lua interpreter to compare with.
struct Peer {
    metric_name: &'static str,
    command: &'static str,
}

const PEERS: [Peer; 2] = [
    Peer { metric_name: "vm_vs_lua", command: "lua5.4" },
    Peer { metric_name: "vm_vs_luajit", command: "luajit" },
];

pub(crate) fn run() -> Vec<Metric> {
    let peers = installed_peers();
    let mut our_samples = Vec::new();
    let mut peer_samples = vec![Vec::new(); peers.len()];
    for _ in 0..ROUNDS {
        our_samples.push(Workload::new().time_seconds());
        for (peer, samples) in peers.iter().zip(&mut peer_samples) {
            samples.push(run_lua(peer.command, "time").expect("the peer is installed"));
        }
    }

    print_time("passframe", &our_samples);
    let mut metrics = Vec::new();
    for (peer, samples) in peers.iter().zip(&peer_samples) {
        print_time(peer.command, samples);
        metrics.push((peer.metric_name, median_ratio(samples, &our_samples)));
    }
    metrics
}

/// Lists the peers that are installed, and checks that each gives the same checksum as Passframe.
fn installed_peers() -> Vec<Peer> {
    let our_checksum = Workload::new().checksum();
    let mut installed = Vec::new();
    for peer in PEERS {
        let command = peer.command;
        let Some(checksum) = run_lua(command, "check") else {
            eprintln!("{command} is not installed, so it is left out");
            continue;
        };
        assert_eq!(checksum, our_checksum, "{command} gives another answer");
        installed.push(peer);
    }
    installed
}

fn print_time(name: &str, samples: &[f64]) {
    let nanoseconds = median(samples) * 1e9 / f64::from(ENTITY_COUNT * TIMED_TICKS);
    println!("{name:<10} {nanoseconds:>7.1} ns for one entity and tick");
}

/// Runs `swing.lua`, which prints its checksum in the mode `check` and its seconds in the mode
/// `time`. Returns that number, or `None` if the command is not installed.
fn run_lua(command: &str, mode: &str) -> Option<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/swing.lua");
    let sizes = [ENTITY_COUNT, WARM_UP_TICKS, TIMED_TICKS].map(|size| size.to_string());
    let output = Command::new(command).args([script, mode]).args(sizes).output().ok()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8_lossy(&output.stdout);
    Some(printed.trim().parse().expect("the script prints a number"))
}

/// Passframe's side of the comparison. Entities are numbered from 1, as they are in Lua.
struct Workload {
    simulation: Simulation,
    world: World,
    /// Every entity's input, for each tick of one [`INPUT_PERIOD`].
    inputs: Vec<Vec<Input>>,
}

impl Workload {
    fn new() -> Workload {
        let program = link([&build(include_str!("swing.moves"))]);
        let mut stage = Stage::flat();
        stage.spawn_points = (1..=ENTITY_COUNT).map(spawn_point).collect();
        let fighters = vec![find_kind(&program, "Swinger"); ENTITY_COUNT as usize];
        let config = MatchConfig::new(stage, fighters);
        let simulation = Simulation::new(program, config).expect("the match can be played");
        let mut world = simulation.new_world();
        for number in 1..=ENTITY_COUNT as usize {
            let first_frame = 1 + number as u16 % MOVE_FRAMES;
            assert!(simulation.start_with_subaction(&mut world, number - 1, "Swing", first_frame));
        }
        let inputs = (0..INPUT_PERIOD).map(inputs_on_tick).collect();
        Workload { simulation, world, inputs }
    }

    /// Runs one tick of scripts, with no physics or combat.
    fn tick(&mut self) -> &[Event] {
        let next_tick = self.world.tick() + 1;
        let inputs = &self.inputs[(next_tick % INPUT_PERIOD) as usize];
        self.simulation.run_scripts(&mut self.world, inputs)
    }

    /// Warms up, and then returns the seconds that [`TIMED_TICKS`] take.
    fn time_seconds(mut self) -> f64 {
        for _ in 0..WARM_UP_TICKS {
            black_box(self.tick());
        }
        let start = Instant::now();
        for _ in 0..TIMED_TICKS {
            black_box(self.tick());
        }
        start.elapsed().as_secs_f64()
    }

    /// Sums every event and open hitbox of the warm-up ticks, each weighted by its tick. All terms
    /// are whole numbers, so Lua's sum can match it exactly. The factors here and in
    /// [`event_checksum`] must be the same as those in `swing.lua`.
    fn checksum(mut self) -> f64 {
        let mut checksum = 0.0;
        for tick in 1..=WARM_UP_TICKS {
            let event_sum: f64 = self.tick().iter().map(event_checksum).sum();
            let mut hitbox_sum = 0.0;
            for entity in self.simulation.entities(&self.world) {
                for (offset, damage) in entity.open_hitboxes() {
                    hitbox_sum += f64::from(offset.x + 5.0 * offset.y + 11.0 * damage);
                }
            }
            checksum += f64::from(tick) * (event_sum + hitbox_sum);
        }
        checksum
    }
}

fn spawn_point(entity_number: u32) -> SpawnPoint {
    let position = vec2(3.0 * entity_number as f32, (entity_number % 50) as f32);
    let faces_left = entity_number % 2 == 1;
    SpawnPoint::new(position, faces_left)
}

/// Lists every entity's input on a tick.
fn inputs_on_tick(tick: u32) -> Vec<Input> {
    let mut inputs = Vec::new();
    for entity_number in 1..=ENTITY_COUNT {
        let presses = (tick + entity_number).is_multiple_of(INPUT_PERIOD);
        inputs.push(if presses { Input::holding([Button::Attack]) } else { Input::default() });
    }
    inputs
}

fn event_checksum(event: &Event) -> f64 {
    match event.kind {
        EventKind::Particle { position, .. } => f64::from(position.x + 3.0 * position.y),
        EventKind::Sound { position, .. } => f64::from(7.0 * position.x + position.y),
        ref other => panic!("the move gave an unexpected event: {other:?}"),
    }
}

//! Measures whole four-player matches: the size of the world, and the cost of saving and stepping
//! it.

use std::hint::black_box;

use passframe_cpu::Cpu;
use passframe_runtime::{Event, EventKind, Input, Simulation, TICKS_PER_SECOND, World};
use passframe_tests::four_player_match;

use crate::{Metric, median, median_ratio, sample_in_turns, time_seconds};

const CPU_LEVEL: u8 = 6;
/// How many times a whole match is replayed and timed.
const REPLAY_ROUNDS: usize = 15;
const SAVE_ROUNDS: usize = 31;
/// How many times the world is saved in one timed sample.
const SAVES_PER_SAMPLE: usize = 2000;

/// The bundled fighters and the stage of a match, by name.
#[derive(Clone, Copy)]
struct MatchSetup {
    fighters: [&'static str; 4],
    stage: &'static str,
}

impl MatchSetup {
    fn start(self) -> Simulation {
        four_player_match(self.fighters, self.stage)
    }
}

/// A match between CPUs, played to its end.
struct Recording {
    /// Every port's input on each tick.
    inputs: Vec<[Input; 4]>,
    final_hash: u64,
    /// The world as it was on the tick when it took the most bytes.
    largest_world: World,
    events: Vec<Event>,
}

impl Recording {
    fn count_events(&self, predicate: fn(&EventKind) -> bool) -> usize {
        self.events.iter().filter(|event| predicate(&event.kind)).count()
    }
}

/// The figures for one match.
struct Measurement {
    state_bytes: usize,
    /// How many times as long saving the world takes as copying that many bytes.
    save_vs_memcpy: f64,
    /// How many allocations all the ticks make together.
    allocations: u64,
    /// How many times faster than real time the match can be played.
    speed_vs_realtime: f64,
}

/// Reports the worse of two matches for each metric. One has four different fighters, and the other
/// is the mirror match whose world is largest.
pub(crate) fn run() -> Vec<Metric> {
    let fighters: Vec<_> = passframe_movesets::fighters().collect();
    let first_four = *fighters.first_chunk().expect("there are four fighters");
    let largest_setup = largest_mirror_match(&fighters);

    let mixed = measure(MatchSetup { fighters: first_four, stage: "islet" });
    let largest = measure(largest_setup);
    vec![
        ("state_bytes", mixed.state_bytes.max(largest.state_bytes) as f64),
        ("save_vs_memcpy", mixed.save_vs_memcpy.max(largest.save_vs_memcpy)),
        ("tick_allocations", (mixed.allocations + largest.allocations) as f64),
        ("match_vs_realtime", mixed.speed_vs_realtime.min(largest.speed_vs_realtime)),
    ]
}

/// Finds the stage and the four copies of one fighter that start with the largest world.
fn largest_mirror_match(fighters: &[&'static str]) -> MatchSetup {
    let mut setups = Vec::new();
    for stage in passframe_stages::names() {
        for &fighter in fighters {
            setups.push(MatchSetup { fighters: [fighter; 4], stage });
        }
    }
    let largest = setups.into_iter().max_by_key(|setup| setup.start().new_world().size_in_bytes());
    largest.expect("there are stages")
}

fn record(mut simulation: Simulation) -> Recording {
    let mut cpus = [0, 1, 2, 3].map(|port| Cpu::new(&simulation, port, CPU_LEVEL));
    let mut world = simulation.new_world();
    let mut largest_world = world.clone();
    let mut inputs = Vec::new();
    let mut events = Vec::new();
    while world.outcome().is_none() {
        let tick_inputs = cpus.each_mut().map(|cpu| cpu.input(&simulation, &world));
        events.extend_from_slice(simulation.step(&mut world, &tick_inputs));
        inputs.push(tick_inputs);
        if world.size_in_bytes() > largest_world.size_in_bytes() {
            largest_world.clone_from(&world);
        }
    }
    Recording { inputs, final_hash: simulation.hash(&world), largest_world, events }
}

fn replay(simulation: &mut Simulation, world: &mut World, recording: &Recording) {
    for inputs in &recording.inputs {
        black_box(simulation.step(world, inputs));
    }
}

/// Records a match, and then times replays of it, which leaves out the CPUs' thinking.
fn measure(setup: MatchSetup) -> Measurement {
    println!("{} on {}:", setup.fighters.join(", "), setup.stage);
    let recording = record(setup.start());

    let mut simulation = setup.start();
    let mut world = simulation.new_world();
    let first_world = world.clone();
    let allocations =
        allocation_counter::measure(|| replay(&mut simulation, &mut world, &recording)).count_total;
    let [replay_seconds] = sample_in_turns(REPLAY_ROUNDS, |_| {
        world.clone_from(&first_world);
        time_seconds(|| replay(&mut simulation, &mut world, &recording))
    });
    assert_eq!(simulation.hash(&world), recording.final_hash);

    let [save_seconds, memcpy_seconds] = time_saves(&recording.largest_world, &mut world);

    let ticks = recording.inputs.len();
    let tick_seconds = median(&replay_seconds) / ticks as f64;
    let hits = recording.count_events(|kind| matches!(kind, EventKind::Hit { .. }));
    let kos = recording.count_events(|kind| matches!(kind, EventKind::Knockout { .. }));
    println!(
        "  {ticks} ticks of {:.1} µs, {hits} hits, {kos} KOs, {allocations} allocations",
        tick_seconds * 1e6
    );
    let state_bytes = recording.largest_world.size_in_bytes();
    let save_microseconds = median(&save_seconds) * 1e6 / SAVES_PER_SAMPLE as f64;
    println!("  {state_bytes} bytes, saved in {save_microseconds:.2} µs");
    Measurement {
        state_bytes,
        save_vs_memcpy: median_ratio(&save_seconds, &memcpy_seconds),
        allocations,
        speed_vs_realtime: 1.0 / (tick_seconds * f64::from(TICKS_PER_SECOND)),
    }
}

/// Returns samples of the seconds for saving `world` into `saved`, and then samples for a plain
/// copy of as many bytes.
fn time_saves(world: &World, saved: &mut World) -> [Vec<f64>; 2] {
    let source = vec![1_u8; world.size_in_bytes()];
    let mut destination = vec![0; source.len()];
    sample_in_turns(SAVE_ROUNDS, |index| match index {
        0 => time_seconds(|| {
            for _ in 0..SAVES_PER_SAMPLE {
                black_box(&mut *saved).clone_from(black_box(world));
            }
        }),
        _ => time_seconds(|| {
            for _ in 0..SAVES_PER_SAMPLE {
                black_box(&mut destination).copy_from_slice(black_box(&source));
            }
        }),
    })
}

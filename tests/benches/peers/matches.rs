//! Whole four-player matches: how large the world is, and what saving and stepping it cost.

use std::hint::black_box;

use passframe_cpu::Cpu;
use passframe_runtime::{Event, EventKind, Input, Simulation, TICKS_PER_SECOND, World};
use passframe_tests::four_of;

use crate::{Rows, in_turns, median, ratio, seconds};

const SAVES: usize = 2000;

/// A match of CPUs, played to its end.
struct Recording {
    inputs: Vec<Vec<Input>>,
    hash: u64,
    largest: World,
    events: Vec<Event>,
}

fn record(mut simulation: Simulation) -> Recording {
    let mut cpus = [0, 1, 2, 3].map(|port| Cpu::new(&simulation, port, 6));
    let (mut world, mut inputs, mut events) = (simulation.new_world(), Vec::new(), Vec::new());
    let mut largest = world.clone();
    while world.outcome().is_none() {
        inputs.push(Vec::from(cpus.each_mut().map(|cpu| cpu.input(&simulation, &world))));
        events.extend_from_slice(simulation.step(&mut world, &inputs[inputs.len() - 1]));
        if world.size_in_bytes() > largest.size_in_bytes() {
            largest.clone_from(&world);
        }
    }
    Recording { inputs, hash: simulation.hash(&world), largest, events }
}

/// The worst of two matches: one of four different fighters, and one of four of the fighter whose
/// world is largest, on the stage that adds most to it.
pub(crate) fn measure() -> Rows {
    let fighters: Vec<_> = passframe_movesets::fighters().collect();
    let mirrors = passframe_stages::names()
        .flat_map(|stage| fighters.iter().map(move |&it| ([it; 4], stage)));
    let largest =
        mirrors.max_by_key(|&(four, stage)| four_of(four, stage).new_world().size_in_bytes());
    let mixed = (*fighters.first_chunk().expect("there are four"), "islet");
    let [mixed, largest] = [mixed, largest.expect("there are stages")].map(|(four, stage)| {
        println!("{} on {stage}:", four.join(", "));
        measure_one(|| four_of(four, stage))
    });
    vec![
        ("state_bytes", mixed[0].max(largest[0])),
        ("save_vs_memcpy", mixed[1].max(largest[1])),
        ("tick_allocations", mixed[2] + largest[2]),
        ("match_vs_realtime", mixed[3].min(largest[3])),
    ]
}

fn measure_one(start: impl Fn() -> Simulation) -> [f64; 4] {
    let Recording { inputs, hash, largest, events } = record(start());
    let mut simulation = start();
    let mut world = simulation.new_world();
    let mut play =
        |world: &mut World| inputs.iter().for_each(|it| _ = black_box(simulation.step(world, it)));
    let fresh = world.clone();
    let allocations = allocation_counter::measure(|| play(&mut world)).count_total;
    let [whole] = in_turns(15, |_| {
        world.clone_from(&fresh);
        seconds(|| play(&mut world))
    });
    assert_eq!(simulation.hash(&world), hash);

    let bytes = largest.size_in_bytes();
    let (from, mut to) = (vec![1_u8; bytes], vec![0; bytes]);
    let [save, copy] = in_turns(31, |turn| match turn {
        0 => seconds(|| {
            (0..SAVES).for_each(|_| black_box(&mut world).clone_from(black_box(&largest)))
        }),
        _ => seconds(|| {
            (0..SAVES).for_each(|_| black_box(&mut to).copy_from_slice(black_box(&from)))
        }),
    });
    let count = |is: fn(&EventKind) -> bool| events.iter().filter(|event| is(&event.kind)).count();
    let (hits, kos) = (
        count(|it| matches!(it, EventKind::Hit { .. })),
        count(|it| matches!(it, EventKind::Knockout { .. })),
    );
    let (ticks, tick) = (inputs.len(), median(&whole) / inputs.len() as f64);
    println!(
        "  {ticks} ticks of {:.1} µs, {hits} hits, {kos} KOs, {allocations} allocations",
        tick * 1e6
    );
    println!("  {bytes} bytes, saved in {:.2} µs", median(&save) * 1e6 / SAVES as f64);
    [
        bytes as f64,
        ratio(&save, &copy),
        allocations as f64,
        1.0 / (tick * f64::from(TICKS_PER_SECOND)),
    ]
}

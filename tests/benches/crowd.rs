//! The worst tick of a level, when over 100 blocks break at once among fifty enemies who are finding their ways.

use std::time::{Duration, Instant};

use passframe_runtime::{Button, EventKind, Input, TICKS_PER_SECOND};
use passframe_tests::{Arena, LIBRARY, build_with, bundled};

const ROUNDS: usize = 15;
const TICKS: usize = 600;
const BLAST: usize = 200;

/// The enemies are the game's own. They cannot hurt it, and its special breaks every block.
const PREY: &str = "
    entity Prey: Fighter {
        intangible = true
        override subaction NeutralSpecial(frames: 2) {
            main { hitbox(id: 0, radius: 900, damage: 1, base: 0, growth: 0, hitlag: 0) }
        }
    }";

fn main() {
    let mut arena = Arena::flat().fighter("Prey", 0.0, 0.0);
    for block in 0..120_u8 {
        let (column, row) = (f32::from(block % 20), f32::from(block / 20));
        let x = (column - 10.0) * 16.0 + if column < 10.0 { -40.0 } else { 40.0 };
        arena = arena.solid_rect((x, row * 16.0), (x + 16.0, row * 16.0 + 16.0)).breakable(1, 0);
    }
    for enemy in 0..50_u8 {
        let name = ["Hopper", "Whirr", "Trundle", "Kettle", "Guard"][usize::from(enemy % 5)];
        let x = (215.0 + f32::from(enemy / 2) * 10.0) * if enemy % 2 == 0 { -1.0 } else { 1.0 };
        arena = arena.place(name, x, 0.0);
    }
    let arena = arena.level(|level| {
        level.placements.iter_mut().for_each(|enemy| enemy.values.push(("sight".into(), 2000.0)));
    });
    let package = build_with(bundled("adventure").add("prey.moves", PREY), &LIBRARY);

    // Every round is the same, so the median for each tick leaves out what the machine adds.
    let mut times = vec![[Duration::ZERO; ROUNDS]; TICKS];
    let mut most = 0;
    for round in 0..ROUNDS {
        let mut scene = arena.clone().start_with(&package);

        for (tick, time) in times.iter_mut().enumerate() {
            let input = Input::holding((tick == BLAST).then_some(Button::Special));
            let start = Instant::now();
            let events = scene.simulation.step(&mut scene.world, &[input]);
            time[round] = start.elapsed();
            let is_break =
                |kind: &EventKind| matches!(kind, EventKind::BlockHit { broken: true, .. });
            most = most.max(events.iter().filter(|event| is_break(&event.kind)).count());
            assert!(!events.iter().any(|event| matches!(event.kind, EventKind::Fault(_))));
        }
        let awake = scene.simulation.entities(&scene.world).count();
        assert!(most >= 100 && awake > 50, "{most} blocks, {awake} entities");
    }
    let medians = times.iter_mut().map(|time| *time.select_nth_unstable(ROUNDS / 2).1);
    let mut ticks: Vec<_> = medians.zip(0..).collect();
    ticks.sort();
    println!("{most} blocks break on tick {BLAST}");
    for (name, (time, tick)) in [("usual_tick", ticks[TICKS / 2]), ("worst_tick", ticks[TICKS - 1])]
    {
        let share = time.as_secs_f64() * f64::from(TICKS_PER_SECOND) * 100.0;
        println!("{name} {share:.1}% of a frame ({time:.0?}, tick {tick})");
    }
}

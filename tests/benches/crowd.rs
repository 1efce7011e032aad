//! Measures the worst tick of a level, when over 100 blocks break at once among fifty enemies that
//! are pathfinding.

use std::time::{Duration, Instant};

use passframe_runtime::{Button, Event, EventKind, Input, TICKS_PER_SECOND};
use passframe_tests::{Arena, LIBRARY, Scene, build_with, bundled_moveset};

const ROUNDS: usize = 15;
const TICKS: usize = 600;
/// The tick on which the player breaks the blocks.
const BLAST_TICK: usize = 200;

/// The width and the height of a block, in pixels.
const BLOCK_SIZE: f32 = 16.0;
/// The enemies, which come from the bundled adventure.
const ENEMY_NAMES: [&str; 5] = ["Hopper", "Whirr", "Trundle", "Kettle", "Guard"];

/// The player's fighter. No enemy can hurt it, and its special breaks every block.
const PREY: &str = "
    entity Prey: Fighter {
        intangible = true
        override subaction NeutralSpecial(frames: 2) {
            main { hitbox(id: 0, radius: 900, damage: 1, base: 0, growth: 0, hitlag: 0) }
        }
    }";

fn main() {
    let arena = crowded_arena();
    let package = build_with(bundled_moveset("adventure").add("prey.moves", PREY), &LIBRARY);

    let mut times = vec![[Duration::ZERO; ROUNDS]; TICKS];
    let mut most_blocks_broken = 0;
    for round in 0..ROUNDS {
        let Scene { mut simulation, mut world, .. } = arena.clone().start_with(&package);
        for (tick, tick_times) in times.iter_mut().enumerate() {
            let input = if tick == BLAST_TICK {
                Input::holding([Button::Special])
            } else {
                Input::default()
            };
            let start = Instant::now();
            let events = simulation.step(&mut world, &[input]);
            tick_times[round] = start.elapsed();

            most_blocks_broken = most_blocks_broken.max(count_broken_blocks(events));
            assert!(!events.iter().any(|event| matches!(event.kind, EventKind::Fault(_))));
        }
        let entities_awake = simulation.entities(&world).count();
        assert!(most_blocks_broken >= 100, "only {most_blocks_broken} blocks broke at once");
        assert!(entities_awake > 50, "only {entities_awake} entities are awake");
    }

    println!("{most_blocks_broken} blocks break on tick {BLAST_TICK}");
    print_times(&mut times);
}

/// Lays out the player between two walls of 10 by 6 blocks, with 25 enemies beyond each wall.
fn crowded_arena() -> Arena {
    let mut arena = Arena::flat().fighter("Prey", 0.0, 0.0);
    for block in 0..120_u8 {
        let column = f32::from(block % 20);
        let row = f32::from(block / 20);
        let shift_from_player = if column < 10.0 { -40.0 } else { 40.0 };
        let x = (column - 10.0) * BLOCK_SIZE + shift_from_player;
        let y = row * BLOCK_SIZE;
        arena = arena.solid_rect((x, y), (x + BLOCK_SIZE, y + BLOCK_SIZE)).breakable(1, 0);
    }
    for enemy in 0..50_u8 {
        let name = ENEMY_NAMES[usize::from(enemy) % ENEMY_NAMES.len()];
        let side = if enemy % 2 == 0 { -1.0 } else { 1.0 };
        // Each wall ends 200 pixels from the player.
        let distance = 215.0 + f32::from(enemy / 2) * 10.0;
        arena = arena.place(name, distance * side, 0.0);
    }
    arena.level(|level| {
        for enemy in &mut level.placements {
            enemy.values.push(("sight".into(), 2000.0));
        }
    })
}

fn count_broken_blocks(events: &[Event]) -> usize {
    events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::BlockHit { broken: true, .. }))
        .count()
}

/// Prints the median tick and the slowest. Every round plays the same match, so taking each tick's
/// median over the rounds filters out the machine's noise.
fn print_times(times: &mut [[Duration; ROUNDS]]) {
    let mut medians = Vec::new();
    for (tick, tick_times) in times.iter_mut().enumerate() {
        tick_times.sort();
        medians.push((tick_times[ROUNDS / 2], tick));
    }
    medians.sort();

    let usual = medians[TICKS / 2];
    let worst = medians[TICKS - 1];
    for (name, (time, tick)) in [("usual_tick", usual), ("worst_tick", worst)] {
        let percent = time.as_secs_f64() * f64::from(TICKS_PER_SECOND) * 100.0;
        println!("{name} {percent:.1}% of a frame ({time:.0?}, tick {tick})");
    }
}

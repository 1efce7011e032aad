//! Measures how the CPU's levels do against each other and against simple players, with each
//! fighter.
//!
//! `cargo bench --bench cpu -- [MATCHES] [WORD…]` runs the rows whose titles have every word in
//! them.

use std::time::Instant;

use passframe_runtime::Button::{self, Attack, Down, Grab, Jump, Right, Special, Strong, Up};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_tests::Contender::{self, Level, Random, Repeats};
use passframe_tests::{DuelResult, play_duel, roster};
use rayon::prelude::*;

const DEFAULT_MATCH_COUNT: u64 = 20;
const STOCKS: u8 = 3;

/// The buttons of each move that a one-move player can repeat.
const REPEATED_MOVES: [&[Button]; 14] = [
    &[Attack],
    &[Right, Attack],
    &[Up, Attack],
    &[Down, Attack],
    &[Strong],
    &[Up, Strong],
    &[Down, Strong],
    &[Special],
    &[Right, Special],
    &[Up, Special],
    &[Down, Special],
    &[Grab],
    &[Jump, Attack],
    &[Jump, Right, Attack],
];

fn main() {
    let (numbers, filters): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .partition(|argument| argument.parse::<u64>().is_ok());
    let match_count = numbers.first().map_or(DEFAULT_MATCH_COUNT, |number| number.parse().unwrap());

    for (program, fighter) in roster() {
        for (contenders, match_count) in matchups(match_count) {
            let [first, second] = contenders;
            let title = format!("{} {first:?} v {second:?}", program.kind_name(fighter));
            if filters.iter().all(|word| title.contains(word)) {
                run_row(&title, match_count, |seed| {
                    play_duel(&program, fighter, contenders, STOCKS, seed)
                });
            }
        }
    }
}

/// Lists each pair of contenders with how many matches it plays. A one-move player gets a fifth as
/// many as the others.
fn matchups(match_count: u64) -> Vec<([Contender; 2], u64)> {
    let mut matchups = vec![
        ([Level(9), Level(3)], match_count),
        ([Level(9), Level(6)], match_count),
        ([Level(3), Random], match_count),
    ];
    for buttons in REPEATED_MOVES {
        matchups.push(([Level(9), Repeats(buttons)], match_count.div_ceil(5)));
    }
    matchups
}

/// Plays a match for each seed, in parallel, and prints the totals from the first contender's side.
fn run_row(title: &str, match_count: u64, play: impl Fn(u64) -> DuelResult + Sync + Send) {
    let start = Instant::now();
    let duels: Vec<_> = (0..match_count).into_par_iter().map(play).collect();
    let count_won_by = |winner| duels.iter().filter(|duel| duel.winner == winner).count();
    let total = |field: fn(&DuelResult) -> u32| duels.iter().map(field).sum::<u32>();
    println!(
        "{title:<52} won {:>2} of {match_count}, drew {}, fell {:>2} ({} by itself), rival fell {:>2} ({}), {} faults, {} s a match, {:.0} s",
        count_won_by(Some(0)),
        count_won_by(None),
        total(|duel| duel.scores[0].falls),
        total(|duel| duel.scores[0].self_destructs),
        total(|duel| duel.scores[1].falls),
        total(|duel| duel.scores[1].self_destructs),
        total(|duel| duel.faults as u32),
        total(|duel| duel.ticks) / TICKS_PER_SECOND / match_count as u32,
        start.elapsed().as_secs_f32(),
    );
}

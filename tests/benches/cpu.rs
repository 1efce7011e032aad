//! How the CPU's levels do against each other and against simple players, with each fighter.
//!
//! `cargo bench --bench cpu -- [MATCHES] [WORD…]` runs the rows that have every word in them.

use std::time::Instant;

use passframe_runtime::Button::*;
use passframe_tests::Contender::{self, *};
use passframe_tests::{Duel, roster};
use rayon::prelude::*;

const MOVES: [&[passframe_runtime::Button]; 14] = [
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
    let (numbers, words): (Vec<_>, Vec<_>) = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .partition(|word| word.parse::<u64>().is_ok());
    let matches: u64 = numbers.first().map_or(20, |number| number.parse().unwrap());
    for (program, fighter) in roster() {
        let levels = [[Level(9), Level(3)], [Level(9), Level(6)], [Level(3), Random]]
            .map(|pair| (pair, matches));
        for (pair, matches) in levels
            .into_iter()
            .chain(MOVES.map(|buttons| ([Level(9), Repeats(buttons)], matches.div_ceil(5))))
        {
            let title = format!("{} {:?} v {:?}", program.kind_name(fighter), pair[0], pair[1]);
            if words.iter().all(|word| title.contains(word)) {
                row(&title, matches, |seed| {
                    Duel::play(&program, fighter, pair as [Contender; 2], 3, seed)
                });
            }
        }
    }
}

fn row(title: &str, matches: u64, play: impl Fn(u64) -> Duel + Sync + Send) {
    let (start, duels) =
        (Instant::now(), (0..matches).into_par_iter().map(play).collect::<Vec<_>>());
    let count = |winner| duels.iter().filter(|duel| duel.winner == winner).count();
    let sum = |part: fn(&Duel) -> u32| duels.iter().map(part).sum::<u32>();
    println!(
        "{title:<52} won {:>2} of {matches}, drew {}, fell {:>2} ({} by itself), rival fell {:>2} ({}), {} faults, {} s a match, {:.0} s",
        count(Some(0)),
        count(None),
        sum(|duel| duel.scores[0].falls),
        sum(|duel| duel.scores[0].self_destructs),
        sum(|duel| duel.scores[1].falls),
        sum(|duel| duel.scores[1].self_destructs),
        sum(|duel| duel.faults as u32),
        sum(|duel| duel.ticks) / 60 / matches as u32,
        start.elapsed().as_secs_f32(),
    );
}

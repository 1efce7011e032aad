//! Passframe beside what an author would use instead. `docs/performance.md` has the method.
//!
//! Timings on a shared machine swing widely, so the contenders take turns and each result is a ratio
//! of medians from one run. They must first give the same answer.
//!
//! `cargo bench --bench peers -- [PART…]` runs only some parts.

mod collision;
mod compiling;
mod interpreter;
mod matches;
mod polygons;

use std::time::Instant;

type Rows = Vec<(&'static str, f64)>;
type Part = (&'static str, fn() -> Rows);

const PARTS: [Part; 4] = [
    ("interpreter", interpreter::compare),
    ("collision", collision::compare),
    ("compiling", compiling::grow),
    ("matches", matches::measure),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let parts =
        PARTS.iter().filter(|part| wanted.is_empty() || wanted.iter().any(|it| it == part.0));
    for (name, value) in parts.flat_map(|part| part.1()).collect::<Rows>() {
        println!("{name} {}", (value * 100.0).round() / 100.0);
    }
}

fn median(samples: &[f64]) -> f64 {
    let mut samples = samples.to_vec();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// How many times one contender's samples are another's. The machine's speed drifts, so each is set
/// against the one that was taken beside it.
fn ratio(above: &[f64], below: &[f64]) -> f64 {
    median(&Vec::from_iter(above.iter().zip(below).map(|(above, below)| above / below)))
}

/// What each contender gives, over rounds in which they take turns.
fn in_turns<const N: usize>(rounds: usize, mut sample: impl FnMut(usize) -> f64) -> [Vec<f64>; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        samples.iter_mut().enumerate().for_each(|(turn, samples)| samples.push(sample(turn)));
    }
    samples
}

//! Compares Passframe with what an author would use instead. `docs/performance.md` has the method.
//!
//! Timings on a shared machine swing widely, so the contenders take turns, and each result is a
//! median of ratios from one run. The contenders must give the same answer before they are timed.
//!
//! `cargo bench --bench peers -- [PART…]` runs only some parts.

mod collision;
mod compiling;
mod interpreter;
mod matches;
mod polygons;

use std::time::Instant;

/// A named result, which is printed at the end of the run.
type Metric = (&'static str, f64);

/// A benchmark that the command line can select by name.
struct Part {
    name: &'static str,
    run: fn() -> Vec<Metric>,
}

const PARTS: [Part; 4] = [
    Part { name: "interpreter", run: interpreter::run },
    Part { name: "collision", run: collision::run },
    Part { name: "compiling", run: compiling::run },
    Part { name: "matches", run: matches::run },
];

fn main() {
    let selected: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let mut metrics = Vec::new();
    for part in PARTS {
        if selected.is_empty() || selected.iter().any(|name| name == part.name) {
            metrics.extend((part.run)());
        }
    }
    for (name, value) in metrics {
        println!("{name} {}", (value * 100.0).round() / 100.0);
    }
}

fn median(samples: &[f64]) -> f64 {
    let mut samples = samples.to_vec();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Runs some work, and returns how many seconds it took.
fn time_seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// Returns the median ratio of one contender's samples to another's. The machine's speed drifts, so
/// each sample is divided by the one that was taken in the same round.
fn median_ratio(numerators: &[f64], denominators: &[f64]) -> f64 {
    let pairs = numerators.iter().zip(denominators);
    let ratios: Vec<_> = pairs.map(|(numerator, denominator)| numerator / denominator).collect();
    median(&ratios)
}

/// Takes one sample from each of `N` contenders in every round, and returns each contender's
/// samples. `sample` is given the contender's index.
fn sample_in_turns<const N: usize>(
    rounds: usize,
    mut sample: impl FnMut(usize) -> f64,
) -> [Vec<f64>; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (index, contender_samples) in samples.iter_mut().enumerate() {
            contender_samples.push(sample(index));
        }
    }
    samples
}

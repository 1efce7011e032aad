//! Passframe beside what an author would use instead. `docs/performance.md` has the method.
//!
//! Timings on a shared machine swing widely, so the contenders take turns and each result is a ratio
//! of medians from one run. They must first give the same answer.

mod interpreter;

fn main() {
    for (name, value) in interpreter::compare() {
        println!("{name} {value:.2}");
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

//! Finding the stretches of a line along which a trial gives the same outcome.

use std::ops::RangeInclusive;

use crate::slots::Played;

/// How closely a line is sampled at first.
#[derive(Clone, Copy)]
pub(crate) struct Resolution {
    /// In pixels.
    step: f32,
    /// A line that would need more steps has longer ones.
    most_steps: f32,
}

/// For one hit. A fighter is several times as wide as a step, so no hitbox fits between two samples.
pub(crate) const COARSE: Resolution = Resolution { step: 4.0, most_steps: 48.0 };
/// For a chain of hits, which may all land at only one spacing.
pub(crate) const FINE: Resolution = Resolution { step: 1.0, most_steps: 256.0 };

/// Times that a step is halved where the outcome changes.
const HALVINGS: u32 = 4;
/// The most trials that halving adds, for an outcome that changes all along the line.
const MOST_EXTRA_TRIALS: usize = 80;

pub(crate) struct Stretch<T> {
    pub(crate) outcome: T,
    /// The place nearest its middle at which the outcome was seen.
    pub(crate) middle: f32,
    pub(crate) length: f32,
}

/// Gives the stretches in order, leaving out those where `trial` gives nothing.
pub(crate) fn scan<T: Clone + PartialEq>(
    line: RangeInclusive<f32>,
    resolution: Resolution,
    mut trial: impl FnMut(f32) -> Played<Option<T>>,
) -> Played<Vec<Stretch<T>>> {
    let length = line.end() - line.start();
    let steps = (length / resolution.step).ceil().clamp(1.0, resolution.most_steps);
    let mut samples = Vec::new();
    for step in 0..=steps as u32 {
        let place = line.start() + length * step as f32 / steps;
        samples.push((place, trial(place)?));
    }
    let most_trials = samples.len() + MOST_EXTRA_TRIALS;
    for _ in 0..HALVINGS {
        for index in (1..samples.len()).rev() {
            if samples[index - 1].1 != samples[index].1 && samples.len() < most_trials {
                let place = samples[index - 1].0.midpoint(samples[index].0);
                samples.insert(index, (place, trial(place)?));
            }
        }
    }

    let mut stretches = Vec::new();
    for alike in samples.chunk_by(|a, b| a.1 == b.1) {
        let Some(outcome) = alike[0].1.clone() else { continue };
        let first = alike[0].0;
        let last = alike[alike.len() - 1].0;
        let off_centre = |place: &f32| (place - first.midpoint(last)).abs();
        let places = alike.iter().map(|sample| sample.0);
        let middle = places.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or(first);
        stretches.push(Stretch { outcome, middle, length: last - first });
    }
    Ok(stretches)
}

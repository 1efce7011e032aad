//! Finding the stretches of a line along which a trial gives the same outcome.

use std::ops::RangeInclusive;

use crate::slots::Played;

/// Pixels between the first samples. A fighter is several times as wide, so no hitbox fits between two.
const STEP: f32 = 4.0;
/// The most steps along one line. A longer line has longer steps.
const MOST_STEPS: f32 = 48.0;
/// Times that a step is halved where the outcome changes, which finds a stretch of a quarter pixel.
const HALVINGS: u32 = 4;
/// The most trials along one line, for an outcome that changes all along it.
const MOST_TRIALS: usize = 128;

pub(crate) struct Stretch<T> {
    pub(crate) outcome: T,
    /// The place nearest its middle at which the outcome was seen.
    pub(crate) middle: f32,
    pub(crate) length: f32,
}

/// Gives the stretches in order, leaving out those where `trial` gives nothing.
pub(crate) fn scan<T: Clone + PartialEq>(
    line: RangeInclusive<f32>,
    mut trial: impl FnMut(f32) -> Played<Option<T>>,
) -> Played<Vec<Stretch<T>>> {
    let length = line.end() - line.start();
    let steps = (length / STEP).ceil().clamp(1.0, MOST_STEPS);
    let mut samples = Vec::new();
    for step in 0..=steps as u32 {
        let place = line.start() + length * step as f32 / steps;
        samples.push((place, trial(place)?));
    }
    for _ in 0..HALVINGS {
        for index in (1..samples.len()).rev() {
            if samples[index - 1].1 != samples[index].1 && samples.len() < MOST_TRIALS {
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

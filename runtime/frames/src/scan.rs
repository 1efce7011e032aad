//! Scanning a line for the intervals along which a probe gives the same outcome.

use std::ops::RangeInclusive;

use crate::harness::FaultResult;

/// How closely a line is sampled before the boundaries between outcomes are refined.
#[derive(Clone, Copy)]
pub(crate) struct Resolution {
    /// The distance between samples, in pixels.
    step: f32,
    /// The most steps along a line. A line that would need more has longer ones.
    max_steps: f32,
}

/// The resolution for one hit. A fighter is several times as wide as a step, so no hitbox fits
/// between two samples.
pub(crate) const COARSE: Resolution = Resolution { step: 4.0, max_steps: 48.0 };
/// The resolution for a chain of hits, which may all land at only one spacing.
pub(crate) const FINE: Resolution = Resolution { step: 1.0, max_steps: 256.0 };

/// How many times a step is bisected where the outcome changes.
const BISECTIONS: u32 = 4;
/// The most samples that bisection adds, which bounds the work if the outcome changes all along the
/// line.
const MAX_EXTRA_SAMPLES: usize = 80;

/// A part of a line with one outcome.
pub(crate) struct Interval<T> {
    pub(crate) outcome: T,
    /// The sampled position that is nearest to the interval's middle.
    pub(crate) middle: f32,
    pub(crate) length: f32,
}

struct Sample<T> {
    position: f32,
    outcome: Option<T>,
}

/// Probes along a line, and returns its intervals in order. Those where `probe` gives `None` are
/// left out.
pub(crate) fn scan<T: Clone + PartialEq>(
    line: RangeInclusive<f32>,
    resolution: Resolution,
    mut probe: impl FnMut(f32) -> FaultResult<Option<T>>,
) -> FaultResult<Vec<Interval<T>>> {
    let length = line.end() - line.start();
    let steps = (length / resolution.step).ceil().clamp(1.0, resolution.max_steps);
    let mut samples = Vec::new();
    for step in 0..=steps as u32 {
        let position = line.start() + length * step as f32 / steps;
        samples.push(Sample { position, outcome: probe(position)? });
    }

    let max_samples = samples.len() + MAX_EXTRA_SAMPLES;
    for _ in 0..BISECTIONS {
        // Going backward, an insertion does not move the samples that are still to be visited.
        for index in (1..samples.len()).rev() {
            let left = &samples[index - 1];
            let right = &samples[index];
            if left.outcome != right.outcome && samples.len() < max_samples {
                let position = left.position.midpoint(right.position);
                samples.insert(index, Sample { position, outcome: probe(position)? });
            }
        }
    }
    Ok(samples.chunk_by(|a, b| a.outcome == b.outcome).filter_map(to_interval).collect())
}

/// Makes an interval from neighbouring samples with the same outcome, unless that outcome is
/// `None`.
fn to_interval<T: Clone>(samples: &[Sample<T>]) -> Option<Interval<T>> {
    let first = samples.first()?;
    let last = samples.last()?;
    let outcome = first.outcome.clone()?;
    let midpoint = first.position.midpoint(last.position);
    let off_centre = |sample: &Sample<T>| (sample.position - midpoint).abs();
    let middle = samples.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
    Some(Interval { outcome, middle: middle.position, length: last.position - first.position })
}

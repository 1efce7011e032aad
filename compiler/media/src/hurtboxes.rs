//! Fitting a few capsules to the opaque pixels of a cel, to serve as its hurtboxes.
//!
//! The pixels are sampled on a grid. A set of samples gets the capsule that has its centre, its
//! principal axis and its spread. Starting from one set, the cut that removes the most empty area is
//! made again and again. Each sample then moves to the nearest capsule, as in k-means.
//!
//! Only `+`, `-`, `*`, `/` and square roots are used, so every machine gets the same capsules.

use glam::{Vec2, uvec2, vec2};
use passframe_runtime::rig::Hurtbox;

use crate::Cel;

/// The grid has about this many samples along a cel's longer side.
const SAMPLES_ACROSS: u32 = 36;
/// A pixel can be hit if it is at least this opaque, which leaves out glows and shadows.
const MIN_ALPHA: u8 = 128;
/// A capsule's half-width and half-length in standard deviations. Both are 1.73 for a rectangle, and 2
/// for an ellipse. The length is nearer a rectangle's, since an error there is many pixels.
const HALF_WIDTH_IN_DEVIATIONS: f32 = 1.87;
const HALF_LENGTH_IN_DEVIATIONS: f32 = 1.79;
/// A cut must remove this share of the whole shape's area to be worth another capsule.
const MIN_GAIN: f32 = 0.025;
/// A set with less than this share of the samples, such as a stray spark, gets no capsule.
const MIN_SHARE: f32 = 0.015;
/// The places at which a set may be cut along each axis, in standard deviations from its centre.
const CUTS: [f32; 7] = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5];
/// How often the samples move to their nearest capsules after each cut.
const REASSIGNMENTS: usize = 2;

/// Returns up to `max_count` capsules that cover a cel, in pixels from the top left of its frame.
pub fn fit_hurtboxes(cel: &Cel, max_count: usize) -> Vec<Hurtbox> {
    let step = cel.image.size.max_element().div_ceil(SAMPLES_ACROSS).max(1);
    let samples = sample_opaque_pixels(cel, step);
    if samples.is_empty() || max_count == 0 {
        return Vec::new();
    }

    // Until the end, lengths are in grid steps, so each sample has an area of 1.
    let total_area = samples.len() as f32;
    let mut sets = vec![samples];
    // Reassigning can empty a set, so the cuts are counted and not the sets.
    for _ in 1..max_count {
        let Some(cut) = best_cut(&sets).filter(|cut| cut.gain >= MIN_GAIN * total_area) else {
            break;
        };
        let (near, far) = sets[cut.set].iter().partition(|point| cut.is_near(**point));
        sets[cut.set] = near;
        sets.push(far);
        for _ in 0..REASSIGNMENTS {
            sets = reassign(&sets);
        }
    }

    sets.retain(|set| set.len() as f32 >= MIN_SHARE * total_area);
    let to_pixels = |point: Vec2| (point + 0.5) * step as f32 + cel.offset.as_vec2();
    let capsules = sets.iter().map(|set| Moments::of(set).capsule());
    capsules
        .map(|Hurtbox { from, to, radius }| Hurtbox {
            from: to_pixels(from),
            to: to_pixels(to),
            radius: radius * step as f32,
        })
        .collect()
}

/// Lists the squares of a grid in which at least half of the pixels are opaque. If a cel is too thin
/// to have any, it lists those with an opaque pixel.
fn sample_opaque_pixels(cel: &Cel, step: u32) -> Vec<Vec2> {
    let size = cel.image.size;
    let columns = size.x.div_ceil(step);
    let mut counts = vec![0; (columns * size.y.div_ceil(step)) as usize];
    for y in 0..size.y {
        let squares = cel.image.row(uvec2(0, y), size.x).chunks(step as usize);
        for (count, pixels) in counts[(y / step * columns) as usize..].iter_mut().zip(squares) {
            *count += pixels.iter().filter(|&&[.., alpha]| alpha >= MIN_ALPHA).count() as u32;
        }
    }
    let squares_with = |min_count: u32| -> Vec<Vec2> {
        let full_squares = (0..).zip(&counts).filter(|&(_, &count)| count >= min_count);
        full_squares.map(|(index, _)| uvec2(index % columns, index / columns).as_vec2()).collect()
    };
    let samples = squares_with((step * step).div_ceil(2));
    if samples.is_empty() { squares_with(1) } else { samples }
}

/// A straight cut through one set of samples.
struct Cut {
    /// The index of the set.
    set: usize,
    normal: Vec2,
    /// The cut's distance from the origin, along `normal`.
    distance: f32,
    /// How much smaller the two capsules are than the one that they replace.
    gain: f32,
}

impl Cut {
    fn is_near(&self, point: Vec2) -> bool {
        point.dot(self.normal) < self.distance
    }
}

fn best_cut(sets: &[Vec<Vec2>]) -> Option<Cut> {
    let mut best: Option<Cut> = None;
    for (index, set) in sets.iter().enumerate() {
        let whole = Moments::of(set);
        let Spread { axis, along, across } = whole.spread();
        for (normal, deviation) in [(axis, along), (axis.perp(), across)] {
            for place in CUTS {
                let distance = whole.centre().dot(normal) + place * deviation;
                let mut cut = Cut { set: index, normal, distance, gain: 0.0 };
                let mut near = Moments::default();
                let mut far = Moments::default();
                for &point in set {
                    if cut.is_near(point) { near.add(point) } else { far.add(point) }
                }
                if near.count == 0.0 || far.count == 0.0 {
                    continue;
                }
                cut.gain = whole.spread().area() - near.spread().area() - far.spread().area();
                if best.as_ref().is_none_or(|best| cut.gain > best.gain) {
                    best = Some(cut);
                }
            }
        }
    }
    best
}

/// Moves each sample to the set whose capsule it is deepest in, or nearest to.
fn reassign(sets: &[Vec<Vec2>]) -> Vec<Vec<Vec2>> {
    let capsules: Vec<_> = sets.iter().map(|set| Moments::of(set).capsule()).collect();
    let mut new_sets = vec![Vec::new(); sets.len()];
    for &point in sets.iter().flatten() {
        let distances = capsules.iter().map(|capsule| signed_distance(capsule, point));
        let nearest = distances.enumerate().min_by(|(_, a), (_, b)| a.total_cmp(b));
        new_sets[nearest.map_or(0, |(index, _)| index)].push(point);
    }
    new_sets.retain(|set| !set.is_empty());
    new_sets
}

/// Returns the distance from a capsule's surface to a point, which is negative inside it.
fn signed_distance(capsule: &Hurtbox, point: Vec2) -> f32 {
    let axis = capsule.to - capsule.from;
    let fraction = (point - capsule.from).dot(axis) / axis.length_squared().max(f32::EPSILON);
    point.distance(capsule.from + axis * fraction.clamp(0.0, 1.0)) - capsule.radius
}

/// The sums from which a set's centre and spread follow.
#[derive(Default)]
struct Moments {
    count: f32,
    sum: Vec2,
    sum_of_squares: Vec2,
    sum_of_products: f32,
}

/// A set's principal axis, and its standard deviations along and across that axis.
struct Spread {
    axis: Vec2,
    along: f32,
    across: f32,
}

impl Spread {
    /// Returns the area of the rectangle that has this spread. A solid rectangle's is its own area,
    /// and a bent or branching shape's is larger than its own.
    fn area(&self) -> f32 {
        12.0 * self.along * self.across
    }
}

impl Moments {
    fn of(points: &[Vec2]) -> Moments {
        let mut moments = Moments::default();
        for &point in points {
            moments.add(point);
        }
        moments
    }

    fn add(&mut self, point: Vec2) {
        self.count += 1.0;
        self.sum += point;
        self.sum_of_squares += point * point;
        self.sum_of_products += point.x * point.y;
    }

    fn centre(&self) -> Vec2 {
        self.sum / self.count
    }

    /// Finds the eigenvalues and the larger eigenvector of the covariance matrix.
    fn spread(&self) -> Spread {
        // A sample stands for a unit square, which has this variance of its own.
        const SQUARE_VARIANCE: f32 = 1.0 / 12.0;
        let centre = self.centre();
        let variance = self.sum_of_squares / self.count - centre * centre + SQUARE_VARIANCE;
        let covariance = self.sum_of_products / self.count - centre.x * centre.y;
        let mean = (variance.x + variance.y) / 2.0;
        let half_gap = vec2((variance.x - variance.y) / 2.0, covariance).length();
        let larger = mean + half_gap;
        let axis = if variance.x >= variance.y {
            vec2(larger - variance.y, covariance)
        } else {
            vec2(covariance, larger - variance.x)
        };
        let smaller = (mean - half_gap).max(SQUARE_VARIANCE);
        Spread { axis: axis.normalize_or(Vec2::Y), along: larger.sqrt(), across: smaller.sqrt() }
    }

    fn capsule(&self) -> Hurtbox {
        let Spread { axis, along, across } = self.spread();
        let radius = across * HALF_WIDTH_IN_DEVIATIONS;
        let half_axis = axis * (along * HALF_LENGTH_IN_DEVIATIONS - radius).max(0.0);
        let centre = self.centre();
        Hurtbox { from: centre - half_axis, to: centre + half_axis, radius }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::UVec2;

    use super::*;
    use crate::Image;

    fn cel_of(size: UVec2, is_opaque: impl Fn(UVec2) -> bool) -> Cel {
        let image = Image::new(size, |pixel| [0, 255, 0, if is_opaque(pixel) { 255 } else { 0 }]);
        Cel { offset: uvec2(100, 200), image: Arc::new(image) }
    }

    /// Returns the pixels that are both opaque and in a capsule, as a share of those that are either.
    fn overlap(cel: &Cel, capsules: &[Hurtbox]) -> f32 {
        let mut both = 0.0;
        let mut either = 0.0;
        for pixel in (0..400).flat_map(|y| (0..400).map(move |x| uvec2(x, y))) {
            let centre = pixel.as_vec2() + 0.5;
            let is_covered = capsules.iter().any(|capsule| signed_distance(capsule, centre) < 0.0);
            let is_opaque = cel.get(pixel)[3] > 0;
            both += f32::from(is_covered && is_opaque);
            either += f32::from(is_covered || is_opaque);
        }
        both / either
    }

    #[test]
    fn a_plain_shape_gets_one_capsule() {
        let pillar = cel_of(uvec2(20, 60), |_| true);
        let ball = cel_of(uvec2(50, 50), |pixel| (pixel.as_vec2() - 24.5).length() < 25.0);
        for cel in [pillar, ball] {
            let capsules = fit_hurtboxes(&cel, 6);
            assert_eq!(capsules.len(), 1, "{capsules:?}");
            assert!(overlap(&cel, &capsules) > 0.82, "{capsules:?}");
        }
    }

    #[test]
    fn an_outstretched_limb_is_covered_and_the_space_under_it_is_not() {
        let puncher = cel_of(uvec2(90, 80), |pixel| pixel.x < 30 || (20..32).contains(&pixel.y));
        let capsules = fit_hurtboxes(&puncher, 6);
        let is_covered = |x: f32, y: f32| {
            let point = puncher.offset.as_vec2() + vec2(x, y);
            capsules.iter().any(|capsule| signed_distance(capsule, point) < 0.0)
        };
        assert!(is_covered(84.0, 26.0) && is_covered(15.0, 74.0), "{capsules:?}");
        assert!(!is_covered(55.0, 50.0), "{capsules:?}");
        assert!(overlap(&puncher, &capsules) > 0.78, "{capsules:?}");
    }

    #[test]
    fn a_hairline_gets_a_capsule_and_a_clear_cel_gets_none() {
        let hairline = cel_of(uvec2(150, 150), |pixel| pixel.x == pixel.y);
        assert_eq!(fit_hurtboxes(&hairline, 6).len(), 1);
        assert_eq!(fit_hurtboxes(&Cel::default(), 6), []);
    }
}

//! Convex shapes, and the separating-axis test between them.

use glam::{Vec2, vec2};

use crate::Rect;

pub(crate) const MAX_CORNERS: usize = 8;

/// A convex polygon grown by a radius. One corner makes a circle, and two a capsule or a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    corners: [Vec2; MAX_CORNERS],
    count: usize,
    radius: f32,
}

/// How to part two shapes: move the first `depth` along `normal`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub(crate) normal: Vec2,
    pub(crate) depth: f32,
}

impl Shape {
    /// From 1 to [`MAX_CORNERS`] corners, in order either way round.
    pub(crate) fn new(corners: &[Vec2], radius: f32) -> Shape {
        let mut shape = Shape { corners: [Vec2::ZERO; MAX_CORNERS], count: corners.len(), radius };
        shape.corners[..corners.len()].copy_from_slice(corners);
        shape
    }

    pub(crate) fn rect(Rect { min, max }: Rect) -> Shape {
        Shape::new(&[min, vec2(max.x, min.y), max, vec2(min.x, max.y)], 0.0)
    }

    fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub(crate) fn bounds(&self) -> Rect {
        let ((left, right), (bottom, top)) = (self.extent(Vec2::X), self.extent(Vec2::Y));
        Rect { min: vec2(left, bottom), max: vec2(right, top) }
    }

    /// The shadow that the shape casts on a unit axis.
    fn extent(&self, axis: Vec2) -> (f32, f32) {
        let reach = self.corners().iter().map(|corner| corner.dot(axis));
        let (low, high) = reach.fold((f32::MAX, f32::MIN), |(a, b), x| (a.min(x), b.max(x)));
        (low - self.radius, high + self.radius)
    }

    fn edge_normals(&self) -> impl Iterator<Item = Vec2> {
        let edges = if self.count > 2 { self.count } else { self.count - 1 };
        (0..edges).map(|i| (self.corners[(i + 1) % self.count] - self.corners[i]).perp())
    }

    /// The shortest way out of `other`, if they overlap. Shapes that only touch do not.
    ///
    /// Polygons can only be parted across an edge. Rounded shapes, and shapes with no area, can
    /// also be parted along a line from corner to corner, so those axes make the test exact.
    pub(crate) fn contact(&self, other: &Shape) -> Option<Contact> {
        let sharp = self.radius + other.radius == 0.0 && self.count.max(other.count) > 2;
        let from = if sharp { &[] } else { self.corners() };
        let between = from.iter().flat_map(|&a| other.corners().iter().map(move |&b| a - b));
        let axes = self.edge_normals().chain(other.edge_normals()).chain(between);

        let mut best: Option<Contact> = None;
        // Up is tried first, so it wins ties and parts circles that have the same centre.
        for axis in [Vec2::Y].into_iter().chain(axes.filter_map(Vec2::try_normalize)) {
            let ((low, high), (other_low, other_high)) = (self.extent(axis), other.extent(axis));
            let (forward, back) = (other_high - low, high - other_low);
            let (normal, depth) = if forward <= back { (axis, forward) } else { (-axis, back) };
            if depth <= 0.0 || depth.is_nan() {
                return None;
            }
            if best.is_none_or(|best| depth < best.depth) {
                best = Some(Contact { normal, depth });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn square(x: f32, y: f32) -> Shape {
        Shape::rect(Rect { min: vec2(x, y), max: vec2(x + 10.0, y + 10.0) })
    }

    #[test]
    fn boxes_part_by_the_shortest_way() {
        let contact = square(8.0, 1.0).contact(&square(0.0, 0.0));
        assert_eq!(contact, Some(Contact { normal: Vec2::X, depth: 2.0 }));
        assert_eq!(square(10.0, 0.0).contact(&square(0.0, 0.0)), None);
    }

    #[test]
    fn a_circle_clears_a_corner_that_its_bounds_overlap() {
        let circle = |radius| Shape::new(&[vec2(13.0, 14.0)], radius);
        assert_eq!(circle(4.9).contact(&square(0.0, 0.0)), None);
        let Contact { normal, depth } = circle(6.0).contact(&square(0.0, 0.0)).unwrap();
        assert!(normal.abs_diff_eq(vec2(0.6, 0.8), 1e-5) && (depth - 1.0).abs() < 1e-5);
    }

    #[test]
    fn circles_with_one_centre_part_upward() {
        let circle = Shape::new(&[Vec2::ONE], 2.0);
        assert_eq!(circle.contact(&circle), Some(Contact { normal: Vec2::Y, depth: 4.0 }));
    }

    #[test]
    fn a_circle_meets_a_capsule_at_the_distance_of_its_segment() {
        let mut random = Random::new(1, 0);
        let mut point = || vec2(random.fraction(), random.fraction()) * 30.0;
        let mut overlaps = 0;
        for _ in 0..2000 {
            let (a, b, centre) = (point(), point(), point());
            let along = ((centre - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
            let expected = (7.0 - centre.distance(a.lerp(b, along))).max(0.0);
            let contact = Shape::new(&[centre], 4.0).contact(&Shape::new(&[a, b], 3.0));
            assert!((contact.map_or(0.0, |c| c.depth) - expected).abs() < 1e-3);
            overlaps += usize::from(contact.is_some());
        }
        assert!((300..1700).contains(&overlaps));
    }
}

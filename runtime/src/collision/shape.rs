//! The narrow phase: convex shapes, and the separating-axis test between two of them.
//!
//! One measure, the widest gap between two shapes along any axis, gives both their overlap and a cast.

use std::array;

use glam::Vec2;

use super::Rect;

pub const MAX_CORNERS: usize = 8;

/// A cast counts shapes this many pixels apart as touching. That is far too little to see.
const CAST_TOLERANCE: f32 = 1.0 / 1024.0;

/// A number for each edge of a shape, laid out for vector instructions.
type Lanes = [f32; MAX_CORNERS];

/// A convex polygon grown by a radius. One corner makes a circle, and two a capsule or a segment.
///
/// The unused entries of the arrays repeat the first, so that the hot loops have a fixed length and
/// compile to vector instructions with no branch.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The polygon's corners, counter-clockwise.
    corners: [Vec2; MAX_CORNERS],
    /// The components of the outward normal of the edge that starts at each corner.
    normals_x: Lanes,
    normals_y: Lanes,
    corner_count: usize,
    radius: f32,
    bounds: Rect,
}

/// An overlap of two shapes. Moving the first by `depth` along `normal` separates them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub normal: Vec2,
    pub depth: f32,
}

/// Where a moving shape first hits another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastHit {
    /// The fraction of the motion that comes before the hit, from 0 to 1.
    pub fraction: f32,
    /// The unit normal, which points out of the shape that was hit.
    pub normal: Vec2,
    /// The value of `normal.dot(point)` on the surface that was hit. This lets a body be placed
    /// exactly on that surface.
    pub plane_offset: f32,
}

impl CastHit {
    /// Returns the same hit, with its surface moved by `offset`.
    pub(crate) fn translated(self, offset: Vec2) -> CastHit {
        CastHit { plane_offset: self.plane_offset + self.normal.dot(offset), ..self }
    }
}

/// The distance between two shapes along an axis. The distance is negative if they overlap.
#[derive(Clone, Copy)]
struct Separation {
    axis: Vec2,
    gap: f32,
}

/// Returns the greater value, or `b` if `a` is not a number. Unlike `f32::max`, this compiles to one
/// instruction.
#[inline(always)]
fn fast_max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Returns the greatest of some gaps, comparing them four at a time.
#[inline(always)]
fn widest_gap(gaps: &[f32]) -> f32 {
    let (chunks, _) = gaps.as_chunks::<4>();
    let mut widest = [f32::MIN; 4];
    for chunk in chunks {
        widest = array::from_fn(|lane| fast_max(chunk[lane], widest[lane]));
    }
    fast_max(fast_max(widest[0], widest[2]), fast_max(widest[1], widest[3]))
}

/// Returns the index of the first gap that equals `target_gap`.
#[inline(always)]
fn first_index_of(gaps: &[f32], target_gap: f32) -> Option<usize> {
    // Building a mask takes no branch, whereas a search takes an unpredictable one for each gap.
    let mut mask = 0_u32;
    for (index, &gap) in gaps.iter().enumerate() {
        mask |= u32::from(gap == target_gap) << index;
    }
    (mask != 0).then_some(mask.trailing_zeros() as usize)
}

fn is_clockwise(corners: &[Vec2]) -> bool {
    let first = corners[0];
    let fan = corners.windows(2).map(|edge| (edge[0] - first).perp_dot(edge[1] - first));
    let twice_signed_area: f32 = fan.sum();
    twice_signed_area < 0.0
}

impl Shape {
    /// Makes a shape from 1 to [`MAX_CORNERS`] corners, in order either way round. A repeated corner
    /// counts once.
    pub fn new(outline: &[Vec2], radius: f32) -> Shape {
        let mut distinct = [outline[0]; MAX_CORNERS];
        let mut count = 1;
        for &corner in &outline[1..] {
            let has_length = (corner - distinct[count - 1]).try_normalize().is_some();
            if has_length && corner != distinct[0] {
                distinct[count] = corner;
                count += 1;
            }
        }
        let corners = &mut distinct[..count];
        if is_clockwise(corners) {
            corners.reverse();
        }

        let mut normals = [Vec2::Y; MAX_CORNERS];
        if count > 1 {
            for index in 0..count {
                let edge = corners[(index + 1) % count] - corners[index];
                // Dividing, unlike `normalize`, gives a level edge a normal of exactly 1.
                normals[index] = -edge.perp() / edge.length();
            }
        }
        let bounds = Rect::from_points(corners.iter().copied()).expanded(radius);
        Shape::from_parts(corners, &normals, radius, bounds)
    }

    /// Makes a shape from corners that are already counter-clockwise, padding its arrays.
    #[inline]
    fn from_parts(corners: &[Vec2], normals: &[Vec2], radius: f32, bounds: Rect) -> Shape {
        let corner_count = corners.len();
        let source = |lane: usize| if lane < corner_count { lane } else { 0 };
        Shape {
            corners: array::from_fn(|lane| corners[source(lane)]),
            normals_x: array::from_fn(|lane| normals[source(lane)].x),
            normals_y: array::from_fn(|lane| normals[source(lane)].y),
            corner_count,
            radius,
            bounds,
        }
    }

    /// Makes the smallest shape that covers 1 to [`MAX_CORNERS`] points, which it sorts.
    pub fn convex_hull(points: &mut [Vec2], radius: f32) -> Shape {
        // This is Andrew's monotone chain: the lower half from left to right, and then the upper half.
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut hull = [Vec2::ZERO; 2 * MAX_CORNERS];
        let mut count = 0;
        for is_upper_half in [false, true] {
            let half_start = count;
            for index in 0..points.len() {
                let point = points[if is_upper_half { points.len() - 1 - index } else { index }];
                while count >= half_start + 2
                    && (hull[count - 1] - hull[count - 2]).perp_dot(point - hull[count - 2]) <= 0.0
                {
                    count -= 1;
                }
                hull[count] = point;
                count += 1;
            }
            // Each half ends with the point that the other starts with.
            count -= 1;
        }
        Shape::new(&hull[..count.clamp(1, MAX_CORNERS)], radius)
    }

    /// Makes a shape with no size. Casting a point casts a ray.
    pub fn point(position: Vec2) -> Shape {
        Shape::circle(position, 0.0)
    }

    pub fn circle(centre: Vec2, radius: f32) -> Shape {
        Shape::new(&[centre], radius)
    }

    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Shape {
        Shape::new(&[from, to], radius)
    }

    pub fn rect(rect: Rect) -> Shape {
        Shape::from_parts(&rect.corners(), &[Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X], 0.0, rect)
    }

    /// Rotates the shape about the origin. `rotation` is a unit vector, as from [`Vec2::from_angle`].
    pub fn rotated(&self, rotation: Vec2) -> Shape {
        let corners = self.corners.map(|corner| rotation.rotate(corner));
        Shape {
            corners,
            normals_x: array::from_fn(|edge| rotation.rotate(self.normal(edge)).x),
            normals_y: array::from_fn(|edge| rotation.rotate(self.normal(edge)).y),
            bounds: Rect::from_points(corners).expanded(self.radius),
            ..*self
        }
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.corner_count]
    }

    pub fn radius(&self) -> f32 {
        self.radius
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    #[inline(always)]
    fn normal(&self, edge: usize) -> Vec2 {
        Vec2::new(self.normals_x[edge], self.normals_y[edge])
    }

    /// Returns how far the shape reaches from the origin along a unit axis: its support function.
    pub fn extent_along(&self, axis: Vec2) -> f32 {
        let mut farthest = f32::MIN;
        for corner in self.corners() {
            farthest = fast_max(corner.dot(axis), farthest);
        }
        farthest + self.radius
    }

    /// Returns how far `other`, moved by `offset`, is beyond each of this shape's edges. `radii` is
    /// the sum of the two shapes' radii.
    #[inline(never)]
    fn edge_gaps(&self, offset: Vec2, other: &Shape, radii: f32) -> Lanes {
        let mut nearest = [f32::MAX; MAX_CORNERS];
        for corner in &other.corners {
            for (edge, nearest) in nearest.iter_mut().enumerate() {
                let distance = corner.x * self.normals_x[edge] + corner.y * self.normals_y[edge];
                *nearest = if *nearest < distance { *nearest } else { distance };
            }
        }
        array::from_fn(|edge| {
            self.normal(edge).dot(offset - self.corners[edge]) + nearest[edge] - radii
        })
    }

    /// Finds the axis, out of `other`, along which this shape is farthest from `other` once it is
    /// moved by `offset`. If the gap across an edge is at least `early_out_gap`, the search stops
    /// there, and the axis that it returns means nothing.
    ///
    /// Polygons can only be separated across an edge. Rounded shapes, and shapes with no area, can
    /// also be separated along the line between their nearest corners.
    #[inline]
    fn separation(&self, offset: Vec2, other: &Shape, early_out_gap: f32) -> Separation {
        let radii = self.radius + other.radius;
        let gaps = [other.edge_gaps(offset, self, radii), self.edge_gaps(-offset, other, radii)];
        let gaps = gaps.as_flattened();
        let mut best = Separation { axis: Vec2::Y, gap: widest_gap(gaps) };
        if best.gap >= early_out_gap {
            return best;
        }
        if let Some(index) = first_index_of(gaps, best.gap)
            && best.gap > f32::MIN
        {
            // The first half of `gaps` is across the edges of `other`. The second is across this
            // shape's, whose normals must be reversed. Indexing tables, unlike an `if`, takes no
            // unpredictable branch.
            let side = index / MAX_CORNERS;
            best.axis = [other, self][side].normal(index % MAX_CORNERS) * [1.0, -1.0][side];
        }

        if (radii > 0.0 || self.corner_count.max(other.corner_count) <= 2)
            && let Some(axis) = self.axis_between_nearest_corners(offset, other)
        {
            let gap = axis.dot(offset) - self.extent_along(-axis) - other.extent_along(axis);
            if gap > best.gap {
                best = Separation { axis, gap };
            }
        }
        best
    }

    /// Returns the direction to this shape from `other`, between the two corners that are nearest.
    #[inline]
    fn axis_between_nearest_corners(&self, offset: Vec2, other: &Shape) -> Option<Vec2> {
        let corners = self.corners().iter().map(|&corner| corner + offset);
        let lines = corners.flat_map(|a| other.corners().iter().map(move |&b| a - b));
        let shortest = lines.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        shortest.try_normalize()
    }

    /// Returns the shortest way for this shape, moved by `offset`, to get out of `other`. Shapes that
    /// only touch do not overlap.
    #[inline]
    pub fn contact(&self, offset: Vec2, other: &Shape) -> Option<Contact> {
        // Shapes with any gap at all do not overlap, so they need no axis.
        let early_out_gap = 0.0;
        let Separation { axis, gap } = self.separation(offset, other, early_out_gap);
        // The gap stays at `f32::MIN` if none of the gaps is a number.
        (gap < 0.0 && gap > f32::MIN).then_some(Contact { normal: axis, depth: -gap })
    }

    /// Returns where this shape hits `other` as it moves by `motion`, starting at `offset`. Shapes
    /// that overlap at the start hit at once, unless the motion leads out.
    ///
    /// This is conservative advancement. The gap is a convex function of time, so advancing to where
    /// the widest gap would close never goes too far, whatever the speed.
    pub fn cast(&self, offset: Vec2, motion: Vec2, other: &Shape) -> Option<CastHit> {
        /// Polygons need at most a step for each edge. A graze of a circle halves the gap each step.
        const MAX_STEPS: usize = 32;

        let hit = |fraction, normal| CastHit {
            fraction,
            normal,
            plane_offset: other.extent_along(normal),
        };
        let mut fraction = 0.0;
        let mut previous_axis = Vec2::ZERO;
        for step in 1.. {
            let Separation { axis, gap } =
                self.separation(offset + motion * fraction, other, f32::MAX);
            // A ray that has reached a segment is on both of its sides at once.
            if axis == -previous_axis {
                return Some(hit(fraction, previous_axis));
            }
            let closing_speed = -axis.dot(motion);
            let next_fraction = fraction + gap.max(0.0) / closing_speed;
            if closing_speed <= 0.0 || next_fraction > 1.0 || next_fraction.is_nan() {
                break;
            }
            if gap <= CAST_TOLERANCE || next_fraction == fraction || step == MAX_STEPS {
                return Some(hit(fraction, axis));
            }
            fraction = next_fraction;
            previous_axis = axis;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    /// Makes a square with sides of 10, from its bottom left corner.
    fn square(x: f32, y: f32) -> Shape {
        Shape::rect(Rect { min: vec2(x, y), max: vec2(x + 10.0, y + 10.0) })
    }

    #[test]
    fn boxes_separate_by_the_shortest_move() {
        let contact = |x| square(x, 1.0).contact(Vec2::ZERO, &square(0.0, 0.0));
        assert_eq!(contact(8.0), Some(Contact { normal: Vec2::X, depth: 2.0 }));
        assert_eq!(contact(10.0), None);
    }

    #[test]
    fn a_circle_clears_a_corner_that_its_bounds_overlap() {
        let contact =
            |radius| Shape::circle(vec2(13.0, 14.0), radius).contact(Vec2::ZERO, &square(0.0, 0.0));
        assert_eq!(contact(4.9), None);
        let Contact { normal, depth } = contact(6.0).unwrap();
        assert!(normal.abs_diff_eq(vec2(0.6, 0.8), 1e-5));
        assert!((depth - 1.0).abs() < 1e-5);
    }

    #[test]
    fn a_hull_drops_the_points_that_are_inside_repeated_or_in_line() {
        let corners = |points: &mut [Vec2]| Shape::convex_hull(points, 0.0).corners().to_vec();
        let [a, b, c] = [Vec2::ZERO, vec2(4.0, 0.0), vec2(0.0, 4.0)];
        assert_eq!(corners(&mut [c, Vec2::ONE, a, b, a, vec2(2.0, 0.0)]), [a, b, c]);
        assert_eq!(corners(&mut [b, a, vec2(2.0, 0.0), b]), [a, b]);
        assert_eq!(corners(&mut [b, b]), [b]);
    }

    #[test]
    fn concentric_circles_separate_upward() {
        let circle = Shape::circle(Vec2::ONE, 2.0);
        let contact = circle.contact(Vec2::ZERO, &circle);
        assert_eq!(contact, Some(Contact { normal: Vec2::Y, depth: 4.0 }));
    }

    #[test]
    fn a_ray_hits_a_segment_with_no_thickness_from_any_distance() {
        let segment = Shape::capsule(vec2(5.0, -1.0), vec2(5.0, 1.0), 0.0);
        let ray = |length| Shape::point(Vec2::ZERO).cast(Vec2::ZERO, Vec2::X * length, &segment);
        let expected = CastHit { fraction: 0.5, normal: Vec2::NEG_X, plane_offset: -5.0 };
        assert_eq!(ray(10.0), Some(expected));
        assert_eq!(ray(4.9), None);
        assert_eq!(ray(-10.0), None);
        assert!(ray(1e6).is_some());
    }

    #[test]
    fn a_box_slides_along_a_face_and_can_leave_an_overlap() {
        let cast = |x, motion| square(x, 0.0).cast(Vec2::ZERO, motion, &square(0.0, 0.0));
        assert_eq!(cast(10.0, Vec2::Y), None);
        assert_eq!(cast(9.0, Vec2::X), None);
        assert_eq!(cast(9.0, Vec2::NEG_X).map(|hit| hit.fraction), Some(0.0));
    }
}

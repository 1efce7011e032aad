//! Convex shapes. One measure, how far apart two are, gives both their overlap and a cast.

use glam::Vec2;

use super::Rect;

pub const MAX_CORNERS: usize = 8;

/// A cast ends when the shapes are this near. It is well below anything that can be seen.
const TOUCHING: f32 = 1.0 / 1024.0;

type Lanes = [f32; MAX_CORNERS];

/// A convex polygon grown by a radius. One corner makes a circle, and two a capsule or a segment.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// Counter-clockwise. Spare places repeat the first, here and in `normals`, so that every loop
    /// has one length and compiles to vector instructions with no branch.
    corners: [Vec2; MAX_CORNERS],
    /// Outward, of the edge that starts at each corner: all the `x`, and then all the `y`.
    normals: [Lanes; 2],
    count: usize,
    radius: f32,
    bounds: Rect,
}

/// How to part two shapes: move the first `depth` along `normal`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub normal: Vec2,
    pub depth: f32,
}

/// Where a moving shape first meets another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastHit {
    /// The share of the motion that is clear, from 0 to 1.
    pub fraction: f32,
    /// Out of the shape that was met.
    pub normal: Vec2,
    /// How far that shape reaches along `normal`. With it, a body can rest exactly on a surface.
    pub plane_offset: f32,
}

/// One instruction, which `f32::max` is not. It gives `most` if `each` is not a number.
#[inline(always)]
fn higher(each: f32, most: f32) -> f32 {
    if each > most { each } else { most }
}

impl Shape {
    /// From 1 to [`MAX_CORNERS`] corners, in order either way round. Repeated ones count once.
    pub fn new(outline: &[Vec2], radius: f32) -> Shape {
        let (mut corners, mut count) = ([outline[0]; MAX_CORNERS], 1);
        for &corner in &outline[1..] {
            if (corner - corners[count - 1]).try_normalize().is_some() && corner != corners[0] {
                corners[count] = corner;
                count += 1;
            }
        }
        let fan = corners[..count].windows(2);
        if fan.map(|e| (e[0] - corners[0]).perp_dot(e[1] - corners[0])).sum::<f32>() < 0.0 {
            corners[..count].reverse();
        }
        let mut normals = [Vec2::Y; MAX_CORNERS];
        for i in (0..count).filter(|_| count > 1) {
            let edge = corners[(i + 1) % count] - corners[i];
            // Dividing, unlike `normalize`, gives a level edge a normal of exactly 1.
            normals[i] = -edge.perp() / edge.length();
        }
        let bounds = Rect::from_points(corners[..count].iter().copied()).expanded(radius);
        Shape::padded(&corners[..count], &normals, radius, bounds)
    }

    #[inline]
    fn padded(corners: &[Vec2], normals: &[Vec2], radius: f32, bounds: Rect) -> Shape {
        let count = corners.len();
        let place = |lane: usize| if lane < count { lane } else { 0 };
        let normals = [0, 1].map(|axis| std::array::from_fn(|lane| normals[place(lane)][axis]));
        let corners = std::array::from_fn(|lane| corners[place(lane)]);
        Shape { corners, normals, count, radius, bounds }
    }

    /// Casting a point casts a ray.
    pub fn point(at: Vec2) -> Shape {
        Shape::circle(at, 0.0)
    }

    pub fn circle(centre: Vec2, radius: f32) -> Shape {
        Shape::new(&[centre], radius)
    }

    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Shape {
        Shape::new(&[from, to], radius)
    }

    pub fn rect(rect: Rect) -> Shape {
        Shape::padded(&rect.corners(), &[Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X], 0.0, rect)
    }

    /// About the origin. `turn` is a unit vector, as [`Vec2::from_angle`] gives.
    pub fn rotated(&self, turn: Vec2) -> Shape {
        let (corners, [x, y]) = (self.corners.map(|corner| turn.rotate(corner)), self.normals);
        let normals =
            [0, 1].map(|axis| std::array::from_fn(|i| turn.rotate(Vec2::new(x[i], y[i]))[axis]));
        let bounds = Rect::from_points(corners).expanded(self.radius);
        Shape { corners, normals, bounds, ..*self }
    }

    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How far it reaches along a unit axis.
    pub fn extent_along(&self, axis: Vec2) -> f32 {
        self.core_reach(axis) + self.radius
    }

    #[inline]
    fn core_reach(&self, axis: Vec2) -> f32 {
        let along = self.corners().iter().map(|corner| corner.dot(axis));
        along.fold(f32::MIN, |most, each| higher(each, most))
    }

    /// How far `facing`, moved by `shift`, is beyond each of this shape's edges.
    #[inline(never)]
    fn gaps(&self, shift: Vec2, facing: &Shape, radii: f32) -> Lanes {
        let ([x, y], mut nearest) = (&self.normals, [f32::MAX; MAX_CORNERS]);
        for corner in &facing.corners {
            for (i, least) in nearest.iter_mut().enumerate() {
                let along = corner.x * x[i] + corner.y * y[i];
                *least = if *least < along { *least } else { along };
            }
        }
        std::array::from_fn(|i| {
            Vec2::new(x[i], y[i]).dot(shift - self.corners[i]) + nearest[i] - radii
        })
    }

    /// The axis, out of `other`, along which the two are farthest apart, and how far. The distance
    /// is negative if they overlap. The search may stop at any axis that gives `enough`.
    ///
    /// Polygons can only be parted across an edge. Rounded shapes, and shapes with no area, can
    /// also be parted along the line between their nearest corners.
    #[inline]
    fn separation(&self, shift: Vec2, other: &Shape, enough: f32) -> (Vec2, f32) {
        let radii = self.radius + other.radius;
        let gaps = [other.gaps(shift, self, radii), self.gaps(-shift, other, radii)];
        let quarters = gaps.as_flattened().as_chunks::<4>().0.iter();
        let most = quarters
            .fold([f32::MIN; 4], |most, gaps| std::array::from_fn(|i| higher(gaps[i], most[i])));
        let widest = higher(higher(most[0], most[2]), higher(most[1], most[3]));
        let mut best = (Vec2::Y, widest);
        if widest >= enough {
            return best;
        }
        // Of equal gaps, the first counts.
        let ties = (0..)
            .zip(gaps.as_flattened())
            .fold(0_u32, |ties, (i, &gap)| ties | u32::from(gap == widest) << i);
        if ties != 0 && widest > f32::MIN {
            let (side, edge) = (
                ties.trailing_zeros() as usize / MAX_CORNERS,
                ties.trailing_zeros() as usize % MAX_CORNERS,
            );
            let [x, y] = &[other, self][side].normals;
            best.0 = Vec2::new(x[edge], y[edge]) * [1.0, -1.0][side];
        }
        if radii > 0.0 || self.count.max(other.count) <= 2 {
            let mine = self.corners().iter().map(|&corner| corner + shift);
            let lines = mine.flat_map(|a| other.corners().iter().map(move |&b| a - b));
            let nearest = lines.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            if let Some(axis) = nearest.and_then(Vec2::try_normalize) {
                let gap = axis.dot(shift) - self.extent_along(-axis) - other.extent_along(axis);
                if gap > best.1 {
                    best = (axis, gap);
                }
            }
        }
        best
    }

    /// The shortest way out of `other`, once this is moved by `shift`. Shapes that only touch do
    /// not overlap.
    #[inline]
    pub fn contact(&self, shift: Vec2, other: &Shape) -> Option<Contact> {
        let (normal, gap) = self.separation(shift, other, 0.0);
        (gap < 0.0 && gap > f32::MIN).then_some(Contact { normal, depth: -gap })
    }

    /// Where this meets `other`, starting moved by `shift` and going on by `motion`. If they
    /// overlap at the start it is at once, unless the motion leads out.
    ///
    /// The gap is a convex function of time, so going to where the widest gap would close never
    /// goes too far, whatever the speed.
    pub fn cast(&self, shift: Vec2, motion: Vec2, other: &Shape) -> Option<CastHit> {
        // Polygons need a step for each edge at most. A graze of a circle halves the gap each time.
        const STEPS: usize = 32;
        let (mut time, mut before) = (0.0, Vec2::ZERO);
        for step in 1.. {
            let (normal, gap) = self.separation(shift + motion * time, other, f32::MAX);
            // A ray that has reached a segment is on both of its sides at once.
            if normal == -before {
                return Some(CastHit {
                    fraction: time,
                    normal: before,
                    plane_offset: other.extent_along(before),
                });
            }
            let closing = -normal.dot(motion);
            let later = time + gap.max(0.0) / closing;
            if closing <= 0.0 || later > 1.0 || later.is_nan() {
                break;
            }
            if gap <= TOUCHING || later == time || step == STEPS {
                return Some(CastHit {
                    fraction: time,
                    normal,
                    plane_offset: other.extent_along(normal),
                });
            }
            (time, before) = (later, normal);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn square(x: f32, y: f32) -> Shape {
        Shape::rect(Rect { min: vec2(x, y), max: vec2(x + 10.0, y + 10.0) })
    }

    #[test]
    fn boxes_part_by_the_shortest_way() {
        let contact = |x| square(x, 1.0).contact(Vec2::ZERO, &square(0.0, 0.0));
        assert_eq!(contact(8.0), Some(Contact { normal: Vec2::X, depth: 2.0 }));
        assert_eq!(contact(10.0), None);
    }

    #[test]
    fn a_circle_clears_a_corner_that_its_bounds_overlap() {
        let contact = |r| Shape::circle(vec2(13.0, 14.0), r).contact(Vec2::ZERO, &square(0.0, 0.0));
        assert_eq!(contact(4.9), None);
        let Contact { normal, depth } = contact(6.0).unwrap();
        assert!(normal.abs_diff_eq(vec2(0.6, 0.8), 1e-5) && (depth - 1.0).abs() < 1e-5);
    }

    #[test]
    fn circles_with_one_centre_part_upward() {
        let circle = Shape::circle(Vec2::ONE, 2.0);
        let contact = circle.contact(Vec2::ZERO, &circle);
        assert_eq!(contact, Some(Contact { normal: Vec2::Y, depth: 4.0 }));
    }

    #[test]
    fn a_ray_meets_a_segment_with_no_thickness_from_any_distance() {
        let wire = Shape::capsule(vec2(5.0, -1.0), vec2(5.0, 1.0), 0.0);
        let ray = |length| Shape::point(Vec2::ZERO).cast(Vec2::ZERO, Vec2::X * length, &wire);
        assert_eq!(
            ray(10.0),
            Some(CastHit { fraction: 0.5, normal: Vec2::NEG_X, plane_offset: -5.0 })
        );
        assert_eq!((ray(4.9), ray(-10.0), ray(1e6).is_some()), (None, None, true));
    }

    #[test]
    fn a_box_slides_along_a_face_and_can_leave_an_overlap() {
        let cast = |x, motion| square(x, 0.0).cast(Vec2::ZERO, motion, &square(0.0, 0.0));
        assert_eq!((cast(10.0, Vec2::Y), cast(9.0, Vec2::X)), (None, None));
        assert_eq!(cast(9.0, Vec2::NEG_X).map(|impact| impact.fraction), Some(0.0));
    }
}

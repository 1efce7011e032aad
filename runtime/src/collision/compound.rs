//! Overlap tests, casts and depenetration between colliders that are made of many convex shapes.

use glam::Vec2;

use super::{CastHit, Contact, Rect, Shape};

/// A set of convex shapes.
pub trait Collider {
    fn bounds(&self) -> Rect;

    /// Calls `visitor` with each shape whose bounds intersect `area`, and with that shape's offset.
    /// Other shapes may be visited too.
    fn visit(&self, area: Rect, visitor: &mut impl FnMut(&Shape, Vec2));
}

impl Collider for Shape {
    fn bounds(&self) -> Rect {
        Shape::bounds(self)
    }

    fn visit(&self, area: Rect, visitor: &mut impl FnMut(&Shape, Vec2)) {
        if self.bounds().intersects(area) {
            visitor(self, Vec2::ZERO);
        }
    }
}

/// A shape from each of two colliders.
struct ShapePair<'a> {
    a: &'a Shape,
    b: &'a Shape,
    /// The offset of `a`, in the space that the corners of `b` are given in.
    relative_offset: Vec2,
    b_offset: Vec2,
}

impl ShapePair<'_> {
    fn contact(&self) -> Option<Contact> {
        self.a.contact(self.relative_offset, self.b)
    }

    /// Returns how far `a` must move along a unit direction to stop overlapping `b`.
    fn exit_distance(&self, direction: Vec2) -> f32 {
        let ShapePair { a, b, relative_offset, .. } = *self;
        // A cast back from a pixel beyond the far side of `b` finds where the two part.
        let beyond = b.extent_along(direction) + a.extent_along(-direction)
            - direction.dot(relative_offset)
            + 1.0;
        let hit = a.cast(relative_offset + direction * beyond, -direction * beyond, b);
        hit.map_or(0.0, |hit| beyond * (1.0 - hit.fraction))
    }
}

/// Visits each pair of shapes that could touch while `a` moves by `motion`, starting at `offset`.
fn visit_pairs(
    a: &impl Collider,
    offset: Vec2,
    motion: Vec2,
    b: &impl Collider,
    mut visitor: impl FnMut(ShapePair),
) {
    a.visit(b.bounds().translated(-offset).swept(-motion), &mut |a_shape, a_offset| {
        let swept_bounds = a_shape.bounds().translated(a_offset + offset).swept(motion);
        b.visit(swept_bounds, &mut |b_shape, b_offset| {
            let relative_offset = a_offset + offset - b_offset;
            visitor(ShapePair { a: a_shape, b: b_shape, relative_offset, b_offset });
        });
    });
}

/// Returns the deepest overlap between a shape of `a`, moved by `offset`, and a shape of `b`.
pub fn overlap(a: &impl Collider, offset: Vec2, b: &impl Collider) -> Option<Contact> {
    let mut deepest: Option<Contact> = None;
    visit_pairs(a, offset, Vec2::ZERO, b, |pair| {
        if let Some(contact) = pair.contact()
            && deepest.is_none_or(|deepest| contact.depth > deepest.depth)
        {
            deepest = Some(contact);
        }
    });
    deepest
}

/// Returns where `a` first hits `b` as it moves by `motion`, starting at `offset`.
pub fn cast(a: &impl Collider, offset: Vec2, motion: Vec2, b: &impl Collider) -> Option<CastHit> {
    let mut earliest: Option<CastHit> = None;
    visit_pairs(a, offset, motion, b, |pair| {
        if let Some(hit) = pair.a.cast(pair.relative_offset, motion, pair.b)
            && earliest.is_none_or(|earliest| hit.fraction < earliest.fraction)
        {
            earliest = Some(hit.translated(pair.b_offset));
        }
    });
    earliest
}

/// Returns a short move that takes `a`, at `offset`, clear of all of `b`, if the two overlap.
///
/// The way out of one tile may lead into the next, so each likely direction is followed until it is
/// clear, and the shortest wins. Between two convex shapes, that is the shortest move of all.
pub fn depenetration(a: &impl Collider, offset: Vec2, b: &impl Collider) -> Option<Contact> {
    let deepest = overlap(a, offset, b)?;
    let mut shortest = Contact { depth: f32::MAX, ..deepest };
    for normal in [deepest.normal, Vec2::Y, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y] {
        let depth = separation_distance(a, offset, normal, b, shortest.depth);
        if depth < shortest.depth {
            shortest = Contact { normal, depth };
        }
    }
    Some(shortest)
}

/// Returns how far `a` must move from `offset`, along a unit direction, to be clear of `b`. The
/// search stops as soon as the distance reaches `max_distance`.
pub(crate) fn separation_distance(
    a: &impl Collider,
    offset: Vec2,
    direction: Vec2,
    b: &impl Collider,
    max_distance: f32,
) -> f32 {
    /// After the first step, an overlap this shallow is rounding, and must not prolong the search.
    const TOLERANCE: f32 = 1.0 / 128.0;
    /// Each step leaves a shape behind for good, so this many cross any wall that a stage would have.
    const MAX_STEPS: usize = 4096;

    let mut distance = 0.0;
    for _ in 0..MAX_STEPS {
        let tolerance = if distance == 0.0 { 0.0 } else { TOLERANCE };
        let mut step = 0.0_f32;
        visit_pairs(a, offset + direction * distance, Vec2::ZERO, b, |pair| {
            if pair.contact().is_some_and(|contact| contact.depth > tolerance) {
                step = step.max(pair.exit_distance(direction)).max(tolerance);
            }
        });
        distance += step;
        if step == 0.0 || distance >= max_distance {
            break;
        }
    }
    distance
}

//! Anything against anything: overlaps and casts between things made of convex shapes.

use glam::Vec2;

use super::{CastHit, Contact, Rect, Shape};

/// Something made of convex shapes.
pub trait Collider {
    fn bounds(&self) -> Rect;

    /// Gives at least each shape whose bounds meet `area`, and how far that shape is moved.
    fn visit(&self, area: Rect, each: &mut impl FnMut(&Shape, Vec2));
}

impl Collider for Shape {
    fn bounds(&self) -> Rect {
        Shape::bounds(self)
    }

    fn visit(&self, area: Rect, each: &mut impl FnMut(&Shape, Vec2)) {
        if self.bounds().intersects(area) {
            each(self, Vec2::ZERO);
        }
    }
}

/// Each shape of `a` with each of `b` that it could meet: the first, how far it is moved from where
/// the second's own corners are, the second, and how far that is moved.
fn pairs(
    a: &impl Collider,
    shift: Vec2,
    motion: Vec2,
    b: &impl Collider,
    mut each: impl FnMut(&Shape, Vec2, &Shape, Vec2),
) {
    a.visit(b.bounds().translated(-shift).swept(-motion), &mut |mine, at| {
        b.visit(mine.bounds().translated(at + shift).swept(motion), &mut |theirs, there| {
            each(mine, at + shift - there, theirs, there);
        });
    });
}

/// The deepest overlap of any two of their shapes, once `a` is moved by `shift`.
pub fn overlap(a: &impl Collider, shift: Vec2, b: &impl Collider) -> Option<Contact> {
    let mut deepest: Option<Contact> = None;
    pairs(a, shift, Vec2::ZERO, b, |mine, shift, theirs, _| {
        let contact = mine.contact(shift, theirs);
        deepest = contact.filter(|new| deepest.is_none_or(|old| new.depth > old.depth)).or(deepest);
    });
    deepest
}

/// Where `a` first meets `b`, starting moved by `shift` and going on by `motion`.
pub fn cast(a: &impl Collider, shift: Vec2, motion: Vec2, b: &impl Collider) -> Option<CastHit> {
    let mut first: Option<CastHit> = None;
    pairs(a, shift, motion, b, |mine, shift, theirs, there| {
        if let Some(new) = mine.cast(shift, motion, theirs)
            && first.is_none_or(|old| new.fraction < old.fraction)
        {
            first = Some(CastHit { plane_offset: new.plane_offset + new.normal.dot(there), ..new });
        }
    });
    first
}

/// A way for `a` to get clear of all of `b`, if they overlap.
///
/// The way out of one tile may lead into the next, so each likely direction is followed until it is
/// clear, and the shortest wins. Between two convex shapes that is the shortest of all.
pub fn depenetration(a: &impl Collider, shift: Vec2, b: &impl Collider) -> Option<Contact> {
    let deepest = overlap(a, shift, b)?;
    let mut best = Contact { depth: f32::MAX, ..deepest };
    for normal in [deepest.normal, Vec2::Y, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y] {
        let depth = distance_out(a, shift, normal, b, best.depth);
        if depth < best.depth {
            best = Contact { normal, depth };
        }
    }
    Some(best)
}

/// How far `a` must go in one direction to be clear. The search stops beyond `limit`.
pub(crate) fn distance_out(
    a: &impl Collider,
    shift: Vec2,
    way: Vec2,
    b: &impl Collider,
    limit: f32,
) -> f32 {
    /// Overlaps this slight are rounding, and must not keep the search going.
    const SLIGHT: f32 = 1.0 / 128.0;
    /// Each step leaves a shape behind for good. This many cross any wall that a stage would have.
    const STEPS: usize = 4096;
    let mut distance = 0.0;
    for _ in 0..STEPS {
        let mut farther = 0.0_f32;
        let slight = if distance == 0.0 { 0.0 } else { SLIGHT };
        pairs(a, shift + way * distance, Vec2::ZERO, b, |mine, shift, theirs, _| {
            if mine.contact(shift, theirs).is_some_and(|contact| contact.depth > slight) {
                // Coming back from beyond the other shape finds where they part.
                let beyond =
                    theirs.extent_along(way) + mine.extent_along(-way) - way.dot(shift) + 1.0;
                let back = mine.cast(shift + way * beyond, -way * beyond, theirs);
                let out = back.map_or(0.0, |impact| beyond * (1.0 - impact.fraction));
                farther = farther.max(out).max(slight);
            }
        });
        distance += farther;
        if farther == 0.0 || distance >= limit {
            break;
        }
    }
    distance
}

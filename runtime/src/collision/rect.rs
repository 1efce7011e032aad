//! Axis-aligned rectangles.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

/// An axis-aligned rectangle. With `y` up, `min` is the bottom left corner and `max` the top right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Whether a point is inside the rectangle or on its edge.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

#[doc(hidden)]
impl Rect {
    /// The rectangle that intersects nothing, and adds nothing to a union.
    pub const EMPTY: Rect = Rect { min: Vec2::MAX, max: Vec2::MIN };

    /// Returns the bounding box of some points.
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Rect {
        let mut bounds = Rect::EMPTY;
        for point in points {
            bounds = bounds.union(Rect { min: point, max: point });
        }
        bounds
    }

    /// Whether the two rectangles overlap or touch.
    #[inline]
    pub fn intersects(self, other: Rect) -> bool {
        // Using `&` leaves one branch that is mostly not taken, instead of four unpredictable ones.
        let overlaps_in_x = (self.min.x <= other.max.x) & (other.min.x <= self.max.x);
        let overlaps_in_y = (self.min.y <= other.max.y) & (other.min.y <= self.max.y);
        overlaps_in_x & overlaps_in_y
    }

    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Returns the bounding box of both rectangles.
    pub fn union(self, other: Rect) -> Rect {
        Rect { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Moves each side outward by `margin`, or inward if that is negative.
    pub fn expanded(self, margin: f32) -> Rect {
        Rect { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn translated(self, offset: Vec2) -> Rect {
        Rect { min: self.min + offset, max: self.max + offset }
    }

    /// Returns the bounding box of all that the rectangle covers as it moves by `motion`.
    pub fn swept(self, motion: Vec2) -> Rect {
        self.union(self.translated(motion))
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the corners counter-clockwise, from the bottom left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }
}

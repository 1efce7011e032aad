//! Boxes with level sides.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

#[doc(hidden)]
impl Rect {
    /// It meets nothing, and adds nothing to a union.
    pub const EMPTY: Rect = Rect { min: Vec2::MAX, max: Vec2::MIN };

    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Rect {
        points.into_iter().fold(Rect::EMPTY, |rect, at| rect.union(Rect { min: at, max: at }))
    }

    /// Whether they overlap or touch.
    #[inline]
    pub fn intersects(self, other: Rect) -> bool {
        // One branch that is mostly not taken is cheaper than four that cannot be foreseen.
        let overlaps =
            |axis: usize| (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis]);
        overlaps(0) & overlaps(1)
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn expanded(self, by: f32) -> Rect {
        Rect { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn translated(self, by: Vec2) -> Rect {
        Rect { min: self.min + by, max: self.max + by }
    }

    /// All that it covers on the way.
    pub fn swept(self, motion: Vec2) -> Rect {
        self.union(self.translated(motion))
    }

    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Counter-clockwise, from the bottom left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }
}

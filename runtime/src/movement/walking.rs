//! Moving along the ground, and staying on it.

use glam::{Vec2, vec2};

use super::body::{Body, Bump, SKIN};
use crate::collision::{self, Shape};

/// A body looks for the floor after at most this many pixels, so that it follows every slope.
const STRIDE: f32 = 4.0;
/// A step up or down of this many pixels is just part of the floor.
const STEP: f32 = 3.0;
/// The rise of the steepest floor, for each pixel along.
const STEEPEST: f32 = 1.2;
/// Feet this near to a floor stand on it.
pub(super) const FOOTING: f32 = 0.25;

/// How a walk ended.
#[derive(Default)]
pub(super) struct Walk {
    pub(super) floor: Option<Bump>,
    pub(super) wall: Option<Bump>,
    pub(super) stopped_at_edge: bool,
    /// The way that was still to go when the floor ran out.
    pub(super) left: f32,
}

impl Body<'_> {
    /// `way` is measured level, so a slope neither slows a body nor speeds it up.
    pub(super) fn walk(&mut self, way: f32, stops_at_edges: bool) -> Walk {
        let strides = (way.abs() / STRIDE).ceil().max(1.0);
        let (stride, mut walk) = (way / strides, Walk::default());
        for taken in 1..=strides as u32 {
            let before = self.position;
            walk.wall = self.stride(stride);
            walk.floor = self.find_floor(STEP + stride.abs() * STEEPEST);
            if walk.floor.is_none() && stops_at_edges {
                let beyond = std::mem::replace(&mut self.position, before);
                walk.floor = self.find_floor(STEP);
                walk.stopped_at_edge = walk.floor.is_some();
                if !walk.stopped_at_edge {
                    self.position = beyond;
                }
            }
            if walk.floor.is_none() {
                walk.left = way - stride * taken as f32;
            }
            if walk.floor.is_none() || walk.wall.is_some() || walk.stopped_at_edge {
                break;
            }
        }
        walk
    }

    /// Goes up any slope or step on the way. Gives the wall that stops it.
    fn stride(&mut self, way: f32) -> Option<Bump> {
        const SLOPES: usize = 4;
        let mut motion = vec2(way, 0.0);
        for _ in (0..SLOPES).filter(|_| way != 0.0) {
            let start = self.position;
            let Some(bump) = self.cast(motion) else {
                self.position += motion;
                break;
            };
            self.position += motion * bump.impact.fraction;
            let (left, normal) = (motion.x * (1.0 - bump.impact.fraction), bump.normal());
            if bump.is_floor() {
                self.rest(&bump);
                motion = vec2(left, -left * normal.x / normal.y);
            } else if self.step_up(left) {
                break;
            } else {
                // Resting against a low ceiling would press the body into the floor.
                match normal.y > -super::MIN_FLOOR_NORMAL_Y {
                    true => self.rest(&bump),
                    false => self.position = start,
                }
                return Some(bump);
            }
        }
        None
    }

    fn step_up(&mut self, way: f32) -> bool {
        let start = self.position;
        let clear = [vec2(0.0, STEP), vec2(way, 0.0)].into_iter().all(|motion| {
            let clear = self.cast(motion).is_none();
            self.position += motion;
            clear
        });
        let up = clear && self.find_floor(STEP).is_some() && self.position.y > start.y + SKIN;
        if !up {
            self.position = start;
        }
        up
    }

    /// Stands on the floor if there is one within `depth` below. So does a body that is wedged
    /// between walls, which would otherwise fall for ever and be unable to jump.
    pub(super) fn find_floor(&mut self, depth: f32) -> Option<Bump> {
        let down = vec2(0.0, -depth - SKIN);
        let first = self.cast(down)?;
        if first.is_floor() {
            self.rest(&first);
            return Some(first);
        }
        let start = self.position;
        self.position += down * first.impact.fraction;
        self.rest(&first);
        let downhill = Vec2::NEG_Y.reject_from_normalized(first.normal()).normalize_or_zero();
        let second = self
            .cast(downhill)
            .filter(|second| second.is_floor() || second.normal().x * first.normal().x < 0.0);
        match second {
            Some(second) => self.rest_in_corner(&first, &second),
            None => self.position = start,
        }
        second
    }

    /// The floor under the middle of a standing body: its slope in degrees, and how far down it is.
    /// A box stands on a slope by one corner, which leaves its middle in the air.
    pub(super) fn floor_under_middle(&self) -> Option<(f32, f32)> {
        let down = vec2(0.0, -self.size.x / 2.0 * STEEPEST - 1.0);
        let from = Shape::point(self.position + vec2(0.0, SKIN));
        let impact = collision::cast(&from, Vec2::ZERO, down, &self.ground)?;
        let sloped = impact.normal.y >= super::MIN_FLOOR_NORMAL_Y && impact.normal.x != 0.0;
        let slope = (-impact.normal.perp()).to_angle().to_degrees();
        sloped.then_some((slope, -down.y * impact.fraction - SKIN))
    }
}

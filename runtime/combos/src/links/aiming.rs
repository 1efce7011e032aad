//! Estimating, from frame data, whether an attack at some tick of a path would reach the victim.
//!
//! The estimates only choose what is worth simulating.

use glam::{Vec2, vec2};
use passframe_runtime::Rect;

use super::path::Frame;
use crate::move_table::KnownMove;

/// Pixels by which an attack may seem to miss and still be tried. Hurtboxes stick out of a fighter's box.
const TOLERANCE: f32 = 7.0;
/// A ground move slides with the fighter's speed for about this many ticks' worth of distance.
const SLIDE_TICKS: f32 = 5.0;
/// The most active frames of one move that are tested.
const MAX_AREAS: usize = 48;

/// How an attack would start.
pub(super) struct Start {
    pub(super) tick: usize,
    pub(super) feet: Vec2,
    pub(super) speed: f32,
    pub(super) facing: f32,
    pub(super) is_grounded: bool,
    /// The frame at which the move starts.
    pub(super) first_frame: u32,
}

/// How an attack is expected to land.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub(super) hit_tick: usize,
    /// How far the hitboxes are from the victim's box at best, in pixels. An overlap is below 0.
    pub(super) miss: f32,
    /// How far the victim is from the attacker along `x` at the hit.
    pub(super) distance: f32,
    /// How high the attacker's feet are at the hit.
    pub(super) height: f32,
}

/// Estimates how a move would land, or returns `None` if it would miss.
pub(super) fn aim(known: &KnownMove, start: &Start, frames: &[Frame]) -> Option<Aim> {
    let mirror = vec2(start.facing, 1.0);
    let mut best: Option<Aim> = None;
    for area in known.summary.areas.iter().take(MAX_AREAS) {
        let Some(delay) = area.frame.checked_sub(start.first_frame) else { continue };
        let hit_tick = start.tick + delay as usize;
        let Some(frame) = frames.get(hit_tick) else { break };
        let bounds = Rect::from_points([area.bounds.min * mirror, area.bounds.max * mirror]);
        let from_start = bounds.translated(start.feet);
        let along_path = bounds.translated(frame.feet - area.feet * mirror);
        let (expected, feet) = if known.keeps_momentum() && !area.is_projectile {
            if frame.is_grounded {
                break;
            }
            (along_path, frame.feet)
        } else if start.is_grounded {
            let slide = Vec2::X * start.speed * SLIDE_TICKS.min(delay as f32 + 1.0);
            (from_start.swept(slide), start.feet + area.feet * mirror + slide)
        } else {
            (from_start.union(along_path), frame.feet)
        };

        let miss = separation(expected, frame.victim_bounds);
        let distance = (frame.victim_bounds.centre().x - feet.x).abs();
        let aim = Aim { hit_tick, miss, distance, height: feet.y };
        match &mut best {
            // The first frame that overlaps is the one that hits.
            Some(best) if best.miss <= 0.0 => best.miss = best.miss.min(miss),
            Some(best) if miss >= best.miss => {}
            _ => best = Some(aim),
        }
    }
    best.filter(|aim| aim.miss <= TOLERANCE)
}

/// Returns the gap between two boxes along the axis on which it is widest.
fn separation(a: Rect, b: Rect) -> f32 {
    (a.min - b.max).max(b.min - a.max).max_element()
}

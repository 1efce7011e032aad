//! Keeping the fighters in view.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::Rect;

use super::Moment;

/// The shape of the view that is framed. A window of another shape shows more, never less.
const SHAPE: Vec2 = vec2(16.0 / 9.0, 1.0);
/// Half of the view's height, in art pixels, at its nearest.
const NEAREST: f32 = 108.0;
/// The share of the way to its target that the view goes on each tick. It backs away faster than it
/// closes in, so that a launched fighter stays in it.
const EASE_IN: f32 = 0.05;
const EASE_OUT: f32 = 0.14;
/// A shake jumps after this many ticks, to a place this much nearer the middle.
const JUMP_TICKS: u8 = 2;
const DYING: f32 = 0.68;

pub(super) struct Camera {
    centre: Vec2,
    half_height: f32,
    /// In art pixels.
    shake: Vec2,
    ticks_to_jump: u8,
}

/// The centre and half height that show every fighter, with room round them and the HUD below, as
/// far as the stage's camera bounds allow.
fn target(now: Moment) -> (Vec2, f32) {
    let stage = &now.simulation.config().stage;
    // The middle of the stage stays in view too, so the way back is always seen.
    let Rect { min, max } = Rect::around(stage.spawn_points.iter().map(|point| point.position));
    let middle = vec2(min.x.midpoint(max.x), min.y);
    let places = now.fighters().map(|fighter| fighter.position() + fighter.launch() * 6.0);
    let wanted = Rect::around(places.chain([middle, middle + vec2(0.0, 25.0)]));

    let Rect { min, max } = stage.camera_bounds;
    let low = (wanted.min - vec2(95.0, 85.0)).max(min).min(max);
    let high = (wanted.max + vec2(95.0, 105.0)).max(min).min(max);
    let widest = ((max - min) / 2.0 / SHAPE).min_element();
    let half_height = ((high - low) / 2.0 / SHAPE).max_element().max(NEAREST).min(widest);
    let half = SHAPE * half_height;
    // However far out it is, the lowest fighter stays above the HUD.
    let centre = low.midpoint(high).min(vec2(f32::MAX, wanted.min.y + half_height * 0.48));
    (centre.max(min + half).min(max - half), half_height)
}

impl Camera {
    pub(super) fn new(now: Moment) -> Camera {
        let (centre, half_height) = target(now);
        Camera { centre, half_height, shake: Vec2::ZERO, ticks_to_jump: 0 }
    }

    pub(super) fn follow(&mut self, now: Moment) {
        let (centre, half_height) = target(now);
        let ease = if half_height > self.half_height { EASE_OUT } else { EASE_IN };
        self.centre = self.centre.lerp(centre, ease);
        self.half_height += (half_height - self.half_height) * ease;
        self.settle();
    }

    fn settle(&mut self) {
        self.ticks_to_jump = self.ticks_to_jump.checked_sub(1).unwrap_or_else(|| {
            // Not quite across, so that no two jumps are along one line.
            let next = Vec2::from_angle(2.6).rotate(self.shake) * DYING;
            self.shake = if next.length() < 0.4 { Vec2::ZERO } else { next };
            JUMP_TICKS - 1
        });
    }

    pub(super) fn shake(&mut self, pixels: f32) {
        if pixels > self.shake.length() {
            (self.shake, self.ticks_to_jump) = (vec2(0.6, 0.8) * pixels.min(12.0), JUMP_TICKS);
        }
    }

    pub(super) fn centre(&self) -> Vec2 {
        self.centre
    }

    /// Art pixels from its centre to its side.
    pub(super) fn reach(&self) -> f32 {
        SHAPE.x * self.half_height
    }

    /// The place on the edge of the view that is nearest to a point, and the way in from there.
    pub(super) fn edge_toward(&self, point: Vec2) -> (Vec2, Vec2) {
        let half = SHAPE * self.half_height;
        let edge = point.clamp(self.centre - half, self.centre + half);
        (edge, (self.centre - edge).normalize_or(Vec2::Y))
    }

    /// From the stage to a window of this size. A shake moves it by whole pixels, so it stays crisp.
    pub(super) fn view(&self, window: Vec2, shakes: bool) -> Affine2 {
        let scale = (window / (2.0 * SHAPE * self.half_height)).min_element();
        let jump = if shakes { (self.shake * scale).round() } else { Vec2::ZERO };
        Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, window / 2.0 + jump)
            * Affine2::from_translation(-self.centre)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shake_holds_each_jump_for_two_ticks_and_dies_away() {
        let mut camera =
            Camera { centre: Vec2::ZERO, half_height: 100.0, shake: Vec2::ZERO, ticks_to_jump: 0 };
        camera.shake(5.0);
        let window = vec2(1280.0, 720.0);
        let jumps = [(); 16].map(|()| {
            camera.settle();
            assert_eq!(camera.view(window, false).translation, window / 2.0);
            camera.view(window, true).translation - window / 2.0
        });
        let pairs = jumps.as_chunks::<2>().0;
        assert!(pairs.iter().all(|[a, b]| a == b && *a == a.round()));
        assert!(pairs.is_sorted_by(|a, b| a[0].length() > b[0].length()));
        assert_eq!((jumps[0], jumps[15]), (vec2(11.0, 14.0), Vec2::ZERO));
    }
}

//! Keeping the fighters in view.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::{EntityView, Rect, WorldView};

use crate::InLevel;

/// The shape of the view that is framed. A window of another shape shows more, never less.
const SHAPE: Vec2 = vec2(16.0 / 9.0, 1.0);
/// Half of the view's height, in art pixels, at its nearest.
const NEAREST: f32 = 108.0;
/// The same in a level, and at its farthest there, where the edge of what is awake must not show.
const LEVEL_NEAREST: f32 = 135.0;
const LEVEL_FARTHEST: f32 = 260.0;
/// The share of the way to its target that the view goes on each tick. It backs away faster than it
/// closes in, so that a launched fighter stays in it.
const EASE_IN: f32 = 0.05;
const EASE_OUT: f32 = 0.14;
/// A shake jumps after this many ticks, to a place this much nearer the middle.
const JUMP_TICKS: u8 = 2;
const DYING: f32 = 0.68;

#[derive(Clone)]
pub(super) struct Camera {
    centre: Vec2,
    half_height: f32,
    /// In art pixels.
    shake: Vec2,
    ticks_to_jump: u8,
}

/// In a level it looks ahead of the players, or shows the whole of the room that they are locked in.
fn target_in_level(now: WorldView) -> Option<(Vec2, f32)> {
    let ahead = |fighter: EntityView| {
        // It rises only part of the way with a jump, so that the floor stays in view.
        let (feet, down) = (fighter.position(), vec2(0.0, -220.0));
        let floor = cast(
            &Shape::point(feet + Vec2::Y),
            Vec2::ZERO,
            down,
            &now.simulation.terrain(now.world),
        );
        let height = floor.map_or(40.0, |floor| -down.y * floor.fraction);
        feet + vec2(
            fighter.facing() * 16.0 + fighter.velocity().x * 14.0,
            35.0 - (0.6 * height).min(85.0),
        )
    };
    now.fighters().next()?;
    let players = Rect::from_points(now.fighters().map(ahead));
    let wanted = match now.room() {
        Some(room) => Rect { min: room.min - vec2(14.0, 52.0), max: room.max + vec2(14.0, -30.0) },
        None => {
            Rect { min: players.min - vec2(130.0, 100.0), max: players.max + vec2(130.0, 100.0) }
        }
    };
    let Rect { min, max } = now.simulation.config().stage.camera_bounds;
    let half_height = (wanted.size() / 2.0 / SHAPE)
        .max_element()
        .clamp(LEVEL_NEAREST, LEVEL_FARTHEST)
        .min(((max - min) / 2.0 / SHAPE).min_element());
    let half = SHAPE * half_height;
    // A room that is too large for the view scrolls.
    let play = (wanted.size() / 2.0 - half).max(Vec2::ZERO);
    let centre = players.centre().max(wanted.centre() - play).min(wanted.centre() + play);
    Some((centre.max(min + half).min(max - half), half_height))
}

/// The centre and half height that show every fighter, with room round them and the HUD below, as
/// far as the stage's camera bounds allow.
fn target(now: WorldView) -> (Vec2, f32) {
    let stage = &now.simulation.config().stage;
    // The middle of the stage stays in view too, so the way back is always seen.
    let Rect { min, max } =
        Rect::from_points(stage.spawn_points.iter().map(|point| point.position));
    let middle = vec2(min.x.midpoint(max.x), min.y);
    let places = now.fighters().map(|fighter| fighter.position() + fighter.launch() * 6.0);
    let wanted = Rect::from_points(places.chain([middle, middle + vec2(0.0, 25.0)]));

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
    pub(super) fn new(now: WorldView) -> Camera {
        let (centre, half_height) =
            now.level().and_then(|_| target_in_level(now)).unwrap_or_else(|| target(now));
        Camera { centre, half_height, shake: Vec2::ZERO, ticks_to_jump: 0 }
    }

    pub(super) fn follow(&mut self, now: WorldView) {
        let (centre, half_height) = match now.level() {
            Some(_) => target_in_level(now).unwrap_or((self.centre, self.half_height)),
            None => target(now),
        };
        let ease = match now.level() {
            // It cuts to a checkpoint, and does not race back over the level.
            Some(_) if centre.distance(self.centre) > 2.0 * self.reach() => 1.0,
            Some(_) => EASE_IN.midpoint(EASE_OUT),
            None if half_height > self.half_height => EASE_OUT,
            None => EASE_IN,
        };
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

    pub(super) fn stand_as(&mut self, other: &Camera) {
        (self.centre, self.half_height) = (other.centre, other.half_height);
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

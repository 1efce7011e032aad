//! The camera, which eases toward a target, shakes, and zooms in on an entity. The game mode
//! chooses the target.
//!
//! An art pixel is the unit of length on the stage, which has y up.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Handle, Rect, WorldView};

use crate::envelope::Envelope;

/// The width and height of the framed area, for a height of 1. A window of another aspect ratio shows
/// more than the framed area, never less.
const ASPECT: Vec2 = vec2(16.0 / 9.0, 1.0);

/// The ticks for which a shake holds each offset.
const SHAKE_HOLD_TICKS: u8 = 2;
/// The length of each of a shake's offsets, as a fraction of the one before.
const SHAKE_DECAY: f32 = 0.68;
/// The angle from one of a shake's offsets to the next. It is less than half a turn, so that no two
/// offsets lie on one line.
pub(crate) const SHAKE_TURN_RADIANS: f32 = 2.6;
const FIRST_SHAKE_DIRECTION: Vec2 = vec2(0.6, 0.8);
/// A shake stops once it is smaller than this, in art pixels.
const MIN_SHAKE_PIXELS: f32 = 0.4;
const MAX_SHAKE_PIXELS: f32 = 12.0;
/// How long a zoom takes to move in, and to move out.
const ZOOM_FADE_TICKS: f32 = 10.0;

/// An area of the stage that the camera shows or aims to show, in art pixels.
#[derive(Clone, Copy)]
pub(crate) struct Framing {
    pub(crate) centre: Vec2,
    pub(crate) half_height: f32,
}

impl Framing {
    /// Returns the half height of the smallest framing that contains an area of this size.
    pub(crate) fn half_height_around(size: Vec2) -> f32 {
        (size / 2.0 / ASPECT).max_element()
    }

    /// Returns the half height of the largest framing that fits inside an area of this size.
    pub(crate) fn half_height_inside(size: Vec2) -> f32 {
        (size / 2.0 / ASPECT).min_element()
    }

    pub(crate) fn half_size(self) -> Vec2 {
        ASPECT * self.half_height
    }

    /// Moves the framing so that it shows nothing outside `bounds`.
    pub(crate) fn kept_inside(self, bounds: Rect) -> Framing {
        let half_size = self.half_size();
        let centre = self.centre.max(bounds.min + half_size).min(bounds.max - half_size);
        Framing { centre, ..self }
    }

    /// Moves a point that is out of view to the nearest point on the edge of the view.
    pub(crate) fn clamp_point(self, point: Vec2) -> Vec2 {
        point.clamp(self.centre - self.half_size(), self.centre + self.half_size())
    }
}

#[derive(Clone)]
pub(crate) struct Camera {
    pub(crate) framing: Framing,
    /// The displacement of the picture, in art pixels with y down.
    shake_offset: Vec2,
    /// The further ticks for which the shake holds its offset.
    shake_hold_ticks: u8,
    zoom: Option<Zoom>,
}

/// A script's close-up of an entity. It changes only the picture, so `framing` carries on under it.
#[derive(Clone, Copy)]
struct Zoom {
    subject: Handle,
    /// The middle of the subject's body, as it was last seen.
    focus: Vec2,
    scale: f32,
    /// How far the picture has moved in, from 0 to 1.
    progress: Envelope,
}

impl Camera {
    pub(crate) fn new(framing: Framing) -> Camera {
        Camera { framing, shake_offset: Vec2::ZERO, shake_hold_ticks: 0, zoom: None }
    }

    /// Advances by one tick, in which the camera goes the fraction `easing` of the way to `target`.
    pub(crate) fn update(&mut self, target: Framing, easing: f32) {
        let framing = &mut self.framing;
        framing.centre = framing.centre.lerp(target.centre, easing);
        framing.half_height += (target.half_height - framing.half_height) * easing;
        self.update_shake();
    }

    /// Starts a shake of this size in art pixels, unless a stronger one is under way.
    pub(crate) fn shake(&mut self, pixels: f32) {
        if pixels > self.shake_offset.length() {
            self.shake_offset = FIRST_SHAKE_DIRECTION * pixels.min(MAX_SHAKE_PIXELS);
            self.shake_hold_ticks = SHAKE_HOLD_TICKS;
        }
    }

    /// Magnifies the picture by `scale` for a time, with an entity in the middle.
    pub(crate) fn zoom_in(&mut self, subject: Handle, scale: f32, ticks: f32) {
        let mut progress = self.zoom.map(|zoom| zoom.progress).unwrap_or_default();
        progress.start(1.0, ticks, ZOOM_FADE_TICKS);
        self.zoom = Some(Zoom { subject, focus: self.framing.centre, scale, progress });
    }

    /// Advances the zoom by one tick, and keeps it on its subject.
    pub(crate) fn update_zoom(&mut self, view: WorldView) {
        let Some(zoom) = &mut self.zoom else { return };
        zoom.progress.update();
        if let Some(subject) = view.find(zoom.subject) {
            zoom.focus = subject.bounds().centre();
        }
    }

    fn zoomed_framing(&self) -> Framing {
        let Some(zoom) = self.zoom else { return self.framing };
        let level = zoom.progress.level();
        // This is the smoothstep curve, which starts and stops gently.
        let fraction = level * level * (3.0 - 2.0 * level);
        Framing {
            centre: self.framing.centre.lerp(zoom.focus, fraction),
            half_height: self.framing.half_height * (1.0 - fraction + fraction / zoom.scale),
        }
    }

    fn update_shake(&mut self) {
        if self.shake_hold_ticks > 0 {
            self.shake_hold_ticks -= 1;
            return;
        }
        let offset = Vec2::from_angle(SHAKE_TURN_RADIANS).rotate(self.shake_offset) * SHAKE_DECAY;
        self.shake_offset = if offset.length() < MIN_SHAKE_PIXELS { Vec2::ZERO } else { offset };
        // This tick is the first of the new offset's hold.
        self.shake_hold_ticks = SHAKE_HOLD_TICKS - 1;
    }

    /// Returns the transform from the stage to the pixels of a window. A shake moves the picture by
    /// whole pixels, so that it stays crisp. The option that turns shaking off turns zooms off too,
    /// since both are sudden motion.
    pub(crate) fn stage_to_window(&self, window_size: Vec2, is_shake_enabled: bool) -> Affine2 {
        let framing = if is_shake_enabled { self.zoomed_framing() } else { self.framing };
        let scale = (window_size / (2.0 * ASPECT * framing.half_height)).min_element();
        let shake = if is_shake_enabled { (self.shake_offset * scale).round() } else { Vec2::ZERO };
        Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, window_size / 2.0 + shake)
            * Affine2::from_translation(-framing.centre)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shake_holds_each_offset_for_two_ticks_and_dies_away() {
        let window_size = vec2(1280.0, 720.0);
        let mut camera = Camera::new(Framing { centre: Vec2::ZERO, half_height: 100.0 });
        camera.shake(5.0);
        let mut offsets = Vec::new();
        for _ in 0..16 {
            camera.update_shake();
            assert_eq!(camera.stage_to_window(window_size, false).translation, window_size / 2.0);
            offsets.push(camera.stage_to_window(window_size, true).translation - window_size / 2.0);
        }
        let (pairs, _) = offsets.as_chunks::<2>();
        assert!(pairs.iter().all(|[first, second]| first == second && *first == first.round()));
        assert!(pairs.is_sorted_by(|[earlier, _], [later, _]| earlier.length() > later.length()));
        // The first offset is (3, 4) art pixels, at 3.6 window pixels to each.
        assert_eq!(offsets[0], vec2(11.0, 14.0));
        assert_eq!(offsets[15], Vec2::ZERO);
    }
}

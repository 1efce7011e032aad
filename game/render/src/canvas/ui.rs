//! UI space, the fixed resolution that menus are laid out in, and the helpers that menus share.

use glam::{Affine2, Vec2, vec2};

use super::{Canvas, SLANT};
use crate::color::{Color, INK, WithAlpha};

/// The size of UI space, which has y down. UI space is scaled to fit the window, and is centred in a
/// window of another aspect ratio.
pub const UI_SIZE: Vec2 = vec2(1280.0, 720.0);

impl Canvas {
    /// Darkens all that has been drawn in the window by `amount`, from 0 to 1.
    pub fn dim_window(&mut self, amount: f32) {
        if amount > 0.0 {
            let saved_transform = std::mem::replace(&mut self.transform, Affine2::IDENTITY);
            self.gradient(Vec2::ZERO, self.size, [INK.with_alpha(amount); 2]);
            self.transform = saved_transform;
        }
    }

    /// Makes UI space the local space.
    pub fn begin_ui(&mut self) {
        let scale = self.ui_scale();
        let margin = (self.size - UI_SIZE * scale) / 2.0;
        self.transform = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, margin);
    }

    /// Converts a point in window pixels to UI space.
    pub fn window_to_ui(&self, point: Vec2) -> Vec2 {
        (point - self.size / 2.0) / self.ui_scale() + UI_SIZE / 2.0
    }

    /// Returns the number of window pixels in one unit of UI space.
    pub(crate) fn ui_scale(&self) -> f32 {
        (self.size / UI_SIZE).min_element()
    }

    /// Runs `draw` in a local space whose origin is moved to `offset`.
    pub fn with_offset(&mut self, offset: Vec2, draw: impl FnOnce(&mut Canvas)) {
        self.with_origin(offset, 1.0, draw);
    }

    /// Runs `draw` in a local space that is moved to `origin` and scaled about that point.
    pub fn with_origin(&mut self, origin: Vec2, scale: f32, draw: impl FnOnce(&mut Canvas)) {
        let saved_transform = self.transform;
        self.transform *= Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, origin);
        draw(self);
        self.transform = saved_transform;
    }

    /// Draws a box that leans as italic text does, grown by `rounding` as a [`Canvas::polygon`] is.
    pub fn slanted_box(&mut self, centre: Vec2, half_size: Vec2, rounding: f32, color: Color) {
        let corner = |x: f32, y: f32| {
            centre + vec2(x * half_size.x - y * half_size.y * SLANT, y * half_size.y)
        };
        let corners = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
        self.polygon(&corners, rounding, color);
    }
}

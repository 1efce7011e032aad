//! Parallax scrolling for backdrops.
//!
//! A landscape is drawn in *layer space*, which has y up. With the camera at the stage's origin, the
//! origin of every layer is at the middle of the window's bottom edge.

use glam::{Affine2, Vec2, vec2};

use crate::canvas::Canvas;

/// The height of the window in layer space.
pub(super) const LAYER_HEIGHT: f32 = 360.0;
/// Half the width of a layer, which is more than any window shows of it.
pub(super) const LAYER_HALF_WIDTH: f32 = 620.0;
/// The bottom of a layer, which is lower than any window shows of it.
pub(super) const LAYER_BOTTOM: f32 = -90.0;
/// A very wide window zooms in, so that it shows no more of a layer's width than this.
const MAX_VISIBLE_WIDTH: f32 = 900.0;

/// Where a landscape is seen from, and when.
#[derive(Clone, Copy)]
pub(super) struct Parallax {
    /// The camera's position on the stage, in art pixels.
    pub(super) viewpoint: Vec2,
    pub(super) seconds: f32,
}

impl Parallax {
    /// Puts the canvas in the space of a layer that scrolls `scroll_factor` times as far as the camera
    /// moves. The factor must be at most a quarter, or the layer's edge could show.
    pub(super) fn begin_layer(self, canvas: &mut Canvas, scroll_factor: f32) {
        let size = canvas.size();
        let scale = (size.y / LAYER_HEIGHT).max(size.x / MAX_VISIBLE_WIDTH);
        let bottom_middle = size * vec2(0.5, 1.0);
        canvas.transform =
            Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, bottom_middle)
                * Affine2::from_translation(-self.viewpoint * scroll_factor);
    }

    /// Returns the x of something that drifts at `speed` units a second, and wraps round the layer.
    pub(super) fn drifted_x(self, start_x: f32, speed: f32) -> f32 {
        let from_left_edge = start_x + self.seconds * speed + LAYER_HALF_WIDTH;
        from_left_edge.rem_euclid(2.0 * LAYER_HALF_WIDTH) - LAYER_HALF_WIDTH
    }
}

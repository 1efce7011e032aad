//! Keeping the fighters in view.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Rect, Simulation, World};

/// The shape of the view that is framed. A window of another shape shows more, never less.
const SHAPE: Vec2 = vec2(16.0 / 9.0, 1.0);
/// Half of the view's height, in art pixels, at its nearest.
const NEAREST: f32 = 125.0;
/// The share of the way to its target that the view goes on each tick.
const EASE: f32 = 0.07;

pub(super) struct Camera {
    centre: Vec2,
    half_height: f32,
    /// In art pixels. It changes sign on each tick as it dies away.
    shake: f32,
}

/// The centre and half height that show every fighter, with room round them and the HUD below, as
/// far as the stage's camera bounds allow.
fn target(simulation: &Simulation, world: &World) -> (Vec2, f32) {
    let stage = &simulation.config().stage;
    let fighters =
        (0..simulation.config().players.len()).filter_map(|port| simulation.fighter(world, port));
    // The middle of the stage stays in view too, so the way back is always seen.
    let starts = stage.spawn_points.iter().map(|point| point.position);
    let Rect { min, max } = Rect::around(starts);
    let middle = vec2(min.x.midpoint(max.x), min.y);
    let (mut low, mut high) = (middle, middle + vec2(0.0, 70.0));
    for fighter in fighters {
        (low, high) = (low.min(fighter.position()), high.max(fighter.position()));
    }
    let Rect { min, max } = stage.camera_bounds;
    let low = (low - vec2(110.0, 85.0)).clamp(min, max);
    let high = (high + vec2(110.0, 120.0)).clamp(min, max);
    let widest = ((max - min) / 2.0 / SHAPE).min_element();
    let half_height = ((high - low) / 2.0 / SHAPE).max_element().max(NEAREST).min(widest);
    let half = SHAPE * half_height;
    (low.midpoint(high).max(min + half).min(max - half), half_height)
}

impl Camera {
    pub(super) fn new(simulation: &Simulation, world: &World) -> Camera {
        let (centre, half_height) = target(simulation, world);
        Camera { centre, half_height, shake: 0.0 }
    }

    pub(super) fn follow(&mut self, simulation: &Simulation, world: &World) {
        let (centre, half_height) = target(simulation, world);
        self.centre = self.centre.lerp(centre, EASE);
        self.half_height += (half_height - self.half_height) * EASE;
        self.shake *= -0.8;
    }

    pub(super) fn shake(&mut self, pixels: f32) {
        self.shake = self.shake.abs().max(pixels.min(8.0));
    }

    pub(super) fn centre(&self) -> Vec2 {
        self.centre
    }

    /// The place on the edge of the view that is nearest to a point, and the way in from there.
    pub(super) fn edge_toward(&self, point: Vec2) -> (Vec2, Vec2) {
        let half = SHAPE * self.half_height;
        let edge = point.clamp(self.centre - half, self.centre + half);
        (edge, (self.centre - edge).normalize_or(Vec2::Y))
    }

    /// From the stage to a window of this size.
    pub(super) fn view(&self, window: Vec2) -> Affine2 {
        let scale = (window / (2.0 * SHAPE * self.half_height)).min_element();
        Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, window / 2.0)
            * Affine2::from_translation(vec2(0.4, 1.0) * self.shake - self.centre)
    }
}

//! Keeping the fighters in view.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Simulation, World};

/// The shape of the view that is framed. A window of another shape shows more, never less.
const SHAPE: Vec2 = vec2(16.0 / 9.0, 1.0);
/// Half of the view's height, in art pixels, at its nearest and its farthest.
const ZOOM: (f32, f32) = (125.0, 290.0);
/// The share of the way to its target that the view goes on each tick.
const EASE: f32 = 0.07;

pub(super) struct Camera {
    centre: Vec2,
    half_height: f32,
    /// In art pixels. It changes sign on each tick as it dies away.
    shake: f32,
}

/// The centre and half height that show every fighter, with room round them and the HUD below.
fn target(simulation: &Simulation, world: &World) -> (Vec2, f32) {
    let zone = simulation.config().stage.blast_zone;
    let fighters =
        (0..simulation.config().players.len()).filter_map(|port| simulation.fighter(world, port));
    // The middle of the stage stays in view too, so the way back is always seen.
    let (mut low, mut high) = (vec2(0.0, 0.0), vec2(0.0, 70.0));
    for fighter in fighters {
        let feet = fighter.position().clamp(zone.min * 0.7, zone.max * 0.7);
        (low, high) = (low.min(feet), high.max(feet));
    }
    let (low, high) = (low - vec2(110.0, 85.0), high + vec2(110.0, 120.0));
    ((low + high) / 2.0, ((high - low) / 2.0 / SHAPE).max_element().clamp(ZOOM.0, ZOOM.1))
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

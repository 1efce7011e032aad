//! Converting Rivals' distances and speeds to ours. Both games run at 60 frames a second.

use glam::{DVec2, dvec2};

/// The art pixels in one of Rivals' pixels. Rivals draws pixel art at twice its size.
pub(super) const DISTANCE_SCALE: f64 = 0.5;

/// The scale of a fighter's vertical speeds and gravity. Our platforms are about half as high again
/// as Rivals' would be at [`DISTANCE_SCALE`]. Scaling both keeps each jump's length in frames.
pub(super) const JUMP_SCALE: f64 = 0.75;

/// Converts an offset or a projectile's velocity, whose `y` points down in Rivals.
pub(super) fn convert_vector(vector: DVec2) -> DVec2 {
    vector * dvec2(DISTANCE_SCALE, -DISTANCE_SCALE)
}

/// Converts an animation's rate, in pictures a frame, to the ticks that each cel lasts.
pub(super) fn ticks_per_cel(rate: f64) -> f64 {
    const SLOWEST_TICKS: f64 = 60.0;
    rate.recip().clamp(1.0, SLOWEST_TICKS)
}

//! The decorations, and the wind, that more than one terrain style has.
//!
//! Lengths are in art pixels, the stage's unit, with y up. Floors and ceilings come cut into short
//! pieces, each with its own fixed random numbers.

use glam::{Vec2, vec2};

use crate::canvas::Canvas;
use crate::color::Color;
use crate::scenery::terrain_mesh::Edge;

/// Returns how far the wind bends plants at a position, from -1 to 1.
pub(super) fn wind(position: Vec2, tick: u32) -> f32 {
    (tick as f32 * 0.045 - position.x * 0.03).sin()
}

/// Hangs a spike of rock behind one in three pieces of ceiling. The spikes are meant to look farther
/// back than the terrain, so their colours should be hazier.
pub(super) fn draw_stalactites(canvas: &mut Canvas, ceilings: &[Edge], shaded: Color, lit: Color) {
    for ceiling in ceilings {
        let mut rng = ceiling.rng();
        if rng.u8(..3) != 0 {
            continue;
        }
        let top = ceiling.middle() + vec2(0.0, 9.0);
        let half_width = vec2(7.0 + rng.f32() * 4.0, 0.0);
        let length = 17.0 + rng.f32() * 20.0;
        let tip = top + vec2(rng.f32() * 4.0 - 2.0, -length);
        canvas.polygon(&[top - half_width, top + half_width, tip], 1.5, shaded);
        canvas.polygon(&[top + half_width * 0.3, top + half_width, tip], 1.5, lit);
    }
}

//! The parts that every kind of player panel has: a portrait and a meter.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down.

use glam::Vec2;
use passframe_runtime::{EntityView, well_known};

use super::HudContext;
use crate::canvas::Canvas;
use crate::color::{Color, GOLD, INK, SHADE, WHITE, WithAlpha, rgb};

const METER_WIDTH: f32 = 170.0;
const FULL_METER_COLOR: Color = rgb(0x8ff0ff);

/// Draws the disc behind a portrait: an outline, a light ring and a dark middle in a player's colour.
pub(super) fn draw_badge(canvas: &mut Canvas, centre: Vec2, radii: [f32; 3], color: Color) {
    let [outline_radius, ring_radius, inner_radius] = radii;
    canvas.circle(centre, outline_radius, INK);
    canvas.circle(centre, ring_radius, color.lerp(WHITE, 0.25));
    canvas.circle(centre, inner_radius, color * SHADE);
}

/// Draws a fighter's icon in a square, in the fighter's current colours.
pub(super) fn draw_portrait(
    canvas: &mut Canvas,
    context: &HudContext,
    fighter: EntityView,
    centre: Vec2,
    side: f32,
) {
    let HudContext { view, effects, .. } = *context;
    let figure = effects.figure(view, fighter);
    figure.draw_picture(
        canvas,
        &effects.art,
        [well_known::ICON, well_known::PORTRAIT],
        centre,
        side,
    );
}

/// Draws a bar for a fighter's variable `meter`, which goes from 0 to 1, if the fighter has one.
pub(super) fn draw_meter(canvas: &mut Canvas, fighter: EntityView, left_end: Vec2) {
    let Some(fill) = fighter.number(well_known::METER) else { return };
    canvas.line(left_end, left_end + Vec2::X * METER_WIDTH, 7.0, INK.with_alpha(0.88));
    if fill > 0.0 {
        let color = if fill >= 1.0 { FULL_METER_COLOR } else { GOLD };
        canvas.line(left_end, left_end + Vec2::X * METER_WIDTH * fill.min(1.0), 4.0, color);
    }
}

//! Player markers: a tag over each visible fighter, and a bubble on the edge of the screen for each
//! fighter that is out of view.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down.

use glam::{Vec2, vec2};
use passframe_runtime::EntityView;

use super::HudContext;
use crate::canvas::{Canvas, TextStyle};
use crate::color::{Color, INK, WHITE, player_color, rgb};
use crate::palette::ColorScheme;

/// The height of a tag above its fighter, in art pixels.
const TAG_HEIGHT: f32 = 17.0;
/// The distance from the edge of the screen to the centre of a bubble, in HUD space.
const BUBBLE_INSET: f32 = 62.0;

pub(crate) fn draw(canvas: &mut Canvas, context: &HudContext) {
    for fighter in context.view.fighters().filter(|fighter| !fighter.hidden()) {
        let color = player_color(ColorScheme::of_entity(fighter).color);
        let position = context.stage_to_hud.transform_point2(fighter.bounds().centre());
        let is_on_screen = position == position.clamp(Vec2::ZERO, context.size);
        if is_on_screen {
            draw_tag(canvas, context, fighter, color);
        } else {
            draw_bubble(canvas, context, fighter, position, color);
        }
    }
}

/// Draws the player's number, and an arrow that points down at the fighter.
fn draw_tag(canvas: &mut Canvas, context: &HudContext, fighter: EntityView, color: Color) {
    let bounds = fighter.bounds();
    let above_head = bounds.centre().with_y(bounds.max.y + TAG_HEIGHT);
    let tip = context.stage_to_hud.transform_point2(above_head);
    draw_arrow(canvas, tip - vec2(0.0, 6.0), Vec2::Y, color);

    let player = &context.view.simulation.config().players[fighter.port()];
    let label = format!("P{}", u32::from(player.number) + 1);
    let style = TextStyle::centred(13.0, color.lerp(WHITE, 0.3)).bold_italic();
    canvas.text(&label, tip - vec2(1.0, 14.0), style);
}

/// Draws a fighter in a bubble that points to its true position. The farther out the fighter is, the
/// smaller it is drawn.
fn draw_bubble(
    canvas: &mut Canvas,
    context: &HudContext,
    fighter: EntityView,
    true_position: Vec2,
    color: Color,
) {
    let centre = true_position.clamp(Vec2::splat(BUBBLE_INSET), context.size - BUBBLE_INSET);
    let direction = (true_position - centre).normalize_or_zero();
    draw_arrow(canvas, centre + direction * 48.0, direction * 1.6, color);
    canvas.circle(centre, 45.0, INK);
    canvas.circle(centre, 42.0, color);
    canvas.circle(centre, 37.0, rgb(0xfff3dc));

    let side = 62.0 - (true_position.distance(centre) / 18.0).min(28.0);
    let figure = context.effects.figure(context.view, fighter);
    figure.draw_in_square(canvas, &context.effects.art, centre, side);
}

/// Draws an outlined arrowhead, whose size grows with the length of `direction`.
fn draw_arrow(canvas: &mut Canvas, base: Vec2, direction: Vec2, color: Color) {
    let half_base = direction.perp() * 5.0;
    let corners = [base + direction * 6.0, base + half_base, base - half_base];
    canvas.polygon(&corners, 2.6, INK);
    canvas.polygon(&corners, 0.6, color);
}

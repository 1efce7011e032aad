//! Health bars: one with a portrait and a name for each player, and a wide one for a boss.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down. A port is a player's index in the match.

use glam::{Vec2, vec2};
use passframe_runtime::{EntityView, WorldView, well_known};

use super::widgets::{draw_badge, draw_meter, draw_portrait};
use super::{HudContext, script_rows};
use crate::canvas::{Canvas, TextStyle};
use crate::color::{Color, GOLD, INK, WHITE, WithAlpha, player_color, rgb};

const PLAYER_BAR_WIDTH: f32 = 200.0;
const BOSS_BAR_WIDTH: f32 = 560.0;
/// A player's bar turns red when less than this fraction of it is left.
const LOW_HEALTH: f32 = 0.3;

const HEALTH_COLOR: Color = rgb(0x5fdc7a);
const LOW_HEALTH_COLOR: Color = rgb(0xff5a4a);
const BOSS_HEALTH_COLOR: Color = rgb(0xff8a3c);
const EMPTY_BAR_COLOR: Color = rgb(0x453a6b);

/// Draws the players' bars along the bottom of the screen, from the left.
pub(crate) fn draw_players(canvas: &mut Canvas, context: &HudContext) {
    for port in 0..context.view.player_count() {
        draw_player(canvas, context, port);
    }
}

fn draw_player(canvas: &mut Canvas, context: &HudContext, port: usize) {
    let view = context.view;
    let config = view.simulation.config();
    let player = &config.players[port];
    let fighter = view.simulation.fighter(view.world, port);
    let shake = context.hit_shake(port);
    let badge_centre = vec2(58.0 + 340.0 * port as f32, context.size.y - 56.0)
        + context.shake_offset(6.0 * shake * shake);

    let health = fighter.map_or(0.0, |fighter| 1.0 - fighter.percent() / config.rules.health);
    let bar_color = if health < LOW_HEALTH { LOW_HEALTH_COLOR } else { HEALTH_COLOR };
    draw_bar(canvas, badge_centre + vec2(52.0, 14.0), PLAYER_BAR_WIDTH, health, bar_color);

    let badge_radii = [40.0, 36.5, 32.5];
    draw_badge(canvas, badge_centre, badge_radii, player_color(player.color()));
    if let Some(fighter) = fighter {
        let side = 72.0;
        draw_portrait(canvas, context, fighter, badge_centre - 2.0, side);
        draw_meter(canvas, fighter, badge_centre + vec2(50.0, 35.0));
    }

    let label = match fighter {
        Some(fighter) => view.simulation.program().kind_name(fighter.kind()),
        None => "Back soon",
    };
    let style = TextStyle::left(15.0, WHITE).bold_italic().max_width(190.0);
    canvas.text(label, badge_centre + vec2(50.0, -8.0), style);
    script_rows::draw(canvas, context, port, badge_centre + vec2(54.0, -38.0));
}

/// Draws the boss's name and bar at the top of the screen, if there is a boss.
pub(crate) fn draw_boss(canvas: &mut Canvas, context: &HudContext) {
    let Some((boss, health)) = find_boss(context.view) else { return };
    let middle = context.size.x / 2.0;
    let left_end = vec2(middle - BOSS_BAR_WIDTH / 2.0, 58.0);
    draw_bar(canvas, left_end, BOSS_BAR_WIDTH, health, BOSS_HEALTH_COLOR);

    let name = context.view.simulation.program().kind_name(boss.kind());
    let style = TextStyle::centred(18.0, GOLD).bold_italic().max_width(500.0);
    canvas.text(name, vec2(middle, 38.0), style);
}

/// Finds the boss, and the fraction of its health that is left. The boss is the first entity that
/// belongs to no player and whose script has a variable `meter`, which holds that fraction.
fn find_boss(view: WorldView<'_>) -> Option<(EntityView<'_>, f32)> {
    view.entities()
        .filter(|entity| entity.player().is_none())
        .find_map(|entity| Some((entity, entity.number(well_known::METER)?)))
}

/// Draws an outlined bar that is filled from the left by the fraction `fill`.
fn draw_bar(canvas: &mut Canvas, left_end: Vec2, width: f32, fill: f32, color: Color) {
    let right_end = left_end + Vec2::X * width;
    canvas.line(left_end, right_end, 11.0, INK);
    canvas.line(left_end, right_end, 7.5, EMPTY_BAR_COLOR);
    if fill > 0.0 {
        let filled_width = width * fill.min(1.0);
        canvas.line(left_end, left_end + Vec2::X * filled_width, 7.5, color);
        let highlight_start = left_end - Vec2::Y * 3.5;
        let highlight_end = left_end + vec2(filled_width, -3.5);
        canvas.line(highlight_start, highlight_end, 1.6, WHITE.with_alpha(0.45));
    }
}

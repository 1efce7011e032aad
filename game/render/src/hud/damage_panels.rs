//! A row of panels with each player's portrait, name, damage, and stocks or score.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down. A port is a player's index in the match.

use glam::{Vec2, vec2};
use passframe_runtime::{WorldView, well_known};

use super::widgets::{draw_badge, draw_meter, draw_portrait};
use super::{HudContext, script_rows};
use crate::canvas::{Canvas, TextStyle};
use crate::color::{Color, GOLD, INK, WHITE, WithAlpha, player_color, rgb};

/// More stocks than this are shown as one icon and a number.
const MAX_STOCK_ICONS: u8 = 5;
const MAX_SHOWN_PERCENT: f32 = 999.0;
/// The damage goes through these colours as it rises.
const DAMAGE_COLORS: [Color; 4] = [WHITE, GOLD, rgb(0xff8a3c), rgb(0xf03a3a)];
const PERCENT_PER_DAMAGE_COLOR: f32 = 45.0;

pub(crate) fn draw(canvas: &mut Canvas, context: &HudContext) {
    // All the shapes come before all the text, which keeps the draw calls few.
    let ports = 0..context.view.player_count();
    for port in ports.clone() {
        draw_shapes(canvas, context, port);
    }
    for port in ports {
        draw_name_and_count(canvas, context, port);
        draw_damage(canvas, context, port);
        draw_script_rows(canvas, context, port);
    }
}

/// Draws the rows that scripts ask for, above the panel and the bar of any variable `meter`.
fn draw_script_rows(canvas: &mut Canvas, context: &HudContext, port: usize) {
    let fighter = context.view.simulation.fighter(context.view.world, port);
    let has_meter = fighter.is_some_and(|fighter| fighter.number(well_known::METER).is_some());
    let offset = vec2(-46.0, if has_meter { -62.0 } else { -45.0 });
    script_rows::draw(canvas, context, port, panel_centre(context, port) + offset);
}

fn panel_centre(context: &HudContext, port: usize) -> Vec2 {
    let player_count = context.view.player_count();
    let middle_port = (player_count as f32 - 1.0) / 2.0;
    let pitch = if player_count > 2 { 316.0 } else { 420.0 };
    vec2(context.size.x / 2.0 + (port as f32 - middle_port) * pitch + 6.0, context.size.y - 58.0)
}

/// Whether stocks decide the match. They do in sudden death, whatever the rules.
fn uses_stocks(view: WorldView) -> bool {
    view.simulation.config().rules.stocks > 0 || view.world.sudden_death().is_some()
}

fn draw_shapes(canvas: &mut Canvas, context: &HudContext, port: usize) {
    let view = context.view;
    let centre = panel_centre(context, port);
    let color = player_color(view.simulation.config().players[port].color());

    // The panel is a dark plate with a stripe of the player's colour along its bottom.
    canvas.slanted_box(centre + vec2(6.0, 3.0), vec2(122.0, 25.0), 11.0, INK.with_alpha(0.88));
    canvas.slanted_box(centre + vec2(18.0, 31.0), vec2(104.0, 0.5), 2.5, color);

    let badge_centre = centre - vec2(104.0, 2.0);
    let badge_radii = [46.0, 42.0, 37.5];
    draw_badge(canvas, badge_centre, badge_radii, color);
    if let Some(fighter) = view.simulation.fighter(view.world, port) {
        let side = 84.0;
        draw_portrait(canvas, context, fighter, badge_centre - vec2(3.0, 2.0), side);
        draw_meter(canvas, fighter, centre + vec2(-46.0, -42.0));
    }

    if uses_stocks(view) {
        let stocks = view.simulation.stocks(view.world, port);
        let icon_count = if stocks > MAX_STOCK_ICONS { 1 } else { stocks };
        for index in 0..icon_count {
            let icon_centre = centre + vec2(-42.0 + 16.0 * f32::from(index), 14.0);
            canvas.circle(icon_centre, 6.5, color);
            canvas.circle(icon_centre + vec2(1.6, -2.0), 2.3, WHITE.with_alpha(0.75));
        }
    }
}

/// Draws the fighter's name. Under it goes the score of a timed match, or a large count of stocks.
fn draw_name_and_count(canvas: &mut Canvas, context: &HudContext, port: usize) {
    let view = context.view;
    let config = view.simulation.config();
    let centre = panel_centre(context, port);
    // A fighter who has transformed goes by the name of the new form.
    let fighter = view.simulation.fighter(view.world, port);
    let kind = fighter.map_or(config.players[port].fighter, |fighter| fighter.kind());
    let name = view.simulation.program().kind_name(kind);
    canvas.text(name, centre + vec2(-46.0, -6.0), TextStyle::left(14.0, WHITE).max_width(74.0));

    let stocks = view.simulation.stocks(view.world, port);
    if config.rules.time_limit > 0 && !uses_stocks(view) {
        let score = view.simulation.score(view.world, port);
        let points = format!("{:+}", i64::from(score.kos) - i64::from(score.falls));
        canvas.text(&points, centre + vec2(-46.0, 21.0), TextStyle::left(16.0, GOLD).bold_italic());
    } else if stocks > MAX_STOCK_ICONS {
        let count = format!("×{stocks}");
        canvas.text(&count, centre + vec2(-28.0, 20.0), TextStyle::left(12.0, WHITE));
    }
}

/// Draws the damage, which swells, reddens and shakes after a hit.
fn draw_damage(canvas: &mut Canvas, context: &HudContext, port: usize) {
    let view = context.view;
    let centre = panel_centre(context, port);
    let Some(fighter) = view.simulation.fighter(view.world, port) else {
        let style = TextStyle::right(26.0, rgb(0x8d87a8)).bold_italic();
        canvas.text("OUT", centre + vec2(108.0, 15.0), style);
        return;
    };
    let percent = fighter.percent().clamp(0.0, MAX_SHOWN_PERCENT);
    let shake = context.hit_shake(port).powi(2);
    let position = centre + vec2(104.0, 17.0) + context.shake_offset(7.0 * shake);
    let color = damage_color(percent).lerp(rgb(0xff3b3b), shake * 0.7);
    let style =
        TextStyle::right(37.0 + 14.0 * shake, color).bold_italic().max_width(70.0 + 16.0 * shake);
    canvas.text(&(percent as u32).to_string(), position, style);
    canvas.text("%", centre + vec2(115.0, 19.0), TextStyle::left(15.0, color).bold_italic());
}

fn damage_color(percent: f32) -> Color {
    // The position stops just short of the last colour, so that there is always a next one.
    let position = (percent / PERCENT_PER_DAMAGE_COLOR).clamp(0.0, 2.999);
    let index = position as usize;
    DAMAGE_COLORS[index].lerp(DAMAGE_COLORS[index + 1], position.fract())
}

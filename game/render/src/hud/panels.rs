//! Each player's portrait, name, stocks and damage.

use glam::{Vec2, vec2};
use passframe_runtime::{WorldView, well_known};

use crate::Canvas;
use crate::color::{self, Color, GOLD, INK, WHITE, rgb};
use crate::effects::Effects;
use crate::figure::SHADE;
use crate::font::TextStyle;

/// More stocks than this are shown as a number.
const PIPS: u8 = 5;

/// From white through yellow to deep red.
fn heat(percent: f32) -> Color {
    let stops = [WHITE, GOLD, rgb(0xff8a3c), rgb(0xf03a3a)];
    let place = (percent / 45.0).clamp(0.0, 2.999);
    stops[place as usize].lerp(stops[place as usize + 1], place.fract())
}

/// A bar for a fighter's variable `meter`, which goes from 0 to 1.
pub(super) fn meter(canvas: &mut Canvas, left: Vec2, share: f32) {
    const WIDTH: f32 = 170.0;
    canvas.line(left, left + Vec2::X * WIDTH, 7.0, INK.with_w(0.88));
    if share > 0.0 {
        canvas.line(
            left,
            left + Vec2::X * WIDTH * share.min(1.0),
            4.0,
            if share >= 1.0 { rgb(0x8ff0ff) } else { GOLD },
        );
    }
}

pub(super) fn draw(
    canvas: &mut Canvas,
    page: Vec2,
    now: WorldView,
    effects: &Effects,
    jolts: &[f32],
) {
    let config = now.simulation.config();
    let has_stocks = config.rules.stocks > 0 || now.world.sudden_death().is_some();
    let middle = (now.player_count() as f32 - 1.0) / 2.0;
    let gap = if now.player_count() > 2 { 316.0 } else { 420.0 };
    let centre =
        |port: usize| vec2(page.x / 2.0 + (port as f32 - middle) * gap + 6.0, page.y - 58.0);
    // All the shapes come before all the words, which keeps the batches few.
    for port in 0..now.player_count() {
        let (centre, color) = (centre(port), color::player_color(config.players[port].color()));
        canvas.slanted_box(centre + vec2(6.0, 3.0), vec2(122.0, 25.0), 11.0, INK.with_w(0.88));
        canvas.slanted_box(centre + vec2(18.0, 31.0), vec2(104.0, 0.5), 2.5, color);
        let badge = centre - vec2(104.0, 2.0);
        canvas.circle(badge, 46.0, INK);
        canvas.circle(badge, 42.0, color.lerp(WHITE, 0.25));
        canvas.circle(badge, 37.5, color * SHADE);
        if let Some(fighter) = now.simulation.fighter(now.world, port) {
            effects.figure(now, fighter).portrait(
                canvas,
                now.simulation.program(),
                &effects.art,
                badge - vec2(3.0, 2.0),
                84.0,
            );
            fighter
                .number(well_known::METER)
                .into_iter()
                .for_each(|share| meter(canvas, centre + vec2(-46.0, -42.0), share));
        }
        let stocks = if has_stocks { now.simulation.stocks(now.world, port) } else { 0 };
        for pip in 0..if stocks > PIPS { 1 } else { stocks } {
            let at = centre + vec2(-42.0 + 16.0 * f32::from(pip), 14.0);
            canvas.circle(at, 6.5, color);
            canvas.circle(at + vec2(1.6, -2.0), 2.3, WHITE.with_w(0.75));
        }
    }
    for port in 0..now.player_count() {
        let (centre, stocks) = (centre(port), now.simulation.stocks(now.world, port));
        canvas.text(
            now.simulation.program().kind_name(config.players[port].fighter),
            centre + vec2(-46.0, -6.0),
            TextStyle::left(14.0, WHITE).max_width(74.0),
        );
        let score = now.simulation.score(now.world, port);
        if config.rules.stocks == 0 && config.rules.time_limit > 0 && !has_stocks {
            let points = format!("{:+}", i64::from(score.kos) - i64::from(score.falls));
            canvas.text(
                &points,
                centre + vec2(-46.0, 21.0),
                TextStyle::left(16.0, GOLD).bold_italic(),
            );
        } else if stocks > PIPS {
            canvas.text(
                &format!("×{stocks}"),
                centre + vec2(-28.0, 20.0),
                TextStyle::left(12.0, WHITE),
            );
        }
        let Some(fighter) = now.simulation.fighter(now.world, port) else {
            canvas.text(
                "OUT",
                centre + vec2(108.0, 15.0),
                TextStyle::right(26.0, rgb(0x8d87a8)).bold_italic(),
            );
            continue;
        };
        let (jolt, percent) =
            (jolts.get(port).copied().unwrap_or(0.0).powi(2), fighter.percent().clamp(0.0, 999.0));
        let shake = if effects.options.no_shake { 0.0 } else { 7.0 * jolt };
        let at = centre
            + vec2(104.0, 17.0)
            + Vec2::from_angle((now.world.tick() / 2) as f32 * 2.6) * shake;
        let color = heat(percent).lerp(rgb(0xff3b3b), jolt * 0.7);
        let style =
            TextStyle::right(37.0 + 14.0 * jolt, color).bold_italic().max_width(70.0 + 16.0 * jolt);
        canvas.text(&(percent as u32).to_string(), at, style);
        canvas.text("%", centre + vec2(115.0, 19.0), TextStyle::left(15.0, color).bold_italic());
    }
}

//! What is written over the match: percents, stocks, markers and banners.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Outcome, Simulation, World};

use super::Canvas;
use super::color::{self, Color, GOLD, INK, WHITE, rgb};
use super::font::Style;
use crate::play::CONTROLS;

/// The smallest page. In a window of another shape, it is wider or taller.
pub(super) const PAGE: Vec2 = vec2(1280.0, 720.0);

/// What stands in the middle of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Banner {
    None,
    /// With the seconds that are left.
    Countdown(u32),
    Go,
    Paused,
    /// The last knockout has just happened.
    Game,
    Result(Outcome),
}

fn fighter_name(simulation: &Simulation, port: usize) -> String {
    const LETTERS: usize = 14;
    simulation
        .program()
        .kind_name(simulation.config().players[port].fighter)
        .chars()
        .take(LETTERS)
        .collect()
}

/// A tag over each fighter, or on the edge of the page for one who is out of view.
pub(super) fn markers(
    canvas: &mut Canvas,
    page: Vec2,
    simulation: &Simulation,
    world: &World,
    stage_to_page: Affine2,
) {
    for fighter in
        (0..simulation.config().players.len()).filter_map(|port| simulation.fighter(world, port))
    {
        let (name, color) = (format!("P{}", fighter.port() + 1), color::player(fighter.port()));
        let [middle, top] = [20.0, 54.0]
            .map(|height| stage_to_page.transform_point2(fighter.position() + vec2(0.0, height)));
        let (at, way, distance) = if middle == middle.clamp(Vec2::ZERO, page) {
            (top - vec2(0.0, 20.0), Vec2::Y, 13.0)
        } else {
            let at = middle.clamp(Vec2::splat(48.0), page - 48.0);
            canvas.circle(at, 27.0, color);
            canvas.circle(at, 23.0, INK);
            (at, (middle - at).normalize_or_zero(), 32.0)
        };
        let arrow = [way * 6.0, way.perp() * 5.0, way.perp() * -5.0]
            .map(|corner| at + way * distance + corner);
        canvas.polygon(&arrow, 2.2, INK);
        canvas.polygon(&arrow, 0.6, color);
        canvas.text(&name, at + vec2(0.0, 6.5), Style::centred(13.0, color.lerp(WHITE, 0.25)));
    }
}

/// From white through yellow to deep red.
fn heat(percent: f32) -> Color {
    let stops = [WHITE, GOLD, rgb(0xff8a3c), rgb(0xf03a3a)];
    let place = (percent / 45.0).clamp(0.0, 2.999);
    stops[place as usize].lerp(stops[place as usize + 1], place.fract())
}

/// `hit_on` has, for each port, the tick on which it was last hit.
pub(super) fn panels(
    canvas: &mut Canvas,
    page: Vec2,
    simulation: &Simulation,
    world: &World,
    hit_on: &[u32],
) {
    let middle = (hit_on.len() as f32 - 1.0) / 2.0;
    for (port, &hit_on) in hit_on.iter().enumerate() {
        let centre = vec2(page.x / 2.0 + (port as f32 - middle) * 340.0, page.y - 62.0);
        let (color, half) = (color::player(port), vec2(120.0, 30.0));
        canvas.rectangle(centre - half, centre + half, 12.0, INK.with_w(0.82));
        canvas.line(
            centre - half + vec2(1.0, 3.0),
            centre + vec2(1.0 - half.x, half.y - 3.0),
            4.0,
            color,
        );

        let name = fighter_name(simulation, port);
        let style = Style::left(14.0, WHITE);
        let style = Style { size: style.size * (100.0 / style.width(&name)).min(1.0), ..style };
        canvas.text(&name, centre + vec2(-103.0, -8.0), style);
        let stocks = simulation.stocks(world, port);
        let pips = if stocks > 5 { 1 } else { stocks };
        (0..pips).for_each(|pip| {
            canvas.circle(centre + vec2(-97.0 + 20.0 * f32::from(pip), 15.0), 7.5, color)
        });
        if stocks > pips {
            canvas.text(
                &format!("x{stocks}"),
                centre + vec2(-82.0, 21.0),
                Style::left(12.0, WHITE),
            );
        }

        let Some(fighter) = simulation.fighter(world, port) else {
            canvas.text("OUT", centre + vec2(114.0, 16.0), Style::right(30.0, rgb(0x8d87a8)));
            continue;
        };
        let jolt =
            if hit_on == 0 { 0.0 } else { (1.0 - (world.tick() - hit_on) as f32 / 12.0).max(0.0) };
        let (percent, color) =
            (fighter.percent().clamp(0.0, 999.0) as u32, heat(fighter.percent()));
        canvas.text(
            &percent.to_string(),
            centre + vec2(94.0, 18.0),
            Style::right(36.0 + 10.0 * jolt, color),
        );
        canvas.text("%", centre + vec2(105.0, 18.0), Style::left(17.0, color));
    }
}

pub(super) fn banner(canvas: &mut Canvas, page: Vec2, simulation: &Simulation, banner: Banner) {
    let middle = vec2(page.x / 2.0, page.y * 0.4);
    let shout =
        |canvas: &mut Canvas, text: &str| canvas.text(text, middle, Style::centred(110.0, GOLD));
    let dim = |canvas: &mut Canvas| canvas.gradient(Vec2::ZERO, page, [INK.with_w(0.5); 2]);
    let note = |canvas: &mut Canvas, text, down| {
        canvas.text(text, middle + vec2(0.0, down), Style::centred(20.0, WHITE))
    };
    match banner {
        Banner::None => canvas.text(
            "Esc: controls",
            vec2(page.x - 18.0, 28.0),
            Style::right(11.0, rgb(0xd9d4ee)),
        ),
        Banner::Countdown(seconds) => {
            shout(canvas, &seconds.to_string());
            controls(canvas, page);
        }
        Banner::Go => {
            shout(canvas, "GO!");
            controls(canvas, page);
        }
        Banner::Game => shout(canvas, "GAME!"),
        Banner::Paused => {
            dim(canvas);
            canvas.text("PAUSED", middle, Style::centred(64.0, WHITE));
            note(canvas, "Esc: go on", 70.0);
            note(canvas, "F1: show hitboxes", 110.0);
            note(canvas, "Q: quit", 150.0);
            controls(canvas, page);
        }
        Banner::Result(outcome) => {
            dim(canvas);
            if let Outcome::Winner(port) = outcome {
                let color = color::player(port).lerp(WHITE, 0.15);
                canvas.text(
                    &format!("PLAYER {} WINS!", port + 1),
                    middle,
                    Style::centred(72.0, color),
                );
                canvas.text(
                    &fighter_name(simulation, port),
                    middle - vec2(0.0, 108.0),
                    Style::centred(26.0, GOLD),
                );
            } else {
                shout(canvas, "DRAW");
            }
            note(canvas, "Enter: rematch", 70.0);
            note(canvas, "Q: quit", 110.0);
        }
    }
}

/// A card for each player, in the top corners.
fn controls(canvas: &mut Canvas, page: Vec2) {
    const WIDTH: f32 = 250.0;
    for (port, left) in [30.0, page.x - 30.0 - WIDTH].into_iter().enumerate() {
        let corner = vec2(left, 30.0);
        canvas.rectangle(
            corner,
            corner + vec2(WIDTH, 40.0 + 26.0 * CONTROLS.len() as f32),
            12.0,
            INK.with_w(0.82),
        );
        let color = color::player(port).lerp(WHITE, 0.25);
        canvas.text(
            &format!("PLAYER {}", port + 1),
            corner + vec2(8.0, 22.0),
            Style::left(16.0, color),
        );
        for (row, (what, keys)) in (0_u8..).zip(CONTROLS) {
            let at = corner + vec2(8.0, 54.0 + 26.0 * f32::from(row));
            canvas.text(what, at, Style::left(12.0, rgb(0xb9b3d6)));
            canvas.text(keys[port], at + vec2(WIDTH - 16.0, 0.0), Style::right(12.0, WHITE));
        }
    }
}

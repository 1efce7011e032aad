//! What stands in the middle of the screen, and the cards that show the controls.

use glam::{Vec2, vec2};
use passframe_runtime::Outcome;

use super::panels::portrait;
use super::{fighter_name, slab};
use crate::draw::color::{self, GOLD, INK, WHITE, rgb};
use crate::draw::effects::Effects;
use crate::draw::figure::SHADE;
use crate::draw::font::Style;
use crate::draw::{Canvas, Moment};
use crate::play::CONTROLS;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Banner {
    #[default]
    None,
    /// With the seconds that are left.
    Countdown(u32),
    Go,
    Paused,
    /// The last knockout has just happened.
    Game,
    Result(Outcome),
}

/// `age` is the ticks that it has been up for.
pub(super) fn draw(
    canvas: &mut Canvas,
    page: Vec2,
    now: Moment,
    effects: &Effects,
    banner: Banner,
    age: u32,
) {
    let middle = vec2(page.x / 2.0, page.y * 0.4);
    // It lands with a bump.
    let bump = 1.0 + 0.6 * (1.0 - age as f32 / 8.0).max(0.0).powi(2);
    let shout = |canvas: &mut Canvas, text: &str, color| {
        canvas.text(
            text,
            middle + vec2(0.0, 55.0 * (bump - 1.0)),
            Style::centred(110.0 * bump, color).loud(),
        );
    };
    let dim = |canvas: &mut Canvas| canvas.gradient(Vec2::ZERO, page, [INK.with_w(0.55); 2]);
    match banner {
        Banner::None => {}
        Banner::Countdown(seconds) => {
            shout(canvas, &seconds.to_string(), WHITE);
            controls(canvas, page);
        }
        Banner::Go => shout(canvas, "GO!", GOLD),
        Banner::Game => shout(canvas, "GAME!", GOLD),
        Banner::Paused => {
            dim(canvas);
            canvas.text("Paused", middle - vec2(0.0, 70.0), Style::centred(64.0, WHITE).loud());
            let keys = [
                ("Esc", "Go on"),
                ("F1", "Hitboxes"),
                ("F11", "Full screen"),
                ("F12", "Screenshot"),
                ("Q", "Quit"),
            ];
            choices(canvas, middle + vec2(0.0, 10.0), &keys);
            controls(canvas, page);
        }
        Banner::Result(outcome) => {
            dim(canvas);
            match outcome {
                Outcome::Winner(port) => winner(canvas, page, now, effects, port, bump),
                _ => shout(canvas, "DRAW", WHITE),
            }
            choices(canvas, middle + vec2(0.0, 225.0), &[("Enter", "Rematch"), ("Q", "Quit")]);
        }
    }
}

fn winner(canvas: &mut Canvas, page: Vec2, now: Moment, effects: &Effects, port: usize, bump: f32) {
    let (middle, color) = (vec2(page.x / 2.0, page.y * 0.25), color::player(port));
    for (height, color) in [(96.0, INK), (90.0, color.lerp(WHITE, 0.25)), (82.0, color * SHADE)] {
        slab(canvas, middle, vec2(page.x, height), 0.0, color);
    }
    let middle = middle + vec2((bump - 1.0) * 900.0, 0.0);
    if let Some(fighter) = now.simulation.fighter(now.world, port) {
        portrait(canvas, now, effects, fighter, middle - vec2(310.0, 12.0), 270.0);
    }
    canvas.text(
        &format!("Player {}", port + 1),
        middle - vec2(128.0, 32.0),
        Style::left(22.0, WHITE).loud(),
    );
    let words = format!("{} wins!", fighter_name(now, port));
    canvas.text(&words, middle + vec2(-135.0, 50.0), Style::left(60.0, GOLD).loud().within(680.0));
}

fn choices(canvas: &mut Canvas, top: Vec2, keys: &[(&str, &str)]) {
    let half = vec2(135.0, 19.0 * keys.len() as f32);
    slab(canvas, top + vec2(0.0, half.y - 28.0), half, 14.0, INK.with_w(0.9));
    for (row, (key, what)) in (0_u8..).zip(keys) {
        let at = top + vec2(-22.0, 38.0 * f32::from(row));
        canvas.text(key, at - vec2(12.0, 0.0), Style::right(18.0, GOLD));
        canvas.text(what, at + vec2(12.0, 0.0), Style::left(18.0, WHITE));
    }
}

/// A card for each player, in the top corners.
fn controls(canvas: &mut Canvas, page: Vec2) {
    const WIDTH: f32 = 220.0;
    for (port, left) in [30.0, page.x - 30.0 - WIDTH].into_iter().enumerate() {
        let (corner, height) = (vec2(left, 30.0), 40.0 + 25.0 * CONTROLS.len() as f32);
        canvas.rectangle(corner, corner + vec2(WIDTH, height), 12.0, INK.with_w(0.82));
        let title = Style::left(17.0, color::player(port).lerp(WHITE, 0.25)).loud();
        canvas.text(&format!("Player {}", port + 1), corner + vec2(8.0, 22.0), title);
        for (row, (what, keys)) in (0_u8..).zip(CONTROLS) {
            let at = corner + vec2(8.0, 54.0 + 25.0 * f32::from(row));
            canvas.text(what, at, Style::left(12.0, rgb(0xb9b3d6)));
            canvas.text(keys[port], at + vec2(WIDTH - 16.0, 0.0), Style::right(12.0, WHITE));
        }
    }
}

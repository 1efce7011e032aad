//! Parts that many screens draw. All are laid out on the page: 1280 by 720, with y down.

use glam::{Vec2, vec2};
use passframe_render as draw;
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, UI_SIZE, WHITE, rgb};

use super::GameContext;
use crate::input::{Control, Cue, Device};

pub(super) const PANEL: Color = rgb(0x2c2350);
/// For words that matter less.
pub(super) const PALE: Color = rgb(0xc9c3e6);
pub(super) const ALARM: Color = rgb(0xff8a7a);

/// A landscape that drifts by, under a heading.
pub(super) fn scene(canvas: &mut Canvas, game: &GameContext, heading: &str) {
    draw::draw_backdrop(
        canvas,
        "dusk",
        vec2((game.ticks as f32 / 900.0).sin() * 500.0, 40.0),
        game.ticks,
    );
    canvas.begin_ui(if heading.is_empty() { 0.0 } else { 0.4 });
    canvas.text(heading, vec2(50.0, 60.0), TextStyle::left(32.0, WHITE).bold_italic());
}

pub(super) fn panel(canvas: &mut Canvas, corner: Vec2, size: Vec2, color: Color) {
    canvas.rectangle(corner + 12.0, corner + size - 12.0, 12.0, color);
}

pub(super) fn arrow(canvas: &mut Canvas, at: Vec2, way: Vec2, color: Color) {
    let corners = [way * 4.0, way.perp() * 5.0 - way * 3.0, way.perp() * -5.0 - way * 3.0]
        .map(|corner| at + corner);
    canvas.polygon(&corners, 2.6, INK);
    canvas.polygon(&corners, 1.0, color);
}

/// "1:05"
pub(super) fn clock(ticks: u32) -> String {
    let seconds = ticks / passframe_runtime::TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// What to press for a cue.
pub(super) fn key(device: Device, cue: Cue) -> &'static str {
    let names = match cue {
        Cue::Up | Cue::Down => ["Up / Down"; 2],
        Cue::Left | Cue::Right => ["Left / Right"; 2],
        Cue::Confirm => ["Enter", "South"],
        Cue::Back => ["Esc", "East"],
        Cue::Start => ["Esc", "Start"],
        Cue::Hitboxes => ["F1", "Left click"],
        Cue::Freeze => ["F2", "Left stick click"],
        Cue::Rewind => ["F3", "Select"],
        Cue::Step => ["F4", "Right stick click"],
        Cue::Reset => ["F5", "Select"],
    };
    names[usize::from(device.is_pad())]
}

/// A line of things to do, each after its key, centred on a point. It shrinks to fit the page.
fn legend(
    canvas: &mut Canvas,
    centre: Vec2,
    title: Option<(&str, Color)>,
    items: &[(String, &str)],
) {
    const FACES: [(&str, Vec2); 4] =
        [("South", Vec2::Y), ("East", Vec2::X), ("West", Vec2::NEG_X), ("North", Vec2::NEG_Y)];
    let is_face = |key: &str| FACES.iter().any(|face| face.0 == key);
    let widths: Vec<_> = items
        .iter()
        .map(|(key, what)| {
            (
                if is_face(key) { 20.0 } else { canvas.text_width(key, 11.0) + 14.0 },
                canvas.text_width(what, 12.0),
            )
        })
        .collect();
    let lead = if title.is_some() { 46.0 } else { 0.0 };
    let whole = lead + widths.iter().map(|(key, what)| key + what + 28.0).sum::<f32>() - 20.0;
    canvas.with_origin(centre, ((UI_SIZE.x - 70.0) / whole).min(1.0), |canvas| {
        canvas.slanted_box(Vec2::ZERO, vec2(whole / 2.0 + 6.0, 7.0), 9.0, INK.with_w(0.85));
        let mut x = -whole / 2.0 + lead;
        title.into_iter().for_each(|(title, color)| {
            canvas.text(title, vec2(x - lead, 7.0), TextStyle::left(15.0, color).bold_italic())
        });
        for ((key, what), (key_width, width)) in items.iter().zip(widths) {
            if is_face(key) {
                FACES.iter().for_each(|(name, way)| {
                    canvas.circle(
                        vec2(x + 10.0, 0.0) + *way * 7.0,
                        4.2,
                        if name == key { GOLD } else { rgb(0x5a5086) },
                    )
                });
            } else {
                canvas.rectangle(
                    vec2(x + 5.0, -6.0),
                    vec2(x + key_width - 5.0, 6.0),
                    5.0,
                    rgb(0x4a4078),
                );
                canvas.text(key, vec2(x + key_width / 2.0, 5.0), TextStyle::centred(11.0, GOLD));
            }
            canvas.text(what, vec2(x + key_width + 8.0, 6.0), TextStyle::left(12.0, WHITE));
            x += key_width + width + 28.0;
        }
    });
}

/// What the buttons do here, at a height on the page.
pub(super) fn hints_at(canvas: &mut Canvas, device: Device, y: f32, hints: &[(Cue, &str)]) {
    let items: Vec<_> = hints.iter().map(|&(cue, what)| (key(device, cue).into(), what)).collect();
    legend(canvas, vec2(UI_SIZE.x / 2.0, y), None, &items);
}

pub(super) fn hints(canvas: &mut Canvas, game: &GameContext, hints: &[(Cue, &str)]) {
    hints_at(canvas, game.device, 696.0, hints);
}

/// A line about the row that the cursor is on, above the hints. A long one is cut.
pub(super) fn caption(canvas: &mut Canvas, text: &str, color: Color) {
    for line in canvas.wrap_text(text, TextStyle::left(12.0, color).max_width(1160.0), 1) {
        let half = vec2(canvas.text_width(&line, 14.0).min(1160.0) / 2.0 + 8.0, 8.0);
        canvas.slanted_box(vec2(640.0, 648.0), half, 9.0, INK.with_w(0.75));
        canvas.text(&line, vec2(640.0, 655.0), TextStyle::centred(14.0, color).max_width(1160.0));
    }
}

/// One player's controls in a fight, as they are bound now.
pub(super) fn controls(
    canvas: &mut Canvas,
    game: &GameContext,
    y: f32,
    device: Device,
    number: u8,
    color: usize,
) {
    use Control::*;
    let first = |control| {
        game.settings.layout(device).switches(device, control).first().map(ToString::to_string)
    };
    let ways = match [Up, Left, Down, Right].map(|way| first(way).unwrap_or("?".into())).join(" ") {
        _ if device.is_pad() => "Left stick".into(),
        keys if keys == "Up Left Down Right" => "Arrows".into(),
        keys => keys,
    };
    let strong = if device.is_pad() { Some("Right stick".into()) } else { first(Strong) };
    let all = [
        (Some(ways), "Move"),
        (first(Jump), "Jump"),
        (first(Attack), "Attack"),
        (first(Special), "Special"),
        (strong, "Strong"),
        (first(Shield), "Shield"),
        (first(Grab), "Grab"),
        (first(Walk), "Walk"),
        (Some(key(device, Cue::Start).into()), "Menu"),
    ];
    let items: Vec<_> = all.into_iter().filter_map(|(key, what)| Some((key?, what))).collect();
    legend(
        canvas,
        vec2(UI_SIZE.x / 2.0, y),
        Some((&format!("P{}", u32::from(number) + 1), draw::player_color(color).lerp(WHITE, 0.25))),
        &items,
    );
}

pub(super) fn notice(canvas: &mut Canvas, message: &str) {
    canvas.begin_ui(0.0);
    let style = TextStyle::left(14.0, WHITE).max_width(940.0);
    let lines = canvas.wrap_text(message, style, 5);
    let width = lines.iter().map(|line| canvas.text_width(line, style.size)).fold(0.0, f32::max);
    let size = vec2(width.min(940.0) + 60.0, 30.0 + 24.0 * lines.len() as f32);
    // At the right, a short one hides no heading.
    let corner = vec2(1250.0 - size.x, 14.0);
    panel(canvas, corner - 3.0, size + 6.0, ALARM);
    panel(canvas, corner, size, INK);
    canvas.paragraph(&lines, corner + vec2(30.0, 34.0), style);
}

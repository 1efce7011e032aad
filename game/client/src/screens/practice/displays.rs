//! The frame meter, the combo counter and the list of inputs.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, rgb};
use passframe_runtime::{Button, Input};
use passframe_session::training::{FrameMeter, FramePhase, METER_CELLS};

use crate::screens::widgets::{ALARM, PALE, arrow, panel};

const CELL: Vec2 = vec2(11.0, 16.0);
const PHASES: [(FramePhase, Color); 4] = [
    (FramePhase::Startup, rgb(0x45c46a)),
    (FramePhase::Active, rgb(0xf0504a)),
    (FramePhase::Recovery, rgb(0x3f9bf5)),
    (FramePhase::Stun, GOLD),
];

/// The player's row is above the dummy's.
pub(super) fn meter(canvas: &mut Canvas, meter: &FrameMeter) {
    let corner = vec2(640.0 - CELL.x * METER_CELLS as f32 / 2.0, 566.0);
    panel(
        canvas,
        corner - vec2(14.0, 32.0),
        vec2(CELL.x * METER_CELLS as f32 + 26.0, 74.0),
        INK.with_w(0.85),
    );
    for (column, row) in (0..METER_CELLS).flat_map(|column| [(column, 0), (column, 1)]) {
        let phase = meter.cells.get(column).map(|cell| cell[row]);
        let color = PHASES
            .iter()
            .find(|known| Some(known.0) == phase)
            .map_or(WHITE.with_w(0.1), |known| known.1);
        let min = corner + CELL * vec2(column as f32, row as f32);
        canvas.gradient(min, min + CELL - 2.0, [color; 2]);
    }
    let figure = |value: Option<String>| value.unwrap_or("-".into());
    let advantage = match meter.advantage {
        Some(1..) => PHASES[0].1.lerp(WHITE, 0.3),
        Some(..=-1) => ALARM,
        _ => WHITE,
    };
    let figures = [
        (format!("Startup {}", figure(meter.startup.map(|frame| frame.to_string()))), WHITE),
        (
            format!(
                "Total {}",
                figure((meter.total_frames > 0).then(|| meter.total_frames.to_string()))
            ),
            WHITE,
        ),
        (
            format!("Advantage {}", figure(meter.advantage.map(|ticks| format!("{ticks:+}")))),
            advantage,
        ),
    ];
    for (place, (text, color)) in (0_u8..).zip(figures) {
        canvas.text(
            &text,
            corner + vec2(135.0 * f32::from(place), -10.0),
            TextStyle::left(13.0, color),
        );
    }
    for (place, (phase, color)) in (0_u8..).zip(PHASES) {
        let at = corner + vec2(510.0 + 100.0 * f32::from(place), -15.0);
        canvas.circle(at, 5.0, color);
        canvas.text(&format!("{phase:?}"), at + vec2(11.0, 4.5), TextStyle::left(10.0, PALE));
    }
}

pub(super) fn combo(canvas: &mut Canvas, (hits, damage): (u32, f32)) {
    panel(canvas, vec2(1090.0, 110.0), vec2(166.0, 116.0), INK.with_w(0.8));
    canvas.text("True combo", vec2(1173.0, 138.0), TextStyle::centred(12.0, PALE));
    canvas.text(
        &hits.to_string(),
        vec2(1170.0, 186.0),
        TextStyle::centred(34.0, if hits > 1 { GOLD } else { WHITE }).bold_italic(),
    );
    canvas.text(&format!("{damage:.1}%"), vec2(1173.0, 212.0), TextStyle::centred(13.0, WHITE));
}

/// The newest at the top, each after the frames that it was held for.
pub(super) fn inputs(canvas: &mut Canvas, inputs: &VecDeque<(Input, u32)>) {
    for (line, (input, ticks)) in (0_u8..).zip(inputs) {
        let (at, way) =
            (vec2(24.0, 122.0 + 27.0 * f32::from(line)), Input::holding(input.buttons()).stick());
        let names: Vec<_> = input
            .buttons()
            .filter(|&button| Input::holding([button]).stick() == Vec2::ZERO)
            .map(Button::name)
            .collect();
        let names = names.join(" + ");
        let width = 66.0 + canvas.text_width(&names, 12.0).max(0.0);
        canvas.rectangle(at + vec2(5.0, -6.0), at + vec2(width, 6.0), 6.0, INK.with_w(0.75));
        canvas.text(
            &ticks.min(&99).to_string(),
            at + vec2(28.0, 5.0),
            TextStyle::right(11.0, PALE),
        );
        match way.try_normalize() {
            Some(way) => arrow(canvas, at + vec2(46.0, 0.0), way * vec2(1.2, -1.2), WHITE),
            None => canvas.circle(at + vec2(46.0, 0.0), 2.5, PALE),
        }
        canvas.text(&names, at + vec2(62.0, 5.0), TextStyle::left(12.0, GOLD));
    }
}

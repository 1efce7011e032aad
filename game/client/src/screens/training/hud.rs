//! Drawing training's frame meter and combo counter.
//!
//! The frame meter has a cell for each recent frame, coloured by the phase that a fighter was in.
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, WithAlpha, rgb};
use passframe_session::training::{FrameMeter, FramePhase, METER_CELLS};

use crate::ui::widgets::{ALERT, MUTED, draw_panel};

/// The size of one frame in the meter, including the gap between frames.
const CELL_SIZE: Vec2 = vec2(11.0, 16.0);
const METER_WIDTH: f32 = CELL_SIZE.x * METER_CELLS as f32;
const METER_TOP_LEFT: Vec2 = vec2(640.0 - METER_WIDTH / 2.0, 566.0);

pub(super) const GREEN: Color = rgb(0x45c46a);
/// The phases that have a colour in the meter. Their variants' names are shown in its legend.
const PHASE_COLORS: [(FramePhase, Color); 4] = [
    (FramePhase::Startup, GREEN),
    (FramePhase::Active, rgb(0xf0504a)),
    (FramePhase::Recovery, rgb(0x3f9bf5)),
    (FramePhase::Stun, GOLD),
];

/// Draws the frame meter, with the player's row above the dummy's.
pub(super) fn draw_frame_meter(canvas: &mut Canvas, meter: &FrameMeter) {
    draw_panel(
        canvas,
        METER_TOP_LEFT - vec2(14.0, 32.0),
        vec2(METER_WIDTH + 26.0, 74.0),
        INK.with_alpha(0.85),
    );
    for column in 0..METER_CELLS {
        for row in 0..2 {
            let phase = meter.cells.get(column).map(|phases| phases[row]);
            let color = phase.and_then(phase_color).unwrap_or(WHITE.with_alpha(0.1));
            let top_left = METER_TOP_LEFT + CELL_SIZE * vec2(column as f32, row as f32);
            canvas.gradient(top_left, top_left + CELL_SIZE - 2.0, [color; 2]);
        }
    }
    draw_frame_data(canvas, meter);
    for (index, (phase, color)) in PHASE_COLORS.into_iter().enumerate() {
        let swatch = METER_TOP_LEFT + vec2(510.0 + 100.0 * index as f32, -15.0);
        canvas.circle(swatch, 5.0, color);
        canvas.text(&format!("{phase:?}"), swatch + vec2(11.0, 4.5), TextStyle::left(10.0, MUTED));
    }
}

fn phase_color(phase: FramePhase) -> Option<Color> {
    PHASE_COLORS.into_iter().find(|&(colored, _)| colored == phase).map(|(_, color)| color)
}

/// Draws the latest move's startup, total frames and frame advantage above the meter.
fn draw_frame_data(canvas: &mut Canvas, meter: &FrameMeter) {
    let startup = meter.startup.map(|frame| frame.to_string());
    let total = (meter.total_frames > 0).then(|| meter.total_frames.to_string());
    let advantage = meter.advantage.map(|frames| format!("{frames:+}"));
    let advantage_color = match meter.advantage {
        Some(1..) => GREEN.lerp(WHITE, 0.3),
        Some(..=-1) => ALERT,
        Some(0) | None => WHITE,
    };
    for (x, label, value, color) in [
        (0.0, "Startup", startup, WHITE),
        (135.0, "Total", total, WHITE),
        (270.0, "Advantage", advantage, advantage_color),
    ] {
        let text = format!("{label} {}", value.as_deref().unwrap_or("-"));
        canvas.text(&text, METER_TOP_LEFT + vec2(x, -10.0), TextStyle::left(13.0, color));
    }
}

pub(super) fn draw_combo_counter(canvas: &mut Canvas, hits: u32, damage: f32) {
    draw_panel(canvas, vec2(1090.0, 110.0), vec2(166.0, 116.0), INK.with_alpha(0.8));
    canvas.text("True combo", vec2(1173.0, 138.0), TextStyle::centred(12.0, MUTED));
    let hits_style = TextStyle::centred(34.0, if hits > 1 { GOLD } else { WHITE }).bold_italic();
    canvas.text(&hits.to_string(), vec2(1170.0, 186.0), hits_style);
    canvas.text(&format!("{damage:.1}%"), vec2(1173.0, 212.0), TextStyle::centred(13.0, WHITE));
}

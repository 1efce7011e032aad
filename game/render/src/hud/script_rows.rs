//! The meters, counters and icons that scripts show above a player's panel.
//!
//! A script asks for a row on every tick, so a row is right after any rollback, rewind or seek, and
//! needs no removing. Coordinates are in HUD space, which has y down.

use glam::{Vec2, vec2};
use passframe_runtime::{Event, EventKind, Handle, HudWidget, Symbol, VisualEffect, WorldView};

use super::{HudContext, limit_notices};
use crate::canvas::{Canvas, TextStyle};
use crate::color::{self, Color, INK, WHITE, WithAlpha, player_color};
use crate::effects::draw_particle_icon;

const MAX_ROWS_PER_PLAYER: usize = 4;
/// A row that is no longer asked for is shown whole for this long, and then fades for as long again.
const HOLD_TICKS: f32 = 8.0;
/// More icons than this are shown as one icon and a number.
const MAX_ICONS: i32 = 6;

pub(super) const ROW_WIDTH: f32 = 170.0;
const ROW_PITCH: f32 = 23.0;
const LABEL_WIDTH: f32 = 58.0;
const ICON_SIDE: f32 = 16.0;

/// Every player's rows, in the order in which they appeared.
#[derive(Clone, Default)]
pub(crate) struct ScriptRows(Vec<Row>);

#[derive(Clone, Copy)]
struct Row {
    port: usize,
    label: Symbol,
    widget: HudWidget,
    /// The entity that asked for the row.
    source: Handle,
    /// The library or the package whose particle effects the row can name.
    unit: usize,
    /// The ticks for which the source has run without asking for the row.
    idle_ticks: f32,
}

impl ScriptRows {
    /// Advances by the tick that has just been played.
    pub(crate) fn update(&mut self, view: WorldView, events: &[Event]) {
        for row in &mut self.0 {
            let source = view.find(row.source);
            if !source.is_some_and(|source| source.hitlag() > 0 || source.is_frozen()) {
                row.idle_ticks += 1.0;
            }
        }
        self.0.retain(|row| row.idle_ticks < 2.0 * HOLD_TICKS);

        for event in events {
            if let EventKind::VisualEffect(VisualEffect::Hud { label, widget, who }) = event.kind
                && let Some(owner) = view.find(who).filter(|owner| owner.player().is_some())
            {
                let port = owner.port();
                let unit = view.unit(event);
                self.show(Row { port, label, widget, source: event.entity, unit, idle_ticks: 0.0 });
            }
        }
    }

    /// Returns the height of the tallest of the players' stacks of rows.
    pub(crate) fn height(&self) -> f32 {
        let counts = self.0.iter().map(|row| self.of_player(row.port).count());
        ROW_PITCH * counts.max().unwrap_or(0) as f32
    }

    fn show(&mut self, row: Row) {
        let has_room = self.of_player(row.port).count() < MAX_ROWS_PER_PLAYER;
        match self.0.iter_mut().find(|old| old.port == row.port && old.label == row.label) {
            Some(old) => *old = row,
            None if has_room => self.0.push(row),
            None => {}
        }
    }

    fn of_player(&self, port: usize) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(move |row| row.port == port)
    }
}

/// Draws a player's rows, from `first_left_end` upward, and then any notice of a limit above them.
pub(super) fn draw(canvas: &mut Canvas, context: &HudContext, port: usize, first_left_end: Vec2) {
    let mut left_end = first_left_end;
    for row in context.hud.script_rows.of_player(port) {
        draw_row(canvas, context, row, left_end);
        left_end.y -= ROW_PITCH;
    }
    limit_notices::draw(canvas, context, port, left_end);
}

fn draw_row(canvas: &mut Canvas, context: &HudContext, row: &Row, left_end: Vec2) {
    let view = context.view;
    let opacity = (2.0 - row.idle_ticks / HOLD_TICKS).min(1.0);
    let color_index = view.simulation.config().players[row.port].color();
    let color_of = |text| {
        let own_color = player_color(color_index).lerp(WHITE, 0.3);
        color::parse(view.name(text)).unwrap_or(own_color).with_alpha(opacity)
    };
    let white = WHITE.with_alpha(opacity);
    let right_end = left_end + Vec2::X * ROW_WIDTH;
    canvas.line(left_end, right_end, 10.0, INK.with_alpha(0.88 * opacity));

    let label_style = TextStyle::left(10.0, white).max_width(LABEL_WIDTH);
    canvas.text(view.name(row.label), left_end + vec2(-1.0, 4.5), label_style);
    let content_start = left_end + Vec2::X * (LABEL_WIDTH + 8.0);
    let number_position = right_end + vec2(1.0, 6.0);
    let number_style = |color| TextStyle::right(14.0, color).bold_italic().max_width(80.0);
    match row.widget {
        HudWidget::Meter { fill, color } => {
            draw_bar(canvas, content_start, right_end, fill, color_of(color));
        }
        HudWidget::Counter { count, color } => {
            canvas.text(&count.to_string(), number_position, number_style(color_of(color)));
        }
        HudWidget::Icons { particle, count } => {
            let art = &context.effects.art;
            let bursts = art.particle_effect(row.unit, view.name(particle));
            let icon_count = if count > MAX_ICONS { 1 } else { count };
            for index in 0..icon_count {
                let centre = content_start + Vec2::X * (5.0 + (ICON_SIDE + 3.0) * index as f32);
                draw_particle_icon(canvas, art, bursts, centre, ICON_SIDE, color_index, opacity);
            }
            if count > MAX_ICONS {
                canvas.text(&format!("×{count}"), number_position, number_style(white));
            }
        }
    }
}

/// Draws a bar that is filled from the left by the fraction `fill`. A full one has a white rim.
fn draw_bar(canvas: &mut Canvas, from: Vec2, to: Vec2, fill: f32, color: Color) {
    let is_full = fill >= 1.0;
    let track_opacity = if is_full { 1.0 } else { 0.16 };
    canvas.line(from, to, 5.5, WHITE.with_alpha(track_opacity * color.w));
    if fill > 0.0 {
        canvas.line(from, from.lerp(to, fill.min(1.0)), 4.0, color);
    }
}

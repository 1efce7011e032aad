//! The row of cels (pictures) under the viewport. Each is as wide as it is long, and is lengthened by
//! dragging its right edge.

use egui::{Align2, CursorIcon, FontId, Rect, Response, ScrollArea, Sense, Ui, vec2};

use super::OpenCel;
use crate::tab_context::TabContext;
use crate::widgets::controls;
use crate::widgets::playback::Playback;
use crate::widgets::theme::{BORDER, DARK, FAINT, FONT_SIZE, GOLD, TEXT};

/// The width of one tick, in points. It is fixed, so that an edge stays under the pointer as it is dragged.
const TICK_WIDTH: f32 = 14.0;
const ROW_HEIGHT: f32 = 52.0;
/// The width of the area in which an edge can be grabbed, in points.
const EDGE_WIDTH: f32 = 10.0;

pub(super) fn show(ui: &mut Ui, tab: &mut TabContext, open: OpenCel, playback: &mut Playback) {
    ScrollArea::horizontal().show(ui, |ui| {
        let size = vec2(open.layout.frames as f32 * TICK_WIDTH + EDGE_WIDTH, ROW_HEIGHT);
        let (row, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        if let Some(pointer) = response.interact_pointer_pos() {
            let frame = ((pointer.x - row.left()) / TICK_WIDTH) as u32 + 1;
            playback.pause_at(frame.min(open.layout.frames));
        }
        let left_of = |frame: u32| row.left() + (frame - 1) as f32 * TICK_WIDTH;

        for (cel, number) in open.layout.cels.iter().zip(1..) {
            let ticks = open.layout.cel_ticks(number);
            let block = Rect::from_x_y_ranges(
                left_of(cel.start)..=left_of(cel.start + ticks),
                row.y_range(),
            );
            if ticks == 0 || !ui.is_rect_visible(block) {
                continue;
            }
            paint_cel(ui, block, number, ticks, number == open.number);
            if let Some(pointer) = show_edge(ui, block, number).interact_pointer_pos() {
                let new_ticks = ((pointer.x - block.left()) / TICK_WIDTH).round().max(1.0) as u32;
                set_cel_ticks(tab, open, number, new_ticks);
            }
        }
        let playhead = left_of(playback.position()) + TICK_WIDTH / 2.0;
        ui.painter().vline(playhead, row.bottom() - 8.0..=row.bottom(), (TICK_WIDTH - 4.0, TEXT));
    });
    controls::hint(ui, "Drag the right edge of a cel to change how many ticks it lasts.");
}

fn paint_cel(ui: &Ui, block: Rect, number: usize, ticks: u32, is_open: bool) {
    let painter = ui.painter_at(block);
    painter.rect_filled(block.shrink2(vec2(1.0, 0.0)), 3, if is_open { GOLD } else { BORDER });
    let font = FontId::proportional(FONT_SIZE);
    let [number_color, ticks_color] = if is_open { [DARK, DARK] } else { [TEXT, FAINT] };
    painter.text(
        block.center_top() + vec2(0.0, 4.0),
        Align2::CENTER_TOP,
        number,
        font.clone(),
        number_color,
    );
    if ticks >= 3 {
        let position = block.center_top() + vec2(0.0, 22.0);
        painter.text(
            position,
            Align2::CENTER_TOP,
            format!("{ticks} ticks"),
            FontId::proportional(11.0),
            ticks_color,
        );
    }
}

fn show_edge(ui: &Ui, block: Rect, number: usize) -> Response {
    let area = Rect::from_center_size(block.right_center(), vec2(EDGE_WIDTH, ROW_HEIGHT));
    let response = ui.interact(area, ui.id().with(("cel edge", number)), Sense::drag());
    if response.hovered() || response.dragged() {
        ui.painter().vline(block.right(), block.y_range(), (3.0, TEXT));
    }
    response.on_hover_cursor(CursorIcon::ResizeHorizontal)
}

/// Asks for one cel to have a new length, unless it has that already.
pub(super) fn set_cel_ticks(tab: &mut TabContext, open: OpenCel, number: usize, new_ticks: u32) {
    let mut ticks: Vec<_> =
        (1..=open.layout.cels.len()).map(|cel| open.layout.cel_ticks(cel)).collect();
    if ticks[number - 1] != new_ticks {
        ticks[number - 1] = new_ticks;
        open.edit(tab, "Change cel length", move |editor| editor.set_ticks(&ticks));
    }
}

//! The scale of frames over the timeline and the dope sheet.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::style::{FAINT, RULE, TEXT, WELL};

/// In points: the column of names on the left, and the height of a row.
pub(super) const NAMES: f32 = 120.0;
pub(super) const ROW: f32 = 19.0;
/// Left on the right, for the name of a last event.
const MARGIN: f32 = 70.0;

pub(super) struct Ruler {
    left: f32,
    cell: f32,
    length: u32,
}

impl Ruler {
    /// Also gives the place, from 1, that is being scrubbed to. A cell with no `label` is blank.
    pub(super) fn show(
        ui: &mut Ui,
        length: u32,
        now: u32,
        label: impl Fn(u32) -> Option<u32>,
    ) -> (Ruler, Option<u32>) {
        let room = ui.clip_rect().width() - NAMES - MARGIN;
        let cell = (room / length as f32).clamp(8.0, 40.0);
        let ruler = Ruler { left: ui.cursor().left() + NAMES, cell, length };
        let (area, response) = ui.allocate_exact_size(vec2(ruler.width(), 20.0), Sense::drag());
        let (font, painter) = (FontId::proportional(11.0), ui.painter());
        painter.text(
            area.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            "frame",
            font.clone(),
            FAINT,
        );
        let cell_of =
            |at| Rect::from_x_y_ranges(ruler.start(at)..=ruler.start(at + 1) - 1.0, area.y_range());
        for at in ruler.at(ui.clip_rect().left())..=ruler.at(ui.clip_rect().right()) {
            painter.rect_filled(cell_of(at), 0, label(at).map_or(WELL, |_| RULE));
        }
        for at in ruler.at(ui.clip_rect().left())..=ruler.at(ui.clip_rect().right()) {
            let is_new = at == 1 || label(at - 1) != label(at);
            let is_clear = at.abs_diff(now) as f32 * cell >= 17.0;
            let has_room = |frame: &u32| cell >= 21.0 || frame.is_multiple_of(5) || at == 1;
            if let Some(frame) = label(at).filter(|frame| is_new && is_clear && has_room(frame)) {
                painter.text(
                    cell_of(at).center(),
                    Align2::CENTER_CENTER,
                    frame,
                    font.clone(),
                    TEXT,
                );
            }
        }
        painter.rect_filled(
            Rect::from_center_size(cell_of(now).center(), vec2(cell.max(20.0), 20.0)),
            3,
            TEXT,
        );
        let frame = label(now).map_or("…".into(), |frame| frame.to_string());
        painter.text(cell_of(now).center(), Align2::CENTER_CENTER, frame, font, WELL);
        let pointer =
            response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos();
        let scrubbed = pointer.map(|pointer| ruler.at(pointer.x));
        (ruler, scrubbed)
    }

    pub(super) fn start(&self, at: u32) -> f32 {
        self.left + (at as f32 - 1.0) * self.cell
    }

    pub(super) fn middle(&self, at: u32) -> f32 {
        self.start(at) + self.cell / 2.0
    }

    pub(super) fn at(&self, x: f32) -> u32 {
        (((x - self.left) / self.cell) as u32 + 1).min(self.length)
    }

    /// With the names.
    pub(super) fn width(&self) -> f32 {
        NAMES + self.cell * self.length as f32 + MARGIN - 24.0
    }
}

pub(super) fn diamond(ui: &Ui, centre: Pos2, fill: Color32, edge: Stroke) {
    let corners = [(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)]
        .map(|(x, y)| pos2(centre.x + x, centre.y + y));
    ui.painter().add(Shape::convex_polygon(corners.into(), fill, edge));
}

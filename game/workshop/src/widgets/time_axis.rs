//! The row of frame numbers above the timeline and the dope sheet, and the measures that their rows
//! share.
//!
//! The axis has a cell for each position, which is a tick of a move or a frame of an animation.
//! Positions count from 1, and lengths are in points.

use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};

use super::theme::{BORDER, DARK, FAINT, TEXT};

/// The width of the column of names, to the left of the first cell.
pub(crate) const NAME_COLUMN_WIDTH: f32 = 120.0;
pub(crate) const ROW_HEIGHT: f32 = 19.0;

const AXIS_HEIGHT: f32 = 20.0;
/// The space to the right of the last cell, for the label of an event there.
const RIGHT_MARGIN: f32 = 70.0;
/// The part of the margin that rows leave free, for a scroll bar.
const SCROLL_BAR_SPACE: f32 = 24.0;
const MIN_CELL_WIDTH: f32 = 8.0;
const MAX_CELL_WIDTH: f32 = 40.0;
/// If cells are narrower than this, only every fifth frame is numbered.
const MIN_NUMBERED_CELL_WIDTH: f32 = 21.0;
const MIN_PLAYHEAD_WIDTH: f32 = 20.0;
/// A number that is nearer than this to the playhead is left out, since the two would overlap.
const PLAYHEAD_CLEARANCE: f32 = 17.0;
const FONT: FontId = FontId::proportional(11.0);

pub(crate) struct TimeAxis {
    /// The `x` of the first cell's left edge.
    left: f32,
    cell_width: f32,
    /// The number of cells.
    length: u32,
    /// The position that the author is scrubbing to, by pressing or dragging on the axis.
    pub(crate) scrubbed_to: Option<u32>,
}

impl TimeAxis {
    /// Shows the axis. `frame_at` returns the frame number of a position, or `None` for a blank cell.
    pub(crate) fn show(
        ui: &mut Ui,
        length: u32,
        playhead: u32,
        frame_at: impl Fn(u32) -> Option<u32>,
    ) -> TimeAxis {
        let available_width = ui.clip_rect().width() - NAME_COLUMN_WIDTH - RIGHT_MARGIN;
        let mut axis = TimeAxis {
            left: ui.cursor().left() + NAME_COLUMN_WIDTH,
            cell_width: (available_width / length as f32).clamp(MIN_CELL_WIDTH, MAX_CELL_WIDTH),
            length,
            scrubbed_to: None,
        };
        let size = vec2(axis.row_width(), AXIS_HEIGHT);
        let (area, response) = ui.allocate_exact_size(size, Sense::drag());

        let title_position = area.left_center() + vec2(4.0, 0.0);
        ui.painter().text(title_position, Align2::LEFT_CENTER, "frame", FONT, FAINT);
        axis.paint_cells(ui, area, playhead, &frame_at);
        axis.paint_playhead(ui, area, playhead, frame_at(playhead));

        let pointer = response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos();
        axis.scrubbed_to = pointer.map(|pointer| axis.position_at(pointer.x));
        axis
    }

    fn paint_cells(
        &self,
        ui: &Ui,
        area: Rect,
        playhead: u32,
        frame_at: impl Fn(u32) -> Option<u32>,
    ) {
        let first_visible = self.position_at(ui.clip_rect().left());
        let last_visible = self.position_at(ui.clip_rect().right());
        for position in first_visible..=last_visible {
            let fill = if frame_at(position).is_some() { BORDER } else { DARK };
            ui.painter().rect_filled(self.cell(area, position), 0, fill);
        }

        // The numbers go on top of all the cells, since a number can be wider than its own.
        for position in first_visible..=last_visible {
            let Some(frame) = frame_at(position) else { continue };
            let is_first = position == 1;
            let is_new_frame = is_first || frame_at(position - 1) != Some(frame);
            let has_space =
                is_first || self.cell_width >= MIN_NUMBERED_CELL_WIDTH || frame.is_multiple_of(5);
            let playhead_distance = position.abs_diff(playhead) as f32 * self.cell_width;
            if is_new_frame && has_space && playhead_distance >= PLAYHEAD_CLEARANCE {
                let centre = self.cell(area, position).center();
                ui.painter().text(centre, Align2::CENTER_CENTER, frame, FONT, TEXT);
            }
        }
    }

    fn paint_playhead(&self, ui: &Ui, area: Rect, playhead: u32, frame: Option<u32>) {
        let centre = self.cell(area, playhead).center();
        let size = vec2(self.cell_width.max(MIN_PLAYHEAD_WIDTH), AXIS_HEIGHT);
        let label = frame.map_or("…".into(), |frame| frame.to_string());
        ui.painter().rect_filled(Rect::from_center_size(centre, size), 3, TEXT);
        ui.painter().text(centre, Align2::CENTER_CENTER, label, FONT, DARK);
    }

    /// Returns a position's cell in the axis's `area`, without the gap after it.
    fn cell(&self, area: Rect, position: u32) -> Rect {
        let x_range = self.cell_left(position)..=self.cell_left(position + 1) - 1.0;
        Rect::from_x_y_ranges(x_range, area.y_range())
    }

    pub(crate) fn cell_left(&self, position: u32) -> f32 {
        self.left + (position as f32 - 1.0) * self.cell_width
    }

    pub(crate) fn cell_centre(&self, position: u32) -> f32 {
        self.cell_left(position) + self.cell_width / 2.0
    }

    /// Returns the position whose cell is at `x`, or else the nearest one.
    pub(crate) fn position_at(&self, x: f32) -> u32 {
        let index = ((x - self.left) / self.cell_width) as u32;
        (index + 1).min(self.length)
    }

    /// Returns the width of a whole row, with its name.
    pub(crate) fn row_width(&self) -> f32 {
        NAME_COLUMN_WIDTH + self.cell_width * self.length as f32 + RIGHT_MARGIN - SCROLL_BAR_SPACE
    }
}

/// Returns the part of a row that has a background, which is everything after its name.
pub(crate) fn row_background(row: Rect) -> Rect {
    row.with_min_x(row.left() + NAME_COLUMN_WIDTH).shrink(0.5)
}

/// Returns the stroke of the line that runs down from the playhead.
pub(crate) fn playhead_stroke() -> Stroke {
    Stroke::new(1.5, TEXT.gamma_multiply(0.7))
}

/// Paints the marker of a keyframe or an event.
pub(crate) fn paint_diamond(ui: &Ui, centre: Pos2, fill: Color32, outline: Stroke) {
    const RADIUS: f32 = 5.0;
    let corners = vec![
        centre + vec2(0.0, -RADIUS),
        centre + vec2(RADIUS, 0.0),
        centre + vec2(0.0, RADIUS),
        centre + vec2(-RADIUS, 0.0),
    ];
    ui.painter().add(Shape::convex_polygon(corners, fill, outline));
}

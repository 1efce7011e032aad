//! A move's timeline. Each list, which is one script of a subaction, has a lane. An event that
//! happens once is a diamond, and state that lasts, such as an open hitbox, is a bar.
//!
//! A `pass` switches to another subaction in mid-move. Lengths are in points, with `y` down.

use std::sync::Arc;

use egui::{
    Align2, Color32, FontId, Galley, Rect, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, pos2,
    vec2,
};

use super::recording::{Lane, MoveRecording, PassOutcome, TimelineEvent};
use crate::widgets::theme::{BLUE, BORDER, DARK, FAINT, FONT_SIZE, GOLD, GREEN, RED, TEXT, VIOLET};
use crate::widgets::time_axis::{
    NAME_COLUMN_WIDTH, ROW_HEIGHT, TimeAxis, paint_diamond, playhead_stroke, row_background,
};

/// The name and the colour of each outcome that only a `pass` causes.
pub(super) const OUTCOME_LEGEND: [(PassOutcome, &str, Color32); 3] = [
    (PassOutcome::Kept, "kept", GREEN),
    (PassOutcome::Rebuilt, "rebuilt", BLUE),
    (PassOutcome::Dropped, "dropped", FAINT),
];

/// The most rows in a lane. Events that find no free row overlap in the last one.
const MAX_LANE_ROWS: usize = 8;
/// The space above each row of a lane.
const ROW_GAP: f32 = 3.0;
/// The space at each end of a label that is inside a bar.
const BAR_PADDING: f32 = 4.0;
const EVENT_FONT: FontId = FontId::proportional(12.0);

pub(super) enum TimelineClick {
    Tick(u32),
    /// The index of an event in the recording.
    Event(usize),
}

pub(super) struct Timeline<'a> {
    pub(super) recording: &'a MoveRecording,
    pub(super) playhead: u32,
    pub(super) selected_event: Option<usize>,
    /// The tick after which a `pass` happens.
    pub(super) pass_tick: Option<u32>,
}

impl Timeline<'_> {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<TimelineClick> {
        // A dropped event can lie past the end of the move that dropped it.
        let event_ticks = self.recording.events.iter().map(|event| event.tick);
        let length = event_ticks.fold(self.recording.tick_count(), u32::max);

        let mut click = None;
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let axis = TimeAxis::show(ui, length, self.playhead, |tick| self.frame_at(tick));
            click = axis.scrubbed_to.map(TimelineClick::Tick);
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let top = ui.cursor().top();
                for lane_index in 0..self.recording.lanes.len() {
                    if let Some(event_index) = self.show_lane(ui, &axis, lane_index) {
                        click = Some(TimelineClick::Event(event_index));
                    }
                }
                self.paint_vertical_lines(ui, &axis, top);
            });
        });
        click
    }

    /// Returns the frame that ran on a tick, if one did.
    fn frame_at(&self, tick: u32) -> Option<u32> {
        let recorded = self.recording.ticks.get(tick as usize - 1)?;
        (!recorded.is_stalled).then_some(recorded.frame)
    }

    /// Paints the playhead's line and the pass's dashed line, across all the lanes.
    fn paint_vertical_lines(&self, ui: &Ui, axis: &TimeAxis, top: f32) {
        let bottom = ui.cursor().top().max(ui.clip_rect().bottom());
        ui.painter().vline(axis.cell_centre(self.playhead), top..=bottom, playhead_stroke());
        if let Some(pass_tick) = self.pass_tick {
            let x = axis.cell_left(pass_tick + 1);
            let ends = [pos2(x, top), pos2(x, bottom)];
            let dash_length = 5.0;
            let gap_length = 3.0;
            ui.painter().extend(Shape::dashed_line(
                &ends,
                Stroke::new(2.0, BLUE),
                dash_length,
                gap_length,
            ));
        }
    }

    /// Shows a lane, and returns the index of the event that was clicked in it.
    fn show_lane(&self, ui: &mut Ui, axis: &TimeAxis, lane_index: usize) -> Option<usize> {
        let events = &self.recording.events;
        let mut event_indices: Vec<_> = (0..events.len()).collect();
        event_indices.retain(|&index| events[index].lane == lane_index);
        event_indices.sort_by_key(|&index| events[index].tick);

        // The background goes below the events, but its height is not known until they are placed.
        let background = ui.painter().add(Shape::Noop);
        let top = ui.cursor().top();
        let mut rows = RowPacker::default();
        let mut labelled = Vec::new();
        let mut clicked = None;
        for index in event_indices {
            let event = &events[index];
            // An event that repeats is labelled only the first time.
            let identity = (event.label(), event.outcome);
            let label = (!labelled.contains(&identity)).then(|| event.label());
            labelled.push(identity);

            let marker = EventMarker::new(ui, axis, event, label);
            let row = rows.place(marker.left, marker.end);
            let area = Rect::from_x_y_ranges(marker.left..=marker.end, 0.0..=ROW_HEIGHT - ROW_GAP)
                .translate(vec2(0.0, top + ROW_GAP + row as f32 * ROW_HEIGHT));
            let response = ui.interact(area, ui.id().with(("event", index)), Sense::click());
            let is_highlighted = self.selected_event == Some(index) || response.hovered();
            marker.paint(ui, axis, area, is_highlighted);
            if response.on_hover_text(event.title()).clicked() {
                clicked = Some(index);
            }
        }

        let height = ROW_GAP + ROW_HEIGHT * rows.row_ends.len().max(1) as f32;
        let (area, _) = ui.allocate_exact_size(vec2(axis.row_width(), height), Sense::hover());
        ui.painter().set(background, Shape::rect_filled(row_background(area), 0, DARK));
        ui.painter().hline(area.x_range(), area.bottom(), Stroke::new(1.0, BORDER));
        self.paint_lane_name(ui, area, &self.recording.lanes[lane_index]);
        clicked
    }

    /// Paints a lane's name, and its subaction too if any lane belongs to another subaction.
    fn paint_lane_name(&self, ui: &Ui, area: Rect, lane: &Lane) {
        let painter =
            ui.painter().with_clip_rect(area.with_max_x(area.left() + NAME_COLUMN_WIDTH - 4.0));
        let position = area.min + vec2(4.0, ROW_GAP);
        let font = FontId::proportional(FONT_SIZE);
        let name_area = painter.text(position, Align2::LEFT_TOP, &lane.name, font, TEXT);

        // The lane of actions and hooks has an empty subaction, which does not count.
        let mut subactions = self.recording.lanes.iter().map(|other| &other.subaction);
        if subactions.any(|other| !other.is_empty() && *other != lane.subaction) {
            let position = name_area.right_bottom() + vec2(5.0, 0.0);
            painter.text(position, Align2::LEFT_BOTTOM, &lane.subaction, EVENT_FONT, FAINT);
        }
    }
}

/// Puts each of a lane's events in the first row where it overlaps nothing.
#[derive(Default)]
struct RowPacker {
    /// The `x` up to which each row is filled.
    row_ends: Vec<f32>,
}

impl RowPacker {
    /// Returns the row of an event that spans from `left` to `end`.
    fn place(&mut self, left: f32, end: f32) -> usize {
        let free_row = self.row_ends.iter().position(|&row_end| row_end <= left);
        let row = free_row.unwrap_or(self.row_ends.len()).min(MAX_LANE_ROWS - 1);
        if row == self.row_ends.len() {
            self.row_ends.push(end);
        } else {
            self.row_ends[row] = end;
        }
        row
    }
}

/// An event's bar or diamond and its label, laid out along the time axis.
struct EventMarker<'a> {
    event: &'a TimelineEvent,
    /// The `x` of each end of the event's cells.
    left: f32,
    right: f32,
    label: Arc<Galley>,
    label_left: f32,
    is_label_inside_bar: bool,
    /// The `x` at which the marker and its label end.
    end: f32,
}

impl<'a> EventMarker<'a> {
    fn new(
        ui: &Ui,
        axis: &TimeAxis,
        event: &'a TimelineEvent,
        label_text: Option<String>,
    ) -> EventMarker<'a> {
        let left = axis.cell_left(event.tick) + 1.0;
        let right = axis.cell_left(event.last_tick.unwrap_or(event.tick) + 1) - 1.0;
        let has_label = label_text.is_some();
        let label = ui.painter().layout_no_wrap(label_text.unwrap_or_default(), EVENT_FONT, TEXT);

        let is_bar = event.last_tick.is_some();
        let is_label_inside_bar = is_bar && label.size().x + 2.0 * BAR_PADDING < right - left;
        let label_left = if is_label_inside_bar {
            left + BAR_PADDING
        } else if is_bar {
            right + 3.0
        } else {
            axis.cell_centre(event.tick) + 8.0
        };
        let end = if has_label { right.max(label_left + label.size().x + 2.0) } else { right };
        EventMarker { event, left, right, label, label_left, is_label_inside_bar, end }
    }

    /// Paints the marker in its row. A dropped event is hollow, and its label is struck through.
    fn paint(self, ui: &Ui, axis: &TimeAxis, area: Rect, is_highlighted: bool) {
        let painter = ui.painter();
        let color = event_color(self.event);
        let outline = Stroke::new(1.5, if is_highlighted { Color32::WHITE } else { color });
        let is_dropped = self.event.outcome == PassOutcome::Dropped;
        let middle_y = area.center().y;
        if self.event.last_tick.is_some() {
            painter.rect(area.with_max_x(self.right), 3, color, outline, StrokeKind::Inside);
        } else {
            let centre = pos2(axis.cell_centre(self.event.tick), middle_y);
            paint_diamond(ui, centre, if is_dropped { DARK } else { color }, outline);
        }

        let label_size = self.label.size();
        if is_dropped {
            let x_range = self.label_left..=self.label_left + label_size.x;
            painter.hline(x_range, middle_y, Stroke::new(1.0, FAINT));
        }
        let label_corner = pos2(self.label_left, middle_y - label_size.y / 2.0);
        let label_color = if self.is_label_inside_bar { DARK } else { color };
        painter.galley_with_override_text_color(label_corner, self.label, label_color);
    }
}

fn event_color(event: &TimelineEvent) -> Color32 {
    match OUTCOME_LEGEND.iter().find(|(outcome, ..)| *outcome == event.outcome) {
        Some(&(_, _, color)) => color,
        None if event.name() == "hitbox" => RED,
        None if event.last_tick.is_some() => VIOLET,
        None => GOLD,
    }
}

//! The dope sheet, which has a row for each track and a diamond for each keyframe.
//!
//! A track is a part of each keyframe: all of it, one target (a bone or a subanimation), or one
//! channel of a target, such as its `turn`. The linked animation is the compiled one, in which
//! named poses have been expanded into keys. Lengths are in points.

use std::collections::BTreeMap;

use egui::{Align2, Color32, FontId, Id, Pos2, Rect, ScrollArea, Sense, Stroke, Ui, pos2, vec2};
use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::CHANNELS;
use passframe_runtime::rig::Animation;

use super::channels::channel_name;
use crate::edits::keyframes::{Track, keyed_frames};
use crate::widgets::inspector::schema::parameter_names;
use crate::widgets::theme::{BLUE, BORDER, DARK, FAINT, FONT_SIZE, GOLD, TEXT};
use crate::widgets::time_axis::{
    NAME_COLUMN_WIDTH, ROW_HEIGHT, TimeAxis, paint_diamond, playhead_stroke, row_background,
};

/// The width within which a diamond can be grabbed, in points.
const GRAB_WIDTH: f32 = 13.0;
/// A dragged diamond stays on its frame until the pointer is this many points from it. A diamond can
/// be wider than its cell, so a click on its edge would otherwise move it.
const DRAG_THRESHOLD: f32 = 7.0;

/// What the author has done on the dope sheet.
pub(super) enum SheetAction {
    Scrub {
        frame: u32,
    },
    /// A row was clicked. There is no frame if the click was on the row's name.
    Select {
        track: Track,
        frame: Option<u32>,
    },
    /// A diamond was dragged to another frame and released.
    DropKeyframe {
        track: Track,
        from: u32,
        to: u32,
        is_copy: bool,
    },
}

/// Where a track's value on a keyframe comes from.
#[derive(Clone, Copy, PartialEq)]
enum KeySource {
    /// The value is written in the keyframe, so it can be dragged.
    Written,
    /// The value is only in the linked animation, as is one from a named pose.
    Implied,
}

pub(super) struct DopeSheet<'a> {
    pub(super) animation: &'a Animation,
    /// The animation's node, or `None` if it comes from a tag, which is a named run of frames in an
    /// Aseprite file.
    pub(super) node: Option<&'a SourceNode>,
    pub(super) bone_names: &'a [String],
    pub(super) selected_track: &'a Track,
    pub(super) playhead: u32,
}

impl DopeSheet<'_> {
    pub(super) fn show(&self, ui: &mut Ui) -> Option<SheetAction> {
        let mut action = None;
        ScrollArea::horizontal().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
            // Each position on the axis is the frame of the same number.
            let axis = TimeAxis::show(ui, self.animation.frames, self.playhead, Some);
            action = axis.scrubbed_to.map(|frame| SheetAction::Scrub { frame });
            ui.spacing_mut().item_spacing.y = 0.0;

            // The row of whole keyframes stays in view, and the others scroll below it.
            if let Some(row_action) = self.show_row(ui, &axis, &Track::WHOLE) {
                action = Some(row_action);
            }
            let rows = ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false);
            rows.min_scrolled_height(0.0).show(ui, |ui| {
                for track in self.scrolling_tracks() {
                    if let Some(row_action) = self.show_row(ui, &axis, &track) {
                        action = Some(row_action);
                    }
                }
            });
        });
        action
    }

    /// Lists the tracks below the first row: the channels of whole keyframes, the subanimations, and
    /// the bones. The selected bone or subanimation is followed by its channels.
    fn scrolling_tracks(&self) -> Vec<Track> {
        let mut targets = Vec::new();
        if let Some(node) = self.node {
            let children = node.children.iter();
            let subanimations = children.filter(|child| child.first_word() == "subanimation");
            targets.extend(subanimations.map(SourceNode::name));
        }
        targets.extend(self.bone_names.iter().map(String::as_str));

        let mut tracks = self.keyed_channels(&Track::WHOLE);
        for target in targets {
            let track = Track::for_target(target);
            tracks.push(track.clone());
            if track.target == self.selected_track.target {
                tracks.extend(self.keyed_channels(&track));
            }
        }
        tracks
    }

    /// Lists a track for each of a target's channels that has a keyframe. Easing is not a channel.
    fn keyed_channels(&self, parent: &Track) -> Vec<Track> {
        let Some(node) = self.node else { return Vec::new() };
        parameter_names(parent.parameters(node))
            .filter(|&name| name != "ease")
            .map(|name| Track { channel: Some(name), ..parent.clone() })
            .filter(|track| !self.keys_by_frame(track).is_empty())
            .collect()
    }

    /// Finds the frames on which a track has a value.
    fn keys_by_frame(&self, track: &Track) -> BTreeMap<u32, KeySource> {
        let mut keys = BTreeMap::new();
        for (bone, channel, linked_keys) in self.animation.tracks() {
            // The rig's palette and cycle are linked as channels of the root, but are not the root's.
            let name = channel_name(channel);
            let is_bone_channel = parameter_names(CHANNELS).any(|other| other == name);
            let is_target = track.target.as_ref() == Some(&self.bone_names[bone]);
            if is_target && is_bone_channel && track.includes_channel(name) {
                keys.extend(linked_keys.iter().map(|key| (key.frame, KeySource::Implied)));
            }
        }
        if let Some(node) = self.node {
            for frame in keyed_frames(node) {
                if track.copy(node, frame).is_some() {
                    keys.insert(frame, KeySource::Written);
                }
            }
        }
        keys
    }

    fn show_row(&self, ui: &mut Ui, axis: &TimeAxis, track: &Track) -> Option<SheetAction> {
        let size = vec2(axis.row_width(), ROW_HEIGHT);
        let (row, background) = ui.allocate_exact_size(size, Sense::click());
        if track == self.selected_track {
            reveal_once(ui, row, track);
        }
        if !ui.is_rect_visible(row) {
            return None;
        }
        self.paint_row(ui, axis, row, track);

        let mut action = None;
        if background.clicked()
            && let Some(pointer) = background.interact_pointer_pos()
        {
            let is_on_cell = pointer.x > row.left() + NAME_COLUMN_WIDTH;
            let frame = is_on_cell.then(|| axis.position_at(pointer.x));
            action = Some(SheetAction::Select { track: track.clone(), frame });
        }
        for (frame, source) in self.keys_by_frame(track) {
            let centre = pos2(axis.cell_centre(frame), row.center().y);
            if source == KeySource::Implied {
                ui.painter().circle_filled(centre, 2.5, FAINT);
            } else if let Some(key_action) = self.show_diamond(ui, axis, centre, track, frame) {
                action = Some(key_action);
            }
        }
        action
    }

    /// Paints a row's background, its part of the playhead's line, and its name.
    fn paint_row(&self, ui: &Ui, axis: &TimeAxis, row: Rect, track: &Track) {
        let is_selected = track == self.selected_track;
        let painter = ui.painter();
        painter.rect_filled(row_background(row), 0, if is_selected { BORDER } else { DARK });
        painter.vline(axis.cell_centre(self.playhead), row.y_range(), playhead_stroke());

        let name = track.channel.or(track.target.as_deref()).unwrap_or("Keyframes");
        let indent = if track.channel.is_some() { 20.0 } else { 4.0 };
        let color = match &track.target {
            _ if is_selected => GOLD,
            _ if track.channel.is_some() => FAINT,
            Some(subanimation) if !self.bone_names.contains(subanimation) => BLUE,
            _ => TEXT,
        };
        let position = row.left_center() + vec2(indent, 0.0);
        painter.text(position, Align2::LEFT_CENTER, name, FontId::proportional(FONT_SIZE), color);
    }

    /// Shows a keyframe's diamond, and a second one where it would land while it is dragged.
    fn show_diamond(
        &self,
        ui: &Ui,
        axis: &TimeAxis,
        centre: Pos2,
        track: &Track,
        frame: u32,
    ) -> Option<SheetAction> {
        let area = Rect::from_center_size(centre, vec2(GRAB_WIDTH, ROW_HEIGHT));
        let response = ui.interact(area, track_id(track).with(frame), Sense::drag());
        let is_selected = track == self.selected_track && frame == self.playhead;
        let fill = if is_selected { GOLD } else { TEXT };
        let outline = if response.hovered() { Color32::WHITE } else { DARK };
        paint_diamond(ui, centre, fill, Stroke::new(1.0, outline));

        let pointer = response.interact_pointer_pos()?;
        let is_near_start = (pointer.x - centre.x).abs() < DRAG_THRESHOLD;
        let to = if is_near_start { frame } else { axis.position_at(pointer.x) };
        let landing = pos2(axis.cell_centre(to), centre.y);
        paint_diamond(ui, landing, GOLD.gamma_multiply(0.6), Stroke::new(1.0, GOLD));

        let track = track.clone();
        if response.drag_stopped() && to != frame {
            let is_copy = ui.input(|input| input.modifiers.shift);
            Some(SheetAction::DropKeyframe { track, from: frame, to, is_copy })
        } else {
            Some(SheetAction::Select { track, frame: Some(frame) })
        }
    }
}

fn track_id(track: &Track) -> Id {
    Id::new((&track.target, track.channel))
}

/// Scrolls a newly selected track's row into view, with two rows above and below it.
fn reveal_once(ui: &Ui, row: Rect, track: &Track) {
    let memory_id = Id::new("revealed track");
    if ui.data(|data| data.get_temp(memory_id)) != Some(track_id(track)) {
        ui.data_mut(|data| data.insert_temp(memory_id, track_id(track)));
        let name_area = row.with_max_x(row.left() + NAME_COLUMN_WIDTH);
        ui.scroll_to_rect(name_area.expand2(vec2(0.0, 2.0 * ROW_HEIGHT)), None);
    }
}

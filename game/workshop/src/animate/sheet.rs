//! The dope sheet: a row for each track, and a diamond for each key on it.

use egui::{Align2, Color32, FontId, Rect, ScrollArea, Sense, Stroke, Ui, pos2, vec2};
use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::CHANNELS;
use passframe_runtime::rig::Animation;

use super::keys::{self, Track};
use crate::ruler::{self, NAMES, ROW, Ruler};
use crate::style::{BLUE, FAINT, GOLD, RULE, TEXT, WELL};

pub(super) enum Act {
    Scrub(u32),
    /// A row, at a frame if it was clicked there.
    Pick(Track, Option<u32>),
    Drop {
        track: Track,
        from: u32,
        to: u32,
        copies: bool,
    },
}

pub(super) struct Sheet<'a> {
    pub(super) animation: &'a Animation,
    /// None for one that an Aseprite tag makes.
    pub(super) line: Option<&'a SourceNode>,
    pub(super) bones: &'a [String],
    pub(super) chosen: &'a Track,
    pub(super) frame: u32,
}

impl Sheet<'_> {
    /// The chosen part is opened out into the channels that it has keys for.
    fn tracks(&self) -> Vec<Track> {
        let channels = |track: Track| {
            let names = self
                .line
                .into_iter()
                .flat_map(|line| track.parameters(line))
                .map(|name| name.trim_end_matches('?'));
            let all = names
                .filter(|&name| name != "ease")
                .map(|name| Track { channel: Some(name), ..track.clone() });
            let is_open = track.part.is_none() || track.part == self.chosen.part;
            let keyed: Vec<_> =
                all.filter(|channel| is_open && !self.frames(channel).is_empty()).collect();
            [track].into_iter().chain(keyed)
        };
        let inner = self
            .line
            .into_iter()
            .flat_map(|line| &line.children)
            .filter(|line| line.first_word() == "subanimation");
        let parts =
            inner.map(SourceNode::name).chain(self.bones.iter().map(String::as_str)).map(Track::of);
        [Track::default()].into_iter().chain(parts).flat_map(channels).collect()
    }

    /// Each frame on which a track has a key, and whether that is written there or comes with a pose.
    fn frames(&self, track: &Track) -> Vec<(u32, bool)> {
        let lines =
            self.line.into_iter().flat_map(|line| keys::all(line).map(move |key| (line, key.0)));
        let mut frames: Vec<_> = lines
            .filter(|&(line, frame)| track.copy(line, frame).is_some())
            .map(|it| (it.1, true))
            .collect();
        for (bone, channel, keys) in self.animation.tracks() {
            let name = super::channel_name(channel);
            let fits = CHANNELS.iter().any(|it| it.trim_end_matches('?') == name)
                && track.channel.is_none_or(|it| it == name);
            if fits && track.part.as_ref() == Some(&self.bones[bone]) {
                frames.extend(keys.iter().map(|key| (key.frame, false)));
            }
        }
        frames.sort_by_key(|&(frame, is_written)| (frame, !is_written));
        frames.dedup_by_key(|key| key.0);
        frames
    }

    pub(super) fn show(&self, ui: &mut Ui) -> Option<Act> {
        let area =
            ScrollArea::horizontal().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
                let (ruler, scrubbed) = Ruler::show(ui, self.animation.frames, self.frame, Some);
                ui.spacing_mut().item_spacing.y = 0.0;
                let mut tracks = self.tracks().into_iter();
                // The row of whole keys stays in view.
                let mut act = tracks
                    .next()
                    .and_then(|track| self.row(ui, &ruler, track))
                    .or(scrubbed.map(Act::Scrub));
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .drag_to_scroll(false)
                    .min_scrolled_height(0.0)
                    .show(ui, |ui| {
                        tracks.for_each(|track| act = self.row(ui, &ruler, track).or(act.take()));
                    });
                act
            });
        area.inner
    }

    fn row(&self, ui: &mut Ui, ruler: &Ruler, track: Track) -> Option<Act> {
        let (area, back) = ui.allocate_exact_size(vec2(ruler.width(), ROW), Sense::click());
        let (is_chosen, id) = (track == *self.chosen, egui::Id::new((&track.part, track.channel)));
        let shown = egui::Id::new("shown track");
        if is_chosen && ui.data(|data| data.get_temp(shown)) != Some(id) {
            ui.data_mut(|data| data.insert_temp(shown, id));
            ui.scroll_to_rect(
                area.with_max_x(area.left() + NAMES).expand2(vec2(0.0, 2.0 * ROW)),
                None,
            );
        }
        if !ui.is_rect_visible(area) {
            return None;
        }
        let painter = ui.painter();
        painter.rect_filled(
            area.with_min_x(area.left() + NAMES).shrink(0.5),
            0,
            if is_chosen { RULE } else { WELL },
        );
        painter.vline(
            ruler.middle(self.frame),
            area.y_range(),
            Stroke::new(1.5, TEXT.gamma_multiply(0.7)),
        );
        let is_inner = track.part.as_ref().is_some_and(|part| !self.bones.contains(part));
        let (name, indent) = track
            .channel
            .map_or((track.part.as_deref().unwrap_or("Keys"), 4.0), |name| (name, 20.0));
        let color = if is_chosen {
            GOLD
        } else if track.channel.is_some() {
            FAINT
        } else if is_inner {
            BLUE
        } else {
            TEXT
        };
        painter.text(
            area.left_center() + vec2(indent, 0.0),
            Align2::LEFT_CENTER,
            name,
            FontId::proportional(13.0),
            color,
        );

        let frame_at =
            |pointer: egui::Pos2| (pointer.x > area.left() + NAMES).then(|| ruler.at(pointer.x));
        let mut act = back
            .interact_pointer_pos()
            .filter(|_| back.clicked())
            .map(|at| Act::Pick(track.clone(), frame_at(at)));
        for (frame, is_written) in self.frames(&track) {
            let centre = pos2(ruler.middle(frame), area.center().y);
            if !is_written {
                ui.painter().circle_filled(centre, 2.5, FAINT);
                continue;
            }
            let response = ui.interact(
                Rect::from_center_size(centre, vec2(13.0, ROW)),
                id.with(frame),
                Sense::drag(),
            );
            let fill = if is_chosen && frame == self.frame { GOLD } else { TEXT };
            ruler::diamond(
                ui,
                centre,
                fill,
                Stroke::new(1.0, if response.hovered() { Color32::WHITE } else { WELL }),
            );
            let Some(pointer) = response.interact_pointer_pos() else { continue };
            let (to, copies) = (ruler.at(pointer.x), ui.input(|input| input.modifiers.shift));
            let to = if (pointer.x - centre.x).abs() < 7.0 { frame } else { to };
            ruler::diamond(
                ui,
                pos2(ruler.middle(to), centre.y),
                GOLD.gamma_multiply(0.6),
                Stroke::new(1.0, GOLD),
            );
            act = Some(match response.drag_stopped() && to != frame {
                true => Act::Drop { track: track.clone(), from: frame, to, copies },
                false => Act::Pick(track.clone(), Some(frame)),
            });
        }
        act
    }
}

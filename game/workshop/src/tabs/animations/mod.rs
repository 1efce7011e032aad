//! The Animations tab, in which bones are posed by dragging, and keyframes are timed on a dope sheet.
//!
//! `panels` has the side panels, and `dope_sheet` the grid of keyframes. `keying` asks for edits of
//! the keyframes, and `channels` formats their values.

mod channels;
mod dope_sheet;
mod keying;
mod panels;

use dope_sheet::{DopeSheet, SheetAction};
use egui::{Button, Context, Ui};
use keying::{add_keyframe, edit_keyframes, pose_bone};
use passframe_compiler::editing::SourceNode;
use passframe_render::{Canvas, RigPreview, rgb};
use passframe_runtime::rig::Rig;
use passframe_window::KeyEvent;

use crate::command::Command;
use crate::edits::keyframes::{CopiedKeyframe, Track, keyed_frames};
use crate::tab_context::TabContext;
use crate::widgets::layout;
use crate::widgets::playback::Playback;
use crate::widgets::skeleton::{self, Tool};
use crate::widgets::theme::{NEXT_ONION_SKIN_RGB, PREVIOUS_ONION_SKIN_RGB};
use crate::widgets::viewport::Camera;

pub(super) struct AnimationsTab {
    pub(super) playback: Playback,
    camera: Camera,
    tool: Tool,
    /// The selected row of the dope sheet. Its target follows the shared selection's bone.
    selected_track: Track,
    clipboard: Option<CopiedKeyframe>,
    shows_onion_skins: bool,
    shows_bones: bool,
}

impl Default for AnimationsTab {
    fn default() -> AnimationsTab {
        AnimationsTab {
            playback: Playback::default(),
            camera: Camera::default(),
            tool: Tool::default(),
            selected_track: Track::WHOLE,
            clipboard: None,
            shows_onion_skins: true,
            shows_bones: true,
        }
    }
}

/// The animation that the tab shows on one frame of the window.
#[derive(Clone, Copy)]
struct OpenAnimation<'a> {
    preview: RigPreview<'a>,
    /// The animation's node, in the rig or in one that it inherits from. An animation that comes
    /// from a tag in an Aseprite file has none.
    node: Option<&'a SourceNode>,
    /// The frame that edits apply to, which is where the playhead was before this frame of the
    /// window moved it.
    frame: u32,
}

impl AnimationsTab {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        rig: &Rig,
    ) {
        ensure_animation_selected(tab, rig);
        let name = tab.selection.animation.clone();
        layout::left_panel(context, |ui| panels::show_list(ui, tab, rig));
        self.follow_bone_selection(&tab.selection.bone);

        let build = tab.build;
        // The preview starts on frame 1, until the playhead can be clamped to the animation's
        // length.
        let mut preview = build.animation_preview(rig, &name, 1.0);
        let length = preview.animation.map_or(1, |animation| animation.frames);
        let frame = self.playback.position().min(length);
        preview.frame = frame as f32;
        let nodes = build.draft.all_nodes(&rig.name, "animation");
        let node = nodes.into_iter().find(|node| node.name() == name);
        let open = OpenAnimation { preview, node, frame };

        layout::right_panel(context, |ui| {
            match build.draft.own_node(&rig.name, "animation", &name) {
                Some(own_node) => {
                    panels::show_animation(ui, tab, rig, own_node);
                    panels::show_keyframe(ui, tab, rig, own_node, frame);
                    panels::show_target(ui, tab, preview, own_node, frame);
                }
                None => panels::show_read_only(ui, tab, preview, node),
            }
        });
        self.show_bottom_panel(context, tab, open);
        self.show_viewport(context, canvas, tab, open);
    }

    /// Selects the track of a newly selected bone or subanimation.
    fn follow_bone_selection(&mut self, bone_name: &str) {
        let track = if bone_name.is_empty() { Track::WHOLE } else { Track::for_target(bone_name) };
        if self.selected_track.target != track.target {
            self.selected_track = track;
        }
    }

    /// Shows the playback controls, the keyframe buttons and the dope sheet.
    fn show_bottom_panel(&mut self, context: &Context, tab: &mut TabContext, open: OpenAnimation) {
        let Some(animation) = open.preview.animation else { return };
        layout::bottom_panel(context, |ui| {
            ui.horizontal(|ui| {
                self.playback.show(ui, animation.frames, tab.command);
                ui.separator();
                self.show_keyframe_buttons(ui, tab, open);
            });
            let sheet = DopeSheet {
                animation,
                node: open.node,
                bone_names: &tab.build.bone_names(open.preview.rig),
                selected_track: &self.selected_track,
                playhead: self.playback.position(),
            };
            if let Some(action) = sheet.show(ui) {
                self.handle_sheet_action(tab, open.node, action);
            }
        });
    }

    /// Shows the buttons that add, copy, paste and delete, and carries out a click or its shortcut.
    fn show_keyframe_buttons(&mut self, ui: &mut Ui, tab: &mut TabContext, open: OpenAnimation) {
        let OpenAnimation { preview, node, frame } = open;
        let track = self.selected_track.clone();
        let under_playhead = node.and_then(|node| track.copy(node, frame));
        let has_keyframe = under_playhead.is_some();

        let add_tooltip = "Key the selected bone, or the whole pose, on this frame (K)";
        let copy_tooltip = format!("{}+C, or Shift-drag a keyframe", KeyEvent::SHORTCUT_MODIFIER);
        let paste_tooltip = format!("{}+V", KeyEvent::SHORTCUT_MODIFIER);
        let buttons = [
            ("Add keyframe", add_tooltip, true, Command::AddKeyframe),
            ("Copy", &copy_tooltip, has_keyframe, Command::Copy),
            ("Paste", &paste_tooltip, self.clipboard.is_some(), Command::Paste),
            ("Delete", "Delete", has_keyframe, Command::Delete),
        ];
        let mut command = tab.command;
        for (text, tooltip, is_enabled, button_command) in buttons {
            if ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(tooltip).clicked() {
                command = Some(button_command);
            }
        }

        match command {
            Some(Command::AddKeyframe) => add_keyframe(tab, preview, &track, frame),
            Some(Command::Copy) if has_keyframe => self.clipboard = under_playhead,
            Some(Command::Paste) if let Some(copied) = self.clipboard.clone() => {
                edit_keyframes(tab, "Paste keyframe", move |editor| editor.paste(frame, &copied));
            }
            Some(Command::Delete) if has_keyframe => {
                edit_keyframes(tab, "Delete keyframe", move |editor| editor.delete(frame, &track));
            }
            _ => {}
        }
    }

    fn handle_sheet_action(
        &mut self,
        tab: &mut TabContext,
        node: Option<&SourceNode>,
        action: SheetAction,
    ) {
        match action {
            SheetAction::Scrub { frame } => self.playback.pause_at(frame),
            SheetAction::Select { track, frame } => {
                tab.selection.bone = track.target.clone().unwrap_or_default();
                self.selected_track = track;
                if let Some(frame) = frame {
                    self.playback.pause_at(frame);
                }
            }
            SheetAction::DropKeyframe { track, from, to, is_copy } => {
                self.playback.pause_at(to);
                if is_copy && let Some(copied) = node.and_then(|node| track.copy(node, from)) {
                    edit_keyframes(tab, "Copy keyframe", move |editor| editor.paste(to, &copied));
                } else {
                    edit_keyframes(tab, "Move keyframe", move |editor| {
                        editor.retime(&track, from, to)
                    });
                }
            }
        }
    }

    fn show_viewport(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        open: OpenAnimation,
    ) {
        let preview = RigPreview { frame: self.playback.interpolated_position(), ..open.preview };
        let is_paused = !self.playback.is_playing;
        self.camera.show_rig(context, canvas, tab.command, preview, |viewport, canvas| {
            if is_paused
                && self.shows_onion_skins
                && let Some(node) = open.node
            {
                draw_onion_skins(canvas, preview, node, self.playback.position());
            }
            preview.draw(canvas);
            if is_paused
                && self.shows_bones
                && let Some(drag) = skeleton::show(viewport, tab, preview, self.tool)
            {
                pose_bone(viewport, tab, preview, self.tool, drag);
            }
            viewport.toolbar(|ui| {
                skeleton::tool_buttons(
                    ui,
                    &mut self.tool,
                    &[Tool::Rotate, Tool::Move, Tool::Scale],
                );
                ui.checkbox(&mut self.shows_bones, "Bones");
                ui.checkbox(&mut self.shows_onion_skins, "Onion skins")
                    .on_hover_text("Previous keyframe in red, next keyframe in blue");
            });
        });
    }
}

/// If the rig lacks the selected animation, selects its first own one, or else any that has a name.
fn ensure_animation_selected(tab: &mut TabContext, rig: &Rig) {
    let selected = &tab.selection.animation;
    if !selected.is_empty() && rig.animation_index(selected).is_some() {
        return;
    }
    let first_own =
        tab.build.draft.own_nodes(&rig.name, "animation").first().map(|node| node.name());
    let mut names = rig.animations.iter().map(|animation| animation.name.as_str());
    let name = first_own.or_else(|| names.find(|name| !name.is_empty()));
    tab.selection.animation = name.unwrap_or_default().into();
}

/// Draws the poses of the keyframes before and after the playhead.
fn draw_onion_skins(
    canvas: &mut Canvas,
    preview: RigPreview,
    animation: &SourceNode,
    playhead: u32,
) {
    let previous = keyed_frames(animation).filter(|&frame| frame < playhead).max();
    let next = keyed_frames(animation).filter(|&frame| frame > playhead).min();
    for (frame, color) in [(previous, PREVIOUS_ONION_SKIN_RGB), (next, NEXT_ONION_SKIN_RGB)] {
        if let Some(frame) = frame {
            RigPreview { frame: frame as f32, ..preview }.draw_onion_skin(canvas, rgb(color));
        }
    }
}

//! The Bones tab, which edits a rig's rest pose and the shapes and hurtboxes on its bones.
//!
//! A bone's shapes, hurtboxes and looks (sets of shapes that an animation can switch to) are its
//! attachments. `panels` has the side panels.

mod panels;

use egui::Context;
use panels::{BonePanel, set_bone_argument};
use passframe_compiler::editing::{SourceNode, format_number, format_point};
use passframe_render::{Canvas, RigPreview};
use passframe_runtime::rig::Rig;

use crate::tab_context::TabContext;
use crate::widgets::inspector::schema::parameters_of;
use crate::widgets::skeleton::{self, BoneDrag, Tool};
use crate::widgets::theme::BLUE;
use crate::widgets::viewport::{Camera, Viewport};
use crate::widgets::{controls, layout};

/// The distance from which a point's handle can be grabbed, in egui's points.
const GRAB_RADIUS: f32 = 7.0;

#[derive(Default)]
pub(super) struct BonesTab {
    camera: Camera,
    tool: Tool,
    /// The name of the bone that was selected at the start of the frame.
    inspected_bone: String,
    /// The index of the inspected bone's attachment that is expanded in the inspector.
    expanded_attachment: Option<usize>,
    shows_hurtboxes: bool,
}

impl BonesTab {
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        rig: &Rig,
    ) {
        if self.inspected_bone != tab.selection.bone {
            self.inspected_bone.clone_from(&tab.selection.bone);
            self.expanded_attachment = None;
        }
        let preview = tab.build.rest_preview(rig);
        let bone_names = tab.build.bone_names(rig);
        let selected = bone_names.iter().position(|name| *name == tab.selection.bone);

        layout::left_panel(context, |ui| panels::show_list(ui, tab, rig, &bone_names, selected));
        layout::right_panel(context, |ui| {
            if let Some(bone) = selected {
                let panel = BonePanel { preview, bone_names: &bone_names, bone };
                panel.show(ui, tab, &mut self.expanded_attachment);
            } else {
                controls::heading(ui, &rig.name);
                controls::hint(
                    ui,
                    "Click a bone to edit its shapes and hurtboxes. This is the rest pose, so a \
                     change here affects every animation.",
                );
            }
        });
        self.show_viewport(context, canvas, tab, preview, selected);
    }

    fn show_viewport(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        tab: &mut TabContext,
        preview: RigPreview,
        selected: Option<usize>,
    ) {
        let bone_node = tab.build.draft.own_node(&preview.rig.name, "bone", &self.inspected_bone);
        let attachment = bone_node.and_then(|node| node.children.get(self.expanded_attachment?));
        let is_editing_hurtbox = attachment.is_some_and(|node| node.first_word() == "hurtbox");

        self.camera.show_rig(context, canvas, tab.command, preview, |viewport, canvas| {
            preview.draw(canvas);
            if self.shows_hurtboxes || is_editing_hurtbox {
                preview.draw_hurtboxes(canvas);
            }
            if let Some(drag) = skeleton::show(viewport, tab, preview, self.tool) {
                drag_rest_pose(viewport, tab, preview.rig, self.tool, drag);
            }
            if let Some(attachment) = attachment
                && let Some(bone) = selected
            {
                show_point_handles(viewport, tab, preview, bone, attachment);
            }
            viewport.toolbar(|ui| {
                skeleton::tool_buttons(ui, &mut self.tool, &[Tool::Rotate, Tool::Move]);
                ui.checkbox(&mut self.shows_hurtboxes, "Hurtboxes");
            });
        });
    }
}

/// Asks for the edit that moves or rotates a dragged bone in the rest pose.
fn drag_rest_pose(
    viewport: &Viewport,
    tab: &mut TabContext,
    rig: &Rig,
    tool: Tool,
    drag: BoneDrag,
) {
    let bone = &rig.bones[drag.bone];
    let name = tab.build.program.name(bone.name);
    if tool == Tool::Move {
        let position = viewport.snap(bone.rest_position + drag.delta);
        set_bone_argument(tab, rig, name, "at", format_point(position));
    } else {
        let angle = viewport.snap(bone.rest_angle + drag.delta).x;
        set_bone_argument(tab, rig, name, "angle", format_number(angle));
    }
}

/// Shows a handle for each point of a shape or a hurtbox.
fn show_point_handles(
    viewport: &mut Viewport,
    tab: &mut TabContext,
    preview: RigPreview,
    bone: usize,
    attachment: &SourceNode,
) {
    let mut points = Vec::new();
    for (name, argument) in attachment.named_arguments(parameters_of(attachment.first_word())) {
        if matches!(name, "from" | "to" | "at" | "points") {
            points.extend(attachment.point_literals(&argument.value));
        }
    }

    let bone_to_world = preview.pose().bone(bone);
    for (index, (point, range)) in points.into_iter().enumerate() {
        let handle = viewport.handle(
            ("point", index),
            bone_to_world.transform_point2(point),
            GRAB_RADIUS,
            BLUE,
        );
        if let Some(target) = handle.dragged_to {
            let new_point = viewport.snap(bone_to_world.inverse().transform_point2(target));
            let change = attachment.replace(&range, format_point(new_point));
            tab.request_changes("Move point", vec![change]);
        }
    }
}

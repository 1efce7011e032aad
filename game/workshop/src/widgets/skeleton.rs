//! The bones that are drawn over a rig, with the handles that select and transform them.

use egui::{Color32, Ui};
use glam::{Affine2, Vec2};
use passframe_render::RigPreview;
use passframe_runtime::rig::{Outline, Pose, Rig};

use super::theme::{GOLD, TEXT};
use super::viewport::Viewport;
use crate::tab_context::TabContext;

/// The index of the root among any rig's bones.
pub(crate) const ROOT_BONE: usize = 0;

/// The shortest that a bone is drawn, in art pixels.
const MIN_BONE_LENGTH: f32 = 4.0;
/// A point within this many art pixels of a joint is too near to give the bone a direction.
const MIN_TIP_DISTANCE: f32 = 2.0;
/// The fraction of a bone's length at which its handle is. The tip is left for the next bone's joint.
const HANDLE_FRACTION: f32 = 0.75;
/// The distance from which a handle can be grabbed, in points.
const GRAB_RADIUS: f32 = 7.0;

/// What dragging a bone's handle does.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Rotate,
    Move,
    Scale,
}

impl Tool {
    fn label(self) -> &'static str {
        match self {
            Tool::Rotate => "Rotate",
            Tool::Move => "Move",
            Tool::Scale => "Scale",
        }
    }
}

/// How far a bone has been dragged on this frame, in its parent's space.
pub(crate) struct BoneDrag {
    pub(crate) bone: usize,
    /// Depending on the tool, this is degrees in `x`, a translation, or a factor in both components.
    pub(crate) delta: Vec2,
}

/// Returns the tip of a bone, in the bone's own space. A bone has no length, so it is drawn as far as
/// the farthest of its shapes and its children.
pub(crate) fn bone_tip(rig: &Rig, bone: usize) -> Vec2 {
    let shapes = rig.bones[bone].plain_parts();
    let mut points: Vec<_> = shapes.map(|shape| outline_tip(&shape.outline)).collect();
    if bone != ROOT_BONE {
        let children = rig.bones.iter().skip(1).filter(|child| child.parent == bone);
        points.extend(children.map(|child| child.rest_position));
    }
    match points.into_iter().max_by(|a, b| a.length().total_cmp(&b.length())) {
        Some(tip) if tip.length() > MIN_TIP_DISTANCE => tip.clamp_length_min(MIN_BONE_LENGTH),
        _ => Vec2::X * MIN_BONE_LENGTH,
    }
}

/// Returns the point of a shape that its bone would be drawn to.
fn outline_tip(outline: &Outline) -> Vec2 {
    match outline {
        Outline::Capsule { from, to, .. } if from.length() > to.length() => *from,
        Outline::Capsule { to, .. } => *to,
        Outline::Ellipse { at, .. } => *at,
        Outline::Polygon { points, .. } => points.iter().sum::<Vec2>() / points.len() as f32,
        Outline::Sprite(_) => Vec2::ZERO,
    }
}

/// Returns a posed bone's joint and tip, in the world.
pub(crate) fn bone_segment(rig: &Rig, pose: &Pose, bone: usize) -> (Vec2, Vec2) {
    let bone_to_world = pose.bone(bone);
    let joint = bone_to_world.transform_point2(Vec2::ZERO);
    let tip = bone_to_world.transform_point2(bone_tip(rig, bone));
    (joint, tip)
}

fn parent_to_world(rig: &Rig, pose: &Pose, bone: usize) -> Affine2 {
    if bone == ROOT_BONE { Affine2::IDENTITY } else { pose.bone(rig.bones[bone].parent) }
}

/// Shows each bone with a handle, and returns any drag of one. Pressing a handle selects its bone,
/// and clicking the background clears the selection. A hidden bone is shown only while it is selected.
pub(crate) fn show(
    viewport: &mut Viewport,
    tab: &mut TabContext,
    preview: RigPreview,
    tool: Tool,
) -> Option<BoneDrag> {
    let rig = preview.rig;
    let names = tab.build.bone_names(rig);
    let pose = preview.pose();
    let appearance = preview.appearance();
    let selected = names.iter().position(|name| *name == tab.selection.bone);

    // The selected bone comes last, so that its handle is on top.
    let mut bones: Vec<_> = (0..names.len()).collect();
    let opacity = |bone: usize| appearance.bones[bone].tint.w;
    bones.retain(|&bone| Some(bone) != selected && opacity(bone) > 0.0);
    if let Some(selected) = selected {
        bones.push(selected);
    }

    let unselected_color = TEXT.lerp_to_gamma(Color32::TRANSPARENT, 0.25);
    let mut drag = None;
    for bone in bones {
        let (joint, tip) = bone_segment(rig, &pose, bone);
        let color = if Some(bone) == selected { GOLD } else { unselected_color };
        viewport.paint_line(joint, tip, color);

        let position = if tool == Tool::Move { joint } else { joint.lerp(tip, HANDLE_FRACTION) };
        let handle = viewport.handle(("bone", bone), position, GRAB_RADIUS, color);
        if handle.response.on_hover_text(&names[bone]).dragged() {
            tab.selection.bone.clone_from(&names[bone]);
        }
        if let Some(target) = handle.dragged_to {
            let world_to_parent = parent_to_world(rig, &pose, bone).inverse();
            let from = world_to_parent.transform_vector2(position - joint);
            let to = world_to_parent.transform_vector2(target - joint);
            let delta = match tool {
                Tool::Rotate => Vec2::X * from.angle_to(to).to_degrees(),
                Tool::Move => to - from,
                Tool::Scale => Vec2::splat(to.length() / from.length()),
            };
            // A bone that is scaled to nothing has no direction or length to compare with.
            drag = delta.is_finite().then_some(BoneDrag { bone, delta });
        }
    }
    if viewport.is_background_clicked {
        tab.selection.bone.clear();
    }
    drag
}

/// Shows a toolbar's choice of tools, with a separator after it.
pub(crate) fn tool_buttons(ui: &mut Ui, selected: &mut Tool, tools: &[Tool]) {
    for &tool in tools {
        ui.selectable_value(selected, tool, tool.label());
    }
    ui.separator();
}

//! Bones as they are drawn over a figure, to be picked and dragged.

use egui::Color32;
use glam::{Affine2, Vec2};
use passframe_render::RigPreview;
use passframe_runtime::rig::{Outline, Pose, Rig};

use crate::Desk;
use crate::style::{GOLD, TEXT};
use crate::view::View;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Turn,
    Move,
    Scale,
}

/// How far a bone has been dragged on this frame, in its parent's space.
pub(crate) struct Drag {
    pub bone: usize,
    /// Degrees in `x`, a shift, or a factor in both parts.
    pub by: Vec2,
}

/// A bone has no length of its own, so it reaches to the farthest of its shapes and its children.
pub(crate) fn tip(rig: &Rig, bone: usize) -> Vec2 {
    let shapes = rig.bones[bone].parts(None).map(|part| match &part.outline {
        Outline::Capsule { from, to, .. } => {
            if from.length() > to.length() {
                *from
            } else {
                *to
            }
        }
        Outline::Ellipse { at, .. } => *at,
        Outline::Polygon { points, .. } => points.iter().sum::<Vec2>() / points.len() as f32,
        Outline::Sprite(_) => Vec2::ZERO,
    });
    let children = rig
        .bones
        .iter()
        .skip(1)
        .filter(|child| child.parent == bone && bone > 0)
        .map(|child| child.rest_position);
    let farthest = shapes.chain(children).max_by(|a, b| a.length().total_cmp(&b.length()));
    farthest.filter(|tip| tip.length() > 2.0).unwrap_or(Vec2::X * 4.0).clamp_length_min(4.0)
}

pub(crate) fn parent_space(rig: &Rig, pose: &Pose, bone: usize) -> Affine2 {
    if bone == 0 { Affine2::IDENTITY } else { pose.bone(rig.bones[bone].parent) }
}

/// Pressing a bone's handle chooses it. Hidden bones are left out, unless chosen.
pub(crate) fn show(
    view: &mut View,
    desk: &mut Desk,
    sitter: RigPreview,
    tool: Tool,
) -> Option<Drag> {
    let (names, pose, appearance) =
        (desk.built.bones(sitter.rig), sitter.pose(), sitter.appearance());
    let chosen = names.iter().position(|name| *name == desk.focus.bone);
    let others = (0..names.len())
        .filter(|&bone| Some(bone) != chosen && appearance.bones[bone].tint.w > 0.0);
    let mut drag = None;
    for bone in others.chain(chosen) {
        let [joint, end] =
            [Vec2::ZERO, tip(sitter.rig, bone)].map(|at| pose.bone(bone).transform_point2(at));
        let color = if Some(bone) == chosen {
            GOLD
        } else {
            TEXT.lerp_to_gamma(Color32::TRANSPARENT, 0.25)
        };
        view.line(joint, end, color);
        // Short of the tip, where the next bone's joint is.
        let place = if tool == Tool::Move { joint } else { joint.lerp(end, 0.75) };
        let held = view.handle(("bone", bone), place, 7.0, color);
        if held.response.on_hover_text(&names[bone]).dragged() {
            desk.focus.bone.clone_from(&names[bone]);
        }
        if let Some(to) = held.to {
            let [from, to] = [place, to].map(|at| {
                parent_space(sitter.rig, &pose, bone).inverse().transform_vector2(at - joint)
            });
            let by = match tool {
                Tool::Turn => Vec2::X * from.angle_to(to).to_degrees(),
                Tool::Move => to - from,
                Tool::Scale => Vec2::splat(to.length() / from.length()),
            };
            drag = by.is_finite().then_some(Drag { bone, by });
        }
    }
    if view.is_clicked {
        desk.focus.bone.clear();
    }
    drag
}

pub(crate) fn tools(ui: &mut egui::Ui, tool: &mut Tool, offered: &[(Tool, &str)]) {
    offered.iter().for_each(|&(option, name)| _ = ui.selectable_value(tool, option, name));
    ui.separator();
}

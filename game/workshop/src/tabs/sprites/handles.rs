//! What is dragged in the Sprites tab's viewport: the picture, and the hurtboxes of one cel.

use glam::{Vec2, vec2};
use passframe_compiler::editing::{SourceNode, format_point};
use passframe_runtime::rig::Hurtbox;

use super::{OpenCel, Tool};
use crate::tab_context::TabContext;
use crate::widgets::theme::{BLUE, GOLD, GREEN};
use crate::widgets::viewport::Viewport;

/// The distance from which a hurtbox's handle can be grabbed, in egui's points.
const GRAB_RADIUS: f32 = 7.0;
/// The length of each arm of the cross at the feet, in egui's points.
const CROSS_ARM: f32 = 14.0;
/// The smallest radius that a drag gives a hurtbox, in pixels.
const MIN_RADIUS: f32 = 0.5;

/// Marks the point that an entity's position refers to.
pub(super) fn paint_feet(viewport: &Viewport) {
    let arm = CROSS_ARM / viewport.zoom();
    for axis in [Vec2::X, Vec2::Y] {
        viewport.paint_line(-axis * arm, axis * arm, GOLD);
    }
}

/// Lets the picture be dragged from anywhere on it, which moves an origin the other way.
pub(super) fn show_picture(
    viewport: &mut Viewport,
    tab: &mut TabContext,
    open: OpenCel,
    tool: Tool,
) {
    let bounds = open.preview.bounds();
    let grab_radius = bounds.size().max_element() / 2.0 * viewport.zoom();
    let Some(target) = viewport.handle("picture", bounds.centre(), grab_radius, GOLD).dragged_to
    else {
        return;
    };
    let number = open.number;
    let cel_origin = open.layout.cels[number - 1].origin;
    let old_origin = if tool == Tool::MoveCel { cel_origin } else { open.layout.origin };
    // An image's `y` points down.
    let distance = (target - bounds.centre()) / open.layout.scale * vec2(1.0, -1.0);
    let origin = viewport.snap(old_origin - distance);
    if origin == old_origin || !origin.is_finite() {
        return;
    }

    let draft = &tab.build.draft;
    let rig = &open.preview.rig.name;
    let has_own_origin =
        |node: Option<&SourceNode>| node.is_some_and(|node| node.argument(&[], "origin").is_some());
    if tool != Tool::MoveCel && has_own_origin(draft.cel_node(rig, open.layout, number)) {
        return tab.reject("This cel has an origin of its own, so use Move cel");
    }
    match tool {
        Tool::MoveCel => {
            open.edit(tab, "Move cel", move |editor| editor.set_cel_origin(number, origin))
        }
        Tool::MoveFolder if has_own_origin(draft.sprite_animation_node(rig, open.layout)) => {
            tab.reject("This animation has an origin of its own, so use Move animation");
        }
        Tool::MoveFolder => {
            open.edit(tab, "Move sprites", move |editor| editor.set_folder_origin(origin))
        }
        _ => open
            .edit(tab, "Move animation", move |editor| editor.set("origin", format_point(origin))),
    }
}

/// Shows handles for the cel's hurtboxes. Dragging one writes them all into the source.
pub(super) fn show_hurtboxes(viewport: &mut Viewport, tab: &mut TabContext, open: OpenCel) {
    let number = open.number;
    let old_hurtboxes = &open.layout.cels[number - 1].hurtboxes;
    let mut hurtboxes = old_hurtboxes.clone();
    for (index, hurtbox) in hurtboxes.iter_mut().enumerate() {
        drag_hurtbox(viewport, index, hurtbox);
    }
    if hurtboxes != *old_hurtboxes {
        open.edit(tab, "Change hurtbox", move |editor| editor.set_hurtboxes(number, &hurtboxes));
    }
}

/// Shows a handle on a capsule's edge, at each of its ends and in its middle, and applies any drag.
fn drag_hurtbox(viewport: &mut Viewport, index: usize, hurtbox: &mut Hurtbox) {
    let Hurtbox { from, to, radius } = *hurtbox;
    let middle = from.midpoint(to);
    let outward = (to - from).perp().normalize_or(Vec2::X);
    viewport.paint_line(from, to, GREEN);
    let mut handle = |part: &str, position, color| {
        viewport.handle((part, index), position, GRAB_RADIUS, color).dragged_to
    };
    let new_edge = handle("edge", middle + outward * radius, BLUE);
    let new_middle = handle("middle", middle, GOLD);
    let new_from = handle("from", from, GREEN);
    let new_to = handle("to", to, GREEN);

    if let Some(edge) = new_edge {
        hurtbox.radius = viewport.snap(Vec2::splat((edge - middle).dot(outward))).x.max(MIN_RADIUS);
    } else if let Some(target) = new_middle {
        let distance = viewport.snap(target - middle);
        hurtbox.from += distance;
        hurtbox.to += distance;
    } else if let Some(target) = new_from {
        hurtbox.from = viewport.snap(target);
    } else if let Some(target) = new_to {
        hurtbox.to = viewport.snap(target);
    }
}

//! What is drawn over a move: its bones, the handles of its hitboxes and of the dummy, and the
//! dummy's trajectory.
//!
//! The subject is the entity that plays the move, and the dummy is a fighter that stands by to be
//! hit. A `Vec2` is in the world, in art pixels with `y` up. A `Pos2` is on the screen, in points
//! with `y` down.

use egui::{Align2, Color32, FontId, Pos2, Shape, Stroke, pos2};
use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{BLAST_ZONE, LEDGE_X};
use passframe_runtime::{EntityView, HitboxShape, PlacedHitbox, Rect, Value};

use super::player::MovePlayer;
use super::recording::{BlastExit, PassOutcome, TimelineEvent, Trajectory};
use super::simulation::MoveSetup;
use crate::edits::calls::CallSite;
use crate::tab_context::TabContext;
use crate::widgets::skeleton::{ROOT_BONE, bone_segment};
use crate::widgets::theme::{DARK, FAINT, FONT_SIZE, GOLD, RED, TEXT};
use crate::widgets::viewport::{HandleResponse, Viewport};

/// The sandbox's stage, as it is drawn.
pub(super) const FLOOR: Rect = Rect { min: vec2(-LEDGE_X, -60.0), max: vec2(LEDGE_X, 0.0) };

/// The smallest radius that a drag gives a hitbox, in pixels.
const MIN_HITBOX_RADIUS: f32 = 1.0;
/// The distance from which a hitbox's handle can be grabbed, in points.
const GRAB_RADIUS: f32 = 8.0;
/// The distance from which the dummy's handle can be grabbed, in points.
const DUMMY_GRAB_RADIUS: f32 = 10.0;
/// The number of points on the minimap for each pixel of the stage.
const MINIMAP_SCALE: f32 = 0.15;
/// The gap between the minimap and the corner of the viewport, in points.
const MINIMAP_MARGIN: f32 = 16.0;

/// Paints the subject's visible bones, except for the root.
pub(super) fn paint_bones(viewport: &Viewport, subject: EntityView) {
    let pose = subject.pose();
    for (bone, appearance) in subject.appearance().bones.iter().enumerate() {
        let opacity = appearance.tint.w;
        if bone != ROOT_BONE && opacity > 0.0 {
            let (joint, tip) = bone_segment(subject.rig(), &pose, bone);
            viewport.paint_line(joint, tip, TEXT);
            viewport.ui.painter().circle(
                viewport.to_screen(joint),
                2.5,
                TEXT,
                Stroke::new(1.0, DARK),
            );
        }
    }
}

/// Shows a handle at the dummy's start. While it is dragged, returns its distance from the subject's.
pub(super) fn show_dummy_handle(viewport: &mut Viewport, setup: &MoveSetup) -> Option<f32> {
    let handle = viewport.handle("dummy", setup.dummy_position(), DUMMY_GRAB_RADIUS, GOLD);
    handle.response.on_hover_text("Dummy's start position");
    Some((handle.dragged_to?.x - setup.start_position.x).round())
}

/// Shows the handles that move and resize each open hitbox. While one is held, returns the index of
/// the event that opened its hitbox.
pub(super) fn show_hitbox_handles(
    viewport: &mut Viewport,
    tab: &mut TabContext,
    player: &MovePlayer,
) -> Option<usize> {
    let mut held_event = None;
    for hitbox in player.simulation.subject().placed_hitboxes() {
        let Some(event_index) = find_hitbox_event(player, hitbox.id) else { continue };
        let event = &player.recording.events[event_index];
        paint_hitbox(viewport, &hitbox);
        for handle in hitbox_handles(&hitbox) {
            let response = show_hitbox_handle(viewport, &hitbox, handle);
            if let Some(target) = response.dragged_to {
                drag_hitbox_handle(viewport, tab, event, &hitbox, handle, target);
            }
            if response.response.dragged() {
                held_event = Some(event_index);
            }
        }
    }
    held_event
}

/// A point that can be dragged to change one argument of a hitbox.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
enum HitboxHandle {
    Offset,
    Radius,
    /// The far end of a capsule.
    Along,
    /// A corner of a box.
    Box,
}

fn hitbox_handles(hitbox: &PlacedHitbox) -> impl Iterator<Item = HitboxHandle> + use<> {
    let sizing: &[HitboxHandle] = match hitbox.shape {
        HitboxShape::Circle => &[HitboxHandle::Radius],
        HitboxShape::Capsule(_) => &[HitboxHandle::Radius, HitboxHandle::Along],
        HitboxShape::Box(_) => &[HitboxHandle::Box],
    };
    [HitboxHandle::Offset].into_iter().chain(sizing.iter().copied())
}

/// Returns the place on the stage of a point that is given from a hitbox's offset, along its bone.
fn place_on_stage(hitbox: &PlacedHitbox, point: Vec2) -> Vec2 {
    hitbox.bone_to_stage.transform_point2(hitbox.offset + point)
}

fn show_hitbox_handle(
    viewport: &mut Viewport,
    hitbox: &PlacedHitbox,
    handle: HitboxHandle,
) -> HandleResponse {
    let anchor = place_on_stage(hitbox, Vec2::ZERO);
    let position = match (handle, hitbox.shape) {
        (HitboxHandle::Along, HitboxShape::Capsule(along)) => place_on_stage(hitbox, along),
        (HitboxHandle::Box, HitboxShape::Box(size)) => place_on_stage(hitbox, size / 2.0),
        (HitboxHandle::Radius, HitboxShape::Capsule(along)) => {
            let side = (place_on_stage(hitbox, along) - anchor).normalize_or(Vec2::NEG_Y).perp();
            anchor + side * hitbox.radius
        }
        (HitboxHandle::Radius, _) => anchor + Vec2::X * hitbox.radius,
        _ => {
            // The centre of a large hitbox can be grabbed from further away.
            let grab_radius = (0.3 * hitbox.radius * viewport.zoom()).max(GRAB_RADIUS);
            return viewport.handle((handle, hitbox.id), anchor, grab_radius, Color32::WHITE);
        }
    };
    viewport.handle((handle, hitbox.id), position, GRAB_RADIUS, RED)
}

/// Asks for the argument that a handle stands for to be changed, so that the handle is at `target`.
fn drag_hitbox_handle(
    viewport: &Viewport,
    tab: &mut TabContext,
    event: &TimelineEvent,
    hitbox: &PlacedHitbox,
    handle: HitboxHandle,
    target: Vec2,
) {
    let on_bone = hitbox.bone_to_stage.inverse().transform_point2(target);
    let from_offset = on_bone - hitbox.offset;
    match handle {
        HitboxHandle::Offset => {
            set_hitbox_argument(tab, event, "offset", &viewport.snap(on_bone).to_array())
        }
        HitboxHandle::Along => {
            set_hitbox_argument(tab, event, "along", &viewport.snap(from_offset).to_array())
        }
        HitboxHandle::Box => {
            let size = viewport.snap(2.0 * from_offset.abs()).max(Vec2::splat(MIN_HITBOX_RADIUS));
            set_hitbox_argument(tab, event, "box", &size.to_array());
        }
        HitboxHandle::Radius => {
            let distance = target.distance(place_on_stage(hitbox, Vec2::ZERO));
            let radius = viewport.snap(Vec2::splat(distance)).x.max(MIN_HITBOX_RADIUS);
            set_hitbox_argument(tab, event, "radius", &[radius]);
        }
    }
}

/// Returns the index of the latest event so far that opened the hitbox with an id.
fn find_hitbox_event(player: &MovePlayer, id: i32) -> Option<usize> {
    player.recording.events.iter().rposition(|event| {
        event.name() == "hitbox"
            && event.argument(0) == Some(&Value::Int(id))
            && event.tick <= player.simulation.tick
            && event.outcome != PassOutcome::Dropped
    })
}

/// Paints a hitbox's outline and id.
fn paint_hitbox(viewport: &Viewport, hitbox: &PlacedHitbox) {
    let painter = viewport.ui.painter();
    let on_screen = |point| viewport.to_screen(place_on_stage(hitbox, point));
    let anchor = on_screen(Vec2::ZERO);
    let radius = hitbox.radius * viewport.zoom();
    let outline = Stroke::new(1.0, Color32::WHITE);
    match hitbox.shape {
        HitboxShape::Circle => {
            painter.circle_stroke(anchor, radius, outline);
        }
        HitboxShape::Capsule(along) => {
            let end = on_screen(along);
            let side = (end - anchor).normalized().rot90() * radius;
            painter.circle_stroke(anchor, radius, outline);
            painter.circle_stroke(end, radius, outline);
            painter.line_segment([anchor + side, end + side], outline);
            painter.line_segment([anchor - side, end - side], outline);
        }
        HitboxShape::Box(size) => {
            let corners = Rect { min: -size / 2.0, max: size / 2.0 }.corners().map(on_screen);
            painter.add(Shape::closed_line(corners.into(), outline));
        }
    }
    let label_position = anchor + egui::vec2(0.0, -7.0);
    let font = FontId::proportional(FONT_SIZE);
    painter.text(label_position, Align2::CENTER_BOTTOM, hitbox.id, font, Color32::WHITE);
}

/// Asks for an argument of the call that opened a hitbox to be set to one number or two.
fn set_hitbox_argument(tab: &mut TabContext, event: &TimelineEvent, name: &str, numbers: &[f32]) {
    if !numbers.iter().all(|number| number.is_finite()) {
        return;
    }
    let Some(call) = CallSite::find(&tab.build.draft, &event.record) else {
        tab.reject("Put this hitbox on its own line to drag it");
        return;
    };
    let changes = call.set_numbers(name, numbers);
    tab.request_edit(format!("Change hitbox {name}"), |draft| draft.apply(changes?));
}

/// Paints the dummy's trajectory in the world, and again on a minimap of the whole stage.
pub(super) fn paint_trajectory(viewport: &Viewport, trajectory: &Trajectory) {
    paint_path(viewport, trajectory, |position| viewport.to_screen(position));
    paint_minimap(viewport, trajectory);
}

fn paint_minimap(viewport: &Viewport, trajectory: &Trajectory) {
    let size = egui::Vec2::from((BLAST_ZONE.size() * MINIMAP_SCALE).to_array());
    let corner_offset = egui::vec2(-size.x - MINIMAP_MARGIN, MINIMAP_MARGIN);
    let map = egui::Rect::from_min_size(viewport.ui.max_rect().right_top() + corner_offset, size);
    let to_map = |position: Vec2| {
        let offset = (clamp_to_blast_zone(position) - BLAST_ZONE.min) * MINIMAP_SCALE;
        pos2(map.left() + offset.x, map.bottom() - offset.y)
    };

    let painter = viewport.ui.painter();
    // The background reaches below the map, to hold the caption.
    painter.rect_filled(map.expand(9.0).with_max_y(map.bottom() + 28.0), 5, DARK);
    painter.rect_filled(egui::Rect::from_two_pos(to_map(FLOOR.min), to_map(FLOOR.max)), 1, FAINT);
    paint_path(viewport, trajectory, to_map);

    let (caption, color) = match trajectory.blast_exit {
        _ if trajectory.hits.is_empty() => ("No hit", FAINT),
        Some(BlastExit::Knockout) => ("KO", RED),
        Some(BlastExit::Avoidable) => ("Offstage: must recover", GOLD),
        None => ("Lands on stage", TEXT),
    };
    let position = map.center_bottom() + egui::vec2(0.0, 7.0);
    painter.text(position, Align2::CENTER_TOP, caption, FontId::proportional(FONT_SIZE), color);
}

/// Paints the dummy's path, the blast lines, and a dot where the path crosses one.
fn paint_path(viewport: &Viewport, trajectory: &Trajectory, to_screen: impl Fn(Vec2) -> Pos2) {
    let painter = viewport.ui.painter();
    for [from, to] in trajectory.path.array_windows() {
        let color = if to.is_in_hitstun { GOLD } else { Color32::WHITE.gamma_multiply(0.7) };
        let ends = [to_screen(from.position), to_screen(to.position)];
        painter.line_segment(ends, Stroke::new(2.0, color));
    }
    let corners = BLAST_ZONE.corners().map(&to_screen);
    painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, RED)));
    if trajectory.blast_exit.is_some()
        && let Some(end) = trajectory.path.last()
    {
        let centre = to_screen(clamp_to_blast_zone(end.position));
        painter.circle(centre, 5.0, RED, Stroke::new(1.5, Color32::WHITE));
    }
}

fn clamp_to_blast_zone(position: Vec2) -> Vec2 {
    position.clamp(BLAST_ZONE.min, BLAST_ZONE.max)
}

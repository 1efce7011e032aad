//! The viewport in the middle of the window: its camera, and the handles that are dragged in it.
//!
//! The world is in art pixels, with `y` up. The screen is in egui's points, with `y` down.

use std::hash::Hash;

use egui::{
    CentralPanel, Color32, Context, CursorIcon, Frame, Id, Pos2, Response, Sense, Stroke, Ui,
    UiBuilder,
};
use glam::{Affine2, Vec2, vec2};
use passframe_render::{Canvas, RigPreview, draw_grid_backdrop};
use passframe_runtime::Rect;

use super::theme::{DARK, PANEL};
use crate::command::Command;

/// The limits of the zoom, in points for each art pixel.
const MIN_ZOOM: f32 = 0.3;
const MAX_ZOOM: f32 = 40.0;
/// The scrolling that multiplies the zoom by `e`, in points.
const ZOOM_SCROLL_POINTS: f32 = 250.0;
/// A handle stays put until the pointer has moved this far, so a click that slips changes nothing.
const DRAG_THRESHOLD_POINTS: f32 = 3.0;

/// The surroundings of whatever a viewport shows.
pub(crate) struct Backdrop {
    /// The point in the world that the camera moves with.
    pub(crate) anchor: Vec2,
    /// The area of the world that is drawn as solid ground.
    pub(crate) floor: Rect,
}

impl Backdrop {
    /// A floor at height 0 whose ends are too far away to see.
    const ENDLESS_FLOOR: Backdrop = Backdrop {
        anchor: Vec2::ZERO,
        floor: Rect { min: Vec2::splat(-1e4), max: vec2(1e4, 0.0) },
    };
}

/// The pan and the zoom of one tab's viewport.
#[derive(Default)]
pub(crate) struct Camera {
    /// The camera's centre and zoom, or `None` until it has been fitted to its subject.
    framing: Option<Framing>,
    /// The name of the entity or the rig that the camera is on.
    subject: String,
}

struct Framing {
    /// The point in the middle of the viewport, relative to the backdrop's anchor.
    centre: Vec2,
    /// The number of points for each art pixel.
    zoom: f32,
}

impl Framing {
    fn fit(bounds: Rect, area: egui::Rect) -> Framing {
        let zoom = (vec2(area.width(), area.height()) / bounds.size()).min_element();
        let zoom = if zoom.is_nan() { MIN_ZOOM } else { zoom.clamp(MIN_ZOOM, MAX_ZOOM) };
        Framing { centre: bounds.centre(), zoom }
    }

    fn pan(&mut self, drag: egui::Vec2) {
        self.centre -= flip_y(drag) / self.zoom;
    }

    /// Zooms, and keeps the point under the pointer still. `pointer_offset` is measured from the
    /// middle of the viewport.
    fn zoom_at(&mut self, pointer_offset: egui::Vec2, scroll: f32) {
        let zoom = (self.zoom * (scroll / ZOOM_SCROLL_POINTS).exp()).clamp(MIN_ZOOM, MAX_ZOOM);
        self.centre += flip_y(pointer_offset) * (1.0 / self.zoom - 1.0 / zoom);
        self.zoom = zoom;
    }

    fn world_to_screen(&self, area: egui::Rect, anchor: Vec2) -> Affine2 {
        let scale = vec2(self.zoom, -self.zoom);
        let screen_centre = vec2(area.center().x, area.center().y);
        Affine2::from_scale_angle_translation(scale, 0.0, screen_centre)
            * Affine2::from_translation(-self.centre - anchor)
    }
}

fn flip_y(offset: egui::Vec2) -> Vec2 {
    vec2(offset.x, -offset.y)
}

impl Camera {
    /// Names what the camera is on. A change of subject makes the camera fit itself again.
    pub(crate) fn set_subject(&mut self, subject: &str) {
        if self.subject != subject {
            *self = Camera { framing: None, subject: subject.into() };
        }
    }

    /// Shows a viewport in the space that the panels have left. `fit_bounds` returns the area that
    /// the camera fits itself to, relative to the backdrop's anchor.
    pub(crate) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        command: Option<Command>,
        backdrop: Backdrop,
        fit_bounds: impl FnOnce() -> Rect,
        add_contents: impl FnOnce(&mut Viewport, &mut Canvas),
    ) {
        if command == Some(Command::FitView) {
            self.framing = None;
        }
        CentralPanel::default().frame(Frame::NONE).show(context, |ui| {
            let area = ui.max_rect();
            let background = ui.interact(area, Id::new("viewport"), Sense::click_and_drag());
            let framing = self.framing.get_or_insert_with(|| Framing::fit(fit_bounds(), area));
            framing.pan(background.drag_delta());
            if let Some(pointer) = context.pointer_hover_pos()
                && ui.rect_contains_pointer(area)
            {
                let scroll = ui.input(|input| input.smooth_scroll_delta.y);
                framing.zoom_at(pointer - area.center(), scroll);
            }

            let world_to_screen = framing.world_to_screen(area, backdrop.anchor);
            let screen_to_pixels = Affine2::from_scale(Vec2::splat(context.pixels_per_point()));
            draw_grid_backdrop(canvas, screen_to_pixels * world_to_screen, backdrop.floor);
            let is_background_clicked = background.clicked();
            add_contents(&mut Viewport { ui, world_to_screen, is_background_clicked }, canvas);
        });
    }

    /// Shows a viewport that is fitted to a rig's rest pose. The caller draws the rig.
    pub(crate) fn show_rig(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        command: Option<Command>,
        preview: RigPreview,
        add_contents: impl FnOnce(&mut Viewport, &mut Canvas),
    ) {
        self.set_subject(&preview.rig.name);
        let fit_bounds = || padded_rest_bounds(preview);
        self.show(context, canvas, command, Backdrop::ENDLESS_FLOOR, fit_bounds, add_contents);
    }
}

/// Returns an area that holds a rig's rest pose, with space for its limbs to move in.
fn padded_rest_bounds(preview: RigPreview) -> Rect {
    const MIN_SIZE_PIXELS: f32 = 24.0;
    let bounds = RigPreview { animation: None, ..preview }.bounds();
    let size = bounds.max.y.max(bounds.size().x * 0.6).max(MIN_SIZE_PIXELS);
    let bottom = bounds.min.y.min(0.0) - 0.1 * size;
    Rect { min: vec2(-size, bottom), max: vec2(size, 1.45 * size) }
}

/// A viewport on one frame, in which a tab draws its overlays and handles.
pub(crate) struct Viewport<'u> {
    pub(crate) ui: &'u mut Ui,
    world_to_screen: Affine2,
    /// Whether the author has clicked the viewport away from any handle.
    pub(crate) is_background_clicked: bool,
}

/// What has happened to a handle on this frame.
pub(crate) struct HandleResponse {
    pub(crate) response: Response,
    /// The point in the world that the handle is being dragged to.
    pub(crate) dragged_to: Option<Vec2>,
}

/// What a handle keeps between the frames of a drag.
#[derive(Clone, Copy)]
struct DragState {
    handle_start: Pos2,
    pointer_start: Pos2,
    has_passed_threshold: bool,
}

impl Viewport<'_> {
    pub(crate) fn to_screen(&self, position: Vec2) -> Pos2 {
        Pos2::from(self.world_to_screen.transform_point2(position).to_array())
    }

    /// Returns the number of points for each art pixel.
    pub(crate) fn zoom(&self) -> f32 {
        self.world_to_screen.matrix2.x_axis.x
    }

    /// Paints a line between two points in the world, with a dark outline so that it shows on any
    /// art.
    pub(crate) fn paint_line(&self, from: Vec2, to: Vec2, color: Color32) {
        let ends = [self.to_screen(from), self.to_screen(to)];
        self.ui.painter().line_segment(ends, Stroke::new(3.5, DARK.gamma_multiply_u8(color.a())));
        self.ui.painter().line_segment(ends, Stroke::new(1.5, color));
    }

    /// Shows a dot at a position in the world, which can be dragged from anywhere within
    /// `grab_radius` points. A later handle lies on top of an earlier one.
    pub(crate) fn handle(
        &mut self,
        id: impl Hash,
        position: Vec2,
        grab_radius: f32,
        color: Color32,
    ) -> HandleResponse {
        let centre = self.to_screen(position);
        let area = egui::Rect::from_center_size(centre, egui::Vec2::splat(2.0 * grab_radius));
        let response = self.ui.interact(area, Id::new(id), Sense::drag());
        let response = response.on_hover_cursor(CursorIcon::PointingHand);
        let radius = if response.hovered() || response.dragged() { 6.0 } else { 4.0 };
        self.ui.painter().circle(centre, radius, color, Stroke::new(1.5, DARK));
        let dragged_to = self.track_drag(&response, centre);
        HandleResponse { response, dragged_to }
    }

    /// Returns the point in the world that a handle is being dragged to. The handle keeps the offset
    /// from the pointer that it had when the drag started.
    fn track_drag(&self, response: &Response, handle_centre: Pos2) -> Option<Vec2> {
        if !response.dragged() {
            return None;
        }
        let pointer = response.interact_pointer_pos()?;
        let mut drag = match self.ui.data(|data| data.get_temp(response.id)) {
            Some(drag) if !response.drag_started() => drag,
            _ => DragState {
                handle_start: handle_centre,
                pointer_start: pointer,
                has_passed_threshold: false,
            },
        };
        if pointer.distance(drag.pointer_start) > DRAG_THRESHOLD_POINTS {
            drag.has_passed_threshold = true;
        }
        self.ui.data_mut(|data| data.insert_temp(response.id, drag));
        if !drag.has_passed_threshold {
            return None;
        }

        let on_screen = drag.handle_start + (pointer - drag.pointer_start);
        let target =
            self.world_to_screen.inverse().transform_point2(vec2(on_screen.x, on_screen.y));
        target.is_finite().then_some(target)
    }

    /// Rounds to whole pixels or degrees, or to tenths while Shift is held.
    pub(crate) fn snap(&self, value: Vec2) -> Vec2 {
        let steps_per_unit = if self.ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
        (value * steps_per_unit).round() / steps_per_unit
    }

    /// Shows a row of controls in the top left corner.
    pub(crate) fn toolbar(&mut self, add_contents: impl FnOnce(&mut Ui)) {
        let area = self.ui.max_rect().shrink(6.0);
        let mut ui = self.ui.new_child(UiBuilder::new().max_rect(area));
        let frame = Frame::NONE.fill(PANEL).corner_radius(5).inner_margin(5);
        frame.show(&mut ui, |ui| ui.horizontal(add_contents));
    }
}

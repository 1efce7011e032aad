//! The picture in the middle: panning and zooming it, and dragging things in it.

use egui::{Color32, Context, CursorIcon, Id, Pos2, Response, Sense, Stroke, Ui};
use glam::{Affine2, Vec2, vec2};
use passframe_render::{Canvas, draw_grid_backdrop};
use passframe_runtime::Rect;

use super::{Command, style};

/// Points for each art pixel.
const ZOOMS: (f32, f32) = (0.3, 40.0);

/// Where a tab is looking. Until it is moved, it fits what it is shown.
#[derive(Default)]
pub(super) struct Camera {
    /// The centre, and the zoom.
    aim: Option<(Vec2, f32)>,
    subject: String,
}

pub(super) struct View<'u> {
    pub(super) ui: &'u mut Ui,
    /// From art pixels to points.
    space: Affine2,
    /// The picture itself has been clicked, and no handle.
    pub(super) is_clicked: bool,
}

/// What has happened to a handle on this frame.
pub(super) struct Held {
    pub(super) response: Response,
    /// Where it has been dragged to.
    pub(super) to: Option<Vec2>,
}

/// What a picture has in it.
pub(super) struct Scenery {
    /// What the camera moves with.
    pub(super) anchor: Vec2,
    pub(super) floor: Rect,
}

impl Scenery {
    /// An endless floor at height 0.
    pub(super) const PLAIN: Scenery =
        Scenery { anchor: Vec2::ZERO, floor: Rect { min: Vec2::splat(-1e4), max: vec2(1e4, 0.0) } };
}

impl Camera {
    /// It fits afresh when it is shown something of another name.
    pub(super) fn reset_for(&mut self, subject: &str) {
        if self.subject != subject {
            *self = Camera { aim: None, subject: subject.into() };
        }
    }

    /// Takes up the room that the panels have left. `subject` is what to fit, from the anchor.
    pub(super) fn show(
        &mut self,
        context: &Context,
        canvas: &mut Canvas,
        command: Option<Command>,
        (scenery, subject): (Scenery, impl FnOnce() -> Rect),
        fill: impl FnOnce(&mut View, &mut Canvas),
    ) {
        egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let (area, back) = (
                ui.max_rect(),
                ui.interact(ui.max_rect(), Id::new("view"), Sense::click_and_drag()),
            );
            self.aim.take_if(|_| command == Some(Command::Fit));
            let (centre, zoom) = self.aim.get_or_insert_with(|| {
                let subject = subject();
                let zoom = (vec2(area.width(), area.height()) / subject.size()).min_element();
                (subject.centre(), zoom.max(ZOOMS.0).min(ZOOMS.1))
            });
            let upright = |by: egui::Vec2| vec2(by.x, -by.y);
            *centre -= upright(back.drag_delta()) / *zoom;
            if let Some(pointer) =
                ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area))
            {
                let turned = ui.input(|input| input.smooth_scroll_delta.y);
                let new = (*zoom * (turned / 250.0).exp()).clamp(ZOOMS.0, ZOOMS.1);
                *centre += upright(pointer - area.center()) * (1.0 / *zoom - 1.0 / new);
                *zoom = new;
            }
            let middle = vec2(area.center().x, area.center().y);
            let space = Affine2::from_scale_angle_translation(vec2(*zoom, -*zoom), 0.0, middle)
                * Affine2::from_translation(-*centre - scenery.anchor);
            draw_grid_backdrop(
                canvas,
                Affine2::from_scale(Vec2::splat(context.pixels_per_point())) * space,
                scenery.floor,
            );
            fill(&mut View { ui, space, is_clicked: back.clicked() }, canvas);
        });
    }
}

impl View<'_> {
    pub(super) fn at(&self, place: Vec2) -> Pos2 {
        Pos2::from(self.space.transform_point2(place).to_array())
    }

    /// Points for each art pixel.
    pub(super) fn zoom(&self) -> f32 {
        self.space.matrix2.x_axis.x
    }

    /// With a dark edge, so that it shows on any art.
    pub(super) fn line(&self, from: Vec2, to: Vec2, color: Color32) {
        for stroke in
            [Stroke::new(3.5, style::WELL.gamma_multiply_u8(color.a())), Stroke::new(1.5, color)]
        {
            self.ui.painter().line_segment([self.at(from), self.at(to)], stroke);
        }
    }

    /// A dot that can be dragged from anywhere within `reach` points. A later one lies over an earlier.
    pub(super) fn handle(
        &mut self,
        id: impl std::hash::Hash,
        place: Vec2,
        reach: f32,
        color: Color32,
    ) -> Held {
        let (id, centre) = (Id::new(id), self.at(place));
        let area = egui::Rect::from_center_size(centre, egui::Vec2::splat(2.0 * reach));
        let response =
            self.ui.interact(area, id, Sense::drag()).on_hover_cursor(CursorIcon::PointingHand);
        let size = if response.hovered() || response.dragged() { 6.0 } else { 4.0 };
        self.ui.painter().circle(centre, size, color, Stroke::new(1.5, style::WELL));

        let pointer = response.interact_pointer_pos().filter(|_| response.dragged());
        let to = pointer.and_then(|pointer| {
            let (start, has_moved) = self.ui.data_mut(|data| {
                let grip = data.get_temp_mut_or(id, ([centre, pointer], false));
                *grip = if response.drag_started() { ([centre, pointer], false) } else { *grip };
                // A click that slips a little changes nothing.
                grip.1 |= pointer.distance(grip.0[1]) > 3.0;
                *grip
            });
            let to = start[0] + (pointer - start[1]);
            has_moved.then(|| self.space.inverse().transform_point2(vec2(to.x, to.y)))
        });
        Held { response, to: to.filter(|to| to.is_finite()) }
    }

    /// To whole pixels or degrees, or with Shift to tenths.
    pub(super) fn snap(&self, value: Vec2) -> Vec2 {
        let steps = if self.ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
        (value * steps).round() / steps
    }

    /// A row of controls in the top left corner.
    pub(super) fn toolbar(&mut self, fill: impl FnOnce(&mut Ui)) {
        let mut ui =
            self.ui.new_child(egui::UiBuilder::new().max_rect(self.ui.max_rect().shrink(6.0)));
        let frame = egui::Frame::NONE.fill(style::PANEL).corner_radius(5).inner_margin(5);
        frame.show(&mut ui, |ui| ui.horizontal(fill));
    }
}

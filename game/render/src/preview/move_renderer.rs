//! Draws a move on a plain background, as `passframe render` shows it.

use std::rc::Rc;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Event, Rect, WorldView};

use crate::art::Art;
use crate::canvas::{Canvas, TextStyle};
use crate::color::{self, Color, INK, WHITE};
use crate::debug::draw_shape;
use crate::match_renderer::MatchRenderer;
use crate::options::RenderOptions;

/// A hitbox counts toward the fighter's bounds if it is within this many art pixels of the feet.
const MAX_HITBOX_DISTANCE: f32 = 60.0;
/// The distance between the marks on the floor, in art pixels.
const FLOOR_MARK_SPACING: f32 = 20.0;

/// A renderer that stays centred on the first fighter, and draws no stage or HUD, and does not
/// apply the stage's colour grade.
pub struct MoveRenderer {
    renderer: MatchRenderer,
    background: Color,
    /// The position of the first fighter in play, or its last position if there is none.
    feet: Vec2,
}

impl MoveRenderer {
    pub fn new(
        view: WorldView,
        art: Rc<Art>,
        options: RenderOptions,
        background: [u8; 3],
    ) -> MoveRenderer {
        let no_grade = "";
        MoveRenderer {
            renderer: MatchRenderer::with_grade(view, art, options, no_grade),
            background: color::from_bytes(background),
            feet: Vec2::ZERO,
        }
    }

    /// Advances by the tick that has just been played.
    pub fn update(&mut self, view: WorldView, events: &[Event]) {
        self.renderer.update(view, events);
        if let Some(fighter) = view.fighters().next() {
            self.feet = fighter.position();
        }
    }

    /// Returns the area that the fighter and the hitboxes near it cover, relative to its feet.
    pub fn measure_fighter(&self, canvas: &mut Canvas, view: WorldView) -> Option<Rect> {
        let bounds = canvas.measure(|canvas| {
            if let Some(fighter) = view.fighters().next() {
                self.renderer.draw_figure(canvas, view, fighter);
            }
            // A beam starts near the fighter, and counts whole.
            for hitbox in view.simulation.swept_hitboxes() {
                let mut corners = hitbox.shape.corners().iter();
                if corners.any(|corner| corner.distance(self.feet) < MAX_HITBOX_DISTANCE) {
                    draw_shape(canvas, &hitbox.shape, WHITE);
                }
            }
        })?;
        Some(bounds.translated(-self.feet))
    }

    /// Fills the canvas with an area that is relative to the fighter's feet, and adds a caption.
    pub fn draw(&self, canvas: &mut Canvas, view: WorldView, area: Rect, caption: &str) {
        let scale = canvas.size().x / area.size().x;
        let stage_area = area.translated(self.feet);
        let top_left = vec2(stage_area.min.x, stage_area.max.y);
        canvas.transform =
            Affine2::from_scale(vec2(scale, -scale)) * Affine2::from_translation(-top_left);
        canvas.gradient(stage_area.min, stage_area.max, [self.background; 2]);
        self.draw_floor(canvas, stage_area);
        self.renderer.draw_entities(canvas, view);

        // The caption is placed in window pixels.
        canvas.transform = Affine2::IDENTITY;
        let style = TextStyle::left(10.0, WHITE).max_width(canvas.size().x - 14.0);
        canvas.text(caption, vec2(7.0, 17.0), style);
    }

    /// Draws a floor at height 0, with marks on it so that a move's travel shows.
    fn draw_floor(&self, canvas: &mut Canvas, area: Rect) {
        let color = self.background.lerp(INK, 0.22);
        canvas.gradient(area.min.with_y(area.min.y.min(0.0)), area.max.with_y(0.0), [color; 2]);

        let first_mark = (area.min.x / FLOOR_MARK_SPACING).floor();
        let last_index = (area.size().x / FLOOR_MARK_SPACING) as u16 + 1;
        for index in 0..=last_index {
            let x = (first_mark + f32::from(index)) * FLOOR_MARK_SPACING;
            canvas.line(vec2(x, -1.0), vec2(x - 2.0, -5.0), 0.4, self.background);
        }
    }
}

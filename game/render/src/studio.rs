//! A move on a plain background, as `passframe render` shows it.

use std::rc::Rc;

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Event, Rect, WorldView};

use super::color::{self, Color, INK, WHITE};
use super::font::TextStyle;
use super::{Art, Canvas, MatchRenderer, RenderOptions};

pub struct MoveRenderer {
    picture: MatchRenderer,
    background: Color,
    /// It stays on port 0, even if that is knocked out.
    followed: Vec2,
}

impl MoveRenderer {
    pub fn new(
        now: WorldView,
        art: Rc<Art>,
        options: RenderOptions,
        background: [u8; 3],
    ) -> MoveRenderer {
        let (picture, background) =
            (MatchRenderer::with_grade(now, art, options, ""), color::from_bytes(background));
        MoveRenderer { picture, background, followed: Vec2::ZERO }
    }

    pub fn update(&mut self, now: WorldView, events: &[Event]) {
        self.picture.update(now, events);
        self.followed = now.fighters().next().map_or(self.followed, |fighter| fighter.position());
    }

    /// What port 0's figure and hitboxes cover, measured from its feet.
    pub fn measure_fighter(&self, canvas: &mut Canvas, now: WorldView) -> Option<Rect> {
        let effects = &self.picture.effects;
        let bounds = canvas.measure(|canvas| {
            now.fighters()
                .take(1)
                .for_each(|fighter| effects.figure(now, fighter).draw(canvas, &effects.art));
            let near = now
                .simulation
                .tested_hitboxes()
                .filter(|hitbox| hitbox.to.distance(self.followed) < 60.0);
            near.for_each(|hitbox| canvas.circle(hitbox.to, hitbox.radius, WHITE));
        });
        bounds.map(|bounds| bounds.translated(-self.followed))
    }

    /// Fills the canvas with `frame`, which is measured from port 0's feet.
    pub fn draw(&self, canvas: &mut Canvas, now: WorldView, frame: Rect, caption: &str) {
        let (frame, scale) = (frame.translated(self.followed), canvas.size().x / frame.size().x);
        canvas.transform = Affine2::from_scale(vec2(scale, -scale))
            * Affine2::from_translation(-frame.min.with_y(frame.max.y));
        canvas.gradient(frame.min, frame.max, [self.background; 2]);
        // The floor has marks on it, so that a move's travel shows.
        let floor = self.background.lerp(INK, 0.22);
        canvas.gradient(frame.min.with_y(frame.min.y.min(0.0)), frame.max.with_y(0.0), [floor; 2]);
        for mark in (0..=(frame.size().x / 20.0) as u16 + 1)
            .map(|step| (frame.min.x / 20.0).floor() + f32::from(step))
        {
            canvas.line(
                vec2(mark * 20.0, -1.0),
                vec2(mark * 20.0 - 2.0, -5.0),
                0.4,
                self.background,
            );
        }
        self.picture.draw_entities(canvas, now);
        canvas.transform = Affine2::IDENTITY;
        canvas.text(
            caption,
            vec2(7.0, 17.0),
            TextStyle::left(10.0, WHITE).max_width(canvas.size().x - 14.0),
        );
    }
}

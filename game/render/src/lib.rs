//! The picture: a match in, triangles out. Nothing here can affect play.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod art;
mod atlas;
mod camera;
mod canvas;
pub mod capture;
mod color;
#[cfg(test)]
mod cost;
mod easel;
mod effects;
mod error;
mod figure;
mod font;
mod gpu;
mod greenery;
mod hud;
mod level;
mod marks;
mod minds;
mod model;
mod page;
mod scenery;
mod shapes;
mod studio;
mod terrain;
mod wardrobe;
pub mod window;

use std::rc::Rc;

pub use art::Art;
use camera::Camera;
pub use canvas::Canvas;
pub use color::{Color, GOLD, INK, WHITE, player_color, rgb};
pub use easel::{ParticlePreview, RigPreview, draw_grid_backdrop};
use effects::Effects;
pub use error::{Error, Result};
pub use font::TextStyle;
use glam::{Vec2, vec2};
pub use gpu::Gpu;
pub use hud::Banner;
use hud::Hud;
pub use level::{InLevel, current_music};
pub use model::FighterPreview;
pub use page::UI_SIZE;
use passframe_runtime::{Event, WorldView};
pub use scenery::{draw_backdrop, draw_stage_preview};
pub use studio::MoveRenderer;
pub use wardrobe::ColorScheme;

/// Choices about how a match is drawn. None of them affects play.
#[derive(Clone, Copy, Default)]
pub struct RenderOptions {
    /// Shows hitboxes in red and hurtboxes in green.
    pub hitboxes: bool,
    /// Leaves the hurtboxes out when hitboxes are shown.
    pub no_hurtboxes: bool,
    /// Draws the dark lines of an old screen.
    pub scan_lines: bool,
    /// Keeps the camera, the fighters and their damage from shaking.
    pub no_shake: bool,
    /// Dims flashes, and slows down changes of grade.
    pub no_flashes: bool,
}

/// What the picture remembers between ticks.
#[derive(Clone)]
pub struct MatchRenderer {
    camera: Camera,
    effects: Effects,
    hud: Hud,
}

impl MatchRenderer {
    pub fn new(now: WorldView, art: Rc<Art>, options: RenderOptions) -> MatchRenderer {
        MatchRenderer::with_grade(now, art, options, &now.simulation.config().stage.scenery.grade)
    }

    pub fn with_grade(
        now: WorldView,
        art: Rc<Art>,
        options: RenderOptions,
        grade: &str,
    ) -> MatchRenderer {
        MatchRenderer {
            camera: Camera::new(now),
            effects: Effects::new(art, options, grade),
            hud: Hud::new(now),
        }
    }

    /// The same, for a match that starts again.
    pub fn restart(&mut self, now: WorldView) {
        *self = MatchRenderer::new(now, self.effects.art.clone(), self.effects.options);
    }

    /// For a match that has gone back a little. It drops its effects, and keeps its camera.
    pub fn rewind(&mut self, now: WorldView) {
        let camera = std::mem::replace(&mut self.camera, Camera::new(now));
        self.restart(now);
        self.camera = camera;
        self.camera.follow(now);
    }

    /// After a rollback, so that the view does not jump. A shake that was withdrawn stays so.
    pub fn copy_camera_from(&mut self, seen: &MatchRenderer) {
        self.camera.stand_as(&seen.camera);
    }

    pub fn set_options(&mut self, options: RenderOptions) {
        self.effects.options = options;
    }

    /// Takes in a tick that has just been played.
    pub fn update(&mut self, now: WorldView, events: &[Event]) {
        self.effects.follow(now, events, &mut self.camera);
        self.camera.follow(now);
        self.hud.follow(now, events);
    }

    /// Where a place on the stage is across the view, from -1 at its left to 1 at its right.
    pub fn screen_x(&self, position: Vec2) -> f32 {
        (position.x - self.camera.centre().x) / self.camera.reach()
    }

    pub fn draw(&self, canvas: &mut Canvas, now: WorldView) {
        let view = self.camera.view(canvas.size(), !self.effects.options.no_shake);
        let (ground, tick) = (now.simulation.terrain(now.world), now.world.tick());
        let stage = &now.simulation.config().stage;
        // A level is far wider than a landscape, which it crosses once from end to end.
        let across = (self.camera.centre() - stage.camera_bounds.min) / stage.camera_bounds.size();
        let viewpoint = now.level().map_or(self.camera.centre(), |_| {
            vec2(1400.0 * across.x - 700.0, 300.0 * across.y - 110.0)
        });
        draw_backdrop(canvas, &stage.scenery.backdrop, viewpoint, tick);
        canvas.transform = view;
        let seen = canvas.seen().expanded(60.0);
        now.level().into_iter().for_each(|plan| level::behind(canvas, now, plan, seen));
        terrain::draw(canvas, stage, ground, seen, tick);
        self.draw_entities(canvas, now);
        self.hud.draw(canvas, now, &self.effects, view);
    }

    /// It ends the scene, which it grades.
    pub fn draw_entities(&self, canvas: &mut Canvas, now: WorldView) {
        let RenderOptions { hitboxes, scan_lines, .. } = self.effects.options;
        canvas.art = Some(self.effects.art.clone());
        now.entities()
            .for_each(|entity| marks::shadow(canvas, now.simulation.terrain(now.world), entity));
        self.effects.draw(canvas, now);
        now.level().into_iter().for_each(|plan| level::in_front(canvas, now, plan, canvas.seen()));
        if hitboxes {
            minds::ways(canvas, now);
            marks::boxes(canvas, now, !self.effects.options.no_hurtboxes);
        }
        if let Some(lut) = self.effects.grading.lut(scan_lines) {
            canvas.grade(lut, scan_lines);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use passframe_runtime::{MatchConfig, Program, Simulation};
    use passframe_tests::LIBRARY;

    use super::*;

    #[test]
    fn a_flood_of_effects_with_wild_numbers_makes_a_frame_of_bounded_size() {
        let source = r##"entity Wild: Fighter { on tick {
            let n = random(-1.0, 1.0) * 1000000000000.0
            let whole = random(-2000000000, 2000000000)
            repeat 40 {
                particle("knockout", offset: (n, n), bone: head, angle: n, scale: n)
                trail(hand_l, frames: whole, radius: n, offset: (n, 0))
                overlay("#ff0000", alpha: n, ticks: whole, fade: whole)
            }
            palette("plain", fade: whole, cycle: n)
            grade("night", ticks: whole, fade: whole)
            shake(n)
        } }"##;
        let mut moveset = passframe_compiler::Moveset::new();
        let package = passframe_compiler::compile(moveset.add("a.moves", source), &LIBRARY)
            .into_package()
            .unwrap();
        let program = Arc::new(Program::link(LIBRARY.package(), [&package]).unwrap());
        let config = MatchConfig::new(
            passframe_stages::bundled("quarry").unwrap(),
            program.kinds(0).flat_map(|kind| [kind; 4]),
        );
        let (art, mut simulation) =
            (Art::load(&program).unwrap(), Simulation::new(program, config).unwrap());
        let (mut world, mut canvas) = (simulation.new_world(), Canvas::default());
        let mut picture = MatchRenderer::new(
            WorldView { simulation: &simulation, world: &world },
            art,
            RenderOptions::default(),
        );
        for _ in 0..12 {
            let events = simulation.step(&mut world, &[]).to_vec();
            assert!(events.len() > 400);
            picture.update(WorldView { simulation: &simulation, world: &world }, &events);
        }
        canvas.begin(Vec2::new(1280.0, 720.0));
        picture.draw(&mut canvas, WorldView { simulation: &simulation, world: &world });
        assert!(
            canvas.vertices.len() < 2_000_000 && canvas.batches.len() < 20,
            "{} {}",
            canvas.vertices.len(),
            canvas.batches.len()
        );
    }
}

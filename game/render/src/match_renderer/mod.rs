//! The match renderer, which updates the camera, the effects and the HUD on each tick, and draws all
//! the layers of a match in order.
//!
//! Stage space is measured in art pixels, with y up. A *grade* recolours the whole scene through a
//! lookup table.

#[cfg(test)]
mod tests;

use std::rc::Rc;

use glam::{Affine2, Vec2};
use passframe_runtime::{EntityView, Event, WorldView};

use crate::art::Art;
use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::debug;
use crate::effects::Effects;
use crate::hud::{Banner, Hud, HudContext};
use crate::modes::presentation;
use crate::options::RenderOptions;
use crate::scenery::{draw_backdrop, draw_terrain};

/// Terrain is drawn for this many art pixels beyond the view, since its decorations may reach in.
const TERRAIN_CULLING_MARGIN: f32 = 60.0;

/// Draws a match, and holds all the visual state that lasts from one tick to the next. A clone is a
/// snapshot of that state, which rollback can return to.
#[derive(Clone)]
pub struct MatchRenderer {
    camera: Camera,
    effects: Effects,
    hud: Hud,
    /// The width of a panel over the right of the screen, in UI space. The camera frames the rest.
    pub covered_width: f32,
}

impl MatchRenderer {
    /// Makes a renderer that starts with the stage's colour grade.
    pub fn new(view: WorldView, art: Rc<Art>, options: RenderOptions) -> MatchRenderer {
        let stage_grade = &view.simulation.config().stage.scenery.grade;
        MatchRenderer::with_grade(view, art, options, stage_grade)
    }

    /// Makes a renderer that starts with one of the library's grades, or with none if `grade` is empty.
    pub fn with_grade(
        view: WorldView,
        art: Rc<Art>,
        options: RenderOptions,
        grade: &str,
    ) -> MatchRenderer {
        let current_framing = None;
        MatchRenderer {
            camera: Camera::new(presentation(view.mode()).camera_target(view, current_framing)),
            effects: Effects::new(art, options, grade),
            hud: Hud::new(view, Banner::of(view)),
            covered_width: 0.0,
        }
    }

    /// Resets all but the art and the options, for a match that starts again.
    pub fn restart(&mut self, view: WorldView) {
        let fresh = MatchRenderer::new(view, self.effects.art.clone(), self.effects.options);
        *self = MatchRenderer { covered_width: self.covered_width, ..fresh };
    }

    /// Drops the effects but lets the camera carry on, for a match that has gone back a little.
    /// `events` are those of the tick that the match is now at.
    pub fn rewind(&mut self, view: WorldView, events: &[Event]) {
        let camera = self.camera.clone();
        let script_rows = std::mem::take(&mut self.hud.script_rows);
        self.restart(view);
        self.camera = camera;
        self.update_camera(view);
        self.hud.script_rows = script_rows;
        self.hud.script_rows.update(view, events);
    }

    /// Takes the position and zoom of another renderer's camera, so that the view does not jump after
    /// a rollback. The shake is not copied, since the rollback may have undone its cause.
    pub fn copy_camera_from(&mut self, other: &MatchRenderer) {
        self.camera.framing = other.camera.framing;
    }

    pub fn set_options(&mut self, options: RenderOptions) {
        self.effects.options = options;
    }

    /// Advances by the tick that has just been played.
    pub fn update(&mut self, view: WorldView, events: &[Event]) {
        let mode = presentation(view.mode());
        self.effects.update(view, events, mode.grade(view), &mut self.camera);
        self.update_camera(view);
        self.hud.update(view, events, Banner::of(view), |messages, previous_progress| {
            mode.post_messages(view, previous_progress, messages);
        });
    }

    fn update_camera(&mut self, view: WorldView) {
        let mode = presentation(view.mode());
        let current = self.camera.framing;
        let target = mode.camera_target(view, Some(current));
        self.camera.update(target, mode.camera_easing(current, target));
        self.camera.update_zoom(view);
    }

    /// Returns how far across the view a point on the stage is, from -1 at the left to 1 at the right.
    pub fn screen_x(&self, position: Vec2) -> f32 {
        let framing = self.camera.framing;
        (position.x - framing.centre.x) / framing.half_size().x
    }

    /// Returns the height of the tallest stack of rows that scripts show on the HUD, in UI space.
    pub fn script_rows_height(&self) -> f32 {
        self.hud.script_rows.height()
    }

    fn stage_to_window(&self, canvas: &Canvas) -> Affine2 {
        let clear_size = canvas.size() - Vec2::X * self.covered_width * canvas.ui_scale();
        let is_shake_enabled = !self.effects.options.no_shake;
        self.camera.stage_to_window(clear_size, is_shake_enabled)
    }

    /// Draws the whole frame: the backdrop, the terrain, the entities and the HUD.
    pub fn draw(&self, canvas: &mut Canvas, view: WorldView) {
        let mode = presentation(view.mode());
        let stage = &view.simulation.config().stage;
        let tick = view.world.tick();
        let viewpoint = mode.backdrop_viewpoint(stage, self.camera.framing.centre);
        draw_backdrop(canvas, &stage.scenery.backdrop, viewpoint, tick);

        let stage_to_window = self.stage_to_window(canvas);
        canvas.transform = stage_to_window;
        let area = canvas.visible_area().expanded(TERRAIN_CULLING_MARGIN);
        mode.draw_behind_terrain(canvas, view, area);
        draw_terrain(canvas, stage, view.simulation.terrain(view.world), area, tick);
        self.draw_entities(canvas, view);
        self.draw_hud(canvas, view, stage_to_window);
    }

    /// Draws the entities and all that goes over them, and then grades everything on the canvas. The
    /// canvas must be in stage space, and grading resets its transform.
    pub fn draw_entities(&self, canvas: &mut Canvas, view: WorldView) {
        let options = self.effects.options;
        // Every page is sent to the GPU with the first frame, so that none holds up a later one.
        for page in self.effects.art.atlas_pages() {
            canvas.use_sprite_page(page);
        }
        self.effects.draw_entities(canvas, view);
        presentation(view.mode()).draw_foreground(canvas, view);
        if options.hitboxes {
            debug::draw_paths(canvas, view);
            if !options.no_hurtboxes {
                debug::draw_hurtboxes(canvas, view);
            }
            debug::draw_hitboxes(canvas, view);
        }
        if let Some(lut) = self.effects.lut() {
            canvas.apply_grade(lut, options.scan_lines);
        }
    }

    /// Draws a frame round an entity's body, over a frame that [`Self::draw`] has drawn.
    pub fn draw_selection(&self, canvas: &mut Canvas, entity: EntityView) {
        canvas.transform = self.stage_to_window(canvas);
        debug::draw_selection(canvas, entity);
    }

    /// Draws one entity's figure alone, in stage space.
    pub(crate) fn draw_figure(&self, canvas: &mut Canvas, view: WorldView, entity: EntityView) {
        self.effects.figure(view, entity).draw(canvas, &self.effects.art);
    }

    fn draw_hud(&self, canvas: &mut Canvas, view: WorldView, stage_to_window: Affine2) {
        let scale = canvas.ui_scale();
        canvas.transform = Affine2::from_scale(Vec2::splat(scale));
        let context = HudContext {
            view,
            hud: &self.hud,
            effects: &self.effects,
            size: canvas.size() / scale,
            stage_to_hud: canvas.transform.inverse() * stage_to_window,
        };

        let mode = presentation(view.mode());
        mode.draw_hud(canvas, &context);
        if self.effects.options.hitboxes {
            debug::draw_behaviour_trees(canvas, view, context.size, context.stage_to_hud);
        }
        if mode.shows_clock() {
            self.hud.clock.draw(canvas, &context);
        }
        self.hud.draw_banner(canvas, context.size);
    }
}

//! All that differs between game modes in how a match is shown.
//!
//! Each mode has one file, with an implementation of [`ModePresentation`], and one arm in
//! [`presentation`]. Nothing else in this crate knows which mode is being played.
//!
//! Stage space is measured in art pixels, with y up. HUD space covers the window, with y down.

mod adventure;
mod training;
mod versus;

use glam::Vec2;
use passframe_runtime::modes::Mode;
use passframe_runtime::modes::adventure::LevelProgress;
use passframe_runtime::terrain::TerrainView;
use passframe_runtime::{Rect, Stage, WorldView};

use crate::camera::Framing;
use crate::canvas::Canvas;
use crate::hud::{Banner, HudContext, MessageBox};

pub(crate) fn presentation(mode: Mode) -> &'static dyn ModePresentation {
    match mode {
        Mode::Versus => &versus::VERSUS,
        Mode::Adventure => &adventure::Adventure,
        Mode::Training => &training::TRAINING,
    }
}

/// How one game mode is shown. An implementation holds no state of a match, since the renderer keeps
/// all of that in one value that rollback can copy.
pub(crate) trait ModePresentation {
    /// Returns what the camera should show. `current` is `None` when the camera is first placed.
    fn camera_target(&self, view: WorldView, current: Option<Framing>) -> Framing;

    /// Returns the fraction of the way to its target that the camera goes on this tick.
    fn camera_easing(&self, current: Framing, target: Framing) -> f32;

    /// Returns the point that the backdrop's parallax layers are seen from.
    fn backdrop_viewpoint(&self, _stage: &Stage, camera_centre: Vec2) -> Vec2 {
        camera_centre
    }

    /// Draws between the backdrop and the terrain, in stage space. Only `area` needs to be covered.
    fn draw_behind_terrain(&self, _canvas: &mut Canvas, _view: WorldView, _area: Rect) {}

    /// Draws over the entities and under the HUD, in stage space.
    fn draw_foreground(&self, _canvas: &mut Canvas, _view: WorldView) {}

    /// Names the colour grade that the scene should fade to, or returns `None` to keep its grade.
    fn grade<'a>(&self, _view: WorldView<'a>) -> Option<&'a str> {
        None
    }

    /// Names the music that should replace the stage's own, if any.
    fn music<'a>(&self, _view: WorldView<'a>) -> Option<&'a str> {
        None
    }

    /// Posts the messages for a tick. `previous` is the progress as of the tick before.
    fn post_messages(
        &self,
        _view: WorldView,
        _previous: &LevelProgress,
        _messages: &mut MessageBox,
    ) {
    }

    /// Draws the mode's widgets, in HUD space. The clock and the banner are drawn over them.
    fn draw_hud(&self, canvas: &mut Canvas, context: &HudContext);

    fn shows_clock(&self) -> bool {
        false
    }

    /// Returns the banner for a match that has ended with a winner.
    fn victory_banner(&self) -> Banner {
        Banner::Game
    }

    /// Chooses what a stage's preview of this size shows, or returns `None` if it shows no terrain.
    fn frame_preview(
        &self,
        stage: &Stage,
        terrain: TerrainView,
        size: Vec2,
    ) -> Option<PreviewFraming>;
}

/// The part of a stage that its preview shows.
pub(crate) struct PreviewFraming {
    /// The area of the stage that is centred in the preview.
    pub(crate) bounds: Rect,
    /// The size of one art pixel in the preview.
    pub(crate) scale: f32,
}

impl Banner {
    /// Returns the banner that a match is showing.
    pub fn of(view: WorldView) -> Banner {
        Banner::choose(view, presentation(view.mode()).victory_banner())
    }
}

/// Returns the name of the music that should be playing. That is `none` while no fighter is in play.
pub fn current_music(view: WorldView<'_>) -> &str {
    if view.fighters().next().is_none() {
        return "none";
    }
    let stage_music = &view.simulation.config().stage.scenery.music;
    presentation(view.mode()).music(view).unwrap_or(stage_music)
}

//! How a versus match is shown: the camera keeps every fighter in view, and the HUD shows damage.

use glam::{Vec2, vec2};
use passframe_runtime::terrain::TerrainView;
use passframe_runtime::{Rect, Stage, WorldView};

use super::{ModePresentation, PreviewFraming};
use crate::camera::Framing;
use crate::canvas::Canvas;
use crate::hud::{HudContext, damage_panels, markers};
use crate::scenery::DECORATION_MARGIN;

/// Half of the view's height at the closest zoom, in art pixels.
const MIN_HALF_HEIGHT: f32 = 108.0;
/// The space that the camera leaves to the left of the fighters and below them, in art pixels.
const MARGIN_BEFORE: Vec2 = vec2(95.0, 85.0);
/// The space that the camera leaves to the right of the fighters and above them, in art pixels.
const MARGIN_AFTER: Vec2 = vec2(95.0, 105.0);
/// The camera frames where a launched fighter will be after this many ticks.
const LAUNCH_LOOKAHEAD_TICKS: f32 = 6.0;
/// The height above the middle of the stage that stays in view, in art pixels.
const STAGE_CENTRE_HEADROOM: f32 = 25.0;
/// The lowest fighter is at most this fraction of the half height below the centre of the view, and so
/// stays above the HUD at any zoom.
const MAX_DEPTH_BELOW_CENTRE: f32 = 0.48;

// The camera zooms out faster than it zooms in, so that a launched fighter stays in view.
// Each easing is the fraction of the way to its target that the camera goes on a tick.
pub(super) const ZOOM_IN_EASING: f32 = 0.05;
pub(super) const ZOOM_OUT_EASING: f32 = 0.14;

/// The fraction of a preview that the terrain fills, which leaves some of it for the backdrop.
const PREVIEW_FILL: f32 = 0.88;

pub(super) static VERSUS: Versus = Versus { shows_clock: true };

pub(super) struct Versus {
    pub(super) shows_clock: bool,
}

impl ModePresentation for Versus {
    fn camera_target(&self, view: WorldView, _current: Option<Framing>) -> Framing {
        frame_all_fighters(view)
    }

    fn camera_easing(&self, current: Framing, target: Framing) -> f32 {
        if target.half_height > current.half_height { ZOOM_OUT_EASING } else { ZOOM_IN_EASING }
    }

    fn draw_hud(&self, canvas: &mut Canvas, context: &HudContext) {
        damage_panels::draw(canvas, context);
        markers::draw(canvas, context);
    }

    fn shows_clock(&self) -> bool {
        self.shows_clock
    }

    /// Fits in all the terrain that is within the camera's bounds.
    fn frame_preview(
        &self,
        stage: &Stage,
        terrain: TerrainView,
        size: Vec2,
    ) -> Option<PreviewFraming> {
        let mut bounds = Rect::EMPTY;
        terrain.visit_parts(stage.camera_bounds, |part| {
            bounds = bounds.union(part.shape.bounds().translated(part.offset));
        });
        if bounds == Rect::EMPTY {
            return None;
        }
        let scale = (size / bounds.expanded(DECORATION_MARGIN).size()).min_element() * PREVIEW_FILL;
        Some(PreviewFraming { bounds, scale })
    }
}

/// Frames every fighter, with a margin round them and the HUD below them, as far as the stage's camera
/// bounds allow. The middle of the stage stays in view too, so that the way back is always visible.
pub(super) fn frame_all_fighters(view: WorldView) -> Framing {
    let stage = &view.simulation.config().stage;
    let spawn_area = Rect::from_points(stage.spawn_points.iter().map(|spawn| spawn.position));
    // The middle of the stage is between the outermost spawn points, and level with the lowest.
    let stage_centre = vec2(spawn_area.min.x.midpoint(spawn_area.max.x), spawn_area.min.y);
    let stage_points = [stage_centre, stage_centre + vec2(0.0, STAGE_CENTRE_HEADROOM)];
    let fighter_points = view
        .fighters()
        .map(|fighter| fighter.position() + fighter.launch() * LAUNCH_LOOKAHEAD_TICKS);
    let subjects = Rect::from_points(fighter_points.chain(stage_points));

    let bounds = stage.camera_bounds;
    let min = (subjects.min - MARGIN_BEFORE).max(bounds.min).min(bounds.max);
    let max = (subjects.max + MARGIN_AFTER).max(bounds.min).min(bounds.max);
    let half_height = Framing::half_height_around(max - min)
        .max(MIN_HALF_HEIGHT)
        .min(Framing::half_height_inside(bounds.size()));

    let mut centre = min.midpoint(max);
    centre.y = centre.y.min(subjects.min.y + half_height * MAX_DEPTH_BELOW_CENTRE);
    Framing { centre, half_height }.kept_inside(bounds)
}

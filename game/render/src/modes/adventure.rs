//! How a level is shown: the camera scrolls ahead of the players, ambience zones set the grade, the
//! music and captions, and the HUD shows health.
//!
//! An ambience zone is an area that the level's author has marked, and a grade recolours the whole
//! scene. A brawl is a fight in a room whose gates stay shut until it is won.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::modes::adventure::{AmbienceZone, Level, LevelProgress};
use passframe_runtime::terrain::TerrainView;
use passframe_runtime::{EntityView, Rect, Stage, WorldView};

use super::versus::{ZOOM_IN_EASING, ZOOM_OUT_EASING, frame_all_fighters};
use super::{ModePresentation, PreviewFraming};
use crate::camera::Framing;
use crate::canvas::Canvas;
use crate::hud::{Banner, HudContext, MessageBox, gem_counter, health_bars, markers};
use crate::scenery::{draw_caves, draw_gates, draw_secret_covers};

// All the camera's distances are in art pixels, the stage's unit, with y up.

/// Half of the view's height at the closest zoom.
const MIN_HALF_HEIGHT: f32 = 135.0;
/// Half of the view's height at the farthest zoom, where the edge of the area in which entities are
/// awake must not show.
const MAX_HALF_HEIGHT: f32 = 260.0;
/// The space that the camera leaves round the players.
const PLAYER_MARGIN: Vec2 = vec2(130.0, 100.0);
/// The camera looks this far ahead in the direction that a fighter faces.
const FACING_LOOKAHEAD: f32 = 16.0;
/// The camera also looks to where a fighter will have run after this many ticks.
const VELOCITY_LOOKAHEAD_TICKS: f32 = 14.0;
/// The camera aims this far above the feet of a fighter who is on the floor.
const FOCUS_HEIGHT: f32 = 35.0;
/// The camera lags behind a jump by this fraction of its height, so that the floor stays in view.
const JUMP_LAG: f32 = 0.6;
const MAX_JUMP_LAG_DISTANCE: f32 = 85.0;
/// How far below a fighter the camera looks for a floor.
const FLOOR_SEARCH_DEPTH: f32 = 220.0;
/// The altitude that is assumed for a fighter who has no floor within that depth.
const DEFAULT_ALTITUDE: f32 = 40.0;

/// A level is far wider than a backdrop, so the whole level is mapped on to this range of viewpoints.
const VIEWPOINT_RANGE: Rect = Rect { min: vec2(-700.0, -110.0), max: vec2(700.0, 190.0) };
/// The area that a preview shows, relative to the first spawn point.
const PREVIEW_AREA: Rect = Rect { min: vec2(-60.0, -110.0), max: vec2(740.0, 340.0) };

pub(super) struct Adventure;

impl ModePresentation for Adventure {
    /// While all the players are down, the camera stays where it is.
    fn camera_target(&self, view: WorldView, current: Option<Framing>) -> Framing {
        if view.fighters().next().is_some() {
            frame_players(view)
        } else {
            current.unwrap_or_else(|| frame_all_fighters(view))
        }
    }

    /// The camera cuts to a distant target, such as a checkpoint, and does not race over the level.
    fn camera_easing(&self, current: Framing, target: Framing) -> f32 {
        let view_width = 2.0 * current.half_size().x;
        let is_distant = target.centre.distance(current.centre) > view_width;
        if is_distant { 1.0 } else { ZOOM_IN_EASING.midpoint(ZOOM_OUT_EASING) }
    }

    fn backdrop_viewpoint(&self, stage: &Stage, camera_centre: Vec2) -> Vec2 {
        let fraction = (camera_centre - stage.camera_bounds.min) / stage.camera_bounds.size();
        VIEWPOINT_RANGE.min + VIEWPOINT_RANGE.size() * fraction
    }

    fn draw_behind_terrain(&self, canvas: &mut Canvas, view: WorldView, area: Rect) {
        draw_caves(canvas, view, level(view), area);
    }

    fn draw_foreground(&self, canvas: &mut Canvas, view: WorldView) {
        let visible_area = canvas.visible_area();
        draw_secret_covers(canvas, view, level(view), visible_area);
        if let Some(room) = brawl_room(view) {
            draw_gates(canvas, room, visible_area.max.y);
        }
    }

    /// While all the players are down, the scene keeps its grade.
    fn grade<'a>(&self, view: WorldView<'a>) -> Option<&'a str> {
        view.fighters().next()?;
        let stage_grade = &view.simulation.config().stage.scenery.grade;
        Some(ambience(view, |zone| &zone.grade).unwrap_or(stage_grade))
    }

    fn music<'a>(&self, view: WorldView<'a>) -> Option<&'a str> {
        ambience(view, |zone| &zone.music)
    }

    fn post_messages(&self, view: WorldView, previous: &LevelProgress, messages: &mut MessageBox) {
        if let Some(caption) = ambience(view, |zone| &zone.caption) {
            messages.show_caption(caption);
        }
        let progress = view.world.progress();
        if progress.secrets_found != previous.secrets_found {
            messages.show_notice("You found a secret!");
        }
        if progress.brawls_won != previous.brawls_won {
            messages.show_notice("The way is open");
        }
    }

    fn draw_hud(&self, canvas: &mut Canvas, context: &HudContext) {
        health_bars::draw_players(canvas, context);
        gem_counter::draw(canvas, context);
        health_bars::draw_boss(canvas, context);
        context.hud.messages.draw(canvas, context.size);
        if context.view.player_count() > 1 {
            markers::draw(canvas, context);
        }
    }

    fn victory_banner(&self) -> Banner {
        Banner::Clear
    }

    /// Fills the preview with the start of the level.
    fn frame_preview(
        &self,
        stage: &Stage,
        _terrain: TerrainView,
        size: Vec2,
    ) -> Option<PreviewFraming> {
        let bounds = PREVIEW_AREA.translated(stage.spawn_points[0].position);
        Some(PreviewFraming { bounds, scale: (size / bounds.size()).max_element() })
    }
}

fn level(view: WorldView<'_>) -> &Level {
    view.simulation.config().stage.level.as_ref().expect("an adventure's stage is a level")
}

/// Returns the room that the players are locked in, if they are in a brawl.
fn brawl_room(view: WorldView) -> Option<Rect> {
    let brawl = view.world.progress().brawl?;
    Some(level(view).brawls[usize::from(brawl.index)])
}

/// Reads one setting of the ambience zones round the first fighter in play. Where zones overlap, the
/// last that has the setting counts.
fn ambience(view: WorldView<'_>, setting: fn(&AmbienceZone) -> &str) -> Option<&str> {
    let position = view.fighters().next()?.bounds().centre();
    // A level's `moods` are its ambience zones.
    let zones = level(view).moods.iter().rev().filter(|zone| zone.bounds.contains(position));
    zones.map(setting).find(|value| !value.is_empty())
}

/// Frames the space ahead of the players, or the whole of the room that they are locked in. At least
/// one fighter must be in play.
fn frame_players(view: WorldView) -> Framing {
    let players = Rect::from_points(view.fighters().map(|fighter| focus_point(view, fighter)));
    let area = match brawl_room(view) {
        // The area takes in the gates and the floor, and leaves out the very top of the room.
        Some(room) => Rect { min: room.min - vec2(14.0, 52.0), max: room.max + vec2(14.0, -30.0) },
        None => Rect { min: players.min - PLAYER_MARGIN, max: players.max + PLAYER_MARGIN },
    };
    let bounds = view.simulation.config().stage.camera_bounds;
    let half_height = Framing::half_height_around(area.size())
        .clamp(MIN_HALF_HEIGHT, MAX_HALF_HEIGHT)
        .min(Framing::half_height_inside(bounds.size()));
    let framing = Framing { centre: players.centre(), half_height };

    // If the area is too large for the view, the view scrolls within it to follow the players.
    let max_scroll = (area.size() / 2.0 - framing.half_size()).max(Vec2::ZERO);
    let centre = framing.centre.max(area.centre() - max_scroll).min(area.centre() + max_scroll);
    Framing { centre, half_height }.kept_inside(bounds)
}

/// Returns the point that the camera would centre on for one fighter.
fn focus_point(view: WorldView, fighter: EntityView) -> Vec2 {
    let feet = fighter.position();
    let terrain = view.simulation.terrain(view.world);
    let ray = vec2(0.0, -FLOOR_SEARCH_DEPTH);
    // The ray starts a pixel above the feet, so that it does not start in the floor.
    let offset = Vec2::ZERO;
    let floor = cast(&Shape::point(feet + Vec2::Y), offset, ray, &terrain);
    let altitude = floor.map_or(DEFAULT_ALTITUDE, |floor| FLOOR_SEARCH_DEPTH * floor.fraction);

    let ahead =
        fighter.facing() * FACING_LOOKAHEAD + fighter.velocity().x * VELOCITY_LOOKAHEAD_TICKS;
    let above = FOCUS_HEIGHT - (JUMP_LAG * altitude).min(MAX_JUMP_LAG_DISTANCE);
    feet + vec2(ahead, above)
}

//! Applying a map's markers to its terrain: blast lines, camera bounds, spawn points and ledges.
//!
//! The *blast lines* are the edges of the *blast zone*, outside which a fighter is knocked out. A
//! *level* is a stage for the adventure mode. Positions are in pixels, with `y` up.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{self, CastHit, Shape};
use passframe_runtime::modes::adventure::Placement;
use passframe_runtime::stage::Ledge;
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, Terrain, TerrainView};
use passframe_runtime::{Rect, SpawnPoint, Stage};

use crate::item::{MapItem, MapItems};
use crate::problem::Problems;
use crate::role::Role;
use crate::{level, limits};

/// Pixels by which a spawn point or an entity may miss its floor, or a ledge its corner.
const SNAP_DISTANCE: f32 = 8.0;
/// The box of a usual fighter, a little smaller so that it may touch a wall.
const FIGHTER_BOUNDS: Rect = Rect { min: vec2(-6.9, 0.0), max: vec2(6.9, 37.0) };
/// The rise of the steepest floor, for each pixel across.
const MAX_FLOOR_SLOPE: f32 = 1.2;
/// Pixels by which a spawned fighter is lifted to test it, so that its own floor is not an overlap.
const FLOOR_CLEARANCE: f32 = 0.5;
/// A corner is tested as a ledge from a pixel to each side of it, and this many pixels above.
const LEDGE_PROBE_HEIGHT: f32 = 1.5;
/// Without camera bounds, the camera of a stage frames this fraction of the blast zone.
const DEFAULT_CAMERA_FRACTION: f32 = 0.8;
/// A stage has one blast zone, and one rectangle of camera bounds.
const MAX_AREAS_PER_ROLE: usize = 1;

const OUTSIDE_BLAST_ZONE: &str = "it is outside the blast zone";

/// A map's markers, by role.
struct Markers<'a> {
    blast_zone: Option<&'a MapItem>,
    camera: Option<&'a MapItem>,
    spawns: Vec<&'a MapItem>,
    respawns: Vec<&'a MapItem>,
    ledges: Vec<&'a MapItem>,
}

/// Adds the markers to a stage that has its terrain and its level, and then recentres the stage.
pub(crate) fn apply(items: &MapItems, stage: &mut Stage, problems: &mut Problems) {
    let is_terrain_complete = !problems.has_errors();
    let markers = Markers::select(items, problems);
    let blast_zone = marked_area(markers.blast_zone, problems);
    let camera_bounds = marked_area(markers.camera, problems);
    // Markers are checked only against terrain that is all there, so that one mistake gives one
    // message.
    if !is_terrain_complete {
        return;
    }
    markers.check_counts(stage, problems);
    let Some(blast_zone) = blast_zone else { return };

    stage.blast_zone = blast_zone;
    stage.camera_bounds = camera_bounds.unwrap_or(default_camera_bounds(stage));
    if let Some(camera) = markers.camera
        && blast_zone.union(stage.camera_bounds) != blast_zone
    {
        problems.warn(&camera.location, "it reaches beyond the blast zone");
    }

    let terrain = Terrain::new(stage);
    let terrain = terrain.at_start();
    check_inside(markers.respawns.iter().chain(&markers.ledges).copied(), blast_zone, problems);
    add_spawn_points(&markers, stage, terrain, problems);
    add_ledges(&markers.ledges, stage, terrain, problems);
    if let Some(level) = &mut stage.level {
        // The two players of a level can start from one point.
        if let [only] = stage.spawn_points[..] {
            stage.spawn_points.push(only);
        }
        check_inside(items.with_role(Role::Entity), blast_zone, problems);
        snap_to_floors(&mut level.placements, terrain);
    }
    recentre(stage);
}

impl<'a> Markers<'a> {
    fn select(items: &'a MapItems, problems: &mut Problems) -> Markers<'a> {
        Markers {
            blast_zone: items.select(Role::Blast, MAX_AREAS_PER_ROLE, problems).pop(),
            camera: items.select(Role::Camera, MAX_AREAS_PER_ROLE, problems).pop(),
            spawns: items.select(Role::Spawn, limits::MARKERS, problems),
            respawns: items.select(Role::Respawn, limits::MARKERS, problems),
            ledges: items.select(Role::Ledge, limits::MARKERS, problems),
        }
    }

    /// Reports the markers that a stage or a level needs and lacks.
    fn check_counts(&self, stage: &Stage, problems: &mut Problems) {
        if self.blast_zone.is_none() {
            let message =
                "there are no blast lines; draw a rectangle of class `blast` round the stage";
            problems.error("", message);
        }
        let spawns = self.spawns.len();
        if stage.level.is_some() {
            if spawns == 0 {
                problems.error("", "there is nowhere to start; add a point of class `spawn`");
            }
            return;
        }
        let hint = "add points of class `spawn`";
        if spawns < 2 {
            problems
                .error("", format!("a match needs 2 spawn points, and it has {spawns}; {hint}"));
        } else if spawns < 4 {
            problems
                .warn("", format!("four players need 4 spawn points, and it has {spawns}; {hint}"));
        }
        if self.ledges.is_empty() {
            problems
                .warn("", "there is no ledge to catch; put a point of class `ledge` on a corner");
        }
    }
}

fn marked_area(marker: Option<&MapItem>, problems: &mut Problems) -> Option<Rect> {
    let marker = marker?;
    problems.ok_or_report(&marker.location, marker.area())
}

/// Returns the middle of a stage's blast zone, or the whole of a level's.
fn default_camera_bounds(stage: &Stage) -> Rect {
    let fraction = if stage.level.is_some() { 1.0 } else { DEFAULT_CAMERA_FRACTION };
    let half_size = stage.blast_zone.size() / 2.0 * fraction;
    Rect { min: -half_size, max: half_size }.translated(stage.blast_zone.centre())
}

fn check_inside<'a>(
    objects: impl Iterator<Item = &'a MapItem>,
    blast_zone: Rect,
    problems: &mut Problems,
) {
    for object in objects.filter(|object| !blast_zone.contains(object.feet())) {
        problems.error(&object.location, OUTSIDE_BLAST_ZONE);
    }
}

/// Adds the spawn points. They take the respawn markers in turn, if there are any.
fn add_spawn_points(
    markers: &Markers,
    stage: &mut Stage,
    terrain: TerrainView,
    problems: &mut Problems,
) {
    let blast_zone = stage.blast_zone;
    let body = Shape::rect(FIGHTER_BOUNDS);
    for (index, marker) in markers.spawns.iter().enumerate() {
        let point = spawn_point(marker, terrain, blast_zone);
        let Some(mut point) = problems.ok_or_report(&marker.location, point) else { continue };
        let fall = vec2(0.0, blast_zone.min.y - point.position.y);
        // The cast starts a pixel up, since it leaves out a floor that it starts in.
        if floor_below(&body, point.position + Vec2::Y, fall, terrain).is_none() {
            problems.warn(&marker.location, "there is no floor under it");
        }
        point.respawn = if markers.respawns.is_empty() {
            // The default is above the spawn point, and must stay within the blast zone.
            point.respawn.min(blast_zone.max)
        } else {
            markers.respawns[index % markers.respawns.len()].feet()
        };
        stage.spawn_points.push(point);
    }
}

/// Makes the spawn point for a marker, standing on a floor if there is one near it.
fn spawn_point(
    marker: &MapItem,
    terrain: TerrainView,
    blast_zone: Rect,
) -> Result<SpawnPoint, String> {
    let body = Shape::rect(FIGHTER_BOUNDS);
    let mut feet = marker.feet();
    // On a slope a body stands on one corner, which lifts its middle above the floor.
    let lift = Vec2::Y * (SNAP_DISTANCE + FIGHTER_BOUNDS.max.x * MAX_FLOOR_SLOPE);
    if let Some(floor) = floor_below(&body, feet + lift, -lift - Vec2::Y * SNAP_DISTANCE, terrain) {
        // The floor's plane is moved out to where the feet are when the body just touches it.
        let resting_offset = floor.plane_offset + body.extent_along(-floor.normal);
        feet.y = plane_height(floor.normal, resting_offset, feet.x);
    }
    if collision::overlap(&body, feet + Vec2::Y * FLOOR_CLEARANCE, &terrain.solids()).is_some() {
        return Err("a fighter there would be inside a solid; it marks the feet".into());
    }
    if !blast_zone.contains(feet) {
        return Err(OUTSIDE_BLAST_ZONE.into());
    }
    let faces_left = marker.faces_left()?.unwrap_or(feet.x > blast_zone.centre().x);
    Ok(SpawnPoint::new(feet, faces_left))
}

fn add_ledges(
    markers: &[&MapItem],
    stage: &mut Stage,
    terrain: TerrainView,
    problems: &mut Problems,
) {
    for marker in markers {
        let ledge = nearest_ledge(marker.bounds().centre(), terrain);
        let Some(ledge) = problems.ok_or_report(&marker.location, ledge) else { continue };
        // Two ledges on one corner would let two fighters hang there.
        if stage.ledges.iter().all(|other| other.position != ledge.position) {
            stage.ledges.push(ledge);
        }
    }
}

/// Finds the corner nearest to a marker that has a floor on one side and a drop on the other.
fn nearest_ledge(marker: Vec2, terrain: TerrainView) -> Result<Ledge, String> {
    let mut ledges = Vec::new();
    terrain.visit_parts(Rect::from_points([marker]).expanded(SNAP_DISTANCE), |part| {
        let corners = part.shape.corners().iter().map(|&corner| corner + part.offset);
        for position in corners.filter(|corner| corner.distance(marker) <= SNAP_DISTANCE) {
            for facing in [1.0, -1.0] {
                if is_ledge(position, facing, terrain) {
                    ledges.push(Ledge { position, facing, mount: part.mount });
                }
            }
        }
    });
    let distance = |ledge: &Ledge| ledge.position.distance(marker);
    let nearest = ledges.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.ok_or_else(|| {
        format!("no floor ends within {SNAP_DISTANCE} pixels of it; move it onto the corner")
    })
}

/// Whether a corner has open air above it, a floor on its `facing` side and a drop on the other.
/// `facing` is 1 for the right, and -1 for the left.
fn is_ledge(corner: Vec2, facing: f32, terrain: TerrainView) -> bool {
    let point = Shape::point(Vec2::ZERO);
    let is_open = |position| collision::overlap(&point, position, &terrain).is_none();
    let has_floor =
        |position, depth: f32| floor_below(&point, position, vec2(0.0, -depth), terrain).is_some();
    let inside = corner + vec2(facing, LEDGE_PROBE_HEIGHT);
    let outside = corner + vec2(-facing, LEDGE_PROBE_HEIGHT);
    is_open(inside)
        && is_open(outside)
        && has_floor(inside, 2.0 * LEDGE_PROBE_HEIGHT)
        && !has_floor(outside, 2.0 * SNAP_DISTANCE)
}

/// Stands each entity on a floor that is within [`SNAP_DISTANCE`] above or below it.
fn snap_to_floors(placements: &mut [Placement], terrain: TerrainView) {
    let point = Shape::point(Vec2::ZERO);
    let motion = Vec2::Y * -2.0 * SNAP_DISTANCE;
    for Placement { position, .. } in placements {
        if let Some(floor) =
            floor_below(&point, *position + Vec2::Y * SNAP_DISTANCE, motion, terrain)
        {
            position.y = plane_height(floor.normal, floor.plane_offset, position.x);
        }
    }
}

/// Returns the height at `x` of the plane that is `offset` from the origin along `normal`.
fn plane_height(normal: Vec2, offset: f32, x: f32) -> f32 {
    (offset - normal.x * x) / normal.y
}

/// Finds the first floor that a shape meets as it moves down from `start`, leaving out whatever it
/// starts in.
fn floor_below(shape: &Shape, start: Vec2, motion: Vec2, terrain: TerrainView) -> Option<CastHit> {
    let mut first: Option<CastHit> = None;
    terrain.visit_parts(shape.bounds().translated(start).swept(motion), |part| {
        if let Some(hit) = shape.cast(start - part.offset, motion, part.shape)
            && hit.fraction > 0.0
            && hit.normal.y >= MIN_FLOOR_NORMAL_Y
            && first.is_none_or(|first| hit.fraction < first.fraction)
        {
            let plane_offset = hit.plane_offset + hit.normal.dot(part.offset);
            first = Some(CastHit { plane_offset, ..hit });
        }
    });
    first
}

/// Moves a stage by whole pixels, so that scripts and traces see its middle at `x` 0 and its first
/// spawn point at height 0.
fn recentre(stage: &mut Stage) {
    let Some(first_spawn) = stage.spawn_points.first() else { return };
    let offset = -vec2(stage.blast_zone.centre().x, first_spawn.position.y).round();
    for corner in stage.pieces.iter_mut().flat_map(|piece| &mut piece.corners) {
        *corner += offset;
    }
    for point in &mut stage.spawn_points {
        point.position += offset;
        point.respawn += offset;
    }
    for grid in &mut stage.grids {
        grid.origin += offset;
    }
    for ledge in &mut stage.ledges {
        ledge.position += offset;
    }
    if let Some(level) = &mut stage.level {
        level::translate(level, offset);
    }
    stage.blast_zone = stage.blast_zone.translated(offset);
    stage.camera_bounds = stage.camera_bounds.translated(offset);
}

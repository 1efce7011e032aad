//! What is marked on the terrain: blast lines, camera bounds, spawn points and ledges.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{self, CastHit, Shape};
use passframe_runtime::modes::adventure::Placement;
use passframe_runtime::stage::Ledge;
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, Terrain, TerrainView};
use passframe_runtime::{Rect, SpawnPoint, Stage};

use crate::gather::{Thing, Things};
use crate::limits;
use crate::problem::{Problems, quoted};
use crate::role::Role;

/// Pixels by which a spawn point may miss its floor, or a ledge its corner.
const SNAP: f32 = 8.0;
/// The box of a usual fighter, a little smaller so that it may touch a wall.
const FIGHTER: Rect = Rect { min: vec2(-6.9, 0.0), max: vec2(6.9, 37.0) };
/// Without camera bounds, the camera frames this share of the blast zone.
const FRAMED: f32 = 0.8;

impl Thing {
    pub(crate) fn bounds(&self) -> Rect {
        Rect::from_points(self.figures.iter().flat_map(|figure| figure.points.iter().copied()))
    }

    /// A point itself, or the middle of the bottom of any other shape.
    pub(crate) fn feet(&self) -> Vec2 {
        self.bounds().centre().with_y(self.bounds().min.y)
    }

    pub(crate) fn area(&self) -> Result<Rect, String> {
        let sized = Some(self.bounds()).filter(|bounds| bounds.size().min_element() > 0.0);
        sized.ok_or("it has no area; draw a rectangle".into())
    }

    pub(crate) fn faces_left(&self) -> Result<Option<bool>, String> {
        match self.settings.text("facing").map(str::to_lowercase).as_deref() {
            None => Ok(None),
            Some(side @ ("left" | "right")) => Ok(Some(side == "left")),
            Some(other) => {
                let found = quoted(other) + self.settings.enum_advice("facing");
                Err(format!("its `facing` should be `left` or `right`, not {found}"))
            }
        }
    }
}

pub(crate) fn place(things: &Things, stage: &mut Stage, problems: &mut Problems) {
    // Marks are only held against terrain that is all there, so one mistake gives one message.
    let sound = !problems.has_errors();
    let [blasts, cameras, spawns, respawns, ledges] =
        [Role::Blast, Role::Camera, Role::Spawn, Role::Respawn, Role::Ledge].map(|role| {
            let mut marks: Vec<_> = things.objects.iter().filter(|t| t.role == role).collect();
            let most = if matches!(role, Role::Blast | Role::Camera) { 1 } else { limits::MARKS };
            if let Some(extra) = marks.get(most) {
                problems.error(&extra.place, format!("a stage can have only {most} of its class"));
            }
            marks.truncate(most);
            marks
        });
    let mut area = |thing: &&Thing| problems.note(&thing.place, thing.area());
    let (zone, view) = (blasts.first().and_then(&mut area), cameras.first().and_then(&mut area));
    if !sound {
        return;
    }
    count(blasts.len(), spawns.len(), ledges.len(), stage.level.is_some(), problems);
    let Some(zone) = zone else { return };

    stage.blast_zone = zone;
    let half = zone.size() / 2.0 * if stage.level.is_some() { 1.0 } else { FRAMED };
    stage.camera_bounds = view.unwrap_or(Rect { min: -half, max: half }.translated(zone.centre()));
    if zone.union(stage.camera_bounds) != zone {
        problems.warn(&cameras[0].place, "it reaches beyond the blast zone");
    }

    let terrain = Terrain::new(stage);
    let ground = terrain.at_start();
    for thing in respawns.iter().chain(&ledges).filter(|thing| !zone.contains(thing.feet())) {
        problems.error(&thing.place, OUTSIDE);
    }
    for (index, thing) in spawns.iter().enumerate() {
        let Some(mut point) = problems.note(&thing.place, spawn_point(thing, ground, zone)) else {
            continue;
        };
        let fall = vec2(0.0, zone.min.y - point.position.y);
        if floor_below(&Shape::rect(FIGHTER), point.position + Vec2::Y, fall, ground).is_none() {
            problems.warn(&thing.place, "there is no floor under it");
        }
        let own = respawns.get(index % respawns.len().max(1)).map(|respawn| respawn.feet());
        point.respawn = own.unwrap_or(point.respawn.min(zone.max));
        stage.spawn_points.push(point);
    }
    for thing in ledges {
        let ledge = problems.note(&thing.place, ledge(thing.bounds().centre(), ground));
        // Two marks on one corner would let two hang there.
        let new = ledge.filter(|new| stage.ledges.iter().all(|old| old.position != new.position));
        stage.ledges.extend(new);
    }
    if let Some(level) = &mut stage.level {
        // Two players can start from one point.
        stage.spawn_points.extend_from_within(..usize::from(stage.spawn_points.len() == 1));
        let entities = things.objects.iter().filter(|thing| thing.role == Role::Entity);
        entities
            .filter(|thing| !zone.contains(thing.feet()))
            .for_each(|thing| problems.error(&thing.place, OUTSIDE));
        let ray = Shape::point(Vec2::ZERO);
        for Placement { position, .. } in &mut level.placements {
            let floor =
                floor_below(&ray, *position + Vec2::Y * SNAP, Vec2::Y * -2.0 * SNAP, ground);
            position.y = floor.map_or(position.y, |floor| {
                (floor.plane_offset - floor.normal.x * position.x) / floor.normal.y
            });
        }
    }
    if let Some(first) = stage.spawn_points.first() {
        shift(stage, -vec2(zone.centre().x, first.position.y).round());
    }
}

const OUTSIDE: &str = "it is outside the blast zone";

fn count(blasts: usize, spawns: usize, ledges: usize, is_level: bool, problems: &mut Problems) {
    if blasts == 0 {
        let message = "there are no blast lines; draw a rectangle of class `blast` round the stage";
        problems.error("", message);
    }
    let hint = "add points of class `spawn`";
    match spawns {
        0 if is_level => {
            problems.error("", "there is nowhere to start; add a point of class `spawn`")
        }
        _ if is_level => {}
        ..2 => {
            problems.error("", format!("a match needs 2 spawn points, and it has {spawns}; {hint}"))
        }
        2..4 => problems
            .warn("", format!("four players need 4 spawn points, and it has {spawns}; {hint}")),
        _ => {}
    }
    if ledges == 0 && !is_level {
        problems.warn("", "there is no ledge to catch; put a point of class `ledge` on a corner");
    }
}

/// The first floor that a shape meets on its way down, leaving out whatever it starts in.
fn floor_below(shape: &Shape, from: Vec2, way: Vec2, ground: TerrainView) -> Option<CastHit> {
    let mut first: Option<CastHit> = None;
    ground.visit_parts(shape.bounds().translated(from).swept(way), |part| {
        let impact = shape.cast(from - part.offset, way, part.shape);
        if let Some(new) =
            impact.filter(|new| new.fraction > 0.0 && new.normal.y >= MIN_FLOOR_NORMAL_Y)
            && first.is_none_or(|old| new.fraction < old.fraction)
        {
            first = Some(CastHit {
                plane_offset: new.plane_offset + new.normal.dot(part.offset),
                ..new
            });
        }
    });
    first
}

fn spawn_point(thing: &Thing, ground: TerrainView, zone: Rect) -> Result<SpawnPoint, String> {
    let (body, mut feet) = (Shape::rect(FIGHTER), thing.feet());
    // On a slope a body stands by its corner, up to its half width higher than its middle.
    let above = Vec2::Y * (SNAP + FIGHTER.max.x * 1.2);
    if let Some(floor) = floor_below(&body, feet + above, -above - Vec2::Y * SNAP, ground) {
        let level = floor.plane_offset + body.extent_along(-floor.normal) - floor.normal.x * feet.x;
        feet.y = level / floor.normal.y;
    }
    if collision::overlap(&body, feet + Vec2::Y * 0.5, &ground.solids()).is_some() {
        return Err("a fighter there would be inside a solid; it marks the feet".into());
    }
    if !zone.contains(feet) {
        return Err(OUTSIDE.into());
    }
    let faces_left = thing.faces_left()?.unwrap_or(feet.x > zone.centre().x);
    Ok(SpawnPoint::new(feet, faces_left))
}

/// The nearest corner that has a floor on one side and a drop on the other.
fn ledge(mark: Vec2, ground: TerrainView) -> Result<Ledge, String> {
    let (mut found, ray) = (Vec::new(), Shape::point(Vec2::ZERO));
    ground.visit_parts(Rect::from_points([mark]).expanded(SNAP), |part| {
        let corners = part.shape.corners().iter().map(|&corner| corner + part.offset);
        for position in corners.filter(|corner| corner.distance(mark) <= SNAP) {
            for facing in [1.0, -1.0] {
                let (inside, outside) =
                    (position + vec2(facing, 1.5), position + vec2(-facing, 1.5));
                let clear = |at| collision::overlap(&ray, at, &ground).is_none();
                if clear(inside)
                    && clear(outside)
                    && floor_below(&ray, inside, vec2(0.0, -3.0), ground).is_some()
                    && floor_below(&ray, outside, vec2(0.0, -2.0 * SNAP), ground).is_none()
                {
                    found.push(Ledge { position, facing, mount: part.mount });
                }
            }
        }
    });
    let distance = |ledge: &Ledge| ledge.position.distance(mark);
    found
        .into_iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .ok_or_else(|| format!("no floor ends within {SNAP} pixels of it; move it onto the corner"))
}

/// Scripts and traces see a stage's middle at `x` 0, and its first spawn point at height 0.
fn shift(stage: &mut Stage, by: Vec2) {
    let corners = stage.pieces.iter_mut().flat_map(|piece| &mut piece.corners);
    let points = stage.spawn_points.iter_mut().flat_map(|p| [&mut p.position, &mut p.respawn]);
    let origins = stage.grids.iter_mut().map(|grid| &mut grid.origin);
    let ledges = stage.ledges.iter_mut().map(|ledge| &mut ledge.position);
    corners.chain(points).chain(origins).chain(ledges).for_each(|point| *point += by);
    stage.level.iter_mut().for_each(|level| crate::level::shift(level, by));
    stage.blast_zone = stage.blast_zone.translated(by);
    stage.camera_bounds = stage.camera_bounds.translated(by);
}

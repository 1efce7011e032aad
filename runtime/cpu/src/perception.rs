//! What a CPU can tell by looking at the fighters and the stage.
//!
//! Fighters' states are recognised by the names of the standard library's actions. Positions are
//! the stage's, in pixels with `y` up. A *port* is a player's index in the match.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::{EntityView, Simulation, World};

/// Beyond this many pixels, an opponent is a threat only with a projectile.
pub(crate) const THREAT_RANGE: f32 = 130.0;
/// A fighter who is launched at least this fast, in pixels a tick, is taken to be unable to
/// respond.
const HELPLESS_LAUNCH_SPEED: f32 = 3.0;
/// Pixels added to the distance of a respawning opponent, so that others are targeted first.
const RESPAWN_DISTANCE_PENALTY: f32 = 400.0;

/// What a fighter has under it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    /// The fighter is on a floor or a ledge.
    Safe,
    /// The fighter is in the air, with a floor below.
    AboveFloor,
    /// The fighter is in the air, with no floor below.
    Offstage,
}

/// The point that a recovery aims for.
#[derive(Clone, Copy)]
pub(crate) struct RecoveryTarget {
    pub(crate) position: Vec2,
    /// The direction along `x` in which the stage lies from there: 1 or -1.
    pub(crate) inward: f32,
}

/// Returns the distance in pixels from a point down to the floor, if there is a floor below it.
pub(crate) fn floor_distance(simulation: &Simulation, world: &World, point: Vec2) -> Option<f32> {
    // The ray starts a pixel up, so that it finds a floor which the point is exactly on.
    let origin = point + Vec2::Y;
    let length = (origin.y - simulation.config().stage.blast_zone.min.y).max(1.0);
    let terrain = simulation.terrain(world);
    let hit = cast(&Shape::point(origin), Vec2::ZERO, vec2(0.0, -length), &terrain)?;
    Some(hit.fraction * length)
}

pub(crate) fn has_floor_below(simulation: &Simulation, world: &World, point: Vec2) -> bool {
    floor_distance(simulation, world, point).is_some()
}

pub(crate) fn footing(simulation: &Simulation, world: &World, fighter: EntityView) -> Footing {
    if fighter.on_ground() || matches!(fighter.action(), Some("Hang" | "Climb")) {
        Footing::Safe
    } else if has_floor_below(simulation, world, fighter.position()) {
        Footing::AboveFloor
    } else {
        Footing::Offstage
    }
}

/// Whether the fighter can start a move.
pub(crate) fn is_actionable(fighter: EntityView) -> bool {
    match fighter.action() {
        Some(
            "Idle" | "Turn" | "Walk" | "Dash" | "Run" | "RunTurn" | "Skid" | "Crouch" | "Rise"
            | "Fall" | "Tumble" | "Shield" | "Holding" | "Hang" | "Respawn",
        ) => true,
        Some("Hitstun" | "Land" | "JumpSquat" | "Helpless" | "Grabbed") => false,
        // A move sets this variable from the frame on which the player can act again.
        _ => fighter.number("interruptible").is_some_and(|flag| flag > 0.0),
    }
}

/// Whether what the fighter's player presses in the next few ticks could matter.
pub(crate) fn can_respond(fighter: EntityView) -> bool {
    !matches!(fighter.action(), Some("Grabbed" | "Dizzy" | "Helpless"))
        && fighter.launch().length() < HELPLESS_LAUNCH_SPEED
}

/// Returns the port of the fighter nearest to `position` that is not an ally of `port`.
pub(crate) fn nearest_opponent(
    simulation: &Simulation,
    world: &World,
    port: usize,
    position: Vec2,
) -> Option<usize> {
    let distance = |opponent: &EntityView| {
        let is_respawning = opponent.action() == Some("Respawn");
        let penalty = if is_respawning { RESPAWN_DISTANCE_PENALTY } else { 0.0 };
        opponent.position().distance(position) + penalty
    };
    let nearest = (0..simulation.config().players.len())
        .filter(|&other_port| !simulation.are_allies(port, other_port))
        .filter_map(|other_port| simulation.fighter(world, other_port))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(nearest.port())
}

/// Finds the intact ledge nearest to `position`, or the nearest spawn point if the stage has none.
pub(crate) fn recovery_target(
    simulation: &Simulation,
    world: &World,
    position: Vec2,
) -> RecoveryTarget {
    let stage = &simulation.config().stage;
    let terrain = simulation.terrain(world);
    let intact_ledges = stage.ledges.iter().filter(|ledge| terrain.is_intact(ledge.mount));
    let ledges = intact_ledges.map(|ledge| RecoveryTarget {
        position: ledge.position + terrain.route_offset(ledge.mount.route),
        inward: ledge.facing,
    });
    let spawn_points = stage.spawn_points.iter().map(|point| RecoveryTarget {
        position: point.position,
        inward: (point.position.x - position.x).signum(),
    });
    nearest_target(ledges, position)
        .or_else(|| nearest_target(spawn_points, position))
        .unwrap_or(RecoveryTarget { position, inward: 1.0 })
}

fn nearest_target(
    targets: impl Iterator<Item = RecoveryTarget>,
    position: Vec2,
) -> Option<RecoveryTarget> {
    let distance = |target: &RecoveryTarget| target.position.distance_squared(position);
    targets.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

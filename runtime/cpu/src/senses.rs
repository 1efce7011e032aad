//! What can be told from looking at a fighter. The names of actions are the library's.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::{EntityView, Simulation, World};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    /// On a floor or a ledge.
    Safe,
    /// In the air, with a floor below.
    Above,
    Adrift,
}

/// Pixels down to the floor, if there is one.
pub(crate) fn drop_from(simulation: &Simulation, world: &World, point: Vec2) -> Option<f32> {
    let depth = (point.y + 1.0 - simulation.config().stage.blast_zone.min.y).max(1.0);
    let impact = cast(
        &Shape::point(point + Vec2::Y),
        Vec2::ZERO,
        vec2(0.0, -depth),
        &simulation.terrain(world),
    )?;
    Some(impact.fraction * depth)
}

pub(crate) fn footing(simulation: &Simulation, world: &World, fighter: EntityView) -> Footing {
    if fighter.on_ground() || matches!(fighter.action(), Some("Hang" | "Climb")) {
        Footing::Safe
    } else if drop_from(simulation, world, fighter.position()).is_some() {
        Footing::Above
    } else {
        Footing::Adrift
    }
}

/// Whether the player can start a move.
pub(crate) fn is_free(fighter: EntityView) -> bool {
    match fighter.action() {
        Some(
            "Idle" | "Turn" | "Walk" | "Dash" | "Run" | "Skid" | "Crouch" | "Rise" | "Fall"
            | "Tumble" | "Shield" | "Holding",
        ) => true,
        Some("Hitstun" | "Land" | "JumpSquat" | "Helpless" | "Grabbed") => false,
        Some("Hang" | "Respawn") => true,
        _ => fighter.number("interruptible") > Some(0.0),
    }
}

/// Whether what the player presses in the next moments could matter.
pub(crate) fn can_answer(fighter: EntityView) -> bool {
    !matches!(fighter.action(), Some("Grabbed" | "Dizzy" | "Helpless"))
        && fighter.launch().length() < 3.0
}

pub(crate) fn nearest_rival(
    simulation: &Simulation,
    world: &World,
    port: usize,
    from: Vec2,
) -> Option<usize> {
    let rivals =
        (0..simulation.config().players.len()).filter(|&other| !simulation.are_allies(port, other));
    let distance = |rival: &EntityView| {
        rival.position().distance(from)
            + if rival.action() == Some("Respawn") { 400.0 } else { 0.0 }
    };
    let nearest = rivals
        .filter_map(|other| simulation.fighter(world, other))
        .min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.map(|rival| rival.port())
}

/// The nearest ledge, and the way to the floor behind it. With none, a spawn point stands in.
pub(crate) fn home(simulation: &Simulation, world: &World, from: Vec2) -> (Vec2, f32) {
    let (stage, ground) = (&simulation.config().stage, simulation.terrain(world));
    let ledges = stage.ledges.iter().filter(|ledge| ground.is_intact(ledge.mount));
    let ledges =
        ledges.map(|ledge| (ledge.position + ground.route_offset(ledge.mount.route), ledge.facing));
    let points = stage
        .spawn_points
        .iter()
        .map(|point| (point.position, (point.position.x - from.x).signum()));
    let nearer = |a: &(Vec2, f32), b: &(Vec2, f32)| {
        a.0.distance_squared(from).total_cmp(&b.0.distance_squared(from))
    };
    ledges.min_by(nearer).or_else(|| points.min_by(nearer)).unwrap_or((from, 1.0))
}

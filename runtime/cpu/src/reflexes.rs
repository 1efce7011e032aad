//! Reflexes, which take over from planning while a fighter has no moves to choose from: mashing
//! buttons to break free, teching (pressing shield to break a fall), DI (directional influence,
//! which steers a launch with the stick), and SDI (smash DI, which shifts a fighter with each tap in
//! hitlag).

use fastrand::Rng;
use glam::Vec2;
use passframe_runtime::{Button, EntityView, Input, Simulation, World};

use crate::difficulty::Difficulty;
use crate::perception::{floor_distance, has_floor_below, nearest_opponent, recovery_target};
use crate::plan::toward;

/// Average ticks between presses at full skill. A person can mash about ten times a second.
const MASH_INTERVAL: f32 = 6.0;
/// A fighter in hitstun tries to tech from this many ticks before it lands.
const TECH_WINDOW: f32 = 6.0;
/// Average ticks between attempts to tech at full skill.
const TECH_INTERVAL: f32 = 4.0;
/// A launch with a slope of less than this counts as horizontal.
const HORIZONTAL_LAUNCH_SLOPE: f32 = 1.5;
/// A launch that is slower than this, in pixels a tick, is the start of a combo and no threat of a KO.
const COMBO_LAUNCH_SPEED: f32 = 9.0;
/// A fighter steers out of a combo only toward a place with a floor this many pixels farther on.
const ESCAPE_ROOM: f32 = 110.0;
/// How far the stick leans toward the stage in hitstun, where 1 is all the way.
const INWARD_LEAN: f32 = 0.3;

/// Returns the reflex for the fighter's current action, if that action has one.
pub(crate) fn input(
    simulation: &Simulation,
    world: &World,
    fighter: EntityView,
    difficulty: &Difficulty,
    random: &mut Rng,
) -> Option<Input> {
    let skill = difficulty.reflex_skill;
    match fighter.action()? {
        "Grabbed" | "Dizzy" | "Restrained" => {
            let mashes = random.f32() < skill / MASH_INTERVAL;
            Some(if mashes { Input::holding([Button::Left]) } else { Input::default() })
        }
        "Hitstun" => {
            let techs = fighter.is_tumbling()
                && is_about_to_land(simulation, world, fighter)
                && random.f32() < skill / TECH_INTERVAL;
            let buttons = if techs { Input::holding([Button::Shield]) } else { Input::default() };

            let escape = combo_escape(simulation, world, fighter);
            if let Some(away) = escape
                && fighter.hitlag() > 1
                && random.f32() < skill / MASH_INTERVAL
            {
                return Some(Input::holding([toward(away)]));
            }

            let is_launch_starting = fighter.hitlag() <= 1 && fighter.frame() <= 2;
            let stick = if is_launch_starting && random.f32() < skill {
                escape.map_or_else(
                    || survival_di(fighter.launch()),
                    |away| combo_di(fighter.launch(), away),
                )
            } else {
                let inward = recovery_target(simulation, world, fighter.position()).inward;
                Input::holding([toward(inward)]).stick() * INWARD_LEAN
            };
            Some(buttons.with_stick(stick))
        }
        _ => None,
    }
}

fn is_about_to_land(simulation: &Simulation, world: &World, fighter: EntityView) -> bool {
    let fall_speed = -(fighter.velocity() + fighter.launch()).y;
    fall_speed > 0.0
        && floor_distance(simulation, world, fighter.position())
            .is_some_and(|distance| distance < fall_speed * TECH_WINDOW)
}

/// Returns a stick direction at right angles to a launch: upward for a horizontal launch, and
/// downward for a vertical one.
fn survival_di(launch: Vec2) -> Vec2 {
    let perpendicular = launch.normalize_or_zero().perp();
    let upward = perpendicular * perpendicular.y.signum();
    if launch.y.abs() < launch.x.abs() * HORIZONTAL_LAUNCH_SLOPE { upward } else { -upward }
}

/// Returns the direction along `x` that leads out of a combo, if the launch is weak and there is room.
fn combo_escape(simulation: &Simulation, world: &World, fighter: EntityView) -> Option<f32> {
    let position = fighter.position();
    let attacker_port = nearest_opponent(simulation, world, fighter.port(), position)?;
    let away = (position.x - simulation.fighter(world, attacker_port)?.position().x).signum();
    let is_weak = fighter.launch().length() < COMBO_LAUNCH_SPEED;
    (is_weak && has_floor_below(simulation, world, position + Vec2::X * away * ESCAPE_ROOM))
        .then_some(away)
}

/// Returns the stick direction at right angles to a launch that bends it toward `away` along `x`.
fn combo_di(launch: Vec2, away: f32) -> Vec2 {
    let perpendicular = launch.normalize_or_zero().perp();
    if perpendicular.x * away < 0.0 { -perpendicular } else { perpendicular }
}

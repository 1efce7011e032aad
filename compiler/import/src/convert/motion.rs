//! Converting what windows do to a fighter's movement: speeds, gravity, friction and landing.

use super::parts::{Part, Step};
use super::timeline::{Cels, EventList};
use super::units::{DISTANCE_SCALE, JUMP_SCALE};
use crate::rivals::{Speed, Window, WindowEnd};
use crate::text::{number, rounded};

/// How high an up special that only a script moved is made to rise, in art pixels. The standard one
/// rises about as far.
const STAND_IN_RISE: f64 = 110.0;

/// Returns how high a part's windows lift a fighter, in art pixels. `gravity` is in Rivals' units.
pub(super) fn rise(part: &Part, gravity: f64) -> f64 {
    let mut height = 0.0_f64;
    let mut highest = 0.0_f64;
    let mut upward_speed = 0.0;
    for Step { window, .. } in &part.steps {
        match window.vertical_speed {
            Speed::Boost(speed) => upward_speed -= speed,
            Speed::Constant(speed) | Speed::Initial(speed) => upward_speed = -speed,
        }
        for _ in 0..window.length {
            upward_speed -= window_gravity(window).unwrap_or(gravity);
            height += upward_speed;
            highest = highest.max(height);
        }
    }
    let coasting = upward_speed.max(0.0).powi(2) / (2.0 * gravity);
    highest.max(height + coasting) * JUMP_SCALE
}

/// Whether any of a part's windows sends the fighter somewhere.
pub(super) fn travels(part: &Part) -> bool {
    /// A lower speed is a step or a hover, in Rivals' pixels a frame.
    const TRAVELLING_SPEED: f64 = 5.0;
    let speeds = part
        .steps
        .iter()
        .flat_map(|step| [step.window.horizontal_speed, step.window.vertical_speed]);
    speeds.into_iter().any(
        |(Speed::Boost(speed) | Speed::Constant(speed) | Speed::Initial(speed))| {
            speed.abs() >= TRAVELLING_SPEED
        },
    )
}

/// Returns the gravity in a window if it is not the character's. A constant speed undoes any.
fn window_gravity(window: &Window) -> Option<f64> {
    match window.vertical_speed {
        Speed::Constant(_) => Some(0.0),
        _ => window.gravity,
    }
}

/// Writes the `motion` list. From the frame `stand_in_rise_from`, one leap takes the place of the
/// windows' vertical movement.
pub(super) fn motion_list(part: &Part, gravity: f64, stand_in_rise_from: Option<u32>) -> EventList {
    let mut list = EventList::new("motion");
    let mut gravity_scale = String::from("1");
    let mut friction = None;
    for &Step { window, start } in &part.steps {
        let is_replaced = stand_in_rise_from.is_some_and(|frame| start >= frame);
        let own_gravity = window_gravity(window).filter(|_| !is_replaced);
        let wanted_scale = number(own_gravity.map_or(1.0, |own| own / gravity));
        if wanted_scale != gravity_scale {
            list.add(start, format!("gravity_scale = {wanted_scale}"));
            gravity_scale = wanted_scale;
        }
        if window.friction != friction {
            friction = window.friction;
            list.add(start, friction_source(friction));
        }
        if stand_in_rise_from == Some(start) {
            let speed = (2.0 * gravity * JUMP_SCALE * STAND_IN_RISE).sqrt();
            list.add(
                start,
                format!("// This leap is a stand-in.\nvelocity.y = {}", rounded(speed, 1)),
            );
        }

        let vertical = if is_replaced { Speed::Boost(0.0) } else { window.vertical_speed };
        let axes = [("x", window.horizontal_speed, DISTANCE_SCALE), ("y", vertical, -JUMP_SCALE)];
        let mut repeated = String::new();
        for (axis, speed, scale) in axes {
            let set = |speed: f64| format!("velocity.{axis} = {}", number(speed * scale));
            match speed {
                Speed::Boost(0.0) => {}
                Speed::Boost(speed) => {
                    let operator = if speed * scale < 0.0 { "-=" } else { "+=" };
                    list.add(
                        start,
                        format!("velocity.{axis} {operator} {}", number((speed * scale).abs())),
                    );
                }
                Speed::Initial(speed) => list.add(start, set(speed)),
                // With no gravity, a vertical speed keeps by itself.
                Speed::Constant(speed) if axis == "y" => list.add(start, set(speed)),
                Speed::Constant(speed) => repeated = set(speed),
            }
        }
        if !repeated.is_empty() {
            list.add(start, format!("repeat {} {{ {repeated}; wait 1 }}", window.length));
        }
    }
    list
}

fn friction_source(friction: Option<(f64, f64)>) -> String {
    let Some((ground, air)) = friction else { return "has_own_friction = false".into() };
    let [ground, air] = [ground, air].map(|friction| rounded(friction.abs() * DISTANCE_SCALE, 3));
    format!("use_friction(ground: {ground}, air: {air})")
}

/// Writes the `landing` list, for the windows that wait for the ground or end on reaching it.
pub(super) fn landing_list(part: &Part, cels: &Cels, subaction: &str) -> EventList {
    let mut list = EventList::new("landing");
    for &step in &part.steps {
        let end = step.window.end;
        if end != WindowEnd::OrOnLanding && end != WindowEnd::LoopUntilLanding {
            continue;
        }
        let next = match step.end() > part.frames() {
            true => "finish()".into(),
            false => format!("play {subaction} from {}", cels.expression(step.end())),
        };
        // The window's first frame is not checked, since it may be the one that leaves the ground.
        let later_frames = step.window.length - 1;
        if later_frames > 0 {
            list.add(
                step.start,
                format!("repeat {later_frames} {{\nwait 1\nif on_ground {{ {next} }}\n}}"),
            );
        }
        if end == WindowEnd::LoopUntilLanding {
            list.add(step.start, "hold while !on_ground");
        }
    }
    list
}

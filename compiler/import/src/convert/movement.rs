//! Converting the movement numbers of `init.gml`.

use glam::dvec2;

use super::knockback::weight;
use super::units::{DISTANCE_SCALE, JUMP_SCALE};
use crate::report::Issue;
use crate::rivals::Character;
use crate::text::{point, rounded};

/// The gravity that Rivals gives a character who sets none.
const USUAL_GRAVITY: f64 = 0.5;

#[derive(Clone, Copy)]
enum Unit {
    Horizontal,
    Vertical,
    Count,
    KnockbackMultiplier,
}

/// One of our variables, the names that Rivals has had for it, and its unit.
type Conversion = (&'static str, &'static [&'static str], Unit);

/// The conversions, in the groups that they are written in.
const GROUPS: [&[Conversion]; 4] = [
    &[
        ("weight", &["knockback_adj"], Unit::KnockbackMultiplier),
        ("gravity", &["gravity_speed"], Unit::Vertical),
        ("fall_speed", &["max_fall"], Unit::Vertical),
        ("fast_fall_speed", &["fast_fall"], Unit::Vertical),
    ],
    &[
        ("walk_speed", &["walk_speed"], Unit::Horizontal),
        ("dash_speed", &["initial_dash_speed"], Unit::Horizontal),
        ("run_speed", &["dash_speed"], Unit::Horizontal),
        ("friction", &["ground_friction"], Unit::Horizontal),
    ],
    &[
        ("air_speed", &["air_max_speed"], Unit::Horizontal),
        ("air_acceleration", &["air_accel"], Unit::Horizontal),
        ("air_friction", &["air_friction"], Unit::Horizontal),
    ],
    &[
        ("jump_squat", &["jump_start_time"], Unit::Count),
        ("jump_speed", &["jump_speed", "jump_height"], Unit::Vertical),
        ("short_hop_speed", &["short_hop_speed"], Unit::Vertical),
        ("air_jump_speed", &["djump_speed", "djump_height"], Unit::Vertical),
        ("air_jumps", &["max_djumps"], Unit::Count),
    ],
];

/// Returns the character's gravity, in Rivals' units. It is above 0.
pub(super) fn gravity(character: &Character) -> f64 {
    character.number("gravity_speed").filter(|&gravity| gravity >= 0.01).unwrap_or(USUAL_GRAVITY)
}

/// Writes the fighter's starting values. One that cannot be worked out is left at ours, with an issue.
pub(super) fn movement_source(character: &Character, issues: &mut Vec<Issue>) -> String {
    let mut read = |names: &[&str]| {
        let (name, setting) =
            names.iter().find_map(|&name| character.variables.get_key_value(name))?;
        let number = character.number(name);
        if number.is_none() {
            issues.push(Issue::new(&setting.place, format!("`{name}` could not be worked out")));
        }
        number.map(f64::abs)
    };
    let mut source = String::new();
    for group in GROUPS {
        source += "\n";
        for &(variable, names, unit) in group {
            let Some(number) = read(names) else { continue };
            let value = match unit {
                Unit::Horizontal => rounded(number * DISTANCE_SCALE, 3),
                Unit::Vertical => rounded(number * JUMP_SCALE, 3),
                Unit::Count => rounded(number, 0),
                Unit::KnockbackMultiplier => rounded(weight(number), 0),
            };
            source += &format!("{variable} = {value}\n");
        }
    }
    if let (Some(away), Some(up)) = (read(&["walljump_hsp"]), read(&["walljump_vsp"])) {
        let velocity = dvec2(away * DISTANCE_SCALE, up * JUMP_SCALE);
        source += &format!("wall_jump_velocity = {}\n", point(velocity));
    }
    source
}

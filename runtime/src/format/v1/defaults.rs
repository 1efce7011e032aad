//! The default arguments and starting values that the engine gave to a version 1 package.

use crate::builtins::Literal::{Bool, Float, Int, None, Root, Vec};
use crate::format::defaults::Defaults;

pub(super) const DEFAULTS: Defaults = Defaults {
    arguments: &[
        ("hitbox", "bone", Root),
        ("hitbox", "offset", Vec(0.0, 0.0)),
        ("hitbox", "radius", Float(12.0)),
        ("hitbox", "damage", Float(5.0)),
        ("hitbox", "angle", Float(361.0)),
        ("hitbox", "base", Float(20.0)),
        ("hitbox", "growth", Float(80.0)),
        ("hitbox", "set_knockback", Float(0.0)),
        ("hitbox", "hitlag", Float(1.0)),
        ("hitbox", "group", Int(0)),
        ("hitbox", "rehit", Int(0)),
        ("hitbox", "clank", Bool(true)),
        ("hitbox", "outward", Bool(false)),
        ("hitbox", "drag", Bool(false)),
        ("hitbox", "grab", Bool(false)),
        ("reflect", "damage_scale", Float(1.5)),
        ("intangible_bone", "on", Bool(true)),
        ("throw", "damage", Float(5.0)),
        ("throw", "angle", Float(361.0)),
        ("throw", "base", Float(20.0)),
        ("throw", "growth", Float(80.0)),
        ("throw", "set_knockback", Float(0.0)),
        ("spawn", "offset", Vec(0.0, 0.0)),
        ("attach", "bone", Root),
        ("attach", "offset", Vec(0.0, 0.0)),
        ("attach", "angle", Float(0.0)),
        ("attach", "scale", Float(1.0)),
        ("attach", "layer", Int(0)),
        ("attach", "drops", Bool(false)),
        ("bend", "angle", Float(0.0)),
        ("bend", "scale", Float(1.0)),
        ("nearest", "within", Float(10_000.0)),
        ("nearest", "allies", Bool(true)),
        ("nearest", "foes", Bool(true)),
        ("ray", "platforms", Bool(false)),
        ("way_to", "speed", Float(2.0)),
        ("way_to", "jump", Float(0.0)),
        ("way_to", "flies", Bool(false)),
        ("add_gems", "count", Int(1)),
        ("sound", "volume", Float(1.0)),
        ("sound", "pitch", Float(1.0)),
        ("sound", "pan", Float(0.0)),
        ("loop_sound", "on", Bool(true)),
        ("particle", "offset", Vec(0.0, 0.0)),
        ("particle", "bone", Root),
        ("particle", "angle", Float(0.0)),
        ("particle", "scale", Float(1.0)),
        ("trail", "frames", Int(5)),
        ("trail", "radius", Float(6.0)),
        ("trail", "offset", Vec(0.0, 0.0)),
        ("trail", "color", None),
        ("shake", "pixels", Float(4.0)),
        ("overlay", "alpha", Float(1.0)),
        ("overlay", "ticks", Int(0)),
        ("overlay", "fade", Int(12)),
        ("palette", "fade", Int(0)),
        ("palette", "cycle", Float(0.0)),
        ("grade", "ticks", Int(60)),
        ("grade", "fade", Int(15)),
    ],
    variables: &[
        ("velocity", Vec(0.0, 0.0)),
        ("launch", Vec(0.0, 0.0)),
        ("percent", Float(0.0)),
        ("weight", Float(100.0)),
        ("gravity", Float(0.0)),
        ("fall_speed", Float(8.0)),
        ("size", Vec(2.0, 2.0)),
        ("collides", Bool(true)),
        ("max_tilt", Float(0.0)),
        ("damage_scale", Float(1.0)),
        ("intangible_ticks", Int(0)),
        ("grabbable", Bool(false)),
        ("clanks_in_air", Bool(false)),
        ("intangible", Bool(false)),
        ("hidden", Bool(false)),
        ("armor", Float(0.0)),
        ("knockback_scale", Float(1.0)),
        ("shield_radius", Float(0.0)),
        ("gravity_scale", Float(1.0)),
        ("pushes", Bool(false)),
        ("stops_at_edges", Bool(false)),
        ("ignores_platforms", Bool(false)),
        ("grabs_ledge", Bool(false)),
        ("ledge_offset", Vec(-7.0, -36.0)),
        ("grips", Bool(false)),
        ("grip_bone", Root),
        ("grip_offset", Vec(19.0, 19.0)),
    ],
};

#[cfg(test)]
mod tests {
    use super::DEFAULTS;
    use crate::format::defaults::{find_engine_field, find_parameter};

    /// A stored package refers to parameters and variables by name, so none may be renamed or
    /// removed without an upgrade.
    #[test]
    fn the_engine_still_has_every_parameter_and_variable_of_the_release() {
        for (builtin, name, _) in DEFAULTS.arguments {
            assert!(find_parameter(builtin, name).is_some(), "{builtin}({name})");
        }
        for (name, _) in DEFAULTS.variables {
            assert!(find_engine_field(name).is_some(), "{name}");
        }
    }
}

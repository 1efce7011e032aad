//! Writing a Rivals hitbox as a call of `hitbox`.

use glam::{DVec2, dvec2};

use super::Converter;
use super::knockback::{RivalsLaunch, SAKURAI_ANGLE, hitlag_multiplier};
use super::units::{DISTANCE_SCALE, convert_vector};
use crate::gml::Value;
use crate::report::Issue;
use crate::rivals::{Hitbox, Shape};
use crate::text::{call, list, number, point, rounded};

/// The least size of a hitbox along each axis, in art pixels.
const SMALLEST_SIZE: f64 = 2.0;

/// The `HG_EFFECT` of a hit that causes hitstun only to a victim who is in hitstun already.
const POLITE_EFFECT: u32 = 9;

/// What a call needs besides the hitbox itself.
#[derive(Clone, Copy, Default)]
pub(super) struct CallOptions {
    pub(super) id: usize,
    pub(super) group: usize,
    /// Whether the damage grows with a smash attack's charge.
    pub(super) is_charged: bool,
    /// Whether another of the move's hits comes later, so that this one may link into it.
    pub(super) is_link: bool,
}

/// Lists a hitbox's arguments in three groups: its shape, its force, and its look. They name no file.
pub(super) fn plain_arguments(
    hitbox: &Hitbox,
    options: CallOptions,
    issues: &mut Vec<Issue>,
) -> [Vec<String>; 3] {
    let mut shape = vec![format!("id: {}", options.id)];
    if options.group > 0 {
        shape.push(format!("group: {}", options.group));
    }
    shape.extend(shape_arguments(hitbox));
    let look = effect_arguments(hitbox, issues).iter().map(|&argument| argument.into()).collect();
    [shape, force_arguments(hitbox, options, issues), look]
}

fn force_arguments(hitbox: &Hitbox, options: CallOptions, issues: &mut Vec<Issue>) -> Vec<String> {
    let mut arguments = Vec::new();
    let damage = number(hitbox.damage);
    arguments.push(match options.is_charged {
        true => format!("damage: charged({damage})"),
        false => format!("damage: {damage}"),
    });
    arguments.extend(launch_arguments(hitbox, options.is_link, issues));

    let hitlag = hitlag_multiplier(hitbox.damage, hitbox.base_hitpause, hitbox.hitpause_scaling);
    let has_launch = hitbox.base_knockback > 0.0 || hitbox.knockback_scaling > 0.0;
    let flinches = has_launch && hitbox.effect != POLITE_EFFECT;
    let hitstun = if flinches { hitbox.hitstun_multiplier } else { 0.0 };
    let multipliers = [
        ("hitlag", rounded(hitlag, 1)),
        ("hitstun", number(hitstun)),
        ("sdi", number(hitbox.sdi_multiplier)),
    ];
    for (name, multiplier) in multipliers {
        if multiplier != "1" {
            arguments.push(format!("{name}: {multiplier}"));
        }
    }
    let is_transcendent = hitbox.projectile.as_ref().is_some_and(|shot| shot.is_transcendent);
    let switches = [
        ("ground", hitbox.hits_grounded),
        ("air", hitbox.hits_airborne),
        ("clank", !is_transcendent),
    ];
    for (name, _) in switches.into_iter().filter(|&(_, is_on)| !is_on) {
        arguments.push(format!("{name}: false"));
    }
    arguments
}

/// Writes a rectangle as a box, and an ellipse as the capsule of the same width and height.
fn shape_arguments(hitbox: &Hitbox) -> Vec<String> {
    let mut offset = convert_vector(hitbox.center);
    let size = (hitbox.size * DISTANCE_SCALE).max(DVec2::splat(SMALLEST_SIZE));
    let mut arguments = Vec::new();
    if hitbox.shape == Shape::Rectangle {
        arguments.push(format!("box: {}", point(size)));
    } else {
        let diameter = size.min_element();
        let along = size - diameter;
        offset -= along / 2.0;
        if along != DVec2::ZERO {
            arguments.push(format!("along: {}", point(along)));
        }
        arguments.push(format!("radius: {}", number(diameter / 2.0)));
    }
    if offset != dvec2(0.0, 0.0) {
        arguments.insert(0, format!("offset: {}", point(offset)));
    }
    arguments
}

/// Mirrors an angle from front to back.
fn reversed(angle: f64) -> f64 {
    let degrees = if angle == SAKURAI_ANGLE { 45.0 } else { angle };
    (180.0 - degrees).rem_euclid(360.0)
}

fn launch_arguments(hitbox: &Hitbox, is_link: bool, issues: &mut Vec<Issue>) -> Vec<String> {
    let angle =
        if hitbox.angle == SAKURAI_ANGLE { hitbox.angle } else { hitbox.angle.rem_euclid(360.0) };
    let forward = if angle > 90.0 && angle < 270.0 { reversed(angle) } else { angle };
    // `HG_ANGLE_FLIPPER` makes the angle depend on where the victim is.
    let (angle, mode, is_exact) = match hitbox.angle_flipper {
        0 => (angle, None, true),
        5 => (reversed(angle), None, true),
        // Away from the attacker or from the hitbox, and then toward either.
        3 | 6 => (forward, Some("outward"), true),
        4 | 7 => (reversed(forward), Some("outward"), true),
        // Toward the middle of the attacker or the hitbox, or along with the attacker.
        2 | 9 | 10 if is_link => (angle, Some("drag"), true),
        2 | 9 => (reversed(forward), Some("outward"), false),
        1 | 8 => (forward, Some("outward"), false),
        _ => (angle, None, false),
    };
    if !is_exact {
        let message = format!("angle flipper {} became a fixed angle", hitbox.angle_flipper);
        issues.push(Issue::new(hitbox.place_of("HG_ANGLE_FLIPPER"), message));
    }

    let Hitbox { damage, base_knockback, knockback_scaling, .. } = *hitbox;
    let knockback =
        RivalsLaunch { damage, angle: hitbox.angle, base_knockback, knockback_scaling }.convert();
    // A hit with little growth is sensitive to its fraction.
    let growth = rounded(knockback.growth, if knockback.growth < 30.0 { 1 } else { 0 });
    let mut arguments = vec![
        format!("angle: {}", number(angle)),
        format!("base: {}", rounded(knockback.base, 0)),
        format!("growth: {growth}"),
    ];
    arguments.extend(mode.map(|mode| format!("{mode}: true")));
    arguments
}

fn effect_arguments(hitbox: &Hitbox, issues: &mut Vec<Issue>) -> &'static [&'static str] {
    let (arguments, is_exact): (&[&str], _) = match hitbox.effect {
        0 | POLITE_EFFECT => (&[], true),
        1 => (&["element: \"fire\"", "inflicts: Burn"], true),
        5 => (&["element: \"ice\"", "inflicts: Freeze"], true),
        2 | 3 => (&["element: \"fire\""], false),
        10 => (&["element: \"poison\""], false),
        11 => (&["element: \"electric\""], false),
        _ => (&[], false),
    };
    if !is_exact {
        let message = format!("hitbox effect {} was not converted", hitbox.effect);
        issues.push(Issue::new(hitbox.place_of("HG_EFFECT"), message));
    }
    arguments
}

impl Converter<'_> {
    /// Writes the whole call, with the hit's own sound and particle if it has them.
    pub(super) fn hitbox_source(&mut self, hitbox: &Hitbox, options: CallOptions) -> String {
        let [shape, force, mut look] = plain_arguments(hitbox, options, &mut self.issues);
        look.extend(self.sounds.own_name(&hitbox.sound).map(|name| format!("sound: \"{name}\"")));
        if let Value::HitEffect { sprite, ticks } = &hitbox.visual_effect
            && let Some(sprite) = self.sprites.named(sprite)
        {
            look.push(format!("particle: \"{}\"", self.art.add_hit_effect(&sprite, *ticks)));
        }
        call("hitbox", &[shape, force, look].map(list))
    }
}

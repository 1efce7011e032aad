//! Converting knockback, so that a hit KOs at about the same percent in both games.
//!
//! The games' formulas, physics and stages all differ, so no factor converts one to the other.
//! Instead, both flights are modelled, for a middleweight who is hit in the middle of a typical stage
//! and does not steer. Our `base` and `growth` are then solved to agree with Rivals at two points: the
//! hitstun at 0 percent, and the percent of the KO.

use glam::{DVec2, dvec2};
use passframe_runtime::Rules;
use passframe_runtime::sandbox::BLAST_ZONE;

/// The angle that stands for a diagonal launch in both games.
pub(super) const SAKURAI_ANGLE: f64 = 361.0;

/// Rivals' launch speed for each percent, at a knockback scaling of 1.
const RIVALS_SPEED_PER_PERCENT: f64 = 0.12;
/// Rivals' frames of hitstun for each unit of base knockback.
const RIVALS_HITSTUN_PER_SPEED: f64 = 4.0;
/// The share of that hitstun which Rivals gives for the speed that comes from percent.
const RIVALS_SCALED_HITSTUN_SHARE: f64 = 0.65;
const RIVALS_HITSTUN_GRAVITY: f64 = 0.5;
const RIVALS_AIR_FRICTION: f64 = 0.04;
const RIVALS_FALL_SPEED: f64 = 10.0;
/// The distance from the middle of a typical Rivals stage to its side and top blast lines.
const RIVALS_BLAST_LINES: DVec2 = dvec2(790.0, 596.0);

/// The standard `Fighter`'s numbers, which make it our middleweight.
const GRAVITY: f64 = 0.36;
const FALL_SPEED: f64 = 6.6;

/// Flatter launches are modelled at this angle, so that neither flight meets the floor.
const FLATTEST_DEGREES: f64 = 25.0;

/// The percent by which a hit that never KOs in Rivals is matched instead.
const HIGHEST_PERCENT: f64 = 999.0;

/// Our knockback, at this growth, stays within the range of a hitbox's arguments.
const MAX_GROWTH: f64 = 999.0;

/// The numbers of a Rivals hitbox that decide how far it launches.
#[derive(Clone, Copy, Debug)]
pub struct RivalsLaunch {
    pub damage: f64,
    pub angle: f64,
    pub base_knockback: f64,
    pub knockback_scaling: f64,
}

/// The `base` and `growth` of one of our hitboxes.
pub(super) struct Knockback {
    pub(super) base: f64,
    pub(super) growth: f64,
}

/// Finds the least number up to `highest` that passes a test, which every greater number passes too.
fn least_passing(highest: f64, passes: impl Fn(f64) -> bool) -> Option<f64> {
    const HALVINGS: u32 = 24;
    let mut low = 0.0;
    let mut high = passes(highest).then_some(highest)?;
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        if passes(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    Some(high)
}

/// Returns the direction of a launch, mirrored to go forward and up.
fn direction(angle: f64, sakurai_degrees: f64) -> DVec2 {
    let degrees = if angle == SAKURAI_ANGLE { sakurai_degrees } else { angle };
    let folded = DVec2::from_angle(degrees.to_radians()).abs().to_angle();
    DVec2::from_angle(folded.max(FLATTEST_DEGREES.to_radians()))
}

impl RivalsLaunch {
    /// Returns the part of the launch speed that comes from the victim's percent before the hit.
    fn scaled_speed(self, percent: f64) -> f64 {
        (percent + self.damage) * self.knockback_scaling * RIVALS_SPEED_PER_PERCENT
    }

    fn hitstun(self, percent: f64) -> f64 {
        let speed = self.base_knockback + self.scaled_speed(percent) * RIVALS_SCALED_HITSTUN_SHARE;
        speed * RIVALS_HITSTUN_PER_SPEED
    }

    /// Whether the victim crosses the side or the top of the blast zone while still in hitstun.
    fn knocks_out(self, percent: f64) -> bool {
        /// Ten seconds, by when any flight that could KO has done so.
        const LONGEST_FLIGHT: f64 = 600.0;
        let speed = self.base_knockback + self.scaled_speed(percent);
        let mut velocity = direction(self.angle, 40.0) * speed;
        let mut position = DVec2::ZERO;
        for _ in 0..self.hitstun(percent).min(LONGEST_FLIGHT) as u32 {
            velocity.x = (velocity.x - RIVALS_AIR_FRICTION).max(0.0);
            velocity.y = (velocity.y - RIVALS_HITSTUN_GRAVITY).max(-RIVALS_FALL_SPEED);
            position += velocity;
            if position.cmpgt(RIVALS_BLAST_LINES).any() {
                return true;
            }
        }
        false
    }

    /// Returns the least percent before the hit at which it KOs in Rivals.
    pub fn knockout_percent(self) -> Option<f64> {
        least_passing(HIGHEST_PERCENT, |percent| self.knocks_out(percent))
    }

    /// Returns the term of our formula that `growth` multiplies, for a middleweight.
    fn growth_term(self, percent: f64) -> f64 {
        let percent_after = percent + self.damage;
        let term = (percent_after / 10.0 + percent_after * self.damage.floor() / 20.0) * 1.4 + 18.0;
        term / 100.0
    }

    pub(super) fn convert(self) -> Knockback {
        let rules = Rules::default();
        let for_same_hitstun =
            |percent| self.hitstun(percent) * 5.0 / f64::from(rules.hitstun_per_five);
        let to_knock_out = knockout_knockback(&rules, direction(self.angle, 44.0));
        // Each game's KO has its own hitstun, so a hit must be kept from reaching ours too early.
        let at_zero = for_same_hitstun(0.0).min(to_knock_out - 1.0);
        let (percent, at_percent) = match self.knockout_percent() {
            Some(percent) if percent < 1.0 => {
                return Knockback { base: for_same_hitstun(0.0).max(to_knock_out), growth: 0.0 };
            }
            Some(percent) => (percent, to_knock_out),
            None => (HIGHEST_PERCENT, for_same_hitstun(HIGHEST_PERCENT).min(to_knock_out - 1.0)),
        };
        let growth = (at_percent - at_zero) / (self.growth_term(percent) - self.growth_term(0.0));
        // A `base` cannot be negative, so a steep hit keeps its KO and has more hitstun at first.
        let growth = growth.min(at_percent / self.growth_term(percent)).min(MAX_GROWTH);
        let base = (at_percent - growth * self.growth_term(percent)).max(0.0);
        Knockback { base, growth }
    }
}

/// Returns the least knockback that carries our middleweight out of the blast zone.
fn knockout_knockback(rules: &Rules, direction: DVec2) -> f64 {
    let knocks_out = |knockback: f64| {
        let mut launch_speed = knockback * f64::from(rules.launch_speed);
        let mut fall_speed = 0.0;
        let mut position = DVec2::ZERO;
        while launch_speed > 0.0 {
            launch_speed -= f64::from(rules.launch_decay);
            fall_speed = FALL_SPEED.min(fall_speed + GRAVITY);
            position += direction * launch_speed - DVec2::Y * fall_speed;
            if position.cmpgt(BLAST_ZONE.max.as_dvec2()).any() {
                return true;
            }
        }
        false
    };
    let highest = f64::from(rules.max_knockback);
    least_passing(highest, knocks_out).unwrap_or(highest)
}

/// Returns the `hitlag` multiplier that gives a hit the freeze it has in Rivals at a middling percent.
pub(super) fn hitlag_multiplier(damage: f64, base_hitpause: f64, hitpause_scaling: f64) -> f64 {
    const MIDDLING_PERCENT: f64 = 50.0;
    const RIVALS_HITPAUSE_PER_PERCENT: f64 = 0.05;
    let rules = Rules::default();
    let longest = f64::from(rules.max_hitlag);
    let wanted = base_hitpause + MIDDLING_PERCENT * hitpause_scaling * RIVALS_HITPAUSE_PER_PERCENT;
    let usual = (damage / f64::from(rules.hitlag_damage) + f64::from(rules.hitlag_base)).floor();
    wanted.min(longest) / usual.min(longest)
}

/// Returns the `weight` of a fighter who takes `knockback_adj` times a middleweight's knockback.
pub(super) fn weight(knockback_adj: f64) -> f64 {
    200.0 / knockback_adj.clamp(0.2, 1.9) - 100.0
}

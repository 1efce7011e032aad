//! The formulas for a hit's knockback, hitstun, hitlag and launch.

use glam::Vec2;

use crate::Rules;
use crate::hitbox::Hitbox;

/// The special launch angle that lifts a grounded victim only when the hit is strong enough.
const ADAPTIVE_ANGLE: f32 = 361.0;
/// Set knockback is worked out as if the victim were at this percent after the hit.
const SET_KNOCKBACK_PERCENT: f64 = 10.0;
/// The most that a hitbox's `hitlag` can multiply the freeze by.
const MAX_HITLAG_MULTIPLIER: f32 = 10.0;
/// A launch whose vertical speed is below this is made level. A launch at 180 degrees comes out a
/// hair off level, and must not lift anyone.
const LEVEL_LAUNCH_TOLERANCE: f32 = 1e-3;

impl Rules {
    /// Returns a hit's knockback. `percent` is the victim's before the hit, and `staled_damage` is
    /// the damage after the penalty for repeating a move.
    ///
    /// The formula and its constants are Melee's, so that authors' numbers carry over. It is worked
    /// out in `f64`, so that a result that is whole on paper is whole here, and hitstun does not lose
    /// a tick to rounding.
    pub(crate) fn knockback(
        &self,
        hitbox: &Hitbox,
        staled_damage: f32,
        percent: f32,
        weight: f32,
    ) -> f32 {
        let percent_after;
        let damage;
        if hitbox.set_knockback > 0.0 {
            percent_after = SET_KNOCKBACK_PERCENT;
            damage = f64::from(hitbox.set_knockback);
        } else {
            percent_after = f64::from(percent).floor() + f64::from(staled_damage);
            damage = f64::from(hitbox.damage).floor();
        }
        let from_damage = percent_after / 10.0 + percent_after * damage / 20.0;
        let for_weight = from_damage * 200.0 / (f64::from(weight) + 100.0) * 1.4 + 18.0;
        let knockback = for_weight * f64::from(hitbox.growth) / 100.0 + f64::from(hitbox.base);
        (knockback as f32).max(0.0).min(self.max_knockback)
    }

    /// Returns the ticks of hitstun for some knockback, which is at least 1.
    pub(super) fn hitstun(&self, knockback: f32) -> i32 {
        ((f64::from(knockback) * f64::from(self.hitstun_per_five) / 5.0) as i32).max(1)
    }

    /// Returns the ticks of hitlag for some damage. Attacker and victim get the same.
    pub(crate) fn hitlag(&self, damage: f32, multiplier: f32) -> u16 {
        let ticks = (damage / self.hitlag_damage + self.hitlag_base).floor();
        (ticks.min(self.max_hitlag) * multiplier.clamp(0.0, MAX_HITLAG_MULTIPLIER)) as u16
    }

    /// Returns the launch velocity in pixels a tick, forward from the attacker and up. A grounded
    /// victim that is launched downward bounces.
    pub(super) fn launch(&self, knockback: f32, angle: f32, is_grounded: bool) -> Vec2 {
        let degrees = match angle {
            ADAPTIVE_ANGLE if !is_grounded => 45.0,
            ADAPTIVE_ANGLE if knockback < self.lift_knockback => 0.0,
            ADAPTIVE_ANGLE => 44.0,
            _ if angle.is_finite() => angle,
            _ => 0.0,
        };
        let mut launch = Vec2::from_angle(degrees.to_radians()) * knockback * self.launch_speed;
        if launch.y.abs() < LEVEL_LAUNCH_TOLERANCE {
            launch.y = 0.0;
        } else if is_grounded && launch.y < 0.0 {
            launch.y *= -self.ground_bounce;
        }
        launch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angle_361_lifts_a_grounded_victim_only_from_32_knockback() {
        let degrees = |knockback, is_grounded| {
            Rules::default().launch(knockback, 361.0, is_grounded).to_angle().to_degrees().round()
        };
        assert_eq!(degrees(31.9, true), 0.0);
        assert_eq!(degrees(32.0, true), 44.0);
        assert_eq!(degrees(5.0, false), 45.0);
    }
}

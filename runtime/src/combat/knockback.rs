//! The formulas of a hit. Knockback's is Melee's, so that authors' numbers carry over.

use glam::Vec2;

use crate::Rules;
use crate::hitbox::Hitbox;

/// The angle that lifts a victim only when the hit is strong enough.
const ADAPTIVE_ANGLE: f32 = 361.0;

impl Rules {
    /// `staled` is the hitbox's damage after staling, and `percent` the victim's before the hit. It
    /// works in `f64`, so that results that are whole on paper are whole here, and hitstun does not
    /// lose a tick to rounding.
    pub(crate) fn knockback(&self, hitbox: &Hitbox, staled: f32, percent: f32, weight: f32) -> f32 {
        let (p, d) = match hitbox.set_knockback {
            set if set > 0.0 => (10.0, f64::from(set)),
            _ => (f64::from(percent).floor() + f64::from(staled), f64::from(hitbox.damage).floor()),
        };
        let scaled = (p / 10.0 + p * d / 20.0) * 200.0 / (f64::from(weight) + 100.0) * 1.4 + 18.0;
        let knockback = scaled * f64::from(hitbox.growth) / 100.0 + f64::from(hitbox.base);
        (knockback as f32).max(0.0).min(self.max_knockback)
    }

    /// In ticks.
    pub(super) fn hitstun(&self, knockback: f32) -> i32 {
        ((f64::from(knockback) * f64::from(self.hitstun_per_five) / 5.0) as i32).max(1)
    }

    /// In ticks, for attacker and victim alike.
    pub(super) fn hitlag(&self, damage: f32, multiplier: f32) -> u16 {
        let ticks = (damage / self.hitlag_damage + self.hitlag_base).floor();
        (ticks.min(self.max_hitlag) * multiplier.clamp(0.0, 10.0)) as u16
    }

    /// Pixels a tick, forward from the attacker and up.
    pub(super) fn launch(&self, knockback: f32, angle: f32, grounded: bool) -> Vec2 {
        let degrees = match angle {
            ADAPTIVE_ANGLE if !grounded => 45.0,
            ADAPTIVE_ANGLE if knockback < self.lift_knockback => 0.0,
            ADAPTIVE_ANGLE => 44.0,
            _ if angle.is_finite() => angle,
            _ => 0.0,
        };
        let mut launch = Vec2::from_angle(degrees.to_radians()) * knockback * self.launch_speed;
        // 180 degrees comes out a hair off level, which must not lift anyone.
        if launch.y.abs() < 1e-3 {
            launch.y = 0.0;
        } else if grounded && launch.y < 0.0 {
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
        let degrees = |knockback, grounded| {
            Rules::default().launch(knockback, 361.0, grounded).to_angle().to_degrees().round()
        };
        assert_eq!([degrees(31.9, true), degrees(32.0, true), degrees(5.0, false)], [0., 44., 45.]);
    }
}

//! The formulas of a hit. Knockback's is Melee's, so that authors' numbers carry over.

use glam::Vec2;

use crate::Rules;
use crate::hitbox::Hitbox;

/// The angle that lifts a victim only when the hit is strong enough.
const ADAPTIVE_ANGLE: f32 = 361.0;

impl Rules {
    /// `percent` is the victim's before the hit. It works in `f64`, so that results that are whole
    /// on paper are whole here, and hitstun does not lose a tick to rounding.
    pub(super) fn knockback(&self, hitbox: &Hitbox, percent: f32, weight: f32) -> f32 {
        let damage = f64::from(hitbox.damage.max(0.0));
        let (p, d) = match hitbox.set_knockback {
            set if set > 0.0 => (10.0, f64::from(set)),
            _ => (f64::from(percent).floor() + damage, damage.floor()),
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
    pub(super) fn hitlag(&self, hitbox: &Hitbox) -> u16 {
        let ticks = (hitbox.damage.max(0.0) / self.hitlag_damage + self.hitlag_base).floor();
        (ticks.min(self.max_hitlag) * hitbox.hitlag.clamp(0.0, 10.0)) as u16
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
    fn knockback_and_hitstun_match_worked_examples() {
        // damage, percent, weight, growth, base, set knockback; then knockback and hitstun
        let table = [
            ([20.0, 80.0, 75.0, 70.0, 80.0, 0.0], 215.8, 86),
            ([4.0, 9.0, 80.0, 50.0, 20.0, 0.0], 32.033, 12),
            ([12.0, 50.9, 100.0, 100.0, 10.0, 0.0], 88.76, 35),
            ([5.0, 150.0, 75.0, 100.0, 0.0, 80.0], 83.6, 33),
            ([10.0, 70.0, 100.0, 0.0, 45.0, 0.0], 45.0, 18),
        ];
        let rules = Rules::default();
        for ([damage, percent, weight, growth, base, set_knockback], expected, hitstun) in table {
            let hitbox = Hitbox { damage, growth, base, set_knockback, ..Hitbox::default() };
            let knockback = rules.knockback(&hitbox, percent, weight);
            assert!((knockback - expected).abs() < 1e-3, "{knockback} is not {expected}");
            assert_eq!(rules.hitstun(knockback), hitstun);
        }
    }

    #[test]
    fn angle_361_lifts_a_grounded_victim_only_from_32_knockback() {
        let degrees = |knockback, grounded| {
            Rules::default().launch(knockback, 361.0, grounded).to_angle().to_degrees().round()
        };
        assert_eq!([degrees(31.9, true), degrees(32.0, true), degrees(5.0, false)], [0., 44., 45.]);
    }
}

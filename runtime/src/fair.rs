//! Fair play: holding what scripts work out to a host's limits. `docs/fair-play.md` has the rules.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::builtins::fields::PERCENT;
use crate::bytecode::Word;
use crate::hitbox::Hitbox;
use crate::{Capsule, Rect, Rules};

/// The weight of the victim that [`Rules::first_knockback`] is measured on.
const MIDDLEWEIGHT: f32 = 100.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Option<f32>,
    pub max: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clamps {
    /// Of one hit, before staling.
    pub damage: Bounds,
    /// As [`Rules::first_knockback`] gives it.
    pub knockback: Bounds,
    pub hitbox_radius: Bounds,
    /// As [`hurtbox_size`] gives it, for a fighter.
    pub least_hurtbox: Option<f32>,
    /// Of a fighter's own `velocity.x`.
    pub top_speed: Option<f32>,
    pub weight: Bounds,
}

impl Bounds {
    pub fn clamp(self, value: f32) -> f32 {
        let raised = self.min.map_or(value, |min| value.max(min));
        self.max.map_or(raised, |max| raised.min(max))
    }
}

impl Rules {
    /// What a hit does to a middleweight at 0 percent.
    #[doc(hidden)]
    pub fn reference_knockback(&self, damage: f32, [base, growth, set_knockback]: [f32; 3]) -> f32 {
        let hitbox = Hitbox { damage, base, growth, set_knockback, ..Hitbox::default() };
        Rules { max_knockback: f32::MAX, ..*self }.knockback(&hitbox, damage, 0.0, MIDDLEWEIGHT)
    }

    /// A negative base or growth would let the other be any size, so each counts as 0.
    pub(crate) fn tame(&self, hitbox: &mut Hitbox) {
        let Some(clamps) = &self.fair_play else { return };
        hitbox.radius = clamps.hitbox_radius.clamp(hitbox.radius);
        hitbox.damage = clamps.damage.clamp(hitbox.damage);
        (hitbox.base, hitbox.growth) = (hitbox.base.max(0.0), hitbox.growth.max(0.0));
        let knockback = self.reference_knockback(hitbox.damage, hitbox.forces());
        let allowed = clamps.knockback.clamp(knockback);
        if allowed > knockback {
            hitbox.base += allowed - knockback;
        } else if allowed < knockback {
            let share = |force: f32| force.min(f32::MAX) * (allowed / knockback);
            (hitbox.base, hitbox.growth) = (share(hitbox.base), share(hitbox.growth));
        }
    }
}

impl Clamps {
    /// What a script's write to a rival's fighter leaves there. Only the percent can be changed, and
    /// by no more than a hit could. `before` is the rival as the phase began.
    pub(crate) fn meddle(&self, address: usize, value: Word, before: &[Word]) -> Option<Word> {
        let most = PERCENT.get(before) + self.damage.max.unwrap_or(f32::MAX);
        PERCENT.is_at(address).then(|| f32::from_bits(value).min(most).to_bits())
    }
}

/// The side of a square of the hurtboxes' area, in pixels. Those that overlap count for no more than
/// the box round them all.
pub fn hurtbox_size(hurtboxes: impl Iterator<Item = Capsule>) -> f32 {
    let (mut area, mut around) = (0.0, Rect::EMPTY);
    for Capsule { from, to, radius } in hurtboxes {
        area += radius * (std::f32::consts::PI * radius + 2.0 * from.distance(to));
        around = around.union(Rect::from_points([from, to]).expanded(radius));
    }
    around.size().max(Vec2::ZERO).element_product().min(area).sqrt()
}

/// A circle of this [`hurtbox_size`].
pub(crate) fn stand_in(centre: Vec2, size: f32) -> Capsule {
    Capsule { from: centre, to: centre, radius: size / std::f32::consts::PI.sqrt() }
}

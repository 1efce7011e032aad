//! Clamping single values that scripts compute, such as one hit's damage, to a host's limits.

use std::f32::consts::PI;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Limit, OutcomeLimits};
use crate::hitbox::{Hitbox, HitboxShape, Multiplier};
use crate::{Capsule, Rect, Rules};

/// The weight of the victim that [`Rules::reference_knockback`] is measured on.
const REFERENCE_WEIGHT: f32 = 100.0;

/// The fewest ticks from one of a player's calls of `freeze` to the next.
const FREEZE_INTERVAL: u32 = 600;

/// The highest multiplier of hitstun, shield damage or shield stun.
const MAX_MULTIPLIER: f32 = 2.0;

/// The longest that a hitbox's `hitlag` can make its freeze.
pub(super) const MAX_HITLAG_TICKS: f32 = 40.0;

/// The range of allowed values. Either end may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min: Option<f32>,
    pub max: Option<f32>,
}

/// The limits that fair play enforces while a match runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clamps {
    /// The damage of one hit, before the penalty for repeating a move.
    pub damage: Bounds,
    /// The [`Rules::reference_knockback`] of one hit.
    pub knockback: Bounds,
    pub hitbox_radius: Bounds,
    /// The smallest [`hurtbox_size`] of a fighter.
    pub least_hurtbox: Option<f32>,
    /// The largest magnitude of a fighter's own `velocity.x`.
    pub top_speed: Option<f32>,
    pub weight: Bounds,
    /// Only a replay from the first release has no limits on outcomes.
    pub outcomes: Option<OutcomeLimits>,
}

impl Bounds {
    pub fn clamp(self, value: f32) -> f32 {
        let raised = self.min.map_or(value, |min| value.max(min));
        self.max.map_or(raised, |max| raised.min(max))
    }
}

impl Rules {
    /// Returns the knockback that a hit gives to a victim of weight 100 at 0 percent.
    #[doc(hidden)]
    pub fn reference_knockback(&self, damage: f32, [base, growth, set_knockback]: [f32; 3]) -> f32 {
        let hitbox = Hitbox { damage, base, growth, set_knockback, ..Hitbox::default() };
        let uncapped = Rules { max_knockback: f32::MAX, ..*self };
        uncapped.knockback(&hitbox, damage, 0.0, REFERENCE_WEIGHT)
    }

    /// Brings a hitbox's size, damage, knockback and multipliers within the limits, if fair play is on.
    /// Returns one of the limits that has changed the hitbox.
    pub(crate) fn clamp_hitbox(&self, hitbox: &mut Hitbox) -> Option<Limit> {
        let clamps = self.fair_play.as_ref()?;
        let before = *hitbox;
        hitbox.radius = clamps.hitbox_radius.clamp(hitbox.radius);
        if let Some(max_radius) = clamps.hitbox_radius.max {
            hitbox.shape = shape_within_area(hitbox, PI * max_radius * max_radius);
        }
        let multipliers = &mut hitbox.multipliers;
        for multiplier in
            [&mut multipliers.hitstun, &mut multipliers.shield_damage, &mut multipliers.shield_stun]
        {
            *multiplier = Multiplier::new(multiplier.get().min(MAX_MULTIPLIER));
        }
        if clamps.outcomes.is_some() {
            // A weak hit may have a larger multiplier, since its hitlag is still short.
            let usual_ticks = f32::from(self.hitlag(hitbox.damage, 1.0).max(1));
            hitbox.hitlag = hitbox.hitlag.min(MAX_HITLAG_TICKS / usual_ticks);
        }
        hitbox.damage = clamps.damage.clamp(hitbox.damage);
        // A negative base or growth would let the other be any size, so each counts as 0.
        hitbox.base = hitbox.base.max(0.0);
        hitbox.growth = hitbox.growth.max(0.0);

        let knockback = self.reference_knockback(hitbox.damage, hitbox.knockback_params());
        let allowed = clamps.knockback.clamp(knockback);
        if allowed > knockback {
            hitbox.base += allowed - knockback;
        } else if allowed < knockback {
            // The scale may be 0, and infinity times 0 is not a number, so each is made finite first.
            let scale = allowed / knockback;
            hitbox.base = hitbox.base.min(f32::MAX) * scale;
            hitbox.growth = hitbox.growth.min(f32::MAX) * scale;
        }

        // A grab's damage and knockback, wind's damage and a box's radius are never used.
        let is_box = matches!(hitbox.shape, HitboxShape::Box(_));
        if hitbox.damage != before.damage && !hitbox.grab && !hitbox.wind {
            Some(Limit::HitDamage)
        } else if allowed != knockback && !hitbox.grab {
            Some(Limit::HitKnockback)
        } else if hitbox.shape != before.shape || (hitbox.radius != before.radius && !is_box) {
            Some(Limit::HitboxSize)
        } else if hitbox.multipliers != before.multipliers || hitbox.hitlag != before.hitlag {
            Some(Limit::Multiplier)
        } else {
            None
        }
    }
}

/// Shortens a capsule, or shrinks a box, until it covers no more than `max_area`.
fn shape_within_area(hitbox: &Hitbox, max_area: f32) -> HitboxShape {
    match hitbox.shape {
        HitboxShape::Circle => HitboxShape::Circle,
        HitboxShape::Capsule(along) => {
            // A line with no width would otherwise have no limit on its length.
            let radius = hitbox.radius.max(1.0);
            let max_length = (max_area - PI * radius * radius).max(0.0) / (2.0 * radius);
            HitboxShape::Capsule(along.clamp_length_max(max_length))
        }
        HitboxShape::Box(size) => {
            let area = size.max(Vec2::ONE).element_product();
            HitboxShape::Box(size * (max_area / area).min(1.0).sqrt())
        }
    }
}

pub(crate) fn allows_freeze(last_freeze_tick: Option<u32>, tick: u32) -> bool {
    last_freeze_tick.is_none_or(|freeze| tick.wrapping_sub(freeze) >= FREEZE_INTERVAL)
}

/// Returns the side, in pixels, of a square with the same area as the hurtboxes. Hurtboxes that
/// overlap count for no more than the area of their bounding box.
pub fn hurtbox_size(hurtboxes: impl Iterator<Item = Capsule>) -> f32 {
    let mut area = 0.0;
    let mut bounds = Rect::EMPTY;
    for Capsule { from, to, radius } in hurtboxes {
        area += radius * (PI * radius + 2.0 * from.distance(to));
        bounds = bounds.union(Rect::from_points([from, to]).expanded(radius));
    }
    let bounds_area = bounds.size().max(Vec2::ZERO).element_product();
    bounds_area.min(area).sqrt()
}

/// Makes a circular hurtbox whose [`hurtbox_size`] is `size`.
pub(crate) fn circle_of_size(centre: Vec2, size: f32) -> Capsule {
    Capsule::circle(centre, size / PI.sqrt())
}

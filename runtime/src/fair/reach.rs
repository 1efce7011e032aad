//! Reach: how far from its player's fighter an entity can hit, grab, push or change anything.
//!
//! Reach is measured from an *anchor*. A fighter's anchor is the middle of its body. A spawned entity's
//! starts at its spawner's anchor, and then chases the entity at a limited speed. So an entity may be
//! anywhere, but however it got there, it can do nothing until a fast projectile could have arrived.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Culprit, Limit, report};
use crate::collision::Shape;
use crate::combat::Attack;
use crate::joints;
use crate::simulation::Tick;
use crate::world::OptionalState;

/// The limits of reach, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reach {
    /// The farthest from its anchor that an entity can touch anything, as with the tip of a beam.
    pub max: f32,
    /// The widest gap between an anchor and the nearest edge of a hitbox or of a grabbed victim.
    pub gap: f32,
    /// How far a spawned entity's anchor moves in a tick.
    pub projectile_speed: f32,
}

/// Starts an entity's anchor at that of the entity that has spawned or unstowed it.
pub(crate) fn inherit_anchor(optional: &mut OptionalState, slot: usize, source_slot: usize) {
    let anchors = &mut optional.fair_play.anchors;
    if !anchors.is_empty() {
        anchors[slot] = anchors[source_slot];
    }
}

/// Moves each anchor, once its entity has moved.
pub(crate) fn move_anchors(tick: &mut Tick) {
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for slot in 0..tick.world.entities.len() {
        if !tick.world.entities[slot].active {
            continue;
        }
        let target = tick.view(slot).bounds().centre();
        let root_slot = joints::root_slot(tick.world, slot);
        let mut speed = limits.reach.projectile_speed;
        // What is attached to a fighter keeps up with that fighter, even in a launch.
        if tick.setup.player_of_fighter(root_slot).is_some() {
            speed += tick.world.entities[root_slot].displacement.length();
        }
        let is_fighter = tick.setup.player_of_fighter(slot).is_some();
        let anchor = &mut tick.world.optional.fair_play.anchors[slot];
        let moved = if is_fighter { target } else { anchor.move_towards(target, speed) };
        if moved.is_finite() {
            *anchor = moved;
        }
    }
}

/// Whether an attack may touch something at `point`. If not, this reports the limit.
pub(crate) fn allows_attack(tick: &mut Tick, attack: &Attack, point: Vec2) -> bool {
    let Some(limits) = &tick.setup.outcome_limits else { return true };
    let anchor = tick.world.optional.fair_play.anchors[attack.slot];
    let surroundings = Shape::circle(anchor, limits.reach.gap);
    let is_allowed = anchor.distance(point) <= limits.reach.max
        && attack.shape().contact(Vec2::ZERO, &surroundings).is_some();
    if !is_allowed {
        report(tick, attack.slot, Limit::Reach, attack.hitbox.culprit());
    }
    is_allowed
}

/// Whether an entity may hold, push or stow another. If not, this reports the limit.
pub(crate) fn allows_touch(tick: &mut Tick, slot: usize, other_slot: usize) -> bool {
    let Some(limits) = &tick.setup.outcome_limits else { return true };
    allows_gap(tick, slot, other_slot, limits.reach.gap, Culprit::Unknown)
}

/// Whether another entity's body is within `max_gap` of an entity's anchor. If not, this reports the
/// limit. A player's own entities are always within reach.
pub(super) fn allows_gap(
    tick: &mut Tick,
    slot: usize,
    other_slot: usize,
    max_gap: f32,
    culprit: Culprit,
) -> bool {
    if tick.setup.player_of_slot(slot) == tick.setup.player_of_slot(other_slot) {
        return true;
    }
    let anchor = tick.world.optional.fair_play.anchors[slot];
    let body = tick.view(other_slot).bounds();
    let nearest_point = anchor.max(body.min).min(body.max);
    let is_allowed = anchor.distance(nearest_point) <= max_gap;
    if !is_allowed {
        report(tick, slot, Limit::Reach, culprit);
    }
    is_allowed
}

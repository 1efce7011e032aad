//! Bodies that overlap ease each other apart.

use glam::Vec2;

use super::bounds;
use crate::Handle;
use crate::builtins::fields::{LAUNCH, ON_GROUND, PUSHES, WEIGHT};
use crate::collision::{Role, SweepAndPrune};
use crate::simulation::Tick;

/// Fills `shoves` with how far each slot is pushed to the right on this tick.
pub(super) fn find_shoves(tick: &Tick, broad_phase: &mut SweepAndPrune, shoves: &mut Vec<f32>) {
    shoves.clear();
    shoves.resize(tick.world.entities.len(), 0.0);
    broad_phase.clear();
    for slot in tick.present() {
        let (entity, memory) = (&tick.world.entities[slot], tick.fields(slot));
        let fixed = entity.frozen || entity.ledge.is_some() || entity.held_by != Handle::NONE;
        let flying = !ON_GROUND.get(memory) && LAUNCH.get(memory) != Vec2::ZERO;
        if PUSHES.get(memory) && !fixed && !flying {
            broad_phase.place(slot as u32, bounds(memory), Role::Active);
        }
    }
    let top_speed = tick.setup.config.rules.push_speed;
    for &(first, second) in broad_phase.pairs() {
        let slots = [first as usize, second as usize];
        let [a, b] = slots.map(|slot| tick.fields(slot));
        // A jump goes over an opponent, and does not plough them along.
        if ON_GROUND.get(a) != ON_GROUND.get(b) {
            continue;
        }
        // On the very same spot, whoever has the earlier spawn point goes left.
        let side = if bounds(a).centre().x <= bounds(b).centre().x { -1.0 } else { 1.0 };
        let overlap = (bounds(a).max.x - bounds(b).min.x).min(bounds(b).max.x - bounds(a).min.x);
        let weights = [a, b].map(|memory| WEIGHT.get(memory).clamp(1.0, 1e6));
        let for_each_unit = side * overlap.min(top_speed) / (weights[0] + weights[1]);
        shoves[slots[0]] += for_each_unit * weights[1];
        shoves[slots[1]] -= for_each_unit * weights[0];
    }
}

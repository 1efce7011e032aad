//! Bodies that overlap ease each other apart.

use glam::Vec2;

use super::bounds;
use crate::Handle;
use crate::builtins::fields::{LAUNCH, ON_GROUND, PUSHES, VELOCITY, WEIGHT, mirror};
use crate::collision::{Role, SweepAndPrune};
use crate::simulation::Tick;

/// How far a body is pushed to the right on one tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shove {
    eased: f32,
    /// A level's entity cannot walk on into another that is as heavy, or a crowd would pile up on its prey.
    held_back: f32,
}

impl Shove {
    pub(super) fn distance(self) -> f32 {
        self.eased + self.held_back
    }
}

/// Fills `shoves`, for each slot.
pub(super) fn find_shoves(tick: &Tick, broad_phase: &mut SweepAndPrune, shoves: &mut Vec<Shove>) {
    shoves.clear();
    shoves.resize(tick.world.entities.len(), Shove::default());
    broad_phase.clear();
    for slot in tick.present() {
        let (entity, memory) = (&tick.world.entities[slot], tick.fields(slot));
        let fixed = entity.frozen || entity.ledge.is_some() || entity.held_by != Handle::NONE;
        let flying = !ON_GROUND.get(memory) && LAUNCH.get(memory) != Vec2::ZERO;
        if PUSHES.get(memory) && !fixed && !flying {
            broad_phase.place(slot as u32, bounds(memory), Role::Active);
        }
    }
    let (top_speed, in_level) =
        (tick.setup.config.rules.push_speed, tick.setup.config.stage.level.is_some());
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
        let are_crowd =
            slots.iter().all(|&slot| tick.world.entities[slot].side == tick.setup.level_side());
        // In the middle of a crowd, pushes that were all capped alike would cancel.
        let push = if are_crowd { overlap * 0.9 } else { overlap.min(top_speed) };
        let for_each_unit = side * push / (weights[0] + weights[1]);
        shoves[slots[0]].eased += for_each_unit * weights[1];
        shoves[slots[1]].eased -= for_each_unit * weights[0];
        if are_crowd {
            for (me, away) in [(0, side), (1, -side)] {
                let memory = tick.fields(slots[me]);
                let speed = mirror(memory, VELOCITY.get(memory)).x;
                if speed * away < 0.0 && weights[me] <= weights[1 - me] {
                    shoves[slots[me]].held_back = -speed;
                }
            }
        }
    }
    // In a crowd the pushes add up, and would fling out those at its edge.
    if in_level {
        shoves
            .iter_mut()
            .for_each(|shove| shove.eased = shove.eased.max(-top_speed).min(top_speed));
    }
}

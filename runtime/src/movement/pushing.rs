//! Bodies that overlap ease each other apart.

use std::cmp::Ordering;

use glam::Vec2;

use super::bounds;
use crate::Handle;
use crate::builtins::fields::{
    FACING, LAUNCH, ON_GROUND, PUSHES, VELOCITY, WEIGHT, flip_by_facing,
};
use crate::collision::{ProxyKind, SweepAndPrune};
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

/// How a body came to where it is. It decides who gives way when two share a spot, as they often do
/// against a wall or at an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Arrival {
    /// The direction of its last step: 1 for right, -1 for left, and 0 if it has taken none.
    heading: i8,
    /// Ticks since that step, up to 255.
    ticks_ago: u8,
}

impl Arrival {
    /// `step` is how far right the body went on this tick, apart from riding the terrain.
    pub(super) fn record(&mut self, step: f32) {
        if step == 0.0 {
            self.ticks_ago = self.ticks_ago.saturating_add(1);
        } else {
            *self = Arrival { heading: step.signum() as i8, ticks_ago: 0 };
        }
    }
}

/// Gives the way that the first of two overlapping bodies is pushed: -1 for left, and 1 for right.
fn side_of_first(tick: &Tick, slots: [usize; 2]) -> f32 {
    let memories = slots.map(|slot| tick.fields(slot));
    let [first_x, second_x] = memories.map(|memory| bounds(memory).centre().x);
    if first_x != second_x || !tick.setup.config.revision.later_arrival_is_pushed_back() {
        return if first_x <= second_x { -1.0 } else { 1.0 };
    }

    let arrivals = slots.map(|slot| tick.world.entities[slot].arrival);
    let facings = memories.map(|memory| FACING.get(memory));
    let weights = memories.map(|memory| WEIGHT.get(memory));
    let ways_back = [0, 1].map(|body| match arrivals[body].heading {
        0 => -facings[body],
        heading => -f32::from(heading),
    });
    let arrival_order = arrivals[0].ticks_ago.cmp(&arrivals[1].ticks_ago);
    if arrival_order.is_eq() && ways_back[0] != ways_back[1] {
        return ways_back[0];
    }
    if arrival_order.is_eq() && facings[0] != facings[1] {
        return -facings[0];
    }
    // The later to arrive goes back the way that it came, or else the lighter does.
    match arrival_order.then(weights[0].total_cmp(&weights[1])) {
        Ordering::Less => ways_back[0],
        Ordering::Greater => -ways_back[1],
        // Nothing tells the two apart, so the one with the earlier spawn point goes left.
        Ordering::Equal => -1.0,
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
            broad_phase.set_proxy(slot as u32, bounds(memory), ProxyKind::Active);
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
        let side = side_of_first(tick, slots);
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
                let speed = flip_by_facing(memory, VELOCITY.get(memory)).x;
                if speed * away < 0.0 && weights[me] <= weights[1 - me] {
                    shoves[slots[me]].held_back = -speed;
                }
            }
        }
    }
    if tick.setup.config.mode_rules().limits_total_push() {
        shoves
            .iter_mut()
            .for_each(|shove| shove.eased = shove.eased.max(-top_speed).min(top_speed));
    }
}

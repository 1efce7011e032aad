//! Limits on how a fighter moves: the size of its body, the distance that it covers, and its time in
//! the air.
//!
//! Each compares where the fighter is with where it was, so it makes no difference whether a script
//! used `velocity`, `position`, a ledge, or a platform of its own.

use glam::Vec2;

use super::{Culprit, Limit, OutcomeLimits, flight, report};
use crate::builtins::fields::{ON_GROUND, SIZE, VELOCITY};
use crate::simulation::Tick;
use crate::{Handle, movement};

/// A fighter on an entity, or on a ledge, is not in the air if the stage is within this many pixels.
const NEAR_THE_STAGE: f32 = 80.0;
/// How fast a fighter with no air time left is brought down, in pixels a tick.
const DESCENT_SPEED: f32 = 6.0;

/// Shrinks each fighter's body to the widest gap of its reach. A larger body could stand on the stage,
/// or touch a wall, from far away.
pub(crate) fn limit_sizes(tick: &mut Tick) {
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for participant in tick.setup.players() {
        let memory = tick.memory_mut(participant.fighter_slot);
        let size = SIZE.get(memory);
        if size.max_element() > limits.reach.gap {
            SIZE.set(memory, size.min(Vec2::splat(limits.reach.gap)));
            report(tick, participant.fighter_slot, Limit::BodySize, Culprit::Unknown);
        }
    }
}

/// Limits each fighter's move, from the start of the tick to the end of the movement phase.
pub(crate) fn limit_moves(tick: &mut Tick) {
    limit_all(tick, true);
}

/// Limits what the tick's hooks have moved each fighter since the movement phase.
pub(crate) fn limit_late_moves(tick: &mut Tick) {
    limit_all(tick, false);
}

fn limit_all(tick: &mut Tick, is_movement_phase: bool) {
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let slot = participant.fighter_slot;
        let entity = &tick.world.entities[slot];
        if !entity.active || entity.crushed {
            continue;
        }
        let start = tick.scratch.fair_play.0[player].position;
        let holder_slot = entity.held_by.resolve(&tick.world.slots);
        if holder_slot.is_some_and(|holder| tick.setup.player_of_slot(holder) != player) {
            flight::end(tick, player);
            // The movement phase puts a grabbed fighter where the holder wants it.
            if !is_movement_phase {
                limit_distance(tick, limits, player, start, 0.0);
            }
        } else {
            let free_pixels = if is_movement_phase { free_distance(tick, player) } else { 0.0 };
            if !flight::check(tick, player, start, is_movement_phase) {
                limit_distance(tick, limits, player, start, free_pixels);
                if is_movement_phase {
                    limit_air_time(tick, limits, player, start);
                }
            }
        }
        tick.scratch.fair_play.0[player].position = tick.view(slot).position();
    }
}

/// Returns how many pixels a rival's launch and the stage's own motion may move a fighter on this tick.
fn free_distance(tick: &Tick, player: usize) -> f32 {
    let slot = tick.setup.participants[player].fighter_slot;
    let launch_speed = tick.world.optional.fair_play.fighters[player].flight.speed;
    launch_speed + movement::stage_ride(tick, slot).length()
}

fn limit_distance(
    tick: &mut Tick,
    limits: &OutcomeLimits,
    player: usize,
    start: Vec2,
    free_pixels: f32,
) {
    let slot = tick.setup.participants[player].fighter_slot;
    let motion = tick.view(slot).position() - start;
    let own_pixels = motion.length() - free_pixels;
    if own_pixels <= 0.0 {
        return;
    }
    // A lockout would leave the fighter hanging in the air.
    let meter = &mut tick.world.optional.fair_play.fighters[player].distance;
    let allowed = meter.take_without_lockout(limits.distance, own_pixels);
    if allowed < own_pixels {
        let shortened = motion.normalize_or_zero() * (free_pixels + allowed);
        tick.world.entities[slot].ledge = None;
        movement::redo_move(tick, slot, start, shortened);
        report(tick, slot, Limit::Distance, Culprit::Unknown);
    }
}

fn limit_air_time(tick: &mut Tick, limits: &OutcomeLimits, player: usize, start: Vec2) {
    let slot = tick.setup.participants[player].fighter_slot;
    let is_supported = match tick.world.entities[slot].ledge {
        Some(_) => movement::distance_to_ledge(tick, slot) <= NEAR_THE_STAGE,
        None => {
            ON_GROUND.get(tick.memory(slot))
                && movement::has_stage_below(tick, slot, NEAR_THE_STAGE)
        }
    };
    let has_status = tick.world.optional.fair_play.is_under_status(player);
    let meter = &mut tick.world.optional.fair_play.fighters[player].air_time;
    if is_supported {
        meter.refill(limits.air_time);
        return;
    }
    if has_status || meter.take_without_lockout(limits.air_time, 1.0) >= 1.0 {
        return;
    }
    let motion = tick.view(slot).position() - start;
    tick.world.entities[slot].ledge = None;
    tick.world.entities[slot].held_by = Handle::NONE;
    movement::redo_move(tick, slot, start, motion.with_y(motion.y.min(-DESCENT_SPEED)));
    let memory = tick.memory_mut(slot);
    let velocity = VELOCITY.get(memory);
    VELOCITY.set(memory, velocity.with_y(velocity.y.min(0.0)));
    report(tick, slot, Limit::AirTime, Culprit::Unknown);
}

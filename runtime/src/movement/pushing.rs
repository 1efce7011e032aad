//! Pushing apart the bodies that overlap.

use std::cmp::Ordering;

use glam::Vec2;

use super::bounds;
use crate::builtins::fields::{
    FACING, LAUNCH, ON_GROUND, PUSHES, VELOCITY, WEIGHT, flip_by_facing,
};
use crate::bytecode::Word;
use crate::collision::SweepAndPrune;
use crate::fair::attack::allows_jostle;
use crate::simulation::Tick;

const LEFT: f32 = -1.0;
const RIGHT: f32 = 1.0;

/// The fraction of their overlap by which two of a level's entities are pushed apart on each tick.
/// With one top speed for all, the pushes in the middle of a crowd would cancel.
const CROWD_PUSH_FRACTION: f32 = 0.9;
/// Weights are clamped from 1 to this, so that two can always be added and divided by.
const MAX_WEIGHT: f32 = 1e6;

/// How far a body is pushed to the right on one tick, in pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Push {
    /// The part that moves overlapping bodies apart.
    separation: f32,
    /// The part that cancels the body's own velocity. A level's entity cannot walk on into another
    /// that is at least as heavy, or a crowd would pile up on its target.
    blocking: f32,
}

impl Push {
    pub(super) fn distance(self) -> f32 {
        self.separation + self.blocking
    }
}

/// A body's latest horizontal move. This decides who gives way when two bodies are on one spot, as
/// they often are against a wall or at an edge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LastStep {
    /// The direction of the move: 1 for right, -1 for left, and 0 if the body has never moved.
    direction: i8,
    /// The ticks since the move, up to 255.
    ticks_ago: u8,
}

impl LastStep {
    /// Records how far right the body went on this tick, not counting its ride on the terrain.
    pub(super) fn record(&mut self, distance: f32) {
        if distance == 0.0 {
            self.ticks_ago = self.ticks_ago.saturating_add(1);
        } else {
            *self = LastStep { direction: distance.signum() as i8, ticks_ago: 0 };
        }
    }
}

/// One of two bodies that overlap.
struct Pusher<'a> {
    slot: usize,
    memory: &'a [Word],
    last_step: LastStep,
    is_on_level_side: bool,
}

impl<'a> Pusher<'a> {
    fn new(tick: &'a Tick, slot: usize) -> Pusher<'a> {
        let entity = &tick.world.entities[slot];
        Pusher {
            slot,
            memory: tick.memory(slot),
            last_step: entity.last_step,
            is_on_level_side: entity.side == tick.setup.level_side(),
        }
    }

    fn clamped_weight(&self) -> f32 {
        WEIGHT.get(self.memory).clamp(1.0, MAX_WEIGHT)
    }

    /// Returns the direction that the body came from, or the one behind it if it has never moved.
    fn direction_back(&self) -> f32 {
        match self.last_step.direction {
            0 => -FACING.get(self.memory),
            direction => -f32::from(direction),
        }
    }

    /// Cancels this body's velocity if it leads into `other`, and `other` is at least as heavy.
    /// `away` is the direction in which this body is being pushed.
    fn block_by(&self, other: &Pusher, away: f32, pushes: &mut [Push]) {
        let speed = flip_by_facing(self.memory, VELOCITY.get(self.memory)).x;
        if speed * away < 0.0 && self.clamped_weight() <= other.clamped_weight() {
            pushes[self.slot].blocking = -speed;
        }
    }
}

/// Fills `pushes` with the push on the entity in each slot.
pub(super) fn compute_pushes(
    tick: &mut Tick,
    broad_phase: &mut SweepAndPrune,
    pushes: &mut Vec<Push>,
) {
    pushes.clear();
    pushes.resize(tick.world.entities.len(), Push::default());
    broad_phase.clear();
    for slot in tick.world.active_slots() {
        let memory = tick.memory(slot);
        let is_launched = !ON_GROUND.get(memory) && LAUNCH.get(memory) != Vec2::ZERO;
        if PUSHES.get(memory) && !tick.world.entities[slot].is_pinned() && !is_launched {
            broad_phase.set_proxy(slot as u32, bounds(memory));
        }
    }
    for &(first_id, second_id) in broad_phase.pairs() {
        let first_slot = first_id as usize;
        let second_slot = second_id as usize;
        // A jump goes over an opponent, and does not plough them along.
        if ON_GROUND.get(tick.memory(first_slot)) == ON_GROUND.get(tick.memory(second_slot))
            && allows_jostle(tick, first_slot, second_slot)
            && allows_jostle(tick, second_slot, first_slot)
        {
            push_apart(
                tick,
                &Pusher::new(tick, first_slot),
                &Pusher::new(tick, second_slot),
                pushes,
            );
        }
    }
    if tick.setup.config.mode_rules().limits_total_push() {
        let push_speed = tick.setup.config.rules.push_speed;
        for push in pushes {
            push.separation = push.separation.max(-push_speed).min(push_speed);
        }
    }
}

/// Adds the pushes that two bodies give each other. The lighter body moves farther.
fn push_apart(tick: &Tick, first: &Pusher, second: &Pusher, pushes: &mut [Push]) {
    let direction = direction_of_first(tick, first, second);
    let first_bounds = bounds(first.memory);
    let second_bounds = bounds(second.memory);
    let overlap =
        (first_bounds.max.x - second_bounds.min.x).min(second_bounds.max.x - first_bounds.min.x);
    let is_crowd = first.is_on_level_side && second.is_on_level_side;
    let distance = if is_crowd {
        overlap * CROWD_PUSH_FRACTION
    } else {
        overlap.min(tick.setup.config.rules.push_speed)
    };

    let per_unit_weight = direction * distance / (first.clamped_weight() + second.clamped_weight());
    pushes[first.slot].separation += per_unit_weight * second.clamped_weight();
    pushes[second.slot].separation -= per_unit_weight * first.clamped_weight();
    if is_crowd {
        first.block_by(second, direction, pushes);
        second.block_by(first, -direction, pushes);
    }
}

/// Returns the direction in which the first of two overlapping bodies is pushed.
fn direction_of_first(tick: &Tick, first: &Pusher, second: &Pusher) -> f32 {
    let first_x = bounds(first.memory).centre().x;
    let second_x = bounds(second.memory).centre().x;
    if first_x != second_x || !tick.setup.config.revision.later_arrival_is_pushed_back() {
        return if first_x <= second_x { LEFT } else { RIGHT };
    }

    let arrival_order = first.last_step.ticks_ago.cmp(&second.last_step.ticks_ago);
    if arrival_order.is_eq() {
        // Bodies that arrived together each go back the way that they came, or else backward.
        if first.direction_back() != second.direction_back() {
            return first.direction_back();
        }
        if FACING.get(first.memory) != FACING.get(second.memory) {
            return -FACING.get(first.memory);
        }
    }
    // The later to arrive goes back the way that it came, or else the lighter does.
    let weight_order = WEIGHT.get(first.memory).total_cmp(&WEIGHT.get(second.memory));
    match arrival_order.then(weight_order) {
        Ordering::Less => first.direction_back(),
        Ordering::Greater => -second.direction_back(),
        // Nothing tells the two apart, so the first goes left. A pair has its lower slot first, and
        // slots are in order of spawn point.
        Ordering::Equal => LEFT,
    }
}

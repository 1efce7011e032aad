//! The freeze on the hit that is about to end a match.
//!
//! Nobody knows yet whether the victim will survive, so this is a prediction: the launch is followed
//! with no input, and as bent by DI (directional influence) each way.

use glam::Vec2;

use crate::EventKind;
use crate::builtins::fields::{FALL_SPEED, GRAVITY, LAUNCH, POSITION, flip_by_facing};
use crate::movement;
use crate::simulation::Tick;

/// The launch must KO even if it is bent by each of these angles, in degrees. That is less than the best
/// DI, which few victims manage, since to allow for it would miss many last hits.
const DI_DEGREES: [f32; 3] = [0.0, -9.0, 9.0];
/// A victim is taken to fly on for this many ticks after hitstun, before a move could save them.
const TICKS_AFTER_HITSTUN: i32 = 25;
/// No launch is followed for longer than this, in ticks.
const MAX_FLIGHT_TICKS: i32 = 240;

/// Freezes every entity if one of this tick's hits looks sure to KO a fighter for whom `ends_match` is
/// true. `ends_match` takes a player's index among the participants.
pub(super) fn freeze_if_struck(tick: &mut Tick, ends_match: impl Fn(&Tick, usize) -> bool) {
    let ticks = tick.setup.config.rules.finish_freeze;
    if ticks == 0 || tick.world.outcome.is_some() {
        return;
    }
    let Some((slot, position)) = find_blow(tick, ends_match) else { return };
    for entity in tick.world.entities.iter_mut().filter(|entity| entity.active) {
        entity.freeze_ticks = entity.freeze_ticks.max(ticks);
    }
    tick.emit(slot, EventKind::FinishingBlow { position, ticks });
}

/// Returns the victim's slot, and where the hit has landed.
fn find_blow(tick: &Tick, ends_match: impl Fn(&Tick, usize) -> bool) -> Option<(usize, Vec2)> {
    for event in &tick.scratch.events {
        let EventKind::Hit { position, hitstun: hitstun @ 1.., .. } = event.kind else { continue };
        for (player, participant) in tick.setup.players().iter().enumerate() {
            let slot = participant.fighter_slot;
            if tick.world.handle(slot) == event.entity
                && ends_match(tick, player)
                && DI_DEGREES.iter().all(|&degrees| leaves_blast_zone(tick, slot, degrees, hitstun))
            {
                return Some((slot, position));
            }
        }
    }
    None
}

/// Whether a fighter's launch, bent by some degrees, reaches a blast line without meeting a solid.
fn leaves_blast_zone(tick: &Tick, slot: usize, degrees: f32, hitstun: i32) -> bool {
    let config = &tick.setup.config;
    let memory = tick.memory(slot);
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    let mut launch = Vec2::new(cos, sin).rotate(flip_by_facing(memory, LAUNCH.get(memory)));
    let mut fall_speed: f32 = 0.0;
    let mut feet = POSITION.get(memory);
    let to_centre = movement::bounds(memory).centre() - feet;

    for _ in 0..hitstun.saturating_add(TICKS_AFTER_HITSTUN).min(MAX_FLIGHT_TICKS) {
        fall_speed = (fall_speed + GRAVITY.get(memory)).min(FALL_SPEED.get(memory));
        let next = feet + movement::clamp_speed(launch - Vec2::Y * fall_speed);
        if tick.terrain().has_solid_between(feet + to_centre, next + to_centre) {
            return false;
        }
        if !config.stage.blast_zone.contains(next) {
            return true;
        }
        feet = next;
        launch = launch.move_towards(Vec2::ZERO, config.rules.launch_decay);
    }
    false
}

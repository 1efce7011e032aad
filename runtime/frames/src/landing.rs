//! Measuring an aerial's landing lag and autocancel frames, by landing it on each frame in turn.
//!
//! *Landing lag* is how long a fighter cannot act after landing in a move, and a landing
//! *autocancels* if it has less than the move's full lag. The *whiff* is the move as it was
//! recorded with nobody to hit.

use glam::{Vec2, vec2};
use passframe_runtime::Input;
use passframe_runtime::sandbox::Sandbox;

use crate::harness::{ATTACKER, FaultResult, MAX_FRAMES, MoveStart, step};
use crate::slots::Stance;
use crate::whiff::Whiff;
use crate::{Frames, add_frame};

/// A fighter with this position and velocity lands in its next tick.
const JUST_ABOVE_FLOOR: Vec2 = vec2(0.0, 0.01);
const FALLING: Vec2 = vec2(0.0, -1.0);

#[derive(Default)]
pub(crate) struct LandingData {
    /// The ticks of lag from landing on the first active frame, or halfway through a move with
    /// none.
    pub(crate) lag: Option<u32>,
    /// The frames on which a landing has less lag than that. Only a move with active frames has
    /// any.
    pub(crate) autocancel: Vec<Frames>,
}

/// Measures a move's landings. A move that is not an aerial has none.
pub(crate) fn measure(
    sandbox: &mut Sandbox,
    start: &MoveStart,
    whiff: &Whiff,
) -> FaultResult<LandingData> {
    if start.stance != Stance::Airborne {
        return Ok(LandingData::default());
    }
    let mut lags = Vec::new();
    let mut state_before = &start.state;
    for (frame, state_after) in (1..).zip(&whiff.states) {
        sandbox.state.clone_from(state_before);
        lags.push(lag_from_landing(sandbox, start, frame)?);
        state_before = state_after;
    }

    let Some(startup) = whiff.hitboxes.startup() else {
        return Ok(LandingData { lag: lags.get(lags.len() / 2).copied(), autocancel: Vec::new() });
    };
    // Frames count from 1.
    let Some(&full_lag) = lags.get(startup as usize - 1) else { return Ok(LandingData::default()) };
    let mut autocancel = Vec::new();
    for (frame, lag) in (1..).zip(lags) {
        if lag < full_lag {
            add_frame(&mut autocancel, frame);
        }
    }
    Ok(LandingData { lag: Some(full_lag), autocancel })
}

/// Lands the attacker on `frame`, from the state before it, and counts the ticks until it can act.
fn lag_from_landing(sandbox: &mut Sandbox, start: &MoveStart, frame: u32) -> FaultResult<u32> {
    sandbox.set_position(ATTACKER, JUST_ABOVE_FLOOR);
    sandbox.set_variable(ATTACKER, "velocity", &FALLING.to_array().map(f32::to_bits));
    start.step_frame(sandbox, frame)?;
    let mut lag = 0;
    while lag < MAX_FRAMES && !sandbox.can_act(ATTACKER, &[]) {
        step(sandbox, Input::default(), start.dummy_input)?;
        lag += 1;
    }
    Ok(lag)
}

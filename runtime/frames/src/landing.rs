//! Measuring an aerial's landing lag and autocancel frames, by landing it on each frame in turn.
//!
//! *Landing lag* is how long a fighter cannot act after landing in a move, and a landing
//! *autocancels* if it has less than the move's full lag. The *whiff* is the move as it was
//! recorded with nobody to hit.

use passframe_runtime::Input;
use passframe_runtime::sandbox::Sandbox;

use crate::data::{Frames, add_frame};
use crate::harness::{ATTACKER, FaultResult, MAX_FRAMES, MoveStart, drop_to_floor, step};
use crate::slots::Stance;
use crate::whiff::Whiff;

#[derive(Default)]
pub(crate) struct LandingData {
    /// The ticks of lag from landing on the first active frame, or halfway through a move with
    /// none.
    pub(crate) lag: Option<u32>,
    /// The frames on which a landing has less lag than that. Only a move with active frames has
    /// any.
    pub(crate) autocancel: Vec<Frames>,
}

/// Measures a move's landings. A move that is not an aerial has none, and nor has a special that carries
/// on after it lands.
pub(crate) fn measure(
    sandbox: &mut Sandbox,
    start: &MoveStart,
    whiff: &Whiff,
) -> FaultResult<LandingData> {
    let is_special = whiff.action.as_deref().is_some_and(|action| action.ends_with("Special"));
    if start.stance != Stance::Airborne || (is_special && carries_on(sandbox, start, whiff)?) {
        return Ok(LandingData::default());
    }
    let mut lags = Vec::new();
    let mut state_before = start.state.clone();
    for frame in 1..=whiff.total.unwrap_or(MAX_FRAMES) {
        sandbox.state.clone_from(&state_before);
        lags.push(lag_from_landing(sandbox, start, frame)?);
        sandbox.state.clone_from(&state_before);
        start.keep_dummy_clear(sandbox);
        start.step_frame(sandbox, frame)?;
        state_before.clone_from(&sandbox.state);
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

/// Whether the attacker is still in the move's action just after landing on its first active frame.
fn carries_on(sandbox: &mut Sandbox, start: &MoveStart, whiff: &Whiff) -> FaultResult<bool> {
    let frame = whiff.hitboxes.startup().unwrap_or(1);
    start.play_up_to(sandbox, frame)?;
    drop_to_floor(sandbox);
    start.step_frame(sandbox, frame)?;
    start.step_frame(sandbox, frame + 1)?;
    Ok(sandbox.fighter(ATTACKER).action() == whiff.action.as_deref())
}

/// Lands the attacker on `frame`, from the state before it, and counts the ticks until it can act.
fn lag_from_landing(sandbox: &mut Sandbox, start: &MoveStart, frame: u32) -> FaultResult<u32> {
    drop_to_floor(sandbox);
    start.step_frame(sandbox, frame)?;
    let mut lag = 0;
    while lag < MAX_FRAMES && !sandbox.can_act(ATTACKER, &[]) {
        step(sandbox, Input::default(), start.dummy_input)?;
        lag += 1;
    }
    Ok(lag)
}

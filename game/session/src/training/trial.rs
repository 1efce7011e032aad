//! Combo trials: a combo that the search has found is shown, and then the player does it.

use passframe_combos::{Combo, Playthrough, Report};
use passframe_runtime::{Event, Input, WorldView};

use crate::combos::LoadedMatchup;
use crate::error::Result;
use crate::match_setup::MatchSetup;

/// The most trials for one fighter.
const MAX_TRIALS: usize = 40;
/// How long the fighters stand before a demonstration begins.
const LEAD_IN_TICKS: u32 = 40;
/// How long play goes on after a combo has ended, before it starts again.
const PAUSE_TICKS: u32 = 70;

/// Lists a report's combos as trials, with the shortest first and each route once.
pub fn list_trials(report: Report) -> Vec<Combo> {
    let mut trials = report.combos;
    trials.sort_by_key(|combo| (combo.moves.len(), combo.escapable));
    let mut seen = Vec::new();
    trials.retain(|combo| {
        let is_new = !seen.contains(&combo.moves);
        seen.push(combo.moves.clone());
        is_new
    });
    trials.truncate(MAX_TRIALS);
    trials
}

/// Who is playing a trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrialPhase {
    Watching,
    Trying,
}

/// One trial in progress.
pub struct Trial {
    pub setup: MatchSetup,
    moves: Vec<String>,
    demonstration: Vec<Input>,
    playthrough: Playthrough,
    phase: TrialPhase,
    /// The ticks since the fighters were last put in their places.
    ticks: u32,
    /// The ticks since the latest combo ended.
    idle_ticks: u32,
    /// How many of the trial's steps the latest combo has landed in a row.
    landed: usize,
    /// Whether the player has done the whole combo.
    pub is_cleared: bool,
    /// The input that the attacker had on the latest tick.
    pub input: Input,
}

impl Trial {
    /// Starts a trial with its demonstration.
    pub fn new(matchup: &LoadedMatchup, combo: &Combo) -> Result<Trial> {
        let setup = matchup.match_setup(&combo.demonstration.setup)?;
        Ok(Trial {
            playthrough: Playthrough::new(setup.simulation()),
            setup,
            moves: combo.moves.clone(),
            demonstration: combo.demonstration.attacker_inputs().collect(),
            phase: TrialPhase::Watching,
            ticks: 0,
            idle_ticks: 0,
            landed: 0,
            is_cleared: false,
            input: Input::default(),
        })
    }

    /// Puts the fighters back in their places.
    pub fn restart(&mut self, phase: TrialPhase) {
        self.playthrough = Playthrough::new(self.setup.simulation());
        self.phase = phase;
        self.ticks = 0;
        self.idle_ticks = 0;
        self.landed = 0;
    }

    /// Plays a tick, with the player's input unless the demonstration is showing. Returns whether the
    /// fighters have been put back in their places instead.
    pub fn step(&mut self, player_input: Input) -> bool {
        if self.idle_ticks >= PAUSE_TICKS {
            self.restart(TrialPhase::Trying);
            return true;
        }
        self.ticks += 1;
        self.input = match self.phase {
            TrialPhase::Trying => player_input,
            // The match itself waits, since a demonstration's inputs are right only from its first tick.
            TrialPhase::Watching if self.ticks <= LEAD_IN_TICKS => return false,
            TrialPhase::Watching => {
                let index = (self.ticks - LEAD_IN_TICKS - 1) as usize;
                self.demonstration.get(index).copied().unwrap_or_default()
            }
        };
        self.playthrough.step(self.input);

        // Once the combo has been dropped or finished, no more hits count until the restart.
        if self.idle_ticks == 0 && self.landed < self.moves.len() {
            self.landed = count_landed(&self.moves, self.playthrough.moves());
        }
        let is_complete = self.landed == self.moves.len();
        self.is_cleared |= is_complete && self.phase == TrialPhase::Trying;
        if is_complete || self.idle_ticks > 0 || self.playthrough.has_combo_ended() {
            self.idle_ticks += 1;
        }
        false
    }

    pub fn phase(&self) -> TrialPhase {
        self.phase
    }

    /// Whether the match has moved on the latest tick.
    pub fn is_running(&self) -> bool {
        self.phase == TrialPhase::Trying || self.ticks > LEAD_IN_TICKS
    }

    /// Returns how many of the trial's steps have been ticked off.
    pub fn landed_steps(&self) -> usize {
        self.landed
    }

    /// Whether the combo has ended before its last step.
    pub fn is_dropped(&self) -> bool {
        self.idle_ticks > 0 && self.landed < self.moves.len()
    }

    pub fn view(&self) -> WorldView<'_> {
        self.playthrough.view()
    }

    pub fn events(&self) -> &[Event] {
        self.playthrough.events()
    }
}

/// Counts how many of a route's first moves are the latest that a combo has landed. Other moves may come
/// before the route.
fn count_landed(route: &[String], landed: &[String]) -> usize {
    (0..=route.len()).rfind(|&count| landed.ends_with(&route[..count])).unwrap_or(0)
}

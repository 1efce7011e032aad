//! Playing the match of a demonstration with any inputs, and following the combo in it.

use passframe_runtime::{Event, Input, Simulation, WorldView};

use crate::duel::{Duel, State};
use crate::links::is_launched_out;
use crate::matchup::Matchup;
use crate::report::Demonstration;
use crate::tracker::MAX_GAP;

/// The match of a demonstration, in progress. The victim presses nothing.
pub struct Playthrough {
    duel: Duel,
    state: State,
    previous_state: State,
    /// The subaction that has landed each step of the latest combo.
    moves: Vec<String>,
    /// The most ticks for which the victim may be able to act without that ending a combo.
    max_gap: u32,
    is_over: bool,
    has_knocked_out: bool,
}

impl Playthrough {
    /// Plays the tick on which the fighters are placed. The attacker is on port 0, and the victim on port 1.
    pub fn new(simulation: Simulation) -> Playthrough {
        let (duel, state) = Duel::start(simulation);
        Playthrough {
            duel,
            previous_state: state.clone(),
            state,
            moves: Vec::new(),
            max_gap: 0,
            is_over: false,
            has_knocked_out: false,
        }
    }

    /// Plays a demonstration's inputs. A loop may have gaps that are too short to escape in.
    pub(crate) fn of(
        matchup: &Matchup,
        demonstration: &Demonstration,
        is_loop: bool,
    ) -> Option<Self> {
        let mut playthrough = Playthrough::new(matchup.simulation(&demonstration.setup)?);
        playthrough.max_gap = if is_loop { MAX_GAP } else { 0 };
        for input in demonstration.attacker_inputs() {
            playthrough.step(input);
        }
        Some(playthrough)
    }

    /// Plays one tick with the attacker's input.
    pub fn step(&mut self, input: Input) {
        std::mem::swap(&mut self.state, &mut self.previous_state);
        let tick = self.duel.step(&self.previous_state, &mut self.state, input);
        if let Some(step) = tick.step {
            if step.gap > self.max_gap || self.is_over {
                self.moves.clear();
            }
            self.moves.push(step.id.name(self.duel.program()).to_owned());
            self.is_over = false;
        }
        self.has_knocked_out |= tick.is_knockout;
        self.is_over |= tick.is_over;
        // The duel has tried the victim's buttons since, which has replaced the tick's events and hitboxes.
        self.duel.step_world(&mut self.previous_state.world, input, Input::default());
    }

    /// Lists the subaction that has landed each step of the latest combo.
    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    /// Whether the latest combo has ended, because the victim has been able to act or is gone.
    pub fn has_combo_ended(&self) -> bool {
        self.is_over || self.state.tracker.gap > self.max_gap
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.duel.simulation, world: &self.state.world }
    }

    /// Returns the events of the latest tick.
    pub fn events(&self) -> &[Event] {
        self.duel.simulation.last_events()
    }

    /// Presses nothing until the combo is over, and returns whether it has ended in a KO.
    pub(crate) fn ends_in_knockout(&mut self) -> bool {
        const MAX_TICKS: u32 = 600;
        for _ in 0..MAX_TICKS {
            if self.has_combo_ended() {
                break;
            }
            self.step(Input::default());
        }
        self.has_knocked_out || is_launched_out(&mut self.duel, &self.state)
    }
}

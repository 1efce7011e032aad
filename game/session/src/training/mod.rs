//! A match for practice: nobody runs out of stocks, time can go backward, and a dummy does as it is told.

mod dummy;
mod lag;
mod meter;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use dummy::Dummy;
pub use dummy::{Behaviour, Influence};
pub use lag::{Lag, PINGS};
pub use meter::{CELLS, Meter, Phase};
use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Event, EventKind, Input, TICKS_PER_SECOND, WorldView};

use crate::MatchSetup;

const PLAYER: usize = 0;
const DUMMY: usize = 1;
/// Ticks that can be rewound.
const HISTORY: usize = 10 * TICKS_PER_SECOND as usize;
/// Inputs that are remembered for the display.
const INPUTS: usize = 14;

/// What the player has chosen. A reset leaves it alone.
#[derive(Clone, Copy, Default)]
pub struct Drill {
    pub behaviour: Behaviour,
    pub influence: Influence,
    /// The dummy's, after a reset or a knockout.
    pub percent: u16,
}

/// What the displays show. It is rewound with the match.
#[derive(Clone, Default)]
pub struct Readout {
    pub meter: Meter,
    /// The latest run of hits between which the dummy could not have acted, and their damage.
    pub combo: (u32, f32),
    /// The newest first, each with the ticks that it was held for.
    pub inputs: VecDeque<(Input, u32)>,
    /// Ticks since the dummy's recording began to play.
    tape: usize,
}

/// What has happened since the last reset.
#[derive(Clone, Copy)]
enum Deed {
    Tick([Input; 2]),
    /// The dummy was given this damage.
    Percent(u16),
}

pub struct Training {
    rehearsal: Sandbox,
    start: SandboxState,
    history: VecDeque<(SandboxState, Readout)>,
    deeds: Vec<Deed>,
    dummy: Dummy,
    pub drill: Drill,
    pub readout: Readout,
}

impl Training {
    /// The lineup has two players, and no limit on stocks or time.
    pub fn new(lineup: &MatchSetup) -> Training {
        let mut rehearsal = Sandbox::from_simulation(lineup.simulation());
        rehearsal.step(&[]);
        let (start, dummy) = (rehearsal.state.clone(), Dummy::default());
        Training {
            rehearsal,
            start,
            history: VecDeque::new(),
            deeds: Vec::new(),
            dummy,
            drill: Drill::default(),
            readout: Readout::default(),
        }
    }

    pub fn now(&self) -> WorldView<'_> {
        let (simulation, world) = self.rehearsal.simulation_and_world();
        WorldView { simulation, world }
    }

    pub fn events(&self) -> &[Event] {
        &self.rehearsal.state.events
    }

    pub fn reset(&mut self) {
        self.rehearsal.state.clone_from(&self.start);
        self.history.clear();
        self.deeds.clear();
        self.readout = Readout::default();
        self.set_percent();
    }

    pub fn set_percent(&mut self) {
        self.deeds.push(Deed::Percent(self.drill.percent));
        self.give_percent();
    }

    fn give_percent(&mut self) {
        self.rehearsal.set_variable(DUMMY, "percent", &[f32::from(self.drill.percent).to_bits()]);
    }

    pub fn rewind(&mut self) {
        if let Some(earlier) = self.history.pop_back() {
            (self.rehearsal.state, self.readout) = earlier;
            let last = self.deeds.iter().rposition(|deed| matches!(deed, Deed::Tick(_)));
            self.deeds.truncate(last.unwrap_or(0));
        }
    }

    /// A new training does all that another has done since its last reset. `watch` is shown each tick, with
    /// how many deeds are left.
    pub fn take_over(&mut self, old: &Training, mut watch: impl FnMut(WorldView, &[Event], usize)) {
        for (left, &deed) in (0..old.deeds.len()).rev().zip(&old.deeds) {
            match deed {
                Deed::Percent(percent) => {
                    self.drill.percent = percent;
                    self.give_percent();
                }
                Deed::Tick(inputs) => {
                    if left < HISTORY {
                        self.remember();
                    }
                    // The meter tries every button on every tick, which is too slow for a long session.
                    self.play(inputs, left < 3 * CELLS);
                }
            }
            watch(self.now(), self.events(), left);
        }
        (self.deeds, self.dummy, self.drill) = (old.deeds.clone(), old.dummy.twin(), old.drill);
        (self.readout.inputs, self.readout.tape) = (old.readout.inputs.clone(), old.readout.tape);
    }

    fn remember(&mut self) {
        self.history.drain(..self.history.len().saturating_sub(HISTORY - 1));
        self.history.push_back((self.rehearsal.state.clone(), self.readout.clone()));
    }

    /// From now on the player works the dummy, which remembers what it is made to do.
    pub fn start_recording(&mut self) {
        self.dummy.start_recording();
    }

    pub fn is_recording(&self) -> bool {
        self.dummy.is_recording()
    }

    pub fn stop_recording(&mut self) {
        self.dummy.stop_recording();
        (self.drill.behaviour, self.readout.tape) = (Behaviour::Repeat, 0);
    }

    /// `partner` is what a second person does with the dummy.
    pub fn step(&mut self, input: Input, partner: Input) {
        self.remember();
        let inputs = if self.is_recording() {
            [Input::default(), self.dummy.record(&self.rehearsal, input)]
        } else if partner != Input::default() {
            [input, partner]
        } else {
            [input, self.dummy.input(&self.rehearsal, self.drill, self.readout.tape)]
        };
        self.readout.tape += 1;
        if self.dummy.is_full() {
            self.stop_recording();
        }
        self.deeds.push(Deed::Tick(inputs));
        self.play(inputs, true);

        let inputs = &mut self.readout.inputs;
        match inputs.front_mut().filter(|latest| latest.0.buttons().eq(input.buttons())) {
            Some(latest) => latest.1 = latest.1.saturating_add(1),
            None => inputs.push_front((input, 1)),
        }
        inputs.truncate(INPUTS);
    }

    fn play(&mut self, inputs: [Input; 2], is_metered: bool) {
        match is_metered {
            true => self.readout.meter.step(&mut self.rehearsal, inputs),
            false => self.rehearsal.step(&inputs),
        }
        let combo = &mut self.readout.combo;
        let (dummy, hits, mut has_fallen) = (
            self.rehearsal.fighter(DUMMY).handle(),
            self.rehearsal.state.hit_stats[DUMMY].combo,
            false,
        );
        for event in self.rehearsal.state.events.iter().filter(|event| event.entity == dummy) {
            match event.kind {
                EventKind::Hit { damage, .. } => {
                    *combo = (hits, damage + if hits > 1 { combo.1 } else { 0.0 })
                }
                EventKind::Knockout { .. } => has_fallen = true,
                _ => {}
            }
        }
        if has_fallen {
            self.give_percent();
        }
    }
}

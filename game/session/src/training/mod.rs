//! A match for practice: nobody runs out of stocks, time can go backward, and a dummy does as it is told.

mod dummy;
mod lag;
mod meter;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use dummy::Dummy;
pub use dummy::{DiMode, DummyBehaviour};
pub use lag::{LagSimulator, PING_CHOICES_MS};
pub use meter::{FrameMeter, FramePhase, METER_CELLS};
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
pub struct DummySettings {
    pub behaviour: DummyBehaviour,
    pub di: DiMode,
    /// The dummy's, after a reset or a knockout.
    pub percent: u16,
}

/// What the displays show. It is rewound with the match.
#[derive(Clone, Default)]
pub struct TrainingHud {
    pub meter: FrameMeter,
    /// The latest run of hits between which the dummy could not have acted, and their damage.
    pub combo: (u32, f32),
    /// The newest first, each with the ticks that it was held for.
    pub input_history: VecDeque<(Input, u32)>,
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

pub struct TrainingSession {
    rehearsal: Sandbox,
    start: SandboxState,
    history: VecDeque<(SandboxState, TrainingHud)>,
    deeds: Vec<Deed>,
    dummy: Dummy,
    pub dummy_settings: DummySettings,
    pub hud: TrainingHud,
}

impl TrainingSession {
    /// The lineup has two players, and no limit on stocks or time.
    pub fn new(lineup: &MatchSetup) -> TrainingSession {
        let mut rehearsal = Sandbox::from_simulation(lineup.simulation());
        rehearsal.step(&[]);
        let (start, dummy) = (rehearsal.state.clone(), Dummy::default());
        TrainingSession {
            rehearsal,
            start,
            history: VecDeque::new(),
            deeds: Vec::new(),
            dummy,
            dummy_settings: DummySettings::default(),
            hud: TrainingHud::default(),
        }
    }

    pub fn view(&self) -> WorldView<'_> {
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
        self.hud = TrainingHud::default();
        self.apply_dummy_percent();
    }

    pub fn apply_dummy_percent(&mut self) {
        self.deeds.push(Deed::Percent(self.dummy_settings.percent));
        self.give_percent();
    }

    fn give_percent(&mut self) {
        self.rehearsal.set_variable(
            DUMMY,
            "percent",
            &[f32::from(self.dummy_settings.percent).to_bits()],
        );
    }

    pub fn rewind(&mut self) {
        if let Some(earlier) = self.history.pop_back() {
            (self.rehearsal.state, self.hud) = earlier;
            let last = self.deeds.iter().rposition(|deed| matches!(deed, Deed::Tick(_)));
            self.deeds.truncate(last.unwrap_or(0));
        }
    }

    /// A new training does all that another has done since its last reset. `watch` is shown each tick, with
    /// how many deeds are left.
    pub fn replay_from(
        &mut self,
        old: &TrainingSession,
        mut watch: impl FnMut(WorldView, &[Event], usize),
    ) {
        for (left, &deed) in (0..old.deeds.len()).rev().zip(&old.deeds) {
            match deed {
                Deed::Percent(percent) => {
                    self.dummy_settings.percent = percent;
                    self.give_percent();
                }
                Deed::Tick(inputs) => {
                    if left < HISTORY {
                        self.remember();
                    }
                    // The meter tries every button on every tick, which is too slow for a long session.
                    self.play(inputs, left < 3 * METER_CELLS);
                }
            }
            watch(self.view(), self.events(), left);
        }
        (self.deeds, self.dummy, self.dummy_settings) =
            (old.deeds.clone(), old.dummy.twin(), old.dummy_settings);
        (self.hud.input_history, self.hud.tape) = (old.hud.input_history.clone(), old.hud.tape);
    }

    fn remember(&mut self) {
        self.history.drain(..self.history.len().saturating_sub(HISTORY - 1));
        self.history.push_back((self.rehearsal.state.clone(), self.hud.clone()));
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
        (self.dummy_settings.behaviour, self.hud.tape) = (DummyBehaviour::Repeat, 0);
    }

    /// `partner` is what a second person does with the dummy.
    pub fn step(&mut self, input: Input, partner: Input) {
        self.remember();
        let inputs = if self.is_recording() {
            [Input::default(), self.dummy.record(&self.rehearsal, input)]
        } else if partner != Input::default() {
            [input, partner]
        } else {
            [input, self.dummy.input(&self.rehearsal, self.dummy_settings, self.hud.tape)]
        };
        self.hud.tape += 1;
        if self.dummy.is_full() {
            self.stop_recording();
        }
        self.deeds.push(Deed::Tick(inputs));
        self.play(inputs, true);

        let inputs = &mut self.hud.input_history;
        match inputs.front_mut().filter(|latest| latest.0.buttons().eq(input.buttons())) {
            Some(latest) => latest.1 = latest.1.saturating_add(1),
            None => inputs.push_front((input, 1)),
        }
        inputs.truncate(INPUTS);
    }

    fn play(&mut self, inputs: [Input; 2], is_metered: bool) {
        match is_metered {
            true => self.hud.meter.step(&mut self.rehearsal, inputs),
            false => self.rehearsal.step(&inputs),
        }
        let combo = &mut self.hud.combo;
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

//! Training mode: an endless match against a dummy, which can be reset and rewound.
//!
//! `dummy` and `defence` choose the dummy's inputs, `hud` and `meter` have the data that the screen shows,
//! `positions` has the moments that a reset can go back to, and `lag` imitates online play.
//! A `trial` is one combo to learn, in a match of its own.

pub mod defence;
mod dummy;
mod hud;
mod lag;
mod meter;
mod positions;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::VecDeque;

use defence::Defender;
use dummy::Dummy;
pub use dummy::{DummyBehaviour, DummySettings};
pub use hud::{TrainingHud, add_to_input_history};
pub use lag::{LagSimulator, PING_CHOICES_MS};
pub use meter::{FrameMeter, FramePhase, METER_CELLS};
use passframe_runtime::sandbox::{Sandbox, SandboxState};
use passframe_runtime::{Event, EventKind, Input, TICKS_PER_SECOND, WorldView};
pub use positions::POSITION_SLOTS;
use positions::SavedPosition;
pub use trial::{Trial, TrialPhase, list_trials};

use crate::match_setup::MatchSetup;

/// The player's port, which is their index in the match.
const PLAYER: usize = 0;
/// The dummy's port.
const DUMMY: usize = 1;

const MAX_REWIND_TICKS: usize = 10 * TICKS_PER_SECOND as usize;
/// How many of the last commands [`TrainingSession::replay_from`] runs the frame meter for. The meter
/// tries every button on every tick, which is too slow for the whole of a long session.
const METERED_REPLAY_COMMANDS: usize = 3 * METER_CELLS;

/// One change to the match. Running them all from the start of the match gives the present state again.
#[derive(Clone, Copy)]
enum Command {
    /// Plays a tick with the player's input and the dummy's.
    Step([Input; 2]),
    SetDummyPercent(u16),
}

/// What rewinding one tick restores.
struct Snapshot {
    state: SandboxState,
    hud: TrainingHud,
    playback_ticks: usize,
    defender: Defender,
}

/// A training match in progress.
pub struct TrainingSession {
    /// The match, wrapped so that its state can be saved, restored and changed between ticks.
    sandbox: Sandbox,
    /// The state at the start of the match.
    initial_state: SandboxState,
    saved_positions: [Option<SavedPosition>; POSITION_SLOTS],
    /// The slot of the saved position that a reset goes back to, or `None` for the start of the match.
    pub position_slot: Option<usize>,
    /// A snapshot from before each tick that can be rewound, with the oldest first.
    snapshots: VecDeque<Snapshot>,
    /// The commands that lead to the present, without those that have been rewound or reset.
    command_log: Vec<Command>,
    dummy: Dummy,
    defender: Defender,
    /// The ticks since the last reset or the end of a recording, which is when the dummy starts to
    /// play its recording back.
    playback_ticks: usize,
    pub dummy_settings: DummySettings,
    pub hud: TrainingHud,
}

impl TrainingSession {
    /// Starts training. The setup must have two players, and no limit on stocks or time.
    pub fn new(setup: &MatchSetup) -> TrainingSession {
        let mut sandbox = Sandbox::from_simulation(setup.simulation());
        // One tick is played, so that each fighter has entered its `start` action.
        sandbox.step(&[]);
        let initial_state = sandbox.state.clone();
        TrainingSession {
            sandbox,
            initial_state,
            saved_positions: Default::default(),
            position_slot: None,
            snapshots: VecDeque::new(),
            command_log: Vec::new(),
            dummy: Dummy::default(),
            defender: Defender::default(),
            playback_ticks: 0,
            dummy_settings: DummySettings::default(),
            hud: TrainingHud::default(),
        }
    }

    pub fn view(&self) -> WorldView<'_> {
        self.sandbox.view()
    }

    /// Returns the events of the latest tick.
    pub fn events(&self) -> &[Event] {
        &self.sandbox.state.events
    }

    /// Plays a tick. While a second player presses anything, their input replaces the dummy's own.
    pub fn step(&mut self, player_input: Input, second_player_input: Input) {
        self.save_snapshot();
        let inputs = if self.is_recording() {
            self.dummy.record(&self.sandbox, player_input);
            [Input::default(), player_input]
        } else if second_player_input != Input::default() {
            [player_input, second_player_input]
        } else {
            let settings = self.dummy_settings;
            let dummy_input =
                self.dummy.input(&self.sandbox, settings, &self.defender, self.playback_ticks);
            [player_input, dummy_input]
        };
        self.playback_ticks += 1;
        if self.dummy.is_recording_full() {
            self.stop_recording();
        }

        self.command_log.push(Command::Step(inputs));
        self.hud.meter.step(&mut self.sandbox, inputs);
        self.hud.logs.record(&self.sandbox.state.events);
        self.handle_dummy_events();
        self.defender.observe(&self.sandbox);
        add_to_input_history(&mut self.hud.input_history, player_input);
    }

    /// Goes back to the selected position, or else to the start of the match. The dummy keeps its settings
    /// and its recording.
    pub fn reset(&mut self) {
        self.restore_position();
        self.snapshots.clear();
        self.hud = TrainingHud::default();
        self.playback_ticks = 0;
        self.retest_hitboxes();
    }

    /// Goes back one tick, unless no snapshot is left.
    pub fn rewind(&mut self) {
        let Some(snapshot) = self.snapshots.pop_back() else { return };
        self.sandbox.state = snapshot.state;
        self.hud = snapshot.hud;
        self.playback_ticks = snapshot.playback_ticks;
        self.defender = snapshot.defender;
        // The log loses the rewound tick, and any change of percent that came after it.
        let last_step_index =
            self.command_log.iter().rposition(|command| matches!(command, Command::Step(_)));
        self.command_log.truncate(last_step_index.unwrap_or(0));
        self.retest_hitboxes();
    }

    /// Plays the latest tick again and discards the result. The simulation, and not the world, holds
    /// the hitboxes that are drawn, and they would otherwise be those of a tick that has been undone.
    fn retest_hitboxes(&mut self) {
        let latest_inputs = self.command_log.iter().rev().find_map(|command| match command {
            Command::Step(inputs) => Some(*inputs),
            Command::SetDummyPercent(_) => None,
        });
        let earlier =
            self.snapshots.back().map_or(&self.sandbox.state, |snapshot| &snapshot.state).clone();
        let present = std::mem::replace(&mut self.sandbox.state, earlier);
        self.sandbox.step(&latest_inputs.unwrap_or_default());
        self.sandbox.state = present;
    }

    /// Gives the dummy the damage that its settings have.
    pub fn apply_dummy_percent(&mut self) {
        self.command_log.push(Command::SetDummyPercent(self.dummy_settings.percent));
        self.write_dummy_percent();
    }

    /// Brings a new session up to where another is, by running that one's commands.
    /// This is how training goes on after a fighter or the stage has been reloaded.
    ///
    /// `on_command` is called after each command, with the number of commands that are left.
    pub fn replay_from(
        &mut self,
        previous: &TrainingSession,
        mut on_command: impl FnMut(WorldView, &[Event], usize),
    ) {
        self.rebuild_positions(previous);
        for (index, &command) in previous.command_log.iter().enumerate() {
            let commands_left = previous.command_log.len() - 1 - index;
            self.replay_command(command, commands_left);
            on_command(self.view(), self.events(), commands_left);
        }
        self.command_log = previous.command_log.clone();
        self.copy_dummy_from(previous);
        self.playback_ticks = previous.playback_ticks;
        self.hud.input_history = previous.hud.input_history.clone();
    }

    /// Takes another session's dummy settings and recording.
    pub fn copy_dummy_from(&mut self, other: &TrainingSession) {
        self.dummy = other.dummy.clone_without_cpu();
        self.dummy_settings = other.dummy_settings;
        self.defender = other.defender;
    }

    /// Hands the dummy's controls to the player, and records what they press.
    pub fn start_recording(&mut self) {
        self.dummy.start_recording();
    }

    pub fn is_recording(&self) -> bool {
        self.dummy.is_recording()
    }

    /// Ends the recording, and makes the dummy repeat it.
    pub fn stop_recording(&mut self) {
        self.dummy.stop_recording();
        self.dummy_settings.behaviour = DummyBehaviour::Repeat;
        self.playback_ticks = 0;
    }

    fn replay_command(&mut self, command: Command, commands_left: usize) {
        match command {
            Command::Step(inputs) => self.replay_step(inputs, commands_left),
            Command::SetDummyPercent(percent) => {
                self.dummy_settings.percent = percent;
                self.write_dummy_percent();
            }
        }
    }

    /// Plays a logged tick again. Only ticks near the end of the log get a snapshot or the frame meter.
    fn replay_step(&mut self, inputs: [Input; 2], commands_left: usize) {
        if commands_left < MAX_REWIND_TICKS {
            self.save_snapshot();
        }
        if commands_left < METERED_REPLAY_COMMANDS {
            self.hud.meter.step(&mut self.sandbox, inputs);
        } else {
            self.sandbox.step(&inputs);
        }
        self.hud.logs.record(&self.sandbox.state.events);
        self.handle_dummy_events();
    }

    fn save_snapshot(&mut self) {
        if self.snapshots.len() == MAX_REWIND_TICKS {
            self.snapshots.pop_front();
        }
        self.snapshots.push_back(Snapshot {
            state: self.sandbox.state.clone(),
            hud: self.hud.clone(),
            playback_ticks: self.playback_ticks,
            defender: self.defender,
        });
    }

    /// Counts the latest tick's hits on the dummy into the combo, and gives the dummy its damage back
    /// if it was knocked out.
    fn handle_dummy_events(&mut self) {
        let dummy = self.sandbox.fighter(DUMMY).handle();
        let combo_hits = self.sandbox.state.hit_stats[DUMMY].combo;
        let mut was_knocked_out = false;
        for event in self.sandbox.state.events.iter().filter(|event| event.entity == dummy) {
            match event.kind {
                EventKind::Hit { damage, .. } => self.hud.add_combo_hit(combo_hits, damage),
                EventKind::Knockout { .. } => was_knocked_out = true,
                _ => {}
            }
        }
        if was_knocked_out {
            self.write_dummy_percent();
        }
    }

    /// Sets the dummy's `percent` variable from its settings, without logging a command.
    fn write_dummy_percent(&mut self) {
        let percent = f32::from(self.dummy_settings.percent);
        self.sandbox.set_variable(DUMMY, "percent", &[percent.to_bits()]);
    }
}

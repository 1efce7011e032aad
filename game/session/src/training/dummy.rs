//! The training dummy: its settings, its recording, and the input that it chooses on each tick.

use passframe_cpu::Cpu;
use passframe_runtime::sandbox::Sandbox;
use passframe_runtime::{Button, Input, TICKS_PER_SECOND};

use super::DUMMY;
use super::defence::{DefenceSettings, Defender, is_player_to_left, mash};

const MAX_RECORDING_TICKS: usize = 20 * TICKS_PER_SECOND as usize;

/// What the player has chosen for the dummy. A reset keeps these settings.
#[derive(Clone, Copy, Default)]
pub struct DummySettings {
    pub behaviour: DummyBehaviour,
    pub defence: DefenceSettings,
    /// The dummy's damage after a reset or a knockout.
    pub percent: u16,
}

/// What the dummy does. The menu shows the variants' names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum DummyBehaviour {
    #[default]
    Stand,
    Shield,
    Jump,
    /// The dummy plays its recording over and over.
    Repeat,
    /// A CPU player of this level controls the dummy.
    Cpu(u8),
}

/// The dummy's controller.
#[derive(Default)]
pub(super) struct Dummy {
    /// The recorded input for each tick, stored as if the player were to the dummy's right.
    recording: Vec<Input>,
    is_recording: bool,
    /// Whether the player was to the dummy's left when recording or playback last began.
    is_mirrored: bool,
    /// The CPU player that last controlled the dummy, with its level.
    cpu: Option<(u8, Cpu)>,
}

impl Dummy {
    /// Copies the dummy for another match. A CPU player belongs to one simulation, so it is left out.
    pub(super) fn clone_without_cpu(&self) -> Dummy {
        Dummy { recording: self.recording.clone(), cpu: None, ..*self }
    }

    pub(super) fn start_recording(&mut self) {
        self.recording.clear();
        self.is_recording = true;
    }

    pub(super) fn stop_recording(&mut self) {
        self.is_recording = false;
    }

    pub(super) fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// Whether a recording is under way, and has reached its greatest length.
    pub(super) fn is_recording_full(&self) -> bool {
        self.is_recording && self.recording.len() == MAX_RECORDING_TICKS
    }

    /// Adds a tick to the recording. Ticks before the first press are left out.
    pub(super) fn record(&mut self, sandbox: &Sandbox, input: Input) {
        if self.recording.is_empty() {
            self.is_mirrored = is_player_to_left(sandbox);
            if input == Input::default() {
                return;
            }
        }
        self.recording.push(self.mirror_if_needed(input));
    }

    /// Chooses the dummy's input for the next tick. `playback_ticks` is how long its recording has been
    /// playing.
    pub(super) fn input(
        &mut self,
        sandbox: &Sandbox,
        settings: DummySettings,
        defender: &Defender,
        playback_ticks: usize,
    ) -> Input {
        if let DummyBehaviour::Cpu(level) = settings.behaviour {
            return self.cpu_input(sandbox, level);
        }
        if let Some(input) = defender.input(sandbox, settings.defence) {
            return input;
        }
        let fighter = sandbox.fighter(DUMMY);
        let action = fighter.action();
        let is_in_combo = sandbox.state.hit_stats[DUMMY].in_combo;
        match settings.behaviour {
            DummyBehaviour::Shield if fighter.on_ground() => Input::holding([Button::Shield]),
            // Holding jump through the squat makes it a full jump, and not a short hop.
            DummyBehaviour::Jump if action == Some("JumpSquat") => Input::holding([Button::Jump]),
            // In a combo, the dummy jumps out on the first tick that it can, even in the air.
            DummyBehaviour::Jump if fighter.on_ground() || is_in_combo => {
                mash(sandbox, &[Button::Jump])
            }
            DummyBehaviour::Repeat if !self.recording.is_empty() => {
                self.playback_input(sandbox, playback_ticks)
            }
            _ => Input::default(),
        }
    }

    fn cpu_input(&mut self, sandbox: &Sandbox, level: u8) -> Input {
        let (simulation, world) = sandbox.simulation_and_world();
        if self.cpu.as_ref().is_some_and(|(cpu_level, _)| *cpu_level != level) {
            self.cpu = None;
        }
        let (_, cpu) = self.cpu.get_or_insert_with(|| (level, Cpu::new(simulation, DUMMY, level)));
        cpu.input(simulation, world)
    }

    fn playback_input(&mut self, sandbox: &Sandbox, playback_ticks: usize) -> Input {
        // Each loop ends with a tick of no input, to release the buttons that the recording ends on.
        let index = playback_ticks % (self.recording.len() + 1);
        if index == 0 {
            self.is_mirrored = is_player_to_left(sandbox);
        }
        self.mirror_if_needed(self.recording.get(index).copied().unwrap_or_default())
    }

    /// Swaps left and right if the dummy is mirrored. That converts an input to or from its
    /// stored form.
    fn mirror_if_needed(&self, input: Input) -> Input {
        if self.is_mirrored { input.mirrored() } else { input }
    }
}

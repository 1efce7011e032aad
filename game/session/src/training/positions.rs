//! Saved positions: whole moments of the match, to which a reset can go back.

use passframe_runtime::sandbox::SandboxState;

use super::{Command, TrainingSession};

/// How many positions can be saved at once.
pub const POSITION_SLOTS: usize = 3;

pub(super) struct SavedPosition {
    state: SandboxState,
    /// The commands that lead to `state`, from which it is made again after a reload.
    command_log: Vec<Command>,
    /// The setting of the dummy's damage at the time. The dummy has the damage that it was saved with,
    /// until that setting is changed.
    percent_setting: u16,
}

impl TrainingSession {
    /// Saves the present moment in the selected slot. If none is selected, this selects the first that is
    /// empty, or else the first.
    pub fn save_position(&mut self) {
        let first_empty = self.saved_positions.iter().position(Option::is_none);
        let slot = self.position_slot.or(first_empty).unwrap_or(0);
        self.position_slot = Some(slot);
        self.saved_positions[slot] = Some(SavedPosition {
            state: self.sandbox.state.clone(),
            command_log: self.command_log.clone(),
            percent_setting: self.dummy_settings.percent,
        });
    }

    pub fn has_position(&self, slot: usize) -> bool {
        self.saved_positions[slot].is_some()
    }

    /// Puts the match in the selected position or, if there is none, at its start.
    pub(super) fn restore_position(&mut self) {
        let saved = self.position_slot.and_then(|slot| self.saved_positions[slot].as_ref());
        let Some(saved) = saved else {
            self.sandbox.state.clone_from(&self.initial_state);
            self.command_log.clear();
            return self.apply_dummy_percent();
        };
        self.sandbox.state.clone_from(&saved.state);
        self.command_log.clone_from(&saved.command_log);
        if saved.percent_setting != self.dummy_settings.percent {
            self.apply_dummy_percent();
        }
    }

    /// Makes another session's positions again in this one's match, which must be at its start, and is left
    /// there. A world cannot be carried from one program to another, so each is played from its commands.
    pub(super) fn rebuild_positions(&mut self, previous: &TrainingSession) {
        self.position_slot = previous.position_slot;
        for (slot, saved) in previous.saved_positions.iter().enumerate() {
            let Some(saved) = saved else { continue };
            for &command in &saved.command_log {
                // No command is near enough to the present to need a snapshot or the frame meter.
                self.replay_command(command, usize::MAX);
            }
            let state = std::mem::replace(&mut self.sandbox.state, self.initial_state.clone());
            let command_log = saved.command_log.clone();
            self.saved_positions[slot] = Some(SavedPosition { state, command_log, ..*saved });
            self.hud = Default::default();
        }
    }
}

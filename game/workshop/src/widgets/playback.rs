//! The playhead of a move or an animation, and the buttons that play, pause, step and slow it.

use egui::{Button, Ui, vec2};
use passframe_runtime::TICKS_PER_SECOND;

use crate::command::Command;

/// The most time that counts between two drawn frames, so that playback does not jump after a stall.
const MAX_FRAME_SECONDS: f32 = 0.1;

/// The slowdown and the label of each speed.
const SPEEDS: [(u8, &str); 4] = [(1, "1×"), (2, "½"), (4, "¼"), (10, "1/10")];

pub(crate) struct Playback {
    /// The tick of a move or the frame of an animation, counting from 1. The fraction is the progress
    /// toward the next.
    playhead: f32,
    pub(crate) is_playing: bool,
    is_looping: bool,
    /// The number by which the speed is divided.
    slowdown: u8,
}

impl Default for Playback {
    fn default() -> Playback {
        Playback { playhead: 1.0, is_playing: false, is_looping: true, slowdown: 1 }
    }
}

/// Returns the ticks that have passed since the last drawn frame, at full speed.
pub(crate) fn real_time_ticks(ui: &Ui) -> f32 {
    let seconds = ui.input(|input| input.unstable_dt).min(MAX_FRAME_SECONDS);
    seconds * TICKS_PER_SECOND as f32
}

impl Playback {
    /// Returns the tick or the frame that the playhead is on, counting from 1.
    pub(crate) fn position(&self) -> u32 {
        self.playhead as u32
    }

    /// Returns the position to draw, which lies between two frames only during slow motion.
    pub(crate) fn interpolated_position(&self) -> f32 {
        if self.is_playing && self.slowdown > 1 { self.playhead } else { self.playhead.floor() }
    }

    pub(crate) fn pause_at(&mut self, position: u32) {
        self.playhead = position as f32;
        self.is_playing = false;
    }

    pub(crate) fn rewind(&mut self) {
        self.playhead = 1.0;
    }

    /// Returns the ticks that have passed since the last drawn frame, at the selected speed.
    pub(crate) fn elapsed_ticks(&self, ui: &Ui) -> f32 {
        real_time_ticks(ui) / f32::from(self.slowdown)
    }

    pub(crate) fn show_speed_buttons(&mut self, ui: &mut Ui) {
        for (slowdown, label) in SPEEDS {
            ui.selectable_value(&mut self.slowdown, slowdown, label).on_hover_text("Speed");
        }
    }

    /// Shows the controls, and then moves the playhead, which stays within `1..=length`.
    pub(crate) fn show(&mut self, ui: &mut Ui, length: u32, shortcut: Option<Command>) {
        let clicked = self.show_play_buttons(ui);
        ui.checkbox(&mut self.is_looping, "Loop");
        self.show_speed_buttons(ui);

        let length = length.max(1);
        match clicked.or(shortcut) {
            Some(Command::TogglePlayback) => self.toggle(length),
            Some(Command::StepBackward) => self.step(-1, length),
            Some(Command::StepForward) => self.step(1, length),
            _ if self.is_playing => self.playhead += self.elapsed_ticks(ui),
            _ => {}
        }
        if self.position() > length {
            if self.is_playing && self.is_looping {
                self.rewind();
            } else {
                self.pause_at(length);
            }
        }
    }

    fn show_play_buttons(&self, ui: &mut Ui) -> Option<Command> {
        let play_icon = if self.is_playing { "⏸" } else { "⏵" };
        let buttons = [
            ("⏮", "Previous frame (Left)", Command::StepBackward),
            (play_icon, "Play or pause (Space)", Command::TogglePlayback),
            ("⏭", "Next frame (Right)", Command::StepForward),
        ];
        let mut clicked = None;
        for (icon, tooltip, command) in buttons {
            let button = ui.add(Button::new(icon).min_size(vec2(28.0, 0.0)));
            if button.on_hover_text(tooltip).clicked() {
                clicked = Some(command);
            }
        }
        clicked
    }

    /// Plays or pauses. Playing from the end starts again at the beginning.
    fn toggle(&mut self, length: u32) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.position() >= length {
            self.rewind();
        } else {
            self.playhead = self.playhead.floor();
        }
    }

    /// Pauses one step away, and wraps around at either end.
    fn step(&mut self, direction: i32, length: u32) {
        // Positions count from 1. Adding `length` keeps a step back from the first above zero.
        let index = (self.position() + length - 1).wrapping_add_signed(direction) % length;
        self.pause_at(index + 1);
    }
}

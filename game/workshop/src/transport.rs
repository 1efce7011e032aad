//! Playing, pausing, stepping and slowing a move or an animation.

use egui::Ui;
use passframe_runtime::TICKS_PER_SECOND;

use super::Command;

pub(super) struct Transport {
    /// From 1, with the fraction of the way to the next.
    at: f32,
    pub(super) is_playing: bool,
    loops: bool,
    slowness: u8,
}

impl Default for Transport {
    fn default() -> Transport {
        Transport { at: 1.0, is_playing: false, loops: true, slowness: 1 }
    }
}

impl Transport {
    pub(super) fn at(&self) -> u32 {
        self.at as u32
    }

    /// Between frames only while it plays slowly.
    pub(super) fn moment(&self) -> f32 {
        if self.is_playing && self.slowness > 1 { self.at } else { self.at.floor() }
    }

    pub(super) fn stop_at(&mut self, at: u32) {
        (self.at, self.is_playing) = (at as f32, false);
    }

    pub(super) fn rewind(&mut self) {
        self.at = 1.0;
    }

    /// Ticks that have passed since the last frame was drawn, at its speed.
    pub(super) fn passed(&self, ui: &Ui) -> f32 {
        let seconds = ui.input(|input| input.unstable_dt).min(0.1);
        seconds * TICKS_PER_SECOND as f32 / f32::from(self.slowness)
    }

    pub(super) fn speeds(&mut self, ui: &mut Ui) {
        for (slowness, label) in [(1, "1×"), (2, "½"), (4, "¼"), (10, "1/10")] {
            ui.selectable_value(&mut self.slowness, slowness, label).on_hover_text("Speed");
        }
    }

    /// Shows its buttons, and moves on.
    pub(super) fn show(&mut self, ui: &mut Ui, length: u32, mut command: Option<Command>) {
        let play = if self.is_playing { "⏸" } else { "⏵" };
        for (label, tip, meant) in [
            ("⏮", "Back one (Left)", Command::Step(-1)),
            (play, "Play or pause (Space)", Command::Play),
            ("⏭", "On one (Right)", Command::Step(1)),
        ] {
            let button = ui.add(egui::Button::new(label).min_size(egui::vec2(28.0, 0.0)));
            command = button.on_hover_text(tip).clicked().then_some(meant).or(command);
        }
        ui.checkbox(&mut self.loops, "Loop");
        self.speeds(ui);
        let length = length.max(1);
        match command {
            Some(Command::Play) => {
                self.is_playing ^= true;
                self.at =
                    if self.is_playing && self.at() >= length { 1.0 } else { self.at.floor() };
            }
            Some(Command::Step(by)) => {
                self.stop_at((self.at() + length - 1).wrapping_add_signed(by) % length + 1)
            }
            _ if self.is_playing => self.at += self.passed(ui),
            _ => {}
        }
        if self.at() > length {
            self.is_playing &= self.loops;
            self.at = if self.is_playing { 1.0 } else { length as f32 };
        }
    }
}

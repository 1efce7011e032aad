//! The workshop's window: the picture, with egui's panels over it.

use std::collections::VecDeque;

use egui_miniquad::EguiMq;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use passframe_audio::{Mixer, Volumes};
use passframe_platform::interrupt;
use passframe_render::{Canvas, Gpu};

use super::{Command, Workshop, style};
use crate::error::Result;

enum Signal {
    Motion(f32, f32),
    Wheel(f32),
    Button(MouseButton, bool, f32, f32),
    Key(KeyCode, bool, KeyMods),
    Letter(char),
}

struct Window {
    workshop: Workshop,
    egui: EguiMq,
    /// Each press and release gets a frame of its own, so that a quick drag is not lost in a slow frame.
    signals: VecDeque<Signal>,
    canvas: Canvas,
    gpu: Gpu,
}

/// Returns when the window is closed.
pub fn open_window(mut workshop: Workshop, volumes: Volumes, mute: bool) -> Result {
    passframe_render::window::open([1280, 720], false, move |mut gpu| {
        interrupt::listen();
        workshop.speaker = if mute { None } else { Mixer::open() };
        workshop.speaker.iter_mut().for_each(|speaker| speaker.set_volumes(volumes));
        let (egui, (signals, canvas)) = (EguiMq::new(gpu.backend()), Default::default());
        style::dress(egui.egui_ctx());
        Box::new(Window { workshop, egui, signals, canvas, gpu })
    })?;
    Ok(())
}

fn command(key: KeyCode, held: KeyMods) -> Option<Command> {
    use KeyCode::*;
    Some(match (key, if cfg!(target_os = "macos") { held.logo } else { held.ctrl }) {
        (S, true) => Command::Save,
        (Q, true) => Command::Quit,
        (Z, true) if !held.shift => Command::Undo,
        (Z | Y, true) => Command::Redo,
        (C, true) => Command::Copy,
        (V, true) => Command::Paste,
        (Space, false) => Command::Play,
        (Left, false) => Command::Step(-1),
        (Right, false) => Command::Step(1),
        (K, false) => Command::Key,
        (Delete | Backspace, false) => Command::Delete,
        (F, false) => Command::Fit,
        (Key1 | Key2 | Key3 | Key4 | Key5, false) => Command::Tab(key as usize - Key1 as usize),
        _ => return None,
    })
}

impl Window {
    fn feed(&mut self) {
        let mut is_first = true;
        while let Some(signal) =
            self.signals.pop_front_if(|it| is_first || !matches!(it, Signal::Button(..)))
        {
            is_first = false;
            match signal {
                Signal::Motion(x, y) => self.egui.mouse_motion_event(x, y),
                Signal::Wheel(lines) => self.egui.mouse_wheel_event(0.0, lines),
                Signal::Letter(letter) => self.egui.char_event(letter),
                Signal::Button(button, true, x, y) => {
                    self.workshop.gesture += 1;
                    return self.egui.mouse_button_down_event(button, x, y);
                }
                Signal::Button(button, false, x, y) => {
                    return self.egui.mouse_button_up_event(button, x, y);
                }
                Signal::Key(key, false, held) => self.egui.key_up_event(key, held),
                Signal::Key(key, true, held) => {
                    let is_typing = self.egui.egui_ctx().wants_keyboard_input();
                    match command(key, held)
                        .filter(|it| !is_typing || matches!(it, Command::Save | Command::Quit))
                    {
                        Some(command) => self.workshop.obey(command),
                        None => self.egui.key_down_event(key, held),
                    }
                    return;
                }
            }
        }
    }

    /// X11 gives the modifiers as they were before the key.
    fn key(&mut self, key: KeyCode, is_down: bool, mut held: KeyMods) {
        match key {
            KeyCode::LeftShift | KeyCode::RightShift => held.shift = is_down,
            KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = is_down,
            _ => {}
        }
        self.signals.push_back(Signal::Key(key, is_down, held));
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        if self.workshop.is_over || interrupt::is_requested() {
            self.workshop.close();
            window::order_quit();
        }
    }

    fn draw(&mut self) {
        self.feed();
        let Window { workshop, egui, canvas, gpu, .. } = self;
        egui.run(gpu.backend(), |_, context| {
            canvas.begin(window::screen_size().into());
            workshop.show(context, canvas);
        });
        gpu.present_with(canvas, |backend| egui.draw(backend));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.signals.push_back(Signal::Motion(x, y));
    }

    /// Each platform has its own size for a notch.
    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.signals.push_back(Signal::Wheel(y.clamp(-1.0, 1.0)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.signals.push_back(Signal::Button(button, true, x, y));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.signals.push_back(Signal::Button(button, false, x, y));
    }

    fn char_event(&mut self, letter: char, _: KeyMods, _: bool) {
        self.signals.push_back(Signal::Letter(letter));
    }

    fn key_down_event(&mut self, key: KeyCode, held: KeyMods, _: bool) {
        self.key(key, true, held);
    }

    fn key_up_event(&mut self, key: KeyCode, held: KeyMods) {
        self.key(key, false, held);
    }

    fn quit_requested_event(&mut self) {
        if !self.workshop.is_over {
            window::cancel_quit();
            self.workshop.obey(Command::Quit);
        }
    }
}

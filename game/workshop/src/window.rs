//! The workshop's window, which turns input into commands and draws egui's panels over the picture.

use std::collections::VecDeque;

use egui_miniquad::EguiMq;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use passframe_audio::{Mixer, Volumes};
use passframe_platform::interrupt;
use passframe_render::{Canvas, Gpu};

use crate::command::{Command, TabKind};
use crate::error::Result;
use crate::widgets::theme;
use crate::workshop::Workshop;

const WINDOW_SIZE: [i32; 2] = [1280, 720];

enum InputEvent {
    MouseMotion { x: f32, y: f32 },
    MouseWheel { notches: f32 },
    MouseDown { button: MouseButton, x: f32, y: f32 },
    MouseUp { button: MouseButton, x: f32, y: f32 },
    KeyDown { key: KeyCode, modifiers: KeyMods },
    KeyUp { key: KeyCode, modifiers: KeyMods },
    Character(char),
}

impl InputEvent {
    fn is_mouse_button(&self) -> bool {
        matches!(self, InputEvent::MouseDown { .. } | InputEvent::MouseUp { .. })
    }
}

struct WorkshopWindow {
    workshop: Workshop,
    egui: EguiMq,
    /// The events that egui and the workshop have not been given yet.
    input_queue: VecDeque<InputEvent>,
    canvas: Canvas,
    gpu: Gpu,
}

/// Runs a workshop in a window, and returns when the window is closed.
pub fn open_window(mut workshop: Workshop, volumes: Volumes, mute: bool) -> Result {
    let is_fullscreen = false;
    passframe_render::window::open(WINDOW_SIZE, is_fullscreen, move |mut gpu| {
        interrupt::listen();
        workshop.mixer = if mute { None } else { Mixer::open() };
        if let Some(mixer) = &mut workshop.mixer {
            mixer.set_volumes(volumes);
        }
        let egui = EguiMq::new(gpu.backend());
        theme::apply(egui.egui_ctx());
        let input_queue = VecDeque::new();
        Box::new(WorkshopWindow { workshop, egui, input_queue, canvas: Canvas::default(), gpu })
    })?;
    Ok(())
}

/// Returns the command that a keyboard shortcut gives.
fn shortcut(key: KeyCode, modifiers: KeyMods) -> Option<Command> {
    let is_control_held = if cfg!(target_os = "macos") { modifiers.logo } else { modifiers.ctrl };
    if is_control_held {
        return match key {
            KeyCode::S => Some(Command::Save),
            KeyCode::Q => Some(Command::Quit),
            KeyCode::Z if !modifiers.shift => Some(Command::Undo),
            KeyCode::Z | KeyCode::Y => Some(Command::Redo),
            KeyCode::C => Some(Command::Copy),
            KeyCode::V => Some(Command::Paste),
            _ => None,
        };
    }
    match key {
        KeyCode::Space => Some(Command::TogglePlayback),
        KeyCode::Left => Some(Command::StepBackward),
        KeyCode::Right => Some(Command::StepForward),
        KeyCode::K => Some(Command::AddKeyframe),
        KeyCode::Delete | KeyCode::Backspace => Some(Command::Delete),
        KeyCode::F => Some(Command::FitView),
        KeyCode::Key1 => Some(Command::SelectTab(TabKind::Moves)),
        KeyCode::Key2 => Some(Command::SelectTab(TabKind::Animations)),
        KeyCode::Key3 => Some(Command::SelectTab(TabKind::Bones)),
        KeyCode::Key4 => Some(Command::SelectTab(TabKind::Colors)),
        KeyCode::Key5 => Some(Command::SelectTab(TabKind::Particles)),
        _ => None,
    }
}

/// Returns the modifiers as they are after a key has gone down or up. X11 reports them as they were
/// before it.
fn modifiers_after(key: KeyCode, is_down: bool, mut modifiers: KeyMods) -> KeyMods {
    match key {
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        _ => {}
    }
    modifiers
}

impl WorkshopWindow {
    /// Hands on one frame's share of the queued input. A mouse press or release gets a frame to itself,
    /// and a key press is the last event of its frame, so that a quick drag is not lost in a slow frame.
    fn dispatch_input(&mut self) {
        while let Some(event) = self.input_queue.pop_front() {
            let ends_frame = event.is_mouse_button()
                || matches!(event, InputEvent::KeyDown { .. })
                || self.input_queue.front().is_some_and(InputEvent::is_mouse_button);
            self.dispatch(event);
            if ends_frame {
                return;
            }
        }
    }

    fn dispatch(&mut self, event: InputEvent) {
        match event {
            InputEvent::MouseMotion { x, y } => self.egui.mouse_motion_event(x, y),
            InputEvent::MouseWheel { notches } => self.egui.mouse_wheel_event(0.0, notches),
            InputEvent::MouseDown { button, x, y } => {
                self.workshop.begin_gesture();
                self.egui.mouse_button_down_event(button, x, y);
            }
            InputEvent::MouseUp { button, x, y } => self.egui.mouse_button_up_event(button, x, y),
            InputEvent::KeyDown { key, modifiers } => self.dispatch_key_down(key, modifiers),
            InputEvent::KeyUp { key, modifiers } => self.egui.key_up_event(key, modifiers),
            InputEvent::Character(character) => self.egui.char_event(character),
        }
    }

    /// Runs a key's shortcut, or else gives the key to egui. Only Save and Quit work while the author
    /// is typing in a field.
    fn dispatch_key_down(&mut self, key: KeyCode, modifiers: KeyMods) {
        let is_typing = self.egui.egui_ctx().wants_keyboard_input();
        match shortcut(key, modifiers) {
            Some(command) if !is_typing || matches!(command, Command::Save | Command::Quit) => {
                self.workshop.run_command(command);
            }
            _ => self.egui.key_down_event(key, modifiers),
        }
    }
}

impl EventHandler for WorkshopWindow {
    fn update(&mut self) {
        if self.workshop.has_quit || interrupt::is_requested() {
            self.workshop.close();
            window::order_quit();
        }
    }

    fn draw(&mut self) {
        self.dispatch_input();
        let WorkshopWindow { workshop, egui, canvas, gpu, .. } = self;
        egui.run(gpu.backend(), |_, context| {
            canvas.begin(window::screen_size().into());
            workshop.show(context, canvas);
        });
        gpu.present_with(canvas, |backend| egui.draw(backend));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.input_queue.push_back(InputEvent::MouseMotion { x, y });
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        // Each platform has its own size for a notch, so an event counts as one at most.
        self.input_queue.push_back(InputEvent::MouseWheel { notches: y.clamp(-1.0, 1.0) });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.input_queue.push_back(InputEvent::MouseDown { button, x, y });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.input_queue.push_back(InputEvent::MouseUp { button, x, y });
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.input_queue.push_back(InputEvent::Character(character));
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, _: bool) {
        let is_down = true;
        let modifiers = modifiers_after(key, is_down, modifiers);
        self.input_queue.push_back(InputEvent::KeyDown { key, modifiers });
    }

    fn key_up_event(&mut self, key: KeyCode, modifiers: KeyMods) {
        let is_down = false;
        let modifiers = modifiers_after(key, is_down, modifiers);
        self.input_queue.push_back(InputEvent::KeyUp { key, modifiers });
    }

    fn quit_requested_event(&mut self) {
        // The workshop may have to ask about unsaved changes. `update` closes the window
        // afterwards.
        if !self.workshop.has_quit {
            window::cancel_quit();
            self.workshop.run_command(Command::Quit);
        }
    }
}

//! The workshop's window, which turns input into commands and draws egui's panels over the picture.

use std::collections::VecDeque;

use egui_miniquad::EguiMq;
use glam::{UVec2, Vec2, uvec2, vec2};
use passframe_audio::{Mixer, Volumes};
use passframe_platform::interrupt;
use passframe_render::{Canvas, Gpu};
use passframe_window::{Event, Handler, KeyCode, KeyEvent, Window};

use crate::command::{Command, TabKind};
use crate::error::Result;
use crate::widgets::fonts::SystemFonts;
use crate::widgets::theme;
use crate::workshop::Workshop;

const WINDOW_SIZE: UVec2 = uvec2(1280, 720);
/// The smallest area in points that the panels fit in. egui would keep any size that it had to squash a
/// panel to, so in a smaller window everything is drawn smaller instead.
const MIN_AREA: Vec2 = vec2(900.0, 560.0);
/// The scale changes in steps of this much, since each new scale draws the fonts again.
const SCALE_STEP: f32 = 0.125;

struct WorkshopWindow {
    workshop: Workshop,
    egui: EguiMq,
    system_fonts: SystemFonts,
    /// The events that egui and the workshop have not been given yet.
    input_queue: VecDeque<Event>,
    canvas: Canvas,
    gpu: Gpu,
}

/// Runs a workshop in a window, and returns when the window is closed.
pub fn open_window(mut workshop: Workshop, volumes: Volumes, mute: bool) -> Result {
    passframe_window::open(WINDOW_SIZE, move |_| {
        interrupt::listen();
        workshop.mixer = if mute { None } else { Mixer::open() };
        if let Some(mixer) = &mut workshop.mixer {
            mixer.set_volumes(volumes);
        }
        let mut gpu = Gpu::for_window();
        let egui = EguiMq::new(gpu.backend());
        theme::apply(egui.egui_ctx());
        WorkshopWindow {
            workshop,
            egui,
            system_fonts: SystemFonts::default(),
            input_queue: VecDeque::new(),
            canvas: Canvas::default(),
            gpu,
        }
    })?;
    Ok(())
}

/// Returns the command that a keyboard shortcut gives.
fn shortcut(event: KeyEvent) -> Option<Command> {
    let KeyEvent { key, modifiers, .. } = event;
    if event.is_shortcut() {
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
        KeyCode::Key6 => Some(Command::SelectTab(TabKind::Sprites)),
        KeyCode::Key7 => Some(Command::SelectTab(TabKind::Combos)),
        _ => None,
    }
}

/// Returns the pixels for each point, or `None` if the window is too small to show anything, as it is
/// when minimised.
fn ui_scale(window_size: Vec2, dpi_scale: f32) -> Option<f32> {
    let largest_that_fits = (window_size / MIN_AREA).min_element();
    let scale = dpi_scale.min((largest_that_fits / SCALE_STEP).floor() * SCALE_STEP);
    (scale > 2.0 * SCALE_STEP).then_some(scale)
}

fn is_mouse_button(event: &Event) -> bool {
    matches!(event, Event::MouseDown(..) | Event::MouseUp(..))
}

impl WorkshopWindow {
    /// Hands on one frame's share of the queued input. A mouse press or release gets a frame to itself,
    /// and a key press is the last event of its frame, so that a quick drag is not lost in a slow frame.
    fn dispatch_input(&mut self) {
        while let Some(event) = self.input_queue.pop_front() {
            let ends_frame = is_mouse_button(&event)
                || matches!(event, Event::Key(KeyEvent { is_down: true, .. }))
                || self.input_queue.front().is_some_and(is_mouse_button);
            self.dispatch(event);
            if ends_frame {
                return;
            }
        }
    }

    fn dispatch(&mut self, event: Event) {
        match event {
            Event::MouseMotion(Vec2 { x, y }) => self.egui.mouse_motion_event(x, y),
            Event::MouseWheel { notches } => self.egui.mouse_wheel_event(0.0, notches),
            Event::MouseDown(button, Vec2 { x, y }) => {
                self.workshop.begin_gesture();
                self.egui.mouse_button_down_event(button, x, y);
            }
            Event::MouseUp(button, Vec2 { x, y }) => self.egui.mouse_button_up_event(button, x, y),
            Event::Key(event) if event.is_down => self.dispatch_key_down(event),
            Event::Key(event) => self.egui.key_up_event(event.key, event.modifiers),
            Event::Character(character) => self.egui.char_event(character),
            Event::FocusLost | Event::CloseRequested => {}
        }
    }

    /// Runs a key's shortcut, or else gives the key to egui. Only Save and Quit work while the author
    /// is typing in a field.
    fn dispatch_key_down(&mut self, event: KeyEvent) {
        let is_typing = self.egui.egui_ctx().wants_keyboard_input();
        match shortcut(event) {
            Some(command) if !is_typing || matches!(command, Command::Save | Command::Quit) => {
                self.workshop.run_command(command);
            }
            _ => self.egui.key_down_event(event.key, event.modifiers),
        }
    }
}

impl Handler for WorkshopWindow {
    fn handle_event(&mut self, window: &mut Window, event: Event) {
        match event {
            // The workshop may have to ask about unsaved changes. A later frame closes the window.
            Event::CloseRequested if !self.workshop.has_quit => {
                self.workshop.run_command(Command::Quit)
            }
            Event::Key(event) => {
                let key = window.keyboard_layout().shortcut_key(event.key);
                self.input_queue.push_back(Event::Key(KeyEvent { key, ..event }));
            }
            _ => self.input_queue.push_back(event),
        }
    }

    fn run_frame(&mut self, window: &mut Window) {
        if self.workshop.has_quit || interrupt::is_requested() {
            self.workshop.close();
            window.close();
        }
        let Some(scale) = ui_scale(window.size(), window.dpi_scale()) else { return };
        self.egui.egui_ctx().set_pixels_per_point(scale);
        self.dispatch_input();
        let WorkshopWindow { workshop, egui, system_fonts, canvas, gpu, .. } = self;
        egui.run(gpu.backend(), |_, context| {
            canvas.begin(window.size());
            // On the frame that the scale changes, egui still has the area of the frame before.
            let area = context.screen_rect().size();
            if vec2(area.x, area.y).abs_diff_eq(window.size() / scale, 1.0) {
                workshop.show(context, canvas);
                system_fonts.cover_shown_text(context);
            }
        });
        window.set_text_input(egui.egui_ctx().wants_keyboard_input());
        gpu.present_with(canvas, |backend| egui.draw(backend));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_follows_the_screens_density_and_always_leaves_the_panels_room() {
        assert_eq!(ui_scale(vec2(1280.0, 720.0), 1.0), Some(1.0));
        assert_eq!(ui_scale(vec2(2560.0, 1440.0), 2.0), Some(2.0));
        assert_eq!(ui_scale(vec2(1280.0, 720.0), 2.0), Some(1.25));
        assert_eq!(ui_scale(vec2(1280.0, 300.0), 1.0), Some(0.5));
        assert_eq!(ui_scale(vec2(1.0, 1.0), 1.5), None);
    }
}

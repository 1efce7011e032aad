//! The window, in which two people play a match.

mod bout;
mod clock;
mod keyboard;

use std::time::Instant;

use miniquad::{EventHandler, KeyCode, KeyMods, window};
use passframe_runtime::Simulation;

use crate::capture;
use crate::draw::{Art, Banner, Canvas, Gpu, Options};
use crate::failure::{Failure, Outcome, tell};
use crate::sound::{Bank, Speaker};
use bout::Bout;
use clock::Clock;
use keyboard::Keyboard;

pub(crate) use keyboard::CONTROLS;

struct Game {
    bout: Bout,
    keyboard: Keyboard,
    clock: Clock,
    last_frame: Instant,
    canvas: Canvas,
    gpu: Gpu,
    fullscreen: bool,
}

/// Returns when the window is closed.
pub(crate) fn open_window(
    simulation: Simulation,
    options: Options,
    fullscreen: bool,
    mute: bool,
) -> Outcome {
    let (art, bank) = (Art::load(simulation.program())?, Bank::load(simulation.program())?);
    let opened = crate::window::open([1280, 720], fullscreen, move |gpu| {
        let speaker = if mute { None } else { Speaker::open(bank) };
        let (bout, (keyboard, clock, canvas)) =
            (Bout::new(simulation, art, options, speaker), Default::default());
        Box::new(Game {
            bout,
            keyboard,
            clock,
            last_frame: Instant::now(),
            canvas,
            gpu,
            fullscreen,
        })
    });
    opened.then_some(()).ok_or(Failure::Call(
        "cannot open a window: there is no display, or it has no OpenGL\n\
         The other commands work without one; see `passframe --help`."
            .into(),
    ))
}

impl EventHandler for Game {
    fn update(&mut self) {
        let now = Instant::now();
        for _ in 0..self.clock.ticks_due(now - std::mem::replace(&mut self.last_frame, now)) {
            self.bout.tick(&self.keyboard.poll());
        }
    }

    fn draw(&mut self) {
        self.canvas.begin(window::screen_size().into());
        self.bout.draw(&mut self.canvas);
        self.gpu.show(&self.canvas);
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, repeat: bool) {
        match (key, self.bout.banner()) {
            _ if repeat => {}
            (KeyCode::F1, _) => self.bout.toggle_boxes(),
            (KeyCode::F11, _) => {
                self.fullscreen ^= true;
                window::set_fullscreen(self.fullscreen);
            }
            (KeyCode::F12, _) => {
                self.canvas.begin(window::screen_size().into());
                self.bout.draw(&mut self.canvas);
                match capture::screenshot(&self.gpu.capture(&self.canvas)) {
                    Ok(name) => tell(format_args!("saved {name}")),
                    Err(error) => tell(format_args!("cannot save a screenshot: {}", error.kind())),
                }
            }
            (KeyCode::Enter | KeyCode::KpEnter, Banner::Result(_)) => self.bout.rematch(),
            (KeyCode::Q, Banner::Paused | Banner::Result(_)) => window::order_quit(),
            (KeyCode::Escape, _) => self.bout.toggle_pause(),
            _ => self.keyboard.press(key),
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.keyboard.release(key);
    }

    /// It also means that the window has lost the focus, and will not hear of keys coming up.
    fn window_minimized_event(&mut self) {
        self.keyboard = Keyboard::default();
    }
}

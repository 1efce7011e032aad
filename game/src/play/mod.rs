//! The window, in which two people play a match.

mod bout;
mod clock;
mod keyboard;

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use miniquad::conf::{Conf, Platform};
use miniquad::{EventHandler, KeyCode, KeyMods, window};
use passframe_runtime::Simulation;

use crate::draw::{Banner, Canvas, Gpu};
use crate::failure::{Failure, Outcome};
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
}

/// Returns when the window is closed.
pub(crate) fn open_window(simulation: Simulation) -> Outcome {
    static OPEN: AtomicBool = AtomicBool::new(false);
    let conf = Conf {
        window_title: "Passframe".into(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        icon: None,
        platform: Platform { linux_wm_class: "passframe", ..Platform::default() },
        ..Conf::default()
    };

    // A panic is miniquad's only way to say that there is no display, or no OpenGL on it.
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPEN.load(Ordering::Relaxed) {
            usual(info);
        }
    }));
    let played = panic::catch_unwind(AssertUnwindSafe(|| {
        miniquad::start(conf, || {
            let gpu = Gpu::new();
            OPEN.store(true, Ordering::Relaxed);
            let (keyboard, clock, canvas) = Default::default();
            Box::new(Game {
                bout: Bout::new(simulation),
                keyboard,
                clock,
                last_frame: Instant::now(),
                canvas,
                gpu,
            })
        });
    }));
    match played {
        Ok(()) => Ok(()),
        Err(panic) if OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(_) => Err(Failure::Call(
            "cannot open a window: there is no display, or it has no OpenGL\n\
             The commands check, build, disasm and trace work without one; see `passframe --help`."
                .into(),
        )),
    }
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

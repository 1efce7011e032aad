//! The window: it feeds the screens with signals and ticks, and shows what they draw.

use miniquad::{EventHandler, KeyCode, KeyMods, window};
use passframe_audio::Mixer;
use passframe_platform::clock::Instant;
use passframe_platform::console::eprint_line;
use passframe_platform::interrupt;
use passframe_render::{Canvas, Gpu, capture};

use super::clock::Clock;
use super::{App, GameContext, Screen};
use crate::error::Result;
#[cfg(feature = "gamepads")]
use crate::input::Gamepads;
use crate::input::Signal;

struct Window {
    app: App,
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    clock: Clock,
    last_frame: Instant,
    canvas: Canvas,
    gpu: Gpu,
    /// Whether it fills the screen, and what the settings last said of that.
    fullscreen: (bool, bool),
}

/// Returns when the window is closed.
pub fn open_window(
    mut game: GameContext,
    first: Box<dyn Screen>,
    fullscreen: bool,
    mute: bool,
) -> Result {
    let fullscreen =
        (fullscreen || game.settings.picture.fullscreen, game.settings.picture.fullscreen);
    passframe_render::window::open([1280, 720], fullscreen.0, move |gpu| {
        interrupt::listen();
        game.speaker = if mute { None } else { Mixer::open() };
        game.clipboard.attach();
        #[allow(unused_mut)]
        let (mut app, (clock, canvas)) = (App::new(game, first), Default::default());
        Box::new(Window {
            #[cfg(feature = "gamepads")]
            gamepads: Gamepads::open(&mut app.devices),
            app,
            clock,
            last_frame: Instant::now(),
            canvas,
            gpu,
            fullscreen,
        })
    })?;
    Ok(())
}

impl Window {
    fn paint(&mut self) {
        self.canvas.begin(window::screen_size().into());
        self.app.draw(&mut self.canvas);
    }
}

impl EventHandler for Window {
    fn update(&mut self) {
        if interrupt::is_requested() {
            self.app.close();
        }
        #[cfg(feature = "gamepads")]
        self.gamepads.iter_mut().for_each(|gamepads| gamepads.feed(&mut self.app.devices));
        let now = Instant::now();
        (0..self.clock.ticks_due(now - std::mem::replace(&mut self.last_frame, now)))
            .for_each(|_| self.app.tick());
        let wanted = self.app.game.settings.picture.fullscreen;
        if wanted != self.fullscreen.1 {
            self.fullscreen = (wanted, wanted);
            window::set_fullscreen(wanted);
        }
        if self.app.is_over() {
            window::order_quit();
        }
    }

    fn draw(&mut self) {
        self.paint();
        self.gpu.present(&self.canvas);
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, repeat: bool) {
        match key {
            _ if repeat => {}
            KeyCode::F11 => {
                self.fullscreen.1 = self.fullscreen.0;
                self.app.game.settings.picture.fullscreen = !self.fullscreen.0;
            }
            KeyCode::F12 => {
                self.paint();
                let png = capture::encode_png(&self.gpu.capture(&self.canvas));
                match self
                    .app
                    .game
                    .storage
                    .save_numbered(|number| format!("passframe-{number}.png").into(), &png)
                {
                    Ok(file) => eprint_line(format_args!("saved {}", file.display())),
                    Err(failure) => {
                        eprint_line(format_args!("cannot save a screenshot: {failure}"))
                    }
                }
            }
            _ => self.app.devices.feed(Signal::Key(key, true)),
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.app.devices.feed(Signal::Key(key, false));
    }

    /// It also means that the window has lost the focus.
    fn window_minimized_event(&mut self) {
        self.app.devices.feed(Signal::FocusLost);
    }

    fn quit_requested_event(&mut self) {
        self.app.close();
    }
}

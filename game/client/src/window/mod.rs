//! The game's window. It passes input events and ticks to the [`App`], and presents what the app
//! draws.

mod clock;

use clock::TickClock;
use miniquad::{EventHandler, KeyCode, KeyMods, window};
use passframe_audio::Mixer;
use passframe_platform::clock::Instant;
use passframe_platform::console::eprint_line;
use passframe_platform::interrupt;
use passframe_render::{Canvas, Gpu, capture};

use crate::app::App;
use crate::context::GameContext;
use crate::error::Result;
#[cfg(feature = "gamepads")]
use crate::input::Gamepads;
use crate::input::InputEvent;
use crate::ui::Screen;

const INITIAL_SIZE_PIXELS: [i32; 2] = [1280, 720];

struct GameWindow {
    app: App,
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    clock: TickClock,
    last_frame_time: Instant,
    canvas: Canvas,
    gpu: Gpu,
    is_fullscreen: bool,
    /// The fullscreen setting when it was last read. The window follows only changes of the
    /// setting, since the command line can ask for fullscreen while the setting is off.
    last_fullscreen_setting: bool,
}

/// Runs the game in a window, and returns when that is closed. `fullscreen` overrides the setting.
pub fn open_window(
    mut context: GameContext,
    first_screen: Box<dyn Screen>,
    fullscreen: bool,
    mute: bool,
) -> Result {
    let fullscreen_setting = context.settings.picture.fullscreen;
    let is_fullscreen = fullscreen || fullscreen_setting;
    passframe_render::window::open(INITIAL_SIZE_PIXELS, is_fullscreen, move |gpu| {
        interrupt::listen();
        context.mixer = if mute { None } else { Mixer::open() };
        context.clipboard.attach_to_window();
        #[cfg_attr(not(feature = "gamepads"), allow(unused_mut))]
        let mut app = App::new(context, first_screen);
        Box::new(GameWindow {
            #[cfg(feature = "gamepads")]
            gamepads: Gamepads::open(&mut app.poller),
            app,
            clock: TickClock::default(),
            last_frame_time: Instant::now(),
            canvas: Canvas::default(),
            gpu,
            is_fullscreen,
            last_fullscreen_setting: fullscreen_setting,
        })
    })?;
    Ok(())
}

impl GameWindow {
    fn redraw_canvas(&mut self) {
        self.canvas.begin(window::screen_size().into());
        self.app.draw(&mut self.canvas);
    }

    /// Changes the setting to the opposite of the window's state. The next update applies it. The
    /// last setting is set to that state, so that the update sees a change even if the command line
    /// has overridden the setting.
    fn toggle_fullscreen(&mut self) {
        self.last_fullscreen_setting = self.is_fullscreen;
        self.app.context.settings.picture.fullscreen = !self.is_fullscreen;
    }

    fn apply_fullscreen_setting(&mut self) {
        let setting = self.app.context.settings.picture.fullscreen;
        if setting != self.last_fullscreen_setting {
            self.last_fullscreen_setting = setting;
            self.is_fullscreen = setting;
            window::set_fullscreen(setting);
        }
    }

    /// Saves the current frame in the working folder.
    fn save_screenshot(&mut self) {
        self.redraw_canvas();
        let png = capture::encode_png(&self.gpu.capture(&self.canvas));
        let storage = self.app.context.storage;
        match storage.save_numbered(|number| format!("passframe-{number}.png").into(), &png) {
            Ok(path) => eprint_line(format_args!("saved {}", path.display())),
            Err(error) => eprint_line(format_args!("cannot save a screenshot: {error}")),
        }
    }
}

impl EventHandler for GameWindow {
    fn update(&mut self) {
        if interrupt::is_requested() {
            self.app.quit();
        }
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.forward_events(&mut self.app.poller);
        }
        let now = Instant::now();
        let frame_time = now - self.last_frame_time;
        self.last_frame_time = now;
        for _ in 0..self.clock.advance(frame_time) {
            self.app.tick();
        }
        self.apply_fullscreen_setting();
        if self.app.has_quit() {
            window::order_quit();
        }
    }

    fn draw(&mut self) {
        self.redraw_canvas();
        self.gpu.present(&self.canvas);
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, is_repeat: bool) {
        if is_repeat {
            return;
        }
        match key {
            KeyCode::F11 => self.toggle_fullscreen(),
            KeyCode::F12 => self.save_screenshot(),
            _ => self.app.poller.handle_event(InputEvent::KeyDown(key)),
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.app.poller.handle_event(InputEvent::KeyUp(key));
    }

    /// `miniquad` also calls this when the window loses the focus.
    fn window_minimized_event(&mut self) {
        self.app.poller.handle_event(InputEvent::FocusLost);
    }

    fn quit_requested_event(&mut self) {
        self.app.quit();
    }
}

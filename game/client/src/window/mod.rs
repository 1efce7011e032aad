//! The game's window. It passes input events and ticks to the [`App`], and presents what the app
//! draws.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{UVec2, uvec2};
use passframe_audio::Mixer;
use passframe_platform::console::eprint_line;
use passframe_render::{Canvas, Gpu, capture};
use passframe_window::{Event, Handler, KeyCode, KeyEvent, MouseButton, NoDisplay, Window};

use crate::app::App;
#[cfg(feature = "gamepads")]
use crate::input::Gamepads;
use crate::input::{InputEvent, TextEdit};

const INITIAL_SIZE: UVec2 = uvec2(1280, 720);

struct GameWindow {
    app: Rc<RefCell<App>>,
    #[cfg(feature = "gamepads")]
    gamepads: Option<Gamepads>,
    canvas: Canvas,
    gpu: Gpu,
    /// Whether the left mouse button is down.
    is_dragging: bool,
    /// Whether the command line has asked for fullscreen. It counts until the setting is changed.
    is_fullscreen_forced: bool,
    last_fullscreen_setting: bool,
}

/// Runs the game in a window. `fullscreen` overrides the setting.
///
/// On a desktop this returns when the window is closed. In a web page it returns at once, and the page
/// may use its share of the app between frames.
pub fn open_window(app: Rc<RefCell<App>>, fullscreen: bool, mute: bool) -> Result<(), NoDisplay> {
    passframe_window::open(INITIAL_SIZE, move |window| {
        #[cfg(not(target_family = "wasm"))]
        passframe_platform::interrupt::listen();
        let shared_app = app.clone();
        let mut app = app.borrow_mut();
        app.context.mixer = if mute { None } else { Mixer::open() };
        // A page attaches a clipboard of its own.
        if !app.context.is_page() {
            app.context.clipboard.attach(window.clipboard());
        }
        GameWindow {
            app: shared_app,
            #[cfg(feature = "gamepads")]
            gamepads: Gamepads::open(&mut app.poller),
            canvas: Canvas::default(),
            gpu: Gpu::for_window(),
            is_dragging: false,
            is_fullscreen_forced: fullscreen,
            last_fullscreen_setting: app.context.settings.picture.fullscreen,
        }
    })
}

impl GameWindow {
    fn handle_key(&mut self, app: &mut App, window: &Window, event: KeyEvent) {
        let key = event.key;
        if !event.is_down {
            return app.handle_event(InputEvent::KeyUp(key));
        }
        if key == KeyCode::Backspace {
            app.handle_event(InputEvent::Text(TextEdit::Backspace));
        }
        match key {
            _ if event.is_repeat => {}
            // A browser has its own uses for these keys.
            KeyCode::F11 | KeyCode::F12 if app.context.is_page() => {}
            KeyCode::F11 => {
                self.is_fullscreen_forced = false;
                app.context.settings.picture.fullscreen = !window.is_fullscreen();
            }
            KeyCode::F12 => self.save_screenshot(app, window),
            _ => app.handle_event(InputEvent::KeyDown(key)),
        }
    }

    fn run_ticks(&mut self, app: &mut App) {
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.forward_events(&mut app.poller);
        }
        app.run_due_ticks();
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            for rumble in app.context.rumbles.drain(..) {
                gamepads.rumble(&app.poller, rumble);
            }
        }
    }

    fn apply_fullscreen_setting(&mut self, app: &App, window: &mut Window) {
        let setting = app.context.settings.picture.fullscreen;
        if setting != self.last_fullscreen_setting {
            self.last_fullscreen_setting = setting;
            self.is_fullscreen_forced = false;
        }
        // A page may fill the screen only from a click, so it has a button of its own for that.
        if !app.context.is_page() {
            window.set_fullscreen(setting || self.is_fullscreen_forced);
        }
    }

    fn redraw_canvas(&mut self, app: &App, window: &Window) {
        self.canvas.begin(window.size());
        app.draw(&mut self.canvas);
    }

    /// Saves the current frame in the working folder.
    fn save_screenshot(&mut self, app: &mut App, window: &Window) {
        self.redraw_canvas(app, window);
        let png = capture::encode_png(&self.gpu.capture(&self.canvas));
        let storage = app.context.storage;
        match storage.save_numbered(|number| format!("passframe-{number}.png").into(), &png) {
            Ok(path) => eprint_line(format_args!("saved {}", path.display())),
            Err(error) => app.context.notify(format_args!("cannot save a screenshot: {error}")),
        }
    }
}

impl Handler for GameWindow {
    fn handle_event(&mut self, window: &mut Window, event: Event) {
        let shared_app = self.app.clone();
        let mut app = shared_app.borrow_mut();
        match event {
            Event::Key(event) => self.handle_key(&mut app, window, event),
            Event::Character(character) if !character.is_control() => {
                app.handle_event(InputEvent::Text(TextEdit::Insert(character)));
            }
            Event::MouseDown(MouseButton::Left, point) => {
                self.is_dragging = true;
                app.handle_event(InputEvent::Click(self.canvas.window_to_ui(point)));
            }
            Event::MouseMotion(point) if self.is_dragging => {
                app.handle_event(InputEvent::Drag(self.canvas.window_to_ui(point)));
            }
            Event::MouseUp(MouseButton::Left, _) => self.is_dragging = false,
            Event::FocusLost => {
                self.is_dragging = false;
                app.handle_event(InputEvent::FocusLost);
            }
            Event::CloseRequested => app.quit(),
            _ => {}
        }
    }

    fn run_frame(&mut self, window: &mut Window) {
        let shared_app = self.app.clone();
        let mut app = shared_app.borrow_mut();
        #[cfg(not(target_family = "wasm"))]
        if passframe_platform::interrupt::is_requested() {
            app.quit();
        }
        app.context.keyboard_layout.clone_from(window.keyboard_layout());
        self.run_ticks(&mut app);
        self.apply_fullscreen_setting(&app, window);
        window.set_text_input(app.is_typing());
        if app.has_quit() {
            window.close();
        }
        self.redraw_canvas(&app, window);
        self.gpu.present(&self.canvas);
    }
}

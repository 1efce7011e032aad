//! Opens the window, and passes its events and frames to a handler.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use glam::{UVec2, vec2};
use miniquad::conf::{Conf, Platform, WebGLVersion};
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::event::Event;
use crate::keyboard::Keyboard;
use crate::system::{KeyReport, Native, System};
use crate::window::Window;

/// The shortest frame while the display does not set the pace. Two frames to a tick keep the picture
/// within half a tick of the match.
const MIN_UNSYNCED_FRAME: Duration = Duration::from_micros(1_000_000 / 120);

/// What runs in a window.
pub trait Handler {
    fn handle_event(&mut self, window: &mut Window, event: Event);

    /// Updates and draws one frame.
    fn run_frame(&mut self, window: &mut Window);
}

#[derive(Debug, thiserror::Error)]
#[error("cannot open a window: there is no display, or it has no OpenGL")]
pub struct NoDisplay;

/// Opens a window, whose size is in points, and runs a handler in it. On a desktop this returns when the
/// window is closed. In a web page it returns at once, and the browser runs the frames.
pub fn open<H: Handler + 'static>(
    size: UVec2,
    create_handler: impl FnOnce(&mut Window) -> H + 'static,
) -> Result<(), NoDisplay> {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    // A panic is miniquad's only way to say that there is no display, or no OpenGL on it. So a panic
    // before the window has opened is not reported, and becomes an error.
    let report_panic = Arc::new(panic::take_hook());
    let report_early_panic = report_panic.clone();
    panic::set_hook(Box::new(move |panic| {
        // In a build that cannot catch the panic, its report is all that the user will get.
        if cfg!(panic = "abort") {
            report_early_panic(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        miniquad::start(configuration(size), move || {
            HAS_OPENED.store(true, Ordering::Relaxed);
            panic::set_hook(Box::new(move |panic| report_panic(panic)));
            let mut window = Window::attach(size);
            let handler = create_handler(&mut window);
            Box::new(EventLoop {
                handler,
                window,
                keyboard: Keyboard::default(),
                frame_start: None,
            })
        });
    }));
    match outcome {
        Ok(()) => Ok(()),
        Err(payload) if HAS_OPENED.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(_) => Err(NoDisplay),
    }
}

fn configuration(size: UVec2) -> Conf {
    let refreshes_per_frame = if Native::can_wait_for_display() { 1 } else { 0 };
    Conf {
        window_title: Native::initial_title(),
        window_width: size.x as i32,
        window_height: size.y as i32,
        high_dpi: true,
        #[cfg(not(target_family = "wasm"))]
        icon: Some(crate::icon::load()),
        platform: Platform {
            linux_wm_class: "passframe",
            // WebGL 1 has only 16-bit indices.
            webgl_version: WebGLVersion::WebGL2,
            swap_interval: Some(refreshes_per_frame),
            ..Platform::default()
        },
        ..Conf::default()
    }
}

struct EventLoop<H> {
    handler: H,
    window: Window,
    keyboard: Keyboard,
    /// When the last frame that was not paced by the display began.
    frame_start: Option<Instant>,
}

impl<H: Handler> EventLoop<H> {
    fn send(&mut self, event: Event) {
        self.handler.handle_event(&mut self.window, event);
    }

    fn report_key(&mut self, report: KeyReport) {
        if let Some(report) = self.window.system.replace_key(report) {
            self.send_key(report);
        }
    }

    fn send_key(&mut self, KeyReport { key, is_down, modifiers }: KeyReport) {
        for event in self.keyboard.correct(key, is_down, modifiers) {
            if event.is_down && !event.is_repeat {
                // No system event tells of a switch of layout, which is usually made with keys.
                self.refresh_layout();
            }
            // Cmd+Q belongs to an application's menu, which this window lacks.
            let is_cmd_q = cfg!(target_os = "macos")
                && event.is_down
                && event.is_shortcut()
                && self.window.layout.shortcut_key(key) == KeyCode::Q;
            self.send(if is_cmd_q { Event::CloseRequested } else { Event::Key(event) });
        }
    }

    fn send_waiting_keys(&mut self) {
        while let Some(report) = self.window.system.poll_key() {
            self.send_key(report);
        }
    }

    fn refresh_layout(&mut self) {
        self.window.layout = self.window.system.keyboard_layout();
    }

    /// Keeps the loop from spinning when nothing else makes it wait.
    fn limit_frame_rate(&mut self) {
        let is_minimized = self.window.size().max_element() <= 1.0;
        let is_paced = Native::can_wait_for_display() && !is_minimized;
        if is_paced || cfg!(target_family = "wasm") {
            return;
        }
        if let Some(start) = self.frame_start {
            std::thread::sleep(MIN_UNSYNCED_FRAME.saturating_sub(start.elapsed()));
        }
        self.frame_start = Some(Instant::now());
    }
}

impl<H: Handler> EventHandler for EventLoop<H> {
    fn update(&mut self) {
        self.limit_frame_rate();
        self.send_waiting_keys();
        // A page's script may learn of a key's label at any time.
        if cfg!(target_family = "wasm") {
            self.refresh_layout();
        }
    }

    fn draw(&mut self) {
        self.handler.run_frame(&mut self.window);
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, _: bool) {
        self.report_key(KeyReport { key, is_down: true, modifiers });
    }

    fn key_up_event(&mut self, key: KeyCode, modifiers: KeyMods) {
        self.report_key(KeyReport { key, is_down: false, modifiers });
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.send(Event::Character(character));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.send(Event::MouseMotion(vec2(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.send(Event::MouseWheel { notches: y.clamp(-1.0, 1.0) });
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.send(Event::MouseDown(button, vec2(x, y)));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.send(Event::MouseUp(button, vec2(x, y)));
    }

    /// miniquad also calls this when the window loses the focus.
    fn window_minimized_event(&mut self) {
        self.send_waiting_keys();
        self.keyboard.release_all();
        self.send(Event::FocusLost);
    }

    /// miniquad also calls this when the window gains the focus.
    fn window_restored_event(&mut self) {
        self.refresh_layout();
    }

    fn quit_requested_event(&mut self) {
        miniquad::window::cancel_quit();
        self.send(Event::CloseRequested);
    }
}

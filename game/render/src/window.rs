//! Opens the game's window, with an OpenGL context in it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use miniquad::EventHandler;
use miniquad::conf::{Conf, Platform};

use crate::error::{Error, Result};
use crate::gpu::Gpu;

/// Opens a window and runs its event loop. Returns when the window is closed.
pub fn open(
    [width, height]: [i32; 2],
    fullscreen: bool,
    create_handler: impl FnOnce(Gpu) -> Box<dyn EventHandler> + 'static,
) -> Result {
    static HAS_OPENED: AtomicBool = AtomicBool::new(false);
    let conf = Conf {
        window_title: "Passframe".into(),
        window_width: width,
        window_height: height,
        high_dpi: true,
        fullscreen,
        icon: None,
        platform: Platform { linux_wm_class: "passframe", ..Platform::default() },
        ..Conf::default()
    };

    // A panic is miniquad's only way to say that there is no display, or no OpenGL on it. So a panic
    // before the window has opened is not printed, and becomes an error.
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if HAS_OPENED.load(Ordering::Relaxed) {
            previous_hook(info);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        miniquad::start(conf, || {
            let gpu = Gpu::for_window();
            HAS_OPENED.store(true, Ordering::Relaxed);
            create_handler(gpu)
        });
    }));
    match outcome {
        Ok(()) => Ok(()),
        Err(payload) if HAS_OPENED.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(_) => Err(Error::NoDisplay),
    }
}

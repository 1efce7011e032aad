//! Opening a window with OpenGL in it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use miniquad::EventHandler;
use miniquad::conf::{Conf, Platform};

use crate::Gpu;
use crate::error::{Error, Result};

/// Returns when the window is closed.
pub fn open(
    size: [i32; 2],
    fullscreen: bool,
    start: impl FnOnce(Gpu) -> Box<dyn EventHandler> + 'static,
) -> Result {
    static OPEN: AtomicBool = AtomicBool::new(false);
    let conf = Conf {
        window_title: "Passframe".into(),
        window_width: size[0],
        window_height: size[1],
        high_dpi: true,
        fullscreen,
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
            let gpu = Gpu::in_window();
            OPEN.store(true, Ordering::Relaxed);
            start(gpu)
        });
    }));
    match played {
        Err(panic) if OPEN.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(_) => Err(Error::NoDisplay),
        Ok(()) => Ok(()),
    }
}

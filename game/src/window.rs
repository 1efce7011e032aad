//! Getting at the GPU, with a window or without one.

use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use miniquad::EventHandler;
use miniquad::conf::{Conf, Platform};

use crate::draw::Gpu;
use crate::failure::{Failure, Outcome};

/// Returns when the window is closed, or with false if none can be opened.
pub(crate) fn open(
    size: [i32; 2],
    fullscreen: bool,
    start: impl FnOnce(Gpu) -> Box<dyn EventHandler> + 'static,
) -> bool {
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
        _ => played.is_ok(),
    }
}

pub(crate) fn no_display() -> Failure {
    Failure::Call(
        "cannot open a window: there is no display, or it has no OpenGL\n\
         The other commands work without one; see `passframe --help`."
            .into(),
    )
}

pub(crate) const NO_OPENGL: &str = "there is no OpenGL\n\
    With no display it needs Mesa's EGL, which on Debian is libegl1 and libgl1-mesa-dri.";

/// Runs a command's last step on a GPU that draws only to images, if there is one. Where that takes
/// a window, the process ends with the step, since on some systems a window's loop never returns.
pub(crate) fn offscreen(step: impl FnOnce(&mut Gpu) -> Outcome + 'static) -> Option<Outcome> {
    if let Some(mut gpu) = Gpu::without_window() {
        return Some(step(&mut gpu));
    }
    open([64, 64], false, |mut gpu| {
        let code = step(&mut gpu).map_or_else(Failure::report, |()| ExitCode::SUCCESS);
        std::process::exit(
            (0..=2).find(|&number| ExitCode::from(number) == code).map_or(2, i32::from),
        )
    });
    None
}

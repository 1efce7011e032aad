//! Drawing to images, for the commands that need no display.

use passframe_render::{Gpu, window};

use crate::failure::Result;

pub(crate) const NO_OPENGL: &str = "there is no OpenGL\n\
    With no display it needs Mesa's EGL, which on Debian is libegl1 and libgl1-mesa-dri.";

/// Runs a command's last step on a GPU that draws only to images. Returns `None` if there is no GPU.
///
/// Some systems give a GPU only with a window. There the process ends with the step, because a
/// window's event loop may never return.
pub(crate) fn run(step: impl FnOnce(&mut Gpu) -> Result + 'static) -> Option<Result> {
    if let Some(mut gpu) = Gpu::headless() {
        return Some(step(&mut gpu));
    }
    _ = window::open([64, 64], false, |mut gpu| {
        let Err(failure) = step(&mut gpu) else { std::process::exit(0) };
        let code = failure.exit_code();
        failure.report();
        std::process::exit(code.into())
    });
    None
}

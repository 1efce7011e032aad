//! Offscreen rendering, for the commands that draw images with no display.

use std::process;

use glam::UVec2;
use passframe_render::Gpu;
use passframe_window::{Event, Handler, Window};

use crate::failure::{Failure, Result};

/// The explanation for a machine that cannot draw.
pub(crate) const NO_OPENGL_MESSAGE: &str = "there is no OpenGL\n\
    With no display it needs Mesa's EGL, which on Debian is libegl1 and libgl1-mesa-dri.";

/// The size in pixels of a window that is opened only for its OpenGL context.
const CONTEXT_WINDOW_SIZE: UVec2 = UVec2::splat(64);

/// Runs `draw` as [`try_run`] does, and fails if there is no GPU.
pub(crate) fn run(draw: impl FnOnce(&mut Gpu) -> Result + 'static) -> Result {
    match try_run(draw) {
        Some(result) => result,
        None => Err(Failure::Request(format!("cannot draw: {NO_OPENGL_MESSAGE}"))),
    }
}

/// Runs `draw` on a GPU that draws only to images. Returns `None` if there is no GPU.
///
/// `draw` must be the command's last step. Some systems give a GPU only with a window, and there the
/// process exits after `draw`, because a window's event loop may never return.
pub(crate) fn try_run(draw: impl FnOnce(&mut Gpu) -> Result + 'static) -> Option<Result> {
    if let Some(mut gpu) = Gpu::headless() {
        return Some(draw(&mut gpu));
    }
    // The callback exits the process, so this returns only if no window can be opened.
    _ = passframe_window::open(CONTEXT_WINDOW_SIZE, |_| -> NoHandler {
        let Err(failure) = draw(&mut Gpu::for_window()) else { process::exit(0) };
        let exit_code = failure.exit_code();
        failure.report();
        process::exit(exit_code.into())
    });
    None
}

/// The handler of a window that never runs a frame.
enum NoHandler {}

impl Handler for NoHandler {
    fn handle_event(&mut self, _: &mut Window, _: Event) {}

    fn run_frame(&mut self, _: &mut Window) {}
}

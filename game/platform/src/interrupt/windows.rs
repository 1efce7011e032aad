//! Listening for the console's Ctrl+C, Ctrl+Break, close, logoff and shutdown events on Windows.
//!
//! Windows ends a process as soon as its handler returns from one of the last three. Tokio's handler
//! does not return from those, which leaves the five seconds that Windows allows.

use std::{io, process, thread};

use tokio::signal::windows;

/// The exit code of a process that Ctrl+C has ended.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

/// Any of the console's events. Each ends the program in the same way, so they need not be told apart.
#[derive(Clone, Copy)]
pub(super) struct Signal;

/// Calls `handler` for each event, on a thread of its own.
pub(super) fn install_handler(handler: fn(Signal)) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // A listener can only be made inside a runtime's context.
    let context = runtime.enter();
    let mut ctrl_c = windows::ctrl_c()?;
    let mut ctrl_break = windows::ctrl_break()?;
    let mut close = windows::ctrl_close()?;
    let mut logoff = windows::ctrl_logoff()?;
    let mut shutdown = windows::ctrl_shutdown()?;
    drop(context);
    thread::Builder::new().name("signals".into()).spawn(move || {
        runtime.block_on(async {
            loop {
                tokio::select! {
                    _ = ctrl_c.recv() => {}
                    _ = ctrl_break.recv() => {}
                    _ = close.recv() => {}
                    _ = logoff.recv() => {}
                    _ = shutdown.recv() => {}
                }
                handler(Signal);
            }
        })
    })?;
    Ok(())
}

/// Ends the process with the exit code that Ctrl+C would have given it.
pub(super) fn exit_by_signal(_: Signal) -> ! {
    process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
}

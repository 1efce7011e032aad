//! The console's Ctrl+C, Ctrl+Break, close, logoff and shutdown events.
//!
//! Windows ends a process as soon as its handler returns from one of the last three. Tokio's handler
//! does not return from those, which leaves the five seconds that Windows allows.

use std::{io, process, thread};

use tokio::signal::windows;

/// The exit code of a process that Ctrl+C has ended.
const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;

/// Every event ends the program in the same way.
#[derive(Clone, Copy)]
pub(super) struct Signal;

/// Calls `receive` for each event, on a thread of its own.
pub(super) fn listen(receive: fn(Signal)) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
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
                receive(Signal);
            }
        })
    })?;
    Ok(())
}

pub(super) fn end_by(_: Signal) -> ! {
    process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
}

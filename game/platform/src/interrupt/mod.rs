//! Turning Ctrl+C, `kill` and a closed terminal into a request to stop, which leaves time to save.
//!
//! A command with something to lose calls [`listen`], and then checks [`is_requested`] on each tick.
//! Any other command is ended at once, as usual. `main` calls [`finish`] last.
//!
//! `system` is the part that differs between `unix.rs` and `windows.rs`.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::sync::{Once, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use system::Signal;

use crate::console::eprint_line;

/// How long saving may take. A program that is still running after this is stuck, and is ended.
const GRACE_PERIOD: Duration = Duration::from_secs(10);
/// Signals this close together are one request: a closing terminal and `timeout` each send two.
const DEBOUNCE: Duration = Duration::from_millis(500);

/// The first signal that has come, and when it came.
static FIRST_SIGNAL: OnceLock<(Signal, Instant)> = OnceLock::new();

/// Installs the signal handler. From then on, the first signal only sets [`is_requested`], and a second
/// ends the program at once.
pub fn listen() {
    static INSTALL_ONCE: Once = Once::new();
    INSTALL_ONCE.call_once(|| {
        if let Err(error) = system::install_handler(handle_signal) {
            eprint_line(format_args!("warning: Ctrl+C will not save anything: {error}"));
        }
    });
}

/// Whether a signal has asked the program to stop.
pub fn is_requested() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// If a signal has come, ends the program as that signal would have. A shell needs to see that to
/// stop the loop or script that ran the command.
pub fn finish() {
    if let Some(&(signal, _)) = FIRST_SIGNAL.get() {
        system::exit_by_signal(signal);
    }
}

/// Handles a signal, on the listening thread. The first signal starts the grace period, and a later one
/// ends the program. Nothing is printed, since a blocked terminal may be what the program is stuck on.
fn handle_signal(signal: Signal) {
    match FIRST_SIGNAL.get() {
        Some((_, received_at)) if received_at.elapsed() < DEBOUNCE => {}
        Some(_) => system::exit_by_signal(signal),
        None => {
            _ = FIRST_SIGNAL.set((signal, Instant::now()));
            thread::spawn(move || {
                thread::sleep(GRACE_PERIOD);
                system::exit_by_signal(signal)
            });
        }
    }
}

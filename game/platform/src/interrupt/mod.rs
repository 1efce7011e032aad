//! Ctrl+C, `kill` and a closed terminal, as a request to stop that leaves time to save.
//!
//! A command with something to lose calls [`listen`], and then checks [`is_requested`] on each tick.
//! Any other command is ended at once, as usual. `main` calls [`finish`] last.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::sync::{Once, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use system::Signal;

use crate::console::eprint_line;

/// How long saving may take. A program that is still running after this is stuck, and is ended.
const GRACE: Duration = Duration::from_secs(10);
/// Signals this close together are one request: a closing terminal and `timeout` each send two.
const ECHO: Duration = Duration::from_millis(500);

/// The first signal, and when it came.
static REQUEST: OnceLock<(Signal, Instant)> = OnceLock::new();

/// From now on, the first signal only sets [`is_requested`]. A second ends the program at once.
pub fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        if let Err(error) = system::listen(receive) {
            eprint_line(format_args!("warning: Ctrl+C will not save anything: {error}"));
        }
    });
}

pub fn is_requested() -> bool {
    REQUEST.get().is_some()
}

/// If a signal has come, ends the program as that signal would have. A shell needs to see that to
/// stop the loop or script that ran the command.
pub fn finish() {
    if let Some(&(signal, _)) = REQUEST.get() {
        system::end_by(signal);
    }
}

/// Runs on the listening thread. It prints nothing, since a blocked terminal may be what is stuck.
fn receive(signal: Signal) {
    match REQUEST.get() {
        Some((_, first)) if first.elapsed() < ECHO => {}
        Some(_) => system::end_by(signal),
        None => {
            _ = REQUEST.set((signal, Instant::now()));
            thread::spawn(move || {
                thread::sleep(GRACE);
                system::end_by(signal)
            });
        }
    }
}

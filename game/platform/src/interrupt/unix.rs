//! SIGINT, SIGTERM and SIGHUP.

use std::{fs, io, process, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

pub(super) type Signal = std::ffi::c_int;

/// Calls `receive` for each signal, on a thread of its own.
pub(super) fn listen(receive: fn(Signal)) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    // A host that was started by `nohup` must outlive its terminal.
    if !is_ignored(SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in &mut signals {
            receive(signal);
        }
    })?;
    Ok(())
}

pub(super) fn end_by(signal: Signal) -> ! {
    _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}

/// Whether the parent process has set a signal to be ignored. Only Linux tells that to safe code.
fn is_ignored(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = digits.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

//! Listening for SIGINT, SIGTERM and SIGHUP on Unix.

use std::{fs, io, process, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// A shell reports a process that a signal has ended as this exit code, plus the signal's number.
const SIGNAL_EXIT_CODE_BASE: i32 = 128;

pub(super) type Signal = std::ffi::c_int;

/// Calls `handler` for each signal, on a thread of its own.
pub(super) fn install_handler(handler: fn(Signal)) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    // A host that was started by `nohup` must outlive its terminal.
    if !is_ignored(SIGHUP) {
        signals.add_signal(SIGHUP)?;
    }
    thread::Builder::new().name("signals".into()).spawn(move || {
        for signal in &mut signals {
            handler(signal);
        }
    })?;
    Ok(())
}

/// Ends the process as the signal's default action would.
pub(super) fn exit_by_signal(signal: Signal) -> ! {
    _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(SIGNAL_EXIT_CODE_BASE + signal)
}

/// Whether the parent process has set a signal to be ignored. Safe code can find that out only on
/// Linux, so the answer is false elsewhere.
fn is_ignored(signal: Signal) -> bool {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    // The line is a hexadecimal mask, whose lowest bit is signal 1.
    let digits = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = digits.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
}

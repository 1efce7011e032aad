//! Leaving a log of a crash, and telling the user where it is.

use std::backtrace::Backtrace;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{env, panic};

use crate::console::eprint_line;
use crate::disk::DISK;
use crate::{clock, desktop};

static LOG_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Reports every panic from now on. On Windows it also reports a fault outside Rust, such as in a
/// graphics driver, which would otherwise close the window without a word.
pub fn report_to(log_folder: PathBuf) {
    _ = LOG_FOLDER.set(log_folder);
    panic::set_hook(Box::new(|panic| report(&panic.to_string())));
    #[cfg(windows)]
    exceptions::listen();
}

fn report(cause: &str) {
    // A log is for sharing, so it leaves out the other arguments, which may hold an invite.
    let command = env::args_os().nth(1).unwrap_or_default();
    let log = format!(
        "Passframe {} on {} ({})\nCommand: {command:?}\n\n{cause}\n\n{}",
        env!("CARGO_PKG_VERSION"),
        env::consts::OS,
        env::consts::ARCH,
        Backtrace::force_capture(),
    );
    let advice = match save(&log) {
        Some(path) => format!("Please send this log with a bug report:\n{}", path.display()),
        None => format!("Its log could not be saved. Please send this with a bug report:\n{log}"),
    };
    let message = format!("Passframe has crashed. This is a bug in Passframe. {advice}");
    eprint_line(format_args!("{cause}\n\n{message}"));
    desktop::alert(&message);
}

/// Saves a log in the player's folder, or else among the system's temporary files.
fn save(log: &str) -> Option<PathBuf> {
    let time = clock::file_timestamp();
    for folder in [LOG_FOLDER.get()?, &env::temp_dir()] {
        _ = DISK.create_folder(folder);
        let path_for = |number| folder.join(format!("passframe crash {time} ({number}).txt"));
        if let Ok(path) = DISK.save_numbered(path_for, log.as_bytes()) {
            return Some(path);
        }
    }
    None
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "calls to the system cannot be checked")]
mod exceptions {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        EXCEPTION_EXECUTE_HANDLER, EXCEPTION_POINTERS, SetUnhandledExceptionFilter,
    };

    pub(super) fn listen() {
        // SAFETY: the filter is a function, so it lasts as long as the process.
        unsafe { SetUnhandledExceptionFilter(Some(report_exception)) };
    }

    unsafe extern "system" fn report_exception(pointers: *const EXCEPTION_POINTERS) -> i32 {
        // SAFETY: Windows passes valid pointers to a filter.
        let record = unsafe { &*(*pointers).ExceptionRecord };
        let code = record.ExceptionCode;
        crate::crash::report(&format!("exception {code:#x} at {:?}", record.ExceptionAddress));
        // This answer ends the process.
        EXCEPTION_EXECUTE_HANDLER
    }
}

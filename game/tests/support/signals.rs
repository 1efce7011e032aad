//! Sends Unix signals to a process that a test has started.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::ChildGuard;

/// The signals of Ctrl+C, `kill` and a closed terminal.
pub(crate) const TERMINATION_SIGNALS: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// Lets programs that are started after this call receive SIGHUP, even if the tests run under
/// `nohup`. A child inherits an ignored signal, but starts with the default for a handled one.
pub(crate) fn stop_ignoring_sighup() {
    signal_hook::flag::register(SIGHUP, Arc::default()).unwrap();
}

impl ChildGuard {
    pub(crate) fn send_signal(&self, signal: i32) {
        let script = format!("kill -{signal} {}", self.child.id());
        let status = Command::new("sh").args(["-c", &script]).status().unwrap();
        assert!(status.success(), "{script}");
    }

    /// Waits for the process to end, which must be by this signal and not with an exit code.
    #[track_caller]
    pub(crate) fn assert_ends_by_signal(&mut self, signal: i32) {
        assert_eq!(self.child.wait().unwrap().signal(), Some(signal));
    }
}

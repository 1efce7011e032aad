//! The `passframe` command: the game, and the tools for those who write movesets.
//!
//! `commands` parses the command line and runs each command. A command loads its inputs through
//! `lookup`, writes files through `output`, and stops early with a `failure`. `frame_data` formats
//! frame data, `offscreen` draws with no display, `json` prints results for `--json`, and `host` opens
//! other programs for the game's menus.

mod commands;
mod failure;
mod frame_data;
mod host;
mod json;
mod lookup;
mod offscreen;
mod output;
mod workers;

use std::process::ExitCode;

use clap::Parser;
use passframe_platform::{Folders, crash, desktop, interrupt};

fn main() -> ExitCode {
    desktop::detect_launch();
    crash::report_to(Folders::find().crashes);
    let exit_code = match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    };
    // If a signal stopped the command, the process ends here by that signal.
    interrupt::finish();
    exit_code
}

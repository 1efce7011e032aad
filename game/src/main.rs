//! The `passframe` command: the game, and the tools for those who write movesets.
//!
//! `commands` parses the command line and runs each command. A command loads its inputs through
//! `lookup`, writes files through `output`, and stops early with a `failure`. `frame_data` formats
//! frame data, `offscreen` draws with no display, and `json` prints results for `--json`.

mod commands;
mod failure;
mod frame_data;
mod json;
mod lookup;
mod offscreen;
mod output;

use std::process::ExitCode;

use clap::Parser;
use passframe_platform::interrupt;

fn main() -> ExitCode {
    let exit_code = match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    };
    // If a signal stopped the command, the process ends here by that signal.
    interrupt::finish();
    exit_code
}

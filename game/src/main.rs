//! The `passframe` command: the game, and the tools for those who write movesets.

mod commands;
mod failure;
mod frames;
mod lookup;
mod offscreen;
mod output;

use std::process::ExitCode;

use clap::Parser;
use passframe_platform::interrupt;

fn main() -> ExitCode {
    let code = match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    };
    interrupt::finish();
    code
}

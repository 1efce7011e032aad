//! The `passframe` command: the game, and the tools for those who write movesets.

mod capture;
mod commands;
mod draw;
mod failure;
mod frames;
mod load;
mod lsp;
mod play;
mod sound;
mod window;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

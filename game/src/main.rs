//! The `passframe` command: the game, and the tools for those who write movesets.

mod bout;
mod capture;
mod commands;
mod content;
mod disk;
mod draw;
mod failure;
mod fair;
mod frames;
mod input;
mod interrupt;
mod load;
mod logs;
mod lsp;
mod online;
mod output;
mod profile;
mod replay;
mod screens;
mod settings;
mod sound;
mod toml;
mod training;
mod watch;
mod window;
mod workshop;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let code = match commands::Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    };
    interrupt::finish();
    code
}

//! The command line. Doc comments here are the `--help`.

mod build;
mod held;
mod play;
mod trace;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use passframe_runtime::{Kind, Program};

use crate::failure::{Failure, Outcome, count, tell};
use crate::load::{load, load_stage, names_a_stage};

/// A platform brawler whose fighters are written in a moveset language.
///
/// With no command, it starts a match for two on one keyboard.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

const AFTER_HELP: &str = "\
A PATH is a .moves file, a folder of them, a built package, or the name of a
bundled moveset: mallet, or std for the standard library.

Exit codes: 0 if all is well or there are only warnings, 1 if the moveset or the
stage is at fault, and 2 if the call is wrong.";

#[derive(Subcommand)]
enum Command {
    /// Fight a match for two on one keyboard
    #[command(after_help = play::AFTER_HELP)]
    Play(play::Play),

    /// Report every mistake in a moveset or a stage
    #[command(
        after_help = "Examples:\n  passframe check my_fighter/\n  passframe check my_stage.tmx"
    )]
    Check {
        /// A moveset, as for the other commands, or a stage: a .tmx file or a bundled stage's name
        path: PathBuf,
    },

    /// Compile a moveset into one package file, to share
    ///
    /// The same source gives the same bytes on every machine.
    #[command(after_help = "Example:\n  passframe build my_fighter/ -o my_fighter.pfpack")]
    Build(build::Build),

    /// List what a moveset compiles to, with the frame of each event
    ///
    /// The listing has no line numbers or addresses, so it changes only where the moveset does.
    /// Keep it beside the source and compare it to see what an edit did.
    #[command(after_help = DISASM_HELP)]
    Disasm(Target),

    /// Run one move, alone on a flat floor, and print what happens on each tick
    #[command(after_help = trace::AFTER_HELP)]
    Trace(trace::Trace),
}

const DISASM_HELP: &str = "\
The first column has the frames on which an event can run:
  5          frame 5
  5-9        any frame from 5 to 9
  5,9..21    every fourth frame from 5 to 21
  5,9..      every fourth frame from 5 on
  5+         frame 5 or later; only the match can tell

Example:
  passframe disasm mallet > mallet.txt";

#[derive(Args)]
struct Target {
    /// A .moves file, a folder of them, a built package, or a bundled moveset's name
    path: PathBuf,
}

impl Cli {
    pub(crate) fn run(self) -> Outcome {
        match self.command.unwrap_or_else(|| Command::Play(play::Play::default())) {
            Command::Play(play) => play.run(),
            Command::Check { path } => check(&path),
            Command::Build(build) => build.run(),
            Command::Disasm(target) => {
                let listing = passframe_compiler::listing(&load(&target.path)?.package);
                Ok(std::io::stdout().write_all(listing.as_bytes())?)
            }
            Command::Trace(trace) => trace.run(),
        }
    }
}

fn check(path: &Path) -> Outcome {
    let warnings = if names_a_stage(path) { load_stage(path)?.1 } else { load(path)?.warnings };
    let warnings = (warnings > 0).then(|| format!(", and {}", count(warnings, "warning")));
    tell(format_args!("{} has no errors{}", path.display(), warnings.unwrap_or_default()));
    Ok(())
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// The entity of a package that `--entity` names.
fn entity_named(program: &Program, package: usize, name: &str) -> Outcome<Kind> {
    program.kinds(package).find(|&kind| program.kind_name(kind) == name).ok_or_else(|| {
        let known = quoted(program.kinds(package).map(|kind| program.kind_name(kind)));
        let known = if known.is_empty() { "none".into() } else { known };
        Failure::Call(format!("the moveset has no entity `{name}`; it has {known}"))
    })
}

/// Of several entities that would do, the one that is not just a base or a spawn of another.
fn main_entity(program: &Program, mut kinds: Vec<Kind>) -> Outcome<Kind> {
    let serves: [fn(&Program, Kind, Kind) -> bool; 2] = [Program::spawns, Program::is_a];
    for serves in serves {
        let is_main = |kind: &Kind| {
            kinds.iter().all(|&other| other == *kind || !serves(program, other, *kind))
        };
        let main: Vec<_> = kinds.iter().copied().filter(is_main).collect();
        if !main.is_empty() {
            kinds = main;
        }
    }
    match kinds[..] {
        [only] => Ok(only),
        _ => {
            let names = quoted(kinds.iter().map(|&kind| program.kind_name(kind)));
            Err(Failure::Call(format!("choose one of {names} with --entity")))
        }
    }
}

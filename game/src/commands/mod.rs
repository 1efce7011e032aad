//! The command line. Doc comments here are the `--help`.

mod balance;
mod build;
mod check;
mod fmt;
mod frames;
mod headless;
mod held;
mod json_reporter;
mod judge;
mod list;
mod lut;
mod new;
mod online;
mod picture_flags;
mod play;
mod render;
mod replay;
mod sim;
mod test;
mod trace;
mod workshop;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand};
use passframe_client::screens::TitleScreen;
use passframe_platform::DISK;
use passframe_session::load::{choose_fighter, find_entity_with_move};

use crate::failure::{Failure, Result};
use crate::lookup::loader;

/// A platform brawler whose fighters are written in a moveset language.
///
/// With no command, it opens the game at its title.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    window: play::WindowOptions,
}

const AFTER_HELP: &str = "\
A PATH is a .moves file, a folder of them, a built package, or the name of a
bundled moveset: mallet, thistle, cairn, wick, pavise, adventure for what the
levels have in them, or std for the standard library.

Exit codes: 0 if all is well or there are only warnings, 1 if the moveset or the
stage is at fault, and 2 if the call is wrong or cannot be carried out.";

#[derive(Subcommand)]
enum Command {
    /// Go straight to a match for two, or to training
    #[command(after_help = play::AFTER_HELP)]
    Play(play::Play),

    /// Open an online lobby, and print an invite to it
    #[command(after_help = online::HOST_HELP)]
    Host(online::Host),

    /// Join an online lobby by its invite
    #[command(after_help = online::JOIN_HELP)]
    Join(online::Join),

    /// Watch a recorded match, or check that it still plays the same
    #[command(after_help = "Example:\n  passframe replay final.pfreplay --verify")]
    Replay(replay::Watch),

    /// Name the fighters and stages, and the folders that the game uses
    List(list::List),

    /// Play one match between CPUs, with no display
    #[command(after_help = sim::AFTER_HELP)]
    Sim(sim::Sim),

    /// Play every fighter against every other, and report wins and the use of moves
    #[command(after_help = balance::AFTER_HELP)]
    Balance(balance::Balance),

    /// Start a fighter of your own, with a few moves and a test
    #[command(after_help = "Example:\n  passframe new iron_monk")]
    New(new::New),

    /// See a moveset's moves change as you save, and edit its rigs, animations and particles
    #[command(after_help = workshop::AFTER_HELP)]
    Workshop(workshop::Open),

    /// Report every mistake in a moveset or a stage
    #[command(after_help = check::AFTER_HELP)]
    Check(check::Check),

    /// Explain an error or a warning, with an example
    #[command(after_help = "Examples:\n  passframe explain E301\n  passframe explain late_at")]
    Explain {
        /// Its code, or a warning's name
        code: String,
    },

    /// Lay a moveset's source out in the one style
    #[command(
        after_help = "Examples:\n  passframe fmt my_fighter/\n  passframe fmt my_fighter/ --check"
    )]
    Fmt(fmt::Fmt),

    /// Run a moveset's tests, and compare it with its snapshots
    #[command(after_help = test::AFTER_HELP)]
    Test(test::Test),

    /// Work out a fighter's frame data, by playing each of its moves
    #[command(after_help = frames::AFTER_HELP)]
    Frames(frames::Frames),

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

    /// Draw a move as a GIF or a contact sheet, with no display
    #[command(after_help = render::AFTER_HELP)]
    Render(Box<render::Render>),

    /// Write the neutral colour table, to edit into a grade
    #[command(after_help = "Example:\n  passframe lut -o my_fighter/rage.lut.png")]
    Lut(lut::Lut),

    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  passframe completions bash > ~/.local/share/bash-completion/completions/passframe"
    )]
    Completions { shell: clap_complete::Shell },

    /// Serve a text editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors add this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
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
    pub(crate) fn run(self) -> Result {
        let Some(command) = self.command else {
            return self.window.open(|game| Ok(Box::new(TitleScreen::new(game)?)));
        };
        match command {
            Command::Play(play) => play.run(),
            Command::Host(host) => host.run(),
            Command::Join(join) => join.run(),
            Command::Replay(watch) => watch.run(),
            Command::List(list) => list.run(),
            Command::Sim(sim) => sim.run(),
            Command::Balance(balance) => balance.run(),
            Command::New(new) => new.run(),
            Command::Workshop(open) => open.run(),
            Command::Check(check) => check.run(),
            Command::Explain { code } => explain(&code),
            Command::Fmt(fmt) => fmt.run(),
            Command::Test(test) => test.run(),
            Command::Frames(frames) => frames.run(),
            Command::Build(build) => build.run(),
            Command::Disasm(target) => {
                Ok(std::io::stdout().write_all(loader().listing(&target.path)?.as_bytes())?)
            }
            Command::Trace(trace) => trace.run(),
            Command::Render(render) => render.run(),
            Command::Lut(lut) => lut.run(),
            Command::Completions { shell } => {
                // It would panic if it wrote to a closed pipe itself.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "passframe", &mut script);
                Ok(std::io::stdout().write_all(&script)?)
            }
            Command::Lsp { .. } => serve_editor(),
        }
    }
}

fn explain(code: &str) -> Result {
    let page = passframe_compiler::explain(code).ok_or_else(|| {
        Failure::Call(format!(
            "there is no code `{code}`; give one as a message shows it, such as E301"
        ))
    })?;
    let mut in_example = false;
    for line in page.lines() {
        match line.starts_with("```") {
            true => in_example ^= true,
            false => writeln!(std::io::stdout(), "{}{line}", if in_example { "  " } else { "" })?,
        }
    }
    Ok(())
}

fn serve_editor() -> Result {
    let host = passframe_lsp::ServerConfig {
        library: &passframe_session::load::LIBRARY,
        read_moveset: |folder| {
            Some(passframe_session::load::Source::read(DISK, folder).ok()?.moveset)
        },
    };
    Ok(passframe_lsp::serve(host)?)
}

//! The command line: its commands, their arguments, and what each does.
//!
//! Doc comments on the fields and variants of clap's types are the text of `--help`, which is read by
//! people who know no Rust. The names of those fields and variants are the released flags and commands.
//!
//! Each command has a module of its name, except that `online` has `host` and `join`, and the
//! smallest commands are in this file. The commands share `args`, `match_summary`,
//! `mode_limits` and `new_folder`.

mod args;
mod balance;
mod build;
mod check;
mod combos;
mod fmt;
mod frames;
mod import;
mod list;
mod lut;
mod match_summary;
mod mode_limits;
mod new;
mod new_folder;
mod online;
mod play;
mod render;
mod replay;
mod sim;
mod test;
mod trace;
mod workshop;

use std::io::{self, Write};
use std::path::Path;

use args::{MovesetArg, WindowArgs};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use passframe_client::screens::TitleScreen;
use passframe_lsp::ServerConfig;
use passframe_platform::DISK;
use passframe_session::load::{LIBRARY, Source, load_bundled_imports, load_imports};

use crate::failure::{Failure, Result};
use crate::lookup::loader;

const AFTER_HELP: &str = "\
A PATH is a .moves file, a folder of them, a built package, or the name of a
bundled moveset: mallet, thistle, cairn, wick, pavise, adventure (the enemies
and objects of the levels) or std (the standard library).

Exit codes: 0 for success, even with warnings; 1 if the moveset or the stage has
an error; 2 if the command line is wrong or cannot be carried out.";

const DISASM_HELP: &str = "\
The first column has the frames on which an event can run:
  5          frame 5
  5-9        any frame from 5 to 9
  5,9..21    every fourth frame from 5 to 21
  5,9..      every fourth frame from 5 on
  5+         frame 5 or later, depending on what happens in the match

Example:
  passframe disasm mallet > mallet.txt";

const COMPLETIONS_HELP: &str = "\
Example:
  passframe completions bash > ~/.local/share/bash-completion/completions/passframe";

/// A platform brawler whose fighters are written in a moveset language.
///
/// With no command, Passframe opens the game at the title screen.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    window: WindowArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Skip the menus and start a match, a level or training
    #[command(after_help = play::AFTER_HELP)]
    Play(play::PlayArgs),

    /// Host an online lobby, and print an invite for your friends
    #[command(after_help = online::HOST_HELP)]
    Host(online::HostArgs),

    /// Join an online lobby with an invite
    #[command(after_help = online::JOIN_HELP)]
    Join(online::JoinArgs),

    /// Watch a replay, or verify that a replay still plays the same
    #[command(after_help = "Example:\n  passframe replay final.pfreplay --verify")]
    Replay(replay::ReplayArgs),

    /// List the fighters, stages and levels, and the folders that the game uses
    List(list::ListArgs),

    /// Simulate one match between CPUs, with no window
    #[command(after_help = sim::AFTER_HELP)]
    Sim(sim::SimArgs),

    /// Simulate every matchup between CPUs, and report win rates and move usage
    #[command(after_help = balance::AFTER_HELP)]
    Balance(balance::BalanceArgs),

    /// Create a new fighter, with a few moves and a test
    #[command(after_help = "Example:\n  passframe new iron_monk")]
    New(new::NewArgs),

    /// Convert a Rivals of Aether Workshop character to a new fighter
    #[command(after_help = import::AFTER_HELP)]
    Import(import::ImportArgs),

    /// Preview moves as you save, and edit rigs, animations and particles
    #[command(after_help = workshop::AFTER_HELP)]
    Workshop(workshop::WorkshopArgs),

    /// Report every error and warning in a moveset or a stage
    #[command(after_help = check::AFTER_HELP)]
    Check(check::CheckArgs),

    /// Explain an error or a warning, with an example
    #[command(after_help = "Examples:\n  passframe explain E301\n  passframe explain late_at")]
    Explain {
        /// The code of an error or a warning, or a warning's name
        code: String,
    },

    /// Format a moveset's source files in the standard style
    #[command(after_help = fmt::AFTER_HELP)]
    Fmt(fmt::FmtArgs),

    /// Run a moveset's tests, and check the moveset against its snapshots
    #[command(after_help = test::AFTER_HELP)]
    Test(test::TestArgs),

    /// Measure a fighter's frame data, by playing each move
    #[command(after_help = frames::AFTER_HELP)]
    Frames(frames::FramesArgs),

    /// Search for a fighter's combos, KO confirms and loops (infinites)
    #[command(after_help = combos::AFTER_HELP)]
    Combos(combos::CombosArgs),

    /// Compile a moveset into one package file, to share
    ///
    /// The same source gives the same bytes on every machine.
    #[command(after_help = "Example:\n  passframe build my_fighter/ -o my_fighter.pfpack")]
    Build(build::BuildArgs),

    /// Disassemble a moveset: list the compiled code, with the frame of each event
    ///
    /// The listing has no line numbers or addresses, so it changes only where the moveset does.
    /// Save a listing before an edit, and compare afterwards to see what the edit did.
    #[command(after_help = DISASM_HELP)]
    Disasm(MovesetArg),

    /// Run one move, alone on a flat floor, and print what happens on each tick
    #[command(after_help = trace::AFTER_HELP)]
    Trace(trace::TraceArgs),

    /// Draw a move as a GIF or a contact sheet (a grid of frames), with no window
    #[command(after_help = render::AFTER_HELP)]
    Render(Box<render::RenderArgs>),

    /// Write a neutral colour lookup table (LUT), to edit into a colour grade
    #[command(after_help = "Example:\n  passframe lut -o my_fighter/rage.lut.png")]
    Lut(lut::LutArgs),

    /// Print a tab-completion script for a shell
    #[command(after_help = COMPLETIONS_HELP)]
    Completions {
        /// The shell that will load the script
        shell: Shell,
    },

    /// Run the language server (LSP) for a text editor, on standard input and output
    Lsp {
        /// Has no effect, but some editors pass this flag
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

impl Cli {
    pub(crate) fn run(self) -> Result {
        let Some(command) = self.command else {
            return self.window.open(|context| Ok(Box::new(TitleScreen::new(context))));
        };
        match command {
            Command::Play(args) => args.run(),
            Command::Host(args) => args.run(),
            Command::Join(args) => args.run(),
            Command::Replay(args) => args.run(),
            Command::List(args) => args.run(),
            Command::Sim(args) => args.run(),
            Command::Balance(args) => args.run(),
            Command::New(args) => args.run(),
            Command::Import(args) => args.run(),
            Command::Workshop(args) => args.run(),
            Command::Check(args) => args.run(),
            Command::Explain { code } => explain(&code),
            Command::Fmt(args) => args.run(),
            Command::Test(args) => args.run(),
            Command::Frames(args) => args.run(),
            Command::Combos(args) => args.run(),
            Command::Build(args) => args.run(),
            Command::Disasm(moveset) => disassemble(&moveset.path),
            Command::Trace(args) => args.run(),
            Command::Render(args) => args.run(),
            Command::Lut(args) => args.run(),
            Command::Completions { shell } => print_completions(shell),
            Command::Lsp { .. } => run_language_server(),
        }
    }
}

/// Prints a diagnostic's page, with its code blocks indented in place of their Markdown fences.
fn explain(code: &str) -> Result {
    let Some(page) = passframe_compiler::explain(code) else {
        return Err(Failure::Request(format!(
            "there is no code `{code}`; give one as a message shows it, such as E301"
        )));
    };
    let mut is_in_code_block = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_code_block = !is_in_code_block;
        } else {
            let indent = if is_in_code_block { "  " } else { "" };
            writeln!(io::stdout(), "{indent}{line}")?;
        }
    }
    Ok(())
}

fn disassemble(path: &Path) -> Result {
    let listing = loader().listing(path)?;
    Ok(io::stdout().write_all(listing.as_bytes())?)
}

fn print_completions(shell: Shell) -> Result {
    // The script is built in memory, since `generate` panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "passframe", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn run_language_server() -> Result {
    let config = ServerConfig {
        library: &LIBRARY,
        read_moveset: |folder| Some(Source::read(DISK, folder).ok()?.moveset),
        load_imports: |moveset, folder| match folder {
            Some(folder) => drop(load_imports(DISK, moveset, folder)),
            None => load_bundled_imports(moveset),
        },
    };
    Ok(passframe_lsp::serve(config)?)
}

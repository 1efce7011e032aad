//! `passframe check`: reports the errors and warnings of a moveset or a stage.
//!
//! `fair_play` does the extra checks of `--rules`, and `json_reporter` prints for `--json`.

mod fair_play;
mod json_reporter;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use fair_play::FairPlayCheck;
use json_reporter::JsonReporter;
use passframe_compiler::warning_names;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::load::{Loader, names_a_stage};
use passframe_session::text::pluralize;
use passframe_session::{FileWatcher, StageEntry};

use crate::failure::{Failure, Result};
use crate::lookup::{find_rules, loader};

pub(super) const AFTER_HELP: &str = "\
A comment turns a warning off for one line and its block, or for a whole file:
  // allow(unused)
  // allow_file(unused)

Examples:
  passframe check my_fighter/ --watch
  passframe check my_fighter/ --deny all --allow unused
  passframe check my_fighter/ --rules standard
  passframe check my_stage.tmx";

/// The ANSI codes that clear a terminal and move its cursor to the top.
const CLEAR_TERMINAL: &str = "\x1b[2J\x1b[H";

#[derive(Args)]
pub(super) struct CheckArgs {
    /// A moveset (file, folder, package or name), or a stage (.tmx file or name)
    path: PathBuf,

    /// Hide a warning; repeat the flag for more warnings
    #[arg(long, value_name = "WARNING", value_parser = warning_parser())]
    allow: Vec<String>,

    /// Treat a warning as an error, unless --allow names that warning
    #[arg(long, value_name = "WARNING", value_parser = warning_parser())]
    deny: Vec<String>,

    /// Also check the fighters against fair-play rules: a rules file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Print each message as a JSON object, one to a line
    #[arg(long)]
    json: bool,

    /// Check again whenever a file is saved, until Ctrl+C
    #[arg(long)]
    watch: bool,
}

fn warning_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(warning_names().chain(["all"]))
}

impl CheckArgs {
    pub(super) fn run(self) -> Result {
        if self.watch { self.check_on_each_save() } else { self.check_once() }
    }

    fn check_once(&self) -> Result {
        let allow: Vec<_> = self.allow.iter().map(String::as_str).collect();
        let deny: Vec<_> = self.deny.iter().map(String::as_str).collect();
        let mut loader = Loader { allow: &allow, deny: &deny, shows_notes: true, ..loader() };
        if self.json {
            loader.reporter = &JsonReporter;
        }
        let warning_count = if names_a_stage(DISK, &self.path) {
            self.check_stage(loader)?
        } else {
            self.check_moveset(loader)?
        };

        let mut message = format!("{} has no errors", self.path.display());
        if warning_count > 0 {
            message += &format!(", and {}", pluralize(warning_count, "warning"));
        }
        eprint_line(message);
        Ok(())
    }

    /// Loads the stage, which reports its problems, and returns the number of warnings.
    fn check_stage(&self, loader: Loader) -> Result<usize> {
        if self.rules.is_some() {
            return Err(Failure::Request("--rules is for a fighter, and this is a stage".into()));
        }
        let stage = loader.stage(&self.path)?;
        let warning_count = stage.warnings;
        // Making an entry also checks the entities that a level places.
        let unused_name = "";
        StageEntry::new(loader, unused_name, stage)?;
        Ok(warning_count)
    }

    /// Loads the moveset, which reports its problems, and returns the number of warnings.
    fn check_moveset(&self, loader: Loader) -> Result<usize> {
        match find_rules(self.rules.as_deref())? {
            Some(rules) => {
                FairPlayCheck { path: &self.path, rules, is_json: self.json }.run(loader)
            }
            None => Ok(loader.moveset(&self.path)?.warnings),
        }
    }

    fn check_on_each_save(&self) -> Result {
        let mut watched_paths = vec![self.path.as_path()];
        // `--rules standard` names no file.
        if let Some(rules_path) = &self.rules
            && rules_path.is_file()
        {
            watched_paths.push(rules_path);
        }
        let watcher = FileWatcher::new(DISK, watched_paths)?;
        loop {
            if io::stderr().is_terminal() && !self.json {
                _ = write!(io::stderr(), "{CLEAR_TERMINAL}");
            }
            match self.check_once() {
                Ok(()) => {}
                Err(Failure::OutputClosed) => return Ok(()),
                Err(failure) => {
                    failure.report();
                }
            }
            eprint_line("watching for changes");
            if !watcher.wait() {
                return Err(Failure::Request("the watch has ended".into()));
            }
        }
    }
}

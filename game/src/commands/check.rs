//! `passframe check`

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;
use notify::{EventKind, RecursiveMode, Watcher};
use passframe_compiler::{Moveset, warning_names};

use crate::failure::{Failure, Outcome, count, tell};
use crate::load::{Reporting, load_reporting, load_stage_reporting, names_a_stage};

pub(super) const AFTER_HELP: &str = "\
A comment allows a warning for one line and its block, or for a whole file:
  // allow(unused)
  // allow_file(unused)

Examples:
  passframe check my_fighter/ --watch
  passframe check my_fighter/ --deny all --allow unused
  passframe check my_stage.tmx";

/// An editor's save is often several writes, which come within this of each other.
const SETTLE: Duration = Duration::from_millis(60);

#[derive(Args)]
pub(super) struct Check {
    /// A moveset, as for the other commands, or a stage: a .tmx file or a bundled stage's name
    path: PathBuf,

    /// Say nothing of a warning. Give it once for each
    #[arg(long, value_name = "WARNING", value_parser = warning())]
    allow: Vec<String>,

    /// Treat a warning as an error, unless --allow names it
    #[arg(long, value_name = "WARNING", value_parser = warning())]
    deny: Vec<String>,

    /// Print a JSON object for each message, one to a line
    #[arg(long)]
    json: bool,

    /// Check again whenever a file is saved, until Ctrl-C
    #[arg(long)]
    watch: bool,
}

fn warning() -> PossibleValuesParser {
    PossibleValuesParser::new(warning_names().chain(["all"]))
}

impl Check {
    pub(super) fn run(self) -> Outcome {
        if self.watch { self.keep_checking() } else { self.once() }
    }

    fn once(&self) -> Outcome {
        let reporting =
            Reporting { allow: &self.allow, deny: &self.deny, json: self.json, kept: None };
        let warnings = match names_a_stage(&self.path) {
            true => {
                let (stage, warnings) = load_stage_reporting(&self.path, reporting)?;
                crate::content::Arena::new(
                    "",
                    stage,
                    Some(&*self.path).filter(|file| file.is_file()),
                    reporting,
                )
                .map(|_| warnings)?
            }
            false => load_reporting(&self.path, reporting)?.warnings,
        };
        let warnings = (warnings > 0).then(|| format!(", and {}", count(warnings, "warning")));
        tell(format_args!("{} has no errors{}", self.path.display(), warnings.unwrap_or_default()));
        Ok(())
    }

    fn keep_checking(&self) -> Outcome {
        let failed = |error: &dyn std::fmt::Display| {
            Failure::Call(format!("cannot watch `{}`: {error}", self.path.display()))
        };
        let path = self.path.canonicalize().map_err(|error| failed(&error.kind()))?;
        // A file's folder is watched, since many editors save by putting a new file in the old one's place.
        let (folder, mode) = match path.parent().filter(|_| path.is_file()) {
            Some(parent) => (parent, RecursiveMode::NonRecursive),
            None => (&*path, RecursiveMode::Recursive),
        };
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).map_err(|error| failed(&error))?;
        watcher.watch(folder, mode).map_err(|error| failed(&error))?;
        loop {
            if std::io::stderr().is_terminal() && !self.json {
                _ = write!(std::io::stderr(), "\x1b[2J\x1b[H");
            }
            match self.once() {
                Err(Failure::OutputClosed) => return Ok(()),
                outcome => _ = outcome.map_err(Failure::report),
            }
            tell("watching for changes");
            // Reading the files is an event too, which must not start another check.
            let is_change = |event: &notify::Event| {
                !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|changed| matters(&path, changed))
            };
            events
                .iter()
                .flatten()
                .find(is_change)
                .ok_or_else(|| failed(&"the watch has ended"))?;
            while events.recv_timeout(SETTLE).is_ok() {}
        }
    }
}

/// Whether a change to a file can change what is said of the path that is watched.
fn matters(watched: &Path, changed: &Path) -> bool {
    let name = changed.file_name().unwrap_or_default().to_string_lossy();
    let is_inside =
        changed.starts_with(watched) && (Moveset::uses(&name) || changed.extension().is_none());
    changed == watched
        || !name.starts_with('.') && (is_inside || names_a_stage(watched) && names_a_stage(changed))
}

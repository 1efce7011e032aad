//! `passframe check`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use passframe_compiler::warning_names;

use crate::failure::{Failure, Outcome, count, tell};
use crate::load::{Reporting, load_reporting, load_stage_reporting, names_a_stage};
use crate::watch::Watch;

pub(super) const AFTER_HELP: &str = "\
A comment allows a warning for one line and its block, or for a whole file:
  // allow(unused)
  // allow_file(unused)

Examples:
  passframe check my_fighter/ --watch
  passframe check my_fighter/ --deny all --allow unused
  passframe check my_stage.tmx";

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
        let watch = Watch::new([&*self.path])?;
        loop {
            if std::io::stderr().is_terminal() && !self.json {
                _ = write!(std::io::stderr(), "\x1b[2J\x1b[H");
            }
            match self.once() {
                Err(Failure::OutputClosed) => return Ok(()),
                outcome => _ = outcome.map_err(Failure::report),
            }
            tell("watching for changes");
            if !watch.wait() {
                return Err(Failure::Call("the watch has ended".into()));
            }
        }
    }
}

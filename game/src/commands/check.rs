//! `passframe check`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::PossibleValuesParser;
use passframe_compiler::warning_names;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_runtime::Package;
use passframe_session::fair::{FairPlayRules, check_fighter};
use passframe_session::load::{LoadedMoveset, Loader, names_a_stage};
use passframe_session::text::pluralize;
use passframe_session::{Fighter, FileWatcher};

use super::judge::{print_costs, tell_breach};
use crate::failure::{Failure, Result};

pub(super) const AFTER_HELP: &str = "\
A comment allows a warning for one line and its block, or for a whole file:
  // allow(unused)
  // allow_file(unused)

Examples:
  passframe check my_fighter/ --watch
  passframe check my_fighter/ --deny all --allow unused
  passframe check my_fighter/ --rules standard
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

    /// Judge its fighters by rules of fair play: a file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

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
    pub(super) fn run(self) -> Result {
        if self.watch { self.keep_checking() } else { self.once() }
    }

    fn once(&self) -> Result {
        let allow: Vec<_> = self.allow.iter().map(String::as_str).collect();
        let deny: Vec<_> = self.deny.iter().map(String::as_str).collect();
        let mut loader = Loader { allow: &allow, deny: &deny, ..Loader::new(DISK) };
        if self.json {
            loader.reporter = &super::json_reporter::JsonReporter;
        }
        let warnings = match (names_a_stage(DISK, &self.path), &self.rules) {
            (true, Some(_)) => {
                return Err(Failure::Call("--rules is for a fighter, and this is a stage".into()));
            }
            (false, Some(rules)) => self.judge(&FairPlayRules::load(DISK, rules)?, loader)?,
            (true, None) => {
                let loaded = loader.stage(&self.path)?;
                let warnings = loaded.warnings;
                passframe_session::StageEntry::new(loader, "", loaded)?;
                warnings
            }
            (false, None) => loader.moveset(&self.path)?.warnings,
        };
        let warnings = (warnings > 0).then(|| format!(", and {}", pluralize(warnings, "warning")));
        eprint_line(format_args!(
            "{} has no errors{}",
            self.path.display(),
            warnings.unwrap_or_default()
        ));
        Ok(())
    }

    /// Gives the number of warnings.
    fn judge(&self, rules: &FairPlayRules, loader: Loader) -> Result<usize> {
        let name = self.path.display().to_string();
        let verdicts = |package: &Package| -> passframe_session::Result<Vec<_>> {
            let loaded = LoadedMoveset {
                name: name.clone(),
                package: Arc::new(package.clone()),
                warnings: 0,
                path: None,
            };
            let each = Fighter::list_main(loaded)?.into_iter();
            each.map(|fighter| Ok((check_fighter(&fighter, rules)?, fighter))).collect()
        };
        let mut judged = Vec::new();
        let loaded = loader.moveset_with(&self.path, |compilation| {
            judged = compilation.package().map_or(Ok(Vec::new()), verdicts)?;
            judged.iter().for_each(|(verdict, fighter)| {
                compilation.add_fair_play_diagnostics(&fighter.title, &verdict.violations)
            });
            Ok(())
        });
        if let Some(loaded) = loaded.as_ref().ok().filter(|_| judged.is_empty()) {
            judged = verdicts(&loaded.package)?;
            let mut breaches = judged.iter().flat_map(|it| &it.0.violations);
            breaches.try_for_each(|breach| tell_breach(breach, self.json))?;
        }
        judged
            .iter()
            .try_for_each(|(verdict, fighter)| print_costs(fighter, verdict, rules, self.json))?;
        match (loaded?.warnings, judged.iter().flat_map(|it| it.0.disqualifications()).count()) {
            (warnings, 0) => Ok(warnings),
            (_, errors) => {
                Err(Failure::Content(format!("{name} has {}", pluralize(errors, "error"))))
            }
        }
    }

    fn keep_checking(&self) -> Result {
        let watch = FileWatcher::new(
            DISK,
            [&*self.path].into_iter().chain(self.rules.as_deref().filter(|file| file.is_file())),
        )?;
        loop {
            if std::io::stderr().is_terminal() && !self.json {
                _ = write!(std::io::stderr(), "\x1b[2J\x1b[H");
            }
            match self.once() {
                Err(Failure::OutputClosed) => return Ok(()),
                outcome => _ = outcome.map_err(Failure::report),
            }
            eprint_line("watching for changes");
            if !watch.wait() {
                return Err(Failure::Call("the watch has ended".into()));
            }
        }
    }
}

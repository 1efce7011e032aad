//! `passframe check`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::PossibleValuesParser;
use passframe_compiler::warning_names;
use passframe_runtime::Package;

use super::judge::{print_costs, tell_breach};
use crate::content::Fighter;
use crate::failure::{Failure, Outcome, pluralize, tell};
use crate::fair::{FairRules, judge};
use crate::load::{
    LoadedMoveset, Reporting, load_amending, load_reporting, load_stage_reporting, names_a_stage,
};
use crate::watch::FileWatcher;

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
    pub(super) fn run(self) -> Outcome {
        if self.watch { self.keep_checking() } else { self.once() }
    }

    fn once(&self) -> Outcome {
        let reporting =
            Reporting { allow: &self.allow, deny: &self.deny, json: self.json, kept: None };
        let warnings = match (names_a_stage(&self.path), &self.rules) {
            (true, Some(_)) => {
                return Err(Failure::Call("--rules is for a fighter, and this is a stage".into()));
            }
            (false, Some(rules)) => self.judge(&FairRules::find(rules)?, reporting)?,
            (true, None) => {
                let (stage, warnings) = load_stage_reporting(&self.path, reporting)?;
                crate::content::StageEntry::new(
                    "",
                    stage,
                    Some(&*self.path).filter(|file| file.is_file()),
                    reporting,
                )
                .map(|_| warnings)?
            }
            (false, None) => load_reporting(&self.path, reporting)?.warnings,
        };
        let warnings = (warnings > 0).then(|| format!(", and {}", pluralize(warnings, "warning")));
        tell(format_args!("{} has no errors{}", self.path.display(), warnings.unwrap_or_default()));
        Ok(())
    }

    /// Gives the number of warnings.
    fn judge(&self, rules: &FairRules, reporting: Reporting) -> Outcome<usize> {
        let name = self.path.display().to_string();
        let verdicts = |package: &Package| -> Outcome<Vec<_>> {
            let loaded = LoadedMoveset {
                name: name.clone(),
                package: Arc::new(package.clone()),
                warnings: 0,
                path: None,
            };
            let each = Fighter::all_in(loaded)?.into_iter();
            each.map(|fighter| Ok((judge(&fighter, rules)?, fighter))).collect()
        };
        let mut judged = Vec::new();
        let loaded = load_amending(&self.path, reporting, |compilation| {
            judged = compilation.package().map_or(Ok(Vec::new()), verdicts)?;
            judged.iter().for_each(|(verdict, fighter)| {
                compilation.add_fair_play_diagnostics(&fighter.title, &verdict.breaches)
            });
            Ok(())
        });
        if let Some(loaded) = loaded.as_ref().ok().filter(|_| judged.is_empty()) {
            judged = verdicts(&loaded.package)?;
            let mut breaches = judged.iter().flat_map(|it| &it.0.breaches);
            breaches.try_for_each(|breach| tell_breach(breach, self.json))?;
        }
        judged
            .iter()
            .try_for_each(|(verdict, fighter)| print_costs(fighter, verdict, rules, self.json))?;
        match (loaded?.warnings, judged.iter().flat_map(|it| it.0.objections()).count()) {
            (warnings, 0) => Ok(warnings),
            (_, errors) => {
                Err(Failure::Content(format!("{name} has {}", pluralize(errors, "error"))))
            }
        }
    }

    fn keep_checking(&self) -> Outcome {
        let watch = FileWatcher::new(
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
            tell("watching for changes");
            if !watch.wait() {
                return Err(Failure::Call("the watch has ended".into()));
            }
        }
    }
}

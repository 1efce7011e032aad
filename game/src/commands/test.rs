//! `passframe test`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use passframe_compiler::Compilation;
use passframe_session::load::{LoadedMoveset, fighter_kinds, link};
use passframe_session::text::pluralize;
use similar::TextDiff;

use super::Target;
use super::frames::measure;
use crate::failure::{Failure, Result};
use crate::frames::table;
use crate::lookup::loader;
use crate::output::{Output, OutputKind, Outputs};

pub(super) const AFTER_HELP: &str = "\
Snapshots are copies of the listing and the frame data, so that no change goes
unseen. A folder keeps them in snapshots/, and a single file beside itself.

Examples:
  passframe test my_fighter/
  passframe test my_fighter/ --only 'up smash'
  passframe test my_fighter/ --update";

#[derive(Args)]
pub(super) struct Test {
    #[command(flatten)]
    target: Target,

    /// Write the snapshots as things now stand
    #[arg(long)]
    update: bool,

    /// Run just the tests with this in their title, and no snapshots
    #[arg(long, value_name = "TEXT", conflicts_with = "update")]
    only: Option<String>,
}

/// The snapshots that `--update` may write.
struct Updates {
    listing: Output,
    frames: Output,
}

/// What has been tried so far.
#[derive(Default)]
struct Score {
    passed: usize,
    /// What to show of each failure, once all have run.
    failures: Vec<String>,
    /// A reader that stops early, as `head` does, must not turn a failure into a pass.
    output: Option<io::Error>,
}

impl Score {
    fn say(&mut self, line: &str) {
        let error = writeln!(io::stdout(), "{line}")
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        self.output = self.output.take().or(error);
    }

    fn add(&mut self, title: &str, failure: Option<String>) {
        let title = title.replace(char::is_control, "?");
        self.say(&format!("{}  {title}", if failure.is_some() { "FAIL" } else { "ok  " }));
        self.passed += usize::from(failure.is_none());
        self.failures
            .extend(failure.map(|failure| format!("\n--- {title}\n{}", failure.trim_end())));
    }
}

impl Test {
    pub(super) fn run(self) -> Result {
        let path = &self.target.path;
        if self.update && !path.exists() {
            return Err(Failure::Call(format!(
                "--update needs a moveset on the disk, and `{}` is not one",
                path.display()
            )));
        }
        let (compiled, mut score) = (loader().compile(path)?, Score::default());
        // A moveset with errors gets no snapshots, and so no folder for them.
        let has_errors = compiled.compilation.diagnostics().iter().any(|found| found.is_error());
        let updates = if self.update && !has_errors { Some(self.claim_snapshots()?) } else { None };
        self.run_tests(&compiled.compilation, &compiled.folder, &mut score);
        let listing = compiled.compilation.listing().unwrap_or_default();
        let loaded = compiled.into_loaded()?;
        if self.only.is_none() && path.exists() {
            self.snapshots(&loaded, &listing, updates.as_ref(), &mut score)?;
        }

        let (passed, failures) = (score.passed, std::mem::take(&mut score.failures));
        failures.iter().for_each(|failure| score.say(failure));
        let failed = failures.len();
        score.say(&format!("\n{passed} passed, {failed} failed"));
        match (score.output, failed, self.only) {
            (_, 1.., _) => Err(Failure::Content(format!(
                "{} has {}",
                loaded.name,
                pluralize(failed, "failure")
            ))),
            (Some(error), ..) => Err(error.into()),
            (_, _, Some(text)) if passed == 0 => {
                Err(Failure::Call(format!("no test has `{text}` in its title")))
            }
            _ => Ok(()),
        }
    }

    fn run_tests(&self, compilation: &Compilation, folder: &str, score: &mut Score) {
        let wanted = self.only.as_deref().unwrap_or_default().to_lowercase();
        for test in compilation.tests().filter(|test| test.title().to_lowercase().contains(&wanted))
        {
            let run = test.run(folder, passframe_platform::console::stdout_has_color());
            score.add(&format!("{}: {}", test.entity(), test.title()), run.failure);
            run.logs.iter().for_each(|log| score.say(&format!("        {log}")));
        }
    }

    fn claim_snapshots(&self) -> Result<Updates> {
        let moveset = &*self.target.path;
        let listing = snapshot_path(moveset, "listing");
        let frames = snapshot_path(moveset, "frames");
        // If that fails, so does the claim, which says why.
        _ = listing.parent().map(fs::create_dir_all);
        let mut outputs = Outputs::new([moveset]);
        Ok(Updates {
            listing: outputs.claim(&listing, OutputKind::ListingSnapshot)?,
            frames: outputs.claim(&frames, OutputKind::FrameDataSnapshot)?,
        })
    }

    fn snapshots(
        &self,
        loaded: &LoadedMoveset,
        listing: &str,
        updates: Option<&Updates>,
        score: &mut Score,
    ) -> Result {
        let [listed, framed] =
            ["listing", "frames"].map(|name| snapshot_path(&self.target.path, name));
        if !self.update && !listed.exists() && !framed.exists() {
            score.say("      no snapshots yet; --update starts them");
            return Ok(());
        }
        self.snapshot(&listed, listing, updates.map(|it| &it.listing), score)?;
        let program = Arc::new(link(&[loaded])?);
        let tables = fighter_kinds(&program, 0)
            .into_iter()
            .map(|fighter| measure(&program, fighter).map(|data| table(&data)));
        match tables.collect::<Result<Vec<_>>>() {
            Err(Failure::Content(fault)) => score.add(&framed.display().to_string(), Some(fault)),
            tables => {
                self.snapshot(&framed, &tables?.join("\n"), updates.map(|it| &it.frames), score)?
            }
        }
        Ok(())
    }

    fn snapshot(
        &self,
        path: &Path,
        now: &str,
        update: Option<&Output>,
        score: &mut Score,
    ) -> Result {
        let shown = path.display();
        let kept = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => {
                return Err(Failure::Call(format!("cannot read `{shown}`: {}", error.kind())));
            }
            Ok(bytes) => Some(tidy(&String::from_utf8_lossy(&bytes))),
        };
        let failure = match kept {
            Some(kept) if kept == tidy(now) => None,
            _ if let Some(output) = update => {
                output.save(now.as_bytes())?;
                score.add(&format!("{shown} (written)"), None);
                return Ok(());
            }
            Some(kept) if kept.contains(['\0', char::REPLACEMENT_CHARACTER]) => {
                Some("it is not UTF-8 text; write it again with --update".into())
            }
            Some(kept) => Some(format!(
                "{}If that is what you meant, run again with --update.",
                difference(&kept, &tidy(now))
            )),
            None => Some("it is missing; write it with --update".into()),
        };
        score.add(&shown.to_string(), failure);
        Ok(())
    }
}

fn snapshot_path(moveset: &Path, name: &str) -> PathBuf {
    match moveset.is_dir() {
        true => moveset.join("snapshots").join(name).with_extension("txt"),
        false => moveset.with_extension(format!("{name}.txt")),
    }
}

/// Git and editors change these things without being asked.
fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.trim_start_matches('\u{feff}')
        .trim_end()
        .lines()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

/// Each change comes under the heading that it belongs to: a move of the listing, or the table's columns.
fn difference(kept: &str, now: &str) -> String {
    let (diff, lines) = (TextDiff::from_lines(kept, now), now.lines().collect::<Vec<_>>());
    const HEADINGS: [&str; 5] = ["Move ", "  subaction ", "  action ", "  fn ", "  on "];
    let is_heading = |line: &&&str| {
        HEADINGS.iter().any(|start| line.replace("override ", "").starts_with(start))
    };
    let mut text = String::new();
    for group in diff.grouped_ops(1) {
        let above = group[0].new_range().start;
        let heading = lines[..above]
            .iter()
            .rfind(is_heading)
            .filter(|_| lines.get(above).is_none_or(|first| !is_heading(&first)));
        text +=
            &format!("@ {}\n", heading.map_or("", |line| line.trim_start())).replace("@ \n", "@\n");
        let changes = group.iter().flat_map(|op| diff.iter_changes(op));
        text.extend(changes.map(|change| {
            format!(
                "{} {}\n",
                change.tag(),
                change.value().trim_end().replace(char::is_control, "?")
            )
        }));
    }
    text
}

//! `passframe fmt`: formats a moveset's source files in place.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::load::{ConsoleReporter, Reporter, Source};
use passframe_session::text::pluralize;

use crate::failure::{Failure, Result};

pub(super) const AFTER_HELP: &str = "\
Examples:
  passframe fmt my_fighter/
  passframe fmt my_fighter/ --check";

#[derive(Args)]
pub(super) struct FmtArgs {
    /// A .moves or .rig file, or a folder of them
    path: PathBuf,

    /// Change nothing; list the files that need formatting, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl FmtArgs {
    pub(super) fn run(self) -> Result {
        let Source { moveset, folder, .. } = Source::read(DISK, &self.path)?;
        let formatted = passframe_compiler::format(&moveset);
        for (name, text) in &formatted.changed {
            let path = format!("{folder}{name}");
            if self.check {
                writeln!(io::stdout(), "{path}")?;
            } else {
                DISK.save(Path::new(&path), text.as_bytes())?;
                eprint_line(format_args!("formatted {path}"));
            }
        }

        ConsoleReporter.report_compilation(&formatted.problems, &folder)?;
        if !formatted.problems.diagnostics().is_empty() {
            return Err(Failure::Content("a file with a syntax error is left as it is".into()));
        }
        if self.check && !formatted.changed.is_empty() {
            let files = pluralize(formatted.changed.len(), "file");
            return Err(Failure::Content(format!("{files} would change")));
        }
        Ok(())
    }
}

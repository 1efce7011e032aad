//! `passframe fmt`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::load::{ConsoleReporter, Reporter, Source};
use passframe_session::text::pluralize;

use crate::failure::{Failure, Result};

#[derive(Args)]
pub(super) struct Fmt {
    /// A .moves or .rig file, or a folder of them
    path: PathBuf,

    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn run(self) -> Result {
        let Source { moveset, folder } = Source::read(DISK, &self.path)?;
        let formatted = passframe_compiler::format(&moveset);
        for (name, text) in &formatted.changed {
            let path = format!("{folder}{name}");
            if self.check {
                writeln!(std::io::stdout(), "{path}")?;
            } else {
                DISK.save(Path::new(&path), text.as_bytes())?;
                eprint_line(format_args!("formatted {path}"));
            }
        }
        ConsoleReporter.report_compilation(&formatted.problems, &folder)?;
        if !formatted.problems.diagnostics().is_empty() {
            return Err(Failure::Content("a file with a syntax error is left as it is".into()));
        }
        match formatted.changed.len() {
            files @ 1.. if self.check => {
                Err(Failure::Content(format!("{} would change", pluralize(files, "file"))))
            }
            _ => Ok(()),
        }
    }
}

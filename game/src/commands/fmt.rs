//! `passframe fmt`

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::disk::save;
use crate::failure::{Failure, Outcome, pluralize, tell};
use crate::load::{show, source_files};

#[derive(Args)]
pub(super) struct Fmt {
    /// A .moves or .rig file, or a folder of them
    path: PathBuf,

    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub(super) fn run(self) -> Outcome {
        let (moveset, folder) = source_files(&self.path)?;
        let formatted = passframe_compiler::format(&moveset);
        for (name, text) in &formatted.changed {
            let path = format!("{folder}{name}");
            if self.check {
                writeln!(std::io::stdout(), "{path}")?;
            } else {
                save(Path::new(&path), text.as_bytes())?;
                tell(format_args!("formatted {path}"));
            }
        }
        show(&formatted.problems, &folder);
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

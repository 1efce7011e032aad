//! `passframe import`: converts a Rivals of Aether Workshop character to a new fighter.

use std::path::PathBuf;

use clap::Args;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::import::{REPORT_FILE, check_is_outside, import_character};

use super::new_folder::{check_is_empty, next_steps};
use crate::failure::Result;
use crate::lookup::loader;

pub(super) const AFTER_HELP: &str = "\
The character's folder is only read, and none of its scripts is run. Whatever
cannot be converted is marked TODO in the new source, and is listed in
import-report.txt.

Example:
  passframe import workshop/my_character -o my_fighter";

#[derive(Args)]
pub(super) struct ImportArgs {
    /// The character's folder, which has its config.ini
    #[arg(value_name = "DIR")]
    character: PathBuf,

    /// A new or empty folder for the fighter
    #[arg(short, long, value_name = "NEW")]
    output: PathBuf,
}

impl ImportArgs {
    pub(super) fn run(self) -> Result {
        check_is_outside(DISK, &self.output, &self.character)?;
        check_is_empty(&self.output)?;
        let imported = import_character(DISK, &self.character)?;
        imported.fighter.save(DISK, &self.output)?;
        eprint_line(format_args!(
            "{}\nThe report is in {}",
            imported.summary,
            self.output.join(REPORT_FILE).display()
        ));
        // A character can be within Rivals' limits and still be past one of ours.
        loader().moveset(&self.output)?;
        eprint_line(format_args!(
            "\n{}",
            next_steps(&self.output, "frames", "to see its frame data")
        ));
        Ok(())
    }
}

//! `passframe new`: creates a fighter from the template.

use std::path::{self, PathBuf};
use std::{fs, io};

use clap::Args;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::new_fighter::{NewFighter, TEMPLATE_MOVES_FILE};

use crate::failure::{Failure, Result};

#[derive(Args)]
pub(super) struct NewArgs {
    /// A new or empty folder; the fighter is named after the folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Start a fighter that is drawn frame by frame, from a folder of sprites
    #[arg(long)]
    sprites: bool,
}

impl NewArgs {
    pub(super) fn run(self) -> Result {
        self.create_empty_folder()?;
        let fighter = self.named_fighter()?;
        fighter.save(DISK, &self.folder)?;
        self.print_next_steps(&fighter.name);
        Ok(())
    }

    /// Creates the folder, or checks that an existing one is empty.
    fn create_empty_folder(&self) -> Result {
        fs::create_dir_all(&self.folder).map_err(|error| self.folder_failure(error))?;
        let entries = fs::read_dir(&self.folder).map_err(|error| self.folder_failure(error))?;
        for entry in entries.flatten() {
            // A hidden file, such as `.git`, is no part of a moveset.
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if !is_hidden {
                return Err(Failure::Request(format!(
                    "`{}` has files in it already; give a new folder",
                    self.folder.display()
                )));
            }
        }
        Ok(())
    }

    /// Names the fighter after its folder, if the template compiles with that name.
    fn named_fighter(&self) -> Result<NewFighter> {
        // A path such as `.` has no name of its own.
        let folder = path::absolute(&self.folder).map_err(|error| self.folder_failure(error))?;
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let template = if self.sprites {
            NewFighter::from_sprite_template()
        } else {
            NewFighter::from_template()
        };
        Ok(template.renamed(&folder_name).unwrap_or(template))
    }

    fn folder_failure(&self, error: io::Error) -> Failure {
        let folder = self.folder.display();
        Failure::Request(format!("cannot make the folder `{folder}`: {}", error.kind()))
    }

    fn print_next_steps(&self, fighter_name: &str) {
        let folder = self.folder.display().to_string();
        // A path that might need quoting in a shell is shown as `DIR`.
        let is_shell_safe = folder.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let path = if is_shell_safe { &folder } else { "DIR" };
        eprint_line(format_args!(
            "made {fighter_name}, whose moves are in {}\n\n  \
             passframe play {path}        to fight\n  \
             passframe workshop {path}    to see its moves, and to animate\n  \
             passframe check {path}       after each change\n  \
             passframe test {path}        to run its tests",
            self.folder.join(TEMPLATE_MOVES_FILE).display()
        ));
    }
}

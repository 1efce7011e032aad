//! `passframe new`: creates a fighter from the template.

use std::path::{self, PathBuf};

use clap::Args;
use passframe_platform::DISK;
use passframe_platform::console::eprint_line;
use passframe_session::new_fighter::{NewFighter, TEMPLATE_MOVES_FILE};

use super::new_folder::{check_is_empty, next_steps};
use crate::failure::Result;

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
        check_is_empty(&self.folder)?;
        let fighter = self.named_fighter();
        fighter.save(DISK, &self.folder)?;
        let moves_file = self.folder.join(TEMPLATE_MOVES_FILE);
        eprint_line(format_args!(
            "made {}, whose moves are in {}\n\n{}",
            fighter.name,
            moves_file.display(),
            next_steps(&self.folder, "test", "to run its tests")
        ));
        Ok(())
    }

    /// Names the fighter after its folder, if the template compiles with that name.
    fn named_fighter(&self) -> NewFighter {
        // A path such as `.` has no name of its own.
        let folder = path::absolute(&self.folder).unwrap_or_default();
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let template = if self.sprites {
            NewFighter::from_sprite_template()
        } else {
            NewFighter::from_template()
        };
        template.renamed(&folder_name).unwrap_or(template)
    }
}

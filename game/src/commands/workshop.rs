//! `passframe workshop`: opens the editor for moves, rigs, animations and particles.

use std::path::PathBuf;

use clap::Args;
use passframe_client::settings::SettingsFile;
use passframe_platform::{DISK, Folders};
use passframe_workshop::{Workshop, open_window};

use crate::failure::Result;

pub(super) const AFTER_HELP: &str = "\
Keep your text editor open too: the workshop reloads whatever you save there.
Ctrl+S saves your edits in the workshop, and rewrites only the lines they change.

Examples:
  passframe workshop my_fighter/
  passframe workshop mallet --subaction ForwardSmash";

#[derive(Args)]
pub(super) struct WorkshopArgs {
    /// A .moves file, a folder of them, or a bundled moveset's name
    path: PathBuf,

    /// The entity to show first
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// The subaction to show first
    #[arg(long, value_name = "NAME")]
    subaction: Option<String>,

    /// Play no sound
    #[arg(long)]
    mute: bool,
}

impl WorkshopArgs {
    pub(super) fn run(self) -> Result {
        let mut workshop = Workshop::open(DISK, &self.path)?;
        let folders = Folders::find();
        workshop.recover_from(&folders.recovery);
        workshop.start_with(self.entity, self.subaction)?;
        let (_file, settings, _warning) = SettingsFile::open(DISK, folders.settings);
        Ok(open_window(workshop, settings.sound, self.mute)?)
    }
}

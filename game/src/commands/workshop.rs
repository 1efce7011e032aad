//! `passframe workshop`

use std::path::PathBuf;

use clap::Args;
use passframe_client::settings::SettingsFile;
use passframe_platform::{DISK, Folders};
use passframe_workshop::Workshop;

use crate::failure::Result;

pub(super) const AFTER_HELP: &str = "\
Keep your text editor open beside it: whatever you save there shows here at once.
What you change here is written when you press Ctrl+S, to those lines alone.

Examples:
  passframe workshop my_fighter/
  passframe workshop mallet --subaction ForwardSmash";

#[derive(Args)]
pub(super) struct Open {
    /// A .moves file, a folder of them, or a bundled moveset's name
    path: PathBuf,

    /// Start with this entity
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,

    /// Start with this subaction
    #[arg(long, value_name = "NAME")]
    subaction: Option<String>,

    /// Play no sound
    #[arg(long)]
    mute: bool,
}

impl Open {
    pub(super) fn run(self) -> Result {
        let mut workshop = Workshop::open(DISK, &self.path)?;
        let folders = Folders::find();
        workshop.recover_from(&folders.recovery);
        workshop.start_with(self.entity, self.subaction)?;
        let (_, settings, _) = SettingsFile::open(DISK, folders.settings);
        Ok(passframe_workshop::open_window(workshop, settings.sound, self.mute)?)
    }
}

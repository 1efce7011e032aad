//! `passframe workshop`

use std::path::PathBuf;

use clap::Args;

use crate::disk::Folders;
use crate::failure::Outcome;
use crate::workshop;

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
    pub(super) fn run(self) -> Outcome {
        let mut workshop = workshop::Workshop::open(&self.path)?;
        workshop.recover_from(&Folders::find().recovery);
        workshop.start_with(self.entity, self.subaction)?;
        workshop::open_window(workshop, self.mute)
    }
}

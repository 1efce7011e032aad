//! `passframe new`

use std::fs;
use std::path::{self, PathBuf};

use clap::Args;
use passframe_compiler::{Moveset, compile};
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, WriteError};
use passframe_session::load::LIBRARY;

use crate::failure::{Failure, Result};

/// What the template calls its fighter.
const PLACEHOLDER: &str = "Rookie";
const TEMPLATE: [(&str, &str); 3] = [
    ("fighter.moves", include_str!("../../template/fighter.moves")),
    ("art.rig", include_str!("../../template/art.rig")),
    ("tests.moves", include_str!("../../template/tests.moves")),
];

#[derive(Args)]
pub(super) struct New {
    /// A new or empty folder. The fighter is named after it
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

fn files(name: &str) -> [(&'static str, String); 3] {
    TEMPLATE.map(|(file, text)| (file, text.replace(PLACEHOLDER, name)))
}

/// `iron-monk` gives `IronMonk`. The compiler is the judge of whether that will do.
fn fighter_name(folder: &str) -> String {
    let words =
        folder.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() || c.is_whitespace());
    let capital = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    let (name, mut moveset) = (words.map(capital).collect::<String>(), Moveset::new());
    files(&name).into_iter().for_each(|(file, text)| _ = moveset.add(file, text));
    let is_free = !["Fighter", "Projectile"].contains(&&name[..])
        && compile(&moveset, &LIBRARY).diagnostics().is_empty();
    if is_free { name } else { PLACEHOLDER.into() }
}

impl New {
    pub(super) fn run(self) -> Result {
        let shown = self.folder.display().to_string();
        let failed = |error: std::io::Error| {
            Failure::Call(format!("cannot make the folder `{shown}`: {}", error.kind()))
        };
        fs::create_dir_all(&self.folder).map_err(failed)?;
        // A hidden file, such as `.git`, is no part of a moveset.
        let mut entries = fs::read_dir(&self.folder).map_err(failed)?.flatten();
        if entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            return Err(Failure::Call(format!(
                "`{shown}` has files in it already; give a new folder"
            )));
        }
        let whole = path::absolute(&self.folder).map_err(failed)?;
        let name = fighter_name(&whole.file_name().unwrap_or_default().to_string_lossy());
        for (file, text) in files(&name) {
            let path = self.folder.join(file);
            DISK.create(&path, text.as_bytes()).map_err(|error| WriteError::new(&path, &error))?;
        }

        let is_plain = shown.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let path = if is_plain { &shown } else { "DIR" };
        eprint_line(format_args!(
            "made {name}, whose moves are in {}\n\n  \
             passframe play {path}        to fight\n  \
             passframe workshop {path}    to see its moves, and to animate\n  \
             passframe check {path}       after each change\n  \
             passframe test {path}        to run its tests",
            self.folder.join(TEMPLATE[0].0).display()
        ));
        Ok(())
    }
}

//! `passframe new`: creates a fighter from the template in `game/template`.

use std::path::{self, PathBuf};
use std::{fs, io};

use clap::Args;
use passframe_compiler::{Moveset, compile};
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, WriteError};
use passframe_session::load::LIBRARY;

use crate::failure::{Failure, Result};

/// The fighter's name in the template. It stays if the folder's name will not do.
const TEMPLATE_NAME: &str = "Rookie";
const MOVES_FILE: &str = "fighter.moves";
/// The name and the text of each of the template's files.
const TEMPLATE_FILES: [(&str, &str); 3] = [
    (MOVES_FILE, include_str!("../../template/fighter.moves")),
    ("art.rig", include_str!("../../template/art.rig")),
    ("tests.moves", include_str!("../../template/tests.moves")),
];
/// The library's base entities, which a fighter of the same name would hide.
const RESERVED_NAMES: [&str; 2] = ["Fighter", "Projectile"];

#[derive(Args)]
pub(super) struct NewArgs {
    /// A new or empty folder; the fighter is named after the folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl NewArgs {
    pub(super) fn run(self) -> Result {
        self.create_empty_folder()?;
        let fighter_name = self.choose_fighter_name()?;
        for (file_name, text) in fill_template(&fighter_name) {
            let path = self.folder.join(file_name);
            DISK.create(&path, text.as_bytes()).map_err(|error| WriteError::new(&path, &error))?;
        }
        self.print_next_steps(&fighter_name);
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
    fn choose_fighter_name(&self) -> Result<String> {
        // A path such as `.` has no name of its own.
        let folder = path::absolute(&self.folder).map_err(|error| self.folder_failure(error))?;
        let name = pascal_case(&folder.file_name().unwrap_or_default().to_string_lossy());
        Ok(if is_usable_name(&name) { name } else { TEMPLATE_NAME.into() })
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
            self.folder.join(MOVES_FILE).display()
        ));
    }
}

/// Returns the name and the text of each file of a new fighter.
fn fill_template(fighter_name: &str) -> [(&'static str, String); 3] {
    TEMPLATE_FILES.map(|(file_name, text)| (file_name, text.replace(TEMPLATE_NAME, fighter_name)))
}

/// Whether the template compiles with no error or warning when its fighter has this name.
fn is_usable_name(name: &str) -> bool {
    if RESERVED_NAMES.contains(&name) {
        return false;
    }
    let mut moveset = Moveset::new();
    for (file_name, text) in fill_template(name) {
        moveset.add(file_name, text);
    }
    compile(&moveset, &LIBRARY).diagnostics().is_empty()
}

/// Joins words with a capital for each, so that `iron-monk` gives `IronMonk`.
fn pascal_case(text: &str) -> String {
    let mut joined = String::new();
    for word in text.split(is_word_separator) {
        let mut characters = word.chars();
        if let Some(initial) = characters.next() {
            joined.extend(initial.to_uppercase());
            joined.extend(characters);
        }
    }
    joined
}

fn is_word_separator(character: char) -> bool {
    character.is_whitespace() || (character.is_ascii() && !character.is_ascii_alphanumeric())
}

//! The files of a fighter that an author starts from: a template in this crate's `template` folder, or
//! a copy of a bundled fighter.

use std::path::Path;

use include_dir::{Dir, include_dir};
use passframe_compiler::{Moveset, compile};
use passframe_platform::{Storage, WriteError};

use crate::load::LIBRARY;

/// The fighter's name in the template.
pub const TEMPLATE_NAME: &str = "Rookie";
/// The template's file of moves.
pub const TEMPLATE_MOVES_FILE: &str = "fighter.moves";

const TEMPLATE_FILES: [(&str, &[u8]); 3] = [
    (TEMPLATE_MOVES_FILE, include_bytes!("../template/fighter.moves")),
    ("art.rig", include_bytes!("../template/art.rig")),
    ("tests.moves", include_bytes!("../template/tests.moves")),
];

/// The fighter's name in the template that is made of sprites.
const SPRITE_TEMPLATE_NAME: &str = "Puddle";
static SPRITE_TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/template/sprites");

/// The library's base entities, which a fighter of the same name would hide.
const RESERVED_NAMES: [&str; 2] = ["Fighter", "Projectile"];

/// A moveset that has not been saved yet.
#[derive(Clone)]
pub struct NewFighter {
    /// The name of the fighter's entity.
    pub name: String,
    /// Each file's path in the moveset's folder, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
}

impl NewFighter {
    pub fn from_template() -> NewFighter {
        let files = TEMPLATE_FILES.map(|(file, bytes)| (file.into(), bytes.to_vec()));
        NewFighter { name: TEMPLATE_NAME.into(), files: files.into() }
    }

    pub fn from_sprite_template() -> NewFighter {
        let own_files = SPRITE_TEMPLATE.files();
        let files = own_files.chain(SPRITE_TEMPLATE.dirs().flat_map(Dir::files));
        let files =
            files.map(|file| (file.path().to_string_lossy().into(), file.contents().into()));
        NewFighter { name: SPRITE_TEMPLATE_NAME.into(), files: files.collect() }
    }

    /// Copies a bundled moveset, whose fighter's entity is called `title`.
    pub fn from_bundled(moveset: &str, title: &str) -> NewFighter {
        let files =
            passframe_movesets::files(moveset).map(|(file, bytes)| (file.into(), bytes.to_vec()));
        NewFighter { name: title.into(), files: files.collect() }
    }

    /// Names the fighter after some words, so that `iron monk` gives `IronMonk`. Returns `None` if the
    /// moveset would then have an error or a warning.
    pub fn renamed(&self, words: &str) -> Option<NewFighter> {
        let name = pascal_case(words);
        if RESERVED_NAMES.contains(&name.as_str()) {
            return None;
        }
        let mut files = self.files.clone();
        let mut moveset = Moveset::new();
        for (file, bytes) in &mut files {
            if Moveset::is_source(file) {
                *bytes = replace_word(&String::from_utf8_lossy(bytes), &self.name, &name).into();
            }
            moveset.add(file.as_str(), bytes.as_slice());
        }
        let is_clean = compile(&moveset, &LIBRARY).diagnostics().is_empty();
        is_clean.then_some(NewFighter { name, files })
    }

    /// Writes the files into a folder, which it makes if need be. It replaces no file, and if one cannot
    /// be written it removes those that were.
    pub fn save(&self, storage: &'static dyn Storage, folder: &Path) -> Result<(), WriteError> {
        for (index, (file, bytes)) in self.files.iter().enumerate() {
            let path = folder.join(file);
            let subfolder = storage.create_folder(path.parent().unwrap_or(folder));
            if let Err(error) = subfolder.and_then(|()| storage.create(&path, bytes)) {
                for (written, _) in &self.files[..index] {
                    _ = storage.remove(&folder.join(written));
                }
                return Err(WriteError::new(&path, &error));
            }
        }
        Ok(())
    }
}

/// Replaces a word wherever it stands alone, in code and comments alike.
fn replace_word(text: &str, old: &str, new: &str) -> String {
    let is_word_character = |character: char| character.is_alphanumeric() || character == '_';
    let mut replaced = String::new();
    for piece in text.split_inclusive(|character| !is_word_character(character)) {
        let word = piece.trim_end_matches(|character| !is_word_character(character));
        replaced += if word == old { new } else { word };
        replaced += &piece[word.len()..];
    }
    replaced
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Fighter;

    #[test]
    fn a_copy_of_each_bundled_fighter_compiles_under_a_new_name() {
        for moveset in passframe_movesets::fighters() {
            let title = Fighter::bundled(moveset).unwrap().title;
            let copy = NewFighter::from_bundled(moveset, &title).renamed("iron monk").unwrap();
            let declares_it = |bytes| String::from_utf8_lossy(bytes).contains("entity IronMonk:");
            assert!(copy.files.iter().any(|(_, bytes)| declares_it(bytes)), "{moveset}");
        }
    }

    #[test]
    fn only_whole_words_are_renamed() {
        assert_eq!(replace_word("Wick Wicket\n(Wick's)", "Wick", "Al"), "Al Wicket\n(Al's)");
    }
}

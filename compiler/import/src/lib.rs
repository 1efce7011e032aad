//! Converts a Rivals of Aether Workshop character to a Passframe moveset.
//!
//! [`import`] works on bytes alone, so it cannot change the character or read anything else.
//!
//! - `gml` parses the character's scripts and works out their constants.
//! - `rivals` collects what those scripts declare, in Rivals' own terms and units.
//! - `convert` turns that into source, art and sound.
//! - `report` lists what could not be converted, `text` writes names, numbers and comments, and
//!   `limits` bounds the work.
//!
//! This crate serves `passframe import` and the Workshop menu. All of it is free to change, and so is
//! hidden from the documentation.

#![doc(hidden)]

mod convert;
mod gml;
pub mod limits;
mod report;
mod rivals;
mod text;

use passframe_compiler::Library;

pub use convert::{MAIN_FILE, RivalsLaunch};
pub use report::REPORT_FILE;
pub use rivals::{CONFIG_FILE, CharacterFiles, FOLDERS, character_name};

/// A moveset that has been made from a character.
#[derive(Debug)]
pub struct Imported {
    /// The name of the fighter's entity.
    pub name: String,
    /// Each file's path in the moveset's folder, and its bytes.
    pub files: Vec<(String, Vec<u8>)>,
    pub attack_count: usize,
    /// How many places in the source are marked for the author to finish.
    pub todo_count: usize,
}

/// Why a folder cannot be imported. Each message is a clause that follows the folder's name.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("has no `config.ini`, so it is not a Rivals of Aether Workshop character")]
    NoConfig,
    #[error("is a Rivals of Aether {0}, and only a character can be imported")]
    NotACharacter(&'static str),
    #[error("has no idle sprite, such as `sprites/idle_strip4.png`")]
    NoIdleSprite,
    #[error("has an idle sprite that cannot be used: {0}")]
    BadIdleSprite(String),
    #[error("has over {} MB of scripts", limits::SCRIPT_BYTES >> 20)]
    ScriptsTooLarge,
    #[error("has over {} attacks", limits::ATTACKS)]
    TooManyAttacks,
}

/// Converts a character. `library` is the standard library, whose names the result must not hide.
pub fn import(files: &CharacterFiles, library: &Library) -> Result<Imported, ImportError> {
    let mut report = report::Report::default();
    let character = rivals::Character::read(files, &mut report)?;
    convert::convert(&character, files, library, report)
}

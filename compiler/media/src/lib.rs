//! Images and sounds, from bytes that need not be trusted.
//!
//! The compiler reads a moveset's files with this and writes them again without their metadata, and
//! the game reads those from the package. An error is a clause that follows the file's name: "is cut
//! short".
//!
//! This crate is how Passframe's own crates share that work, and none of it is a stable interface.

#![doc(hidden)]

mod aseprite;
mod compact;
mod image;
pub mod limits;
mod lut;
mod reader;
mod sheet;
mod sound;
mod unsupported;

pub use image::Image;
pub use limits::Budget;
pub use lut::Lut;
pub use sheet::{Slice, SpriteSheet, Tag};
pub use sound::{Sound, SoundFile};
pub use unsupported::UnsupportedMedia;

pub type MediaResult<T> = Result<T, String>;

const CUT_SHORT: &str = "is cut short";

/// What a file is, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Aseprite,
    Lut,
    Sound,
}

impl Format {
    /// The format, and the name without its folder or its ending.
    pub fn from_path(path: &str) -> Option<(Format, &str)> {
        const ENDINGS: [(&str, Format); 6] = [
            (".lut.png", Format::Lut),
            (".png", Format::Png),
            (".ase", Format::Aseprite),
            (".aseprite", Format::Aseprite),
            (".wav", Format::Sound),
            (".ogg", Format::Sound),
        ];
        let name = path.rsplit('/').next()?;
        ENDINGS.into_iter().find_map(|(ending, format)| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
            end.eq_ignore_ascii_case(ending).then_some((format, stem))
        })
    }
}

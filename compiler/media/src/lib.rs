//! Reading images and sounds from bytes that need not be trusted.
//!
//! The compiler reads a moveset's files with this and writes them again without their metadata, and
//! the game reads those from the package, which is the compiled moveset. An error is a clause that
//! follows the file's name: "is cut short".
//!
//! - `image` reads PNG files, and `compact` writes them.
//! - `sheet` makes a sprite's frames from those, or from a file that `aseprite` or `gif` reads. Each
//!   frame is a `cel`, which is kept without its clear margins.
//! - `packing` stores cels in a package and reads them back, and `hurtboxes` fits capsules to one.
//!   `menu_cels` picks out those that a menu shows.
//! - `lut` has colour look-up tables, and `sound` reads WAV, Ogg Vorbis, MP3 and FLAC files.
//! - `limits` bounds what files can unpack to, `unsupported` recognises other formats, and `reader`
//!   is the parsers' cursor.
//!
//! This crate is how Passframe's own crates share that work. All of it is free to change, and so is
//! hidden from the documentation.

#![doc(hidden)]

mod aseprite;
mod cel;
mod compact;
mod gif;
mod hurtboxes;
mod image;
pub mod limits;
mod lut;
mod menu_cels;
mod packing;
mod reader;
mod sheet;
mod sound;
mod unsupported;

pub use cel::Cel;
pub use hurtboxes::fit_hurtboxes;
pub use image::Image;
pub use limits::{Budget, ImageCost};
pub use lut::Lut;
pub use menu_cels::{MenuCels, MenuDetail};
pub use packing::{PackedCels, UnpackedCel, unpack_sheets};
pub use sheet::{Cells, SheetOptions, Slice, SpriteSheet, Tag};
pub use sound::{Sound, SoundFile};
pub use unsupported::UnsupportedMedia;

/// The result of reading a file. The error is a clause to follow the file's name.
pub type MediaResult<T> = Result<T, String>;

const CUT_SHORT: &str = "is cut short";

/// A supported format, going by a file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Aseprite,
    Lut,
    Sound,
}

impl Format {
    /// Whether sprites are read from this format.
    pub fn is_sprite(self) -> bool {
        matches!(self, Format::Png | Format::Gif | Format::Aseprite)
    }

    /// Returns the format that a path's extension names, and the file's name without that
    /// extension.
    pub fn from_path(path: &str) -> Option<(Format, &str)> {
        // `.lut.png` comes before `.png`, which would also match it.
        const EXTENSIONS: [(&str, Format); 9] = [
            (".lut.png", Format::Lut),
            (".png", Format::Png),
            (".gif", Format::Gif),
            (".ase", Format::Aseprite),
            (".aseprite", Format::Aseprite),
            (".wav", Format::Sound),
            (".ogg", Format::Sound),
            (".mp3", Format::Sound),
            (".flac", Format::Sound),
        ];
        let name = path.rsplit('/').next()?;
        EXTENSIONS.into_iter().find_map(|(extension, format)| {
            let (stem, suffix) = name.split_at_checked(name.len().checked_sub(extension.len())?)?;
            suffix.eq_ignore_ascii_case(extension).then_some((format, stem))
        })
    }
}

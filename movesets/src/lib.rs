//! The movesets that come with Passframe, embedded so that an installed game needs no checkout.

use include_dir::{Dir, include_dir};

/// The name of the standard library.
pub const LIBRARY: &str = "std";

static MOVESETS: [(&str, Dir); 5] = [
    (LIBRARY, include_dir!("$CARGO_MANIFEST_DIR/std")),
    ("mallet", include_dir!("$CARGO_MANIFEST_DIR/mallet")),
    ("thistle", include_dir!("$CARGO_MANIFEST_DIR/thistle")),
    ("cairn", include_dir!("$CARGO_MANIFEST_DIR/cairn")),
    ("wick", include_dir!("$CARGO_MANIFEST_DIR/wick")),
];

/// The name of every bundled moveset, the library's first.
pub fn names() -> impl Iterator<Item = &'static str> {
    MOVESETS.iter().map(|moveset| moveset.0)
}

/// The same, without the library.
pub fn fighters() -> impl Iterator<Item = &'static str> {
    names().skip(1)
}

/// The name and the bytes of each file of a bundled moveset. An unknown one has none.
pub fn files(moveset: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let found = MOVESETS.iter().find(|bundled| bundled.0 == moveset);
    let files = found.into_iter().flat_map(|bundled| bundled.1.files());
    files.filter_map(|file| Some((file.path().to_str()?, file.contents())))
}

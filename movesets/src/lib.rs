//! The movesets that come with Passframe, embedded so that an installed game needs no checkout.

use include_dir::{Dir, include_dir};

/// The name of the standard library.
pub const LIBRARY: &str = "std";

/// The name of the one that has the levels' enemies, companions and props.
pub const ADVENTURE: &str = "adventure";

/// The fighter whom the menus offer once the adventure is finished.
pub const PRIZE: &str = "pavise";

static MOVESETS: [(&str, Dir); 7] = [
    (LIBRARY, include_dir!("$CARGO_MANIFEST_DIR/std")),
    ("mallet", include_dir!("$CARGO_MANIFEST_DIR/mallet")),
    ("thistle", include_dir!("$CARGO_MANIFEST_DIR/thistle")),
    ("cairn", include_dir!("$CARGO_MANIFEST_DIR/cairn")),
    ("wick", include_dir!("$CARGO_MANIFEST_DIR/wick")),
    (PRIZE, include_dir!("$CARGO_MANIFEST_DIR/pavise")),
    (ADVENTURE, include_dir!("$CARGO_MANIFEST_DIR/adventure")),
];

/// The name of every bundled moveset, the library's first.
pub fn names() -> impl Iterator<Item = &'static str> {
    MOVESETS.iter().map(|moveset| moveset.0)
}

/// Those that are fighters.
pub fn fighters() -> impl Iterator<Item = &'static str> {
    names().filter(|name| ![LIBRARY, ADVENTURE].contains(name))
}

/// The name and the bytes of each file of a bundled moveset. An unknown one has none.
pub fn files(moveset: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let found = MOVESETS.iter().find(|bundled| bundled.0 == moveset);
    let files = found.into_iter().flat_map(|bundled| bundled.1.files());
    files.filter_map(|file| Some((file.path().to_str()?, file.contents())))
}

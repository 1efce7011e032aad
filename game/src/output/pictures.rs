//! Telling an author's art from a picture that may be replaced. Both are PNG files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;

use super::inputs::is_tiled_file;
use super::is_same_file;

/// Folders that are searched: the picture's own, and three above it, as for `art/effects/fire/`.
const FOLDERS: usize = 4;
/// The most that is read of one file. No source or map may be larger.
const TEXT_BYTES: u64 = 16 << 20;

/// Finds a source or Tiled file that names a picture, among a run's inputs and near the picture. The
/// search goes beyond the inputs so that one fighter's render cannot replace another's sprite.
pub(super) fn find_user(picture: &Path, inputs: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let folders = picture.ancestors().skip(1).take(FOLDERS);
    let entries = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let nearby = entries.map(|entry| entry.path());
    inputs.chain(nearby).find(|file| can_name_pictures(file) && names_picture(file, picture))
}

fn can_name_pictures(file: &Path) -> bool {
    (Moveset::is_source(&file.to_string_lossy()) || is_tiled_file(file)) && file.is_file()
}

/// Source and Tiled's XML both give an image's path in double quotes, from the file's own folder.
/// Looking for that needs no parsing, so it also protects the art of a moveset that has errors.
fn names_picture(file: &Path, picture: &Path) -> bool {
    let mut bytes = Vec::new();
    // A file that cannot be read names nothing.
    _ = File::open(file).and_then(|opened| opened.take(TEXT_BYTES).read_to_end(&mut bytes));
    let folder = file.parent().unwrap_or(file);
    let is_xml = is_tiled_file(file);
    String::from_utf8_lossy(&bytes).split('"').any(|quoted| {
        let mut path = quoted.replace('\\', "/");
        if is_xml {
            path = path.replace("&apos;", "'").replace("&amp;", "&");
        }
        let is_png = Path::new(&path).extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        is_png && is_same_file(&folder.join(path), picture)
    })
}

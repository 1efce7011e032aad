//! Finds the file that refers to a picture. Such a picture is an author's art, and must not be replaced.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;

use super::inputs::is_tiled_file;
use super::{has_extension, is_same_file};

/// How many folders are searched: the picture's own and three above it, which reaches a moveset's root
/// from `art/effects/fire/`.
const SEARCHED_FOLDERS: usize = 4;
/// The most that is read of one file. No source or map may be larger.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// Finds a source or Tiled file that refers to a picture, among a command's inputs and near the picture. The
/// search goes beyond the inputs so that one fighter's render cannot replace another's sprite.
pub(super) fn find_referring_file(
    picture: &Path,
    inputs: impl Iterator<Item = PathBuf>,
) -> Option<PathBuf> {
    let nearby_files = picture.ancestors().skip(1).take(SEARCHED_FOLDERS).flat_map(list_folder);
    inputs.chain(nearby_files).find(|file| can_refer_to_art(file) && refers_to(file, picture))
}

/// Lists the entries of a folder that can be read.
fn list_folder(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

fn can_refer_to_art(file: &Path) -> bool {
    (Moveset::is_source(&file.to_string_lossy()) || is_tiled_file(file)) && file.is_file()
}

/// Whether a file has a picture's path in double quotes, relative to the file's own folder, as both source
/// and Tiled's XML write it, or a `sprites` block for a folder that the picture is in. This needs no parsing, so it also protects the art of a moveset that has
/// errors.
fn refers_to(file: &Path, picture: &Path) -> bool {
    let mut bytes = Vec::new();
    // A file that cannot be read refers to nothing.
    _ = File::open(file).and_then(|reader| reader.take(MAX_TEXT_BYTES).read_to_end(&mut bytes));
    let folder = file.parent().unwrap_or(file);
    let is_xml = is_tiled_file(file);
    let text = String::from_utf8_lossy(&bytes);
    let pieces: Vec<_> = text.split('"').collect();
    for pair in pieces.windows(2) {
        let mut path = pair[1].replace('\\', "/");
        if is_xml {
            path = path.replace("&apos;", "'").replace("&amp;", "&");
        }
        let is_reference = if opens_sprites_block(pair[0]) {
            is_inside(picture, &folder.join(path))
        } else {
            is_picture_path(Path::new(&path)) && is_same_file(&folder.join(path), picture)
        };
        if is_reference {
            return true;
        }
    }
    false
}

/// Whether the text before a quote ends with the start of a `sprites` block.
fn opens_sprites_block(text: &str) -> bool {
    let call = text.trim_end().trim_end_matches("folder:").trim_end();
    call.strip_suffix('(').is_some_and(|start| start.trim_end().ends_with("sprites"))
}

fn is_picture_path(path: &Path) -> bool {
    has_extension(path, "png") || has_extension(path, "gif")
}

fn is_inside(file: &Path, folder: &Path) -> bool {
    let paths = file.canonicalize().ok().zip(folder.canonicalize().ok());
    paths.is_some_and(|(file, folder)| file.starts_with(folder))
}

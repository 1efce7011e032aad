//! Reading a moveset's file or folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::{MAIN_SEPARATOR, Path};

use passframe_compiler::{Moveset, SOURCE_BYTES};
use passframe_media::UnsupportedMedia;
use passframe_runtime::limits::PACKAGE_BYTES;
use passframe_runtime::{Package, PackageError};
use walkdir::WalkDir;

use crate::disk::is_hidden;
use crate::failure::{Failure, Outcome, tell};

/// Files and folders in one moveset. More means that the path is to something else, such as a home.
const ENTRIES: usize = 10_000;

/// Images and sounds in one folder, used or not. All are read before it is known which are.
const MEDIA_BYTES: usize = 256 << 20;

pub(super) enum Found {
    /// `folder` goes before a file's name to make its path.
    Source {
        moveset: Moveset,
        folder: String,
    },
    Package(Vec<u8>),
}

pub(super) fn read(path: &Path) -> Outcome<Found> {
    let metadata = path.metadata().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            let bundled: Vec<_> = passframe_movesets::names().collect();
            let (path, bundled) = (path.display(), bundled.join(", "));
            Failure::Call(format!("there is no file or folder `{path}`, and no bundled moveset of that name ({bundled})"))
        }
        _ => unreadable(path, error),
    })?;
    if metadata.is_dir() {
        return Ok(Found::Source { moveset: read_folder(path)?, folder: prefix(path) });
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if metadata.is_file() {
        let bytes = read_up_to(path, PACKAGE_BYTES)?;
        let is_package =
            Package::from_bytes(&bytes[..bytes.len().min(64)]) != Err(PackageError::NotAPackage);
        if is_package || name.ends_with(".pfpack") {
            return Ok(Found::Package(bytes));
        }
        if Moveset::is_source(&name) {
            let mut moveset = Moveset::new();
            moveset.add(name, bytes);
            return Ok(Found::Source { moveset, folder: prefix(path.parent().unwrap_or(path)) });
        }
    }
    Err(Failure::Call(format!(
        "`{}` is not a moveset: give a file whose name ends in `.moves`, a folder of them, or a built package",
        path.display()
    )))
}

fn read_folder(folder: &Path) -> Outcome<Moveset> {
    let (mut moveset, mut sources, mut media, mut room) = (Moveset::new(), 0, 0, SOURCE_BYTES);
    // The size and the name of the largest image or sound so far.
    let mut largest = (0, String::new());
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1);
    for (seen, entry) in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())).enumerate()
    {
        if seen == ENTRIES {
            return Err(Failure::Call(format!(
                "`{}` holds more than {ENTRIES} files; give the folder of one moveset",
                folder.display()
            )));
        }
        let entry = match entry {
            Ok(entry) if entry.file_type().is_file() => entry,
            Ok(_) => continue,
            Err(error)
                if error.loop_ancestor().is_some() || error.path().is_some_and(is_hidden) =>
            {
                continue;
            }
            Err(error) => return Err(Failure::Call(format!("cannot read the moveset: {error}"))),
        };
        let parts = entry.path().strip_prefix(folder).unwrap_or(entry.path()).iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        if Moveset::is_source(&name) {
            let bytes = read_up_to(entry.path(), room)?;
            (sources, room) = (sources + 1, room.saturating_sub(bytes.len()));
            moveset.add(name, bytes);
        } else if Moveset::uses(&name) {
            let bytes = read_up_to(entry.path(), PACKAGE_BYTES)?;
            media += bytes.len();
            largest = largest.max((bytes.len(), name.clone()));
            if media > MEDIA_BYTES {
                let (folder, most) = (folder.display(), MEDIA_BYTES >> 20);
                return Err(Failure::Content(format!(
                    "`{folder}` holds more than {most} MB of images and sounds; one of the largest is `{}`",
                    largest.1
                )));
            }
            moveset.add(name, bytes);
        } else if UnsupportedMedia::from_path(&name).is_some() {
            // Only its name is needed, for the hint when a source file asks for it.
            moveset.add(name, []);
        } else if name.strip_suffix(".txt").is_some_and(Moveset::is_source) {
            tell(format_args!(
                "warning: `{}` is left out, because its name ends in `.txt`",
                entry.path().display()
            ));
        }
    }
    if sources == 0 {
        return Err(Failure::Call(format!("there is no `.moves` file in `{}`", folder.display())));
    }
    Ok(moveset)
}

/// Reads one byte more than a limit at most, which is enough for the reader to refuse it.
fn read_up_to(path: &Path, limit: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::Call(format!("cannot read `{}`: {error}", path.display()))
}

fn prefix(folder: &Path) -> String {
    match folder.display().to_string() {
        text if text.is_empty() => text,
        text => format!("{}{MAIN_SEPARATOR}", text.trim_end_matches(['/', MAIN_SEPARATOR])),
    }
}

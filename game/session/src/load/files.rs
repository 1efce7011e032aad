//! Reading a moveset's file or folder. The file may be source, or a package, which is a compiled
//! moveset.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use passframe_compiler::{Moveset, SOURCE_BYTES};
use passframe_media::UnsupportedMedia;
use passframe_platform::console::eprint_line;
use passframe_platform::{Depth, EntryKind, Storage};
use passframe_runtime::limits::PACKAGE_BYTES;
use passframe_runtime::{Package, PackageError};

use crate::error::{Error, Result};

/// The most files and folders in one moveset. A folder with more must be something else, such as a
/// home folder.
const MAX_ENTRIES: usize = 20_000;

/// The most bytes of images and sounds in one folder. Unused ones count, because every file is read
/// before the compiler knows which are used.
const MAX_MEDIA_BYTES: usize = 256 << 20;

/// This many bytes at the start of a file show whether it is a package.
const PACKAGE_HEADER_BYTES: usize = 64;

/// A moveset's source files, images and sounds.
pub struct Source {
    pub moveset: Moveset,
    /// What goes before a file's name to make its path.
    pub folder: String,
    /// The folders and files that the moveset imports.
    pub imported_paths: Vec<PathBuf>,
}

/// Whether a folder has a `.moves` file directly in it.
pub fn is_moveset_folder(storage: &'static dyn Storage, folder: &Path) -> bool {
    moves_files(storage, folder).next().is_some()
}

fn moves_files(
    storage: &'static dyn Storage,
    folder: &Path,
) -> impl Iterator<Item = PathBuf> + use<> {
    let is_moves_file =
        |file: &PathBuf| file.extension().unwrap_or_default().eq_ignore_ascii_case("moves");
    storage.list(folder).filter(is_moves_file)
}

/// Returns the file of a moveset that an author should see first: the one that seems to declare its
/// fighter, or else its first source file. The moveset need not compile.
pub fn main_source_file(storage: &'static dyn Storage, path: &Path) -> Result<PathBuf> {
    let Source { moveset, folder, .. } = Source::read(storage, path)?;
    // `false` sorts first, and the first of several equal files is taken.
    let main_file = moveset.sources().min_by_key(|&(_, bytes)| !declares_fighter(bytes));
    let (name, _) = main_file.expect("a moveset that has been read has a source file");
    Ok(Path::new(&folder).join(name))
}

/// Whether a source file seems to declare a fighter. It need not compile.
fn declares_fighter(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.lines().any(|line| line.contains("entity ") && line.contains("Fighter"))
}

/// If a moveset's folder seems to be a collection of fighters in which a source file has been left,
/// returns that file. It makes them all one moveset, whose errors then blame the wrong files.
pub(crate) fn stray_source_file(storage: &'static dyn Storage, folder: &Path) -> Option<PathBuf> {
    let has_fighter = |subfolder: &PathBuf| {
        let read = |file: PathBuf| storage.read(&file, SOURCE_BYTES).unwrap_or_default();
        moves_files(storage, subfolder)
            .any(|file| storage.is_file(&file) && declares_fighter(&read(file)))
    };
    let second_fighter = storage.list(folder).filter(has_fighter).nth(1);
    second_fighter.and(moves_files(storage, folder).next())
}

/// What a moveset's path leads to.
pub(crate) enum MovesetFile {
    Source(Source),
    Package(Vec<u8>),
}

pub(super) fn read_without_imports(
    storage: &'static dyn Storage,
    path: &Path,
) -> Result<MovesetFile> {
    let metadata = storage.metadata(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => not_found(path),
        _ => unreadable(path, error),
    })?;
    match metadata.kind {
        EntryKind::Folder => {
            let moveset = read_folder(storage, path)?;
            Ok(MovesetFile::Source(Source {
                moveset,
                folder: folder_prefix(path),
                imported_paths: Vec::new(),
            }))
        }
        EntryKind::File => read_file(storage, path),
        EntryKind::Other => Err(not_a_moveset(path)),
    }
}

fn read_file(storage: &'static dyn Storage, path: &Path) -> Result<MovesetFile> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = storage.read(path, PACKAGE_BYTES).map_err(|error| unreadable(path, error))?;

    let header = &bytes[..bytes.len().min(PACKAGE_HEADER_BYTES)];
    // A package that is cut down to its header fails to decode too, but with another error.
    let has_package_header = Package::from_bytes(header) != Err(PackageError::NotAPackage);
    if has_package_header || name.ends_with(".pfpack") {
        return Ok(MovesetFile::Package(bytes));
    }
    if !Moveset::is_source(&name) {
        return Err(not_a_moveset(path));
    }
    let mut moveset = Moveset::new();
    moveset.add(name, bytes);
    let folder = folder_prefix(path.parent().unwrap_or(path));
    Ok(MovesetFile::Source(Source { moveset, folder, imported_paths: Vec::new() }))
}

fn read_folder(storage: &'static dyn Storage, folder: &Path) -> Result<Moveset> {
    let mut reader = FolderReader {
        storage,
        folder,
        moveset: Moveset::new(),
        source_files: 0,
        source_bytes: 0,
        media_bytes: 0,
        largest_media: (0, String::new()),
    };
    for (index, entry) in storage.walk(folder, Depth::Recursive).enumerate() {
        if index == MAX_ENTRIES {
            return Err(Error::Request(format!(
                "`{}` holds more than {MAX_ENTRIES} files; give the folder of one moveset",
                folder.display()
            )));
        }
        let entry = entry.map_err(|error| unreadable(&error.path, error.source))?;
        if entry.metadata.kind == EntryKind::File {
            reader.add(&entry.path)?;
        }
    }
    if reader.source_files == 0 {
        return Err(Error::Request(format!("there is no `.moves` file in `{}`", folder.display())));
    }
    Ok(reader.moveset)
}

/// Collects a folder's files into a moveset, within the limits on their size.
struct FolderReader<'a> {
    storage: &'static dyn Storage,
    folder: &'a Path,
    moveset: Moveset,
    source_files: usize,
    source_bytes: usize,
    media_bytes: usize,
    /// The size and the name of the largest image or sound so far.
    largest_media: (usize, String),
}

impl FolderReader<'_> {
    fn add(&mut self, path: &Path) -> Result {
        let relative = path.strip_prefix(self.folder).unwrap_or(path);
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        let name = parts.join("/");

        if Moveset::is_source(&name) {
            // The compiler reports source that is past its limit, so the rest need not be read.
            let bytes = self.read(path, SOURCE_BYTES.saturating_sub(self.source_bytes))?;
            self.source_files += 1;
            self.source_bytes += bytes.len();
            self.moveset.add(name, bytes);
        } else if Moveset::uses(&name) {
            self.add_media(path, name)?;
        } else if UnsupportedMedia::from_path(&name).is_some() {
            // Only the name is needed, for the hint when a source file asks for this file.
            self.moveset.add(name, []);
        } else if name.strip_suffix(".txt").is_some_and(Moveset::is_source) {
            let path = path.display();
            eprint_line(format!("warning: `{path}` is left out, because its name ends in `.txt`"));
        }
        Ok(())
    }

    fn add_media(&mut self, path: &Path, name: String) -> Result {
        let bytes = self.read(path, PACKAGE_BYTES)?;
        self.media_bytes += bytes.len();
        let candidate = (bytes.len(), name.clone());
        if candidate > self.largest_media {
            self.largest_media = candidate;
        }
        if self.media_bytes > MAX_MEDIA_BYTES {
            let (_, largest) = &self.largest_media;
            return Err(Error::Content(format!(
                "`{}` holds more than {} MB of images and sounds; one of the largest is `{largest}`",
                self.folder.display(),
                MAX_MEDIA_BYTES >> 20
            )));
        }
        self.moveset.add(name, bytes);
        Ok(())
    }

    fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>> {
        self.storage.read(path, limit).map_err(|error| unreadable(path, error))
    }
}

/// Spells a folder with one separator after it, or as nothing if it is the working folder.
fn folder_prefix(folder: &Path) -> String {
    let text = folder.display().to_string();
    if text.is_empty() {
        return text;
    }
    format!("{}{MAIN_SEPARATOR}", text.trim_end_matches(['/', MAIN_SEPARATOR]))
}

fn not_found(path: &Path) -> Error {
    let bundled: Vec<_> = passframe_movesets::names().collect();
    Error::Request(format!(
        "there is no file or folder `{}`, and no bundled moveset of that name ({})",
        path.display(),
        bundled.join(", ")
    ))
}

fn not_a_moveset(path: &Path) -> Error {
    Error::Request(format!(
        "`{}` is not a moveset: give a file whose name ends in `.moves`, a folder of them, or a built package",
        path.display()
    ))
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::Request(format!("cannot read `{}`: {error}", path.display()))
}

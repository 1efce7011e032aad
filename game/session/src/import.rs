//! Reading a Rivals of Aether Workshop character from storage, for the `passframe-import` crate to convert.

use std::path::{Component, Path, PathBuf};

pub use passframe_import::REPORT_FILE;
use passframe_import::limits::TOTAL_BYTES;
use passframe_import::{CONFIG_FILE, CharacterFiles, FOLDERS, character_name};
use passframe_platform::{Depth, EntryKind, Storage};

use crate::load::LIBRARY;
use crate::new_fighter::NewFighter;
use crate::text::pluralize;
use crate::{Error, Result};

/// The most files that are looked at. It is what a moveset's folder can hold.
const MAX_FILES: usize = 20_000;

/// The most of a `config.ini` that is read to list a character. Its name comes well before that.
const LISTED_CONFIG_BYTES: usize = 1 << 16;

pub struct ImportedFighter {
    pub fighter: NewFighter,
    /// A sentence on how much was converted.
    pub summary: String,
}

/// Converts the character in a folder. Nothing outside the folder is read, even through a link.
pub fn import_character(storage: &'static dyn Storage, folder: &Path) -> Result<ImportedFighter> {
    let files = CharacterReader::read(storage, folder)?;
    let imported = passframe_import::import(&files, &LIBRARY)
        .map_err(|error| Error::Content(format!("`{}` {error}", folder.display())))?;
    let summary = format!(
        "Imported {} with {}, and marked {} to finish.",
        imported.name,
        pluralize(imported.attack_count, "attack"),
        pluralize(imported.todo_count, "thing")
    );
    Ok(ImportedFighter {
        fighter: NewFighter { name: imported.name, files: imported.files },
        summary,
    })
}

/// Checks that writing to `output`, which need not exist, would not change a character's folder.
pub fn check_is_outside(storage: &'static dyn Storage, output: &Path, character: &Path) -> Result {
    let mut resolved = storage.canonicalize(Path::new(".")).unwrap_or_default();
    for component in output.components() {
        match component {
            Component::ParentDir => _ = resolved.pop(),
            other => resolved.push(other),
        }
        resolved = storage.canonicalize(&resolved).unwrap_or(resolved);
    }
    if storage.canonicalize(character).is_ok_and(|character| resolved.starts_with(character)) {
        return Err(Error::Request(format!(
            "`{}` is in the character's own folder, which is never changed; give a folder outside it",
            output.display()
        )));
    }
    Ok(())
}

/// Lists the characters that are directly in a folder, each with its name.
pub fn find_characters(storage: &'static dyn Storage, folder: &Path) -> Vec<(String, PathBuf)> {
    let mut characters = Vec::new();
    for path in storage.list(folder) {
        let config_path = path.join(CONFIG_FILE);
        if storage.is_file(&config_path)
            && let Ok(config) = storage.read(&config_path, LISTED_CONFIG_BYTES)
            && let Some(name) = character_name(&config)
        {
            let folder_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            characters.push((if name.is_empty() { folder_name } else { name }, path));
        }
    }
    characters
}

struct CharacterReader<'a> {
    storage: &'static dyn Storage,
    /// The character's folder, as the user gave it.
    folder: &'a Path,
    /// That folder with its links resolved.
    root: PathBuf,
    files: CharacterFiles,
    bytes_left: usize,
    files_left: usize,
}

impl CharacterReader<'_> {
    fn read(storage: &'static dyn Storage, folder: &Path) -> Result<CharacterFiles> {
        let name = folder.display();
        let root = storage
            .canonicalize(folder)
            .map_err(|error| Error::Request(format!("cannot read `{name}`: {}", error.kind())))?;
        if !storage.is_folder(&root) {
            return Err(Error::Request(format!(
                "`{name}` is not a folder; give the character's folder, which has its `{CONFIG_FILE}`"
            )));
        }
        let mut reader = CharacterReader {
            storage,
            folder,
            root: root.clone(),
            files: CharacterFiles::default(),
            bytes_left: TOTAL_BYTES,
            files_left: MAX_FILES,
        };
        reader.read_folder(&root, "")?;
        Ok(reader.files)
    }

    /// Reads a folder's files, and those of its subfolders that matter. `prefix` starts their paths.
    fn read_folder(&mut self, folder: &Path, prefix: &str) -> Result {
        let relative =
            |path: &Path| format!("{prefix}{}", path.file_name().unwrap_or_default().display());
        for entry in self.storage.walk(folder, Depth::Children) {
            self.files_left = self.files_left.checked_sub(1).ok_or_else(|| self.too_large())?;
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let reason = format!("it cannot be read: {}", error.source.kind());
                    self.files.add_unreadable(&relative(&error.path), &reason);
                    continue;
                }
            };
            let name = relative(&entry.path);
            let is_wanted = match entry.metadata.kind {
                EntryKind::Folder => FOLDERS.contains(&name.to_lowercase().as_str()),
                EntryKind::File => CharacterFiles::uses(&name),
                EntryKind::Other => false,
            };
            if !is_wanted {
                continue;
            }
            let path = self.storage.canonicalize(&entry.path).ok();
            match path.filter(|path| path.starts_with(&self.root)) {
                None => self
                    .files
                    .add_unreadable(&name, "it is a link to outside the character's folder"),
                Some(path) if entry.metadata.kind == EntryKind::File => {
                    self.read_file(&path, &name)?
                }
                Some(path) => self.read_folder(&path, &format!("{name}/"))?,
            }
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path, name: &str) -> Result {
        let size = self.storage.metadata(path).map_or(0, |metadata| metadata.bytes);
        if size > self.bytes_left as u64 {
            return Err(self.too_large());
        }
        match self.storage.read(path, self.bytes_left) {
            Ok(bytes) => {
                self.bytes_left = self.bytes_left.saturating_sub(bytes.len());
                self.files.add(name, bytes);
            }
            Err(error) => {
                self.files.add_unreadable(name, &format!("it cannot be read: {}", error.kind()))
            }
        }
        Ok(())
    }

    fn too_large(&self) -> Error {
        Error::Content(format!(
            "`{}` is too large to import: the limit is {MAX_FILES} files, and {} MB of images, sounds and scripts",
            self.folder.display(),
            TOTAL_BYTES >> 20
        ))
    }
}

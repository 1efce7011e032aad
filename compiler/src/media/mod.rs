//! A moveset's images and sounds: finding them, checking them, and packing those that it uses.
//!
//! A *grade* is a colour look-up table that recolours the screen. `sprites` loads the images that
//! rigs name, `packing` writes the files of the package (the compiled moveset), `cache` keeps that
//! work for an editor's next compilation, and `hints` words advice about files that are not found.

mod cache;
mod hints;
mod packing;
mod sprites;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passframe_media::{Budget, Format, Lut, MediaResult, SoundFile};
use passframe_runtime::media::Media;

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::AssetKind;
use crate::source::{SourceFile, Span};
use crate::{Moveset, limits};

pub use cache::MediaCache;
pub(crate) use hints::warn_of_unsupported_replacements;
pub(crate) use packing::PackedFiles;
pub(crate) use sprites::{
    ChosenCel, LoadedSheet, SheetRequest, SheetUse, add_sheet, is_image, load_sheet,
};

const BYTES_PER_MEGABYTE: usize = 1 << 20;

/// A moveset's media files, and what has been read from them so far.
#[derive(Default)]
pub(crate) struct MediaStore {
    /// The moveset's own files, and those that it imports.
    moveset: Moveset,
    /// The limit on decoding, which all of the moveset's media share.
    budget: Budget,
    cache: MediaCache,
    /// The sheets that have been read, by the path of their first file.
    loaded_sheets: BTreeMap<String, Vec<Arc<LoadedSheet>>>,
    /// Where the frames of each of `media`'s sheets come from.
    sheet_uses: Vec<SheetUse>,
    /// Every sprite and particle that is declared. The sprites' files are empty.
    pub(crate) media: Media,
}

impl MediaStore {
    pub(crate) fn new(moveset: &Moveset) -> MediaStore {
        let mut files = moveset.files.clone();
        files.append(&mut moveset.imported_files());
        drop_masters_of_sounds(&mut files);
        let cache = moveset.cache.clone().unwrap_or_default();
        let moveset = Moveset { files, ..Moveset::default() };
        cache.retain_files_of(&moveset);
        MediaStore { moveset, cache, ..MediaStore::default() }
    }

    pub(crate) fn sound_and_grade_files(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| {
            matches!(Format::from_path(path), Some((Format::Sound | Format::Lut, _)))
        })
    }

    /// Lists the path of each of the moveset's files.
    fn paths(&self) -> impl Iterator<Item = &str> {
        self.moveset.files().map(|(path, _)| path)
    }
}

/// Whether a file is an MP3 or a FLAC, which is often the original that a WAV or an Ogg was made from.
fn is_master_format(path: &str) -> bool {
    let path = path.to_lowercase();
    path.ends_with(".mp3") || path.ends_with(".flac")
}

/// Drops each MP3 and FLAC whose sound another file has. A WAV or an Ogg comes first, and then a FLAC.
fn drop_masters_of_sounds(files: &mut BTreeMap<String, Arc<[u8]>>) {
    let mut sounds = Vec::new();
    for path in files.keys() {
        if let Some((Format::Sound, name)) = Format::from_path(path) {
            sounds.push((name.to_owned(), path.clone()));
        }
    }
    sounds.sort_by_key(|(_, path)| (is_master_format(path), path.to_lowercase().ends_with(".mp3")));
    let mut names = BTreeSet::new();
    for (name, path) in sounds {
        if !names.insert(name) && is_master_format(&path) {
            files.remove(&path);
        }
    }
}

/// Declares a sound or a grade for each such file, named after it without its folder or extension.
///
/// Each file is checked for damage here, but counts toward no limit unless it turns out to be used.
pub(crate) fn declare_sounds_and_grades(context: &mut Context) {
    let mut paths_by_name = BTreeMap::new();
    // This budget only bounds the time that checking takes.
    let mut checking_budget = Budget::default();
    let moveset = context.media_store.moveset.clone();
    for (path, bytes) in moveset.files() {
        let (kind, name, declared_names) = match Format::from_path(path) {
            Some((Format::Sound, name)) => (AssetKind::Sound, name, &mut context.model.sounds),
            Some((Format::Lut, name)) => (AssetKind::Grade, name, &mut context.model.grades),
            _ => continue,
        };
        declared_names.insert(name.into());
        let earlier_path = paths_by_name.insert((kind, name), path);
        // An original may be there only for safe keeping, so it is checked if it turns out to be used.
        if !is_master_format(path)
            && let Err(reason) = check_for_damage(kind, bytes, &mut checking_budget)
        {
            report_bad_file(context, path, &reason);
        } else if let Some(earlier_path) = earlier_path {
            let message =
                format!("`{path}` and `{earlier_path}` are both the {} `{name}`", kind.name());
            let span = add_file_span(context, path);
            context.report(Diagnostic::new(Code::Duplicate, span, message));
        }
    }
}

/// Checks that the file of a sound or a grade can be read. A file that is too large, or a grade
/// that is past the budget, passes for now, and is checked only if it is used.
fn check_for_damage(kind: AssetKind, bytes: &[u8], budget: &mut Budget) -> MediaResult<()> {
    if check_file_size(bytes).is_err() {
        return Ok(());
    }
    if kind == AssetKind::Sound {
        SoundFile::parse(bytes)?;
    } else if let Err(reason) = Lut::from_png(bytes, budget)
        && !budget.is_exhausted()
    {
        return Err(reason);
    }
    Ok(())
}

/// Refuses a file that is too large. The compiler's caller may have read only the start of one.
fn check_file_size(bytes: &[u8]) -> MediaResult<()> {
    if bytes.len() > limits::PACKAGE_BYTES {
        let megabytes = limits::PACKAGE_BYTES / BYTES_PER_MEGABYTE;
        return Err(format!("is too large: a file can have {megabytes} MB"));
    }
    Ok(())
}

/// Adds a media file to the sources with no text, and returns a span for a diagnostic about it.
fn add_file_span(context: &mut Context, path: &str) -> Span {
    let file_id = context.model.sources.add(SourceFile::new(path, ""));
    Span::new(file_id, 0..0)
}

/// Reports an unreadable file. `reason` follows the file's path to make a sentence.
fn report_bad_file(context: &mut Context, path: &str, reason: &str) {
    let span = add_file_span(context, path);
    context.report(Diagnostic::new(Code::BadFile, span, format!("`{path}` {reason}")));
}

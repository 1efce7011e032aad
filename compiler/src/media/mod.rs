//! A moveset's images and sounds: finding them, checking them, and packing those that it uses.

mod hints;
mod packing;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use passframe_media::{Budget, Format, Lut, MediaResult, SoundFile, SpriteSheet};
use passframe_runtime::media::Media;

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{SourceFile, Span};
use crate::{Moveset, limits};

pub(crate) use packing::{PackedFiles, warn_of_unsupported_replacements};

/// A sprite's files and the size of its cells, which decide its frames.
type SheetKey = (Vec<String>, Option<[u32; 2]>);

#[derive(Default)]
pub(crate) struct MediaStore {
    moveset: Moveset,
    budget: Budget,
    /// The pixels that the largest sprite so far took from the budget, and its path.
    largest_sprite: Option<(u64, String)>,
    /// Each sheet that has been read, so that packing it need not decode it again.
    decoded: BTreeMap<SheetKey, SpriteSheet>,
    /// Every sprite and particle that is declared, with the sprites' files as they were saved.
    pub(crate) media: Media,
}

impl MediaStore {
    pub(crate) fn new(moveset: &Moveset) -> MediaStore {
        MediaStore { moveset: moveset.clone(), ..MediaStore::default() }
    }

    pub(crate) fn sound_and_grade_files(&self) -> impl Iterator<Item = &str> {
        let names = self.moveset.files().map(|file| file.0);
        names.filter(|name| {
            matches!(Format::from_path(name), Some((Format::Sound | Format::Lut, _)))
        })
    }

    /// Refuses a file that is too large, of which the caller may have read only the start.
    fn whole(bytes: &[u8]) -> MediaResult<&[u8]> {
        if bytes.len() > limits::PACKAGE_BYTES {
            return Err(format!(
                "is too large: a file can have {} MB",
                limits::PACKAGE_BYTES >> 20
            ));
        }
        Ok(bytes)
    }
}

/// A place to report on a file that has no text.
fn file_span(context: &mut Context, file: &str) -> Span {
    Span::new(context.model.sources.add(SourceFile::new(file, "")), 0..0)
}

fn report_bad_file(context: &mut Context, file: &str, why: &str) {
    let span = file_span(context, file);
    context.report(Diagnostic::new(Code::BadFile, span, format!("`{file}` {why}")));
}

/// Sounds and grades are named after their files, without the folder or the ending. Each is checked
/// for damage here, but counts toward no limit unless it turns out to be used.
pub(crate) fn declare_sounds_and_grades(context: &mut Context) {
    let mut seen = BTreeMap::new();
    // It bounds the time that checking takes. A grade past it is checked only if it is used.
    let mut checking_budget = Budget::default();
    let moveset = context.media_store.moveset.clone();
    for (file, bytes) in moveset.files() {
        let (sort, name, names) = match Format::from_path(file) {
            Some((Format::Sound, name)) => ("sound", name, &mut context.model.sounds),
            Some((Format::Lut, name)) => ("grade", name, &mut context.model.grades),
            _ => continue,
        };
        names.insert(name.into());
        let checked = match (MediaStore::whole(bytes), sort) {
            (Err(_), _) => Ok(()),
            (Ok(bytes), "sound") => SoundFile::parse(bytes).map(drop),
            (Ok(bytes), _) => match Lut::from_png(bytes, &mut checking_budget) {
                Err(why) if !checking_budget.is_exhausted() => Err(why),
                _ => Ok(()),
            },
        };
        let first = seen.insert((sort, name), file);
        if let Err(why) = checked {
            report_bad_file(context, file, &why);
        } else if let Some(first) = first {
            let message = format!("`{file}` and `{first}` are both the {sort} `{name}`");
            let span = file_span(context, file);
            context.report(Diagnostic::new(Code::Duplicate, span, message));
        }
    }
}

/// Reads the sprite that a source file names at `span`, and gives the names of its files too.
pub(crate) fn sheet(
    context: &mut Context,
    written: &str,
    cell: Option<UVec2>,
    span: Span,
) -> Result<(Vec<String>, SpriteSheet), Diagnostic> {
    let path = beside(&context.model.sources.file(span.file).name, written);
    let shelf = &mut context.media_store;
    let files = find(&shelf.moveset, &path);
    if files.is_empty() {
        let exists = shelf.moveset.files().any(|file| file.0 == path);
        let (message, label) = match exists {
            true => (format!("`{path}` cannot be a sprite"), "named here"),
            false => (format!("there is no image `{path}`"), "not found"),
        };
        let error = Diagnostic::new(Code::UnknownAsset, span, message);
        return Err(error.label(label).hint(shelf.sprite_hint(&path)));
    }
    let bad = |message| Diagnostic::new(Code::BadFile, span, message).label("named here");
    for (name, bytes) in &files {
        let bytes = MediaStore::whole(bytes).map_err(|why| bad(format!("`{name}` {why}")))?;
        shelf.media.files.entry(name.clone()).or_insert_with(|| bytes.into());
    }

    let spent_before = shelf.budget.pixels_spent();
    let saved = files.iter().map(|(name, bytes)| (&name[..], &bytes[..]));
    let sheet = SpriteSheet::read(saved, cell, &mut shelf.budget).map_err(|why| {
        let largest = shelf.largest_sprite.as_ref().filter(|_| shelf.budget.is_exhausted());
        bad(why).maybe_hint(largest.map(|(pixels, path)| {
            format!("of the sprites before it, `{path}` takes the most: {pixels} pixels")
        }))
    })?;
    let spent = shelf.budget.pixels_spent() - spent_before;
    shelf.largest_sprite = shelf.largest_sprite.take().max(Some((spent, path)));
    let names: Vec<_> = files.into_iter().map(|file| file.0).collect();
    shelf.decoded.entry((names.clone(), cell.map(Into::into))).or_insert_with(|| sheet.clone());
    Ok((names, sheet))
}

pub(crate) fn is_image(name: &str) -> bool {
    matches!(Format::from_path(name), Some((Format::Png | Format::Aseprite, _)))
}

/// A path from the folder of `file`, as one from the top of the moveset.
fn beside(file: &str, written: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The number that `name` has where `pattern` has `#`, if they are otherwise the same.
fn numbered(pattern: &str, name: &str) -> Option<u64> {
    let (before, after) = pattern.rsplit_once('#')?;
    let digits = name.strip_prefix(before.trim_end_matches('#'))?.strip_suffix(after)?;
    digits.parse().ok()
}

/// The image of this name or, if it has `#` for a number, all that match, in order of that number.
fn find(moveset: &Moveset, path: &str) -> Vec<(String, Arc<[u8]>)> {
    let images = moveset.files().filter(|file| is_image(file.0));
    let mut found: Vec<_> =
        images.filter(|file| file.0 == path || numbered(path, file.0).is_some()).collect();
    found.sort_by_key(|file| numbered(path, file.0));
    found.into_iter().map(|(name, bytes)| (name.to_owned(), bytes.clone())).collect()
}

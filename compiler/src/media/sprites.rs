//! Finding and decoding the image files that a sprite names.

use std::sync::Arc;

use glam::UVec2;
use passframe_media::{Format, SpriteSheet};

use super::{MediaStore, check_file_size};
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, resolve_path};

/// What decides a sprite's frames: its files, and the size of the cells that they are cut into.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SheetKey {
    pub(super) paths: Vec<String>,
    cell_size: Option<[u32; 2]>,
}

impl SheetKey {
    pub(super) fn new(paths: &[String], cell_size: Option<UVec2>) -> SheetKey {
        SheetKey { paths: paths.to_vec(), cell_size: cell_size.map(Into::into) }
    }
}

/// The pixels that a sprite took from the decoding budget. Costs are ordered by those pixels.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SpriteCost {
    pixels: u64,
    path: String,
}

/// Reads the sprite that source names at `span`, and returns the paths of its files with its sheet.
/// `written_path` is relative to the source file.
pub(crate) fn load_sprite(
    context: &mut Context,
    written_path: &str,
    cell_size: Option<UVec2>,
    span: Span,
) -> Result<(Vec<String>, SpriteSheet), Diagnostic> {
    let path = resolve_path(&context.model.sources.file(span.file).name, written_path);
    let store = &mut context.media_store;
    let files = store.find_images(&path);
    if files.is_empty() {
        return Err(store.missing_sprite_error(&path, span));
    }
    let bad_file = |message| Diagnostic::new(Code::BadFile, span, message).label("named here");
    for (file_path, bytes) in &files {
        check_file_size(bytes).map_err(|reason| bad_file(format!("`{file_path}` {reason}")))?;
        store.media.files.entry(file_path.clone()).or_insert_with(|| bytes.to_vec());
    }

    let pixels_before = store.budget.pixels_spent();
    let borrowed_files = files.iter().map(|(file_path, bytes)| (file_path.as_str(), &bytes[..]));
    let sheet = SpriteSheet::read(borrowed_files, cell_size, &mut store.budget)
        .map_err(|reason| bad_file(reason).maybe_hint(store.exhausted_budget_hint()))?;
    let cost = SpriteCost { pixels: store.budget.pixels_spent() - pixels_before, path };
    if store.largest_sprite.as_ref().is_none_or(|largest| cost > *largest) {
        store.largest_sprite = Some(cost);
    }

    let paths: Vec<_> = files.into_iter().map(|(file_path, _)| file_path).collect();
    store.decoded_sheets.entry(SheetKey::new(&paths, cell_size)).or_insert_with(|| sheet.clone());
    Ok((paths, sheet))
}

impl MediaStore {
    /// Finds the image at a path. If the path has `#` for a number, this finds every image that
    /// matches, in order of that number.
    fn find_images(&self, pattern: &str) -> Vec<(String, Arc<[u8]>)> {
        let mut images = Vec::new();
        for (path, bytes) in self.moveset.files() {
            if is_image(path) && (path == pattern || sequence_number(pattern, path).is_some()) {
                images.push((path.to_owned(), bytes.clone()));
            }
        }
        images.sort_by_key(|(path, _)| sequence_number(pattern, path));
        images
    }

    fn missing_sprite_error(&self, path: &str, span: Span) -> Diagnostic {
        let (message, label) = if self.paths().any(|existing| existing == path) {
            (format!("`{path}` cannot be a sprite"), "named here")
        } else {
            (format!("there is no image `{path}`"), "not found")
        };
        Diagnostic::new(Code::UnknownAsset, span, message).label(label).hint(self.sprite_hint(path))
    }

    /// Names the largest sprite so far, if the decoding budget has run out.
    fn exhausted_budget_hint(&self) -> Option<String> {
        if !self.budget.is_exhausted() {
            return None;
        }
        let SpriteCost { pixels, path } = self.largest_sprite.as_ref()?;
        Some(format!("of the sprites before it, `{path}` takes the most: {pixels} pixels"))
    }
}

/// Whether a path has the extension of a format that sprites are read from.
pub(crate) fn is_image(path: &str) -> bool {
    matches!(Format::from_path(path), Some((Format::Png | Format::Aseprite, _)))
}

/// Matches a path against a pattern such as `run_#.png`, and returns the number in place of the
/// `#`s.
pub(super) fn sequence_number(pattern: &str, path: &str) -> Option<u64> {
    let (prefix, suffix) = pattern.rsplit_once('#')?;
    let digits = path.strip_prefix(prefix.trim_end_matches('#'))?.strip_suffix(suffix)?;
    digits.parse().ok()
}

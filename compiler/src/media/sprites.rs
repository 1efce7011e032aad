//! Finding and decoding the image files that a sprite names.
//!
//! A *sheet* is all of a sprite's frames, a *cel* is one of them, and a *mask* is a picture of where
//! a cel can be hit.

use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec2;
use passframe_media::{
    Budget, Cel, Format, ImageCost, MediaResult, PackedCels, SheetOptions, SpriteSheet,
    fit_hurtboxes,
};
use passframe_runtime::rig::{Hurtbox, SheetColor, SheetLayout, SheetSource};

use super::cache::File;
use super::{MediaStore, check_file_size};
use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

/// The files of a sheet, and how to read them.
#[derive(Clone, PartialEq)]
pub(crate) struct SheetRequest {
    /// There is at least one file.
    files: Vec<File>,
    pub(crate) options: SheetOptions,
    /// The most hurtboxes to fit to each cel.
    pub(crate) hurtbox_count: usize,
    /// Whether the images are masks, of which only the fitted hurtboxes are kept.
    pub(crate) is_mask: bool,
}

impl SheetRequest {
    /// Asks for the images at some paths, which the moveset must have.
    pub(crate) fn new(store: &MediaStore, paths: &[String], options: SheetOptions) -> SheetRequest {
        let files = paths.iter().map(|path| (path.clone(), store.moveset.files[path].clone()));
        SheetRequest { files: files.collect(), options, hurtbox_count: 0, is_mask: false }
    }

    pub(crate) fn first_path(&self) -> &str {
        let (path, _) = &self.files[0];
        path
    }
}

/// A decoded sheet, with what has been worked out from it so far.
pub(crate) struct LoadedSheet {
    pub(crate) request: SheetRequest,
    pub(crate) sheet: SpriteSheet,
    cost: ImageCost,
    /// The hurtboxes of each cel, in pixels from the top left.
    hurtboxes: OnceLock<Vec<Vec<Hurtbox>>>,
    /// Whether those hurtboxes come from masks, and not from the art.
    pub(crate) has_masks: bool,
    /// The last packing of the sheet, with the cels that were shown in it.
    packed: Mutex<Option<(Vec<bool>, Arc<PackedCels>)>>,
}

impl LoadedSheet {
    fn read(request: SheetRequest, budget: &mut Budget) -> MediaResult<LoadedSheet> {
        for (path, bytes) in &request.files {
            check_file_size(bytes).map_err(|reason| format!("`{path}` {reason}"))?;
        }
        let cost_before = budget.image_cost();
        let files = request.files.iter().map(|(path, bytes)| (path.as_str(), &bytes[..]));
        let read = |budget: &mut Budget| SpriteSheet::read_with(files, &request.options, budget);
        let mut sheet =
            if request.is_mask { budget.for_temporary_images(read)? } else { read(budget)? };

        let mut masks = sheet.masks.take();
        if request.is_mask {
            masks = Some(sheet.frames.iter_mut().map(std::mem::take).collect());
        }
        let hurtboxes = match &masks {
            Some(masks) => OnceLock::from(fit_each(masks, request.hurtbox_count)),
            None => OnceLock::new(),
        };
        Ok(LoadedSheet {
            request,
            sheet,
            cost: budget.image_cost().since(cost_before),
            hurtboxes,
            has_masks: masks.is_some(),
            packed: Mutex::new(None),
        })
    }

    /// Returns the capsules that cover a cel's mask, or else its art, in pixels from the top left.
    pub(crate) fn hurtboxes(&self, cel: usize) -> &[Hurtbox] {
        let fit = || fit_each(&self.sheet.frames, self.request.hurtbox_count);
        &self.hurtboxes.get_or_init(fit)[cel]
    }

    pub(super) fn pack(&self, is_shown: Vec<bool>) -> Arc<PackedCels> {
        let mut last = self.packed.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some((was_shown, packed)) = &*last
            && *was_shown == is_shown
        {
            return packed.clone();
        }
        let packed = Arc::new(PackedCels::new(&self.sheet, &is_shown));
        *last = Some((is_shown, packed.clone()));
        packed
    }
}

fn fit_each(cels: &[Cel], hurtbox_count: usize) -> Vec<Vec<Hurtbox>> {
    cels.iter().map(|cel| fit_hurtboxes(cel, hurtbox_count)).collect()
}

/// The frames of one of the package's sheets, as a choice among the cels of a loaded one.
pub(crate) struct SheetUse {
    pub(crate) loaded: Arc<LoadedSheet>,
    pub(crate) cels: Vec<ChosenCel>,
}

#[derive(Clone, Copy)]
pub(crate) struct ChosenCel {
    /// An index into the loaded sheet's frames.
    pub(crate) index: usize,
    /// How far the picture is moved, in pixels to the right and down.
    pub(crate) shift: Vec2,
}

impl SheetUse {
    /// Uses every cel of a sheet, in order.
    pub(crate) fn whole(loaded: &Arc<LoadedSheet>) -> SheetUse {
        let cels =
            (0..loaded.sheet.frames.len()).map(|index| ChosenCel { index, shift: Vec2::ZERO });
        SheetUse { loaded: loaded.clone(), cels: cels.collect() }
    }
}

/// Decodes a sheet that source names at `span`, or reports why it cannot be read. Asking again for
/// the same sheet costs nothing.
pub(crate) fn load_sheet(
    context: &mut Context,
    request: SheetRequest,
    span: Span,
) -> Option<Arc<LoadedSheet>> {
    let store = &mut context.media_store;
    let same_files = store.loaded_sheets.get(request.first_path());
    if let Some(loaded) = same_files.into_iter().flatten().find(|sheet| sheet.request == request) {
        return Some(loaded.clone());
    }
    // Passing the limit on pixels is reported only for the first sheet that does so.
    if store.budget.is_exhausted() {
        return None;
    }
    match store.read_sheet(request) {
        Ok(loaded) => {
            let path = loaded.request.first_path().into();
            store.loaded_sheets.entry(path).or_default().push(loaded.clone());
            Some(loaded)
        }
        Err(message) => {
            let hint = store.exhausted_budget_hint();
            let error = Diagnostic::new(Code::BadFile, span, message).label("named here");
            context.report(error.maybe_hint(hint));
            None
        }
    }
}

/// Adds a sheet to the package, and returns its index there.
pub(crate) fn add_sheet(
    context: &mut Context,
    sheet_use: SheetUse,
    colors: Vec<SheetColor>,
    span: Span,
) -> u32 {
    let store = &mut context.media_store;
    let index = store.sheet_uses.len();
    // Until the sheet is packed it has no pictures. Its files are named for the listing.
    let layout = SheetLayout::Trimmed { cels: vec![None; sheet_use.cels.len()] };
    store.media.sheets.push(SheetSource { files: Vec::new(), layout, colors });
    for (path, _) in &sheet_use.loaded.request.files {
        store.media.files.entry(path.clone()).or_default();
    }
    store.sheet_uses.push(sheet_use);
    if index == limits::MEMBERS {
        context.report(Diagnostic::too_many(span, limits::MEMBERS, "sprites in one moveset"));
    }
    index as u32
}

impl MediaStore {
    fn read_sheet(&mut self, request: SheetRequest) -> MediaResult<Arc<LoadedSheet>> {
        if let Some(cached) = self.cache.sheet(&request) {
            let charged = self.budget.spend(cached.cost);
            charged.map_err(|reason| format!("`{}` {reason}", request.first_path()))?;
            return Ok(cached);
        }
        let loaded = Arc::new(LoadedSheet::read(request, &mut self.budget)?);
        self.cache.add_sheet(&loaded);
        Ok(loaded)
    }

    /// Finds the image at a path. If the path has `#` for a number, this finds every image that
    /// matches, in order of that number. `span` is where source names the path.
    pub(crate) fn find_images(&self, pattern: &str, span: Span) -> Result<Vec<String>, Diagnostic> {
        let is_match = |path: &&str| *path == pattern || sequence_number(pattern, path).is_some();
        let mut paths: Vec<_> = self.image_paths().filter(is_match).map(String::from).collect();
        paths.sort_by_key(|path| sequence_number(pattern, path));
        if paths.is_empty() { Err(self.missing_sprite_error(pattern, span)) } else { Ok(paths) }
    }

    /// Lists the paths of the files that sprites can be read from.
    pub(crate) fn image_paths(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| is_image(path))
    }

    /// Lists the names of the tags in an Aseprite file. Any other file has none.
    pub(crate) fn tag_names(&self, path: &str) -> Vec<String> {
        SpriteSheet::tag_names(path, &self.moveset.files[path])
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
        let largest = self.loaded_sheets.values().flatten().max_by_key(|sheet| sheet.cost)?;
        let path = largest.request.first_path();
        let pixels = largest.cost.kept;
        Some(format!("of the sprites before it, `{path}` takes the most: {pixels} pixels"))
    }
}

/// Whether a path has the extension of a format that sprites are read from.
pub(crate) fn is_image(path: &str) -> bool {
    Format::from_path(path).is_some_and(|(format, _)| format.is_sprite())
}

/// Matches a path against a pattern such as `run_#.png`, and returns the number in place of the
/// `#`s.
pub(super) fn sequence_number(pattern: &str, path: &str) -> Option<u64> {
    let (prefix, suffix) = pattern.rsplit_once('#')?;
    let digits = path.strip_prefix(prefix.trim_end_matches('#'))?.strip_suffix(suffix)?;
    digits.parse().ok()
}

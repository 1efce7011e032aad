//! Opening the files of one animation in a `sprites` block, and choosing its cels from them.

use std::sync::Arc;

use passframe_media::{Cel, Cells, SheetOptions, SpriteSheet};

use super::names::{ArtSource, FoundArt, animation_name, strip_length};
use super::settings::{AnimationSettings, FolderSettings};
use crate::diagnostic::wording::{did_you_mean, pluralize, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::media::{LoadedSheet, SheetRequest};
use crate::rig::builder::RigBuilder;
use crate::source::{Span, resolve_path};
use crate::syntax::ast::Name;

/// The most hurtboxes that are fitted to a cel by default: a body, a head and three limbs.
const USUAL_HURTBOX_COUNT: usize = 5;

/// An animation whose files have been decoded.
pub(super) struct LoadedAnimation<'s> {
    pub(super) settings: &'s AnimationSettings,
    pub(super) art: Arc<LoadedSheet>,
    pub(super) mask: Option<Arc<LoadedSheet>>,
    /// The cels in the order that they play. There is at least one.
    pub(super) steps: Vec<Step>,
}

/// One cel of an animation.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// An index into the sheet's frames.
    pub(super) frame_index: usize,
    /// The duration that the file gives, if its format has any.
    pub(super) milliseconds: Option<u16>,
}

impl LoadedAnimation<'_> {
    pub(super) fn cel(&self, step: Step) -> &Cel {
        &self.art.sheet.frames[step.frame_index]
    }
}

impl RigBuilder<'_> {
    pub(super) fn load_animation<'s>(
        &mut self,
        folder: &FolderSettings,
        found: &FoundArt,
        settings: &'s AnimationSettings,
    ) -> Option<LoadedAnimation<'s>> {
        let name = &settings.name;
        let source = match &settings.file {
            Some(file) => ArtSource { paths: self.find_in_folder(folder, file)?, tag: None },
            None => self.found_source(folder, found, name)?,
        };
        let span = settings.file.as_ref().map_or(name.span, |file| file.span);
        let art = self.load_sheet(self.request(folder, settings, &source.paths), span)?;
        self.check_layers_exist(&settings.art.hidden_layers, &art.sheet.layer_names);

        let mask_paths = match &settings.mask {
            Some(file) => Some(self.find_in_folder(folder, file)?),
            // A file that is shared with another animation brings that one's mask.
            None => found.mask_of(&source.paths).cloned(),
        };
        let mut mask = None;
        if let Some(paths) = mask_paths {
            let span = settings.mask.as_ref().map_or(span, |file| file.span);
            let mut request = self.request(folder, settings, &paths);
            request.is_mask = true;
            let loaded = self.load_sheet(request, span)?;
            self.check_mask(&loaded, &art, span)?;
            mask = Some(loaded);
        }

        let tag = source.tag.map(|text| Name { text, span });
        let steps = self.steps_of(&art.sheet, settings.tag.as_ref().or(tag.as_ref()))?;
        let steps = self.pick_steps(steps, settings)?;
        Some(LoadedAnimation { settings, art, mask, steps })
    }

    /// Finds the images at a path or a pattern that is relative to the block's folder.
    fn find_in_folder(&mut self, folder: &FolderSettings, file: &Name) -> Option<Vec<String>> {
        let pattern = self.path_in_folder(folder, file);
        self.find_images(&pattern, file.span)
    }

    /// Converts a path that is relative to the block's folder to one relative to the moveset's.
    pub(super) fn path_in_folder(&self, folder: &FolderSettings, file: &Name) -> String {
        let source_path = &self.context.model.sources.file(file.span.file).name;
        resolve_path(source_path, &format!("{}/{}", folder.folder.text, file.text))
    }

    fn found_source(
        &mut self,
        folder: &FolderSettings,
        found: &FoundArt,
        name: &Name,
    ) -> Option<ArtSource> {
        let source = found.animations.get(&name.text).cloned();
        if source.is_none() {
            let text = name.text.escape_debug();
            let message = format!(
                "no file in `{}` is named after the animation `{text}`",
                folder.folder.text
            );
            let error = Diagnostic::new(Code::UnknownAsset, name.span, message)
                .label("not found")
                .hint(format!(
                    "add one such as `{text}_strip4.png`, or name it: `{text}(\"other.png\")`"
                ))
                .maybe_hint(did_you_mean(&name.text, found.animations.keys().map(String::as_str)));
            self.context.report(error);
            self.rig.is_incomplete = true;
        }
        source
    }

    fn request(
        &self,
        folder: &FolderSettings,
        settings: &AnimationSettings,
        paths: &[String],
    ) -> SheetRequest {
        let own = &settings.art;
        let defaults = &folder.defaults;
        let is_picture = super::is_picture(&settings.name.text);
        let cells = match (own.cell, strip_length(&paths[0]), defaults.cell) {
            (Some(size), ..) => Cells::OfSize(size),
            (_, Some(length), _) => Cells::Strip(length),
            (.., Some(size)) if !is_picture => Cells::OfSize(size),
            _ => Cells::Whole,
        };
        let hidden_layers = defaults.hidden_layers.iter().chain(&own.hidden_layers);
        let hidden_layers = hidden_layers.map(|layer| layer.text.clone()).collect();
        let options = SheetOptions { cells, hidden_layers, reads_mask_layers: true };
        let mut request = SheetRequest::new(&self.context.media_store, paths, options);
        request.hurtbox_count =
            own.hurtbox_count.or(defaults.hurtbox_count).unwrap_or(USUAL_HURTBOX_COUNT);
        request
    }

    /// Reports a mask that cannot be laid over its art, and then returns `None`.
    fn check_mask(&mut self, mask: &LoadedSheet, art: &LoadedSheet, span: Span) -> Option<()> {
        let describe = |sheet: &SpriteSheet| {
            let cels = pluralize(sheet.frames.len(), "cel");
            format!("{cels} of {} by {}", sheet.size.x, sheet.size.y)
        };
        let count_fits = [1, art.sheet.frames.len()].contains(&mask.sheet.frames.len());
        let scale = mask.sheet.size.x / art.sheet.size.x;
        if count_fits && mask.sheet.size == art.sheet.size * scale {
            return Some(());
        }
        let message = format!(
            "the mask `{}` has {}, but `{}` has {}",
            mask.request.first_path(),
            describe(&mask.sheet),
            art.request.first_path(),
            describe(&art.sheet)
        );
        let hint =
            "a mask has one cel or as many as its art, of the same size or a whole multiple of it";
        self.context
            .report(Diagnostic::new(Code::BadFile, span, message).label("named here").hint(hint));
        self.rig.is_incomplete = true;
        None
    }

    /// Lists the cels of a tag, or else of the whole sheet.
    fn steps_of(&mut self, sheet: &SpriteSheet, tag_name: Option<&Name>) -> Option<Vec<Step>> {
        let Some(Name { text, span }) = tag_name else {
            let step = |frame_index| Step {
                frame_index,
                milliseconds: sheet.milliseconds.get(frame_index).copied(),
            };
            return Some((0..sheet.frames.len()).map(step).collect());
        };
        let Some(tag) =
            sheet.tags.iter().find(|tag| animation_name(&tag.name) == animation_name(text))
        else {
            let message = format!("the file has no tag `{}`", text.escape_debug());
            let hint = suggest_choices(text, sheet.tags.iter().map(|tag| tag.name.as_str()));
            let error = Diagnostic::new(Code::UnknownAsset, *span, message).label("not found");
            self.context.report(error.maybe_hint(hint));
            self.rig.is_incomplete = true;
            return None;
        };
        let step =
            |&(frame_index, milliseconds)| Step { frame_index, milliseconds: Some(milliseconds) };
        Some(tag.steps.iter().map(step).collect())
    }

    /// Keeps the cels that the animation's `cels` lists, in that order.
    fn pick_steps(&mut self, steps: Vec<Step>, settings: &AnimationSettings) -> Option<Vec<Step>> {
        let Some((numbers, span)) = &settings.picked_cels else { return Some(steps) };
        let picked: Option<Vec<_>> =
            numbers.iter().map(|&number| steps.get(number as usize - 1).copied()).collect();
        let picked = picked.filter(|picked| !picked.is_empty());
        if picked.is_none() {
            let message = format!("`cels` must list numbers from 1 to {}", steps.len());
            let hint = format!("the file has {}", pluralize(steps.len(), "picture"));
            self.context.report(Diagnostic::new(Code::OutOfRange, *span, message).hint(hint));
            self.rig.is_incomplete = true;
        }
        picked
    }
}

impl FoundArt {
    /// Returns the paths of the mask that goes with some art.
    fn mask_of(&self, art_paths: &[String]) -> Option<&Vec<String>> {
        let is_for_art = |name: &String| {
            let source = self.animations.get(name);
            source.is_some_and(|source| source.paths == art_paths && source.tag.is_none())
        };
        self.masks.iter().find(|(name, _)| is_for_art(name)).map(|(_, paths)| paths)
    }
}

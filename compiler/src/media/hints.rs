//! Advice about misnamed media files, and about files in formats that Passframe does not read.
//!
//! A *grade* is a colour look-up table. The *standard* sounds and grades come with the game, and a
//! moveset's file of the same name replaces one.

use passframe_media::{Format, UnsupportedMedia};
use passframe_runtime::bytecode::Type;

use super::sprites::{is_image, sequence_number};
use super::{MediaStore, add_file_span};
use crate::context::Context;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::UsedAssets;
use crate::model::AssetKind;

const SPRITE_FORMATS: &str = "a `.png`, `.gif`, `.ase` or `.aseprite` file";
const SOUND_FORMATS: &str = "a `.wav`, `.ogg` (Vorbis), `.mp3` or `.flac` file";
const GRADE_FORMATS: &str = "a `.lut.png` file of 256 by 16 or 1024 by 32 pixels";

impl MediaStore {
    /// Words the hint for a sprite that is not found. `path` is relative to the moveset's folder.
    pub(super) fn sprite_hint(&self, path: &str) -> String {
        let stem = without_extension(path);
        let images = || self.paths().filter(|path| is_image(path));
        if let Some(image) = images().find(|image| without_extension(image) == stem) {
            return format!("did you mean `{image}`?");
        }
        for other_path in self.paths() {
            let other_stem = without_extension(other_path);
            if let Some((UnsupportedMedia::Image, _)) = UnsupportedMedia::from_path(other_path)
                && (other_stem == stem || sequence_number(stem, other_stem).is_some())
            {
                return conversion_hint(other_path, UnsupportedMedia::Image);
            }
        }
        if !is_image(path) {
            return format!("a sprite is {SPRITE_FORMATS}");
        }
        did_you_mean(path, images()).unwrap_or_else(|| {
            "it must be in the moveset's folder; give the whole folder, not one file".into()
        })
    }

    /// Words the hint for an unknown name of type `ty`, where `known_names` are the valid ones.
    ///
    /// For a sound or a grade, the moveset's files may show what was meant. Failing that, and for
    /// any other type, the hint is `spelling_hint`.
    pub(crate) fn asset_hint(
        &self,
        ty: Type,
        written_name: &str,
        known_names: &[&str],
        spelling_hint: Option<String>,
    ) -> Option<String> {
        let (media_kind, formats) = match ty {
            Type::Sound => (UnsupportedMedia::Sound, SOUND_FORMATS),
            Type::Grade => (UnsupportedMedia::Grade, GRADE_FORMATS),
            _ => return spelling_hint,
        };
        let noun = ty.name();
        let name = asset_name(written_name);
        if known_names.contains(&name) {
            return Some(format!("a {noun} is named without its folder or its ending: `{name}`"));
        }
        if let Some(path) = self.find_unsupported_file(name, media_kind) {
            return Some(conversion_hint(path, media_kind));
        }
        for known_name in known_names {
            if Format::from_path(known_name).is_some_and(|(_, stem)| stem == name) {
                return Some(format!(
                    "its file's name has two endings, so the {noun} is `{known_name}`"
                ));
            }
        }
        if ty == Type::Grade
            && let Some(path) = self.find_file(Format::Png, name)
        {
            return Some(format!("if `{path}` is the grade, rename it to `{name}.lut.png`"));
        }
        Some(spelling_hint.unwrap_or_else(|| {
            format!(
                "a {noun} is {formats} in the moveset's folder; give the whole folder, not one file"
            )
        }))
    }

    /// Finds the path of a file in any folder, by its format and its name without the extension.
    fn find_file(&self, format: Format, name: &str) -> Option<&str> {
        self.paths().find(|path| Format::from_path(path) == Some((format, name)))
    }

    /// Finds a file in an unsupported format that may have been meant as the sound or grade `name`.
    fn find_unsupported_file(&self, name: &str, expected: UnsupportedMedia) -> Option<&str> {
        let is_name = |stem: &str| stem.to_lowercase() == name.to_lowercase();
        self.paths().find(|path| {
            let Some((kind, stem)) = UnsupportedMedia::from_path(path) else { return false };
            let is_image_for_grade =
                expected == UnsupportedMedia::Grade && kind == UnsupportedMedia::Image;
            // Where a file manager hides extensions, renaming a file gives `roar.wav.mp3`.
            let has_name = is_name(stem) || is_name(without_extension(stem));
            (kind == expected || is_image_for_grade) && has_name
        })
    }
}

/// Warns of each file in an unsupported format that is named after a standard sound or grade in
/// use. The standard one is found in its place, so no error tells the author that the file is
/// ignored.
pub(crate) fn warn_of_unsupported_replacements(context: &mut Context, used: &UsedAssets) {
    let moveset = context.media_store.moveset.clone();
    for (path, _) in moveset.files() {
        let Some((media_kind, name)) = UnsupportedMedia::from_path(path) else { continue };
        let (asset_kind, format) = match media_kind {
            UnsupportedMedia::Sound => (AssetKind::Sound, Format::Sound),
            UnsupportedMedia::Grade => (AssetKind::Grade, Format::Lut),
            UnsupportedMedia::Image => continue,
        };
        if used.contains(asset_kind, name) && context.media_store.find_file(format, name).is_none()
        {
            let message =
                format!("`{path}` does not replace the standard {} `{name}`", asset_kind.name());
            let warning = Diagnostic::new(Code::Unused, add_file_span(context, path), message);
            context.report(warning.hint(conversion_hint(path, media_kind)));
        }
    }
}

/// Says which formats a file in an unsupported one can be converted to.
fn conversion_hint(path: &str, media_kind: UnsupportedMedia) -> String {
    let advice = match media_kind {
        UnsupportedMedia::Sound => format!("export it as {SOUND_FORMATS}"),
        UnsupportedMedia::Image => format!("export it as {SPRITE_FORMATS}"),
        UnsupportedMedia::Grade => {
            format!("a grade is {GRADE_FORMATS}, and `passframe lut` writes one to start from")
        }
    };
    format!("`{}` is in a format that Passframe does not read; {advice}", path.escape_debug())
}

/// Strips any folder, and any media extension, from what an author wrote as an asset's name.
fn asset_name(written_name: &str) -> &str {
    let file_name = written_name.rsplit(['/', '\\']).next().unwrap_or(written_name);
    if let Some((_, name)) = Format::from_path(file_name) {
        name
    } else if let Some((_, name)) = UnsupportedMedia::from_path(file_name) {
        name
    } else {
        file_name
    }
}

fn without_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => path,
    }
}

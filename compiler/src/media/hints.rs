//! Hints for a sprite, a sound or a grade that is not found, when a file shows what was meant.

use passframe_media::{Format, UnsupportedMedia};
use passframe_runtime::bytecode::Type;

use super::{MediaStore, is_image, numbered};
use crate::diagnostic::wording::did_you_mean;

const SPRITE_FORMATS: &str = "a `.png`, `.ase` or `.aseprite` file";
const SOUND_FORMATS: &str = "a `.wav` or `.ogg` (Vorbis) file";
const GRADE_FORMATS: &str = "a `.lut.png` file of 256 by 16 or 1024 by 32 pixels";

/// What to do with a file in a format that is not read.
pub(super) fn convert(file: &str, meant_as: UnsupportedMedia) -> String {
    let advice = match meant_as {
        UnsupportedMedia::Sound => format!("export it as {SOUND_FORMATS}"),
        UnsupportedMedia::Image => format!("export it as {SPRITE_FORMATS}"),
        UnsupportedMedia::Grade => {
            format!("a grade is {GRADE_FORMATS}, and `passframe lut` writes one to start from")
        }
    };
    format!("`{}` is in a format that Passframe does not read; {advice}", file.escape_debug())
}

fn without_ending(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(path, |split| split.0)
}

impl MediaStore {
    fn unsupported_files(&self) -> impl Iterator<Item = (&str, UnsupportedMedia, &str)> {
        self.moveset.files().filter_map(|(file, _)| {
            let (meant_as, name) = UnsupportedMedia::from_path(file)?;
            Some((file, meant_as, name))
        })
    }

    /// `path` is from the top of the moveset.
    pub(super) fn sprite_hint(&self, path: &str) -> String {
        let stem = without_ending(path);
        let unsupported = self.unsupported_files().find(|&(file, meant_as, _)| {
            let other = without_ending(file);
            meant_as == UnsupportedMedia::Image
                && (other == stem || numbered(stem, other).is_some())
        });
        let images = || self.moveset.files().map(|file| file.0).filter(|file| is_image(file));
        let converted = images().find(|file| without_ending(file) == stem);
        match (converted, unsupported) {
            (Some(file), _) => format!("did you mean `{file}`?"),
            (None, Some((file, meant_as, _))) => convert(file, meant_as),
            (None, None) if !is_image(path) => format!("a sprite is {SPRITE_FORMATS}"),
            (None, None) => did_you_mean(path, images()).unwrap_or(
                "it must be in the moveset's folder; give the whole folder, not one file".into(),
            ),
        }
    }

    /// For a sound or a grade. `known` are the names that can be used, and `nearest` is the hint for
    /// a misspelling of one.
    pub(crate) fn asset_hint(
        &self,
        ty: Type,
        written: &str,
        known: &[&str],
        nearest: Option<String>,
    ) -> Option<String> {
        let (wanted, formats) = match ty {
            Type::Sound => (UnsupportedMedia::Sound, SOUND_FORMATS),
            Type::Grade => (UnsupportedMedia::Grade, GRADE_FORMATS),
            _ => return nearest,
        };
        let sort = ty.name();
        let file_name = written.rsplit(['/', '\\']).next().unwrap_or(written);
        let name = Format::from_path(file_name).map(|found| found.1);
        let name = name
            .or(UnsupportedMedia::from_path(file_name).map(|found| found.1))
            .unwrap_or(file_name);
        if known.contains(&name) {
            return Some(format!("a {sort} is named without its folder or its ending: `{name}`"));
        }

        // Where endings are hidden, a rename gives `roar.wav.mp3`.
        let is_named = |stem: &str| {
            [stem, without_ending(stem)].iter().any(|it| it.to_lowercase() == name.to_lowercase())
        };
        let could_be = |meant_as| {
            meant_as == wanted
                || wanted == UnsupportedMedia::Grade && meant_as == UnsupportedMedia::Image
        };
        let mut unsupported = self.unsupported_files();
        if let Some((file, ..)) = unsupported.find(|file| could_be(file.1) && is_named(file.2)) {
            return Some(convert(file, wanted));
        }
        if let Some(doubled) =
            known.iter().find(|it| Format::from_path(it).is_some_and(|it| it.1 == name))
        {
            return Some(format!("its file's name has two endings, so the {sort} is `{doubled}`"));
        }
        let mut files = self.moveset.files().map(|file| file.0);
        let plain_png = files.find(|file| Format::from_path(file) == Some((Format::Png, name)));
        if let Some(file) = plain_png.filter(|_| ty == Type::Grade) {
            return Some(format!("if `{file}` is the grade, rename it to `{name}.lut.png`"));
        }
        nearest.or(Some(format!(
            "a {sort} is {formats} in the moveset's folder; give the whole folder, not one file"
        )))
    }
}

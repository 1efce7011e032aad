//! Finding and decoding a character's sprites.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DVec2, UVec2, dvec2, uvec2};
use passframe_media::{Budget, Cells, Image, MediaResult, SheetOptions, SpriteSheet};

use crate::gml::Value;
use crate::report::Report;
use crate::rivals::{Character, CharacterFiles, File, Origin, Strips};

pub(super) struct Sprite<'a> {
    /// The name that scripts use, in lower case.
    pub(super) name: String,
    pub(super) file: &'a File,
    /// A PNG that is exactly one row of the sheet's frames.
    pub(super) png: Cow<'a, [u8]>,
    pub(super) sheet: SpriteSheet,
    pub(super) origin: Option<Origin>,
}

impl<'a> Sprite<'a> {
    /// Decodes a PNG file that has `count` pictures in a row.
    pub(super) fn decode(
        file: &'a File,
        count: u32,
        budget: &mut Budget,
    ) -> MediaResult<Sprite<'a>> {
        let options = SheetOptions { cells: Cells::Strip(count), ..SheetOptions::default() };
        let mut png = Cow::from(&file.bytes);
        if file.image_size().is_some_and(|size| size.x > count && !size.x.is_multiple_of(count)) {
            png = without_spare_columns(&png, count, budget)?.into();
        }
        let sheet = SpriteSheet::read_with([("it", &*png)], &options, budget)
            .map_err(|error| error.replacen("`it`", "it", 1))?;
        Ok(Sprite { name: file.stem().to_lowercase(), file, png, sheet, origin: None })
    }

    pub(super) fn picture_count(&self) -> u32 {
        self.sheet.frames.len() as u32
    }

    pub(super) fn size(&self) -> DVec2 {
        self.sheet.size.as_dvec2()
    }

    /// Returns the origin that `load.gml` gives, or else the middle of the bottom edge.
    pub(super) fn origin_or_bottom(&self) -> DVec2 {
        self.origin.map_or(self.size() * dvec2(0.5, 1.0), |origin| origin.point)
    }

    /// Returns the origin that `load.gml` gives, or else the middle.
    pub(super) fn origin_or_middle(&self) -> DVec2 {
        self.origin.map_or(self.size() / 2.0, |origin| origin.point)
    }

    /// Returns the name that makes the compiler cut the file into this sprite's frames.
    pub(super) fn strip_name(&self, stem: &str) -> String {
        format!("{stem}_strip{}.png", self.picture_count())
    }
}

/// Cuts off the columns that are left over after a strip's last frame, as Rivals ignores them.
fn without_spare_columns(png: &[u8], count: u32, budget: &mut Budget) -> MediaResult<Vec<u8>> {
    let image = budget.for_temporary_images(|budget| Image::from_png(png, budget));
    let image = image.map_err(|error| format!("it {error}"))?;
    let size = uvec2(image.size.x / count * count, image.size.y);
    Ok(image.crop(UVec2::ZERO, size).to_png())
}

pub(super) struct Sprites<'a> {
    character: &'a Character,
    files: Strips<'a>,
    decoded: BTreeMap<String, MediaResult<Rc<Sprite<'a>>>>,
    pub(super) budget: Budget,
}

impl<'a> Sprites<'a> {
    pub(super) fn new(character: &'a Character, files: &'a CharacterFiles) -> Sprites<'a> {
        Sprites {
            character,
            files: files.strips(),
            decoded: BTreeMap::new(),
            budget: Budget::default(),
        }
    }

    /// Returns a sprite, or `None` if it has no file. The error is a sentence about its file.
    pub(super) fn try_named(&mut self, name: &str) -> Option<MediaResult<Rc<Sprite<'a>>>> {
        let &(file, count) = self.files.get(name)?;
        let decode = || {
            let sprite = Sprite::decode(file, count, &mut self.budget)?;
            let origin = self.character.origins.get(name).copied();
            Ok(Rc::new(Sprite { name: name.into(), origin, ..sprite }))
        };
        Some(self.decoded.entry(name.into()).or_insert_with(decode).clone())
    }

    pub(super) fn named(&mut self, name: &str) -> Option<Rc<Sprite<'a>>> {
        self.try_named(name)?.ok()
    }

    /// Returns the sprite that a setting names, if it is one of the character's own.
    pub(super) fn of_value(&mut self, value: &Value) -> Option<Rc<Sprite<'a>>> {
        match value {
            Value::Sprite(name) => self.named(name),
            _ => None,
        }
    }

    pub(super) fn report_damaged_files(&self, report: &mut Report) {
        for (name, result) in &self.decoded {
            if let Err(error) = result {
                report.add_file(&self.files[name].0.path, error);
            }
        }
    }
}

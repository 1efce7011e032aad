//! Storing a sprite's cels in a package, which is a compiled moveset, and reading them back.
//!
//! Each stored file is a PNG of one or more trimmed cels, one above another.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec2, uvec2};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{CelSource, SheetLayout, SheetSource};

use crate::limits::check_frame_size;
use crate::{Budget, Cel, Image, MediaResult, SpriteSheet};

/// Small cels compress better together, so a file takes cels until it has this many pixels.
const PIXELS_PER_FILE: u32 = 1 << 16;

/// The cels of one sheet, encoded for a package.
#[derive(Debug, Default)]
pub struct PackedCels {
    /// The PNG files.
    pub files: Vec<Vec<u8>>,
    /// Where each frame is in those files. A frame that is clear or never shown has no place.
    pub cels: Vec<Option<CelSource>>,
}

impl PackedCels {
    /// Encodes the frames for which `is_shown` is true. An image that is repeated is stored once.
    pub fn new(sheet: &SpriteSheet, is_shown: &[bool]) -> PackedCels {
        let mut packed = PackedCels::default();
        let mut column = Column::default();
        let mut places: HashMap<*const Image, (u32, u32)> = HashMap::new();
        for (cel, &is_shown) in sheet.frames.iter().zip(is_shown) {
            if !is_shown || cel.is_clear() {
                packed.cels.push(None);
                continue;
            }
            let (file, top) = *places.entry(Arc::as_ptr(&cel.image)).or_insert_with(|| {
                if !column.has_room_for(&cel.image) {
                    packed.files.push(std::mem::take(&mut column).to_png());
                }
                (packed.files.len() as u32, column.push(&cel.image))
            });
            let offset = cel.offset.as_vec2();
            packed.cels.push(Some(CelSource { file, top, size: cel.image.size, offset }));
        }
        if !column.images.is_empty() {
            packed.files.push(column.to_png());
        }
        packed
    }
}

/// The images of one file, from the top down.
#[derive(Default)]
struct Column<'a> {
    images: Vec<&'a Image>,
    size: UVec2,
}

impl<'a> Column<'a> {
    fn size_with(&self, image: &Image) -> UVec2 {
        uvec2(self.size.x.max(image.size.x), self.size.y + image.size.y)
    }

    fn has_room_for(&self, image: &Image) -> bool {
        self.images.is_empty() || self.size_with(image).element_product() <= PIXELS_PER_FILE
    }

    /// Adds an image, and returns the row of its top edge.
    fn push(&mut self, image: &'a Image) -> u32 {
        let top = self.size.y;
        self.size = self.size_with(image);
        self.images.push(image);
        top
    }

    fn to_png(&self) -> Vec<u8> {
        let mut column = Image::filled(self.size, [0; 4]);
        let mut top = 0;
        for image in &self.images {
            column.paste(image, uvec2(0, top));
            top += image.size.y;
        }
        column.to_compact_png()
    }
}

/// A cel that has been read from a package.
#[derive(Clone, Debug)]
pub struct UnpackedCel {
    /// The position of the image's top left corner in the sprite's frame, in pixels.
    pub offset: Vec2,
    /// Cels that are stored in one place share their image.
    pub image: Arc<Image>,
}

/// Decodes the cels of each of a package's sheets. A clear frame has no cel.
pub fn unpack_sheets(
    media: &Media,
    budget: &mut Budget,
) -> MediaResult<Vec<Vec<Option<UnpackedCel>>>> {
    let mut unpacker = Unpacker { media, budget, open_file: None, images: HashMap::new() };
    media.sheets.iter().map(|sheet| unpacker.unpack(sheet)).collect()
}

struct Unpacker<'a> {
    media: &'a Media,
    budget: &'a mut Budget,
    /// The file that was decoded last, with its name. The next cel is usually in it too.
    open_file: Option<(&'a str, Image)>,
    /// The images that have been cut out, by their file, top row and size.
    images: HashMap<(&'a str, u32, UVec2), Arc<Image>>,
}

impl<'a> Unpacker<'a> {
    fn unpack(&mut self, sheet: &'a SheetSource) -> MediaResult<Vec<Option<UnpackedCel>>> {
        let cels = match &sheet.layout {
            SheetLayout::Grid { cell } => return self.unpack_grid(sheet, *cell),
            SheetLayout::Trimmed { cels } => cels,
        };
        let mut unpacked = Vec::new();
        for cel in cels {
            let Some(cel) = cel else {
                unpacked.push(None);
                continue;
            };
            let name = &sheet.files[cel.file as usize];
            let image = self.cut_out(name, cel);
            let image = image.map_err(|reason| format!("`{}` {reason}", name.escape_debug()))?;
            unpacked.push(Some(UnpackedCel { offset: cel.offset, image }));
        }
        Ok(unpacked)
    }

    fn unpack_grid(
        &mut self,
        sheet: &SheetSource,
        cell: Option<UVec2>,
    ) -> MediaResult<Vec<Option<UnpackedCel>>> {
        let files = sheet.files.iter().map(|name| (name.as_str(), &self.media.files[name][..]));
        let frames = SpriteSheet::read(files, cell, self.budget)?.frames;
        let unpack = |cel: Cel| {
            (!cel.is_clear())
                .then(|| UnpackedCel { offset: cel.offset.as_vec2(), image: cel.image })
        };
        Ok(frames.into_iter().map(unpack).collect())
    }

    fn cut_out(&mut self, name: &'a str, cel: &CelSource) -> MediaResult<Arc<Image>> {
        let key = (name, cel.top, cel.size);
        if let Some(image) = self.images.get(&key) {
            return Ok(image.clone());
        }
        check_frame_size(cel.size)?;
        self.budget.spend_keeping(cel.size)?;
        let file = match self.open_file.take() {
            Some((open_name, file)) if open_name == name => file,
            _ => Image::from_png(&self.media.files[name], self.budget)?,
        };
        if cel.size.x > file.size.x || cel.size.y > file.size.y.saturating_sub(cel.top) {
            return Err("is smaller than the frames that are said to be in it".into());
        }
        let image = Arc::new(file.crop(uvec2(0, cel.top), cel.size));
        self.open_file = Some((name, file));
        self.images.insert(key, image.clone());
        Ok(image)
    }
}

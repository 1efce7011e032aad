//! Sprite sheets: a sprite's frames, read from an Aseprite file, a GIF or PNG files.

use glam::{UVec2, Vec2, uvec2};

use crate::cel::CelList;
use crate::image::PngReader;
use crate::limits::{check_frame_size, check_frames};
use crate::{Budget, Cel, Format, Image, MediaResult, aseprite, gif};

/// A sprite's frames, with the animations and the points that its file names.
#[derive(Clone, Debug, Default)]
pub struct SpriteSheet {
    /// The size of a whole frame, in pixels.
    pub size: UVec2,
    /// The frames, of which there is at least one.
    pub frames: Vec<Cel>,
    /// The duration of each frame. It is empty for PNG files, which have no timing.
    pub milliseconds: Vec<u16>,
    /// A picture of where each frame can be hit, if the file has layers for that.
    pub masks: Option<Vec<Cel>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// The name of every layer of an Aseprite file.
    pub layer_names: Vec<String>,
}

/// An animation that an Aseprite file names.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: String,
    /// The index of each frame to show, with its duration in milliseconds.
    pub steps: Vec<(usize, u16)>,
    pub looping: bool,
}

/// A point that an Aseprite file names.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub name: String,
    /// The slice's pivot, or else its middle, on each frame, in pixels from the top left.
    pub points: Vec<Vec2>,
}

/// How a PNG image is cut into frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cells {
    /// The image is one frame.
    #[default]
    Whole,
    /// The image is a grid of cells of this size.
    OfSize(UVec2),
    /// The image is one row of this many cells.
    Strip(u32),
}

/// How a sprite's files are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SheetOptions {
    pub cells: Cells,
    /// The names of the Aseprite layers and groups to leave out, in any letter case.
    pub hidden_layers: Vec<String>,
    /// Whether the Aseprite layers that are named as hurtbox masks are read as such, and not as art.
    pub reads_mask_layers: bool,
}

impl SheetOptions {
    pub fn hides(&self, layer_name: &str) -> bool {
        self.hidden_layers.iter().any(|hidden| hidden.to_lowercase() == layer_name.to_lowercase())
    }
}

impl SpriteSheet {
    /// Reads one Aseprite file, one GIF, or PNG files in order, each cut into frames of the size
    /// `cell`. An error starts with the name of the file.
    pub fn read<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        cell: Option<UVec2>,
        budget: &mut Budget,
    ) -> MediaResult<SpriteSheet> {
        let cells = cell.map_or(Cells::Whole, Cells::OfSize);
        SpriteSheet::read_with(files, &SheetOptions { cells, ..SheetOptions::default() }, budget)
    }

    /// Does what [`SpriteSheet::read`] does, with more options.
    pub fn read_with<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        options: &SheetOptions,
        budget: &mut Budget,
    ) -> MediaResult<SpriteSheet> {
        let mut animated_file = None;
        let mut pngs = PngFrames::default();
        for (name, bytes) in files {
            let with_name = |message| format!("`{}` {message}", name.escape_debug());
            match Format::from_path(name) {
                Some((Format::Aseprite, _)) => {
                    animated_file =
                        Some(aseprite::read(bytes, options, budget).map_err(with_name)?);
                }
                Some((Format::Gif, _)) => {
                    animated_file = Some(gif::read(bytes, budget).map_err(with_name)?);
                }
                _ => pngs.add_file(bytes, options.cells, budget).map_err(with_name)?,
            }
        }
        animated_file.or_else(|| pngs.into_sheet()).ok_or_else(|| "a sprite has no file".into())
    }

    /// Lists the names of an Aseprite file's tags, and decodes no pixels. A damaged file has none,
    /// and neither has a file of another format.
    pub fn tag_names(name: &str, bytes: &[u8]) -> Vec<String> {
        match Format::from_path(name) {
            Some((Format::Aseprite, _)) => aseprite::tag_names(bytes),
            _ => Vec::new(),
        }
    }

    /// Returns one frame with its clear margins.
    pub fn whole_frame(&self, index: usize) -> Image {
        Image::new(self.size, |position| self.frames[index].get(position))
    }
}

/// The frames of the PNG files that have been read so far.
#[derive(Default)]
struct PngFrames {
    cels: CelList,
    /// The untrimmed size of each frame.
    sizes: Vec<UVec2>,
}

impl PngFrames {
    /// Cuts an image into cells, from left to right and then down, and adds each as a frame.
    fn add_file(&mut self, bytes: &[u8], cells: Cells, budget: &mut Budget) -> MediaResult<()> {
        let reader = PngReader::new(bytes, budget)?;
        let cell = cell_size(reader.size, cells)?;
        let cell_count = (reader.size / cell).as_u64vec2().element_product() as usize;
        check_frames(cell, self.cels.len() + cell_count)?;
        reader.read_bands(cell.y, |band| {
            let grid = band.size / cell;
            for y in 0..grid.y {
                for x in 0..grid.x {
                    self.cels.add(band, uvec2(x, y) * cell, cell, budget)?;
                    self.sizes.push(cell);
                }
            }
            Ok(())
        })
    }

    /// Makes a sheet that is as large as the largest frame. Smaller frames stand at the middle of
    /// its bottom edge, where a figure's feet usually are.
    fn into_sheet(self) -> Option<SpriteSheet> {
        let size = self.sizes.iter().copied().reduce(UVec2::max)?;
        let mut frames = self.cels.into_cels();
        for (cel, own_size) in frames.iter_mut().zip(self.sizes) {
            let spare = size - own_size;
            cel.offset += uvec2(spare.x / 2, spare.y);
        }
        Some(SpriteSheet { size, frames, ..SpriteSheet::default() })
    }
}

/// Returns the size of an image's cells, if they fill it exactly.
fn cell_size(image_size: UVec2, cells: Cells) -> MediaResult<UVec2> {
    let cell = match cells {
        Cells::Whole => image_size,
        Cells::OfSize(size) => size,
        Cells::Strip(count) if count > 0 && image_size.x.is_multiple_of(count) => {
            image_size.with_x(image_size.x / count)
        }
        Cells::Strip(count) => {
            let width = image_size.x;
            return Err(format!(
                "is {width} pixels wide, which does not divide into the {count} frames in its name"
            ));
        }
    };
    // The cell's size is checked first, since it is about to be divided by.
    check_frame_size(cell)?;
    if image_size % cell != UVec2::ZERO {
        return Err(format!(
            "is {} by {}, which does not divide into cells of {} by {}",
            image_size.x, image_size.y, cell.x, cell.y
        ));
    }
    Ok(cell)
}

//! Sprite sheets: a sprite's frames, read from an Aseprite file or from PNG files.

use glam::{UVec2, Vec2, uvec2};

use crate::limits::{check_frame_size, check_frames};
use crate::{Budget, Format, Image, MediaResult, aseprite};

/// A sprite's frames, with the animations and the points that its file names.
#[derive(Clone, Debug, Default)]
pub struct SpriteSheet {
    /// The frames' images. There is at least one, and all are of one size.
    pub frames: Vec<Image>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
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

impl SpriteSheet {
    /// Reads one Aseprite file, or PNG files in order, each cut into frames of the size `cell`. An
    /// error starts with the name of the file.
    pub fn read<'a>(
        files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
        cell: Option<UVec2>,
        budget: &mut Budget,
    ) -> MediaResult<SpriteSheet> {
        let mut sheet = SpriteSheet::default();
        for (name, bytes) in files {
            let result = sheet.add_file(name, bytes, cell, budget);
            result.map_err(|message| format!("`{}` {message}", name.escape_debug()))?;
        }
        if sheet.frames.is_empty() { Err("a sprite has no file".into()) } else { Ok(sheet) }
    }

    /// Returns the size of each frame, in pixels.
    pub fn size(&self) -> UVec2 {
        self.frames[0].size
    }

    /// Encodes PNG files that give these frames again when they are read with [`SpriteSheet::size`]
    /// as the cell. They hold only what can be seen, so a frame whose index is not `is_shown` is
    /// clear.
    pub fn to_compact_pngs(&self, is_shown: impl Fn(usize) -> bool) -> Vec<Vec<u8>> {
        // Small frames compress better together. A large one is a file by itself, so that a package
        // can store it once however often it is repeated.
        const PIXELS_PER_FILE: u32 = 1 << 16;
        let size = self.size();
        let frames_per_file = (PIXELS_PER_FILE / size.element_product()).max(1) as usize;
        let mut files = Vec::new();
        for (file_index, frames) in self.frames.chunks(frames_per_file).enumerate() {
            let mut column = Image::filled(size.with_y(size.y * frames.len() as u32), [0; 4]);
            for (row, frame) in frames.iter().enumerate() {
                if is_shown(file_index * frames_per_file + row) {
                    column.paste(frame, uvec2(0, row as u32 * size.y));
                }
            }
            column.erase_hidden_colors();
            files.push(column.to_compact_png());
        }
        files
    }

    /// Adds the frames of a PNG file, or replaces the whole sheet with an Aseprite file.
    fn add_file(
        &mut self,
        name: &str,
        bytes: &[u8],
        cell: Option<UVec2>,
        budget: &mut Budget,
    ) -> MediaResult<()> {
        if let Some((Format::Aseprite, _)) = Format::from_path(name) {
            *self = aseprite::read(bytes, budget)?;
            return Ok(());
        }
        let image = Image::from_png(bytes, budget)?;
        self.add_cells(&image, cell.unwrap_or(image.size))
    }

    /// Cuts an image into cells, from left to right and then down, and adds each as a frame.
    fn add_cells(&mut self, image: &Image, cell: UVec2) -> MediaResult<()> {
        // The cell's size is checked first, since it is about to be divided by.
        check_frame_size(cell)?;
        if image.size % cell != UVec2::ZERO {
            return Err(format!(
                "is {}, which does not divide into cells of {}",
                describe_size(image.size),
                describe_size(cell)
            ));
        }
        if let Some(first) = self.frames.first()
            && first.size != cell
        {
            return Err(format!(
                "is {}, and the frames before it are {}",
                describe_size(cell),
                describe_size(first.size)
            ));
        }
        let grid = image.size / cell;
        check_frames(cell, self.frames.len() + grid.element_product() as usize)?;
        for y in 0..grid.y {
            for x in 0..grid.x {
                self.frames.push(image.crop(uvec2(x, y) * cell, cell));
            }
        }
        Ok(())
    }
}

fn describe_size(size: UVec2) -> String {
    format!("{} by {}", size.x, size.y)
}

//! A sprite's frames, from whichever sort of file.

use glam::{UVec2, Vec2, uvec2};

use crate::limits::check_frames;
use crate::{Budget, Format, Image, MediaResult, aseprite};

#[derive(Clone, Debug, Default)]
pub struct SpriteSheet {
    /// Never empty, and all of one size.
    pub frames: Vec<Image>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

/// An animation that an Aseprite file names.
#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: String,
    /// Each an index into the frames, and its milliseconds.
    pub steps: Vec<(usize, u16)>,
    pub looping: bool,
}

/// A point that an Aseprite file names.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    pub name: String,
    /// Its pivot, or else its middle, on each frame, in pixels from the top left.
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
            let read = match Format::from_path(name) {
                Some((Format::Aseprite, _)) => aseprite::read(bytes, budget).map(|all| sheet = all),
                _ => Image::from_png(bytes, budget).and_then(|image| sheet.add(&image, cell)),
            };
            read.map_err(|why| format!("`{}` {why}", name.escape_debug()))?;
        }
        if sheet.frames.is_empty() { Err("a sprite has no file".into()) } else { Ok(sheet) }
    }

    pub fn size(&self) -> UVec2 {
        self.frames[0].size
    }

    /// PNG files that give these frames again when they are read with [`Sheet::size`] as the cell.
    /// They hold only what can be seen: a frame whose index is not `is_shown` is clear.
    pub fn to_compact_pngs(&self, is_shown: impl Fn(usize) -> bool) -> Vec<Vec<u8>> {
        // Small frames compress better together. A large one is a file by itself, so that a package
        // can store it once however often it is repeated.
        const PIXELS_IN_A_FILE: u32 = 1 << 16;
        let size = self.size();
        let frames_in_a_file = (PIXELS_IN_A_FILE / size.element_product()).max(1) as usize;
        let mut files = Vec::new();
        for (file, frames) in self.frames.chunks(frames_in_a_file).enumerate() {
            let mut column = Image::filled(size.with_y(size.y * frames.len() as u32), [0; 4]);
            for (row, frame) in frames.iter().enumerate() {
                if is_shown(file * frames_in_a_file + row) {
                    column.paste(frame, uvec2(0, row as u32 * size.y));
                }
            }
            column.erase_hidden_colors();
            files.push(column.to_compact_png());
        }
        files
    }

    /// Cells go left to right, and then down.
    fn add(&mut self, image: &Image, cell: Option<UVec2>) -> MediaResult<()> {
        let by = |size: UVec2| format!("{} by {}", size.x, size.y);
        let cell = cell.unwrap_or(image.size);
        check_frames(cell, 0)?;
        if image.size % cell != UVec2::ZERO {
            return Err(format!(
                "is {}, which does not divide into cells of {}",
                by(image.size),
                by(cell)
            ));
        }
        if let Some(first) = self.frames.first().filter(|first| first.size != cell) {
            return Err(format!(
                "is {}, and the frames before it are {}",
                by(cell),
                by(first.size)
            ));
        }
        let grid = image.size / cell;
        check_frames(cell, self.frames.len() + grid.element_product() as usize)?;
        let corners = (0..grid.y).flat_map(|y| (0..grid.x).map(move |x| uvec2(x, y) * cell));
        self.frames.extend(corners.map(|corner| image.crop(corner, cell)));
        Ok(())
    }
}

//! Cels: a sprite's frames, without their clear margins.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{UVec2, uvec2};

use crate::{Budget, Image, MediaResult};

/// The visible part of one of a sprite's frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cel {
    /// The position of the image's top left corner in the whole frame.
    pub offset: UVec2,
    /// The least rectangle that holds every visible pixel. Equal images of one sheet are shared.
    pub image: Arc<Image>,
}

impl Cel {
    /// Whether the frame has no visible pixel.
    pub fn is_clear(&self) -> bool {
        self.image.pixels.is_empty()
    }

    /// Returns the pixel at a position in the whole frame.
    pub fn get(&self, position: UVec2) -> [u8; 4] {
        let is_inside = position.cmpge(self.offset).all()
            && position.cmplt(self.offset + self.image.size).all();
        if is_inside { self.image.get(position - self.offset) } else { [0; 4] }
    }
}

/// Collects the cels of one sheet, and charges a budget for each distinct image.
#[derive(Default)]
pub(crate) struct CelList {
    cels: Vec<Cel>,
    images: HashSet<Arc<Image>>,
}

impl CelList {
    pub(crate) fn len(&self) -> usize {
        self.cels.len()
    }

    pub(crate) fn into_cels(self) -> Vec<Cel> {
        self.cels
    }

    pub(crate) fn add_whole(&mut self, frame: &Image, budget: &mut Budget) -> MediaResult<()> {
        self.add(frame, UVec2::ZERO, frame.size, budget)
    }

    /// Trims and adds the frame that has its top left at `corner` in `sheet`.
    pub(crate) fn add(
        &mut self,
        sheet: &Image,
        corner: UVec2,
        size: UVec2,
        budget: &mut Budget,
    ) -> MediaResult<()> {
        let Some((offset, visible_size)) = visible_bounds(sheet, corner, size) else {
            self.cels.push(Cel::default());
            return Ok(());
        };
        let mut image = sheet.crop(corner + offset, visible_size);
        image.erase_hidden_colors();
        let image = match self.images.get(&image) {
            Some(shared) => shared.clone(),
            None => {
                budget.spend_keeping(visible_size)?;
                let image = Arc::new(image);
                self.images.insert(image.clone());
                image
            }
        };
        self.cels.push(Cel { offset, image });
        Ok(())
    }
}

/// Returns the offset and the size of the least rectangle that holds every visible pixel of a frame
/// in `sheet`, or `None` if the frame is clear.
fn visible_bounds(sheet: &Image, corner: UVec2, size: UVec2) -> Option<(UVec2, UVec2)> {
    let is_visible = |&[.., alpha]: &[u8; 4]| alpha > 0;
    let mut min = UVec2::MAX;
    let mut max = UVec2::ZERO;
    for y in 0..size.y {
        let row = sheet.row(corner + uvec2(0, y), size.x);
        let Some(first) = row.iter().position(is_visible) else { continue };
        let last = row.iter().rposition(is_visible).unwrap_or(first);
        min = min.min(uvec2(first as u32, y));
        max = max.max(uvec2(last as u32, y));
    }
    (min.x <= max.x).then(|| (min, max - min + 1))
}

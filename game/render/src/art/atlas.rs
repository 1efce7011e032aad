//! The texture atlas, in which sprites' frames are trimmed and packed on to square pages.
//!
//! A palette is a table of colours that can be swapped when a sprite is drawn, and a slot is an
//! index in one.

use std::collections::HashMap;

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2};
use passframe_media::Image;
use passframe_runtime::Rect;

/// The side of a page, in texels. `sprite.glsl` assumes this size.
const PAGE_SIZE: u32 = 2048;
/// The transparent texels round each frame. The inner one is drawn, to soften the frame's edge, and
/// the outer one is only sampled.
const PADDING: u32 = 2;
/// The alpha that tells `sprite.glsl` that a texel's red channel is a slot in a palette.
const INDEXED_ALPHA: u8 = 1;

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<Page>,
}

struct Page {
    image: Image,
    allocator: AtlasAllocator,
}

/// Where one frame is in the atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AtlasRegion {
    pub(crate) page: usize,
    /// The area of the page to draw, which includes one texel of padding on each side.
    pub(crate) texels: Rect,
    /// The position of that area's top left corner in the untrimmed frame.
    pub(crate) trim_offset: Vec2,
}

impl Atlas {
    pub(super) fn images(&self) -> impl Iterator<Item = &Image> {
        self.pages.iter().map(|page| &page.image)
    }

    /// Packs frames, and returns the region of each. Equal frames share a region, and a wholly
    /// transparent frame has none. A pixel that has one of the `palette_colors` is stored as that
    /// colour's slot, counting from 1.
    pub(super) fn add_frames(
        &mut self,
        frames: &[Image],
        palette_colors: &[[u8; 3]],
    ) -> Vec<Option<AtlasRegion>> {
        // Inserting in reverse gives a repeated colour its first slot.
        let slots = palette_colors.iter().copied().zip(1..=u8::MAX).rev().collect();
        let mut regions = HashMap::new();
        frames
            .iter()
            .map(|frame| *regions.entry(frame).or_insert_with(|| self.add_frame(frame, &slots)))
            .collect()
    }

    fn add_frame(&mut self, frame: &Image, slots: &HashMap<[u8; 3], u8>) -> Option<AtlasRegion> {
        let (corner, size) = frame.opaque_bounds()?;
        let trimmed = Image::new(size, |pixel| encode_texel(frame.get(corner + pixel), slots));
        let (page, position) = self.insert(&trimmed);
        let area = Rect { min: position.as_vec2(), max: (position + size).as_vec2() };
        // The region takes in the inner texel of padding.
        Some(AtlasRegion { page, texels: area.expanded(1.0), trim_offset: corner.as_vec2() - 1.0 })
    }

    /// Copies an image to the first page with space for it. Returns that page and the position there.
    fn insert(&mut self, image: &Image) -> (usize, UVec2) {
        loop {
            for (index, page) in self.pages.iter_mut().enumerate() {
                if let Some(position) = page.insert(image) {
                    return (index, position);
                }
            }
            // The limit on a frame's size means that it fits on an empty page.
            self.pages.push(Page::empty());
        }
    }
}

impl Page {
    fn empty() -> Page {
        let pixels = vec![[0; 4]; (PAGE_SIZE * PAGE_SIZE) as usize];
        Page {
            image: Image { size: UVec2::splat(PAGE_SIZE), pixels },
            allocator: AtlasAllocator::new(size2(PAGE_SIZE as i32, PAGE_SIZE as i32)),
        }
    }

    fn insert(&mut self, image: &Image) -> Option<UVec2> {
        let padded_size = (image.size + 2 * PADDING).as_ivec2();
        let corner = self.allocator.allocate(size2(padded_size.x, padded_size.y))?.rectangle.min;
        let position = uvec2(corner.x as u32, corner.y as u32) + PADDING;
        self.image.paste(image, position);
        Some(position)
    }
}

/// Replaces an opaque pixel of a palette colour with that colour's slot.
fn encode_texel(pixel: [u8; 4], slots: &HashMap<[u8; 3], u8>) -> [u8; 4] {
    let [red, green, blue, alpha] = pixel;
    match slots.get(&[red, green, blue]) {
        Some(&slot) if alpha == u8::MAX => [slot, 0, 0, INDEXED_ALPHA],
        // This pixel is all but invisible, and the shader would mistake it for a slot.
        _ if alpha == INDEXED_ALPHA => [0; 4],
        _ => pixel,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_trimmed_shared_and_spill_on_to_more_pages() {
        let dot_alpha = |pixel| if pixel == uvec2(3, 5) { 255 } else { 0 };
        let dot = Image::new(uvec2(9, 9), |pixel| [7, 7, 7, dot_alpha(pixel)]);
        let transparent = Image::new(uvec2(9, 9), |_| [0; 4]);
        let large = |red| Image::new(UVec2::splat(1024), |_| [red, 0, 0, 255]);
        let frames = [dot.clone(), transparent, dot, large(0), large(1)];

        let mut atlas = Atlas::default();
        let regions = atlas.add_frames(&frames, &[[7; 3]]);
        let dot_region = regions[0].unwrap();
        assert_eq!(dot_region.trim_offset, Vec2::new(2.0, 4.0));
        assert_eq!(dot_region.texels.size(), Vec2::splat(3.0));
        // The dot has the palette's first colour, so it is stored as slot 1 with the indexed alpha.
        assert_eq!(atlas.pages[0].image.get(dot_region.texels.centre().as_uvec2()), [1, 0, 0, 1]);
        assert_eq!(regions[1], None);
        assert_eq!(regions[2], regions[0]);
        assert_eq!(regions[4].unwrap().page, 1);
    }
}

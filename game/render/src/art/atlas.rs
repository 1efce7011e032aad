//! The texture atlas, in which sprites' trimmed frames are packed on to pages.

use std::sync::Arc;

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, uvec2};
use passframe_media::Image;
use passframe_runtime::Rect;

/// The longest side of a page, in texels.
const PAGE_SIZE: u32 = 2048;
/// The transparent texels round each frame. The inner one is drawn, to soften the frame's edge, and
/// the outer one is only sampled.
const PADDING: u32 = 2;
pub(super) const DRAWN_PADDING: f32 = 1.0;

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<Page>,
}

struct Page {
    /// The page's rows, down to the last that is in use.
    image: Image,
    /// How many of the image's columns are in use.
    used_width: u32,
    allocator: AtlasAllocator,
}

/// Where one frame is in the atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AtlasRegion {
    pub(crate) page: usize,
    /// The area of the page to draw, which includes one texel of padding on each side.
    pub(crate) texels: Rect,
}

impl Atlas {
    /// Returns each page's image, cut down to the part that is in use.
    pub(super) fn into_images(self) -> Vec<Arc<Image>> {
        let crop =
            |page: Page| page.image.crop(UVec2::ZERO, page.image.size.with_x(page.used_width));
        self.pages.into_iter().map(crop).map(Arc::new).collect()
    }

    /// Copies an image to the first page with space for it.
    pub(super) fn insert(&mut self, image: &Image) -> AtlasRegion {
        loop {
            for (index, page) in self.pages.iter_mut().enumerate() {
                if let Some(position) = page.insert(image) {
                    let area =
                        Rect { min: position.as_vec2(), max: (position + image.size).as_vec2() };
                    return AtlasRegion { page: index, texels: area.expanded(DRAWN_PADDING) };
                }
            }
            // The limit on a frame's size means that it fits on an empty page.
            self.pages.push(Page::empty());
        }
    }
}

impl Page {
    fn empty() -> Page {
        Page {
            image: Image { size: uvec2(PAGE_SIZE, 0), pixels: Vec::new() },
            used_width: 0,
            allocator: AtlasAllocator::new(size2(PAGE_SIZE as i32, PAGE_SIZE as i32)),
        }
    }

    fn insert(&mut self, image: &Image) -> Option<UVec2> {
        let padded_size = (image.size + 2 * PADDING).as_ivec2();
        let corner = self.allocator.allocate(size2(padded_size.x, padded_size.y))?.rectangle.min;
        let position = uvec2(corner.x as u32, corner.y as u32) + PADDING;
        let far_corner = position + image.size + PADDING;
        self.used_width = self.used_width.max(far_corner.x);
        self.image.size.y = self.image.size.y.max(far_corner.y);
        self.image.pixels.resize(self.image.size.element_product() as usize, [0; 4]);
        self.image.paste(image, position);
        Some(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_spill_on_to_more_pages() {
        let mut atlas = Atlas::default();
        let dot = atlas.insert(&Image::new(UVec2::ONE, |_| [7; 4]));
        assert_eq!(dot.texels.size().to_array(), [3.0; 2]);
        assert_eq!(atlas.pages[0].image.get(dot.texels.centre().as_uvec2()), [7; 4]);
        let large = Image::new(UVec2::splat(1024), |_| [255; 4]);
        assert_eq!([atlas.insert(&large).page, atlas.insert(&large).page], [0, 1]);
    }

    #[test]
    fn a_page_is_no_larger_than_its_frames_and_their_padding() {
        let mut atlas = Atlas::default();
        atlas.insert(&Image::new(uvec2(30, 50), |_| [7; 4]));
        assert_eq!(atlas.into_images()[0].size, uvec2(34, 54));
    }
}

//! Sprites' frames, trimmed and packed on to pages.

use std::collections::HashMap;

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, uvec2};
use passframe_media::Image;
use passframe_runtime::Rect;

/// The side of a page. `sprite.glsl` has it too.
const PAGE: u32 = 2048;
/// Clear texels round each frame: one that is drawn, to soften its edge, and one that is only read.
const MARGIN: u32 = 2;

#[derive(Default)]
pub(super) struct Atlas {
    pages: Vec<(Image, AtlasAllocator)>,
}

/// Where a frame has been packed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Packed {
    pub(super) page: usize,
    pub(super) texels: Rect,
    /// Where those lie in the whole frame.
    pub(super) corner: Vec2,
}

impl Atlas {
    pub(super) fn pages(&self) -> impl Iterator<Item = &Image> {
        self.pages.iter().map(|page| &page.0)
    }

    /// A pixel of one of these colours is stored as its place among them. An empty frame is not packed,
    /// and equal ones are packed once.
    pub(super) fn add(&mut self, frames: &[Image], colors: &[[u8; 3]]) -> Vec<Option<Packed>> {
        let places: HashMap<_, _> = colors.iter().copied().zip(1..=u8::MAX).rev().collect();
        let mark =
            |pixel @ [red, green, blue, alpha]: [u8; 4]| match places.get(&[red, green, blue]) {
                Some(&place) if alpha == u8::MAX => [place, 0, 0, 1],
                _ if alpha == 1 => [0; 4],
                _ => pixel,
            };
        let mut known = HashMap::new();
        let packed = frames.iter().map(|frame| {
            *known.entry(frame).or_insert_with(|| {
                let (corner, size) = frame.opaque_bounds()?;
                let (page, at) = self.place(&Image::new(size, |at| mark(frame.get(corner + at))));
                let texels = Rect { min: at.as_vec2(), max: (at + size).as_vec2() }.expanded(1.0);
                Some(Packed { page, texels, corner: corner.as_vec2() - 1.0 })
            })
        });
        packed.collect()
    }

    fn place(&mut self, image: &Image) -> (usize, UVec2) {
        let room = (image.size + 2 * MARGIN).as_ivec2();
        loop {
            for (index, (page, allocator)) in self.pages.iter_mut().enumerate() {
                if let Some(found) = allocator.allocate(size2(room.x, room.y)) {
                    let at =
                        uvec2(found.rectangle.min.x as u32, found.rectangle.min.y as u32) + MARGIN;
                    page.paste(image, at);
                    return (index, at);
                }
            }
            // The limit on a frame's size means that it fits on an empty page.
            let blank =
                Image { size: UVec2::splat(PAGE), pixels: vec![[0; 4]; (PAGE * PAGE) as usize] };
            self.pages.push((blank, AtlasAllocator::new(size2(PAGE as i32, PAGE as i32))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_trimmed_shared_and_spill_on_to_more_pages() {
        let dot = Image::new(uvec2(9, 9), |at| [7, 7, 7, if at == uvec2(3, 5) { 255 } else { 0 }]);
        let mut frames = vec![dot.clone(), Image::new(uvec2(9, 9), |_| [0; 4]), dot];
        frames.extend((0..2).map(|shade| Image::new(UVec2::splat(1024), |_| [shade, 0, 0, 255])));
        let mut atlas = Atlas::default();
        let packed = atlas.add(&frames, &[[7; 3]]);
        let first = packed[0].unwrap();
        assert_eq!((first.corner, first.texels.size()), (Vec2::new(2.0, 4.0), Vec2::splat(3.0)));
        assert_eq!(atlas.pages[0].0.get(first.texels.centre().as_uvec2()), [1, 0, 0, 1]);
        assert_eq!((packed[1], packed[2], packed[4].unwrap().page), (None, packed[0], 1));
    }
}

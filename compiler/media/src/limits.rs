//! The limits on images and sounds. A small file can unpack to any size, so each limit is on what
//! comes out.

use glam::UVec2;

use crate::MediaResult;

/// The most pixels along a side of one frame. Any frame then fits on a page of an atlas.
pub const FRAME_SIDE: u32 = 1024;

/// The most frames in one sprite.
pub const FRAMES: usize = 4096;

/// The most layers in an Aseprite file, and likewise slices. Each takes some work on every frame.
pub const LAYERS: usize = 256;

/// The most pixels in all of a moveset's images, which come to 128 MB.
pub const PIXELS: u64 = 32 << 20;

/// The most samples of one channel in all of a moveset's sounds. They come to 128 MB, and last over
/// five minutes.
pub const SAMPLES: u64 = 16 << 20;

/// The pixels and the samples that one moveset has used so far.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    pixels: u64,
    samples: u64,
    is_exhausted: bool,
}

impl Budget {
    pub fn pixels_spent(&self) -> u64 {
        self.pixels
    }

    /// Whether an image has been refused for being over the budget.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Charges for drawing an area into a frame. Such pixels take time but are not kept, so they
    /// count an eighth.
    pub(crate) fn spend_drawing(&mut self, size: UVec2) -> MediaResult<()> {
        self.spend_image(size.with_y(size.y.div_ceil(8)))
    }

    pub(crate) fn spend_image(&mut self, size: UVec2) -> MediaResult<()> {
        self.spend_images(size, 1)
    }

    /// Charges for `count` images of one size.
    pub(crate) fn spend_images(&mut self, size: UVec2, count: usize) -> MediaResult<()> {
        let pixels = size.as_u64vec2().element_product().saturating_mul(count as u64);
        if pixels > PIXELS - self.pixels {
            self.is_exhausted = true;
            return Err(format!(
                "is too large: all of a moveset's images can have {PIXELS} pixels"
            ));
        }
        self.pixels += pixels;
        Ok(())
    }

    pub(crate) fn spend_samples(&mut self, samples: usize) -> MediaResult<()> {
        if samples as u64 > SAMPLES - self.samples {
            return Err(format!(
                "is too long: all of a moveset's sounds can have {SAMPLES} samples, or about 6 minutes"
            ));
        }
        self.samples += samples as u64;
        Ok(())
    }
}

pub(crate) fn check_frame_size(size: UVec2) -> MediaResult<()> {
    if size.min_element() == 0 || size.max_element() > FRAME_SIDE {
        let UVec2 { x, y } = size;
        return Err(format!(
            "has frames of {x} by {y} pixels, and a side can be from 1 to {FRAME_SIDE}"
        ));
    }
    Ok(())
}

/// Checks the size and the number of a sprite's frames.
pub(crate) fn check_frames(size: UVec2, count: usize) -> MediaResult<()> {
    check_frame_size(size)?;
    if count > FRAMES {
        return Err(format!("has {count} frames, and a sprite can have {FRAMES}"));
    }
    Ok(())
}

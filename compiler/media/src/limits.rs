//! The limits on images and sounds. A small file can unpack to any size, so each limit is on what
//! comes out.

use glam::UVec2;

use crate::MediaResult;

/// The most pixels along a side of one frame. Any frame then fits on a page of an atlas.
pub const FRAME_SIDE: u32 = 1024;

/// The most frames in one sprite.
pub const FRAMES: usize = 8192;

/// The most layers in an Aseprite file, and likewise slices. Each takes some work on every frame.
pub const LAYERS: usize = 256;

/// The most pixels in all of a moveset's images once their clear margins are trimmed. They come to
/// 384 MB, which is 6,000 frames of 128 by 128.
pub const PIXELS: u64 = 96 << 20;

/// The most pixels that are decoded for one moveset, margins included. This bounds the time that
/// decoding takes to some seconds.
pub const DECODED_PIXELS: u64 = 1 << 30;

/// The most untrimmed pixels that are in memory at once, which come to 256 MB.
pub const PIXELS_AT_ONCE: u64 = 64 << 20;

/// The most samples of one channel in all of a moveset's sounds. They come to 256 MB, and last over
/// ten minutes.
pub const SAMPLES: u64 = 32 << 20;

/// The pixels and the samples that one moveset has used so far.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    image_cost: ImageCost,
    samples: u64,
    is_exhausted: bool,
}

/// What reading some images takes from a [`Budget`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageCost {
    /// The pixels that count toward [`PIXELS`].
    pub kept: u64,
    /// The pixels that count toward [`DECODED_PIXELS`].
    pub decoded: u64,
}

impl ImageCost {
    /// Returns what has been spent since the cost was `earlier`.
    pub fn since(self, earlier: ImageCost) -> ImageCost {
        ImageCost { kept: self.kept - earlier.kept, decoded: self.decoded - earlier.decoded }
    }
}

impl Budget {
    pub fn image_cost(&self) -> ImageCost {
        self.image_cost
    }

    /// Whether an image or a sound has been refused for being over the budget.
    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub fn spend(&mut self, cost: ImageCost) -> MediaResult<()> {
        if cost.kept > PIXELS - self.image_cost.kept {
            self.is_exhausted = true;
            return Err(format!(
                "is too large: all of a moveset's images can have {PIXELS} pixels, not counting \
                 clear margins"
            ));
        }
        if cost.decoded > DECODED_PIXELS - self.image_cost.decoded {
            self.is_exhausted = true;
            return Err(format!(
                "is too large: all of a moveset's images can have {DECODED_PIXELS} pixels, \
                 counting clear margins"
            ));
        }
        self.image_cost.kept += cost.kept;
        self.image_cost.decoded += cost.decoded;
        Ok(())
    }

    /// Runs `read` for images that are thrown away once they have been measured, such as masks. Only
    /// their decoding stays charged.
    pub fn for_temporary_images<T>(&mut self, read: impl FnOnce(&mut Budget) -> T) -> T {
        let kept = std::mem::take(&mut self.image_cost.kept);
        let result = read(self);
        self.image_cost.kept = kept;
        result
    }

    /// Charges for keeping an image in memory.
    pub fn spend_keeping(&mut self, size: UVec2) -> MediaResult<()> {
        self.spend(ImageCost { kept: area(size), decoded: 0 })
    }

    /// Charges for decoding `count` images of one size.
    pub(crate) fn spend_decoding(&mut self, size: UVec2, count: usize) -> MediaResult<()> {
        self.spend(ImageCost { kept: 0, decoded: area(size).saturating_mul(count as u64) })
    }

    /// Charges for blending an area into a frame, which takes about twice as long as decoding it.
    pub(crate) fn spend_drawing(&mut self, size: UVec2) -> MediaResult<()> {
        self.spend_decoding(size, 2)
    }

    pub fn spend_samples(&mut self, samples: usize) -> MediaResult<()> {
        if samples as u64 > SAMPLES - self.samples {
            self.is_exhausted = true;
            return Err(format!(
                "is too long: all of a moveset's sounds can have {SAMPLES} samples, or about 12 minutes"
            ));
        }
        self.samples += samples as u64;
        Ok(())
    }
}

fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// Checks that an untrimmed image may be held in memory.
pub(crate) fn check_size_in_memory(size: UVec2) -> MediaResult<()> {
    if area(size) > PIXELS_AT_ONCE {
        return Err(format!(
            "is too large: an image, or one row of its cells, can have {PIXELS_AT_ONCE} pixels"
        ));
    }
    Ok(())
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

//! Pixels, and PNG files.

use std::io::Cursor;

use glam::{UVec2, uvec2};
use png::{ColorType, DecodingError, Transformations};

use crate::unsupported::misnamed;
use crate::{Budget, CUT_SHORT, MediaResult};

/// sRGB with straight alpha, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

fn explain(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(_) => CUT_SHORT.into(),
        DecodingError::LimitsExceeded => "is too large".into(),
        other => format!("is not a PNG image, or is damaged: {other}"),
    }
}

impl Image {
    pub fn new(size: UVec2, pixel: impl Fn(UVec2) -> [u8; 4]) -> Image {
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        Image { size, pixels: places.map(pixel).collect() }
    }

    pub(crate) fn filled(size: UVec2, color: [u8; 4]) -> Image {
        Image { size, pixels: vec![color; size.element_product() as usize] }
    }

    /// Erasing in an editor often changes only the alpha, which leaves the picture in the file.
    pub(crate) fn erase_hidden_colors(&mut self) {
        for pixel in &mut self.pixels {
            if pixel[3] == 0 {
                *pixel = [0; 4];
            }
        }
    }

    pub fn from_png(bytes: &[u8], budget: &mut Budget) -> MediaResult<Image> {
        if let Some(why) = misnamed(bytes, "PNG") {
            return Err(why);
        }
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder
            .set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let size = decoder.read_header_info().map_err(explain)?.size().into();
        budget.spend_pixels(size, 1)?;

        let mut reader = decoder.read_info().map_err(explain)?;
        let mut samples = vec![0; reader.output_buffer_size().ok_or("is too large")?];
        let frame = reader.next_frame(&mut samples).map_err(explain)?;
        let samples = &samples[..frame.buffer_size()];
        let pixels = match frame.color_type {
            ColorType::Rgba => samples.as_chunks().0.to_vec(),
            _ => samples.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]).collect(),
        };
        Ok(Image { size: uvec2(frame.width, frame.height), pixels })
    }

    /// Neither side may be 0.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("an image has as many pixels as its size says");
        bytes
    }

    pub fn get(&self, at: UVec2) -> [u8; 4] {
        self.pixels[(at.y * self.size.x + at.x) as usize]
    }

    pub fn crop(&self, corner: UVec2, size: UVec2) -> Image {
        Image::new(size, |at| self.get(corner + at))
    }

    /// `other` must fit.
    pub fn paste(&mut self, other: &Image, corner: UVec2) {
        for (y, row) in (corner.y..).zip(other.pixels.chunks(other.size.x.max(1) as usize)) {
            self.pixels[(y * self.size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
    }

    /// The corner and the size of the least rectangle that holds all that can be seen.
    pub fn opaque_bounds(&self) -> Option<(UVec2, UVec2)> {
        let seen = (0..).zip(&self.pixels).filter(|(_, pixel)| pixel[3] > 0);
        let places = seen.map(|(index, _)| uvec2(index % self.size.x, index / self.size.x));
        let (low, high) = places.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some((low, high - low + 1))
    }
}

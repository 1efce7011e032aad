//! Images in memory, and reading and writing them as PNG files.

use std::io::Cursor;

use glam::{UVec2, uvec2};
use png::{ColorType, DecodingError, Transformations};

use crate::unsupported::wrong_format_error;
use crate::{Budget, CUT_SHORT, MediaResult};

/// An image in sRGB with straight alpha, in rows from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Image {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

fn describe_error(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(_) => CUT_SHORT.into(),
        DecodingError::LimitsExceeded => "is too large".into(),
        other => format!("is not a PNG image, or is damaged: {other}"),
    }
}

impl Image {
    /// Makes an image by calling `color_at` with the position of each pixel.
    pub fn new(size: UVec2, color_at: impl Fn(UVec2) -> [u8; 4]) -> Image {
        let positions = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
        Image { size, pixels: positions.map(color_at).collect() }
    }

    pub(crate) fn filled(size: UVec2, color: [u8; 4]) -> Image {
        Image { size, pixels: vec![color; size.element_product() as usize] }
    }

    /// Zeroes the colour of every fully transparent pixel. Erasing in an editor often changes only
    /// the alpha, which leaves the picture in the file.
    pub(crate) fn erase_hidden_colors(&mut self) {
        for pixel in &mut self.pixels {
            if pixel[3] == 0 {
                *pixel = [0; 4];
            }
        }
    }

    /// Decodes a PNG file. Its pixels are charged to the budget before any is unpacked.
    pub fn from_png(bytes: &[u8], budget: &mut Budget) -> MediaResult<Image> {
        if let Some(message) = wrong_format_error(bytes, "PNG") {
            return Err(message);
        }
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder
            .set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let size = decoder.read_header_info().map_err(describe_error)?.size().into();
        budget.spend_image(size)?;

        let mut reader = decoder.read_info().map_err(describe_error)?;
        let mut samples = vec![0; reader.output_buffer_size().ok_or("is too large")?];
        let frame = reader.next_frame(&mut samples).map_err(describe_error)?;
        let samples = &samples[..frame.buffer_size()];
        // The transformations leave either RGBA, or grey with alpha.
        let pixels = if frame.color_type == ColorType::Rgba {
            let (pixels, _) = samples.as_chunks();
            pixels.to_vec()
        } else {
            let (pixels, _) = samples.as_chunks();
            pixels.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        };
        Ok(Image { size: uvec2(frame.width, frame.height), pixels })
    }

    /// Encodes the image as an RGBA PNG file. Neither of its sides may be 0.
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

    pub fn get(&self, position: UVec2) -> [u8; 4] {
        self.pixels[(position.y * self.size.x + position.x) as usize]
    }

    /// Copies the rectangle whose top left is `corner`.
    pub fn crop(&self, corner: UVec2, size: UVec2) -> Image {
        Image::new(size, |position| self.get(corner + position))
    }

    /// Overwrites a rectangle with `other`, which must fit with its top left at `corner`.
    pub fn paste(&mut self, other: &Image, corner: UVec2) {
        let rows = other.pixels.chunks(other.size.x.max(1) as usize);
        for (y, row) in (corner.y..).zip(rows) {
            let start = (y * self.size.x + corner.x) as usize;
            self.pixels[start..start + row.len()].copy_from_slice(row);
        }
    }

    /// Returns the corner and the size of the least rectangle that holds every visible pixel, or
    /// `None` if the image is wholly transparent.
    pub fn opaque_bounds(&self) -> Option<(UVec2, UVec2)> {
        let mut visible = (0..)
            .zip(&self.pixels)
            .filter(|(_, pixel)| pixel[3] > 0)
            .map(|(index, _)| uvec2(index % self.size.x, index / self.size.x));
        let mut min = visible.next()?;
        let mut max = min;
        for position in visible {
            min = min.min(position);
            max = max.max(position);
        }
        Some((min, max - min + 1))
    }
}

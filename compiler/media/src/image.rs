//! Images in memory, and reading and writing them as PNG files.

use std::io::Cursor;

use glam::{UVec2, uvec2};
use png::{ColorType, DecodingError, Transformations};

use crate::limits::check_size_in_memory;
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
        PngReader::new(bytes, budget)?.read_whole()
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

    /// Returns the `width` pixels that start at a position.
    pub(crate) fn row(&self, start: UVec2, width: u32) -> &[[u8; 4]] {
        &self.pixels[(start.y * self.size.x + start.x) as usize..][..width as usize]
    }

    /// Copies the rectangle whose top left is `corner`.
    pub fn crop(&self, corner: UVec2, size: UVec2) -> Image {
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            pixels.extend_from_slice(self.row(corner + uvec2(0, y), size.x));
        }
        Image { size, pixels }
    }

    /// Overwrites a rectangle with `other`, which must fit with its top left at `corner`.
    pub fn paste(&mut self, other: &Image, corner: UVec2) {
        let rows = other.pixels.chunks(other.size.x.max(1) as usize);
        for (y, row) in (corner.y..).zip(rows) {
            let start = (y * self.size.x + corner.x) as usize;
            self.pixels[start..start + row.len()].copy_from_slice(row);
        }
    }
}

/// Reads a PNG file from the top down, so that a large sheet need not be in memory all at once.
pub(crate) struct PngReader<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    pub(crate) size: UVec2,
}

impl<'a> PngReader<'a> {
    /// Reads the file's header, and charges the budget for decoding the whole image.
    pub(crate) fn new(bytes: &'a [u8], budget: &mut Budget) -> MediaResult<PngReader<'a>> {
        if let Some(message) = wrong_format_error(bytes, "PNG") {
            return Err(message);
        }
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder
            .set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let size = decoder.read_header_info().map_err(describe_error)?.size().into();
        budget.spend_decoding(size, 1)?;
        Ok(PngReader { reader: decoder.read_info().map_err(describe_error)?, size })
    }

    pub(crate) fn read_whole(mut self) -> MediaResult<Image> {
        check_size_in_memory(self.size)?;
        let mut samples = vec![0; self.reader.output_buffer_size().ok_or("is too large")?];
        let frame = self.reader.next_frame(&mut samples).map_err(describe_error)?;
        let mut pixels = Vec::new();
        append_pixels(&mut pixels, &samples[..frame.buffer_size()], frame.color_type);
        Ok(Image { size: uvec2(frame.width, frame.height), pixels })
    }

    /// Calls `visit` with each band of the image, from the top. A band is as wide as the image, and
    /// `height` rows high, which must divide the image's height. An interlaced file has no order
    /// from top to bottom, so it is one band.
    pub(crate) fn read_bands(
        mut self,
        height: u32,
        mut visit: impl FnMut(&Image) -> MediaResult<()>,
    ) -> MediaResult<()> {
        if self.reader.info().interlaced {
            return visit(&self.read_whole()?);
        }
        let mut band = Image { size: self.size.with_y(height), pixels: Vec::new() };
        check_size_in_memory(band.size)?;
        let (color_type, _) = self.reader.output_color_type();
        for _ in 0..self.size.y / height {
            band.pixels.clear();
            for _ in 0..height {
                let row = self.reader.next_row().map_err(describe_error)?.ok_or(CUT_SHORT)?;
                append_pixels(&mut band.pixels, row.data(), color_type);
            }
            // An animated PNG's first frame can be narrower than its header says.
            if band.pixels.len() != band.size.element_product() as usize {
                return Err("is not a PNG image, or is damaged".into());
            }
            visit(&band)?;
        }
        // Reading past the last row checks the end of the data.
        self.reader.next_row().map_err(describe_error)?;
        Ok(())
    }
}

/// Converts decoded samples to pixels. The transformations leave either RGBA, or grey with alpha.
fn append_pixels(pixels: &mut Vec<[u8; 4]>, samples: &[u8], color_type: ColorType) {
    if color_type == ColorType::Rgba {
        let (colors, _) = samples.as_chunks();
        pixels.extend_from_slice(colors);
    } else {
        let (greys, _) = samples.as_chunks();
        pixels.extend(greys.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]));
    }
}

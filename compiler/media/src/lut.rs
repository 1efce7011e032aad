//! Colour look-up tables, in the strip layout that image editors and other engines use.
//!
//! A *grade* is a mapping from colours to colours, which such a table stores.

use glam::{UVec3, Vec3, uvec2, uvec3};

use crate::{Budget, Image, MediaResult};

/// A colour look-up table, stored as a row of square tiles. Within a tile red grows to the right
/// and green downward, and blue grows from one tile to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Lut {
    image: Image,
}

impl Lut {
    /// The sizes that a table can have, in steps along each axis of colour.
    pub const SIZES: [u32; 2] = [16, 32];

    /// Tabulates a grade, which maps colours with channels from 0 to 1.
    fn from_fn(size: u32, grade: impl Fn(Vec3) -> Vec3) -> Lut {
        let image = Image::new(uvec2(size * size, size), |position| {
            let entry = uvec3(position.x % size, position.y, position.x / size);
            let color = entry.as_vec3() / (size - 1) as f32;
            (grade(color).extend(1.0) * 255.0).round().as_u8vec4().to_array()
        });
        Lut { image }
    }

    /// Makes the identity table, which changes no colour.
    pub fn neutral(size: u32) -> Lut {
        Lut::from_fn(size, |color| color)
    }

    pub fn from_png(bytes: &[u8], budget: &mut Budget) -> MediaResult<Lut> {
        let image = Image::from_png(bytes, budget)?;
        let [width, height] = image.size.to_array();
        if !Lut::SIZES.contains(&height) || width != height * height {
            return Err(format!("is {width} by {height}, and a LUT is 256 by 16 or 1024 by 32"));
        }
        budget.spend_keeping(image.size)?;
        Ok(Lut { image })
    }

    /// Encodes a PNG file with the table's colours and nothing else. Alpha has no part in a grade.
    pub fn to_compact_png(&self) -> Vec<u8> {
        let mut opaque = self.image.clone();
        for pixel in &mut opaque.pixels {
            pixel[3] = u8::MAX;
        }
        opaque.to_compact_png()
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Resamples the table to another of [`Lut::SIZES`].
    pub fn resized(&self, size: u32) -> Lut {
        Lut::from_fn(size, |color| self.apply(color))
    }

    /// Interpolates toward another table of the same size, by a `fraction` from 0 to 1.
    pub fn blended(&self, other: &Lut, fraction: f32) -> Lut {
        let mix = |from: u8, to: u8| {
            (f32::from(from) + (f32::from(to) - f32::from(from)) * fraction).round() as u8
        };
        let pairs = self.image.pixels.iter().zip(&other.image.pixels);
        let pixels =
            pairs.map(|(from, to)| std::array::from_fn(|channel| mix(from[channel], to[channel])));
        Lut { image: Image { size: self.image.size, pixels: pixels.collect() } }
    }

    /// Grades a colour, by trilinear interpolation between the eight entries round it.
    fn apply(&self, color: Vec3) -> Vec3 {
        let size = self.image.size.y;
        let position = color * (size - 1) as f32;
        // The lowest entry stops one short of the last, so that there is an entry above it.
        let lowest_entry = position.as_uvec3().min(UVec3::splat(size - 2));
        let mut sum = Vec3::ZERO;
        for corner in 0..8 {
            // The three bits of `corner` step along red, green and blue.
            let entry = lowest_entry + uvec3(corner & 1, corner >> 1 & 1, corner >> 2);
            let [red, green, blue, _] = self.image.get(uvec2(entry.z * size + entry.x, entry.y));
            let weight = (1.0 - (position - entry.as_vec3()).abs()).element_product();
            sum += Vec3::new(red.into(), green.into(), blue.into()) * weight;
        }
        sum / 255.0
    }
}

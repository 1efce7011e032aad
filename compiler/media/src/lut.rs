//! Colour look-up tables, in the strip layout that image editors and other engines use.

use glam::{UVec3, Vec3, uvec2, uvec3};

use crate::{Budget, Image, MediaResult};

/// A row of square tiles. Within a tile red grows to the right and green downward, and blue grows
/// from one tile to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Lut(Image);

impl Lut {
    /// Steps along each axis.
    pub const SIZES: [u32; 2] = [16, 32];

    fn new(size: u32, grade: impl Fn(Vec3) -> Vec3) -> Lut {
        Lut(Image::new(uvec2(size * size, size), |at| {
            let color = uvec3(at.x % size, at.y, at.x / size).as_vec3() / (size - 1) as f32;
            (grade(color).extend(1.0) * 255.0).round().as_u8vec4().to_array()
        }))
    }

    /// It changes nothing.
    pub fn neutral(size: u32) -> Lut {
        Lut::new(size, |color| color)
    }

    pub fn from_png(bytes: &[u8], budget: &mut Budget) -> MediaResult<Lut> {
        let image = Image::from_png(bytes, budget)?;
        let (width, height) = image.size.into();
        match Lut::SIZES.contains(&height) && width == height * height {
            true => Ok(Lut(image)),
            false => Err(format!("is {width} by {height}, and a LUT is 256 by 16 or 1024 by 32")),
        }
    }

    /// A file with its colours and nothing else. Alpha has no part in a grade.
    pub fn to_compact_png(&self) -> Vec<u8> {
        let mut opaque = self.0.clone();
        for pixel in &mut opaque.pixels {
            pixel[3] = u8::MAX;
        }
        opaque.to_compact_png()
    }

    pub fn image(&self) -> &Image {
        &self.0
    }

    pub fn resized(&self, size: u32) -> Lut {
        Lut::new(size, |color| self.apply(color))
    }

    /// This much of the way to another of its size.
    pub fn blended(&self, other: &Lut, share: f32) -> Lut {
        let mix =
            |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share).round() as u8;
        let pairs = self.0.pixels.iter().zip(&other.0.pixels);
        let pixels = pairs.map(|(a, b)| std::array::from_fn(|part| mix(a[part], b[part])));
        Lut(Image { size: self.0.size, pixels: pixels.collect() })
    }

    fn apply(&self, color: Vec3) -> Vec3 {
        let size = self.0.size.y;
        let place = color * (size - 1) as f32;
        let low = place.as_uvec3().min(UVec3::splat(size - 2));
        let corners = (0..8).map(|bits| uvec3(bits & 1, bits >> 1 & 1, bits >> 2) + low);
        let weighed = corners.map(|corner| {
            let [red, green, blue, _] = self.0.get(uvec2(corner.z * size + corner.x, corner.y));
            let weight = (1.0 - (place - corner.as_vec3()).abs()).element_product();
            Vec3::from([red, green, blue].map(f32::from)) * weight
        });
        weighed.sum::<Vec3>() / 255.0
    }
}

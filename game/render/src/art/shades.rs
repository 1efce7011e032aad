//! Finding the pixels of a sprite that follow a rig's named colours, and recolouring them.
//!
//! Such a pixel is stored as a *slot*: an index into a small palette that is made whenever its cel is
//! drawn. A *shade* is a colour near a named one, which keeps its distance when that one changes.

use std::collections::HashMap;

use glam::{Vec3, Vec4Swizzles, vec3};
use passframe_media::Image;
use passframe_runtime::rig::{ShadeRange, SheetColor};

use crate::color::{self, Color};

/// The alpha that tells `sprite.glsl` that a texel holds a slot in red, and its opacity in green.
const INDEXED_ALPHA: u8 = 1;

/// A palette's slot 0 is white, which leaves this many.
const MAX_SLOTS: usize = u8::MAX as usize;

/// Below this saturation a colour is grey, and its hue means nothing.
const GREY_SATURATION: f32 = 0.02;

/// A colour of a cel that follows a named colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Slot {
    /// An index into the sheet's colours.
    pub(crate) color_index: usize,
    /// The colour as it was painted.
    painted: [u8; 3],
}

impl Slot {
    /// Returns the slot's colour when `named`, which it follows, has become `current`.
    pub(crate) fn color(self, named: &SheetColor, current: Color) -> Color {
        if self.painted == named.rgb {
            return current;
        }
        if current == color::from_bytes(named.rgb) {
            return color::from_bytes(self.painted);
        }
        let difference =
            hsv_difference(to_hsv_from_bytes(self.painted), to_hsv_from_bytes(named.rgb));
        let base = to_hsv(current.xyz());
        let mut shade = base + difference;
        // A grey has no hue for its shades to take, so they stay grey.
        if base.y < GREY_SATURATION {
            shade.y = base.y;
        }
        from_hsv(shade).extend(current.w)
    }
}

/// Replaces each pixel that follows one of `colors` with a slot. Returns the image and its slots,
/// which count from 1 in the image.
pub(super) fn index_pixels(image: &Image, colors: &[SheetColor]) -> (Image, Vec<Slot>) {
    let mut named_by_rgb = HashMap::new();
    let mut found = Vec::new();
    if !colors.is_empty() {
        let matcher = Matcher::new(colors);
        for run in image.pixels.chunk_by(|a, b| a == b) {
            let [red, green, blue, _] = run[0];
            let painted = [red, green, blue];
            named_by_rgb.entry(painted).or_insert_with(|| {
                let color_index = matcher.find(painted)?;
                found.push(Slot { color_index, painted });
                Some(found.len() - 1)
            });
        }
    }
    let (slots, slot_numbers) = merge_nearest(&found, colors);

    let encode = |pixel @ [red, green, blue, alpha]: [u8; 4]| {
        let index = named_by_rgb.get(&[red, green, blue]).copied().flatten();
        // A colour without shades changes only opaque pixels.
        let follows =
            |&index: &usize| alpha == u8::MAX || colors[found[index].color_index].shades.is_some();
        match index.filter(follows) {
            Some(index) if alpha > 0 => [slot_numbers[index], alpha, 0, INDEXED_ALPHA],
            // This pixel is all but invisible, and the shader would mistake it for a slot.
            _ if alpha == INDEXED_ALPHA => [0; 4],
            _ => pixel,
        }
    };
    let mut pixels = Vec::with_capacity(image.pixels.len());
    for run in image.pixels.chunk_by(|a, b| a == b) {
        pixels.extend(std::iter::repeat_n(encode(run[0]), run.len()));
    }
    (Image { size: image.size, pixels }, slots)
}

/// Lets shades that differ only in their lowest bits share a slot, until all fit in a palette. Returns
/// the slots, and the number of the slot for each of `found`.
fn merge_nearest(found: &[Slot], colors: &[SheetColor]) -> (Vec<Slot>, Vec<u8>) {
    let mut dropped_bits = 0;
    loop {
        let mut slots = Vec::new();
        let mut numbers_by_key = HashMap::new();
        let mut numbers = Vec::new();
        for &slot in found {
            // With all 8 bits dropped, each named colour has one slot, which always fits.
            let is_kept_exact =
                dropped_bits < u8::BITS && slot.painted == colors[slot.color_index].rgb;
            let coarse = slot.painted.map(|channel| u32::from(channel) >> dropped_bits);
            let number = numbers_by_key
                .entry((slot.color_index, is_kept_exact, coarse))
                .or_insert_with(|| {
                    slots.push(slot);
                    slots.len()
                });
            numbers.push(*number as u8);
        }
        if slots.len() <= MAX_SLOTS {
            return (slots, numbers);
        }
        dropped_bits += 1;
    }
}

/// Finds which named colour a pixel follows.
struct Matcher {
    /// The index of each named colour by its exact value.
    exact: HashMap<[u8; 3], usize>,
    /// The index, the hue, saturation and value, and the range of each colour that has shades.
    ranges: Vec<(usize, Vec3, Vec3)>,
}

impl Matcher {
    fn new(colors: &[SheetColor]) -> Matcher {
        // Inserting in reverse gives a repeated colour to its first name.
        let exact =
            colors.iter().enumerate().rev().map(|(index, color)| (color.rgb, index)).collect();
        let mut ranges = Vec::new();
        for (index, color) in colors.iter().enumerate() {
            if let Some(ShadeRange { hue, saturation, value }) = color.shades {
                // Half a unit is added, since art programs show these numbers rounded.
                let range = vec3(hue.into(), saturation.into(), value.into()) + 0.5;
                ranges.push((
                    index,
                    to_hsv_from_bytes(color.rgb),
                    range / vec3(360.0, 100.0, 100.0),
                ));
            }
        }
        Matcher { exact, ranges }
    }

    /// Returns the colour that is exactly this one, or else the nearest whose range has it.
    fn find(&self, rgb: [u8; 3]) -> Option<usize> {
        if let Some(&index) = self.exact.get(&rgb) {
            return Some(index);
        }
        let hsv = to_hsv_from_bytes(rgb);
        let mut nearest: Option<(usize, f32)> = None;
        for &(index, centre, range) in &self.ranges {
            let difference = hsv_difference(hsv, centre).abs();
            let distance = difference.length_squared();
            if difference.cmple(range).all() && nearest.is_none_or(|(_, least)| distance < least) {
                nearest = Some((index, distance));
            }
        }
        nearest.map(|(index, _)| index)
    }
}

/// Subtracts one colour from another. The hue goes the short way round.
fn hsv_difference(first: Vec3, second: Vec3) -> Vec3 {
    let difference = first - second;
    difference.with_x(difference.x - difference.x.round())
}

fn to_hsv_from_bytes(rgb: [u8; 3]) -> Vec3 {
    to_hsv(color::from_bytes(rgb).xyz())
}

/// Converts to hue (in turns), saturation and value, each from 0 to 1.
fn to_hsv(rgb: Vec3) -> Vec3 {
    let value = rgb.max_element();
    let chroma = value - rgb.min_element();
    if chroma == 0.0 {
        return vec3(0.0, 0.0, value);
    }
    let sixths = if value == rgb.x {
        (rgb.y - rgb.z) / chroma
    } else if value == rgb.y {
        (rgb.z - rgb.x) / chroma + 2.0
    } else {
        (rgb.x - rgb.y) / chroma + 4.0
    };
    vec3((sixths / 6.0).rem_euclid(1.0), chroma / value, value)
}

/// Converts back from [`to_hsv`]. The hue wraps round, and the others are clamped.
fn from_hsv(hsv: Vec3) -> Vec3 {
    let saturation = hsv.y.clamp(0.0, 1.0);
    let value = hsv.z.clamp(0.0, 1.0);
    // Each channel is a trapezoid wave of the hue, a third of a turn from the others.
    vec3(5.0, 3.0, 1.0).map(|phase| {
        let sixths = (phase + hsv.x * 6.0).rem_euclid(6.0);
        value * (1.0 - saturation * sixths.min(4.0 - sixths).clamp(0.0, 1.0))
    })
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    const RED: [u8; 3] = [200, 40, 40];
    const RANGE: ShadeRange = ShadeRange { hue: 20, saturation: 30, value: 40 };

    fn named(shades: Option<ShadeRange>) -> SheetColor {
        SheetColor { name: "scarf".into(), rgb: RED, shades }
    }

    /// Returns the pixels of a row as they are drawn when the named colour has become `current`.
    fn recolored(row: &[[u8; 4]], color: &SheetColor, current: [u8; 3]) -> Vec<[u8; 4]> {
        let image = Image { size: uvec2(row.len() as u32, 1), pixels: row.into() };
        let (indexed, slots) = index_pixels(&image, std::slice::from_ref(color));
        let draw = |texel: [u8; 4]| match texel {
            [slot, alpha, _, INDEXED_ALPHA] => {
                let drawn = slots[usize::from(slot) - 1].color(color, color::from_bytes(current));
                let [red, green, blue, _] = color::to_bytes(drawn);
                [red, green, blue, alpha]
            }
            plain => plain,
        };
        indexed.pixels.into_iter().map(draw).collect()
    }

    #[test]
    fn shades_follow_their_colour_and_other_pixels_do_not() {
        // After the colour come a shadow, a soft edge, a hue across 0 degrees, a green and a grey.
        let row = [
            [200, 40, 40, 255],
            [100, 20, 20, 255],
            [200, 40, 40, 90],
            [200, 40, 72, 255],
            [40, 200, 40, 255],
            [150, 150, 150, 255],
        ];
        let blue = [40, 40, 200];
        let expected = [
            [40, 40, 200, 255],
            [20, 20, 100, 255],
            [40, 40, 200, 90],
            [40, 72, 200, 255],
            row[4],
            row[5],
        ];
        assert_eq!(recolored(&row, &named(Some(RANGE)), blue), expected);
        assert_eq!(recolored(&row, &named(Some(RANGE)), RED), row);
        assert_eq!(recolored(&row, &named(None), blue)[1..], row[1..]);
    }

    #[test]
    fn a_painting_with_too_many_shades_keeps_its_look() {
        let shade =
            |index: u32| [170 + index % 50, 30 + index / 50, 40, 255].map(|channel| channel as u8);
        let row: Vec<_> = (0..1000).map(shade).collect();
        for (drawn, painted) in recolored(&row, &named(Some(RANGE)), RED).iter().zip(&row) {
            let errors = drawn.iter().zip(painted).map(|(drawn, painted)| drawn.abs_diff(*painted));
            assert!(errors.max() <= Some(3), "{painted:?} became {drawn:?}");
        }
        let turned_blue = recolored(&row, &named(Some(RANGE)), [40, 40, 200]);
        assert!(turned_blue.iter().all(|&[red, _, blue, _]| blue > 2 * red));
    }
}

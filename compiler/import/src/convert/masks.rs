//! Hurt masks: the silhouettes by which Rivals knows where a character can be hit.

use glam::{DVec2, UVec2, dvec2, uvec2};
use passframe_media::{Image, fit_hurtboxes, limits};

use super::sprites::Sprite;
use crate::text::{point, rounded};

/// Returns a mask as a strip that lies exactly over its art, as the compiler needs, and the number of
/// frames in that strip. `art_scale` is the size of one of the art's pixels in the mask's.
pub(super) fn aligned_mask(mask: &Sprite, art: &Sprite, art_scale: u32) -> (Vec<u8>, u32) {
    let art_origin = art.origin_or_bottom();
    let same_shape_scale = (1..=2).find(|&scale| mask.sheet.size == art.sheet.size * scale);
    let mask_origin = match (mask.origin, art.origin, same_shape_scale) {
        (Some(own), ..) => own.point,
        (None, _, Some(scale)) => art_origin * f64::from(scale),
        (None, Some(origin), None) if origin.doubles_for_mask => origin.point * 2.0,
        (None, ..) if mask.picture_count() == 1 && art.picture_count() > 1 => {
            mask.origin_or_bottom()
        }
        (None, ..) => art_origin,
    };
    let count = if mask.picture_count() == 1 { 1 } else { art.picture_count() };
    let is_aligned =
        same_shape_scale.is_some_and(|scale| mask_origin == art_origin * f64::from(scale));
    if is_aligned && count == mask.picture_count() {
        return (mask.png.to_vec(), count);
    }

    let mask_pixels_per_art_pixel = f64::from(same_shape_scale.unwrap_or(art_scale));
    let cell = art.sheet.size;
    let count = count.min((limits::PIXELS_AT_ONCE / cell.as_u64vec2().element_product()) as u32);
    let color_at = |position: UVec2| {
        let frame = &mask.sheet.frames[(position.x / cell.x % mask.picture_count()) as usize];
        let from_origin = uvec2(position.x % cell.x, position.y).as_dvec2() + 0.5 - art_origin;
        let in_mask = from_origin * mask_pixels_per_art_pixel + mask_origin;
        if in_mask.min_element() < 0.0 { [0; 4] } else { frame.get(in_mask.as_uvec2()) }
    };
    (Image::new(uvec2(cell.x * count, cell.y), color_at).to_png(), count)
}

/// Fits capsules to a sprite's first picture, and writes them as `hurtbox` lines. `scale` is the size
/// of one of its pixels in art pixels.
pub(super) fn hurtbox_lines(sprite: &Sprite, scale: f64) -> String {
    /// A standing figure needs few, and an author may want to edit them.
    const CAPSULES: usize = 3;
    let convert = |pixel: DVec2| {
        let offset = (pixel - sprite.origin_or_bottom()) * dvec2(scale, -scale);
        point((offset * 2.0).round() / 2.0)
    };
    let mut lines = String::new();
    for capsule in fit_hurtboxes(&sprite.sheet.frames[0], CAPSULES) {
        let from = convert(capsule.from.as_dvec2());
        let to = convert(capsule.to.as_dvec2());
        let radius = rounded((f64::from(capsule.radius) * scale).max(1.0), 1);
        lines += &format!("hurtbox(from: {from}, to: {to}, radius: {radius})\n");
    }
    lines
}

/// Writes a `hurtbox` line in place of one of Rivals' own standing masks, which are plain upright
/// shapes. It is as tall as a sprite's first picture, and leaves out any weapon that is held out.
pub(super) fn upright_hurtbox_line(sprite: &Sprite, scale: f64) -> String {
    /// Half the width of Rivals' usual mask, in art pixels.
    const WIDEST_RADIUS: f64 = 10.0;
    let cel = &sprite.sheet.frames[0];
    let height =
        ((sprite.origin_or_bottom().y - f64::from(cel.offset.y)) * scale).clamp(4.0, 200.0);
    let half_width = f64::from(cel.image.size.x) * scale / 2.0;
    let radius = half_width.clamp(1.0, WIDEST_RADIUS).min(height / 2.0).floor();
    let top = (height - radius).round();
    format!("hurtbox(from: (0, {radius}), to: (0, {top}), radius: {radius})\n")
}

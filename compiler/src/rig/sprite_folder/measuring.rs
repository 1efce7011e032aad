//! What can be told about an animation from its pixels: where the feet are, and when it strikes.

use glam::{UVec2, Vec2, uvec2, vec2};
use passframe_media::Cel;

/// The feet are taken to be in this lowest fraction of a figure's height.
const FEET_FRACTION: u32 = 4;

/// Guesses the point between a figure's feet, in pixels from the top left of a frame of `size`.
pub(super) fn guess_origin(cel: &Cel, size: UVec2) -> Vec2 {
    if cel.is_clear() {
        return vec2(size.x as f32 / 2.0, size.y as f32);
    }
    let image = &cel.image;
    let mut sum = 0;
    let mut count = 0;
    for y in image.size.y - image.size.y.div_ceil(FEET_FRACTION)..image.size.y {
        for x in 0..image.size.x {
            let [.., alpha] = image.get(uvec2(x, y));
            if alpha > 0 {
                sum += x;
                count += 1;
            }
        }
    }
    // A trimmed image has a visible pixel in its lowest row, and a pixel's middle is half a pixel in.
    let middle = (sum as f32 / count as f32 + 0.5).round();
    cel.offset.as_vec2() + vec2(middle, image.size.y as f32)
}

/// Returns the index of the cel that reaches farthest beyond the first, if any does. In an attack,
/// that is the cel that strikes.
pub(super) fn striking_cel(cels: &[&Cel]) -> Option<usize> {
    let far_corner = |cel: &Cel| cel.offset + cel.image.size;
    let first = cels.first().filter(|first| !first.is_clear())?;
    let reach = |cel: &Cel| {
        let before = first.offset.saturating_sub(cel.offset);
        let after = far_corner(cel).saturating_sub(far_corner(first));
        if cel.is_clear() { 0 } else { before.max(after).max_element() }
    };
    let farthest = cels.iter().map(|cel| reach(cel)).max().filter(|&reach| reach > 0)?;
    // A strike is often drawn as a smear and then a full extension, and it starts with the smear.
    cels.iter().position(|cel| reach(cel) * 5 >= farthest * 4)
}

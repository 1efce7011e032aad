//! The sky behind the stage.

use glam::{Affine2, Vec2, vec2};

use super::Canvas;
use super::color::rgb;

/// An evening over mountains. Farther layers follow the camera less.
pub(super) fn backdrop(canvas: &mut Canvas, camera: Vec2) {
    let size = canvas.size();
    let sky = [rgb(0x35407f), rgb(0x7c6fb0), rgb(0xe79aa0), rgb(0xffd9a3)];
    for (band, colors) in (0_u8..).map(f32::from).zip(sky.windows(2)) {
        let [top, bottom] = [band, band + 1.0].map(|edge| size.y * edge / 3.0);
        canvas.gradient(vec2(0.0, top), vec2(size.x, bottom), [colors[0], colors[1]]);
    }

    // In each layer the window is 360 high, with 0 at its bottom middle and y up.
    let scale = (size.y / 360.0).max(size.x / 900.0);
    let layer = |depth: f32| {
        Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, vec2(size.x / 2.0, size.y))
            * Affine2::from_translation(-camera * depth)
    };
    canvas.transform = layer(0.02);
    for (radius, alpha) in [(78.0, 0.1), (58.0, 0.16), (42.0, 0.95)] {
        canvas.circle(vec2(150.0, 132.0), radius, rgb(0xfff1c9).with_w(alpha));
    }
    // The same seed gives the same landscape on every frame.
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..50 {
        let star = vec2(random.f32() * 920.0 - 460.0, 255.0 + random.f32() * 120.0);
        canvas.circle(
            star,
            0.45 + random.f32() * 0.5,
            rgb(0xffffff).with_w((star.y - 245.0) / 170.0),
        );
    }
    canvas.transform = layer(0.05);
    for (x, y, width) in [
        (-250.0, 205.0, 90.0),
        (-40.0, 158.0, 60.0),
        (215.0, 188.0, 110.0),
        (-400.0, 150.0, 70.0),
        (400.0, 235.0, 60.0),
    ] {
        let cloud = rgb(0xe9b4c0).lerp(rgb(0x9d86bb), (y - 140.0) / 110.0);
        canvas.line(vec2(x - width / 2.0, y), vec2(x + width / 2.0, y), 5.0, cloud);
        canvas.line(vec2(x - width / 3.0, y + 7.0), vec2(x + width / 8.0, y + 7.0), 6.0, cloud);
    }
    for (depth, height, color) in
        [(0.08, 118.0, 0xc58aa8), (0.13, 80.0, 0x94709f), (0.2, 42.0, 0x62548c)]
    {
        canvas.transform = layer(depth);
        for peak in -6_i8..=6 {
            let top = vec2(
                f32::from(peak) * 95.0 + random.f32() * 60.0,
                height * (0.75 + random.f32() * 0.45),
            );
            canvas.polygon(
                &[top, top + vec2(-230.0, -190.0), top + vec2(230.0, -190.0)],
                6.0,
                rgb(color),
            );
        }
    }
}

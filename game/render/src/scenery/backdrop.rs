//! Draws a theme's sky and landscape. A backdrop has no outlines and little contrast, so that the
//! fighters stand out from it.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::TICKS_PER_SECOND;

use super::parallax::{LAYER_HEIGHT, Parallax};
use super::theme::Theme;
use crate::canvas::Canvas;
use crate::color::rgb;

// The viewpoint is kept within these limits, so that the edges of the layers never show.
const MIN_VIEWPOINT: Vec2 = vec2(-700.0, -260.0);
const MAX_VIEWPOINT: Vec2 = vec2(700.0, 900.0);

/// Fills the window with a theme's backdrop. The canvas's transform is ignored, and is left as it was.
/// `viewpoint` is the centre of the view on the stage, in art pixels.
pub fn draw_backdrop(canvas: &mut Canvas, theme_name: &str, viewpoint: Vec2, tick: u32) {
    let theme = Theme::named(theme_name);
    let saved_transform = canvas.transform;
    canvas.transform = Affine2::IDENTITY;
    draw_sky(canvas, theme, Vec2::ZERO, canvas.size());
    let parallax = Parallax {
        viewpoint: viewpoint.clamp(MIN_VIEWPOINT, MAX_VIEWPOINT),
        seconds: tick as f32 / TICKS_PER_SECOND as f32,
    };
    (theme.draw_landscape)(canvas, parallax);
    canvas.transform = saved_transform;
}

/// Fills an area with a simple, still backdrop. The area is centred on the origin of a local space
/// with y up.
pub(crate) fn draw_backdrop_thumbnail(canvas: &mut Canvas, theme_name: &str, size: Vec2) {
    let theme = Theme::named(theme_name);
    let half_size = size / 2.0;
    draw_sky(canvas, theme, vec2(-half_size.x, half_size.y), vec2(half_size.x, -half_size.y));

    let scale = size.y.min(half_size.x) / LAYER_HEIGHT;
    canvas.with_origin(vec2(0.0, -half_size.y), scale, |canvas| {
        (theme.draw_thumbnail)(canvas, half_size.x / scale);
    });
}

fn draw_sky(canvas: &mut Canvas, theme: &Theme, top_left: Vec2, bottom_right: Vec2) {
    let band_count = theme.sky.len() - 1;
    let edge_y = |index: usize| top_left.lerp(bottom_right, index as f32 / band_count as f32).y;
    for band in 0..band_count {
        let from = top_left.with_y(edge_y(band));
        let to = bottom_right.with_y(edge_y(band + 1));
        canvas.gradient(from, to, [rgb(theme.sky[band]), rgb(theme.sky[band + 1])]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenery::theme::THEMES;

    #[test]
    fn no_backdrop_has_many_more_triangles_than_the_first() {
        let mut triangle_counts = Vec::new();
        for theme in &THEMES {
            let mut canvas = Canvas::default();
            canvas.begin(vec2(1280.0, 720.0));
            let tick = 100;
            draw_backdrop(&mut canvas, theme.name, Vec2::ZERO, tick);
            assert_eq!(canvas.batches.len(), 1);
            assert_eq!(canvas.transform, Affine2::IDENTITY);
            triangle_counts.push(canvas.indices.len() / 3);
        }
        let limit = triangle_counts[0] * 5 / 4;
        assert!(triangle_counts.iter().all(|&count| count < limit), "{triangle_counts:?}");
    }
}

//! What is behind the stage, and the look of the terrain that goes with it. A backdrop has no outlines
//! and little contrast, so that it stays behind the fighters.

mod aurora;
mod canyon;
mod dusk;
mod forge;
mod land;
mod preview;
mod trim;

use glam::{Affine2, Vec2, vec2};
pub use preview::draw_stage_preview;

use super::Canvas;
use super::color::rgb;
use super::terrain::Parts;

/// The window's height in a layer, where 0 is its bottom middle and y is up.
const HIGH: f32 = 360.0;
/// Half the width of a layer, which is more than any window shows of it.
const WIDE: f32 = 620.0;
/// Lower than any window shows of a layer.
const BOTTOM: f32 = -90.0;

/// All that a stage's `backdrop` chooses.
pub(super) struct Theme {
    name: &'static str,
    /// Evenly spaced, from the top.
    sky: [u32; 6],
    /// Paints what is in front of the sky, farthest first.
    landscape: fn(&mut Canvas, View),
    /// A little of the landscape, for a preview. It stays between 0 and [`HIGH`], and within the
    /// given distance to each side, which is at least [`HIGH`].
    sketch: fn(&mut Canvas, f32),
    pub(super) terrain: fn(&mut Canvas, &Parts),
}

const THEMES: [&Theme; 4] = [&dusk::THEME, &canyon::THEME, &forge::THEME, &aurora::THEME];

impl Theme {
    /// An unknown name gives the first.
    pub(super) fn named(name: &str) -> &'static Theme {
        THEMES.into_iter().find(|theme| theme.name == name).unwrap_or(THEMES[0])
    }

    fn paint_sky(&self, canvas: &mut Canvas, top_left: Vec2, bottom_right: Vec2) {
        for (band, colors) in (0_u8..).map(f32::from).zip(self.sky.windows(2)) {
            let [top, bottom] =
                [band, band + 1.0].map(|edge| top_left.lerp(bottom_right, edge / 5.0).y);
            let colors = [rgb(colors[0]), rgb(colors[1])];
            canvas.gradient(top_left.with_y(top), bottom_right.with_y(bottom), colors);
        }
    }
}

/// Where a landscape is seen from, and when.
#[derive(Clone, Copy)]
struct View {
    camera: Vec2,
    seconds: f32,
}

impl View {
    /// Starts a layer that moves by `depth` times as much as the camera, up to a quarter.
    fn layer(self, canvas: &mut Canvas, depth: f32) {
        let size = canvas.size();
        let scale = (size.y / HIGH).max(size.x / 900.0);
        canvas.transform =
            Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, size * vec2(0.5, 1.0))
                * Affine2::from_translation(-self.camera * depth);
    }

    /// Where something is that started at `x`, at `speed` units a second. It comes round again.
    fn drifted(self, x: f32, speed: f32) -> f32 {
        (x + self.seconds * speed + WIDE).rem_euclid(2.0 * WIDE) - WIDE
    }
}

/// Fills the window with a backdrop, whatever the canvas's transform, and leaves that as it was.
/// `camera` is the centre of the view on the stage, in art pixels.
pub fn draw_backdrop(canvas: &mut Canvas, name: &str, camera: Vec2, tick: u32) {
    let (theme, size) = (Theme::named(name), canvas.size());
    let before = std::mem::replace(&mut canvas.transform, Affine2::IDENTITY);
    theme.paint_sky(canvas, Vec2::ZERO, size);
    let camera = camera.clamp(vec2(-700.0, -260.0), vec2(700.0, 900.0));
    (theme.landscape)(canvas, View { camera, seconds: tick as f32 / 60.0 });
    canvas.transform = before;
}

#[cfg(test)]
mod tests {
    use passframe_runtime::Rect;
    use passframe_tests::LIBRARY;

    use super::*;

    #[test]
    fn a_map_can_name_just_the_backdrops_and_grades_that_there_are() {
        let backdrops = passframe_movesets::BACKDROPS.iter().map(|backdrop| backdrop.name);
        assert_eq!(Vec::from_iter(backdrops), THEMES.map(|theme| theme.name));
        let files = LIBRARY.package().media().files.keys();
        let mut there: Vec<_> =
            files.filter_map(|file| file.strip_suffix(".lut.png")).chain(["none"]).collect();
        let mut named = passframe_movesets::GRADES.to_vec();
        there.sort_unstable();
        named.sort_unstable();
        assert_eq!(there, named);
    }

    #[test]
    fn no_backdrop_has_many_more_triangles_than_the_first() {
        let counts = THEMES.map(|theme| {
            let mut canvas = Canvas::default();
            canvas.begin(vec2(1280.0, 720.0));
            draw_backdrop(&mut canvas, theme.name, Vec2::ZERO, 100);
            assert_eq!((canvas.batches.len(), canvas.transform), (1, Affine2::IDENTITY));
            canvas.indices.len() / 3
        });
        assert!(counts.iter().all(|&count| count < counts[0] * 5 / 4), "{counts:?}");
    }

    #[test]
    fn a_preview_fills_its_area_and_no_more() {
        for name in passframe_stages::names() {
            let stage = passframe_stages::bundled(name).unwrap();
            for size in [vec2(160.0, 90.0), vec2(80.0, 120.0), vec2(300.0, 50.0)] {
                let area = Rect { min: Vec2::ZERO, max: size }.translated(vec2(30.0, -20.0));
                let mut canvas = Canvas::default();
                let covered =
                    canvas.measure(|canvas| draw_stage_preview(canvas, &stage, area)).unwrap();
                let off = (covered.min - area.min).abs().max((covered.max - area.max).abs());
                assert!(off.max_element() < 0.5, "{name}: {covered:?}");
            }
        }
    }
}

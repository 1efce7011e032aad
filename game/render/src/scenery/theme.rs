//! The table of themes. A stage's `backdrop` names one, which sets its sky, landscape and terrain.

use super::landscapes::{aurora, canyon, dusk, forge};
use super::parallax::Parallax;
use super::terrain_mesh::TerrainMesh;
use super::terrain_styles::{ice, sandstone, steel, turf};
use crate::canvas::Canvas;

pub(super) struct Theme {
    pub(super) name: &'static str,
    /// The colours of the sky's gradient as `0xRRGGBB`, evenly spaced from the top down.
    pub(super) sky: [u32; 6],
    /// Draws the parallax layers in front of the sky, from the farthest to the nearest.
    pub(super) draw_landscape: fn(&mut Canvas, Parallax),
    /// Draws a little of the landscape for a stage's preview. The drawing must stay between heights 0
    /// and [`LAYER_HEIGHT`](super::parallax::LAYER_HEIGHT), and within the given half width, which is
    /// at least that height.
    pub(super) draw_thumbnail: fn(&mut Canvas, f32),
    pub(super) draw_terrain: fn(&mut Canvas, &TerrainMesh),
}

pub(super) static THEMES: [Theme; 4] = [
    Theme {
        name: "dusk",
        sky: dusk::SKY,
        draw_landscape: dusk::draw_landscape,
        draw_thumbnail: dusk::draw_thumbnail,
        draw_terrain: turf::draw,
    },
    Theme {
        name: "canyon",
        sky: canyon::SKY,
        draw_landscape: canyon::draw_landscape,
        draw_thumbnail: canyon::draw_thumbnail,
        draw_terrain: sandstone::draw,
    },
    Theme {
        name: "forge",
        sky: forge::SKY,
        draw_landscape: forge::draw_landscape,
        draw_thumbnail: forge::draw_thumbnail,
        draw_terrain: steel::draw,
    },
    Theme {
        name: "aurora",
        sky: aurora::SKY,
        draw_landscape: aurora::draw_landscape,
        draw_thumbnail: aurora::draw_thumbnail,
        draw_terrain: ice::draw,
    },
];

impl Theme {
    /// Finds a theme by name. An unknown name gives the first theme.
    pub(super) fn named(name: &str) -> &'static Theme {
        THEMES.iter().find(|theme| theme.name == name).unwrap_or(&THEMES[0])
    }
}

#[cfg(test)]
mod tests {
    use passframe_movesets::{BACKDROPS, GRADES};
    use passframe_tests::LIBRARY;

    use super::*;

    #[test]
    fn a_map_can_name_just_the_backdrops_and_grades_that_there_are() {
        let listed_backdrops: Vec<_> = BACKDROPS.iter().map(|backdrop| backdrop.name).collect();
        let theme_names: Vec<_> = THEMES.iter().map(|theme| theme.name).collect();
        assert_eq!(listed_backdrops, theme_names);

        let paths = LIBRARY.package().media().files.keys();
        let mut library_grades: Vec<_> =
            paths.filter_map(|path| path.strip_suffix(".lut.png")).chain(["none"]).collect();
        let mut listed_grades = GRADES.to_vec();
        library_grades.sort_unstable();
        listed_grades.sort_unstable();
        assert_eq!(library_grades, listed_grades);
    }
}

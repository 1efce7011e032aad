//! The count of collected gems, in the bottom right corner.
//!
//! Coordinates are in HUD space, which covers the window, is 1280 by 720 in a 16:9 one, and has y
//! down.

use glam::{Vec2, vec2};

use super::HudContext;
use crate::canvas::{Canvas, TextStyle};
use crate::color::{INK, WHITE, rgb};

/// The corners of the icon at a size of 1, with y down.
const GEM_CORNERS: [Vec2; 5] =
    [vec2(0.0, 1.0), vec2(-0.9, -0.3), vec2(-0.5, -0.85), vec2(0.5, -0.85), vec2(0.9, -0.3)];

pub(crate) fn draw(canvas: &mut Canvas, context: &HudContext) {
    let centre = context.size - vec2(130.0, 44.0);
    let gem = GEM_CORNERS.map(|corner| centre + corner * 16.0);
    let highlight = GEM_CORNERS.map(|corner| centre + corner * 8.0 - vec2(2.0, 4.0));
    canvas.polygon(&gem, 3.5, INK);
    canvas.polygon(&gem, 0.0, rgb(0x4fd8e8));
    canvas.polygon(&highlight, 0.0, rgb(0xc6fbff));

    let count = context.view.world.progress().gems.to_string();
    let style = TextStyle::left(24.0, WHITE).bold_italic().max_width(90.0);
    canvas.text(&count, centre + vec2(28.0, 12.0), style);
}

//! A tag over each fighter, or a bubble on the edge of the page for one who is out of view.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::WorldView;

use crate::color::{self, Color, INK, WHITE, rgb};
use crate::effects::Effects;
use crate::font::TextStyle;
use crate::{Canvas, ColorScheme};

pub(super) fn draw(
    canvas: &mut Canvas,
    page: Vec2,
    now: WorldView,
    effects: &Effects,
    stage_to_page: Affine2,
) {
    for fighter in now.fighters().filter(|fighter| !fighter.hidden()) {
        let (bounds, color) =
            (fighter.bounds(), color::player_color(ColorScheme::on(fighter).color));
        let middle = stage_to_page.transform_point2(bounds.centre());
        if middle == middle.clamp(Vec2::ZERO, page) {
            let top = stage_to_page.transform_point2(bounds.centre().with_y(bounds.max.y + 17.0));
            arrow(canvas, top - vec2(0.0, 6.0), Vec2::Y, color);
            let style = TextStyle::centred(13.0, color.lerp(WHITE, 0.3)).bold_italic();
            canvas.text(
                &format!(
                    "P{}",
                    u32::from(now.simulation.config().players[fighter.port()].number) + 1
                ),
                top - vec2(1.0, 14.0),
                style,
            );
            continue;
        }
        let at = middle.clamp(Vec2::splat(62.0), page - 62.0);
        let way = (middle - at).normalize_or_zero();
        arrow(canvas, at + way * 48.0, way * 1.6, color);
        for (radius, color) in [(45.0, INK), (42.0, color), (37.0, rgb(0xfff3dc))] {
            canvas.circle(at, radius, color);
        }
        // The farther out, the smaller.
        let side = 62.0 - (middle.distance(at) / 18.0).min(28.0);
        effects.figure(now, fighter).fit(canvas, &effects.art, at, side);
    }
}

fn arrow(canvas: &mut Canvas, base: Vec2, way: Vec2, color: Color) {
    let corners = [way * 6.0, way.perp() * 5.0, way.perp() * -5.0].map(|corner| base + corner);
    canvas.polygon(&corners, 2.6, INK);
    canvas.polygon(&corners, 0.6, color);
}

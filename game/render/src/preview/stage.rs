//! Draws a small still picture of a stage, for the menus in which one is chosen.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::terrain::Terrain;
use passframe_runtime::{Rect, Stage};

use crate::canvas::Canvas;
use crate::modes::{PreviewFraming, presentation};
use crate::scenery::{DECORATION_MARGIN, draw_backdrop_thumbnail, draw_terrain};

/// Fills an area of local space with a stage's backdrop and terrain, without a colour grade. The
/// picture is upright whether local space has y up or down.
pub fn draw_stage_preview(canvas: &mut Canvas, stage: &Stage, area: Rect) {
    if area.size().min_element() <= 0.0 {
        return;
    }
    let saved_transform = canvas.transform;
    let y_up = vec2(1.0, -saved_transform.matrix2.y_axis.y.signum());
    let centred = saved_transform * Affine2::from_scale_angle_translation(y_up, 0.0, area.centre());
    canvas.transform = centred;
    draw_backdrop_thumbnail(canvas, &stage.scenery.backdrop, area.size());
    canvas.transform = saved_transform;

    let terrain = Terrain::new(stage);
    let terrain = terrain.at_start();
    let framing = presentation(stage.mode()).frame_preview(stage, terrain, area.size());
    let Some(PreviewFraming { bounds, scale }) = framing else { return };
    canvas.with_clip(area, |canvas| {
        canvas.transform = centred
            * Affine2::from_scale(Vec2::splat(scale))
            * Affine2::from_translation(-bounds.centre());
        let tick = 0;
        draw_terrain(canvas, stage, terrain, bounds.expanded(DECORATION_MARGIN), tick);
    });
    canvas.transform = saved_transform;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preview_fills_its_area_and_no_more() {
        for name in passframe_stages::names() {
            let stage = passframe_stages::bundled(name).unwrap();
            for size in [vec2(160.0, 90.0), vec2(80.0, 120.0), vec2(300.0, 50.0)] {
                let area = Rect { min: Vec2::ZERO, max: size }.translated(vec2(30.0, -20.0));
                let draw = |canvas: &mut Canvas| draw_stage_preview(canvas, &stage, area);
                let covered = Canvas::default().measure(draw).unwrap();
                let error = (covered.min - area.min).abs().max((covered.max - area.max).abs());
                assert!(error.max_element() < 0.5, "{name}: {covered:?}");
            }
        }
    }
}

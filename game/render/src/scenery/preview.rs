//! A small still picture of a stage, for choosing one.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::terrain::Terrain;
use passframe_runtime::{Rect, Stage};

use super::{HIGH, Theme};
use crate::{Canvas, terrain};

/// Art pixels round the terrain, for what stands on it and hangs from it.
const MARGIN: f32 = 42.0;
/// How much of the picture that takes up, which leaves some for the landscape.
const SHARE: f32 = 0.88;

/// What is shown of a level, from its first spawn point.
const START: Rect = Rect { min: vec2(-60.0, -110.0), max: vec2(740.0, 340.0) };

/// Fills `area` of the present space, upright whichever way that has y. It is not graded.
pub fn draw_stage_preview(canvas: &mut Canvas, stage: &Stage, area: Rect) {
    let (theme, before) = (Theme::named(&stage.scenery.backdrop), canvas.transform);
    let up = vec2(1.0, -before.matrix2.y_axis.y.signum());
    let centred = before * Affine2::from_scale_angle_translation(up, 0.0, area.centre());
    let (size, half) = (area.size(), area.size() / 2.0);
    if size.min_element() <= 0.0 {
        return;
    }
    canvas.transform = centred;
    theme.paint_sky(canvas, vec2(-half.x, half.y), vec2(half.x, -half.y));

    let scale = size.y.min(half.x) / HIGH;
    canvas.transform *=
        Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, vec2(0.0, -half.y));
    (theme.sketch)(canvas, half.x / scale);

    let (terrain, mut bounds) = (Terrain::new(stage), Rect::EMPTY);
    let ground = terrain.at_start();
    ground.visit_parts(stage.camera_bounds, |part| {
        bounds = bounds.union(part.shape.bounds().translated(part.offset));
    });
    let mut scale = (size / bounds.expanded(MARGIN).size()).min_element() * SHARE;
    if stage.level.is_some() {
        bounds = START.translated(stage.spawn_points[0].position);
        scale = (size / bounds.size()).max_element();
    }
    if bounds != Rect::EMPTY {
        canvas.transform = before;
        canvas.within(area, |canvas| {
            canvas.transform = centred
                * Affine2::from_scale(Vec2::splat(scale))
                * Affine2::from_translation(-bounds.centre());
            terrain::draw(canvas, stage, ground, bounds.expanded(MARGIN), 0);
        });
    }
    canvas.transform = before;
}

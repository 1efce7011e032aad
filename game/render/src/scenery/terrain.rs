//! Draws a stage's terrain in the style of its theme.

use passframe_runtime::terrain::TerrainView;
use passframe_runtime::{Rect, Stage};

use super::terrain_mesh::TerrainMesh;
use super::theme::Theme;
use crate::canvas::Canvas;

/// The space round the terrain for the decorations that stand on it and hang from it, in art pixels.
pub(crate) const DECORATION_MARGIN: f32 = 42.0;

/// Draws the parts of the terrain that meet `area`, in stage space.
pub(crate) fn draw_terrain(
    canvas: &mut Canvas,
    stage: &Stage,
    terrain: TerrainView,
    area: Rect,
    tick: u32,
) {
    draw_mesh(canvas, stage, &TerrainMesh::new(stage, terrain, area, tick));
}

pub(super) fn draw_mesh(canvas: &mut Canvas, stage: &Stage, mesh: &TerrainMesh) {
    (Theme::named(&stage.scenery.backdrop).draw_terrain)(canvas, mesh);
}

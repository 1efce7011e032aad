//! Every limit on a map, with its reason. `docs/limits.md` lists them for authors.

use glam::Vec2;
use passframe_runtime::{Rect, Stage};

/// Of a map with all its tilesets and templates.
pub(crate) const BYTES: usize = 16 << 20;

/// Tilesets and templates of one map.
pub(crate) const FILES: usize = 256;

/// Tilesets and templates that each use the next. A circle of them would never end.
pub(crate) const FILE_DEPTH: usize = 8;

/// Bytes in all the images that are opened to learn their sizes.
pub(crate) const IMAGE_BYTES: usize = 256 << 20;

/// Elements inside one another, such as groups. Reading recurses this deep.
pub(crate) const DEPTH: usize = 64;

/// Cells in all tile layers together, and likewise tiles in all tilesets. Each is unpacked into
/// memory, so a small file could otherwise ask for any amount.
pub(crate) const CELLS: usize = 1 << 21;

/// The fewest cells that a layer with tiles counts as, which keeps a stage's grids below [`PIECES`].
pub(crate) const LAYER_CELLS: usize = 256;

/// Pixels from the map's corner. Within this, a position is exact to 1/256 of a pixel.
pub(crate) const REACH: f32 = 32_768.0;

/// The smallest side of a cell, in pixels. It bounds how many cells one body can touch.
pub(crate) const CELL_SIZE: u32 = 4;

/// Of one outline. Checking that it does not cross itself takes the square of this.
pub(crate) const CORNERS: usize = 256;

/// Objects, and likewise convex pieces, not counting plain tiles.
pub(crate) const PIECES: usize = 20_000;

/// Ledges, spawn points and respawn points, each.
pub(crate) const MARKS: usize = 256;

/// Pixels a tick, on average. Easing makes the top speed half as much again.
pub(crate) const SPEED: f32 = passframe_runtime::limits::ROUTE_SPEED / 2.0;

/// More problems than this tell an author nothing new.
pub(crate) const PROBLEMS: usize = 50;

/// Lines of a caption that are shown. More would cover the players.
pub const CAPTION_LINES: usize = 6;

/// A running total that must stay within a limit.
pub(crate) struct Budget {
    spent: usize,
    limit: usize,
    /// What is counted, as the error names it.
    unit: &'static str,
}

impl Budget {
    pub(crate) fn new(limit: usize, unit: &'static str) -> Budget {
        Budget { spent: 0, limit, unit }
    }

    pub(crate) fn spend(&mut self, amount: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit { Err(exceeded(self.limit, self.unit)) } else { Ok(()) }
    }
}

pub(crate) fn exceeded(limit: usize, unit: &str) -> String {
    format!("a map can have at most {limit} {unit}")
}

/// Why no map could have made a stage that came from elsewhere, such as from a peer.
pub fn limit_violation(stage: &Stage) -> Option<&'static str> {
    // Blast lines lie well outside the map.
    let is_far = |point: Vec2| !point.abs().cmple(Vec2::splat(4.0 * REACH)).all();
    let tiles = || stage.grids.iter().flat_map(|grid| grid.tiles.iter().flatten());
    let outlines = stage.pieces.iter().map(|piece| &piece.corners).chain(tiles());
    let mut points = (outlines.flatten().copied())
        .chain([stage.blast_zone, stage.camera_bounds].into_iter().flat_map(|it| [it.min, it.max]))
        .chain(stage.spawn_points.iter().flat_map(|point| [point.position, point.respawn]))
        .chain(stage.ledges.iter().map(|ledge| ledge.position))
        .chain(stage.routes.iter().flat_map(|route| &route.legs).map(|leg| leg.to))
        .chain(stage.grids.iter().flat_map(|grid| [grid.origin, grid.cell]));
    let is_flat = |zone: Rect| zone.size().min_element() <= 0.0;
    if points.any(is_far) {
        Some("a part of the stage is too far out")
    } else if is_flat(stage.blast_zone) || is_flat(stage.camera_bounds) {
        Some("the stage has no room")
    } else if stage.grids.iter().any(|grid| grid.cell.min_element() < CELL_SIZE as f32) {
        Some("the stage's tiles are too small")
    } else if stage.pieces.len().max(stage.grids.len()).max(stage.routes.len()) > PIECES
        || stage
            .grids
            .iter()
            .map(|grid| grid.cells.len().max(grid.columns))
            .fold(0, usize::saturating_add)
            > 2 * CELLS
        || stage.ledges.len().max(stage.spawn_points.len()) > u16::MAX.into()
    {
        Some("the stage has too many parts")
    } else {
        stage.validation_error()
    }
}

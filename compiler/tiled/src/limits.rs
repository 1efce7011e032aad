//! Every limit on a map, with its reason. `docs/limits.md` lists them for authors.

use glam::Vec2;
use passframe_runtime::{Rect, Stage};

/// The most bytes in a map with all its tilesets and templates.
pub const BYTES: usize = 16 << 20;

/// The most tilesets and templates that one map can use.
pub(crate) const FILES: usize = 256;

/// The longest chain of tilesets and templates that each use the next. A circle of them would never
/// end.
pub(crate) const FILE_DEPTH: usize = 8;

/// The most bytes in all the images that are opened to learn their sizes.
pub(crate) const IMAGE_BYTES: usize = 256 << 20;

/// The most elements inside one another, such as groups. Reading recurses this deep.
pub(crate) const DEPTH: usize = 64;

/// The most cells in all tile layers together, and likewise tiles in all tilesets. Each is unpacked
/// into memory, so a small file could otherwise ask for any amount.
pub(crate) const CELLS: usize = 1 << 21;

/// The most cells in all of a stage's grids. A layer can give a grid of solids and another of
/// platforms.
pub(crate) const GRID_CELLS: usize = 2 * CELLS;

/// The fewest cells that a layer with tiles counts as, which keeps a stage's grids below
/// [`PIECES`].
pub(crate) const MIN_LAYER_CELLS: usize = 256;

/// The farthest from the map's corner that anything can be, in pixels along each axis. Within this,
/// a position is exact to 1/256 of a pixel.
pub(crate) const COORDINATE: f32 = 32_768.0;

/// The smallest side of a cell, in pixels. It bounds how many cells one body can touch.
pub(crate) const MIN_CELL_SIZE: u32 = 4;

/// The most corners in one outline. Checking that it does not cross itself takes the square of
/// this.
pub(crate) const CORNERS: usize = 256;

/// The most objects, and likewise convex pieces, not counting plain tiles.
pub(crate) const PIECES: usize = 20_000;

/// The most ledges, and likewise spawn points and respawn points.
pub(crate) const MARKERS: usize = 256;

/// The most different routes that a stage's terrain can move along.
pub(crate) const ROUTES: usize = 256;

/// The highest average speed of moving terrain, in pixels a tick. Easing makes the top speed half
/// as much again.
pub(crate) const SPEED: f32 = passframe_runtime::limits::ROUTE_SPEED / 2.0;

/// The most errors that are reported, and likewise warnings. More tell an author nothing new.
pub(crate) const PROBLEMS: usize = 50;

/// The most lines of a caption that are shown. More would cover the players.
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

/// Returns the message for a map that is past a limit.
pub(crate) fn exceeded(limit: usize, unit: &str) -> String {
    format!("a map can have at most {limit} {unit}")
}

/// Checks a stage that came from elsewhere, such as from a peer, and returns the reason if no map
/// could have made it.
pub fn limit_violation(stage: &Stage) -> Option<&'static str> {
    let is_empty = |area: Rect| area.size().min_element() <= 0.0;
    if has_distant_point(stage) {
        Some("a part of the stage is too far out")
    } else if is_empty(stage.blast_zone) || is_empty(stage.camera_bounds) {
        Some("the stage has no room")
    } else if stage.grids.iter().any(|grid| grid.cell.min_element() < MIN_CELL_SIZE as f32) {
        Some("the stage's tiles are too small")
    } else if has_too_many_parts(stage) {
        Some("the stage has too many parts")
    } else {
        stage.validation_error()
    }
}

/// Whether any coordinate in a stage is too large, or is not a number.
fn has_distant_point(stage: &Stage) -> bool {
    // Blast lines, past which a fighter is knocked out, lie well outside the map.
    let limit = Vec2::splat(4.0 * COORDINATE);
    let pieces = stage.pieces.iter().map(|piece| &piece.corners);
    let tiles = stage.grids.iter().flat_map(|grid| grid.tiles.iter().flatten());
    let corners = pieces.chain(tiles).flatten().copied();
    let areas = [stage.blast_zone, stage.camera_bounds];
    corners
        .chain(areas.iter().flat_map(|area| [area.min, area.max]))
        .chain(stage.spawn_points.iter().flat_map(|point| [point.position, point.respawn]))
        .chain(stage.ledges.iter().map(|ledge| ledge.position))
        .chain(stage.routes.iter().flat_map(|route| &route.legs).map(|leg| leg.to))
        .chain(stage.grids.iter().flat_map(|grid| [grid.origin, grid.cell]))
        .any(|point| !point.abs().cmple(limit).all())
}

fn has_too_many_parts(stage: &Stage) -> bool {
    let grid_sizes = stage.grids.iter().map(|grid| grid.cells.len().max(grid.columns));
    let grid_cells = grid_sizes.fold(0, usize::saturating_add);
    stage.pieces.len().max(stage.grids.len()).max(stage.routes.len()) > PIECES
        || grid_cells > GRID_CELLS
        || stage.ledges.len().max(stage.spawn_points.len()) > u16::MAX.into()
}

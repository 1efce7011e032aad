//! Every limit on a map, with its reason. `docs/stages.md` lists them for authors.

/// Of a map with all its tilesets and templates.
pub(crate) const BYTES: usize = 16 << 20;

/// Tilesets and templates of one map.
pub(crate) const FILES: usize = 256;

/// Elements inside one another, such as groups. The `tiled` crate recurses this deep.
pub(crate) const DEPTH: usize = 64;

/// Cells in all tile layers together, and likewise tiles in all tilesets. Each is unpacked into
/// memory, so a small file could otherwise ask for any amount.
pub(crate) const CELLS: usize = 1 << 21;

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

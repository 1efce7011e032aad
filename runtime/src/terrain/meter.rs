//! Bounding the work of a query on the terrain, which grows with a body's size, its speed and how deep it
//! is in a wall.

use std::cell::Cell;

/// The work of testing a shape against one part of the terrain, in instructions.
const VISIT_COST: u32 = 40;

/// Counts the work of queries. Past its limit, they find no more terrain and so end at once, and their
/// results must be thrown away.
#[derive(Debug)]
pub(crate) struct TerrainMeter {
    limit: u32,
    work: Cell<u32>,
}

impl Default for TerrainMeter {
    fn default() -> TerrainMeter {
        TerrainMeter::new(u32::MAX)
    }
}

impl TerrainMeter {
    pub(crate) fn new(limit: u32) -> TerrainMeter {
        TerrainMeter { limit, work: Cell::new(0) }
    }

    /// Counts a visit to a part, and returns whether it is within the limit.
    #[inline]
    pub(super) fn count_visit(&self) -> bool {
        self.work.set(self.work.get().saturating_add(VISIT_COST));
        !self.is_over_limit()
    }

    pub(crate) fn work(&self) -> u32 {
        self.work.get()
    }

    pub(crate) fn is_over_limit(&self) -> bool {
        self.work.get() > self.limit
    }
}

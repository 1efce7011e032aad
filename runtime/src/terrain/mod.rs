//! The collision geometry of a stage, and queries on it.
//!
//! A *route* is the loop that moving pieces follow, and a *block* is a group of pieces that can
//! break. A piece's *mount* names its route and its block. The `blocks` module has the state of
//! blocks in play, and `entities` has the entities that are terrain for others. `meter` bounds the
//! work of queries.

mod blocks;
mod entities;
mod meter;

use glam::Vec2;

use crate::Rect;
use crate::bytecode::Word;
use crate::collision::{self, Collider, Grid, Shape, SweepAndPrune};
use crate::stage::{Mount, Route, Stage, Surface, TileGrid};

pub(crate) use blocks::{BlockState, restore_blocks};
pub(crate) use entities::{SolidEntity, is_terrain, update_solid_entities};
pub(crate) use meter::TerrainMeter;

/// A surface is a floor if the `y` of its normal is at least this, which allows 50 degrees of slope.
pub const MIN_FLOOR_NORMAL_Y: f32 = 0.64;

/// The height of a band of the broad phase, in pixels. That is about four small pieces.
const BAND_HEIGHT: f32 = 128.0;

/// A stage's geometry, prepared for collision.
///
/// The terrain never changes, so any number of worlds can share it. A moving piece's proxy covers
/// its whole route, and each query leaves out the pieces that are broken.
#[derive(Debug)]
pub struct Terrain {
    pieces: Vec<PieceCollider>,
    grids: Vec<(Grid, Surface)>,
    routes: Vec<Route>,
    blocks: Vec<BlockExtent>,
    /// Each proxy's id is an index into `pieces`.
    broad_phase: SweepAndPrune,
}

#[derive(Debug)]
struct PieceCollider {
    shape: Shape,
    surface: Surface,
    mount: Mount,
}

/// The space that a breakable block takes up.
#[derive(Clone, Copy, Debug)]
struct BlockExtent {
    /// The bounds of the block's pieces, at the start of their route.
    bounds: Rect,
    route: Option<u16>,
}

/// The terrain on one tick of one world, with its moving pieces placed and its broken ones left out.
///
/// As a [`Collider`], a view has both the solids and the platforms.
#[derive(Clone, Copy)]
pub struct TerrainView<'a> {
    terrain: &'a Terrain,
    tick: u32,
    /// A block that is missing from this slice is intact.
    blocks: &'a [BlockState],
    entities: &'a [SolidEntity],
    /// Whether the entities are where they were before the last movement phase.
    is_rewound: bool,
    meter: Option<&'a TerrainMeter>,
}

/// One convex shape of the terrain: a piece, or a shape of a tile.
#[derive(Clone, Copy)]
pub struct TerrainPart<'a> {
    pub shape: &'a Shape,
    /// The offset that takes the shape to where it is on the stage.
    pub offset: Vec2,
    pub surface: Surface,
    pub mount: Mount,
    /// Whether the part is an entity's box, and not a part of the stage.
    pub is_entity: bool,
}

impl TerrainPart<'_> {
    pub(crate) fn is_solid(&self) -> bool {
        self.surface == Surface::Solid
    }
}

/// The terrain without its platforms, as a [`Collider`].
#[derive(Clone, Copy)]
pub struct Solids<'a>(TerrainView<'a>);

fn grid_collider(grid: &TileGrid) -> Grid {
    let mut tiles = Vec::with_capacity(grid.tiles.len());
    for outlines in &grid.tiles {
        tiles.push(outlines.iter().map(|corners| Shape::new(corners, 0.0)).collect());
    }
    Grid::new(grid.origin, grid.cell, grid.columns, grid.cells.clone(), tiles)
}

impl Terrain {
    pub fn new(stage: &Stage) -> Terrain {
        let zone = stage.blast_zone;
        let mut broad_phase = SweepAndPrune::new(zone.min.y..zone.max.y, BAND_HEIGHT);
        let mut blocks = vec![BlockExtent { bounds: Rect::EMPTY, route: None }; stage.blocks.len()];
        let mut pieces = Vec::new();
        for (id, piece) in (0..).zip(&stage.pieces) {
            let shape = Shape::new(&piece.corners, 0.0);
            let bounds = shape.bounds();
            let offsets = match piece.mount.route {
                Some(route) => stage.routes[usize::from(route)].bounds(),
                None => Rect::default(),
            };
            let covered = bounds.translated(offsets.min).union(bounds.translated(offsets.max));
            broad_phase.set_proxy(id, covered);

            if let Some(block) = piece.mount.block {
                let extent = &mut blocks[usize::from(block)];
                extent.bounds = extent.bounds.union(bounds);
                extent.route = piece.mount.route;
            }
            pieces.push(PieceCollider { shape, surface: piece.surface, mount: piece.mount });
        }
        broad_phase.update();

        let grids = stage.grids.iter().map(|grid| (grid_collider(grid), grid.surface)).collect();
        Terrain { pieces, grids, routes: stage.routes.clone(), blocks, broad_phase }
    }

    /// Returns the terrain as it is before the first tick.
    pub fn at_start(&self) -> TerrainView<'_> {
        self.at_tick(0, &[])
    }

    pub(crate) fn at_tick<'a>(&'a self, tick: u32, blocks: &'a [BlockState]) -> TerrainView<'a> {
        TerrainView { terrain: self, tick, blocks, entities: &[], is_rewound: false, meter: None }
    }
}

impl<'a> TerrainView<'a> {
    /// Adds the entities that are terrain.
    pub(crate) fn with(self, entities: &'a [SolidEntity]) -> TerrainView<'a> {
        TerrainView { entities, ..self }
    }

    /// Adds the entities that are terrain, unless the entity with this memory is itself one of them.
    pub(crate) fn as_met_by(self, memory: &[Word], entities: &'a [SolidEntity]) -> TerrainView<'a> {
        if entities.is_empty() || is_terrain(memory) { self } else { self.with(entities) }
    }

    /// Counts every query against a meter.
    pub(crate) fn metered(self, meter: &'a TerrainMeter) -> TerrainView<'a> {
        TerrainView { meter: Some(meter), ..self }
    }

    pub(crate) fn without_entities(self) -> TerrainView<'a> {
        self.with(&[])
    }

    pub(crate) fn has_entities(self) -> bool {
        !self.entities.is_empty()
    }

    /// Returns the stage's own solids, which no body is ever inside. A body can be inside an entity.
    pub fn solids(self) -> Solids<'a> {
        Solids(self.without_entities())
    }

    pub(crate) fn solids_and_solid_entities(self) -> Solids<'a> {
        Solids(self)
    }

    /// Whether a solid lies on the straight line between two points.
    pub(crate) fn has_solid_between(self, from: Vec2, to: Vec2) -> bool {
        /// A ray with no width could slip along the seam between two tiles.
        const RAY_HALF_WIDTH: f32 = 0.25;
        let ray = Shape::rect(Rect::default().expanded(RAY_HALF_WIDTH));
        collision::cast(&ray, from, to - from, &self.solids_and_solid_entities()).is_some()
    }

    pub(crate) fn has_routes(self) -> bool {
        !self.terrain.routes.is_empty() || self.has_entities()
    }

    /// Returns how far whatever follows a route is from its starting position.
    pub fn route_offset(self, route: Option<u16>) -> Vec2 {
        let Some(route) = route else { return Vec2::ZERO };
        match self.terrain.routes.get(usize::from(route)) {
            Some(route) => route.offset(self.tick),
            None => {
                let entity = self.entities.iter().find(|entity| entity.route == route);
                entity.map_or(Vec2::ZERO, |entity| entity.offset(self.is_rewound))
            }
        }
    }

    /// Returns the same terrain, with its moving pieces where they were a tick earlier.
    pub(crate) fn previous_tick(self) -> TerrainView<'a> {
        TerrainView { tick: self.tick.saturating_sub(1), is_rewound: true, ..self }
    }

    /// Returns how far whatever follows a route has moved since the previous tick.
    pub(crate) fn route_motion(self, route: Option<u16>) -> Vec2 {
        self.route_offset(route) - self.previous_tick().route_offset(route)
    }

    /// Returns the damage that a block can still take, which is 0 while the block is broken.
    pub fn block_health(self, block: u16) -> u16 {
        self.blocks.get(usize::from(block)).map_or(u16::MAX, |state| state.health())
    }

    /// Whether a piece or a ledge with this mount is there, which it is unless its block is broken.
    pub fn is_intact(self, mount: Mount) -> bool {
        mount.block.is_none_or(|block| self.block_health(block) > 0)
    }

    pub fn block_bounds(self, block: u16) -> Rect {
        let BlockExtent { bounds, route } = self.terrain.blocks[usize::from(block)];
        bounds.translated(self.route_offset(route))
    }

    /// Calls `visitor` with each part whose bounds intersect `area`, always in the same order. Other
    /// parts may be visited too.
    pub fn visit_parts(self, area: Rect, mut visitor: impl FnMut(TerrainPart)) {
        let mut visitor = |part: TerrainPart| {
            // The stage's moving pieces are free, since being crushed by one takes a long search.
            let is_free = part.mount.route.is_some() && !part.is_entity;
            if is_free || self.meter.is_none_or(TerrainMeter::count_visit) {
                visitor(part);
            }
        };
        self.visit_pieces(area, &mut visitor);
        for &(ref grid, surface) in &self.terrain.grids {
            grid.visit(area, &mut |shape, offset| {
                visitor(TerrainPart {
                    shape,
                    offset,
                    surface,
                    mount: Mount::default(),
                    is_entity: false,
                });
            });
        }
        for entity in self.entities {
            entity.visit(area, self.is_rewound, &mut visitor);
        }
    }

    /// Does the same as [`visit_parts`](Self::visit_parts), but leaves out tiles and entities. A
    /// moving piece is visited if the bounds of its whole route intersect `area`.
    pub(crate) fn visit_pieces(self, area: Rect, mut visitor: impl FnMut(TerrainPart)) {
        self.terrain.broad_phase.query(area, |id| {
            let PieceCollider { ref shape, surface, mount } = self.terrain.pieces[id as usize];
            if self.is_intact(mount) {
                let offset = self.route_offset(mount.route);
                visitor(TerrainPart { shape, offset, surface, mount, is_entity: false });
            }
        });
    }
}

impl Collider for Solids<'_> {
    fn bounds(&self) -> Rect {
        Rect { min: Vec2::MIN, max: Vec2::MAX }
    }

    fn visit(&self, area: Rect, visitor: &mut impl FnMut(&Shape, Vec2)) {
        self.0.visit_parts(area, |part| {
            if part.is_solid() {
                visitor(part.shape, part.offset);
            }
        });
    }
}

impl Collider for TerrainView<'_> {
    fn bounds(&self) -> Rect {
        self.solids().bounds()
    }

    fn visit(&self, area: Rect, visitor: &mut impl FnMut(&Shape, Vec2)) {
        self.visit_parts(area, |part| visitor(part.shape, part.offset));
    }
}

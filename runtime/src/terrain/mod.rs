//! The stage, ready for collision.

mod blocks;

use glam::Vec2;

use crate::Rect;
use crate::collision::{self, Collider, Grid, ProxyKind, Shape, SweepAndPrune};
use crate::stage::{Mount, Route, Stage, Surface};

pub(crate) use blocks::{BlockState, mend_blocks};

/// A surface is a floor if its normal points this much upward: 50 degrees of slope.
pub const MIN_FLOOR_NORMAL_Y: f32 = 0.64;

/// In pixels: about four small pieces high.
const BAND: f32 = 128.0;

/// It never changes. A piece that moves is filed under all that it can ever cover, and a broken one
/// is left out as it is found, so any number of worlds can share it.
#[derive(Debug)]
pub struct Terrain {
    pieces: Vec<(Shape, Surface, Mount)>,
    grids: Vec<(Grid, Surface)>,
    routes: Vec<Route>,
    /// Those of each block's pieces, unmoved, and its route.
    block_bounds: Vec<(Rect, Option<u16>)>,
    broad_phase: SweepAndPrune,
}

/// The terrain on one tick of one world.
#[derive(Clone, Copy)]
pub struct TerrainView<'a> {
    terrain: &'a Terrain,
    tick: u32,
    /// A block that is not listed is whole.
    blocks: &'a [BlockState],
}

/// A convex part of the ground.
#[derive(Clone, Copy)]
pub struct TerrainPart<'a> {
    pub shape: &'a Shape,
    /// How far the shape is moved.
    pub offset: Vec2,
    pub surface: Surface,
    pub mount: Mount,
}

/// The ground without its platforms, as a [`Collider`].
#[derive(Clone, Copy)]
pub struct Solids<'a>(TerrainView<'a>);

impl Terrain {
    pub fn new(stage: &Stage) -> Terrain {
        let zone = stage.blast_zone;
        let mut broad_phase = SweepAndPrune::new(zone.min.y..zone.max.y, BAND);
        let mut block_bounds = vec![(Rect::EMPTY, None); stage.blocks.len()];
        let mut pieces = Vec::new();
        for (id, piece) in (0..).zip(&stage.pieces) {
            let (shape, Mount { route, block }) = (Shape::new(&piece.corners, 0.0), piece.mount);
            let travel = route.map_or(Rect::default(), |r| stage.routes[usize::from(r)].bounds());
            let covered =
                shape.bounds().translated(travel.min).union(shape.bounds().translated(travel.max));
            broad_phase.set_proxy(id, covered, ProxyKind::Passive);
            if let Some(bounds) = block.map(|block| &mut block_bounds[usize::from(block)]) {
                *bounds = (bounds.0.union(shape.bounds()), route);
            }
            pieces.push((shape, piece.surface, piece.mount));
        }
        broad_phase.update();

        let grids = stage.grids.iter().map(|grid| {
            let shapes = |tile: &Vec<Vec<Vec2>>| tile.iter().map(|c| Shape::new(c, 0.0)).collect();
            let tiles = grid.tiles.iter().map(shapes).collect();
            let cells = grid.cells.clone();
            (Grid::new(grid.origin, grid.cell, grid.columns, cells, tiles), grid.surface)
        });
        let (grids, routes) = (grids.collect(), stage.routes.clone());
        Terrain { pieces, grids, routes, block_bounds, broad_phase }
    }

    /// As it is before the first tick.
    pub fn at_start(&self) -> TerrainView<'_> {
        self.at_tick(0, &[])
    }

    pub(crate) fn at_tick<'a>(&'a self, tick: u32, blocks: &'a [BlockState]) -> TerrainView<'a> {
        TerrainView { terrain: self, tick, blocks }
    }
}

impl<'a> TerrainView<'a> {
    pub fn solids(self) -> Solids<'a> {
        Solids(self)
    }

    /// Whether a solid lies on the straight line between two points.
    pub(crate) fn blocks_line(self, from: Vec2, to: Vec2) -> bool {
        // A ray with no width could slip along the seam of two tiles.
        let ray = Shape::rect(Rect::default().expanded(0.25));
        collision::cast(&ray, from, to - from, &self.solids()).is_some()
    }

    pub(crate) fn has_routes(self) -> bool {
        !self.terrain.routes.is_empty()
    }

    /// How far whatever follows a route is from where the stage has it.
    pub fn route_offset(self, route: Option<u16>) -> Vec2 {
        route.map_or(Vec2::ZERO, |route| self.terrain.routes[usize::from(route)].offset(self.tick))
    }

    /// The same terrain, with what moves where it was on the tick before.
    pub(crate) fn before(self) -> TerrainView<'a> {
        TerrainView { tick: self.tick.saturating_sub(1), ..self }
    }

    /// How far whatever follows a route has gone since the tick before.
    pub(crate) fn travel(self, route: Option<u16>) -> Vec2 {
        self.route_offset(route) - self.before().route_offset(route)
    }

    /// The damage that a block can still take, which is 0 while it is broken.
    pub fn block_health(self, block: u16) -> u16 {
        self.blocks.get(usize::from(block)).map_or(u16::MAX, |state| state.health())
    }

    pub fn is_intact(self, mount: Mount) -> bool {
        mount.block.is_none_or(|block| self.block_health(block) > 0)
    }

    pub fn block_bounds(self, block: u16) -> Rect {
        let (bounds, route) = self.terrain.block_bounds[usize::from(block)];
        bounds.translated(self.route_offset(route))
    }

    /// Gives at least each part whose bounds meet `area`, always in the same order.
    pub fn visit_parts(self, area: Rect, mut each: impl FnMut(TerrainPart)) {
        self.pieces(area, &mut each);
        for &(ref grid, surface) in &self.terrain.grids {
            let mount = Mount::default();
            grid.visit(area, &mut |shape, offset| {
                each(TerrainPart { shape, offset, surface, mount })
            });
        }
    }

    /// The same without the tiles. One that moves is given if any of its route meets `area`.
    pub(crate) fn pieces(self, area: Rect, mut each: impl FnMut(TerrainPart)) {
        self.terrain.broad_phase.query(area, |id| {
            let (ref shape, surface, mount) = self.terrain.pieces[id as usize];
            if self.is_intact(mount) {
                each(TerrainPart { shape, offset: self.route_offset(mount.route), surface, mount });
            }
        });
    }
}

impl Collider for Solids<'_> {
    fn bounds(&self) -> Rect {
        Rect { min: Vec2::MIN, max: Vec2::MAX }
    }

    fn visit(&self, area: Rect, each: &mut impl FnMut(&Shape, Vec2)) {
        self.0.visit_parts(area, |part| {
            if part.surface == Surface::Solid {
                each(part.shape, part.offset);
            }
        });
    }
}

/// Solids and platforms alike.
impl Collider for TerrainView<'_> {
    fn bounds(&self) -> Rect {
        self.solids().bounds()
    }

    fn visit(&self, area: Rect, each: &mut impl FnMut(&Shape, Vec2)) {
        self.visit_parts(area, |part| each(part.shape, part.offset));
    }
}

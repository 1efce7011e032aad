//! A distance field over a level: how far each place is from the goal, for a fighter who has to
//! jump to get higher.
//!
//! Positions are the stage's, in pixels with `y` up.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{IVec2, Vec2, ivec2, vec2};
use passframe_runtime::collision::Shape;
use passframe_runtime::stage::{Route, Surface};
use passframe_runtime::terrain::{Terrain, TerrainPart};
use passframe_runtime::{Rect, Stage};

/// The most cells in the grid, and along one side of it. A larger level has larger cells.
const MAX_CELLS: f32 = 1e6;
const MAX_CELLS_PER_SIDE: i32 = 8000;
/// The smallest side of a cell, in pixels.
const MIN_CELL_SIZE: f32 = 8.0;

/// Pixels above or beside a floor that a fighter can jump to.
const JUMP_RANGE: f32 = 150.0;
/// A box a little smaller than a fighter, so that any gap which a fighter fits has a cell in it.
const BODY: Rect = Rect { min: vec2(-5.0, 0.5), max: vec2(5.0, 29.0) };
/// A spring counts as a column of this many floors, [`SPRING_FLOOR_SPACING`] pixels apart, which
/// lets a fighter get twice as high as it jumps.
const SPRING_FLOORS: u32 = 19;
const SPRING_FLOOR_SPACING: f32 = 8.0;
/// A moving floor's route is sampled this many times, [`ROUTE_SAMPLE_TICKS`] apart.
const ROUTE_SAMPLES: u32 = 600;
const ROUTE_SAMPLE_TICKS: u32 = 4;

/// The cost of entering a cell by walking or falling.
const WALK_COST: u32 = 1;
/// The cost of entering a cell in the air, within a jump of a floor and beyond one.
const JUMP_COST: u32 = 2;
const OUT_OF_RANGE_COST: u32 = 8;
/// The cost of entering a cell by breaking a block.
const BLOCK_COST: u32 = 6;

/// The distance of a cell that a search has not reached.
const UNREACHED: u32 = u32::MAX;

/// What a fighter with its feet in a cell would overlap.
#[derive(Clone, Copy, PartialEq)]
enum Occupancy {
    Open,
    /// A breakable block.
    Block,
    Solid,
}

/// The layout of a grid of square cells over a stage's blast zone.
struct Grid {
    /// The position of cell (0, 0).
    origin: Vec2,
    /// The side of a cell, in pixels.
    cell_size: f32,
    /// The numbers of columns and rows.
    size: IVec2,
}

impl Grid {
    fn covering(area: Rect) -> Grid {
        let cell_size = (area.size().element_product() / MAX_CELLS)
            .sqrt()
            .max(area.size().max_element() / MAX_CELLS_PER_SIDE as f32)
            .max(MIN_CELL_SIZE);
        let size = (area.size() / cell_size).ceil().as_ivec2();
        let size = size.clamp(IVec2::ONE, IVec2::splat(MAX_CELLS_PER_SIDE));
        Grid { origin: area.min, cell_size, size }
    }

    fn cell_count(&self) -> usize {
        self.size.element_product() as usize
    }

    /// Returns the cell nearest to a point, which may be outside the grid.
    fn cell_at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.cell_size).round().as_ivec2()
    }

    /// Returns the cell inside the grid that is nearest to a point.
    fn clamped_cell_at(&self, point: Vec2) -> IVec2 {
        self.cell_at(point).clamp(IVec2::ZERO, self.size - 1)
    }

    fn position(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.cell_size
    }

    /// Returns a cell's index in row order, or `None` if the cell is outside the grid.
    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

/// A stage's terrain, rasterised on to a grid.
struct OccupancyMap<'a> {
    grid: &'a Grid,
    cells: Vec<Occupancy>,
    /// The cells that a fighter can stand in. Some may be outside the grid, or listed twice.
    floors: Vec<IVec2>,
}

impl<'a> OccupancyMap<'a> {
    fn new(grid: &'a Grid, stage: &Stage) -> OccupancyMap<'a> {
        let cells = vec![Occupancy::Open; grid.cell_count()];
        let mut map = OccupancyMap { grid, cells, floors: Vec::new() };
        let body = Shape::rect(BODY);
        let terrain = Terrain::new(stage);
        terrain.at_start().visit_parts(stage.blast_zone, |part| map.add_part(stage, part, &body));
        map
    }

    /// Marks the cells that a part of the terrain fills, and those on top of it. A moving part
    /// fills no cells, and is a floor all along its route.
    fn add_part(&mut self, stage: &Stage, part: TerrainPart, body: &Shape) {
        let grid = self.grid;
        let route = part.mount.route.map(|index| &stage.routes[usize::from(index)]);
        let is_obstacle = route.is_none() && part.surface == Surface::Solid;
        let occupancy =
            if part.mount.block.is_some() { Occupancy::Block } else { Occupancy::Solid };
        let touches_part = |feet: Vec2| body.contact(feet, part.shape).is_some();

        let bounds = part.shape.bounds().translated(part.offset);
        let first = grid.clamped_cell_at(bounds.min - BODY.max);
        let last = grid.clamped_cell_at(bounds.max - BODY.min + grid.cell_size);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let cell = ivec2(x, y);
                let feet = grid.position(cell) - part.offset;
                if touches_part(feet) {
                    if is_obstacle {
                        self.fill(cell, occupancy);
                    }
                } else if touches_part(feet - Vec2::Y * grid.cell_size)
                    && feet.y + part.offset.y >= bounds.min.y
                {
                    // A body one cell lower would touch the part, and these feet are not below it.
                    self.add_floor(cell, route);
                }
            }
        }
    }

    /// Marks a cell as filled. A solid cell stays solid, even if a block overlaps it.
    fn fill(&mut self, cell: IVec2, occupancy: Occupancy) {
        if let Some(index) = self.passable_index(cell) {
            self.cells[index] = occupancy;
        }
    }

    fn add_floor(&mut self, cell: IVec2, route: Option<&Route>) {
        if let Some(route) = route {
            for sample in 0..ROUTE_SAMPLES {
                let offset = route.offset(sample * ROUTE_SAMPLE_TICKS);
                self.floors.push(cell + (offset / self.grid.cell_size).as_ivec2());
            }
        }
        self.floors.push(cell);
    }

    fn add_spring(&mut self, position: Vec2) {
        for step in 1..=SPRING_FLOORS {
            let lift = Vec2::Y * SPRING_FLOOR_SPACING * step as f32;
            self.floors.push(self.grid.cell_at(position + lift));
        }
    }

    /// Returns a cell's index, unless the cell is solid or outside the grid.
    fn passable_index(&self, cell: IVec2) -> Option<usize> {
        self.grid.index(cell).filter(|&index| self.cells[index] != Occupancy::Solid)
    }

    /// Finds how many cells each cell is from a floor, by a breadth-first search that goes only up
    /// and across.
    fn jump_distances(&self) -> Vec<u32> {
        const STEPS: [IVec2; 5] =
            [ivec2(-1, 0), ivec2(1, 0), ivec2(0, 1), ivec2(-1, 1), ivec2(1, 1)];
        let mut distances = vec![UNREACHED; self.cells.len()];
        let mut queue: VecDeque<_> = self.floors.iter().map(|&cell| (cell, 0)).collect();
        while let Some((cell, distance)) = queue.pop_front() {
            if let Some(index) = self.passable_index(cell)
                && distances[index] == UNREACHED
            {
                distances[index] = distance;
                queue.extend(STEPS.map(|step| (cell + step, distance + 1)));
            }
        }
        distances
    }

    /// Finds the cost of getting from each cell to `goal`, by Dijkstra's algorithm from the goal
    /// backward.
    fn costs_to(&self, goal: IVec2) -> Vec<u32> {
        let jump_distances = self.jump_distances();
        let mut costs = vec![UNREACHED; self.cells.len()];
        // Cells are queued as arrays, since vectors have no order.
        let mut queue = BinaryHeap::from([Reverse((0, goal.to_array()))]);
        while let Some(Reverse((cost, cell))) = queue.pop() {
            let cell = IVec2::from(cell);
            let Some(index) = self.passable_index(cell) else { continue };
            if costs[index] != UNREACHED {
                continue;
            }
            costs[index] = cost;
            for step in [IVec2::X, IVec2::NEG_X, IVec2::NEG_Y, IVec2::Y] {
                if let Some(step_cost) = self.entry_cost(index, jump_distances[index], step) {
                    queue.push(Reverse((cost + step_cost, (cell - step).to_array())));
                }
            }
        }
        costs
    }

    /// Returns the cost of entering a cell by `step`, or `None` if that would rise higher than a
    /// jump.
    fn entry_cost(&self, index: usize, jump_distance: u32, step: IVec2) -> Option<u32> {
        let is_in_jump_range = jump_distance as f32 * self.grid.cell_size <= JUMP_RANGE;
        if step.y > 0 && !is_in_jump_range {
            None
        } else if self.cells[index] == Occupancy::Block {
            Some(BLOCK_COST)
        } else if step.y < 0 || jump_distance <= 1 {
            // The fighter is falling, or is within a cell of a floor.
            Some(WALK_COST)
        } else if is_in_jump_range {
            Some(JUMP_COST)
        } else {
            Some(OUT_OF_RANGE_COST)
        }
    }
}

/// The cost of the way to a level's goal, from each cell of a grid.
pub(super) struct DistanceField {
    grid: Grid,
    /// Each cell's cost in cells of walking, or [`UNREACHED`] if there is no way from it.
    costs: Vec<u32>,
}

impl DistanceField {
    /// Builds the field. `springs` are the positions that throw a fighter twice as high as it
    /// jumps.
    pub(super) fn new(stage: &Stage, goal: Vec2, springs: &[Vec2]) -> DistanceField {
        let grid = Grid::covering(stage.blast_zone);
        let mut map = OccupancyMap::new(&grid, stage);
        for &spring in springs {
            map.add_spring(spring);
        }
        // The goal stands on a floor, so the search starts a cell above it.
        let costs = map.costs_to(grid.cell_at(goal + Vec2::Y * grid.cell_size));
        DistanceField { grid, costs }
    }

    /// Returns the distance from `feet` to the goal, in pixels of walking, if there is a way.
    pub(super) fn distance(&self, feet: Vec2) -> Option<f32> {
        // Rounding can put the feet in a solid cell, so these cells near them are tried in order.
        const OFFSETS: [(i32, i32); 9] =
            [(0, 1), (0, 0), (-1, 1), (1, 1), (0, 2), (-2, 1), (2, 1), (0, -1), (0, 6)];
        let cell = self.grid.cell_at(feet);
        let cost = OFFSETS
            .into_iter()
            .filter_map(|offset| self.grid.index(cell + IVec2::from(offset)))
            .map(|index| self.costs[index])
            .find(|&cost| cost != UNREACHED)?;
        Some(cost as f32 * self.grid.cell_size)
    }
}

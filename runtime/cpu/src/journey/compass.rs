//! How far each place in a level is from its end, for someone who has to jump to get higher.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use glam::{IVec2, Vec2, ivec2, vec2};
use passframe_runtime::collision::Shape;
use passframe_runtime::stage::Surface;
use passframe_runtime::terrain::Terrain;
use passframe_runtime::{Rect, Stage};

/// Cells at most. In a larger level each is larger.
const CELLS: f32 = 1e6;
/// Pixels above or beside a floor that a fighter can jump to.
const JUMP: f32 = 150.0;
/// A little less than a fighter, so that a gap which it fits has a cell in it.
const BODY: Rect = Rect { min: vec2(-5.0, 0.5), max: vec2(5.0, 29.0) };
/// What going through a cell costs, in cells of walking.
const IN_AIR: u32 = 2;
const OUT_OF_REACH: u32 = 8;
const IN_BLOCK: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Open,
    Block,
    Solid,
}

pub(super) struct Compass {
    origin: Vec2,
    cell: f32,
    size: IVec2,
    distances: Vec<u32>,
}

impl Compass {
    /// `springs` are places that throw a fighter twice as high as it jumps.
    pub(super) fn new(stage: &Stage, goal: Vec2, springs: &[Vec2]) -> Compass {
        let cell = (stage.blast_zone.size().element_product() / CELLS)
            .sqrt()
            .max(stage.blast_zone.size().max_element() / 8000.0)
            .max(8.0);
        let size = (stage.blast_zone.size() / cell)
            .ceil()
            .as_ivec2()
            .clamp(IVec2::ONE, IVec2::splat(8000));
        let mut compass =
            Compass { origin: stage.blast_zone.min, cell, size, distances: Vec::new() };
        let (cells, floors) = compass.survey(stage);
        let lifted = springs
            .iter()
            .flat_map(|&spring| (1..20).map(move |step| spring + Vec2::Y * 8.0 * step as f32));
        let heights = compass
            .heights(&cells, floors.into_iter().chain(lifted.map(|place| compass.at(place))));
        compass.flood(&cells, &heights, goal);
        compass
    }

    fn at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.cell).round().as_ivec2()
    }

    fn index(&self, at: IVec2) -> Option<usize> {
        (at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all())
            .then(|| (at.y * self.size.x + at.x) as usize)
    }

    /// What is in each cell, and the cells that can be stood in. One that moves can be, all along its route.
    fn survey(&self, stage: &Stage) -> (Vec<Cell>, Vec<IVec2>) {
        let (terrain, body) = (Terrain::new(stage), Shape::rect(BODY));
        let (mut cells, mut floors) =
            (vec![Cell::Open; self.size.element_product() as usize], Vec::new());
        terrain.at_start().visit_parts(stage.blast_zone, |part| {
            let route = part.mount.route.map(|route| &stage.routes[usize::from(route)]);
            let Rect { min, max } = part.shape.bounds().translated(part.offset);
            let [low, high] = [min - BODY.max, max - BODY.min + self.cell]
                .map(|corner| self.at(corner).clamp(IVec2::ZERO, self.size - 1));
            for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| ivec2(x, y))) {
                let (feet, index) = (
                    self.origin + at.as_vec2() * self.cell - part.offset,
                    (at.y * self.size.x + at.x) as usize,
                );
                let meets = |feet: Vec2| body.contact(feet, part.shape).is_some();
                if !meets(feet)
                    && meets(feet - Vec2::Y * self.cell)
                    && feet.y + part.offset.y >= min.y
                {
                    let offsets = route
                        .into_iter()
                        .flat_map(|route| (0..600).map(|step| route.offset(step * 4)));
                    floors.extend(
                        offsets.map(|offset| at + (offset / self.cell).as_ivec2()).chain([at]),
                    );
                } else if meets(feet)
                    && route.is_none()
                    && part.surface == Surface::Solid
                    && cells[index] != Cell::Solid
                {
                    cells[index] =
                        if part.mount.block.is_some() { Cell::Block } else { Cell::Solid };
                }
            }
        });
        (cells, floors)
    }

    /// For each cell, how many it is from a floor, going only up and across.
    fn heights(&self, cells: &[Cell], floors: impl Iterator<Item = IVec2>) -> Vec<u32> {
        let (mut heights, mut queue) =
            (vec![u32::MAX; cells.len()], VecDeque::from_iter(floors.map(|at| (at, 0))));
        while let Some((at, height)) = queue.pop_front() {
            if let Some(index) = self
                .index(at)
                .filter(|&index| cells[index] != Cell::Solid && heights[index] == u32::MAX)
            {
                heights[index] = height;
                queue.extend(
                    [(-1, 0), (1, 0), (0, 1), (-1, 1), (1, 1)]
                        .map(|step| (at + IVec2::from(step), height + 1)),
                );
            }
        }
        heights
    }

    fn flood(&mut self, cells: &[Cell], heights: &[u32], goal: Vec2) {
        self.distances = vec![u32::MAX; cells.len()];
        let mut queue =
            BinaryHeap::from([Reverse((0, self.at(goal + Vec2::Y * self.cell).to_array()))]);
        while let Some(Reverse((distance, at))) = queue.pop() {
            let Some(index) = self
                .index(at.into())
                .filter(|&index| cells[index] != Cell::Solid && self.distances[index] == u32::MAX)
            else {
                continue;
            };
            self.distances[index] = distance;
            let is_in_reach = heights[index] as f32 * self.cell <= JUMP;
            // Each step is one that leads here.
            for step in [IVec2::X, IVec2::NEG_X, IVec2::NEG_Y, IVec2::Y]
                .into_iter()
                .filter(|step| is_in_reach || step.y <= 0)
            {
                let cost = match () {
                    () if cells[index] == Cell::Block => IN_BLOCK,
                    () if step.y < 0 || heights[index] <= 1 => 1,
                    () if is_in_reach => IN_AIR,
                    () => OUT_OF_REACH,
                };
                queue.push(Reverse((distance + cost, (IVec2::from(at) - step).to_array())));
            }
        }
    }

    /// In pixels of walking, from the nearest cell that has a way.
    pub(super) fn distance(&self, feet: Vec2) -> Option<f32> {
        let near = [(0, 1), (0, 0), (-1, 1), (1, 1), (0, 2), (-2, 1), (2, 1), (0, -1), (0, 6)]
            .map(|step| self.index(self.at(feet) + IVec2::from(step)));
        near.into_iter()
            .flatten()
            .map(|index| self.distances[index])
            .find(|&distance| distance != u32::MAX)
            .map(|distance| distance as f32 * self.cell)
    }
}

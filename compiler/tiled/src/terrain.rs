//! Building a stage's terrain: solids, platforms and blocks, and the routes that they move along.
//!
//! A *block* is a solid that attacks can break. Positions are in pixels, with `y` up.

use glam::{IVec2, Vec2};
use passframe_runtime::stage::{Block, Mount, Piece, Route, RouteLeg, Surface, TileGrid};
use passframe_runtime::{Rect, Stage};

use crate::geometry::Contour;
use crate::item::{MapItem, MapItems, TileLayer};
use crate::problem::{Problems, quoted};
use crate::role::Role;
use crate::settings::Settings;
use crate::{convex, limits};

/// The greatest health of a block, and the longest time in ticks, that the simulation can count.
const MAX_COUNT: f32 = i16::MAX as f32;
/// A block's `health` if it sets none.
const DEFAULT_HEALTH: f32 = 10.0;
/// The `speed` along a path if none is set, and the least that can be, in pixels a tick.
const DEFAULT_SPEED: f32 = 1.0;
const MIN_SPEED: f32 = 0.01;
/// The `wait` at each point of an open path if none is set, in ticks. A closed path has no wait.
const DEFAULT_WAIT: f32 = 30.0;

/// The terrain of one object or one kind of tile, ready to be placed any number of times.
struct Prefab {
    /// The corners of each convex piece.
    polygons: Vec<Vec<Vec2>>,
    surface: Surface,
    /// An index into the stage's routes.
    route: Option<u16>,
    block: Option<Block>,
}

impl Prefab {
    /// Whether the prefab neither moves nor breaks, so that its tiles can go in a grid.
    fn is_static(&self) -> bool {
        self.route.is_none() && self.block.is_none()
    }
}

struct Builder<'a> {
    items: &'a MapItems,
    stage: Stage,
    /// The number of polygons in all the prefabs so far.
    polygon_count: usize,
    /// The number of cells in all the grids so far.
    cell_count: usize,
}

/// Builds a stage that has a map's terrain and nothing else.
pub(crate) fn build(items: &MapItems, problems: &mut Problems) -> Stage {
    let stage = Stage::empty(Rect::default());
    let mut builder = Builder { items, stage, polygon_count: 0, cell_count: 0 };
    for object in items.objects.iter().filter(|object| object.role.is_terrain()) {
        if let Err(message) = builder.add_object(object) {
            problems.error(&object.location, message);
        }
        if problems.is_full() || builder.polygon_count > limits::PIECES {
            return builder.stage;
        }
    }
    for layer in &items.tile_layers {
        let prefabs = builder.tile_prefabs(layer, problems);
        if let Err(message) = builder.add_tile_layer(layer, &prefabs) {
            problems.error(&layer.location, message);
        }
    }
    let stage = builder.stage;
    if stage.pieces.is_empty() && stage.grids.is_empty() && !problems.has_errors() {
        let message = "there is nothing to stand on; give an object or a layer the class `solid`";
        problems.error("", message);
    }
    stage
}

fn too_many_pieces() -> String {
    format!("a stage can have at most {} convex pieces, not counting plain tiles", limits::PIECES)
}

impl Builder<'_> {
    fn add_object(&mut self, object: &MapItem) -> Result<(), String> {
        let prefab = self.make_prefab(object)?;
        self.add_pieces(&prefab, Vec2::ZERO)
    }

    fn make_prefab(&mut self, item: &MapItem) -> Result<Prefab, String> {
        let mut polygons = Vec::new();
        for contour in &item.contours {
            let pieces = convex::decompose(contour)?;
            self.polygon_count += pieces.len();
            if self.polygon_count > limits::PIECES {
                return Err(too_many_pieces());
            }
            polygons.extend(pieces);
        }
        let block = if item.role == Role::Block { Some(read_block(&item.settings)?) } else { None };
        let surface = if item.role == Role::Platform { Surface::Platform } else { Surface::Solid };
        let route = self.add_route(&item.settings)?;
        Ok(Prefab { polygons, surface, route, block })
    }

    /// Makes a prefab for each of a layer's kinds of tile. One that is scenery, or has an error,
    /// has none.
    fn tile_prefabs(&mut self, layer: &TileLayer, problems: &mut Problems) -> Vec<Option<Prefab>> {
        let mut prefabs = Vec::new();
        for kind in &layer.kinds {
            if kind.role.is_terrain() && !problems.is_full() {
                prefabs.push(problems.ok_or_report(&kind.location, self.make_prefab(kind)));
            } else {
                prefabs.push(None);
            }
        }
        prefabs
    }

    /// Returns the index of the route that an item's `path` setting gives, if it has one. Items
    /// that move alike share a route.
    fn add_route(&mut self, settings: &Settings) -> Result<Option<u16>, String> {
        let Some(key) = settings.text("path") else { return Ok(None) };
        let Some(path) = self.items.paths.get(key) else {
            return Err(format!(
                "its `path` is {}, and no object has that name or id",
                quoted(key)
            ));
        };
        let route = make_route(path, settings)?;
        let routes = &mut self.stage.routes;
        if let Some(index) = routes.iter().position(|existing| *existing == route) {
            return Ok(Some(index as u16));
        }
        let index = routes.len();
        if index == limits::ROUTES {
            return Err(format!("a stage can have at most {index} different ways of moving"));
        }
        routes.push(route);
        Ok(Some(index as u16))
    }

    /// Places a prefab as separate pieces, moved by `offset`.
    fn add_pieces(&mut self, prefab: &Prefab, offset: Vec2) -> Result<(), String> {
        if self.stage.pieces.len() + prefab.polygons.len() > limits::PIECES {
            return Err(too_many_pieces());
        }
        // A mount ties pieces to the route that they move along, and to the block that they break
        // with.
        let mut mount = Mount { route: prefab.route, block: None };
        if let Some(block) = prefab.block {
            mount.block = Some(self.stage.blocks.len() as u16);
            self.stage.blocks.push(block);
        }
        for polygon in &prefab.polygons {
            let corners = polygon.iter().map(|&corner| corner + offset).collect();
            self.stage.pieces.push(Piece { corners, surface: prefab.surface, mount });
        }
        Ok(())
    }

    /// Places a layer's tiles. Those that move or break become pieces, and the rest a grid for each
    /// surface.
    fn add_tile_layer(
        &mut self,
        layer: &TileLayer,
        prefabs: &[Option<Prefab>],
    ) -> Result<(), String> {
        for &(cell, kind) in &layer.cells {
            if let Some(prefab) = &prefabs[kind]
                && !prefab.is_static()
            {
                self.add_pieces(prefab, layer.corner_of(cell))?;
            }
        }
        self.add_grid(layer, prefabs, Surface::Solid)?;
        self.add_grid(layer, prefabs, Surface::Platform)
    }

    /// Adds the least grid that holds a layer's static tiles of one surface, if it has any.
    fn add_grid(
        &mut self,
        layer: &TileLayer,
        prefabs: &[Option<Prefab>],
        surface: Surface,
    ) -> Result<(), String> {
        let grid_prefab = |kind: usize| {
            prefabs[kind].as_ref().filter(|prefab| prefab.is_static() && prefab.surface == surface)
        };
        let filled = layer.cells.iter().copied().filter(|&(_, kind)| grid_prefab(kind).is_some());
        let positions = filled.clone().map(|(cell, _)| cell);
        let Some(min) = positions.clone().reduce(IVec2::min) else { return Ok(()) };
        let max = positions.fold(min, IVec2::max);

        let size = max - min + 1;
        let columns = size.x as usize;
        let cell_count = columns * size.y as usize;
        self.cell_count += cell_count;
        if self.cell_count > limits::GRID_CELLS {
            return Err(format!("its tiles are spread over more than {} cells", limits::CELLS));
        }
        // A grid's cell holds 0 for no tile, or else the tile's index plus 1.
        let mut cells = vec![0; cell_count];
        for (cell, kind) in filled {
            let offset = cell - min;
            cells[offset.y as usize * columns + offset.x as usize] = kind as u16 + 1;
        }
        let tiles = (0..prefabs.len())
            .map(|kind| grid_prefab(kind).map(|prefab| prefab.polygons.clone()).unwrap_or_default())
            .collect();
        let origin = layer.corner_of(min);
        self.stage.grids.push(TileGrid {
            surface,
            origin,
            cell: layer.cell_size,
            columns,
            cells,
            tiles,
        });
        Ok(())
    }
}

fn read_block(settings: &Settings) -> Result<Block, String> {
    Ok(Block {
        health: settings.number("health", DEFAULT_HEALTH, 1.0..=MAX_COUNT)?.ceil() as u16,
        // A block whose `returns_after` is 0 stays broken.
        returns_after: settings.number("returns_after", 0.0, 0.0..=MAX_COUNT)?.ceil() as u16,
    })
}

/// Makes the route along a path, at the `speed` and with the `wait` at each point that `settings`
/// give.
fn make_route(path: &Contour, settings: &Settings) -> Result<Route, String> {
    let speed = settings.number("speed", DEFAULT_SPEED, MIN_SPEED..=limits::SPEED)?;
    let default_wait = if path.is_closed { 0.0 } else { DEFAULT_WAIT };
    let wait = settings.number("wait", default_wait, 0.0..=MAX_COUNT)?;

    let mut legs = Vec::new();
    for segment in round_trip(path)?.windows(2) {
        let from = segment[0];
        let to = segment[1];
        let ticks = (from.distance(to) / speed).ceil();
        if ticks > MAX_COUNT {
            return Err(format!(
                "at that `speed`, a side of its path takes over {MAX_COUNT} ticks"
            ));
        }
        if wait > 0.0 {
            // A wait is a leg that goes nowhere.
            legs.push(RouteLeg { to: from, ticks: wait.ceil() as u16 });
        }
        legs.push(RouteLeg { to, ticks: ticks as u16 });
    }
    // Terrain starts and stops gently, unless it goes round a closed path without waiting.
    Ok(Route { legs, eased: !path.is_closed || wait > 0.0 })
}

/// Lists the points of one lap, measured from the path's first point. A lap goes round a closed
/// path, and out and back along an open one.
fn round_trip(path: &Contour) -> Result<Vec<Vec2>, String> {
    let mut points: Vec<Vec2> = path.points.iter().map(|&point| point - path.points[0]).collect();
    points.dedup();
    if !(2..=limits::CORNERS).contains(&points.len()) {
        return Err(format!("its path needs from 2 to {} points", limits::CORNERS));
    }
    if path.is_closed {
        points.push(Vec2::ZERO);
    } else {
        let way_back = points.clone().into_iter().rev().skip(1);
        points.extend(way_back);
    }
    points.dedup();
    Ok(points)
}

//! Solids, platforms and blocks, and the paths that they follow.

use glam::{IVec2, Vec2};
use passframe_runtime::stage::{Block, Mount, Piece, Route, RouteLeg, Surface, TileGrid};
use passframe_runtime::{Rect, Stage};

use crate::gather::{Thing, Things, Tiles};
use crate::problem::{Problems, quoted};
use crate::role::Role;
use crate::settings::Settings;
use crate::{limits, outline};

/// The most that the world can count, for a block's health and for times in ticks.
const MOST: f32 = i16::MAX as f32;

/// A thing, ready to be placed any number of times.
struct Stamp {
    outlines: Vec<Vec<Vec2>>,
    surface: Surface,
    route: Option<u16>,
    block: Option<Block>,
}

struct Builder<'a> {
    things: &'a Things,
    stage: Stage,
    /// Outlines that have been made, and cells of grids.
    outlines: usize,
    cells: usize,
}

pub(crate) fn build(things: &Things, problems: &mut Problems) -> Stage {
    let mut builder =
        Builder { things, stage: Stage::empty(Rect::default()), outlines: 0, cells: 0 };
    for thing in things.objects.iter().filter(|thing| thing.role.is_terrain()) {
        let placed = builder.stamp(thing).and_then(|stamp| builder.place(&stamp, Vec2::ZERO));
        problems.note(&thing.place, placed);
        if problems.is_full() || builder.outlines > limits::PIECES {
            return builder.stage;
        }
    }
    for tiles in &things.tiles {
        let stamps =
            tiles.kinds.iter().map(|kind| match kind.role.is_terrain() && !problems.is_full() {
                true => problems.note(&kind.place, builder.stamp(kind)),
                false => None,
            });
        let stamps: Vec<_> = stamps.collect();
        problems.note(&tiles.place, builder.lay(tiles, &stamps));
    }
    if builder.stage.pieces.is_empty() && builder.stage.grids.is_empty() && !problems.has_errors() {
        problems
            .error("", "there is nothing to stand on; give an object or a layer the class `solid`");
    }
    builder.stage
}

fn too_many_pieces() -> String {
    format!("a stage can have at most {} convex pieces, not counting plain tiles", limits::PIECES)
}

impl Builder<'_> {
    fn stamp(&mut self, Thing { role, figures, settings, .. }: &Thing) -> Result<Stamp, String> {
        let mut outlines = Vec::new();
        for figure in figures {
            let pieces = outline::split(figure)?;
            self.outlines += pieces.len();
            if self.outlines > limits::PIECES {
                return Err(too_many_pieces());
            }
            outlines.extend(pieces);
        }
        let block = match role {
            Role::Block => Some(Block {
                health: settings.number("health", 10.0, 1.0, MOST)?.ceil() as u16,
                returns_after: settings.number("returns_after", 0.0, 0.0, MOST)?.ceil() as u16,
            }),
            _ => None,
        };
        let surface = if *role == Role::Platform { Surface::Platform } else { Surface::Solid };
        Ok(Stamp { outlines, surface, block, route: self.route(settings)? })
    }

    fn route(&mut self, settings: &Settings) -> Result<Option<u16>, String> {
        let Some(key) = settings.text("path") else { return Ok(None) };
        let path = self.things.named.get(key).ok_or_else(|| {
            format!("its `path` is {}, and no object has that name or id", quoted(key))
        })?;
        let speed = settings.number("speed", 1.0, 0.01, limits::SPEED)?;
        let wait = settings.number("wait", if path.closed { 0.0 } else { 30.0 }, 0.0, MOST)?;

        let mut stops: Vec<_> = path.points.iter().map(|&point| point - path.points[0]).collect();
        stops.dedup();
        if !(2..=limits::CORNERS).contains(&stops.len()) {
            return Err(format!("its path needs from 2 to {} points", limits::CORNERS));
        }
        match path.closed {
            true => stops.push(Vec2::ZERO),
            false => stops.extend(stops.clone().into_iter().rev().skip(1)),
        }
        stops.dedup();
        let mut legs = Vec::new();
        for way in stops.windows(2) {
            let ticks = (way[0].distance(way[1]) / speed).ceil();
            if ticks > MOST {
                return Err(format!("at that `speed`, a side of its path takes over {MOST} ticks"));
            }
            legs.extend((wait > 0.0).then_some(RouteLeg { to: way[0], ticks: wait.ceil() as u16 }));
            legs.push(RouteLeg { to: way[1], ticks: ticks as u16 });
        }

        let (route, routes) =
            (Route { legs, eased: !path.closed || wait > 0.0 }, &mut self.stage.routes);
        let index = routes.iter().position(|known| *known == route).unwrap_or(routes.len());
        if index == limits::MARKS {
            return Err(format!("a stage can have at most {index} different ways of moving"));
        }
        routes.extend((index == routes.len()).then_some(route));
        Ok(Some(index as u16))
    }

    fn place(&mut self, stamp: &Stamp, at: Vec2) -> Result<(), String> {
        if self.stage.pieces.len() + stamp.outlines.len() > limits::PIECES {
            return Err(too_many_pieces());
        }
        let block = stamp.block.map(|_| self.stage.blocks.len() as u16);
        self.stage.blocks.extend(stamp.block);
        self.stage.pieces.extend(stamp.outlines.iter().map(|outline| Piece {
            corners: outline.iter().map(|&corner| corner + at).collect(),
            surface: stamp.surface,
            mount: Mount { route: stamp.route, block },
        }));
        Ok(())
    }

    /// Tiles that move or break become pieces, and the rest a grid for each surface.
    fn lay(&mut self, tiles: &Tiles, stamps: &[Option<Stamp>]) -> Result<(), String> {
        let plain = |stamp: &Stamp| stamp.route.is_none() && stamp.block.is_none();
        let corner = |at: IVec2| tiles.origin + at.as_vec2() * tiles.cell;
        let stamped =
            || tiles.cells.iter().filter_map(|&(at, k)| Some((at, k, stamps[k].as_ref()?)));
        for (at, _, stamp) in stamped().filter(|cell| !plain(cell.2)) {
            self.place(stamp, corner(at))?;
        }
        for surface in [Surface::Solid, Surface::Platform] {
            let wanted = |stamp: &Stamp| plain(stamp) && stamp.surface == surface;
            let own = || stamped().filter(|cell| wanted(cell.2));
            let Some(low) = own().map(|cell| cell.0).reduce(IVec2::min) else { continue };
            let size = own().fold(low, |high, cell| high.max(cell.0)) - low + 1;
            let (columns, count) = (size.x as usize, size.x as usize * size.y as usize);
            self.cells += count;
            if self.cells > 2 * limits::CELLS {
                return Err(format!("its tiles are spread over more than {} cells", limits::CELLS));
            }
            let mut cells = vec![0; count];
            for (at, kind, _) in own() {
                cells[(at.y - low.y) as usize * columns + (at.x - low.x) as usize] =
                    kind as u16 + 1;
            }
            let outlines = |stamp: &Option<Stamp>| {
                stamp.as_ref().filter(|s| wanted(s)).map(|s| s.outlines.clone()).unwrap_or_default()
            };
            let (origin, cell, tiles) =
                (corner(low), tiles.cell, stamps.iter().map(outlines).collect());
            self.stage.grids.push(TileGrid { surface, origin, cell, columns, cells, tiles });
        }
        Ok(())
    }
}

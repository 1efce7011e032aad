//! The ground that a match is fought on, as plain data. Measures are art pixels, with `y` up.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::collision::MAX_CORNERS;
use crate::modes::adventure::Level;

/// The `passframe-stages` crate makes one from a Tiled map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    pub spawn_points: Vec<SpawnPoint>,
    /// Whatever leaves this is knocked out.
    pub blast_zone: Rect,
    /// The camera frames nothing beyond this. It has no effect on play.
    pub camera_bounds: Rect,
    pub scenery: Scenery,
    #[doc(hidden)]
    pub pieces: Vec<Piece>,
    #[doc(hidden)]
    pub grids: Vec<TileGrid>,
    #[doc(hidden)]
    pub ledges: Vec<Ledge>,
    #[doc(hidden)]
    pub routes: Vec<Route>,
    #[doc(hidden)]
    pub blocks: Vec<Block>,
    /// With one, the players go through it together instead of fighting each other.
    #[doc(hidden)]
    pub level: Option<Level>,
}

/// The names that choose how a stage looks and sounds. The rules never read them, and the default
/// names nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenery {
    /// The landscape behind the stage. The terrain is drawn to match it.
    pub backdrop: String,
    /// The colour grade, or `none`.
    pub grade: String,
    /// The tune, or `none`.
    pub music: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPoint {
    pub position: Vec2,
    pub faces_left: bool,
    /// Where its fighter comes back after a knockout.
    pub respawn: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Surface {
    Solid,
    /// Only its top stops a body, and a body can drop through that.
    Platform,
}

/// What a piece or a ledge moves with, and what it breaks with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mount {
    /// An index into [`Stage::routes`].
    pub route: Option<u16>,
    /// An index into [`Stage::blocks`].
    pub block: Option<u16>,
}

/// A convex polygon, or a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub corners: Vec<Vec2>,
    pub surface: Surface,
    pub mount: Mount,
}

/// Tiles that neither move nor break.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileGrid {
    pub surface: Surface,
    /// The bottom left corner of the first cell.
    pub origin: Vec2,
    pub cell: Vec2,
    pub columns: usize,
    /// Row by row from the bottom: 0 for nothing, or an index into `tiles` plus 1.
    pub cells: Vec<u16>,
    /// The convex outlines of each tile, from the bottom left of its cell.
    pub tiles: Vec<Vec<Vec<Vec2>>>,
}

/// A corner to hang from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledge {
    pub position: Vec2,
    /// The way to the floor behind it: 1 for right, and -1 for left.
    pub facing: f32,
    pub mount: Mount,
}

/// A round trip. It depends on the tick alone, so the world keeps nothing for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The last leg ends back at the start.
    pub legs: Vec<RouteLeg>,
    /// Each leg starts and ends gently.
    pub eased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteLeg {
    /// From the start of the route.
    pub to: Vec2,
    pub ticks: u16,
}

/// Pieces that hitboxes can break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The damage that breaks it.
    pub health: u16,
    /// Ticks until it is whole again, or 0 for never.
    pub returns_after: u16,
}

impl SpawnPoint {
    /// After a knockout its fighter comes back in the air above it.
    pub fn new(position: Vec2, faces_left: bool) -> SpawnPoint {
        SpawnPoint { position, faces_left, respawn: position + vec2(0.0, 120.0) }
    }
}

impl Piece {
    pub fn new(surface: Surface, corners: impl Into<Vec<Vec2>>) -> Piece {
        Piece { corners: corners.into(), surface, mount: Mount::default() }
    }
}

impl Route {
    /// How far from its start it is on a tick.
    pub fn offset(&self, tick: u32) -> Vec2 {
        let lap: u32 = self.legs.iter().map(|leg| u32::from(leg.ticks)).sum();
        let (mut from, mut time) = (Vec2::ZERO, tick % lap.max(1));
        for &RouteLeg { to, ticks } in &self.legs {
            if time < ticks.into() {
                let t = time as f32 / f32::from(ticks);
                return from + (to - from) * if self.eased { t * t * (3.0 - 2.0 * t) } else { t };
            }
            (from, time) = (to, time - u32::from(ticks));
        }
        from
    }

    /// Every offset that it can have.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::from_points(self.legs.iter().map(|leg| leg.to).chain([Vec2::ZERO]))
    }
}

impl Stage {
    /// A floor at height 0, too wide to run off, with one spawn point in its middle.
    pub fn flat() -> Stage {
        const FAR: f32 = 1e6;
        let floor = Rect { min: vec2(-FAR, -1e3), max: vec2(FAR, 0.0) };
        Stage {
            pieces: vec![Piece::new(Surface::Solid, floor.corners())],
            spawn_points: vec![SpawnPoint::new(Vec2::ZERO, false)],
            ..Stage::empty(Rect::default().expanded(FAR))
        }
    }

    #[doc(hidden)]
    pub fn empty(blast_zone: Rect) -> Stage {
        let (spawn_points, scenery, pieces, grids, ledges, routes, blocks) = Default::default();
        let camera_bounds = blast_zone;
        Stage {
            spawn_points,
            blast_zone,
            camera_bounds,
            scenery,
            pieces,
            grids,
            ledges,
            routes,
            blocks,
            level: None,
        }
    }

    /// What the engine could not cope with. A stage from the reader of maps has none of these.
    #[doc(hidden)]
    pub fn validation_error(&self) -> Option<&'static str> {
        let tiles = self.grids.iter().flat_map(|grid| grid.tiles.iter().flatten());
        let mut outlines = self.pieces.iter().map(|piece| &piece.corners).chain(tiles);
        let of_ledges = self.ledges.iter().map(|ledge| ledge.mount);
        let mut mounts = self.pieces.iter().map(|piece| piece.mount).chain(of_ledges);
        let beyond = |index: Option<u16>, count| index.is_some_and(|i| usize::from(i) >= count);
        if outlines.any(|corners| !(2..=MAX_CORNERS).contains(&corners.len())) {
            Some("a piece of the stage needs from 2 to 8 corners")
        } else if mounts
            .any(|m| beyond(m.route, self.routes.len()) || beyond(m.block, self.blocks.len()))
        {
            Some("a piece of the stage has a route or a block that the stage lacks")
        } else if self.ledges.len().max(self.blocks.len()) > u16::MAX.into() {
            Some("the stage has too many ledges or blocks")
        } else if self.routes.iter().any(|route| route.legs.len() > u16::MAX.into()) {
            Some("a route of the stage has too many legs")
        } else {
            self.level.as_ref().and_then(Level::problem)
        }
    }
}

//! The stage that a match is fought on, as plain data. Lengths are in art pixels, with `y` up.
//!
//! A replay stores these types as JSON, so their field and variant names are part of its format.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::Rect;
use crate::collision::MAX_CORNERS;
use crate::modes::adventure::Level;

/// The terrain, spawn points and bounds of a match. The `passframe-stages` crate makes a stage from
/// a Tiled map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    pub spawn_points: Vec<SpawnPoint>,
    /// An entity that leaves this rectangle is knocked out.
    pub blast_zone: Rect,
    /// The camera frames nothing beyond this rectangle, which has no effect on play.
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
    /// If the stage has a level, the players go through it together instead of fighting each other.
    #[doc(hidden)]
    pub level: Option<Level>,
}

/// The names that choose how a stage looks and sounds. The rules never read them, and each is empty
/// by default.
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

/// Where a fighter starts the match, and where it comes back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPoint {
    pub position: Vec2,
    pub faces_left: bool,
    /// Where the fighter comes back after a knockout.
    pub respawn: Vec2,
}

/// How a part of the terrain stops a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Surface {
    Solid,
    /// A one-way platform: only its top stops a body, and a body can drop through that.
    Platform,
}

/// The route that a piece or a ledge moves along, and the block that it breaks with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mount {
    /// An index into [`Stage::routes`].
    pub route: Option<u16>,
    /// An index into [`Stage::blocks`].
    pub block: Option<u16>,
}

/// A piece of terrain: a convex polygon, or a line segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub corners: Vec<Vec2>,
    pub surface: Surface,
    pub mount: Mount,
}

/// A grid of terrain tiles, which neither move nor break.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileGrid {
    pub surface: Surface,
    /// The bottom left corner of the first cell.
    pub origin: Vec2,
    /// The width and height of a cell.
    pub cell: Vec2,
    pub columns: usize,
    /// The cells, row by row from the bottom. Each is an index into `tiles` plus 1, or 0 if empty.
    pub cells: Vec<u16>,
    /// The convex outlines of each tile, measured from the bottom left of its cell.
    pub tiles: Vec<Vec<Vec<Vec2>>>,
}

/// A corner that a fighter can hang from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledge {
    pub position: Vec2,
    /// The direction from the ledge to its floor: 1 for right, and -1 for left.
    pub facing: f32,
    pub mount: Mount,
}

/// The loop that moving terrain follows. A position on a route depends on the tick alone, so the
/// world keeps no state for routes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The last leg ends back at the start.
    pub legs: Vec<RouteLeg>,
    /// Whether each leg starts and ends gently.
    pub eased: bool,
}

/// A straight part of a route.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RouteLeg {
    /// The end of the leg, measured from the start of the route.
    pub to: Vec2,
    pub ticks: u16,
}

/// A group of pieces that hitboxes can break.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The damage that breaks the block.
    pub health: u16,
    /// The ticks until a broken block is whole again, or 0 if it never is.
    pub returns_after: u16,
}

impl SpawnPoint {
    /// How many pixels above its spawn point a fighter comes back, unless the stage says otherwise.
    pub(crate) const RESPAWN_HEIGHT: f32 = 120.0;

    /// Makes a spawn point whose fighter comes back in the air above it after a knockout.
    pub fn new(position: Vec2, faces_left: bool) -> SpawnPoint {
        let respawn = position + vec2(0.0, SpawnPoint::RESPAWN_HEIGHT);
        SpawnPoint { position, faces_left, respawn }
    }
}

impl Piece {
    /// Makes a piece that neither moves nor breaks.
    pub fn new(surface: Surface, corners: impl Into<Vec<Vec2>>) -> Piece {
        Piece { corners: corners.into(), surface, mount: Mount::default() }
    }
}

impl Route {
    /// Returns the offset from the start of the route on a tick.
    pub fn offset(&self, tick: u32) -> Vec2 {
        let lap_ticks: u32 = self.legs.iter().map(|leg| u32::from(leg.ticks)).sum();
        let mut from = Vec2::ZERO;
        let mut ticks_into_leg = tick % lap_ticks.max(1);
        for &RouteLeg { to, ticks } in &self.legs {
            if ticks_into_leg < u32::from(ticks) {
                let t = ticks_into_leg as f32 / f32::from(ticks);
                // The easing is smoothstep.
                let progress = if self.eased { t * t * (3.0 - 2.0 * t) } else { t };
                return from + (to - from) * progress;
            }
            from = to;
            ticks_into_leg -= u32::from(ticks);
        }
        from
    }

    /// Returns the rectangle that contains every offset of the route.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::from_points(self.legs.iter().map(|leg| leg.to).chain([Vec2::ZERO]))
    }
}

impl Stage {
    /// Makes a floor at height 0, too wide to run off, with one spawn point in its middle.
    pub fn flat() -> Stage {
        const HALF_WIDTH: f32 = 1e6;
        const THICKNESS: f32 = 1e3;
        let floor = Rect { min: vec2(-HALF_WIDTH, -THICKNESS), max: vec2(HALF_WIDTH, 0.0) };
        Stage {
            pieces: vec![Piece::new(Surface::Solid, floor.corners())],
            spawn_points: vec![SpawnPoint::new(Vec2::ZERO, false)],
            ..Stage::empty(Rect::default().expanded(HALF_WIDTH))
        }
    }

    /// Makes a stage with no terrain and no spawn points.
    #[doc(hidden)]
    pub fn empty(blast_zone: Rect) -> Stage {
        Stage {
            spawn_points: Vec::new(),
            blast_zone,
            camera_bounds: blast_zone,
            scenery: Scenery::default(),
            pieces: Vec::new(),
            grids: Vec::new(),
            ledges: Vec::new(),
            routes: Vec::new(),
            blocks: Vec::new(),
            level: None,
        }
    }

    /// Returns the first reason why the engine cannot play this stage. A stage that was read from a
    /// map never has one.
    #[doc(hidden)]
    pub fn validation_error(&self) -> Option<&'static str> {
        // Ledges and blocks are numbered in 16 bits.
        let max_count = usize::from(u16::MAX);
        if self.outlines().any(|corners| !(2..=MAX_CORNERS).contains(&corners.len())) {
            Some("a piece of the stage needs from 2 to 8 corners")
        } else if self.mounts().any(|mount| !self.is_valid_mount(mount)) {
            Some("a piece of the stage has a route or a block that the stage lacks")
        } else if self.ledges.len() > max_count || self.blocks.len() > max_count {
            Some("the stage has too many ledges or blocks")
        } else if self.routes.iter().any(|route| route.legs.len() > max_count) {
            Some("a route of the stage has too many legs")
        } else {
            self.level.as_ref().and_then(Level::validation_error)
        }
    }

    /// Lists the corners of each piece, and of each shape of each tile.
    fn outlines(&self) -> impl Iterator<Item = &Vec<Vec2>> {
        let tile_outlines = self.grids.iter().flat_map(|grid| grid.tiles.iter().flatten());
        self.pieces.iter().map(|piece| &piece.corners).chain(tile_outlines)
    }

    fn mounts(&self) -> impl Iterator<Item = Mount> {
        let ledge_mounts = self.ledges.iter().map(|ledge| ledge.mount);
        self.pieces.iter().map(|piece| piece.mount).chain(ledge_mounts)
    }

    fn is_valid_mount(&self, mount: Mount) -> bool {
        mount.route.is_none_or(|route| usize::from(route) < self.routes.len())
            && mount.block.is_none_or(|block| usize::from(block) < self.blocks.len())
    }
}

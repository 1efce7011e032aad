//! The terrain's geometry on one tick, sorted into the kinds of thing that a terrain style draws.
//!
//! Lengths are in art pixels, the stage's unit, with y up. A route is the path that a moving part
//! follows.

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::Surface;
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};
use passframe_runtime::{Rect, Stage};

use crate::polygon::edges;

/// The radius of the circle that tests whether a point is in solid terrain, in art pixels.
const PROBE_RADIUS: f32 = 0.25;
/// Floors and ceilings are cut into pieces of about this length, each of which may get a decoration.
const EDGE_PIECE_LENGTH: f32 = 9.0;
/// No edge is cut into more pieces than this, however long it is.
const MAX_PIECES_PER_EDGE: f32 = 1000.0;

pub(super) struct TerrainMesh<'a> {
    /// The top edge of each platform.
    pub(super) platforms: Vec<Edge>,
    /// The solid parts that cannot be broken.
    pub(super) rock: Vec<Solid>,
    /// The solid parts that can be broken.
    pub(super) blocks: Vec<Solid>,
    /// The exposed floors of the rock, in short pieces.
    pub(super) floors: Vec<Edge>,
    /// The exposed ceilings of the rock, in short pieces.
    pub(super) ceilings: Vec<Edge>,
    /// The tick by which decorations are animated.
    pub(super) tick: u32,
    terrain: TerrainView<'a>,
}

/// A convex solid part, at its current position.
pub(super) struct Solid {
    /// The corners go counter-clockwise.
    pub(super) corners: Vec<Vec2>,
    /// How far the part's route has moved it. Patterns are laid out without this offset, so that they
    /// move with the part.
    pub(super) route_offset: Vec2,
    /// The fraction of a block's health that it has lost.
    pub(super) damage: f32,
}

/// A stretch of a floor or a ceiling, from left to right.
pub(super) struct Edge {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    /// How far the route of the edge's part has moved it.
    pub(super) route_offset: Vec2,
}

#[derive(Clone, Copy)]
enum Side {
    Floor,
    Ceiling,
}

impl<'a> TerrainMesh<'a> {
    /// Gathers the parts of the terrain that meet `area`.
    pub(super) fn new(
        stage: &Stage,
        terrain: TerrainView<'a>,
        area: Rect,
        tick: u32,
    ) -> TerrainMesh<'a> {
        let mut mesh = TerrainMesh::empty(terrain, tick);
        terrain.visit_parts(area, |part| {
            let surface = part.surface;
            let is_block = part.mount.block.is_some();
            let solid = Solid::new(part, stage, terrain);
            match surface {
                Surface::Platform => mesh.platforms.extend(solid.edges_on(Side::Floor)),
                Surface::Solid if is_block => mesh.blocks.push(solid),
                Surface::Solid => mesh.rock.push(solid),
            }
        });
        mesh.find_exposed_edges();
        mesh
    }

    /// Makes a rectangle of rock that is not part of the terrain. It has no floors or ceilings to
    /// decorate until [`TerrainMesh::find_exposed_edges`] is called.
    pub(super) fn fake_rock(terrain: TerrainView<'a>, area: Rect, tick: u32) -> TerrainMesh<'a> {
        let solid = Solid { corners: area.corners().into(), route_offset: Vec2::ZERO, damage: 0.0 };
        TerrainMesh { rock: vec![solid], ..TerrainMesh::empty(terrain, tick) }
    }

    fn empty(terrain: TerrainView<'a>, tick: u32) -> TerrainMesh<'a> {
        TerrainMesh {
            platforms: Vec::new(),
            rock: Vec::new(),
            blocks: Vec::new(),
            floors: Vec::new(),
            ceilings: Vec::new(),
            tick,
            terrain,
        }
    }

    pub(super) fn find_exposed_edges(&mut self) {
        self.floors = self.exposed_pieces(Side::Floor);
        self.ceilings = self.exposed_pieces(Side::Ceiling);
    }

    /// Cuts the rock's floors or ceilings into pieces, and keeps those that no solid lies against.
    fn exposed_pieces(&self, side: Side) -> Vec<Edge> {
        let outward = match side {
            Side::Floor => vec2(0.0, 1.0),
            Side::Ceiling => vec2(0.0, -1.0),
        };
        let probe = Shape::circle(outward, PROBE_RADIUS);
        let mut pieces = Vec::new();
        for edge in self.rock.iter().flat_map(|solid| solid.edges_on(side)) {
            for piece in edge.split(EDGE_PIECE_LENGTH) {
                if overlap(&probe, piece.middle(), &self.terrain.solids()).is_none() {
                    pieces.push(piece);
                }
            }
        }
        pieces
    }

    pub(super) fn is_solid(&self, point: Vec2) -> bool {
        is_solid(self.terrain, point)
    }

    /// Whether a floor goes on for `half_width` to each side of a point on it.
    pub(super) fn floor_extends(&self, point: Vec2, half_width: f32) -> bool {
        self.is_solid(point + vec2(-half_width, -1.0))
            && self.is_solid(point + vec2(half_width, -1.0))
    }
}

pub(super) fn is_solid(terrain: TerrainView, point: Vec2) -> bool {
    overlap(&Shape::circle(Vec2::ZERO, PROBE_RADIUS), point, &terrain.solids()).is_some()
}

impl Solid {
    fn new(part: TerrainPart, stage: &Stage, terrain: TerrainView) -> Solid {
        let damage = part.mount.block.map_or(0.0, |block| {
            let full_health = stage.blocks[usize::from(block)].health;
            1.0 - f32::from(terrain.block_health(block).min(full_health)) / f32::from(full_health)
        });
        let corners = part.shape.corners().iter().map(|&corner| corner + part.offset).collect();
        Solid { corners, route_offset: terrain.route_offset(part.mount.route), damage }
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::from_points(self.corners.iter().copied())
    }

    /// Returns the mean of the corners.
    pub(super) fn centre(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / self.corners.len() as f32
    }

    /// Whether a point is inside the solid, and farther than `margin` from every edge.
    pub(super) fn contains(&self, point: Vec2, margin: f32) -> bool {
        edges(&self.corners)
            .all(|(from, to)| (to - from).normalize_or_zero().perp_dot(point - from) > margin)
    }

    /// Makes a random number generator for a point on the solid. It gives the same numbers on every
    /// frame, even if the solid moves.
    pub(super) fn rng_at(&self, point: Vec2) -> Rng {
        rng_from_position(point - self.route_offset)
    }

    /// Lists the edges that are level enough to be floors, or to be ceilings.
    fn edges_on(&self, side: Side) -> impl Iterator<Item = Edge> {
        let route_offset = self.route_offset;
        edges(&self.corners)
            .map(move |(from, to)| match side {
                // Going counter-clockwise, a floor runs from right to left.
                Side::Floor => Edge { from: to, to: from, route_offset },
                Side::Ceiling => Edge { from, to, route_offset },
            })
            // The x of an edge's direction is the y of its upward normal.
            .filter(|edge| edge.direction().x >= MIN_FLOOR_NORMAL_Y)
    }
}

impl Edge {
    pub(super) fn middle(&self) -> Vec2 {
        self.from.midpoint(self.to)
    }

    pub(super) fn direction(&self) -> Vec2 {
        (self.to - self.from).normalize_or_zero()
    }

    /// Makes a random number generator that gives this edge the same numbers on every frame.
    pub(super) fn rng(&self) -> Rng {
        rng_from_position(self.middle() - self.route_offset)
    }

    /// Cuts the edge into equal pieces of about `length`.
    fn split(&self, length: f32) -> impl Iterator<Item = Edge> {
        let count = (self.from.distance(self.to) / length).round().clamp(1.0, MAX_PIECES_PER_EDGE);
        let point = move |index: u16| self.from.lerp(self.to, f32::from(index) / count);
        (0..count as u16).map(move |index| Edge {
            from: point(index),
            to: point(index + 1),
            route_offset: self.route_offset,
        })
    }

    /// Lists the points between equal pieces of about `length`. The edge's own ends are not included.
    pub(super) fn joints(&self, length: f32) -> impl Iterator<Item = Vec2> {
        self.split(length).skip(1).map(|piece| piece.from)
    }
}

fn rng_from_position(position: Vec2) -> Rng {
    let pixel = position.round().as_ivec2();
    let x = u64::from(pixel.x.cast_unsigned());
    let y = u64::from(pixel.y.cast_unsigned());
    Rng::with_seed(x << 32 | y)
}

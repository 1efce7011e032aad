//! The ground that a match is fought on. All measures are art pixels, with `y` up.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// A floor that bodies jump up through, and can drop through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Platform {
    pub left: f32,
    pub right: f32,
    pub height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPoint {
    pub position: Vec2,
    pub faces_left: bool,
}

impl SpawnPoint {
    pub fn new(position: Vec2, faces_left: bool) -> SpawnPoint {
        SpawnPoint { position, faces_left }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stage {
    /// Convex polygons of three to eight corners.
    pub solids: Vec<Vec<Vec2>>,
    pub platforms: Vec<Platform>,
    pub spawn_points: Vec<SpawnPoint>,
    /// Where a fighter comes back after a knockout, above the middle of the stage.
    pub respawn_height: f32,
    /// Whatever leaves this is knocked out.
    pub blast_zone: Rect,
}

impl Stage {
    /// An island with two low platforms and a high one.
    pub fn three_platforms() -> Stage {
        let platform = |left, right, height| Platform { left, right, height };
        let island = [(-205, 0), (-205, -18), (-140, -70), (140, -70), (205, -18), (205, 0)];
        Stage {
            solids: vec![island.map(|(x, y)| vec2(x as f32, y as f32)).to_vec()],
            platforms: vec![
                platform(-172.0, -60.0, 82.0),
                platform(60.0, 172.0, 82.0),
                platform(-56.0, 56.0, 163.0),
            ],
            spawn_points: [(-116.0, 0.0), (116.0, 0.0), (-116.0, 82.0), (116.0, 82.0)]
                .map(|(x, y)| SpawnPoint::new(vec2(x, y), x > 0.0))
                .to_vec(),
            respawn_height: 200.0,
            blast_zone: Rect { min: vec2(-670.0, -325.0), max: vec2(670.0, 600.0) },
        }
    }

    /// A floor at height 0, too wide to run off, with one spawn point in its middle.
    pub fn flat() -> Stage {
        const FAR: f32 = 1e6;
        Stage {
            solids: vec![vec![vec2(-FAR, 0.0), vec2(-FAR, -1e3), vec2(FAR, -1e3), vec2(FAR, 0.0)]],
            platforms: Vec::new(),
            spawn_points: vec![SpawnPoint::new(Vec2::ZERO, false)],
            respawn_height: 0.0,
            blast_zone: Rect { min: Vec2::splat(-FAR), max: Vec2::splat(FAR) },
        }
    }
}

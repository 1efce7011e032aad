//! The bare stages on which tests and the combo search play, and setting up a match on any stage.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::stage::{Ledge, Mount, Piece, Surface};
use crate::{Kind, MatchConfig, Rect, Rules, SpawnPoint, Stage};

/// The distance from the middle of the plain stage to each ledge, in pixels.
pub const LEDGE_X: f32 = 205.0;
/// The usual blast zone for the plain stage.
pub const BLAST_ZONE: Rect = Rect { min: vec2(-670.0, -325.0), max: vec2(670.0, 600.0) };
/// Where the face of the wall is on [`TestStage::Wall`].
pub const WALL_X: f32 = 16.0;

/// The distance from the middle of a long floor to each ledge. No combo gets that far.
const FAR_LEDGE_X: f32 = 3000.0;
/// The thickness of a floor or a wall.
const THICKNESS: f32 = 60.0;

/// A stage that a test can name without a map. Each has its floor at a height of 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestStage {
    Plain,
    LongFloor,
    /// A long floor with a wall on the right, which reaches the top blast line.
    Wall,
}

impl TestStage {
    pub fn name(self) -> &'static str {
        match self {
            TestStage::Plain => "plain",
            TestStage::LongFloor => "long_floor",
            TestStage::Wall => "wall",
        }
    }

    pub fn named(name: &str) -> Option<TestStage> {
        let stages = [TestStage::Plain, TestStage::LongFloor, TestStage::Wall];
        stages.into_iter().find(|stage| stage.name() == name)
    }

    /// Makes the stage, with no spawn points.
    pub fn build(self) -> Stage {
        if self == TestStage::Plain {
            return plain_stage(BLAST_ZONE);
        }
        let extension = Vec2::X * (FAR_LEDGE_X - LEDGE_X);
        let blast_zone = Rect { min: BLAST_ZONE.min - extension, max: BLAST_ZONE.max + extension };
        let mut stage = floor_stage(FAR_LEDGE_X, blast_zone);
        if self == TestStage::Wall {
            let wall =
                Rect { min: vec2(WALL_X, 0.0), max: vec2(WALL_X + THICKNESS, blast_zone.max.y) };
            stage.pieces.push(Piece::new(Surface::Solid, wall.corners()));
        }
        stage
    }
}

/// Makes a floor with a ledge at each end, and no spawn points.
pub fn plain_stage(blast_zone: Rect) -> Stage {
    floor_stage(LEDGE_X, blast_zone)
}

fn floor_stage(ledge_x: f32, blast_zone: Rect) -> Stage {
    let floor = Rect { min: vec2(-ledge_x, -THICKNESS), max: vec2(ledge_x, 0.0) };
    let ledge =
        |x: f32| Ledge { position: vec2(x, 0.0), facing: -x.signum(), mount: Mount::default() };
    Stage {
        pieces: vec![Piece::new(Surface::Solid, floor.corners())],
        ledges: vec![ledge(-ledge_x), ledge(ledge_x)],
        ..Stage::empty(blast_zone)
    }
}

/// Configures a match with no limit on stocks or time, and with each fighter at its position. A fighter
/// faces the middle, or faces right if it is in the middle. The stage's own spawn points only say where
/// to respawn, and a level's entities are left out.
pub fn sandbox_config(fighters: &[(Kind, Vec2)], mut stage: Stage, rules: Rules) -> MatchConfig {
    let respawn = match stage.spawn_points.first() {
        Some(spawn_point) => spawn_point.respawn,
        None => vec2(0.0, SpawnPoint::RESPAWN_HEIGHT),
    };
    let spawn_point =
        |position: Vec2| SpawnPoint { position, faces_left: position.x > 0.0, respawn };
    stage.spawn_points = fighters.iter().map(|&(_, position)| spawn_point(position)).collect();
    stage.level = None;
    let mut config = MatchConfig::new(stage, fighters.iter().map(|&(kind, _)| kind));
    config.rules = Rules { stocks: 0, time_limit: 0, ..rules };
    config
}

//! What a level has besides its terrain, as plain data.
//!
//! A replay stores these types as JSON, so their field names are part of its format.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Rect, limits};

/// The entities and the special areas of a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub placements: Vec<Placement>,
    /// The rooms that close round the players until every wave of enemies in them is beaten.
    pub brawls: Vec<Rect>,
    /// The areas that look solid until a player finds the way in.
    pub secrets: Vec<Rect>,
    /// The map's `mood` areas, which have no effect on play. Where they overlap, the last counts.
    pub moods: Vec<AmbienceZone>,
    /// The areas that have rock behind them instead of sky. These have no effect on play either.
    pub caves: Vec<Rect>,
}

/// An entity that the map places in a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The entity's name, which is a key of [`MatchConfig::cast`](crate::MatchConfig::cast).
    pub entity: String,
    pub position: Vec2,
    pub faces_left: bool,
    /// Starting values for the entity's variables. A name that the entity lacks does nothing.
    pub values: Vec<(String, f32)>,
    /// Starting values from the placement's tile, which `values` override. A tile's properties may
    /// be meant for something else, so a name that the entity lacks is not reported as a mistake.
    pub tile_values: Vec<(String, f32)>,
    /// For an entity that waits for a wave: an index into [`Level::brawls`], and the number of the
    /// wave, counting from 1.
    pub wave: Option<(u8, u8)>,
}

/// How an area of a level looks and sounds. An empty name keeps the stage's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmbienceZone {
    pub bounds: Rect,
    pub grade: String,
    pub music: String,
    /// The text that is shown as a player comes in.
    pub caption: String,
}

impl Level {
    /// Returns the first reason why the engine cannot play this level.
    pub(crate) fn validation_error(&self) -> Option<&'static str> {
        if self.placements.len() > limits::PLACEMENTS
            || self.brawls.len() > limits::BRAWLS_OR_SECRETS
            || self.secrets.len() > limits::BRAWLS_OR_SECRETS
        {
            return Some("the level has too many entities, brawls or secrets");
        }
        let mut waves = self.placements.iter().filter_map(|placement| placement.wave);
        if waves.any(|(brawl, wave)| usize::from(brawl) >= self.brawls.len() || wave == 0) {
            return Some("an entity of the level is in a wave that the level lacks");
        }
        None
    }
}

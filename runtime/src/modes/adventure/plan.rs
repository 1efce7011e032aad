//! What a level has beyond its terrain, as plain data.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Rect, limits};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub placements: Vec<Placement>,
    /// Rooms that close round the players until every wave in them is beaten.
    pub brawls: Vec<Rect>,
    /// Places that look solid until a player finds the way in.
    pub secrets: Vec<Rect>,
    /// They have no effect on play. Where they overlap, the last counts.
    pub moods: Vec<AmbienceZone>,
    /// Places with rock behind them instead of sky. They have no effect on play either.
    pub caves: Vec<Rect>,
}

/// An entity that the level starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// A key of [`MatchConfig::cast`](crate::MatchConfig::cast).
    pub entity: String,
    pub position: Vec2,
    pub faces_left: bool,
    /// Starting values for its variables. A name that it lacks does nothing.
    pub values: Vec<(String, f32)>,
    /// Starting values from its tile, which `values` override. A tile's properties may be meant for
    /// something else, so a name here that the entity lacks is not reported as a mistake.
    pub tile_values: Vec<(String, f32)>,
    /// An index into [`Level::brawls`], and the wave of it that brings this entity, from 1.
    pub wave: Option<(u8, u8)>,
}

/// How a part of a level looks and sounds. An empty name leaves that as the stage has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmbienceZone {
    pub bounds: Rect,
    pub grade: String,
    pub music: String,
    /// It is shown as a player comes in.
    pub caption: String,
}

impl Level {
    pub(crate) fn problem(&self) -> Option<&'static str> {
        let mut waves = self.placements.iter().filter_map(|placement| placement.wave);
        if self.placements.len() > limits::PLACEMENTS
            || self.brawls.len().max(self.secrets.len()) > limits::BRAWLS_OR_SECRETS
        {
            Some("the level has too many entities, brawls or secrets")
        } else if waves.any(|(brawl, wave)| usize::from(brawl) >= self.brawls.len() || wave == 0) {
            Some("an entity of the level is in a wave that the level lacks")
        } else {
            None
        }
    }
}

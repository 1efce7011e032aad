//! The volumes that a player sets. The field names are keys of `settings.toml`.

use serde::{Deserialize, Serialize};

pub const MAX_VOLUME: u8 = 10;

/// From 0 to [`FULL_VOLUME`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub music: u8,
    pub effects: u8,
}

impl Default for Volumes {
    fn default() -> Volumes {
        Volumes { music: MAX_VOLUME, effects: MAX_VOLUME }
    }
}

//! The rules of a match that players choose.

use passframe_runtime::{Rules, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

pub const MAX_STOCKS: u8 = 99;
pub const MAX_MINUTES: u8 = 99;

const TICKS_PER_MINUTE: u32 = 60 * TICKS_PER_SECOND;
const COUNTDOWN_TICKS: u32 = 3 * TICKS_PER_SECOND;
const SUDDEN_DEATH_TICKS: u32 = TICKS_PER_MINUTE;
const FINISH_FREEZE_TICKS: u8 = 42;

/// The limits of a match, and the assists that forgive imprecise play. The field names are keys of
/// `settings.toml`.
///
/// `stocks` and `minutes` must not both be 0, or nothing would end the match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MatchOptions {
    /// Each player's lives, or 0 for no limit.
    pub stocks: u8,
    /// The time limit, or 0 for none.
    pub minutes: u8,
    /// Whether a press that comes a few ticks early is kept until it can be used.
    pub buffering: bool,
    /// Whether a jump just after running off a floor still counts as one from the ground.
    pub ledge_forgiveness: bool,
    /// Whether a fighter slips into gaps and slides round corners that it only just misses.
    pub nudging: bool,
}

impl Default for MatchOptions {
    fn default() -> MatchOptions {
        MatchOptions {
            stocks: 3,
            minutes: 0,
            buffering: true,
            ledge_forgiveness: true,
            nudging: true,
        }
    }
}

impl MatchOptions {
    /// Returns the engine's rules for these options, with a countdown, sudden death and a freeze on the
    /// last hit.
    pub fn to_rules(self) -> Rules {
        let mut rules = Rules::default();
        rules.stocks = self.stocks;
        rules.time_limit = u32::from(self.minutes) * TICKS_PER_MINUTE;
        rules.countdown = COUNTDOWN_TICKS;
        rules.sudden_death = SUDDEN_DEATH_TICKS;
        rules.finish_freeze = FINISH_FREEZE_TICKS;
        if !self.buffering {
            // The buffer counts the tick of the press itself.
            rules.input_buffer = 1;
        }
        if !self.ledge_forgiveness {
            rules.ledge_forgiveness = 0;
        }
        if !self.nudging {
            rules.nudge = 0;
        }
        rules
    }
}

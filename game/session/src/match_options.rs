//! The rules of a match that players choose. The field names are keys of `settings.toml`.

use passframe_runtime::{Rules, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

pub const MAX_STOCKS: u8 = 99;
pub const MAX_MINUTES: u8 = 99;

/// 0 stocks or minutes is no limit, but one of the two must end the match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MatchOptions {
    pub stocks: u8,
    pub minutes: u8,
    pub buffering: bool,
    pub ledge_forgiveness: bool,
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
    pub fn to_rules(self) -> Rules {
        const MINUTE: u32 = 60 * TICKS_PER_SECOND;
        let mut rules = Rules::default();
        (rules.stocks, rules.time_limit) = (self.stocks, u32::from(self.minutes) * MINUTE);
        (rules.countdown, rules.sudden_death) = (3 * TICKS_PER_SECOND, MINUTE);
        rules.input_buffer = if self.buffering { rules.input_buffer } else { 1 };
        rules.ledge_forgiveness *= u8::from(self.ledge_forgiveness);
        rules.nudge *= u8::from(self.nudging);
        rules
    }
}

//! What each game mode requires of a match. Commands, menus and lobbies all read this one table.

use std::ops::RangeInclusive;

use passframe_runtime::Rules;
use passframe_runtime::modes::Mode;

/// How fast bodies push each other apart in a level, in pixels per tick. It is faster than any enemy
/// walks, so that no enemy can press into another.
const LEVEL_PUSH_SPEED: f32 = 5.0;

/// The requirements of one mode.
pub struct ModeInfo {
    /// How many fighters a match may have.
    pub players: RangeInclusive<usize>,
    /// What messages call a stage of this mode.
    pub stage_noun: &'static str,
    /// Whether the players fight each other, so that a CPU or a training dummy can be the opponent.
    pub has_opponents: bool,
    pub is_playable_online: bool,
    /// Overrides whichever of the player's rules the mode fixes. A `stocks` or a `time_limit` of 0
    /// means no limit.
    pub adjust_rules: fn(&mut Rules),
}

impl ModeInfo {
    pub fn of(mode: Mode) -> &'static ModeInfo {
        match mode {
            Mode::Versus => &VERSUS,
            Mode::Adventure => &ADVENTURE,
            Mode::Training => &TRAINING,
        }
    }
}

static VERSUS: ModeInfo = ModeInfo {
    players: 2..=4,
    stage_noun: "stage",
    has_opponents: true,
    is_playable_online: true,
    adjust_rules: |_| {},
};

static ADVENTURE: ModeInfo = ModeInfo {
    players: 1..=2,
    stage_noun: "level",
    has_opponents: false,
    is_playable_online: false,
    adjust_rules: |rules| {
        rules.stocks = 0;
        rules.countdown = 0;
        rules.push_speed = LEVEL_PUSH_SPEED;
    },
};

static TRAINING: ModeInfo = ModeInfo {
    players: 2..=2,
    stage_noun: "stage",
    has_opponents: true,
    is_playable_online: false,
    adjust_rules: |rules| {
        rules.stocks = 0;
        rules.time_limit = 0;
        rules.countdown = 0;
    },
};

//! The data behind training's displays: the frame meter, the combo counter, the input history and
//! the logs.

use std::collections::VecDeque;

use passframe_runtime::Input;

use super::FrameMeter;
use crate::logs::RecentLogs;

/// How many inputs the input history shows.
const MAX_INPUT_HISTORY: usize = 14;

/// What training's displays show. Rewinding the match rewinds this too.
#[derive(Clone, Default)]
pub struct TrainingHud {
    pub meter: FrameMeter,
    /// The number of hits and the total damage of the latest true combo, which is a run of hits between
    /// which the dummy could not have acted.
    pub combo: (u32, f32),
    /// The player's latest inputs, with the newest first, each with the ticks that it was held for.
    pub input_history: VecDeque<(Input, u32)>,
    pub logs: RecentLogs,
}

impl TrainingHud {
    /// Adds a hit on the dummy. `combo_hits` is the length of the combo with this hit.
    pub(super) fn add_combo_hit(&mut self, combo_hits: u32, damage: f32) {
        let (_, combo_damage) = self.combo;
        let earlier_damage = if combo_hits > 1 { combo_damage } else { 0.0 };
        self.combo = (combo_hits, damage + earlier_damage);
    }
}

/// Adds a tick to an input history. Only a change of buttons starts a new entry.
pub fn add_to_input_history(history: &mut VecDeque<(Input, u32)>, input: Input) {
    match history.front_mut() {
        Some((latest, ticks)) if latest.buttons().eq(input.buttons()) => {
            *ticks = ticks.saturating_add(1);
        }
        _ => history.push_front((input, 1)),
    }
    history.truncate(MAX_INPUT_HISTORY);
}

//! Everything that differs between game modes in the menus.
//!
//! Each mode has a file with one [`ModeUi`]. To add a mode, write its file, and name it in
//! [`ModeUi::of`] and in [`TITLE_MODES`]. What a mode requires of a match, such as its number of
//! players, is in [`ModeInfo`](passframe_session::mode::ModeInfo).

mod adventure;
mod training;
mod versus;

use passframe_runtime::modes::Mode;
use passframe_session::{MatchOptions, MatchSession, MatchSetup, StageEntry};

use super::player_slot::{Participants, PlayerSlots, SlotField};
use crate::context::GameContext;
use crate::error::Result;
use crate::ui::Screen;

/// The modes that the title screen offers, in order.
pub(super) const TITLE_MODES: &[Mode] = &[Mode::Versus, Mode::Adventure, Mode::Training];

/// How one mode appears in the menus, from the title screen to the results.
pub(super) struct ModeUi {
    /// The mode's row on the title screen.
    pub(super) title_label: &'static str,
    /// The line that is shown while that row is selected.
    pub(super) title_caption: &'static str,
    pub(super) character_select: CharacterSelectUi,
    /// Whether the stage select also offers stocks and a time limit.
    pub(super) has_rule_choice: bool,
    /// Makes the screen that plays a match.
    pub(super) start_match: fn(MatchRequest) -> Result<Box<dyn Screen>>,
    /// Saves any progress when a match ends or is left. It returns the title of a fighter that this
    /// unlocks.
    pub(super) save_progress: fn(&mut GameContext, &MatchSession) -> Option<String>,
    /// Describes a finished match for the terminal.
    pub(super) terminal_line: fn(&MatchSession) -> String,
    pub(super) results: ResultsUi,
}

/// A mode's character select.
pub(super) struct CharacterSelectUi {
    pub(super) heading: &'static str,
    /// What a player can change in each slot, from top to bottom.
    pub(super) slot_fields: &'static [SlotField],
    /// The label of a slot that no person has joined.
    pub(super) cpu_label: &'static str,
    /// The label of the button that leads to the next screen.
    pub(super) continue_label: &'static str,
    pub(super) next_screen: fn(Mode, PlayerSlots) -> Box<dyn Screen>,
}

/// A mode's results screen.
pub(super) struct ResultsUi {
    pub(super) headline: fn(&MatchSession) -> String,
    /// Whether each player's column shows their rank.
    pub(super) shows_ranks: bool,
    /// Lists the statistics of the player on a port, which is their index in the match. A column
    /// has room for six.
    pub(super) statistics: fn(&MatchSession, usize) -> Vec<Statistic>,
    /// The label of the row that plays the same match again.
    pub(super) rematch_label: &'static str,
    /// The label of the row that goes back to the menus.
    pub(super) exit_label: &'static str,
    /// Whether the cursor starts on the exit row, and not on the rematch row.
    pub(super) cursor_starts_on_exit_row: fn(&MatchSetup) -> bool,
}

/// What the players have chosen in the menus for a match.
pub(super) struct MatchRequest<'a> {
    pub(super) participants: Participants,
    pub(super) stage: &'a StageEntry,
    pub(super) options: MatchOptions,
}

/// One line of a player's results.
pub(super) struct Statistic {
    pub(super) label: &'static str,
    pub(super) value: String,
}

impl ModeUi {
    pub(super) fn of(mode: Mode) -> &'static ModeUi {
        match mode {
            Mode::Versus => &versus::UI,
            Mode::Adventure => &adventure::UI,
            Mode::Training => &training::UI,
        }
    }
}

impl Statistic {
    fn new(label: &'static str, value: impl ToString) -> Statistic {
        Statistic { label, value: value.to_string() }
    }

    fn damage(label: &'static str, percent: f32) -> Statistic {
        Statistic::new(label, format!("{percent:.0}%"))
    }
}

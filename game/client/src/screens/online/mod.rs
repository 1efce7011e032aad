//! Online play: the menu for hosting or joining, the lobby, and the lobby's matches.
//!
//! `online_menu` leads to `lobby`, which keeps the host's settings in `host_controls` and shows its
//! matches with `online_match_view`.

mod host_controls;
mod lobby;
mod online_match_view;
mod online_menu;

pub use lobby::LobbyScreen;
pub(super) use online_menu::OnlineMenuScreen;
use passframe_session::text::pluralize;

use crate::ui::Row;

const INPUT_DELAY_HELP: &str = "More delay means fewer rollbacks. Try 1 frame per 35 ms of ping.";

fn input_delay_row(delay_ticks: u8) -> Row {
    Row::selector("Input delay", pluralize(delay_ticks.into(), "frame"))
}

/// Turns a clause, such as an error message, into a sentence with a capital and a full stop.
fn to_sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    match letters.next() {
        Some(first) => format!("{}{}.", first.to_uppercase(), letters.as_str()),
        None => ".".into(),
    }
}

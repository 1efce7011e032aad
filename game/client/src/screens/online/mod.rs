//! Online play: the menu for hosting or joining, the lobby, and the lobby's matches.
//!
//! `online_menu` leads to `lobby`, which shows a match with `match_view` or `spectator_view`. Those
//! two share `overlay`, and all three show the `chat`.

mod chat;
mod lobby;
mod match_view;
mod online_menu;
mod overlay;
mod spectator_view;

pub use lobby::{HostSetup, LobbyScreen};
pub use online_menu::OnlineMenuScreen;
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

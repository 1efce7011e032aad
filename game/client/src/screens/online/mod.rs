//! Playing online: the way in, the lobby, and its matches.

mod entrance;
mod fighting;
mod hosting;
mod lobby;
mod picture;

pub(super) use entrance::Entrance;
pub use lobby::LobbyScreen;
use passframe_net::MAX_INPUT_DELAY_TICKS;
use passframe_session::text::pluralize;

use super::menu::{Act, Row};

const DELAY_ADVICE: &str =
    "More delay gives fewer jumps in the picture. Try a frame for each 35 ms of ping.";

fn delay_row(delay: u8) -> Row {
    Row::dial("Input delay", pluralize(delay.into(), "frame"))
}

fn turn_delay(delay: u8, act: Act) -> u8 {
    act.turned(delay, usize::from(MAX_INPUT_DELAY_TICKS) + 1) as u8
}

/// From a clause.
fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

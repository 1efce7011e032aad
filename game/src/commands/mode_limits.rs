//! Puts a game mode's limits into words, so that no command's messages need to name a mode.

use passframe_session::mode::ModeInfo;

use crate::failure::{Failure, Result};

/// Refuses a number of people that the mode does not allow.
pub(super) fn check_player_count(mode: &ModeInfo, player_count: usize) -> Result {
    if mode.players.contains(&player_count) {
        return Ok(());
    }
    Err(Failure::Request(player_limit(mode, "person", "people")))
}

/// States the limit on players, as in "a level is for one or two people".
pub(super) fn player_limit(mode: &ModeInfo, singular: &str, plural: &str) -> String {
    let noun = if *mode.players.end() == 1 { singular } else { plural };
    format!("{} is for {} {noun}", stage_phrase(mode), player_range(mode))
}

/// Returns what the mode's stages are called, with an article, as in "a level".
pub(super) fn stage_phrase(mode: &ModeInfo) -> String {
    let article = if mode.stage_noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} {}", mode.stage_noun)
}

/// Spells out how many may play, as in "two", "one or two" or "two to four".
pub(super) fn player_range(mode: &ModeInfo) -> String {
    let min = *mode.players.start();
    let max = *mode.players.end();
    match max - min {
        0 => number_word(min),
        1 => format!("{} or {}", number_word(min), number_word(max)),
        _ => format!("{} to {}", number_word(min), number_word(max)),
    }
}

fn number_word(number: usize) -> String {
    match ["zero", "one", "two", "three", "four"].get(number) {
        Some(word) => word.to_string(),
        None => number.to_string(),
    }
}

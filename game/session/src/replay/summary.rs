//! What a list of replays shows about each.

use passframe_runtime::modes::Mode;
use passframe_runtime::{Outcome, World};
use serde::{Deserialize, Serialize};

use super::Replay;
use crate::match_setup::MatchSetup;

/// The most characters of a title in a summary. They keep it within the start of a file.
const MAX_TITLE_CHARACTERS: usize = 48;

/// A few words on a replay. A file has them first, so that they can be read without the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub stage_title: String,
    /// How long the match lasted after its countdown, in ticks.
    pub ticks: u32,
    /// How the match ended, as in "Wick (P2) won", or `None` if it was left unfinished.
    pub result: Option<String>,
}

impl Replay {
    pub fn summary(&self) -> Summary {
        Summary {
            stage_title: format!("{:.MAX_TITLE_CHARACTERS$}", self.setup.stage_title),
            ticks: self.ticks().saturating_sub(self.setup.config().rules.countdown),
            result: self.result.clone(),
        }
    }
}

/// Says how a match has ended, if it has.
pub(super) fn describe_result(setup: &MatchSetup, world: &World) -> Option<String> {
    let config = setup.config();
    Some(match (config.mode(), world.outcome()?) {
        (Mode::Adventure, Outcome::Winner(_)) => "Cleared".into(),
        (Mode::Adventure, _) => "Not cleared".into(),
        (_, Outcome::Winner(port)) => {
            let player = &config.players[port];
            let title = setup.fighter_title(port);
            let number = u32::from(player.number) + 1;
            let team = if player.team.is_some() { "'s team" } else { "" };
            format!("{title:.MAX_TITLE_CHARACTERS$} (P{number}){team} won")
        }
        _ => "Draw".into(),
    })
}

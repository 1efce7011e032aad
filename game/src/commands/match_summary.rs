//! The result of a match, as `sim`, `replay --verify` and headless online play print it.

use std::io::{self, Write};

use passframe_runtime::{Score, WorldView};
use passframe_session::text::pluralize;
use passframe_session::{MatchSession, MatchSetup, winner};
use serde::Serialize;

/// How a match stands. The field names are released as JSON keys.
#[derive(Serialize)]
pub(super) struct MatchSummary {
    ticks: u32,
    /// The world's hash in hexadecimal, since many readers of JSON would round so large a number.
    hash: String,
    /// The number of runtime errors in scripts.
    faults: usize,
    /// The winner's port, which is an index into `players`, or `None` for a draw or an unfinished
    /// match.
    winner: Option<usize>,
    players: Vec<PlayerSummary>,
}

#[derive(Serialize)]
struct PlayerSummary {
    fighter: String,
    #[serde(flatten)]
    score: Score,
}

impl MatchSummary {
    pub(super) fn new(view: WorldView, setup: &MatchSetup, fault_count: usize) -> MatchSummary {
        let mut players = Vec::new();
        // `cpu_levels` has an entry for every player, whether a CPU or not.
        for port in 0..setup.cpu_levels.len() {
            players.push(PlayerSummary {
                fighter: setup.fighter_title(port).into(),
                score: view.simulation.score(view.world, port),
            });
        }
        MatchSummary {
            ticks: view.world.tick(),
            hash: format!("{:016x}", view.simulation.hash(view.world)),
            faults: fault_count,
            winner: winner(view.world),
            players,
        }
    }

    pub(super) fn of_session(session: &MatchSession) -> MatchSummary {
        MatchSummary::new(session.view(), &session.replay.setup, session.fault_count)
    }

    /// Prints a row for each player, and then the outcome.
    pub(super) fn print_table(&self) -> io::Result<()> {
        const NAME_HEADING: &str = "fighter";
        let name_widths = self.players.iter().map(|player| player.fighter.chars().count());
        let width = name_widths.fold(NAME_HEADING.len(), usize::max);

        let mut out = io::stdout();
        writeln!(out, "   {NAME_HEADING:width$}  dealt  taken  KOs  falls  self-destructs")?;
        for (port, PlayerSummary { fighter, score }) in self.players.iter().enumerate() {
            let Score { damage_dealt, damage_taken, kos, falls, self_destructs, .. } = score;
            writeln!(
                out,
                "P{} {fighter:width$} {damage_dealt:5.0}% {damage_taken:5.0}% {kos:4} {falls:6} \
                 {self_destructs:15}",
                port + 1
            )?;
        }

        let outcome = match self.winner {
            Some(port) => format!("P{} won", port + 1),
            None => "Nobody has won".into(),
        };
        let ticks = pluralize(self.ticks as usize, "tick");
        let faults = pluralize(self.faults, "fault");
        writeln!(out, "\n{outcome} after {ticks}, with {faults}. Hash {}.", self.hash)
    }
}

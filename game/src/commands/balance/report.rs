//! The report of `passframe balance`: each fighter's win rates, falls and move usage.
//!
//! A side is one fighter's part in one match. A slot is one of the standard moves that every
//! fighter has, and a fault is a runtime error in a script.

use passframe_frames::slot_names;
use passframe_session::Fighter;
use passframe_session::text::pluralize;
use serde::Serialize;

use super::match_stats::{MatchStats, MoveCounts, SideStats};

/// The least width of a fighter's column, in characters, before the gap.
const MIN_NAME_WIDTH: usize = 7;
const COLUMN_GAP: usize = 2;
/// How much wider the column of labels is than a fighter's, to leave room for "against".
const LABEL_EXTRA_WIDTH: usize = 9;

/// The totals over all matches. The field names are released as JSON keys.
#[derive(Serialize)]
pub(super) struct BalanceReport {
    matches: usize,
    faults: usize,
    stalemates: usize,
    fighters: Vec<FighterTotals>,
}

/// One fighter's totals. The field names are released as JSON keys.
#[derive(Serialize)]
struct FighterTotals {
    name: String,
    /// The share of all its matches that the fighter won, from 0 to 1. A draw is half a win.
    win_rate: Option<f64>,
    /// The win rate against each fighter in turn, which is `None` against itself.
    against: Vec<Option<f64>>,
    falls: u32,
    self_destructs: u32,
    moves: MoveCounts,
}

impl BalanceReport {
    pub(super) fn new(fighters: &[Fighter], matches: &[MatchStats]) -> BalanceReport {
        let mut totals = Vec::new();
        for (index, fighter) in fighters.iter().enumerate() {
            let all_sides = matches.iter().flat_map(|stats| &stats.sides);
            let sides: Vec<_> = all_sides.filter(|side| side.fighter_index == index).collect();
            totals.push(FighterTotals::new(&fighter.name, &sides, fighters.len()));
        }
        BalanceReport {
            matches: matches.len(),
            faults: matches.iter().map(|stats| stats.fault_count).sum(),
            stalemates: matches.iter().filter(|stats| stats.is_stalemate).count(),
            fighters: totals,
        }
    }

    /// Formats the report as a table with a column for each fighter.
    pub(super) fn to_text(&self) -> String {
        let mut lines = vec![
            self.row("", |totals| totals.name.clone()),
            self.row("wins", |totals| format_win_rate(totals.win_rate)),
        ];
        for (index, opponent) in self.fighters.iter().enumerate() {
            let label = format!("  against {}", opponent.name);
            lines.push(self.row(&label, |totals| format_win_rate(totals.against[index])));
        }
        lines.push(self.row("falls", |totals| totals.falls.to_string()));
        lines.push(self.row("  self-destructs", |totals| totals.self_destructs.to_string()));

        lines.push("\nshare of moves".into());
        for slot in slot_names() {
            let label = format!("  {slot}");
            lines.push(self.row(&label, |totals| format!("{:.1}%", totals.usage(slot) * 100.0)));
        }

        let match_noun = if self.matches == 1 { "match" } else { "matches" };
        let faults = pluralize(self.faults, "fault");
        let stalemates = pluralize(self.stalemates, "stalemate");
        lines.push(format!("\n{} {match_noun}, {faults}, {stalemates}", self.matches));
        lines.join("\n")
    }

    /// Formats a label, followed by a cell for each fighter.
    fn row(&self, label: &str, cell: impl Fn(&FighterTotals) -> String) -> String {
        let name_widths = self.fighters.iter().map(|totals| totals.name.chars().count());
        let cell_width = name_widths.fold(MIN_NAME_WIDTH, usize::max) + COLUMN_GAP;
        let label_width = cell_width + LABEL_EXTRA_WIDTH;
        let mut row = format!("{label:label_width$}");
        for totals in &self.fighters {
            row += &format!("{:>cell_width$}", cell(totals));
        }
        row
    }
}

impl FighterTotals {
    /// Adds up the sides that one fighter played.
    fn new(name: &str, sides: &[&SideStats], fighter_count: usize) -> FighterTotals {
        let mut against = Vec::new();
        for opponent_index in 0..fighter_count {
            let mut matchup = sides.to_vec();
            matchup.retain(|side| side.opponent_index == opponent_index);
            against.push(win_rate(&matchup));
        }
        let mut moves: MoveCounts = slot_names().map(|slot| (slot, 0)).collect();
        for side in sides {
            for (slot, count) in &side.move_counts {
                *moves.entry(slot).or_default() += count;
            }
        }
        FighterTotals {
            name: name.into(),
            win_rate: win_rate(sides),
            against,
            falls: sides.iter().map(|side| side.score.falls).sum(),
            self_destructs: sides.iter().map(|side| side.score.self_destructs).sum(),
            moves,
        }
    }

    /// Returns one slot's share of all the moves that the fighter started, from 0 to 1.
    fn usage(&self, slot: &str) -> f64 {
        let total: u32 = self.moves.values().sum();
        f64::from(self.moves[slot]) / f64::from(total.max(1))
    }
}

fn win_rate(sides: &[&SideStats]) -> Option<f64> {
    if sides.is_empty() {
        return None;
    }
    let wins: f64 = sides.iter().map(|side| side.win_share).sum();
    Some(wins / sides.len() as f64)
}

fn format_win_rate(rate: Option<f64>) -> String {
    match rate {
        Some(rate) => format!("{:.0}%", rate * 100.0),
        None => "-".into(),
    }
}

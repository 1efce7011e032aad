//! `passframe balance`: plays CPU matches between every pair of fighters, on all cores.
//!
//! `match_stats` plays one match, and `report` adds up the results. A port is a player's index in a
//! match.

mod match_stats;
mod report;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use match_stats::MatchStats;
use passframe_session::{Fighter, MatchSetup, PlayerSetup, StageEntry};
use rayon::prelude::*;
use report::BalanceReport;

use super::args::{MAX_CPU_LEVEL, cpu_level_parser};
use super::sim::cpu_match_rules;
use crate::failure::{Failure, Result};
use crate::json::print_json;
use crate::lookup::{find_fighters, find_stage};

pub(super) const AFTER_HELP: &str = "\
Each pair of fighters takes the stages in turn, and plays from both sides of each
stage. A stalemate is a match that reaches the time limit of 8 minutes.

Examples:
  passframe balance
  passframe balance --fighters my_fighter/,mallet,thistle --matches 40 --json";

/// The most matches for one pair. Each `--seed` stands for this many match seeds, so that two seeds
/// share no match.
const MAX_MATCHES: u32 = 10_000;

#[derive(Args)]
pub(super) struct BalanceArgs {
    /// Fighters' names or paths, separated by commas [default: the bundled fighters]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    fighters: Vec<PathBuf>,

    /// Stages' names or paths, separated by commas [default: the bundled stages]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    stages: Vec<PathBuf>,

    /// How many matches each pair of fighters plays
    #[arg(long, value_name = "N", default_value_t = 16)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_MATCHES.into()))]
    matches: u32,

    /// The level of every CPU, from 1 to 9
    #[arg(long, value_name = "LEVEL", default_value_t = MAX_CPU_LEVEL)]
    #[arg(value_parser = cpu_level_parser())]
    cpu: u8,

    /// The random seed; a different seed gives different matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print the report as a JSON object
    #[arg(long)]
    json: bool,
}

/// One match of the round robin.
struct ScheduledMatch {
    /// Each port's index in the list of fighters.
    fighter_indices: [usize; 2],
    /// How many matches the same pair has before this one.
    round: u32,
}

impl BalanceArgs {
    pub(super) fn run(mut self) -> Result {
        if self.fighters.is_empty() {
            self.fighters = passframe_movesets::fighters().map(PathBuf::from).collect();
        }
        if self.stages.is_empty() {
            self.stages = passframe_stages::names().map(PathBuf::from).collect();
        }
        if self.fighters.len() < 2 {
            return Err(Failure::Request(
                "--fighters needs two or more, such as my_fighter/,mallet".into(),
            ));
        }
        let fighters = find_fighters(&self.fighters)?;
        let stages: Vec<_> =
            self.stages.iter().map(|path| find_stage(path)).collect::<Result<_>>()?;

        let report = BalanceReport::new(&fighters, &self.play_all(&fighters, &stages)?);
        if self.json {
            print_json(&report)?;
        } else {
            writeln!(io::stdout(), "{}", report.to_text())?;
        }
        Ok(())
    }

    /// Plays the whole round robin in parallel, with a progress bar.
    fn play_all(&self, fighters: &[Fighter], stages: &[StageEntry]) -> Result<Vec<MatchStats>> {
        let schedule = schedule_matches(fighters.len(), self.matches);
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} to go")
            .expect("the template is valid");
        let progress = ProgressBar::new(schedule.len() as u64).with_style(style);
        let results = schedule
            .into_par_iter()
            .map(|scheduled| {
                let setup = self.match_setup(&scheduled, fighters, stages)?;
                let stats = MatchStats::play(setup, scheduled.fighter_indices);
                progress.inc(1);
                Ok(stats)
            })
            .collect();
        progress.finish_and_clear();
        results
    }

    fn match_setup(
        &self,
        scheduled: &ScheduledMatch,
        fighters: &[Fighter],
        stages: &[StageEntry],
    ) -> Result<MatchSetup> {
        let pair = scheduled.fighter_indices.map(|index| fighters[index].clone());
        let players = PlayerSetup::free_for_all(&pair, |_| Some(self.cpu));
        // A pair plays each stage twice running, once from each side.
        let stage = &stages[scheduled.round as usize / 2 % stages.len()];
        let seed = self.seed.wrapping_mul(MAX_MATCHES.into()).wrapping_add(scheduled.round.into());
        Ok(MatchSetup::new(&players, stage, cpu_match_rules(), seed)?)
    }
}

/// Lists `rounds` matches for each pair of fighters, who swap ports after every match.
fn schedule_matches(fighter_count: usize, rounds: u32) -> Vec<ScheduledMatch> {
    let mut schedule = Vec::new();
    for first in 0..fighter_count {
        for second in 0..first {
            for round in 0..rounds {
                let fighter_indices =
                    if round % 2 == 0 { [first, second] } else { [second, first] };
                schedule.push(ScheduledMatch { fighter_indices, round });
            }
        }
    }
    schedule
}

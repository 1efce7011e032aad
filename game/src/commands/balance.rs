//! `passframe balance`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use passframe_frames::slot_names;
use passframe_runtime::{EntityView, Score};
use passframe_session::text::pluralize;
use passframe_session::{Fighter, MatchSession, MatchSetup, PlayerSetup, winner};
use rayon::prelude::*;
use serde::Serialize;

use super::sim::rules;
use crate::failure::{Failure, Result};
use crate::lookup::{find_fighters, find_stage};

pub(super) const AFTER_HELP: &str = "\
Each pair takes the stages in turn, and changes sides on each. A stalemate is a
match that reaches the limit of 8 minutes.

Examples:
  passframe balance
  passframe balance --fighters my_fighter/,mallet,thistle --matches 40 --json";

#[derive(Args)]
pub(super) struct Balance {
    /// Names or paths, with commas between [default: the bundled fighters]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    fighters: Vec<PathBuf>,

    /// Names or paths, with commas between [default: the bundled stages]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    stages: Vec<PathBuf>,

    /// Matches for each pair of fighters
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u32).range(1..=10_000))]
    matches: u32,

    /// The level of every CPU, from 1 to 9
    #[arg(long, value_name = "LEVEL", default_value_t = 9, value_parser = value_parser!(u8).range(1..=9))]
    cpu: u8,

    /// Another seed gives other matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print the report as a JSON object
    #[arg(long)]
    json: bool,
}

type Usage = BTreeMap<&'static str, u32>;

struct Played {
    /// The places in the list of fighters of each port's.
    pair: [usize; 2],
    winner: Option<usize>,
    scores: [Score; 2],
    moves: [Usage; 2],
    faults: usize,
    is_stalemate: bool,
}

#[derive(Serialize)]
struct Report {
    matches: usize,
    faults: usize,
    stalemates: usize,
    fighters: Vec<Record>,
}

#[derive(Serialize)]
struct Record {
    name: String,
    /// From 0 to 1, as are those against each fighter in turn. A draw is half a win.
    win_rate: Option<f64>,
    against: Vec<Option<f64>>,
    falls: u32,
    self_destructs: u32,
    /// How often each was started.
    moves: Usage,
}

/// A special is an action, which may play many subactions. Any other slot is a subaction.
fn slot(fighter: EntityView) -> Option<&'static str> {
    let special = fighter.action().filter(|action| action.ends_with("Special"));
    slot_names().find(|&name| Some(name) == special.or(fighter.subaction()))
}

fn play(pair: [usize; 2], lineup: MatchSetup) -> Played {
    let (mut bout, mut moves, mut last) =
        (MatchSession::new(lineup), <[Usage; 2]>::default(), [None; 2]);
    bout.run_to_end(u32::MAX, |bout| {
        for (port, last) in last.iter_mut().enumerate() {
            let now = bout.view().simulation.fighter(bout.view().world, port).and_then(slot);
            if let Some(name) = now.filter(|_| now != *last) {
                *moves[port].entry(name).or_default() += 1;
            }
            *last = now;
        }
    });
    let (now, faults) = (bout.view(), bout.fault_count);
    let scores = [0, 1].map(|port| now.simulation.score(now.world, port));
    Played {
        pair,
        winner: winner(now.world),
        scores,
        moves,
        faults,
        is_stalemate: now.world.tick() >= rules().time_limit,
    }
}

impl Balance {
    pub(super) fn run(mut self) -> Result {
        self.fighters.extend(
            self.fighters
                .is_empty()
                .then(passframe_movesets::fighters)
                .into_iter()
                .flatten()
                .map(PathBuf::from),
        );
        self.stages.extend(
            self.stages
                .is_empty()
                .then(passframe_stages::names)
                .into_iter()
                .flatten()
                .map(PathBuf::from),
        );
        if self.fighters.len() < 2 {
            return Err(Failure::Call(
                "--fighters needs two or more, such as my_fighter/,mallet".into(),
            ));
        }
        let fighters = find_fighters(&self.fighters)?;
        let arenas =
            self.stages.iter().map(|stage| find_stage(stage)).collect::<Result<Vec<_>>>()?;
        let pairs =
            (0..fighters.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        let games: Vec<_> =
            pairs.flat_map(|pair| (0..self.matches).map(move |round| (pair, round))).collect();

        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} to go")
            .expect("the template is sound");
        let bar = ProgressBar::new(games.len() as u64).with_style(style);
        let played = games.into_par_iter().map(|(mut pair, round)| {
            pair.rotate_left(round as usize % 2);
            let (two, arena) = (
                pair.map(|place| fighters[place].clone()),
                &arenas[round as usize / 2 % arenas.len()],
            );
            let seed = self.seed.wrapping_mul(10_000).wrapping_add(round.into());
            let played = play(
                pair,
                MatchSetup::new(
                    &PlayerSetup::free_for_all(&two, |_| Some(self.cpu)),
                    arena,
                    rules(),
                    seed,
                )?,
            );
            bar.inc(1);
            Ok(played)
        });
        let played = played.collect::<Result<Vec<_>>>();
        bar.finish_and_clear();
        let report = Report::of(&fighters, &played?);
        let text = if self.json {
            serde_json::to_string(&report).expect("plain data always encodes")
        } else {
            report.text()
        };
        Ok(writeln!(std::io::stdout(), "{text}")?)
    }
}

impl Report {
    fn of(fighters: &[Fighter], played: &[Played]) -> Report {
        let record = |(place, fighter): (usize, &Fighter)| {
            let own = || {
                played
                    .iter()
                    .filter_map(|game| Some((game, game.pair.iter().position(|&it| it == place)?)))
            };
            let rate = |rival: Option<usize>| {
                let games = own()
                    .filter(|(game, port)| rival.is_none_or(|rival| game.pair[1 - port] == rival));
                let wins: Vec<f64> = games
                    .map(|(game, port)| game.winner.map_or(0.5, |winner| (winner == port).into()))
                    .collect();
                (!wins.is_empty()).then(|| wins.iter().sum::<f64>() / wins.len() as f64)
            };
            let mut moves: Usage = slot_names().map(|name| (name, 0)).collect();
            own()
                .flat_map(|(game, port)| &game.moves[port])
                .for_each(|(name, uses)| *moves.entry(name).or_default() += uses);
            Record {
                name: fighter.name.clone(),
                win_rate: rate(None),
                against: (0..fighters.len()).map(|rival| rate(Some(rival))).collect(),
                falls: own().map(|(game, port)| game.scores[port].falls).sum(),
                self_destructs: own().map(|(game, port)| game.scores[port].self_destructs).sum(),
                moves,
            }
        };
        Report {
            matches: played.len(),
            faults: played.iter().map(|game| game.faults).sum(),
            stalemates: played.iter().filter(|game| game.is_stalemate).count(),
            fighters: fighters.iter().enumerate().map(record).collect(),
        }
    }

    /// A column for each fighter.
    fn text(&self) -> String {
        let width =
            self.fighters.iter().map(|record| record.name.chars().count()).fold(7, usize::max) + 2;
        let row = |label: &str, cell: &dyn Fn(&Record) -> String| {
            self.fighters.iter().fold(format!("{label:0$}", width + 9), |row, record| {
                format!("{row}{:>width$}", cell(record))
            })
        };
        let percent =
            |share: Option<f64>| share.map_or("-".into(), |share| format!("{:.0}%", share * 100.0));
        let mut rows = vec![
            row("", &|record| record.name.clone()),
            row("wins", &|record| percent(record.win_rate)),
        ];
        for (place, rival) in self.fighters.iter().enumerate() {
            rows.push(row(&format!("  against {}", rival.name), &|record| {
                percent(record.against[place])
            }));
        }
        rows.extend([
            row("falls", &|record| record.falls.to_string()),
            row("  self-destructs", &|record| record.self_destructs.to_string()),
        ]);
        rows.extend([String::new(), "share of moves".into()]);
        for name in slot_names() {
            let share = |record: &Record| {
                f64::from(record.moves[name]) / f64::from(record.moves.values().sum::<u32>().max(1))
            };
            rows.push(row(&format!("  {name}"), &|record| {
                format!("{:.1}%", share(record) * 100.0)
            }));
        }
        let matches =
            format!("{} {}", self.matches, if self.matches == 1 { "match" } else { "matches" });
        format!(
            "{}\n\n{matches}, {}, {}",
            rows.join("\n"),
            pluralize(self.faults, "fault"),
            pluralize(self.stalemates, "stalemate")
        )
    }
}

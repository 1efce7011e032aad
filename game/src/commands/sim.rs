//! `passframe sim`, and the account of a match that `passframe replay` also gives.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};
use glam::vec2;
use passframe_runtime::{Rules, Score};
use serde::Serialize;

use crate::bout::{Bout, Entrant, Faults, Lineup, winner};
use crate::content::{Arena, Fighter};
use crate::disk::save;
use crate::draw::{Art, Canvas, Moment, Options, Picture};
use crate::failure::{Failure, Outcome, count};
use crate::fair::FairRules;
use crate::settings::HouseRules;
use crate::window;

pub(super) const AFTER_HELP: &str = "\
The match has 3 stocks and a limit of 8 minutes. The same arguments give the
same match on every machine.

Examples:
  passframe sim --fighters mallet,my_fighter/ --cpu 9,3 --json
  passframe sim --fighters mallet,thistle,cairn,wick --record four.pfreplay
  passframe sim --fighters mallet,wick --ticks 600 --shot ten_seconds.png";

#[derive(Args)]
pub(super) struct Sim {
    /// Two to four names or paths, with commas between; in a level, one or two
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
    fighters: Vec<PathBuf>,

    /// A .tmx file, or the name of a stage or a level
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// One level from 1 to 9 for all, or one for each fighter
    #[arg(long, value_name = "LEVELS", value_delimiter = ',', default_value = "9", value_parser = value_parser!(u8).range(1..=9))]
    cpu: Vec<u8>,

    /// Hold the fighters to the limits of fair play: a file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Another seed gives another match
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Stop at this tick, if the match has not ended
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,

    /// Save a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Save a picture of the last tick
    #[arg(long, value_name = "FILE.png")]
    shot: Option<PathBuf>,

    /// Show hitboxes, ways and behaviour trees in that picture
    #[arg(long, requires = "shot")]
    hitboxes: bool,

    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

/// The player's settings have no say, so that a result can be repeated anywhere.
pub(super) fn rules() -> Rules {
    let mut rules = HouseRules { minutes: 8, ..HouseRules::default() }.rules();
    rules.countdown = 0;
    rules
}

#[derive(Serialize)]
pub(super) struct Account {
    ticks: u32,
    /// In hexadecimal, since many readers of JSON would round so large a number.
    hash: String,
    faults: usize,
    winner: Option<usize>,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Player {
    fighter: String,
    #[serde(flatten)]
    score: Score,
}

impl Account {
    pub(super) fn of(now: Moment, lineup: &Lineup, faults: usize) -> Account {
        let player = |port| Player {
            fighter: lineup.title(port).into(),
            score: now.simulation.score(now.world, port),
        };
        let (hash, players) = (
            format!("{:016x}", now.simulation.hash(now.world)),
            (0..lineup.levels.len()).map(player).collect(),
        );
        Account { ticks: now.world.tick(), hash, faults, winner: winner(now.world), players }
    }

    pub(super) fn print(&self, json: bool) -> Outcome {
        let mut out = std::io::stdout();
        if json {
            return Ok(writeln!(
                out,
                "{}",
                serde_json::to_string(self).expect("plain data always encodes")
            )?);
        }
        let width =
            self.players.iter().map(|player| player.fighter.chars().count()).fold(7, usize::max);
        writeln!(out, "   {:width$}  dealt  taken  KOs  falls  self-destructs", "fighter")?;
        for (port, Player { fighter, score }) in self.players.iter().enumerate() {
            let Score { damage_dealt, damage_taken, kos, falls, self_destructs, .. } = score;
            writeln!(
                out,
                "P{} {fighter:width$} {damage_dealt:5.0}% {damage_taken:5.0}% {kos:4} {falls:6} {self_destructs:15}",
                port + 1
            )?;
        }
        let verdict =
            self.winner.map_or("Nobody has won".into(), |port| format!("P{} won", port + 1));
        Ok(writeln!(
            out,
            "\n{verdict} after {}, with {}. Hash {}.",
            count(self.ticks as usize, "tick"),
            count(self.faults, "fault"),
            self.hash
        )?)
    }
}

impl Sim {
    pub(super) fn run(self) -> Outcome {
        let players = self.fighters.len();
        let arena = Arena::find(&self.stage)?;
        let is_level = arena.stage.level.is_some();
        if is_level && players > 2 {
            return Err(Failure::Call(format!(
                "a level is for one or two fighters, and --fighters has {players}"
            )));
        } else if !is_level && !(2..=4).contains(&players) {
            return Err(Failure::Call(format!(
                "--fighters needs two to four, such as mallet,wick; it has {players}"
            )));
        } else if ![1, players].contains(&self.cpu.len()) {
            return Err(Failure::Call(format!(
                "--cpu needs one level, or one for each of the {players} fighters; it has {}",
                self.cpu.len()
            )));
        } else if self.shot.as_ref().is_some_and(|shot| {
            shot.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("png"))
        }) {
            return Err(Failure::Call("the file for --shot must end in .png".into()));
        }
        let fighters = Fighter::find_all(&self.fighters)?;
        let entrants = Entrant::all(&fighters, |port| Some(self.cpu[port % self.cpu.len()]));
        let mut rules = rules();
        rules.fair_play =
            self.rules.as_deref().map(FairRules::find).transpose()?.map(|it| it.clamps());
        let lineup = Lineup::new(&entrants, &arena, rules, self.seed)?;
        let (art, mut bout, mut told) = (
            self.shot.as_ref().map(|_| Art::load(lineup.program())).transpose()?,
            Bout::new(lineup),
            Faults::default(),
        );
        let mut picture = art.map(|art| {
            Picture::new(bout.now(), art, Options { hitboxes: self.hitboxes, ..Options::default() })
        });
        bout.play_out(self.ticks.unwrap_or(u32::MAX), |bout| {
            picture.iter_mut().for_each(|picture| picture.follow(bout.now(), &bout.events));
            told.tell(&bout.events);
        });
        self.record.iter().try_for_each(|path| save(path, &bout.replay.to_bytes()))?;
        let account = Account::of(bout.now(), &bout.replay.lineup, bout.faults);
        let Some((path, picture)) = self.shot.zip(picture) else { return account.print(self.json) };
        window::offscreen(move |gpu| {
            let mut canvas = Canvas::default();
            canvas.begin(vec2(1280.0, 720.0));
            picture.draw(&mut canvas, bout.now());
            save(&path, &gpu.capture(&canvas).to_png())?;
            account.print(self.json)
        })
        .unwrap_or_else(|| Err(Failure::Call(format!("cannot draw: {}", window::NO_OPENGL))))
    }
}

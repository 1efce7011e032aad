//! `passframe sim`, and the account of a match that `passframe replay` also gives.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, value_parser};
use glam::vec2;
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, interrupt};
use passframe_render::{Art, Canvas, MatchRenderer, RenderOptions, capture};
use passframe_runtime::{Input, Rules, Score, WorldView};
use passframe_session::fair::FairPlayRules;
use passframe_session::logs::print_logs;
use passframe_session::text::pluralize;
use passframe_session::{
    FaultReporter, MatchOptions, MatchSession, MatchSetup, PlayerSetup, winner,
};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::lookup::{find_fighters, find_stage};
use crate::offscreen;
use crate::output::{Output, OutputKind, Outputs};

pub(super) const AFTER_HELP: &str = "\
The match has 3 stocks and a limit of 8 minutes. The same arguments give the
same match on every machine. What a moveset logs, and any fault, is printed on
standard error.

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
    let mut rules = MatchOptions { minutes: 8, ..MatchOptions::default() }.to_rules();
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
    pub(super) fn of(now: WorldView, lineup: &MatchSetup, faults: usize) -> Account {
        let player = |port| Player {
            fighter: lineup.fighter_title(port).into(),
            score: now.simulation.score(now.world, port),
        };
        let (hash, players) = (
            format!("{:016x}", now.simulation.hash(now.world)),
            (0..lineup.cpu_levels.len()).map(player).collect(),
        );
        Account { ticks: now.world.tick(), hash, faults, winner: winner(now.world), players }
    }

    pub(super) fn print(&self, json: bool) -> Result {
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
            pluralize(self.ticks as usize, "tick"),
            pluralize(self.faults, "fault"),
            self.hash
        )?)
    }
}

impl Sim {
    /// Checks the arguments, and loads what they name.
    fn lineup(&self) -> Result<MatchSetup> {
        let players = self.fighters.len();
        let arena = find_stage(&self.stage)?;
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
        let fighters = find_fighters(&self.fighters)?;
        let entrants =
            PlayerSetup::free_for_all(&fighters, |port| Some(self.cpu[port % self.cpu.len()]));
        let mut rules = rules();
        rules.fair_play = self
            .rules
            .as_deref()
            .map(|path| FairPlayRules::load(DISK, path))
            .transpose()?
            .map(|it| it.clamps());
        Ok(MatchSetup::new(&entrants, &arena, rules, self.seed)?)
    }

    pub(super) fn run(self) -> Result {
        let lineup = self.lineup()?;
        let mut outputs = Outputs::new(lineup.source_paths().chain(self.rules.as_deref()));
        let mut claim = |path: &Option<PathBuf>, kind| {
            path.as_ref().map(|path| outputs.claim(path, kind)).transpose()
        };
        let record = claim(&self.record, OutputKind::Replay)?;
        let shot = claim(&self.shot, OutputKind::Picture)?;

        let art = shot.as_ref().map(|_| Art::load(lineup.program())).transpose()?;
        let mut bout = MatchSession::new(lineup);
        let options = RenderOptions { hitboxes: self.hitboxes, ..RenderOptions::default() };
        let mut picture = art.map(|art| MatchRenderer::new(bout.view(), art, options));
        if record.is_some() {
            interrupt::listen();
        }
        self.play(&mut bout, &mut picture);
        if let Some(record) = &record {
            record.save(&bout.replay.to_bytes())?;
            if interrupt::is_requested() {
                let path = record.path().display();
                eprint_line(format_args!("interrupted; the match so far is in {path}"));
            }
        }
        let account = Account::of(bout.view(), &bout.replay.setup, bout.fault_count);
        let report = move || account.print(self.json);
        match shot.zip(picture) {
            Some((shot, picture)) if !interrupt::is_requested() => {
                shoot(shot, picture, bout, report)
            }
            _ => report(),
        }
    }

    /// Plays until the match ends, `--ticks` is reached, or it is interrupted.
    fn play(&self, bout: &mut MatchSession, picture: &mut Option<MatchRenderer>) {
        let last_tick = self.ticks.unwrap_or(u32::MAX);
        let mut faults = FaultReporter::default();
        while bout.view().world.outcome().is_none()
            && bout.view().world.tick() < last_tick
            && !interrupt::is_requested()
        {
            bout.step(|_| Input::default());
            if let Some(picture) = picture {
                picture.update(bout.view(), &bout.events);
            }
            print_logs(bout.view(), &bout.events);
            faults.report(&bout.events);
        }
    }
}

/// Saves a picture of the last tick, and then calls `report`. Drawing must be a command's last step.
fn shoot(
    shot: Output,
    picture: MatchRenderer,
    bout: MatchSession,
    report: impl FnOnce() -> Result + 'static,
) -> Result {
    offscreen::run(move |gpu| {
        let mut canvas = Canvas::default();
        canvas.begin(vec2(1280.0, 720.0));
        picture.draw(&mut canvas, bout.view());
        shot.save(&capture::encode_png(&gpu.capture(&canvas)))?;
        report()
    })
    .unwrap_or_else(|| Err(Failure::Call(format!("cannot draw: {}", offscreen::NO_OPENGL))))
}

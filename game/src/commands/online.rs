//! `passframe host` and `passframe join`

use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use passframe_client::screens::{GameContext, LobbyScreen};
use passframe_client::settings::OnlineSettings;
use passframe_net::{
    Address, Invite, LobbySettings, MAX_INPUT_DELAY_TICKS, MAX_SEATS, OnlineSession,
};
use passframe_platform::{DISK, Folders};
use passframe_session::fair::FairPlayRules;
use passframe_session::{Fighter, MAX_MINUTES, MAX_STOCKS, MatchOptions, fair};

use super::headless::Headless;
use super::play::WindowOptions;
use crate::failure::{Failure, Result};
use crate::lookup::{find_fighter, find_stage};
use crate::output::{OutputKind, Outputs};

pub(super) const HOST_HELP: &str = "\
The invite is the first line printed. Across the internet, forward the UDP port
on your router to this machine, and give your public address as --address.

Examples:
  passframe host --fighter my_fighter/
  passframe host --address 203.0.113.7 --rules standard
  passframe host --bind 127.0.0.1:0 --headless --cpu 9 --ticks 600 --json";

pub(super) const JOIN_HELP: &str = "\
Examples:
  passframe join INVITE --fighter my_fighter/
  passframe join INVITE --headless --cpu 9 --json";

#[derive(Args)]
pub(super) struct Host {
    /// The address and UDP port to listen on. Port 0 picks a free one [default: 0.0.0.0:7460]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,

    /// The address to put in the invite, if friends reach you by another than this machine's
    #[arg(long, value_name = "ADDR")]
    address: Option<Address>,

    /// Wait for this many, counting you, and let in no more [default: 2 if headless, or else 2 to 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..=MAX_SEATS as i64))]
    players: Option<u8>,

    /// A .tmx file, or the name of a stage
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// Lives for each player [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_STOCKS.into()))]
    stocks: Option<u8>,

    /// End each match after this many minutes [default: 8 if headless]
    #[arg(long, value_name = "MINUTES", value_parser = value_parser!(u8).range(1..=MAX_MINUTES.into()))]
    time: Option<u8>,

    /// Turn fair play on: a rules file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Stop at this tick, if the match has not ended
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,

    #[command(flatten)]
    player: Player,
}

#[derive(Args)]
pub(super) struct Join {
    /// What the host sent you
    invite: String,

    #[command(flatten)]
    player: Player,
}

#[derive(Args)]
struct Player {
    /// Your fighter: a .moves file, a folder, a package or a name
    #[arg(long, value_name = "FIGHTER", default_value = "mallet")]
    fighter: PathBuf,

    /// Hold your inputs back by this many ticks, for fewer rollbacks [default: 2, or 0 if headless]
    #[arg(long, value_name = "TICKS", value_parser = value_parser!(u8).range(0..=MAX_INPUT_DELAY_TICKS.into()))]
    delay: Option<u8>,

    /// Open no window: a CPU plays one match, and its result is printed
    #[arg(long)]
    headless: bool,

    /// That CPU's level, from 1 to 9 [default: 9]
    #[arg(long, value_name = "LEVEL", requires = "headless", value_parser = value_parser!(u8).range(1..=9))]
    cpu: Option<u8>,

    /// Save the replay here, and not with the others
    #[arg(long, value_name = "FILE", requires = "headless")]
    record: Option<PathBuf>,

    /// Print the invite and the result as JSON objects, one to a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    window: WindowOptions,
}

impl Host {
    pub(super) fn run(self) -> Result {
        let (fighter, arena) =
            (find_fighter(&self.player.fighter, None)?, find_stage(&self.stage)?);
        let players = self.players.unwrap_or(2);
        if arena.stage.level.is_some() {
            return Err(Failure::Call(format!(
                "{} is a level, and those are not played online",
                arena.title
            )));
        } else if arena.stage.spawn_points.len() < players.into() {
            return Err(Failure::Content(format!(
                "{} has too few spawn points for {players} players",
                arena.title
            )));
        }
        let fair_play =
            self.rules.as_deref().map(|path| FairPlayRules::load(DISK, path)).transpose()?;
        let fair_play = self.rules.as_deref().map(fair::rules_title).zip(fair_play);
        let match_files = arena.files.iter().chain(&self.rules).map(PathBuf::as_path);
        let headless = self.player.prepare_headless(&fighter, match_files)?;
        let open = |settings: &OnlineSettings, usual: MatchOptions, seats: usize| {
            let (stocks, minutes) =
                (self.stocks.unwrap_or(usual.stocks), self.time.unwrap_or(usual.minutes));
            let (rules, ticks) =
                (MatchOptions { stocks, minutes, ..usual }, self.ticks.unwrap_or(u32::MAX));
            let terms =
                LobbySettings { stages: vec![arena], rules, fair_play, players, tick_limit: ticks };
            // The settings' address is for the settings' port.
            let address =
                self.address.clone().or(settings.public_address().filter(|_| self.bind.is_none()));
            let (bind, seats) =
                (self.bind.unwrap_or(settings.bind), self.players.map_or(seats, usize::from));
            let (mut session, invite) = OnlineSession::host(
                bind,
                address,
                seats,
                passframe_net::AssetCache::new(DISK, Folders::find().downloads),
            )?;
            session.apply_settings(&terms)?;
            let line = match self.player.json {
                true => format!("{{\"invite\": {}}}", serde_json::json!(invite.to_string())),
                false => invite.to_string(),
            };
            writeln!(std::io::stdout(), "{line}")?;
            Ok::<_, Failure>((session, invite, terms))
        };
        if let Some(headless) = headless {
            let rules = MatchOptions { minutes: 8, ..MatchOptions::default() };
            return headless.play(open(&OnlineSettings::default(), rules, 2)?.0, &fighter);
        }
        self.player.window.open(|game| {
            let (session, invite, terms) =
                open(&game.settings.online, game.settings.rules, MAX_SEATS)?;
            Ok(Box::new(
                self.player
                    .lobby(game, session, fighter)?
                    .with_host_controls(game, invite, terms)?,
            ))
        })
    }
}

impl Join {
    pub(super) fn run(self) -> Result {
        let invite: Invite = self.invite.parse().map_err(|why: &str| Failure::Call(why.into()))?;
        let fighter = find_fighter(&self.player.fighter, None)?;
        let join = || {
            OnlineSession::join(
                invite,
                passframe_net::AssetCache::new(DISK, Folders::find().downloads),
            )
        };
        if let Some(headless) = self.player.prepare_headless(&fighter, [])? {
            return headless.play(join()?, &fighter);
        }
        self.player.window.open(|game| Ok(Box::new(self.player.lobby(game, join()?, fighter)?)))
    }
}

impl Player {
    fn lobby(
        &self,
        game: &mut GameContext,
        session: OnlineSession,
        fighter: Fighter,
    ) -> Result<LobbyScreen> {
        game.scan_content();
        let delay = self.delay.unwrap_or(game.settings.online.delay);
        Ok(LobbyScreen::new(game, session, Some(fighter), delay)?)
    }

    /// Gives `None` without `--headless`. It claims the replay's file, so that a bad path is refused
    /// before anyone has joined. `match_files` are the stage's and the rules'.
    fn prepare_headless<'p>(
        &self,
        fighter: &'p Fighter,
        match_files: impl IntoIterator<Item = &'p Path>,
    ) -> Result<Option<Headless>> {
        if !self.headless {
            return Ok(None);
        }
        let mut outputs = Outputs::new(match_files.into_iter().chain(fighter.path.as_deref()));
        let record = self.record.as_ref().map(|path| outputs.claim(path, OutputKind::Replay));
        Ok(Some(Headless {
            level: self.cpu.unwrap_or(9),
            // A CPU plans as if its presses counted at once.
            delay: self.delay.unwrap_or(0),
            record: record.transpose()?,
            json: self.json,
        }))
    }
}

//! `passframe host` and `passframe join`: online play, in the game's window or headless.
//!
//! `headless` plays the match when there is no window.

mod headless;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use headless::HeadlessPlayer;
use passframe_client::GameContext;
use passframe_client::screens::LobbyScreen;
use passframe_client::settings::OnlineSettings;
use passframe_net::{
    Address, AssetCache, Invite, LobbySettings, MAX_INPUT_DELAY_TICKS, MAX_SEATS, OnlineSession,
};
use passframe_platform::{DISK, Folders};
use passframe_session::fair::{FairPlayRules, rules_title};
use passframe_session::mode::ModeInfo;
use passframe_session::{Fighter, MAX_MINUTES, MAX_STOCKS, MatchOptions, StageEntry};
use serde_json::json;

use super::args::{MAX_CPU_LEVEL, WindowArgs, cpu_level_parser};
use super::mode_limits::{check_player_count, stage_phrase};
use super::sim::cpu_match_options;
use crate::failure::{Failure, Result};
use crate::lookup::{find_fighter, find_stage};
use crate::output::{OutputGuard, OutputKind};

pub(super) const HOST_HELP: &str = "\
The invite is the first line printed. To play across the internet, forward the UDP
port on your router to this machine, and give your public address as --address.

Examples:
  passframe host --fighter my_fighter/
  passframe host --address 203.0.113.7 --rules standard
  passframe host --bind 127.0.0.1:0 --headless --cpu 9 --ticks 600 --json";

pub(super) const JOIN_HELP: &str = "\
Examples:
  passframe join INVITE --fighter my_fighter/
  passframe join INVITE --headless --cpu 9 --json";

/// How many players a match waits for if `--players` is left out.
const DEFAULT_PLAYERS: u8 = 2;

#[derive(Args)]
pub(super) struct HostArgs {
    /// The address and UDP port to listen on; port 0 picks a free port [default: 0.0.0.0:7460]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,

    /// The address to put in the invite, such as your public IP address
    #[arg(long, value_name = "ADDR")]
    address: Option<Address>,

    /// The exact number of players, counting you [default: 2 if headless, or else 2 to 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..=MAX_SEATS as i64))]
    players: Option<u8>,

    /// A .tmx file, or the name of a stage
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// Stocks (lives) for each player [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_STOCKS.into()))]
    stocks: Option<u8>,

    /// The time limit of each match, in minutes [default: 8 if headless]
    #[arg(long, value_name = "MINUTES")]
    #[arg(value_parser = value_parser!(u8).range(1..=MAX_MINUTES.into()))]
    time: Option<u8>,

    /// Enforce fair-play rules: a rules file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Stop at this tick, if the match has not ended
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,

    #[command(flatten)]
    player: LocalPlayerArgs,
}

#[derive(Args)]
pub(super) struct JoinArgs {
    /// The invite that the host sent you
    invite: String,

    #[command(flatten)]
    player: LocalPlayerArgs,
}

#[derive(Args)]
struct LocalPlayerArgs {
    /// Your fighter: a .moves file, a folder, a package or a name
    #[arg(long, value_name = "FIGHTER", default_value = "mallet")]
    fighter: PathBuf,

    /// Input delay in ticks; more delay means fewer rollbacks [default: 2, or 0 if headless]
    #[arg(long, value_name = "TICKS")]
    #[arg(value_parser = value_parser!(u8).range(0..=MAX_INPUT_DELAY_TICKS.into()))]
    delay: Option<u8>,

    /// Open no window: let a CPU play one match, and print the result
    #[arg(long)]
    headless: bool,

    /// The level of the headless CPU, from 1 to 9 [default: 9]
    #[arg(long, value_name = "LEVEL", requires = "headless", value_parser = cpu_level_parser())]
    cpu: Option<u8>,

    /// Save the replay to this file instead of the replays folder
    #[arg(long, value_name = "FILE", requires = "headless")]
    record: Option<PathBuf>,

    /// Print the invite and the result as JSON objects, one to a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    window: WindowArgs,
}

/// The files that a host has loaded for its lobby.
struct LobbyContent {
    stage: StageEntry,
    /// The title and the contents of the fair-play rules, which are the host's limits on fighters.
    fair_play: Option<(String, FairPlayRules)>,
}

/// What a host uses for each flag that is left out.
struct HostDefaults<'a> {
    online: &'a OnlineSettings,
    match_options: MatchOptions,
    seats: usize,
}

/// A lobby that is listening for guests.
struct OpenLobby {
    session: OnlineSession,
    invite: Invite,
    settings: LobbySettings,
}

impl HostArgs {
    pub(super) fn run(self) -> Result {
        let fighter = find_fighter(&self.player.fighter, None)?;
        let content = self.load_content()?;

        if self.player.headless {
            let mut input_paths: Vec<_> =
                content.stage.files.iter().map(PathBuf::as_path).collect();
            input_paths.extend(self.rules.as_deref());
            input_paths.extend(fighter.path.as_deref());
            let player = self.player.headless_player(input_paths)?;
            let defaults = HostDefaults {
                online: &OnlineSettings::default(),
                match_options: cpu_match_options(),
                seats: DEFAULT_PLAYERS.into(),
            };
            let lobby = self.open_lobby(content, defaults)?;
            return player.play(lobby.session, &fighter);
        }

        self.player.window.open(|context| {
            let defaults = HostDefaults {
                online: &context.settings.online,
                match_options: context.settings.rules,
                seats: MAX_SEATS,
            };
            let OpenLobby { session, invite, settings } = self.open_lobby(content, defaults)?;
            let screen = self.player.lobby_screen(context, session, fighter)?;
            Ok(Box::new(screen.with_host_controls(context, invite, settings)?))
        })
    }

    fn players_needed(&self) -> u8 {
        self.players.unwrap_or(DEFAULT_PLAYERS)
    }

    fn load_content(&self) -> Result<LobbyContent> {
        let stage = find_stage(&self.stage)?;
        self.check_stage(&stage)?;
        let fair_play = match &self.rules {
            Some(path) => Some((rules_title(path), FairPlayRules::load(DISK, path)?)),
            None => None,
        };
        Ok(LobbyContent { stage, fair_play })
    }

    /// Refuses a stage that is not played online, or that does not suit the number of players.
    fn check_stage(&self, entry: &StageEntry) -> Result {
        let title = &entry.title;
        let mode = ModeInfo::of(entry.stage.mode());
        if !mode.is_playable_online {
            return Err(Failure::Request(format!(
                "{title} is {}, and those are not played online",
                stage_phrase(mode)
            )));
        }
        let player_count = usize::from(self.players_needed());
        check_player_count(mode, player_count)?;
        if entry.stage.spawn_points.len() < player_count {
            return Err(Failure::Content(format!(
                "{title} has too few spawn points for {player_count} players"
            )));
        }
        Ok(())
    }

    /// Starts listening, and prints the invite.
    fn open_lobby(&self, content: LobbyContent, defaults: HostDefaults) -> Result<OpenLobby> {
        let settings = LobbySettings {
            stages: vec![content.stage],
            rules: MatchOptions {
                stocks: self.stocks.unwrap_or(defaults.match_options.stocks),
                minutes: self.time.unwrap_or(defaults.match_options.minutes),
                ..defaults.match_options
            },
            fair_play: content.fair_play,
            players: self.players_needed(),
            tick_limit: self.ticks.unwrap_or(u32::MAX),
        };
        let bind = self.bind.unwrap_or(defaults.online.bind);
        let mut public_address = self.address.clone();
        // The public address in the settings leads to the settings' port, so `--bind` rules it out.
        if public_address.is_none() && self.bind.is_none() {
            public_address = defaults.online.public_address();
        }
        let seats = self.players.map_or(defaults.seats, usize::from);

        let (mut session, invite) =
            OnlineSession::host(bind, public_address, seats, asset_cache())?;
        session.apply_settings(&settings)?;
        self.print_invite(&invite)?;
        Ok(OpenLobby { session, invite, settings })
    }

    fn print_invite(&self, invite: &Invite) -> io::Result<()> {
        if self.player.json {
            writeln!(io::stdout(), "{{\"invite\": {}}}", json!(invite.to_string()))
        } else {
            writeln!(io::stdout(), "{invite}")
        }
    }
}

impl JoinArgs {
    pub(super) fn run(self) -> Result {
        let invite: Invite =
            self.invite.parse().map_err(|reason: &str| Failure::Request(reason.into()))?;
        let fighter = find_fighter(&self.player.fighter, None)?;

        if self.player.headless {
            let player = self.player.headless_player(fighter.path.as_deref())?;
            let session = OnlineSession::join(invite, asset_cache())?;
            return player.play(session, &fighter);
        }

        self.player.window.open(|context| {
            let session = OnlineSession::join(invite, asset_cache())?;
            Ok(Box::new(self.player.lobby_screen(context, session, fighter)?))
        })
    }
}

impl LocalPlayerArgs {
    fn lobby_screen(
        &self,
        context: &mut GameContext,
        session: OnlineSession,
        fighter: Fighter,
    ) -> Result<LobbyScreen> {
        context.load_content();
        context.wait_for_quick_content();
        let input_delay = self.delay.unwrap_or(context.settings.online.delay);
        Ok(LobbyScreen::new(context, session, Some(fighter), input_delay)?)
    }

    /// Sets up `--headless`. This reserves the replay's path, so that a bad one is refused before
    /// anyone has joined. `input_paths` are the files that the replay must not replace.
    fn headless_player<'p>(
        &self,
        input_paths: impl IntoIterator<Item = &'p Path>,
    ) -> Result<HeadlessPlayer> {
        let mut guard = OutputGuard::new(input_paths);
        Ok(HeadlessPlayer {
            cpu_level: self.cpu.unwrap_or(MAX_CPU_LEVEL),
            // A CPU plans as if its presses took effect at once, so by default it has no delay.
            input_delay: self.delay.unwrap_or(0),
            replay_file: guard.claim_optional(self.record.as_deref(), OutputKind::Replay)?,
            is_json: self.json,
        })
    }
}

/// Opens the cache of fighters and stages that other players have sent.
fn asset_cache() -> AssetCache {
    AssetCache::new(DISK, Folders::find().downloads)
}

//! `passframe host` and `passframe join`: online play, in the game's window or headless.
//!
//! `headless` plays the match when there is no window.

mod headless;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use headless::{HeadlessPlayer, wait_for_invite};
use passframe_client::GameContext;
use passframe_client::screens::{HostSetup, LobbyScreen};
use passframe_client::settings::OnlineSettings;
use passframe_net::{
    Address, AssetCache, HostOptions, Invite, LobbySettings, MAX_INPUT_DELAY_TICKS, MAX_NAME_CHARS,
    MAX_PLAYERS, OnlineSession, RelayChoice, Site,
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
The invite is the first line printed. By default, the game contacts iroh's public relays, so
that friends can join with no port forwarding. A relay sees IP addresses, and cannot read what is sent.

Examples:
  passframe host --fighter my_fighter/ --rules standard
  passframe host --relay none --address 203.0.113.7
  passframe host --bind 127.0.0.1:0 --headless --cpu 9 --ticks 600 --json";

pub(super) const JOIN_HELP: &str = "\
The game contacts only the host, and the relay that the invite names.

Examples:
  passframe join INVITE --fighter my_fighter/
  passframe join INVITE --headless --cpu 9 --json";

/// How many players a match waits for if `--players` is left out.
const DEFAULT_PLAYERS: u8 = 2;
const DEFAULT_STAGE: &str = "islet";

#[derive(Args)]
pub(super) struct HostArgs {
    /// The address and UDP port to listen on; port 0 picks a free port [default: 0.0.0.0:7460]
    #[arg(long, value_name = "ADDR")]
    bind: Option<SocketAddr>,

    /// The address to put in the invite, such as your public IP address
    #[arg(long, value_name = "ADDR")]
    address: Option<Address>,

    /// The relay to use: a URL, `public` or `none` [default: public, or none if bound to loopback]
    #[arg(long, value_name = "RELAY")]
    relay: Option<RelayChoice>,

    /// Make the invite a link to the browser game at this address
    #[arg(long, value_name = "URL")]
    site: Option<Site>,

    /// The exact number of players, counting you [default: 2 if headless, or else 2 to 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..=MAX_PLAYERS as i64))]
    players: Option<u8>,

    /// A .tmx file or the name of a stage, which guests then cannot change [default: islet]
    #[arg(long, value_name = "STAGE")]
    stage: Option<PathBuf>,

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

    /// Use this relay instead of the invite's: a URL, or `none`
    #[arg(long, value_name = "RELAY")]
    relay: Option<RelayChoice>,

    /// Pick the lobby's stage: a .tmx file, or the name of a stage
    #[arg(long, value_name = "STAGE")]
    stage: Option<PathBuf>,

    #[command(flatten)]
    player: LocalPlayerArgs,
}

#[derive(Args)]
struct LocalPlayerArgs {
    /// Your fighter: a .moves file, a folder, a package or a name
    #[arg(long, value_name = "FIGHTER", default_value = "mallet")]
    fighter: PathBuf,

    /// The name that the others see
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    name: Option<String>,

    /// Watch instead of playing
    #[arg(long, conflicts_with_all = ["fighter", "cpu"])]
    spectate: bool,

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
    exact_players: Option<u8>,
}

impl HostArgs {
    pub(super) fn run(self) -> Result {
        let fighter = find_fighter(&self.player.fighter, None)?;
        let content = self.load_content()?;

        if self.player.headless {
            let mut input_paths: Vec<_> =
                content.stage.files.iter().map(PathBuf::as_path).collect();
            input_paths.extend(self.rules.as_deref());
            let player = self.player.headless_player(fighter, input_paths)?;
            let defaults = HostDefaults {
                online: &OnlineSettings::default(),
                match_options: cpu_match_options(),
                exact_players: Some(DEFAULT_PLAYERS),
            };
            let (session, _) = self.open_lobby(&content, defaults)?;
            return player.play(session);
        }

        self.player.window.open(|context| {
            let defaults = HostDefaults {
                online: &context.settings.online,
                match_options: context.settings.rules,
                exact_players: None,
            };
            let (session, setup) = self.open_lobby(&content, defaults)?;
            let screen =
                self.player.lobby_screen(context, session, fighter, Some(content.stage))?;
            Ok(Box::new(screen.with_host_setup(setup)))
        })
    }

    fn load_content(&self) -> Result<LobbyContent> {
        let stage_path = self.stage.as_deref().unwrap_or(Path::new(DEFAULT_STAGE));
        let stage = find_online_stage(stage_path, self.players.unwrap_or(DEFAULT_PLAYERS))?;
        let fair_play = match &self.rules {
            Some(path) => Some((rules_title(path), FairPlayRules::load(DISK, path)?)),
            None => None,
        };
        Ok(LobbyContent { stage, fair_play })
    }

    /// Opens the lobby, and prints its invite.
    fn open_lobby(
        &self,
        content: &LobbyContent,
        defaults: HostDefaults,
    ) -> Result<(OnlineSession, HostSetup)> {
        let settings = LobbySettings {
            rules: MatchOptions {
                stocks: self.stocks.unwrap_or(defaults.match_options.stocks),
                minutes: self.time.unwrap_or(defaults.match_options.minutes),
                ..defaults.match_options
            },
            fair_play: content.fair_play.clone(),
            exact_players: self.players.or(defaults.exact_players),
            is_stage_locked: self.stage.is_some(),
            tick_limit: self.ticks.unwrap_or(u32::MAX),
        };
        let site = self.site.clone().or(defaults.online.site());

        let mut session = OnlineSession::host(self.host_options(defaults.online), asset_cache())?;
        session.apply_settings(&settings);
        session.pick_stages(std::slice::from_ref(&content.stage))?;
        let invite = wait_for_invite(&mut session)?;
        self.print_invite(&invite.to_text(site.as_ref()))?;
        Ok((session, HostSetup { settings, site }))
    }

    fn host_options(&self, online: &OnlineSettings) -> HostOptions {
        let bind = self.bind.unwrap_or(online.bind);
        let mut public_address = self.address.clone();
        // The public address in the settings leads to the settings' port, so `--bind` rules it out.
        if public_address.is_none() && self.bind.is_none() {
            public_address = online.public_address();
        }
        let options = HostOptions::new(bind, public_address, online.relay.clone());
        HostOptions { relay: self.relay.clone().unwrap_or(options.relay), ..options }
    }

    fn print_invite(&self, invite: &str) -> io::Result<()> {
        if self.player.json {
            writeln!(io::stdout(), "{{\"invite\": {}}}", json!(invite))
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
        let stage = self.stage.as_deref().map(|path| find_online_stage(path, DEFAULT_PLAYERS));
        let stage = stage.transpose()?;

        if self.player.headless {
            let stage_files = stage.iter().flat_map(|stage| &stage.files).map(PathBuf::as_path);
            let player = self.player.headless_player(fighter, stage_files.collect())?;
            let mut session = self.join(invite, &OnlineSettings::default())?;
            session.pick_stages(stage.as_slice())?;
            return player.play(session);
        }

        self.player.window.open(|context| {
            let session = self.join(invite, &context.settings.online)?;
            Ok(Box::new(self.player.lobby_screen(context, session, fighter, stage)?))
        })
    }

    fn join(&self, invite: Invite, online: &OnlineSettings) -> Result<OnlineSession> {
        let invite = match &self.relay {
            None => online.restrict(invite),
            // Only the invite can say which of the public relays the host is at.
            Some(RelayChoice::Public) => invite,
            Some(RelayChoice::None) => invite.with_relay(None),
            Some(RelayChoice::Own(relay)) => invite.with_relay(Some(relay.clone())),
        };
        Ok(OnlineSession::join(invite, asset_cache())?)
    }
}

impl LocalPlayerArgs {
    fn lobby_screen(
        &self,
        context: &mut GameContext,
        session: OnlineSession,
        fighter: Fighter,
        stage: Option<StageEntry>,
    ) -> Result<LobbyScreen> {
        context.load_content();
        context.wait_for_quick_content();
        let mut screen = LobbyScreen::new(context, session, Some(fighter))?;
        screen.override_settings(self.name.as_deref(), self.delay, self.spectate);
        if let Some(stage) = stage {
            screen.pick_stage(stage)?;
        }
        Ok(screen)
    }

    /// Sets up `--headless`. This reserves the replay's path, so that a bad one is refused before
    /// anyone has joined. The replay must not replace the fighter's files, or those at `input_paths`.
    fn headless_player(&self, fighter: Fighter, input_paths: Vec<&Path>) -> Result<HeadlessPlayer> {
        let mut guard = OutputGuard::new(input_paths.into_iter().chain(fighter.path.as_deref()));
        Ok(HeadlessPlayer {
            name: self.name.clone().unwrap_or_default(),
            fighter: (!self.spectate).then_some(fighter),
            cpu_level: self.cpu.unwrap_or(MAX_CPU_LEVEL),
            // A CPU plans as if its presses took effect at once, so by default it has no delay.
            input_delay: self.delay.unwrap_or(0),
            replay_file: guard.claim_optional(self.record.as_deref(), OutputKind::Replay)?,
            is_json: self.json,
        })
    }
}

fn parse_name(name: &str) -> Result<String, String> {
    if name.chars().count() > MAX_NAME_CHARS {
        return Err(format!("a name has at most {MAX_NAME_CHARS} characters"));
    }
    Ok(name.into())
}

/// Finds a stage. One that is not played online, or that does not suit the number of players, is refused.
fn find_online_stage(path: &Path, player_count: u8) -> Result<StageEntry> {
    let entry = find_stage(path)?;
    let title = &entry.title;
    let mode = ModeInfo::of(entry.stage.mode());
    if !mode.is_playable_online {
        return Err(Failure::Request(format!(
            "{title} is {}, and those are not played online",
            stage_phrase(mode)
        )));
    }
    let player_count = usize::from(player_count);
    check_player_count(mode, player_count)?;
    if entry.stage.spawn_points.len() < player_count {
        return Err(Failure::Content(format!(
            "{title} has too few spawn points for {player_count} players"
        )));
    }
    Ok(entry)
}

/// Opens the cache of fighters and stages that other players have sent.
fn asset_cache() -> AssetCache {
    AssetCache::new(DISK, Folders::find().downloads)
}

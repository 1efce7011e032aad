//! `passframe play`: opens the game's window at a match, a level or training.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use passframe_client::input::Device;
use passframe_client::screens::{MatchScreen, TrainingScreen};
use passframe_platform::DISK;
use passframe_session::load::names_a_stage;
use passframe_session::mode::ModeInfo;
use passframe_session::{Fighter, MAX_MINUTES, MAX_STOCKS, MatchOptions, MatchSetup, PlayerSetup};

use super::args::{WindowArgs, cpu_level_parser};
use super::mode_limits::{check_player_count, player_limit};
use crate::failure::{Failure, Result};
use crate::lookup::{find_fighter, find_rules, find_stage};

pub(super) const AFTER_HELP: &str = "\
Controls:  player 1     player 2                gamepad
  move     W A S D      arrows                  left stick, d-pad
  jump     Space        semicolon, numpad 0     West, North
  attack   J            comma, numpad 1         South
  special  K            period, numpad 2        East
  strong   I            slash, numpad 5         right stick
  shield   L            apostrophe, numpad 3    triggers
  grab     U            M, numpad 4             bumpers
  walk     Z            N                       left stick, tilted partway

Keys go by position, and these are their names on a US keyboard.
Esc or Start pauses. F1 shows hitboxes and hurtboxes, F11 toggles fullscreen, and
F12 saves a screenshot in the current folder.
A moveset's logs and faults (runtime errors) are printed in the terminal.

Examples:
  passframe play my_fighter/ --training
  passframe play my_fighter/ mallet --cpu 5 --stocks 1
  passframe play --stage my_stage.tmx
  passframe play my_level.tmx
  passframe play mallet wick --stage my_level.tmx";

const DEFAULT_FIGHTER: &str = "mallet";
/// The value of [`MatchOptions`]' stocks or minutes that sets no limit.
const UNLIMITED: u8 = 0;

#[derive(Args)]
pub(super) struct PlayArgs {
    /// Player 1's moveset (file, folder, package or name), or a level and then a moveset
    #[arg(default_value = DEFAULT_FIGHTER)]
    path: PathBuf,

    /// Player 2's moveset [default: the same as player 1's]
    opponent: Option<PathBuf>,

    /// The fighter to use, if a moveset has several; repeat the flag for player 2
    #[arg(long, value_name = "NAME")]
    entity: Vec<String>,

    /// Make player 2 a CPU of this level, from 1 to 9
    #[arg(long, value_name = "LEVEL", value_parser = cpu_level_parser())]
    cpu: Option<u8>,

    /// Start training mode, with player 2 as the dummy
    #[arg(long, conflicts_with_all = ["cpu", "stocks", "time"])]
    training: bool,

    /// Stocks (lives) for each player [default: 3, or no limit with --time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_STOCKS.into()))]
    stocks: Option<u8>,

    /// The time limit of the match, in minutes
    #[arg(long, value_name = "MINUTES")]
    #[arg(value_parser = value_parser!(u8).range(1..=MAX_MINUTES.into()))]
    time: Option<u8>,

    /// A .tmx file, or the name of a stage or a level
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// Hold the fighters to fair-play limits: a rules file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Turn an assist off; repeat the flag for more assists
    #[arg(long, value_name = "ASSIST")]
    no_assist: Vec<Assist>,

    #[command(flatten)]
    window: WindowArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Assist {
    /// Input buffering: a slightly early press waits until the fighter can act
    Buffering,
    /// Coyote time: a jump just after running off an edge is still a ground jump
    LedgeForgiveness,
    /// Corner correction: fighters slip into narrow gaps and slide round corners
    Nudging,
}

impl PlayArgs {
    pub(super) fn run(mut self) -> Result {
        // `play LEVEL [FIGHTER]` is short for `play [FIGHTER] --stage LEVEL`.
        if names_a_stage(DISK, &self.path) {
            self.stage = self.path;
            self.path = self.opponent.take().unwrap_or(DEFAULT_FIGHTER.into());
        }
        let fighters = self.load_fighters()?;
        let stage = find_stage(&self.stage)?;
        let player_count = self.count_players(ModeInfo::of(stage.stage.mode()))?;
        let cpu_levels = [None, self.cpu];
        let players = PlayerSetup::free_for_all(&fighters[..player_count], |port| cpu_levels[port]);
        let port_devices = self.assign_devices(player_count);
        let fair_play = find_rules(self.rules.as_deref())?;

        self.window.open(|context| {
            let mut rules = self.match_options(context.settings.rules).to_rules();
            rules.fair_play = fair_play.map(|fair_play| fair_play.clamps());
            if self.training {
                return Ok(Box::new(TrainingScreen::new(players, &stage, rules, port_devices)?));
            }
            let setup = MatchSetup::new(&players, &stage, rules, fastrand::u64(..))?;
            Ok(Box::new(MatchScreen::new(setup, port_devices)?))
        })
    }

    /// Loads the fighters of players 1 and 2.
    fn load_fighters(&self) -> Result<[Fighter; 2]> {
        if self.entity.len() > 2 {
            return Err(Failure::Request(
                "--entity can be given once for each of the two players".into(),
            ));
        }
        let first = find_fighter(&self.path, self.entity.first())?;
        let second = match (&self.opponent, self.entity.get(1)) {
            (None, None) => first.clone(),
            (path, entity) => find_fighter(path.as_ref().unwrap_or(&self.path), entity)?,
        };
        Ok([first, second])
    }

    /// Whether player 2 is a CPU or a training dummy.
    fn has_computer_opponent(&self) -> bool {
        self.training || self.cpu.is_some()
    }

    /// Returns 1 if the mode can be played alone and no second player is asked for, or else 2.
    fn count_players(&self, mode: &ModeInfo) -> Result<usize> {
        if self.has_computer_opponent() && !mode.has_opponents {
            return Err(Failure::Request(format!(
                "{}; `passframe sim` has a CPU play it",
                player_limit(mode, "person", "people")
            )));
        }
        let wants_second_player = self.opponent.is_some() || self.has_computer_opponent();
        let player_count = if !wants_second_player && mode.players.contains(&1) { 1 } else { 2 };
        check_player_count(mode, player_count)?;
        Ok(player_count)
    }

    /// Lists each player's input devices. Two people get a side of the keyboard and a gamepad each,
    /// and one person gets all four.
    fn assign_devices(&self, player_count: usize) -> Vec<Vec<Device>> {
        let first = vec![Device::Keyboard(0), Device::Gamepad(0)];
        let second = vec![Device::Keyboard(1), Device::Gamepad(1)];
        if player_count == 1 {
            vec![[first, second].concat()]
        } else if self.has_computer_opponent() {
            vec![[first, second].concat(), Vec::new()]
        } else {
            vec![first, second]
        }
    }

    /// Applies the flags to the options in the player's settings. Of those, only the assists are kept.
    fn match_options(&self, saved: MatchOptions) -> MatchOptions {
        let default_stocks =
            if self.time.is_some() { UNLIMITED } else { MatchOptions::default().stocks };
        let mut options = MatchOptions {
            stocks: self.stocks.unwrap_or(default_stocks),
            minutes: self.time.unwrap_or(UNLIMITED),
            ..saved
        };
        for assist in &self.no_assist {
            match assist {
                Assist::Buffering => options.buffering = false,
                Assist::LedgeForgiveness => options.ledge_forgiveness = false,
                Assist::Nudging => options.nudging = false,
            }
        }
        options
    }
}

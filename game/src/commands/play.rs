//! `passframe play`

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};
use passframe_client::input::Device;
use passframe_client::screens::{GameContext, MatchScreen, Screen, TrainingScreen, open_window};
use passframe_platform::{DISK, Folders};
use passframe_session::fair::FairPlayRules;
use passframe_session::load::names_a_stage;
use passframe_session::{MAX_MINUTES, MAX_STOCKS, MatchOptions, MatchSetup, PlayerSetup};

use super::picture_flags::PictureFlags;
use crate::failure::{Failure, Result};
use crate::lookup::{find_fighter, find_stage};

pub(super) const AFTER_HELP: &str = "\
Controls:  player 1     player 2                gamepad
  move     W A S D      arrows                  left stick, d-pad
  jump     Space        right Ctrl, numpad 0    West, North
  attack   J            comma, numpad 1         South
  special  K            period, numpad 2        East
  strong   I            slash, numpad 5         right stick
  shield   L            right Shift, numpad 3   triggers
  grab     U            M, numpad 4             bumpers
  walk     left Shift   N                       a part tilt

Esc or Start pauses. F1 shows hitboxes and hurtboxes, F11 fills the screen, and
F12 saves a screenshot in the working folder.
What a moveset logs, and any fault, is printed on the terminal.

Examples:
  passframe play my_fighter/ --training
  passframe play my_fighter/ mallet --cpu 5 --stocks 1
  passframe play --stage my_stage.tmx
  passframe play my_level.tmx
  passframe play mallet wick --stage my_level.tmx";

#[derive(Args)]
pub(super) struct Play {
    /// Player 1's moveset: a .moves file, a folder, a package or a name. Or a level, with any fighter after it
    #[arg(default_value = "mallet")]
    path: PathBuf,

    /// Player 2's moveset [default: the same as player 1's]
    opponent: Option<PathBuf>,

    /// Which fighter, if a moveset has several. Give it twice to choose for each player
    #[arg(long, value_name = "NAME")]
    entity: Vec<String>,

    /// Make player 2 a CPU of this level, from 1 to 9
    #[arg(long, value_name = "LEVEL", value_parser = value_parser!(u8).range(1..=9))]
    cpu: Option<u8>,

    /// Train, with player 2 as the dummy
    #[arg(long, conflicts_with_all = ["cpu", "stocks", "time"])]
    training: bool,

    /// Lives for each player [default: 3, or no limit with --time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_STOCKS.into()))]
    stocks: Option<u8>,

    /// End the match after this many minutes
    #[arg(long, value_name = "MINUTES", value_parser = value_parser!(u8).range(1..=MAX_MINUTES.into()))]
    time: Option<u8>,

    /// A .tmx file, or the name of a stage or a level
    #[arg(long, value_name = "STAGE", default_value = "islet")]
    stage: PathBuf,

    /// Hold the fighters to the limits of fair play: a file, or `standard`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Turn an assist off. Give it once for each
    #[arg(long, value_name = "ASSIST")]
    no_assist: Vec<Assist>,

    #[command(flatten)]
    window: WindowOptions,
}

// For every command that opens the game's window.
#[derive(Args)]
pub(super) struct WindowOptions {
    /// Play no sound or music
    #[arg(long)]
    mute: bool,

    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,

    #[command(flatten)]
    options: PictureFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Assist {
    /// A press that comes a little early waits until it can be used
    Buffering,
    /// A jump just after running off a floor still counts as one from the ground
    LedgeForgiveness,
    /// Fighters slip into narrow gaps and slide round corners
    Nudging,
}

impl WindowOptions {
    pub(super) fn open(
        &self,
        first: impl FnOnce(&mut GameContext) -> Result<Box<dyn Screen>>,
    ) -> Result {
        let mut game = GameContext::new(DISK, Folders::find(), self.options.into());
        let first = first(&mut game)?;
        Ok(open_window(game, first, self.fullscreen, self.mute)?)
    }
}

impl Play {
    pub(super) fn run(mut self) -> Result {
        if names_a_stage(DISK, &self.path) {
            self.stage =
                std::mem::replace(&mut self.path, self.opponent.take().unwrap_or("mallet".into()));
        }
        if self.entity.len() > 2 {
            return Err(Failure::Call(
                "--entity can be given once for each of the two players".into(),
            ));
        }
        let mine = find_fighter(&self.path, self.entity.first())?;
        let theirs = match (&self.opponent, self.entity.get(1)) {
            (None, None) => mine.clone(),
            (path, entity) => find_fighter(path.as_ref().unwrap_or(&self.path), entity)?,
        };
        let (fighters, arena) = ([mine, theirs], find_stage(&self.stage)?);
        if arena.stage.level.is_some() && (self.training || self.cpu.is_some()) {
            return Err(Failure::Call(
                "a level is for one or two people; `passframe sim` has a CPU play it".into(),
            ));
        }
        let is_alone = arena.stage.level.is_some() && self.opponent.is_none();
        let entrants = PlayerSetup::free_for_all(&fighters[..2 - usize::from(is_alone)], |port| {
            self.cpu.filter(|_| port == 1)
        });
        let mut seats: Vec<Vec<_>> =
            (0..2).map(|port| vec![Device::Keyboard(port), Device::Gamepad(port)]).collect();
        if self.cpu.is_some() || self.training || is_alone {
            seats = vec![seats.concat(), Vec::new()];
            seats.truncate(entrants.len());
        }
        let fair_play =
            self.rules.as_deref().map(|path| FairPlayRules::load(DISK, path)).transpose()?;
        self.window.open(|game| {
            let mut rules = self.house_rules(game.settings.rules).to_rules();
            rules.fair_play = fair_play.map(|it| it.clamps());
            Ok(match self.training {
                true => Box::new(TrainingScreen::new(entrants, &arena, rules, seats)?),
                false => Box::new(MatchScreen::new(
                    MatchSetup::new(&entrants, &arena, rules, fastrand::u64(..))?,
                    seats,
                )?),
            })
        })
    }

    fn house_rules(&self, settings: MatchOptions) -> MatchOptions {
        let stocks = self.stocks.unwrap_or(if self.time.is_some() {
            0
        } else {
            MatchOptions::default().stocks
        });
        let mut rules = MatchOptions { stocks, minutes: self.time.unwrap_or(0), ..settings };
        for assist in &self.no_assist {
            match assist {
                Assist::Buffering => rules.buffering = false,
                Assist::LedgeForgiveness => rules.ledge_forgiveness = false,
                Assist::Nudging => rules.nudging = false,
            }
        }
        rules
    }
}

//! `passframe play`

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum, value_parser};
use passframe_runtime::{MatchConfig, Simulation};

use super::main_fighter;
use crate::draw::Options;
use crate::failure::{Failure, Outcome};
use crate::load::{link, load, load_stage};

pub(super) const AFTER_HELP: &str = "\
Controls:  player 1     player 2
  move     W A S D      arrows
  jump     Space        right Ctrl, numpad 0
  attack   J            comma, numpad 1
  special  K            period, numpad 2
  strong   I            slash, numpad 5
  shield   L            right Shift, numpad 3
  grab     U            M, numpad 4
  walk     left Shift   N

Esc pauses, and Enter starts a rematch. F1 shows hitboxes and hurtboxes, F11
fills the screen, and F12 saves a screenshot in the working folder.
What a moveset logs, and any fault, is printed on the terminal.

Examples:
  passframe play my_fighter/
  passframe play my_fighter/ mallet --stocks 1
  passframe play --stage my_stage.tmx";

#[derive(Args, Default)]
pub(super) struct Play {
    /// Player 1's moveset: a .moves file, a folder, a package or a bundled name [default: mallet]
    path: Option<PathBuf>,

    /// Player 2's moveset [default: the same as player 1's]
    opponent: Option<PathBuf>,

    /// Which fighter, if a moveset has several. Give it twice to choose for each player
    #[arg(long, value_name = "NAME")]
    entity: Vec<String>,

    /// Lives for each player [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=99))]
    stocks: Option<u8>,

    /// A .tmx file, or a bundled stage: islet, foundry, glacier or quarry [default: islet]
    #[arg(long, value_name = "STAGE")]
    stage: Option<PathBuf>,

    /// Turn an assist off. Give it once for each
    #[arg(long, value_name = "ASSIST")]
    no_assist: Vec<Assist>,

    /// Play no sound or music
    #[arg(long)]
    mute: bool,

    #[command(flatten)]
    options: Options,

    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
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

impl Play {
    pub(super) fn run(self) -> Outcome {
        if self.entity.len() > 2 {
            return Err(Failure::Call(
                "--entity can be given once for each of the two players".into(),
            ));
        }
        let paths = [Some(self.path.unwrap_or("mallet".into())), self.opponent];
        let movesets =
            paths.iter().flatten().map(|path| load(path)).collect::<Outcome<Vec<_>>>()?;
        let program = link(&movesets.iter().collect::<Vec<_>>())?;

        let (mine, theirs) = (0, movesets.len() - 1);
        let second = self.entity.get(1).or(self.entity.first().filter(|_| theirs == mine));
        let fighters = [
            main_fighter(&program, mine, &movesets[mine], self.entity.first())?,
            main_fighter(&program, theirs, &movesets[theirs], second)?,
        ];
        let stage = load_stage(&self.stage.unwrap_or("islet".into()))?;
        let mut config = MatchConfig::new(stage, fighters);
        for assist in self.no_assist {
            match assist {
                Assist::Buffering => config.rules.input_buffer = 1,
                Assist::LedgeForgiveness => config.rules.ledge_forgiveness = 0,
                Assist::Nudging => config.rules.nudge = 0,
            }
        }
        config.rules.stocks = self.stocks.unwrap_or(config.rules.stocks);
        config.seed = fastrand::u64(..);
        let simulation = Simulation::new(Arc::new(program), config)
            .map_err(|error| Failure::Call(error.to_string()))?;
        crate::play::open_window(simulation, self.options, self.fullscreen, self.mute)
    }
}

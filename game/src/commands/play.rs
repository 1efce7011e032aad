//! `passframe play`

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};
use passframe_runtime::{Kind, MatchConfig, Program, Simulation, Stage};

use super::{entity_named, main_entity};
use crate::failure::{Failure, Outcome};
use crate::load::{Loaded, link, load};

pub(super) const AFTER_HELP: &str = "\
Controls:  player 1     player 2
  move     W A S D      arrows
  jump     Space        right Ctrl, numpad 0
  attack   J            comma, numpad 1
  special  K            period, numpad 2
  strong   I            slash, numpad 5
  walk     left Shift   N

F1 shows hitboxes and hurtboxes, Esc pauses, and Enter starts a rematch.
What a moveset logs, and any fault, is printed on the terminal.

Examples:
  passframe play my_fighter/
  passframe play my_fighter/ mallet --stocks 1";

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
            fighter(&program, mine, &movesets[mine], self.entity.first())?,
            fighter(&program, theirs, &movesets[theirs], second)?,
        ];
        let mut config = MatchConfig::new(Stage::three_platforms(), fighters);
        config.rules.stocks = self.stocks.unwrap_or(config.rules.stocks);
        config.seed = fastrand::u64(..);
        let simulation = Simulation::new(Arc::new(program), config)
            .map_err(|error| Failure::Call(error.to_string()))?;
        crate::play::open_window(simulation)
    }
}

fn fighter(
    program: &Program,
    package: usize,
    loaded: &Loaded,
    named: Option<&String>,
) -> Outcome<Kind> {
    if let Some(name) = named {
        return entity_named(program, package, name);
    }
    // A moveset may have a `Fighter` of its own, as the library does.
    let own = program.kinds(package).find(|&kind| program.kind_name(kind) == "Fighter");
    let is_fighter = |&kind: &Kind| {
        own.into_iter().chain(program.library_kind("Fighter")).any(|base| program.is_a(kind, base))
    };
    let fighters: Vec<_> = program.kinds(package).filter(is_fighter).collect();
    if fighters.is_empty() {
        return Err(Failure::Moveset(format!(
            "{} has no fighter; declare one with `entity Name: Fighter {{ … }}`",
            loaded.name
        )));
    }
    main_entity(program, fighters)
}

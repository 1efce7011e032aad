//! Who fights, where and by what rules: all that a match starts from.

use std::sync::Arc;

use passframe_runtime::{MatchConfig, Package, Program, Rules, Simulation};

use crate::content::{Arena, Fighter, link_fighters, resolve};
use crate::failure::{Failure, Outcome, count};
use crate::load::LIBRARY;

/// Pixels a tick. It is more than any enemy walks, so that none can press into another.
const LEVEL_PUSH: f32 = 5.0;

pub(crate) struct Entrant<'a> {
    pub(crate) fighter: &'a Fighter,
    /// From 0 for "P1".
    pub(crate) number: u8,
    pub(crate) costume: u8,
    pub(crate) team: Option<u8>,
    /// `None` for a person.
    pub(crate) level: Option<u8>,
}

/// It is known to make a match.
#[derive(Clone)]
pub(crate) struct Lineup {
    /// The library, and then the movesets in the order of linking.
    pub(crate) packages: Vec<Arc<Package>>,
    program: Arc<Program>,
    config: MatchConfig,
    pub(crate) stage_title: String,
    /// The name under which the profile notes that this level is finished.
    pub(crate) counts_as: Option<String>,
    /// Of each port's CPU.
    pub(crate) levels: Vec<Option<u8>>,
}

impl<'a> Entrant<'a> {
    /// Each for themselves, with another costume for a fighter who is there twice.
    pub(crate) fn all(
        fighters: &'a [Fighter],
        level: impl Fn(usize) -> Option<u8>,
    ) -> Vec<Entrant<'a>> {
        let entrant = |(port, fighter): (usize, &'a Fighter)| {
            let twins =
                fighters[..port].iter().filter(|earlier| earlier.title == fighter.title).count();
            Entrant {
                fighter,
                number: port as u8,
                costume: twins as u8,
                team: None,
                level: level(port),
            }
        };
        fighters.iter().enumerate().map(entrant).collect()
    }
}

impl Lineup {
    pub(crate) fn new(
        entrants: &[Entrant],
        arena: &Arena,
        rules: Rules,
        seed: u64,
    ) -> Outcome<Lineup> {
        let room = arena.stage.spawn_points.len();
        if room < entrants.len() {
            return Err(Failure::Content(format!(
                "{} has {}, too few for {} players",
                arena.title,
                count(room, "spawn point"),
                entrants.len()
            )));
        }
        let (program, mut packages, kinds) = link_fighters(
            &entrants.iter().map(|entrant| entrant.fighter).collect::<Vec<_>>(),
            &arena.movesets,
        )?;
        packages.insert(0, Arc::new(LIBRARY.package().clone()));
        let mut config = MatchConfig::new(arena.stage.clone(), kinds);
        (config.rules, config.seed) = (rules, seed);
        if let Some(level) = &arena.stage.level {
            let movesets = packages.len() - 1;
            config.cast = resolve(level, &program, movesets - arena.movesets.len()..movesets)?;
            (config.rules.stocks, config.rules.countdown, config.rules.push_speed) =
                (0, 0, LEVEL_PUSH);
        }
        for (player, entrant) in config.players.iter_mut().zip(entrants) {
            (player.number, player.costume, player.team) =
                (entrant.number, entrant.costume, entrant.team);
        }
        let levels = entrants.iter().map(|entrant| entrant.level).collect();
        Lineup::linked(packages, program, config, arena.title.clone(), levels)
            .map_err(Failure::Content)
    }

    pub(crate) fn linked(
        packages: Vec<Arc<Package>>,
        program: Program,
        config: MatchConfig,
        stage_title: String,
        levels: Vec<Option<u8>>,
    ) -> Result<Lineup, String> {
        let program = Arc::new(program);
        Simulation::new(program.clone(), config.clone()).map_err(|error| error.to_string())?;
        Ok(Lineup { packages, program, config, stage_title, counts_as: None, levels })
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub(crate) fn config(&self) -> &MatchConfig {
        &self.config
    }

    pub(crate) fn simulation(&self) -> Simulation {
        Simulation::new(self.program.clone(), self.config.clone())
            .expect("it was tried when it was made")
    }

    pub(crate) fn with_seed(mut self, seed: u64) -> Lineup {
        self.config.seed = seed;
        self
    }

    pub(crate) fn title(&self, port: usize) -> &str {
        self.program.kind_name(self.config.players[port].fighter)
    }

    /// "P1", or "P2, CPU 9".
    pub(crate) fn player_name(&self, port: usize) -> String {
        let number = u32::from(self.config.players[port].number) + 1;
        self.levels[port].map_or(format!("P{number}"), |level| format!("P{number}, CPU {level}"))
    }
}

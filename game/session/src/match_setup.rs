//! Who fights, where and by what rules: all that a match starts from.

use std::path::Path;
use std::sync::Arc;

use passframe_runtime::{MatchConfig, Package, Program, Rules, Simulation};

use crate::error::{Error, Result};
use crate::level_entities::resolve;
use crate::load::{LIBRARY, Loader};
use crate::mode::ModeInfo;
use crate::text::pluralize;
use crate::{Fighter, StageEntry, link_fighters};

pub struct PlayerSetup<'a> {
    pub fighter: &'a Fighter,
    /// From 0 for "P1".
    pub number: u8,
    pub costume: u8,
    pub team: Option<u8>,
    /// `None` for a person.
    pub cpu_level: Option<u8>,
}

/// It is known to make a match.
#[derive(Clone)]
pub struct MatchSetup {
    /// The library, and then the movesets in the order of linking.
    pub packages: Vec<Arc<Package>>,
    program: Arc<Program>,
    config: MatchConfig,
    pub stage_title: String,
    /// The name under which the profile notes that this level is finished.
    pub profile_key: Option<String>,
    /// Of each port's CPU.
    pub cpu_levels: Vec<Option<u8>>,
    /// What it was made from, unless it has come from a replay.
    sources: Option<Arc<(Vec<Fighter>, StageEntry)>>,
}

impl<'a> PlayerSetup<'a> {
    /// Each for themselves, with another costume for a fighter who is there twice.
    pub fn free_for_all(
        fighters: &'a [Fighter],
        level: impl Fn(usize) -> Option<u8>,
    ) -> Vec<PlayerSetup<'a>> {
        let entrant = |(port, fighter): (usize, &'a Fighter)| {
            let twins =
                fighters[..port].iter().filter(|earlier| earlier.title == fighter.title).count();
            PlayerSetup {
                fighter,
                number: port as u8,
                costume: twins as u8,
                team: None,
                cpu_level: level(port),
            }
        };
        fighters.iter().enumerate().map(entrant).collect()
    }
}

impl MatchSetup {
    pub fn new(
        entrants: &[PlayerSetup],
        arena: &StageEntry,
        rules: Rules,
        seed: u64,
    ) -> Result<MatchSetup> {
        let room = arena.stage.spawn_points.len();
        if room < entrants.len() {
            return Err(Error::Content(format!(
                "{} has {}, too few for {} players",
                arena.title,
                pluralize(room, "spawn point"),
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
        }
        (ModeInfo::of(arena.stage.mode()).adjust_rules)(&mut config.rules);
        for (player, entrant) in config.players.iter_mut().zip(entrants) {
            (player.number, player.costume, player.team) =
                (entrant.number, entrant.costume, entrant.team);
        }
        let levels = entrants.iter().map(|entrant| entrant.cpu_level).collect();
        let lineup = MatchSetup::linked(packages, program, config, arena.title.clone(), levels);
        let fighters = entrants.iter().map(|entrant| entrant.fighter.clone()).collect();
        let sources = Some(Arc::new((fighters, arena.clone())));
        Ok(MatchSetup { sources, ..lineup.map_err(Error::Content)? })
    }

    /// The files and folders that it was read from.
    pub fn source_paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.as_deref().into_iter().flat_map(|(fighters, arena)| {
            let movesets = arena.movesets.iter().map(|moveset| &moveset.path);
            let paths = fighters.iter().map(|fighter| &fighter.path).chain(movesets);
            paths.flatten().chain(&arena.files).map(|path| path.as_path())
        })
    }

    /// The same match from those files as they now are, if that makes any difference.
    pub fn reloaded(&self, loader: Loader) -> Result<Option<MatchSetup>> {
        let Some((old, arena)) = self.sources.as_deref() else { return Ok(None) };
        let mut fighters = Vec::<Fighter>::new();
        for fighter in old {
            let twin = old.iter().zip(&fighters).find(|earlier| {
                (&earlier.0.path, &earlier.0.title) == (&fighter.path, &fighter.title)
            });
            fighters
                .push(twin.map_or_else(|| fighter.reloaded(loader), |twin| Ok(twin.1.clone()))?);
        }
        let players = self.config.players.iter().zip(&self.cpu_levels).zip(&fighters);
        let entrants = players.map(|((player, &level), fighter)| PlayerSetup {
            fighter,
            number: player.number,
            costume: player.costume,
            team: player.team,
            cpu_level: level,
        });
        let (entrants, arena) = (Vec::from_iter(entrants), arena.reloaded(loader)?);
        let new = MatchSetup::new(&entrants, &arena, self.config.rules, self.config.seed)?;
        let differs = new.packages != self.packages || new.config.stage != self.config.stage;
        Ok(differs.then(|| MatchSetup { profile_key: self.profile_key.clone(), ..new }))
    }

    pub fn linked(
        packages: Vec<Arc<Package>>,
        program: Program,
        config: MatchConfig,
        stage_title: String,
        levels: Vec<Option<u8>>,
    ) -> Result<MatchSetup, String> {
        let program = Arc::new(program);
        Simulation::new(program.clone(), config.clone()).map_err(|error| error.to_string())?;
        Ok(MatchSetup {
            packages,
            program,
            config,
            stage_title,
            profile_key: None,
            cpu_levels: levels,
            sources: None,
        })
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    pub fn simulation(&self) -> Simulation {
        Simulation::new(self.program.clone(), self.config.clone())
            .expect("it was tried when it was made")
    }

    pub fn with_seed(mut self, seed: u64) -> MatchSetup {
        self.config.seed = seed;
        self
    }

    pub fn fighter_title(&self, port: usize) -> &str {
        self.program.kind_name(self.config.players[port].fighter)
    }

    /// "Mallet v Wick on Islet"
    pub fn description(&self) -> String {
        let titles: Vec<_> =
            (0..self.cpu_levels.len()).map(|port| self.fighter_title(port)).collect();
        format!("{} on {}", titles.join(" v "), self.stage_title)
    }

    /// "P1", or "P2, CPU 9".
    pub fn player_name(&self, port: usize) -> String {
        let number = u32::from(self.config.players[port].number) + 1;
        self.cpu_levels[port]
            .map_or(format!("P{number}"), |level| format!("P{number}, CPU {level}"))
    }
}

//! Everything that a match starts from: who fights, where, and by what rules.
//!
//! A *port* is a player's index in the match. A *package* is a compiled moveset, and a program is
//! packages linked with the standard library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_runtime::{MatchConfig, Package, Program, Rules, Simulation};

use crate::error::{Error, Result};
use crate::fighter::{Fighter, LinkedFighters};
use crate::level_entities::resolve_placements;
use crate::load::{LIBRARY_PACKAGE, Loader};
use crate::mode::ModeInfo;
use crate::stage_entry::StageEntry;
use crate::text::pluralize;

/// One player's choices for a match.
pub struct PlayerSetup<'a> {
    pub fighter: &'a Fighter,
    /// The number in the player's label, counted from 0: "P1" has number 0.
    pub number: u8,
    pub costume: u8,
    pub team: Option<u8>,
    /// The level of a CPU player, or `None` for a human.
    pub cpu_level: Option<u8>,
}

impl<'a> PlayerSetup<'a> {
    /// Makes a player with no team for each fighter. A fighter that is picked again gets the next
    /// costume. `cpu_level` is called with each port.
    pub fn free_for_all(
        fighters: &'a [Fighter],
        cpu_level: impl Fn(usize) -> Option<u8>,
    ) -> Vec<PlayerSetup<'a>> {
        let mut players = Vec::new();
        for (port, fighter) in fighters.iter().enumerate() {
            let earlier_picks =
                fighters[..port].iter().filter(|earlier| earlier.title == fighter.title).count();
            players.push(PlayerSetup {
                fighter,
                number: port as u8,
                costume: earlier_picks as u8,
                team: None,
                cpu_level: cpu_level(port),
            });
        }
        players
    }
}

/// A linked program and the configuration of a match. The constructors check that the two fit, so
/// starting the match cannot fail.
#[derive(Clone)]
pub struct MatchSetup {
    /// The library's package, and then the movesets' in the order of linking.
    pub(crate) packages: Vec<Arc<Package>>,
    program: Arc<Program>,
    config: MatchConfig,
    pub stage_title: String,
    /// The name under which the profile records that this level has been finished. With `None`, the
    /// match does not count toward the profile.
    pub profile_key: Option<String>,
    /// The level of each port's CPU player, or `None` for a human.
    pub cpu_levels: Vec<Option<u8>>,
    /// Each port's name in an online match. Other matches have none, and no replay stores them.
    pub player_names: Vec<String>,
    /// What to reload the match from. A setup that was read from a replay has nothing.
    sources: Option<Arc<Sources>>,
}

/// The picks that a [`MatchSetup`] was made from.
struct Sources {
    /// Each port's fighter.
    fighters: Vec<Fighter>,
    stage: StageEntry,
}

impl MatchSetup {
    /// Links the players' fighters with the stage's entities. The stage's mode may override some of
    /// the rules.
    pub fn new(
        players: &[PlayerSetup],
        stage_entry: &StageEntry,
        rules: Rules,
        seed: u64,
    ) -> Result<MatchSetup> {
        check_spawn_points(stage_entry, players.len())?;
        let stage = &stage_entry.stage;
        let fighters: Vec<_> = players.iter().map(|player| player.fighter).collect();
        let LinkedFighters { program, mut packages, kinds } =
            LinkedFighters::new(&fighters, &stage_entry.movesets)?;

        let mut config = MatchConfig::new(stage.clone(), kinds);
        config.rules = rules;
        config.seed = seed;
        (ModeInfo::of(stage.mode()).adjust_rules)(&mut config.rules);
        if let Some(level) = &stage.level {
            // The level's movesets were linked last.
            let first_index = packages.len() - stage_entry.movesets.len();
            config.cast = resolve_placements(level, &program, first_index..packages.len())?;
        }
        for (player_config, player) in config.players.iter_mut().zip(players) {
            player_config.number = player.number;
            player_config.costume = player.costume;
            player_config.team = player.team;
        }

        // A replay stores the library too, and expects it first.
        packages.insert(0, LIBRARY_PACKAGE.clone());
        let stage_title = stage_entry.title.clone();
        let cpu_levels = players.iter().map(|player| player.cpu_level).collect();
        let mut setup = MatchSetup::from_linked(packages, program, config, stage_title, cpu_levels)
            .map_err(Error::Content)?;
        let fighters = fighters.into_iter().cloned().collect();
        setup.sources = Some(Arc::new(Sources { fighters, stage: stage_entry.clone() }));
        Ok(setup)
    }

    /// Makes a setup from a program that is already linked. Fails if the engine refuses the
    /// configuration.
    pub(crate) fn from_linked(
        packages: Vec<Arc<Package>>,
        program: impl Into<Arc<Program>>,
        config: MatchConfig,
        stage_title: String,
        cpu_levels: Vec<Option<u8>>,
    ) -> Result<MatchSetup, String> {
        let program = program.into();
        Simulation::new(program.clone(), config.clone()).map_err(|error| error.to_string())?;
        Ok(MatchSetup {
            packages,
            program,
            config,
            stage_title,
            profile_key: None,
            cpu_levels,
            player_names: Vec::new(),
            sources: None,
        })
    }

    /// Lists the files and folders that the fighters and the stage were loaded from.
    pub fn source_paths(&self) -> impl Iterator<Item = &Path> {
        let paths = match &self.sources {
            Some(sources) => sources.paths(),
            None => Vec::new(),
        };
        paths.into_iter()
    }

    /// Loads the fighters and the stage again, and sets the same match up with them. Returns `None`
    /// if that changes nothing, or if the setup came from a replay.
    pub fn reloaded(&self, loader: Loader) -> Result<Option<MatchSetup>> {
        let Some(sources) = &self.sources else { return Ok(None) };
        let fighters = reload_fighters(&sources.fighters, loader)?;
        let stage_entry = sources.stage.reloaded(loader)?;

        let setup = self.with_sources(&fighters, &stage_entry)?;
        if setup.packages == self.packages && setup.config.stage == self.config.stage {
            return Ok(None);
        }
        Ok(Some(setup))
    }

    /// Sets the same match up with another fighter at one port. Returns `None` if the setup came from a
    /// replay.
    pub fn with_fighter(&self, port: usize, fighter: Fighter) -> Result<Option<MatchSetup>> {
        let Some(sources) = &self.sources else { return Ok(None) };
        let mut fighters = sources.fighters.clone();
        fighters[port] = fighter;
        let mut setup = self.with_sources(&fighters, &sources.stage)?;
        // The fighter gets the first costume that no twin is wearing.
        let twins = (0..fighters.len())
            .filter(|&other| other != port && fighters[other].title == fighters[port].title);
        let taken: Vec<_> = twins.map(|other| setup.config.players[other].costume).collect();
        setup.config.players[port].costume = (0..).find(|it| !taken.contains(it)).unwrap_or(0);
        Ok(Some(setup))
    }

    /// Sets the same match up with a fighter for each port, and a stage.
    fn with_sources(&self, fighters: &[Fighter], stage_entry: &StageEntry) -> Result<MatchSetup> {
        let mut players = Vec::new();
        for (port, player_config) in self.config.players.iter().enumerate() {
            players.push(PlayerSetup {
                fighter: &fighters[port],
                number: player_config.number,
                costume: player_config.costume,
                team: player_config.team,
                cpu_level: self.cpu_levels[port],
            });
        }
        let setup = MatchSetup::new(&players, stage_entry, self.config.rules, self.config.seed)?;
        Ok(MatchSetup { profile_key: self.profile_key.clone(), ..setup })
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    pub fn config(&self) -> &MatchConfig {
        &self.config
    }

    /// Makes a new simulation of the match.
    pub fn simulation(&self) -> Simulation {
        Simulation::new(self.program.clone(), self.config.clone())
            .expect("`from_linked` has made one from the same configuration")
    }

    pub fn with_seed(mut self, seed: u64) -> MatchSetup {
        self.config.seed = seed;
        self
    }

    pub(crate) fn player_count(&self) -> usize {
        // Humans have entries too.
        self.cpu_levels.len()
    }

    pub fn fighter_title(&self, port: usize) -> &str {
        self.program.kind_name(self.config.players[port].fighter)
    }

    /// Describes the match, as in "Mallet v Wick on Islet".
    pub fn description(&self) -> String {
        let titles: Vec<_> =
            (0..self.player_count()).map(|port| self.fighter_title(port)).collect();
        format!("{} on {}", titles.join(" v "), self.stage_title)
    }

    /// Returns a player's label, such as "P1", "P2, CPU 9" or "P3, Ada".
    pub fn player_name(&self, port: usize) -> String {
        let number = u32::from(self.config.players[port].number) + 1;
        match (self.player_names.get(port), self.cpu_levels[port]) {
            (Some(name), _) => format!("P{number}, {name}"),
            (None, Some(level)) => format!("P{number}, CPU {level}"),
            (None, None) => format!("P{number}"),
        }
    }
}

impl Sources {
    fn paths(&self) -> Vec<&Path> {
        let fighters = self.fighters.iter().filter_map(|fighter| fighter.path.as_deref());
        let movesets = self.stage.movesets.iter().filter_map(|moveset| moveset.path.as_deref());
        let map_files = self.stage.files.iter().map(PathBuf::as_path);
        fighters.chain(movesets).chain(map_files).collect()
    }
}

fn check_spawn_points(stage_entry: &StageEntry, player_count: usize) -> Result {
    let spawn_point_count = stage_entry.stage.spawn_points.len();
    if spawn_point_count < player_count {
        return Err(Error::Content(format!(
            "{} has {}, too few for {player_count} players",
            stage_entry.title,
            pluralize(spawn_point_count, "spawn point"),
        )));
    }
    Ok(())
}

/// Loads each port's fighter again. One that several ports share is compiled, and has its diagnostics
/// reported, only once.
fn reload_fighters(fighters: &[Fighter], loader: Loader) -> Result<Vec<Fighter>> {
    let mut reloaded = Vec::<Fighter>::new();
    for (port, fighter) in fighters.iter().enumerate() {
        let earlier_port = fighters[..port]
            .iter()
            .position(|earlier| earlier.path == fighter.path && earlier.title == fighter.title);
        reloaded.push(match earlier_port {
            Some(earlier_port) => reloaded[earlier_port].clone(),
            None => fighter.reloaded(loader)?,
        });
    }
    Ok(reloaded)
}

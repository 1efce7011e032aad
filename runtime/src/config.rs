//! A match's configuration: everything that affects play, apart from the program and the inputs.
//!
//! A replay stores these types as JSON, so their field names are part of its format.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::bytecode::Type;
use crate::fair::Clamps;
use crate::{Kind, Program, Revision, Stage};

/// The stage, the players and the rules of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchConfig {
    pub stage: Stage,
    /// The players, in order of controller port: player `n` gets input `n`. A port decides nothing
    /// else.
    pub players: Vec<PlayerConfig>,
    pub rules: Rules,
    /// The seed of every entity's random stream.
    pub seed: u64,
    /// The kind that each entity name in the stage's level stands for.
    pub cast: BTreeMap<String, Kind>,
    /// The revision of the engine's rules. Only a stored replay has any but the latest.
    pub revision: Revision,
    /// The variables that fighters start with in place of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starting_values: Vec<StartingValue>,
}

/// A value that one player's fighter starts the match with, such as some `percent` of damage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StartingValue {
    pub port: usize,
    /// The name of one of the fighter's `float` variables.
    pub variable: String,
    pub value: f32,
}

impl StartingValue {
    /// The largest size of a value, which is far above any damage, weight or speed.
    const MAX: f32 = 10_000.0;

    pub fn new(port: usize, variable: &str, value: f32) -> StartingValue {
        StartingValue { port, variable: variable.to_owned(), value }
    }

    /// Returns the variable's address in its fighter's memory, unless the match has no such variable.
    pub(crate) fn address(&self, program: &Program, config: &MatchConfig) -> Option<usize> {
        let fighter = config.players.get(self.port)?.fighter;
        let (ty, addresses) = program.find_variable(Some(fighter), &self.variable)?;
        (ty == Type::Float).then_some(addresses.start)
    }
}

/// One player of a match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerConfig {
    pub fighter: Kind,
    /// An index into the stage's spawn points. The index also breaks exact ties between players,
    /// and selects the player's random streams.
    pub spawn_point: usize,
    /// Players of one team cannot hit each other, and win together.
    pub team: Option<u8>,
    /// The number in the player's label, from 0 for "P1". Like `costume`, it has no effect on play.
    pub number: u8,
    /// Costume 0 is the fighter's plain colours. The rest are its palettes whose names start with
    /// `costume_`.
    pub costume: u8,
}

impl PlayerConfig {
    /// Returns the index of the player's colour, which is the team's if the player has a team.
    pub fn color(&self) -> usize {
        self.team.unwrap_or(self.number).into()
    }
}

/// The numbers that tune a match, its movement and its combat. Speeds are in art pixels a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// Each player's lives, or 0 for no limit. With no limit, the score is knockouts less falls.
    pub stocks: u8,
    /// The length of the match in ticks, or 0 for no limit.
    pub time_limit: u32,
    /// The ticks at the start in which input is ignored. They do not count toward the time limit.
    pub countdown: u32,
    /// The most ticks that tied players fight on for, with one stock at 300 percent. With 0, a tie
    /// is a draw.
    pub sudden_death: u32,
    /// The ticks for which everything freezes on the hit that looks sure to end the match.
    #[doc(hidden)]
    pub finish_freeze: u8,
    /// In an adventure level, the percent at which a player goes down.
    pub health: f32,
    /// The ticks that a press waits for `take`, counting its own. 1 turns this assist off.
    pub input_buffer: u32,
    /// Coyote time: the ticks after running off a floor in which a jump still counts. 0 turns this
    /// assist off.
    pub ledge_forgiveness: u8,
    /// Corner correction: the pixels by which a head may clip a corner and slide round it. While
    /// this assist is above 0, a player who falls past a gap while holding toward it also slips in.
    pub nudge: u8,
    /// How fast two bodies that overlap move apart.
    pub push_speed: f32,
    /// How far in front of a body's box, and above it, a ledge can be caught.
    pub ledge_reach: Vec2,
    pub max_knockback: f32,
    /// The launch speed for each point of knockback.
    pub launch_speed: f32,
    /// The launch speed that is lost on each tick.
    pub launch_decay: f32,
    /// The fraction of a launch's downward speed that comes back up when it meets the ground.
    pub ground_bounce: f32,
    /// The ticks of hitstun for each five points of knockback.
    pub hitstun_per_five: f32,
    /// Hitlag lasts `damage / hitlag_damage + hitlag_base` ticks, and at most `max_hitlag`.
    pub hitlag_damage: f32,
    pub hitlag_base: f32,
    pub max_hitlag: f32,
    /// Below this knockback, angle 361 pushes a grounded victim along the floor.
    pub lift_knockback: f32,
    /// When two hitboxes clank (meet), a hitbox is not stopped if it has at least this much more
    /// damage than the other.
    pub clank_margin: f32,
    /// The fraction of the distance to a dragging hitbox that its victim is pulled on each tick.
    pub drag: f32,
    /// The fraction of a move's damage that is lost for each of its entries among the last nine
    /// moves landed, the latest first.
    pub staling: [f32; 9],
    /// The host's limits on what movesets can do, if fair play is on.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fair_play: Option<Clamps>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            stocks: 3,
            time_limit: 0,
            countdown: 0,
            sudden_death: 0,
            finish_freeze: 0,
            health: 100.0,
            input_buffer: 6,
            ledge_forgiveness: 5,
            nudge: 5,
            push_speed: 1.6,
            ledge_reach: Vec2::new(15.0, 12.0),
            max_knockback: 2500.0,
            launch_speed: 0.09,
            launch_decay: 0.153,
            ground_bounce: 0.8,
            hitstun_per_five: 2.0,
            hitlag_damage: 3.0,
            hitlag_base: 3.0,
            max_hitlag: 20.0,
            lift_knockback: 32.0,
            clank_margin: 9.0,
            drag: 0.2,
            staling: [0.09, 0.08, 0.07, 0.06, 0.05, 0.04, 0.03, 0.02, 0.01],
            fair_play: None,
        }
    }
}

/// Why a match cannot be played as configured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError(&'static str);

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for ConfigError {}

impl MatchConfig {
    /// A handle numbers its slot in 16 bits. This leaves room for a level's slots after the players'.
    const MAX_PLAYER_SLOTS: usize = 32_768;

    /// This many players fit in [`Self::MAX_PLAYER_SLOTS`], with the default number of spawns each.
    const MAX_PLAYERS: usize = 2048;

    /// Makes a match with the default rules, and each fighter on the spawn point of its port.
    pub fn new(stage: Stage, fighters: impl IntoIterator<Item = Kind>) -> MatchConfig {
        let players = fighters.into_iter().enumerate().map(|(port, fighter)| PlayerConfig {
            fighter,
            spawn_point: port,
            team: None,
            number: port as u8,
            costume: 0,
        });
        MatchConfig {
            stage,
            players: players.collect(),
            rules: Rules::default(),
            seed: 0,
            cast: BTreeMap::new(),
            revision: Revision::LATEST,
            starting_values: Vec::new(),
        }
    }

    /// Checks that the engine can play this match with `program`.
    pub(crate) fn verify(&self, program: &Program) -> Result<(), ConfigError> {
        self.verify_spawn_points()?;

        let is_in_program = |kind: &Kind| kind.index() < program.classes.len();
        if !self.players.iter().all(|player| is_in_program(&player.fighter)) {
            return Err(ConfigError("a fighter is not in the program"));
        }
        let slots = self.players.iter().map(|player| 1 + program.max_spawns(player.fighter));
        if slots.sum::<usize>() > Self::MAX_PLAYER_SLOTS {
            return Err(ConfigError("the fighters' `max_spawns` add up to too many"));
        }
        for start in &self.starting_values {
            let is_in_range = start.value.abs() <= StartingValue::MAX;
            if !is_in_range || start.address(program, self).is_none() {
                return Err(ConfigError("a starting value does not fit its fighter"));
            }
        }
        if let Some(level) = &self.stage.level {
            for placement in &level.placements {
                if !self.cast.get(&placement.entity).is_some_and(is_in_program) {
                    return Err(ConfigError("an entity of the level is not in the program"));
                }
            }
        }
        match self.stage.validation_error() {
            Some(message) => Err(ConfigError(message)),
            None => Ok(()),
        }
    }

    /// Checks the number of players, and that each has a spawn point of their own.
    fn verify_spawn_points(&self) -> Result<(), ConfigError> {
        if !(1..=Self::MAX_PLAYERS).contains(&self.players.len()) {
            return Err(ConfigError("a match needs from 1 to 2048 players"));
        }
        let mut indices: Vec<_> = self.players.iter().map(|player| player.spawn_point).collect();
        if indices.iter().any(|&index| index >= self.stage.spawn_points.len()) {
            return Err(ConfigError("the stage has too few spawn points"));
        }
        indices.sort_unstable();
        if indices.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(ConfigError("two players have the same spawn point"));
        }
        Ok(())
    }
}

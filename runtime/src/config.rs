//! Everything that affects play, apart from the program and the inputs.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::fair::Clamps;
use crate::{Kind, Program, Revision, Stage};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchConfig {
    pub stage: Stage,
    /// In order of port: player `n` gets input `n`. A port decides nothing else.
    pub players: Vec<PlayerConfig>,
    pub rules: Rules,
    pub seed: u64,
    /// In a level, the entity that each name in it stands for.
    pub cast: BTreeMap<String, Kind>,
    /// Only a stored replay has any but the latest.
    pub revision: Revision,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerConfig {
    pub fighter: Kind,
    /// An index into the stage's spawn points. It settles true ties and seeds random streams.
    pub spawn_point: usize,
    /// Players of one team cannot hit each other, and win together.
    pub team: Option<u8>,
    /// What the player is called, from 0 for "P1". Like `costume`, it has no effect on play.
    pub number: u8,
    /// 0 for the fighter's plain colours, and then each palette whose name starts with `costume_`.
    pub costume: u8,
}

impl PlayerConfig {
    /// Which of the players' colours it wears: its team's, or else its own.
    pub fn color(&self) -> usize {
        self.team.unwrap_or(self.number).into()
    }
}

/// The numbers of movement and combat. Speeds are art pixels a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rules {
    /// 0 for as many as it takes. The score is then knockouts less falls.
    pub stocks: u8,
    /// Ticks of fighting, or 0 for no limit.
    pub time_limit: u32,
    /// Ticks at the start in which nobody can move. They do not count toward the limit.
    pub countdown: u32,
    /// The most ticks that players who tie fight on for, with one stock at 300 percent. 0 gives a draw.
    pub sudden_death: u32,
    /// In a level, the percent at which a player goes down.
    pub health: f32,
    /// An assist: ticks that a press waits for `take`, counting its own. 1 turns it off.
    pub input_buffer: u32,
    /// An assist: ticks after running off a floor in which a jump still counts. 0 turns it off.
    pub ledge_forgiveness: u8,
    /// An assist: pixels by which a head may clip a corner and slide round it. Above 0, a player who
    /// falls past a gap while holding toward it also slips in.
    pub nudge: u8,
    /// How fast two bodies that overlap move apart.
    pub push_speed: f32,
    /// How far in front of a body's box, and above it, a ledge can be caught.
    pub ledge_reach: Vec2,
    pub max_knockback: f32,
    /// Launch speed for each point of knockback.
    pub launch_speed: f32,
    /// Launch speed lost each tick.
    pub launch_decay: f32,
    /// The share of a launch's downward speed that comes back up when it meets the ground.
    pub ground_bounce: f32,
    /// Ticks of hitstun for each five points of knockback.
    pub hitstun_per_five: f32,
    /// Ticks of hitlag are `damage / hitlag_damage + hitlag_base`, at most `max_hitlag`.
    pub hitlag_damage: f32,
    pub hitlag_base: f32,
    pub max_hitlag: f32,
    /// Below this knockback, angle 361 pushes a grounded victim along the floor.
    pub lift_knockback: f32,
    /// In a clank, a hitbox with this much more damage goes on.
    pub clank_margin: f32,
    /// The share of the way to a dragging hitbox that its victim is pulled on each tick.
    pub drag: f32,
    /// The share of a move's damage that is lost for each place that it has among the last nine
    /// landed, the latest first.
    pub staling: [f32; 9],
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
    /// A handle numbers its slot in 16 bits, and each player may need 13 slots.
    const MAX_PLAYERS: usize = 2048;

    /// The default rules, with each fighter on the spawn point of its port.
    pub fn new(stage: Stage, fighters: impl IntoIterator<Item = Kind>) -> MatchConfig {
        let player = |(spawn_point, fighter)| PlayerConfig {
            fighter,
            spawn_point,
            team: None,
            number: spawn_point as u8,
            costume: 0,
        };
        let players = fighters.into_iter().enumerate().map(player).collect();
        MatchConfig {
            stage,
            players,
            rules: Rules::default(),
            seed: 0,
            cast: BTreeMap::new(),
            revision: Revision::LATEST,
        }
    }

    pub(crate) fn verify(&self, program: &Program) -> Result<(), ConfigError> {
        let mut points: Vec<_> = self.players.iter().map(|player| player.spawn_point).collect();
        points.sort_unstable();
        let problem = if !(1..=Self::MAX_PLAYERS).contains(&points.len()) {
            "a match needs from 1 to 2048 players"
        } else if points.last() >= Some(&self.stage.spawn_points.len()) {
            "the stage has too few spawn points"
        } else if points.windows(2).any(|pair| pair[0] == pair[1]) {
            "two players have the same spawn point"
        } else if self.players.iter().any(|p| p.fighter.index() >= program.classes.len()) {
            "a fighter is not in the program"
        } else if self.stage.level.iter().flat_map(|level| &level.placements).any(|it| {
            self.cast.get(&it.entity).is_none_or(|kind| kind.index() >= program.classes.len())
        }) {
            "an entity of the level is not in the program"
        } else if let Some(problem) = self.stage.validation_error() {
            problem
        } else {
            return Ok(());
        };
        Err(ConfigError(problem))
    }
}

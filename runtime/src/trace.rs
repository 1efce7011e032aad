//! The report that `passframe trace` prints: one entity in a sandbox, with a record of each tick.

use std::fmt;
use std::sync::Arc;

use glam::Vec2;
use serde::{Serialize, Serializer};

use crate::sandbox::Sandbox;
use crate::{
    EventKind, Fault, HitboxShape, Input, Kind, MatchConfig, Program, Simulation, SpawnPoint,
    Stage, Value, limits,
};

/// What a traced entity does as its first tick begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entrance<'a> {
    /// The entity enters the action of this name.
    Action(&'a str),
    /// The entity plays the subaction of this name from this frame, with no action running.
    Subaction(&'a str, u32),
}

/// Why a trace cannot start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TraceError {
    NoSuchMove,
    NeedsArguments,
    FromOutOfRange,
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            TraceError::NoSuchMove => f.write_str("the entity has no such action or subaction"),
            TraceError::NeedsArguments => f.write_str(
                "that action takes arguments; trace an action that goes to it, or its subaction",
            ),
            TraceError::FromOutOfRange => write!(f, "`from` goes from 1 to {}", limits::FRAMES),
        }
    }
}

impl std::error::Error for TraceError {}

/// The traced entity's state at a tick's hit test. The fields are those of `passframe trace --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedTick {
    pub tick: u32,
    pub action: Option<String>,
    pub subaction: Option<String>,
    pub frame: u32,
    pub done: bool,
    /// The entity's hitboxes that take part in the hit test, in order of id.
    pub hitboxes: Vec<TracedHitbox>,
    /// The calls that did more than answer a query, leaving out those in skipped frames.
    pub events: Vec<TracedCall>,
    pub position: [f32; 2],
    pub on_ground: bool,
    /// The opponent's state, if the trace has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<TracedOpponent>,
    /// The faults on this tick, in the entity and in whatever it has spawned.
    #[serde(skip)]
    pub faults: Vec<Fault>,
}

/// The opponent in a [`TracedTick`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedOpponent {
    pub action: Option<String>,
    pub subaction: Option<String>,
    pub frame: u32,
    pub percent: f32,
    pub position: [f32; 2],
    /// The hits that landed on the opponent, or on its shield, on this tick.
    pub hits: Vec<TracedHit>,
}

/// A hit on a [`TracedOpponent`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedHit {
    pub damage: f32,
    pub knockback: f32,
    /// The length of the hitstun, in ticks.
    pub hitstun: i32,
    pub shielded: bool,
}

/// A hitbox in a [`TracedTick`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedHitbox {
    pub id: i32,
    pub group: u8,
    /// The hitbox's centre on the stage.
    pub position: [f32; 2],
    pub radius: f32,
    pub damage: f32,
    /// The `along` of a capsule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub along: Option<[f32; 2]>,
    /// The width and the height of a box.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub box_size: Option<[f32; 2]>,
}

/// A call of a builtin, a write to a flag, or a `play`, `pass` or `goto`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedCall {
    pub name: &'static str,
    /// The name of the list (a subaction's timed script) that made the call, unless an action or a
    /// hook made it.
    pub list: Option<String>,
    pub frame: u32,
    #[serde(serialize_with = "serialize_as_map")]
    pub args: Vec<(&'static str, Value)>,
}

fn serialize_as_map<S: Serializer>(
    args: &[(&str, Value)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(args.iter().map(|(name, value)| (name, value)))
}

/// The port of the traced entity, which is its index among the match's players.
const PORT: usize = 0;

const OPPONENT_PORT: usize = 1;

/// Plays one entity, and reports what it does on each tick.
#[derive(Debug)]
pub struct Trace {
    sandbox: Sandbox,
}

impl Trace {
    /// Puts an entity alone on a flat floor.
    pub fn new(program: Arc<Program>, kind: Kind, entrance: Entrance) -> Result<Trace, TraceError> {
        Trace::in_match(program, MatchConfig::new(Stage::flat(), [kind]), Some(entrance))
    }

    /// Does the same as [`Trace::new`], with an opponent whose feet are at `position`. The opponent
    /// faces the traced entity, and starts at `percent`.
    pub fn against(
        program: Arc<Program>,
        kind: Kind,
        entrance: Entrance,
        opponent: Kind,
        position: Vec2,
        percent: f32,
    ) -> Result<Trace, TraceError> {
        let mut stage = Stage::flat();
        stage.spawn_points.truncate(1);
        let spawn_point =
            SpawnPoint { position, faces_left: position.x > 0.0, ..stage.spawn_points[PORT] };
        stage.spawn_points.push(spawn_point);
        let config = MatchConfig::new(stage, [kind, opponent]);
        let mut trace = Trace::in_match(program, config, Some(entrance))?;
        trace.sandbox.set_variable(OPPONENT_PORT, "percent", &[percent.to_bits()]);
        Ok(trace)
    }

    /// Follows port 0 of any match whose spawn points are in order of port. With no entrance, the
    /// fighter starts as it does in a match.
    #[doc(hidden)]
    pub fn in_match(
        program: Arc<Program>,
        config: MatchConfig,
        entrance: Option<Entrance>,
    ) -> Result<Trace, TraceError> {
        let simulation = Simulation::new(program, config).map_err(|_| TraceError::NoSuchMove)?;
        let mut sandbox = Sandbox::from_simulation(simulation);
        sandbox.record_calls(PORT);
        if let Some(entrance) = entrance {
            sandbox.enter(PORT, entrance)?;
        }
        Ok(Trace { sandbox })
    }

    #[doc(hidden)]
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// Plays one tick with `input` held, and reports the state at its hit test.
    pub fn step(&mut self, input: Input) -> TracedTick {
        self.step_with_opponent(input, Input::default())
    }

    /// Does the same as [`Trace::step`], with an input for the opponent too.
    pub fn step_with_opponent(&mut self, input: Input, opponent_input: Input) -> TracedTick {
        for port in 0..self.sandbox.state.hit_stats.len() {
            self.sandbox.give_spare_stock(port);
        }
        self.sandbox.step(&[input, opponent_input]);
        let records = self.sandbox.take_call_records().into_iter();
        let calls = records.filter(|record| !record.is_skipped).map(|record| record.call);
        let (_, world) = self.sandbox.simulation_and_world();
        let entity = self.sandbox.fighter(PORT);
        TracedTick {
            tick: world.tick(),
            action: entity.action().map(str::to_owned),
            subaction: entity.subaction().map(str::to_owned),
            frame: entity.frame(),
            done: entity.done(),
            hitboxes: self.hitboxes(),
            events: calls.collect(),
            position: entity.position().to_array(),
            on_ground: entity.on_ground(),
            opponent: self.opponent(),
            faults: self.faults(),
        }
    }

    /// Lists the traced entity's own hitboxes, in order of id.
    fn hitboxes(&self) -> Vec<TracedHitbox> {
        let entity = self.sandbox.fighter(PORT).handle();
        let mut hitboxes = Vec::new();
        for hitbox in self.sandbox.state.hitboxes.iter().filter(|hitbox| hitbox.entity == entity) {
            hitboxes.push(TracedHitbox {
                id: hitbox.id,
                group: hitbox.group,
                position: hitbox.centre.to_array(),
                radius: hitbox.radius,
                damage: hitbox.damage,
                along: match hitbox.bone_shape {
                    HitboxShape::Capsule(along) => Some(along.to_array()),
                    _ => None,
                },
                box_size: match hitbox.bone_shape {
                    HitboxShape::Box(size) => Some(size.to_array()),
                    _ => None,
                },
            });
        }
        hitboxes.sort_by_key(|hitbox| hitbox.id);
        hitboxes
    }

    fn opponent(&self) -> Option<TracedOpponent> {
        let (simulation, world) = self.sandbox.simulation_and_world();
        let opponent = simulation.fighter(world, OPPONENT_PORT)?;
        let mut hits = Vec::new();
        for event in
            self.sandbox.state.events.iter().filter(|event| event.entity == opponent.handle())
        {
            match event.kind {
                EventKind::Hit { damage, knockback, hitstun, .. } => {
                    hits.push(TracedHit { damage, knockback, hitstun, shielded: false });
                }
                EventKind::Shielded { damage, .. } => {
                    hits.push(TracedHit { damage, knockback: 0.0, hitstun: 0, shielded: true });
                }
                _ => {}
            }
        }
        Some(TracedOpponent {
            action: opponent.action().map(str::to_owned),
            subaction: opponent.subaction().map(str::to_owned),
            frame: opponent.frame(),
            percent: opponent.percent(),
            position: opponent.position().to_array(),
            hits,
        })
    }

    fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for event in &self.sandbox.state.events {
            if let EventKind::Fault(fault) = &event.kind {
                faults.push(Fault::clone(fault));
            }
        }
        faults
    }
}

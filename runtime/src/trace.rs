//! One entity, alone on a flat floor, with a record of each tick. It runs the same step as a match.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::script::Entry;
use crate::{EntityView, limits};
use crate::{
    Event, EventKind, Fault, Input, Kind, MatchConfig, Program, Simulation, Stage, Value, World,
};

/// What a traced entity does in phase 1 of its first tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entrance<'a> {
    Action(&'a str),
    /// Plays it from that frame, with no action running.
    Subaction(&'a str, u32),
}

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

/// How things stand at a tick's hit test. Its fields are those of `passframe trace --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedTick {
    pub tick: u32,
    pub action: Option<String>,
    pub subaction: Option<String>,
    pub frame: u32,
    pub done: bool,
    /// Those that take part in the hit test, in order of id.
    pub hitboxes: Vec<TracedHitbox>,
    /// The lasting and once builtins that ran, outside skipped frames.
    pub events: Vec<TracedCall>,
    pub position: [f32; 2],
    pub on_ground: bool,
    /// Those of the entity, and of whatever it has spawned.
    #[serde(skip)]
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedHitbox {
    pub id: i32,
    pub group: u8,
    /// Its centre on the stage.
    pub position: [f32; 2],
    pub radius: f32,
    pub damage: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TracedCall {
    pub name: &'static str,
    pub list: Option<String>,
    pub frame: u32,
    #[serde(serialize_with = "as_map")]
    pub args: Vec<(&'static str, Value)>,
}

fn as_map<S: Serializer>(args: &[(&str, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(args.iter().map(|(name, value)| (name, value)))
}

#[derive(Debug)]
pub struct Trace {
    simulation: Simulation,
    world: World,
}

impl Trace {
    pub fn new(program: Arc<Program>, kind: Kind, entrance: Entrance) -> Result<Trace, TraceError> {
        Trace::in_match(program, MatchConfig::new(Stage::flat(), [kind]), Some(entrance))
    }

    /// Follows port 0, which must have the first spawn point. With no entrance it starts as usual.
    #[doc(hidden)]
    pub fn in_match(
        program: Arc<Program>,
        config: MatchConfig,
        entrance: Option<Entrance>,
    ) -> Result<Trace, TraceError> {
        let kind = config.players.first().ok_or(TraceError::NoSuchMove)?.fighter;
        let mut simulation =
            Simulation::new(program.clone(), config).map_err(|_| TraceError::NoSuchMove)?;
        let mut world = simulation.new_world();
        simulation.scratch.traced = Some(0);
        match entrance {
            None => {}
            Some(Entrance::Action(name)) => {
                let index = Program::find_move(program.action_names(kind), name);
                let index = index.ok_or(TraceError::NoSuchMove)?;
                if program.class(kind).actions[usize::from(index)].parameter_words > 0 {
                    return Err(TraceError::NeedsArguments);
                }
                world.entities[0].entry = Some(Entry::Action(index));
            }
            Some(Entrance::Subaction(_, from)) if !(1..=limits::FRAMES).contains(&from) => {
                return Err(TraceError::FromOutOfRange);
            }
            Some(Entrance::Subaction(name, from)) => {
                let begun = simulation.begin_with(&mut world, 0, name, from as u16);
                begun.then_some(()).ok_or(TraceError::NoSuchMove)?;
            }
        }
        Ok(Trace { simulation, world })
    }

    #[doc(hidden)]
    pub fn parts(&self) -> (&Simulation, &World, &[Event]) {
        (&self.simulation, &self.world, &self.simulation.scratch.events)
    }

    pub fn step(&mut self, input: Input) -> TracedTick {
        // However often it flies off, the entity comes back.
        let stocks = &mut self.world.players[0].stocks;
        *stocks = (*stocks).max(2);
        let events = self.simulation.step(&mut self.world, &[input]).iter();
        let faults = events.filter_map(|event| match &event.kind {
            EventKind::Fault(fault) => Some(Fault::clone(fault)),
            _ => None,
        });
        let faults = faults.collect();

        let own = self.simulation.combat.strikes.iter().filter(|strike| strike.slot == 0);
        let hitboxes = own.map(|strike| TracedHitbox {
            id: strike.hitbox.id,
            group: strike.hitbox.group,
            position: strike.centre.to_array(),
            radius: strike.hitbox.radius,
            damage: strike.hitbox.damage,
        });
        let mut hitboxes: Vec<_> = hitboxes.collect();
        hitboxes.sort_by_key(|hitbox| hitbox.id);

        let notes = std::mem::take(&mut self.simulation.scratch.notes);
        let entity = EntityView::new(&self.simulation.setup, &self.world, 0);
        TracedTick {
            tick: self.world.tick,
            action: entity.action().map(str::to_owned),
            subaction: entity.subaction().map(str::to_owned),
            frame: entity.frame(),
            done: entity.done(),
            hitboxes,
            events: notes
                .into_iter()
                .filter(|note| !note.is_skipped)
                .map(|note| note.call)
                .collect(),
            position: entity.position().to_array(),
            on_ground: entity.on_ground(),
            faults,
        }
    }
}

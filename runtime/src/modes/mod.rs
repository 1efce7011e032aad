//! Game modes: the rules that decide who is on which side, what a knockout costs, and when a match ends.
//!
//! The simulation calls the match's [`Mode`] at fixed points of each tick, and knows no mode by name.
//! To add one, implement the trait in a new module and return it from [`MatchConfig::mode`].

pub mod adventure;
pub(crate) mod versus;

use crate::bytecode::Word;
use crate::simulation::{Setup, Tick};
use crate::{Kind, MatchConfig, World};

/// A mode holds no state of a match. Whatever changes during play belongs in the [`World`].
pub(crate) trait Mode {
    /// Whether all players are one team, whatever teams they chose.
    fn is_cooperative(&self) -> bool {
        false
    }

    /// Whether the sum of the pushes on one body is limited to the rules' push speed. Without the
    /// limit, the pushes in a large crowd add up and fling out the bodies at its edge.
    fn limits_total_push(&self) -> bool {
        false
    }

    /// Lists the kind of each entity that the mode places, or `None` if it has no side of its own.
    fn placed_kinds(&self, _config: &MatchConfig) -> Option<Vec<Kind>> {
        None
    }

    /// Adds the mode's entities to a new world. `fields` is scratch space, laid out like its memory.
    fn populate(&self, _setup: &Setup, _world: &mut World, _fields: &mut [Word]) {}

    /// Runs first in each tick, before any script.
    fn begin_tick(&self, _tick: &mut Tick) {}

    /// Runs when every body has moved, and deals with those that are out of bounds or crushed.
    fn after_movement(&self, tick: &mut Tick);

    /// Runs last in each tick, and may decide the match.
    fn end_tick(&self, tick: &mut Tick);

    /// Passes `add` each number of the mode's state that a replay's hash covers.
    fn hash_state(&self, _world: &World, _add: &mut dyn FnMut(u32)) {}
}

impl MatchConfig {
    /// A stage that has a level is played as an adventure, and any other as versus.
    pub(crate) fn mode(&self) -> &dyn Mode {
        match &self.stage.level {
            Some(level) => level,
            None => &versus::Versus,
        }
    }
}

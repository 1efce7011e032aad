//! Game modes: the rules that decide who is on which side, what a knockout costs, and when a match ends.
//!
//! [`Mode`] names the modes for every crate. The simulation calls the mode's `ModeRules` at fixed
//! points of each tick, and knows no mode by name. `docs/contributing.md` says how to add one.
//!
//! `versus` is the fight between players, and `adventure` takes them through a level together.

pub mod adventure;
pub(crate) mod versus;

use crate::bytecode::Word;
use crate::simulation::{Setup, Tick};
use crate::{Kind, MatchConfig, Stage, World};

/// The kind of match that is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Players or teams fight for stocks or for points.
    Versus,
    /// The players go through a level together.
    Adventure,
    /// A versus match that never ends, since it has no limit on stocks or on time.
    Training,
}

/// What a mode adds to the simulation. An implementation holds no state of a match: whatever changes
/// during play belongs in the [`World`].
pub(crate) trait ModeRules {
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

impl Stage {
    /// Returns the mode that this stage is made for.
    #[doc(hidden)]
    pub fn mode(&self) -> Mode {
        if self.level.is_some() { Mode::Adventure } else { Mode::Versus }
    }
}

impl MatchConfig {
    /// Works out the mode from the stage and the rules, so that a replay need not store it.
    #[doc(hidden)]
    pub fn mode(&self) -> Mode {
        let is_endless = self.rules.stocks == 0 && self.rules.time_limit == 0;
        match self.stage.mode() {
            Mode::Versus if is_endless => Mode::Training,
            mode => mode,
        }
    }

    /// Returns the rules of the match's mode. Training plays by the rules of versus.
    pub(crate) fn mode_rules(&self) -> &dyn ModeRules {
        match &self.stage.level {
            Some(level) => level,
            None => &versus::Versus,
        }
    }
}

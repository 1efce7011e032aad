//! Game modes: the rules that decide who is on which side, what a knockout costs, and when a match ends.
//!
//! [`Mode`] names the modes for every crate. The simulation calls the mode's `ModeRules` at fixed
//! points of each tick, and knows no mode by name. `docs/contributing.md` says how to add one.
//!
//! `versus` is the fight between players, and `adventure` takes them through a level together.

pub mod adventure;
mod finishing_blow;
pub(crate) mod versus;

use glam::Vec2;

use crate::builtins::fields::OWNER;
use crate::bytecode::Word;
use crate::simulation::{Setup, Tick};
use crate::{Handle, Kind, MatchConfig, Stage, World};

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

/// A script's request to the mode, which is carried out as the tick ends. Only a level heeds all.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ModeCommand {
    SetCheckpoint(Vec2),
    Finish,
    AddGems(u32),
    /// Adds a knockout to the score of this entity's side.
    CreditKnockout(Handle),
    /// Moves an entity to the side of `leader`, which becomes its owner.
    Join {
        follower: Handle,
        leader: Handle,
    },
}

/// Carries out a [`ModeCommand::Join`], unless the follower is a player's fighter.
fn join(tick: &mut Tick, follower: Handle, leader: Handle) {
    let Some(follower_slot) = follower.resolve(&tick.world.slots) else { return };
    let Some(leader_slot) = leader.resolve(&tick.world.slots) else { return };
    let may_join = if tick.setup.config.revision.spawns_change_sides() {
        tick.setup.player_of_fighter(follower_slot).is_none()
    } else {
        follower_slot >= tick.setup.first_placement_slot
    };
    if may_join {
        tick.world.entities[follower_slot].side = tick.world.entities[leader_slot].side;
        OWNER.set(tick.memory_mut(follower_slot), leader);
    }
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

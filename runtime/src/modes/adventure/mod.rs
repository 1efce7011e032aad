//! The adventure mode: the players are one team with health, against the entities of a level.
//!
//! The level is the participant (an owner of entities) after the players. It has a slot in the
//! world's pools for each placement, which is an entity that its map places, and further slots that
//! are shared by whatever those spawn.
//!
//! `level` has the map's data, `placements` spawns its entities, `party` revives the players, and
//! `brawls` runs the rooms that lock until their enemies are beaten.

mod brawls;
mod level;
mod party;
mod placements;

use glam::Vec2;

use super::{ModeCommand, ModeRules};
use crate::bytecode::Word;
use crate::simulation::{Setup, Tick};
use crate::{Kind, MatchConfig, Outcome, World};

pub use level::{AmbienceZone, Level, Placement};

/// A player has found a secret when the point this many pixels above their feet is inside it.
const SECRET_PROBE_HEIGHT: f32 = 8.0;

/// How far the players have got in a level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LevelProgress {
    /// Where the players come back when all are down.
    pub checkpoint: Option<Vec2>,
    pub brawl: Option<ActiveBrawl>,
    /// A bit for each of [`Level::brawls`].
    pub brawls_won: u64,
    /// A bit for each of [`Level::secrets`].
    pub secrets_found: u64,
    pub gems: u32,
}

/// The brawl that the players are shut in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActiveBrawl {
    /// An index into [`Level::brawls`].
    pub index: u8,
    /// The number of the latest wave, or 0 before the first.
    pub wave: u8,
    /// The ticks since the brawl began, or since the last enemy of the latest wave was beaten.
    quiet_ticks: u8,
}

impl ModeRules for Level {
    fn is_cooperative(&self) -> bool {
        true
    }

    fn limits_total_push(&self) -> bool {
        true
    }

    fn placed_kinds(&self, config: &MatchConfig) -> Option<Vec<Kind>> {
        let kinds = self.placements.iter().map(|placement| config.cast[&placement.entity]);
        Some(kinds.collect())
    }

    fn populate(&self, setup: &Setup, world: &mut World, fields: &mut [Word]) {
        for (index, placement) in self.placements.iter().enumerate() {
            // The enemies of a wave are spawned when that wave begins.
            if placement.wave.is_none() {
                placements::spawn(setup, world, self, index, fields);
            }
        }
    }

    fn begin_tick(&self, tick: &mut Tick) {
        placements::update_sleep(tick, self);
    }

    fn after_movement(&self, tick: &mut Tick) {
        brawls::confine(tick, self);
        handle_out_of_bounds(tick);
    }

    fn end_tick(&self, tick: &mut Tick) {
        party::update(tick, self);
        brawls::update(tick, self);
        discover_secrets(tick, self);
        for index in 0..tick.scratch.mode_commands.len() {
            run_command(tick, tick.scratch.mode_commands[index]);
        }
        if tick.setup.config.rules.time_left(tick.world) == Some(0) {
            tick.world.outcome.get_or_insert(Outcome::Draw);
        }
    }

    fn hash_state(&self, world: &World, add: &mut dyn FnMut(u32)) {
        let progress = world.progress();
        add(progress.brawls_won.count_ones());
        add(progress.secrets_found.count_ones());
        add(progress.gems);
    }
}

/// Knocks down each fighter that has left the blast zone or has been crushed, and removes each other
/// entity that has.
fn handle_out_of_bounds(tick: &mut Tick) {
    for slot in 0..tick.world.slots.len() {
        if tick.is_out_of_bounds(slot) {
            match tick.setup.player_of_fighter(slot) {
                Some(player) => party::knock_down(tick, player),
                None => tick.scratch.pending_removals.push(slot),
            }
        }
    }
    // An empty phase applies the removals.
    tick.run_phase(|_| {});
}

fn discover_secrets(tick: &mut Tick, level: &Level) {
    for (index, secret) in level.secrets.iter().enumerate() {
        let is_entered = party::active_players(tick)
            .any(|player| secret.contains(player.position + Vec2::Y * SECRET_PROBE_HEIGHT));
        if is_entered {
            tick.world.optional.progress.secrets_found |= 1 << index;
        }
    }
}

fn run_command(tick: &mut Tick, command: ModeCommand) {
    let world = &mut *tick.world;
    let progress = &mut world.optional.progress;
    match command {
        ModeCommand::SetCheckpoint(position) => progress.checkpoint = Some(position),
        ModeCommand::Finish => {
            // The players are one team, so naming the first gives the win to all.
            world.outcome.get_or_insert(Outcome::Winner(tick.setup.participants[0].port));
        }
        ModeCommand::AddGems(count) => progress.gems = progress.gems.saturating_add(count),
        ModeCommand::CreditKnockout(attacker) => {
            if let Some(side) = world.entity(attacker).map(|attacker| attacker.side) {
                let score = &mut world.participants[usize::from(side)].score;
                score.kos = score.kos.saturating_add(1);
            }
        }
        ModeCommand::Join { follower, leader } => super::join(tick, follower, leader),
    }
}

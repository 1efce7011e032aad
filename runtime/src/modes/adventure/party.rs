//! The players in a level: going down, coming back, and staying together.
//!
//! A `player` here is an index into the match's participants, which are in order of spawn point. A
//! *brawl* is a room that locks until its enemies are beaten.

use glam::{Vec2, vec2};

use super::{Level, brawls};
use crate::builtins::fields::{ON_GROUND, PERCENT, POSITION};
use crate::combat::grabs;
use crate::modes::versus;
use crate::simulation::Tick;

/// How long a player stays down while a partner is still up.
const REVIVE_TICKS: u16 = 300;
/// How long the players stay down at most, once all of them are.
const RESTART_TICKS: u16 = 80;
/// How many pixels above the checkpoint or their spawn point the players restart.
const RESTART_HEIGHT: f32 = 12.0;
/// How far apart two players can get, across and up, and both be in view.
const MAX_SEPARATION: Vec2 = vec2(640.0, 380.0);

/// The fighter of a player who is not down.
#[derive(Clone, Copy)]
pub(super) struct ActivePlayer {
    slot: usize,
    pub(super) position: Vec2,
}

impl ActivePlayer {
    pub(super) fn is_on_ground(self, tick: &Tick) -> bool {
        ON_GROUND.get(tick.memory(self.slot))
    }
}

/// Lists the players who are not down.
pub(super) fn active_players(tick: &Tick) -> impl Iterator<Item = ActivePlayer> {
    let slots = tick.setup.players().iter().map(|player| player.fighter_slot);
    slots
        .filter(|&slot| tick.world.entities[slot].active)
        .map(|slot| ActivePlayer { slot, position: POSITION.get(tick.memory(slot)) })
}

pub(super) fn are_all_down(tick: &Tick) -> bool {
    active_players(tick).next().is_none()
}

/// Takes a player's fighter out of play until it is revived. Going out of bounds counts as a
/// self-destruct.
pub(super) fn knock_down(tick: &mut Tick, player: usize) {
    let slot = tick.setup.participants[player].fighter_slot;
    let is_out_of_bounds = tick.is_out_of_bounds(slot);
    versus::emit_knockout(tick, player);

    let entity = &mut tick.world.entities[slot];
    entity.release_ledge_and_holds();
    entity.active = false;

    let state = &mut tick.world.participants[player];
    state.revive_ticks = REVIVE_TICKS;
    if tick.world.outcome.is_none() {
        state.score.falls += 1;
        if is_out_of_bounds {
            state.score.self_destructs += 1;
        }
    }
    tick.scratch.lingering_hitboxes.retain(|hitbox| hitbox.slot != slot);
    grabs::clear_broken_holds(tick.world);
}

/// Respawns a player's fighter at `position`. One that is up keeps its damage, and one that is down
/// is revived with none.
pub(super) fn teleport(tick: &mut Tick, player: usize, position: Vec2) {
    let slot = tick.setup.participants[player].fighter_slot;
    let percent =
        if tick.world.entities[slot].active { PERCENT.get(tick.memory(slot)) } else { 0.0 };
    tick.world.entities[slot].active = true;
    tick.world.participants[player].revive_ticks = 0;
    tick.run_late_phase(|tick| versus::respawn(tick, player, position));
    PERCENT.set(tick.memory_mut(slot), percent);
    grabs::clear_broken_holds(tick.world);
}

/// Knocks down the players who are out of health, and brings back those who are due. This runs at the
/// end of a tick.
pub(super) fn update(tick: &mut Tick, level: &Level) {
    knock_down_players_out_of_health(tick);
    let are_all_down = are_all_down(tick);
    let longest_wait = if are_all_down { RESTART_TICKS } else { REVIVE_TICKS };
    for state in &mut tick.world.participants {
        state.revive_ticks = state.revive_ticks.min(longest_wait).saturating_sub(1);
    }
    if are_all_down {
        restart_if_due(tick, level);
    } else {
        regroup(tick);
    }
}

fn knock_down_players_out_of_health(tick: &mut Tick) {
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let entity = &tick.world.entities[participant.fighter_slot];
        let percent = PERCENT.get(tick.memory(participant.fighter_slot));
        let is_out_of_health = percent >= tick.setup.config.rules.health;
        if entity.active && entity.hitlag == 0 && is_out_of_health && tick.world.outcome.is_none() {
            knock_down(tick, player);
        }
    }
}

/// Returns the checkpoint, or a player's spawn point if no checkpoint has been reached.
fn restart_position(tick: &Tick, player: usize) -> Vec2 {
    let checkpoint = tick.world.optional.progress.checkpoint;
    checkpoint.unwrap_or_else(|| tick.setup.spawn_point(player).position)
}

/// Cancels any brawl and revives every player, once all their timers have run out.
fn restart_if_due(tick: &mut Tick, level: &Level) {
    let player_count = tick.setup.players().len();
    if tick.world.participants[..player_count].iter().any(|state| state.revive_ticks > 0) {
        return;
    }
    brawls::cancel(tick, level);
    for player in 0..player_count {
        // With no checkpoint, any player after the second shares the second's spawn point.
        let position = restart_position(tick, player.min(1));
        teleport(tick, player, position + Vec2::Y * RESTART_HEIGHT);
    }
}

/// Brings to the leader each player who is due to be revived, or has been left behind outside a
/// brawl. The leader is the player farthest from the restart position, and must be on the ground.
fn regroup(tick: &mut Tick) {
    // With no checkpoint, the lead is measured from the first player's spawn point.
    let restart = restart_position(tick, 0);
    let lead = |player: &ActivePlayer| player.position.distance_squared(restart);
    let Some(leader) = active_players(tick).max_by(|a, b| lead(a).total_cmp(&lead(b))) else {
        return;
    };
    if !leader.is_on_ground(tick) {
        return;
    }
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let slot = participant.fighter_slot;
        let should_join_leader = if tick.world.entities[slot].active {
            let separation = (POSITION.get(tick.memory(slot)) - leader.position).abs();
            separation.cmpgt(MAX_SEPARATION).any() && tick.world.optional.progress.brawl.is_none()
        } else {
            tick.world.participants[player].revive_ticks == 0
        };
        if should_join_leader {
            teleport(tick, player, leader.position);
        }
    }
}

//! The versus mode: blast lines, stocks, scores, sudden death and the end of a match.
//!
//! A `player` here is an index into the match's participants, which are in order of spawn point. A
//! `port` is an index into the configured players and their inputs. A *stock* is a life.

use glam::Vec2;

use super::{ModeCommand, ModeRules, finishing_blow};
use crate::builtins::fields::{LAUNCH, ON_GROUND, PERCENT, POSITION, VELOCITY};
use crate::builtins::{Hook, HookDetails};
use crate::combat::are_opponents;
use crate::combat::{RecentMoves, grabs};
use crate::movement::GroundContact;
use crate::simulation::{Mover, Tick};
use crate::world::Participant;
use crate::{EventKind, Outcome, Rules, World, fair};

const SUDDEN_DEATH_PERCENT: f32 = 300.0;

/// Players or teams knock each other out of the blast zone, for stocks or for points.
pub(crate) struct Versus;

impl ModeRules for Versus {
    fn after_movement(&self, tick: &mut Tick) {
        handle_out_of_bounds(tick);
    }

    fn end_tick(&self, tick: &mut Tick) {
        for index in 0..tick.scratch.mode_commands.len() {
            if let ModeCommand::Join { follower, leader } = tick.scratch.mode_commands[index] {
                super::join(tick, follower, leader);
            }
        }
        clear_attackers_of_safe_fighters(tick);
        finishing_blow::freeze_if_struck(tick, is_on_match_point);
        let is_time_up = tick.setup.config.rules.time_left(tick.world) == Some(0);
        if is_time_up && tick.world.outcome.is_none() {
            handle_time_up(tick);
        }
    }
}

/// What a knockout costs its player.
#[derive(Clone, Copy, PartialEq, Eq)]
enum KnockoutCost {
    Stock,
    Nothing,
}

/// Knocks out each fighter that has left the blast zone or has been crushed, and removes each other
/// entity that has.
fn handle_out_of_bounds(tick: &mut Tick) {
    let slot_count = tick.world.entities.len();
    if !(0..slot_count).any(|slot| tick.is_out_of_bounds(slot)) {
        return;
    }
    // If all who are left would lose their last stock together, they go to sudden death instead.
    let is_tie = can_start_sudden_death(tick)
        && tick.setup.config.rules.stocks > 0
        && !(0..tick.world.participants.len()).any(|player| survives_this_tick(tick, player));
    let cost =
        if uses_stocks(tick) && !is_tie { KnockoutCost::Stock } else { KnockoutCost::Nothing };
    tick.run_phase(|tick| {
        for slot in 0..slot_count {
            if tick.is_out_of_bounds(slot) {
                match tick.setup.player_of_fighter(slot) {
                    Some(player) => knock_out(tick, player, cost),
                    None => tick.scratch.pending_removals.push(slot),
                }
            }
        }
    });
    grabs::clear_broken_holds(tick.world);
    if is_tie {
        start_sudden_death(tick);
    }
    if tick.world.outcome.is_none() {
        tick.world.outcome = outcome_by_elimination(tick);
    }
}

/// Whether a player will have a stock left after this tick's knockouts.
fn survives_this_tick(tick: &Tick, player: usize) -> bool {
    match tick.world.participants[player].stocks {
        0 => false,
        1 => !tick.is_out_of_bounds(tick.setup.participants[player].fighter_slot),
        _ => true,
    }
}

/// Whether a knockout of this player would leave only one team.
fn is_on_match_point(tick: &Tick, player: usize) -> bool {
    let others = remaining_players(tick).filter(|&other| other != player);
    let team = tick.setup.participants[player].team;
    uses_stocks(tick)
        && tick.world.participants[player].stocks == 1
        && first_if_one_team(tick, others).is_some_and(|other| other.team != team)
}

/// Whether the match is fought for stocks, and not for points. Sudden death always is.
fn uses_stocks(tick: &Tick) -> bool {
    tick.setup.config.rules.stocks > 0 || tick.world.sudden_death_start.is_some()
}

/// Adds a hit to the scores, and remembers its attacker for the credit of a knockout. Only a hit on a
/// fighter or on a level's entity counts, and only until the match is decided.
pub(crate) fn score_hit(tick: &mut Tick, attacker_slot: usize, victim_slot: usize, damage: f32) {
    let is_fighter = tick.setup.player_of_fighter(victim_slot).is_some();
    // The level's slots follow all the players'.
    let belongs_to_level = victim_slot >= tick.setup.first_placement_slot;
    if !(is_fighter || belongs_to_level) || tick.world.outcome.is_some() {
        return;
    }
    let victim = tick.setup.slot_layouts[victim_slot].participant;
    tick.world.participants[victim].score.damage_taken += damage;
    // A hit on an ally earns nothing, and leaves any knockout to the last foe who hit them.
    if !are_opponents(tick, attacker_slot, victim_slot) {
        return;
    }
    let attacker_side = tick.world.entities[attacker_slot].side;
    tick.world.participants[usize::from(attacker_side)].score.damage_dealt += damage;
    tick.world.participants[victim].last_attacker = Some(attacker_side);
}

fn knock_out(tick: &mut Tick, player: usize, cost: KnockoutCost) {
    emit_knockout(tick, player);
    // Once the match is decided, a fall neither scores nor costs anything.
    if tick.world.outcome.is_none() {
        let states = &mut tick.world.participants;
        states[player].score.falls += 1;
        match states[player].last_attacker.map(usize::from) {
            Some(attacker) if attacker != player => states[attacker].score.kos += 1,
            _ => states[player].score.self_destructs += 1,
        }
        if cost == KnockoutCost::Stock {
            states[player].stocks -= 1;
        }
    }
    respawn_or_eliminate(tick, player);
}

pub(super) fn emit_knockout(tick: &mut Tick, player: usize) {
    let Participant { port, fighter_slot, .. } = tick.setup.participants[player];
    let position = POSITION.get(tick.memory(fighter_slot));
    tick.emit(fighter_slot, EventKind::Knockout { port, position });
}

/// Respawns a player's fighter. If the player has no stocks left, removes all their entities instead.
fn respawn_or_eliminate(tick: &mut Tick, player: usize) {
    if tick.world.participants[player].stocks > 0 {
        respawn(tick, player, tick.setup.spawn_point(player).respawn);
    } else {
        let participant = &tick.setup.participants[player];
        tick.scratch.pending_removals.push(participant.fighter_slot);
        tick.scratch.pending_removals.extend(participant.spawn_slots.clone());
    }
}

/// Puts a player's fighter at `position`, at rest and at 0 percent, and runs its `knockout` hook.
pub(super) fn respawn(tick: &mut Tick, player: usize, position: Vec2) {
    let state = &mut tick.world.participants[player];
    state.recent_moves = RecentMoves::default();
    state.last_attacker = None;

    let slot = tick.setup.participants[player].fighter_slot;
    let Mover { entity, memory, .. } = tick.mover(slot);
    POSITION.set(memory, position);
    VELOCITY.set(memory, Vec2::ZERO);
    LAUNCH.set(memory, Vec2::ZERO);
    PERCENT.set(memory, 0.0);
    ON_GROUND.set(memory, false);
    entity.release_ledge_and_holds();
    entity.ground_contact = GroundContact::default();
    entity.displacement = Vec2::ZERO;
    entity.hitlag = 0;
    entity.freeze_ticks = 0;
    entity.crushed = false;
    fair::note_respawn(tick, player);
    tick.run_hook(slot, Hook::Knockout, HookDetails::default());
}

/// Lists the players who still have a stock.
fn remaining_players(tick: &Tick) -> impl Iterator<Item = usize> {
    let states = &tick.world.participants;
    (0..states.len()).filter(|&player| states[player].stocks > 0)
}

/// Returns the first of some players, if there are any and all are on one team.
fn first_if_one_team<'a>(
    tick: &Tick<'a>,
    mut players: impl Iterator<Item = usize>,
) -> Option<&'a Participant> {
    let participants = &tick.setup.participants;
    let first = &participants[players.next()?];
    players.all(|player| participants[player].team == first.team).then_some(first)
}

/// Whether a tie would go to sudden death. That happens at most once, and takes two teams.
fn can_start_sudden_death(tick: &Tick) -> bool {
    tick.setup.config.rules.sudden_death > 0
        && tick.world.outcome.is_none()
        && tick.world.sudden_death_start.is_none()
        && remaining_players(tick).next().is_some()
        && first_if_one_team(tick, remaining_players(tick)).is_none()
}

fn start_sudden_death(tick: &mut Tick) {
    tick.world.sudden_death_start = Some(tick.world.tick);
    for (player, participant) in tick.setup.participants.iter().enumerate() {
        if tick.world.participants[player].stocks > 0 {
            tick.world.participants[player].stocks = 1;
            PERCENT.set(tick.memory_mut(participant.fighter_slot), SUDDEN_DEATH_PERCENT);
        }
    }
}

/// Returns a win if only one team is left, and a draw if none is. A match that began with one team
/// cannot be won in this way.
fn outcome_by_elimination(tick: &Tick) -> Option<Outcome> {
    if remaining_players(tick).next().is_none() {
        return Some(Outcome::Draw);
    }
    let winner = first_if_one_team(tick, remaining_players(tick))?;
    // A team's number is the index of its first participant, so there is always a team 0.
    let has_several_teams = tick.setup.participants.iter().any(|player| player.team != 0);
    has_several_teams.then_some(Outcome::Winner(winner.port))
}

/// Forgets who last hit each fighter that is on a ledge, or is standing with no launch or hitlag. A
/// later fall is then a self-destruct.
fn clear_attackers_of_safe_fighters(tick: &mut Tick) {
    for (player, participant) in tick.setup.participants.iter().enumerate() {
        let entity = &tick.world.entities[participant.fighter_slot];
        let memory = tick.memory(participant.fighter_slot);
        let is_standing =
            entity.hitlag == 0 && ON_GROUND.get(memory) && LAUNCH.get(memory) == Vec2::ZERO;
        if entity.ledge.is_some() || is_standing {
            tick.world.participants[player].last_attacker = None;
        }
    }
}

/// Returns the total for a player's whole team: its stocks, or else its knockouts less its falls.
fn team_points(tick: &Tick, player: usize) -> i64 {
    let team = tick.setup.participants[player].team;
    let mut points = 0;
    for (member, state) in tick.setup.participants.iter().zip(&tick.world.participants) {
        if member.team != team {
            continue;
        }
        points += if uses_stocks(tick) {
            i64::from(state.stocks)
        } else {
            i64::from(state.score.kos) - i64::from(state.score.falls)
        };
    }
    points
}

/// Gives the match to the leading team. If several lead, they go to sudden death or draw.
fn handle_time_up(tick: &mut Tick) {
    let player_count = tick.setup.participants.len();
    let best_points = (0..player_count).map(|player| team_points(tick, player)).max();
    let is_leading = |tick: &Tick, player: usize| Some(team_points(tick, player)) == best_points;

    let leaders = remaining_players(tick).filter(|&player| is_leading(tick, player));
    if let Some(winner) = first_if_one_team(tick, leaders) {
        tick.world.outcome = Some(Outcome::Winner(winner.port));
        return;
    }
    if !can_start_sudden_death(tick) {
        tick.world.outcome = Some(Outcome::Draw);
        return;
    }
    tick.run_late_phase(|tick| {
        // A team that is behind stays behind when it loses stocks, so players can go one by one.
        for player in 0..player_count {
            if !is_leading(tick, player) {
                tick.world.participants[player].stocks = 0;
            }
            respawn_or_eliminate(tick, player);
        }
    });
    grabs::clear_broken_holds(tick.world);
    start_sudden_death(tick);
}

impl Rules {
    /// Returns the ticks until time is up, in the match or in its sudden death. Returns `None` if
    /// there is no time limit.
    pub fn time_left(&self, world: &World) -> Option<u32> {
        if let Some(elapsed) = world.sudden_death() {
            return Some(self.sudden_death.saturating_sub(elapsed));
        }
        let elapsed = world.tick.saturating_sub(self.countdown);
        (self.time_limit > 0).then(|| self.time_limit.saturating_sub(elapsed))
    }
}

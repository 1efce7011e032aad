//! Blast lines, stocks, scores and the end of a match.

use glam::Vec2;

use super::ModeRules;
use crate::builtins::fields::{LAUNCH, ON_GROUND, PERCENT, POSITION, VELOCITY};
use crate::builtins::{Hook, HookDetails};
use crate::combat::{RecentMoves, grabs};
use crate::simulation::Tick;
use crate::world::{Participant, ParticipantState};
use crate::{EventKind, Outcome, Rules, World};

const SUDDEN_DEATH_PERCENT: f32 = 300.0;

/// Players or teams knock each other out of the blast zone, for stocks or for points.
pub(crate) struct Versus;

impl ModeRules for Versus {
    fn after_movement(&self, tick: &mut Tick) {
        knock_out(tick);
    }

    fn end_tick(&self, tick: &mut Tick) {
        keep_time(tick);
    }
}

/// Deals with whatever has left the blast zone or has been crushed.
fn knock_out(tick: &mut Tick) {
    let slots = 0..tick.world.entities.len();
    if !slots.clone().any(|slot| tick.is_out(slot)) {
        return;
    }
    // If all who are left would lose their last stock together, nobody does.
    let players = 0..tick.world.participants.len();
    let goes_on = |tick: &mut Tick, player: usize| {
        let stocks = tick.world.participants[player].stocks;
        stocks > 1 || stocks == 1 && !tick.is_out(tick.setup.participants[player].fighter_slot)
    };
    let is_tie = may_tie(tick)
        && tick.setup.config.rules.stocks > 0
        && !players.clone().any(|player| goes_on(tick, player));
    tick.phase(|tick| {
        for slot in slots {
            if !tick.is_out(slot) {
                continue;
            }
            let player = tick.setup.slot_layouts[slot].participant;
            if tick.setup.participants[player].fighter_slot == slot {
                lose_stock(tick, player, is_tie);
            } else {
                tick.scratch.pending_removals.push(slot);
            }
        }
    });
    grabs::reconcile(tick);
    if is_tie {
        begin_sudden_death(tick);
    }
    decide(tick);
}

/// Notes who is to thank for a hit.
pub(crate) fn note_hit(tick: &mut Tick, attacker: usize, victim: usize, damage: f32) {
    let (side, player) =
        (tick.world.entities[attacker].side, tick.setup.slot_layouts[victim].participant);
    let is_of_level = victim >= tick.setup.first_placement;
    if (tick.setup.participants[player].fighter_slot == victim || is_of_level)
        && tick.world.outcome.is_none()
    {
        tick.world.participants[usize::from(side)].score.damage_dealt += damage;
        tick.world.participants[player].score.damage_taken += damage;
        tick.world.participants[player].hit_by = Some(side);
    }
}

fn lose_stock(tick: &mut Tick, player: usize, is_spared: bool) {
    let (seat, rules) = (&tick.setup.participants[player], &tick.setup.config.rules);
    let position = POSITION.get(tick.memory(seat.fighter_slot));
    tick.announce(seat.fighter_slot, EventKind::Knockout { port: seat.port, position });

    // Once the match is decided, a fall costs nothing.
    let World { outcome, sudden_death, participants: players, .. } = tick.world;
    if outcome.is_none() {
        players[player].score.falls += 1;
        match players[player].hit_by.map(usize::from).filter(|&by| by != player) {
            Some(by) => players[by].score.kos += 1,
            None => players[player].score.self_destructs += 1,
        }
        players[player].stocks -=
            u8::from(!is_spared && (rules.stocks > 0 || sudden_death.is_some()));
    }
    if players[player].stocks == 0 {
        remove(tick, player)
    } else {
        respawn(tick, player, above_stage(tick, player))
    }
}

fn remove(tick: &mut Tick, player: usize) {
    let seat = &tick.setup.participants[player];
    tick.scratch.pending_removals.push(seat.fighter_slot);
    tick.scratch.pending_removals.extend(seat.spawn_slots.clone());
}

fn above_stage(tick: &Tick, player: usize) -> Vec2 {
    let config = &tick.setup.config;
    config.stage.spawn_points[config.players[tick.setup.participants[player].port].spawn_point]
        .respawn
}

pub(crate) fn respawn(tick: &mut Tick, player: usize, place: Vec2) {
    let seat = &tick.setup.participants[player];
    (tick.world.participants[player].recent_moves, tick.world.participants[player].hit_by) =
        (RecentMoves::default(), None);
    let (_, entity, memory) = tick.mover(seat.fighter_slot);
    POSITION.set(memory, place);
    VELOCITY.set(memory, Vec2::ZERO);
    LAUNCH.set(memory, Vec2::ZERO);
    PERCENT.set(memory, 0.0);
    ON_GROUND.set(memory, false);
    entity.release_ledge_and_holds();
    (entity.ground_contact, entity.moved, entity.hitlag) = Default::default();
    entity.crushed = false;
    tick.tell(seat.fighter_slot, Hook::Knockout, HookDetails::default());
}

/// The seats that are still in the match.
fn standing<'t>(tick: &'t Tick) -> impl Iterator<Item = &'t Participant> {
    tick.setup
        .participants
        .iter()
        .zip(&tick.world.participants)
        .filter(|(_, player)| player.stocks > 0)
        .map(|(seat, _)| seat)
}

fn may_tie(tick: &Tick) -> bool {
    let first = standing(tick).next().map(|seat| seat.team);
    tick.setup.config.rules.sudden_death > 0
        && (tick.world.outcome, tick.world.sudden_death) == (None, None)
        && standing(tick).any(|seat| Some(seat.team) != first)
}

fn begin_sudden_death(tick: &mut Tick) {
    tick.world.sudden_death = Some(tick.world.tick);
    for (player, seat) in tick.setup.participants.iter().enumerate() {
        if tick.world.participants[player].stocks > 0 {
            tick.world.participants[player].stocks = 1;
            PERCENT.set(tick.memory(seat.fighter_slot), SUDDEN_DEATH_PERCENT);
        }
    }
}

fn decide(tick: &mut Tick) {
    let has_rivals = tick.setup.participants.iter().any(|seat| seat.team != 0);
    let outcome = match standing(tick).next() {
        None => Some(Outcome::Draw),
        Some(first) if has_rivals && standing(tick).all(|seat| seat.team == first.team) => {
            Some(Outcome::Winner(first.port))
        }
        _ => None,
    };
    tick.world.outcome = tick.world.outcome.or(outcome);
}

/// The end of a tick: fighters who are safe owe nothing to their last hit, and time may be up.
fn keep_time(tick: &mut Tick) {
    for (player, seat) in tick.setup.participants.iter().enumerate() {
        let (entity, memory) =
            (&tick.world.entities[seat.fighter_slot], tick.fields(seat.fighter_slot));
        if entity.ledge.is_some()
            || entity.hitlag == 0 && ON_GROUND.get(memory) && LAUNCH.get(memory) == Vec2::ZERO
        {
            tick.world.participants[player].hit_by = None;
        }
    }
    if tick.world.outcome.is_none() && tick.setup.config.rules.time_left(tick.world) == Some(0) {
        call_time(tick);
    }
}

/// The stocks or the points of a player's whole team.
fn points(tick: &Tick, player: usize) -> i64 {
    let (seats, by_stocks) = (
        &tick.setup.participants,
        tick.setup.config.rules.stocks > 0 || tick.world.sudden_death.is_some(),
    );
    let team =
        seats.iter().zip(&tick.world.participants).filter(|it| it.0.team == seats[player].team);
    let own = |(_, ParticipantState { stocks, score, .. }): (_, &ParticipantState)| match by_stocks
    {
        true => i64::from(*stocks),
        false => i64::from(score.kos) - i64::from(score.falls),
    };
    team.map(own).sum()
}

/// Whoever is behind is out.
fn call_time(tick: &mut Tick) {
    let (seats, best) = (
        &tick.setup.participants,
        (0..tick.setup.participants.len()).map(|it| points(tick, it)).max(),
    );
    let leads = |tick: &Tick, player: usize| Some(points(tick, player)) == best;
    let mut leaders = (0..seats.len())
        .filter(|&player| leads(tick, player) && tick.world.participants[player].stocks > 0)
        .map(|player| &seats[player]);
    match leaders.next().filter(|first| leaders.all(|seat| seat.team == first.team)) {
        Some(first) => tick.world.outcome = Some(Outcome::Winner(first.port)),
        _ if !may_tie(tick) => tick.world.outcome = Some(Outcome::Draw),
        _ => {
            // Taking a stock from one who is behind leaves them behind, so they can go one by one.
            tick.late_phase(|tick| {
                for player in 0..seats.len() {
                    tick.world.participants[player].stocks *= u8::from(leads(tick, player));
                    if tick.world.participants[player].stocks == 0 {
                        remove(tick, player)
                    } else {
                        respawn(tick, player, above_stage(tick, player))
                    }
                }
            });
            grabs::reconcile(tick);
            begin_sudden_death(tick);
        }
    }
}

impl Rules {
    /// Ticks until the match, or its sudden death, is called. None if it has no limit.
    pub fn time_left(&self, world: &World) -> Option<u32> {
        match world.sudden_death() {
            Some(so_far) => Some(self.sudden_death.saturating_sub(so_far)),
            None => (self.time_limit > 0)
                .then(|| self.time_limit.saturating_sub(world.tick.saturating_sub(self.countdown))),
        }
    }
}

//! Blast lines, stocks and the end of a match.

use glam::Vec2;

use crate::builtins::fields::{LAUNCH, ON_GROUND, PERCENT, POSITION, VELOCITY};
use crate::builtins::{Details, Hook};
use crate::combat::{RecentMoves, grips};
use crate::simulation::Tick;
use crate::{EventKind, Outcome};

/// Deals with whatever has left the blast zone.
pub(crate) fn knock_out(tick: &mut Tick) {
    let zone = tick.setup.config.stage.blast_zone;
    let out = |tick: &mut Tick, slot: usize| {
        tick.world.entities[slot].present && !zone.contains(POSITION.get(tick.memory(slot)))
    };
    let slots = 0..tick.world.entities.len();
    if !slots.clone().any(|slot| out(tick, slot)) {
        return;
    }
    tick.phase(|tick| {
        for slot in slots {
            if !out(tick, slot) {
                continue;
            }
            let player = tick.setup.shares[slot].player;
            if tick.setup.seats[player].fighter == slot {
                lose_stock(tick, player);
            } else {
                tick.scratch.removals.push(slot);
            }
        }
    });
    grips::reconcile(tick);
    decide(tick);
}

fn lose_stock(tick: &mut Tick, player: usize) {
    let setup = tick.setup;
    let (seat, stage) = (&setup.seats[player], &setup.config.stage);
    let position = POSITION.get(tick.memory(seat.fighter));
    tick.announce(seat.fighter, EventKind::Knockout { port: seat.port, position });

    // Once the match is decided, a fall costs nothing.
    let stocks = &mut tick.world.players[player].stocks;
    *stocks -= u8::from(tick.world.outcome.is_none());
    if *stocks == 0 {
        tick.scratch.removals.push(seat.fighter);
        tick.scratch.removals.extend(seat.spawns.clone());
        return;
    }

    tick.world.players[player].recent_moves = RecentMoves::default();
    let (_, entity, memory) = tick.mover(seat.fighter);
    POSITION.set(memory, stage.spawn_points[setup.config.players[seat.port].spawn_point].respawn);
    VELOCITY.set(memory, Vec2::ZERO);
    LAUNCH.set(memory, Vec2::ZERO);
    PERCENT.set(memory, 0.0);
    ON_GROUND.set(memory, false);
    entity.let_go_of_everything();
    (entity.footing, entity.moved, entity.hitlag) = Default::default();
    tick.tell(seat.fighter, Hook::Knockout, Details::default());
}

fn decide(tick: &mut Tick) {
    let seats = tick.setup.seats.iter().zip(&tick.world.players);
    let mut standing = seats.filter(|(_, player)| player.stocks > 0).map(|(seat, _)| seat.port);
    let outcome = match (standing.next(), standing.next()) {
        (None, _) => Some(Outcome::Draw),
        (Some(port), None) if tick.setup.seats.len() > 1 => Some(Outcome::Winner(port)),
        _ => None,
    };
    tick.world.outcome = tick.world.outcome.or(outcome);
}

//! Blast lines, stocks and the end of a match.

use glam::{Vec2, vec2};

use crate::builtins::Hook;
use crate::builtins::fields::{ON_GROUND, PERCENT, POSITION, VELOCITY};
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
    decide(tick);
}

fn lose_stock(tick: &mut Tick, player: usize) {
    let setup = tick.setup;
    let (seat, stage) = (&setup.seats[player], &setup.config.stage);
    let position = POSITION.get(tick.memory(seat.fighter));
    tick.machine(seat.fighter).announce(EventKind::Knockout { port: seat.port, position });

    // Once the match is decided, a fall costs nothing.
    let stocks = &mut tick.world.players[player].stocks;
    *stocks -= u8::from(tick.world.outcome.is_none());
    if *stocks == 0 {
        tick.scratch.removals.push(seat.fighter);
        tick.scratch.removals.extend(seat.spawns.clone());
        return;
    }

    // Each comes back on their own side of the middle, so that two never return to one spot.
    let side = stage.spawn_points[setup.config.players[seat.port].spawn_point].position.x;
    let mut machine = tick.machine(seat.fighter);
    POSITION.set(machine.memory, vec2(side / 3.0, stage.respawn_height));
    VELOCITY.set(machine.memory, Vec2::ZERO);
    PERCENT.set(machine.memory, 0.0);
    ON_GROUND.set(machine.memory, false);
    (machine.entity.launch, machine.entity.hitlag) = (Vec2::ZERO, 0);
    machine.guard(|machine| machine.hook(Hook::Knockout));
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

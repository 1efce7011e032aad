//! The players: going down, coming back, and staying together.

use glam::{Vec2, vec2};

use super::{Level, brawls};
use crate::EventKind;
use crate::builtins::fields::{ON_GROUND, PERCENT, POSITION};
use crate::combat::grabs;
use crate::modes::versus;
use crate::simulation::Tick;

/// Ticks that a player is down for: with a partner still up, and with none.
const DOWN: u16 = 300;
const ALL_DOWN: u16 = 80;
/// How far apart two players can get, across and up, and both be in view.
const LEASH: Vec2 = vec2(640.0, 380.0);

/// The seat of each player who is up, and where their feet are.
pub(super) fn standing<'t>(tick: &'t Tick) -> impl Iterator<Item = (usize, Vec2)> + 't {
    let fighters = tick.setup.players().iter().map(|seat| seat.fighter_slot).enumerate();
    fighters
        .filter(|&(_, slot)| tick.world.entities[slot].present)
        .map(|(player, slot)| (player, POSITION.get(tick.fields(slot))))
}

pub(super) fn knock_down(tick: &mut Tick, player: usize) {
    let seat = &tick.setup.participants[player];
    let position = POSITION.get(tick.fields(seat.fighter_slot));
    let is_out = tick.is_out(seat.fighter_slot);
    tick.announce(seat.fighter_slot, EventKind::Knockout { port: seat.port, position });
    let (entity, record) =
        (&mut tick.world.entities[seat.fighter_slot], &mut tick.world.participants[player]);
    entity.release_ledge_and_holds();
    (entity.present, record.down) = (false, DOWN);
    if tick.world.outcome.is_none() {
        record.score.falls += 1;
        record.score.self_destructs += u32::from(is_out);
    }
    tick.scratch.lingering_hitboxes.retain(|afterimage| afterimage.slot != seat.fighter_slot);
    grabs::reconcile(tick);
}

/// Puts a player somewhere else, as after a knockout but with the damage that they had.
pub(super) fn bring(tick: &mut Tick, player: usize, to: Vec2) {
    let slot = tick.setup.participants[player].fighter_slot;
    let percent =
        if tick.world.entities[slot].present { PERCENT.get(tick.fields(slot)) } else { 0.0 };
    (tick.world.entities[slot].present, tick.world.participants[player].down) = (true, 0);
    tick.late_phase(|tick| versus::respawn(tick, player, to));
    PERCENT.set(tick.memory(slot), percent);
    grabs::reconcile(tick);
}

pub(super) fn tend(tick: &mut Tick, level: &Level) {
    let (config, players) = (&tick.setup.config, 0..tick.setup.players().len());
    for (player, seat) in tick.setup.players().iter().enumerate() {
        let entity = &tick.world.entities[seat.fighter_slot];
        let is_spent = PERCENT.get(tick.fields(seat.fighter_slot)) >= config.rules.health;
        if entity.present && entity.hitlag == 0 && is_spent && tick.world.outcome.is_none() {
            knock_down(tick, player);
        }
    }
    let is_anyone_up = standing(tick).next().is_some();
    for record in &mut tick.world.participants {
        record.down = record.down.min(if is_anyone_up { DOWN } else { ALL_DOWN }).saturating_sub(1);
    }
    let start = |player: usize| {
        config.stage.spawn_points[config.players[tick.setup.participants[player].port].spawn_point]
            .position
    };
    let home = tick.world.optional.progress.checkpoint;
    if !is_anyone_up {
        if players.clone().all(|player| tick.world.participants[player].down == 0) {
            let places =
                [0, 1].map(|player| home.unwrap_or_else(|| start(player.min(players.end - 1))));
            brawls::call_off(tick, level);
            players.for_each(|player| bring(tick, player, places[player.min(1)] + Vec2::Y * 12.0));
        }
        return;
    }

    // Whoever is farther from where they would come back is taken to be ahead.
    let home = home.unwrap_or_else(|| start(0));
    let ahead = standing(tick)
        .max_by(|a, b| a.1.distance_squared(home).total_cmp(&b.1.distance_squared(home)));
    let Some((_, there)) = ahead
        .filter(|ahead| ON_GROUND.get(tick.fields(tick.setup.participants[ahead.0].fighter_slot)))
    else {
        return;
    };
    for player in players {
        let slot = tick.setup.participants[player].fighter_slot;
        let is_due = match tick.world.entities[slot].present {
            true => {
                (POSITION.get(tick.fields(slot)) - there).abs().cmpgt(LEASH).any()
                    && tick.world.optional.progress.brawl.is_none()
            }
            false => tick.world.participants[player].down == 0,
        };
        if is_due {
            bring(tick, player, there);
        }
    }
}

//! Rooms that close round the players, and the waves that come in them.

use glam::vec2;

use super::{ActiveBrawl, Level, party};
use crate::builtins::fields::{ON_GROUND, POSITION};
use crate::simulation::Tick;
use crate::{Rect, movement};

/// Pixels that a player goes into a room before it closes.
const THRESHOLD: f32 = 56.0;
/// Ticks before each wave, and after the last.
const LULL: u8 = 40;

/// Each placement of a brawl, with its wave.
fn members(level: &Level, brawl: u8) -> impl Iterator<Item = (usize, u8)> {
    let waves = level.placements.iter().map(|placement| placement.wave).enumerate();
    waves.filter_map(move |(index, wave)| {
        wave.filter(|wave| wave.0 == brawl).map(|wave| (index, wave.1))
    })
}

pub(super) fn run(tick: &mut Tick, level: &Level) {
    let Some(ActiveBrawl { index, wave, lull }) = tick.world.optional.progress.brawl else {
        return begin(tick, level);
    };
    let (first, side) = (tick.setup.first_placement, tick.setup.level_side());
    let is_left = |(member, _): (usize, u8)| {
        tick.world.slots[first + member].occupied
            && tick.world.entities[first + member].side == side
    };
    if members(level, index).any(is_left) || party::standing(tick).next().is_none() {
        return;
    }
    let next = members(level, index).map(|member| member.1).filter(|&later| later > wave).min();
    tick.world.optional.progress.brawl = match next {
        _ if lull < LULL => Some(ActiveBrawl { index, wave, lull: lull + 1 }),
        Some(wave) => {
            for (member, _) in members(level, index).filter(|member| member.1 == wave) {
                tick.setup.place(tick.world, level, member, &mut tick.scratch.snapshot);
            }
            Some(ActiveBrawl { index, wave, lull: 0 })
        }
        None => {
            tick.world.optional.progress.brawls_won |= 1 << index;
            None
        }
    };
}

fn begin(tick: &mut Tick, level: &Level) {
    for (index, room) in (0..).zip(&level.brawls) {
        let inner =
            Rect { min: room.min + vec2(THRESHOLD, -1.0), max: room.max - vec2(THRESHOLD, 0.0) };
        let is_in = |&(player, feet): &(usize, _)| {
            inner.contains(feet)
                && ON_GROUND.get(tick.fields(tick.setup.participants[player].fighter_slot))
        };
        let Some((_, there)) = party::standing(tick)
            .find(is_in)
            .filter(|_| tick.world.optional.progress.brawls_won >> index & 1 == 0)
        else {
            continue;
        };
        tick.world.optional.progress.brawl = Some(ActiveBrawl { index, wave: 0, lull: 0 });
        for (player, seat) in tick.setup.players().iter().enumerate() {
            if !room.expanded(1.0).contains(POSITION.get(tick.fields(seat.fighter_slot))) {
                party::bring(tick, player, there);
            }
        }
        return;
    }
}

/// The players are all down. The brawl will begin again, with nothing left of this try.
pub(super) fn call_off(tick: &mut Tick, level: &Level) {
    let Some(brawl) = tick.world.optional.progress.brawl.take() else { return };
    let first = tick.setup.first_placement;
    let spawned = (first + level.placements.len()..tick.world.slots.len()).filter(|&slot| {
        let root = crate::joints::line(tick.world, slot).last().unwrap_or(slot);
        level
            .placements
            .get(root.wrapping_sub(first))
            .is_none_or(|placement| placement.wave.is_some())
    });
    tick.scratch
        .pending_removals
        .extend(spawned.chain(members(level, brawl.index).map(|member| first + member.0)));
    tick.late_phase(|_| {});
}

/// The room's sides are walls to the players and to its waves.
pub(super) fn hold_in(tick: &mut Tick, level: &Level) {
    let Some(brawl) = tick.world.optional.progress.brawl else { return };
    let (room, setup) = (level.brawls[usize::from(brawl.index)], tick.setup);
    let waves = members(level, brawl.index).map(|member| setup.first_placement + member.0);
    for slot in setup.players().iter().map(|seat| seat.fighter_slot).chain(waves) {
        if tick.world.entities[slot].present {
            let body = movement::bounds(tick.fields(slot));
            let back = (room.min.x - body.min.x).max(0.0) - (body.max.x - room.max.x).max(0.0);
            movement::shift(tick, slot, vec2(back, 0.0));
        }
    }
}

//! Brawls: rooms that close round the players until every wave of enemies is beaten.

use glam::{Vec2, vec2};

use super::{ActiveBrawl, Level, party, placements};
use crate::builtins::fields::POSITION;
use crate::simulation::Tick;
use crate::{Rect, World, joints, movement};

/// How many pixels a player must go into a room before it closes.
const ENTRY_DEPTH: f32 = 56.0;
/// Feet that are this many pixels outside a room count as inside, as they may be on its floor.
const EDGE_TOLERANCE: f32 = 1.0;
/// The ticks before each wave, and after the last.
const WAVE_DELAY: u8 = 40;

/// A placement (an entity that the level's map places) that belongs to a wave of a brawl.
#[derive(Clone, Copy)]
struct Enemy {
    placement_index: usize,
    wave: u8,
}

impl Enemy {
    fn slot(self, tick: &Tick) -> usize {
        tick.setup.first_placement_slot + self.placement_index
    }

    /// Whether the enemy has been spawned, is still alive, and has not joined the players.
    fn is_fighting(self, tick: &Tick) -> bool {
        let slot = self.slot(tick);
        tick.world.slots[slot].occupied && tick.world.entities[slot].side == tick.setup.level_side()
    }
}

/// Lists the enemies of every wave of a brawl.
fn enemies(level: &Level, brawl_index: u8) -> impl Iterator<Item = Enemy> {
    level.placements.iter().enumerate().filter_map(move |(placement_index, placement)| {
        let (brawl, wave) = placement.wave?;
        (brawl == brawl_index).then_some(Enemy { placement_index, wave })
    })
}

/// Returns the room of the brawl that the players are in.
pub(super) fn active_bounds(world: &World, level: &Level) -> Option<Rect> {
    let brawl = world.optional.progress.brawl?;
    Some(level.brawls[usize::from(brawl.index)])
}

/// Starts a brawl that a player has entered, or moves the active brawl on.
pub(super) fn update(tick: &mut Tick, level: &Level) {
    match tick.world.optional.progress.brawl {
        Some(brawl) => advance(tick, level, brawl),
        None => start_if_entered(tick, level),
    }
}

/// Once no enemy is left, waits a moment, and then spawns the next wave or ends the brawl.
fn advance(tick: &mut Tick, level: &Level, brawl: ActiveBrawl) {
    if enemies(level, brawl.index).any(|enemy| enemy.is_fighting(tick)) || party::are_all_down(tick)
    {
        return;
    }
    let progress = &mut tick.world.optional.progress;
    if brawl.quiet_ticks < WAVE_DELAY {
        progress.brawl = Some(ActiveBrawl { quiet_ticks: brawl.quiet_ticks + 1, ..brawl });
        return;
    }
    let waves = enemies(level, brawl.index).map(|enemy| enemy.wave);
    let Some(next_wave) = waves.filter(|&wave| wave > brawl.wave).min() else {
        progress.brawls_won |= 1 << brawl.index;
        progress.brawl = None;
        return;
    };
    progress.brawl = Some(ActiveBrawl { wave: next_wave, quiet_ticks: 0, ..brawl });
    for enemy in enemies(level, brawl.index).filter(|enemy| enemy.wave == next_wave) {
        let fields = &mut tick.scratch.snapshot;
        placements::spawn(tick.setup, tick.world, level, enemy.placement_index, fields);
    }
}

/// Starts the first brawl that is not yet won and has a player standing well inside it. Each player
/// who is outside the room is brought to that one.
fn start_if_entered(tick: &mut Tick, level: &Level) {
    for (index, &bounds) in (0..).zip(&level.brawls) {
        let is_won = tick.world.optional.progress.brawls_won >> index & 1 != 0;
        if !is_won && let Some(position) = position_of_player_inside(tick, bounds) {
            tick.world.optional.progress.brawl =
                Some(ActiveBrawl { index, wave: 0, quiet_ticks: 0 });
            gather_players(tick, bounds, position);
            return;
        }
    }
}

/// Returns the position of the first player who stands far enough inside a room to close it.
fn position_of_player_inside(tick: &Tick, bounds: Rect) -> Option<Vec2> {
    let trigger = Rect {
        min: bounds.min + vec2(ENTRY_DEPTH, -EDGE_TOLERANCE),
        max: bounds.max - vec2(ENTRY_DEPTH, 0.0),
    };
    let mut players = party::active_players(tick);
    let player =
        players.find(|player| trigger.contains(player.position) && player.is_on_ground(tick))?;
    Some(player.position)
}

/// Brings each player who is outside `bounds` to `position`.
fn gather_players(tick: &mut Tick, bounds: Rect, position: Vec2) {
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let feet = POSITION.get(tick.memory(participant.fighter_slot));
        if !bounds.expanded(EDGE_TOLERANCE).contains(feet) {
            party::teleport(tick, player, position);
        }
    }
}

/// Ends the active brawl without a win, when all players are down, so that it can start afresh.
///
/// This removes the brawl's enemies, and everything that the level's entities have spawned, apart
/// from what is attached to a placement that is in no wave.
pub(super) fn cancel(tick: &mut Tick, level: &Level) {
    let Some(brawl) = tick.world.optional.progress.brawl.take() else { return };
    let first_slot = tick.setup.first_placement_slot;
    // Each placement has one slot, and all later slots are for what the level's entities spawn.
    let first_spawn_slot = first_slot + level.placements.len();
    for slot in first_spawn_slot..tick.world.slots.len() {
        let root_slot = joints::root_slot(tick.world, slot);
        // A root in a player's slot wraps to an index that no placement has.
        let root_placement = level.placements.get(root_slot.wrapping_sub(first_slot));
        if root_placement.is_none_or(|placement| placement.wave.is_some()) {
            tick.scratch.pending_removals.push(slot);
        }
    }
    for enemy in enemies(level, brawl.index) {
        let slot = enemy.slot(tick);
        tick.scratch.pending_removals.push(slot);
    }
    // An empty phase applies the removals.
    tick.run_late_phase(|_| {});
}

/// Keeps the players and the enemies of the active brawl between the sides of its room.
pub(super) fn confine(tick: &mut Tick, level: &Level) {
    let Some(brawl) = tick.world.optional.progress.brawl else { return };
    let bounds = level.brawls[usize::from(brawl.index)];
    for player in tick.setup.players() {
        confine_entity(tick, player.fighter_slot, bounds);
    }
    for enemy in enemies(level, brawl.index) {
        confine_entity(tick, enemy.slot(tick), bounds);
    }
}

fn confine_entity(tick: &mut Tick, slot: usize, bounds: Rect) {
    if !tick.world.entities[slot].active {
        return;
    }
    let body = movement::bounds(tick.memory(slot));
    let past_left = (bounds.min.x - body.min.x).max(0.0);
    let past_right = (body.max.x - bounds.max.x).max(0.0);
    movement::move_by(tick, slot, vec2(past_left - past_right, 0.0));
}

//! Spawning the entities that a level places, and putting them to sleep while no player is near.
//!
//! Each placed entity has one slot in the world's pools. Those follow the players' slots, and are
//! followed by the slots for what the level's entities spawn.

use glam::{Vec2, vec2};

use super::{Level, brawls, party};
use crate::builtins::fields::POSITION;
use crate::bytecode::{Type, Word};
use crate::simulation::{Setup, Tick};
use crate::world::Slot;
use crate::{Rect, World, joints};

/// An entity that is farther than this from every player, across or up, is asleep. It then stands
/// still, and is not drawn.
const WAKE_DISTANCE: Vec2 = vec2(520.0, 360.0);

/// Spawns a placement's entity afresh, replacing any that is still in its slot. `fields` is scratch
/// space, laid out like the world's memory.
pub(super) fn spawn(
    setup: &Setup,
    world: &mut World,
    level: &Level,
    index: usize,
    fields: &mut [Word],
) {
    let placement = &level.placements[index];
    let slot = setup.first_placement_slot + index;
    let kind = setup.config.cast[&placement.entity];
    world.remove(slot);
    let generation = world.slots[slot].generation.wrapping_add(1);
    world.slots[slot] = Slot { occupied: true, generation, kind };

    let memory = setup.write_initial_fields(fields, slot, kind);
    for (name, value) in placement.tile_values.iter().chain(&placement.values) {
        if let Some((ty, addresses)) = setup.program.find_variable(Some(kind), name)
            && addresses.len() == 1
            && let Some(word) = encode_value(ty, *value)
        {
            memory[addresses.start] = word;
        }
    }
    Setup::set_start_position(memory, placement.position, placement.faces_left);
    setup.init_entity(world, slot, setup.level_side(), fields, world.tick);
}

/// Converts a number from the map to a variable's type, if a map can set variables of that type.
fn encode_value(ty: Type, value: f32) -> Option<Word> {
    match ty {
        Type::Float => Some(value.to_bits()),
        Type::Int => Some((value as i32).cast_unsigned()),
        Type::Bool => Some(Word::from(value != 0.0)),
        _ => None,
    }
}

/// Wakes the level's entities that are near a player, and puts the rest to sleep. Nothing changes
/// while all players are down.
///
/// An attached entity sleeps and wakes with its topmost ancestor. If that ancestor was spawned by a
/// script, as a stray shot or a dropped item is, the entity is removed instead of sleeping.
pub(super) fn update_sleep(tick: &mut Tick, level: &Level) {
    if party::are_all_down(tick) {
        return;
    }
    let first_spawn_slot = tick.setup.first_placement_slot + level.placements.len();
    let brawl_bounds = brawls::active_bounds(tick.world, level);
    for slot in tick.setup.first_placement_slot..tick.world.slots.len() {
        if !tick.world.slots[slot].occupied || joints::is_stowed(tick.world, slot) {
            continue;
        }
        let root_slot = joints::root_slot(tick.world, slot);
        let is_awake = should_be_awake(tick, root_slot, brawl_bounds);
        tick.world.entities[slot].active = is_awake;
        if !is_awake && root_slot >= first_spawn_slot {
            tick.world.remove(slot);
        }
    }
}

/// Whether an entity is near a player, is in or near the active brawl (a room that is locked for a
/// fight), or has joined a player's side.
fn should_be_awake(tick: &Tick, slot: usize, brawl_bounds: Option<Rect>) -> bool {
    let position = POSITION.get(tick.memory(slot));
    tick.world.entities[slot].side != tick.setup.level_side()
        || brawl_bounds.is_some_and(|bounds| bounds.expanded(WAKE_DISTANCE.y).contains(position))
        || party::active_players(tick)
            .any(|player| (player.position - position).abs().cmplt(WAKE_DISTANCE).all())
}

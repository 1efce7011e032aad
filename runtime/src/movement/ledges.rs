//! Catching a ledge, and hanging from it.

use glam::Vec2;

use super::body::{Body, head};
use super::{bounds, limit};
use crate::builtins::fields::*;
use crate::bytecode::Word;
use crate::simulation::Tick;
use crate::stage::Ledge;
use crate::terrain::TerrainView;
use crate::world::Entity;
use crate::{Handle, Revision};

/// A ledge lower than this share of a body's height is for its feet, and not its hands.
const LOWEST: f32 = 0.4;
/// Pixels a tick. Whoever moves away from a ledge faster than this does not want it.
const LEAVING: f32 = 0.5;

/// Someone who could take a ledge on this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    distance: f32,
    slot: usize,
    ledge: u16,
    hanging_place: Vec2,
}

/// Whether an entity that hangs from `ledge` still wants to, and the ledge is still there.
pub(super) fn keeps_hold(
    ground: TerrainView,
    ledge: &Ledge,
    entity: &Entity,
    memory: &[Word],
) -> bool {
    ground.is_intact(ledge.mount) && (entity.frozen || GRABS_LEDGE.get(memory))
}

/// Gives the place where an entity's `ledge_offset` puts it, or the nearest that the walls allow.
fn hanging_place(ground: TerrainView, ledge: &Ledge, memory: &[Word]) -> Vec2 {
    let offset = limit(LEDGE_OFFSET.get(memory)) * Vec2::new(ledge.facing, 1.0);
    let wanted = ledge.position + ground.route_offset(ledge.mount.route) + offset;
    Body::new(ground, memory).free_place_near(wanted)
}

/// Gives where an entity would be if it hung from `ledge`, unless terrain keeps it from there.
pub(super) fn reach_hanging_place(
    ground: TerrainView,
    ledge: &Ledge,
    memory: &[Word],
    revision: Revision,
) -> Option<Vec2> {
    let place = hanging_place(ground, ledge, memory);
    if !COLLIDES.get(memory) || !revision.terrain_is_impassable() {
        return Some(place);
    }
    let mut body = Body::new(ground, memory);
    body.go_to(place).then_some(body.position)
}

/// Gives each free ledge to the nearest who wants it; a true tie goes by spawn point. Calls `caught`
/// with each slot that gets one.
pub(super) fn catch(tick: &mut Tick, claims: &mut Vec<Claim>, mut caught: impl FnMut(usize)) {
    let ledges = &tick.setup.config.stage.ledges;
    claims.clear();
    for slot in tick.present() {
        let (entity, memory) = (&tick.world.entities[slot], tick.fields(slot));
        let busy = entity.frozen || entity.ledge.is_some() || entity.held_by != Handle::NONE;
        if GRABS_LEDGE.get(memory) && !ON_GROUND.get(memory) && !busy {
            claims.extend((0..).zip(ledges).filter_map(|(index, ledge)| {
                let distance = reach(tick, memory, ledge)?;
                let revision = tick.setup.config.revision;
                let hanging_place = reach_hanging_place(tick.ground(), ledge, memory, revision)?;
                Some(Claim { distance, slot, ledge: index, hanging_place })
            }));
        }
    }
    claims.sort_unstable_by(|a, b| {
        a.distance.total_cmp(&b.distance).then((a.slot, a.ledge).cmp(&(b.slot, b.ledge)))
    });
    for &Claim { slot, ledge: index, hanging_place, .. } in &*claims {
        let entities = &mut tick.world.entities;
        if entities[slot].ledge.is_none() && entities.iter().all(|e| e.ledge != Some(index)) {
            entities[slot].ledge = Some(index);
            let ledge = &ledges[usize::from(index)];
            let memory = tick.memory(slot);
            FACING.set(memory, ledge.facing.signum());
            VELOCITY.set(memory, Vec2::ZERO);
            LAUNCH.set(memory, Vec2::ZERO);
            POSITION.set(memory, hanging_place);
            caught(slot);
        }
    }
}

/// How far a ledge is from the top of a body, if that is near enough to catch it.
fn reach(tick: &Tick, memory: &[Word], ledge: &Ledge) -> Option<f32> {
    let (ground, body) = (tick.ground(), bounds(memory));
    let (most, size) = (tick.setup.config.rules.ledge_reach, body.size());
    let corner = ledge.position + ground.route_offset(ledge.mount.route);
    let way = corner - POSITION.get(memory);
    let near = (0.0..=size.x / 2.0 + most.x).contains(&(way.x * ledge.facing))
        && (size.y * LOWEST..=size.y + most.y).contains(&way.y);
    let leaving = flip_by_facing(memory, VELOCITY.get(memory)).x * ledge.facing < -LEAVING;
    if !near || leaving || !ground.is_intact(ledge.mount) {
        return None;
    }
    let handhold = corner + Vec2::new(-ledge.facing, 1.0);
    let meets_terrain = COLLIDES.get(memory) && tick.setup.config.revision.terrain_is_impassable();
    let is_behind_wall = meets_terrain && ground.blocks_line(head(body), handhold);
    (!is_behind_wall).then(|| (way - size.with_x(0.0)).length())
}

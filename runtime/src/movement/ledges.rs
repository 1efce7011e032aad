//! Catching a ledge, and hanging from it.

use glam::Vec2;

use super::body::Body;
use super::{bounds, limit};
use crate::Handle;
use crate::builtins::fields::*;
use crate::bytecode::Word;
use crate::simulation::Tick;
use crate::stage::Ledge;
use crate::terrain::Ground;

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
}

/// Puts an entity where its `ledge_offset` says, or as near as the walls allow.
pub(super) fn hang(ground: Ground, ledge: &Ledge, memory: &mut [Word]) {
    let mut body = Body::new(ground, memory);
    let offset = limit(LEDGE_OFFSET.get(memory)) * Vec2::new(ledge.facing, 1.0);
    body.position = ledge.position + ground.offset(ledge.mount.route) + offset;
    body.free();
    POSITION.set(memory, body.position);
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
                Some(Claim { distance: reach(tick, memory, ledge)?, slot, ledge: index })
            }));
        }
    }
    claims.sort_unstable_by(|a, b| {
        a.distance.total_cmp(&b.distance).then((a.slot, a.ledge).cmp(&(b.slot, b.ledge)))
    });
    for &Claim { slot, ledge: index, .. } in &*claims {
        let entities = &mut tick.world.entities;
        if entities[slot].ledge.is_none() && entities.iter().all(|e| e.ledge != Some(index)) {
            entities[slot].ledge = Some(index);
            let ledge = &ledges[usize::from(index)];
            let (ground, _, memory) = tick.mover(slot);
            FACING.set(memory, ledge.facing.signum());
            VELOCITY.set(memory, Vec2::ZERO);
            LAUNCH.set(memory, Vec2::ZERO);
            hang(ground, ledge, memory);
            caught(slot);
        }
    }
}

/// How far a ledge is from the top of a body, if that is near enough to catch it.
fn reach(tick: &Tick, memory: &[Word], ledge: &Ledge) -> Option<f32> {
    let (ground, body) = (tick.ground(), bounds(memory));
    let (most, size) = (tick.setup.config.rules.ledge_reach, body.size());
    let way = ledge.position + ground.offset(ledge.mount.route) - POSITION.get(memory);
    let near = (0.0..=size.x / 2.0 + most.x).contains(&(way.x * ledge.facing))
        && (size.y * LOWEST..=size.y + most.y).contains(&way.y);
    let leaving = mirror(memory, VELOCITY.get(memory)).x * ledge.facing < -LEAVING;
    (near && !leaving && ground.stands(ledge.mount)).then(|| (way - size.with_x(0.0)).length())
}

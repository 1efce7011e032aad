//! What fair play needs of movement: making a move again, and finding what a fighter rests on.

use glam::Vec2;

use super::body::{Body, Obstacles, SlideResponse};
use super::{GroundContact, ledges};
use crate::builtins::fields::{COLLIDES, POSITION};
use crate::simulation::{Mover, Tick};

/// Puts an entity back at `start`, and moves it by `motion` instead. Only the stage's own terrain is in
/// the way. Returns whether the entity hit any.
pub(crate) fn redo_move(tick: &mut Tick, slot: usize, start: Vec2, motion: Vec2) -> bool {
    let Mover { terrain, entity, memory } = tick.mover(slot);
    let terrain = terrain.without_entities();
    let mut body = Body::new(terrain, memory);
    body.position = start;
    let mut has_hit_terrain = false;
    if COLLIDES.get(memory) {
        body.depenetrate();
        body.slide_with(motion, Obstacles::All, |_| {
            has_hit_terrain = true;
            SlideResponse::Continue
        });
    } else {
        body.position += motion;
    }
    POSITION.set(memory, body.position);
    if motion.y > 0.0 {
        entity.ground_contact.set_floor(memory, None);
    } else {
        entity.ground_contact = GroundContact::snap_to_floor(terrain, memory);
    }
    entity.displacement = POSITION.get(memory) - start;
    has_hit_terrain
}

/// Returns how far the moving part of the stage that an entity rides has gone on this tick.
pub(crate) fn stage_ride(tick: &Tick, slot: usize) -> Vec2 {
    let stage = &tick.setup.config.stage;
    let entity = &tick.world.entities[slot];
    let route = match entity.ledge {
        Some(index) => stage.ledges[usize::from(index)].mount.route,
        None => entity.ground_contact.route,
    };
    // The routes of solid entities follow the stage's.
    tick.terrain().route_motion(route.filter(|&route| usize::from(route) < stage.routes.len()))
}

/// Whether an entity would meet the stage's own terrain within some pixels below its feet.
pub(crate) fn has_stage_below(tick: &Tick, slot: usize, distance: f32) -> bool {
    let memory = tick.memory(slot);
    let body = Body::new(tick.terrain().without_entities(), memory);
    COLLIDES.get(memory) && body.cast(Vec2::NEG_Y * distance).is_some()
}

/// Returns how many pixels the middle of an entity is from the ledge that it hangs on, or 0 if there
/// is none.
pub(crate) fn distance_to_ledge(tick: &Tick, slot: usize) -> f32 {
    let Some(index) = tick.world.entities[slot].ledge else { return 0.0 };
    let ledge = &tick.setup.config.stage.ledges[usize::from(index)];
    ledges::ledge_position(tick.terrain(), ledge).distance(tick.view(slot).bounds().centre())
}

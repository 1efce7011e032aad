//! Phase 3 of a tick: bodies fall, fly, push each other and collide with the terrain.
//!
//! - `body` casts an entity's box through the terrain, and `depenetration` frees it from solids.
//! - `integration` makes an entity's own move, with `walking` on floors and `nudging` at corners.
//! - `moving_terrain` carries and crushes bodies, and `first_revision` does so for old replays.
//! - `pushing` parts bodies that overlap, `ledges` hangs them, and `holding` carries grabbed ones.
//! - `fair_play` has what the limits on a fighter's movement need.

mod body;
mod depenetration;
mod fair_play;
mod first_revision;
mod holding;
mod integration;
mod ledges;
mod moving_terrain;
mod nudging;
mod pushing;
mod walking;

use glam::Vec2;

use crate::Revision;
use crate::builtins::fields::{COLLIDES, ON_GROUND, POSITION, VELOCITY};
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::Word;
use crate::collision::{self, SweepAndPrune};
use crate::fair::{self, Culprit, Limit};
use crate::joints::{self, AttachedEntity};
use crate::limits::TOP_SPEED;
use crate::simulation::{Mover, Setup, Tick};
use crate::stage::Surface;
use crate::terrain::{self, SolidEntity, TerrainView};
use body::{Body, Obstacles, SurfaceHit};
use integration::MovingBody;
use ledges::LedgeCandidate;
use pushing::Push;
use walking::FLOOR_SNAP_DISTANCE;

pub(crate) use body::{SKIN, bounds, local_bounds_of};
pub(crate) use fair_play::{distance_to_ledge, has_stage_below, redo_move, stage_ride};
pub(crate) use holding::is_wall_between;
pub(crate) use pushing::LastStep;

/// The movement system, with its scratch space.
#[derive(Debug)]
pub(crate) struct Movement {
    broad_phase: SweepAndPrune,
    /// The push on the entity in each slot.
    pushes: Vec<Push>,
    ledge_candidates: Vec<LedgeCandidate>,
    attached_entities: Vec<AttachedEntity>,
    previous_solids: Vec<SolidEntity>,
    /// The hooks to run once everything has moved.
    pending_hooks: Vec<PendingHook>,
}

#[derive(Clone, Copy, Debug)]
struct PendingHook {
    slot: usize,
    hook: Hook,
    details: HookDetails,
}

/// What an entity stands on, and how its figure is posed to fit that floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GroundContact {
    /// The index of the route (the loop of motion) that the floor follows, if the floor moves.
    route: Option<u16>,
    pub(crate) on_platform: bool,
    /// How far the figure leans with a slope, in degrees counter-clockwise on the stage.
    pub(crate) tilt: f32,
    /// How far the figure has eased toward its `lean`, in degrees backward.
    pub(crate) lean: f32,
    /// How many pixels below the entity's position the figure is posed, so that it meets a slope.
    pub(crate) sink: f32,
}

impl GroundContact {
    /// Records which floor the entity stands on, if any, and sets its `on_ground`.
    fn set_floor(&mut self, memory: &mut [Word], floor: Option<SurfaceHit>) {
        ON_GROUND.set(memory, floor.is_some());
        self.route = floor.and_then(|floor| floor.mount.route);
        self.on_platform = floor.is_some_and(|floor| floor.surface == Surface::Platform);
    }

    /// Stands an entity that has just been placed on any floor right under its feet.
    pub(crate) fn snap_to_floor(terrain: TerrainView, memory: &mut [Word]) -> GroundContact {
        let mut body = Body::new(terrain, memory);
        let floor =
            if COLLIDES.get(memory) { body.snap_to_floor(FLOOR_SNAP_DISTANCE) } else { None };
        let mut contact = GroundContact::default();
        contact.set_floor(memory, floor);
        POSITION.set(memory, body.position);
        contact
    }
}

/// Moves a new entity by `offset`, right and up, from its spawner's position. The move collides
/// with solids, so that nothing is spawned beyond a wall.
pub(crate) fn place_spawned(
    terrain: TerrainView,
    memory: &mut [Word],
    offset: Vec2,
    revision: Revision,
) {
    let mut body = Body::new(terrain, memory);
    if COLLIDES.get(memory) {
        // The entity may be larger than its spawner. If it has no room, its first move crushes it.
        if revision.terrain_is_impassable() && !body.depenetrate() {
            return;
        }
        // The vertical part goes first, so that the floor in front of the spawner is not in the way.
        body.slide(offset.with_x(0.0), Obstacles::Solids);
        body.slide(offset.with_y(0.0), Obstacles::Solids);
    } else {
        body.position += offset;
    }
    POSITION.set(memory, body.position);
}

/// Returns the nearest position to `offset` from an entity's feet at which its body fits.
pub(crate) fn free_place(terrain: TerrainView, memory: &[Word], offset: Vec2) -> Vec2 {
    let body = Body::new(terrain, memory);
    let solids = terrain.solids_and_solid_entities();
    let target = body.position + offset;
    match collision::depenetration(&body.shape, target, &solids) {
        Some(contact) => target + contact.normal * (contact.depth + SKIN / 2.0),
        None => target,
    }
}

/// Returns where an entity's body would end up if it slid by `offset`.
pub(crate) fn place_after_slide(terrain: TerrainView, memory: &[Word], offset: Vec2) -> Vec2 {
    let mut body = Body::new(terrain, memory);
    body.slide(offset, Obstacles::All);
    body.position
}

/// Moves an entity from outside this phase, as far as solid terrain lets it go.
pub(crate) fn move_by(tick: &mut Tick, slot: usize, motion: Vec2) {
    let revision = tick.setup.config.revision;
    let Mover { terrain, memory, .. } = tick.mover(slot);
    let mut body = Body::new(terrain, memory);
    if motion != Vec2::ZERO && COLLIDES.get(memory) && revision.terrain_is_impassable() {
        body.slide(motion, Obstacles::Solids);
    } else {
        body.position += motion;
    }
    POSITION.set(memory, body.position);
}

/// Clamps each axis of a velocity or a move to [`TOP_SPEED`]. One that is not a number becomes zero.
pub(crate) fn clamp_speed(velocity: Vec2) -> Vec2 {
    let max = Vec2::splat(TOP_SPEED);
    if velocity.is_nan() { Vec2::ZERO } else { velocity.clamp(-max, max) }
}

/// Under fair play, limits how fast a fighter moves itself sideways.
fn limit_sideways_speed(tick: &mut Tick, slot: usize) {
    let Some(top_speed) = tick.setup.fighter_clamps(slot).and_then(|clamps| clamps.top_speed)
    else {
        return;
    };
    let memory = tick.memory_mut(slot);
    let velocity = VELOCITY.get(memory);
    VELOCITY.set(memory, velocity.with_x(velocity.x.min(top_speed).max(-top_speed)));
    if velocity.x.abs() > top_speed {
        fair::report(tick, slot, Limit::Speed, Culprit::Unknown);
    }
}

impl Movement {
    pub(crate) fn new(setup: &Setup) -> Movement {
        let capacity = setup.scratch_capacity();
        Movement {
            broad_phase: setup.new_broad_phase(),
            pushes: Vec::with_capacity(setup.slot_layouts.len()),
            ledge_candidates: Vec::with_capacity(capacity),
            attached_entities: Vec::with_capacity(capacity),
            previous_solids: Vec::with_capacity(setup.slot_layouts.len()),
            pending_hooks: Vec::with_capacity(capacity),
        }
    }

    /// Moves every entity that is not attached to a bone, and then runs the hooks of movement.
    pub(crate) fn run(&mut self, tick: &mut Tick) {
        tick.scratch.terrain_tick = tick.world.tick;
        pushing::compute_pushes(tick, &mut self.broad_phase, &mut self.pushes);
        let slot_count = tick.world.entities.len();
        // The entities that are terrain move first, so that the others can be carried and pushed.
        self.move_entities(tick, terrain::is_terrain);
        terrain::update_solid_entities(tick, &mut self.previous_solids);
        self.move_entities(tick, |memory| !terrain::is_terrain(memory));
        ledges::catch_ledges(tick, &mut self.ledge_candidates, |slot| {
            // The `ledge` hook replaces any other that this tick's move has queued.
            self.pending_hooks.retain(|pending| pending.slot != slot);
            let details = HookDetails::default();
            self.pending_hooks.push(PendingHook { slot, hook: Hook::Ledge, details });
        });
        for holder_slot in 0..slot_count {
            holding::carry_victim(tick, holder_slot);
        }

        if !self.pending_hooks.is_empty() {
            tick.run_phase(|tick| {
                for PendingHook { slot, hook, details } in self.pending_hooks.drain(..) {
                    tick.run_hook(slot, hook, details);
                }
            });
        }
    }

    /// Moves each attached entity to its bone. This comes after every hook of the phase, since a hook
    /// may change a pose.
    pub(crate) fn move_attached_entities(&mut self, tick: &mut Tick) {
        joints::move_attached_entities(tick, &mut self.attached_entities);
    }

    /// Moves each entity that is not attached to a bone, and whose memory passes a test.
    fn move_entities(&mut self, tick: &mut Tick, is_selected: impl Fn(&[Word]) -> bool) {
        for slot in 0..tick.world.entities.len() {
            if tick.world.entities[slot].active
                && is_selected(tick.memory(slot))
                && !joints::is_attached(tick.world, slot)
            {
                tick.run_charged_move(slot, |tick| self.move_entity(tick, slot));
            }
        }
    }

    fn move_entity(&mut self, tick: &mut Tick, slot: usize) {
        let start = POSITION.get(tick.memory(slot));
        if tick.setup.config.revision.terrain_is_impassable() {
            moving_terrain::follow_terrain(tick, slot);
        } else {
            first_revision::follow_terrain(tick, slot);
        }
        let pushed = POSITION.get(tick.memory(slot)).distance(start);
        if !fair::attack::allows_terrain_push(tick, slot, pushed) {
            redo_move(tick, slot, start, Vec2::ZERO);
        }
        ledges::update_hanging(tick, slot);

        let entity = &tick.world.entities[slot];
        if !entity.is_pinned() && !entity.crushed {
            self.apply_velocity(tick, slot);
        }
        tick.world.entities[slot].displacement = POSITION.get(tick.memory(slot)) - start;
    }

    /// Moves an entity by its velocity, its launch and any push, and queues the hooks for what it hits.
    fn apply_velocity(&mut self, tick: &mut Tick, slot: usize) {
        let setup = tick.setup;
        let player = setup.player_of_fighter(slot);
        let stick = player.map(|player| tick.world.participants[player].controller.input.stick());
        limit_sideways_speed(tick, slot);

        let Mover { terrain, entity, memory } = tick.mover(slot);
        let was_grounded = ON_GROUND.get(memory);
        let start_x = POSITION.get(memory).x;
        let mut moving = MovingBody::new(terrain, memory);
        moving.advance(memory, self.pushes[slot].distance(), stick, &setup.config);
        moving.write_back(memory, &mut entity.ground_contact, &setup.config.rules);
        entity.last_step.record(moving.body.position.x - start_x);

        let mut queue_hook = |hook, hit: Option<SurfaceHit>| {
            let details = HookDetails {
                normal: hit.map_or(Vec2::ZERO, |hit| hit.normal()),
                velocity: moving.incoming_velocity,
                ..HookDetails::default()
            };
            self.pending_hooks.push(PendingHook { slot, hook, details });
        };
        if moving.floor.is_some() != was_grounded {
            queue_hook(if was_grounded { Hook::LeaveGround } else { Hook::Land }, moving.floor);
        }
        if let Some(wall) = moving.wall {
            queue_hook(Hook::Wall, moving.wall);
            fair::note_wall(tick, slot, wall.mount);
        }
    }
}

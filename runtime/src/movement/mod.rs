//! Phase 3: bodies fall, fly, push each other and meet the stage.

mod body;
mod first_revision;
mod holding;
mod ledges;
mod nudging;
mod pushing;
mod riding;
mod travel;
mod unsticking;
mod walking;

use glam::Vec2;

use crate::builtins::fields::*;
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::Word;
use crate::collision::SweepAndPrune;
use crate::limits::TOP_SPEED;
use crate::simulation::{Setup, Tick};
use crate::stage::Surface;
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainView};
use crate::{Handle, Revision, joints};
use body::{Body, Bump, is_solid};
use travel::Travel;
use walking::FOOTING;

pub(crate) use body::{SKIN, bounds};
pub(crate) use holding::are_walled_apart;
pub(crate) use pushing::Arrival;

/// Working space for the phase.
#[derive(Debug)]
pub(crate) struct Movement {
    bodies: SweepAndPrune,
    shoves: Vec<pushing::Shove>,
    claims: Vec<ledges::Claim>,
    children: Vec<(usize, usize)>,
    /// The hooks to run once everything has moved.
    news: Vec<(usize, Hook, HookDetails)>,
}

/// What an entity stands on, and how its figure sits on that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GroundContact {
    route: Option<u16>,
    pub(crate) on_platform: bool,
    /// In degrees, counter-clockwise on the stage.
    pub(crate) tilt: f32,
    /// How many pixels below its position the figure is posed, to meet a slope.
    pub(crate) sink: f32,
}

impl GroundContact {
    fn stand(&mut self, memory: &mut [Word], floor: Option<Bump>) {
        ON_GROUND.set(memory, floor.is_some());
        self.route = floor.and_then(|floor| floor.mount.route);
        self.on_platform = floor.is_some_and(|floor| floor.surface == Surface::Platform);
    }

    /// For an entity that has been put somewhere: it stands on any floor just under its feet.
    pub(crate) fn find(ground: TerrainView, memory: &mut [Word]) -> GroundContact {
        let (mut body, mut footing) = (Body::new(ground, memory), GroundContact::default());
        footing.stand(memory, COLLIDES.get(memory).then(|| body.find_floor(FOOTING)).flatten());
        POSITION.set(memory, body.position);
        footing
    }
}

/// Moves a newborn from its spawner's side to its own place, so that it is never born beyond a wall.
pub(crate) fn place_spawned(
    ground: TerrainView,
    memory: &mut [Word],
    offset: Vec2,
    revision: Revision,
) {
    let mut body = Body::new(ground, memory);
    if COLLIDES.get(memory) {
        // A newborn may be larger than its spawner. One with no room is crushed on its first move.
        if revision.terrain_is_impassable() && !body.unstick() {
            return;
        }
        // Up or down first, so that the floor in front of the spawner is not in the way.
        for way in [offset.with_x(0.0), offset.with_y(0.0)] {
            body.slide(way, is_solid, |_| true);
        }
    } else {
        body.position += offset;
    }
    POSITION.set(memory, body.position);
}

/// Moves an entity for some reason outside this phase, as far as the terrain lets it.
pub(crate) fn shift(tick: &mut Tick, slot: usize, motion: Vec2) {
    let revision = tick.setup.config.revision;
    let (ground, _, memory) = tick.mover(slot);
    let mut body = Body::new(ground, memory);
    if motion != Vec2::ZERO && COLLIDES.get(memory) && revision.terrain_is_impassable() {
        body.slide(motion, is_solid, |_| true);
    } else {
        body.position += motion;
    }
    POSITION.set(memory, body.position);
}

fn limit(speed: Vec2) -> Vec2 {
    let top = Vec2::splat(TOP_SPEED);
    if speed.is_nan() { Vec2::ZERO } else { speed.clamp(-top, top) }
}

impl Movement {
    pub(crate) fn new(setup: &Setup) -> Movement {
        let room = setup.room();
        Movement {
            bodies: setup.broad_phase(),
            shoves: Vec::with_capacity(setup.slot_layouts.len()),
            claims: Vec::with_capacity(room),
            children: Vec::with_capacity(room),
            news: Vec::with_capacity(room),
        }
    }

    pub(crate) fn run(&mut self, tick: &mut Tick) {
        tick.scratch.terrain_tick = tick.world.tick;
        pushing::find_shoves(tick, &mut self.bodies, &mut self.shoves);
        let slots = 0..tick.world.entities.len();
        for slot in slots.clone() {
            if tick.world.entities[slot].present && !joints::is_carried(tick.world, slot) {
                let start = POSITION.get(tick.fields(slot));
                self.move_entity(tick, slot);
                tick.world.entities[slot].moved = POSITION.get(tick.fields(slot)) - start;
            }
        }
        ledges::catch(tick, &mut self.claims, |slot| {
            self.news.retain(|news| news.0 != slot);
            self.news.push((slot, Hook::Ledge, HookDetails::default()));
        });
        for holder in slots {
            holding::carry_victim(tick, holder);
        }

        if !self.news.is_empty() {
            tick.phase(|tick| {
                self.news
                    .drain(..)
                    .for_each(|(slot, hook, details)| _ = tick.tell(slot, hook, details))
            });
        }
    }

    /// It comes after every hook of the phase, since those may change a pose.
    pub(crate) fn carry_children(&mut self, tick: &mut Tick) {
        joints::carry(tick, &mut self.children);
    }

    fn move_entity(&mut self, tick: &mut Tick, slot: usize) {
        let setup = tick.setup;
        if setup.config.revision.terrain_is_impassable() {
            follow_terrain(tick, slot);
        } else {
            first_revision::follow_terrain(tick, slot);
        }
        hang_or_let_go(tick, slot);

        let player = setup.slot_layouts[slot].participant;
        let stick = tick.world.participants[player].controller.input.stick();
        let stick = (setup.participants[player].fighter_slot == slot).then_some(stick);
        let (ground, entity, memory) = tick.mover(slot);
        let is_fixed = entity.frozen || entity.ledge.is_some() || entity.held_by != Handle::NONE;
        if is_fixed || entity.crushed {
            return;
        }

        let (rules, was_grounded) = (&setup.config.rules, ON_GROUND.get(memory));
        if let Some(top) = setup.clamps_on(slot).and_then(|clamps| clamps.top_speed) {
            let velocity = VELOCITY.get(memory);
            VELOCITY.set(memory, velocity.with_x(velocity.x.min(top).max(-top)));
        }
        let body = Body::new(ground, memory);
        let mut travel = Travel::new(body, memory);
        travel.go(memory, self.shoves[slot].distance(), stick, &setup.config);
        travel.store(memory, &mut entity.ground_contact, rules);
        entity.arrival.record(travel.body.position.x - body.position.x);

        let mut report = |hook, bump: Option<Bump>| {
            let normal = bump.map_or(Vec2::ZERO, |bump| bump.normal());
            let details = HookDetails { normal, velocity: travel.speed, ..HookDetails::default() };
            self.news.push((slot, hook, details));
        };
        if travel.floor.is_some() != was_grounded {
            report(if was_grounded { Hook::LeaveGround } else { Hook::Land }, travel.floor);
        }
        if travel.wall.is_some() {
            report(Hook::Wall, travel.wall);
        }
    }
}

/// Brings a body from the last tick's terrain into this tick's, and notes if that crushes it.
fn follow_terrain(tick: &mut Tick, slot: usize) {
    let ledges = &tick.setup.config.stage.ledges;
    let joint = tick.world.optional.joints.get_mut(slot);
    let dropped_by = joint.and_then(|joint| joint.carried_from.take());
    let (ground, entity, memory) = tick.mover(slot);
    if !COLLIDES.get(memory) {
        return;
    }

    let mut body = Body::new(ground.before(), memory);
    if let Some(carrier) = dropped_by {
        let dropped_at = body.free_place_near(body.position);
        body.position = carrier;
        if body.unstick() {
            body.go_to(dropped_at);
        }
    }
    let route = match entity.ledge {
        Some(index) => ledges[usize::from(index)].mount.route,
        None => entity.ground_contact.route,
    };
    entity.crushed = !(body.unstick() && body.ride_into(ground, route));
    POSITION.set(memory, body.position);
}

/// Keeps an entity on its ledge, unless it has let go or the terrain has parted it from the ledge.
fn hang_or_let_go(tick: &mut Tick, slot: usize) {
    let config = &tick.setup.config;
    let (ground, entity, memory) = tick.mover(slot);
    let Some(index) = entity.ledge else { return };
    let ledge = &config.stage.ledges[usize::from(index)];
    if ledges::keeps_hold(ground, ledge, entity, memory)
        && let Some(place) = ledges::reach_hanging_place(ground, ledge, memory, config.revision)
    {
        POSITION.set(memory, place);
    } else {
        entity.ledge = None;
        entity.ground_contact.route = ledge.mount.route;
    }
}

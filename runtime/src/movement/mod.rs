//! Phase 3: bodies fall, fly, push each other and meet the stage.

mod body;
mod ledges;
mod nudging;
mod pushing;
mod riding;
mod travel;
mod walking;

use glam::Vec2;

use crate::builtins::fields::*;
use crate::builtins::{Details, Hook};
use crate::bytecode::Word;
use crate::collision::SweepAndPrune;
use crate::limits::TOP_SPEED;
use crate::simulation::{Setup, Tick};
use crate::stage::Surface;
use crate::terrain::{FLOOR, Ground};
use crate::{EntityView, Handle, joints};
use body::{Body, Bump};
use travel::Travel;
use walking::FOOTING;

pub(crate) use body::{SKIN, bounds};

/// Working space for the phase.
#[derive(Debug)]
pub(crate) struct Movement {
    bodies: SweepAndPrune,
    shoves: Vec<pushing::Shove>,
    claims: Vec<ledges::Claim>,
    children: Vec<(usize, usize)>,
    /// The hooks to run once everything has moved.
    news: Vec<(usize, Hook, Details)>,
}

/// What an entity stands on, and how its figure sits on that.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Footing {
    route: Option<u16>,
    pub(crate) on_platform: bool,
    /// In degrees, counter-clockwise on the stage.
    pub(crate) tilt: f32,
    /// How many pixels below its position the figure is posed, to meet a slope.
    pub(crate) sink: f32,
}

impl Footing {
    fn stand(&mut self, memory: &mut [Word], floor: Option<Bump>) {
        ON_GROUND.set(memory, floor.is_some());
        self.route = floor.and_then(|floor| floor.mount.route);
        self.on_platform = floor.is_some_and(|floor| floor.surface == Surface::Platform);
    }

    /// For an entity that has been put somewhere: it stands on any floor just under its feet.
    pub(crate) fn find(ground: Ground, memory: &mut [Word]) -> Footing {
        let (mut body, mut footing) = (Body::new(ground, memory), Footing::default());
        footing.stand(memory, COLLIDES.get(memory).then(|| body.find_floor(FOOTING)).flatten());
        POSITION.set(memory, body.position);
        footing
    }
}

/// Moves a newborn from its spawner's side to its own place, so that it is never born beyond a wall.
pub(crate) fn place_newborn(ground: Ground, memory: &mut [Word], offset: Vec2) {
    let mut body = Body::new(ground, memory);
    if COLLIDES.get(memory) {
        // Up or down first, so that the floor in front of the spawner is not in the way.
        for way in [offset.with_x(0.0), offset.with_y(0.0)] {
            body.slide(way, |part| part.surface == Surface::Solid, |_| true);
        }
    } else {
        body.position += offset;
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
            shoves: Vec::with_capacity(setup.shares.len()),
            claims: Vec::with_capacity(room),
            children: Vec::with_capacity(room),
            news: Vec::with_capacity(room),
        }
    }

    pub(crate) fn run(&mut self, tick: &mut Tick) {
        pushing::find_shoves(tick, &mut self.bodies, &mut self.shoves);
        let slots = 0..tick.world.entities.len();
        for slot in slots.clone() {
            let entity = &tick.world.entities[slot];
            if entity.present
                && entity.held_by == Handle::NONE
                && !joints::is_carried(tick.world, slot)
            {
                let start = POSITION.get(tick.fields(slot));
                self.move_entity(tick, slot);
                tick.world.entities[slot].moved = POSITION.get(tick.fields(slot)) - start;
            }
        }
        ledges::catch(tick, &mut self.claims, |slot| {
            self.news.retain(|news| news.0 != slot);
            self.news.push((slot, Hook::Ledge, Details::default()));
        });
        slots.for_each(|slot| carry_held(tick, slot));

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
        let (setup, player) = (tick.setup, tick.setup.shares[slot].player);
        let stick = tick.world.players[player].controller.input.stick();
        let stick = (setup.seats[player].fighter == slot).then_some(stick);
        let (ground, entity, memory) = tick.mover(slot);

        if let Some(index) = entity.ledge {
            let ledge = &setup.config.stage.ledges[usize::from(index)];
            if ground.stands(ledge.mount) && (entity.frozen || GRABS_LEDGE.get(memory)) {
                return ledges::hang(ground, ledge, memory);
            }
            (entity.ledge, entity.footing.route) = (None, ledge.mount.route);
        }

        let mut body = Body::new(ground, memory);
        if COLLIDES.get(memory) {
            if ground.has_routes() {
                body.ride(entity.footing.route);
            }
            body.free();
        }
        if entity.frozen {
            return POSITION.set(memory, body.position);
        }

        let (rules, was_grounded) = (&setup.config.rules, ON_GROUND.get(memory));
        if let Some(top) = setup.clamps_on(slot).and_then(|clamps| clamps.top_speed) {
            let velocity = VELOCITY.get(memory);
            VELOCITY.set(memory, velocity.with_x(velocity.x.min(top).max(-top)));
        }
        let mut travel = Travel::new(body, memory);
        travel.go(memory, self.shoves[slot].distance(), stick, rules);
        travel.store(memory, &mut entity.footing, rules);

        let mut report = |hook, bump: Option<Bump>| {
            let normal = bump.map_or(Vec2::ZERO, |bump| bump.normal());
            let details = Details { normal, speed: travel.speed, ..Details::default() };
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

/// Takes whoever this slot holds to its grip. The way there starts at the holder, so that nobody is
/// held inside a wall or beyond one.
fn carry_held(tick: &mut Tick, holder: usize) {
    let Some(victim) = tick.world.entities[holder].holding.find(&tick.world.slots) else { return };
    let (view, own) = (EntityView::new(tick.setup, tick.world, holder), tick.fields(holder));
    let grip = view.point(&view.pose(), GRIP_BONE.get(own), GRIP_OFFSET.get(own));
    let from = view.position();

    let (ground, entity, memory) = tick.mover(victim);
    let mut body = Body::new(ground, memory);
    let start = std::mem::replace(&mut body.position, from);
    body.free();
    body.slide(limit(grip - body.bounds().centre()), |_| true, |_| true);
    POSITION.set(memory, body.position);
    entity.footing = Footing::find(ground, memory);
    entity.moved = body.position - start;
}

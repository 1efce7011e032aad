//! Phase 3: bodies fall, fly and meet the stage.

use glam::{Vec2, vec2};

use crate::builtins::Hook;
use crate::builtins::fields::*;
use crate::bytecode::Word;
use crate::collision::Shape;
use crate::script::Machine;
use crate::simulation::Tick;
use crate::{Platform, Rect, Stage};

/// Pixels a tick. It bounds the number of strides, and is above the fastest launch.
const TOP_SPEED: f32 = 256.0;
/// A body moves at most this many pixels between tests, so that it cannot jump a solid.
const STRIDE: f32 = 4.0;
/// Feet this near to a floor stand on it.
const FOOTING: f32 = 0.25;
/// How far `drop_through` lowers a body: clear of its footing.
pub(crate) const DROP: f32 = 2.0 * FOOTING;
/// A surface is a floor if its normal points this much upward: about 45 degrees.
const FLOOR: f32 = 0.7;

/// The stage's solids, ready for testing.
#[derive(Debug)]
pub(crate) struct Terrain {
    solids: Vec<(Rect, Shape)>,
}

pub(crate) fn move_entities(tick: &mut Tick) {
    tick.phase(|tick| tick.each_awake(|_| true, move_entity));
}

fn move_entity(machine: &mut Machine) {
    let (setup, memory) = (machine.setup, &mut *machine.memory);
    let (stage, rules) = (&setup.config.stage, &setup.config.rules);
    let was_grounded = ON_GROUND.get(memory);

    let mut velocity = mirror(memory, VELOCITY.get(memory));
    let terminal = -FALL_SPEED.get(memory);
    if !was_grounded && velocity.y > terminal {
        velocity.y = (velocity.y - GRAVITY.get(memory)).max(terminal);
    }
    let mut body = Body {
        position: POSITION.get(memory),
        size: size(memory),
        velocity: limit(velocity),
        launch: machine.entity.launch,
        walled: false,
    };
    if COLLIDES.get(memory) {
        setup.terrain.carry(stage, &mut body);
    } else {
        body.position += body.motion();
    }

    let rising = body.motion().y > 0.0;
    machine.entity.launch = body.launch.move_towards(Vec2::ZERO, rules.launch_decay);
    POSITION.set(memory, body.position);
    ON_GROUND.set(memory, false);
    let grounded = !rising && setup.terrain.find_footing(stage, memory);
    if grounded {
        (body.velocity.y, machine.entity.launch.y) = (0.0, 0.0);
    }
    // Adding 0 turns -0 into 0.
    VELOCITY.set(memory, mirror(memory, body.velocity) + 0.0);

    if grounded != was_grounded {
        machine
            .guard(|machine| machine.hook(if grounded { Hook::Land } else { Hook::LeaveGround }));
    }
    if body.walled {
        machine.guard(|machine| machine.hook(Hook::Wall));
    }
}

fn limit(speed: Vec2) -> Vec2 {
    if speed.is_nan() {
        Vec2::ZERO
    } else {
        speed.clamp(Vec2::splat(-TOP_SPEED), Vec2::splat(TOP_SPEED))
    }
}

fn size(memory: &[Word]) -> Vec2 {
    SIZE.get(memory).max(Vec2::ONE)
}

/// A box that stands on `position`.
fn bounds(position: Vec2, size: Vec2) -> Rect {
    Rect { min: position - vec2(size.x / 2.0, 0.0), max: position + vec2(size.x / 2.0, size.y) }
}

fn spans(platform: &Platform, body: Rect) -> bool {
    platform.left < body.max.x && body.min.x < platform.right
}

/// The height of the platform that an entity stands on.
pub(crate) fn platform_underfoot(stage: &Stage, memory: &[Word]) -> Option<f32> {
    let body = bounds(POSITION.get(memory), size(memory));
    let mut heights = stage.platforms.iter().filter(|p| spans(p, body)).map(|p| p.height);
    heights.find(|height| (body.min.y - height).abs() <= FOOTING)
}

/// An entity in mid-move. Its speeds are in the stage's directions.
struct Body {
    position: Vec2,
    size: Vec2,
    velocity: Vec2,
    launch: Vec2,
    walled: bool,
}

impl Body {
    fn motion(&self) -> Vec2 {
        limit(self.velocity + self.launch)
    }

    /// Takes away the speed that goes into a surface, unless the body is moving out of it.
    fn stop_against(&mut self, normal: Vec2) {
        if self.motion().dot(normal) >= 0.0 {
            return;
        }
        if normal.y >= FLOOR {
            (self.velocity.y, self.launch.y) = (0.0, 0.0);
        } else {
            self.velocity -= normal * self.velocity.dot(normal).min(0.0);
            self.launch -= normal * self.launch.dot(normal).min(0.0);
            self.walled = true;
        }
    }
}

impl Terrain {
    pub(crate) fn new(stage: &Stage) -> Terrain {
        let shapes = stage.solids.iter().map(|corners| Shape::new(corners, 0.0));
        Terrain { solids: shapes.map(|shape| (shape.bounds(), shape)).collect() }
    }

    fn solids_near(&self, body: Rect) -> impl Iterator<Item = &Shape> {
        let near = move |r: &Rect| r.min.cmple(body.max).all() && body.min.cmple(r.max).all();
        self.solids.iter().filter(move |solid| near(&solid.0)).map(|solid| &solid.1)
    }

    /// Moves a body through one tick, in strides.
    fn carry(&self, stage: &Stage, body: &mut Body) {
        let strides = (body.motion().length() / STRIDE).ceil().max(1.0);
        for _ in 0..strides as u32 {
            let feet = body.position.y;
            body.position += body.motion() / strides;
            for platform in &stage.platforms {
                let crossed =
                    feet >= platform.height - FOOTING && body.position.y < platform.height;
                let falling = body.position.y < feet;
                if crossed && falling && spans(platform, bounds(body.position, body.size)) {
                    body.position.y = platform.height;
                    body.stop_against(Vec2::Y);
                }
            }
            for solid in self.solids_near(bounds(body.position, body.size)) {
                let shape = Shape::rect(bounds(body.position, body.size));
                if let Some(contact) = shape.contact(solid) {
                    body.position += contact.normal * contact.depth;
                    body.stop_against(contact.normal);
                }
            }
        }
    }

    /// Stands an entity on the floor that is just under its feet, if there is one.
    pub(crate) fn find_footing(&self, stage: &Stage, memory: &mut [Word]) -> bool {
        let feet = POSITION.get(memory);
        let lowered = bounds(feet - Vec2::Y * FOOTING, size(memory));
        let contacts = self.solids_near(lowered).filter_map(|s| Shape::rect(lowered).contact(s));
        let floors =
            contacts.filter(|c| c.normal.y >= FLOOR).map(|c| lowered.min.y + c.depth / c.normal.y);
        let floor = floors
            .chain(platform_underfoot(stage, memory))
            .reduce(f32::max)
            .filter(|_| COLLIDES.get(memory));
        if let Some(height) = floor {
            POSITION.set(memory, feet.with_y(height));
        }
        ON_GROUND.set(memory, floor.is_some());
        floor.is_some()
    }
}

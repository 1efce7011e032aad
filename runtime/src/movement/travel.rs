//! One entity's own movement in one tick.

use glam::{Vec2, vec2};

use super::body::{Body, Bump};
use super::walking::FOOTING;
use super::{GroundContact, limit};
use crate::builtins::fields::*;
use crate::bytecode::Word;
use crate::{MatchConfig, Rules};

/// The stick must be pushed this far toward a gap for a nudge into it.
const TOWARD: f32 = 0.5;
/// How fast a figure leans to a slope, in degrees a tick, and leaves it, in pixels a tick.
const LEAN: f32 = 6.0;
const RISE: f32 = 1.5;

/// An entity in mid-move. Its speeds are in the stage's directions.
pub(super) struct Travel<'a> {
    pub(super) body: Body<'a>,
    velocity: Vec2,
    launch: Vec2,
    /// Its whole speed before it met anything.
    pub(super) speed: Vec2,
    pub(super) floor: Option<Bump>,
    pub(super) wall: Option<Bump>,
}

impl<'a> Travel<'a> {
    pub(super) fn new(body: Body<'a>, memory: &[Word]) -> Travel<'a> {
        let mut velocity = flip_by_facing(memory, VELOCITY.get(memory));
        let terminal = -FALL_SPEED.get(memory);
        if !ON_GROUND.get(memory) && velocity.y > terminal {
            let gravity = GRAVITY.get(memory) * GRAVITY_SCALE.get(memory);
            velocity.y = (velocity.y - gravity).max(terminal);
        }
        let (velocity, launch) =
            (limit(velocity), limit(flip_by_facing(memory, LAUNCH.get(memory))));
        Travel { body, velocity, launch, speed: limit(velocity + launch), floor: None, wall: None }
    }

    /// `shove` is from other bodies. `stick` is that of the player, for a fighter who gets nudges.
    pub(super) fn go(
        &mut self,
        memory: &[Word],
        shove: f32,
        stick: Option<Vec2>,
        config: &MatchConfig,
    ) {
        let mut motion = self.speed + vec2(shove, 0.0);
        if !COLLIDES.get(memory) {
            return self.body.position += motion;
        }
        if ON_GROUND.get(memory) && motion.y <= 0.0 {
            let walk = self.body.walk(motion.x, STOPS_AT_EDGES.get(memory));
            (self.floor, self.wall, motion.x) = (walk.floor, walk.wall, walk.left);
            if walk.wall.is_some() || walk.stopped_at_edge {
                (self.velocity.x, self.launch.x) = (0.0, 0.0);
            }
        }
        if self.floor.is_none() {
            let nudges = config.rules.nudge > 0 && self.launch == Vec2::ZERO;
            self.fly(motion, stick.filter(|_| nudges), config, FACING.get(memory));
        }
        if self.floor.is_some() {
            (self.velocity.y, self.launch.y) = (0.0, 0.0);
        }
    }

    fn fly(&mut self, mut motion: Vec2, stick: Option<Vec2>, config: &MatchConfig, facing: f32) {
        let (height, rising) = (self.body.position.y, motion.y > 0.0);
        if rising && stick.is_some() {
            motion = self.body.round_corner(motion, config.rules.nudge, facing);
        }
        let meet = |bump: &Bump| {
            if !bump.is_floor() {
                let normal = bump.normal();
                self.velocity -= normal * self.velocity.dot(normal).min(0.0);
                self.launch -= normal * self.launch.dot(normal).min(0.0);
                self.wall = self.wall.or(Some(*bump));
            } else if !rising {
                self.floor = Some(*bump);
            }
            self.floor.is_none()
        };
        self.body.slide(motion, |_| true, meet);
        if !rising && self.floor.is_none() {
            let side = stick.filter(|stick| stick.x.abs() >= TOWARD).map(|stick| stick.x.signum());
            let floor = self.body.find_floor(FOOTING);
            self.floor = floor.or_else(|| self.body.slip_into_gap(height, side?, config.revision));
        }
    }

    pub(super) fn store(&self, memory: &mut [Word], footing: &mut GroundContact, rules: &Rules) {
        POSITION.set(memory, self.body.position);
        // Adding 0 turns -0 into 0.
        VELOCITY.set(memory, flip_by_facing(memory, self.velocity) + 0.0);
        let launch = self.launch.move_towards(Vec2::ZERO, rules.launch_decay);
        LAUNCH.set(memory, flip_by_facing(memory, launch) + 0.0);
        footing.stand(memory, self.floor);

        let most = MAX_TILT.get(memory).clamp(0.0, 90.0);
        let standing = self.floor.is_some() && most > 0.0;
        let under = standing.then(|| self.body.floor_under_middle()).flatten();
        let (slope, sink) = under.unwrap_or((0.0, (footing.sink - RISE).max(0.0)));
        footing.tilt += (slope.max(-most).min(most) - footing.tilt).clamp(-LEAN, LEAN);
        footing.sink = sink;
    }
}

//! One entity's own movement in one tick: gravity, velocity and launch, on the ground or in the air.
//!
//! *Launch* is the velocity from knockback, which decays by itself. A *nudge* is the small
//! correction that helps a player round a corner or into a gap. The *figure* is the posed rig,
//! which can lean and sink while the collision box stays upright.

use glam::{Vec2, vec2};

use super::body::{Body, Obstacles, SlideResponse, SurfaceHit};
use super::walking::{EdgePolicy, FLOOR_SNAP_DISTANCE, Slope};
use super::{GroundContact, clamp_speed};
use crate::builtins::fields::{
    COLLIDES, FACING, FALL_SPEED, GRAVITY, GRAVITY_SCALE, LAUNCH, LEAN, MAX_TILT, ON_GROUND,
    POSITION, STOPS_AT_EDGES, VELOCITY, flip_by_facing,
};
use crate::bytecode::Word;
use crate::terrain::TerrainView;
use crate::{MatchConfig, Rules};

/// The stick must be pushed this far toward a gap for a nudge into it.
const MIN_STICK_FOR_GAP: f32 = 0.5;
/// How fast a figure's tilt changes, in degrees a tick.
const TILT_SPEED: f32 = 6.0;
/// How fast a figure that has sunk to meet a slope comes back up, in pixels a tick.
const SINK_RECOVERY_SPEED: f32 = 1.5;

/// An entity in the middle of its move. The velocities are to the right and up, whatever its facing.
pub(super) struct MovingBody<'a> {
    pub(super) body: Body<'a>,
    velocity: Vec2,
    launch: Vec2,
    /// The sum of the velocity and the launch, before any collision.
    pub(super) incoming_velocity: Vec2,
    /// The floor that the body ends its move on.
    pub(super) floor: Option<SurfaceHit>,
    /// The first wall or ceiling that the body hit.
    pub(super) wall: Option<SurfaceHit>,
}

impl<'a> MovingBody<'a> {
    /// Reads an entity's state from its memory, and applies gravity.
    pub(super) fn new(terrain: TerrainView<'a>, memory: &[Word]) -> MovingBody<'a> {
        let mut velocity = flip_by_facing(memory, VELOCITY.get(memory));
        let terminal_velocity = -FALL_SPEED.get(memory);
        if !ON_GROUND.get(memory) && velocity.y > terminal_velocity {
            let gravity = GRAVITY.get(memory) * GRAVITY_SCALE.get(memory);
            velocity.y = (velocity.y - gravity).max(terminal_velocity);
        }
        let velocity = clamp_speed(velocity);
        let launch = clamp_speed(flip_by_facing(memory, LAUNCH.get(memory)));
        MovingBody {
            body: Body::new(terrain, memory),
            velocity,
            launch,
            incoming_velocity: clamp_speed(velocity + launch),
            floor: None,
            wall: None,
        }
    }

    /// Moves the body for one tick. `push` is how far other bodies push it to the right. Only a
    /// player's fighter has a `stick`, and only a body with a stick is nudged.
    pub(super) fn advance(
        &mut self,
        memory: &[Word],
        push: f32,
        stick: Option<Vec2>,
        config: &MatchConfig,
    ) {
        let mut motion = self.incoming_velocity + vec2(push, 0.0);
        if !COLLIDES.get(memory) {
            self.body.position += motion;
            return;
        }
        if ON_GROUND.get(memory) && motion.y <= 0.0 {
            let at_edges =
                if STOPS_AT_EDGES.get(memory) { EdgePolicy::Stop } else { EdgePolicy::WalkOff };
            motion.x = self.move_on_ground(motion.x, at_edges);
        }
        if self.floor.is_none() {
            // Nudges are an assist that the rules can turn off, and a launched body gets none.
            let allows_nudges = config.rules.nudge > 0 && self.launch == Vec2::ZERO;
            let nudge_stick = if allows_nudges { stick } else { None };
            self.move_in_air(motion, nudge_stick, config, FACING.get(memory));
        }
        if self.floor.is_some() {
            self.velocity.y = 0.0;
            self.launch.y = 0.0;
        }
    }

    /// Walks along the floor. Returns the distance that is left to go if the floor runs out.
    fn move_on_ground(&mut self, distance: f32, at_edges: EdgePolicy) -> f32 {
        let walk = self.body.walk(distance, at_edges);
        self.floor = walk.floor;
        self.wall = walk.wall;
        if walk.wall.is_some() || walk.stopped_at_edge {
            self.velocity.x = 0.0;
            self.launch.x = 0.0;
        }
        walk.remaining_distance
    }

    /// Slides through the air until the body lands. With no `nudge_stick`, there are no nudges.
    fn move_in_air(
        &mut self,
        mut motion: Vec2,
        nudge_stick: Option<Vec2>,
        config: &MatchConfig,
        facing: f32,
    ) {
        let start_height = self.body.position.y;
        let is_rising = motion.y > 0.0;
        if is_rising && nudge_stick.is_some() {
            motion = self.body.nudge_round_corner(motion, config.rules.nudge, facing);
        }
        self.body.slide_with(motion, Obstacles::All, |hit| {
            if !hit.is_floor() {
                self.velocity = clip_velocity(self.velocity, hit.normal());
                self.launch = clip_velocity(self.launch, hit.normal());
                self.wall.get_or_insert(*hit);
            } else if !is_rising {
                self.floor = Some(*hit);
                return SlideResponse::Stop;
            }
            SlideResponse::Continue
        });
        if is_rising || self.floor.is_some() {
            return;
        }

        self.floor = self.body.snap_to_floor(FLOOR_SNAP_DISTANCE);
        if self.floor.is_none()
            && let Some(stick) = nudge_stick
            && stick.x.abs() >= MIN_STICK_FOR_GAP
        {
            self.floor = self.body.slip_into_gap(start_height, stick.x.signum(), config.revision);
        }
    }

    /// Decays the launch, and writes the result of the move to the entity.
    pub(super) fn write_back(
        &self,
        memory: &mut [Word],
        contact: &mut GroundContact,
        rules: &Rules,
    ) {
        let launch = self.launch.move_towards(Vec2::ZERO, rules.launch_decay);
        POSITION.set(memory, self.body.position);
        // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
        VELOCITY.set(memory, flip_by_facing(memory, self.velocity) + 0.0);
        LAUNCH.set(memory, flip_by_facing(memory, launch) + 0.0);
        contact.set_floor(memory, self.floor);
        self.fit_figure_to_slope(contact, MAX_TILT.get(memory).clamp(0.0, 90.0));
        let target_lean = LEAN.get(memory).clamp(-90.0, 90.0);
        contact.lean += (target_lean - contact.lean).clamp(-TILT_SPEED, TILT_SPEED);
    }

    /// Tilts and lowers the figure to meet a slope, or eases it back upright if there is none.
    fn fit_figure_to_slope(&self, contact: &mut GroundContact, max_tilt: f32) {
        let can_tilt = self.floor.is_some() && max_tilt > 0.0;
        let slope = if can_tilt { self.body.slope_under_centre() } else { None };
        let Slope { degrees, depth } = slope.unwrap_or(Slope {
            degrees: 0.0,
            depth: (contact.sink - SINK_RECOVERY_SPEED).max(0.0),
        });
        let target_tilt = degrees.max(-max_tilt).min(max_tilt);
        contact.tilt += (target_tilt - contact.tilt).clamp(-TILT_SPEED, TILT_SPEED);
        contact.sink = depth;
    }
}

/// Removes the part of a velocity that leads into a surface.
fn clip_velocity(velocity: Vec2, normal: Vec2) -> Vec2 {
    velocity - normal * velocity.dot(normal).min(0.0)
}

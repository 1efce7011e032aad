//! Making sure that a launched fighter flies.
//!
//! A script has many ways to stay put: clearing `launch`, pushing against it, teleporting, pausing
//! itself, or standing behind a wall of its own. So this checks only how far along the launch the
//! fighter gets. One that falls far behind the worst that DI and gravity can do has escaped, which
//! costs [resistance](super::resistance). If it cannot pay, the engine moves it for the rest of its hitstun.

use glam::Vec2;

use super::clamps::MAX_HITLAG_TICKS;
use super::{Culprit, Limit, report, resistance};
use crate::builtins::fields::{LAUNCH, ON_GROUND, flip_by_facing};
use crate::combat::{Hit, grabs};
use crate::simulation::Tick;
use crate::stage::Mount;
use crate::world::Pause;
use crate::{Handle, movement};

/// The cosine and the sine of 20 degrees, which is a little more than standard DI turns a launch.
const DI_COSINE: f32 = 0.94;
const DI_SINE: f32 = 0.342;
/// The pixels by which a fighter may fall behind, for SDI and jostling. The hitbox's `sdi` scales this.
const SLACK: f32 = 70.0;

/// How a body falls, in pixels a tick.
struct Gravity {
    acceleration: f32,
    top_speed: f32,
}

/// The fastest fall that does not count against a launch, which is about twice the standard one.
const HEAVIEST: Gravity = Gravity { acceleration: 0.8, top_speed: 12.0 };
/// The fall of a fighter whom the engine moves.
const FORCED: Gravity = Gravity { acceleration: 0.36, top_speed: 6.6 };

impl Gravity {
    fn speed_after(&self, ticks: u16) -> f32 {
        (self.acceleration * f32::from(ticks)).min(self.top_speed)
    }
}

/// The latest launch that a rival has given to a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Flight {
    /// The launch's direction on the stage, with length 1.
    direction: Vec2,
    /// What is left of the launch's speed, in pixels a tick.
    pub(super) speed: f32,
    hitlag_left: u16,
    /// The ticks for which the fighter must still follow the launch, which is at most its hitstun.
    ticks_left: u16,
    ticks_flown: u16,
    /// How many pixels the fighter is behind, along `direction`, and how many it may be.
    shortfall: f32,
    slack: f32,
    is_forced: bool,
    has_left_ground: bool,
}

impl Flight {
    /// Whether a fighter who follows the launch could be on the ground now, by landing or because DI has
    /// kept it there.
    fn could_be_grounded(&self) -> bool {
        let lowest_rise = self.direction.y * DI_COSINE - self.direction.x.abs() * DI_SINE;
        let fall = if self.has_left_ground { HEAVIEST.speed_after(self.ticks_flown) } else { 0.0 };
        self.speed * lowest_rise <= fall.max(HEAVIEST.acceleration)
    }

    /// Returns the least progress that a fighter who follows the launch makes on this tick.
    fn least_progress(&self) -> f32 {
        self.speed * DI_COSINE - HEAVIEST.speed_after(self.ticks_flown) * self.direction.y.max(0.0)
    }
}

fn flight_of<'t>(tick: &'t mut Tick, player: usize) -> &'t mut Flight {
    &mut tick.world.optional.fair_play.fighters[player].flight
}

/// Starts a flight for a rival's hit that has been applied, if that hit's launch is the one that counted.
pub(super) fn note_hit(tick: &mut Tick, player: usize, hit: &Hit) {
    let victim = tick.view(hit.victim_slot);
    let hitlag_left = victim.entity().hitlag.min(MAX_HITLAG_TICKS as u16);
    let velocity = hit.details.velocity;
    let is_launch = hit.details.hitstun > 0 && victim.launch() == velocity;
    let fighter = &mut tick.world.optional.fair_play.fighters[player];
    // A fighter who has been hit was within reach, and needs time to get back.
    fighter.air_time.give_back(f32::MAX);
    if is_launch {
        fighter.flight = Flight {
            direction: velocity.normalize_or_zero(),
            speed: velocity.length(),
            ticks_left: hit.details.hitstun.min(u16::MAX.into()) as u16,
            slack: SLACK * hit.attack.hitbox.multipliers.sdi.get().max(1.0),
            ..Flight::default()
        };
    }
    fighter.flight.hitlag_left = hitlag_left;
}

/// Ends a flight that a rival's wind has changed. The wind's speed is not the fighter's own doing.
pub(super) fn note_wind(tick: &mut Tick, player: usize, wind: Vec2) {
    let flight = flight_of(tick, player);
    flight.ticks_left = 0;
    flight.speed = flight.speed.max(wind.length());
}

/// Ends the flight of a fighter who has hit a wall or a ceiling, unless that is its own entity.
pub(crate) fn note_wall(tick: &mut Tick, slot: usize, wall: Mount) {
    if tick.setup.outcome_limits.is_none() {
        return;
    }
    let Some(player) = tick.setup.player_of_fighter(slot) else { return };
    // The routes of solid entities follow the stage's, by slot.
    let stage_routes = tick.setup.config.stage.routes.len();
    let wall_slot = wall.route.and_then(|route| usize::from(route).checked_sub(stage_routes));
    if wall_slot.is_none_or(|wall_slot| tick.setup.player_of_slot(wall_slot) != player) {
        flight_of(tick, player).ticks_left = 0;
    }
}

/// Checks a fighter's move since `start`. `is_movement_phase` is false for what hooks do after that
/// phase. Returns whether the engine has made the move itself.
pub(super) fn check(tick: &mut Tick, player: usize, start: Vec2, is_movement_phase: bool) -> bool {
    let slot = tick.setup.participants[player].fighter_slot;
    let is_frozen = tick.world.entities[slot].pause == Some(Pause::Freeze);
    let is_slowed = tick.world.entities[slot].pause == Some(Pause::SlowMotion);
    let has_status = tick.world.optional.fair_play.is_under_status(player);
    let moved = tick.view(slot).position() - start;
    let is_grounded = ON_GROUND.get(tick.memory(slot));

    let mut flight = *flight_of(tick, player);
    let mut flies = is_movement_phase && !is_frozen;
    if flies && flight.hitlag_left > 0 {
        flight.hitlag_left -= 1;
        flies = false;
    }
    if flies {
        flight.ticks_flown = flight.ticks_flown.saturating_add(1);
    }
    flight.has_left_ground |= !is_grounded;
    // A rival's status may slow the fighter, and a landing may be a tech.
    let has_landed = flies && !is_slowed && is_grounded && flight.could_be_grounded();
    if has_status || (has_landed && !flight.is_forced) {
        flight.ticks_left = 0;
    }

    if flight.ticks_left > 0 && !flight.is_forced {
        let expected = if flies { flight.least_progress() } else { 0.0 };
        flight.shortfall = (flight.shortfall + expected - moved.dot(flight.direction)).max(0.0);
        if flight.shortfall > flight.slack {
            flight.is_forced = !resistance::allows_escape(tick, player);
            if !flight.is_forced {
                flight.ticks_left = 0;
            }
        }
    }
    let is_forced = flight.ticks_left > 0 && flight.is_forced;
    if is_forced {
        force(tick, slot, &mut flight, start, flies);
    }
    // Slow motion draws a launch out, so its speed stays free for longer.
    if flies && (is_forced || !has_status) {
        flight.speed = (flight.speed - tick.setup.config.rules.launch_decay).max(0.0);
        flight.ticks_left = flight.ticks_left.saturating_sub(1);
    }
    *flight_of(tick, player) = flight;
    is_forced
}

/// Replaces a fighter's move since `start` with that of its launch, and makes up its shortfall.
fn force(tick: &mut Tick, slot: usize, flight: &mut Flight, start: Vec2, flies: bool) {
    let launch = flight.direction * flight.speed;
    let mut motion = Vec2::ZERO;
    if flies {
        let fall = Vec2::NEG_Y * FORCED.speed_after(flight.ticks_flown);
        motion = launch + fall + flight.direction * std::mem::take(&mut flight.shortfall);
    }
    tick.world.entities[slot].ledge = None;
    tick.world.entities[slot].held_by = Handle::NONE;
    grabs::clear_broken_holds(tick.world);
    let has_hit_terrain = movement::redo_move(tick, slot, start, motion);
    if has_hit_terrain {
        flight.ticks_left = 0;
    }
    let memory = tick.memory_mut(slot);
    // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    LAUNCH.set(memory, flip_by_facing(memory, launch) + 0.0);
    report(tick, slot, Limit::Resistance, Culprit::UserOf(resistance::ESCAPE_CAUSES));
}

/// Ends the flight of a fighter whom a rival has grabbed.
pub(super) fn end(tick: &mut Tick, player: usize) {
    *flight_of(tick, player) = Flight::default();
}

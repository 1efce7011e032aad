//! Trials: playing a move against a dummy who is put in its way at one place, on one frame.
//!
//! The *whiff* is the move as it was recorded with nobody to hit. Positions are in pixels with `y`
//! up, and the stage's are measured from the middle of its floor.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{LEDGE_X, Sandbox, TestedHitbox};
use passframe_runtime::{Button, EventKind, Input, Rect};

use crate::harness::{
    ATTACKER, DUMMY, FaultResult, MAX_FRAMES, MoveStart, set_dummy_intangibility, step,
};
use crate::hitboxes::HitboxSample;
use crate::slots::Stance;
use crate::whiff::Whiff;

/// The farthest from the middle that the attacker starts, which is clear of the ledge and of the
/// waiting dummy.
const MAX_START_X: f32 = LEDGE_X - 30.0;
/// The least height of the attacker's feet in an aerial, in pixels.
const MIN_AERIAL_HEIGHT: f32 = 0.5;
/// The height of the attacker's feet in an aerial that needs room to play out, in pixels.
const HIGH_AERIAL_HEIGHT: f32 = 150.0;
/// The dummy's percent in every trial but those that look for a KO.
const FRESH_PERCENT: u32 = 0;

/// Where and when the dummy is put in a move's way. Positions are measured from where the move
/// began.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Placement {
    pub(crate) frame: u32,
    pub(crate) dummy_feet: Vec2,
    /// Where the attacker's feet are on that frame.
    pub(crate) attacker_feet: Vec2,
    /// Whether the dummy is turned round, which matters since its hurtboxes are not symmetrical.
    pub(crate) is_turned: bool,
}

impl Placement {
    /// Puts the dummy at `position` on the stage, facing the way that this placement says.
    pub(crate) fn place_dummy(self, sandbox: &mut Sandbox, position: Vec2) {
        sandbox.set_position(DUMMY, position);
        if self.is_turned {
            let facing = -sandbox.fighter(DUMMY).facing();
            sandbox.set_variable(DUMMY, "facing", &[facing.to_bits()]);
        }
    }

    pub(crate) fn with_x(self, x: f32) -> Placement {
        Placement { dummy_feet: self.dummy_feet.with_x(x), ..self }
    }

    pub(crate) fn translated(self, offset: Vec2) -> Placement {
        Placement { dummy_feet: self.dummy_feet + offset, ..self }
    }

    pub(crate) fn turned(self) -> Placement {
        Placement { is_turned: true, ..self }
    }
}

/// How high an aerial is played. Other moves start at the height that they always do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Altitude {
    /// As low as the placement allows, so that the dummy stands if it can.
    Low,
    High,
}

/// Rounds a number to whole hundredths, so that it can be compared exactly.
pub(crate) fn hundredths(number: f32) -> i32 {
    (number * 100.0).round() as i32
}

/// One hit on the dummy, with its damage and knockback in [`hundredths`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) damage: i32,
    knockback: i32,
}

impl Hit {
    pub(crate) fn new(damage: f32, knockback: f32) -> Hit {
        Hit { damage: hundredths(damage), knockback: hundredths(knockback) }
    }
}

/// What one use of a move did to a dummy at 0 percent.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) damage: f32,
    pub(crate) hits: Vec<Hit>,
    /// The direction of the first launch, in degrees.
    pub(crate) angle: i32,
    /// Each throw that landed, with its frame.
    pub(crate) throws: Vec<(u32, TestedHitbox)>,
}

impl Outcome {
    /// Adds what the last tick did to the dummy.
    pub(crate) fn record_tick(&mut self, sandbox: &Sandbox) {
        let dummy = sandbox.fighter(DUMMY);
        if self.hits.is_empty() && dummy.launch() != Vec2::ZERO {
            self.angle = dummy.launch().to_angle().to_degrees().round() as i32;
        }
        for event in sandbox.state.events.iter().filter(|event| event.entity == dummy.handle()) {
            if let EventKind::Hit { damage, knockback, .. } = event.kind {
                self.hits.push(Hit::new(damage, knockback));
            }
        }
        self.damage = self.damage.max(hundredths(dummy.percent()) as f32 / 100.0);
    }
}

/// A hit that the dummy's shield took.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShieldHit {
    /// The damage in [`hundredths`].
    pub(crate) damage: i32,
    pub(crate) frame: u32,
}

/// The move that is being measured, from which placements and trials are made.
#[derive(Clone, Copy)]
pub(crate) struct MoveUnderTest<'a> {
    pub(crate) start: &'a MoveStart,
    pub(crate) whiff: &'a Whiff,
    /// The dummy's box, measured from its feet.
    pub(crate) dummy_bounds: Rect,
}

impl<'a> MoveUnderTest<'a> {
    pub(crate) fn new(
        sandbox: &mut Sandbox,
        start: &'a MoveStart,
        whiff: &'a Whiff,
    ) -> MoveUnderTest<'a> {
        sandbox.state.clone_from(&start.state);
        let dummy = sandbox.fighter(DUMMY);
        let dummy_bounds = dummy.bounds().translated(-dummy.position());
        MoveUnderTest { start, whiff, dummy_bounds }
    }

    /// Returns the floor's height, measured from where the move began. An aerial is taken to start
    /// as low as it can while still in the air at `attacker_feet`.
    pub(crate) fn floor_y(self, attacker_feet: Vec2) -> f32 {
        match self.start.stance {
            Stance::Airborne => -lowest_aerial_start(attacker_feet),
            _ => -self.whiff.origin.y,
        }
    }

    /// Returns the placement that stands the dummy on the floor under a hitbox.
    pub(crate) fn place_under(self, hitbox: &HitboxSample) -> Placement {
        let dummy_feet = hitbox.centre.with_y(self.floor_y(hitbox.attacker_feet));
        Placement { dummy_feet, ..self.place_on(hitbox) }
    }

    /// Returns the placement that centres the dummy on a hitbox.
    pub(crate) fn place_on(self, hitbox: &HitboxSample) -> Placement {
        Placement {
            frame: hitbox.frame,
            dummy_feet: hitbox.centre - Vec2::Y * self.dummy_bounds.centre().y,
            attacker_feet: hitbox.attacker_feet,
            is_turned: false,
        }
    }

    /// Returns the distances from [`Self::place_on`], along any line, at which a dummy could touch
    /// a hitbox.
    pub(crate) fn range_around(self, hitbox: &HitboxSample) -> RangeInclusive<f32> {
        let reach = hitbox.radius + self.dummy_bounds.size().y;
        -reach..=reach
    }

    /// Returns every `x` at which a dummy on the stage could touch one of the move's hitboxes.
    pub(crate) fn x_range(self) -> RangeInclusive<f32> {
        let area =
            self.whiff.hitboxes.bounds.unwrap_or_default().expanded(self.dummy_bounds.size().y);
        // This is the distance from the farthest start to the opposite ledge.
        let limit = MAX_START_X + LEDGE_X;
        area.min.x.clamp(-limit, limit)..=area.max.x.clamp(-limit, limit)
    }

    /// Makes the trial of a move that starts with the dummy already held.
    pub(crate) fn held_trial(self) -> Trial {
        Trial { start: self.start.clone(), entry: None, last_frame: self.last_frame() }
    }

    /// Makes a trial in which the attacker starts where it must for the placement to fall in the
    /// middle of the stage, or as near to that as it can.
    pub(crate) fn trial(
        self,
        sandbox: &mut Sandbox,
        placement: Placement,
        altitude: Altitude,
    ) -> Trial {
        let Placement { dummy_feet, attacker_feet, .. } = placement;
        let x = (-dummy_feet.x).clamp(-MAX_START_X, MAX_START_X);
        let origin = match (self.start.stance, altitude) {
            (Stance::Hanging, _) => self.whiff.origin,
            (Stance::Airborne, Altitude::Low) => {
                vec2(x, lowest_aerial_start(attacker_feet).max(-dummy_feet.y))
            }
            (Stance::Airborne, Altitude::High) => vec2(x, HIGH_AERIAL_HEIGHT - attacker_feet.y),
            _ => vec2(x, self.whiff.origin.y),
        };
        sandbox.state.clone_from(&self.start.state);
        sandbox.set_position(ATTACKER, origin);
        // A move may depend on how near the attacker is to something that it has planted.
        sandbox.translate_spawned_entities(ATTACKER, Vec2::X * (origin.x - self.whiff.origin.x));
        if self.start.is_dummy_near {
            let position = sandbox.fighter(DUMMY).position() + origin - self.whiff.origin;
            sandbox.set_position(DUMMY, position);
        }
        // The dummy cannot be hit before the frame on which it is placed.
        set_dummy_intangibility(sandbox, placement.frame);

        let position = origin + dummy_feet;
        Trial {
            start: self.start.remainder(sandbox, 1),
            entry: Some(DummyEntry { placement, position: position.with_y(position.y.max(0.0)) }),
            last_frame: self.last_frame(),
        }
    }

    /// Returns the frame by which the move is over, and its projectiles are too.
    fn last_frame(self) -> u32 {
        self.whiff.total.max(self.whiff.hitboxes.last_active_frame()).unwrap_or(MAX_FRAMES)
    }
}

/// Returns the least height at which an aerial can start, and still be in the air once the
/// attacker's feet have moved by `displacement`.
fn lowest_aerial_start(displacement: Vec2) -> f32 {
    (MIN_AERIAL_HEIGHT - displacement.y).max(MIN_AERIAL_HEIGHT)
}

/// A placement, and the position on the stage that it comes to.
#[derive(Clone, Copy)]
struct DummyEntry {
    placement: Placement,
    position: Vec2,
}

/// A move and a dummy, set up to be played any number of times.
pub(crate) struct Trial {
    start: MoveStart,
    /// How the dummy is put in the move's way, or `None` if it is held already.
    entry: Option<DummyEntry>,
    /// The frame by which the move is over.
    last_frame: u32,
}

impl Trial {
    /// Whether the dummy starts on the floor.
    pub(crate) fn is_grounded(&self) -> bool {
        self.entry.is_none_or(|entry| entry.position.y == 0.0)
    }

    /// Makes the dummy hold its shield up throughout.
    pub(crate) fn shielded(mut self) -> Trial {
        self.start.dummy_input = Input::holding([Button::Shield]);
        self
    }

    /// Plays the trial on a dummy at `percent`, until `after_frame` returns false.
    fn play(
        &self,
        sandbox: &mut Sandbox,
        percent: u32,
        after_frame: impl FnMut(&mut Sandbox, u32) -> bool,
    ) -> FaultResult {
        let before_frame = |sandbox: &mut Sandbox, frame| {
            if frame == 1 {
                sandbox.set_variable(DUMMY, "percent", &[(percent as f32).to_bits()]);
            }
            if let Some(DummyEntry { placement, position }) = self.entry
                && placement.frame == frame
            {
                // A `freeze` stops the dummy's countdown, which then has not run out.
                set_dummy_intangibility(sandbox, 0);
                placement.place_dummy(sandbox, position);
            }
        };
        self.start.play(sandbox, MAX_FRAMES, before_frame, after_frame)
    }

    /// Whether the move, or what it did to the dummy, is still playing out.
    fn is_in_progress(&self, sandbox: &Sandbox, frame: u32) -> bool {
        let dummy = sandbox.fighter(DUMMY);
        let is_being_thrown = dummy.action() == Some("Grabbed")
            && sandbox.fighter(ATTACKER).action() != Some("Holding");
        let is_moving = frame <= self.last_frame || dummy.launch() != Vec2::ZERO || is_being_thrown;
        is_moving && sandbox.state.hit_stats[DUMMY].falls == 0
    }

    /// Plays the trial at 0 percent, to its end or to `frame_limit`.
    pub(crate) fn outcome(&self, sandbox: &mut Sandbox, frame_limit: u32) -> FaultResult<Outcome> {
        let mut outcome = Outcome::default();
        self.play(sandbox, FRESH_PERCENT, |sandbox, frame| {
            outcome.record_tick(sandbox);
            outcome.throws.extend(sandbox.state.throws.iter().map(|&throw| (frame, throw)));
            // Tracking a combo costs five more steps a tick, and only a KO needs it.
            sandbox.state.hit_stats[DUMMY].in_combo = false;
            frame < frame_limit && self.is_in_progress(sandbox, frame)
        })?;
        Ok(outcome)
    }

    fn knocks_out(&self, sandbox: &mut Sandbox, percent: u32) -> FaultResult<bool> {
        // A dummy who could not be placed in the middle is moved there once it is hit, so that
        // every launch is measured from the same `x`.
        let mut is_off_centre = self.entry.is_some_and(|entry| entry.position.x != 0.0);
        self.play(sandbox, percent, |sandbox, frame| {
            if is_off_centre && sandbox.state.hit_stats[DUMMY].hits > 0 {
                sandbox.set_position(DUMMY, sandbox.fighter(DUMMY).position().with_x(0.0));
                is_off_centre = false;
            }
            self.is_in_progress(sandbox, frame)
        })?;
        Ok(sandbox.state.hit_stats[DUMMY].knockouts > 0)
    }

    /// Finds the least percent below `limit` at which the trial knocks out. The binary search
    /// assumes that more percent launches farther.
    pub(crate) fn ko_percent_below(
        &self,
        sandbox: &mut Sandbox,
        limit: u32,
    ) -> FaultResult<Option<u32>> {
        let mut low = 0;
        let mut high = limit;
        // Most trials are no better than the best so far, which this first guess shows at once.
        let mut guess = limit.saturating_sub(1);
        while low < high {
            if self.knocks_out(sandbox, guess)? {
                high = guess;
            } else {
                low = guess + 1;
            }
            guess = low.midpoint(high);
        }
        Ok((high < limit).then_some(high))
    }

    /// Finds the first hit that the dummy's shield takes by `frame_limit`.
    pub(crate) fn first_shield_hit(
        &self,
        sandbox: &mut Sandbox,
        frame_limit: u32,
    ) -> FaultResult<Option<ShieldHit>> {
        let frame_limit = frame_limit.min(self.last_frame + 1);
        let mut hit = None;
        self.play(sandbox, FRESH_PERCENT, |sandbox, frame| {
            hit = shield_damage(sandbox)
                .map(|damage| ShieldHit { damage: hundredths(damage), frame });
            hit.is_none() && frame < frame_limit
        })?;
        Ok(hit)
    }

    /// Counts the ticks by which the attacker can act first, after the last hit that the dummy or its
    /// shield takes. A dummy who is left in a hold gives `None`.
    pub(crate) fn advantage(&self, sandbox: &mut Sandbox) -> FaultResult<Option<i32>> {
        let mut state_after_last_hit = None;
        let mut hits = 0;
        self.play(sandbox, FRESH_PERCENT, |sandbox, frame| {
            let total_hits = sandbox.state.hit_stats[DUMMY].hits;
            if shield_damage(sandbox).is_some() || total_hits > hits {
                let is_held = sandbox.fighter(DUMMY).held_by().is_some();
                state_after_last_hit = (!is_held).then(|| sandbox.state.clone());
            }
            hits = total_hits;
            frame <= self.last_frame || sandbox.fighter(DUMMY).held_by().is_some()
        })?;
        let Some(state) = state_after_last_hit else { return Ok(None) };
        sandbox.state = state;

        let inputs = [Input::default(), self.start.dummy_input];
        let mut attacker_free_at = None;
        let mut dummy_free_at = None;
        for tick in 0..MAX_FRAMES as i32 {
            if attacker_free_at.is_none() && sandbox.can_act(ATTACKER, &inputs) {
                attacker_free_at = Some(tick);
            }
            if dummy_free_at.is_none() && sandbox.can_act(DUMMY, &inputs) {
                dummy_free_at = Some(tick);
            }
            if let (Some(attacker_tick), Some(dummy_tick)) = (attacker_free_at, dummy_free_at) {
                return Ok(Some(dummy_tick - attacker_tick));
            }
            step(sandbox, inputs[ATTACKER], inputs[DUMMY])?;
            if sandbox.state.hit_stats[DUMMY].falls > 0 {
                break;
            }
        }
        Ok(None)
    }
}

/// Returns the damage that a shield took on the last tick, if it took a hit.
fn shield_damage(sandbox: &Sandbox) -> Option<f32> {
    let damages = sandbox.state.events.iter().filter_map(|event| match event.kind {
        EventKind::Shielded { damage, .. } => Some(damage),
        _ => None,
    });
    damages.reduce(|a, b| a + b)
}

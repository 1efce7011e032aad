//! Playing a move against a dummy who steps into its way at one spot.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{LEDGE_X, Sandbox};
use passframe_runtime::{Button, EventKind, Input, Rect};

use crate::slots::{Attempt, Played, Stance, step};
use crate::whiff::{LONGEST, Target, Whiff};

/// The attacker starts no farther from the middle than this, clear of the ledge and the waiting dummy.
const FARTHEST_START: f32 = LEDGE_X - 30.0;
/// The least height of an aerial's feet, in pixels.
const CLEARANCE: f32 = 0.5;
/// The height of an aerial's feet when it needs room to play out.
const HEADROOM: f32 = 150.0;

/// Where and when the dummy steps in. Places are measured from where the move began.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    pub(crate) frame: u32,
    /// The dummy's feet.
    pub(crate) dummy: Vec2,
    /// The attacker's feet on that frame.
    pub(crate) attacker: Vec2,
    /// The dummy has turned round, which matters since its hurtboxes are not symmetrical.
    pub(crate) is_turned: bool,
}

/// How high an aerial is done. Other moves start where they always do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Altitude {
    /// As low as the spot allows, so that the dummy stands if it can.
    Low,
    High,
}

/// One hit on the dummy, in hundredths so that hits can be compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) damage: i32,
    knockback: i32,
}

/// What one use of a move did to a dummy at 0 percent.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) damage: f32,
    pub(crate) hits: Vec<Hit>,
    /// The direction of the first launch, in degrees.
    pub(crate) angle: i32,
}

/// A move that is being measured.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) attempt: &'a Attempt,
    pub(crate) whiff: &'a Whiff,
    /// The dummy's box, from its feet.
    pub(crate) body: Rect,
}

/// A move, started where a spot falls in the middle of the stage, or as near to it as can be.
pub(crate) struct Meeting {
    attempt: Attempt,
    /// The frame on which the dummy steps in, and where on the stage. None if it is held already.
    cue: Option<(Spot, Vec2)>,
    /// The frame by which the move is over.
    end: u32,
}

pub(crate) fn hundredths(number: f32) -> i32 {
    (number * 100.0).round() as i32
}

impl Hit {
    pub(crate) fn new(damage: f32, knockback: f32) -> Hit {
        Hit { damage: hundredths(damage), knockback: hundredths(knockback) }
    }
}

impl Outcome {
    /// Adds what the last tick did to the dummy.
    pub(crate) fn note(&mut self, rehearsal: &Sandbox) {
        let dummy = rehearsal.fighter(1);
        let was_unhurt = self.hits.is_empty();
        for event in rehearsal.state.events.iter().filter(|event| event.entity == dummy.handle()) {
            if let EventKind::Hit { damage, knockback, .. } = event.kind {
                self.hits.push(Hit::new(damage, knockback));
            }
        }
        if was_unhurt && dummy.launch() != Vec2::ZERO {
            self.angle = dummy.launch().to_angle().to_degrees().round() as i32;
        }
        self.damage = self.damage.max(hundredths(dummy.percent()) as f32 / 100.0);
    }
}

impl Spot {
    /// Puts the dummy at `position` on the stage, facing as this spot has it.
    pub(crate) fn place_dummy(self, rehearsal: &mut Sandbox, position: Vec2) {
        rehearsal.set_position(1, position);
        if self.is_turned {
            let facing = -rehearsal.fighter(1).facing();
            rehearsal.set_variable(1, "facing", &[facing.to_bits()]);
        }
    }

    pub(crate) fn with_x(self, x: f32) -> Spot {
        Spot { dummy: self.dummy.with_x(x), ..self }
    }
}

impl Subject<'_> {
    /// Gives the floor's height from where the move began. An aerial comes as low as it can, for the
    /// frame on which the attacker's feet have moved by `feet`.
    pub(crate) fn floor(self, feet: Vec2) -> f32 {
        match self.attempt.stance {
            Stance::Airborne => -lowest_start(feet),
            _ => -self.whiff.origin.y,
        }
    }

    /// Gives the spot on the floor under a hitbox.
    pub(crate) fn under(self, target: &Target) -> Spot {
        Spot { dummy: target.hitbox.with_y(self.floor(target.feet)), ..self.centred_on(target) }
    }

    /// Gives the spot that has the dummy's middle on a hitbox.
    pub(crate) fn centred_on(self, target: &Target) -> Spot {
        let dummy = target.hitbox - Vec2::Y * self.body.centre().y;
        Spot { frame: target.frame, dummy, attacker: target.feet, is_turned: false }
    }

    /// Gives every `x` at which a dummy on the stage could touch one of the move's hitboxes.
    pub(crate) fn span(self) -> RangeInclusive<f32> {
        let area = self.whiff.area.unwrap_or_default().expanded(self.body.size().y);
        let farthest = FARTHEST_START + LEDGE_X;
        area.min.x.clamp(-farthest, farthest)..=area.max.x.clamp(-farthest, farthest)
    }

    /// For a move that starts with the dummy already held.
    pub(crate) fn meeting_in_hold(self) -> Meeting {
        Meeting { attempt: self.attempt.clone(), cue: None, end: self.end() }
    }

    pub(crate) fn meeting(
        self,
        rehearsal: &mut Sandbox,
        spot: Spot,
        altitude: Altitude,
    ) -> Meeting {
        let x = (-spot.dummy.x).clamp(-FARTHEST_START, FARTHEST_START);
        let start = match (self.attempt.stance, altitude) {
            (Stance::Hanging, _) => self.whiff.origin,
            (Stance::Airborne, Altitude::Low) => {
                vec2(x, lowest_start(spot.attacker).max(-spot.dummy.y))
            }
            (Stance::Airborne, Altitude::High) => vec2(x, HEADROOM - spot.attacker.y),
            _ => vec2(x, self.whiff.origin.y),
        };
        rehearsal.state.clone_from(&self.attempt.take);
        rehearsal.set_position(0, start);
        rehearsal.set_variable(1, "intangible_ticks", &[spot.frame]);
        let position = start + spot.dummy;
        Meeting {
            attempt: Attempt { take: rehearsal.state.clone(), ..*self.attempt },
            cue: Some((spot, position.with_y(position.y.max(0.0)))),
            end: self.end(),
        }
    }

    fn end(self) -> u32 {
        self.whiff.total.max(self.whiff.last_active()).unwrap_or(LONGEST)
    }
}

/// Gives the least height at which an aerial can start and still be in the air once it has moved by `feet`.
fn lowest_start(feet: Vec2) -> f32 {
    (CLEARANCE - feet.y).max(CLEARANCE)
}

impl Meeting {
    /// Whether the dummy starts on the floor.
    pub(crate) fn is_grounded(&self) -> bool {
        self.cue.is_none_or(|(_, position)| position.y == 0.0)
    }

    fn play(
        &self,
        rehearsal: &mut Sandbox,
        percent: u32,
        after: impl FnMut(&mut Sandbox, u32) -> bool,
    ) -> Played {
        let before = |rehearsal: &mut Sandbox, frame| {
            if frame == 1 {
                rehearsal.set_variable(1, "percent", &[(percent as f32).to_bits()]);
            }
            if let Some((spot, position)) = self.cue.filter(|(spot, _)| spot.frame == frame) {
                spot.place_dummy(rehearsal, position);
            }
        };
        self.attempt.play(rehearsal, LONGEST, before, after)
    }

    /// Whether the move, or what it did to the dummy, is still playing out.
    fn goes_on(&self, rehearsal: &Sandbox, frame: u32) -> bool {
        let dummy = rehearsal.fighter(1);
        let is_being_thrown =
            dummy.action() == Some("Grabbed") && rehearsal.fighter(0).action() != Some("Holding");
        let is_moving = frame <= self.end || dummy.launch() != Vec2::ZERO || is_being_thrown;
        is_moving && rehearsal.state.hit_stats[1].falls == 0
    }

    /// Plays it at 0 percent, to its end or to `last_frame`.
    pub(crate) fn outcome(&self, rehearsal: &mut Sandbox, last_frame: u32) -> Played<Outcome> {
        let mut outcome = Outcome::default();
        self.play(rehearsal, 0, |rehearsal, frame| {
            outcome.note(rehearsal);
            // Watching for the dummy's chance to act costs five more steps a tick, and only a KO needs it.
            rehearsal.state.hit_stats[1].in_combo = false;
            frame < last_frame && self.goes_on(rehearsal, frame)
        })?;
        Ok(outcome)
    }

    fn knocks_out(&self, rehearsal: &mut Sandbox, percent: u32) -> Played<bool> {
        // A hit from so far away that the dummy could not be in the middle launches it from there anyway.
        let mut is_off_centre = self.cue.is_some_and(|(_, position)| position.x != 0.0);
        self.play(rehearsal, percent, |rehearsal, frame| {
            if is_off_centre && rehearsal.state.hit_stats[1].hits > 0 {
                rehearsal.set_position(1, rehearsal.fighter(1).position().with_x(0.0));
                is_off_centre = false;
            }
            self.goes_on(rehearsal, frame)
        })?;
        Ok(rehearsal.state.hit_stats[1].knockouts > 0)
    }

    /// Finds the least percent below `limit` at which it knocks out. More percent is taken to launch farther.
    pub(crate) fn ko_below(&self, rehearsal: &mut Sandbox, limit: u32) -> Played<Option<u32>> {
        let mut low = 0;
        let mut high = limit;
        // Most meetings are no better than the best so far, which this first guess shows at once.
        let mut guess = limit.saturating_sub(1);
        while low < high {
            if self.knocks_out(rehearsal, guess)? {
                high = guess;
            } else {
                low = guess + 1;
            }
            guess = low.midpoint(high);
        }
        Ok((high < limit).then_some(high))
    }

    /// Makes the dummy hold its shield up throughout.
    pub(crate) fn shielded(mut self) -> Meeting {
        self.attempt.defence = Input::holding([Button::Shield]);
        self
    }

    /// Gives the damage, in hundredths, and the frame of the first hit that the shield takes by `last_frame`.
    pub(crate) fn first_block(
        &self,
        rehearsal: &mut Sandbox,
        last_frame: u32,
    ) -> Played<Option<(i32, u32)>> {
        let mut block = None;
        self.play(rehearsal, 0, |rehearsal, frame| {
            block = blocked_damage(rehearsal).map(|damage| (hundredths(damage), frame));
            block.is_none() && frame < last_frame.min(self.end + 1)
        })?;
        Ok(block)
    }

    /// Counts the ticks by which the attacker can act first, from the last hit that the shield takes.
    pub(crate) fn advantage(&self, rehearsal: &mut Sandbox) -> Played<Option<i32>> {
        let mut last_block = None;
        self.play(rehearsal, 0, |rehearsal, frame| {
            if blocked_damage(rehearsal).is_some() {
                last_block = Some(rehearsal.state.clone());
            }
            frame <= self.end
        })?;
        let Some(take) = last_block else { return Ok(None) };
        rehearsal.state = take;
        let inputs = [Input::default(), self.attempt.defence];
        let mut free = [None; 2];
        for tick in 0..LONGEST as i32 {
            for (port, free) in free.iter_mut().enumerate().filter(|(_, free)| free.is_none()) {
                *free = rehearsal.can_act(port, &inputs).then_some(tick);
            }
            if let [Some(attacker), Some(defender)] = free {
                return Ok(Some(defender - attacker));
            }
            step(rehearsal, inputs)?;
        }
        Ok(None)
    }
}

/// Gives the damage that a shield took on the last tick, if it took a hit.
fn blocked_damage(rehearsal: &Sandbox) -> Option<f32> {
    let blocks = rehearsal.state.events.iter().filter_map(|event| match event.kind {
        EventKind::Shielded { damage, .. } => Some(damage),
        _ => None,
    });
    blocks.reduce(|a, b| a + b)
}

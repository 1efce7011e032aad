//! Generating attack plans, for the moves whose frame data says that they could reach the opponent.
//!
//! The estimates of motion here are rough, and the same for every fighter. They only choose what
//! the lookahead simulates. A direction is 1 for right and -1 for left, and `y` is up.

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_frames::{Coverage, MoveSummary, Stance, Trigger};
use passframe_runtime::{Button, EntityView, Input, Rect};

use super::direction_to;
use crate::difficulty::Difficulty;
use crate::plan::{Intent, Plan, toward};
use crate::sampling::shuffle;

/// Pixels by which an attack may seem to miss and still be tried.
const RANGE_TOLERANCE: f32 = 10.0;
/// Only this many frames after a move's first active frame count toward its range.
const MAX_ACTIVE_FRAMES: u32 = 12;
/// How far the stick leans to turn a standing fighter round, where 1 is all the way.
const TURN_LEAN: f32 = 0.4;

/// The most moves with a `cpu_hint` that are tried, besides the difficulty's limit on attacks.
const MAX_HINTED_PLANS: usize = 2;
/// How often a move's charged version is considered beside its tap.
const CHARGE_PROBABILITY: f32 = 0.25;

/// Estimated speeds, in pixels a tick.
const RUN_SPEED: f32 = 4.5;
const AIR_SPEED: f32 = 2.0;
const FALL_SPEED: f32 = 5.0;
/// Half of the estimated gravity, in pixels a tick squared.
const HALF_GRAVITY: f32 = 0.15;
/// Estimated heights of jumps, in pixels.
const FULL_JUMP_HEIGHT: f32 = 75.0;
const SHORT_HOP_HEIGHT: f32 = 40.0;
/// The fraction of its present velocity that a fighter keeps, on average, on the ground and in the
/// air.
const GROUND_DAMPING: f32 = 0.4;
const AIR_DAMPING: f32 = 0.8;

/// How a plan gets to the place that it attacks from.
#[derive(Clone, Copy)]
enum Approach {
    InPlace,
    /// The fighter runs toward the opponent, or drifts if it is in the air.
    Run {
        ticks: u8,
    },
    /// The fighter holds jump, and then drifts toward the opponent.
    Jump {
        hold_ticks: u8,
        drift_ticks: u8,
    },
}

/// Picks at random among the attacks that could hit, up to the difficulty's limit, and among those that
/// have a hint.
pub(super) fn generate(
    fighter: EntityView,
    opponent: EntityView,
    moves: &[MoveSummary],
    difficulty: &Difficulty,
    random: &mut Rng,
) -> Vec<Plan> {
    let mut hinted_plans = Vec::new();
    let mut plans = Vec::new();
    for summary in moves.iter().filter(|summary| is_opener(summary, moves)) {
        let charged = summary.charged.as_deref().filter(|_| random.f32() < CHARGE_PROBABILITY);
        for version in [Some(summary), charged].into_iter().flatten() {
            let list = if version.has_cpu_hint { &mut hinted_plans } else { &mut plans };
            list.extend(plan_attack(fighter, opponent, version, random));
        }
    }
    shuffle(random, &mut plans);
    plans.truncate(difficulty.max_attack_plans);
    shuffle(random, &mut hinted_plans);
    plans.extend(hinted_plans.into_iter().take(MAX_HINTED_PLANS));
    plans
}

/// Whether a move can be a plan's first attack. A follow-up can if the move before it hits nothing, as a
/// stance or a dash does.
fn is_opener(summary: &MoveSummary, moves: &[MoveSummary]) -> bool {
    let is_harmless_parent = |other: &MoveSummary| {
        summary.follows.as_ref() == Some(&other.name) && other.coverage.is_none()
    };
    summary.starts_from_stance()
        || (summary.trigger == Trigger::FollowUp && moves.iter().any(is_harmless_parent))
}

/// Plans one move, with the first approach from which it could hit.
fn plan_attack(
    fighter: EntityView,
    opponent: EntityView,
    summary: &MoveSummary,
    random: &mut Rng,
) -> Option<Plan> {
    let approaches = approaches(fighter, summary, random)?;
    let direction = direction_to(fighter, opponent);
    // A ground move or a special turns to the opponent. An aerial keeps the fighter's facing.
    let facing = if summary.stance == Stance::Airborne { fighter.facing() } else { direction };

    let approach = match summary.coverage {
        // A move with a hint may be worth using at any range.
        _ if summary.has_cpu_hint && !matches!(approaches[0], Approach::Jump { .. }) => {
            Approach::InPlace
        }
        Some(Coverage { first_frame, last_frame, bounds }) => {
            // The summary's box is for a fighter who faces right.
            let mirror = vec2(facing, 1.0);
            let bounds = Rect::from_points([bounds.min * mirror, bounds.max * mirror]);
            let range = AttackRange { first_frame, last_frame, bounds };
            approaches.into_iter().find(|&approach| range.could_hit(fighter, opponent, approach))?
        }
        // A special with no hitboxes may counter, reflect or charge, which only simulating it can
        // tell.
        None if is_special(summary) && random.bool() => Approach::InPlace,
        None => return None,
    };

    // The summary's inputs are for a fighter who faces right.
    let mut plan = approach
        .plan(fighter, direction)
        .enter(&summary.lead_in, facing < 0.0)
        .enter(&summary.inputs, facing < 0.0)
        .drifting(direction);
    plan.has_attack = true;
    Some(plan)
}

fn is_special(summary: &MoveSummary) -> bool {
    summary.press().holds(Button::Special)
}

/// Lists the approaches to try for a move, in order, or returns `None` if the fighter cannot use
/// the move from where it is. A list with fewer than three choices repeats one.
fn approaches(
    fighter: EntityView,
    summary: &MoveSummary,
    random: &mut Rng,
) -> Option<[Approach; 3]> {
    use Approach::{InPlace, Jump, Run};
    match (summary.stance, fighter.on_ground()) {
        (Stance::Standing, true) => Some([InPlace, Run { ticks: random.u8(4..12) }, InPlace]),
        (Stance::Running, true) => Some([InPlace, Run { ticks: 6 }, Run { ticks: 12 }]),
        (Stance::Airborne, true) => Some([
            Jump { hold_ticks: 1, drift_ticks: random.u8(5..16) },
            Jump { hold_ticks: 6, drift_ticks: random.u8(1..14) },
            Jump { hold_ticks: 6, drift_ticks: 14 },
        ]),
        (Stance::Airborne, false) => Some([
            InPlace,
            Run { ticks: random.u8(3..12) },
            Jump { hold_ticks: 1, drift_ticks: random.u8(2..12) },
        ]),
        (Stance::Standing, false) if is_special(summary) => Some([InPlace; 3]),
        _ => None,
    }
}

impl Approach {
    /// Starts an attack plan with this approach's inputs, toward a direction along `x`.
    fn plan(self, fighter: EntityView, direction: f32) -> Plan {
        let plan = Plan::new(Intent::Attack);
        match self {
            Approach::InPlace if fighter.on_ground() && fighter.facing() != direction => {
                plan.hold(Input::default().with_stick(vec2(direction * TURN_LEAN, 0.0)), 1)
            }
            Approach::InPlace => plan,
            Approach::Run { ticks } => plan.press(&[toward(direction)], ticks),
            // Holding the stick before a jump from the ground would turn the fighter.
            Approach::Jump { hold_ticks, drift_ticks } => {
                plan.press(&[Button::Jump], hold_ticks).press(&[toward(direction)], drift_ticks)
            }
        }
    }

    /// Returns the ticks before the attack's own press.
    fn duration(self) -> u8 {
        match self {
            Approach::InPlace => 0,
            Approach::Run { ticks } => ticks,
            Approach::Jump { hold_ticks, drift_ticks } => hold_ticks + drift_ticks,
        }
    }

    /// Estimates how far the approach moves the fighter. A jump drifts on through the move's
    /// startup.
    fn displacement(self, fighter: EntityView, direction: f32, startup: u32) -> Vec2 {
        match self {
            Approach::InPlace => Vec2::ZERO,
            Approach::Run { ticks } => {
                let speed = if fighter.on_ground() { RUN_SPEED } else { AIR_SPEED };
                vec2(direction * f32::from(ticks) * speed, 0.0)
            }
            Approach::Jump { hold_ticks, drift_ticks } => {
                // Only a tap of jump from the ground makes a short hop.
                let is_short_hop = hold_ticks <= 1 && fighter.on_ground();
                let height = if is_short_hop { SHORT_HOP_HEIGHT } else { FULL_JUMP_HEIGHT };
                vec2(direction * AIR_SPEED * (f32::from(drift_ticks) + startup as f32), height)
            }
        }
    }
}

/// When and where a move's hitboxes are active.
struct AttackRange {
    first_frame: u32,
    last_frame: u32,
    /// The box round all of the hitboxes, from the fighter's feet and turned to the attack's
    /// facing.
    bounds: Rect,
}

impl AttackRange {
    /// Whether the opponent, moving on as it is, comes near the hitboxes while they are active.
    fn could_hit(&self, fighter: EntityView, opponent: EntityView, approach: Approach) -> bool {
        let last_frame = self.last_frame.min(self.first_frame + MAX_ACTIVE_FRAMES);
        let early = self.opponent_bounds(fighter, opponent, approach, self.first_frame);
        let late = self.opponent_bounds(fighter, opponent, approach, last_frame);
        self.bounds.expanded(RANGE_TOLERANCE).intersects(early.union(late))
    }

    /// Estimates the opponent's box on a frame of the move, measured from the fighter's feet.
    fn opponent_bounds(
        &self,
        fighter: EntityView,
        opponent: EntityView,
        approach: Approach,
        frame: u32,
    ) -> Rect {
        let ticks = (u32::from(approach.duration()) + frame) as f32;
        let direction = (opponent.position().x - fighter.position().x).signum();
        let travel = approach.displacement(fighter, direction, self.first_frame);
        // A jump replaces the fighter's own momentum. Otherwise half of its rise or fall is
        // counted.
        let momentum = match approach {
            Approach::Jump { .. } => Vec2::ZERO,
            _ => extrapolate(fighter, ticks) * vec2(1.0, 0.5),
        };
        let shift = extrapolate(opponent, ticks) - fighter.position() - travel - momentum;
        opponent.bounds().translated(shift)
    }
}

/// Estimates how far a fighter's velocity and gravity carry it in some ticks.
fn extrapolate(fighter: EntityView, ticks: f32) -> Vec2 {
    let undamped = (fighter.velocity() + fighter.launch()) * ticks;
    if fighter.on_ground() {
        return undamped * GROUND_DAMPING;
    }
    let fall = (HALF_GRAVITY * ticks * ticks).min(FALL_SPEED * ticks);
    undamped * AIR_DAMPING - Vec2::Y * fall
}

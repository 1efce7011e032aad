//! Generating the candidate plans that are worth simulating in a fight.
//!
//! The bare numbers in the plans are the lengths of their steps, in ticks. `attacks` makes the
//! plans that start a move.

mod attacks;

use fastrand::Rng;
use passframe_frames::{MoveSummary, Preparation, Trigger};
use passframe_runtime::Button::{self, Attack, Down, Jump, Left, Right, Shield, Up};
use passframe_runtime::EntityView;

use crate::difficulty::Difficulty;
use crate::perception::{THREAT_RANGE, is_actionable};
use crate::plan::{Intent, Plan, toward};
use crate::sampling::{choose, choose_several};

/// An opponent who is more than this many pixels above or below is on another floor.
const HEIGHT_THRESHOLD: f32 = 25.0;
/// A jump goes straight up if the opponent is within this many pixels along `x`.
const VERTICAL_JUMP_RANGE: f32 = 30.0;

/// Lists the plans that `fighter` could follow against `opponent`, given the plan that it has now.
pub(crate) fn generate(
    fighter: EntityView,
    opponent: EntityView,
    moves: &[MoveSummary],
    current: Plan,
    difficulty: &Difficulty,
    random: &mut Rng,
) -> Vec<Plan> {
    match fighter.action() {
        // A way up takes several ticks to enter, and starting it afresh would never get to its press.
        Some("Hang" | "Knockdown") if current.is_defensive() && current.ticks_left() > 0 => {
            vec![current]
        }
        Some("Holding") => throws_and_pummel(current),
        Some("Hang") => ledge_options(fighter, random),
        Some("Knockdown") => get_up_options(random),
        _ if !is_actionable(fighter) => {
            mid_move_options(fighter, opponent, moves, current, difficulty)
        }
        _ => {
            let mut plans = vec![current];
            add_movement(&mut plans, fighter, opponent, random);
            add_defences(&mut plans, fighter, opponent, random);
            plans.extend(attacks::generate(fighter, opponent, moves, difficulty, random));
            plans
        }
    }
}

/// Now and then, plans one of the things that a fighter can do ahead of a fight.
pub(crate) fn preparation(
    fighter: EntityView,
    preparations: &[Preparation],
    random: &mut Rng,
) -> Option<Plan> {
    /// Each preparation is tried in one round of planning out of this many, since each is long to simulate.
    const ROUNDS: u8 = 4;
    if !fighter.on_ground() || !is_actionable(fighter) {
        return None;
    }
    let chosen = preparations.iter().find(|_| random.u8(..ROUNDS) == 0)?;
    Some(Plan::new(Intent::Attack).enter(&chosen.inputs, fighter.facing() < 0.0))
}

/// Returns the direction along `x` from the fighter to its opponent: 1 or -1.
fn direction_to(fighter: EntityView, opponent: EntityView) -> f32 {
    if opponent.position().x < fighter.position().x { -1.0 } else { 1.0 }
}

/// Makes a plan that releases every button for a tick, and then presses these for one.
fn tap(intent: Intent, buttons: &[Button]) -> Plan {
    Plan::new(intent).release(1).press(buttons, 1)
}

/// Lists what a fighter can do to an opponent in its grab: the four throws, a hit in place, and
/// carrying on with a plan that it has begun.
fn throws_and_pummel(current: Plan) -> Vec<Plan> {
    let mut plans =
        Vec::from([Left, Right, Up, Down, Attack].map(|button| tap(Intent::Attack, &[button])));
    if current.ticks_left() > 0 {
        plans.push(current);
    }
    plans
}

/// Picks two of the ways up from a ledge at random.
fn ledge_options(fighter: EntityView, random: &mut Rng) -> Vec<Plan> {
    let options = [Up, Attack, Shield, Jump].map(|button| {
        Plan::new(Intent::Defend).release(6).press(&[button], 1).drifting(fighter.facing())
    });
    choose_several(random, options, 2)
}

/// Picks three of the ways up from a knockdown at random.
fn get_up_options(random: &mut Rng) -> Vec<Plan> {
    let options =
        [Up, Attack, Left, Right].map(|button| tap(Intent::Defend, &[button]).press(&[button], 6));
    choose_several(random, options, 3)
}

/// Lists what a fighter can do in the middle of a move: carry on, enter one of its follow-ups, shield,
/// or change its drift.
fn mid_move_options(
    fighter: EntityView,
    opponent: EntityView,
    moves: &[MoveSummary],
    current: Plan,
    difficulty: &Difficulty,
) -> Vec<Plan> {
    let mut plans = vec![current];
    if fighter.position().distance(opponent.position()) < THREAT_RANGE {
        plans.extend(known_follow_ups(fighter, moves).take(difficulty.max_attack_plans));
    }
    // A charge can often be put away with shield, and the opponent may have come since it began.
    if fighter.on_ground() && current.ticks_left() > 0 && current.is_proactive() {
        plans.push(Plan::new(Intent::Defend).press(&[Shield], 6));
    }
    if !fighter.on_ground() && current.ticks_left() == 0 {
        let direction = direction_to(fighter, opponent);
        plans.push(Plan::new(Intent::Move).drifting(direction));
        plans.push(Plan::new(Intent::Move).drifting(-direction));
    }
    for plan in &mut plans {
        plan.has_attack = current.has_attack;
    }
    plans
}

/// Lists a plan for each move that an input leads to from the move that the fighter is doing.
fn known_follow_ups(fighter: EntityView, moves: &[MoveSummary]) -> impl Iterator<Item = Plan> {
    let is_playing = move |name: &String| {
        let mut named = moves.iter().filter(|summary| summary.name == *name);
        named.any(|summary| {
            summary.subactions.iter().any(|it| Some(it.as_str()) == fighter.subaction())
        })
    };
    let follow_ups = moves.iter().filter(move |summary| {
        summary.trigger == Trigger::FollowUp && summary.follows.as_ref().is_some_and(is_playing)
    });
    let faces_left = fighter.facing() < 0.0;
    follow_ups.map(move |summary| {
        let released = Plan::new(Intent::Attack).release(1);
        released.enter(&summary.command, faces_left).enter(&summary.inputs, faces_left)
    })
}

/// Adds the ways of approaching: running, jumping, and dropping to a lower floor.
fn add_movement(
    plans: &mut Vec<Plan>,
    fighter: EntityView,
    opponent: EntityView,
    random: &mut Rng,
) {
    let movement = Plan::new(Intent::Move);
    let offset = opponent.position() - fighter.position();
    let direction = direction_to(fighter, opponent);
    plans.push(movement.press(&[toward(direction)], 14).drifting(direction));

    // One time in three, a jump is tried even if the opponent is not above.
    if offset.y > HEIGHT_THRESHOLD || random.u8(..3) == 0 {
        let jump = if offset.x.abs() > VERTICAL_JUMP_RANGE {
            movement.release(1).press(&[Jump, toward(direction)], 20).drifting(direction)
        } else {
            movement.release(1).press(&[Jump], 20)
        };
        plans.push(jump);
    }
    if offset.y < -HEIGHT_THRESHOLD {
        let drop_through = movement.release(1).press(&[Down], 16);
        let run_off = movement.press(&[toward(fighter.facing())], 24).drifting(fighter.facing());
        plans.extend([drop_through, run_off]);
    }
}

/// Adds retreating and shielding and, near the opponent, dodging, parrying and waiting.
fn add_defences(
    plans: &mut Vec<Plan>,
    fighter: EntityView,
    opponent: EntityView,
    random: &mut Rng,
) {
    let defence = Plan::new(Intent::Defend);
    let away = -direction_to(fighter, opponent);
    plans.push(defence.press(&[toward(away)], 10).drifting(away));
    if fighter.on_ground() {
        plans.push(defence.press(&[Shield], 14));
    }
    if opponent.position().distance(fighter.position()) < THREAT_RANGE {
        let direction = choose(random, [Down, Left, Right]);
        let dodge = if fighter.on_ground() {
            defence.press(&[Shield], 1).press(&[Shield, direction], 1)
        } else {
            tap(Intent::Defend, &[Shield])
        };
        plans.push(dodge);
        if fighter.on_ground() {
            // A shield that is let go just before the hit parries it.
            plans.push(defence.press(&[Shield], random.u8(4..12)).release(5));
        }
        plans.push(Plan::new(Intent::Wait).release(10));
    }
}

//! Generating the candidate plans for getting about in an adventure level.
//!
//! The bare numbers in the plans are the lengths of their steps, in ticks. Many are random, so that
//! repeated tries find the jump that works. A direction is 1 for right and -1 for left.

use fastrand::Rng;
use passframe_runtime::Button::{self, Attack, Down, Jump, Special, Strong, Up};
use passframe_runtime::EntityView;

use crate::plan::{Intent, Plan, toward};

/// How many plans at the start of the list are plain runs.
pub(super) const RUN_PLANS: usize = 2;

/// Lists the plans for moving and, outside a brawl, for breaking blocks. The first [`RUN_PLANS`]
/// are a run forward and a run back. A brawl is a fight in a room that is locked until it is won.
pub(super) fn generate(fighter: EntityView, is_brawl: bool, random: &mut Rng) -> Vec<Plan> {
    let movement = Plan::new(Intent::Move);
    let facing = fighter.facing();
    let run = |direction| movement.press(&[toward(direction)], 14).drifting(direction);
    let wait = movement.release(12);
    let drop_through = movement.release(1).press(&[Down], 14);
    let double_jump = movement.release(1).press(&[Jump], 20).release(1).press(&[Jump], 1);
    let mut plans = vec![run(facing), run(-facing), wait, drop_through, double_jump];

    if fighter.action() == Some("Hang") {
        let climb = movement.release(8).press(&[Up], 2);
        plans.push(climb);
    }
    for direction in [facing, -facing] {
        add_basic_jumps(&mut plans, direction, random);
        if !is_brawl || !fighter.on_ground() {
            add_platforming(&mut plans, direction, random);
        }
    }
    if !is_brawl {
        add_block_attacks(&mut plans, facing, random);
    }
    plans
}

/// Starts a plan with a jump toward a direction along `x`.
fn jump(direction: f32, hold_ticks: u8) -> Plan {
    Plan::new(Intent::Move).release(1).press(&[Jump, toward(direction)], hold_ticks)
}

/// Adds a single jump and a double jump.
fn add_basic_jumps(plans: &mut Vec<Plan>, direction: f32, random: &mut Rng) {
    let ahead = toward(direction);
    let single = jump(direction, random.u8(8..26)).drifting(direction);
    let double = jump(direction, random.u8(8..24))
        .press(&[ahead], 1)
        .press(&[Jump, ahead], random.u8(1..40));
    plans.extend([single, double]);
}

/// Adds the finer and the longer movements that gaps, walls and overhangs need.
fn add_platforming(plans: &mut Vec<Plan>, direction: f32, random: &mut Rng) {
    let movement = Plan::new(Intent::Move);
    let ahead = toward(direction);
    let hold_ticks = random.u8(10..34);
    let second_jump_ticks = random.u8(1..24);

    let short_step = movement.press(&[ahead], random.u8(2..8));
    let jump_without_drift = jump(direction, random.u8(2..30));
    let late_double_jump =
        jump(direction, hold_ticks).press(&[ahead], second_jump_ticks).press(&[Jump, ahead], 1);
    let double_jump_and_special = jump(direction, hold_ticks)
        .press(&[ahead], 1)
        .press(&[Jump, ahead], 22)
        .press(&[Up, Special, ahead], 20);
    let vertical_jump = movement.release(1).press(&[Jump], hold_ticks);
    let vertical_double_jump =
        movement.release(1).press(&[Jump], 22).release(1).press(&[Jump], second_jump_ticks);
    let run_off_and_back = movement.press(&[ahead], random.u8(4..24)).release(random.u8(1..16));
    let up_special = movement.release(1).press(&[Up, Special, ahead], 20);

    plans.extend([
        short_step,
        jump_without_drift,
        late_double_jump.drifting(direction),
        double_jump_and_special.drifting(direction),
        vertical_jump.drifting(direction),
        vertical_double_jump.drifting(direction),
        run_off_and_back.drifting(-direction),
        up_special.drifting(direction),
    ]);
}

/// Adds ground attacks and aerials in each direction, for blocks that are in the way.
fn add_block_attacks(plans: &mut Vec<Plan>, facing: f32, random: &mut Rng) {
    let attack = Plan::new(Intent::Attack).release(1);
    // One time in four, the sideways attacks aim behind the fighter.
    let sideways = toward(if random.u8(..4) == 0 { -facing } else { facing });
    let ground_attacks: [[Button; 2]; 5] =
        [[sideways, Attack], [sideways, Strong], [Up, Attack], [Down, Attack], [Down, Strong]];
    for buttons in ground_attacks {
        plans.push(attack.press(&buttons, 1));
    }
    for aim in [Down, Up, sideways] {
        plans.push(attack.press(&[Jump], 2).release(random.u8(4..16)).press(&[aim, Attack], 1));
    }
}

//! No bundled fighter can keep a victim stunned by repeating a jab or a tilt.
//!
//! A jab is the attack with no direction held, and a tilt is one with a direction. A true combo is
//! a run of hits between which the victim cannot act.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use glam::vec2;
use passframe_runtime::Button::{self, Attack, Down, Left, Right, Shield, Up};
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Input, Kind, Program};
use passframe_tests::{library_fighter, roster};

/// A true combo of this many hits counts as endless, and the search stops there.
const ENDLESS_COMBO: u32 = 12;
/// A number of ticks that outlasts the startup of any jab, and is soon enough to chain the next.
const TICKS_BETWEEN_PRESSES: u32 = 9;

/// Where the attacker starts, in pixels from the middle of the floor. This is near the left ledge,
/// so that a combo has most of the floor to travel along.
const ATTACKER_X: f32 = -170.0;
/// Where the victim starts, which is within reach of a jab.
const VICTIM_X: f32 = ATTACKER_X + 24.0;

// These are the two players' ports.
const ATTACKER: usize = 0;
const VICTIM: usize = 1;

static ROSTER: LazyLock<Vec<(Arc<Program>, Kind)>> = LazyLock::new(|| roster().collect());

/// One way to try for a loop.
#[derive(Clone, Copy, Debug)]
struct Attempt {
    buttons: &'static [Button],
    /// How many presses make up one use of the move. A second press continues a jab's chain.
    presses_per_use: u32,
    /// How long the attacker dashes after the victim between one use and the next.
    dash_ticks: u32,
    /// The buttons that the victim holds from the first hit on.
    victim_holds: &'static [Button],
    victim_weight: f32,
}

/// Repeats a move as soon as the attacker can act, against the library's `Fighter`. Returns the
/// number of hits in the longest true combo.
fn combo_length(program: &Arc<Program>, attacker: Kind, attempt: Attempt) -> u32 {
    let victim = library_fighter(program);
    let fighters = [(attacker, vec2(ATTACKER_X, 0.0)), (victim, vec2(VICTIM_X, 0.0))];
    let mut sandbox = Sandbox::new(program.clone(), &fighters, BLAST_ZONE).unwrap();
    // A variable is set as raw words, so a float is given by its bits.
    sandbox.set_variable(VICTIM, "weight", &[attempt.victim_weight.to_bits()]);
    let hold = |sandbox: &mut Sandbox, ticks: u32, buttons: &[Button]| {
        for _ in 0..ticks {
            let was_hit = sandbox.state.hit_stats[VICTIM].hits > 0;
            let victim_buttons = if was_hit { attempt.victim_holds } else { &[] };
            let attacker_input = Input::holding(buttons.iter().copied());
            let victim_input = Input::holding(victim_buttons.iter().copied());
            sandbox.step(&[attacker_input, victim_input]);
        }
    };

    let mut combo = 0;
    while combo < ENDLESS_COMBO {
        let hits_before = sandbox.state.hit_stats[VICTIM].hits;
        for _ in 0..attempt.presses_per_use {
            hold(&mut sandbox, 1, attempt.buttons);
            hold(&mut sandbox, TICKS_BETWEEN_PRESSES, &[]);
        }
        // Being able to shield shows that the move is over, and not just open to the next jab.
        while !attacker_can_shield(&mut sandbox) && sandbox.fighter(ATTACKER).on_ground() {
            hold(&mut sandbox, 1, &[]);
        }

        let stats = sandbox.state.hit_stats[VICTIM];
        // The loop is broken if the move missed, or if the victim could act and so a new combo
        // began.
        if stats.hits == hits_before || stats.combo <= combo {
            break;
        }
        combo = stats.combo;
        hold(&mut sandbox, attempt.dash_ticks, &[Right]);
    }
    combo
}

/// Tries a press of shield for one tick, and then undoes that tick.
fn attacker_can_shield(sandbox: &mut Sandbox) -> bool {
    let saved = sandbox.state.clone();
    sandbox.step(&[Input::holding([Shield])]);
    let is_shielding = sandbox.fighter(ATTACKER).action() == Some("Shield");
    sandbox.state = saved;
    is_shielding
}

/// Lists the attempts to loop a move: each length of dash, each way that the victim can steer its
/// launch, and a light and a heavy victim.
fn attempts(buttons: &'static [Button], presses_per_use: u32) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    for dash_ticks in [0, 1, 2, 4] {
        for victim_holds in [&[][..], &[Left], &[Right]] {
            // These lie just outside the weights of the lightest and the heaviest bundled fighter.
            for victim_weight in [75.0, 135.0] {
                attempts.push(Attempt {
                    buttons,
                    presses_per_use,
                    dash_ticks,
                    victim_holds,
                    victim_weight,
                });
            }
        }
    }
    attempts
}

/// Checks the longest true combo that each fighter gets from repeating a move. The library's
/// `Fighter` is checked too.
#[track_caller]
fn assert_longest_combos(
    buttons: &'static [Button],
    presses_per_use: u32,
    allowed: RangeInclusive<u32>,
) {
    let (first_program, _) = &ROSTER[0];
    let library_entry = (first_program.clone(), library_fighter(first_program));

    let mut failures = Vec::new();
    for (program, attacker) in ROSTER.iter().chain([&library_entry]) {
        let (hits, attempt) = attempts(buttons, presses_per_use)
            .into_iter()
            .map(|attempt| (combo_length(program, *attacker, attempt), attempt))
            .max_by_key(|&(hits, _)| hits)
            .unwrap();
        if !allowed.contains(&hits) {
            failures.push(format!(
                "{} gets {hits} hits from {attempt:?}",
                program.kind_name(*attacker)
            ));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn no_jab_links_into_itself_more_than_a_few_times() {
    for presses_per_use in [1, 2] {
        // Each press of the first use must hit, or the test shows nothing. "A few" is at most 4
        // hits.
        assert_longest_combos(&[Attack], presses_per_use, presses_per_use..=4);
    }
}

/// A tilt may juggle at a low percent, but its knockback grows until the victim is out of reach.
#[test]
fn every_string_of_tilts_ends() {
    // An up tilt need not reach someone who stands in front.
    for (buttons, least_hits) in [(&[Attack, Up], 0), (&[Attack, Down], 1)] {
        let presses_per_use = 1;
        assert_longest_combos(buttons, presses_per_use, least_hits..=ENDLESS_COMBO - 1);
    }
}

//! No bundled fighter can keep a victim stunned by repeating a jab or a tilt.

use std::sync::{Arc, LazyLock};

use glam::vec2;
use passframe_runtime::Button::{self, *};
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox};
use passframe_runtime::{Input, Kind, Program};
use passframe_tests::roster;

/// A search stops at a true combo of this many hits.
const ENDLESS: u32 = 12;

/// One way to try for a loop.
#[derive(Clone, Copy, Debug)]
struct Attempt {
    press: &'static [Button],
    /// How many hits of a jab's chain make up one use.
    links: u32,
    /// Ticks of dashing after the victim between one use and the next.
    dash: u32,
    /// What the victim holds from the first hit on.
    victim_holds: &'static [Button],
    victim_weight: f32,
}

/// Repeats a move as soon as the attacker can act, and gives the longest true combo.
fn longest_combo(program: &Arc<Program>, attacker: Kind, victim: Kind, attempt: Attempt) -> u32 {
    let fighters = [(attacker, vec2(-170.0, 0.0)), (victim, vec2(-146.0, 0.0))];
    let mut rehearsal = Sandbox::new(program.clone(), &fighters, BLAST_ZONE).unwrap();
    rehearsal.set_variable(1, "weight", &[attempt.victim_weight.to_bits()]);
    let step = |rehearsal: &mut Sandbox, buttons: &[Button]| {
        let was_hit = rehearsal.state.hit_stats[1].hits > 0;
        let held = if was_hit { attempt.victim_holds } else { &[] };
        rehearsal.step(&[buttons, held].map(|buttons| Input::holding(buttons.iter().copied())));
    };

    let mut combo = 0;
    while combo < ENDLESS {
        let hits = rehearsal.state.hit_stats[1].hits;
        for _ in 0..attempt.links {
            step(&mut rehearsal, attempt.press);
            // This outlasts the startup and the hitlag of any jab.
            for _ in 0..11 {
                step(&mut rehearsal, &[]);
            }
        }
        // A press of shield tells the end of the move from the window for the next jab.
        while !can_shield(&mut rehearsal) && rehearsal.fighter(0).on_ground() {
            step(&mut rehearsal, &[]);
        }
        let tally = rehearsal.state.hit_stats[1];
        if tally.hits == hits || tally.combo <= combo {
            break;
        }
        combo = tally.combo;
        for _ in 0..attempt.dash {
            step(&mut rehearsal, &[Right]);
        }
    }
    combo
}

fn can_shield(rehearsal: &mut Sandbox) -> bool {
    let saved = rehearsal.state.clone();
    rehearsal.step(&[Input::holding([Shield])]);
    let shields = rehearsal.fighter(0).action() == Some("Shield");
    rehearsal.state = saved;
    shields
}

/// Gives each fighter's longest true combo from repeating a move, and the attempt that made it.
fn longest_combos(press: &'static [Button], links: u32) -> Vec<(String, u32, Attempt)> {
    static ROSTER: LazyLock<Vec<(Arc<Program>, Kind)>> = LazyLock::new(|| roster().collect());
    let mut attempts = Vec::new();
    for dash in [0, 1, 2, 4] {
        for victim_holds in [&[][..], &[Left], &[Right]] {
            for victim_weight in [75.0, 135.0] {
                attempts.push(Attempt { press, links, dash, victim_holds, victim_weight });
            }
        }
    }

    let plain = (ROSTER[0].0.clone(), ROSTER[0].0.library_kind("Fighter").unwrap());
    let mut longest = Vec::new();
    for (program, attacker) in ROSTER.iter().chain([&plain]) {
        let victim = program.library_kind("Fighter").unwrap();
        let combos = attempts.iter().map(|&it| (longest_combo(program, *attacker, victim, it), it));
        let (hits, attempt) = combos.max_by_key(|combo| combo.0).unwrap();
        longest.push((program.kind_name(*attacker).to_owned(), hits, attempt));
    }
    longest
}

#[test]
fn no_jab_links_into_itself_more_than_a_few_times() {
    for links in [1, 2] {
        let mut wrong = longest_combos(&[Attack], links);
        wrong.retain(|combo| !(links..=4).contains(&combo.1));
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

/// A tilt may juggle at a low percent, but its knockback grows until the victim is out of reach.
#[test]
fn every_string_of_tilts_ends() {
    for press in [&[Attack, Up], &[Attack, Down]] {
        let mut wrong = longest_combos(press, 1);
        wrong.retain(|combo| !(1..ENDLESS).contains(&combo.1));
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

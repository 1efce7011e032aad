//! The two laws of skipping, checked on random programs.
//!
//! 1. A subaction that is entered at any frame has the lasting state that it would have had if it
//!    were played from frame 1.
//! 2. Passing among subactions with the same timeline fires each once-event exactly once.
//!
//! [`generator`] makes each subaction together with its timeline, and [`model`] plays that timeline
//! with no compiler and no interpreter. The engine must agree with the model on every tick.
//!
//! A subaction is a move's timeline, and its lists are scripts that run side by side along it.
//! `play` starts a subaction, and `pass` switches to one and keeps the frame. Either may skip
//! earlier frames, which sets their lasting state, such as hitboxes and flags, but fires none of
//! their once-events, such as logs. An event's stamps are the frames on which the compiler has
//! worked out that it can run.

mod generator;
mod model;

use fastrand::Rng;
use passframe_runtime::bytecode::{Constant, Instruction, Operand, Stamps};
use passframe_runtime::{Button, Input, Package};
use passframe_tests::{Scene, build};

use crate::support::seed_count;
use generator::{Effect, FRAME, RandomSubaction, SPEEDS};
use model::{Mode, Model};

/// How long each program is played.
const TICKS: u32 = 60;

/// Returns a random number generator for each program to try.
fn seeded_generators() -> impl Iterator<Item = Rng> {
    (0..seed_count(300)).map(Rng::with_seed)
}

/// Writes the entity `Probe`, with these members and those that a [`RandomSubaction`] relies on.
/// The action `Run` should call `report` on each tick, for [`Model::assert_matches`] to read.
fn probe_source(members: &str) -> String {
    format!(
        "entity Probe {{
    start = Run
    flag f0 = 0; flag f1 = 0; flag f2 = 0
    var count = 0
    var yes = true; var one = 1
    fn report() {{ log((f0, f1)); log((f2, count)) }}
    fn pause(frames: int) {{ wait frames }}
{members}
}}"
    )
}

#[test]
fn a_subaction_played_from_any_frame_has_the_same_state() {
    for mut random in seeded_generators() {
        let subaction = RandomSubaction::new(&mut random);
        // The frame may be past the end, so that a skip can finish the subaction or go round its
        // loop.
        let first_frame = random.u32(1..=3 * subaction.frames);
        let source = probe_source(&format!(
            "action Run {{ enter {{ play S from {first_frame} }} step {{ report() }} }}\n{}",
            subaction.source("S")
        ));
        let mut scene = Scene::solo(&build(&source), "Probe");

        let mut model = Model::new(&subaction);
        model.position = first_frame * FRAME;
        model.run_to(first_frame - 1, Mode::SkipForPlay);
        model.run_to(first_frame, Mode::Live);

        for _ in 0..TICKS {
            scene.wait(1);
            model.assert_matches(&scene, &source);
            model.advance();
        }
    }
}

#[test]
fn a_subaction_passed_to_on_any_tick_has_the_same_state() {
    for mut random in seeded_generators() {
        let subaction = RandomSubaction::new(&mut random);
        let speed = random.choice(SPEEDS).unwrap();
        let ticks_before_pass = random.u32(1..20) - 1;
        // The pass must clear all the flags and the hitboxes that `Lead` has set.
        let source = probe_source(&format!(
            "action Run {{
                 enter {{ play Lead; speed({}) }}
                 step {{ if held(jump) {{ pass S }} report() }}
             }}
             subaction Lead(frames: 400) {{ main {{ f0 = 77; f1 += 5; hitbox(id: 0); hitbox(id: 9) }} }}\n{}",
            speed.source, subaction.source("S")
        ));
        let mut scene = Scene::solo(&build(&source), "Probe");
        scene.wait(ticks_before_pass);

        let mut model = Model::new(&subaction);
        model.position = FRAME + speed.fixed_point * ticks_before_pass;
        model.speed = speed.fixed_point;
        model.run_to(model.position / FRAME, Mode::SkipForPass);

        for _ in 0..TICKS {
            scene.hold(1, [&[Button::Jump], &[]]);
            model.assert_matches(&scene, &source);
            model.advance();
        }
    }
}

/// Subactions that all have the same timeline, each with the button that passes to it. `A`, `B` and
/// `C` are separate copies, and the other two are variants of `A`, which share its lists.
const TWINS: [(&str, Button); 5] = [
    ("A", Button::Left),
    ("B", Button::Right),
    ("C", Button::Up),
    ("SharesAll", Button::Down),
    ("SharesMost", Button::Jump),
];

/// Writes an entity that passes among the [`TWINS`] of a subaction.
///
/// While grab is held, the action makes the pass. Otherwise a list makes it, every `pass_interval`
/// frames, which can be in the middle of a tick's frames.
fn twins_source(subaction: &RandomSubaction, pass_interval: u32) -> String {
    let passes =
        TWINS.map(|(twin, button)| format!("if held({}) {{ pass {twin} }}", button.name()));
    let passing_list =
        format!("conductor {{ loop {{ if !held(grab) {{ choose() }} wait {pass_interval} }} }}");
    let copies = ["A", "B", "C"]
        .map(|name| subaction.source(name).replacen('{', &format!("{{ {passing_list}"), 1));
    probe_source(&format!(
        "fn choose() {{ {} }}
         action Run {{ enter {{ play A }} step {{ if held(grab) {{ choose() }} report() }} }}
         subaction SharesAll: A {{}}
         subaction SharesMost: A {{ {passing_list} }}\n{}",
        passes.join(" else "),
        copies.join("\n")
    ))
}

/// Holds one twin's button on two ticks in three, and grab on one tick in two.
fn random_twin_input(random: &mut Rng) -> Input {
    let mut held = Vec::new();
    let (_, twin_button) = random.choice(TWINS).unwrap();
    if random.u8(..3) > 0 {
        held.push(twin_button);
    }
    if random.bool() {
        held.push(Button::Grab);
    }
    Input::holding(held)
}

#[test]
fn passing_among_twins_fires_each_event_exactly_once() {
    for mut random in seeded_generators() {
        let subaction = RandomSubaction::new(&mut random);
        let source = twins_source(&subaction, random.u32(1..4));
        let mut scene = Scene::solo(&build(&source), "Probe");

        let mut model = Model::new(&subaction);
        model.run_to(1, Mode::Live);

        for _ in 0..TICKS {
            scene.step(&[random_twin_input(&mut random)]);
            model.assert_matches(&scene, &source);
            model.advance();
        }
    }
}

#[test]
fn a_shared_list_never_notices_a_pass_whatever_it_does() {
    for mut random in seeded_generators() {
        // These changes make the lists hold, and branch on random draws and on a variable that they
        // write. A skip could not reproduce any of that.
        let subaction = RandomSubaction::new(&mut random)
            .source("A")
            .replace("yes == true", "chance(0.5)")
            .replace("yes == false", "count % 2 == 0")
            .replace("wait i", "hold while chance(0.6) { count += 1 }");
        let source = probe_source(&format!(
            "action Run {{
                 enter {{ play A }}
                 step {{ if held(up) {{ pass B }} else {{ pass A }} report() }}
             }}
             subaction B: A {{ extra {{ loop {{ particle(\"dust\"); wait 2 }} }} }}\n{subaction}"
        ));
        let package = build(&source);
        let mut never_passing = Scene::solo(&package, "Probe");
        let mut passing = Scene::solo(&package, "Probe");

        never_passing.wait(TICKS);
        for _ in 0..TICKS {
            let input = if random.bool() { Input::holding([Button::Up]) } else { Input::default() };
            passing.step(&[input]);
        }

        assert_eq!(passing.logs(), never_passing.logs(), "{source}");
    }
}

/// Lists each call of `log` with a constant int in a package: that int, and the call's stamps.
fn constant_log_calls(package: &Package) -> Vec<(i32, Option<Stamps>)> {
    let code = package.code();
    let mut calls = Vec::new();
    for located in code.routines.iter().flat_map(|routine| &routine.code) {
        if let Instruction::Builtin { name, arguments, .. } = &located.instruction
            && code.name(*name) == "log"
            && let Some(argument) = arguments.first()
            && let [Operand::Constant(Constant::Int(number))] = &argument.value[..]
        {
            calls.push((*number, located.stamps));
        }
    }
    calls
}

fn stamps_include(Stamps { first, last, step }: Stamps, frame: u32) -> bool {
    (first..=last.unwrap_or(u32::MAX)).contains(&frame) && (frame - first).is_multiple_of(step)
}

#[test]
fn an_event_runs_only_on_the_frames_that_it_is_stamped_with() {
    let mut event_count = 0;
    let mut bounded_count = 0;
    for mut random in seeded_generators() {
        let subaction = RandomSubaction::new(&mut random);
        let source = probe_source(&format!("action Run {{}}\n{}", subaction.source("S")));
        for (number, stamps) in constant_log_calls(&build(&source)) {
            for frame in subaction.frames_with(Effect::Log(number)) {
                let stamps =
                    stamps.unwrap_or_else(|| panic!("log({number}) has no stamps\n{source}"));
                assert!(
                    stamps_include(stamps, frame),
                    "log({number}) runs on {frame}, not {stamps:?}\n{source}"
                );
                event_count += 1;
                if stamps.last.is_some() {
                    bounded_count += 1;
                }
            }
        }
    }
    // Stamps with no last frame would pass the check above too easily.
    assert!(
        bounded_count * 2 > event_count,
        "only {bounded_count} of {event_count} have bounded stamps"
    );
}

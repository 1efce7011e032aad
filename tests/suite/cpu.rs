//! What CPU players make of hints, follow-ups, held moves, throws and ledge attacks.

use passframe_cpu::Cpu;
use passframe_runtime::{Button, Input, TICKS_PER_SECOND};
use passframe_tests::{Arena, Scene, build, find_kind, library_fighter, link};

const PORT: usize = 0;
const BEST_LEVEL: u8 = 9;

/// Lets a CPU fight a rival who stands still, and counts the ticks for which it plays a subaction.
fn ticks_in(subaction: &str, members: &str, gap: f32, adjust: fn(Cpu) -> Cpu) -> usize {
    let program = link([&build(&format!("entity Probe: Fighter {{ {members} }}"))]);
    let fighters = [find_kind(&program, "Probe"), library_fighter(&program)];
    let mut scene = Scene::duel(program, fighters, gap);
    let mut cpu = adjust(Cpu::new(&scene.simulation, PORT, BEST_LEVEL));
    let mut ticks = 0;
    for _ in 0..8 * TICKS_PER_SECOND {
        let input = cpu.input(&scene.simulation, &scene.world);
        scene.step(&[input, Input::default()]);
        ticks += usize::from(scene.subaction(PORT) == subaction);
    }
    ticks
}

#[test]
fn a_hint_makes_a_cpu_use_a_move_that_does_nothing_unless_it_ignores_hints() {
    let hinted = "override subaction DownSpecial(frames: 30) { main { at 5; cpu_hint(40) } }";
    let plain = "override subaction DownSpecial(frames: 30) {}";
    // With no hint, a CPU still tries such a move now and then, since its scores have random noise.
    let unhinted_ticks = ticks_in("DownSpecial", plain, 60.0, |cpu| cpu);
    let hinted_ticks = ticks_in("DownSpecial", hinted, 60.0, |cpu| cpu);
    assert!(hinted_ticks > (3 * unhinted_ticks).max(200), "{hinted_ticks} and {unhinted_ticks}");
    assert_eq!(ticks_in("DownSpecial", hinted, 60.0, Cpu::ignoring_hints), unhinted_ticks);
}

#[test]
fn a_cpu_uses_a_move_that_needs_a_direction_in_the_course_of_another() {
    let members = "override subaction DownSpecial(frames: 30) {
            main { at 3; repeat 10 { if held(up) && take(attack) { play Finisher }; wait 1 } }
        }
        subaction Finisher(frames: 12) { main { at 2; hitbox(id: 0, offset: (30, 20), radius: 40, damage: 45) } }";
    assert!(ticks_in("Finisher", members, 50.0, |cpu| cpu) > 0);
}

#[test]
fn a_cpu_holds_a_button_for_a_move_that_needs_it() {
    let members = "override subaction DownSpecial(frames: 30) {
            main { repeat 14 { if !held(special) { goto Idle }; wait 1 }; play Burst }
        }
        subaction Burst(frames: 12) { main { at 2; hitbox(id: 0, offset: (30, 20), radius: 40, damage: 45) } }";
    assert!(ticks_in("Burst", members, 50.0, |cpu| cpu) > 0);
}

#[test]
fn a_cpu_prefers_a_weak_throw_that_starts_a_combo() {
    let members = "
        override subaction Grab(frames: 20) {
            main { at 2; hitbox(id: 0, offset: (20, 20), radius: 30, damage: 0, grab: true); at 5; clear_hitboxes() }
        }
        override subaction DownThrow(frames: 8) {
            main { carry(); at 4; throw(damage: 1, angle: 90, base: 30, growth: 0, hitstun: 5) }
        }
        override subaction UpSmash(frames: 36) {
            main { at 25; hitbox(id: 0, offset: (10, 30), radius: 45, damage: 40); at 28; clear_hitboxes() }
        }";
    let program = link([&build(&format!("entity Probe: Fighter {{ {members} }}"))]);
    let fighters = [find_kind(&program, "Probe"), library_fighter(&program)];
    let mut scene = Scene::duel(program, fighters, 26.0);
    let mut cpu = Cpu::new(&scene.simulation, PORT, BEST_LEVEL);
    scene.wait(10).tap(&[Button::Grab]).wait_for(PORT, "Holding");
    let mut played = Vec::new();
    while scene.percents::<2>()[1] < 20.0 && scene.world.tick() < 2 * TICKS_PER_SECOND {
        let input = cpu.input(&scene.simulation, &scene.world);
        scene.step(&[input, Input::default()]);
        played.push(scene.subaction(PORT).to_owned());
    }
    played.retain(|name| name.ends_with("Throw") || name == "UpSmash");
    played.dedup();
    assert_eq!(played, ["DownThrow", "UpSmash"]);
}

#[test]
fn a_cpu_attacks_from_the_ledge_in_some_of_its_tries_at_a_rival_who_stands_near() {
    let arena = Arena::island().fighter("Fighter", 110.0, -34.0).fighter("Fighter", 75.0, 0.0);
    let package = build("");
    // The CPU considers only some of its ways up each time, so each try has its own seed.
    let attacks_from_ledge = |seed: u64| {
        let started = arena.clone().start_with(&package);
        let mut config = started.simulation.config().clone();
        config.seed = seed;
        let mut scene = Scene::new(started.simulation.program().clone(), config);
        scene.wait(1).wait_for(PORT, "Hang");
        let mut cpu = Cpu::new(&scene.simulation, PORT, BEST_LEVEL);
        (0..TICKS_PER_SECOND).any(|_| {
            let input = cpu.input(&scene.simulation, &scene.world);
            scene.step(&[input, Input::default()]);
            scene.subaction(PORT) == "LedgeAttack"
        })
    };
    let attack_count = (0..12).filter(|&seed| attacks_from_ledge(seed)).count();
    assert!((3..12).contains(&attack_count), "{attack_count}");
}

//! Moves that no tap of a standard input reaches are found by playing.

use std::sync::LazyLock;

use passframe_frames::{FrameData, Stance};
use passframe_runtime::{Button, Input};
use passframe_tests::{Scene, build};

use super::{find_move, measure_source};

const SOURCE: &str = "entity Probe: Fighter {
    var is_unlocked = false

    override subaction Jab1(frames: 24) {
        main {
            at 4; hitbox(id: 0, offset: (20, 20), radius: 5, damage: 2, angle: 30, base: 11, growth: 22)
            at 7; clear_hitboxes()
            repeat 10 {
                if take(attack) { if held(up) { play Rising } else { play Jab2 } }
                if is_unlocked { play Secret }
                wait 1
            }
        }
    }
    subaction Rising(frames: 20) { main { at 6; hitbox(id: 0, offset: (20, 20), damage: 19); at 9; clear_hitboxes() } }
    subaction Secret(frames: 20) { main { at 6; hitbox(id: 0, damage: 1) } }

    override action DownSpecial { enter { if on_ground { play DownSpecial } else { play Dive } } }
    subaction Dive(frames: 20) { main { at 8; hitbox(id: 0, damage: 17); at 14; clear_hitboxes() } }

    override subaction ForwardSmash(frames: 40) {
        main { at 9; charge_smash(); at 13; hitbox(id: 0, offset: (20, 20), damage: charged(20)); at 17; clear_hitboxes() }
    }
}";

static DATA: LazyLock<FrameData> = LazyLock::new(|| measure_source(SOURCE).unwrap());

#[test]
fn a_follow_up_with_a_direction_is_found_and_its_inputs_produce_it() {
    let rising = find_move(&DATA, "Rising");
    assert_eq!(rising.follows.as_deref(), Some("Jab1"));
    assert_eq!((rising.startup, rising.damage), (Some(6), Some(19.0)));

    let mut scene = Scene::solo(&build(SOURCE), "Probe");
    scene.wait(30);
    for run in &rising.inputs {
        let input = Input::holding(run.buttons.iter().map(|name| Button::named(name).unwrap()));
        for _ in 0..run.ticks {
            scene.step(&[input]);
        }
    }
    assert_eq!(scene.subaction(0), "Rising");
}

#[test]
fn a_special_that_differs_in_the_air_is_a_move_of_its_own() {
    let dive = find_move(&DATA, "Dive");
    assert_eq!((dive.stance, dive.startup), (Stance::Airborne, Some(8)));
}

#[test]
fn a_smash_has_its_tapped_and_its_charged_damage() {
    let smash = find_move(&DATA, "ForwardSmash");
    assert_eq!(smash.damage, Some(20.0));
    assert_eq!(smash.charged.as_ref().unwrap().damage, Some(28.0));
    assert!(find_move(&DATA, "Jab1").charged.is_none());
}

#[test]
fn a_move_has_its_reach_and_each_hitboxs_launch() {
    let jab = find_move(&DATA, "Jab1");
    assert_eq!((jab.reach, jab.angle), (Some(25.0), Some(30.0)));
    assert_eq!((jab.hitboxes[0].base, jab.hitboxes[0].growth), (11.0, 22.0));
}

#[test]
fn an_attack_that_no_input_reaches_is_named() {
    assert_eq!(DATA.unreached, ["Secret"]);
}

#[test]
fn a_counter_has_its_window_and_its_answer_is_reached() {
    let source = "entity Probe: Fighter {
        flag is_countering = false
        override subaction DownSpecial(frames: 45) {
            main { at 4; is_countering = true; at 26; is_countering = false }
        }
        on incoming { if is_countering { veto(); play Riposte } }
        subaction Riposte(frames: 20) { main { at 4; hitbox(id: 0, radius: 40, damage: 9) } }
    }";
    let data = measure_source(source).unwrap();
    let windows = &find_move(&data, "DownSpecial").counter;
    assert_eq!(windows.iter().map(|it| (it.first, it.last)).collect::<Vec<_>>(), [(4, 25)]);
    assert!(find_move(&data, "Jab1").counter.is_empty());
    assert!(data.unreached.is_empty(), "{:?}", data.unreached);
}

#[test]
fn the_moves_of_another_form_are_found() {
    let source = "entity Probe: Fighter {
        override subaction DownSpecial(frames: 20) { main { at 10; become(Beast) } }
    }
    entity Beast: Fighter {
        override subaction DownTilt(frames: 20) { main { at 7; hitbox(id: 0, damage: 23); at 9; clear_hitboxes() } }
    }";
    let data = measure_source(source).unwrap();
    let claw = data.moves.iter().find(|it| it.damage == Some(23.0)).expect("the move is found");
    assert_eq!((claw.form.as_deref(), claw.startup), (Some("Beast"), Some(7)));
}

#[test]
fn a_super_is_measured_through_its_freeze_and_a_late_direction_is_no_chance_to_act() {
    let source = "entity Probe: Fighter {
        override subaction NeutralSpecial(frames: 60) {
            main { at 4; freeze(20); at 30; hitbox(id: 0, offset: (20, 20), damage: 21); at 33; clear_hitboxes() }
        }
    }";
    let data = measure_source(source).unwrap();
    let special = find_move(&data, "NeutralSpecial");
    assert_eq!(special.damage, Some(21.0));
    assert_eq!(special.first_actionable, Some(61));
}

#[test]
fn a_move_after_a_transformation_belongs_to_the_new_form_alone() {
    let source = "entity Probe: Fighter {
        override action DownSpecial { enter { if kind_of(self) == Wolf { play Howl } else { play DownSpecial } } }
        override subaction DownSpecial(frames: 20) { main { at 5; become(Wolf); at 10; interruptible = true } }
        subaction Howl(frames: 20) { main { at 3; hitbox(id: 0, damage: 4) } }
    }
    entity Wolf: Probe {}";
    let data = measure_source(source).unwrap();
    let howls = data.moves.iter().filter(|found| found.subactions == ["Howl"]);
    let names: Vec<_> = howls.map(|found| found.name.as_str()).collect();
    assert_eq!(names, ["Wolf.DownSpecial"]);
}

#[test]
fn a_move_that_a_full_meter_hides_is_found_with_half() {
    let source = "entity Probe: Fighter {
        var meter = 0.0
        override action DownSpecial {
            enter { if meter == 1 { play Super } else if meter >= 0.25 { play Ex } else { play DownSpecial } }
        }
        subaction Super(frames: 20) { main { at 3; hitbox(id: 0, damage: 30) } }
        subaction Ex(frames: 20) { main { at 3; hitbox(id: 0, damage: 15) } }
    }";
    let data = measure_source(source).unwrap();
    assert_eq!(find_move(&data, "Super").input, "down + special with a full meter");
    assert_eq!(find_move(&data, "Ex").input, "down + special with half a meter");
}

#[test]
fn a_move_that_needs_a_planted_entity_nearby_is_measured_beside_it() {
    let source = "entity Probe: Fighter {
        var post: Post = none
        override action DownSpecial {
            enter { if post != none && abs(offset_to(post).x) < 10 { play Swing } else { play DownSpecial } }
        }
        override subaction DownSpecial(frames: 20) { main { post = spawn(Post) } }
        subaction Swing(frames: 20) { main { at 3; hitbox(id: 0, offset: (60, 20), damage: 13) } }
    }
    entity Post { start = Stand; action Stand {} }";
    let data = measure_source(source).unwrap();
    assert_eq!(find_move(&data, "Swing").damage, Some(13.0));
}

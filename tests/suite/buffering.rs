//! Input buffering: a buffered press gives the move that the player meant when they pressed, and
//! reaches the entities that it should.

use passframe_runtime::Button::{
    self, Attack, Down, Grab, Jump, Left, Right, Shield, Special, Strong, Up,
};
use passframe_tests::{Arena, Scene};

/// A fighter that can do nothing for its first 10 ticks.
const BUSY: &str = "entity Busy: Fighter {
    start = Wait
    action Wait {
        var ticks = 0
        step { ticks += 1; if ticks > 10 { finish() } }
    }
}";

// These are heights at which to start a fighter.
const GROUND: f32 = 0.0;
const AIR: f32 = 500.0;

/// Taps `press` while the fighter is busy, and then holds `held_after` until it can act. That comes three
/// ticks after the press, which is too late to aim it.
fn buffer_press(height: f32, press: &[Button], held_after: &[Button]) -> Scene {
    let mut scene = Arena::flat().fighter("Busy", 0.0, height).start(BUSY);
    // A press is kept for 6 ticks, so this one comes late enough to outlast the action `Wait`.
    scene.wait(6).tap(press).wait(2);
    assert_eq!(scene.action(0), "Wait");
    scene.hold_until([held_after], |scene| scene.action(0) != "Wait");
    scene
}

#[test]
fn a_press_keeps_its_direction_whatever_is_held_later() {
    // Each row has a move for each of the directions below.
    let cases: [(f32, Button, [&str; 5]); 6] = [
        (GROUND, Attack, ["Jab1", "UpTilt", "DownTilt", "ForwardTilt", "ForwardTilt"]),
        (GROUND, Strong, ["ForwardSmash", "UpSmash", "DownSmash", "ForwardSmash", "ForwardSmash"]),
        (
            GROUND,
            Special,
            ["NeutralSpecial", "UpSpecial", "DownSpecial", "ForwardSpecial", "ForwardSpecial"],
        ),
        (GROUND, Grab, ["Grab"; 5]),
        (AIR, Attack, ["NeutralAir", "UpAir", "DownAir", "ForwardAir", "BackAir"]),
        (AIR, Strong, ["NeutralAir", "UpAir", "DownAir", "ForwardAir", "BackAir"]),
    ];
    let directions: [&[Button]; 5] = [&[], &[Up], &[Down], &[Right], &[Left]];
    for (height, button, moves) in cases {
        for (direction, expected_move) in directions.into_iter().zip(moves) {
            let should_turn = height == GROUND && direction == [Left];
            for held_after in directions {
                let scene = buffer_press(height, &[&[button], direction].concat(), held_after);

                let context = format!("{button:?} with {direction:?}, then {held_after:?}");
                assert_eq!(scene.subaction(0), expected_move, "{context}");
                assert_eq!(scene.fighter(0).facing() < 0.0, should_turn, "{context}");
            }
        }
    }
}

#[test]
fn an_air_dodge_and_a_roll_keep_their_directions() {
    let mut dodge = buffer_press(AIR, &[Shield, Left], &[Right]);
    assert_eq!(dodge.subaction(0), "AirDodge");
    dodge.wait(10);
    assert!(dodge.position(0).x < -30.0);

    let roll = buffer_press(GROUND, &[Shield, Left], &[]);
    assert_eq!(roll.subaction(0), "RollBack");
}

#[test]
fn a_tap_in_the_jump_squat_keeps_its_direction() {
    let cases: [(&[Button], &[Button], &str); 3] = [
        (&[Attack, Up], &[], "UpAir"),
        (&[Special], &[Up], "NeutralSpecial"),
        // A second press of jump on the ground gives no air jump.
        (&[Jump], &[], "Jump"),
    ];
    for (press, held_after, expected) in cases {
        let mut scene = Arena::flat().fighter("Fighter", 0.0, 0.0).start("");
        // The jump squat, the crouch before a jump, lasts 4 ticks, so the hold ends in the air.
        scene.tap(&[Jump]).wait(1).tap(press).wait(2).hold(2, [held_after]);
        assert_eq!(scene.subaction(0), expected);
        assert!(scene.position(0).y > 0.0, "{expected}");
    }
}

#[test]
fn a_press_in_the_air_gives_no_ground_move() {
    let source =
        "entity Faller: Fighter { start = Plunge; action Plunge { on land { goto Idle } } }";
    let arena = Arena::empty().platform(-99.0, 99.0, 0.0).fighter("Faller", 0.0, 40.0);
    let fall_ticks = arena.clone().start(source).wait_for(0, "Idle");
    let action_after = |press: &[Button], ticks_early: u32| {
        let mut scene = arena.clone().start(source);
        scene.wait(fall_ticks - ticks_early).tap(press).wait(ticks_early + 1);
        scene.action(0).to_owned()
    };
    for press in [&[Attack, Down][..], &[Strong], &[Grab], &[Shield]] {
        assert_eq!(action_after(press, 3), "Idle", "{press:?}");
        assert_eq!(action_after(press, 1), "Idle", "{press:?}");
        assert_ne!(action_after(press, 0), "Idle", "{press:?}");
    }
    // These presses mean the same in the air and on the ground, so they are kept.
    assert_eq!(action_after(&[Jump], 2), "JumpSquat");
    assert_eq!(action_after(&[Special, Up], 2), "UpSpecial");
}

#[test]
fn a_press_on_the_ground_gives_no_air_move() {
    let source = "entity Slider: Fighter {
        override action Arrive {
            enter { regain_footing(); velocity.x = 3; stops_at_edges = false }
            on leave_ground { goto Fall }
        }
    }";
    let arena = Arena::island().fighter("Slider", 0.0, 0.0);
    let slide_ticks = arena.clone().start(source).wait_for(0, "Fall");
    let action_after = |button: Button, ticks_early: u32| {
        let mut scene = arena.clone().start(source);
        scene.wait(slide_ticks - ticks_early).tap(&[button]).wait(ticks_early);
        scene.action(0).to_owned()
    };
    for button in [Attack, Strong, Shield, Jump] {
        assert_eq!(action_after(button, 3), "Fall", "{button:?}");
        assert_eq!(action_after(button, 1), "Fall", "{button:?}");
        assert_ne!(action_after(button, 0), "Fall", "{button:?}");
    }
}

#[test]
fn a_direction_from_before_the_shield_is_no_dodge() {
    for direction in [Right, Down] {
        let mut scene = Arena::flat().fighter("Fighter", 0.0, 0.0).start("");
        scene.hold(2, [&[direction]]).hold(3, [&[direction, Shield]]);
        assert_eq!(scene.action(0), "Shield", "{direction:?}");
    }
}

#[test]
fn a_press_from_before_a_grab_connects_is_no_throw_or_pummel() {
    for button in [Up, Left, Grab] {
        let mut scene = Arena::flat().duel(["Fighter"; 2], 22.0).start("");
        // The second press is on frame 5 of the grab, so it is still buffered when the grab
        // connects on frame 7.
        scene.tap(&[Grab]).wait(3).tap(&[button]).wait(8);
        assert_eq!(scene.subaction(0), "Hold", "{button:?}");
    }
}

#[test]
fn a_fighter_and_each_thing_that_it_has_spawned_all_get_a_press() {
    let source = "
        entity Summoner: Fighter {
            override action Arrive { enter { spawn(Double, (-80, 0)); spawn(Double, (-160, 0)); super() } }
        }
        entity Double: Fighter {}";
    let mut scene = Arena::flat().fighter("Summoner", 0.0, 0.0).start(source);
    // The second press is buffered until frame 7 of the jab, from which it leads to `Jab2`.
    scene.wait(5).tap(&[Attack]).wait(3).tap(&[Attack]).wait(6);
    assert_eq!(scene.subaction(0), "Jab2");
    assert_eq!(scene.count("Double"), 2);
    for double in scene.entities("Double") {
        assert_eq!(double.subaction(), Some("Jab2"));
    }
}

#[test]
fn an_entity_does_not_get_the_press_that_spawned_it() {
    let source = "
        entity Bomber: Fighter { override action NeutralSpecial { enter { spawn(Bomb) } } }
        entity Bomb { on tick { if take(special) { despawn() } } }";
    let mut scene = Arena::flat().fighter("Bomber", 0.0, 0.0).start(source);
    // The wait outlasts the 6 ticks for which a press is kept.
    scene.tap(&[Special]).wait(10);
    assert_eq!(scene.count("Bomb"), 1);
    scene.tap(&[Special]);
    assert_eq!(scene.count("Bomb"), 0);
}

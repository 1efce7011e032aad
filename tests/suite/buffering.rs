//! A buffered press gives what the player meant when they made it, and reaches whom it should.

use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Scene};

/// `Busy` can do nothing for its first 10 ticks.
const BUSY: &str = "entity Busy: Fighter {
    start = Wait
    action Wait {
        var ticks = 0
        step { ticks += 1; if ticks > 10 { finish() } }
    }
}";

/// Taps some buttons near the end of the wait, and holds `then` until the wait is over.
fn buffered(height: f32, tap: &[Button], then: &[Button]) -> Scene {
    let mut scene = Arena::flat().fighter("Busy", 0.0, height).start(BUSY);
    scene.wait(6).tap(tap);
    assert_eq!(scene.action(0), "Wait");
    scene.until([then], |scene| scene.action(0) != "Wait");
    scene
}

#[test]
fn a_press_keeps_its_direction_whatever_is_held_later() {
    const GROUND: f32 = 0.0;
    const AIR: f32 = 500.0;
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
        for (direction, wanted) in directions.into_iter().zip(moves) {
            for then in directions {
                let scene = buffered(height, &[&[button], direction].concat(), then);
                let turns = height == GROUND && direction == [Left];
                let found = (scene.subaction(0), scene.fighter(0).facing() < 0.0);
                assert_eq!(found, (wanted, turns), "{button:?} with {direction:?}, then {then:?}");
            }
        }
    }
}

#[test]
fn an_air_dodge_and_a_roll_keep_their_directions() {
    let mut dodge = buffered(500.0, &[Shield, Left], &[Right]);
    assert_eq!(dodge.subaction(0), "AirDodge");
    assert!(dodge.wait(10).position(0).x < -30.0);
    assert_eq!(buffered(0.0, &[Shield, Left], &[]).subaction(0), "RollBack");
}

#[test]
fn a_tap_in_the_jump_squat_keeps_its_direction() {
    let after = |tap: &[Button], then: &[Button]| {
        let mut scene = Arena::flat().fighter("Fighter", 0.0, 0.0).start("");
        scene.tap(&[Jump]).wait(1).tap(tap).hold(4, [then]);
        (scene.subaction(0).to_owned(), scene.position(0).y > 0.0)
    };
    assert_eq!(after(&[Strong, Up], &[]), ("UpAir".into(), true));
    assert_eq!(after(&[Special], &[Up]), ("NeutralSpecial".into(), true));
    // A second press of jump on the ground is no air jump.
    assert_eq!(after(&[Jump], &[]), ("Jump".into(), true));
}

#[test]
fn a_press_in_the_air_gives_no_ground_move() {
    let source =
        "entity Faller: Fighter { start = Plunge; action Plunge { on land { goto Idle } } }";
    let after = |tap: &[Button], early: u32| {
        let arena = || Arena::empty().platform(-99.0, 99.0, 0.0).fighter("Faller", 0.0, 40.0);
        let ticks = arena().start(source).wait_for(0, "Idle");
        arena().start(source).wait(ticks - early).tap(tap).wait(early + 1).action(0).to_owned()
    };
    for tap in [&[Attack, Down][..], &[Strong], &[Grab], &[Shield]] {
        assert_eq!([after(tap, 1), after(tap, 3)], ["Idle"; 2], "{tap:?}");
        assert_ne!(after(tap, 0), "Idle", "{tap:?}");
    }
    // These mean the same in both states.
    assert_eq!([after(&[Jump], 2), after(&[Special, Up], 2)], ["JumpSquat", "UpSpecial"]);
}

#[test]
fn a_press_on_the_ground_gives_no_air_move() {
    let source = "entity Slider: Fighter {
        override action Arrive {
            enter { regain_footing(); velocity.x = 3; stops_at_edges = false }
            on leave_ground { goto Fall }
        }
    }";
    let after = |button: Button, early: u32| {
        let arena = || Arena::island().fighter("Slider", 0.0, 0.0);
        let ticks = arena().start(source).wait_for(0, "Fall");
        arena().start(source).wait(ticks - early).tap(&[button]).wait(early).action(0).to_owned()
    };
    for button in [Attack, Strong, Shield, Jump] {
        assert_eq!([after(button, 1), after(button, 3)], ["Fall"; 2], "{button:?}");
        assert_ne!(after(button, 0), "Fall", "{button:?}");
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
        scene.tap(&[Grab]).wait(3).tap(&[button]).wait(8);
        assert_eq!(scene.subaction(0), "Hold", "{button:?}");
    }
}

#[test]
fn a_fighter_and_each_thing_that_it_has_spawned_all_get_a_press() {
    let source = "entity Summoner: Fighter {
                      override action Arrive { enter { spawn(Double, (-80, 0)); spawn(Double, (-160, 0)); super() } }
                  }
                  entity Double: Fighter {}";
    let mut scene = Arena::flat().fighter("Summoner", 0.0, 0.0).start(source);
    scene.wait(5).tap(&[Attack]).wait(3).tap(&[Attack]).wait(6);
    assert_eq!(scene.subaction(0), "Jab2");
    let doubles: Vec<_> =
        scene.all("Double").iter().map(|it| it.subaction() == Some("Jab2")).collect();
    assert_eq!(doubles, [true; 2]);
}

#[test]
fn a_newborn_does_not_get_the_press_that_spawned_it() {
    let source =
        "entity Bomber: Fighter { override action NeutralSpecial { enter { spawn(Bomb) } } }
                  entity Bomb { on tick { if take(special) { despawn() } } }";
    let mut scene = Arena::flat().fighter("Bomber", 0.0, 0.0).start(source);
    assert_eq!(scene.tap(&[Special]).wait(10).all("Bomb").len(), 1);
    assert_eq!(scene.tap(&[Special]).all("Bomb").len(), 0);
}

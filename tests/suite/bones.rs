//! Entities on other entities' bones.

use glam::vec2;
use passframe_runtime::Button::*;
use passframe_tests::{Arena, Scene};

/// A fighter who faces left carries an arm, and the arm a hand and a ring. Its buttons work them.
fn skeleton() -> Scene {
    Arena::flat().fighter("Body", 100.0, 0.0).start(
        r#"entity Body: Fighter {
            var arm: Arm = none
            on tick {
                if current_action == Idle && frame == 1 && arm == none && percent == 0 {
                    arm = spawn(Arm)
                    percent = 1
                    log(attach(arm, offset: (10, 50), angle: 90, scale: 2))
                    log(attach(self))
                }
            }
        }
        entity Arm {
            rig = Blob
            start = Grow
            action Grow { enter { attach(spawn(Hand), offset: (20, 0), drops: true); attach(spawn(Ring), offset: (5, 0)) } }
            on tick {
                if pressed(up) { bend(angle: 0, scale: 1) }
                if pressed(shield) { despawn() }
            }
        }
        entity Ring { on dropped { log("ring") } }
        entity Hand {
            rig = Blob
            gravity = 1
            on tick { if pressed(grab) { log(attach(parent)); detach() } }
            on dropped { log("hand") }
        }"#,
    )
}

#[track_caller]
fn assert_at(scene: &Scene, name: &str, x: f32, y: f32, radius: f32) {
    let part = scene.all(name)[0];
    assert!(part.position().distance(scene.position(0) + vec2(x, y)) < 0.01, "{}", part.position());
    crate::assert_near(part.hurtboxes().next().unwrap().radius, radius);
}

#[test]
fn a_child_moves_turns_and_scales_with_its_parent() {
    let mut scene = skeleton();
    assert_at(scene.wait(3), "Hand", -10.0, 90.0, 22.0);
    assert_at(scene.tap(&[Up]), "Hand", -30.0, 50.0, 11.0);
    assert_at(scene.hold(30, [&[Right]]), "Hand", 30.0, 50.0, 11.0);
    assert_eq!(scene.logs(), ["true", "false"]);
}

#[test]
fn a_parent_that_goes_takes_some_children_and_drops_others() {
    let mut scene = skeleton();
    scene.wait(3).tap(&[Shield]);
    assert!(
        scene.all("Arm").is_empty()
            && scene.all("Ring").is_empty()
            && scene.logs().ends_with(&["hand".into(), "ring".into()])
    );
    assert_at(scene.wait(40), "Hand", -10.0, 0.0, 22.0);
}

#[test]
fn no_entity_can_carry_what_carries_it_and_a_child_can_let_go() {
    let mut scene = skeleton();
    scene.wait(3).tap(&[Grab]).wait(40);
    assert_eq!(
        (scene.logs().last().unwrap().as_str(), scene.all("Hand")[0].position().y),
        ("false", 0.0)
    );
    assert!(scene.all("Hand")[0].parent().is_none() && scene.all("Ring")[0].parent().is_some());
}

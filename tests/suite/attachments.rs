//! Entities that are attached to other entities, as the parts of a boss are.

use glam::{Vec2, vec2};
use passframe_runtime::Button::{Grab, Right, Shield, Up};
use passframe_tests::{Arena, Scene};

use crate::support::assert_near;

/// Starts a match in which a fighter, facing left, carries an arm, and the arm carries a hand and a
/// ring. Up straightens and shrinks the arm, shield removes it, and grab detaches the hand.
fn start_with_parts() -> Scene {
    let mut scene = Arena::flat().fighter("Body", 100.0, 0.0).start(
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
    );
    scene.wait(3);
    scene
}

/// Checks the hand's offset from the fighter, and its hurtbox's radius, which shows its scale.
#[track_caller]
fn assert_hand(scene: &Scene, offset: Vec2, radius: f32) {
    let hand = scene.entity("Hand");
    assert!(hand.position().distance(scene.position(0) + offset) < 0.01, "{}", hand.position());
    assert_near(hand.hurtboxes().next().unwrap().radius, radius);
}

#[test]
fn a_child_moves_turns_and_scales_with_its_parent() {
    let mut scene = start_with_parts();
    // The arm is 10 pixels ahead, which is to the left, and 50 up. It points up at twice its size,
    // so the hand is 40 higher, and has twice the radius of 11 that `Blob` gives it.
    assert_hand(&scene, vec2(-10.0, 90.0), 22.0);

    scene.tap(&[Up]);
    assert_hand(&scene, vec2(-30.0, 50.0), 11.0);

    scene.hold(30, [&[Right]]);
    assert_hand(&scene, vec2(30.0, 50.0), 11.0);
    // The fighter could attach the arm, and could not attach itself.
    assert_eq!(scene.logs(), ["true", "false"]);
}

#[test]
fn removing_a_parent_removes_some_children_and_drops_others() {
    let mut scene = start_with_parts();
    scene.tap(&[Shield]);
    assert_eq!(scene.count("Arm"), 0);
    assert_eq!(scene.count("Ring"), 0);
    assert!(scene.logs().ends_with(&["hand".into(), "ring".into()]), "{:?}", scene.logs());

    scene.wait(40);
    // The hand has fallen to the floor, and kept its scale.
    assert_hand(&scene, vec2(-10.0, 0.0), 22.0);
}

#[test]
fn a_child_cannot_attach_its_parent_and_can_detach_itself() {
    let mut scene = start_with_parts();
    scene.tap(&[Grab]).wait(40);
    assert_eq!(scene.logs().last().unwrap(), "false");
    assert_eq!(scene.entity("Hand").position().y, 0.0);
    assert!(scene.entity("Hand").parent().is_none());
    assert!(scene.entity("Ring").parent().is_some());
}

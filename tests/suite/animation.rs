//! Tracks, subanimations and looks, as they pose a rig during a match.
//!
//! A subanimation is an animation that plays inside another, and a look is one of a bone's
//! alternative sets of shapes.

mod fitting;
mod sprites;

use glam::{Vec2, Vec4, vec2};
use passframe_tests::{Arena, Scene, plain_report};

/// A rig whose animation `slide` moves the bones `a` and `b` by 1 on each frame, so that a bone's
/// `x` tells which frame of `slide` it shows.
const BASE_RIG: &str = "rig Base {
    bone a; bone b; bone tip(parent: b, at: (0, 10)) { look open { ellipse(radius: 1) } }
    animation slide(frames: 100) {
        key 1 { a(move: (1, 0)); b(move: (1, 0)) }
        key 100(ease: linear) { a(move: (100, 0)); b(move: (100, 0)) }
    }
    animation lap(frames: 3, looping: true) { subanimation slide }
}";

// These are the indices of the bones of `BASE_RIG`. Bone 0 is the root.
const BONE_A: usize = 1;
const BONE_B: usize = 2;
const BONE_TIP: usize = 3;

/// Source for an entity that plays the animation `show`, on a rig that inherits from [`BASE_RIG`].
#[derive(Default)]
struct Show<'a> {
    /// The body of the animation.
    animation: &'a str,
    /// Other members of the rig.
    rig_members: &'a str,
    /// The statements that run, frame by frame, in the subaction that plays the animation.
    list: &'a str,
}

impl Show<'_> {
    /// Starts a match, and plays the animation's first frame.
    fn start(self) -> Scene {
        let Show { animation, rig_members, list } = self;
        Arena::flat().fighter("A", 0.0, 0.0).start(&format!(
            "{BASE_RIG} rig R: Base {{ animation show(frames: 20) {{ {animation} }}; {rig_members} }}
             entity A {{
                 rig = R; start = Go
                 action Go {{ enter {{ play S }} }}
                 subaction S(animation: \"show\") {{ main {{ {list} }} }}
                 subaction Other(frames: 20, animation: \"slide\") {{}}
             }}"
        ))
    }
}

/// Plays the first frame of an animation that has this body.
fn start_animation(animation: &str) -> Scene {
    Show { animation, ..Show::default() }.start()
}

/// Returns a bone's position, rounded to hundredths of a pixel.
fn bone_position(scene: &Scene, bone: usize) -> Vec2 {
    (scene.fighter(0).pose().bone(bone).translation * 100.0).round() / 100.0
}

/// Returns the frame of `slide` that bone `a` shows on each of six ticks, and the same for bone
/// `b`.
fn slide_frames(mut scene: Scene) -> (Vec<f32>, Vec<f32>) {
    let mut a_frames = Vec::new();
    let mut b_frames = Vec::new();
    for _ in 0..6 {
        a_frames.push(bone_position(&scene, BONE_A).x);
        b_frames.push(bone_position(&scene, BONE_B).x);
        scene.wait(1);
    }
    (a_frames, b_frames)
}

#[test]
fn a_parent_sets_a_subanimations_time_and_speed() {
    for (animation, expected) in [
        ("subanimation slide", [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
        ("subanimation slide(time: 10, speed: -2)", [10.0, 8.0, 6.0, 4.0, 2.0, 1.0]),
        (
            "subanimation s: slide; key 3 { s(speed: 0) }; key 5 { s(speed: 10) }",
            [1.0, 2.0, 3.0, 3.0, 3.0, 13.0],
        ),
        (
            "subanimation slide; key 3(ease: linear) { slide(time: 21) }",
            [1.0, 11.0, 21.0, 22.0, 23.0, 24.0],
        ),
        ("subanimation lap(speed: 2)", [1.0, 3.0, 2.0, 1.0, 3.0, 2.0]),
    ] {
        let (a_frames, b_frames) = slide_frames(start_animation(animation));
        assert_eq!(a_frames, expected, "{animation}");
        assert_eq!(b_frames, expected, "{animation}");
    }
}

#[test]
fn a_subanimation_drives_part_of_a_rig_and_its_parents_keys_come_last() {
    let bottom_layer = "subanimation slide(speed: 0, time: 10); ";
    for (top_layer, expected_a, expected_b) in [
        ("subanimation top: slide(bones: [b], time: 30, speed: 0)", 10.0, 30.0),
        ("subanimation top: slide(time: 30, speed: 0, weight: 0.25)", 15.0, 15.0),
        ("key 1 { a(move: (7, 0)) }", 7.0, 10.0),
    ] {
        let scene = start_animation(&format!("{bottom_layer}{top_layer}"));
        let (a_frames, b_frames) = slide_frames(scene);
        assert_eq!(a_frames, [expected_a; 6], "{top_layer}");
        assert_eq!(b_frames, [expected_b; 6], "{top_layer}");
    }
}

#[test]
fn an_overriding_animation_plays_inside_inherited_ones_and_can_play_the_one_it_replaces() {
    let rig_members = "animation slide(frames: 100) { subanimation slide(speed: 10) }";
    let scene = Show { animation: "subanimation lap", rig_members, ..Show::default() }.start();
    let (a_frames, _) = slide_frames(scene);
    assert_eq!(a_frames, [1.0, 11.0, 21.0, 1.0, 11.0, 21.0]);
}

#[test]
fn a_pose_follows_its_subaction_through_speed_holds_and_passes() {
    for (list, expected) in [
        ("speed(0.5)", [1.0, 1.5, 2.0, 2.5, 3.0, 3.5]),
        ("at 2; let n = 0; hold while n < 2 { n += 1 }", [1.0, 2.0, 2.0, 2.0, 3.0, 4.0]),
        ("speed(2); at 4; pass Other", [1.0, 3.0, 5.0, 7.0, 9.0, 11.0]),
    ] {
        let scene = Show { animation: "subanimation slide", list, ..Show::default() }.start();
        let (a_frames, _) = slide_frames(scene);
        assert_eq!(a_frames, expected, "{list}");
    }
}

#[test]
fn turn_scale_and_skew_carry_a_child() {
    for (transform, expected_tip) in [
        ("turn: 90", vec2(-10.0, 0.0)),
        ("scale: (1, 2)", vec2(0.0, 20.0)),
        ("skew: 45", vec2(10.0, 10.0)),
    ] {
        let scene = start_animation(&format!("key 1 {{ b({transform}) }}"));
        assert_eq!(bone_position(&scene, BONE_TIP), expected_tip, "{transform}");
    }
}

#[test]
fn tint_alpha_and_layer_reach_children_and_discrete_channels_change_at_their_key() {
    let mut scene = start_animation(
        "key 1 { b(tint: \"#ff0000\", alpha: 1, layer: 0); tip(layer: 1, frame: 1, look: plain, visible: true) }
         key 5(ease: linear) { b(tint: \"#ffff00\", alpha: 0, layer: 7); tip(frame: 3, look: open) }
         key 6 { b(alpha: 1) }
         key 7 { tip(visible: false) }",
    );
    let tip_appearance = |scene: &Scene| scene.fighter(0).appearance().bones[BONE_TIP];

    scene.wait(3);
    let on_frame_4 = tip_appearance(&scene);
    // Frame 4 is three quarters of the way to key 5. The tip's layer is its own plus its parent's.
    assert_eq!(on_frame_4.tint, Vec4::new(1.0, 0.75, 0.0, 0.25));
    assert_eq!(on_frame_4.layer, 1);
    assert_eq!(on_frame_4.frame, 2.0);
    assert_eq!(on_frame_4.look, None);

    scene.wait(2);
    let on_frame_6 = tip_appearance(&scene);
    assert_eq!(on_frame_6.tint.w, 1.0);
    assert_eq!(on_frame_6.layer, 8);
    assert_eq!(on_frame_6.frame, 3.0);
    assert!(on_frame_6.look.is_some());

    // A hidden bone is clear, and keeps its position.
    scene.wait(1);
    assert_eq!(tip_appearance(&scene).tint.w, 0.0);
    assert_eq!(bone_position(&scene, BONE_TIP), vec2(0.0, 10.0));
}

/// Lasting state stays as a subaction set it, until another subaction is played.
#[test]
fn a_looping_sound_is_lasting_state() {
    let list = "at 2; loop_sound(\"hum\"); at 4; play Other";
    let mut scene = Show { list, ..Show::default() }.start();
    let mut is_sounding = Vec::new();
    for _ in 0..4 {
        is_sounding.push(scene.fighter(0).looping_sound().is_some());
        scene.wait(1);
    }
    assert_eq!(is_sounding, [false, true, true, false]);
}

#[test]
fn looks_of_different_bones_do_not_clash_when_their_names_have_spaces() {
    let source = r#"
        rig Odd {
            bone "a b" { look c {} }
            bone a { look "b c" {} }
        }"#;

    let report = plain_report(passframe_tests::compile(source).allow("all"));

    assert_eq!(report, "");
}

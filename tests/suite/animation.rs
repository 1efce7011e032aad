//! Tracks, subanimations and looks, as a match poses them.

mod fitting;
mod sprites;

use glam::{Vec2, Vec4, vec2};
use passframe_runtime::rig::BoneAppearance;
use passframe_tests::{Arena, Scene};

/// `slide` moves both bones by 1 for each frame, so a bone's `x` tells the frame that it is on.
const RIG: &str = "rig Base {
    bone a; bone b; bone tip(parent: b, at: (0, 10)) { look open { ellipse(radius: 1) } }
    animation slide(frames: 100) {
        key 1 { a(move: (1, 0)); b(move: (1, 0)) }
        key 100(ease: linear) { a(move: (100, 0)); b(move: (100, 0)) }
    }
    animation lap(frames: 3, looping: true) { subanimation slide }
}";

/// It has played the first frame of the animation `show`, which has these lines.
fn showing(lines: &str, more: &str, list: &str) -> Scene {
    Arena::flat().fighter("A", 0.0, 0.0).start(&format!(
        "{RIG} rig R: Base {{ animation show(frames: 20) {{ {lines} }}; {more} }}
         entity A {{
             rig = R; start = Go
             action Go {{ enter {{ play S }} }}
             subaction S(animation: \"show\") {{ main {{ {list} }} }}
             subaction Other(frames: 20, animation: \"slide\") {{}}
         }}"
    ))
}

fn joint(scene: &Scene, bone: usize) -> Vec2 {
    (scene.fighter(0).pose().bone(bone).translation * 100.0).round() / 100.0
}

/// The `x` of bones `a` and `b` on each of six ticks.
fn slides(mut scene: Scene) -> [[f32; 6]; 2] {
    let ticks = [0, 1, 1, 1, 1, 1].map(|wait| {
        scene.wait(wait);
        [1, 2].map(|bone| joint(&scene, bone).x)
    });
    [0, 1].map(|bone| ticks.map(|tick| tick[bone]))
}

#[test]
fn a_parent_sets_a_subanimations_time_and_speed() {
    for (lines, frames) in [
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
        assert_eq!(slides(showing(lines, "", "")), [frames; 2], "{lines}");
    }
}

#[test]
fn a_subanimation_drives_part_of_a_rig_and_its_parents_keys_come_last() {
    let under = "subanimation slide(speed: 0, time: 10); ";
    for (lines, a, b) in [
        ("subanimation top: slide(bones: [b], time: 30, speed: 0)", 10.0, 30.0),
        ("subanimation top: slide(time: 30, speed: 0, weight: 0.25)", 15.0, 15.0),
        ("key 1 { a(move: (7, 0)) }", 7.0, 10.0),
    ] {
        assert_eq!(slides(showing(&[under, lines].concat(), "", "")), [[a; 6], [b; 6]], "{lines}");
    }
}

#[test]
fn an_heirs_animation_plays_inside_inherited_ones_and_can_play_the_one_it_replaces() {
    let slide = "animation slide(frames: 100) { subanimation slide(speed: 10) }";
    assert_eq!(
        slides(showing("subanimation lap", slide, ""))[0],
        [1.0, 11.0, 21.0, 1.0, 11.0, 21.0]
    );
}

#[test]
fn a_pose_follows_its_subaction_through_speed_holds_and_passes() {
    for (list, frames) in [
        ("speed(0.5)", [1.0, 1.5, 2.0, 2.5, 3.0, 3.5]),
        ("at 2; let n = 0; hold while n < 2 { n += 1 }", [1.0, 2.0, 2.0, 2.0, 3.0, 4.0]),
        ("speed(2); at 4; pass Other", [1.0, 3.0, 5.0, 7.0, 9.0, 11.0]),
    ] {
        assert_eq!(slides(showing("subanimation slide", "", list))[0], frames, "{list}");
    }
}

#[test]
fn turn_scale_and_skew_carry_a_child() {
    for (b, tip) in
        [("turn: 90", (-10.0, 0.0)), ("scale: (1, 2)", (0.0, 20.0)), ("skew: 45", (10.0, 10.0))]
    {
        assert_eq!(joint(&showing(&format!("key 1 {{ b({b}) }}"), "", ""), 3), tip.into(), "{b}");
    }
}

#[test]
fn tint_alpha_and_layer_reach_children_and_whole_channels_change_at_their_key() {
    let mut scene = showing(
        "key 1 { b(tint: \"#ff0000\", alpha: 1, layer: 0); tip(layer: 1, frame: 1, look: plain, visible: true) }
         key 5(ease: linear) { b(tint: \"#ffff00\", alpha: 0, layer: 7); tip(frame: 3, look: open) }
         key 6 { b(alpha: 1) }
         key 7 { tip(visible: false) }",
        "",
        "",
    );
    let mut tip = |wait| scene.wait(wait).fighter(0).appearance().bones[3];
    let BoneAppearance { tint, layer, frame, look } = tip(3);
    assert_eq!((tint, layer, frame, look), (Vec4::new(1.0, 0.75, 0.0, 0.25), 1, 2.0, None));
    let BoneAppearance { tint, layer, frame, look } = tip(2);
    assert_eq!((tint.w, layer, frame, look.is_some()), (1.0, 8, 3.0, true));
    assert_eq!((tip(1).tint.w, joint(&scene, 3)), (0.0, vec2(0.0, 10.0)));
}

#[test]
fn a_looping_sound_is_lasting_state() {
    let mut scene = showing("", "", "at 2; loop_sound(\"hum\"); at 4; play Other");
    let loops = [0, 1, 1, 1].map(|wait| scene.wait(wait).fighter(0).looping_sound().is_some());
    assert_eq!(loops, [false, true, true, false]);
}

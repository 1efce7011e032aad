//! Sprite animation: the cels of strips, and the tags and slices of Aseprite files.
//!
//! A cel is one picture of a sprite, and a strip is an image with its cels side by side. A tag is a
//! named run of cels, which becomes an animation. A slice is a named rectangle, which becomes a
//! bone.

use passframe_compiler::{Moveset, compile, compile_for_editing};
use passframe_runtime::Package;
use passframe_runtime::rig::{Appearance, Rig};
use passframe_tests::files::aseprite::{Aseprite, Layer};
use passframe_tests::files::png;
use passframe_tests::{LIBRARY, find_kind, link, moveset};

use crate::support::{NOTHING, diagnostic_names};

/// A cel's number, from 1, and how many frames in a row show it.
type CelRun = (u32, usize);

/// Encodes a strip of eight cels, each 2 by 2 pixels.
fn strip_png() -> Vec<u8> {
    png(16, 2, |_, _| [255; 4])
}

/// Makes a moveset in which the entity `A` wears a rig with these members. Its files are
/// `strip.png` and those given.
fn moveset_with_rig(members: &str, files: &[(&str, &Aseprite)]) -> Moveset {
    let mut moveset = moveset(format!("rig R {{\n{members}\n}}\nentity A {{ rig = R }}"));
    moveset.add("strip.png", strip_png());
    for (name, file) in files {
        moveset.add(*name, file.to_bytes());
    }
    moveset
}

/// Lists a moveset's diagnostics by name, leaving out `unused`.
fn warnings(moveset: &Moveset) -> Vec<&'static str> {
    diagnostic_names(compile(moveset, &LIBRARY).allow("unused"))
}

/// Builds a package that keeps the animations and slices that nothing uses.
fn build_unpruned(moveset: &Moveset) -> Package {
    compile_for_editing(moveset, &LIBRARY).into_package().unwrap()
}

/// Returns the rig of the entity `A`, as it is after linking.
fn linked_rig(moveset: &Moveset) -> Rig {
    let program = link([&build_unpruned(moveset)]);
    program.rig(find_kind(&program, "A")).clone()
}

/// Lists the cels that an animation shows on the first bone after the root.
fn cel_runs(rig: &Rig, animation: &str) -> Vec<CelRun> {
    let animation = &rig.animations[rig.animation_index(animation).unwrap()];
    let cel = |frame| Appearance::new(rig, Some(animation), frame as f32).bones[1].frame as u32;
    let cels: Vec<_> = (1..=animation.frames).map(cel).collect();
    cels.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Playback {
    Once,
    Looping,
}

/// Animates `strip.png`, and lists the cels that are shown. Each key is a frame and a cel, and all
/// but the first are `linear`.
fn strip_runs(frames: u32, playback: Playback, keys: &[(u32, u32)]) -> Vec<CelRun> {
    let mut lines = String::new();
    for (index, (frame, cel)) in keys.iter().enumerate() {
        let ease = if index == 0 { "snap" } else { "linear" };
        lines += &format!("key {frame}(ease: {ease}) {{ b(frame: {cel}) }}\n");
    }
    let looping = playback == Playback::Looping;
    let members = format!(
        "bone b {{ sprite(\"strip.png\", cell: 2) }}
         animation go(frames: {frames}, looping: {looping}) {{ {lines} }}"
    );
    cel_runs(&linked_rig(&moveset_with_rig(&members, &[])), "go")
}

/// Checks that an animation with a key at each end shows these cels in order, for nearly equal
/// times.
fn assert_spread_evenly(frames: u32, playback: Playback, cels: &[u32]) {
    let keys = [(1, cels[0]), (frames, cels[cels.len() - 1])];
    let runs = strip_runs(frames, playback, &keys);

    let shown: Vec<_> = runs.iter().map(|&(cel, _)| cel).collect();
    assert_eq!(shown, cels, "{runs:?}");
    let shortest = frames as usize / cels.len();
    let longest = (frames as usize).div_ceil(cels.len());
    for (_, length) in &runs {
        assert!((shortest..=longest).contains(length), "{runs:?}");
    }
}

#[test]
fn two_keys_share_an_animation_evenly_among_the_cels_of_a_strip() {
    for playback in [Playback::Once, Playback::Looping] {
        for cel_count in 2..=8 {
            let forward: Vec<_> = (1..=cel_count).collect();
            let backward: Vec<_> = (1..=cel_count).rev().collect();
            for frames in [cel_count, cel_count + 1, 24, 37] {
                assert_spread_evenly(frames, playback, &forward);
                assert_spread_evenly(frames, playback, &backward);
            }
        }
    }
}

fn six_frames_each(cels: &[u32]) -> Vec<CelRun> {
    cels.iter().map(|&cel| (cel, 6)).collect()
}

#[test]
fn a_run_of_cels_is_even_wherever_it_ends() {
    assert_eq!(
        strip_runs(24, Playback::Looping, &[(1, 1), (19, 4)]),
        six_frames_each(&[1, 2, 3, 4])
    );
    assert_eq!(strip_runs(24, Playback::Once, &[(1, 4), (19, 1)]), six_frames_each(&[4, 3, 2, 1]));
    assert_eq!(
        strip_runs(36, Playback::Looping, &[(1, 1), (19, 4), (36, 2)]),
        six_frames_each(&[1, 2, 3, 4, 3, 2])
    );
    assert_eq!(
        strip_runs(36, Playback::Once, &[(1, 1), (18, 3), (19, 6), (36, 8)]),
        six_frames_each(&[1, 2, 3, 6, 7, 8])
    );

    // A first key that is `linear` counts back from the last, round the end of the loop.
    let there_and_back = "bone b { sprite(\"strip.png\", cell: 2) }
        animation go(frames: 36, looping: true) {
            key 1(ease: linear) { b(frame: 1) }; key 19(ease: linear) { b(frame: 4) }
        }";
    let rig = linked_rig(&moveset_with_rig(there_and_back, &[]));
    assert_eq!(cel_runs(&rig, "go"), six_frames_each(&[1, 2, 3, 4, 3, 2]));
}

#[test]
fn cels_that_are_listed_key_by_key_come_on_their_keys() {
    assert_eq!(
        strip_runs(24, Playback::Once, &[(1, 1), (5, 2), (24, 3)]),
        [(1, 4), (2, 19), (3, 1)]
    );
    assert_eq!(
        strip_runs(24, Playback::Looping, &[(1, 3), (5, 2), (24, 1)]),
        [(3, 4), (2, 19), (1, 1)]
    );
}

#[test]
fn a_frame_is_checked_against_the_sprite_that_shows_it() {
    let bone = "bone b {
        look plain { sprite(\"strip.png\", cell: 2) }
        look wide { sprite(\"strip.png\", cell: (8, 2)) }
    }";
    let warnings_for = |keys: &str| {
        let members =
            format!("{bone}\npose p {{ b(frame: 9) }}\nanimation go(frames: 9) {{ {keys} }}");
        warnings(&moveset_with_rig(&members, &[]))
    };
    assert_eq!(warnings_for("key 1 { b(frame: 8) }; key 2 { b(look: wide, frame: 2) }"), NOTHING);
    assert_eq!(warnings_for("key 1 { b(frame: 9) }"), ["missing_frame"]);
    assert_eq!(warnings_for("key 1 { b(look: wide) }; key 2 { b(frame: 3) }"), ["missing_frame"]);
    assert_eq!(warnings_for("key 1: p; key 5: p"), ["missing_frame"]);
}

#[test]
fn an_inherited_frame_is_checked_against_the_sprite_of_the_derived_rig() {
    let warnings_for = |base_shapes: &str, derived_shapes: &str| {
        let mut moveset = moveset(format!(
            "rig Base {{ bone b {{ {base_shapes} }}; animation go(frames: 9) {{ key 1 {{ b(frame: 8) }} }} }}
             rig Derived: Base {{ bone b {{ {derived_shapes} }} }}"
        ));
        warnings(moveset.add("strip.png", strip_png()))
    };
    let whole_strip = "sprite(\"strip.png\", cell: 2)";
    assert_eq!(warnings_for("", whole_strip), NOTHING);
    assert_eq!(warnings_for(whole_strip, "ellipse(radius: 2)"), NOTHING);
    assert_eq!(warnings_for(whole_strip, "sprite(\"strip.png\", cell: (4, 2))"), ["missing_frame"]);
}

/// Starts an Aseprite file with four cels of three frames each.
fn four_cels() -> Aseprite {
    Aseprite::rgba([8, 8], &[50; 4]).layer(Layer::PLAIN)
}

#[test]
fn tags_of_one_name_are_reported_and_both_kept() {
    let kick = four_cels().tag("Start Up", [0, 1]);
    let punch = four_cels().tag("start-up", [2, 3]);
    let both = kick.clone().tag("START UP", [2, 3]);
    let files = [("kick.ase", &kick), ("punch.ase", &punch), ("both.ase", &both)];
    for shapes in [
        "look kick { sprite(\"kick.ase\") }; look punch { sprite(\"punch.ase\") }",
        "sprite(\"kick.ase\"); sprite(\"punch.ase\")",
        "sprite(\"both.ase\")",
    ] {
        let moveset = moveset_with_rig(&format!("bone b {{ {shapes} }}"), &files);
        assert_eq!(warnings(&moveset), ["name_clash"], "{shapes}");
        let rig = linked_rig(&moveset);
        assert_eq!(cel_runs(&rig, "start_up_1"), [(1, 3), (2, 3)]);
        assert_eq!(cel_runs(&rig, "start_up"), [(3, 3), (4, 3)]);
    }

    let first_suffix_taken = "bone b { sprite(\"both.ase\") }; animation start_up_1(frames: 2) {}";
    let rig = linked_rig(&moveset_with_rig(first_suffix_taken, &files));
    assert_eq!(cel_runs(&rig, "start_up_2"), [(1, 3), (2, 3)]);
}

#[test]
fn a_prefix_sets_a_sprites_tags_and_slices_apart() {
    let kick = four_cels().tag("go", [0, 1]).slice("Tip", &[[0, 0, 0, 2, 2]]);
    let punch = four_cels().tag("go", [0, 1]).slice("tip", &[[0, 4, 4, 2, 2]]);
    let moveset_with = |arguments: &str| {
        let bone = format!(
            "bone b {{ look kick {{ sprite(\"k.ase\"{arguments}) }}; look punch {{ sprite(\"p.ase\") }} }}"
        );
        moveset_with_rig(&bone, &[("k.ase", &kick), ("p.ase", &punch)])
    };
    assert_eq!(warnings(&moveset_with("")), ["name_clash"; 2]);
    let prefixed = moveset_with(", prefix: kick");
    assert_eq!(warnings(&prefixed), NOTHING);

    let program = link([&build_unpruned(&prefixed)]);
    let rig = program.rig(find_kind(&program, "A"));
    let bones: Vec<_> = rig.bones.iter().map(|bone| program.name(bone.name)).collect();
    assert_eq!(bones, ["root", "b", "kick_tip", "tip"]);
    for (animation, look) in [("kick_go", "kick"), ("go", "punch")] {
        let animation = &rig.animations[rig.animation_index(animation).unwrap()];
        let shown = Appearance::new(rig, Some(animation), 1.0).bones[1].look;
        assert_eq!(program.name(shown.unwrap()), look);
    }
}

#[test]
fn tags_that_can_play_together_share_an_animation() {
    let file = four_cels().tag("go", [0, 1]).slice("tip", &[[0, 0, 0, 2, 2]]);
    let other = four_cels().tag("go", [2, 3]);
    for bones in [
        "bone b { sprite(\"a.ase\"); sprite(\"a.ase\", layer: 1) }",
        "bone b { sprite(\"a.ase\") }; bone c { sprite(\"b.ase\") }",
    ] {
        let moveset = moveset_with_rig(bones, &[("a.ase", &file), ("b.ase", &other)]);
        assert_eq!(warnings(&moveset), NOTHING, "{bones}");
        assert_eq!(cel_runs(&linked_rig(&moveset), "go"), [(1, 3), (2, 3)]);
    }
}

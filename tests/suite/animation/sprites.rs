//! The frames of strips, and the tags and slices of Aseprite files.

use passframe_compiler::{Moveset, compile, compile_for_editing};
use passframe_runtime::Package;
use passframe_runtime::rig::{Appearance, Rig};
use passframe_tests::files::{Aseprite, png};
use passframe_tests::{LIBRARY, kind, link, moveset};

/// The rig `R` with these lines, worn by `A`. `strip.png` has eight cels of 2 by 2.
fn rig_of(lines: &str, files: &[(&str, &Aseprite)]) -> Moveset {
    let mut moveset = moveset(format!("rig R {{\n{lines}\n}}\nentity A {{ rig = R }}"));
    moveset.add("strip.png", png(16, 2, |_, _| [255; 4]));
    for (name, file) in files {
        moveset.add(*name, file.to_bytes());
    }
    moveset
}

fn warnings(moveset: &Moveset) -> Vec<&'static str> {
    let mut compilation = compile(moveset, &LIBRARY);
    let diagnostics = compilation.allow("unused").diagnostics();
    diagnostics.iter().map(|found| found.name().unwrap_or(found.code())).collect()
}

/// Builds a package that keeps the animations and slices that nothing uses.
fn whole(moveset: &Moveset) -> Package {
    compile_for_editing(moveset, &LIBRARY).into_package().unwrap()
}

fn linked(moveset: &Moveset) -> Rig {
    let program = link([&whole(moveset)]);
    program.rig(kind(&program, 0, "A")).clone()
}

/// Each cel that an animation shows on the first bone, and for how many frames.
fn cels(rig: &Rig, animation: &str) -> Vec<(u32, usize)> {
    let animation = &rig.animations[rig.animation_index(animation).unwrap()];
    let cel = |frame| Appearance::new(rig, Some(animation), frame as f32).bones[1].frame as u32;
    let shown = Vec::from_iter((1..=animation.frames).map(cel));
    shown.chunk_by(u32::eq).map(|run| (run[0], run.len())).collect()
}

/// Each key is its frame and its cel, and is `linear`, apart from the first.
fn strip(frames: u32, looping: bool, keys: &[(u32, u32)]) -> Vec<(u32, usize)> {
    let mut lines = String::new();
    for (index, (frame, cel)) in keys.iter().enumerate() {
        let ease = if index == 0 { "snap" } else { "linear" };
        lines += &format!("key {frame}(ease: {ease}) {{ b(frame: {cel}) }}\n");
    }
    let source = format!(
        "bone b {{ sprite(\"strip.png\", cell: 2) }}
         animation go(frames: {frames}, looping: {looping}) {{ {lines} }}"
    );
    cels(&linked(&rig_of(&source, &[])), "go")
}

#[test]
fn two_keys_share_an_animation_evenly_among_the_cels_of_a_strip() {
    for looping in [false, true] {
        for count in 2..=8 {
            for frames in [count, count + 1, 24, 37] {
                for (first, last) in [(1, count), (count, 1)] {
                    let shown = strip(frames, looping, &[(1, first), (frames, last)]);
                    let order =
                        (0..count).map(|step| if first == 1 { 1 + step } else { count - step });
                    assert!(shown.iter().map(|it| it.0).eq(order), "{shown:?}");
                    let even = (frames / count) as usize..=frames.div_ceil(count) as usize;
                    assert!(shown.iter().all(|it| even.contains(&it.1)), "{shown:?}");
                }
            }
        }
    }
}

#[test]
fn a_run_is_even_wherever_it_ends() {
    let sixes = |cels: &[u32]| Vec::from_iter(cels.iter().map(|&cel| (cel, 6)));
    assert_eq!(strip(24, true, &[(1, 1), (19, 4)]), sixes(&[1, 2, 3, 4]));
    assert_eq!(strip(24, false, &[(1, 4), (19, 1)]), sixes(&[4, 3, 2, 1]));
    assert_eq!(strip(36, true, &[(1, 1), (19, 4), (36, 2)]), sixes(&[1, 2, 3, 4, 3, 2]));
    assert_eq!(strip(36, false, &[(1, 1), (18, 3), (19, 6), (36, 8)]), sixes(&[1, 2, 3, 6, 7, 8]));

    // A first key that is `linear` counts back from the last, round the end of the loop.
    let there_and_back = "bone b { sprite(\"strip.png\", cell: 2) }
        animation go(frames: 36, looping: true) {
            key 1(ease: linear) { b(frame: 1) }; key 19(ease: linear) { b(frame: 4) }
        }";
    assert_eq!(cels(&linked(&rig_of(there_and_back, &[])), "go"), sixes(&[1, 2, 3, 4, 3, 2]));
}

#[test]
fn cels_that_are_listed_key_by_key_come_on_their_keys() {
    assert_eq!(strip(24, false, &[(1, 1), (5, 2), (24, 3)]), [(1, 4), (2, 19), (3, 1)]);
    assert_eq!(strip(24, true, &[(1, 3), (5, 2), (24, 1)]), [(3, 4), (2, 19), (1, 1)]);
}

#[test]
fn a_frame_is_checked_against_the_sprite_that_shows_it() {
    let bone = "bone b {
        look plain { sprite(\"strip.png\", cell: 2) }
        look wide { sprite(\"strip.png\", cell: (8, 2)) }
    }";
    let found = |keys: &str| {
        let lines =
            format!("{bone}\npose p {{ b(frame: 9) }}\nanimation go(frames: 9) {{ {keys} }}");
        warnings(&rig_of(&lines, &[]))
    };
    assert_eq!(found("key 1 { b(frame: 8) }; key 2 { b(look: wide, frame: 2) }"), [""; 0]);
    assert_eq!(found("key 1 { b(frame: 9) }"), ["missing_frame"]);
    assert_eq!(found("key 1 { b(look: wide) }; key 2 { b(frame: 3) }"), ["missing_frame"]);
    assert_eq!(found("key 1: p; key 5: p"), ["missing_frame"]);

    let with_heir = |base: &str, heir: &str| {
        let mut moveset = moveset(format!(
            "rig Base {{ bone b {{ {base} }}; animation go(frames: 9) {{ key 1 {{ b(frame: 8) }} }} }}
             rig Heir: Base {{ bone b {{ {heir} }} }}"
        ));
        warnings(moveset.add("strip.png", png(16, 2, |_, _| [255; 4])))
    };
    let whole_strip = "sprite(\"strip.png\", cell: 2)";
    assert_eq!(with_heir("", whole_strip), [""; 0]);
    assert_eq!(with_heir(whole_strip, "ellipse(radius: 2)"), [""; 0]);
    assert_eq!(with_heir(whole_strip, "sprite(\"strip.png\", cell: (4, 2))"), ["missing_frame"]);
}

/// Four cels of three frames each.
fn art() -> Aseprite {
    Aseprite::new([8, 8], 32, &[50; 4]).layer(1, 0, 0)
}

#[test]
fn tags_of_one_name_are_reported_and_both_kept() {
    let kick = art().tag("Start Up", [0, 1], 0, 0);
    let punch = art().tag("start-up", [2, 3], 0, 0);
    let both = kick.clone().tag("START UP", [2, 3], 0, 0);
    let files = [("kick.ase", &kick), ("punch.ase", &punch), ("both.ase", &both)];
    for shapes in [
        "look kick { sprite(\"kick.ase\") }; look punch { sprite(\"punch.ase\") }",
        "sprite(\"kick.ase\"); sprite(\"punch.ase\")",
        "sprite(\"both.ase\")",
    ] {
        let moveset = rig_of(&format!("bone b {{ {shapes} }}"), &files);
        assert_eq!(warnings(&moveset), ["name_clash"], "{shapes}");
        let rig = linked(&moveset);
        assert_eq!(cels(&rig, "start_up_1"), [(1, 3), (2, 3)]);
        assert_eq!(cels(&rig, "start_up"), [(3, 3), (4, 3)]);
    }

    let taken = "bone b { sprite(\"both.ase\") }; animation start_up_1(frames: 2) {}";
    assert_eq!(cels(&linked(&rig_of(taken, &files)), "start_up_2"), [(1, 3), (2, 3)]);
}

#[test]
fn a_prefix_sets_a_sprites_tags_and_slices_apart() {
    let kick = art().tag("go", [0, 1], 0, 0).slice("Tip", &[[0, 0, 0, 2, 2]]);
    let punch = art().tag("go", [0, 1], 0, 0).slice("tip", &[[0, 4, 4, 2, 2]]);
    let moveset = |more: &str| {
        let bone = format!(
            "bone b {{ look kick {{ sprite(\"k.ase\"{more}) }}; look punch {{ sprite(\"p.ase\") }} }}"
        );
        rig_of(&bone, &[("k.ase", &kick), ("p.ase", &punch)])
    };
    assert_eq!(warnings(&moveset("")), ["name_clash"; 2]);
    assert_eq!(warnings(&moveset(", prefix: kick")), [""; 0]);

    let program = link([&whole(&moveset(", prefix: kick"))]);
    let rig = program.rig(kind(&program, 0, "A"));
    let bones = rig.bones.iter().map(|bone| program.name(bone.name));
    assert!(bones.eq(["root", "b", "kick_tip", "tip"]));
    for (animation, look) in [("kick_go", "kick"), ("go", "punch")] {
        let animation = &rig.animations[rig.animation_index(animation).unwrap()];
        let shown = Appearance::new(rig, Some(animation), 1.0).bones[1].look;
        assert_eq!(program.name(shown.unwrap()), look);
    }
}

#[test]
fn tags_that_can_play_together_share_an_animation() {
    let file = art().tag("go", [0, 1], 0, 0).slice("tip", &[[0, 0, 0, 2, 2]]);
    let other = art().tag("go", [2, 3], 0, 0);
    for bones in [
        "bone b { sprite(\"a.ase\"); sprite(\"a.ase\", layer: 1) }",
        "bone b { sprite(\"a.ase\") }; bone c { sprite(\"b.ase\") }",
    ] {
        let moveset = rig_of(bones, &[("a.ase", &file), ("b.ase", &other)]);
        assert_eq!(warnings(&moveset), [""; 0], "{bones}");
        assert_eq!(cels(&linked(&moveset), "go"), [(1, 3), (2, 3)]);
    }
}

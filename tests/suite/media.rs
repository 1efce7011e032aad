//! Images and sounds: what is read from each sort of file, and what is said about a bad one.

mod aseprite;
mod hints;
mod leaks;
mod sound;

use glam::{uvec2, vec2};
use passframe_compiler::{Moveset, compile};
use passframe_media::{Budget, Sound, SpriteSheet};
use passframe_runtime::{MatchConfig, Package, Stage};
use passframe_tests::files::{Aseprite, Cel, png, wav};
use passframe_tests::{LIBRARY, Scene, build_with, kind, link};

const OGG: &[u8] = include_bytes!("../sounds/tone.ogg");
const RED: [u8; 4] = [255, 0, 0, 255];

fn with_files(source: &str, files: &[(&str, &[u8])]) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("art/test.rig", source);
    files.iter().for_each(|&(name, bytes)| _ = moveset.add(name, bytes));
    moveset
}

fn wearing(sprite: &str) -> String {
    format!("rig R {{ bone body {{ sprite({sprite}) }} }}")
}

fn read(file: &Aseprite) -> SpriteSheet {
    SpriteSheet::read([("a.aseprite", &file.to_bytes()[..])], None, &mut Budget::default()).unwrap()
}

/// A sheet as the game reads it from a package's file.
fn packed_sheet(package: &Package, index: usize) -> SpriteSheet {
    let stored = Package::from_bytes(&package.to_bytes()).unwrap();
    let media = stored.media();
    let source = &media.sheets[index];
    let files = source.files.iter().map(|name| (&name[..], &media.files[name][..]));
    SpriteSheet::read(files, source.cell, &mut Budget::default()).unwrap()
}

/// Four frames of 50 ms, or 3 ticks, with a slice that moves on the third.
fn runner() -> Aseprite {
    let file = Aseprite::new([8, 8], 32, &[50; 4]).layer(1, 0, 0).cel(0, 0, 255, &RED);
    let file = file.tag("Run Fast", [0, 3], 2, 0).tag("back", [1, 2], 1, 2);
    file.slice("Sword Tip", &[[0, 4, 0, 2, 2], [2, 6, 4, 2, 2]])
}

#[test]
fn a_sheet_is_cut_across_and_then_down_and_a_sequence_goes_by_number() {
    let sheet = png(4, 4, |x, y| [(x / 2 + y / 2 * 2) as u8, 0, 0, 255]);
    let cut = SpriteSheet::read([("a.png", &sheet[..])], Some(uvec2(2, 2)), &mut Budget::default())
        .unwrap();
    assert!(cut.frames.iter().map(|frame| frame.pixels[3][0]).eq(0..4));

    let names = ["art/go/10.png", "art/go/02.png", "art/go/1.png", "art/go/old.png"];
    let images = [10, 2, 1, 99].map(|red| png(1, 1, |_, _| [red, 0, 0, 255]));
    let files: Vec<_> = names.into_iter().zip(images.iter().map(Vec::as_slice)).collect();
    let source = r#"particle dust { burst(life: 9) { sprite("./go\\#.png") } }"#;
    let package = build_with(&with_files(source, &files), &LIBRARY);
    assert!(packed_sheet(&package, 0).frames.iter().map(|frame| frame.pixels[0][0]).eq([1, 2, 10]));
}

#[test]
fn rgba_grey_and_indexed_aseprite_files_give_the_same_pixels() {
    let file = |depth| Aseprite::new([2, 1], depth, &[100]).layer(1, 0, 0);
    for file in [
        file(32).cel(0, 0, 255, &[90, 90, 90, 255, 0, 0, 0, 0]),
        file(16).cel(0, 0, 255, &[90, 255, 0, 0]),
        file(8).palette(&[[0, 0, 0, 255], [90, 90, 90, 255]]).cel(0, 0, 255, &[1, 0]),
    ] {
        assert_eq!(read(&file).frames[0].pixels, [[90, 90, 90, 255], [0; 4]]);
    }
}

#[test]
fn hidden_groups_and_references_are_left_out_and_a_cels_opacity_counts() {
    let file = Aseprite::new([1, 1], 32, &[100])
        .layer(1, 0, 0)
        .layer(0, 1, 0)
        .layer(1, 0, 1)
        .layer(65, 0, 0);
    let file = file.cel(0, 0, 128, &RED).cel(0, 2, 255, &[0, 255, 0, 255]).cel(
        0,
        3,
        255,
        &[0, 0, 255, 255],
    );
    assert_eq!(read(&file).frames[0].pixels, [[255, 0, 0, 128]]);
}

#[test]
fn tags_become_animations_and_slices_become_bones() {
    let source = wearing(r#""hero.ase", scale: 2"#)
        + r#"extend rig R { animation back(frames: 12) { subanimation back; key 1 { body(move: (0, 1)) } } }
             entity A {
                 rig = R; start = Go
                 action Go { enter { play Run } }
                 subaction Run(animation: "run_fast") { main { hitbox(id: 0, bone: sword_tip); at 18; play Back } }
                 subaction Back(animation: "back") {}
             }"#;
    let program = link([&build_with(
        &with_files(&source, &[("art/hero.ase", &runner().to_bytes())]),
        &LIBRARY,
    )]);
    let mut scene =
        Scene::new(program.clone(), MatchConfig::new(Stage::flat(), [kind(&program, 0, "A")]));
    let mut next = |wait| {
        let frame = scene.wait(wait).fighter(0).appearance().bones[1].frame;
        (frame, scene.simulation.tested_hitboxes().next().map(|hitbox| hitbox.to))
    };
    let (early, late) = (Some(vec2(2.0, 14.0)), Some(vec2(6.0, 6.0)));
    let run = [(1.0, early), (2.0, early), (3.0, late), (4.0, late), (3.0, late), (2.0, early)];
    assert_eq!([1, 3, 3, 3, 3, 3].map(&mut next), run);
    assert_eq!([2, 3, 3, 3].map(|wait| next(wait).0), [3.0, 2.0, 3.0, 2.0]);
}

#[test]
fn wav_and_ogg_files_are_read_whole() {
    let read = |bytes: &[u8]| Sound::read(bytes, &mut Budget::default()).unwrap();
    assert_eq!(
        read(&wav(1, &[128, 192])),
        Sound { sample_rate: 8000, samples: vec![[0.0; 2], [0.5; 2]] }
    );
    assert_eq!(read(&wav(2, &[64, 192])).samples, [[-0.5, 0.5]]);
    let tone = read(OGG);
    let rises = |side: usize| {
        tone.samples.windows(2).filter(|s| s[0][side] < 0.0 && s[1][side] >= 0.0).count()
    };
    assert_eq!((tone.sample_rate, tone.samples.len()), (22_050, 66_150));
    assert!(rises(0).abs_diff(3 * 440) <= 3 && rises(1).abs_diff(3 * 660) <= 3);
}

#[test]
fn a_missing_truncated_or_oversized_file_is_named() {
    let noisy = png(8, 8, |x, y| [(x * 37 + y * y * 11) as u8, (x * y * 5) as u8, 0, 255]);
    // Its header says 60,000 pixels each way, with a checksum to match.
    let header =
        [&b"IHDR"[..], &60_000_u32.to_be_bytes(), &60_000_u32.to_be_bytes(), &[8, 6, 0, 0, 0]]
            .concat();
    let vast =
        [&noisy[..12], &header, &crc32fast::hash(&header).to_be_bytes(), &noisy[33..]].concat();
    let (ase, sound) = (runner().to_bytes(), wav(1, &[128; 9000]));
    let half = |bytes: &[u8]| bytes[..bytes.len() / 2].to_vec();
    let cases = [
        (r#""Hero.png""#, "art/hero.png", noisy.clone()),
        (r#""hero.gif""#, "art/hero.png", noisy.clone()),
        (r#""hero.png""#, "art/hero.png", half(&noisy)),
        (r#""hero.png""#, "art/hero.png", b"GIF89a, saved under the wrong name".to_vec()),
        (r#""hero.png""#, "art/hero.png", vast),
        (r#""hero.png""#, "art/hero.png", png(1025, 1, |_, _| RED)),
        (r#""hero.png", cell: (3, 8)"#, "art/hero.png", noisy.clone()),
        (r#""hero.ase""#, "art/hero.ase", half(&ase)),
        (r#""hero.ase""#, "art/hero.ase", Aseprite::new([1000, 1000], 32, &[1; 99]).to_bytes()),
        (r#""hero.ase""#, "art/hero.ase", runner().cel(1, 1, 255, &RED).to_bytes()),
        ("", "night.lut.png", noisy),
        ("", "sounds/thud.wav", half(&sound)),
        ("", "sounds/thud.wav", Vec::new()),
        ("", "sounds/thud.wav", wav(65, &[128; 65])),
        ("", "sounds/thud.wav", vec![0; 17 << 20]),
        ("", "sounds/thud.ogg", OGG[..OGG.len() - 300].to_vec()),
        ("", "sounds/thud.ogg", OGG[..200].to_vec()),
    ];
    let reports = cases.map(|(sprite, name, bytes)| {
        let source = match sprite {
            "" if name.contains("thud") => {
                r#"entity A { action B { enter { sound("thud") } } start = B }"#.into()
            }
            "" => String::new(),
            _ => wearing(sprite),
        };
        let compilation = compile(&with_files(&source, &[(name, &bytes)]), &LIBRARY);
        let report = compilation.report("", false);
        assert!(
            compilation.diagnostics().len() == 1 && compilation.into_package().is_none(),
            "{name}: {report}"
        );
        report
    });
    insta::assert_snapshot!("bad_files", reports.concat());
}

#[test]
fn a_damaged_file_is_read_or_refused() {
    let indexed =
        Aseprite::new([2, 1], 8, &[9]).layer(1, 0, 0).palette(&[RED; 2]).cel(0, 0, 9, &[1, 0]);
    let tiled = Aseprite::new([4, 2], 16, &[9, 9])
        .tileset(6, [2, 2], 2, &[200; 16])
        .layer(1, 1, 0)
        .layer(1, 2, 1)
        .tilemap_cel(Cel { layer: 1, ..Cel::default() }, [2, 1], &[1, 0xe000_0001])
        .linked_cel(Cel { frame: 1, layer: 1, ..Cel::default() }, 0);
    let files = [
        ("a.ase", tiled.to_bytes()),
        ("a.wav", sound::IMA.to_vec()),
        ("a.wav", sound::MICROSOFT.to_vec()),
        ("a.wav", sound::GSM.to_vec()),
        ("a.ase", runner().to_bytes()),
        ("a.ase", indexed.to_bytes()),
        ("a.png", png(4, 4, |_, _| RED)),
        ("a.wav", wav(2, &[128; 40])),
        ("a.ogg", OGG[..4500].to_vec()),
    ];
    let mut refused = 0;
    for seed in 0..crate::seeds(6000) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (name, mut bytes) = files[seed as usize % files.len()].clone();
        for _ in 0..random.u8(1..4) {
            let (place, any) = (random.usize(..bytes.len()), random.u8(..));
            bytes[place] = [0, 1, 2, 255, any][random.usize(..5)];
        }
        let budget = &mut Budget::default();
        refused += u32::from(match name {
            "a.wav" | "a.ogg" => Sound::read(&bytes, budget).is_err(),
            _ => SpriteSheet::read([(name, &bytes[..])], None, budget).is_err(),
        });
    }
    assert!(refused > 500, "{refused}");
}

#[test]
fn a_released_package_with_its_files_as_they_were_saved_is_read() {
    let package = Package::from_bytes(include_bytes!("media/version_1.pfpack")).unwrap();
    assert_eq!(package.media().sheets[0].files, ["art/lamp.aseprite"]);
    let frames = packed_sheet(&package, 0).frames;
    assert!(frames.iter().map(|frame| frame.pixels[63]).eq([RED, [0, 0, 255, 255]]));
    let click = Sound::read(&package.media().files["art/click.wav"], &mut Budget::default());
    assert_eq!(click.unwrap().samples, [[0.0; 2], [0.5; 2]]);
}

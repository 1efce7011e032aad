//! Images and sounds: what is read from each kind of file, and what is reported about a bad one.
//!
//! In an Aseprite file, a cel is one layer's picture on one frame, a tag is a named run of frames,
//! and a slice is a named rectangle. `cel(1, 2, …)` puts one on frame 1 and layer 2.

mod aseprite;
mod hints;
mod package_contents;
mod sound;
mod sprite_folders;

use fastrand::Rng;
use glam::{UVec2, uvec2, vec2};
use passframe_compiler::{Moveset, compile};
use passframe_media::{Budget, Sound, SpriteSheet, UnpackedCel, unpack_sheets};
use passframe_runtime::Package;
use passframe_tests::files::aseprite::{
    Aseprite, Cel, ColorDepth, LAYER_REFERENCE, LAYER_VISIBLE, Layer, REPEAT_FOREVER,
    TAG_PING_PONG, TAG_REVERSE, TILESET_EMBEDDED, TILESET_ZERO_IS_EMPTY,
};
use passframe_tests::files::{PNG_HEADER_LENGTH, gif, png, wav};
use passframe_tests::{LIBRARY, Scene, build_with, plain_report};

use crate::support::seed_count;

/// Three seconds of Vorbis, with a tone of 440 Hz on the left and one of 660 Hz on the right.
const OGG: &[u8] = include_bytes!("../sounds/tone.ogg");
/// Half a second of the same tones, with the title `secret`.
const MP3: &[u8] = include_bytes!("../sounds/tone.mp3");
const FLAC: &[u8] = include_bytes!("../sounds/tone.flac");

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// Makes a moveset of some files, and a source file in the folder `art`.
fn art_moveset(source: &str, files: &[(&str, &[u8])]) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("art/test.rig", source);
    for &(path, bytes) in files {
        moveset.add(path, bytes);
    }
    moveset
}

/// Writes a rig whose only bone has a sprite with these arguments.
fn rig_with_sprite(arguments: &str) -> String {
    format!("rig R {{ bone body {{ sprite({arguments}) }} }}")
}

fn read_aseprite(file: &Aseprite) -> SpriteSheet {
    SpriteSheet::read([("a.aseprite", &file.to_bytes()[..])], None, &mut Budget::default()).unwrap()
}

fn read_sound(bytes: &[u8]) -> Sound {
    Sound::read(bytes, &mut Budget::default()).unwrap()
}

/// Stores a package, and reads one of its sprite sheets back as the game does. A package does not
/// store clear margins, so the frames are only as large as their visible pixels need.
fn packed_sheet(package: &Package, index: usize) -> SpriteSheet {
    let stored = Package::from_bytes(&package.to_bytes()).unwrap();
    let cels = unpack_sheets(stored.media(), &mut Budget::default()).unwrap().swap_remove(index);
    let to_frame =
        |cel: UnpackedCel| passframe_media::Cel { offset: cel.offset.as_uvec2(), image: cel.image };
    let frames: Vec<_> =
        cels.into_iter().map(|cel| cel.map(to_frame).unwrap_or_default()).collect();
    let size = frames.iter().map(|cel| cel.offset + cel.image.size).fold(UVec2::ONE, UVec2::max);
    SpriteSheet { size, frames, ..SpriteSheet::default() }
}

/// Lists one pixel of each frame of a sheet.
fn pixel_of_each_frame(sheet: &SpriteSheet, pixel_index: usize) -> Vec<[u8; 4]> {
    (0..sheet.frames.len()).map(|frame| sheet.whole_frame(frame).pixels[pixel_index]).collect()
}

/// Lists the red of one pixel of each frame. Tests number their frames in that channel.
fn red_of_each_frame(sheet: &SpriteSheet, pixel_index: usize) -> Vec<u8> {
    pixel_of_each_frame(sheet, pixel_index).into_iter().map(|[red, ..]| red).collect()
}

/// Makes a file of four frames, each 50 ms or 3 ticks long, with two tags and a slice that moves on
/// the third frame.
fn runner_sprite() -> Aseprite {
    Aseprite::rgba([8, 8], &[50; 4])
        .layer(Layer::PLAIN)
        .cel(0, 0, &RED)
        .directed_tag("Run Fast", [0, 3], TAG_PING_PONG, REPEAT_FOREVER)
        .directed_tag("back", [1, 2], TAG_REVERSE, 2)
        .slice("Sword Tip", &[[0, 4, 0, 2, 2], [2, 6, 4, 2, 2]])
}

#[test]
fn a_sheet_is_cut_across_and_then_down() {
    let image = png(4, 4, |x, y| [(x / 2 + y / 2 * 2) as u8, 0, 0, 255]);
    let cell_size = Some(uvec2(2, 2));
    let sheet =
        SpriteSheet::read([("a.png", &image[..])], cell_size, &mut Budget::default()).unwrap();
    assert_eq!(red_of_each_frame(&sheet, 3), [0, 1, 2, 3]);
}

#[test]
fn a_sequence_of_images_goes_by_number() {
    let image = |red| png(1, 1, |_, _| [red, 0, 0, 255]);
    let files: [(&str, &[u8]); 4] = [
        ("art/go/10.png", &image(10)),
        ("art/go/02.png", &image(2)),
        ("art/go/1.png", &image(1)),
        ("art/go/old.png", &image(99)),
    ];
    let source = r#"particle dust { burst(life: 9) { sprite("./go\\#.png") } }"#;
    let package = build_with(&art_moveset(source, &files), &LIBRARY);
    assert_eq!(red_of_each_frame(&packed_sheet(&package, 0), 0), [1, 2, 10]);
}

#[test]
fn rgba_grey_and_indexed_aseprite_files_give_the_same_pixels() {
    let blank = |depth| Aseprite::new([2, 1], depth, &[100]).layer(Layer::PLAIN);
    let grey = [90, 90, 90, 255];
    for file in [
        blank(ColorDepth::Rgba).cel(0, 0, &[grey, CLEAR].concat()),
        blank(ColorDepth::Grey).cel(0, 0, &[90, 255, 0, 0]),
        blank(ColorDepth::Indexed).palette(&[[0, 0, 0, 255], grey]).cel(0, 0, &[1, 0]),
    ] {
        assert_eq!(read_aseprite(&file).whole_frame(0).pixels, [grey, CLEAR]);
    }
}

#[test]
fn hidden_groups_and_references_are_left_out_and_a_cels_opacity_counts() {
    let file = Aseprite::rgba([1, 1], &[100])
        .layer(Layer::PLAIN)
        .layer(Layer { flags: 0, ..Layer::GROUP })
        .layer(Layer::CHILD)
        .layer(Layer { flags: LAYER_VISIBLE | LAYER_REFERENCE, ..Layer::PLAIN })
        .raw_cel(Cel { opacity: 128, ..Cel::new(0, 0) }, &RED)
        .cel(0, 2, &GREEN)
        .cel(0, 3, &BLUE);
    assert_eq!(read_aseprite(&file).whole_frame(0).pixels, [[255, 0, 0, 128]]);
}

#[test]
fn tags_become_animations_and_slices_become_bones() {
    let source = rig_with_sprite(r#""hero.ase", scale: 2"#)
        + r#"extend rig R { animation back(frames: 12) { subanimation back; key 1 { body(move: (0, 1)) } } }
             entity A {
                 rig = R; start = Go
                 action Go { enter { play Run } }
                 subaction Run(animation: "run_fast") { main { hitbox(id: 0, bone: sword_tip); at 18; play Back } }
                 subaction Back(animation: "back") {}
             }"#;
    let moveset = art_moveset(&source, &[("art/hero.ase", &runner_sprite().to_bytes())]);
    let mut scene = Scene::solo(&build_with(&moveset, &LIBRARY), "A");
    let shown_cel = |scene: &Scene| scene.fighter(0).appearance().bones[1].frame;

    // `run_fast` plays there and back, and its hitbox follows the slice.
    let first_key = vec2(2.0, 14.0);
    let second_key = vec2(6.0, 6.0);
    for (ticks, cel, hitbox_position) in [
        (1, 1.0, first_key),
        (3, 2.0, first_key),
        (3, 3.0, second_key),
        (3, 4.0, second_key),
        (3, 3.0, second_key),
        (3, 2.0, first_key),
    ] {
        scene.wait(ticks);
        assert_eq!(shown_cel(&scene), cel);
        assert_eq!(scene.simulation.tested_hitboxes().next().unwrap().to, hitbox_position);
    }

    // `back` plays in reverse, twice.
    for (ticks, cel) in [(2, 3.0), (3, 2.0), (3, 3.0), (3, 2.0)] {
        scene.wait(ticks);
        assert_eq!(shown_cel(&scene), cel);
    }
}

#[test]
fn mono_and_stereo_wav_files_are_read() {
    let mono = read_sound(&wav(1, &[128, 192]));
    assert_eq!(mono, Sound { sample_rate: 8000, samples: vec![[0.0; 2], [0.5; 2]] });
    let stereo = read_sound(&wav(2, &[64, 192]));
    assert_eq!(stereo.samples, [[-0.5, 0.5]]);
}

#[test]
fn an_ogg_file_is_read_whole() {
    let tone = read_sound(OGG);
    assert_eq!(tone.sample_rate, 22_050);
    assert_eq!(tone.samples.len(), 3 * 22_050);
    assert_has_test_tones(&tone);
}

#[test]
fn mp3_and_flac_files_are_read_whole_with_no_silence_added() {
    for file in [MP3, FLAC] {
        let tone = read_sound(file);
        assert_eq!((tone.sample_rate, tone.samples.len()), (22_050, 22_050 / 2));
        assert_has_test_tones(&tone);
    }
}

/// Checks for 440 Hz on the left and 660 Hz on the right.
fn assert_has_test_tones(tone: &Sound) {
    for (channel, hertz) in [(0, 440), (1, 660)] {
        let pairs = tone.samples.windows(2);
        let cycles = pairs.filter(|pair| pair[0][channel] < 0.0 && pair[1][channel] >= 0.0).count();
        let expected = hertz * tone.samples.len() / tone.sample_rate as usize;
        assert!(cycles.abs_diff(expected) <= 3, "{cycles} cycles in channel {channel}");
    }
}

#[test]
fn a_wav_or_an_ogg_is_played_in_place_of_the_mp3_that_it_was_made_from() {
    let source = r#"fn _play() { sound("roar"); sound("purr") }"#;
    let files: [(&str, &[u8]); _] = [
        ("roar.mp3", MP3),
        ("roar.ogg", OGG),
        ("purr.mp3", MP3),
        ("purr.flac", FLAC),
        ("broken.mp3", b""),
    ];
    let package = build_with(&art_moveset(source, &files), &LIBRARY);
    assert_eq!(Vec::from_iter(package.media().files.keys()), ["purr.flac", "roar.ogg"]);
}

#[test]
fn a_gif_is_composited_and_keeps_its_timing() {
    // The second frame covers only the right pixel, and is cleared again before the third.
    let bytes =
        gif([2, 1], &[(0, &[RED, RED], 5, false), (1, &[GREEN], 0, true), (0, &[BLUE], 20, false)]);
    let sheet = SpriteSheet::read([("a.gif", &bytes[..])], None, &mut Budget::default()).unwrap();
    let frames: Vec<_> = (0..3).map(|index| sheet.whole_frame(index).pixels).collect();
    assert_eq!(frames, [[RED, RED], [RED, GREEN], [BLUE, CLEAR]]);
    assert_eq!(sheet.milliseconds, [50, 100, 200]);
}

#[test]
fn numbered_images_of_different_sizes_stand_on_one_floor() {
    let files = [("1.png", &png(3, 2, |_, _| RED)[..]), ("2.png", &png(1, 1, |_, _| BLUE)[..])];
    let sheet = SpriteSheet::read(files, None, &mut Budget::default()).unwrap();
    assert_eq!(sheet.whole_frame(1).pixels, [CLEAR, CLEAR, CLEAR, CLEAR, BLUE, CLEAR]);
}

/// Copies a PNG file, with a valid header that claims a size of 60,000 by 60,000 pixels.
fn with_vast_header(png: &[u8]) -> Vec<u8> {
    let signature_and_length = &png[..12];
    let side = 60_000_u32.to_be_bytes();
    // The five bytes after the size say 8 bits a channel, RGBA, and no interlacing.
    let header = [&b"IHDR"[..], &side, &side, &[8, 6, 0, 0, 0]].concat();
    let checksum = crc32fast::hash(&header).to_be_bytes();
    [signature_and_length, &header, &checksum, &png[PNG_HEADER_LENGTH..]].concat()
}

fn first_half(bytes: &[u8]) -> Vec<u8> {
    bytes[..bytes.len() / 2].to_vec()
}

#[test]
fn a_missing_truncated_or_oversized_file_is_named() {
    let noisy = png(8, 8, |x, y| [(x * 37 + y * y * 11) as u8, (x * y * 5) as u8, 0, 255]);
    let hero_png = rig_with_sprite(r#""hero.png""#);
    let hero_ase = rig_with_sprite(r#""hero.ase""#);
    let thud = r#"entity A { action B { enter { sound("thud") } } start = B }"#;
    // Each case is a source, and the path and the bytes of the moveset's only other file.
    let cases: [(&str, &str, Vec<u8>); _] = [
        (&rig_with_sprite(r#""Hero.png""#), "art/hero.png", noisy.clone()),
        (&rig_with_sprite(r#""hero.gif""#), "art/hero.png", noisy.clone()),
        (&hero_png, "art/hero.png", first_half(&noisy)),
        (&hero_png, "art/hero.png", b"GIF89a, saved under the wrong name".to_vec()),
        (&hero_png, "art/hero.png", with_vast_header(&noisy)),
        (&hero_png, "art/hero.png", png(1025, 1, |_, _| RED)),
        (&rig_with_sprite(r#""hero.png", cell: (3, 8)"#), "art/hero.png", noisy.clone()),
        (&hero_ase, "art/hero.ase", first_half(&runner_sprite().to_bytes())),
        (&hero_ase, "art/hero.ase", Aseprite::rgba([1000, 1000], &[1; 1100]).to_bytes()),
        // This cel is on a layer that the file does not have.
        (&hero_ase, "art/hero.ase", runner_sprite().cel(1, 1, &RED).to_bytes()),
        ("", "night.lut.png", noisy),
        (thud, "sounds/thud.wav", first_half(&wav(1, &[128; 9000]))),
        (thud, "sounds/thud.wav", Vec::new()),
        (thud, "sounds/thud.wav", wav(65, &[128; 65])),
        (thud, "sounds/thud.wav", vec![0; 65 << 20]),
        (thud, "sounds/thud.ogg", OGG[..OGG.len() - 300].to_vec()),
        (thud, "sounds/thud.ogg", OGG[..200].to_vec()),
        (thud, "sounds/thud.flac", first_half(FLAC)),
        (thud, "sounds/thud.mp3", b"<html>Not found</html>".to_vec()),
        (&rig_with_sprite(r#""hero.gif""#), "art/hero.gif", png(1, 1, |_, _| RED)),
    ];

    let mut reports = Vec::new();
    for (source, path, bytes) in cases {
        let compilation = compile(&art_moveset(source, &[(path, &bytes)]), &LIBRARY);
        let report = plain_report(&compilation);
        assert_eq!(compilation.diagnostics().len(), 1, "{path}: {report}");
        assert!(compilation.into_package().is_none(), "{path}: {report}");
        reports.push(report);
    }
    insta::assert_snapshot!("bad_files", reports.concat());
}

/// Lists the name and the bytes of a small, mostly valid file in each format that is read.
fn sample_files() -> [(&'static str, Vec<u8>); 12] {
    let indexed = Aseprite::new([2, 1], ColorDepth::Indexed, &[9])
        .layer(Layer::PLAIN)
        .palette(&[RED; 2])
        .raw_cel(Cel { opacity: 9, ..Cel::new(0, 0) }, &[1, 0]);
    let tiled = Aseprite::new([4, 2], ColorDepth::Grey, &[9, 9])
        .tileset(TILESET_EMBEDDED | TILESET_ZERO_IS_EMPTY, [2, 2], 2, &[200; 16])
        .layer(Layer::GROUP)
        .layer(Layer { child_level: 1, ..Layer::TILEMAP })
        .tilemap_cel(Cel::new(0, 1), [2, 1], &[1, 0xe000_0001])
        .linked_cel(Cel::new(1, 1), 0);
    [
        ("a.ase", tiled.to_bytes()),
        ("a.wav", sound::IMA.to_vec()),
        ("a.wav", sound::MICROSOFT.to_vec()),
        ("a.wav", sound::GSM.to_vec()),
        ("a.ase", runner_sprite().to_bytes()),
        ("a.ase", indexed.to_bytes()),
        ("a.png", png(4, 4, |_, _| RED)),
        ("a.wav", wav(2, &[128; 40])),
        ("a.ogg", OGG[..4500].to_vec()),
        ("a.mp3", MP3[..900].to_vec()),
        ("a.flac", FLAC.to_vec()),
        ("a.gif", gif([2, 1], &[(0, &[RED, RED], 5, true), (1, &[GREEN], 0, false)])),
    ]
}

/// Overwrites one to three bytes, mostly with values that are special in a header.
fn overwrite_random_bytes(random: &mut Rng, bytes: &mut [u8]) {
    for _ in 0..random.u8(1..4) {
        let index = random.usize(..bytes.len());
        let any_value = random.u8(..);
        bytes[index] = [0, 1, 2, 255, any_value][random.usize(..5)];
    }
}

#[test]
fn a_damaged_file_is_read_or_refused() {
    let files = sample_files();
    let mut refused_count = 0;
    for seed in 0..seed_count(6000) {
        let (name, mut bytes) = files[seed as usize % files.len()].clone();
        overwrite_random_bytes(&mut Rng::with_seed(seed), &mut bytes);

        let budget = &mut Budget::default();
        let is_refused = match name {
            "a.wav" | "a.ogg" | "a.mp3" | "a.flac" => Sound::read(&bytes, budget).is_err(),
            _ => SpriteSheet::read([(name, &bytes[..])], None, budget).is_err(),
        };
        if is_refused {
            refused_count += 1;
        }
    }
    // Enough of the damage must be noticed, or the test shows little.
    assert!(refused_count > 500, "{refused_count}");
}

#[test]
fn a_released_package_with_its_files_as_they_were_saved_is_read() {
    let package = Package::from_bytes(include_bytes!("media/version_1.pfpack")).unwrap();
    assert_eq!(package.media().sheets[0].files, ["art/lamp.aseprite"]);
    assert_eq!(pixel_of_each_frame(&packed_sheet(&package, 0), 63), [RED, BLUE]);
    let click = read_sound(&package.media().files["art/click.wav"]);
    assert_eq!(click.samples, [[0.0; 2], [0.5; 2]]);
}

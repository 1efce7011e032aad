//! A package holds only what its moveset shows or plays: no unused assets, metadata, comments or
//! tests.
//!
//! A package is a compiled moveset, as it is sent to other players. A grade is a colour lookup
//! table, and a cel is one picture of a sprite.

use glam::uvec2;
use passframe_compiler::{Moveset, compile, compile_for_editing};
use passframe_media::{Budget, Lut};
use passframe_runtime::Package;
use passframe_runtime::builtins::STANDARD_SOUNDS;
use passframe_tests::files::aseprite::{Aseprite, LAYER_REFERENCE, LAYER_VISIBLE, Layer};
use passframe_tests::files::{
    WAV_PCM, png, riff_chunk, wav, wav_format, wav_from_chunks, with_png_chunk,
};
use passframe_tests::{LIBRARY, build_with, link, moveset};

use super::sound::tagged_ogg;
use super::{CLEAR, FLAC, MP3, OGG, RED, packed_sheet, pixel_of_each_frame, red_of_each_frame};
use crate::support::assert_contains;

/// The word with which the tests here mark anything that must stay out of a package.
const SECRET: &str = "secret";

fn moveset_with_files(source: &str, files: &[(&str, Vec<u8>)]) -> Moveset {
    let mut moveset = moveset(source);
    for (path, bytes) in files {
        moveset.add(*path, &bytes[..]);
    }
    moveset
}

/// Builds a package, and checks that it links and that [`SECRET`] is nowhere in it, in any letter
/// case.
fn build_without_secrets(source: &str, files: &[(&str, Vec<u8>)]) -> Package {
    let package = build_with(&moveset_with_files(source, files), &LIBRARY);
    link([&package]);
    let bytes = package.to_bytes().to_ascii_lowercase();
    if let Some(offset) = bytes.windows(SECRET.len()).position(|word| word == SECRET.as_bytes()) {
        panic!("the package leaks: {}", bytes[offset.saturating_sub(20)..].escape_ascii());
    }
    package
}

fn file_names(package: &Package) -> Vec<&str> {
    package.media().files.keys().map(String::as_str).collect()
}

/// Pairs each path with a WAV file of one sample.
fn placeholder_sounds(paths: &[String]) -> Vec<(&str, Vec<u8>)> {
    paths.iter().map(|path| (path.as_str(), wav(1, &[128]))).collect()
}

/// Encodes a colour grade that changes nothing.
fn neutral_lut() -> Vec<u8> {
    Lut::neutral(16).image().to_png()
}

/// Encodes a strip of one-pixel cels, in which each cel's red is its number, from 1.
fn numbered_strip(cel_count: u32) -> Vec<u8> {
    png(cel_count, 1, |x, _| [x as u8 + 1, 0, 0, 255])
}

/// Lists the numbers of the cels that a package keeps of a [`numbered_strip`], with 0 for each cel
/// that it has cleared.
fn kept_cels(package: &Package, sheet_index: usize) -> Vec<u8> {
    red_of_each_frame(&packed_sheet(package, sheet_index), 0)
}

#[test]
fn a_sound_is_kept_however_the_code_comes_by_its_name() {
    let source = r#"
        const SHOUT = "constant"
        const _SPARE: sound = "spare"
        const PAIR: [sound; 2] = ["first", "second"]
        fn cry(voice: sound = "default") { sound(voice) }
        entity A: Fighter {
            var voice: sound = "variable"
            override action NeutralSpecial {
                enter {
                    sound(SHOUT); sound(PAIR[round(percent) % 2]); loop_sound(voice); cry()
                    voice = "assigned"
                    particle("fire"); log("logged")
                }
            }
            test "it" { let _heard: sound = "tested" }
        }"#;
    let kept = ["assigned", "constant", "default", "first", "second", "variable"];
    let dropped = ["spare", "fire", "logged", "tested", "secret"];
    let paths: Vec<_> =
        kept.iter().chain(&dropped).map(|name| format!("secret/{name}.wav")).collect();

    let package = build_without_secrets(source, &placeholder_sounds(&paths));

    assert_eq!(file_names(&package), kept.map(|name| format!("{name}.wav")));
}

#[test]
fn a_replacement_for_a_standard_sound_is_kept_if_the_library_or_the_game_plays_it() {
    let paths: Vec<_> = STANDARD_SOUNDS.iter().map(|name| format!("{name}.wav")).collect();
    let package = build_without_secrets("entity A: Fighter {}", &placeholder_sounds(&paths));
    let dropped: Vec<_> =
        paths.iter().filter(|path| !package.media().files.contains_key(*path)).collect();
    // The announcer's sounds belong to no entity, so no moveset can replace them.
    assert_eq!(dropped, ["count.wav", "go.wav", "game.wav"]);
}

#[test]
fn a_grade_is_kept_if_the_moveset_the_library_or_the_game_uses_it() {
    let grades = ["faded.lut.png", "night.lut.png", "rage.LUT.PNG", "secret.lut.png"];
    let package = build_without_secrets(
        r#"fn _rage() { grade("rage") }"#,
        &grades.map(|name| (name, neutral_lut())),
    );
    assert_eq!(file_names(&package), ["faded.lut.png", "rage.lut.png"]);
}

#[test]
fn sounds_lose_their_tags_and_keep_their_encoding() {
    let tags = [b"LIST", b"bext", b"iXML", b"id3 "].map(|id| riff_chunk(id, SECRET.as_bytes()));
    let format = wav_format(WAV_PCM, 1, 1, 8, b"\x06\0secret");
    let chunks = [format, tags.concat(), riff_chunk(b"data", &[1, 2]), tags.concat()];
    let tagged_wav = [wav_from_chunks(&chunks), SECRET.into()].concat();
    let source = r#"fn _play() { sound("a"); sound("b"); sound("c"); sound("d") }"#;
    let files = [
        ("a.wav", tagged_wav),
        ("b.ogg", tagged_ogg(SECRET)),
        ("c.mp3", MP3.into()),
        ("d.flac", FLAC.into()),
    ];

    let package = build_without_secrets(source, &files);

    assert_eq!(super::read_sound(&package.media().files["c.mp3"]), super::read_sound(MP3));
    assert_eq!(super::read_sound(&package.media().files["d.flac"]), super::read_sound(FLAC));
    assert_eq!(package.media().files["a.wav"], wav(1, &[1, 2]));
    assert!(package.media().files["b.ogg"].len() < OGG.len());
}

#[test]
fn images_that_look_the_same_give_the_same_package() {
    let source = r#"particle dust { burst(life: 9) { sprite("secret/a.png") } }
                    fn _rage() { grade("rage") }"#;
    // The image's second pixel is clear, and may still hold the colour that an artist erased.
    let image = |erased_pixel| png(2, 1, |x, _| if x == 0 { RED } else { erased_pixel });
    let with_metadata = |mut png: Vec<u8>| {
        for id in [b"tEXt", b"iTXt", b"zTXt", b"eXIf", b"iCCP", b"tIME", b"prVt"] {
            png = with_png_chunk(&png, id, b"secret\0");
        }
        [png, SECRET.into()].concat()
    };
    let plain_files = [("secret/a.png", image(CLEAR)), ("rage.lut.png", neutral_lut())];
    let tagged_files = [
        ("secret/a.png", with_metadata(image([1, 2, 3, 0]))),
        ("rage.lut.png", with_metadata(neutral_lut())),
    ];

    let plain = build_without_secrets(source, &plain_files);
    let tagged = build_without_secrets(source, &tagged_files);

    assert!(tagged.to_bytes() == plain.to_bytes());
    assert_eq!(packed_sheet(&plain, 0).whole_frame(0).pixels, [RED]);
}

/// Packs an image of 3 by 3 cels, each 100 pixels square, and checks every pixel that comes back.
fn assert_pixels_survive_packing(pixel_at: impl Fn(u32, u32) -> [u8; 4]) {
    let source = r#"particle dust { burst(life: 9) { sprite("a.png", cell: (100, 100)) } }"#;
    let package = build_without_secrets(source, &[("a.png", png(300, 300, &pixel_at))]);

    let sheet = packed_sheet(&package, 0);
    assert_eq!(sheet.frames.len(), 9);
    for (frame, index) in sheet.frames.iter().zip(0..) {
        let corner = uvec2(index % 3, index / 3) * 100;
        let expected =
            (0..100 * 100).map(|offset| pixel_at(corner.x + offset % 100, corner.y + offset / 100));
        assert!(frame.image.pixels.iter().copied().eq(expected), "frame {index}");
    }
}

#[test]
fn every_pixel_that_shows_is_kept_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..300 * 300).map(|_| random.u8(..9)).collect();
    // The images are opaque and noisy, translucent in many colours, and translucent in few colours.
    assert_pixels_survive_packing(|x, y| [x as u8, y as u8, noise[(y * 300 + x) as usize], 255]);
    assert_pixels_survive_packing(|x, y| [x as u8, y as u8, 7, (x + y) as u8 | 1]);
    assert_pixels_survive_packing(|x, _| [9, 9, 9, x as u8 | 1]);
}

/// A grade ignores alpha, so the colours under its clear pixels matter.
#[test]
fn a_grade_keeps_the_colours_of_its_clear_pixels() {
    let clear = png(256, 16, |x, y| [x as u8, y as u8, 3, 0]);
    let package =
        build_without_secrets(r#"fn _rage() { grade("rage") }"#, &[("rage.lut.png", clear)]);
    let grade = Lut::from_png(&package.media().files["rage.lut.png"], &mut Budget::default());
    assert_eq!(grade.unwrap().image().get(uvec2(200, 9)), [200, 9, 3, 255]);
}

#[test]
fn an_aseprite_file_gives_the_same_package_as_one_with_only_what_shows() {
    const EXTERNAL_FILES_CHUNK: u16 = 0x2008;
    const USER_DATA_CHUNK: u16 = 0x2020;

    let source = r#"rig R { bone body { sprite("a.ase") } }
        entity A { rig = R; subaction S(animation: "run") { main { hitbox(id: 0, bone: tip) } } }"#;
    let add_used_tag_and_slice =
        |file: Aseprite| file.tag("Run", [0, 0]).slice("Tip", &[[0, 0, 0, 1, 1]]);
    let blank = Aseprite::rgba([1, 1], &[100; 3]);
    let minimal = add_used_tag_and_slice(blank.clone().layer(Layer::PLAIN).cel(0, 0, &RED));

    // Only the red of layer 1 shows. The other layers are covered, hidden or for reference, and
    // each cel's second pixel is off the canvas.
    let mut cluttered = blank.chunk(0, EXTERNAL_FILES_CHUNK, &[SECRET.into()]);
    let layer_flags = [LAYER_VISIBLE, LAYER_VISIBLE, 0, LAYER_VISIBLE | LAYER_REFERENCE];
    for (flags, layer) in layer_flags.into_iter().zip(0..) {
        let color = if layer == 1 { RED } else { [9, 9, 9, 255] };
        cluttered = cluttered
            .layer(Layer { name: SECRET, flags, ..Layer::PLAIN })
            .chunk(0, USER_DATA_CHUNK, &[SECRET.into()])
            .cel(0, layer, &[color, [7; 4]].concat());
    }
    // Nothing uses this tag, this slice or these two frames.
    cluttered = cluttered
        .cel(1, 0, &RED)
        .tag("Secret Move", [1, 1])
        .cel(2, 0, &RED)
        .slice("Secret Note", &[[0, 0, 0, 1, 1]]);
    cluttered = add_used_tag_and_slice(cluttered);

    let from_minimal = build_without_secrets(source, &[("a.ase", minimal.to_bytes())]);
    let from_cluttered = build_without_secrets(source, &[("a.ase", cluttered.to_bytes())]);

    assert!(from_cluttered.to_bytes() == from_minimal.to_bytes());
    assert_eq!(pixel_of_each_frame(&packed_sheet(&from_cluttered, 0), 0), [RED, CLEAR, CLEAR]);
}

/// Rigs and particles of which only some parts can ever be shown. [`rig_files`] has their images.
const RIGS: &str = r#"
    rig Base {
        bone body { sprite("a.png", cell: (1, 1)) }
        bone hat { sprite("replaced.png") }
        animation inner(frames: 9) { key 1 { body(frame: 3) } }
    }
    rig Worn: Base {
        bone hat {
            ellipse(radius: 1)
            look open { sprite("open.png") }
            look secret { sprite("unseen.png") }
        }
        animation run(frames: 9) {
            subanimation inner
            key 3 { body(frame: 5); hat(look: open) }
            key 9(ease: linear) { body(frame: 7) }
        }
        animation secret(frames: 9) { key 1 { body(frame: 8); hat(look: secret) } }
    }
    rig Secret { bone body { sprite("unseen.png") } }
    particle secret { burst(life: 9) { sprite("unseen.png") } }
    particle puff { burst(life: 9) { sprite("puff.png", cell: (1, 1)) } }
    entity A { rig = Worn; subaction S(animation: "run") { main { particle("puff") } } }"#;

fn rig_files() -> [(&'static str, Vec<u8>); 5] {
    [
        ("a.png", numbered_strip(9)),
        ("replaced.png", numbered_strip(1)),
        ("open.png", numbered_strip(1)),
        ("unseen.png", numbered_strip(1)),
        ("puff.png", numbered_strip(2)),
    ]
}

#[test]
fn art_that_nothing_can_show_is_left_out() {
    let package = build_without_secrets(RIGS, &rig_files());
    let sheet_count = package.media().sheets.len();
    let sheets: Vec<_> = (0..sheet_count).map(|index| kept_cels(&package, index)).collect();
    // The sheets are those of `a.png`, `replaced.png`, `open.png` and `puff.png`. The body shows
    // cel 1 at rest, cel 3 in `inner`, and cels 5 to 7 in `run`.
    let expected: [&[u8]; 4] = [&[1, 0, 3, 0, 5, 6, 7, 0, 0], &[0], &[1], &[1, 2]];
    assert_eq!(sheets, expected);
}

#[test]
fn a_tag_that_only_an_inherited_move_plays_is_kept() {
    let mut art = Aseprite::rgba([1, 1], &[100; 4]).layer(Layer::PLAIN);
    for frame in 0..4 {
        art = art.cel(frame, 0, &[frame as u8 + 1, 0, 0, 255]);
    }
    let art = art.tag("Secret", [1, 1]).tag("Idle", [2, 3]).to_bytes();
    for base in ["", ": Humanoid"] {
        let source = format!(
            r#"rig R{base} {{ bone art {{ sprite("a.ase") }} }}
               entity A: Fighter {{ rig = R }}
               entity B: A {{}}"#
        );
        let package = build_without_secrets(&source, &[("a.ase", art.clone())]);
        assert_eq!(kept_cels(&package, 0), [1, 0, 3, 4], "{base}");
    }
}

#[test]
fn an_editor_is_shown_the_art_that_nothing_uses_yet() {
    let moveset = moveset_with_files(RIGS, &rig_files());
    let package = compile_for_editing(&moveset, &LIBRARY).into_package().unwrap();
    assert_eq!(kept_cels(&package, 0), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert!(package.media().particles.contains_key(SECRET));
    assert_eq!(package.rigs().len(), 3);
}

#[test]
fn a_movesets_listing_has_what_its_package_leaves_out() {
    let mut moveset = moveset_with_files(RIGS, &rig_files());
    moveset.add("sounds/spare.wav", wav(1, &[128]));
    let listing = compile(&moveset, &LIBRARY).listing().unwrap();
    for line in ["rig Secret", "particle secret", "\"unseen.png\"", "\"sounds/spare.wav\""] {
        assert_contains(&listing, line);
    }
}

#[test]
fn sprites_that_share_a_file_or_repeat_a_large_frame_store_it_once() {
    let source = r#"particle dust { burst(life: 9) { sprite("a.png", cell: (256, 256)) } }
                    particle hit { burst(life: 9) { sprite("a.png", cell: (256, 256)) } }"#;
    let three_equal_frames = png(768, 256, |x, y| [x as u8, y as u8, 0, 255]);
    let package = build_without_secrets(source, &[("a.png", three_equal_frames)]);
    assert_eq!(file_names(&package), ["0.png"]);
    assert_eq!(packed_sheet(&package, 1).frames.len(), 3);
}

#[test]
fn tests_and_comments_that_the_game_never_shows_are_left_out() {
    let source = r#"
        /// Shown as it is chosen.
        entity A: Fighter {
            /// Secret.
            const _NOTE = "secret"
            /// Shown in the move list.
            override subaction Jab1(frames: 9) { main { log(1) } } // Secret.
            /// Secret.
            action _Helper {}
        }
        /// Secret.
        entity _Shot: Projectile {}"#;
    let tests = r#"extend A { test "secret" { log("secret") } }"#;
    let package = build_without_secrets(
        source,
        &[("secret.moves", tests.into()), ("secret.rig", Vec::new())],
    );
    let docs: Vec<_> = package.docs().iter().map(|doc| doc.text.as_str()).collect();
    assert_eq!(docs, ["Shown as it is chosen.", "Shown in the move list."]);
}

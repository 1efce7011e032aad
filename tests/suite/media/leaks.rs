//! A package holds only what its moveset shows or plays.

use glam::uvec2;
use passframe_compiler::{Moveset, compile, compile_for_editing};
use passframe_media::{Budget, Lut};
use passframe_runtime::Package;
use passframe_runtime::builtins::STANDARD_SOUNDS;
use passframe_tests::files::*;
use passframe_tests::{LIBRARY, build_with, link, moveset};

use super::sound::tagged_ogg;
use super::{OGG, RED, packed_sheet};

const SECRET: &str = "secret";

/// Also checks that it links, and that it has the word [`SECRET`] nowhere in any letter case.
fn build(source: &str, files: &[(&str, Vec<u8>)]) -> Package {
    let package = build_with(&with(source, files), &LIBRARY);
    link([&package]);
    let bytes = package.to_bytes().to_ascii_lowercase();
    let found = bytes.windows(SECRET.len()).position(|word| word == SECRET.as_bytes());
    assert_eq!(found.map(|at| bytes[at.saturating_sub(20)..].escape_ascii().to_string()), None);
    package
}

fn with(source: &str, files: &[(&str, Vec<u8>)]) -> Moveset {
    let mut moveset = moveset(source);
    for (name, bytes) in files {
        moveset.add(*name, &bytes[..]);
    }
    moveset
}

fn file_names(package: &Package) -> Vec<&str> {
    package.media().files.keys().map(String::as_str).collect()
}

fn lut() -> Vec<u8> {
    Lut::neutral(16).image().to_png()
}

/// Cells of one pixel, each as red as its number.
fn strip(frames: u32) -> Vec<u8> {
    png(frames, 1, |x, _| [x as u8 + 1, 0, 0, 255])
}

/// The numbers of the cells of a [`strip`], with 0 for each that is clear.
fn cells(package: &Package, sheet: usize) -> Vec<u8> {
    packed_sheet(package, sheet).frames.iter().map(|frame| frame.pixels[0][0]).collect()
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
    let names: Vec<_> = kept.iter().chain(&dropped).map(|it| format!("secret/{it}.wav")).collect();
    let files: Vec<_> = names.iter().map(|name| (&name[..], wav(1, &[128]))).collect();
    assert_eq!(file_names(&build(source, &files)), kept.map(|name| format!("{name}.wav")));
}

#[test]
fn a_replacement_is_kept_if_the_library_or_the_game_asks_for_it() {
    let names: Vec<_> = STANDARD_SOUNDS.iter().map(|name| format!("{name}.wav")).collect();
    let files: Vec<_> = names.iter().map(|name| (&name[..], wav(1, &[128]))).collect();
    let package = build("entity A: Fighter {}", &files);
    let dropped = names.iter().filter(|name| !package.media().files.contains_key(*name));
    // The announcer is no entity's, so no moveset can replace it.
    assert_eq!(Vec::from_iter(dropped), ["count.wav", "go.wav", "game.wav"]);

    let grades = ["faded.lut.png", "night.lut.png", "rage.LUT.PNG", "secret.lut.png"];
    let package = build(r#"fn _rage() { grade("rage") }"#, &grades.map(|name| (name, lut())));
    assert_eq!(file_names(&package), ["faded.lut.png", "rage.lut.png"]);
}

#[test]
fn sounds_lose_their_tags_and_keep_their_encoding() {
    let tags = [b"LIST", b"bext", b"iXML", b"id3 "].map(|id| riff_chunk(id, SECRET.as_bytes()));
    let format = wav_format(1, 1, 1, 8, b"\x06\0secret");
    let chunks = [format, tags.concat(), riff_chunk(b"data", &[1, 2]), tags.concat()];
    let tagged_wav = [riff(&chunks), SECRET.into()].concat();
    let source = r#"fn _play() { sound("a"); sound("b") }"#;
    let package = build(source, &[("a.wav", tagged_wav), ("b.ogg", tagged_ogg(SECRET))]);
    assert_eq!(package.media().files["a.wav"], wav(1, &[1, 2]));
    assert!(package.media().files["b.ogg"].len() < OGG.len());
}

#[test]
fn images_that_look_the_same_give_the_same_package() {
    let source = r#"particle dust { burst(life: 9) { sprite("secret/a.png") } }
                    fn _rage() { grade("rage") }"#;
    let art = |erased| png(2, 1, |x, _| if x == 0 { RED } else { erased });
    let tagged = |mut png: Vec<u8>| {
        for id in [b"tEXt", b"iTXt", b"zTXt", b"eXIf", b"iCCP", b"tIME", b"prVt"] {
            png = with_png_chunk(&png, id, b"secret\0");
        }
        [png, SECRET.into()].concat()
    };
    let plain = build(source, &[("secret/a.png", art([0; 4])), ("rage.lut.png", lut())]);
    let saved = [("secret/a.png", tagged(art([1, 2, 3, 0]))), ("rage.lut.png", tagged(lut()))];
    assert!(build(source, &saved).to_bytes() == plain.to_bytes());
    assert_eq!(packed_sheet(&plain, 0).frames[0].pixels, [RED, [0; 4]]);
}

#[test]
fn every_pixel_that_shows_is_kept_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..300 * 300).map(|_| random.u8(..9)).collect();
    let painted = |x: u32, y: u32| [x as u8, y as u8, noise[(y * 300 + x) as usize], 255];
    let styles: [&dyn Fn(u32, u32) -> [u8; 4]; 3] =
        [&painted, &|x, y| [x as u8, y as u8, 7, (x + y) as u8 | 1], &|x, _| {
            [9, 9, 9, x as u8 | 1]
        }];
    for style in styles {
        let source = r#"particle dust { burst(life: 9) { sprite("a.png", cell: (100, 100)) } }"#;
        let sheet = packed_sheet(&build(source, &[("a.png", png(300, 300, style))]), 0);
        assert_eq!(sheet.frames.len(), 9);
        for (frame, index) in sheet.frames.iter().zip(0..) {
            let corner = uvec2(index % 3, index / 3) * 100;
            let expected = (0..10_000).map(|at| style(corner.x + at % 100, corner.y + at / 100));
            assert!(frame.pixels.iter().copied().eq(expected), "frame {index}");
        }
    }

    // A grade ignores alpha, so the colours under its clear pixels count.
    let clear = png(256, 16, |x, y| [x as u8, y as u8, 3, 0]);
    let package = build(r#"fn _rage() { grade("rage") }"#, &[("rage.lut.png", clear)]);
    let grade = Lut::from_png(&package.media().files["rage.lut.png"], &mut Budget::default());
    assert_eq!(grade.unwrap().image().get(uvec2(200, 9)), [200, 9, 3, 255]);
}

#[test]
fn an_aseprite_file_gives_the_same_package_as_one_with_only_what_shows() {
    let source = r#"rig R { bone body { sprite("a.ase") } }
        entity A { rig = R; subaction S(animation: "run") { main { hitbox(id: 0, bone: tip) } } }"#;
    let shown = |file: Aseprite| file.tag("Run", [0, 0], 0, 0).slice("Tip", &[[0, 0, 0, 1, 1]]);
    let blank = Aseprite::new([1, 1], 32, &[100; 3]);
    let plain = shown(blank.clone().layer(1, 0, 0).cel(0, 0, 255, &RED));

    let named = |flags| Layer { name: SECRET, flags, ..Layer::default() };
    let mut saved = blank.chunk(0, 0x2008, &[SECRET.into()]);
    for (flags, layer) in [1, 1, 0, 65].into_iter().zip(0..) {
        let color = if layer == 1 { RED } else { [9, 9, 9, 255] };
        saved = saved.add_layer(named(flags)).chunk(0, 0x2020, &[SECRET.into()]);
        saved = saved.cel(0, layer, 255, &[color, [7; 4]].concat());
    }
    saved = saved.cel(1, 0, 255, &RED).tag("Secret Move", [1, 1], 0, 0).cel(2, 0, 255, &RED);
    saved = shown(saved.slice("Secret Note", &[[0, 0, 0, 1, 1]]));

    let [plain, saved] = [plain, saved].map(|file| build(source, &[("a.ase", file.to_bytes())]));
    assert!(saved.to_bytes() == plain.to_bytes());
    let frames = packed_sheet(&saved, 0).frames;
    assert!(frames.iter().map(|frame| frame.pixels[0]).eq([RED, [0; 4], [0; 4]]));
}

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
    let cells =
        [("a.png", 9), ("replaced.png", 1), ("open.png", 1), ("unseen.png", 1), ("puff.png", 2)];
    cells.map(|(name, frames)| (name, strip(frames)))
}

#[test]
fn art_that_nothing_can_show_is_left_out() {
    let package = build(RIGS, &rig_files());
    let sheets = (0..package.media().sheets.len()).map(|sheet| cells(&package, sheet));
    let expected: [&[u8]; 4] = [&[1, 0, 3, 0, 5, 6, 7, 0, 0], &[0], &[1], &[1, 2]];
    assert_eq!(Vec::from_iter(sheets), expected);
}

#[test]
fn a_tag_that_only_an_inherited_move_plays_is_kept() {
    let mut art = Aseprite::new([1, 1], 32, &[100; 4]).layer(1, 0, 0);
    for frame in 0..4 {
        art = art.cel(frame, 0, 255, &[frame as u8 + 1, 0, 0, 255]);
    }
    let art = art.tag("Secret", [1, 1], 0, 0).tag("Idle", [2, 3], 0, 0).to_bytes();
    for base in ["", ": Humanoid"] {
        let source = format!(
            r#"rig R{base} {{ bone art {{ sprite("a.ase") }} }}
               entity A: Fighter {{ rig = R }}
               entity B: A {{}}"#
        );
        assert_eq!(cells(&build(&source, &[("a.ase", art.clone())]), 0), [1, 0, 3, 4], "{base}");
    }
}

#[test]
fn an_editor_is_shown_the_art_that_nothing_uses_yet() {
    let package = compile_for_editing(&with(RIGS, &rig_files()), &LIBRARY).into_package().unwrap();
    assert_eq!(cells(&package, 0), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    assert!(package.media().particles.contains_key(SECRET) && package.rigs().len() == 3);
}

#[test]
fn a_movesets_listing_has_what_its_package_leaves_out() {
    let mut moveset = with(RIGS, &rig_files());
    moveset.add("sounds/spare.wav", wav(1, &[128]));
    let listing = compile(&moveset, &LIBRARY).listing().unwrap();
    for line in ["rig Secret", "particle secret", "\"unseen.png\"", "\"sounds/spare.wav\""] {
        assert!(listing.contains(line), "{line} in {listing}");
    }
}

#[test]
fn sprites_that_share_a_file_or_repeat_a_large_frame_store_it_once() {
    let source = r#"particle dust { burst(life: 9) { sprite("a.png", cell: (256, 256)) } }
                    particle hit { burst(life: 9) { sprite("a.png", cell: (256, 256)) } }"#;
    let package = build(source, &[("a.png", png(768, 256, |x, y| [x as u8, y as u8, 0, 255]))]);
    assert_eq!((file_names(&package), packed_sheet(&package, 1).frames.len()), (vec!["0.png"], 3));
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
    let package = build(source, &[("secret.moves", tests.into()), ("secret.rig", Vec::new())]);
    let docs = package.docs().iter().map(|doc| &doc.text[..]);
    assert_eq!(Vec::from_iter(docs), ["Shown as it is chosen.", "Shown in the move list."]);
}

//! The limits on images, sounds and the packages that hold them.

use glam::uvec2;
use passframe_compiler::{Moveset, compile};
use passframe_media::{Budget, Sound, SpriteSheet};
use passframe_runtime::Package;
use passframe_tests::files::{Aseprite, png, riff, riff_chunk, wav, wav_format};
use passframe_tests::{LIBRARY, build_with, moveset};

use super::{each, is_the_limit};

fn blank(width: usize) -> Vec<u8> {
    png(width as u32, 1, |_, _| [0; 4])
}

fn refusal(file: &Aseprite, budget: &mut Budget) -> String {
    SpriteSheet::read([("a.ase", &file.to_bytes()[..])], None, budget)
        .err()
        .map_or_else(String::new, |it| format!("{it:?}"))
}

#[test]
fn a_sprite_has_4096_frames_of_1024_pixels_a_side() {
    for (limit, cell) in [(1024, None), (4096, Some(uvec2(1, 1)))] {
        is_the_limit(limit, &limit.to_string(), |width| {
            let read =
                SpriteSheet::read([("a.png", &blank(width)[..])], cell, &mut Budget::default());
            read.err().map_or_else(String::new, |it| format!("{it:?}"))
        });
    }
}

#[test]
fn a_moveset_has_4096_sprites() {
    is_the_limit(4096, "at most 4096 sprites", |n| {
        let particle = |i| format!("particle p{i} {{ burst(life: 1) {{ sprite(\"a.png\") }} }}\n");
        let source = each(n - 1, particle) + r#"rig R { bone b { sprite("a.png") } }"#;
        let mut moveset = moveset(source);
        moveset.add("a.png", blank(1));
        compile(&moveset, &LIBRARY).allow("all").report("", false)
    });
}

#[test]
fn an_aseprite_file_has_256_layers_256_slices_and_4096_tags() {
    type Add = fn(Aseprite, usize) -> Aseprite;
    let cases: [(usize, &str, Add); _] = [
        (256, "256 layers", |file, _| file.layer(1, 0, 0)),
        (256, "256 slices", |file, i| file.slice(&format!("s{i}"), &[[0, 0, 0, 1, 1]])),
        (4096, "4096 tags", |file, i| file.tag(&format!("t{i}"), [0, 0], 0, 0)),
    ];
    for (limit, named, add) in cases {
        is_the_limit(limit, named, |n| {
            refusal(&(0..n).fold(Aseprite::new([1, 1], 32, &[9]), add), &mut Budget::default())
        });
    }
}

#[test]
fn a_moveset_has_one_budget_for_all_its_pixels() {
    let mut budget = Budget::default();
    let half = Aseprite::new([1024, 1024], 32, &[9; 16]);
    assert_eq!([(); 2].map(|()| refusal(&half, &mut budget)), ["", ""]);
    assert!(refusal(&Aseprite::new([1, 1], 32, &[9]), &mut budget).contains("33554432 pixels"));
}

#[test]
fn a_moveset_has_one_budget_for_all_its_samples() {
    let mut budget = Budget::default();
    let mut read = |samples| Sound::read(&wav(1, &vec![128; samples]), &mut budget).err();
    assert_eq!([8 << 20; 2].map(&mut read), [None, None]);
    assert!(read(2).unwrap().contains("16777216 samples"));
}

/// A moveset that plays each of these WAV files, given by name and number of 32-bit samples.
fn playing(sounds: &[(&str, usize)]) -> Moveset {
    let calls: String = sounds.iter().map(|(name, _)| format!("sound(\"{name}\");")).collect();
    let mut moveset =
        moveset(format!("entity A {{ start = B; action B {{ enter {{ {calls} }} }} }}"));
    for (name, samples) in sounds {
        let data = riff_chunk(b"data", &vec![0; 4 * samples]);
        moveset.add(format!("sounds/{name}.wav"), riff(&[wav_format(1, 1, 4, 32, &[]), data]));
    }
    moveset
}

#[test]
fn a_package_has_16_mb() {
    let with_samples = |samples| playing(&[("a", 2 << 20), ("b", samples)]);
    let rest = build_with(&with_samples(1 << 20), &LIBRARY).to_bytes().len() - (4 << 20);
    let most = ((16 << 20) - rest) / 4;
    let mut largest = build_with(&with_samples(most), &LIBRARY).to_bytes();
    assert!(largest.len() > (16 << 20) - 4 && Package::from_bytes(&largest).is_ok());
    largest.resize((16 << 20) + 1, 0);
    assert!(Package::from_bytes(&largest).unwrap_err().to_string().contains("16 MB"));
    assert!(compile(&with_samples(most + 1), &LIBRARY).report("", false).contains("16 MB"));
}

#[test]
fn the_size_error_names_what_is_largest() {
    let mut moveset = playing(&[("bang", 1 << 20), ("theme", 7 << 19), ("zip", 9)]);
    moveset.add("art.rig", r#"particle dust { burst(life: 1) { sprite("a.png") } }"#);
    moveset.add("a.png", blank(1));
    insta::assert_snapshot!("too_large", compile(&moveset, &LIBRARY).report("", false));
}

#[test]
fn the_longest_sound_is_blamed_for_too_many_samples() {
    let mut moveset = playing(&[("theme", 1), ("zip", 9)]);
    moveset.add("sounds/theme.wav", wav(1, &vec![128; (16 << 20) - 44]));
    moveset.add("sounds/zip.wav", wav(1, &[128; 99]));
    let report = compile(&moveset, &LIBRARY).report("", false);
    assert!(
        report.contains("`sounds/theme.wav` is too long") && !report.contains("zip"),
        "{report}"
    );
}

#[test]
fn too_many_pixels_names_the_largest_sprite() {
    let mut moveset = moveset(r#"rig R { bone b { sprite("vast.ase"); sprite("a.png") } }"#);
    moveset.add("vast.ase", Aseprite::new([1024, 1024], 32, &[9; 32]).to_bytes());
    moveset.add("a.png", blank(1));
    let report = compile(&moveset, &LIBRARY).report("", false);
    assert!(report.contains("`vast.ase` takes the most: 33554432 pixels"), "{report}");
}

#[test]
fn an_unused_sound_counts_toward_no_limit() {
    let mut moveset = playing(&[("bang", 9)]);
    let alone = build_with(&moveset, &LIBRARY);
    moveset.add("long.wav", wav(1, &vec![128; 15 << 20]));
    moveset.add("longer.wav", wav(1, &vec![128; 15 << 20]));
    // A caller reads no more of a file than one byte past the limit.
    moveset.add("vast.wav", &wav(1, &vec![128; 17 << 20])[..=16 << 20]);
    assert!(build_with(&moveset, &LIBRARY) == alone);
}

//! The limits on images, sounds and the packages that hold them.

use glam::uvec2;
use passframe_compiler::{Moveset, compile};
use passframe_media::{Budget, Sound, SpriteSheet};
use passframe_runtime::Package;
use passframe_tests::files::aseprite::{Aseprite, Layer};
use passframe_tests::files::{WAV_PCM, png, riff_chunk, wav, wav_format, wav_from_chunks};
use passframe_tests::{LIBRARY, build_with, moveset, plain_report};

use super::{assert_limit, numbered};
use crate::support::assert_contains;

/// The most bytes in a package, and in any one file of a moveset.
const MAX_BYTES: usize = 16 << 20;
/// The length of the header that [`wav`] writes, in bytes.
const WAV_HEADER_LENGTH: usize = 44;

/// Encodes a clear image that is one pixel high.
fn blank_png(width: usize) -> Vec<u8> {
    png(width as u32, 1, |_, _| [0; 4])
}

/// Encodes a mono WAV file of silence, with one byte for each sample.
fn silent_wav(sample_count: usize) -> Vec<u8> {
    wav(1, &vec![128; sample_count])
}

/// Reads an Aseprite file, and returns why it is refused, or `""` if it is not.
fn aseprite_error(file: &Aseprite, budget: &mut Budget) -> String {
    SpriteSheet::read([("a.ase", &file.to_bytes()[..])], None, budget).err().unwrap_or_default()
}

fn report(moveset: &Moveset) -> String {
    plain_report(&compile(moveset, &LIBRARY))
}

#[test]
fn a_sprite_has_4096_frames_of_1024_pixels_a_side() {
    // With no cell size the image is one frame, and with cells of one pixel each column is a frame.
    for (limit, cell_size) in [(1024, None), (4096, Some(uvec2(1, 1)))] {
        assert_limit(limit, &limit.to_string(), |width| {
            let files = [("a.png", &blank_png(width)[..])];
            SpriteSheet::read(files, cell_size, &mut Budget::default()).err().unwrap_or_default()
        });
    }
}

#[test]
fn a_moveset_has_4096_sprites() {
    assert_limit(4096, "at most 4096 sprites", |n| {
        let particle = |i| format!("particle p{i} {{ burst(life: 1) {{ sprite(\"a.png\") }} }}\n");
        let source = numbered(n - 1, particle) + r#"rig R { bone b { sprite("a.png") } }"#;
        let mut moveset = moveset(source);
        moveset.add("a.png", blank_png(1));
        plain_report(compile(&moveset, &LIBRARY).allow("all"))
    });
}

#[test]
fn an_aseprite_file_has_256_layers_256_slices_and_4096_tags() {
    /// Adds one item, given its index, to a file.
    type AddItem = fn(Aseprite, usize) -> Aseprite;
    let cases: [(usize, &str, AddItem); _] = [
        (256, "256 layers", |file, _| file.layer(Layer::PLAIN)),
        (256, "256 slices", |file, i| file.slice(&format!("s{i}"), &[[0, 0, 0, 1, 1]])),
        (4096, "4096 tags", |file, i| file.tag(&format!("t{i}"), [0, 0])),
    ];
    for (limit, message, add_item) in cases {
        assert_limit(limit, message, |count| {
            let file = (0..count).fold(Aseprite::rgba([1, 1], &[9]), add_item);
            aseprite_error(&file, &mut Budget::default())
        });
    }
}

#[test]
fn a_moveset_has_one_budget_for_all_its_pixels() {
    let mut budget = Budget::default();
    // This file has 16 frames, each of 9 ms.
    let half_the_budget = Aseprite::rgba([1024, 1024], &[9; 16]);
    let one_pixel = Aseprite::rgba([1, 1], &[9]);
    assert_eq!(aseprite_error(&half_the_budget, &mut budget), "");
    assert_eq!(aseprite_error(&half_the_budget, &mut budget), "");
    assert_contains(&aseprite_error(&one_pixel, &mut budget), "33554432 pixels");
}

#[test]
fn a_moveset_has_one_budget_for_all_its_samples() {
    let mut budget = Budget::default();
    let half_the_budget = silent_wav(8 << 20);
    assert_eq!(Sound::read(&half_the_budget, &mut budget).err(), None);
    assert_eq!(Sound::read(&half_the_budget, &mut budget).err(), None);
    assert_contains(&Sound::read(&silent_wav(2), &mut budget).unwrap_err(), "16777216 samples");
}

/// Makes a moveset that plays some sounds. Each is given by its name and its number of samples, and
/// takes 4 bytes a sample.
fn moveset_playing(sounds: &[(&str, usize)]) -> Moveset {
    let calls: String = sounds.iter().map(|(name, _)| format!("sound(\"{name}\");")).collect();
    let mut moveset =
        moveset(format!("entity A {{ start = B; action B {{ enter {{ {calls} }} }} }}"));
    for (name, sample_count) in sounds {
        // The format is one channel, with 4 bytes or 32 bits for each sample.
        let format = wav_format(WAV_PCM, 1, 4, 32, &[]);
        let data = riff_chunk(b"data", &vec![0; 4 * sample_count]);
        moveset.add(format!("sounds/{name}.wav"), wav_from_chunks(&[format, data]));
    }
    moveset
}

#[test]
fn a_package_has_16_mb() {
    // One sound is fixed, and the other grows to fill the package.
    let with_samples = |sample_count| moveset_playing(&[("a", 2 << 20), ("b", sample_count)]);
    let trial_samples = 1 << 20;
    let trial_length = build_with(&with_samples(trial_samples), &LIBRARY).to_bytes().len();
    let other_bytes = trial_length - 4 * trial_samples;
    let most_samples = (MAX_BYTES - other_bytes) / 4;

    let mut bytes = build_with(&with_samples(most_samples), &LIBRARY).to_bytes();
    assert!(bytes.len() > MAX_BYTES - 4);
    assert!(Package::from_bytes(&bytes).is_ok());

    bytes.resize(MAX_BYTES + 1, 0);
    assert_contains(&Package::from_bytes(&bytes).unwrap_err().to_string(), "16 MB");
    assert_contains(&report(&with_samples(most_samples + 1)), "16 MB");
}

#[test]
fn the_size_error_names_what_is_largest() {
    let mut moveset = moveset_playing(&[("bang", 1 << 20), ("theme", 7 << 19), ("zip", 9)]);
    moveset.add("art.rig", r#"particle dust { burst(life: 1) { sprite("a.png") } }"#);
    moveset.add("a.png", blank_png(1));
    insta::assert_snapshot!("too_large", plain_report(&compile(&moveset, &LIBRARY)));
}

#[test]
fn the_longest_sound_is_blamed_for_too_many_samples() {
    let mut moveset = moveset_playing(&[("theme", 1), ("zip", 9)]);
    moveset.add("sounds/theme.wav", silent_wav(MAX_BYTES - WAV_HEADER_LENGTH));
    moveset.add("sounds/zip.wav", silent_wav(99));
    let report = report(&moveset);
    assert_contains(&report, "`sounds/theme.wav` is too long");
    assert!(!report.contains("zip"), "{report}");
}

#[test]
fn too_many_pixels_names_the_largest_sprite() {
    let mut moveset = moveset(r#"rig R { bone b { sprite("vast.ase"); sprite("a.png") } }"#);
    moveset.add("vast.ase", Aseprite::rgba([1024, 1024], &[9; 32]).to_bytes());
    moveset.add("a.png", blank_png(1));
    assert_contains(&report(&moveset), "`vast.ase` takes the most: 33554432 pixels");
}

#[test]
fn an_unused_sound_counts_toward_no_limit() {
    let mut moveset = moveset_playing(&[("bang", 9)]);
    let without_unused = build_with(&moveset, &LIBRARY);
    moveset.add("long.wav", silent_wav(15 << 20));
    moveset.add("longer.wav", silent_wav(15 << 20));
    // The compiler's callers read no more of a file than one byte past the limit.
    moveset.add("vast.wav", &silent_wav(17 << 20)[..=MAX_BYTES]);
    assert!(build_with(&moveset, &LIBRARY) == without_unused);
}

//! The limits on images, sounds and the packages that hold them.

use glam::uvec2;
use passframe_compiler::{Moveset, compile};
use passframe_media::{Budget, ImageCost, Sound, SpriteSheet};
use passframe_runtime::Package;
use passframe_tests::files::aseprite::{Aseprite, Cel, Layer};
use passframe_tests::files::{WAV_PCM, png, riff_chunk, wav, wav_format, wav_from_chunks};
use passframe_tests::{LIBRARY, build_with, moveset, plain_report};

use super::{assert_limit, numbered};
use crate::support::assert_contains;

/// The most bytes in a package, and in any one file of a moveset.
const MAX_BYTES: usize = 64 << 20;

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
fn a_sprite_has_8192_frames_of_1024_pixels_a_side() {
    // With no cell size the image is one frame, and with cells of one pixel each column is a frame.
    for (limit, cell_size) in [(1024, None), (8192, Some(uvec2(1, 1)))] {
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
fn an_aseprite_file_has_256_layers_256_slices_and_8192_tags() {
    /// Adds one item, given its index, to a file.
    type AddItem = fn(Aseprite, usize) -> Aseprite;
    let cases: [(usize, &str, AddItem); _] = [
        (256, "256 layers", |file, _| file.layer(Layer::PLAIN)),
        (256, "256 slices", |file, i| file.slice(&format!("s{i}"), &[[0, 0, 0, 1, 1]])),
        (8192, "8192 tags", |file, i| file.tag(&format!("t{i}"), [0, 0])),
    ];
    for (limit, message, add_item) in cases {
        assert_limit(limit, message, |count| {
            let file = (0..count).fold(Aseprite::rgba([1, 1], &[9]), add_item);
            aseprite_error(&file, &mut Budget::default())
        });
    }
}

/// Makes a file of frames that are 1,024 pixels square when trimmed, and differ from one another.
fn vast_frames(count: u8) -> Aseprite {
    let mut file = Aseprite::rgba([1024, 1024], &vec![9; count.into()])
        .layer(Layer::PLAIN)
        .layer(Layer::PLAIN);
    for frame in 0..count {
        let corner = Cel { position: [1023, 1023], ..Cel::new(frame.into(), 1) };
        file = file.cel(frame.into(), 0, &[frame, 0, 0, 255]).raw_cel(corner, &[255; 4]);
    }
    file
}

/// Makes a budget with room left for only this many trimmed pixels.
fn budget_with_room_for(pixels: u64) -> Budget {
    let mut budget = Budget::default();
    budget.spend(ImageCost { kept: (96 << 20) - pixels, decoded: 0 }).unwrap();
    budget
}

#[test]
fn only_trimmed_pixels_count_and_a_repeated_frame_counts_once() {
    // Each cell of 256 by 256 has a square of 10 by 10. The first two cells are the same.
    let strip =
        png(768, 256, |x, y| [(x / 512) as u8, 0, 0, if x % 256 < 10 && y < 10 { 255 } else { 0 }]);
    assert_limit(200, "100663296 pixels, not counting clear margins", |spent| {
        let budget = &mut budget_with_room_for(400 - spent as u64);
        SpriteSheet::read([("a.png", &strip[..])], Some(uvec2(256, 256)), budget)
            .err()
            .unwrap_or_default()
    });
}

#[test]
fn clear_margins_have_a_limit_of_their_own() {
    let file = Aseprite::rgba([1024, 1024], &[9; 1025]);
    assert_contains(
        &aseprite_error(&file, &mut Budget::default()),
        "1073741824 pixels, counting clear",
    );
}

#[test]
fn a_moveset_has_one_budget_for_all_its_samples() {
    let mut budget = Budget::default();
    let half_the_budget = silent_wav(16 << 20);
    assert_eq!(Sound::read(&half_the_budget, &mut budget).err(), None);
    assert_eq!(Sound::read(&half_the_budget, &mut budget).err(), None);
    assert_contains(&Sound::read(&silent_wav(2), &mut budget).unwrap_err(), "33554432 samples");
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
fn a_package_has_64_mb() {
    // One sound is fixed, and the other grows to fill the package.
    let with_samples = |sample_count| moveset_playing(&[("a", 13 << 20), ("b", sample_count)]);
    let trial_samples = 2 << 20;
    let trial_length = build_with(&with_samples(trial_samples), &LIBRARY).to_bytes().len();
    let other_bytes = trial_length - 4 * trial_samples;
    let most_samples = (MAX_BYTES - other_bytes) / 4;

    let mut bytes = build_with(&with_samples(most_samples), &LIBRARY).to_bytes();
    assert!(bytes.len() > MAX_BYTES - 4);
    assert!(Package::from_bytes(&bytes).is_ok());

    bytes.resize(MAX_BYTES + 1, 0);
    assert_contains(&Package::from_bytes(&bytes).unwrap_err().to_string(), "64 MB");
    assert_contains(&report(&with_samples(most_samples + 1)), "64 MB");
}

#[test]
fn the_size_error_names_what_is_largest() {
    let mut moveset = moveset_playing(&[("bang", 4 << 20), ("theme", 7 << 21), ("zip", 9)]);
    moveset.add("art.rig", r#"particle dust { burst(life: 1) { sprite("a.png") } }"#);
    moveset.add("a.png", blank_png(1));
    insta::assert_snapshot!("too_large", plain_report(&compile(&moveset, &LIBRARY)));
}

#[test]
fn the_longest_sound_is_blamed_for_too_many_samples() {
    let mut moveset = moveset_playing(&[("theme", 1), ("zip", 9)]);
    moveset.add("sounds/theme.wav", silent_wav(32 << 20));
    moveset.add("sounds/zip.wav", silent_wav(99));
    moveset.add("sounds/victory.wav", silent_wav(33 << 20));
    let report = report(&moveset);
    assert_contains(&report, "`sounds/theme.wav` is too long");
    assert!(!report.contains("zip") && !report.contains("victory"), "{report}");
}

#[test]
fn too_many_pixels_gives_one_error_which_names_the_largest_sprite() {
    let mut moveset = moveset(r#"rig R { sprites("") }"#);
    moveset.add("a_vast.ase", vast_frames(96).to_bytes());
    moveset.add("b.png", png(1, 1, |_, _| [255; 4]));
    moveset.add("c.png", png(1, 1, |_, _| [255; 4]));
    let compilation = compile(&moveset, &LIBRARY);
    assert_eq!(compilation.diagnostics().len(), 1);
    assert_contains(&plain_report(&compilation), "`a_vast.ase` takes the most: 100663296 pixels");
}

#[test]
fn an_unused_sound_counts_toward_no_limit() {
    let mut moveset = moveset_playing(&[("bang", 9)]);
    let without_unused = build_with(&moveset, &LIBRARY);
    moveset.add("long.wav", silent_wav(31 << 20));
    moveset.add("longer.wav", silent_wav(31 << 20));
    // The compiler's callers read no more of a file than one byte past the limit.
    moveset.add("vast.wav", &silent_wav(65 << 20)[..=MAX_BYTES]);
    assert!(build_with(&moveset, &LIBRARY) == without_unused);
}

//! The tests that need the compiler and the runtime together. They share one binary, which keeps
//! the build quick.

mod adventure;
mod animation;
mod arithmetic;
mod assists;
mod bad_input;
mod bones;
mod buffering;
mod bundled_stages;
mod collision;
mod combat;
mod cookbook;
mod defence;
mod diagnostics;
mod editor;
mod formatting;
mod frame_data;
mod fuzz;
mod grabs;
mod jab_loops;
mod language;
mod laws;
mod ledges;
mod levels;
mod limits;
mod listings;
mod mallet;
mod manual;
mod mashing;
mod matches;
mod media;
mod movement;
mod packages;
mod pushing;
mod roster;
mod scoring;
mod solid_terrain;
mod stages;
mod terrain;
mod test_blocks;
mod trees;
mod ways;

use std::path::Path;

/// The name and the bytes of every `.moves` file under a folder of this crate.
fn cases(folder: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let files = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let cases: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "moves"))
        .map(|path| {
            let name = path.strip_prefix(&folder).unwrap().with_extension("");
            (name.display().to_string(), std::fs::read(path).unwrap())
        })
        .collect();
    assert!(!cases.is_empty());
    cases
}

/// Equal but for rounding.
#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() < 0.01, "{found} should be {wanted}");
}

/// How many random cases to try. `PASSFRAME_SEEDS` raises it, for a soak run.
fn seeds(usual: u64) -> u64 {
    std::env::var("PASSFRAME_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

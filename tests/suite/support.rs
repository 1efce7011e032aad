//! Assertions, fixtures and case files that several modules of the suite use.

use std::path::Path;

use passframe_compiler::{Compilation, listing};
use passframe_runtime::Button;
use passframe_tests::{Scene, compile};
use walkdir::WalkDir;

/// An empty list of names or messages, to compare with so that a failure shows what was there.
pub(crate) const NOTHING: [&str; 0] = [];

/// The size that the saved world of a match between bundled fighters must stay within.
pub(crate) const MAX_WORLD_BYTES: usize = 32 * 1024;

/// A `.moves` file that is one test case.
pub(crate) struct CaseFile {
    /// The file's path within its folder of cases, without the extension.
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

/// Reads every `.moves` file under a folder of this crate, in order of name.
pub(crate) fn case_files(folder: &str) -> Vec<CaseFile> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut cases = Vec::new();
    for entry in WalkDir::new(&folder).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "moves") {
            let name = path.strip_prefix(&folder).unwrap().with_extension("").display().to_string();
            cases.push(CaseFile { name, bytes: std::fs::read(path).unwrap() });
        }
    }
    assert!(!cases.is_empty(), "{} has no cases", folder.display());
    cases
}

/// Returns how many random cases a test should try. `PASSFRAME_SEEDS` overrides it, for a soak run.
pub(crate) fn seed_count(default: u64) -> u64 {
    std::env::var("PASSFRAME_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// Asserts that two numbers are equal but for rounding.
#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f32) {
    assert_within(actual, expected, 0.01);
}

/// Asserts that two numbers differ by less than `tolerance`.
#[track_caller]
pub(crate) fn assert_within(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() < tolerance, "{actual} should be {expected}");
}

/// Asserts that some text, such as a report, has `expected` in it.
#[track_caller]
pub(crate) fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{expected}` should be in:\n{text:.2000}");
}

/// Lists the code of each diagnostic, such as `E201`.
pub(crate) fn diagnostic_codes(compilation: &Compilation) -> Vec<&'static str> {
    compilation.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

/// Lists each warning by its name, such as `unused`, and each error by its code.
pub(crate) fn diagnostic_names(compilation: &Compilation) -> Vec<&'static str> {
    let diagnostics = compilation.diagnostics().iter();
    diagnostics.map(|diagnostic| diagnostic.name().unwrap_or(diagnostic.code())).collect()
}

/// Returns the listing of a source's bytecode, or `None` if it does not compile.
pub(crate) fn compiled_listing(source: &str) -> Option<String> {
    let package = compile(source).into_package()?;
    Some(listing(&package))
}

/// Writes the source of a fighter whose jab opens a hitbox 20 pixels ahead on frame 1. `hitbox` is
/// the hitbox's other arguments.
pub(crate) fn striker_source(name: &str, hitbox: &str) -> String {
    format!(
        "entity {name}: Fighter {{ override subaction Jab1(frames: 20) {{
             main {{ hitbox(id: 0, offset: (20, 20), {hitbox}); wait 2; clear_hitboxes() }}
         }} }}\n"
    )
}

/// Plays for a second with no input, and returns the greatest height that port 0 reaches.
pub(crate) fn peak_height(scene: &mut Scene) -> f32 {
    (0..60).map(|_| scene.wait(1).position(0).y).fold(f32::MIN, f32::max)
}

/// Makes port 1 press `buttons` on every other tick, and returns the ticks that it takes to leave
/// an action, rounded up to an even number.
pub(crate) fn ticks_to_mash_out(scene: &mut Scene, action: &str, buttons: &[Button]) -> u32 {
    let mut ticks = 0;
    loop {
        scene.hold(1, [&[], buttons]).wait(1);
        ticks += 2;
        if scene.action(1) != action {
            return ticks;
        }
    }
}

/// Lists the source of each recipe in the cookbook.
pub(crate) fn recipes() -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../docs/cookbook.md").split("```");
    blocks.filter_map(|block| block.strip_prefix("moves"))
}

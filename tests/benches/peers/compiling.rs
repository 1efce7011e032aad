//! Measures how compile time grows: the largest fighter, against one moveset that has ten renamed
//! copies of it.

use std::collections::BTreeSet;

use passframe_compiler::Moveset;
use passframe_tests::fuzz::split_tokens;
use passframe_tests::{LIBRARY, build_with};

use crate::{Metric, median, median_ratio, sample_in_turns, time_seconds};

const ROUNDS: usize = 15;
const DECLARATION_KEYWORDS: [&str; 6] = ["entity", "rig", "enum", "const", "fn", "particle"];

/// Lists the path and the text of each source file of a bundled moveset.
fn source_files(moveset_name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    passframe_movesets::files(moveset_name)
        .filter(|(path, _)| Moveset::is_source(path))
        .map(|(path, bytes)| (path, str::from_utf8(bytes).expect("sources are text")))
}

/// Returns the total length of a bundled moveset's source, in bytes.
fn source_length(moveset_name: &str) -> usize {
    source_files(moveset_name).map(|(_, text)| text.len()).sum()
}

/// Returns the name that a line declares, if the line starts a top-level declaration.
fn declared_name(line: &str) -> Option<&str> {
    let (keyword, rest) = line.split_once(' ')?;
    if !DECLARATION_KEYWORDS.contains(&keyword) {
        return None;
    }
    let mut words = rest.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.find(|word| !word.is_empty())
}

/// Makes one moveset from several copies of a bundled one. Each copy's index is appended to its
/// top-level names, so that the copies do not clash.
fn renamed_copies(moveset_name: &str, copy_count: usize) -> Moveset {
    let lines = source_files(moveset_name).flat_map(|(_, text)| text.lines());
    let top_level_names: BTreeSet<_> = lines.filter_map(declared_name).collect();

    let mut moveset = Moveset::new();
    for copy in 0..copy_count {
        for (path, text) in source_files(moveset_name) {
            let mut renamed = String::new();
            for token in split_tokens(text) {
                renamed += token;
                if top_level_names.contains(token) {
                    renamed += &copy.to_string();
                }
            }
            moveset.add(format!("{copy}_{path}"), renamed);
        }
    }
    moveset
}

fn routine_count(moveset: &Moveset) -> usize {
    build_with(moveset, &LIBRARY).code().routines.len()
}

pub(crate) fn run() -> Vec<Metric> {
    let largest = passframe_movesets::fighters()
        .max_by_key(|name| source_length(name))
        .expect("there are fighters");
    let movesets = [renamed_copies(largest, 1), renamed_copies(largest, 10)];
    assert_eq!(routine_count(&movesets[1]), 10 * routine_count(&movesets[0]));

    let [one_copy, ten_copies] = sample_in_turns(ROUNDS, |index| {
        time_seconds(|| passframe_compiler::compile(&movesets[index], &LIBRARY).into_package())
    });
    println!(
        "{largest}, {} bytes, compiles in {:.1} ms, and ten of it in {:.1}",
        source_length(largest),
        median(&one_copy) * 1e3,
        median(&ten_copies) * 1e3
    );
    vec![("compile_growth", median_ratio(&ten_copies, &one_copy))]
}

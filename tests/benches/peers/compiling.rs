//! How compiling grows: the largest fighter, against one moveset with ten renamed copies of it.

use std::collections::BTreeSet;

use passframe_compiler::Moveset;
use passframe_tests::{LIBRARY, build_with};

use crate::{Rows, in_turns, median, ratio, seconds};

const DECLARATIONS: [&str; 6] = ["entity", "rig", "enum", "const", "fn", "particle"];

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn sources(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = passframe_movesets::files(name).filter(|file| Moveset::is_source(file.0));
    files.map(|(file, bytes)| (file, str::from_utf8(bytes).expect("sources are text")))
}

/// Each copy has its own names for all that is declared at the top level.
fn copies(name: &str, count: usize) -> Moveset {
    let lines =
        sources(name).flat_map(|file| file.1.lines()).filter_map(|line| line.split_once(' '));
    let declared = lines.filter(|line| DECLARATIONS.contains(&line.0));
    let names: BTreeSet<_> = declared
        .filter_map(|line| line.1.split(|it| !is_in_word(it)).find(|it| !it.is_empty()))
        .collect();
    let mut moveset = Moveset::new();
    for (copy, (file, text)) in
        (0..count).flat_map(|copy| sources(name).map(move |file| (copy, file)))
    {
        let renamed = text.split_inclusive(|it| !is_in_word(it)).map(|piece| {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len());
            if names.contains(word) { format!("{word}{copy}{rest}") } else { piece.into() }
        });
        moveset.add(format!("{copy}_{file}"), renamed.collect::<String>());
    }
    moveset
}

pub(crate) fn grow() -> Rows {
    let bytes = |name: &&str| sources(name).map(|file| file.1.len()).sum::<usize>();
    let largest = passframe_movesets::fighters().max_by_key(bytes).expect("there are fighters");
    let movesets = [1, 10].map(|count| copies(largest, count));
    let routines = movesets.each_ref().map(|it| build_with(it, &LIBRARY).code().routines.len());
    assert_eq!(routines[1], 10 * routines[0]);
    let [one, ten] = in_turns(15, |turn| {
        seconds(|| passframe_compiler::compile(&movesets[turn], &LIBRARY).into_package())
    });
    println!(
        "{largest}, {} bytes, compiles in {:.1} ms, and ten of it in {:.1}",
        bytes(&largest),
        median(&one) * 1e3,
        median(&ten) * 1e3
    );
    vec![("compile_growth", ratio(&ten, &one))]
}

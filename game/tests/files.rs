//! Movesets as different systems and editors save them: line endings, Unicode forms, path separators
//! and stray files.

mod support;

use std::fs;

use support::{folder_with, run};

const SPRITE_PNG: &[u8] = include_bytes!("../../movesets/fighters/wick/puff.png");

/// Backups, lock files and other files that are no part of a moveset.
const STRAY_FILES: [&str; 7] =
    ["a.moves~", "a.moves.bak", "#a.moves#", ".#a.moves", "~$a.moves", ".git/b.moves", "Thumbs.db"];

/// Returns the source of a fighter whose rig has one sprite.
fn source_with_sprite(sprite_path: &str) -> String {
    format!(
        "rig R: Humanoid {{
    bone a {{ sprite(\"{sprite_path}\") }} // 日本
}}
entity Zoë: Fighter {{ rig = R }}
"
    )
}

/// Builds a folder that has the source, a sprite and the stray files, and returns the package's bytes.
#[track_caller]
fn build(source: &str, sprite_path: &str) -> Vec<u8> {
    let sprite_path = format!("mö 日本/{sprite_path}");
    let stray_paths = STRAY_FILES.map(|name| format!("mö 日本/{name}"));
    let mut files = vec![("mö 日本/a.moves", source.as_bytes()), (&sprite_path, SPRITE_PNG)];
    for path in &stray_paths {
        files.push((path, b"junk {"));
    }
    let folder = folder_with(&files);
    run(&folder, "build 'mö 日本' -o 'ö ö.pfpack'").assert_success();
    fs::read(folder.path().join("ö ö.pfpack")).unwrap()
}

#[test]
fn a_moveset_builds_the_same_however_it_is_saved() {
    // These are one name in Unicode's forms NFC and NFD.
    let composed_path = "art/né 1.png";
    let decomposed_path = "art/ne\u{301} 1.png";
    let plain_source = source_with_sprite(composed_path);
    let expected = build(&plain_source, composed_path);

    let with_crlf_and_tabs = plain_source.trim_end().replace('\n', "\r\n").replace("    ", "\t");
    let with_no_break_spaces = plain_source.replace(" {", "\u{a0}{");
    for source in [
        format!("\u{feff}{with_crlf_and_tabs}"),
        with_no_break_spaces,
        source_with_sprite(r"art\né 1.png"),
        source_with_sprite(r".\art\\né 1.png"),
        source_with_sprite(decomposed_path),
    ] {
        assert!(build(&source, composed_path) == expected, "{source}");
    }
    assert!(build(&plain_source, decomposed_path) == expected);
}

#[test]
fn a_path_in_the_wrong_letter_case_gets_a_hint_with_the_right_one() {
    let source = source_with_sprite(r"ART\PUFF.PNG");
    let folder = folder_with(&[("a.moves", source.as_bytes()), ("Art/Puff.png", SPRITE_PNG)]);

    run(&folder, "check .").assert_stderr_contains("did you mean `Art/Puff.png`?");
}

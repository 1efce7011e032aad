//! Files as people save them.

#[expect(dead_code, reason = "these tests read no standard output")]
mod support;

use std::fs;

use support::{folder_with, run, words};

const PUFF: &[u8] = include_bytes!("../../movesets/fighters/wick/puff.png");

fn wearing(path: &str) -> String {
    format!(
        "rig R: Humanoid {{\n    bone a {{ sprite(\"{path}\") }} // 日本\n}}\nentity Zoë: Fighter {{ rig = R }}\n"
    )
}

#[test]
fn a_moveset_builds_the_same_however_it_is_saved() {
    let build = |source: &str, image: &str| {
        let junk = [
            "a.moves~",
            "a.moves.bak",
            "#a.moves#",
            ".#a.moves",
            "~$a.moves",
            ".git/b.moves",
            "Thumbs.db",
        ];
        let names = junk.map(|name| format!("mö 日本/{name}"));
        let image = format!("mö 日本/{image}");
        let mut files = vec![("mö 日本/a.moves", source.as_bytes()), (&image, PUFF)];
        files.extend(names.iter().map(|name| (&name[..], &b"junk {"[..])));
        let folder = folder_with(&files);
        let ran = run(folder.path(), &words("build 'mö 日本' -o 'ö ö.pfpack'"));
        assert_eq!(ran.code, 0, "{}", ran.err);
        fs::read(folder.path().join("ö ö.pfpack")).unwrap()
    };
    let (path, apart) = ("art/né 1.png", "art/ne\u{301} 1.png");
    let (clean, expected) = (wearing(path), build(&wearing(path), path));
    let windows =
        format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n").replace("    ", "\t"));
    let paths = [r"art\né 1.png", r".\art\\né 1.png", apart].map(wearing);
    for source in [windows, clean.replace(" {", "\u{a0}{")].iter().chain(&paths) {
        assert!(build(source, path) == expected, "{source}");
    }
    assert!(build(&clean, apart) == expected);
}

#[test]
fn the_wrong_letter_case_gets_the_right_spelling() {
    let folder =
        folder_with(&[("a.moves", wearing(r"ART\PUFF.PNG").as_bytes()), ("Art/Puff.png", PUFF)]);
    assert!(run(folder.path(), &["check", "."]).err.contains("did you mean `Art/Puff.png`?"));
}

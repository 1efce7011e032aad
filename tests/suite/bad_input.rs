//! Slips in real source, made at random. None may panic, and a small one gives few messages.

use fastrand::Rng;
use passframe_compiler::{Compilation, compile};
use passframe_tests::{LIBRARY, bundled};

fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    passframe_movesets::files("mallet").map(|(name, bytes)| (name, str::from_utf8(bytes).unwrap()))
}

fn mallet_with(name: &str, text: String) -> Compilation {
    compile(bundled("mallet").add(name, text), &LIBRARY)
}

#[test]
fn leaving_out_any_one_bracket_gives_one_message() {
    for (name, text) in files().filter(|file| ["spin.moves", "blaster.moves"].contains(&file.0)) {
        for (at, _) in text.match_indices(['(', ')', '{', '}']) {
            let compilation = mallet_with(name, format!("{} {}", &text[..at], &text[at + 1..]));
            let line = text[..at].lines().count();
            assert_eq!(
                compilation.diagnostics().len(),
                1,
                "{name}:{line}\n{}",
                compilation.report("", false)
            );
        }
    }
}

#[test]
fn no_edit_makes_the_compiler_panic() {
    const SCRAPS: [&str; 32] = [
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        ",",
        ":",
        ";",
        ".",
        "..",
        "=",
        "-",
        "\"",
        "\n",
        "\r",
        "é",
        "\u{2028}",
        "\u{1b}",
        "none",
        "super()",
        "override ",
        "0",
        "1.5",
        "Mallet",
        "Spin",
        "[1; 2]",
        " as Bolt",
        "owner",
        "wait 1;",
        "let ",
        "if ",
    ];
    let (files, mut failed) = (files().collect::<Vec<_>>(), 0);
    for mut random in (0..crate::seeds(300)).map(Rng::with_seed) {
        let (name, text) = random.choice(&files).unwrap();
        let mut words: Vec<_> =
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for _ in 0..random.u8(1..4) {
            let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
            match random.u8(..7) {
                0 | 1 => words[at] = "",
                2 => words[at] = words[other],
                3 => words[at] = random.choice(SCRAPS).unwrap(),
                4 => words.truncate(at + 1),
                _ => words.insert(at, random.choice(SCRAPS).unwrap()),
            }
        }
        let compilation = mallet_with(name, words.concat());
        let report = compilation.report("", false);
        assert!(!report.contains('\u{1b}'), "{report}");
        assert_eq!(compilation.into_package().is_none(), report.contains("error["), "{report}");
        failed += usize::from(!report.is_empty());
    }
    assert!(failed > 100);
}

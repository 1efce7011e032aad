//! A small slip in real source gives one message.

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

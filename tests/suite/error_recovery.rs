//! The parser's error recovery: one small mistake in real source gives one diagnostic.

use passframe_compiler::compile;
use passframe_tests::{LIBRARY, bundled_moveset, plain_report};

#[test]
fn leaving_out_any_one_bracket_gives_one_message() {
    for (path, bytes) in passframe_movesets::files("mallet") {
        if !["spin.moves", "blaster.moves"].contains(&path) {
            continue;
        }
        let text = str::from_utf8(bytes).unwrap();
        for (offset, _) in text.match_indices(['(', ')', '{', '}']) {
            let before = &text[..offset];
            let is_in_comment = before.rsplit('\n').next().unwrap().contains("//");
            if is_in_comment {
                continue;
            }
            let after = &text[offset + 1..];
            let mut moveset = bundled_moveset("mallet");
            moveset.add(path, format!("{before} {after}"));

            let compilation = compile(&moveset, &LIBRARY);

            let line = before.lines().count();
            assert_eq!(
                compilation.diagnostics().len(),
                1,
                "{path}:{line}\n{}",
                plain_report(&compilation)
            );
        }
    }
}

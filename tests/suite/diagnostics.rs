//! Errors and warnings: their messages, their pages of explanation, and their fixes.
//!
//! Each file of `tests/diagnostics` has one mistake, and its name starts with the code that it must
//! give. Only those whose names start with `several` have more.

mod lints;

use passframe_compiler::{CODES, Compilation, Moveset, Record, compile, explain, warning_names};
use passframe_tests::files::aseprite::{Aseprite, Layer};
use passframe_tests::files::png;
use passframe_tests::{LIBRARY, moveset, plain_report};

use crate::support::{
    CaseFile, NOTHING, assert_contains, case_files, diagnostic_codes, diagnostic_names,
};

/// The code of the warning `unused`.
const UNUSED_CODE: &str = "W202";

/// Makes a moveset of one source file, with each of a few stock sprites that the source names.
fn moveset_with_art(source: impl Into<Vec<u8>>) -> Moveset {
    let source = source.into();
    let tagged_sprite = |last_frame| {
        Aseprite::rgba([8, 8], &[100; 4]).layer(Layer::PLAIN).tag("startup", [0, last_frame])
    };
    let mut moveset = moveset(source.clone());
    for (name, bytes) in [
        ("strip.png", png(32, 8, |_, _| [255; 4])),
        ("kick.aseprite", tagged_sprite(1).to_bytes()),
        ("punch.aseprite", tagged_sprite(3).to_bytes()),
    ] {
        if String::from_utf8_lossy(&source).contains(name) {
            moveset.add(name, bytes);
        }
    }
    moveset
}

/// Compiles an example of a code. Most examples declare names that they never use, so `unused` is
/// allowed unless it is the code under test.
fn compile_example(moveset: &Moveset, code: &str) -> Compilation {
    let mut compilation = compile(moveset, &LIBRARY);
    if code != UNUSED_CODE {
        compilation.allow("unused");
    }
    compilation
}

/// Returns the code that a case's name starts with, such as `E201`.
fn expected_code(case_name: &str) -> String {
    case_name[..4].to_uppercase()
}

#[test]
fn one_mistake_gives_one_message() {
    let mut failures = Vec::new();
    for CaseFile { name, bytes } in case_files("diagnostics") {
        let expected_code = expected_code(&name);
        let mut moveset = moveset_with_art(bytes.clone());
        moveset.add("empty.png", []);

        let compilation = compile_example(&moveset, &expected_code);

        let codes = diagnostic_codes(&compilation);
        let snapshot =
            format!("{}\n{}", String::from_utf8_lossy(&bytes), plain_report(&compilation));
        if !name.starts_with("several") && codes != [&expected_code] {
            failures.push(format!("{name}:\n{snapshot}"));
        }
        let has_only_warnings = codes.iter().all(|code| code.starts_with('W'));
        assert_eq!(compilation.into_package().is_some(), has_only_warnings, "{name}");
        insta::with_settings!({
            snapshot_path => "../diagnostics",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, snapshot);
        });
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_code_has_a_case() {
    // `test_blocks` covers the code of a failed test, and the game's tests cover those of fair
    // play, which is a host's limits on what a fighter may do. `media` covers the note.
    let tested_elsewhere = ["E701", "E801", "E802", "E803", "W801", "W802", "N501"];
    let cases = case_files("diagnostics");
    for code in CODES.iter().filter(|code| !tested_elsewhere.contains(code)) {
        assert!(cases.iter().any(|case| case.name.starts_with(&code.to_lowercase())), "{code}");
    }
}

/// The example on a code's page: a diff, in which a line marked `-` is only in the mistake, and one
/// marked `+` is only in the fix.
struct PageExample<'a> {
    /// The code block's info string, which says what the lines stand inside.
    info: &'a str,
    diff: &'a str,
}

impl PageExample<'_> {
    /// Finds the first code block of a page.
    fn find(page: &str) -> Option<PageExample<'_>> {
        let (info, diff) = page.split("```").nth(1)?.split_once('\n')?;
        Some(PageExample { info, diff })
    }

    /// Writes a whole source file from the diff, leaving out the lines that have this mark.
    fn source_without(&self, mark: char) -> String {
        let lines: String = self
            .diff
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(mark))
            .map(|line| format!("      {}", &line[2..]))
            .collect();
        match self.info {
            "diff list" => format!(
                "entity A: Fighter {{\n  override subaction Jab1(frames: 99) {{\n    main {{\n{lines}    }}\n  }}\n}}"
            ),
            "diff entity" => format!("entity A: Fighter {{\n{lines}}}"),
            _ => lines,
        }
    }
}

#[test]
fn every_code_has_a_page_whose_example_gives_it_and_fixes_it() {
    // Codes that are about a file's bytes, a test's run or a host's rules have no source to show. A
    // rig that is too large to fit is too large to show, and a note has no mistake to fix.
    let without_example =
        ["E101", "E503", "W504", "E701", "E801", "E802", "E803", "W801", "W802", "N501"];
    for code in CODES {
        let page = explain(code).unwrap_or_else(|| panic!("{code} has no page"));
        let Some(example) = PageExample::find(page) else {
            assert!(without_example.contains(code), "{code} has no example");
            continue;
        };
        let mistake = compile_example(&moveset_with_art(example.source_without('+')), code);
        assert_eq!(diagnostic_codes(&mistake).first(), Some(code));
        let fixed = compile_example(&moveset_with_art(example.source_without('-')), code);
        assert_eq!(diagnostic_codes(&fixed), NOTHING, "{code}");
    }
}

#[test]
fn every_warning_is_explained_under_its_name() {
    for name in warning_names() {
        let page = explain(name).unwrap_or_else(|| panic!("{name} has no page"));
        assert_contains(page, name);
    }
}

/// Lists, by name, the diagnostics of a fighter that has these members.
fn fighter_diagnostics(members: &str) -> Vec<&'static str> {
    diagnostic_names(&passframe_tests::compile(&format!("entity A: Fighter {{\n{members}\n}}")))
}

#[test]
fn correct_timelines_and_unusual_names_get_no_warning() {
    for list in [
        "at 0; at 1; at 5; at 5; log(1)",
        "if on_ground { wait 9 }; at 5; log(1)",
        "repeat 3 { at 4; wait 2 }",
        "hitbox(id: 0); if !on_ground { clear_hitboxes() }",
        "if on_ground { hitbox(id: 0) } else { clear_hitboxes() }",
        "hitbox(id: 0); hitbox(id: 1); wait 1; clear_hitbox(0); hitbox(id: 2); clear_hitbox(1)",
        "hitbox(id: 0); hold while held(attack); clear_hitboxes()",
        "loop { clear_hitboxes(); hitbox(id: 0); wait 3 }",
        "repeat 9 { particle(\"dust\"); wait 4 }",
        "at 18; hitbox(id: 0); wait 3; clear_hitboxes()",
        "wait charge; log(1)",
        "let _later = 1; let not = 2; let end = not; let and = end - -1; let local = and; log(local)",
    ] {
        let jab = format!("override subaction Jab1(frames: 20) {{ main {{ {list} }} }}");
        assert_eq!(fighter_diagnostics(&jab), NOTHING, "{list}");
    }
}

#[test]
fn a_mistimed_pass_gets_a_warning_and_one_a_frame_later_does_not() {
    let passing_on = |frame| {
        fighter_diagnostics(&format!(
            "override subaction Jab1(frames: 20) {{ main {{ at 3; log(1); at {frame}; pass B }} }}
             subaction B(frames: 20) {{ main {{ at 6; log(1) }} }}"
        ))
    };
    assert_eq!(passing_on(5), ["pass_mistimed"]);
    assert_eq!(passing_on(6), NOTHING);
}

#[test]
fn no_break_spaces_are_named_once_and_only_in_code() {
    let in_hook = |statements: &str| fighter_diagnostics(&format!("on tick {{\n{statements}\n}}"));
    assert_eq!(in_hook("log(\"a\u{a0}b\") // c\u{a0}d"), NOTHING);
    assert_eq!(in_hook("\u{a0}\u{a0}log(1)\nlog(\u{202f}2)"), ["no_break_space"]);
    assert_eq!(in_hook("log(\"a\u{a0}b\")\u{a0}"), ["no_break_space"]);
    assert!(in_hook("sound(\u{a0}“swing”)").contains(&"E102"));
}

#[test]
fn a_comment_allows_a_warning_for_its_line_its_block_or_its_file() {
    // The names `a`, `b`, `c` and `d` are all unused.
    let warning_count = |above_function: &str, beside_local: &str, at_end: &str| {
        let members = format!(
            "  {above_function}\n  /// Docs.\n  fn a() {{\n    let b = 1 {beside_local}\n\n    let c = 1\n  }}\n  var d = 1\n{at_end}"
        );
        fighter_diagnostics(&members).len()
    };
    assert_eq!(warning_count("", "", ""), 4);
    assert_eq!(warning_count("", "// allow(unused): for later", ""), 3);
    assert_eq!(warning_count("//allow(late_at, W202)", "", ""), 1);
    assert_eq!(warning_count("// allow(late_at)", "", ""), 4);
    assert_eq!(warning_count("", "", "// allow_file(unused)"), 0);
}

/// Applies a diagnostic's suggested fix to the source. Returns `None` if it has no fix.
fn apply_fix(source: &[u8], record: &Record) -> Option<String> {
    let fix = record.fix.as_ref()?;
    let source = str::from_utf8(source).unwrap();
    let mut lines: Vec<Vec<char>> = source.lines().map(|line| line.chars().collect()).collect();
    // Lines and columns count from 1, and columns count characters.
    let columns = fix.place.column - 1..fix.place.end_column - 1;
    lines[fix.place.line - 1].splice(columns, fix.text.chars());
    Some(lines.join(&'\n').into_iter().collect())
}

#[test]
fn applying_a_fix_removes_its_diagnostic() {
    let mut fix_count = 0;
    for CaseFile { name, bytes } in case_files("diagnostics") {
        let compilation = compile_example(&moveset_with_art(bytes.clone()), &expected_code(&name));
        let records: Vec<_> = compilation.records("").collect();
        let [record] = &records[..] else { continue };
        let Some(fixed_source) = apply_fix(&bytes, record) else { continue };

        let fixed = compile(&moveset_with_art(fixed_source), &LIBRARY);
        for remaining in fixed.records("") {
            assert_ne!(remaining.message, record.message, "{name}");
        }
        fix_count += 1;
    }
    // Enough of the cases must have a fix, or the test shows little.
    assert!(fix_count > 20, "{fix_count}");
}

//! Each file of `diagnostics/` has one mistake, and is named after the code that it must give.

mod lints;

use passframe_compiler::{CODES, Moveset, compile, explain, warning_names};
use passframe_tests::files::{Aseprite, png};
use passframe_tests::{LIBRARY, moveset};

/// A moveset of one source file, and those of a few sprites that it names.
fn with_art(source: impl Into<Vec<u8>>) -> Moveset {
    let source = source.into();
    let tagged =
        |last| Aseprite::new([8, 8], 32, &[100; 4]).layer(1, 0, 0).tag("startup", [0, last], 0, 0);
    let mut moveset = moveset(source.clone());
    for (name, bytes) in [
        ("strip.png", png(32, 8, |_, _| [255; 4])),
        ("kick.aseprite", tagged(1).to_bytes()),
        ("punch.aseprite", tagged(3).to_bytes()),
    ] {
        if String::from_utf8_lossy(&source).contains(name) {
            moveset.add(name, bytes);
        }
    }
    moveset
}

#[test]
fn one_mistake_gives_one_message() {
    let mut wrong = Vec::new();
    for (name, bytes) in crate::cases("diagnostics") {
        let mut compilation = compile(with_art(bytes.clone()).add("empty.png", []), &LIBRARY);
        compilation.allow(if name.starts_with("w202") { "" } else { "unused" });
        let shown =
            format!("{}\n{}", String::from_utf8_lossy(&bytes), compilation.report("", false));
        let codes: Vec<_> =
            compilation.diagnostics().iter().map(|found| found.code().to_lowercase()).collect();
        if !name.starts_with("several") && codes != [&name[..4]] {
            wrong.push(format!("{name}:\n{shown}"));
        }
        assert_eq!(
            compilation.into_package().is_some(),
            codes.iter().all(|code| code.starts_with('w')),
            "{name}"
        );
        insta::with_settings!({ snapshot_path => "../diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, shown);
        });
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_code_has_a_case() {
    let cases = crate::cases("diagnostics");
    // That of a failed test is in `test_blocks`, and the game tests those of fair play.
    for code in CODES.iter().filter(|code| !["E701", "E801", "E802", "W801"].contains(code)) {
        assert!(cases.iter().any(|(name, _)| name.starts_with(&code.to_lowercase())), "{code}");
    }
}

/// In an example, a line with `-` is only in the mistake, and one with `+` only in its cure.
#[test]
fn every_code_has_a_page_whose_example_gives_it_and_mends_it() {
    for code in CODES {
        let page = explain(code).unwrap_or_else(|| panic!("{code} has no page"));
        // Those that are about a file's bytes, a test's run or a host's rules have no source to show.
        // A rig that is too large to fit is too large to show.
        let Some((place, lines)) =
            page.split("```").nth(1).and_then(|block| block.split_once('\n'))
        else {
            assert!(
                ["E101", "E503", "W504", "E701", "E801", "E802", "W801"].contains(code),
                "{code} has no example"
            );
            continue;
        };
        let codes_without = |mark: char| {
            let kept: String = lines
                .split_inclusive('\n')
                .filter(|line| !line.starts_with(mark))
                .map(|line| format!("      {}", &line[2..]))
                .collect();
            let source = match place {
                "diff list" => format!(
                    "entity A: Fighter {{\n  override subaction Jab1(frames: 99) {{\n    main {{\n{kept}    }}\n  }}\n}}"
                ),
                "diff entity" => format!("entity A: Fighter {{\n{kept}}}"),
                _ => kept,
            };
            let mut compilation = compile(&with_art(source), &LIBRARY);
            compilation.allow(if *code == "W202" { "" } else { "unused" });
            let codes = compilation.diagnostics().iter().map(|found| found.code());
            codes.collect::<Vec<_>>()
        };
        assert_eq!((codes_without('+').first(), codes_without('-')), (Some(code), vec![]));
    }
    assert!(warning_names().all(|name| explain(name).is_some_and(|page| page.contains(name))));
}

fn warnings(members: &str) -> Vec<&'static str> {
    let compilation = compile(&moveset(format!("entity A: Fighter {{\n{members}\n}}")), &LIBRARY);
    compilation.diagnostics().iter().map(|found| found.name().unwrap_or(found.code())).collect()
}

#[test]
fn sound_timelines_and_odd_names_get_no_warning() {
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
        assert_eq!(
            warnings(&format!("override subaction Jab1(frames: 20) {{ main {{ {list} }} }}")),
            [""; 0],
            "{list}"
        );
    }
    let passing = |frame| {
        warnings(&format!(
            "override subaction Jab1(frames: 20) {{ main {{ at 3; log(1); at {frame}; pass B }} }}
             subaction B(frames: 20) {{ main {{ at 6; log(1) }} }}"
        ))
    };
    assert_eq!([passing(5), passing(6)], [vec!["pass_mistimed"], vec![]]);
}

#[test]
fn no_break_spaces_are_named_once_and_only_in_code() {
    let found = |list: &str| warnings(&format!("on tick {{\n{list}\n}}"));
    assert_eq!(found("log(\"a\u{a0}b\") // c\u{a0}d"), [""; 0]);
    assert_eq!(found("\u{a0}\u{a0}log(1)\nlog(\u{202f}2)"), ["no_break_space"]);
    assert_eq!(found("log(\"a\u{a0}b\")\u{a0}"), ["no_break_space"]);
    assert!(found("sound(\u{a0}“swing”)").contains(&"E102"));
}

#[test]
fn a_comment_allows_a_warning_for_its_line_its_block_or_its_file() {
    let left = |comments: [&str; 3]| {
        let [above, beside, end] = comments;
        warnings(&format!("  {above}\n  /// Docs.\n  fn a() {{\n    let b = 1 {beside}\n\n    let c = 1\n  }}\n  var d = 1\n{end}")).len()
    };
    assert_eq!(left([""; 3]), 4);
    assert_eq!(left(["", "// allow(unused): for later", ""]), 3);
    assert_eq!(left(["//allow(late_at, W202)", "", ""]), 1);
    assert_eq!(left(["// allow(late_at)", "", ""]), 4);
    assert_eq!(left(["", "", "// allow_file(unused)"]), 0);
}

#[test]
fn applying_a_fix_mends_the_mistake() {
    let mut fixed = 0;
    for (name, bytes) in crate::cases("diagnostics") {
        let mut compilation = compile(&with_art(bytes.clone()), &LIBRARY);
        compilation.allow(if name.starts_with("w202") { "" } else { "unused" });
        let records: Vec<_> = compilation.records("").collect();
        let [passframe_compiler::Record { fix: Some(fix), message, .. }] = &records[..] else {
            continue;
        };
        let mut lines: Vec<Vec<char>> =
            String::from_utf8(bytes).unwrap().lines().map(|line| line.chars().collect()).collect();
        lines[fix.place.line - 1]
            .splice(fix.place.column - 1..fix.place.end_column - 1, fix.text.chars());
        let source: String = lines.join(&'\n').into_iter().collect();
        assert!(
            compile(&with_art(source), &LIBRARY).records("").all(|left| left.message != *message),
            "{name}"
        );
        fixed += 1;
    }
    assert!(fixed > 20, "{fixed}");
}

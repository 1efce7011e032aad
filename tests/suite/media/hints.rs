//! The hints that an author gets about a file in an unsupported format, or with the wrong name.

use passframe_compiler::compile;
use passframe_tests::files::{png, wav};
use passframe_tests::{LIBRARY, moveset, plain_report};

/// Compiles a source with a placeholder file at each path, and returns the message and the hint of
/// each diagnostic.
fn messages_and_hints(source: &str, paths: &[&str]) -> String {
    let mut moveset = moveset(source);
    for &path in paths {
        match path.rsplit('.').next() {
            Some("wav") => moveset.add(path, wav(1, &[128])),
            Some("png") => moveset.add(path, png(1, 1, |_, _| [0; 4])),
            _ => moveset.add(path, []),
        };
    }

    let report = plain_report(&compile(&moveset, &LIBRARY));
    let mut summary = String::new();
    for line in report.lines() {
        // A hint starts with `Help: `, and a message with its code in brackets.
        if let Some((_, hint)) = line.split_once("Help: ") {
            summary += &format!("    {hint}\n");
        } else if line.contains("]: ") {
            summary += &format!("  {line}\n");
        }
    }
    summary
}

#[test]
fn the_hint_names_the_file_and_the_formats_that_work() {
    let cases: [(&str, &[&str]); _] = [
        (r#"sound("roar")"#, &["sounds/roar.m4a"]),
        (r#"sound("roar")"#, &["Roar.AIFF", "soar.wav"]),
        (r#"sound("roar")"#, &["roar.wav.m4a"]),
        (r#"sound("roar")"#, &["roar.wav.wav"]),
        (r#"sound("roar.m4a")"#, &["roar.m4a"]),
        (r#"sound("sounds/roar.wav")"#, &["sounds/roar.wav"]),
        (r#"sound("roar")"#, &["roar.jpg"]),
        (r#"grade("rage")"#, &["rage.cube"]),
        (r#"grade("rage")"#, &["rage.lut.jpg"]),
        (r#"grade("rage")"#, &["looks/rage.png"]),
        (r#"sprite("art/hero.jpg")"#, &["art/hero.jpg"]),
        (r#"sprite("art/hero.png")"#, &["art/hero.psd"]),
        (r#"sprite("run##.png")"#, &["run01.bmp", "run02.bmp"]),
        (r#"sprite("hero.webp")"#, &["hero.webp", "hero.png"]),
        (r#"sound("swing")"#, &["hit.m4a", "jump.opus", "faded.cube"]),
        (r#"sound("swing")"#, &["jump.m4a", "jump.wav", "theme.m4a", "faded.jpg"]),
    ];
    let mut reports = Vec::new();
    for (call, paths) in cases {
        let source = if call.starts_with("sprite") {
            format!("rig R {{ bone body {{ {call} }} }}")
        } else {
            format!("entity A {{ start = B; action B {{ enter {{ {call} }} }} }}")
        };
        reports.push(format!(
            "{call} with {}\n{}",
            paths.join(", "),
            messages_and_hints(&source, paths)
        ));
    }
    insta::assert_snapshot!("hints", reports.join("\n"));
}

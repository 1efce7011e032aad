//! What an author is told about a file in a format that is not read.

use passframe_compiler::compile;
use passframe_tests::files::{png, wav};
use passframe_tests::{LIBRARY, moveset};

/// The message and the hint of each diagnostic, for a moveset with these files.
fn told(source: &str, files: &[&str]) -> String {
    let mut moveset = moveset(source);
    for &name in files {
        match name.rsplit('.').next() {
            Some("wav") => moveset.add(name, wav(1, &[128])),
            Some("png") => moveset.add(name, png(1, 1, |_, _| [0; 4])),
            _ => moveset.add(name, []),
        };
    }
    let report = compile(&moveset, &LIBRARY).report("", false);
    let lines = report.lines().filter_map(|line| match line.split_once("elp: ") {
        Some((_, hint)) => Some(format!("    {hint}\n")),
        None => line.contains("]: ").then(|| format!("  {line}\n")),
    });
    lines.collect()
}

#[test]
fn the_hint_names_the_file_and_the_formats_that_work() {
    let cases: [(&str, &[&str]); _] = [
        (r#"sound("roar")"#, &["sounds/roar.mp3"]),
        (r#"sound("roar")"#, &["Roar.FLAC", "soar.wav"]),
        (r#"sound("roar")"#, &["roar.wav.m4a"]),
        (r#"sound("roar")"#, &["roar.wav.wav"]),
        (r#"sound("roar.mp3")"#, &["roar.mp3"]),
        (r#"sound("sounds/roar.wav")"#, &["sounds/roar.wav"]),
        (r#"sound("roar")"#, &["roar.jpg"]),
        (r#"grade("rage")"#, &["rage.cube"]),
        (r#"grade("rage")"#, &["rage.lut.jpg"]),
        (r#"grade("rage")"#, &["looks/rage.png"]),
        (r#"sprite("art/hero.jpg")"#, &["art/hero.jpg"]),
        (r#"sprite("art/hero.png")"#, &["art/hero.psd"]),
        (r#"sprite("run##.png")"#, &["run01.bmp", "run02.bmp"]),
        (r#"sprite("hero.gif")"#, &["hero.gif", "hero.png"]),
        (r#"sound("swing")"#, &["hit.mp3", "jump.opus", "faded.cube"]),
        (r#"sound("swing")"#, &["jump.mp3", "jump.wav", "theme.mp3", "faded.jpg"]),
    ];
    let reports = cases.map(|(line, files)| {
        let source = match line.starts_with("sprite") {
            true => format!("rig R {{ bone body {{ {line} }} }}"),
            false => format!("entity A {{ start = B; action B {{ enter {{ {line} }} }} }}"),
        };
        format!("{line} with {}\n{}", files.join(", "), told(&source, files))
    });
    insta::assert_snapshot!("hints", reports.join("\n"));
}

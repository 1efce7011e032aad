//! No command replaces an input, or a file of another kind than it writes.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use support::{folder_with, run, words};
use tempfile::TempDir;

const PNG: &[u8] = include_bytes!("../../movesets/fighters/wick/puff.png");
const ROOK: &str = r#"rig R: Humanoid { bone a { sprite("art\body.png") } }
entity Rook: Fighter { rig = R; on tick { log("played") } }"#;
const TILESET: &str = r#"<tileset name="t" tilewidth="20" tileheight="20" tilecount="1" columns="1">
 <image source="../../tiles/R&amp;D.png" width="20" height="20"/>
</tileset>"#;
const SIM: &str = "sim --fighters rook,rook --ticks 2";
const RENDER: &str = "render rook --subaction Jab1";

/// An author's folder, with a file of each kind.
fn project() -> TempDir {
    let map = include_str!("../../movesets/stages/islet.tmx")
        .replace("</properties>", "</properties><tileset firstgid=\"1\" source=\"sets/t.xml\"/>");
    let folder = folder_with(&[
        ("rook/rook.moves", ROOK.as_bytes()),
        ("rook/empty.moves", b""),
        ("rook/art/body.png", PNG),
        ("rook/art/sketch.png", PNG),
        ("maps/a.tmx", map.as_bytes()),
        ("maps/sets/t.xml", TILESET.as_bytes()),
        ("tiles/R&D.png", PNG),
        ("site/move-1.png", PNG),
        ("solo.moves", b"entity Solo: Fighter {}"),
        ("solo.frames.txt", b"Move the jab earlier."),
        ("house_rules", b"weight.max = 150"),
        ("blank", b""),
        ("notes", b"mine"),
        ("notes.gif", b"mine"),
        ("notes.png", b"mine"),
        ("notes.pfpack", b"mine"),
        ("replay", b"PFREPLAY\0"),
    ]);
    assert_eq!(run(folder.path(), &words("build solo.moves -o package")).code, 0);
    folder
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().into(), fs::read(file.path()).unwrap())).collect()
}

/// Each command must stop with its reason before it has played or printed anything, and change no file.
#[track_caller]
fn assert_refused(folder: &Path, cases: &[(&str, &str)]) {
    let before = contents(folder);
    for (line, reason) in cases {
        let line = line.replace("SIM", SIM).replace("RENDER", RENDER);
        let ran = run(folder, &words(&line));
        let last_line = ran.err.lines().last().unwrap_or_default();
        assert!(last_line.starts_with("error: cannot write"), "{line}: {}", ran.err);
        assert!(last_line.contains(reason) && !ran.err.contains("played"), "{line}: {}", ran.err);
        assert_eq!((ran.code, &ran.out[..]), (2, ""), "{line}");
        assert!(contents(folder) == before, "{line}");
    }
}

#[test]
fn an_input_is_never_replaced() {
    assert_refused(
        project().path(),
        &[
            ("build package -o rook/../package", "this command reads it"),
            ("SIM --rules house_rules --record house_rules", "this command reads it"),
            ("SIM --stage maps/a.tmx --record maps/sets/t.xml", "this command reads it"),
            ("SIM --shot rook/art/body.png", "rook.moves` uses"),
            ("SIM --shot rook/art/sketch.png", "this command reads it"),
            ("RENDER -o rook/art/../art/body.png", "rook.moves` uses"),
            ("render mallet --subaction Jab1 --against rook -o rook/art/sketch.png", "reads it"),
            ("host --bind 127.0.0.1:0 --headless --fighter package --record package", "reads it"),
        ],
    );
}

#[test]
fn art_is_never_replaced_even_if_the_command_does_not_open_it() {
    assert_refused(
        project().path(),
        &[
            ("render mallet --subaction Jab1 -o rook/art/body.png", "rook.moves` uses"),
            ("SIM --stage maps/a.tmx --shot tiles/R&D.png", "t.xml` uses"),
            ("frames solo.moves --html site", "not a picture that Passframe drew"),
        ],
    );
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    assert_refused(
        project().path(),
        &[
            ("build mallet -o notes.pfpack", "it is not a package"),
            ("build mallet -o replay", "it is not a package"),
            ("SIM --record package", "it is not a replay"),
            ("SIM --record notes", "it is not a replay"),
            ("SIM --record new.pfreplay --shot notes.png", "it is not a PNG"),
            ("RENDER -o notes.gif", "it is not a GIF"),
            ("host --bind 127.0.0.1:0 --headless --record notes", "it is not a replay"),
            ("test solo.moves --update", "it is not a snapshot"),
            ("lut -o notes", "is there already"),
        ],
    );
}

#[test]
fn a_name_that_would_be_read_as_another_kind_is_refused_even_if_it_is_free() {
    assert_refused(
        project().path(),
        &[
            ("SIM --record rook/empty.moves", "a moveset's own file"),
            ("SIM --record NEW.MOVES", "a moveset's own file"),
            ("SIM --record both.png --shot both.png", "ends in .pfreplay"),
            ("SIM --record new.pfpack", "the name of a package"),
            ("build rook -o maps/a.tmx", "a stage's file"),
            ("build rook -o settings.toml", "settings file"),
            ("RENDER -o rook/rage.lut.png", "a grade"),
            ("lut -o rook/new.rig", "ends in .lut.png"),
        ],
    );
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_match() {
    assert_refused(
        project().path(),
        &[
            ("SIM --record missing/a.pfreplay", "not found"),
            ("SIM --record maps", "is a directory"),
            ("SIM --record unmade/", "is a directory"),
            ("host --bind 127.0.0.1:0 --headless --record missing/a.pfreplay", "not found"),
        ],
    );
}

#[test]
#[cfg(unix)]
fn a_link_does_not_hide_what_it_leads_to() {
    let folder = project();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("rook/snapshots")).unwrap();
    for (link, target) in [
        ("soft.pfreplay", "rook/empty.moves"),
        ("soft.pfpack", "package"),
        ("alias", "rook/art"),
        ("one.pfreplay", "unmade"),
        ("other.png", "unmade"),
        ("rook/snapshots/listing.txt", "../rook.moves"),
    ] {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    fs::hard_link(path("rook/art/body.png"), path("hard.png")).unwrap();
    fs::hard_link(path("rook/empty.moves"), path("hard.pfreplay")).unwrap();
    assert_refused(
        folder.path(),
        &[
            ("SIM --record soft.pfreplay", "a moveset's own file"),
            ("SIM --record hard.pfreplay", "this command reads it"),
            ("build package -o soft.pfpack", "this command reads it"),
            ("RENDER -o alias/sketch.png", "this command reads it"),
            ("RENDER -o hard.png", "rook.moves` uses"),
            ("SIM --record one.pfreplay --shot other.png", "writes something else there"),
            ("test rook --update", "a moveset's own file"),
        ],
    );
    assert_eq!(run(folder.path(), &words(&format!("{SIM} --record one.pfreplay"))).code, 0);
    assert!(path("one.pfreplay").is_symlink() && path("unmade").is_file());
}

#[test]
fn an_earlier_output_or_an_empty_file_is_replaced() {
    let folder = project();
    for (line, file, start) in [
        ("build rook -o rook/rook.pfpack", "rook/rook.pfpack", "PASSFRAME"),
        ("build rook -o package", "package", "PASSFRAME"),
        ("sim --fighters rook,rook --ticks 2 --record replay", "replay", "PFREPLAY"),
        ("sim --fighters rook,rook --ticks 2 --record blank", "blank", "PFREPLAY"),
    ] {
        for _ in 0..2 {
            let ran = run(folder.path(), &words(line));
            assert_eq!(ran.code, 0, "{line}: {}", ran.err);
        }
        let bytes = fs::read(folder.path().join(file)).unwrap();
        assert!(bytes.starts_with(start.as_bytes()) && bytes.len() > 100, "{line}");
    }
}

#[test]
fn update_mends_a_snapshot_that_is_in_utf_16_or_has_a_merge_conflict() {
    let folder = folder_with(&[("a.moves", b"entity A: Fighter {}")]);
    let update = || run(folder.path(), &words("test a.moves --update")).code;
    assert_eq!(update(), 0);
    let clean = contents(folder.path());
    for name in ["a.listing.txt", "a.frames.txt"] {
        let path = folder.path().join(name);
        let text = format!("\u{feff}<<<<<<< HEAD\r\n{}", fs::read_to_string(&path).unwrap());
        fs::write(path, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    }
    assert!(update() == 0 && contents(folder.path()) == clean);
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_or_a_device_is_written_to() {
    let folder = project();
    for (line, start) in [
        ("build rook -o /dev/stdout", &b"PASSFRAME"[..]),
        ("sim --fighters rook,rook --ticks 2 --record /dev/stdout", b"PFREPLAY"),
        ("sim --fighters rook,rook --ticks 2 --json --record /dev/null", b"{"),
        ("lut -o /dev/stdout", b"\x89PNG"),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_passframe"));
        command.args(words(line)).current_dir(&folder).env("PASSFRAME_HOME", folder.path());
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stdout.starts_with(start), "{line}");
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_render_in_the_movesets_folder_is_replaced_until_a_rig_uses_it() {
    let folder = project();
    for line in [
        "RENDER -o rook/body.png",
        "RENDER -o rook/jab.gif",
        "RENDER -o site/move-1.png",
        "SIM --shot rook/sheet.png",
        "RENDER --ticks 2 -o rook/sheet.png",
    ] {
        for _ in 0..2 {
            let line = line.replace("SIM", SIM).replace("RENDER", RENDER);
            let ran = run(folder.path(), &words(&line));
            assert_eq!(ran.code, 0, "{line}: {}", ran.err);
        }
    }
    let rig = "rig S { bone a { sprite(\"sheet.png\") } }";
    fs::write(folder.path().join("rook/more.rig"), rig).unwrap();
    assert_refused(folder.path(), &[("RENDER -o rook/sheet.png", "more.rig` uses")]);
}

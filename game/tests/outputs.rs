//! The guard on output files: no command replaces an input, or a file of another kind than it writes.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use support::{ISLET_MAP, RunOutput, folder_with, run};
use tempfile::TempDir;
use walkdir::WalkDir;

const PNG: &[u8] = include_bytes!("../../movesets/fighters/wick/puff.png");
/// A fighter with one sprite. Its log shows whether a command got as far as playing.
const ROOK: &str = r#"rig R: Humanoid { bone a { sprite("art\body.png") } }
entity Rook: Fighter { rig = R; on tick { log("played") } }"#;
const TILESET: &str = r#"<tileset name="t" tilewidth="20" tileheight="20" tilecount="1" columns="1">
 <image source="../../tiles/R&amp;D.png" width="20" height="20"/>
</tileset>"#;

/// Makes an author's folder, with a file of each kind.
fn project_folder() -> TempDir {
    let map = ISLET_MAP
        .replace("</properties>", "</properties><tileset firstgid=\"1\" source=\"sets/t.xml\"/>");
    let folder = folder_with(&[
        ("rook/rook.moves", ROOK.as_bytes()),
        ("rook/empty.moves", b""),
        ("rook/art/body.png", PNG),
        ("rook/art/sketch.png", PNG),
        ("frog/art.rig", b"rig Frog { sprites(\"art\") }"),
        ("frog/art/air/jump.gif", b"GIF89a"),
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
    run(&folder, "build solo.moves -o package").assert_success();
    folder
}

/// Replaces `SIM` and `RENDER` in a command line with a short run of that command on Rook.
fn expand_shorthand(command_line: &str) -> String {
    command_line
        .replace("SIM", "sim --fighters rook,rook --ticks 2")
        .replace("RENDER", "render rook --subaction Jab1")
}

fn run_shorthand(folder: &Path, command_line: &str) -> RunOutput {
    run(folder, &expand_shorthand(command_line))
}

/// Reads every regular file under a folder.
fn read_all_files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            files.insert(entry.path().into(), fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// Checks that each command line stops with its reason before it has played or printed anything, and
/// that it changes no file.
#[track_caller]
fn assert_refused(folder: &Path, cases: &[(&str, &str)]) {
    let files_before = read_all_files(folder);
    for (command_line, reason) in cases {
        let output = run_shorthand(folder, command_line);

        let last_line = output.stderr.lines().last().unwrap_or_default();
        assert!(last_line.starts_with("error: cannot write"), "{}", output.describe());
        assert!(last_line.contains(reason), "{}", output.describe());
        output.assert_exit_code(2);
        output.assert_stderr_lacks("played");
        assert_eq!(output.stdout, "", "{command_line}");
        assert!(read_all_files(folder) == files_before, "{command_line}");
    }
}

#[test]
fn an_input_is_never_replaced() {
    assert_refused(
        project_folder().path(),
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
        project_folder().path(),
        &[
            ("render mallet --subaction Jab1 -o rook/art/body.png", "rook.moves` uses"),
            ("RENDER -o frog/art/air/jump.gif", "art.rig` uses"),
            ("SIM --stage maps/a.tmx --shot tiles/R&D.png", "t.xml` uses"),
            ("frames solo.moves --html site", "not a picture that Passframe drew"),
        ],
    );
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    assert_refused(
        project_folder().path(),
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
        project_folder().path(),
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
        project_folder().path(),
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
    let folder = project_folder();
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

    // An allowed write goes through the link, and leaves the link in place.
    run_shorthand(folder.path(), "SIM --record one.pfreplay").assert_success();
    assert!(path("one.pfreplay").is_symlink());
    assert!(path("unmade").is_file());
}

#[test]
fn an_earlier_output_or_an_empty_file_is_replaced() {
    let folder = project_folder();
    for (command_line, output_path, magic) in [
        ("build rook -o rook/rook.pfpack", "rook/rook.pfpack", "PASSFRAME"),
        ("build rook -o package", "package", "PASSFRAME"),
        ("SIM --record replay", "replay", "PFREPLAY"),
        ("SIM --record blank", "blank", "PFREPLAY"),
    ] {
        run_shorthand(folder.path(), command_line).assert_success();
        run_shorthand(folder.path(), command_line).assert_success();

        let bytes = fs::read(folder.path().join(output_path)).unwrap();
        assert!(bytes.starts_with(magic.as_bytes()), "{command_line}");
        assert!(bytes.len() > 100, "{command_line}");
    }
}

#[test]
fn update_repairs_a_snapshot_that_is_in_utf_16_or_has_a_merge_conflict() {
    let folder = folder_with(&[("a.moves", b"entity A: Fighter {}")]);
    run(&folder, "test a.moves --update").assert_success();
    let clean_files = read_all_files(folder.path());
    for name in ["a.listing.txt", "a.frames.txt"] {
        let path = folder.path().join(name);
        let text = format!("\u{feff}<<<<<<< HEAD\r\n{}", fs::read_to_string(&path).unwrap());
        let utf_16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        fs::write(path, utf_16).unwrap();
    }

    run(&folder, "test a.moves --update").assert_success();

    assert!(read_all_files(folder.path()) == clean_files);
}

#[test]
#[cfg(target_os = "linux")]
fn a_pipe_or_a_device_is_written_to() {
    use support::{passframe_in, split_arguments};

    let folder = project_folder();
    let cases: [(&str, &[u8]); 4] = [
        ("build rook -o /dev/stdout", b"PASSFRAME"),
        ("SIM --record /dev/stdout", b"PFREPLAY"),
        ("SIM --json --record /dev/null", b"{"),
        ("lut -o /dev/stdout", b"\x89PNG"),
    ];
    for (command_line, first_bytes) in cases {
        // `run` will not do, since it takes standard output for text.
        let mut command = passframe_in(folder.path());
        command.args(split_arguments(&expand_shorthand(command_line)));

        let output = command.output().unwrap();

        assert!(output.status.success(), "{command_line}");
        assert!(output.stdout.starts_with(first_bytes), "{command_line}");
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_render_in_the_movesets_folder_is_replaced_until_a_rig_uses_it() {
    let folder = project_folder();
    for command_line in [
        "RENDER -o rook/body.png",
        "RENDER -o rook/jab.gif",
        "RENDER -o site/move-1.png",
        "SIM --shot rook/sheet.png",
        "RENDER --ticks 2 -o rook/sheet.png",
    ] {
        run_shorthand(folder.path(), command_line).assert_success();
        run_shorthand(folder.path(), command_line).assert_success();
    }

    let rig = "rig S { bone a { sprite(\"sheet.png\") } }";
    fs::write(folder.path().join("rook/more.rig"), rig).unwrap();

    assert_refused(folder.path(), &[("RENDER -o rook/sheet.png", "more.rig` uses")]);
}

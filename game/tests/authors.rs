//! The commands `new`, `test` and `frames`, and the tutorial that leads an author through them.

mod support;

use std::path::Path;
use std::{env, fs};

use support::{folder_with, run, run_args, split_arguments};

/// A fighter with one quick move, and no others to measure. Its doc comment is unsafe to paste into a
/// spreadsheet or a web page.
const STUB_FIGHTER: &str = "entity Fighter {
    start = Idle
    action Idle { enter { play Idle }; step { if !held(up) && !held(down) && !held(right) && on_ground && take(attack) { goto Poke } } }
    action Poke { enter { play Poke }; step { if done { goto Idle } } }
    subaction Idle(frames: 1) {}
    /// =1+1, \"quoted\" <script>alert(1)</script>
    subaction Poke(frames: 6) { main { at 3; hitbox(id: 0, damage: 4) } }
    test \"it pokes\" { tap(attack); wait 3; log(frame); assert(hitboxes() == 1) }
}";

fn repository_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

#[test]
fn every_bundled_moveset_passes_its_tests_and_snapshots() {
    let is_updating = env::var("INSTA_UPDATE").is_ok_and(|value| value == "always");
    let update_flag = if is_updating { "--update" } else { "" };
    for name in passframe_movesets::names() {
        let is_fighter = passframe_movesets::fighters().any(|fighter| fighter == name);
        let parent = if is_fighter { "movesets/fighters" } else { "movesets" };

        let output = run(repository_root(), &format!("test {parent}/{name} {update_flag}"));

        output.assert_success();
        assert_eq!(output.stderr, "");
        assert!(output.stdout.matches("ok  ").count() >= 7, "{}", output.describe());
        output.assert_stdout_contains("frames.txt");
    }
}

#[test]
fn the_tutorial_works_as_written() {
    let folder = folder_with(&[]);
    // The count shows that none of the tutorial's commands was skipped by mistake.
    assert_eq!(follow_tutorial("tutorial.md", folder.path()), 6);
    assert!(folder.path().join("rook.pfpack").is_file());
}

#[test]
fn the_sprite_tutorial_works_as_written() {
    let folder = folder_with(&[]);
    assert_eq!(follow_tutorial("sprite-tutorial.md", folder.path()), 5);
    assert!(folder.path().join("puddle.pfpack").is_file());
    run(folder.path(), "fmt --check puddle").assert_success();
}

/// Follows a tutorial's code blocks in order, and returns how many commands it ran. A `moves FILE` block
/// writes a file, a `diff FILE` block edits one, and an `sh` block runs commands. Any other has lines
/// that the last command must print.
fn follow_tutorial(page: &str, folder: &Path) -> usize {
    let tutorial = fs::read_to_string(repository_root().join("docs").join(page)).unwrap();
    let mut last_printed = String::new();
    let mut command_count = 0;
    let pieces: Vec<_> = tutorial.split("```").collect();
    let (prose_and_blocks, _) = pieces.as_chunks();
    for [prose, code_block] in prose_and_blocks {
        move_files_as_told(prose, folder);
        let (info, body) = code_block.split_once('\n').unwrap();
        if let Some(file_name) = info.strip_prefix("moves ") {
            fs::write(folder.join(file_name), body).unwrap();
        } else if let Some(file_name) = info.strip_prefix("diff ") {
            apply_diff(&folder.join(file_name), body);
        } else if info == "sh" || info.starts_with("sh ") {
            for command_line in body.lines().filter(|line| !needs_graphics(line)) {
                last_printed = run_tutorial_command(folder, command_line);
                command_count += 1;
            }
        } else {
            for line in body.lines() {
                assert!(last_printed.contains(line), "{line}\n{last_printed}");
            }
        }
    }
    command_count
}

/// Carries out any sentence of the form "Move all the files from `A` into `B`".
fn move_files_as_told(prose: &str, folder: &Path) {
    let Some((_, instruction)) = prose.split_once("Move all the files from ") else { return };
    let quoted: Vec<_> = instruction.split('`').collect();
    for entry in fs::read_dir(folder.join(quoted[1])).unwrap().flatten() {
        fs::rename(entry.path(), folder.join(quoted[3]).join(entry.file_name())).unwrap();
    }
}

fn needs_graphics(command_line: &str) -> bool {
    command_line.contains(" play ") || command_line.contains("--html")
}

/// Runs a line that starts with `passframe`, and returns all that it printed. The command may fail on
/// the moveset, since the tutorial shows mistakes too, but it must give no warning.
fn run_tutorial_command(folder: &Path, command_line: &str) -> String {
    let output = run_args(folder, &split_arguments(command_line)[1..]);
    // Exit code 1 is a mistake in the moveset, and 2 one in the command line.
    assert!(output.exit_code < 2, "{}", output.describe());
    output.assert_stderr_lacks("warning");
    output.stdout + &output.stderr
}

/// Edits a file by a diff in which each line starts with `+`, `-` or a space.
fn apply_diff(file: &Path, diff: &str) {
    let mut old_text = String::new();
    let mut new_text = String::new();
    for line in diff.split_inclusive('\n') {
        let (marker, content) = line.split_at(1);
        if marker != "+" {
            old_text += content;
        }
        if marker != "-" {
            new_text += content;
        }
    }
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(&old_text), "{old_text}");
    fs::write(file, text.replace(&old_text, &new_text)).unwrap();
}

#[test]
fn new_names_a_fighter_after_its_folder() {
    let folder = folder_with(&[("empty/.git/HEAD", b"")]);
    for (path, fighter_name) in [
        ("iron-monk", "IronMonk"),
        ("a/élan vital", "ÉlanVital"),
        ("empty", "Empty"),
        ("2b", "Rookie"),
        ("ember", "Rookie"),
        ("fighter", "Rookie"),
        ("humanoid", "Humanoid"),
    ] {
        let created = run_args(&folder, &["new", path]);
        let tested = run_args(&folder, &["test", path]);

        let greeting = format!("made {fighter_name},");
        assert!(created.stderr.starts_with(&greeting), "{}", created.describe());
        tested.assert_success();
        assert_eq!(tested.stderr, "");
        assert!(tested.stdout.ends_with("1 passed, 0 failed\n"), "{}", tested.describe());
    }
}

#[test]
fn a_new_fighter_is_already_formatted() {
    let folder = folder_with(&[]);
    run(&folder, "new iron-monk").assert_success();

    run(&folder, "fmt --check iron-monk").assert_success();
}

#[test]
fn new_replaces_nothing() {
    let folder = folder_with(&[("mine/notes.txt", b"keep")]);
    run(&folder, "new iron-monk").assert_success();

    for taken_path in ["mine", "iron-monk", "mine/notes.txt"] {
        run_args(&folder, &["new", taken_path]).assert_exit_code(2);
    }
}

#[test]
fn snapshots_show_what_changed_and_forgive_what_git_does_to_text() {
    let folder = folder_with(&[("stub.moves", STUB_FIGHTER.as_bytes())]);
    let frames_snapshot = folder.path().join("stub.frames.txt");

    let first = run(&folder, "test stub.moves");
    first.assert_success();
    first.assert_stdout_contains("tick 3: 3");
    first.assert_stdout_contains("no snapshots yet");

    // A byte-order mark, trailing spaces and Windows line endings are no change.
    run(&folder, "test stub.moves --update").assert_success();
    let table = fs::read_to_string(&frames_snapshot).unwrap();
    let windows_table = format!("\u{feff}{}", table.trim_end().replace('\n', " \r\n"));
    fs::write(&frames_snapshot, windows_table).unwrap();
    let unchanged = run(&folder, "test stub.moves");
    assert!(unchanged.stdout.ends_with("3 passed, 0 failed\n"), "{}", unchanged.describe());

    // A later hitbox fails the fighter's own test and both snapshots.
    fs::write(folder.path().join("stub.moves"), STUB_FIGHTER.replace("at 3;", "at 4;")).unwrap();
    let changed = run(&folder, "test stub.moves");
    changed.assert_exit_code(1);
    insta::assert_snapshot!(changed.stdout);

    // Updating the snapshots does not excuse the failed test.
    run(&folder, "test stub.moves --update").assert_exit_code(1);
    run(&folder, "test stub.moves --only nothing").assert_exit_code(2);

    fs::remove_file(frames_snapshot).unwrap();
    run(&folder, "test stub.moves").assert_stdout_contains("it is missing");
}

#[test]
fn frame_data_comes_in_every_form_with_the_authors_text_as_text() {
    let rebalanced = STUB_FIGHTER
        .replace("at 3;", "at 2;")
        .replace("damage: 4", "damage: 3.5")
        .replace("start =", "weight = 90; start =");
    let folder =
        folder_with(&[("a.moves", STUB_FIGHTER.as_bytes()), ("b.moves", rebalanced.as_bytes())]);
    let command_lines = [
        "frames a.moves",
        "frames a.moves --json",
        "frames a.moves --csv",
        "frames b.moves --diff a.moves",
        "frames a.moves --diff a.moves",
    ];

    let outputs = command_lines.map(|command_line| run(&folder, command_line).stdout);

    insta::assert_snapshot!(outputs.join("\n"));
}

#[test]
fn frames_refuses_two_formats_at_once_and_a_page_that_it_did_not_write() {
    let folder = folder_with(&[("a.moves", STUB_FIGHTER.as_bytes()), ("site/index.html", b"mine")]);

    run(&folder, "frames a.moves --json --csv").assert_exit_code(2);
    run(&folder, "frames a.moves --html site").assert_exit_code(2);
}

#[test]
fn the_frame_data_page_can_be_written_again_and_escapes_the_authors_text() {
    let folder = folder_with(&[("a.moves", STUB_FIGHTER.as_bytes())]);

    run(&folder, "frames a.moves --html page").assert_success();
    run(&folder, "frames a.moves --html page").assert_success();

    let page = fs::read_to_string(folder.path().join("page/index.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)"));
    // The one script is the page's own.
    assert_eq!(page.matches("<script>").count(), 1);
}

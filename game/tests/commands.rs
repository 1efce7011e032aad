//! The commands for writing a moveset, run as an author runs them: their output and their exit codes.
//!
//! Exit code 1 is a mistake in a moveset or a stage, and 2 is one in the command line.

mod support;

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use serde_json::{Value, json};
use support::{
    ChildGuard, ISLET_MAP, RunOutput, folder_with, passframe_in, read_lines_in_background, run,
};

/// An entity with a move that works, a move that faults, and an action that takes an argument.
const PROBE: &[u8] = b"entity Probe {
    var zero = 0
    subaction Jab(frames: 6) { main { at 5; hitbox(id: 0); log(7) } }
    subaction Slip(frames: 6) { main { at 2; log(1 / zero) } }
    action Stun(ticks: int) {}
}";

/// A fighter with the warnings `late_at` and `unused`.
const TWO_WARNINGS: &str = "entity Été: Fighter {
    override subaction Jab1 { main { at 9; at 3 } }
    var spare = 0
}
";

/// Each file in `timelines/` starts with comments that give a command, and the table that it must yield.
#[test]
fn each_timeline_is_as_its_file_says() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/timelines");
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 9);
    for file in files {
        let source = fs::read_to_string(&file).unwrap();
        let command = source.lines().find_map(|line| line.strip_prefix("// passframe ")).unwrap();
        let table = source.lines().skip_while(|line| !line.starts_with("// tick")).skip(1);
        let expected_rows: Vec<_> = table.take_while(|line| line.starts_with("//")).collect();

        let output = run(&folder, &format!("{command} --json"));

        output.assert_success();
        assert_eq!(output.stderr, "");
        let rows: Vec<_> = output.json_lines().iter().map(timeline_row).collect();
        assert_eq!(rows, expected_rows, "{}", file.display());
    }
}

/// Formats one tick of `trace --json` as a row of a timeline's table.
fn timeline_row(tick: &Value) -> String {
    let number = tick["tick"].to_string();
    let subaction = tick["subaction"].as_str().unwrap();
    let frame = if tick["done"] == true { "done".into() } else { tick["frame"].to_string() };
    let mut hitbox_ids = Vec::new();
    for hitbox in tick["hitboxes"].as_array().unwrap() {
        hitbox_ids.push(hitbox["id"].to_string());
    }
    let mut logs = Vec::new();
    for event in tick["events"].as_array().unwrap() {
        if event["name"] == "log" {
            logs.push(event["args"]["value"].to_string());
        }
    }
    let hitbox_ids = hitbox_ids.join(" ");
    let logs = logs.join(" ");
    let row = format!("// {number:>4}  {subaction:<9}  {frame:>5}  {hitbox_ids:<8}  {logs}");
    row.trim_end().to_owned()
}

#[test]
fn a_trace_has_its_json_fields_and_stops_when_the_subaction_is_done() {
    let folder = folder_with(&[("probe.moves", PROBE)]);

    let ticks = run(&folder, "trace probe.moves --subaction Jab --json").json_lines();

    // The jab has six frames, and is done on the tick after them.
    assert_eq!(ticks.len(), 7);
    let fifth_tick = &ticks[4];
    for (field, value) in [
        ("tick", json!(5)),
        ("action", json!(null)),
        ("subaction", json!("Jab")),
        ("frame", json!(5)),
        ("done", json!(false)),
    ] {
        assert_eq!(fifth_tick.get(field), Some(&value), "{field}");
    }
    assert_eq!(
        fifth_tick["events"][1],
        json!({"name": "log", "list": "main", "frame": 5, "args": {"value": 7}})
    );
}

#[test]
fn a_trace_prints_a_table() {
    let output = run(".", "trace mallet --subaction Jab1 --input 8:attack --ticks 16");

    insta::assert_snapshot!("trace", output.stdout);
}

#[test]
fn exit_codes_distinguish_a_bad_moveset_from_a_bad_command_line() {
    let folder = folder_with(&[
        ("probe.moves", PROBE),
        ("warned.moves", b"entity A: Fighter { var weight = 1 }"),
        ("wrong/deep/a.moves", b"entity A { wieght = 1 }"),
        ("two.moves", b"entity A: Fighter {} entity B: Fighter {}"),
        ("wide.moves", b"\xff\xfee\0n\0"),
        ("cut.pfpack", b"PASSFRAME\0\x01"),
        ("notes/jab.moves.txt", PROBE),
    ]);
    let faulting_trace = "trace probe.moves --subaction Slip";
    for (command_line, exit_code, message) in [
        ("check probe.moves", 0, "probe.moves has no errors"),
        ("check Mallet", 0, "has no errors"),
        ("check std", 0, "has no errors"),
        ("check warned.moves", 0, "warning[W201]"),
        ("check wrong", 1, "deep/a.moves:1:12"),
        ("check wide.moves", 1, "not UTF-8"),
        ("check cut.pfpack", 1, "cut short"),
        ("build wrong -o out.pfpack", 1, "wrong has 1 error"),
        ("disasm wrong", 1, "E201"),
        (faulting_trace, 1, "probe.moves:4: fault in Probe, subaction Slip, frame 2"),
        ("play probe.moves", 1, "has no fighter"),
        ("check missing", 2, "no file or folder `missing`"),
        ("check notes", 2, "its name ends in `.txt`"),
        ("check notes/jab.moves.txt", 2, "is not a moveset"),
        ("check", 2, "<PATH>"),
        ("build probe.moves -o probe.moves", 2, "a moveset's own file"),
        ("build probe.moves -o missing/out.pfpack", 2, "cannot write"),
        ("trace probe.moves", 2, "--subaction"),
        ("trace probe.moves --subaction Jap", 2, "there are `Jab`, `Slip`"),
        ("trace probe.moves --action Stun", 2, "takes arguments"),
        ("trace probe.moves --action Stun --from 2", 2, "--from"),
        ("trace probe.moves --subaction Jab --from 0", 2, "--from"),
        ("trace probe.moves --subaction Jab --entity Robe", 2, "it has `Probe`"),
        ("trace probe.moves --subaction Jab --input 3:punch", 2, "no button `punch`"),
        ("trace probe.moves --subaction Jab --input 9-5:up", 2, "should be like"),
        ("trace two.moves --subaction Jab1", 2, "choose one of `A`, `B`"),
    ] {
        let output = run(&folder, command_line);

        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
        if command_line != faulting_trace {
            assert_eq!(output.stdout, "", "{command_line}");
        }
    }
    assert_eq!(fs::read(folder.path().join("probe.moves")).unwrap(), PROBE);
    assert!(!folder.path().join("out.pfpack").exists());
}

#[test]
fn a_build_is_the_same_from_any_folder_and_does_all_that_its_source_does() {
    let folder = folder_with(&[
        ("a/parts/probe.moves", PROBE),
        ("copy (2)/parts/probe.moves", PROBE),
        ("copy (2)/parts/._probe.moves", b"\0\x05\x16\x07"),
        ("copy (2)/parts/probe.moves~", PROBE),
        ("copy (2)/.git/probe.moves", PROBE),
    ]);

    run(&folder, "build a -o a.pfpack").assert_success();
    run(folder.path().join("copy (2)"), "build . -o ../b.pfpack").assert_success();

    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert_eq!(read("a.pfpack"), read("b.pfpack"));
    for command in ["disasm", "trace --subaction Slip"] {
        let from_source = run(&folder, &format!("{command} a"));
        let from_package = run(&folder, &format!("{command} b.pfpack"));

        assert_ne!(from_source.stdout, "");
        assert_eq!(from_source.exit_code, from_package.exit_code);
        assert_eq!(from_source.stdout, from_package.stdout);
        assert_eq!(from_source.stderr, from_package.stderr);
    }
}

#[test]
fn check_and_play_take_a_stage() {
    let broken_map = ISLET_MAP.replace("\"blast\"", "\"scenery\"");
    let folder =
        folder_with(&[("R&D é.TMX", ISLET_MAP.as_bytes()), ("bad.tmx", broken_map.as_bytes())]);
    for (command_line, exit_code, message) in [
        ("check 'R&D é.TMX'", 0, "has no errors"),
        ("check quarry", 0, "has no errors"),
        ("check bad.tmx", 1, "there are no blast lines"),
        ("play --stage bad.tmx", 1, "bad.tmx has 1 error"),
        ("play --stage quary", 2, "one of islet, foundry, glacier, quarry"),
    ] {
        let output = run(&folder, command_line);

        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
    }
}

#[test]
fn render_and_lut_refuse_what_they_cannot_do_before_they_draw() {
    let folder = folder_with(&[("probe.moves", PROBE), ("mine.lut.png", b"graded")]);
    for (command_line, exit_code, message) in [
        ("render mallet --subaction Jab1 -o jab.jpg", 2, "must end in .gif or .png"),
        ("render mallet --subaction Jab9 -o jab.png", 2, "there is no subaction `Jab9`"),
        ("render mallet --subaction Jab1 --start 99 -o jab.png", 2, "over before --start"),
        ("render mallet --stage islet --scale 12 -o all.png", 2, "120 frames of 3840 by 2160"),
        ("render probe.moves --subaction Slip -o slip.png", 1, "division by zero"),
        ("lut -o mine.lut.png", 2, "is there already"),
    ] {
        let output = run(&folder, command_line);

        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "no file is added");
}

#[test]
fn warnings_can_be_allowed_and_denied() {
    let folder = folder_with(&[("a.moves", TWO_WARNINGS.as_bytes())]);
    for (flags, exit_code, message) in [
        ("", 0, "has no errors, and 2 warnings"),
        ("--allow unused", 0, "and 1 warning"),
        ("--deny late_at", 1, "has 1 error; for more on one, run `passframe explain W401`"),
        ("--deny all --allow late_at", 1, "error[W202]"),
        ("--deny late", 2, "late_at"),
    ] {
        let output = run(&folder, &format!("check a.moves {flags}"));

        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
    }
}

#[test]
fn explain_indents_the_example_of_a_code_in_any_letter_case() {
    let output = run(folder_with(&[]), "explain w401");

    output.assert_success();
    output.assert_stdout_contains("  + wait 3");
}

#[test]
fn explain_refuses_an_unknown_code() {
    let output = run(folder_with(&[]), "explain E999");

    output.assert_exit_code(2);
    output.assert_stderr_contains("there is no code");
}

#[test]
fn a_diagnostic_can_be_read_as_json() {
    let folder = folder_with(&[("b.moves", "entity É: Fihgter {}".as_bytes())]);

    let records = run(&folder, "check b.moves --json").json_lines();

    let expected = json!({
        "severity": "error",
        "code": "E201",
        "name": null,
        "message": "there is no entity `Fihgter`",
        "hint": "did you mean `Fighter`?",
        "related": [],
        "file": "b.moves", "line": 1, "column": 11, "end_line": 1, "end_column": 18,
        "fix": {
            "text": "Fighter",
            "file": "b.moves", "line": 1, "column": 11, "end_line": 1, "end_column": 18,
        },
    });
    assert_eq!(records, [expected]);
}

#[test]
fn a_watch_checks_once_for_each_save_even_by_renaming() {
    let folder = folder_with(&[("a.moves", TWO_WARNINGS.as_bytes())]);
    let save_by_renaming = |source: &str| {
        fs::write(folder.path().join(".a.swp"), source).unwrap();
        fs::rename(folder.path().join(".a.swp"), folder.path().join("a.moves")).unwrap();
    };
    let mut command = passframe_in(folder.path());
    command.args(["check", "a.moves", "--watch"]).stderr(Stdio::piped());
    let mut watch = ChildGuard::spawn(&mut command);
    let stderr_lines = read_lines_in_background(watch.child.stderr.take().unwrap());

    let at_start = next_verdict(&stderr_lines).unwrap();
    save_by_renaming("entity {");
    let after_breaking = next_verdict(&stderr_lines).unwrap();
    save_by_renaming("entity A {}");
    let after_fixing = next_verdict(&stderr_lines).unwrap();
    drop(watch);

    assert!(at_start.ends_with("2 warnings"), "{at_start}");
    assert!(after_breaking.starts_with("error"), "{after_breaking}");
    assert!(after_fixing.ends_with("no errors"), "{after_fixing}");
    assert_eq!(next_verdict(&stderr_lines), None);
}

/// Waits for the line that ends a check of `a.moves`. Returns `None` if the watch ends or stalls first.
fn next_verdict(stderr_lines: &Receiver<String>) -> Option<String> {
    loop {
        let line = stderr_lines.recv_timeout(Duration::from_secs(120)).ok()?;
        if line.contains("a.moves has") {
            return Some(line);
        }
    }
}

#[test]
fn fmt_check_lists_a_file_and_leaves_it_alone() {
    let folder = folder_with(&[("f/sub/a.moves", b"const A=1")]);

    let output = run(&folder, "fmt f/sub --check");

    output.assert_exit_code(1);
    assert!(output.stdout.trim_end().ends_with("a.moves"), "{}", output.describe());
    assert_eq!(fs::read_to_string(folder.path().join("f/sub/a.moves")).unwrap(), "const A=1");
}

#[test]
fn fmt_rewrites_only_the_files_that_it_can_parse() {
    let folder = folder_with(&[("f/sub/a.moves", b"const A=1"), ("f/b.rig", b"rig  R {")]);

    run(&folder, "fmt f").assert_exit_code(1);

    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("f/sub/a.moves"), "const A = 1\n");
    assert_eq!(read("f/b.rig"), "rig  R {");
    run(&folder, "fmt f/sub/a.moves --check").assert_success();
}

#[test]
fn fmt_refuses_a_bundled_moveset() {
    run(folder_with(&[]), "fmt mallet").assert_exit_code(2);
}

#[test]
fn a_sound_file_can_be_named_by_a_folder_but_not_by_a_single_file() {
    let folder = folder_with(&[
        ("a.moves", b"fn thump() { sound(\"thud\") }"),
        ("sounds/thud.OGG", include_bytes!("../../tests/sounds/tone.ogg")),
    ]);

    run(&folder, "check .").assert_success();
    run(&folder, "check a.moves").assert_exit_code(1);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_game_says_so() {
    for command_line in ["", "play mallet"] {
        let output = run(".", command_line);

        output.assert_exit_code(2);
        output.assert_stderr_contains("no display");
        output.assert_stderr_lacks("panic");
    }
}

#[test]
fn completions_cover_the_commands_and_their_flags_in_each_known_shell() {
    let folder = folder_with(&[]);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let output = run(&folder, &format!("completions {shell}"));

        output.assert_stdout_contains("workshop");
        output.assert_stdout_contains("hitboxes");
    }
    run(&folder, "completions csh").assert_exit_code(2);
}

#[test]
fn each_command_that_plays_prints_a_log_once_and_apart_from_its_result() {
    let source =
        b"entity Bolt { subaction Fly(frames: 9) {} on tick { if match_ticks == 5 { log(2) } } }
entity Teller: Fighter {
    on tick { if match_ticks == 3 { log(\"hello\") } }
    subaction Fire(frames: 9) { main { at 2; spawn(Bolt) } }
}";
    let folder = folder_with(&[("a.moves", source)]);
    let fighter_log = "tick 3, player 1: hello";
    let bolt_log = "tick 5, player 1: 2";

    let sim = run(&folder, "sim --fighters a.moves,mallet --ticks 9 --record a.pfreplay --json");
    let replay = run(&folder, "replay a.pfreplay --verify --json");
    let render = run(&folder, "render a.moves --subaction Fire -o a.gif");
    let trace = run(&folder, "trace a.moves --subaction Fire --json");

    assert_eq!(logs_on_stderr(&sim), [fighter_log]);
    assert_eq!(logs_on_stderr(&replay), [fighter_log]);
    assert_eq!(logs_on_stderr(&render), [fighter_log, bolt_log]);
    // A trace has the traced entity's own logs among its events.
    assert_eq!(logs_on_stderr(&trace), [bolt_log]);
    for output in [sim, replay, trace] {
        assert!(!output.json_lines().is_empty(), "{}", output.describe());
    }
    assert_eq!(render.stdout, "");
}

fn logs_on_stderr(output: &RunOutput) -> Vec<&str> {
    output.stderr.lines().filter(|line| line.starts_with("tick ")).collect()
}

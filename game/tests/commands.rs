//! The commands, run as an author runs them.

mod support;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use support::{Ran, folder_with, run, words};

fn ticks(ran: &Ran) -> Vec<Value> {
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

const PROBE: &[u8] = b"entity Probe {
    var zero = 0
    subaction Jab(frames: 6) { main { at 5; hitbox(id: 0); log(7) } }
    subaction Slip(frames: 6) { main { at 2; log(1 / zero) } }
    action Stun(ticks: int) {}
}";

/// Each file of `timelines/` starts with a command, and the table that it must give.
#[test]
fn each_timeline_is_as_its_file_says() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/timelines");
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 9);
    for file in files {
        let source = fs::read_to_string(&file).unwrap();
        let command = source.lines().find_map(|line| line.strip_prefix("// passframe ")).unwrap();
        let table = source.lines().skip_while(|line| !line.starts_with("// tick")).skip(1);
        let expected: Vec<_> = table.take_while(|line| line.starts_with("//")).collect();

        let ran = run(&folder, &words(&format!("{command} --json")));
        assert_eq!((ran.code, &ran.err[..]), (0, ""));
        let rows = ticks(&ran).into_iter().map(|tick| {
            let all = |field: &str| tick[field].as_array().unwrap().iter();
            let hitboxes: Vec<_> = all("hitboxes").map(|hitbox| hitbox["id"].to_string()).collect();
            let logs: Vec<_> = all("events")
                .filter(|event| event["name"] == "log")
                .map(|event| event["args"]["value"].to_string())
                .collect();
            let frame =
                if tick["done"] == true { "done".into() } else { tick["frame"].to_string() };
            let (number, subaction) =
                (tick["tick"].to_string(), tick["subaction"].as_str().unwrap());
            format!(
                "// {number:>4}  {subaction:<9}  {frame:>5}  {:<8}  {}",
                hitboxes.join(" "),
                logs.join(" ")
            )
            .trim_end()
            .to_owned()
        });
        assert_eq!(rows.collect::<Vec<_>>(), expected, "{}", file.display());
    }
}

#[test]
fn a_trace_has_its_json_fields_and_stops_when_the_subaction_is_done() {
    let folder = folder_with(&[("probe.moves", PROBE)]);
    let ticks = ticks(&run(folder.path(), &words("trace probe.moves --subaction Jab --json")));
    assert_eq!(ticks.len(), 7);
    for (field, value) in [
        ("tick", json!(5)),
        ("action", json!(null)),
        ("subaction", json!("Jab")),
        ("frame", json!(5)),
        ("done", json!(false)),
    ] {
        assert_eq!(ticks[4].get(field), Some(&value));
    }
    assert_eq!(
        ticks[4]["events"][1],
        json!({"name": "log", "list": "main", "frame": 5, "args": {"value": 7}})
    );
}

#[test]
fn a_trace_reads_well() {
    let ran =
        run(Path::new("."), &words("trace mallet --subaction Jab1 --input 8:attack --ticks 16"));
    insta::assert_snapshot!("trace", ran.out);
}

#[test]
fn exit_codes_tell_the_moveset_from_the_call() {
    let folder = folder_with(&[
        ("probe.moves", PROBE),
        ("warned.moves", b"entity A: Fighter { var weight = 1 }"),
        ("wrong/deep/a.moves", b"entity A { wieght = 1 }"),
        ("two.moves", b"entity A: Fighter {} entity B: Fighter {}"),
        ("wide.moves", b"\xff\xfee\0n\0"),
        ("cut.pfpack", b"PASSFRAME\0\x01"),
        ("notes/jab.moves.txt", PROBE),
    ]);
    for (line, code, message) in [
        ("check probe.moves", 0, "probe.moves has no errors"),
        ("check Mallet", 0, "has no errors"),
        ("check std", 0, "has no errors"),
        ("check warned.moves", 0, "warning[W201]"),
        ("check wrong", 1, "deep/a.moves:1:12"),
        ("check wide.moves", 1, "not UTF-8"),
        ("check cut.pfpack", 1, "cut short"),
        ("build wrong -o out.pfpack", 1, "wrong has 1 error"),
        ("disasm wrong", 1, "E201"),
        (
            "trace probe.moves --subaction Slip",
            1,
            "probe.moves:4: fault in Probe, subaction Slip, frame 2",
        ),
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
        let ran = run(folder.path(), &words(line));
        assert!(ran.code == code && ran.err.contains(message), "{line}: {}\n{}", ran.code, ran.err);
        assert!(ran.out.is_empty() || line.contains("Slip"), "{line}");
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
    let here = folder.path();
    assert_eq!(run(here, &words("build a -o a.pfpack")).code, 0);
    assert_eq!(run(&here.join("copy (2)"), &words("build . -o ../b.pfpack")).code, 0);
    assert_eq!(fs::read(here.join("a.pfpack")).unwrap(), fs::read(here.join("b.pfpack")).unwrap());
    for command in ["disasm #", "trace # --subaction Slip"] {
        let [source, package] =
            ["a", "b.pfpack"].map(|path| run(here, &words(&command.replace('#', path))));
        assert!(!source.out.is_empty());
        assert_eq!((source.code, source.out, source.err), (package.code, package.out, package.err));
    }
}

#[test]
fn check_and_play_take_a_stage() {
    let islet = include_str!("../../movesets/stages/islet.tmx");
    let broken = islet.replace("\"blast\"", "\"scenery\"");
    let folder = folder_with(&[("R&D é.TMX", islet.as_bytes()), ("bad.tmx", broken.as_bytes())]);
    for (line, code, said) in [
        ("check 'R&D é.TMX'", 0, "has no errors"),
        ("check quarry", 0, "has no errors"),
        ("check bad.tmx", 1, "there are no blast lines"),
        ("play --stage bad.tmx", 1, "bad.tmx has 1 error"),
        ("play --stage quary", 2, "one of islet, foundry, glacier, quarry"),
    ] {
        let ran = run(folder.path(), &words(line));
        assert!(ran.code == code && ran.err.contains(said), "{line}: {}", ran.err);
    }
}

#[test]
fn render_and_lut_refuse_what_they_cannot_do_before_they_draw() {
    let folder = folder_with(&[("probe.moves", PROBE), ("mine.lut.png", b"graded")]);
    for (line, code, said) in [
        ("render mallet --subaction Jab1 -o jab.jpg", 2, "must end in .gif or .png"),
        ("render mallet --subaction Jab9 -o jab.png", 2, "there is no subaction `Jab9`"),
        ("render mallet --subaction Jab1 --start 99 -o jab.png", 2, "over before --start"),
        ("render mallet --stage islet --scale 12 -o all.png", 2, "120 frames of 3840 by 2160"),
        ("render probe.moves --subaction Slip -o slip.png", 1, "division by zero"),
        ("lut -o mine.lut.png", 2, "is there already"),
    ] {
        let ran = run(folder.path(), &words(line));
        assert!(ran.code == code && ran.err.contains(said), "{line}: {}", ran.err);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

const LATE: &str = "entity Été: Fighter {\n    override subaction Jab1 { main { at 9; at 3 } }\n    var spare = 0\n}\n";

#[test]
fn warnings_can_be_allowed_denied_explained_and_read_as_json() {
    let folder = folder_with(&[
        ("a.moves", LATE.as_bytes()),
        ("b.moves", "entity É: Fihgter {}".as_bytes()),
    ]);
    for (line, code, said) in [
        ("check a.moves", 0, "has no errors, and 2 warnings"),
        ("check a.moves --allow unused", 0, "and 1 warning"),
        (
            "check a.moves --deny late_at",
            1,
            "has 1 error; for more on one, run `passframe explain W401`",
        ),
        ("check a.moves --deny all --allow late_at", 1, "error[W202]"),
        ("check a.moves --deny late", 2, "late_at"),
        ("explain w401", 0, "  + wait 3"),
        ("explain E999", 2, "there is no code"),
    ] {
        let ran = run(folder.path(), &words(line));
        assert!(ran.code == code && (ran.out + &ran.err).contains(said), "{line}: {}", ran.err);
    }
    let place =
        json!({ "file": "b.moves", "line": 1, "column": 11, "end_line": 1, "end_column": 18 });
    let with = |more: Value| {
        Value::from_iter(
            [place.clone(), more].iter().flat_map(|part| part.as_object().unwrap().clone()),
        )
    };
    let wanted = with(json!({
        "severity": "error", "code": "E201", "name": null, "message": "there is no entity `Fihgter`",
        "hint": "did you mean `Fighter`?", "related": [], "fix": with(json!({ "text": "Fighter" })),
    }));
    assert_eq!(ticks(&run(folder.path(), &words("check b.moves --json"))), [wanted]);
}

#[test]
fn a_watch_checks_once_for_each_save_even_by_renaming() {
    let folder = folder_with(&[("a.moves", LATE.as_bytes())]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_passframe"));
    command.args(["check", "a.moves", "--watch"]).current_dir(&folder).stderr(Stdio::piped());
    let mut watch = command.spawn().unwrap();
    let (lines, (sender, verdicts)) =
        (BufReader::new(watch.stderr.take().unwrap()).lines(), mpsc::channel());
    let is_verdict = |line: &String| line.contains("a.moves has");
    thread::spawn(move || {
        lines.map_while(Result::ok).filter(is_verdict).try_for_each(|line| sender.send(line))
    });
    let mut said = vec![verdicts.recv_timeout(Duration::from_secs(120))];
    for source in ["entity {", "entity A {}"] {
        fs::write(folder.path().join(".a.swp"), source).unwrap();
        fs::rename(folder.path().join(".a.swp"), folder.path().join("a.moves")).unwrap();
        said.push(verdicts.recv_timeout(Duration::from_secs(120)));
    }
    watch.kill().unwrap();
    watch.wait().unwrap();
    let said: Vec<_> = said.into_iter().flatten().chain(verdicts).collect();
    assert!(
        matches!(&said[..], [a, b, c] if a.ends_with("2 warnings") && b.starts_with("error") && c.ends_with("no errors")),
        "{said:?}"
    );
}

#[test]
fn fmt_rewrites_only_what_it_can_read_and_check_rewrites_nothing() {
    let folder = folder_with(&[("f/sub/a.moves", b"const A=1"), ("f/b.rig", b"rig  R {")]);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let checked = run(folder.path(), &words("fmt f/sub --check"));
    assert_eq!((checked.code, checked.out.trim_end().ends_with("a.moves")), (1, true));
    assert_eq!(read("f/sub/a.moves"), "const A=1");
    assert_eq!(run(folder.path(), &words("fmt f")).code, 1);
    assert_eq!([read("f/sub/a.moves"), read("f/b.rig")], ["const A = 1\n", "rig  R {"]);
    assert_eq!(
        ["fmt f/sub/a.moves --check", "fmt mallet"]
            .map(|line| run(folder.path(), &words(line)).code),
        [0, 2]
    );
}

#[test]
fn a_sound_file_in_the_folder_can_be_named() {
    let folder = folder_with(&[
        ("a.moves", b"fn thump() { sound(\"thud\") }"),
        ("sounds/thud.OGG", include_bytes!("../../tests/sounds/tone.ogg")),
    ]);
    assert_eq!(
        ["check .", "check a.moves"].map(|line| run(folder.path(), &words(line)).code),
        [0, 1]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_game_says_so() {
    for line in ["", "play mallet"] {
        let ran = run(Path::new("."), &words(line));
        assert!(
            ran.code == 2 && ran.err.contains("no display") && !ran.err.contains("panic"),
            "{}",
            ran.err
        );
    }
}

#[test]
fn each_shell_is_told_of_the_commands_and_their_options() {
    let folder = folder_with(&[]);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(folder.path(), &["completions", shell]).out;
        assert!(script.contains("workshop") && script.contains("hitboxes"), "{shell}");
    }
    assert_eq!(run(folder.path(), &["completions", "csh"]).code, 2);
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
    let logs = |line: &str| {
        let ran = run(folder.path(), &words(line));
        assert_eq!(ticks(&ran).is_empty(), !line.contains("--json"), "{line}: {}", ran.err);
        Vec::from_iter(ran.err.lines().filter(|it| it.starts_with("tick ")).map(String::from))
    };
    let own = "tick 3, player 1: hello";
    let spawned = "tick 5, player 1: 2";
    assert_eq!(logs("sim --fighters a.moves,mallet --ticks 9 --record a.pfreplay --json"), [own]);
    assert_eq!(logs("replay a.pfreplay --verify --json"), [own]);
    assert_eq!(logs("render a.moves --subaction Fire -o a.gif"), [own, spawned]);
    assert_eq!(logs("trace a.moves --subaction Fire --json"), [spawned]);
}

//! `new`, `test` and `frames`, and the tutorial that leads through them.

mod support;

use std::fs;
use std::path::Path;

use support::{Ran, folder_with, run, words};

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// One quick move, and no others to measure.
const STUB: &str = "entity Fighter {
    start = Idle
    action Idle { enter { play Idle }; step { if !held(up) && !held(down) && !held(right) && on_ground && take(attack) { goto Poke } } }
    action Poke { enter { play Poke }; step { if done { goto Idle } } }
    subaction Idle(frames: 1) {}
    /// =1+1, \"quoted\" <script>alert(1)</script>
    subaction Poke(frames: 6) { main { at 3; hitbox(id: 0, damage: 4) } }
    test \"it pokes\" { tap(attack); wait 3; log(frame); assert(hitboxes() == 1) }
}";

#[test]
fn every_bundled_moveset_passes_its_tests_and_snapshots() {
    let update = std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always");
    for name in passframe_movesets::names() {
        let is_fighter = passframe_movesets::fighters().any(|fighter| fighter == name);
        let parent = if is_fighter { "movesets/fighters" } else { "movesets" };
        let ran = run(
            root(),
            &words(&format!("test {parent}/{name} {}", if update { "--update" } else { "" })),
        );
        assert_eq!((ran.code, &ran.err[..]), (0, ""), "{}", ran.out);
        assert!(
            ran.out.matches("ok  ").count() >= 7 && ran.out.contains("frames.txt"),
            "{}",
            ran.out
        );
    }
}

/// A `text` block has lines that the command before it must print.
#[test]
fn the_tutorial_works_as_written() {
    let (folder, page) =
        (folder_with(&[]), fs::read_to_string(root().join("docs/tutorial.md")).unwrap());
    let (mut printed, mut commands) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (head, body) = block.split_once('\n').unwrap();
        match head
            .split_once(' ')
            .map_or((head, None), |(sort, file)| (sort, Some(folder.path().join(file))))
        {
            ("moves", Some(file)) => fs::write(file, body).unwrap(),
            ("diff", Some(file)) => {
                let [old, new] = ['+', '-'].map(|other| {
                    body.split_inclusive('\n')
                        .filter(|line| !line.starts_with(other))
                        .map(|line| &line[1..])
                        .collect::<String>()
                });
                let text = fs::read_to_string(&file).unwrap();
                assert!(text.contains(&old), "{old}");
                fs::write(file, text.replace(&old, &new)).unwrap();
            }
            ("sh", _) => {
                // These two need a screen or OpenGL.
                for line in
                    body.lines().filter(|line| !line.contains(" play ") && !line.contains("--html"))
                {
                    let Ran { code, out, err } = run(folder.path(), &words(line)[1..]);
                    assert!(code < 2 && !err.contains("warning"), "{line}\n{err}");
                    (printed, commands) = (out + &err, commands + 1);
                }
            }
            _ => body.lines().for_each(|line| assert!(printed.contains(line), "{line}\n{printed}")),
        }
    }
    assert_eq!((commands, folder.path().join("rook.pfpack").is_file()), (6, true));
}

#[test]
fn new_names_a_fighter_after_its_folder_and_replaces_nothing() {
    let folder = folder_with(&[("mine/notes.txt", b"keep"), ("empty/.git/HEAD", b"")]);
    for (path, name) in [
        ("iron-monk", "IronMonk"),
        ("a/élan vital", "ÉlanVital"),
        ("empty", "Empty"),
        ("2b", "Rookie"),
        ("ember", "Rookie"),
        ("fighter", "Rookie"),
        ("humanoid", "Humanoid"),
    ] {
        assert!(
            run(folder.path(), &["new", path]).err.starts_with(&format!("made {name},")),
            "{path}"
        );
        let ran = run(folder.path(), &["test", path]);
        assert_eq!(
            (ran.code, ran.err, ran.out.ends_with("1 passed, 0 failed\n")),
            (0, String::new(), true)
        );
    }
    assert_eq!(run(folder.path(), &["fmt", "--check", "iron-monk"]).code, 0);
    for taken in ["mine", "iron-monk", "mine/notes.txt"] {
        assert_eq!(run(folder.path(), &["new", taken]).code, 2);
    }
}

#[test]
fn snapshots_show_what_changed_and_forgive_what_git_does_to_text() {
    let folder = folder_with(&[("stub.moves", STUB.as_bytes())]);
    let test = |more: &str| run(folder.path(), &words(&format!("test stub.moves {more}")));
    let first = test("");
    assert!(
        first.code == 0
            && first.out.contains("tick 3: 3")
            && first.out.contains("no snapshots yet"),
        "{}",
        first.out
    );
    assert_eq!(test("--update").code, 0);
    let frames = folder.path().join("stub.frames.txt");
    fs::write(
        &frames,
        format!(
            "\u{feff}{}",
            fs::read_to_string(&frames).unwrap().trim_end().replace('\n', " \r\n")
        ),
    )
    .unwrap();
    assert!(test("").out.ends_with("3 passed, 0 failed\n"));

    fs::write(folder.path().join("stub.moves"), STUB.replace("at 3;", "at 4;")).unwrap();
    let changed = test("");
    assert_eq!(changed.code, 1);
    insta::assert_snapshot!(changed.out);
    assert_eq!([test("--update").code, test("--only nothing").code], [1, 2]);
    fs::remove_file(frames).unwrap();
    assert!(test("").out.contains("it is missing"));
}

#[test]
fn frame_data_comes_in_every_form_with_the_authors_text_as_text() {
    let later = STUB
        .replace("at 3;", "at 2;")
        .replace("damage: 4", "damage: 3.5")
        .replace("start =", "weight = 90; start =");
    let folder = folder_with(&[
        ("a.moves", STUB.as_bytes()),
        ("b.moves", later.as_bytes()),
        ("site/index.html", b"mine"),
    ]);
    let frames = |more: &str| run(folder.path(), &words(&format!("frames {more}")));
    let forms = [
        "a.moves",
        "a.moves --json",
        "a.moves --csv",
        "b.moves --diff a.moves",
        "a.moves --diff a.moves",
    ];
    insta::assert_snapshot!(forms.map(|form| frames(form).out).join("\n"));

    assert_eq!([frames("a.moves --html site").code, frames("a.moves --json --csv").code], [2, 2]);
    assert_eq!([frames("a.moves --html page").code, frames("a.moves --html page").code], [0, 0]);
    let page = fs::read_to_string(folder.path().join("page/index.html")).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)") && page.matches("<script>").count() == 1);
}

//! Files as people save them, as old releases stored them, and past every limit; and places that
//! cannot be written to.

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{folder_with, run, words};

const PUFF: &[u8] = include_bytes!("../../movesets/wick/puff.png");

fn wearing(path: &str) -> String {
    format!(
        "rig R: Humanoid {{\n    bone a {{ sprite(\"{path}\") }} // 日本\n}}\nentity Zoë: Fighter {{ rig = R }}\n"
    )
}

#[test]
fn a_moveset_builds_the_same_however_it_is_saved() {
    let build = |source: &str, image: &str| {
        let junk = [
            "a.moves~",
            "a.moves.bak",
            "#a.moves#",
            ".#a.moves",
            "~$a.moves",
            ".git/b.moves",
            "Thumbs.db",
        ];
        let names = junk.map(|name| format!("mö 日本/{name}"));
        let image = format!("mö 日本/{image}");
        let mut files = vec![("mö 日本/a.moves", source.as_bytes()), (&image, PUFF)];
        files.extend(names.iter().map(|name| (&name[..], &b"junk {"[..])));
        let folder = folder_with(&files);
        let ran = run(folder.path(), &words("build 'mö 日本' -o 'ö ö.pfpack'"));
        assert_eq!(ran.code, 0, "{}", ran.err);
        fs::read(folder.path().join("ö ö.pfpack")).unwrap()
    };
    let (path, apart) = ("art/né 1.png", "art/ne\u{301} 1.png");
    let (clean, expected) = (wearing(path), build(&wearing(path), path));
    let windows =
        format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n").replace("    ", "\t"));
    let paths = [r"art\né 1.png", r".\art\\né 1.png", apart].map(wearing);
    for source in [windows, clean.replace(" {", "\u{a0}{")].iter().chain(&paths) {
        assert!(build(source, path) == expected, "{source}");
    }
    assert!(build(&clean, apart) == expected);
}

#[test]
fn the_wrong_letter_case_gets_the_right_spelling() {
    let folder =
        folder_with(&[("a.moves", wearing(r"ART\PUFF.PNG").as_bytes()), ("Art/Puff.png", PUFF)]);
    assert!(run(folder.path(), &["check", "."]).err.contains("did you mean `Art/Puff.png`?"));
}

/// If one fails, mend the engine: never store it again. The other samples are tested beside their readers.
#[test]
fn the_stored_package_and_rig_still_open() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let traced = run(
        &stored,
        &words("trace version_1.pfpack --entity Keeper --action NeutralSpecial --ticks 30"),
    );
    assert!(traced.code == 0 && traced.out.contains("spawn"), "{}{}", traced.out, traced.err);
    assert_eq!(run(&stored, &words("check version_1.rig")).code, 0);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder_with(&[]);
    for line in [
        "disasm std",
        "explain E201",
        "completions bash",
        "list",
        "frames mallet",
        "trace mallet --subaction Jab1",
        "check mallet --rules standard",
        "sim --fighters mallet,mallet --ticks 1",
        "host --bind 127.0.0.1:0 --headless",
    ] {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let mut command = Command::new(env!("CARGO_BIN_EXE_passframe"));
        command
            .args(words(line))
            .env("PASSFRAME_HOME", folder.path())
            .stdout(closed())
            .stderr(closed());
        assert_eq!(command.status().unwrap().code(), Some(0), "{line}");
    }
}

/// Runs it under the shell's `ulimit`, and gives its exit code and what it said.
#[cfg(target_os = "linux")]
fn under(limits: &str, folder: &Path, line: &str) -> (Option<i32>, String) {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("trap '' XFSZ; {limits}; exec \"$@\""),
        "sh",
        env!("CARGO_BIN_EXE_passframe"),
    ]);
    let output =
        shell.args(words(line)).current_dir(folder).env("PASSFRAME_HOME", folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
#[cfg(target_os = "linux")]
fn a_disk_that_fills_up_loses_no_file() {
    let files =
        [("a.moves", &b"entity  A:Fighter{}"[..]), ("a.pfpack", b"old"), ("a.pfreplay", b"old")];
    let folder = folder_with(&files);
    for line in [
        "fmt a.moves",
        "build mallet -o a.pfpack",
        "sim --fighters a.moves,a.moves --ticks 1 --record a.pfreplay",
        "lut -o a.lut.png",
        "new b",
    ] {
        let (code, said) = under("ulimit -f 0", folder.path(), line);
        assert!(code == Some(2) && said.contains("cannot write"), "{line}: {said}");
    }
    assert!(
        files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
    );
    fs::remove_dir(folder.path().join("b")).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_far_past_a_limit_is_refused_within_a_cap_on_memory_and_work() {
    let replay = |body: &[u8]| {
        [&b"PFREPLAY\0\x01\0"[..], &miniz_oxide::deflate::compress_to_vec_zlib(body, 1)].concat()
    };
    let many_packages = [&[0, 0x80, 0x80, 0x80, 0x30][..], &vec![0; 101 << 20]].concat();
    let map = include_str!("../../stages/maps/islet.tmx");
    let cases: [(&str, Vec<u8>, &str); _] = [
        ("brackets.moves", format!("const A = {}", "(".repeat(1 << 20)).into(), "at most 64"),
        (
            "blocks.rig",
            format!("rig R {}{}", "{ a ".repeat(1 << 18), "}".repeat(1 << 18)).into(),
            "at most 64",
        ),
        ("signs.moves", format!("const A = {}true", "!".repeat(1 << 20)).into(), "at most 256"),
        ("frames.moves", b"entity A { subaction S(frames: 2000000000) {} }".into(), "10000"),
        (
            "entities.moves",
            (0..20_000)
                .map(|it| format!("entity E{it}: Fighter {{}}\n"))
                .collect::<String>()
                .into(),
            "at most 256",
        ),
        (
            "groups.tmx",
            map.replace(
                "</map>",
                &("<group>".repeat(100_000) + &"</group>".repeat(100_000) + "</map>"),
            )
            .into(),
            "64",
        ),
        ("bomb.pfreplay", replay(&vec![0; 129 << 20]), "larger than 128 MB"),
        ("packages.pfreplay", replay(&many_packages), "damaged"),
        // These are then made a terabyte long, with a hole.
        ("huge.moves", Vec::new(), "at most 4 MB"),
        ("huge.pfpack", b"PASSFRAME\0".into(), "larger than 16 MB"),
        ("huge.pfreplay", b"PFREPLAY\0".into(), "larger than 128 MB"),
        ("huge.tmx", Vec::new(), "at most 16777216 bytes"),
    ];
    for (name, bytes, expected) in cases {
        let folder = folder_with(&[(name, &bytes)]);
        if name.starts_with("huge") {
            fs::File::options()
                .write(true)
                .open(folder.path().join(name))
                .unwrap()
                .set_len(1 << 40)
                .unwrap();
        }
        let line = if name.ends_with("replay") {
            format!("replay {name} --verify")
        } else {
            format!("check {name}")
        };
        let (code, said) = under("ulimit -d 1000000; ulimit -t 60", folder.path(), &line);
        assert!(code == Some(1) && said.contains(expected), "{name}: {code:?} {said:.600}");
    }
}

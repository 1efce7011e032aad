//! Folders at a limit, files far past one, and places that cannot be written to.

mod support;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use support::{folder_with, run, words};

const SOURCE: &[u8] = b"entity A: Fighter {}";

/// It is all zeros, and takes no room on most disks.
fn add(folder: &Path, name: &str, bytes: u64) {
    fs::File::create(folder.join(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_movesets_folder_has_10000_files_and_256_mb_of_images() {
    for (files, ending, bytes, limit) in
        [(9_999, "txt", 0, "more than 10000 files"), (16, "png", 16 << 20, "more than 256 MB")]
    {
        let folder = folder_with(&[("a.moves", SOURCE)]);
        (0..files).for_each(|it| add(folder.path(), &format!("{it}.{ending}"), bytes));
        assert_eq!(run(folder.path(), &["check", "."]).code, 0, "{limit}");
        add(folder.path(), &format!("more.{ending}"), 1);
        assert!(run(folder.path(), &["check", "."]).err.contains(limit), "{limit}");
    }
}

#[test]
fn the_content_folder_has_50000_files() {
    let folder = folder_with(&[("home/content/zed.moves", SOURCE)]);
    let content = folder.path().join("home/content");
    (1..50_000).for_each(|it| add(&content, &it.to_string(), 0));
    let list = || {
        let ran = run(folder.path(), &["list"]);
        ["zed", "more than 50000 files"].map(|it| ran.out.contains(it) || ran.err.contains(it))
    };
    assert_eq!(list(), [true, false]);
    add(&content, "0", 0);
    assert_eq!(list(), [false, true]);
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

/// `run` gives the exit code of a command line in the folder, and what it said.
#[cfg(target_os = "linux")]
fn no_file_is_lost(run: impl Fn(&Path, &str) -> (Option<i32>, String)) {
    let files = [
        ("a.moves", &b"entity  A:Fighter{}"[..]),
        ("a.pfpack", b"PASSFRAME\0old"),
        ("a.pfreplay", b"PFREPLAY\0old"),
    ];
    let folder = folder_with(&files);
    for line in [
        "fmt a.moves",
        "build mallet -o a.pfpack",
        "sim --fighters a.moves,a.moves --ticks 1 --record a.pfreplay",
        "lut -o a.lut.png",
        "new b",
    ] {
        let (code, said) = run(folder.path(), line);
        assert!(code == Some(2) && said.starts_with("error: cannot "), "{line}: {said}");
    }
    assert!(
        files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
    );
    _ = fs::remove_dir(folder.path().join("b"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
}

#[test]
#[cfg(target_os = "linux")]
fn a_disk_that_fills_up_loses_no_file() {
    no_file_is_lost(|folder, line| under("ulimit -f 0", folder, line));
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_only_folder_loses_no_file() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    const NOBODY: u32 = 65534;

    let permit = |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode));
    // Nothing is read-only to root, so root runs it as another user, from a place open to all.
    let open = folder_with(&[]);
    permit(open.path(), 0o755).unwrap();
    Command::new("cp").arg(env!("CARGO_BIN_EXE_passframe")).arg(open.path()).status().unwrap();
    let user = Some(open.path().metadata().unwrap().uid()).filter(|&user| user != 0);
    no_file_is_lost(|folder, line| {
        let mut command = Command::new(open.path().join("passframe"));
        command.args(words(line)).current_dir(folder).env("PASSFRAME_HOME", folder);
        permit(folder, 0o555).unwrap();
        let output = command.uid(user.unwrap_or(NOBODY)).output().unwrap();
        permit(folder, 0o755).unwrap();
        (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
    });
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_far_past_a_limit_is_refused_within_a_cap_on_memory_and_work() {
    let replay = |body: &[u8]| {
        [&b"PFREPLAY\0\x01\0"[..], &miniz_oxide::deflate::compress_to_vec_zlib(body, 1)].concat()
    };
    let many_packages = [&[0, 0x80, 0x80, 0x80, 0x30][..], &vec![0; 101 << 20]].concat();
    let map = include_str!("../../movesets/stages/islet.tmx");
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
            let file = fs::File::options().write(true).open(folder.path().join(name));
            file.unwrap().set_len(1 << 40).unwrap();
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

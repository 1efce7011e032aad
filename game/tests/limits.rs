//! Folders at a limit, files far past one, and outputs that cannot be written to.

mod support;

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Stdio;

use support::{folder_with, passframe_in, run, split_arguments};

const EMPTY_FIGHTER: &[u8] = b"entity A: Fighter {}";

/// Creates a file of zeros, which takes no space on most file systems.
fn create_sparse_file(folder: &Path, name: &str, bytes: u64) {
    File::create(folder.join(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn a_movesets_folder_holds_at_most_20000_files_and_256_mb_of_images() {
    // Each case fills the folder exactly to a limit. `a.moves` is the 10,000th file.
    for (file_count, extension, bytes_each, message) in
        [(19_999, "txt", 0, "more than 20000 files"), (16, "png", 16 << 20, "more than 256 MB")]
    {
        let folder = folder_with(&[("a.moves", EMPTY_FIGHTER)]);
        for index in 0..file_count {
            create_sparse_file(folder.path(), &format!("{index}.{extension}"), bytes_each);
        }
        run(&folder, "check .").assert_success();

        create_sparse_file(folder.path(), &format!("more.{extension}"), 1);
        run(&folder, "check .").assert_stderr_contains(message);
    }
}

#[cfg(unix)]
#[test]
fn the_content_folder_holds_at_most_250000_files() {
    let folder = folder_with(&[("home/content/zed.moves", EMPTY_FIGHTER)]);
    let content_folder = folder.path().join("home/content");
    let list = || {
        let output = run(&folder, "list");
        output.stdout + &output.stderr
    };
    // Each link counts, and so does each file behind it. With `zed.moves`, they make 250,000.
    let linked_folder = folder.path().join("linked");
    std::fs::create_dir(&linked_folder).unwrap();
    for index in 0..500 {
        create_sparse_file(&linked_folder, &index.to_string(), 0);
    }
    for index in 0..499 {
        let link = content_folder.join(format!("link {index}"));
        std::os::unix::fs::symlink(&linked_folder, link).unwrap();
    }

    let at_limit = list();
    create_sparse_file(&content_folder, "0", 0);
    let past_limit = list();

    assert!(at_limit.contains("zed"), "{at_limit}");
    assert!(!at_limit.contains("more than 250000 files"), "{at_limit}");
    assert!(!past_limit.contains("zed"), "{past_limit}");
    assert!(past_limit.contains("more than 250000 files"), "{past_limit}");
}

/// Returns the writing end of a pipe that nothing reads.
fn closed_pipe() -> Stdio {
    let (_reader, writer) = io::pipe().unwrap();
    writer.into()
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder_with(&[]);
    for command_line in [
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
        let mut command = passframe_in(folder.path());
        command.args(split_arguments(command_line)).stdout(closed_pipe()).stderr(closed_pipe());

        let status = command.status().unwrap();

        assert_eq!(status.code(), Some(0), "{command_line}");
    }
}

/// These tests need Linux's resource limits and permissions.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::Command;

    use miniz_oxide::deflate::compress_to_vec_zlib;

    use crate::support::{
        ISLET_MAP, PASSFRAME, RunOutput, folder_with, passframe_after, split_arguments,
    };

    const ROOT_UID: u32 = 0;
    const NOBODY_UID: u32 = 65534;
    const TERABYTE: u64 = 1 << 40;

    /// Runs the binary after the shell's `ulimit` commands. SIGXFSZ is ignored, so that a write past
    /// the limit on a file's size fails, as it would on a full disk.
    fn run_limited(ulimits: &str, folder: &Path, command_line: &str) -> RunOutput {
        let mut command = passframe_after(&format!("trap '' XFSZ; {ulimits}"), folder);
        RunOutput::capture(command.args(split_arguments(command_line)))
    }

    /// Checks that each command that writes fails cleanly, and leaves the folder as it was.
    /// `run_unable_to_write` must run a command line in a folder so that every write fails.
    fn assert_no_file_is_lost(run_unable_to_write: impl Fn(&Path, &str) -> RunOutput) {
        let files: [(&str, &[u8]); 3] = [
            ("a.moves", b"entity  A:Fighter{}"),
            ("a.pfpack", b"PASSFRAME\0old"),
            ("a.pfreplay", b"PFREPLAY\0old"),
        ];
        let folder = folder_with(&files);
        for command_line in [
            "fmt a.moves",
            "build mallet -o a.pfpack",
            "sim --fighters a.moves,a.moves --ticks 1 --record a.pfreplay",
            "lut -o a.lut.png",
            "new b",
        ] {
            let output = run_unable_to_write(folder.path(), command_line);

            output.assert_exit_code(2);
            assert!(output.stderr.starts_with("error: cannot "), "{}", output.describe());
        }

        for (name, bytes) in files {
            assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes, "{name}");
        }
        // `new` may leave an empty folder behind.
        _ = fs::remove_dir(folder.path().join("b"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), files.len());
    }

    #[test]
    fn a_disk_that_fills_up_loses_no_file() {
        assert_no_file_is_lost(|folder, command_line| {
            run_limited("ulimit -f 0", folder, command_line)
        });
    }

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn a_read_only_folder_loses_no_file() {
        // Nothing is read-only to root, so root runs a copy of the binary as another user.
        let binary_folder = folder_with(&[]);
        set_mode(binary_folder.path(), 0o755);
        Command::new("cp").arg(PASSFRAME).arg(binary_folder.path()).status().unwrap();
        let own_uid = binary_folder.path().metadata().unwrap().uid();
        let uid = if own_uid == ROOT_UID { NOBODY_UID } else { own_uid };

        assert_no_file_is_lost(|folder, command_line| {
            let mut command = Command::new(binary_folder.path().join("passframe"));
            command.args(split_arguments(command_line)).uid(uid);
            command.current_dir(folder).env("PASSFRAME_HOME", folder);
            set_mode(folder, 0o555);
            let output = RunOutput::capture(&mut command);
            set_mode(folder, 0o755);
            output
        });
    }

    /// Checks that a file is refused with a message, within 1 GB of memory and a minute of CPU time.
    #[track_caller]
    fn assert_refused_cheaply(folder: &Path, file_name: &str, message: &str) {
        let command_line = if file_name.ends_with(".pfreplay") {
            format!("replay {file_name} --verify")
        } else {
            format!("check {file_name}")
        };
        let output = run_limited("ulimit -d 1000000; ulimit -t 60", folder, &command_line);
        output.assert_exit_code(1);
        output.assert_stderr_contains(message);
    }

    #[test]
    fn text_far_past_a_limit_is_refused_within_a_cap_on_memory_and_work() {
        let nested_brackets = format!("const A = {}", "(".repeat(1 << 20));
        let nested_blocks = format!("rig R {}{}", "{ a ".repeat(1 << 18), "}".repeat(1 << 18));
        let nested_operators = format!("const A = {}true", "!".repeat(1 << 20));
        let long_subaction = "entity A { subaction S(frames: 2000000000) {} }".to_owned();
        let many_entities: String =
            (0..20_000).map(|index| format!("entity E{index}: Fighter {{}}\n")).collect();
        let groups = "<group>".repeat(100_000) + &"</group>".repeat(100_000);
        let nested_groups = ISLET_MAP.replace("</map>", &format!("{groups}</map>"));
        for (file_name, text, message) in [
            ("brackets.moves", nested_brackets, "at most 64"),
            ("blocks.rig", nested_blocks, "at most 64"),
            ("signs.moves", nested_operators, "at most 256"),
            ("frames.moves", long_subaction, "10000"),
            ("entities.moves", many_entities, "at most 256"),
            ("groups.tmx", nested_groups, "64"),
        ] {
            let folder = folder_with(&[(file_name, text.as_bytes())]);

            assert_refused_cheaply(folder.path(), file_name, message);
        }
    }

    #[test]
    fn a_replay_that_unpacks_far_past_a_limit_is_refused_within_a_cap_on_memory_and_work() {
        let too_many_bytes = vec![0; 129 << 20];
        // In postcard this is an empty configuration, and then a list of 96 << 20 empty packages.
        let mut too_many_packages = vec![0, 0x80, 0x80, 0x80, 0x30];
        too_many_packages.extend(vec![0; 101 << 20]);
        for (file_name, body, message) in [
            ("bomb.pfreplay", too_many_bytes, "unpacks to over 128 MB"),
            ("packages.pfreplay", too_many_packages, "damaged"),
        ] {
            // The header ends with the format's version, 1, in two bytes.
            let mut replay = b"PFREPLAY\0\x01\0".to_vec();
            replay.extend(compress_to_vec_zlib(&body, 1));
            let folder = folder_with(&[(file_name, &replay)]);

            assert_refused_cheaply(folder.path(), file_name, message);
        }
    }

    #[test]
    fn a_file_of_a_terabyte_is_refused_within_a_cap_on_memory_and_work() {
        for (file_name, header, message) in [
            ("huge.moves", "", "at most 4 MB"),
            ("huge.pfpack", "PASSFRAME\0", "larger than 64 MB"),
            ("huge.pfreplay", "PFREPLAY\0", "larger than 512 MB"),
            ("huge.tmx", "", "at most 16777216 bytes"),
        ] {
            let folder = folder_with(&[(file_name, header.as_bytes())]);
            // The rest of the file is a hole, which takes no space.
            let file = File::options().write(true).open(folder.path().join(file_name)).unwrap();
            file.set_len(TERABYTE).unwrap();

            assert_refused_cheaply(folder.path(), file_name, message);
        }
    }
}

//! Helpers for running the `passframe` binary in a temporary folder, and for checking its output.
//!
//! `signals` interrupts a process.

#![allow(dead_code, reason = "each test file uses only some of the helpers")]

#[cfg(unix)]
pub(crate) mod signals;

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;
use tempfile::TempDir;

/// The path of the binary under test.
pub(crate) const PASSFRAME: &str = env!("CARGO_BIN_EXE_passframe");

/// The source of the bundled stage Islet, which tests alter to make stages of their own.
pub(crate) const ISLET_MAP: &str = include_str!("../../../movesets/stages/islet.tmx");

/// What one run of the binary printed, and how it exited.
pub(crate) struct RunOutput {
    /// The arguments, for the messages of failed assertions.
    command_line: String,
    /// The exit code: 0 for success, 1 for a mistake in a moveset or another input, and 2 for a
    /// wrong command line or anything else that stops the command from running.
    pub(crate) exit_code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl RunOutput {
    /// Runs a command to its end.
    pub(crate) fn capture(command: &mut Command) -> RunOutput {
        let output = command.output().unwrap();
        let command_line = format!("{:?}", command.get_args().collect::<Vec<_>>());
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let Some(exit_code) = output.status.code() else {
            panic!("{command_line} ended with {}\n{stderr:.2000}", output.status);
        };
        RunOutput { command_line, exit_code, stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn assert_exit_code(&self, expected: i32) {
        assert_eq!(self.exit_code, expected, "{}", self.describe());
    }

    #[track_caller]
    pub(crate) fn assert_success(&self) {
        self.assert_exit_code(0);
    }

    #[track_caller]
    pub(crate) fn assert_stdout_contains(&self, expected: &str) {
        assert!(self.stdout.contains(expected), "no `{expected}` in {}", self.describe());
    }

    #[track_caller]
    pub(crate) fn assert_stderr_contains(&self, expected: &str) {
        assert!(self.stderr.contains(expected), "no `{expected}` in {}", self.describe());
    }

    #[track_caller]
    pub(crate) fn assert_stderr_lacks(&self, unexpected: &str) {
        assert!(!self.stderr.contains(unexpected), "`{unexpected}` in {}", self.describe());
    }

    /// Parses standard output as one JSON value.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("{error} in {}", self.describe()),
        }
    }

    /// Parses each line of standard output as a JSON value.
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Formats the run for a failed assertion. A very long output is cut short.
    pub(crate) fn describe(&self) -> String {
        let RunOutput { command_line, stdout, stderr, .. } = self;
        format!("{command_line}\n--- stdout\n{stdout:.20000}\n--- stderr\n{stderr:.20000}")
    }
}

/// Prepares to run the binary in a folder with no display. The player's files go in its `home` subfolder.
pub(crate) fn passframe_in(folder: &Path) -> Command {
    let mut command = Command::new(PASSFRAME);
    command.current_dir(folder).env("PASSFRAME_HOME", folder.join("home")).env_remove("DISPLAY");
    command
}

/// Prepares to run the binary as [`passframe_in`] does, from a shell that runs `shell_setup` first.
pub(crate) fn passframe_after(shell_setup: &str, folder: &Path) -> Command {
    let mut shell = Command::new("sh");
    // The second `sh` is the script's `$0`, so `$@` is the binary and the arguments added later.
    shell.args(["-c", &format!("{shell_setup}; exec \"$@\""), "sh", PASSFRAME]);
    shell.current_dir(folder).env("PASSFRAME_HOME", folder.join("home")).env_remove("DISPLAY");
    shell
}

/// Runs the binary in a folder, with a command line that [`split_arguments`] splits.
pub(crate) fn run(folder: impl AsRef<Path>, command_line: &str) -> RunOutput {
    run_args(folder, &split_arguments(command_line))
}

pub(crate) fn run_args(folder: impl AsRef<Path>, arguments: &[&str]) -> RunOutput {
    RunOutput::capture(passframe_in(folder.as_ref()).args(arguments))
}

/// Runs a command that must succeed, and parses the JSON that it prints.
#[track_caller]
pub(crate) fn run_json(folder: impl AsRef<Path>, command_line: &str) -> Value {
    let output = run(folder, command_line);
    output.assert_success();
    output.json()
}

/// Verifies a replay, and returns the result of its match.
#[track_caller]
pub(crate) fn verify_replay(folder: impl AsRef<Path>, replay_path: &str) -> Value {
    let output = run_args(folder, &["replay", replay_path, "--verify", "--json"]);
    output.assert_success();
    output.json()
}

/// Splits a command line at the spaces that are outside single quotes.
pub(crate) fn split_arguments(command_line: &str) -> Vec<&str> {
    let mut arguments = Vec::new();
    for (index, part) in command_line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            arguments.push(part);
        } else {
            arguments.extend(part.split_whitespace());
        }
    }
    arguments
}

/// Makes a temporary folder from each file's relative path and contents.
pub(crate) fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (relative_path, bytes) in files {
        let path = folder.path().join(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// A child process that is killed when this is dropped, so that a failed test leaves none behind.
pub(crate) struct ChildGuard {
    pub(crate) child: Child,
}

impl ChildGuard {
    pub(crate) fn spawn(command: &mut Command) -> ChildGuard {
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        ChildGuard { child }
    }

    pub(crate) fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Reads a pipe's lines on another thread, so that a test can wait for one with a timeout.
pub(crate) fn read_lines_in_background(pipe: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Reads the invite from the first line that `passframe host --json` prints.
pub(crate) fn read_invite(stdout: &mut impl BufRead) -> String {
    let mut line = String::new();
    stdout.read_line(&mut line).unwrap();
    let record: Value = serde_json::from_str(&line).unwrap();
    record["invite"].as_str().unwrap().into()
}

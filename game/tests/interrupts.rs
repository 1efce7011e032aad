//! Ctrl+C, `kill` and a closed terminal, in the commands with no window.

#![cfg(unix)]

#[path = "support/signals.rs"]
mod signals;
mod support;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use signals::{ENDING_SIGNALS, assert_ends_by, send, stop_ignoring_sighup};
use support::{folder_with, run, words};
use tempfile::TempDir;

/// The fighter in this folder logs more than a pipe holds, so a match cannot get far
/// ahead of the test that reads it.
fn chatty_folder() -> TempDir {
    let source = format!("entity A: Fighter {{ on tick {{ log(\"{}\") }} }}", "x".repeat(200));
    folder_with(&[("a.moves", source.as_bytes())])
}

struct Running {
    child: Child,
    err: BufReader<ChildStderr>,
}

impl Running {
    /// `setup` is a shell command that runs first.
    fn start(folder: &Path, setup: &str, line: &str) -> Running {
        stop_ignoring_sighup();
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_passframe")]);
        shell.args(words(line)).current_dir(folder).env("PASSFRAME_HOME", folder);
        let mut child = shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let err = BufReader::new(child.stderr.take().unwrap());
        Running { child, err }
    }

    fn until(&mut self, start: &str) {
        assert!((&mut self.err).lines().any(|line| line.unwrap().starts_with(start)), "{start}");
    }

    /// Reads all that is left, and gives the JSON that it printed.
    fn result(&mut self) -> Value {
        self.err.read_to_end(&mut Vec::new()).unwrap();
        serde_json::from_reader(self.child.stdout.as_mut().unwrap()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

const SIM: &str = "sim --fighters a.moves,a.moves --cpu 1 --json --record a.pfreplay";

#[track_caller]
fn assert_replays_to(folder: &Path, file: &str, result: &Value) {
    let verified = run(folder, &["replay", file, "--verify", "--json"]);
    assert_eq!(verified.code, 0, "{}", verified.err);
    let replayed: Value = serde_json::from_str(&verified.out).unwrap();
    assert!(result["ticks"].as_u64() >= Some(20) && result["winner"].is_null(), "{result}");
    assert_eq!((&replayed["ticks"], &replayed["hash"]), (&result["ticks"], &result["hash"]));
}

#[test]
fn sim_saves_the_match_so_far_and_then_ends_by_the_signal() {
    for signal in ENDING_SIGNALS {
        let folder = chatty_folder();
        let mut sim = Running::start(folder.path(), ":", SIM);
        sim.until("tick 20,");
        send(&sim.child, signal);
        sim.until("interrupted; the match so far is in a.pfreplay");
        assert_replays_to(folder.path(), "a.pfreplay", &sim.result());
        assert_ends_by(&mut sim.child, signal);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_terminal_does_not_stop_what_nohup_started() {
    let folder = chatty_folder();
    let mut sim = Running::start(folder.path(), "trap '' HUP", &format!("{SIM} --ticks 400"));
    sim.until("tick 20,");
    send(&sim.child, 1);
    assert_eq!(sim.result()["ticks"], 400);
    assert!(sim.child.wait().unwrap().success());
}

/// A match that is stuck as it saves, because nothing reads the pipe that it records to.
fn stuck_sim(folder: &Path) -> Running {
    let mut sim = Running::start(folder, "mkfifo a.pfreplay", &format!("{SIM} --ticks 1"));
    sim.until("tick 1,");
    sim
}

#[test]
fn a_stuck_program_ends_by_itself_after_one_signal() {
    let folder = chatty_folder();
    let mut sim = stuck_sim(folder.path());
    send(&sim.child, 15);
    assert_ends_by(&mut sim.child, 15);
}

#[test]
fn a_second_signal_ends_a_stuck_program() {
    let folder = chatty_folder();
    let mut sim = stuck_sim(folder.path());
    send(&sim.child, 2);
    while sim.child.try_wait().unwrap().is_none() {
        send(&sim.child, 15);
        std::thread::sleep(Duration::from_millis(200));
    }
    assert_ends_by(&mut sim.child, 15);
}

#[test]
fn a_headless_player_saves_and_says_goodbye_and_so_the_other_saves_too() {
    for (leaver, signal, seat) in [(0, 1, "P1"), (1, 2, "P2")] {
        let folder = folder_with(&[("a.moves", b"entity A: Fighter { on tick { log(1) } }")]);
        let start = |line: &str| {
            let line = format!("{line} --fighter a.moves --headless --cpu 1 --json");
            Running::start(folder.path(), ":", &line)
        };
        let mut host = start("host --bind 127.0.0.1:0 --stocks 99 --record host.pfreplay");
        let mut first_line = String::new();
        BufReader::new(host.child.stdout.as_mut().unwrap()).read_line(&mut first_line).unwrap();
        let invite: Value = serde_json::from_str(&first_line).unwrap();
        let guest = start(&format!("join {}", invite["invite"].as_str().unwrap()));
        let mut players = [host, guest];
        for player in &mut players {
            player.until("tick 20,");
        }
        send(&players[leaver].child, signal);
        for player in &mut players {
            let result = player.result();
            assert_eq!(result["error"], format!("{seat} has left the match"));
            assert_replays_to(folder.path(), result["replay"].as_str().unwrap(), &result);
        }
        assert_ends_by(&mut players[leaver].child, signal);
    }
}

#[test]
fn a_host_with_no_match_yet_just_ends() {
    let folder = folder_with(&[]);
    let line = "host --bind 127.0.0.1:0 --headless --record a.pfreplay";
    let mut host = Running::start(folder.path(), ":", line);
    BufReader::new(host.child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    send(&host.child, 2);
    assert_ends_by(&mut host.child, 2);
    assert!(!folder.path().join("a.pfreplay").exists());
}

//! How the commands with no window handle Ctrl+C, `kill` and a closed terminal.

#![cfg(unix)]

mod support;

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{ChildStderr, ChildStdout, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use support::signals::{TERMINATION_SIGNALS, stop_ignoring_sighup};
use support::{
    ChildGuard, folder_with, passframe_after, read_invite, split_arguments, verify_replay,
};
use tempfile::TempDir;

const RECORDED_SIM: &str = "sim --fighters a.moves,a.moves --cpu 1 --json --record a.pfreplay";

/// Makes a folder whose fighter logs more than a pipe holds, so that a match cannot get far ahead of
/// the test that reads it.
fn folder_with_noisy_fighter() -> TempDir {
    let source = format!("entity A: Fighter {{ on tick {{ log(\"{}\") }} }}", "x".repeat(200));
    folder_with(&[("a.moves", source.as_bytes())])
}

/// A run of the binary whose output the test reads as it comes.
struct RunningCommand {
    process: ChildGuard,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
}

impl RunningCommand {
    fn start(folder: &Path, command_line: &str) -> RunningCommand {
        RunningCommand::start_after("true", folder, command_line)
    }

    /// Starts the binary from a shell that runs `shell_setup` first.
    fn start_after(shell_setup: &str, folder: &Path, command_line: &str) -> RunningCommand {
        stop_ignoring_sighup();
        let mut command = passframe_after(shell_setup, folder);
        command.args(split_arguments(command_line)).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = ChildGuard::spawn(&mut command);
        let stdout = BufReader::new(process.child.stdout.take().unwrap());
        let stderr = BufReader::new(process.child.stderr.take().unwrap());
        RunningCommand { process, stdout, stderr }
    }

    /// Reads standard error up to a line that starts with `prefix`.
    #[track_caller]
    fn wait_for_line(&mut self, prefix: &str) {
        let mut lines = self.stderr.by_ref().lines();
        assert!(lines.any(|line| line.unwrap().starts_with(prefix)), "no line starts `{prefix}`");
    }

    /// Reads all the remaining output, and returns the result of the match.
    fn read_result(&mut self) -> Value {
        self.stderr.read_to_end(&mut Vec::new()).unwrap();
        serde_json::from_reader(&mut self.stdout).unwrap()
    }
}

/// Checks that a match was cut short on tick 20 or later, and that its replay ends at the same point.
#[track_caller]
fn assert_partial_replay(folder: &Path, replay_path: &str, result: &Value) {
    assert!(result["ticks"].as_u64() >= Some(20), "{result}");
    assert!(result["winner"].is_null(), "{result}");
    let replayed = verify_replay(folder, replay_path);
    assert_eq!(replayed["ticks"], result["ticks"]);
    assert_eq!(replayed["hash"], result["hash"]);
}

#[test]
fn sim_saves_the_match_so_far_and_then_ends_by_the_signal() {
    for signal in TERMINATION_SIGNALS {
        let folder = folder_with_noisy_fighter();
        let mut sim = RunningCommand::start(folder.path(), RECORDED_SIM);
        sim.wait_for_line("tick 20,");

        sim.process.send_signal(signal);

        sim.wait_for_line("interrupted; the match so far is in a.pfreplay");
        assert_partial_replay(folder.path(), "a.pfreplay", &sim.read_result());
        sim.process.assert_ends_by_signal(signal);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_terminal_does_not_stop_what_nohup_started() {
    let folder = folder_with_noisy_fighter();
    let command_line = format!("{RECORDED_SIM} --ticks 400");
    let mut sim = RunningCommand::start_after("trap '' HUP", folder.path(), &command_line);
    sim.wait_for_line("tick 20,");

    sim.process.send_signal(SIGHUP);

    assert_eq!(sim.read_result()["ticks"], 400);
    assert!(sim.process.child.wait().unwrap().success());
}

/// Starts a match that gets stuck as it saves, because nothing reads the pipe that it records to.
fn start_stuck_sim(folder: &Path) -> RunningCommand {
    let command_line = format!("{RECORDED_SIM} --ticks 1");
    let mut sim = RunningCommand::start_after("mkfifo a.pfreplay", folder, &command_line);
    sim.wait_for_line("tick 1,");
    sim
}

#[test]
fn a_stuck_program_ends_by_itself_after_one_signal() {
    let folder = folder_with_noisy_fighter();
    let mut sim = start_stuck_sim(folder.path());

    sim.process.send_signal(SIGTERM);

    sim.process.assert_ends_by_signal(SIGTERM);
}

#[test]
fn a_second_signal_ends_a_stuck_program() {
    let folder = folder_with_noisy_fighter();
    let mut sim = start_stuck_sim(folder.path());

    sim.process.send_signal(SIGINT);
    // A second signal is ignored if it comes too soon after the first, so it is repeated.
    while sim.process.is_running() {
        sim.process.send_signal(SIGTERM);
        thread::sleep(Duration::from_millis(200));
    }

    sim.process.assert_ends_by_signal(SIGTERM);
}

#[test]
fn a_headless_player_who_is_interrupted_leaves_the_match_and_both_save_a_replay() {
    let player_flags = "--fighter a.moves --headless --cpu 1 --json";
    for (leaver_index, signal, leaver_name) in [(0, SIGHUP, "P1"), (1, SIGINT, "P2")] {
        let folder = folder_with(&[("a.moves", b"entity A: Fighter { on tick { log(1) } }")]);
        let host_line =
            format!("host --bind 127.0.0.1:0 --stocks 99 --record host.pfreplay {player_flags}");
        let mut host = RunningCommand::start(folder.path(), &host_line);
        let invite = read_invite(&mut host.stdout);
        let guest = RunningCommand::start(folder.path(), &format!("join {invite} {player_flags}"));
        let mut players = [host, guest];
        for player in &mut players {
            player.wait_for_line("tick 20,");
        }

        players[leaver_index].process.send_signal(signal);

        for player in &mut players {
            let result = player.read_result();
            assert_eq!(result["error"], format!("{leaver_name} has left the match"));
            assert_partial_replay(folder.path(), result["replay"].as_str().unwrap(), &result);
        }
        players[leaver_index].process.assert_ends_by_signal(signal);
    }
}

#[test]
fn a_host_with_no_match_yet_ends_with_no_replay() {
    let folder = folder_with(&[]);
    let command_line = "host --bind 127.0.0.1:0 --headless --record a.pfreplay";
    let mut host = RunningCommand::start(folder.path(), command_line);
    let mut invite_line = String::new();
    host.stdout.read_line(&mut invite_line).unwrap();

    host.process.send_signal(SIGINT);

    host.process.assert_ends_by_signal(SIGINT);
    assert!(!folder.path().join("a.pfreplay").exists());
}

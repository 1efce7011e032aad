//! Online matches between headless processes, each with its own folders, on the loopback address.

mod support;

use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::{ChildStderr, ChildStdout, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use support::{ChildGuard, folder_with, passframe_in, read_invite, split_arguments, verify_replay};
use tempfile::TempDir;

/// A headless `host` or `join`, whose fighter no other peer has.
struct Peer {
    process: ChildGuard,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
    folder: TempDir,
}

/// How a peer's process ended.
struct PeerExit {
    exit_code: i32,
    /// The JSON on the last line of standard output, or null if there is none.
    result: Value,
    stderr: String,
}

impl Peer {
    /// Starts a peer whose fighter is an entity with this name and these members.
    fn start(command: &str, fighter_name: &str, members: &str) -> Peer {
        let source = format!("entity {fighter_name}: Fighter {{\n{members}\n}}");
        let folder = folder_with(&[("home/content/own.moves", source.as_bytes())]);
        Peer::spawn(folder, &format!("{command} --fighter own --headless --cpu 2 --json"))
    }

    fn spectate(invite: &str) -> Peer {
        Peer::spawn(folder_with(&[]), &format!("join {invite} --spectate --headless --json"))
    }

    fn spawn(folder: TempDir, command_line: &str) -> Peer {
        let mut command = passframe_in(folder.path());
        command.args(split_arguments(command_line)).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = ChildGuard::spawn(&mut command);
        let stdout = BufReader::new(process.child.stdout.take().unwrap());
        let stderr = BufReader::new(process.child.stderr.take().unwrap());
        Peer { process, stdout, stderr, folder }
    }

    /// Starts a host whose fighter is called `Host`, and returns it with its invite.
    fn host(flags: &str, members: &str) -> (Peer, String) {
        let mut host = Peer::start(&format!("host --bind 127.0.0.1:0 {flags}"), "Host", members);
        let invite = read_invite(&mut host.stdout);
        (host, invite)
    }

    fn join(invite: &str, fighter_name: &str, members: &str) -> Peer {
        Peer::start(&format!("join {invite}"), fighter_name, members)
    }

    fn wait_for_exit(&mut self) -> PeerExit {
        let stdout = io::read_to_string(&mut self.stdout).unwrap();
        let stderr = io::read_to_string(&mut self.stderr).unwrap();
        let result = match stdout.lines().last() {
            Some(line) => serde_json::from_str(line).unwrap(),
            None => Value::Null,
        };
        let exit_code = self.process.child.wait().unwrap().code().unwrap();
        PeerExit { exit_code, result, stderr }
    }
}

/// Reads the address in an invite, which comes after the two slashes of its scheme.
fn host_address(invite: &str) -> SocketAddr {
    invite.split('/').nth(2).unwrap().parse().unwrap()
}

/// Returns the members of a fighter who drops out of the world on a tick, so that a match of one stock
/// is soon decided.
fn self_destruct_at(tick: usize) -> String {
    format!("var age = 0\non tick {{ age += 1; if age == {tick} {{ position.y = -9000 }} }}")
}

/// Waits for every peer, and returns their results. Each must succeed with the same match as the
/// others, and save a replay that gives that match too.
fn finish_in_sync(peers: &mut [Peer]) -> Vec<Value> {
    let exits: Vec<_> = peers.iter_mut().map(Peer::wait_for_exit).collect();
    for (peer, PeerExit { exit_code, result, stderr }) in peers.iter().zip(&exits) {
        assert_eq!(*exit_code, 0, "{stderr}");
        assert_eq!(result["desyncs"], 0, "{stderr}");
        let replayed = verify_replay(&peer.folder, result["replay"].as_str().unwrap());
        for field in ["ticks", "hash", "players"] {
            assert_eq!(result[field], exits[0].result[field], "{field}");
            assert_eq!(replayed[field], result[field], "{field}");
        }
    }
    exits.into_iter().map(|exit| exit.result).collect()
}

/// Plays a match of one stock to its end, checks that it had a winner and everyone's fighter.
fn play_match(player_count: usize) {
    let (host, invite) = Peer::host(&format!("--players {player_count} --stocks 1"), "");
    let mut peers = vec![host];
    for number in 2..=player_count {
        // Each guest drops out on a tick of its own, so that the match is no draw.
        let members = self_destruct_at(200 + 20 * number);
        peers.push(Peer::join(&invite, &format!("Guest{number}"), &members));
    }

    let results = finish_in_sync(&mut peers);

    assert!(results[0]["winner"].is_u64(), "{}", results[0]);
    let players = results[0]["players"].as_array().unwrap();
    let mut fighter_names: Vec<_> =
        players.iter().map(|player| player["fighter"].as_str().unwrap()).collect();
    // The guests may have joined in any order.
    fighter_names[1..].sort_unstable();
    assert_eq!(fighter_names, ["Host", "Guest2", "Guest3", "Guest4"][..player_count]);
    assert!(results.iter().all(|result| result["path"] == "direct"));
}

#[test]
fn two_and_four_finish_a_match_with_each_others_fighters() {
    play_match(2);
    play_match(4);
}

#[test]
fn a_spectator_sees_the_same_match_on_the_stage_that_a_guest_has_picked() {
    let (host, invite) = Peer::host("--ticks 240 --name Ada", "");
    let mut spectator = Peer::spectate(&invite);
    let guest = Peer::start(&format!("join {invite} --stage quarry"), "Guest", "");

    let mut description = String::new();
    spectator.stderr.read_line(&mut description).unwrap();
    let results = finish_in_sync(&mut [host, guest, spectator]);

    assert_eq!(description, "Host v Guest on Quarry\n");
    assert_eq!(results[2]["rollbacks"], 0);
}

#[test]
fn a_loopback_invite_names_no_relay_and_so_is_no_link() {
    let (_host, invite) = Peer::host("--site https://games.example/passframe/", "");
    let parts: Vec<_> = invite.split('/').collect();
    assert!(matches!(parts[..], ["passframe:", "", _address, _code]), "{invite}");
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let exit = Peer::start(&format!("host --bind {address}"), "Host", "").wait_for_exit();
    assert_eq!(exit.exit_code, 2);
    assert!(
        exit.stderr.starts_with(&format!("error: cannot host on {address}: ")),
        "{}",
        exit.stderr
    );
}

#[test]
fn a_wrong_secret_junk_and_an_endless_loop_do_not_stop_a_match() {
    let (host, invite) = Peer::host("--ticks 120", "");

    // An invite ends with its secret.
    let mut wrong_invite = invite.clone();
    let last_character = wrong_invite.pop().unwrap();
    wrong_invite.push(if last_character == 'a' { 'b' } else { 'a' });
    let refused = Peer::join(&wrong_invite, "Stranger", "").wait_for_exit();
    assert_eq!(refused.exit_code, 2);
    assert_eq!(
        refused.stderr,
        "error: the invite's secret is wrong; ask the host to send it again\n"
    );

    let endless_loop = "var n = 0\non tick { while n >= 0 { n = (n + 1) % 7 } }";
    let mut guest = Peer::join(&invite, "Spinner", endless_loop);
    send_junk_until_exit(host_address(&invite), &mut guest);

    let result = &finish_in_sync(&mut [host, guest])[0];
    assert_eq!(result["ticks"], 120);
    // The endless loop faults on nearly all of the 120 ticks.
    assert!(result["faults"].as_u64() >= Some(100), "{result}");
}

/// Sends packets of random bytes to the test's host for as long as a peer is running.
fn send_junk_until_exit(host: SocketAddr, peer: &mut Peer) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    while peer.process.is_running() {
        let length = rng.usize(..1400);
        let junk: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
        _ = socket.send_to(&junk, host);
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_peer_who_vanishes_times_out() {
    let (mut host, invite) = Peer::host("--stocks 99", "");
    let guest = Peer::join(&invite, "Guest", "");
    // The host describes the match when it starts.
    let mut description = String::new();
    host.stderr.read_line(&mut description).unwrap();
    assert_eq!(description, "Host v Guest on Islet\n");

    drop(guest);

    let exit = host.wait_for_exit();
    assert_eq!(exit.exit_code, 2);
    assert_eq!(exit.result["error"], "P2 has stopped responding");
}

#[test]
fn a_log_is_printed_once_however_often_its_tick_is_rolled_back() {
    let (mut host, invite) = Peer::host("--ticks 400", "on tick { log(7) }");
    let mut guest = Peer::join(&invite, "Guest", "");

    let exits = [host.wait_for_exit(), guest.wait_for_exit()];

    let logged_ticks = |exit: &PeerExit| -> Vec<u32> {
        let logs = exit.stderr.lines().filter_map(|line| line.strip_suffix(", player 1: 7"));
        logs.map(|log| log.trim_start_matches("tick ").parse().unwrap()).collect()
    };
    let ticks = logged_ticks(&exits[0]);
    assert_eq!(ticks, logged_ticks(&exits[1]));
    // `on tick` does not run in hitlag, so some ticks have no log.
    assert!(ticks.len() > 200 && ticks.is_sorted_by(|earlier, later| earlier < later), "{ticks:?}");
    assert!(exits.iter().any(|exit| exit.result["rollbacks"].as_u64() > Some(0)));
}

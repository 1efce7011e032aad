//! Online matches between processes, each with folders of its own. All is on the loopback address.

#[path = "support/proxy.rs"]
mod proxy;
mod support;

use std::io::{BufRead, BufReader, Read};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, ChildStderr, ChildStdout, Command, Stdio};

use serde_json::Value;
use support::{folder_with, run, words};
use tempfile::TempDir;

/// A fighter who drops out of the world on a tick, so that a match of one stock is soon decided.
fn doomed(tick: usize) -> String {
    format!("var age = 0\non tick {{ age += 1; if age == {tick} {{ position.y = -9000 }} }}")
}

struct Peer {
    folder: TempDir,
    child: Child,
    out: BufReader<ChildStdout>,
    err: BufReader<ChildStderr>,
}

struct Ended {
    code: i32,
    /// The last line that it printed.
    result: Value,
    err: String,
}

impl Peer {
    /// It brings a fighter that is only in its own content folder.
    fn start(command: &str, title: &str, members: &str) -> Peer {
        let source = format!("entity {title}: Fighter {{\n{members}\n}}");
        let folder = folder_with(&[("home/content/own.moves", source.as_bytes())]);
        let mut child = Command::new(env!("CARGO_BIN_EXE_passframe"))
            .args(words(&format!("{command} --fighter own --headless --cpu 2 --json")))
            .env("PASSFRAME_HOME", folder.path().join("home"))
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (out, err) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Peer { folder, child, out: BufReader::new(out), err: BufReader::new(err) }
    }

    fn host(options: &str, members: &str) -> (Peer, String) {
        let (mut host, mut line) = (
            Peer::start(&format!("host --bind 127.0.0.1:0 {options}"), "Host", members),
            String::new(),
        );
        host.out.read_line(&mut line).unwrap();
        (host, serde_json::from_str::<Value>(&line).unwrap()["invite"].as_str().unwrap().into())
    }

    fn end(&mut self) -> Ended {
        let (mut out, mut err) = (String::new(), String::new());
        self.out.read_to_string(&mut out).unwrap();
        self.err.read_to_string(&mut err).unwrap();
        let result =
            out.lines().last().map_or(Value::Null, |line| serde_json::from_str(line).unwrap());
        Ended { code: self.child.wait().unwrap().code().unwrap(), result, err }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn address(invite: &str) -> SocketAddr {
    invite.split('/').nth(2).unwrap().parse().unwrap()
}

/// All must end well on one hash, with a replay that gives it too.
fn finish(peers: &mut [Peer]) -> Vec<Value> {
    let ended: Vec<_> = peers.iter_mut().map(Peer::end).collect();
    for (peer, Ended { code, result, err }) in peers.iter().zip(&ended) {
        assert_eq!((*code, &result["desyncs"]), (0, &0.into()), "{err}");
        let verified = run(
            peer.folder.path(),
            &["replay", result["replay"].as_str().unwrap(), "--verify", "--json"],
        );
        assert_eq!(verified.code, 0, "{}", verified.err);
        let replayed: Value = serde_json::from_str(&verified.out).unwrap();
        for field in ["ticks", "hash", "players"] {
            assert_eq!(
                (&result[field], &replayed[field]),
                (&ended[0].result[field], &result[field])
            );
        }
    }
    ended.into_iter().map(|ended| ended.result).collect()
}

/// With a proxy, each guest has one of their own.
fn play(players: usize, has_proxy: bool) -> Vec<Value> {
    let (host, invite) = Peer::host(&format!("--players {players} --stocks 1"), "");
    let proxies: Vec<_> =
        (1..players as u64).map(|seed| proxy::Proxy::to(address(&invite), seed)).collect();
    let guests = proxies.iter().zip(2..).map(|(proxy, number)| {
        let way = if has_proxy { proxy.address } else { address(&invite) };
        let invite = invite.replace(&address(&invite).to_string(), &way.to_string());
        Peer::start(
            &format!("join {invite}"),
            &format!("Guest{number}"),
            &doomed(200 + 20 * number),
        )
    });
    let results = finish(&mut Vec::from_iter([host].into_iter().chain(guests)));
    let mut titles: Vec<_> = results[0]["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["fighter"].as_str().unwrap())
        .collect();
    assert!(results[0]["winner"].is_u64());
    titles[1..].sort_unstable();
    assert_eq!(titles, ["Host", "Guest2", "Guest3", "Guest4"][..players]);
    results
}

#[test]
fn two_and_four_finish_a_match_with_each_others_fighters() {
    play(2, false);
    play(4, false);
}

#[test]
fn two_and_four_finish_a_match_over_a_slow_and_lossy_network() {
    for players in [2, 4] {
        assert!(play(players, true).iter().all(|result| result["rollbacks"].as_u64() > Some(0)));
    }
}

#[test]
fn a_wrong_secret_junk_and_an_endless_loop_do_not_stop_a_match() {
    let (host, invite) = Peer::host("--ticks 120", "");
    let wrong =
        format!("{}{}", &invite[..invite.len() - 1], if invite.ends_with('a') { 'b' } else { 'a' });
    let refused = Peer::start(&format!("join {wrong}"), "Stranger", "").end();
    assert_eq!(
        (refused.code, &refused.err[..]),
        (2, "error: the invite's secret is wrong; ask the host to send it again\n")
    );

    let spin = "var n = 0\non tick { while n >= 0 { n = (n + 1) % 7 } }";
    let mut peers = [host, Peer::start(&format!("join {invite}"), "Spinner", spin)];
    let (socket, mut random) =
        (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(1));
    while peers[1].child.try_wait().unwrap().is_none() {
        let length = random.usize(..1400);
        let junk: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(length).collect();
        _ = socket.send_to(&junk, address(&invite));
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let result = &finish(&mut peers)[0];
    assert!(result["ticks"] == 120 && result["faults"].as_u64() >= Some(100), "{result}");
}

#[test]
fn a_peer_who_vanishes_is_missed() {
    let (mut host, invite) = Peer::host("--stocks 99", "");
    let guest = Peer::start(&format!("join {invite}"), "Guest", "");
    let mut billing = String::new();
    host.err.read_line(&mut billing).unwrap();
    assert_eq!(billing, "Host v Guest on Islet\n");
    drop(guest);
    let Ended { code, result, .. } = host.end();
    assert_eq!((code, &result["error"]), (2, &"P2 has stopped responding".into()));
}

#[test]
fn a_log_is_printed_once_however_often_its_tick_is_rolled_back() {
    // `on tick` does not run in hitlag, so the guest can neither hit, clank nor be hit.
    let bystander = "intangible = true; start = Watch; action Watch {}";
    let (mut host, invite) = Peer::host("--ticks 120", "on tick { log(7) }");
    let proxy = proxy::Proxy::to(address(&invite), 1);
    let invite = invite.replace(&address(&invite).to_string(), &proxy.address.to_string());
    let mut guest = Peer::start(&format!("join {invite}"), "Guest", bystander);
    let expected: Vec<_> = (1..=120).map(|tick| format!("tick {tick}, player 1: 7")).collect();
    let ended = [host.end(), guest.end()];
    for Ended { err, .. } in &ended {
        assert_eq!(Vec::from_iter(err.lines().filter(|line| line.starts_with("tick "))), expected);
    }
    assert!(ended.iter().any(|ended| ended.result["rollbacks"].as_u64() > Some(0)));
}

//! Two visits that meet online, on the loopback address.

use std::time::{Duration, Instant};

use super::*;

/// Both go on until the first sees some words.
#[track_caller]
fn meanwhile(first: &mut Visit, second: &mut Visit, words: &str) {
    let start = Instant::now();
    while !first.screen().contains(words) && start.elapsed() < Duration::from_secs(120) {
        for _ in 0..10 {
            first.wait(1);
            second.wait(1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    first.sees(words);
}

#[test]
fn two_go_from_the_title_to_a_match_with_a_fighter_that_one_brought_and_back() {
    let settings = ("settings.toml", "rules.stocks = 1\nonline.bind = '127.0.0.1:0'");
    let host = &mut Visit::with(&[settings, ("content/strict.rules.toml", "weight.max = 150")]);
    let guest =
        &mut Visit::with(&[("content/anvil.moves", "entity Anvil: Fighter { weight = 155 }")]);
    guest.keys(&[S, J, S, J]).sees("that is not an invite");
    host.keys(&[S, J, J]).sees("Copied!").sees("Waiting for 1 friend to join");
    guest.app.game.clipboard.copy(host.app.game.clipboard.paste());
    guest.keys(&[V]);
    meanwhile(guest, host, "Islet 1 stock Fair play: off");

    guest.keys(&[A, A]).sees("Fighter Anvil");
    host.keys(&[W, W, W, D]);
    meanwhile(host, guest, "Anvil Fair: costs");
    host.keys(&[D]);
    meanwhile(guest, host, "Anvil may not play: Anvil has weight 155, and the most is 150.");
    host.keys(&[D, S, S, S, A, A]).sees("Fighter Anvil").keys(&[J]);
    guest.keys(&[J]);
    meanwhile(guest, host, "Ping");
    guest.signal(Signal::Key(D, true));
    meanwhile(host, guest, "Anvil wins!");
    meanwhile(guest, host, "Anvil wins!");
    assert!(host.replays()[0].to_bytes() == guest.replays()[0].to_bytes());

    guest.signal(Signal::Key(D, false)).wait(50).keys(&[J]);
    host.wait(50).keys(&[J]);
    meanwhile(guest, host, "Ping");
    guest.keys(&[Escape, S, J]);
    meanwhile(host, guest, "P2 has left the match.");
    host.keys(&[K]).sees("close the lobby for everyone").keys(&[K]).sees("Host a lobby");
    meanwhile(guest, host, "The host has closed the lobby.");
    guest.sees("Host a lobby");
}

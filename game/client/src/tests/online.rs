//! A test of two games that meet online, on the loopback address.
//!
//! In the menus, W, A, S and D move the cursor, J confirms and K goes back. V pastes an invite.
//! Fair play is the host's set of limits on fighters.

use std::time::{Duration, Instant};

use passframe_window::KeyCode::{A, D, Enter, Escape, J, K, S, Tab, V, W};

use super::harness::TestGame;
use crate::input::InputEvent;

const TIMEOUT: Duration = Duration::from_secs(120);

/// Runs both games in real time until `watched` shows some text.
#[track_caller]
fn run_both_until(watched: &mut TestGame, other: &mut TestGame, text: &str) {
    let start = Instant::now();
    while !watched.screen_text().contains(text) && start.elapsed() < TIMEOUT {
        for _ in 0..10 {
            watched.wait(1);
            other.wait(1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    watched.assert_shows(text);
}

#[test]
fn two_go_from_the_title_to_a_match_with_a_fighter_that_one_brought_and_back() {
    let host = &mut TestGame::with_files(&[
        ("settings.toml", "rules.stocks = 1\nonline.bind = '127.0.0.1:0'"),
        ("content/strict.rules.toml", "weight.max = 150"),
    ]);
    let guest = &mut TestGame::with_files(&[(
        "content/anvil.moves",
        "entity Anvil: Fighter { weight = 155 }",
    )]);
    guest.tap_keys(&[S, J, S, J]).assert_shows("that is not an invite");
    host.tap_keys(&[S, J, J]).assert_shows("Copied!").assert_shows("Waiting for 1 friend to join");
    guest.app.context.clipboard.copy(host.app.context.clipboard.paste());
    guest.tap_keys(&[V]);
    run_both_until(guest, host, "Islet 1 stock Fair play: off");

    // The guest's fighter passes the standard rules of fair play, and fails the host's strict ones.
    // Readying up waits for it to load, and going back undoes that.
    guest.tap_keys(&[A, A, J]).assert_shows("Fighter Anvil").assert_shows("Ready!").tap_keys(&[K]);
    host.tap_keys(&[W, W, W, D]);
    run_both_until(host, guest, "Anvil Fair: costs");
    host.tap_keys(&[D]);
    run_both_until(guest, host, "Anvil is not allowed: Anvil has weight 155, and the most is 150.");

    // With fair play off, the host picks that fighter too, and the guest runs off the stage.
    host.tap_keys(&[D, Tab, Tab]).type_text("anv").tap_keys(&[Enter]);
    host.assert_shows("Fighter Anvil").tap_keys(&[J]);
    guest.tap_keys(&[J]);
    run_both_until(guest, host, "Ping");
    guest.send(InputEvent::KeyDown(D));
    run_both_until(host, guest, "Anvil wins!");
    run_both_until(guest, host, "Anvil wins!");
    assert!(host.saved_replays()[0].to_bytes() == guest.saved_replays()[0].to_bytes());

    // The guest quits the rematch, and then the host closes the lobby.
    // Each waits 50 ticks, since the results ignore input at first.
    guest.send(InputEvent::KeyUp(D)).wait(50).tap_keys(&[J]);
    host.wait(50).tap_keys(&[J]);
    run_both_until(guest, host, "Ping");
    guest.tap_keys(&[Escape, S, J]);
    run_both_until(host, guest, "P2 has left the match.");
    host.tap_keys(&[K]).assert_shows("close the lobby for everyone");
    host.tap_keys(&[K]).assert_shows("Host a lobby");
    run_both_until(guest, host, "The host has closed the lobby.");
    guest.assert_shows("Host a lobby");
}

//! Tests of games that meet online, on the loopback address.
//!
//! In the menus, W, A, S and D move the cursor, J confirms and K goes back. V pastes an invite.
//! Fair play is the host's set of limits on fighters.

use std::time::{Duration, Instant};

use passframe_runtime::Input;
use passframe_window::KeyCode::{A, D, Enter, Escape, J, K, Left, S, Tab, V, W};

use super::harness::TestGame;
use crate::input::InputEvent;

const TIMEOUT: Duration = Duration::from_secs(120);
const HOST_SETTINGS: (&str, &str) =
    ("settings.toml", "rules.stocks = 1\nonline.bind = '127.0.0.1:0'\nonline.name = 'Ada'");

/// Runs some games in real time until the first shows some text.
#[track_caller]
fn run_until<const N: usize>(mut games: [&mut TestGame; N], text: &str) {
    let start = Instant::now();
    while !games[0].screen_text().contains(text) && start.elapsed() < TIMEOUT {
        for _ in 0..10 {
            for game in &mut games {
                game.wait(1);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    games[0].assert_shows(text);
}

/// Goes from the title to a lobby of one's own.
fn open_lobby(host: &mut TestGame) {
    host.tap_keys(&[S, J, J]);
    run_until([host], "Copied!");
}

/// Pastes the host's invite in the Online menu.
fn paste_invite(guest: &mut TestGame, host: &TestGame) {
    guest.app.context.clipboard.copy(host.app.context.clipboard.paste("the invite"));
    guest.tap_keys(&[V]);
}

fn join_from_title(guest: &mut TestGame, host: &mut TestGame) {
    paste_invite(guest.tap_keys(&[S, J]), host);
    run_until([guest, host], "Connected directly");
}

#[test]
fn the_menu_says_who_is_contacted_before_anyone_is() {
    let game = &mut TestGame::with_files(&[]);
    game.tap_keys(&[S, J]).assert_shows("The game contacts iroh's public relays");
    game.tap_keys(&[S, S, S, S, D]).assert_shows("Relay None");
    game.app.context.clipboard.copy(" https://Relay.example.org/\n".into());
    game.tap_keys(&[V, W, W, W, W]).assert_shows("The game contacts https://relay.example.org.");
}

#[test]
fn two_go_from_the_title_to_a_match_with_a_fighter_that_one_brought_and_back() {
    let host = &mut TestGame::with_files(&[
        HOST_SETTINGS,
        ("content/strict.rules.toml", "weight.max = 150"),
    ]);
    let guest = &mut TestGame::with_files(&[(
        "content/anvil.moves",
        "entity Anvil: Fighter { weight = 155 }",
    )]);
    guest.tap_keys(&[S, J, S, J]).assert_shows("that is not an invite");
    open_lobby(host);
    host.assert_shows("Waiting for 1 friend to join");
    paste_invite(guest, host);
    run_until([guest, host], "Islet 1 stock. Fair play: off");

    // The guest's fighter passes the standard rules of fair play, and fails the host's strict ones.
    // Readying up waits for it to load, and going back undoes that.
    guest.tap_keys(&[A, A, J]).assert_shows("Fighter Anvil").assert_shows("Ready!").tap_keys(&[K]);
    host.tap_keys(&[S, S, S, S, S, S, J, S, S, D]);
    run_until([host, guest], "Anvil Fair: costs");
    host.tap_keys(&[D]);
    run_until([guest, host], "Anvil is not allowed: Anvil has weight 155, and the most is 150.");

    // With fair play off, the host picks that fighter too, and the guest runs off the stage.
    host.tap_keys(&[D, K, Tab, Tab]).type_text("anv").tap_keys(&[Enter]);
    host.assert_shows("Fighter Anvil").tap_keys(&[W, W, W, W, J]);
    guest.tap_keys(&[J]);
    run_until([guest, host], "Ping");
    guest.assert_shows("P1, Ada").send(InputEvent::KeyDown(D));
    run_until([host, guest], "Anvil wins!");
    run_until([guest, host], "Anvil wins!");
    assert!(host.saved_replays()[0].to_bytes() == guest.saved_replays()[0].to_bytes());

    // The guest quits the rematch, and then the host closes the lobby.
    // Each waits 50 ticks, since the results ignore input at first.
    guest.send(InputEvent::KeyUp(D)).wait(50).tap_keys(&[J]);
    host.wait(50).tap_keys(&[J]);
    run_until([guest, host], "Ping");
    guest.tap_keys(&[Escape, S, J]);
    run_until([host, guest], "Guest has left the match.");
    host.assert_shows("Ada 1 win").assert_shows("Guest 0 wins");
    host.tap_keys(&[K]).assert_shows("close the lobby for everyone");
    host.tap_keys(&[K]).assert_shows("Host a lobby");
    run_until([guest, host], "The host has closed the lobby.");
    guest.assert_shows("Host a lobby");
}

#[test]
fn two_share_the_hosts_keyboard_while_a_latecomer_watches_and_chats() {
    let host = &mut TestGame::with_files(&[HOST_SETTINGS]);
    let guest = &mut TestGame::with_files(&[]);
    open_lobby(host);
    host.tap_keys(&[S, S, S, S, S, J, S, J]).assert_shows("Controls Keyboard 2");
    host.tap_keys(&[K, K, W, J, J]);
    run_until([host], "P2, Ada (2)");

    paste_invite(guest.tap_keys(&[S, J]), host);
    run_until([guest, host], "P2, Ada (2)");
    guest.tap_keys(&[Enter]).type_text("go Ada!").tap_keys(&[Enter]);
    run_until([host, guest], "go Ada!");

    // Only the second player moves, and runs off the stage.
    host.send(InputEvent::KeyDown(Left));
    run_until([guest, host], "wins!");
    let replay = &guest.saved_replays()[0];
    assert!(host.saved_replays()[0].to_bytes() == replay.to_bytes());
    let last_inputs = replay.inputs_after(replay.ticks() - 1);
    assert!(last_inputs[0] == Input::default() && last_inputs[1] != Input::default());
}

#[test]
fn a_fighter_is_kept_only_if_its_author_allows_it_and_then_its_owner_is_removed() {
    let host = &mut TestGame::with_files(&[HOST_SETTINGS]);
    let guest = &mut TestGame::with_files(&[
        ("content/gift.moves", "entity Gift: Fighter { may_be_kept = true }"),
        ("content/mine.moves", "entity Mine: Fighter {}"),
    ]);
    open_lobby(host);
    join_from_title(guest, host);
    guest.tap_keys(&[A, A]);
    run_until([host, guest], "Keep a fighter");
    host.tap_keys(&[W, W, W, W, J]).assert_shows("Mine Not allowed").tap_keys(&[J]);
    guest.tap_keys(&[A]);
    run_until([host, guest], "Gift Keep");
    host.tap_keys(&[S, J]).assert_shows("Gift Kept!");

    let context = &host.app.context;
    let kept: Vec<_> = context.storage.list(&context.folders.content).collect();
    assert_eq!(kept, [context.folders.content.join("kept_gift.pfpack")]);

    host.tap_keys(&[K, W, J, S, J]).assert_shows("Press again to remove Guest.").tap_keys(&[J]);
    run_until([guest, host], "The host has removed you from the lobby.");
}

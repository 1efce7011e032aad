//! Tests of watching matches.
//!
//! `settings` takes the number of players, and then the tick on which a match stops. In a test lobby,
//! `players[0]` is the host.

use super::harness::{SHORT_MATCH_TICKS, TestLobby, settings};
use crate::rollback::EndReason;

#[test]
fn a_spectator_who_joins_in_mid_match_gets_its_fighters_and_sees_all_of_it() {
    let mut lobby = TestLobby::with_players(&settings(2, 900));
    lobby.set_all_ready();
    lobby.run_until(|players| players[1].confirmed_ticks() > 400);
    lobby.join_as_spectator();

    lobby.run_until(|players| players.iter().all(|player| !player.played.is_empty()));

    assert!(lobby.replays_agree());
    let watched = &lobby.players[2].played[0];
    assert_eq!(watched.ended.reason, EndReason::Finished);
    assert_eq!(watched.setup().description(), "Own0 v Own1 on Islet");
}

#[test]
fn a_host_who_only_watches_is_fed_by_a_player() {
    let mut lobby = TestLobby::with_host_only(&settings(2, 100));
    lobby.players[0].session.selection.players.clear();
    lobby.seat_guests(2);
    lobby.join_as_spectator();
    assert_eq!(lobby.play_match(), [EndReason::Finished; 4]);
    assert!(lobby.replays_agree());
    assert_eq!(lobby.players[0].played[0].ended.confirmed.replay.ticks(), 100);
}

#[test]
fn a_spectator_who_freezes_or_leaves_holds_no_match_up() {
    let mut lobby = TestLobby::with_players(&settings(2, 300));
    lobby.join_as_spectator().is_frozen = true;
    lobby.join_as_spectator();
    lobby.set_all_ready();
    lobby.run_until(|players| players[3].session.spectated_match.is_some());
    lobby.players.pop();
    lobby.run_until(|players| players[..2].iter().all(|player| !player.played.is_empty()));
    assert_eq!(lobby.players[1].played[0].ended.reason, EndReason::Finished);

    // Once it wakes, it sees the next match.
    lobby.players[2].is_frozen = false;
    lobby.run_until(|players| players[2].session.lobby.matches_started == 1);
    lobby.players[0].session.apply_settings(&settings(2, SHORT_MATCH_TICKS));
    lobby.set_all_ready();
    lobby.run_until(|players| {
        let last_ticks =
            players[2].played.last().map(|played| played.ended.confirmed.replay.ticks());
        last_ticks == Some(SHORT_MATCH_TICKS)
    });
    assert!(lobby.replays_agree());
}

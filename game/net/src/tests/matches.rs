//! Tests of how matches are played, and of each way in which they end.
//!
//! `settings` takes the number of players, and then the tick on which a match stops. In a test
//! lobby, `players[0]` is the host.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use passframe_session::replay::Playback;
use passframe_session::{MatchOptions, StageEntry};

use super::harness::{
    Player, SHORT_MATCH_TICKS, TestLobby, compile_fighter, empty_cache_folder, open_settings, seat,
    settings,
};
use crate::lobby::LobbySettings;
use crate::lobby::message::{Message, ToMember};
use crate::rollback::EndReason;
use crate::transport::Seat;

#[test]
fn rematches_with_random_fighters_and_stages_agree_everywhere() {
    let stages =
        Vec::from_iter(passframe_stages::names().map(|name| StageEntry::bundled(name).unwrap()));
    let mut lobby = TestLobby::with_players(&settings(4, 60));
    lobby.players[0].session.pick_stages(&stages).unwrap();
    lobby.run_until(|players| players[0].session.lobby.roster.len() == 4);
    for (player, input_delay) in lobby.players.iter_mut().zip([0, 3, 6, 9]) {
        player.session.selection.players[0].fighter = None;
        player.session.input_delay = input_delay;
    }
    let mut descriptions = BTreeSet::new();
    for _ in 0..4 {
        assert_eq!(lobby.play_match(), [EndReason::Finished; 4]);
        assert!(lobby.replays_agree());
        descriptions.insert(lobby.players[0].played.last().unwrap().setup().description());
    }
    assert!(descriptions.len() > 1);
}

fn play_back_first_match(player: &Player) -> Playback {
    Playback::new(player.played[0].ended.confirmed.replay.clone())
}

fn sync_hash(playback: &Playback) -> u64 {
    let view = playback.view();
    view.simulation.sync_hash(view.world)
}

#[test]
fn a_desync_names_the_first_tick_that_differs_even_if_its_checksum_is_lost() {
    let mut lobby = TestLobby::with_players(&settings(3, 2000));
    // Unlike the host, the guests play with no input buffer. Half of their datagrams are lost.
    lobby.players[0].tamper_with_messages(|message| {
        if let Message::ToMember(ToMember::State(state)) = message
            && let Some(plan) = &mut state.running_match
        {
            plan.options.buffering = false;
        }
    });
    for guest in &lobby.players[1..] {
        let mut random = fastrand::Rng::with_seed(1);
        guest.tamper_with_inputs(move |bytes| if random.bool() { vec![bytes] } else { Vec::new() });
    }
    let end_reasons = lobby.play_match();

    let mut host = play_back_first_match(&lobby.players[0]);
    let mut guest = play_back_first_match(&lobby.players[1]);
    while sync_hash(&host) == sync_hash(&guest) {
        assert!(host.step() && guest.step());
    }
    assert_eq!(end_reasons, [EndReason::Desync(host.view().world.tick()); 3]);
}

#[test]
fn junk_among_the_inputs_changes_nothing() {
    let mut lobby = TestLobby::with_players(&settings(2, 300));
    let mut random = fastrand::Rng::with_seed(1);
    lobby.players[1].tamper_with_inputs(move |genuine| {
        let noise = std::iter::repeat_with(|| random.u8(..)).take(genuine.len()).collect();
        let truncated = genuine[..genuine.len() - 1].into();
        vec![noise, truncated, Vec::new(), genuine]
    });
    assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);
    assert!(lobby.replays_agree());
    assert!(lobby.players[0].played[0].ended.rollbacks > 0);
}

/// Forges datagrams with the header of a genuine one. Without screening, they make GGRS panic or
/// allocate gigabytes.
fn forge_datagrams(genuine: &[u8], random: &mut fastrand::Rng) -> Vec<Vec<u8>> {
    // These are the indices of the variants of a GGRS message's body.
    const INPUT: u8 = 2;
    const QUALITY_REPLY: u8 = 5;
    const CHECKSUM_REPORT: u8 = 6;

    // The header is the match's number and GGRS's magic number.
    let (header, _) = postcard::take_from_bytes::<(u32, u16)>(genuine).unwrap();
    let mut random_frame = || random.choice([0, 1, 60, 127, 200, -2, i32::MAX, i32::MIN]).unwrap();

    // These are run-length encoded inputs, in the format that `rollback::screening` describes.
    let huge_run = vec![0xfd, 0xff, 0xff, 0xff, 0xff, 0x7f];
    let truncated_header = vec![0x80];
    let truncated_run = vec![40, 1];
    let too_many_inputs = [12, 4, 0, 0, 0, 0, 0].repeat(140);

    let mut datagrams = Vec::new();
    for runs in [huge_run, truncated_header, truncated_run, too_many_inputs] {
        let is_disconnected = random_frame() == 0;
        let connections = vec![(is_disconnected, random_frame()); 2];
        let requests_disconnect = false;
        let start_frame = random_frame();
        let ack_frame = -1;
        let body = (INPUT, connections, requests_disconnect, start_frame, ack_frame, runs);
        datagrams.push(postcard::to_allocvec(&(header, body)).unwrap());
    }
    datagrams.push(postcard::to_allocvec(&(header, QUALITY_REPLY, 0_u128)).unwrap());
    datagrams.push(postcard::to_allocvec(&(header, CHECKSUM_REPORT, 0_u128, i32::MIN)).unwrap());
    datagrams
}

#[test]
fn forged_inputs_never_stop_the_game() {
    let mut lobby = TestLobby::with_players(&settings(2, 100));
    let mut random = fastrand::Rng::with_seed(2);
    lobby.players[1].tamper_with_inputs(move |genuine| {
        let mut datagrams = forge_datagrams(&genuine, &mut random);
        datagrams.push(genuine);
        datagrams
    });
    assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);
}

/// Starts an endless match of three players and lets `disrupt` act on them. Returns once the match
/// has ended for the first two who remain.
fn disrupt_match(disrupt: impl FnOnce(&mut Vec<Player>)) -> TestLobby {
    let rules = MatchOptions { stocks: 99, ..MatchOptions::default() };
    let mut lobby = TestLobby::with_players(&LobbySettings { rules, ..settings(3, u32::MAX) });
    lobby.set_all_ready();
    lobby.run_until(|players| players.iter().all(|player| player.confirmed_ticks() > 20));
    disrupt(&mut lobby.players);
    lobby.run_until(|players| players.iter().take(2).all(|player| !player.played.is_empty()));
    lobby
}

#[test]
fn the_remaining_players_go_back_to_the_lobby_and_can_play_on() {
    let third_seat = seat(2);
    let after_quit = disrupt_match(|players| drop(players.pop()));
    let after_forfeit = disrupt_match(|players| {
        players[2].session.current_match.as_mut().unwrap().end(EndReason::Left(third_seat));
    });
    let after_freeze = disrupt_match(|players| players[2].is_frozen = true);
    let cases = [
        (after_quit, EndReason::Left(third_seat)),
        (after_forfeit, EndReason::Left(third_seat)),
        (after_freeze, EndReason::Stalled(Some(third_seat))),
    ];
    for (mut lobby, end_reason) in cases {
        assert_eq!(lobby.players[0].played[0].ended.reason, end_reason);
        assert_eq!(lobby.players[1].played[0].ended.reason, end_reason);
        lobby.players.truncate(2);
        lobby.players[0].session.apply_settings(&settings(2, SHORT_MATCH_TICKS));
        assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);
    }
}

#[test]
fn a_match_goes_on_after_a_player_is_silent_for_six_seconds() {
    let mut lobby = TestLobby::with_players(&settings(2, 200));
    lobby.set_all_ready();
    lobby.run_until(|players| players[1].confirmed_ticks() > 20);
    let start = Instant::now();
    let is_silent = move || start.elapsed() < Duration::from_secs(6);
    lobby.players[1]
        .tamper_with_inputs(move |bytes| if is_silent() { Vec::new() } else { vec![bytes] });

    lobby.run_until(|players| players.iter().all(|player| !player.played.is_empty()));

    assert_eq!(lobby.players[0].played[0].ended.reason, EndReason::Finished);
    assert!(lobby.replays_agree());
}

#[test]
fn a_host_who_quits_ends_the_match_and_the_lobby() {
    let lobby = disrupt_match(|players| drop(players.remove(0)));
    for guest in lobby.players {
        assert_eq!(guest.played[0].ended.reason, EndReason::Left(Seat::HOST));
        assert_eq!(guest.error.unwrap(), "the host has closed the lobby");
    }
}

#[test]
fn a_guest_who_joins_during_a_match_plays_in_the_next() {
    let mut lobby = TestLobby::with_players(&settings(2, 400));
    lobby.players[0].session.apply_settings(&open_settings(400));
    lobby.set_all_ready();
    lobby.run_until(|players| players[1].confirmed_ticks() > 0);
    lobby.join(empty_cache_folder()).select(&compile_fighter("Late", ""));
    lobby.run_until(|players| players.iter().all(|player| !player.played.is_empty()));

    for player in &mut lobby.players {
        player.played.clear();
    }
    lobby.players[0].session.apply_settings(&open_settings(SHORT_MATCH_TICKS));
    assert_eq!(lobby.play_match(), [EndReason::Finished; 3]);
    assert_eq!(lobby.players[1].played[0].setup().fighter_title(2), "Late");
}

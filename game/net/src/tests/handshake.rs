//! Tests of which guests are admitted, and of which are disconnected later.
//!
//! In a test lobby, `players[0]` is the host.

use iroh::SecretKey;

use super::harness::{Player, SHORT_MATCH_TICKS, TestLobby, empty_cache_folder, settings};
use crate::lobby::message::{Message, ToMember};
use crate::rollback::EndReason;
use crate::transport::{Channel, Invite, Seat, Transport};

#[test]
fn each_refused_guest_is_told_why_and_the_lobby_goes_on() {
    let mut lobby = TestLobby::with_players(&settings(3, SHORT_MATCH_TICKS));
    let invite = lobby.invite();

    let wrong_secret = Invite { secret: [0; _], ..invite.clone() };
    assert_eq!(
        lobby.refusal(wrong_secret),
        "the invite's secret is wrong; ask the host to send it again"
    );

    let wrong_key = Invite { host_key: SecretKey::generate().public(), ..invite.clone() };
    let reason = lobby.refusal(wrong_key);
    assert!(reason.contains("is not the one that this invite is for"), "{reason}");

    lobby.add(Player::guest(invite.clone(), "Passframe 9\x1b", empty_cache_folder()));
    assert_eq!(
        lobby.players.pop().unwrap().error.unwrap(),
        "the host has ours, and you have Passframe 9?; both need the same version"
    );

    assert_eq!(lobby.refusal(invite), "the lobby is full");

    assert_eq!(lobby.play_match(), [EndReason::Finished; 3]);
    assert!(lobby.players[0].session.notices.is_empty());
}

#[test]
fn a_lobby_has_sixteen_seats() {
    let mut lobby = TestLobby::with_host_only(&settings(2, SHORT_MATCH_TICKS));
    for _ in 1..16 {
        assert_eq!(lobby.join_as_spectator().error, None);
    }
    assert_eq!(lobby.join_as_spectator().error.as_deref(), Some("the lobby is full"));
}

#[test]
fn a_guest_who_sends_an_invalid_message_or_one_of_the_hosts_is_disconnected() {
    let malformed = vec![200; 9];
    let end_match =
        Message::from(ToMember::EndMatch { match_number: 1, reason: EndReason::Finished });
    let host_only = postcard::to_allocvec(&end_match).unwrap();
    // This is past the transport's limit of 128 KB for one message.
    let oversized = vec![0; 200_000];
    let cases = [(malformed, "no sense"), (host_only, "no sense"), (oversized, "too large")];
    for (bytes, reason) in cases {
        let mut lobby = TestLobby::with_players(&settings(2, SHORT_MATCH_TICKS));
        lobby.players[1].transport.send(Seat::HOST, Channel::Lobby, bytes);
        lobby.run_until(|players| {
            players[1].error.is_some() && !players[0].session.notices.is_empty()
        });
        assert!(lobby.players[1].error.as_ref().unwrap().contains(reason));
        assert!(lobby.players[0].session.notices[0].starts_with("P2 is out: a message"));
    }
}

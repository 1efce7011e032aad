//! Tests of what keeps friends in a lobby: names, chat, shared machines, the queue, the score and stages.
//!
//! In a test lobby, `players[0]` is the host.

use passframe_session::{MatchOptions, StageEntry};

use super::harness::{
    Player, SHORT_MATCH_TICKS, TestLobby, compile_fighter, empty_cache_folder, open_settings, seat,
    settings,
};
use crate::lobby::{LineupEntry, LobbySettings, PlayerSelection};
use crate::rollback::EndReason;

fn member_names(player: &Player) -> Vec<&str> {
    player.session.lobby.members.iter().map(|member| member.name.as_str()).collect()
}

#[test]
fn names_are_made_safe_short_and_different() {
    let mut lobby = TestLobby::with_players(&settings(4, SHORT_MATCH_TICKS));
    let wanted = ["Ada", " ada\n", "Zoë\x1b[2J\u{202e} the very long", ""];
    for (index, name) in wanted.into_iter().enumerate() {
        lobby.players[index].session.selection.name = name.into();
        lobby.settle();
    }
    assert_eq!(member_names(&lobby.players[3]), ["Ada", "ada 2", "Zoë?[2J? the ver", "P4"]);

    lobby.play_match();
    assert_eq!(lobby.players[3].played[0].setup().player_name(1), "P2, ada 2");
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_a_flood_is_stopped() {
    let mut lobby = TestLobby::with_players(&settings(3, SHORT_MATCH_TICKS));
    lobby.players[1].session.say("  <b>gg</b>\r\nP1: \x07%s $(x)");
    lobby.players[1].session.say(" \n");
    for _ in 0..6 {
        lobby.players[1].session.say(&"é".repeat(500));
    }
    lobby.run_until(|players| {
        players[1].session.notices.len() == 2
            && players.iter().all(|player| player.session.chat.len() == 5)
    });

    for player in &lobby.players {
        let chat = &player.session.chat;
        assert_eq!((&*chat[0].sender, &*chat[0].text), ("P2", "<b>gg</b> P1: ?%s $(x)"));
        assert_eq!(chat[4].text, "é".repeat(120));
    }
    assert!(lobby.players[1].session.notices[0].contains("too fast"));
}

#[test]
fn two_people_on_one_machine_and_a_cpu_play_in_teams() {
    let mut lobby = TestLobby::with_players(&settings(2, 300));
    lobby.players[0].session.apply_settings(&open_settings(300));
    let cpu = PlayerSelection { cpu_level: Some(9), ..PlayerSelection::default() };
    lobby.players[0].session.selection.players.push(cpu);
    lobby.players[1].session.selection.players.push(PlayerSelection::default());
    for (team, player) in (0..).zip(&mut lobby.players) {
        player.session.input_delay = team * 3;
        for selection in &mut player.session.selection.players {
            selection.team = Some(team);
        }
    }

    assert_eq!(lobby.play_match(), [EndReason::Finished; 2]);

    assert!(lobby.replays_agree());
    let played = &lobby.players[1].played[0];
    assert_eq!(played.setup().player_names, ["P1", "CPU 9", "P2", "P2 (2)"]);
    let teams: Vec<_> = played.setup().config().players.iter().map(|player| player.team).collect();
    assert_eq!(teams, [Some(0), Some(0), Some(1), Some(1)]);
    for port in 0..4 {
        assert!(played.has_pressed_anything(port), "port {port}");
    }
}

#[test]
fn a_host_can_play_its_own_cpu_while_it_waits() {
    let mut lobby = TestLobby::with_host_only(&open_settings(SHORT_MATCH_TICKS));
    lobby.players[0].select(&compile_fighter("Own", ""));
    let cpu = PlayerSelection { cpu_level: Some(1), ..PlayerSelection::default() };
    lobby.players[0].session.selection.players.push(cpu);
    assert_eq!(lobby.play_match(), [EndReason::Finished]);
}

#[test]
fn the_fifth_waits_and_then_takes_the_place_of_the_last_and_wins_are_counted() {
    let rules = MatchOptions { stocks: 1, ..MatchOptions::default() };
    let mut lobby = TestLobby::with_host_only(&LobbySettings { rules, ..open_settings(u32::MAX) });
    for _ in 1..5 {
        lobby.join(empty_cache_folder());
    }
    // Each fighter floats out of reach, and leaves the stage on a tick of its own.
    for (player, last_tick) in lobby.players.iter_mut().zip([210, 200, 230, 220, 240]) {
        let members = format!(
            "start = Float; intangible = true; gravity = 0; action Float {{}}\n\
             var age = 0\non tick {{ age += 1; if age == {last_tick} {{ position.y = -9000 }} }}"
        );
        player.select(&compile_fighter("Own", &members));
    }
    let lineup = |lobby: &TestLobby| -> Vec<_> {
        lobby.players[4].session.lobby.lineup().into_iter().map(LineupEntry::name).collect()
    };
    lobby.settle();
    assert_eq!(lineup(&lobby), ["P1", "P2", "P3", "P4"]);

    // The fifth watches that match.
    assert_eq!(lobby.play_match(), [EndReason::Finished; 5]);
    assert!(lobby.replays_agree());
    assert_eq!(member_names(&lobby.players[4]), ["P5", "P3", "P4", "P1", "P2"]);
    assert_eq!(lineup(&lobby), ["P1", "P3", "P4", "P5"]);

    lobby.play_match();
    let members = &lobby.players[1].session.lobby.members;
    let score: Vec<_> = members.iter().map(|member| (member.name.as_str(), member.wins)).collect();
    assert_eq!(score, [("P2", 0), ("P5", 1), ("P3", 1), ("P4", 0), ("P1", 0)]);
}

#[test]
fn a_guests_own_stage_is_played_unless_the_host_has_locked_the_choice() {
    let mut own_stage = StageEntry::bundled("islet").unwrap();
    own_stage.title = "Wider".into();
    own_stage.stage.blast_zone.max.x += 50.0;
    let stages = [own_stage];
    let locked = LobbySettings { is_stage_locked: true, ..settings(3, SHORT_MATCH_TICKS) };
    let mut lobby = TestLobby::with_players(&locked);

    lobby.players[1].session.pick_stages(&stages).unwrap();
    lobby.play_match();
    assert_eq!(lobby.players[2].played[0].setup().stage_title, "Islet");
    assert_eq!(lobby.players[1].session.notices, ["only the host chooses the stage in this lobby"]);

    lobby.players[0].session.apply_settings(&settings(3, SHORT_MATCH_TICKS));
    lobby.players[1].session.pick_stages(&stages).unwrap();
    lobby.play_match();
    let setup = lobby.players[2].played[1].setup();
    assert_eq!(setup.stage_title, "Wider");
    assert!(setup.config().stage == stages[0].stage);
}

#[test]
fn someone_who_is_removed_cannot_come_back_with_the_old_invite() {
    let mut lobby = TestLobby::with_players(&settings(3, SHORT_MATCH_TICKS));
    let old_invite = lobby.invite();
    lobby.players[0].session.remove_member(seat(2)).unwrap();
    lobby.run_until(|players| {
        players[2].error.is_some()
            && !players[1].session.notices.is_empty()
            && players[0].session.invite.as_ref() != Some(&old_invite)
    });
    let removed = lobby.players.pop().unwrap();
    assert_eq!(removed.error.unwrap(), "the host has removed you from the lobby");
    assert_eq!(lobby.players[1].session.notices, ["the host has removed P3"]);

    assert!(lobby.refusal(old_invite).contains("secret is wrong"));
    lobby.join(empty_cache_folder());
    assert_eq!(lobby.play_match(), [EndReason::Finished; 3]);
}

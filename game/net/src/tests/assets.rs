//! Tests of which fighters and stages are shared, cached and refused.
//!
//! A *package* is a compiled moveset, which is the form in which a fighter is sent. In a test
//! lobby, `players[0]` is the host.

use passframe_media::Image;
use passframe_platform::DISK;
use passframe_runtime::media::Media;
use passframe_runtime::{Package, Stage};
use passframe_session::fair::FairPlayRules;

use super::harness::{
    SHORT_MATCH_TICKS, TestLobby, compile_fighter, empty_cache_folder, seat, settings,
};
use crate::exchange::{
    AssetCache, AssetExchange, AssetKind, AssetRef, FighterRef, MAX_ASSET_BYTES,
};
use crate::lobby::message::Message;
use crate::lobby::{LobbyMember, LobbySettings, LobbyState, PlayerSelection};
use crate::rollback::EndReason;
use crate::transport::Seat;

#[test]
fn anyone_can_select_a_shared_fighter_and_it_is_downloaded_only_once() {
    let mut lobby = TestLobby::with_players(&settings(3, SHORT_MATCH_TICKS));
    lobby.run_until(|players| players[2].session.lobby.roster.len() == 3);
    let shared = lobby.players[1].session.selection.players[0].fighter.clone();
    for player in &mut lobby.players {
        player.session.selection.players[0].fighter = shared.clone();
    }
    assert_eq!(lobby.play_match(), [EndReason::Finished; 3]);
    let setup = lobby.players[2].played[0].setup();
    assert_eq!(setup.description(), "Own1 v Own1 v Own1 on Islet");
    let costumes: Vec<_> = setup.config().players.iter().map(|player| player.costume).collect();
    assert_eq!(costumes, [0, 1, 2]);

    // The last guest leaves, and joins again with the same cache.
    let cache_folder = lobby.players.pop().unwrap().cache_folder;
    let bytes_sent_before = lobby.players[0].transport.file_bytes_sent.get();
    lobby.run_until(|players| players[0].session.lobby.members.len() == 2);
    lobby.join(cache_folder).select(&compile_fighter("Own2", "weight = 92"));
    lobby.run_until(|players| {
        let session = &players[2].session;
        session.lobby.roster.len() == 3
            && session.selection.assets_version == session.lobby.assets_version
    });
    assert_eq!(lobby.players[0].transport.file_bytes_sent.get(), bytes_sent_before);
}

/// Has a guest announce one package and upload these bytes for it. Returns the host's reason for
/// disconnecting the guest.
fn refusal(announced: AssetRef, uploaded: &[u8]) -> String {
    let mut lobby = TestLobby::with_players(&settings(2, SHORT_MATCH_TICKS));
    let fighter = FighterRef { package: announced, title: "Own".into() };
    lobby.players[1].session.selection.players[0].fighter = Some(fighter);
    lobby.set_all_ready();
    lobby.run_until(|players| {
        let mut members = players[0].session.lobby.members.iter();
        members.any(|member| member.upload_percent.is_some()) || players[1].error.is_some()
    });

    let transport = &*lobby.players[1].transport;
    // Any size of chunk would do that is within the limit on a message.
    for chunk in uploaded.chunks(30_000) {
        Message::AssetChunk(announced, chunk.into()).send(transport, Seat::HOST);
    }
    Message::AssetChunk(announced, Vec::new()).send(transport, Seat::HOST);
    lobby.run_until(|players| players[1].error.is_some());

    let [host, guest] = &lobby.players[..] else { unreachable!() };
    let reason = guest.error.clone().unwrap();
    assert_eq!(host.session.notices, [format!("P2 is out: {reason}")]);
    assert!(host.error.is_none());
    assert!(host.session.lobby.roster.iter().all(|entry| entry.fighter.package != announced));
    reason
}

/// Like [`refusal`], for a guest who announces the true size and digest of the bytes.
fn refusal_of_content(bytes: &[u8]) -> String {
    refusal(AssetRef::of(AssetKind::Package, bytes), bytes)
}

/// Encodes a package that has the code of another, and one media file.
fn package_with_file(package: &Package, name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut media = Media::default();
    media.files.insert(name.into(), bytes.into());
    Package::new(package.code().clone(), Vec::new(), Vec::new(), media).unwrap().to_bytes()
}

#[test]
fn a_bad_package_from_a_guest_is_refused_with_the_reason() {
    let package = compile_fighter("Own", "").package;
    let valid = package.to_bytes();
    let asset = AssetRef::of(AssetKind::Package, &valid);
    let mut altered = valid.clone();
    altered[40] ^= 1;
    // This image takes only a few kilobytes until it is decoded.
    let huge_png = Image { size: [8192, 4200].into(), pixels: vec![[0; 4]; 8192 * 4200] }.to_png();
    let refusals = [
        refusal(asset, &valid[..valid.len() / 2]),
        refusal(asset, &altered),
        refusal(asset, &valid.repeat(2)),
        refusal(AssetRef { size: MAX_ASSET_BYTES + 1, ..asset }, &[]),
        refusal(AssetRef { size: usize::MAX, ..asset }, &[]),
        refusal_of_content(&altered),
        refusal_of_content(b"MZ"),
        refusal_of_content(&package_with_file(&package, "../../vast.lut.png", &huge_png)),
        refusal_of_content(&package_with_file(&package, "noise.wav", b"RIFF")),
        refusal_of_content(&compile_fighter("Other", "").package.to_bytes()),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_player_may_send_four_of_the_largest_assets_and_no_more() {
    let cache_folder = empty_cache_folder();
    let mut exchange = AssetExchange::new(AssetCache::new(DISK, cache_folder.path().into()));
    let guest_seat = seat(1);
    // The guest sends no bytes, so each download is refused, at the latest for being cut short.
    let mut refusal_of_size = |size| {
        let asset = AssetRef { size, ..AssetRef::of(AssetKind::Package, b"") };
        exchange.download(guest_seat, asset, || {});
        exchange.receive_chunk(guest_seat, asset, &[]);
        loop {
            if let Err(reason) = exchange.poll_download(guest_seat, "P2") {
                return reason;
            }
        }
    };
    for _ in 0..4 {
        assert!(!refusal_of_size(MAX_ASSET_BYTES).contains(" MB"));
    }
    assert!(refusal_of_size(1).contains("more than 256 MB from one player"));
}

#[test]
fn a_roster_of_64_drops_the_oldest_fighter_that_nobody_has_selected() {
    let fighter = |number: u8| FighterRef {
        package: AssetRef::of(AssetKind::Package, &[number]),
        title: "A".into(),
    };
    let numbers_in_roster = |state: &LobbyState| -> Vec<u8> {
        (0..65).filter(|&number| state.roster_entry(&fighter(number)).is_some()).collect()
    };
    let mut member = LobbyMember::new(Seat::HOST);
    member
        .selection
        .players
        .push(PlayerSelection { fighter: Some(fighter(0)), ..Default::default() });
    let mut state = LobbyState::default();
    state.members.push(member);

    for number in 0..64 {
        state.add_to_roster(&fighter(number));
    }
    let mut expected = Vec::from_iter(0..64);
    assert_eq!(numbers_in_roster(&state), expected);

    state.add_to_roster(&fighter(64));
    expected.retain(|&number| number != 1);
    expected.push(64);
    assert_eq!(numbers_in_roster(&state), expected);
}

#[test]
fn a_guest_refuses_an_asset_that_the_host_has_altered_and_caches_none_of_it() {
    let mut lobby = TestLobby::with_host_only(&settings(2, SHORT_MATCH_TICKS));
    lobby.players[0].tamper_with_messages(|message| {
        if let Message::AssetChunk(_, chunk) = message {
            chunk.reverse();
        }
    });
    lobby.join(empty_cache_folder());
    lobby.run_until(|players| players[1].error.is_some());

    let guest = &lobby.players[1];
    let error = guest.error.as_ref().unwrap();
    assert!(error.starts_with("a stage from the host was refused: it was altered"));
    assert_eq!(guest.cache_folder.path().read_dir().unwrap().count(), 0);
}

/// Returns the reason why a peer would refuse a stage.
fn stage_refusal(stage: &Stage) -> Option<String> {
    let bytes = serde_json::to_vec(stage).unwrap();
    AssetRef::of(AssetKind::Stage, &bytes).decode(&bytes).err()
}

#[test]
fn a_stage_that_no_map_could_make_is_refused_and_the_bundled_ones_pass() {
    for name in passframe_stages::names() {
        let mut stage = passframe_stages::bundled(name).unwrap();
        assert_eq!(stage_refusal(&stage), None);
        stage.blast_zone.max.y = 1e30;
        assert_eq!(stage_refusal(&stage).unwrap(), "a part of the stage is too far out");
    }
    let level = passframe_stages::bundled("windmill_way").unwrap();
    assert_eq!(stage_refusal(&level).unwrap(), "it is a level");
}

#[test]
fn fair_play_keeps_a_fighter_out_until_the_host_turns_it_off() {
    let fair_play = Some(("Standard".into(), FairPlayRules::standard()));
    let mut lobby =
        TestLobby::with_players(&LobbySettings { fair_play, ..settings(2, SHORT_MATCH_TICKS) });
    let anvil = lobby.players[1].select(&compile_fighter("Anvil", "weight = 900"));
    lobby.set_all_ready();
    lobby.run_until(|players| players[1].session.lobby.objection(&anvil).is_some());
    let state = &lobby.players[1].session.lobby;
    assert_eq!(state.objection(&anvil), Some("Anvil has weight 900, and the most is 160"));
    assert_eq!(state.start_blocker().unwrap(), "P2's fighter breaks the rules of fair play");

    // A random selection can draw only the host's fighter, which has passed.
    lobby.players[1].session.selection.players[0].fighter = None;
    lobby.play_match();
    let setup = lobby.players[1].played[0].setup();
    assert_eq!(setup.fighter_title(1), "Own0");
    assert_eq!(setup.config().rules.fair_play, Some(FairPlayRules::standard().clamps()));

    let without_fair_play = settings(2, SHORT_MATCH_TICKS);
    lobby.players[0].session.apply_settings(&without_fair_play);
    lobby.players[1].session.selection.players[0].fighter = Some(anvil);
    lobby.play_match();
    assert_eq!(lobby.players[0].played[1].setup().fighter_title(1), "Anvil");
}

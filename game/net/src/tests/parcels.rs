//! What is sent, kept and refused.

use passframe_runtime::Package;
use passframe_session::fair::FairPlayRules;

use super::*;
use crate::exchange::Exchange;
use crate::parcel::{MOST_BYTES, Parcel, Sort};
use crate::steward::Steward;

#[test]
fn anyone_can_pick_what_another_brought_and_it_is_fetched_only_once() {
    let mut party = Party::of(&terms(3, 30));
    party.until(|all| all[2].session.lobby.roster.len() == 3);
    let brought = party.players[1].session.selection.fighter.clone();
    party.players.iter_mut().for_each(|player| player.session.selection.fighter = brought.clone());
    assert_eq!(party.play(), [EndReason::Finished; 3]);
    let lineup = &party.players[2].played[0].0.confirmed.replay.setup;
    assert_eq!(lineup.description(), "Own1 v Own1 v Own1 on Islet");
    assert_eq!(Vec::from_iter(lineup.config().players.iter().map(|it| it.costume)), [0, 1, 2]);

    let (cache, sent) = (party.players.pop().unwrap().cache, party.players[0].link.sent.get());
    party.until(|all| all[0].session.lobby.seated_members().count() == 2);
    party.join(cache).pick(&fighter("Own2", "weight = 92"));
    party.until(|all| {
        all[2].session.lobby.roster.len() == 3
            && all[2].session.selection.edition == all[2].session.lobby.edition
    });
    assert_eq!(party.players[0].link.sent.get(), sent);
}

/// What the host says of a guest who announces one parcel, and sends these bytes for it.
fn refusal(announced: Parcel, sent: Vec<u8>) -> String {
    let mut party = Party::of(&terms(2, 30));
    party.players[1].session.selection.fighter =
        Some(FighterRef { parcel: announced, title: "Own".into() });
    party.ready();
    party.until(|all| {
        all[0].session.lobby.seated_members().any(|it| it.1.upload_percent.is_some())
            || all[1].failure.is_some()
    });
    for piece in sent.chunks(30_000).chain([&[][..]]) {
        Message::Piece(announced, piece.into()).send(&*party.players[1].link, Seat::HOST);
    }
    party.until(|all| all[1].failure.is_some());
    let [host, guest] = &party.players[..] else { unreachable!() };
    assert_eq!(host.session.notices, [format!("P2 is out: {}", guest.failure.as_ref().unwrap())]);
    assert!(
        host.failure.is_none()
            && host.session.lobby.roster.iter().all(|it| it.fighter.parcel != announced)
    );
    guest.failure.clone().unwrap()
}

#[test]
fn a_bad_package_from_a_guest_is_refused_with_the_reason() {
    let package = fighter("Own", "").package;
    let (good, honestly) =
        (package.to_bytes(), |bytes: Vec<u8>| refusal(Parcel::of(Sort::Package, &bytes), bytes));
    let parcel = Parcel::of(Sort::Package, &good);
    let mut altered = good.clone();
    altered[40] ^= 1;
    let with_file = |name: &str, bytes: &[u8]| {
        let mut media = passframe_runtime::media::Media::default();
        media.files.insert(name.into(), bytes.into());
        Package::new(package.code().clone(), Vec::new(), Vec::new(), media).unwrap().to_bytes()
    };
    // It is a few kilobytes until it is unpacked.
    let vast =
        passframe_media::Image { size: [8192, 4200].into(), pixels: vec![[0; 4]; 8192 * 4200] }
            .to_png();
    let refusals = [
        refusal(parcel, good[..good.len() / 2].into()),
        refusal(parcel, altered.clone()),
        refusal(parcel, [&good[..], &good].concat()),
        refusal(Parcel { bytes: MOST_BYTES + 1, ..parcel }, Vec::new()),
        refusal(Parcel { bytes: usize::MAX, ..parcel }, Vec::new()),
        honestly(altered),
        honestly(b"MZ".into()),
        honestly(with_file("../../vast.lut.png", &vast)),
        honestly(with_file("noise.wav", b"RIFF")),
        honestly(fighter("Other", "").package.to_bytes()),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_player_may_send_sixteen_of_the_largest_parcels_and_no_more() {
    let Party { players, .. } = Party::host(&terms(2, 30));
    let mut exchange =
        Exchange::new(AssetCache::new(passframe_platform::DISK, players[0].cache.path().into()));
    let mut refusal = |bytes| {
        let (from, parcel) = (Seat::ALL[1], Parcel { bytes, ..Parcel::of(Sort::Package, b"") });
        exchange.fetch(&*players[0].link, from, parcel);
        exchange.receive(from, parcel, &[]);
        std::iter::repeat_with(|| exchange.settle(from)).find_map(Result::err).unwrap()
    };
    assert!([MOST_BYTES; 16].map(&mut refusal).iter().all(|why| !why.contains(" MB")));
    assert!(refusal(1).contains("more than 256 MB from one player"));
}

#[test]
fn past_32_offers_the_oldest_that_nobody_has_picked_goes() {
    let pick =
        |number: u8| FighterRef { parcel: Parcel::of(Sort::Package, &[number]), title: "A".into() };
    let mut steward = Steward::new();
    steward.room.members[0].as_mut().unwrap().selection.fighter = Some(pick(0));
    let mut offered_after = |numbers: std::ops::Range<u8>| {
        numbers.for_each(|number| steward.offer(&pick(number)));
        Vec::from_iter((0..33).filter(|&number| steward.room.roster_entry(&pick(number)).is_some()))
    };
    assert_eq!(offered_after(0..32), Vec::from_iter(0..32));
    assert_eq!(offered_after(32..33), Vec::from_iter([0].into_iter().chain(2..33)));
}

#[test]
fn a_guest_refuses_what_a_host_has_altered_and_keeps_none_of_it() {
    let mut party = Party::host(&terms(2, 30));
    party.players[0].lie(|message| {
        if let Message::Piece(_, piece) = message {
            piece.reverse();
        }
    });
    party.join(TempDir::new().unwrap().into());
    party.until(|all| all[1].failure.is_some());
    assert!(
        party.players[1]
            .failure
            .as_ref()
            .unwrap()
            .starts_with("a stage from P1 was refused: it was altered")
    );
    assert_eq!(party.players[1].cache.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_stage_that_no_map_could_make_is_refused_and_the_bundled_ones_pass() {
    let open = |stage: &passframe_runtime::Stage| {
        let bytes = serde_json::to_vec(stage).unwrap();
        Parcel::of(Sort::Stage, &bytes).open(&bytes).err()
    };
    for name in passframe_stages::names() {
        let mut stage = passframe_stages::bundled(name).unwrap();
        assert_eq!(open(&stage), None);
        stage.blast_zone.max.y = 1e30;
        assert_eq!(open(&stage).unwrap(), "a part of the stage is too far out");
    }
    assert_eq!(open(&passframe_stages::bundled("windmill_way").unwrap()).unwrap(), "it is a level");
}

#[test]
fn fair_play_keeps_a_fighter_out_until_the_host_turns_it_off() {
    let mut terms = LobbySettings {
        fair_play: Some(("Standard".into(), FairPlayRules::standard())),
        ..terms(2, 30)
    };
    let mut party = Party::of(&terms);
    let pick = party.players[1]
        .pick(&fighter("Anvil", "weight = 900"))
        .session
        .selection
        .fighter
        .clone()
        .unwrap();
    party.ready();
    party.until(|all| all[1].session.lobby.objection(&pick).is_some());
    let room = &party.players[1].session.lobby;
    assert_eq!(room.objection(&pick), Some("Anvil has weight 900, and the most is 160"));
    assert_eq!(room.start_blocker().unwrap(), "P2's fighter breaks the rules of fair play");

    party.players[1].session.selection.fighter = None;
    party.play();
    let lineup = &party.players[1].played[0].0.confirmed.replay.setup;
    assert_eq!(
        (lineup.fighter_title(1), lineup.config().rules.fair_play),
        ("Own0", Some(FairPlayRules::standard().clamps()))
    );

    terms.fair_play = None;
    party.players[0].session.apply_settings(&terms).unwrap();
    party.players[1].session.selection.fighter = Some(pick);
    party.play();
    assert_eq!(party.players[0].played[1].0.confirmed.replay.setup.fighter_title(1), "Anvil");
}

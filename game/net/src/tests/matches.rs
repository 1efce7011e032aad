//! How matches go, and how they end.

use std::collections::BTreeSet;

use passframe_session::replay::Playback;

use super::*;

#[test]
fn rematches_with_random_fighters_and_stages_agree_everywhere() {
    let stages = passframe_stages::names().map(|name| StageEntry::bundled(name).unwrap()).collect();
    let mut party = Party::of(&LobbySettings { stages, ..terms(4, 60) });
    party.until(|all| all[0].session.lobby.roster.len() == 4);
    party.players.iter_mut().zip(0..).for_each(|(player, delay)| {
        (player.session.selection.fighter, player.session.input_delay) = (None, 3 * delay);
    });
    let mut billings = BTreeSet::new();
    for _ in 0..4 {
        assert_eq!(party.play(), [EndReason::Finished; 4]);
        assert!(party.replays_agree());
        billings
            .insert(party.players[0].played.last().unwrap().0.confirmed.replay.setup.description());
    }
    assert!(billings.len() > 1);
}

#[test]
fn a_desync_names_the_first_tick_that_differs_even_if_its_checksum_is_lost() {
    let mut party = Party::of(&terms(3, 2000));
    // The guests play with no buffer, and half of their datagrams are lost.
    party.players[0].lie(|message| {
        if let Message::Begin(plan) = message {
            plan.rules.buffering = false;
        }
    });
    for guest in &party.players[1..] {
        let mut random = fastrand::Rng::with_seed(1);
        let lose = move |lane, bytes| {
            Vec::from_iter((lane != Lane::Inputs || random.bool()).then_some(bytes))
        };
        *guest.link.lie.borrow_mut() = Some(Box::new(lose));
    }
    let endings = party.play();
    let [mut host, mut guest] =
        [0, 1].map(|seat| Playback::new(party.players[seat].played[0].0.confirmed.replay.clone()));
    let hash = |playback: &Playback| playback.view().simulation.sync_hash(playback.view().world);
    while hash(&host) == hash(&guest) {
        assert!(host.step() && guest.step());
    }
    assert_eq!(endings, [EndReason::Desync(host.view().world.tick()); 3]);
}

#[test]
fn junk_among_the_inputs_changes_nothing() {
    let mut party = Party::of(&terms(2, 300));
    let mut random = fastrand::Rng::with_seed(1);
    *party.players[1].link.lie.borrow_mut() = Some(Box::new(move |lane, bytes| {
        let noise = std::iter::repeat_with(|| random.u8(..)).take(bytes.len()).collect();
        let cut = bytes[..bytes.len() - 1].into();
        if lane == Lane::Inputs { vec![noise, cut, Vec::new(), bytes] } else { vec![bytes] }
    }));
    assert_eq!(party.play(), [EndReason::Finished; 2]);
    assert!(party.replays_agree() && party.players[0].played[0].0.rollbacks() > 0);
}

/// With nothing between them and GGRS, these make it panic or ask for gigabytes.
#[test]
fn forged_inputs_never_stop_the_game() {
    let mut party = Party::of(&terms(2, 100));
    let mut random = fastrand::Rng::with_seed(2);
    *party.players[1].link.lie.borrow_mut() = Some(Box::new(move |lane, bytes| {
        if lane != Lane::Inputs {
            return vec![bytes];
        }
        let (head, _) = postcard::take_from_bytes::<(u32, u16)>(&bytes).unwrap();
        let mut wild = || *random.choice(&[0, 1, 60, 127, 200, -2, i32::MAX, i32::MIN]).unwrap();
        let runs = [
            &[0xfd, 0xff, 0xff, 0xff, 0xff, 0x7f][..],
            &[0x80],
            &[40, 1],
            &[12, 4, 0, 0, 0, 0, 0].repeat(140),
        ];
        let mut forged = Vec::from(runs.map(|runs| {
            let inputs = (head, 2_u8, vec![(wild() == 0, wild()); 2], false, wild(), -1, runs);
            postcard::to_allocvec(&inputs).unwrap()
        }));
        forged.push(postcard::to_allocvec(&(head, 5_u8, 0_u128)).unwrap());
        forged.push(postcard::to_allocvec(&(head, 6_u8, 0_u128, i32::MIN)).unwrap());
        forged.push(bytes);
        forged
    }));
    assert_eq!(party.play(), [EndReason::Finished; 2]);
}

/// Three begin a match, and then something happens to the last.
fn after(mishap: impl FnOnce(&mut Vec<Player>)) -> Party {
    let mut party = Party::of(&LobbySettings {
        rules: MatchOptions { stocks: 99, ..<_>::default() },
        ..terms(3, u32::MAX)
    });
    party.ready();
    party.until(|all| all.iter().all(|player| player.sure_tick() > 20));
    mishap(&mut party.players);
    party.until(|all| all.iter().take(2).all(|player| !player.played.is_empty()));
    party
}

#[test]
fn those_who_are_left_go_back_to_the_lobby_and_can_play_on() {
    let third = Seat::ALL[2];
    let quits = |all: &mut Vec<Player>| drop(all.pop());
    let gives_up = |all: &mut Vec<Player>| {
        all[2].session.current_match.as_mut().unwrap().end(EndReason::Left(third))
    };
    let stalls = |all: &mut Vec<Player>| all[2].is_frozen = true;
    let parties = [after(quits), after(gives_up), after(stalls)];
    for (mut party, ending) in parties.into_iter().zip([
        EndReason::Left(third),
        EndReason::Left(third),
        EndReason::Stalled(Some(third)),
    ]) {
        assert_eq!([0, 1].map(|seat| party.players[seat].played[0].1), [ending; 2]);
        party.players.truncate(2);
        party.players[0].session.apply_settings(&terms(2, 30)).unwrap();
        assert_eq!(party.play(), [EndReason::Finished; 2]);
    }
}

#[test]
fn a_host_who_quits_ends_the_match_and_the_lobby() {
    for guest in after(|all| drop(all.remove(0))).players {
        assert_eq!(guest.played[0].1, EndReason::Left(Seat::HOST));
        assert_eq!(guest.failure.unwrap(), "the host has closed the lobby");
    }
}

#[test]
fn one_who_joins_during_a_match_plays_in_the_next() {
    let mut party = Party::of(&terms(2, 400));
    party.ready();
    party.until(|all| all[1].sure_tick() > 0);
    party.join(TempDir::new().unwrap().into()).pick(&fighter("Late", ""));
    party.until(|all| all[..2].iter().all(|player| !player.played.is_empty()));
    party.players.iter_mut().for_each(|player| player.played.clear());
    party.players[0].session.apply_settings(&terms(2, 30)).unwrap();
    assert_eq!(party.play(), [EndReason::Finished; 3]);
    assert_eq!(party.players[1].played[0].0.confirmed.replay.setup.fighter_title(2), "Late");
}

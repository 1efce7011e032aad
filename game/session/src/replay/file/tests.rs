use passframe_render::{Art, Canvas, MatchRenderer};
use passframe_runtime::Button;
use passframe_tests::fuzz;
use serde_json::json;

use super::*;
use crate::replay::Playback;
use crate::{Fighter, MatchSession, PlayerSetup, StageEntry};

fn recorded() -> Replay {
    let fighters = [Fighter::bundled("mallet").unwrap()];
    let fighters = [fighters[0].clone(), fighters[0].clone()];
    let arena = StageEntry::bundled("quarry").unwrap();
    let mut bout = MatchSession::new(
        MatchSetup::new(&PlayerSetup::free_for_all(&fighters, |_| None), &arena, <_>::default(), 1)
            .unwrap(),
    );
    (0..700).for_each(|tick| {
        bout.step(|port| Input::holding([Button::ALL[(tick / 9 * (port + 3)) % Button::ALL.len()]]))
    });
    bout.replay
}

#[test]
fn seeking_anywhere_in_any_order_gives_the_match_as_it_was() {
    let replay = Replay::from_bytes(&recorded().to_bytes()).unwrap();
    let mut playback = Playback::new(replay.clone());
    for tick in [650, 1, 299, 300, 301, 9999, 44] {
        playback.seek(tick);
        let now = playback.view();
        assert!(
            now.world.tick() == tick.min(700)
                && replay.agrees(now.world.tick(), now.simulation.hash(now.world))
        );
    }
    assert_eq!(playback.desync_tick, None);
}

#[test]
fn a_changed_input_is_caught_on_its_tick() {
    let mut replay = recorded();
    replay.inputs[2..40].fill(Input::holding([Button::Jump, Button::Right]));
    let mut playback = Playback::new(replay);
    playback.seek(u32::MAX);
    assert!((2..5).contains(&playback.desync_tick.unwrap()));
}

#[test]
fn a_file_that_is_cut_short_or_altered_is_refused() {
    let (bytes, mut random) = (recorded().to_bytes(), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        let (mut altered, place) = (bytes.clone(), random.usize(..bytes.len()));
        altered[place] ^= 1 << random.u8(..8);
        assert!(
            Replay::from_bytes(&altered).is_err() && Replay::from_bytes(&bytes[..place]).is_err()
        );
    }
    let later = [&MAGIC[..], &(VERSION + 1).to_le_bytes()].concat();
    assert!(Replay::from_bytes(&later).err().unwrap().ends_with("update Passframe"));
}

fn unpacked(replay: &Replay) -> Body {
    let bytes = replay.to_bytes();
    postcard::from_bytes(
        &decompress_to_vec_zlib_with_limit(&bytes[MAGIC.len() + 2..], BYTES).unwrap(),
    )
    .unwrap()
}

/// Whoever made the file can give it a good checksum too.
fn packed(body: &[u8]) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &compress_to_vec_zlib(body, 0)].concat()
}

#[test]
fn a_replay_from_a_later_revision_asks_for_an_update() {
    let mut body = unpacked(&recorded());
    let mut setup: serde_json::Value = serde_json::from_str(&body.setup).unwrap();
    assert_eq!(setup["config"]["revision"], json!(Revision::LATEST));
    setup["config"]["revision"] = json!(u16::MAX);
    body.setup = setup.to_string();
    let opened = Replay::from_bytes(&packed(&postcard::to_allocvec(&body).unwrap()));
    assert!(opened.err().unwrap().ends_with("update Passframe"));
}

/// Each of these replays depends on one corrected rule, so it guards the branch that keeps that rule.
#[test]
fn a_released_replay_keeps_its_revision_when_saved_again_and_needs_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released/version-1");
    let strays = |body: &Body| {
        let replay = Replay::from_bytes(&packed(&postcard::to_allocvec(body).unwrap())).unwrap();
        let mut playback = Playback::new(replay);
        playback.seek(u32::MAX);
        playback.desync_tick.is_some()
    };
    for name in ["crusher", "same_spot", "spawned_fighter", "walls"] {
        let mut body = unpacked(
            &Replay::open(passframe_platform::DISK, &folder.join(format!("{name}.pfreplay")))
                .unwrap(),
        );
        assert!(!strays(&body), "{name}");

        let mut setup: serde_json::Value = serde_json::from_str(&body.setup).unwrap();
        setup["config"]["revision"] = json!(Revision::LATEST);
        body.setup = setup.to_string();
        assert!(strays(&body), "{name}");
    }
}

#[test]
fn the_longest_match_opens_and_one_tick_more_is_refused() {
    let mut body = unpacked(&recorded());
    let opens = [MOST_TICKS, MOST_TICKS + 1].map(|ticks| {
        (body.checks, body.inputs) =
            (vec![0; ticks as usize], vec![Input::default(); 2 * ticks as usize]);
        Replay::from_bytes(&packed(&postcard::to_allocvec(&body).unwrap()))
            .map(|it| it.ticks())
            .ok()
    });
    assert_eq!(opens, [Some(MOST_TICKS), None]);
}

#[test]
fn a_replay_has_128_mb_unpacked() {
    let mut body = postcard::to_allocvec(&unpacked(&recorded())).unwrap();
    let [at, past] = [BYTES, BYTES + 1].map(|bytes| {
        // A reader passes over what follows the last field.
        body.extend(vec![0; bytes - body.len()]);
        let packed = compress_to_vec_zlib(&body, 1);
        Replay::from_bytes(&[&MAGIC[..], &VERSION.to_le_bytes(), &packed].concat()).err()
    });
    assert!(at.is_none() && past.unwrap().contains("128 MB"));
}

/// What opens is played and drawn, as the viewer would.
#[test]
fn fuzz_replays() {
    let plain = [Fighter::bundled("wick").unwrap()];
    let level = MatchSetup::new(
        &PlayerSetup::free_for_all(&plain, |_| None),
        &StageEntry::bundled("windmill_way").unwrap(),
        <_>::default(),
        1,
    );
    let mut level = MatchSession::new(level.unwrap());
    (0..40).for_each(|_| level.step(|_| Input::holding([Button::Right, Button::Special])));
    let (replays, mut canvas) = ([recorded(), level.replay], Canvas::default());
    let bodies = replays.each_ref().map(|replay| postcard::to_allocvec(&unpacked(replay)).unwrap());
    fuzz::run(40, |random| {
        let which = usize::from(random.u8(..6) == 0);
        let (mut body, mode): (Body, _) =
            (postcard::from_bytes(&bodies[which]).unwrap(), random.u8(..8));
        if mode < 4 {
            let mut setup: serde_json::Value = serde_json::from_str(&body.setup).unwrap();
            (0..random.u8(1..6)).for_each(|_| fuzz::mutate_json(random, &mut setup["config"]));
            body.setup = json!(setup).to_string();
        } else if mode < 7 {
            let place = random.usize(..2);
            let Some(package) = fuzz::mutate_package(random, &replays[which].setup.packages[place])
            else {
                return false;
            };
            body.packages[place] = package.to_bytes();
        }
        let mut bytes = postcard::to_allocvec(&body).unwrap();
        (mode == 7).then(|| fuzz::mutate_bytes(random, &mut bytes));
        let Ok(replay) = Replay::from_bytes(&packed(&bytes)) else { return false };
        let Ok(art) = Art::load(replay.setup.program()) else { return false };
        let mut playback = Playback::new(replay);
        let mut picture = MatchRenderer::new(playback.view(), art, <_>::default());
        while playback.view().world.tick() < 60 && playback.step() {
            picture.update(playback.view(), &playback.events);
        }
        canvas.begin([1280.0, 720.0].into());
        picture.draw(&mut canvas, playback.view());
        true
    });
}

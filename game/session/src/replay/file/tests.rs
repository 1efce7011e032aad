//! Tests of saving, opening and playing replays, with whole files and with damaged ones.

use std::path::Path;

use glam::vec2;
use passframe_platform::DISK;
use passframe_render::{Art, Canvas, MatchRenderer};
use passframe_runtime::{Button, Input, Revision, Rules};
use passframe_tests::fuzz;
use serde_json::{Value, json};

use super::{
    Body, MAGIC, MAX_COMPRESSED_BODY_BYTES, NO_COMPRESSION, VERSION, decompress, encode_file,
};
use crate::replay::{MAX_TICKS, Playback, Replay};
use crate::{Fighter, MatchSetup, PlayerSetup, StageEntry};

const VERSUS_TICKS: u32 = 700;
const SEED: u64 = 1;
/// zlib's lowest level that compresses.
const FASTEST_COMPRESSION: u8 = 1;

/// Records a match on a bundled stage. `input` is called with each tick, from 0, and each player's
/// index.
fn record(
    fighters: &[Fighter],
    stage_name: &str,
    ticks: u32,
    input: impl Fn(usize, usize) -> Input,
) -> Replay {
    let players = PlayerSetup::free_for_all(fighters, |_| None);
    let stage_entry = StageEntry::bundled(stage_name).unwrap();
    let setup = MatchSetup::new(&players, &stage_entry, Rules::default(), SEED).unwrap();
    let mut simulation = setup.simulation();
    let mut world = simulation.new_world();
    let mut replay = Replay::new(setup, simulation.hash(&world));
    for tick in 0..ticks as usize {
        let inputs: Vec<_> = (0..fighters.len()).map(|port| input(tick, port)).collect();
        simulation.step(&mut world, &inputs);
        replay.record(&inputs, simulation.hash(&world));
    }
    replay
}

/// Records two Mallets, who each go through the buttons in an order of their own.
fn versus_replay() -> Replay {
    let mallet = Fighter::bundled("mallet").unwrap();
    record(&[mallet.clone(), mallet], "quarry", VERSUS_TICKS, |tick, port| {
        const TICKS_PER_BUTTON: usize = 9;
        let button_index = (tick / TICKS_PER_BUTTON * (port + 3)) % Button::ALL.len();
        Input::holding([Button::ALL[button_index]])
    })
}

fn level_replay() -> Replay {
    let wick = Fighter::bundled("wick").unwrap();
    record(&[wick], "windmill_way", 40, |_, _| Input::holding([Button::Right, Button::Special]))
}

/// Plays a replay to its end, and returns the first tick that differs from the recording.
fn desync_tick(replay: Replay) -> Option<u32> {
    let mut playback = Playback::new(replay);
    playback.seek(u32::MAX);
    playback.desync_tick
}

/// Opens a body as a file. The zlib checksum is correct, since whoever alters a file can see to that.
fn open_body_bytes(body: &[u8]) -> Result<Replay, String> {
    Replay::from_bytes(&encode_file(body, NO_COMPRESSION))
}

impl Body {
    /// Returns the body of the file that a replay is saved as.
    fn of(replay: &Replay) -> Body {
        let bytes = replay.to_bytes();
        let header_length = MAGIC.len() + size_of_val(&VERSION);
        postcard::from_bytes(&decompress(&bytes[header_length..]).unwrap()).unwrap()
    }

    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).unwrap()
    }

    fn open(&self) -> Result<Replay, String> {
        open_body_bytes(&self.to_bytes())
    }

    /// Edits the JSON of the match's configuration.
    fn edit_config(&mut self, edit: impl FnOnce(&mut Value)) {
        let mut setup: Value = serde_json::from_str(&self.setup_json).unwrap();
        edit(&mut setup["config"]);
        self.setup_json = setup.to_string();
    }
}

#[test]
fn seeking_anywhere_in_any_order_gives_the_match_as_it_was() {
    let replay = Replay::from_bytes(&versus_replay().to_bytes()).unwrap();
    let mut playback = Playback::new(replay.clone());
    // These go both ways, round the snapshot at tick 300, and past the end.
    for tick in [650, 1, 299, 300, 301, 9999, 44] {
        playback.seek(tick);
        let view = playback.view();
        assert_eq!(view.world.tick(), tick.min(VERSUS_TICKS));
        assert!(replay.matches_hash(view.world.tick(), view.simulation.hash(view.world)));
    }
    assert_eq!(playback.desync_tick, None);
}

#[test]
fn a_changed_input_is_caught_on_its_tick() {
    let mut replay = versus_replay();
    // Each tick has two inputs, so the change starts on tick 2. It may take a few ticks to show.
    replay.inputs[2..40].fill(Input::holding([Button::Jump, Button::Right]));
    assert!((2..5).contains(&desync_tick(replay).unwrap()));
}

#[test]
fn a_file_that_is_cut_short_or_altered_is_refused() {
    let bytes = versus_replay().to_bytes();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let offset = random.usize(..bytes.len());
        let mut altered = bytes.clone();
        altered[offset] ^= 1 << random.u8(..8);
        assert!(Replay::from_bytes(&altered).is_err());
        assert!(Replay::from_bytes(&bytes[..offset]).is_err());
    }
    let later_header = [&MAGIC[..], &(VERSION + 1).to_le_bytes()].concat();
    assert!(Replay::from_bytes(&later_header).err().unwrap().ends_with("update Passframe"));
}

#[test]
fn a_replay_from_a_later_revision_asks_for_an_update() {
    let mut body = Body::of(&versus_replay());
    body.edit_config(|config| {
        assert_eq!(config["revision"], json!(Revision::LATEST));
        config["revision"] = json!(u16::MAX);
    });
    assert!(body.open().err().unwrap().ends_with("update Passframe"));
}

/// A revision is a version of the engine's rules. Each of these replays depends on one rule that a
/// later revision corrected, so it guards the branch that keeps the old rule.
#[test]
fn a_released_replay_keeps_its_revision_when_saved_again_and_needs_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released/version-1");
    for name in ["crusher", "same_spot", "spawned_fighter", "walls"] {
        let replay = Replay::open(DISK, &folder.join(format!("{name}.pfreplay"))).unwrap();
        let mut body = Body::of(&replay);
        assert_eq!(desync_tick(body.open().unwrap()), None, "{name}");

        body.edit_config(|config| config["revision"] = json!(Revision::LATEST));
        assert!(desync_tick(body.open().unwrap()).is_some(), "{name}");
    }
}

#[test]
fn the_longest_match_opens_and_one_tick_more_is_refused() {
    let mut body = Body::of(&versus_replay());
    let mut open_with_ticks = |ticks: u32| {
        body.checksums = vec![0; ticks as usize];
        body.inputs = vec![Input::default(); 2 * ticks as usize];
        body.open()
    };
    assert_eq!(open_with_ticks(MAX_TICKS).unwrap().ticks(), MAX_TICKS);
    assert!(open_with_ticks(MAX_TICKS + 1).is_err());
}

#[test]
fn only_a_replay_that_is_not_compressed_can_unpack_to_over_128_mb() {
    let mut body = Body::of(&versus_replay()).to_bytes();
    let mut open_with_length = |length: usize| {
        // A reader ignores what follows the last field.
        body.extend(vec![0; length - body.len()]);
        Replay::from_bytes(&encode_file(&body, FASTEST_COMPRESSION))
    };
    assert!(open_with_length(MAX_COMPRESSED_BODY_BYTES).is_ok());
    assert!(open_with_length(MAX_COMPRESSED_BODY_BYTES + 1).err().unwrap().contains("128 MB"));
    assert!(open_body_bytes(&body).is_ok());
}

/// A replay to damage, with its body's bytes, which are slow to make again for each case.
struct FuzzSample {
    replay: Replay,
    body: Vec<u8>,
}

impl FuzzSample {
    fn new(replay: Replay) -> FuzzSample {
        let body = Body::of(&replay).to_bytes();
        FuzzSample { replay, body }
    }

    /// Returns the body with damage to its configuration, to one of its packages, or to its bytes.
    fn mutate(&self, random: &mut fastrand::Rng) -> Option<Vec<u8>> {
        let mut body: Body = postcard::from_bytes(&self.body).unwrap();
        match random.u8(..8) {
            0..4 => body.edit_config(|config| {
                for _ in 0..random.u8(1..6) {
                    fuzz::mutate_json(random, config);
                }
            }),
            4..7 => {
                // The first two packages are the library's and the fighter's.
                let index = random.usize(..2);
                let package = fuzz::mutate_package(random, &self.replay.setup.packages[index])?;
                body.packages[index] = package.to_bytes();
            }
            _ => {
                let mut bytes = body.to_bytes();
                fuzz::mutate_bytes(random, &mut bytes);
                return Some(bytes);
            }
        }
        Some(body.to_bytes())
    }
}

/// A damaged replay that still opens is played and drawn, as the viewer would do.
#[test]
fn fuzz_replays() {
    let versus = FuzzSample::new(versus_replay());
    let level = FuzzSample::new(level_replay());
    let mut canvas = Canvas::default();
    let case_count = 40;
    fuzz::run(case_count, |random| {
        let sample = if random.u8(..6) == 0 { &level } else { &versus };
        let Some(body) = sample.mutate(random) else { return false };
        let Ok(replay) = open_body_bytes(&body) else { return false };
        let Ok(art) = Art::load(replay.setup.program()) else { return false };

        let mut playback = Playback::new(replay);
        let mut renderer = MatchRenderer::new(playback.view(), art, Default::default());
        while playback.view().world.tick() < 60 && playback.step() {
            renderer.update(playback.view(), &playback.events);
        }
        canvas.begin(vec2(1280.0, 720.0));
        renderer.draw(&mut canvas, playback.view());
        true
    });
}

//! Tests of a folder of replays: the art and sound that they share, their names and their summaries.

// Tests may use the disk directly.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fs;
use std::path::{Path, PathBuf};

use passframe_platform::DISK;
use passframe_render::Art;
use passframe_runtime::{Button, Input, Rules};
use passframe_session::load::Loader;
use passframe_session::replay::{
    Playback, Replay, Summary, export_saved, label_of, list_saved, rename_saved, save_to_folder,
};
use passframe_session::{Fighter, MatchSession, MatchSetup, PlayerSetup, StageEntry};
use passframe_tests::files::{png, wav};
use tempfile::TempDir;

/// The bytes of noise in the large fighter's sprite, which do not compress.
const ART_BYTES: u64 = 512 * 512 * 3;

/// Records a match in which P1, a fighter with much art, runs off the stage and loses to Mallet.
fn replay_of_a_large_fighter() -> Replay {
    let folder = TempDir::new().unwrap();
    let noise = png(512, 512, |x, y| {
        let [red, green, blue, _] =
            fastrand::Rng::with_seed((x * 512 + y).into()).u32(..).to_le_bytes();
        [red, green, blue, 255]
    });
    let source = "rig Static { sprites(\"art\", scale: 0.08) }
        entity Static: Fighter { rig = Static; on tick { sound(\"hiss\") } }";
    fs::create_dir(folder.path().join("art")).unwrap();
    fs::write(folder.path().join("art/idle.png"), noise).unwrap();
    fs::write(folder.path().join("hiss.wav"), wav(1, &[0; 64])).unwrap();
    fs::write(folder.path().join("static.moves"), source).unwrap();
    let large = Fighter::load(Loader::new(DISK), folder.path(), None).unwrap();

    let fighters = [large, Fighter::bundled("mallet").unwrap()];
    let players = PlayerSetup::free_for_all(&fighters, |_| None);
    let mut rules = Rules::default();
    rules.stocks = 1;
    let setup =
        MatchSetup::new(&players, &StageEntry::bundled("islet").unwrap(), rules, 1).unwrap();
    let mut session = MatchSession::new(setup);
    for _ in 0..300 {
        session.step(|port| Input::holding((port == 0).then_some(Button::Left)));
    }
    session.replay
}

fn size_of_file(path: &Path) -> u64 {
    fs::metadata(path).unwrap().len()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    DISK.list(folder).collect()
}

fn verifies(replay: Replay) -> bool {
    let mut playback = Playback::new(replay);
    playback.seek(u32::MAX);
    playback.desync_tick.is_none()
}

#[test]
fn art_and_sound_are_saved_once_and_an_export_stands_alone() {
    let replay = replay_of_a_large_fighter();
    let folder = TempDir::new().unwrap();

    let first = save_to_folder(DISK, &replay, folder.path()).unwrap();
    let second = save_to_folder(DISK, &replay, folder.path()).unwrap();

    assert_eq!(files_in(&folder.path().join("media")).len(), 2);
    assert!(size_of_file(&first) < ART_BYTES / 2);
    assert!(Replay::open(DISK, &second).unwrap().to_bytes() == replay.to_bytes());
    let exported = files_in(&export_saved(DISK, &first).unwrap());
    assert!(fs::read(&exported[0]).unwrap() == replay.to_bytes());
    assert_eq!(list_saved(DISK, folder.path()).len(), 2);
}

#[test]
fn a_replay_without_its_art_plays_and_says_what_is_missing() {
    let folder = TempDir::new().unwrap();
    let saved = save_to_folder(DISK, &replay_of_a_large_fighter(), folder.path()).unwrap();
    let elsewhere = TempDir::new().unwrap();
    let copy = elsewhere.path().join("copy.pfreplay");
    fs::copy(&saved, &copy).unwrap();

    let bare = Replay::open(DISK, &copy).unwrap();

    let missing = bare.missing_media.clone().unwrap();
    assert!(missing.starts_with("the art and sound of Static are missing (2 files)"), "{missing}");
    assert!(Art::load(bare.setup.program()).is_ok());
    assert!(verifies(bare));
    assert!(Replay::export(DISK, &copy, None).unwrap_err().to_string().contains("are missing"));
    let found = Replay::open_with_media_from(DISK, &copy, Some(folder.path())).unwrap();
    assert_eq!(found.missing_media, None);
}

#[test]
fn a_damaged_shared_file_counts_as_missing_until_the_next_save() {
    let replay = replay_of_a_large_fighter();
    let folder = TempDir::new().unwrap();
    let saved = save_to_folder(DISK, &replay, folder.path()).unwrap();
    fs::write(&files_in(&folder.path().join("media"))[0], "damaged").unwrap();

    assert!(Replay::open(DISK, &saved).unwrap().missing_media.unwrap().contains("(1 file)"));
    save_to_folder(DISK, &replay, folder.path()).unwrap();
    assert_eq!(Replay::open(DISK, &saved).unwrap().missing_media, None);
}

#[test]
fn a_summary_has_the_stage_and_the_winner_in_any_version() {
    let folder = TempDir::new().unwrap();
    let saved = save_to_folder(DISK, &replay_of_a_large_fighter(), folder.path()).unwrap();
    let expected =
        Summary { stage_title: "Islet".into(), ticks: 300, result: Some("Mallet (P2) won".into()) };
    assert_eq!(Summary::read(DISK, &saved), Some(expected));

    let released = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests/released/version-1/whole_match.pfreplay");
    assert_eq!(Summary::read(DISK, &released), None);
    let mut playback = Playback::new(Replay::open(DISK, &released).unwrap());
    assert_eq!(playback.search_for_summary(1), None);
    assert!(playback.search_for_summary(u32::MAX).unwrap().result.unwrap().ends_with(" won"));
    assert!(Replay::export(DISK, &released, None).unwrap() == fs::read(released).unwrap());
}

#[test]
fn renaming_keeps_the_time_and_replaces_nothing() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(format!("2031-05-17 20.41.09 {name}.pfreplay"));
    fs::write(path("Mallet v Wick"), "first").unwrap();
    fs::write(path("Final"), "second").unwrap();

    assert!(rename_saved(DISK, &path("Mallet v Wick"), "../Final").is_err());
    assert_eq!(rename_saved(DISK, &path("Final"), "Final").unwrap(), path("Final"));
    let renamed = rename_saved(DISK, &path("Mallet v Wick"), "Final").unwrap();

    assert_eq!(label_of(&renamed), "Final 2");
    assert_eq!(files_in(folder.path()), [path("Final 2"), path("Final")]);
    assert_eq!(fs::read_to_string(renamed).unwrap(), "first");
}

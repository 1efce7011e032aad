//! Tests of reading, saving and protecting a profile's file.

use std::fs;
use std::path::Path;

use passframe_platform::DISK;
use passframe_tests::fuzz;
use tempfile::NamedTempFile;

use super::{LevelRecord, Profile};

const RUN: LevelRecord = LevelRecord { ticks: 9000, gems: 40, secrets: 1 };

fn open(path: &Path) -> (Profile, Option<String>) {
    Profile::open(DISK, path.into())
}

/// What [`open_and_finish`] observes.
struct RoundTrip {
    /// The level's record when the file was opened.
    record_before: Option<LevelRecord>,
    /// The error from opening the file, without the path before it.
    error: Option<String>,
    /// The file's contents at the end.
    bytes_after: Vec<u8>,
}

/// Opens a file with these contents, and finishes a level whose name has an `=` in it.
fn open_and_finish(bytes: &[u8]) -> RoundTrip {
    const LEVEL_NAME: &str = "a=b";
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let (mut profile, open_error) = open(file.path());
    let record_before = profile.level_record(LEVEL_NAME);

    let save_error = profile.record_finish(LEVEL_NAME, RUN).err();
    assert_eq!(save_error, open_error);
    assert!(profile.level_record(LEVEL_NAME).is_some());

    let error = open_error.map(|error| {
        let (_path, message) = error.split_once(": ").unwrap();
        message.to_owned()
    });
    RoundTrip { record_before, error, bytes_after: fs::read(&file).unwrap() }
}

#[test]
fn a_new_profile_is_as_the_manual_shows_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/profile.txt");
    let (mut profile, error) = open(&path);
    assert_eq!(error, None);
    profile.record_finish("windmill_way", RUN).unwrap();
    profile.unlock("pavise").unwrap();

    let (reopened, _) = open(&path);
    assert!(reopened.has_unlocked("pavise"));
    let manual = include_str!("../../../../docs/game.md");
    assert!(manual.contains(&fs::read_to_string(path).unwrap()));
}

#[test]
fn order_spacing_and_line_ends_do_not_matter_and_the_best_of_each_figure_is_kept() {
    let text = "\u{feff}\r\n{\r\n\t{\r\nSecrets=0\r\n  Name   =a=b \r\n\r\nGems= 55\r\nNote = {mine}\r\nTicks =9500\r\nBlockTag = Level\r\n   }  \r\nVersion=1\r\nBlockTag=Profile\r\n}";
    let first = open_and_finish(text.as_bytes());
    assert_eq!(first.record_before, Some(LevelRecord { ticks: 9500, gems: 55, secrets: 0 }));
    assert_eq!(first.error, None);

    let second = open_and_finish(&first.bytes_after);
    assert_eq!(second.record_before, Some(LevelRecord { gems: 55, ..RUN }));
    assert!(String::from_utf8(first.bytes_after).unwrap().contains("Note = {mine}"));
}

#[test]
fn a_damaged_profile_names_its_line_and_is_never_overwritten() {
    let valid_start = "{\nBlockTag = Profile\nVersion = 1\n";
    let damaged_endings = [
        "",
        "{\nBlockTag = Levle\n}\n}",
        "{\nName = x\n}\n}",
        "BlockTag = Unlock\nName = x\n}\n}",
        "}\n}",
        "{\nBlockTag = Unlock\nName = x\n}",
        "{ BlockTag = Level\n}",
        "{\nBlockTag = Level\nName = x\nTicks = 1,5\n}\n}",
        &"{\n".repeat(99),
    ];
    let mut files = Vec::<Vec<u8>>::new();
    for ending in damaged_endings {
        files.push(format!("{valid_start}{ending}").into());
    }
    files.push("".into());
    files.push("Version = 1\n}".into());
    files.push("{\nBlockTag = Profile\nVersion = 2\n{\nBlockTag = New\n}\n}".into());
    // This is a `{` in UTF-16.
    files.push(b"\xff\xfe{\0".into());

    let mut errors = Vec::new();
    for bytes in files {
        let round_trip = open_and_finish(&bytes);
        assert_eq!(round_trip.bytes_after, bytes);
        errors.push(round_trip.error.unwrap());
    }
    insta::assert_snapshot!(errors.join("\n"));
}

/// A file that can be read is written back with nothing lost, and any other is left as it is.
#[test]
fn fuzz_profiles() {
    const CASE_COUNT: u64 = 500;
    const FIGHTER_NAME: &str = "Zoë = 日本";
    let sample = include_str!("../../../tests/released/version-1/profile.txt");
    let progress =
        |profile: &Profile| (profile.level_record("windmill_way"), profile.has_unlocked("pavise"));
    let file = NamedTempFile::new().unwrap();
    fuzz::run(CASE_COUNT, |random| {
        let mut bytes = fuzz::mutate_text(random, sample, sample).into_bytes();
        if random.u8(..4) == 0 {
            fuzz::mutate_bytes(random, &mut bytes);
        }
        fs::write(&file, &bytes).unwrap();

        let (mut profile, open_error) = open(file.path());
        let progress_before = progress(&profile);
        let save_result = profile.unlock(FIGHTER_NAME);
        let (reopened, reopen_error) = open(file.path());
        if open_error.is_some() {
            assert!(save_result.is_err());
            assert_eq!(fs::read(&file).unwrap(), bytes);
        } else {
            assert_eq!(reopen_error, None);
            assert_eq!(progress(&reopened), progress_before);
            assert!(reopened.has_unlocked(FIGHTER_NAME));
        }
        save_result.is_ok()
    });
}

#[test]
fn the_stored_profile_still_opens() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/released/version-1/profile.txt");
    let (profile, error) = open(&path);
    assert_eq!(error, None);
    let record = LevelRecord { ticks: 9000, gems: 40, secrets: 1 };
    assert_eq!(profile.level_record("windmill_way"), Some(record));
    assert!(profile.has_unlocked("pavise"));
}

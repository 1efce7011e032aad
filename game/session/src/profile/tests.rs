use std::fs;

use super::*;

const RUN: LevelRecord = LevelRecord { ticks: 9000, gems: 40, secrets: 1 };

/// What a file says of the level `a=b`, any problem, and the file after that level is finished again.
fn replay(text: &[u8]) -> (Option<LevelRecord>, Option<String>, Vec<u8>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let (mut profile, problem) = Profile::open(passframe_platform::DISK, file.path().into());
    let (before, saved) = (profile.level_record("a=b"), profile.record_finish("a=b", RUN));
    assert!(saved.err() == problem && profile.level_record("a=b").is_some());
    let why = problem.map(|problem| {
        problem
            .split(": ")
            .skip(1)
            .collect::<Vec<_>>()
            .join(": ")
            .split(". The file")
            .next()
            .unwrap()
            .into()
    });
    (before, why, fs::read(file.path()).unwrap())
}

#[test]
fn a_new_profile_is_as_the_manual_shows_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/profile.txt");
    let (mut profile, problem) = Profile::open(passframe_platform::DISK, path.clone());
    profile.record_finish("windmill_way", RUN).and(profile.unlock("pavise")).unwrap();
    assert!(
        problem.is_none()
            && Profile::open(passframe_platform::DISK, path.clone()).0.has_unlocked("pavise")
    );
    assert!(include_str!("../../../../docs/game.md").contains(&fs::read_to_string(path).unwrap()));
}

#[test]
fn order_spacing_and_line_ends_do_not_matter_and_the_best_of_each_figure_is_kept() {
    let text = "\u{feff}\r\n{\r\n\t{\r\nSecrets=0\r\n  Name   =a=b \r\n\r\nGems= 55\r\nNote = {mine}\r\nTicks =9500\r\nBlockTag = Level\r\n   }  \r\nVersion=1\r\nBlockTag=Profile\r\n}";
    let (before, problem, saved) = replay(text.as_bytes());
    assert_eq!((before, problem), (Some(LevelRecord { ticks: 9500, gems: 55, secrets: 0 }), None));
    assert_eq!(replay(&saved).0, Some(LevelRecord { gems: 55, ..RUN }));
    assert!(String::from_utf8(saved).unwrap().contains("Note = {mine}"));
}

#[test]
fn a_damaged_profile_names_its_line_and_is_never_overwritten() {
    let head = "{\nBlockTag = Profile\nVersion = 1\n";
    let endings = [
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
    let whole =
        ["", "Version = 1\n}", "{\nBlockTag = Profile\nVersion = 2\n{\nBlockTag = New\n}\n}"]
            .map(|text| text.as_bytes().to_vec());
    let files = endings
        .map(|ending| format!("{head}{ending}").into_bytes())
        .into_iter()
        .chain(whole)
        .chain([b"\xff\xfe{\0".to_vec()]);
    let problems = files.map(|bytes| {
        let (_, problem, saved) = replay(&bytes);
        assert_eq!(saved, bytes);
        problem.unwrap()
    });
    insta::assert_snapshot!(problems.collect::<Vec<_>>().join("\n"));
}

/// What is read is written back with nothing lost, and what is not is left as it is.
#[test]
fn fuzz_profiles() {
    let sample = include_str!("../../../tests/released/version-1/profile.txt");
    let file = tempfile::NamedTempFile::new().unwrap();
    passframe_tests::fuzz::run(500, |random| {
        let mut bytes = passframe_tests::fuzz::mutate_text(random, sample, sample).into_bytes();
        (random.u8(..4) == 0).then(|| passframe_tests::fuzz::mutate_bytes(random, &mut bytes));
        fs::write(&file, &bytes).unwrap();
        let (mut profile, problem) = Profile::open(passframe_platform::DISK, file.path().into());
        let known = |profile: &Profile| {
            (profile.level_record("windmill_way"), profile.has_unlocked("pavise"))
        };
        let (before, saved) = (known(&profile), profile.unlock("Zoë = 日本"));
        let (again, still) = Profile::open(passframe_platform::DISK, file.path().into());
        match problem {
            Some(_) => assert!(saved.is_err() && fs::read(&file).unwrap() == bytes),
            None => assert!(
                still.is_none() && known(&again) == before && again.has_unlocked("Zoë = 日本")
            ),
        }
        saved.is_ok()
    });
}

#[test]
fn the_stored_profile_still_opens() {
    let (profile, problem) = Profile::open(
        passframe_platform::DISK,
        concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/released/version-1/profile.txt").into(),
    );
    let record = LevelRecord { ticks: 9000, gems: 40, secrets: 1 };
    assert_eq!(
        (problem, profile.level_record("windmill_way"), profile.has_unlocked("pavise")),
        (None, Some(record), true)
    );
}

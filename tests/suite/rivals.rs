//! Importing a Rivals of Aether character: the source that it gives, and how that plays.

use std::collections::BTreeMap;

use fastrand::Rng;
use passframe_compiler::{Compilation, Moveset};
use passframe_frames::{FrameData, Move, measure};
use passframe_import::{CharacterFiles, ImportError, REPORT_FILE, RivalsLaunch};
use passframe_tests::files::png;
use passframe_tests::rivals::{character_files, strip};
use passframe_tests::{LIBRARY, find_kind, fuzz, link, plain_report};

const FIGHTER: &str = "KilnThePotter";

/// Files by their paths.
type Files = BTreeMap<String, Vec<u8>>;

fn kiln() -> Files {
    character_files().into_iter().collect()
}

fn import(character: &Files) -> Result<Files, ImportError> {
    let mut files = CharacterFiles::default();
    for (path, bytes) in character {
        files.add(path, bytes.clone());
    }
    Ok(passframe_import::import(&files, &LIBRARY)?.files.into_iter().collect())
}

fn text<'a>(files: &'a Files, path: &str) -> &'a str {
    str::from_utf8(&files[path]).unwrap()
}

/// Compiles an imported moveset, and checks that it is formatted and has no warning.
#[track_caller]
fn compile_cleanly(imported: &Files) -> Compilation {
    let mut moveset = Moveset::new();
    for (path, bytes) in imported.iter().filter(|(path, _)| Moveset::uses(path)) {
        moveset.add(path.as_str(), bytes.as_slice());
    }
    let compilation = passframe_compiler::compile(&moveset, &LIBRARY);
    assert!(compilation.diagnostics().is_empty(), "{}", plain_report(&compilation));
    let changed = passframe_compiler::format(&moveset).changed;
    assert!(changed.iter().all(|(path, _)| path == "tests.moves"), "{changed:?}");
    compilation
}

fn frame_data(character: &Files) -> FrameData {
    let package = compile_cleanly(&import(character).unwrap()).into_package().unwrap();
    let program = link([&package]);
    measure(&program, find_kind(&program, FIGHTER)).unwrap()
}

fn find_move<'a>(data: &'a FrameData, name: &str) -> &'a Move {
    data.moves.iter().find(|candidate| candidate.name == name).unwrap()
}

#[test]
fn a_character_becomes_commented_source_and_a_report() {
    let imported = import(&kiln()).unwrap();
    compile_cleanly(&imported);

    let mut everything = String::new();
    for path in imported.keys() {
        everything += &format!("==== {path}\n");
        if (Moveset::is_source(path) && path != "rivals.moves") || path == REPORT_FILE {
            everything += text(&imported, path);
        }
    }
    insta::assert_snapshot!(everything);
}

#[test]
fn frame_data_is_what_the_windows_say() {
    let data = frame_data(&kiln());
    let summary = |name| {
        let measured = find_move(&data, name);
        let active = measured.active.iter().map(|hit| (hit.frames.first, hit.frames.last));
        (Vec::from_iter(active), measured.total, measured.landing_lag)
    };

    assert_eq!(summary("Jab1"), (vec![(4, 5)], Some(17), None));
    // The last window's 21 frames take 32 on a miss, and the hitbox that lasts into it is no longer.
    assert_eq!(summary("ForwardSmash"), (vec![(14, 18)], Some(48), None));
    // The landing lag of 6 is half as long again on a miss.
    assert_eq!(summary("NeutralAir"), (vec![(5, 6), (9, 10), (13, 14)], Some(28), Some(9)));
    assert_eq!(find_move(&data, "NeutralAir").damage, Some(6.0));
    for slot in ["ForwardTilt", "UpAir", "NeutralSpecial", "ForwardSpecial", "DownSpecial"] {
        assert!(find_move(&data, slot).damage.is_some_and(|damage| damage > 0.0), "{slot}");
    }
}

#[test]
fn the_moves_play_as_their_scripts_declare() {
    let mut imported = import(&kiln()).unwrap();
    let tests = r#"extend KilnThePotter {
        test "the jab cancels into its second hit" {
            let dummy = place(Fighter, at: (28, 0))
            tap(attack); wait 12; tap(attack); wait 30
            assert(hits(dummy) == 2)
        }
        test "a hit spares the whiff lag" {
            let dummy = place(Fighter, at: (30, 0))
            tap(strong); wait_until(hits(dummy) == 1); wait_until(frame == 19)
            assert(dummy.percent == 14 && wait_until(frame == 37) == 18)
        }
        test "the dive lasts until it lands, and then goes on" {
            position.y = 300; wait 2; press(down); tap(attack); wait 30
            assert(current_subaction == DownAir && !on_ground && hitboxes() == 1)
            wait_until(on_ground); wait 2
            assert(current_subaction == DownAir && intangible && hitboxes() == 1)
        }
        test "the special has other art in the air, and fires once" {
            position.y = 8; wait 1; tap(special); wait 2
            assert(current_subaction == NeutralSpecialInAir)
            wait 18
            assert(current_subaction == NeutralSpecial && spawned(NeutralSpecialShot) == 1)
        }
        test "the pot bounces" {
            tap(special); wait 12
            let pot = newest(NeutralSpecialShot)
            wait_until(pot.velocity.y > 0, within: 30)
        }
        test "the scripted up special still recovers" {
            press(up); tap(special)
            wait_until(position.y > 100, within: 60)
        }
        test "a full hop reaches a platform" {
            press(jump)
            wait_until(position.y > 82, within: 40)
        }
    }"#;
    imported.insert("tests.moves".into(), tests.into());

    let compilation = compile_cleanly(&imported);

    assert_eq!(compilation.tests().count(), 7);
    for test in compilation.tests() {
        assert_eq!(test.run("", false).failure, None);
    }
}

#[test]
fn a_hit_knocks_out_at_about_the_same_percent_as_in_rivals() {
    let mut character = kiln();
    let cases = [
        ("AT_FTILT", "ForwardTilt", 9.0, 361.0, 7.0, 0.7),
        ("AT_UTILT", "UpTilt", 7.0, 90.0, 8.0, 1.1),
        ("AT_DTILT", "DownTilt", 18.0, 30.0, 9.0, 1.2),
        ("AT_USTRONG", "UpSmash", 3.0, 70.0, 12.0, 0.6),
        ("AT_DSTRONG", "DownSmash", 12.0, 140.0, 4.0, 1.4),
    ];
    for (attack, _, damage, angle, base, scaling) in cases {
        let script = format!(
            "set_window_value({attack}, 1, AG_WINDOW_LENGTH, 9)
             var values = [HG_WINDOW, 1, HG_WIDTH, 60, HG_HEIGHT, 60, HG_DAMAGE, {damage}, HG_ANGLE, {angle},
                 HG_BASE_KNOCKBACK, {base}, HG_KNOCKBACK_SCALING, {scaling}]
             for (var i = 0; i < 14; i += 2) set_hitbox_value({attack}, 1, values[i], values[i + 1])"
        );
        character.insert(format!("scripts/attacks/{attack}.gml"), script.into());
    }

    let data = frame_data(&character);

    for (_, name, damage, angle, base_knockback, knockback_scaling) in cases {
        let launch = RivalsLaunch { damage, angle, base_knockback, knockback_scaling };
        let in_rivals = launch.knockout_percent().unwrap();
        let here = f64::from(find_move(&data, name).ko_percent.unwrap());
        assert!((here / in_rivals - 1.0).abs() < 0.06, "{name}: {here} against {in_rivals}");
    }
    // Rising 596 pixels against a gravity of 0.5 takes a speed of 24.7, which is 8 + 0.132 * 126.
    let straight_up =
        RivalsLaunch { damage: 7.0, angle: 90.0, base_knockback: 8.0, knockback_scaling: 1.1 };
    assert_eq!(straight_up.knockout_percent().map(f64::round), Some(119.0));
}

#[test]
fn text_gives_the_same_moveset_however_it_was_saved() {
    let expected = import(&kiln()).unwrap();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let mut character = kiln();
        for (path, bytes) in &mut character {
            if path.ends_with(".gml") || path.ends_with(".ini") {
                *bytes = encode(str::from_utf8(bytes).unwrap());
            }
        }
        assert!(import(&character).unwrap() == expected);
    }
}

#[test]
fn odd_art_is_mended_or_reported() {
    let mut character = kiln();
    let white = |width, height| png(width, height, |_, _| [255; 4]);
    // The strip has two spare columns, and its mask has another size and too few frames.
    character.insert("sprites/dash_strip6.png".into(), white(6 * 64 + 2, 64));
    character.remove("sprites/swing_hurt_strip4.png");
    character.insert("Sprites/Swing_Hurt_Strip3.PNG".into(), strip(128, 3, [0, 255, 0, 255]));
    character.insert("sprites/jump_strip3.png".into(), b"not a picture".into());
    character.insert("sounds/hop.wav".into(), b"not a sound".into());

    let imported = import(&character).unwrap();

    compile_cleanly(&imported);
    assert!(imported.contains_key("sprites/run_strip6.png"));
    assert!(imported.contains_key("sprites/jab1_hurt_strip4.png"));
    let report = text(&imported, REPORT_FILE);
    assert!(report.contains("sprites/jump_strip3.png: it is not a PNG"), "{report}");
    assert!(report.contains("sounds/hop.wav: it "), "{report}");
}

#[test]
fn small_sprites_keep_their_size() {
    let mut character = kiln();
    character.get_mut("config.ini").unwrap().extend(b"small sprites=\"1\"");

    let imported = import(&character).unwrap();

    assert!(text(&imported, "art.rig").contains("sprites(\"sprites\", origin: (32, 62)) {"));
}

#[test]
fn any_name_gives_a_fighter_that_compiles() {
    let cases = [
        ("Fighter", "RivalFighter"),
        ("Burn", "RivalBurn"),
        ("2B", "Rival2b"),
        ("窯", "窯"),
        ("?!", "Rival"),
    ];
    for (name, entity) in cases {
        let mut character = kiln();
        let config = format!(
            "name=\"{name}\" ; checked\rdescription=\"allow(nothing) \u{2028}}} entity X {{\""
        );
        character.insert("config.ini".into(), config.into());

        let imported = import(&character).unwrap();

        compile_cleanly(&imported);
        assert!(text(&imported, "fighter.moves").contains(&format!("entity {entity}: Fighter")));
    }
}

#[test]
fn what_is_not_a_character_is_refused() {
    let error_with = |path: &str, bytes: Option<Vec<u8>>| {
        let mut character = kiln();
        character.remove(path);
        character.extend(bytes.map(|bytes| (path.into(), bytes)));
        import(&character).unwrap_err()
    };
    assert_eq!(error_with("config.ini", None), ImportError::NoConfig);
    assert_eq!(
        error_with("config.ini", Some("type=\"2\"".into())),
        ImportError::NotACharacter("stage")
    );
    assert_eq!(error_with("sprites/idle_strip4.png", None), ImportError::NoIdleSprite);
    assert_eq!(
        error_with("scripts/a.gml", Some(vec![b' '; 9 << 20])),
        ImportError::ScriptsTooLarge
    );
    let many = "for (var i = 0; i < 300; i++) set_num_hitboxes(i, 1)";
    assert_eq!(error_with("scripts/attacks/a.gml", Some(many.into())), ImportError::TooManyAttacks);
}

/// Replaces one of the numbers in a script.
fn change_a_number(random: &mut Rng, script: &str) -> String {
    const NUMBERS: [&str; 12] =
        ["0", "1", "2", "3", "-1", ".5", "7", "8", "10", "361", "299", "99999"];
    let mut tokens = fuzz::split_tokens(script);
    let numbers =
        Vec::from_iter((0..tokens.len()).filter(|&index| tokens[index].parse::<f32>().is_ok()));
    if let Some(index) = random.choice(numbers) {
        tokens[index] = NUMBERS[random.usize(..NUMBERS.len())];
    }
    tokens.concat()
}

#[test]
fn damaged_scripts_still_give_a_moveset_with_no_warnings() {
    let original = kiln();
    let scripts = Vec::from_iter(original.keys().filter(|path| path.ends_with(".gml")));
    fuzz::run(24, |random| {
        let mut character = original.clone();
        for _ in 0..random.usize(1..60) {
            let path = scripts[random.usize(..scripts.len())];
            let script = text(&character, path);
            let changed = match random.u8(..12) {
                0 => fuzz::mutate_text(random, script, text(&original, "scripts/attacks/jab.gml")),
                _ => change_a_number(random, script),
            };
            character.insert(path.clone(), changed.into());
        }
        if random.u8(..8) == 0 {
            fuzz::mutate_bytes(random, character.get_mut("sprites/idle_strip4.png").unwrap());
        }
        import(&character).map(|imported| compile_cleanly(&imported)).is_ok()
    });
}

//! Packages are reproducible, can be built apart from each other, and are safe to take from a
//! stranger.
//!
//! A package is a compiled moveset.

use passframe_compiler::{Library, Moveset};
use passframe_runtime::Button::{Attack, Special};
use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::{MatchConfig, Package, PackageError, Program, Stage};
use passframe_tests::{
    Scene, build, build_bundled, build_with, bundled_moveset, find_kind, find_kind_in, link,
    moveset,
};

/// Where a package's file has the low byte of its format version, after `PASSFRAME\0`.
const VERSION_OFFSET: usize = 10;

/// Writes a package to bytes, and reads it back.
fn round_trip(package: &Package) -> Package {
    Package::from_bytes(&package.to_bytes()).unwrap()
}

#[test]
fn two_packages_that_were_built_apart_fight() {
    // This package reuses names of Mallet's, and reads a variable of the library through a handle.
    let rival = build(
        "entity Mallet: Fighter {
             var lifts_left = 50
             override action NeutralSpecial { enter { spawn(Bolt, offset: (10, 20)); goto Idle } }
             on hurt(attacker) {
                 log(attacker as Mallet)
                 if let fighter = attacker as Fighter { log(fighter.run_speed) }
             }
         }
         entity Bolt: Projectile {
             override subaction Fly { main { hitbox(id: 0, damage: 11) } }
         }",
    );
    let program = link([&round_trip(&build_bundled("mallet")), &round_trip(&rival)]);
    let fighters = [0, 1].map(|package| find_kind_in(&program, package, "Mallet"));
    let mut scene = Scene::duel(program, fighters, 26.0);

    scene.wait(1).tap(&[Attack]).wait(40);
    scene.hold(1, [&[], &[Special]]).wait(40);

    // The rival's bolt does 11 damage, and the bundled Mallet's jab 2. She is not the rival's
    // `Mallet`, and her `run_speed` is 4.
    assert_eq!(scene.percents(), [11.0, 2.0]);
    assert_eq!(scene.logs(), ["none", "4"]);
}

#[test]
fn the_bytes_depend_on_the_source_alone() {
    // This copy has its files in reverse order, with byte order marks and Windows line ends.
    let files: Vec<_> = passframe_movesets::files("mallet").collect();
    let mut resaved = Moveset::new();
    for (path, bytes) in files.into_iter().rev() {
        let text = str::from_utf8(bytes).unwrap().replace('\n', "\r\n");
        resaved.add(path, format!("\u{feff}{text}"));
    }
    let recompiled_library = Library::compile(&bundled_moveset("std")).unwrap();

    let rebuilt = build_with(&resaved, &recompiled_library);

    assert!(rebuilt.to_bytes() == build_bundled("mallet").to_bytes());
}

#[test]
fn a_package_is_the_same_after_it_is_stored_and_read() {
    assert_eq!(round_trip(&build_bundled("mallet")), build_bundled("mallet"));
}

#[test]
fn the_format_stays_as_it_is() {
    let package = build(
        "/// Docs.\nentity Probe: Fighter { subaction S(frames: 9) { main { at 3; hitbox(id: 0) } } }",
    );
    assert_eq!(package.docs()[0].topic, DocTopic::Entity);
    assert_eq!(package.docs()[0].text, "Docs.");
    let rows: Vec<_> =
        package.to_bytes().chunks(24).map(|row| row.escape_ascii().to_string()).collect();
    insta::assert_snapshot!("format_2", rows.join("\n"));
}

#[test]
fn a_package_runs_on_a_library_that_has_gained_its_names() {
    let library = |members: &str| {
        Library::compile(&moveset(format!("entity Base {{ {members}\n var power = 1 }}"))).unwrap()
    };
    let older = library("");
    let newer = library(
        "var ammo = 100; fn fire() { ammo += 1 } action Run {} subaction Pose(frames: 1) {}",
    );
    let source = moveset(
        "fn fire() { log(\"own\") }
         entity Probe: Base { start = Run; var ammo = 6; action Run { enter { fire(); log(ammo + power) } } }",
    );
    for package in [build_with(&source, &older), build_with(&source, &newer)] {
        let program = Program::link(newer.package(), [&package]).unwrap();
        let probe = find_kind(&program, "Probe");
        let mut scene = Scene::new(program.into(), MatchConfig::new(Stage::flat(), [probe]));
        scene.wait(1);
        assert_eq!(scene.logs(), ["own", "7"]);
    }
}

#[test]
fn a_package_that_needs_a_newer_library_says_what_it_lacks() {
    let empty = Library::compile(&Moveset::new()).unwrap();
    let error = Program::link(empty.package(), [&build("entity Probe: Fighter {}")]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "in Probe: it uses `Fighter`, which this Passframe does not have; it may need a newer one"
    );
}

#[test]
fn a_truncated_damaged_or_newer_file_is_refused() {
    let bytes = build("entity Probe { var ammo = 6 }").to_bytes();
    for offset in 0..bytes.len() {
        assert!(Package::from_bytes(&bytes[..offset]).is_err(), "cut at {offset}");
        let mut damaged = bytes.clone();
        damaged[offset] ^= 4;
        assert!(Package::from_bytes(&damaged).is_err(), "a bit flipped at {offset}");
    }

    let mut newer = bytes;
    newer[VERSION_OFFSET] = 3;
    assert_eq!(Package::from_bytes(&newer), Err(PackageError::Newer(3)));
}

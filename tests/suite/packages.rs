//! Packages: the same bytes everywhere, built apart, and safe to take from a stranger.

use passframe_compiler::{Library, Moveset};
use passframe_runtime::Button::*;
use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::{MatchConfig, Package, PackageError, Program, Stage};
use passframe_tests::{LIBRARY, Scene, build, build_with, bundled, kind, link, moveset};

fn stored(package: &Package) -> Package {
    Package::from_bytes(&package.to_bytes()).unwrap()
}

fn mallet() -> Package {
    build_with(&bundled("mallet"), &LIBRARY)
}

#[test]
fn two_packages_that_were_built_apart_fight() {
    // It has names that Mallet has too, and reads a variable of the library through a handle.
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
    let program = link([&stored(&mallet()), &stored(&rival)]);
    let fighters = [0, 1].map(|package| kind(&program, package, "Mallet"));
    let mut scene = Scene::duel(program, fighters, 26.0);
    scene.wait(1).hold(1, [&[Attack], &[]]).wait(40).hold(1, [&[], &[Special]]).wait(40);
    assert_eq!([0, 1].map(|port| scene.fighter(port).percent()), [11.0, 2.0]);
    assert_eq!(scene.logs(), ["none", "4"]);
}

#[test]
fn the_bytes_depend_on_the_source_alone() {
    let mut backward = Moveset::new();
    for (name, bytes) in passframe_movesets::files("mallet").collect::<Vec<_>>().into_iter().rev() {
        backward
            .add(name, format!("\u{feff}{}", str::from_utf8(bytes).unwrap().replace('\n', "\r\n")));
    }
    let library = Library::compile(&bundled("std")).unwrap();
    assert!(build_with(&backward, &library).to_bytes() == mallet().to_bytes());
    assert_eq!(stored(&mallet()), mallet());
}

#[test]
fn the_format_stays_as_it_is() {
    let package = build(
        "/// Docs.\nentity Probe: Fighter { subaction S(frames: 9) { main { at 3; hitbox(id: 0) } } }",
    );
    assert_eq!(
        (&package.docs()[0].topic, &package.docs()[0].text[..]),
        (&DocTopic::Entity, "Docs.")
    );
    let rows: Vec<_> =
        package.to_bytes().chunks(24).map(|row| row.escape_ascii().to_string()).collect();
    insta::assert_snapshot!("format_1", rows.join("\n"));
}

#[test]
fn a_package_runs_on_a_library_that_has_gained_its_names() {
    let library = |more: &str| {
        Library::compile(&moveset(format!("entity Base {{ {more}\n var power = 1 }}"))).unwrap()
    };
    let newer = library(
        "var ammo = 100; fn fire() { ammo += 1 } action Run {} subaction Pose(frames: 1) {}",
    );
    let source = moveset(
        "fn fire() { log(\"own\") }
         entity Probe: Base { start = Run; var ammo = 6; action Run { enter { fire(); log(ammo + power) } } }",
    );
    for package in [build_with(&source, &library("")), build_with(&source, &newer)] {
        let program = Program::link(newer.package(), [&package]).unwrap();
        let probe = kind(&program, 0, "Probe");
        let mut scene = Scene::new(program.into(), MatchConfig::new(Stage::flat(), [probe]));
        assert_eq!(scene.wait(1).logs(), ["own", "7"]);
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
fn a_damaged_or_newer_file_is_refused() {
    let mut bytes = build("entity Probe { var ammo = 6 }").to_bytes();
    for at in 0..bytes.len() {
        assert!(Package::from_bytes(&bytes[..at]).is_err());
        bytes[at] ^= 4;
        assert!(Package::from_bytes(&bytes).is_err());
        bytes[at] ^= 4;
    }
    bytes[10] = 2;
    assert_eq!(Package::from_bytes(&bytes), Err(PackageError::Newer(2)));
}

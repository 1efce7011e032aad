//! `import`: using and building on another moveset. The game's tests cover reading folders.

use passframe_compiler::{Import, Moveset, listing};
use passframe_runtime::Button::Special;
use passframe_runtime::Package;
use passframe_tests::{LIBRARY, Scene, build, build_bundled, build_with, compile, plain_report};

use crate::support::assert_contains;

/// Makes a moveset of one file, which can import `../shared`.
fn with_shared_folder(source: &str, shared_source: &str) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("test.moves", source);
    moveset.load_imports(|import| {
        assert!(!matches!(import, Import::Bundled(_)));
        let mut shared = Moveset::new();
        shared.add("shared.moves", shared_source);
        Ok(shared)
    });
    moveset
}

#[test]
fn a_fighter_built_on_a_bundled_one_plays_the_same_from_its_own_package() {
    let package = build("import mallet\nentity Heir: Mallet {}");
    let package = Package::from_bytes(&package.to_bytes()).unwrap();
    let mut heir = Scene::solo(&package, "Heir");
    let mut original = Scene::solo(&build_bundled("mallet"), "Mallet");
    for scene in [&mut heir, &mut original] {
        scene.tap(&[Special]).wait(14);
    }
    let positions = |scene: &Scene| -> Vec<_> {
        scene.simulation.entities(&scene.world).map(|entity| entity.position()).collect()
    };
    assert_eq!(positions(&heir).len(), 2);
    assert_eq!(positions(&heir), positions(&original));
    assert_eq!(heir.subaction(0), original.subaction(0));
}

#[test]
fn all_the_bundled_fighters_can_be_imported_together() {
    let imports: String =
        passframe_movesets::fighters().map(|name| format!("import {name}\n")).collect();
    assert_eq!(plain_report(&compile(&(imports + "entity A: Wick {}"))), "");
}

#[test]
fn a_package_takes_only_the_imported_entities_that_it_uses() {
    let shared = "entity Used: Projectile {}\nentity Spare: Projectile {}";
    let source = "import \"../shared\"\nentity A: Fighter { on land { spawn(Used) } }";
    let text = listing(&build_with(&with_shared_folder(source, shared), &LIBRARY));
    assert_contains(&text, "entity Used");
    assert!(!text.contains("Spare"));
}

#[test]
fn folders_that_import_each_other_are_each_read_once() {
    let shared = "import \"../shared\"\nconst POWER = 3";
    let source =
        "import \"../shared\"\nimport \"../shared/\"\nentity A: Fighter { weight = POWER }";
    let compilation = passframe_compiler::compile(&with_shared_folder(source, shared), &LIBRARY);
    assert_eq!(plain_report(&compilation), "");
}

#[test]
fn the_new_words_are_still_ordinary_names() {
    let source = "const command = 1
        enum Sort { preset, import }
        entity A: Fighter {
            var kind = preset
            var taunt = command
            fn all(import: int) -> int { return import + taunt }
            on land { if kind == import { log(all(2)) } }
        }";
    assert!(compile(source).into_package().is_some());
}

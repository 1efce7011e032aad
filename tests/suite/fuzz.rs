//! The compiler, the formatter, rigs and packages, on damaged input. None may panic or hang.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::Affine2;
use passframe_compiler::{Moveset, compile, format, listing};
use passframe_runtime::rig::{Appearance, Pose};
use passframe_runtime::{MatchConfig, Package, Program, Simulation, Stage};
use passframe_tests::{LIBRARY, Masher, bundled, fuzz, moveset};

/// Each a whole moveset in one file: every language case, every mistake, and the manual's recipes.
static SOURCES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let cases = ["language", "diagnostics"].into_iter().flat_map(crate::cases);
    let pages = [
        include_str!("../../docs/cookbook.md"),
        include_str!("../../docs/enemies.md"),
        include_str!("../../docs/rigs.md"),
        include_str!("../../docs/effects.md"),
    ];
    let blocks = pages
        .into_iter()
        .flat_map(|page| page.split("```").filter_map(|it| it.strip_prefix("moves\n")));
    cases
        .filter_map(|case| String::from_utf8(case.1).ok())
        .chain(blocks.map(String::from))
        .collect()
});

static ISLET: LazyLock<Stage> = LazyLock::new(|| passframe_stages::bundled("islet").unwrap());

/// Those that compile. A slip in one of these can get as far as the interpreter.
static SOUND: LazyLock<Vec<&String>> = LazyLock::new(|| {
    SOURCES
        .iter()
        .filter(|it| compile(&moveset(&***it), &LIBRARY).into_package().is_some())
        .collect()
});

fn damaged_source(random: &mut Rng, is_wanted: fn(&str) -> bool) -> String {
    let [own, donor] = [(); 2].map(|()| {
        let all = if random.u8(..5) == 0 { SOURCES.iter().collect() } else { SOUND.clone() };
        random.choice(Vec::from_iter(all.into_iter().filter(|it| is_wanted(it)))).unwrap()
    });
    fuzz::mutate_text(random, own, donor)
}

/// A bundled moveset with one of its files damaged.
fn damaged_moveset(random: &mut Rng, ending: &str) -> Moveset {
    let name = random.choice(Vec::from_iter(passframe_movesets::names())).unwrap();
    let files: Vec<_> =
        passframe_movesets::files(name).filter(|file| file.0.ends_with(ending)).collect();
    let [own, donor] = [(); 2].map(|()| random.choice(&files).unwrap());
    let text =
        fuzz::mutate_text(random, str::from_utf8(own.1).unwrap(), str::from_utf8(donor.1).unwrap());
    bundled(name).add(own.0, text).clone()
}

/// Whether it links. If so, some of its entities play, each from a move of its own or from its start.
fn play(random: &mut Rng, package: &Package) -> bool {
    listing(package);
    let Ok(program) = Program::link(LIBRARY.package(), [package]).map(Arc::new) else {
        return false;
    };
    for rig in program.rigs().iter().filter(|rig| rig.unit > 0) {
        for animation in &rig.animations {
            let frame = 1.0 + random.f32() * 70.0;
            _ = (
                Pose::new(rig, Some(animation), frame, Affine2::IDENTITY),
                Appearance::new(rig, Some(animation), frame),
            );
        }
    }
    let kinds: Vec<_> = program.kinds(0).chain(program.library_kind("Fighter")).collect();
    let kinds = [(); 3].map(|()| *random.choice(&kinds).unwrap());
    let mut config = MatchConfig::new(ISLET.clone(), kinds);
    config.stage.spawn_points[1].position = config.stage.spawn_points[0].position;
    let mut simulation = Simulation::new(program.clone(), config).unwrap();
    let (mut world, mut masher) = (simulation.new_world(), Masher::new(random.u64(..)));
    for (port, kind) in kinds.into_iter().enumerate().skip(1) {
        let names: Vec<_> = program.subaction_names(kind).collect();
        let own = &names[names.len().saturating_sub(4)..];
        random.choice(own).inspect(|name| {
            _ = simulation.start_with_subaction(&mut world, port, name, random.u16(..4))
        });
    }
    (0..80).for_each(|_| _ = simulation.step(&mut world, &[masher.input(); 3]));
    true
}

/// What the compiler takes must come back from its bytes, and play.
fn compile_and_play(random: &mut Rng, moveset: &Moveset) -> bool {
    let compilation = compile(moveset, &LIBRARY);
    let report = compilation.report("", false);
    assert!(!report.contains('\u{1b}'), "{report}");
    assert_eq!(compilation.records("").count(), compilation.diagnostics().len());
    let has_errors = compilation.diagnostics().iter().any(|found| found.is_error());
    let package = compilation.into_package();
    assert_eq!(package.is_none(), has_errors, "{report}");
    package
        .inspect(|it| assert!(play(random, &Package::from_bytes(&it.to_bytes()).unwrap())))
        .is_some()
}

#[test]
fn fuzz_the_compiler() {
    fuzz::run(150, |random| {
        let moveset = if random.u8(..40) == 0 {
            damaged_moveset(random, ".moves")
        } else {
            moveset(damaged_source(random, |_| true))
        };
        compile_and_play(random, &moveset)
    });
}

#[test]
fn fuzz_rigs() {
    fuzz::run(100, |random| {
        let moveset = if random.u8(..12) == 0 {
            damaged_moveset(random, ".rig")
        } else {
            moveset(damaged_source(random, |it| it.contains("rig ") || it.contains("particle ")))
        };
        compile_and_play(random, &moveset)
    });
}

#[test]
fn fuzz_the_formatter() {
    fuzz::run(150, |random| {
        let source = damaged_source(random, |_| true);
        let Some((_, tidy)) = format(&moveset(&*source)).changed.pop() else { return false };
        let again = format(&moveset(&*tidy));
        assert!(
            again.changed.is_empty() && again.problems.diagnostics().is_empty(),
            "formatting is not settled:\n{source}\n{tidy}"
        );
        let [before, after] = [&source, &tidy]
            .map(|it| compile(&moveset(&**it), &LIBRARY).into_package().map(|it| listing(&it)));
        assert!(before == after, "formatting changes the meaning:\n{source}\n{tidy}");
        true
    });
}

#[test]
fn fuzz_packages() {
    let movesets = SOURCES
        .iter()
        .step_by(3)
        .map(|it| moveset(&**it))
        .chain(["mallet", "adventure"].map(bundled));
    let packages: Vec<_> =
        movesets.filter_map(|it| compile(&it, &LIBRARY).into_package()).collect();
    fuzz::run(300, |random| {
        let among = if random.u8(..8) == 0 { &packages[packages.len() - 2..] } else { &packages };
        let original = random.choice(among).unwrap();
        fuzz::mutate_package(random, original).is_some_and(|package| play(random, &package))
    });
}

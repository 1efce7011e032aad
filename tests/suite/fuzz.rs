//! Fuzzing of the compiler, the formatter, rigs and packages. No damaged input may panic or hang.

use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use glam::Affine2;
use passframe_compiler::{Moveset, compile, format, listing};
use passframe_runtime::rig::{Appearance, Pose};
use passframe_runtime::{MatchConfig, Package, Program, Simulation, Stage};
use passframe_tests::{
    LIBRARY, Masher, bundled_moveset, fuzz, library_fighter, moveset, plain_report,
};

use crate::support::{case_files, compiled_listing};

/// The pages of the manual whose examples are part of the corpus.
const MANUAL_PAGES: [&str; 4] = [
    include_str!("../../docs/cookbook.md"),
    include_str!("../../docs/enemies.md"),
    include_str!("../../docs/rigs.md"),
    include_str!("../../docs/effects.md"),
];

/// The sources to mutate, each a whole moveset in one file: every language case, every diagnostics
/// case that is UTF-8, and the manual's examples.
static CORPUS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let cases = ["language", "diagnostics"].into_iter().flat_map(case_files);
    let mut sources: Vec<_> = cases.filter_map(|case| String::from_utf8(case.bytes).ok()).collect();
    for page in MANUAL_PAGES {
        let examples = page.split("```").filter_map(|block| block.strip_prefix("moves\n"));
        sources.extend(examples.map(String::from));
    }
    sources
});

/// The sources of the corpus that compile. A mutation of one can get as far as the interpreter.
static VALID_CORPUS: LazyLock<Vec<String>> = LazyLock::new(|| {
    CORPUS.iter().filter(|source| try_build(&moveset(source.as_str())).is_some()).cloned().collect()
});

static ISLET: LazyLock<Stage> = LazyLock::new(|| passframe_stages::bundled("islet").unwrap());

fn try_build(moveset: &Moveset) -> Option<Package> {
    compile(moveset, &LIBRARY).into_package()
}

/// Chooses a source that `filter` accepts. Four times in five, it is chosen among the valid ones.
fn choose_source(random: &mut Rng, filter: fn(&str) -> bool) -> &'static str {
    let corpus = if random.u8(..5) == 0 { &CORPUS } else { &VALID_CORPUS };
    let candidates: Vec<_> = corpus.iter().filter(|source| filter(source)).collect();
    random.choice(candidates).unwrap()
}

/// Mutates a source of the corpus that `filter` accepts.
fn damaged_source(random: &mut Rng, filter: fn(&str) -> bool) -> String {
    let original = choose_source(random, filter);
    let donor = choose_source(random, filter);
    fuzz::mutate_text(random, original, donor)
}

/// Returns a bundled moveset in which one file with this extension is mutated.
fn damaged_moveset(random: &mut Rng, extension: &str) -> Moveset {
    let names: Vec<_> = passframe_movesets::names().collect();
    let name = random.choice(names).unwrap();
    let files: Vec<_> = passframe_movesets::files(name)
        .filter(|(path, _)| path.ends_with(extension))
        .map(|(path, bytes)| (path, str::from_utf8(bytes).unwrap()))
        .collect();
    let &(path, original) = random.choice(&files).unwrap();
    let &(_, donor) = random.choice(&files).unwrap();

    let mut moveset = bundled_moveset(name);
    moveset.add(path, fuzz::mutate_text(random, original, donor));
    moveset
}

/// Lists, links, poses and plays a package. Returns whether it links.
fn exercise_package(random: &mut Rng, package: &Package) -> bool {
    listing(package);
    let Ok(program) = Program::link(LIBRARY.package(), [package]) else { return false };
    sample_animations(random, &program);
    play_short_match(random, Arc::new(program));
    true
}

/// Samples each animation at a random time, apart from those of the library. A rig's `unit` is
/// the package that declares it, with 0 for the library.
fn sample_animations(random: &mut Rng, program: &Program) {
    for rig in program.rigs().iter().filter(|rig| rig.unit > 0) {
        for animation in &rig.animations {
            let frame = 1.0 + random.f32() * 70.0;
            _ = Pose::new(rig, Some(animation), frame, Affine2::IDENTITY);
            _ = Appearance::new(rig, Some(animation), frame);
        }
    }
}

/// Plays random input on three entities, each from the package or the library's `Fighter`. The
/// first begins with its `start` action, and each other with one of its last four subactions if it
/// has any.
fn play_short_match(random: &mut Rng, program: Arc<Program>) {
    let candidates: Vec<_> = program.kinds(0).chain([library_fighter(&program)]).collect();
    let kinds: Vec<_> = (0..3).map(|_| *random.choice(&candidates).unwrap()).collect();
    let mut config = MatchConfig::new(ISLET.clone(), kinds.clone());
    // Two entities start on one spot, so that their hitboxes meet.
    config.stage.spawn_points[1].position = config.stage.spawn_points[0].position;
    let mut simulation = Simulation::new(program.clone(), config).unwrap();
    let mut world = simulation.new_world();
    let mut masher = Masher::new(random.u64(..));

    for (port, kind) in kinds.into_iter().enumerate().skip(1) {
        let names: Vec<_> = program.subaction_names(kind).collect();
        let last_names = &names[names.len().saturating_sub(4)..];
        if let Some(name) = random.choice(last_names) {
            _ = simulation.start_with_subaction(&mut world, port, name, random.u16(..4));
        }
    }
    for _ in 0..80 {
        simulation.step(&mut world, &[masher.input(); 3]);
    }
}

/// Compiles a moveset, and returns whether it gave a package. Any package must survive being stored
/// and read again, and must then link and play.
fn compile_and_play(random: &mut Rng, moveset: &Moveset) -> bool {
    let compilation = compile(moveset, &LIBRARY);
    let report = plain_report(&compilation);
    assert!(!report.contains('\u{1b}'), "an escape character reached the report:\n{report}");
    assert_eq!(compilation.records("").count(), compilation.diagnostics().len());
    let has_errors = compilation.diagnostics().iter().any(|diagnostic| diagnostic.is_error());
    let package = compilation.into_package();
    assert_eq!(package.is_none(), has_errors, "{report}");

    let Some(package) = package else { return false };
    let reloaded = Package::from_bytes(&package.to_bytes()).unwrap();
    assert!(exercise_package(random, &reloaded), "the package does not link");
    true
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

fn declares_art(source: &str) -> bool {
    source.contains("rig ") || source.contains("particle ")
}

#[test]
fn fuzz_rigs() {
    fuzz::run(100, |random| {
        let moveset = if random.u8(..12) == 0 {
            damaged_moveset(random, ".rig")
        } else {
            moveset(damaged_source(random, declares_art))
        };
        compile_and_play(random, &moveset)
    });
}

#[test]
fn fuzz_the_formatter() {
    fuzz::run(150, |random| {
        let source = damaged_source(random, |_| true);
        let Some((_, tidy)) = format(&moveset(source.as_str())).changed.pop() else { return false };

        let again = format(&moveset(tidy.as_str()));
        assert!(again.changed.is_empty(), "formatting is not idempotent:\n{source}\n{tidy}");
        assert!(
            again.problems.diagnostics().is_empty(),
            "formatting breaks the syntax:\n{source}\n{tidy}"
        );
        assert!(
            compiled_listing(&source) == compiled_listing(&tidy),
            "formatting changes the meaning:\n{source}\n{tidy}"
        );
        true
    });
}

#[test]
fn fuzz_packages() {
    let small_movesets = CORPUS.iter().step_by(3).map(|source| moveset(source.as_str()));
    let large_movesets = [bundled_moveset("mallet"), bundled_moveset("adventure")];
    let large_count = large_movesets.len();
    let packages: Vec<_> =
        small_movesets.chain(large_movesets).filter_map(|moveset| try_build(&moveset)).collect();
    let large_packages = &packages[packages.len() - large_count..];

    fuzz::run(300, |random| {
        let candidates = if random.u8(..8) == 0 { large_packages } else { &packages };
        let original = random.choice(candidates).unwrap();
        fuzz::mutate_package(random, original)
            .is_some_and(|package| exercise_package(random, &package))
    });
}

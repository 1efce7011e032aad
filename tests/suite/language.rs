//! Runs each file of `language/`: a tiny moveset with its answers inline.
//!
//! Its entity `Probe` plays its subaction `Main` or, with none, enters its `start` action. Each
//! `// expect:` is the next value logged, and each `// fault:` is part of a fault on that line.

use passframe_runtime::{MatchConfig, Stage};
use passframe_tests::{Scene, build, kind, link};

#[test]
fn every_case_gives_its_answers() {
    for (name, bytes) in crate::cases("language") {
        println!("{name}");
        let source = String::from_utf8(bytes).unwrap();
        let program = link([&build(&source)]);
        let probe = kind(&program, 0, "Probe");
        let has_main = program.subaction_names(probe).any(|name| name == "Main");
        let mut scene = Scene::new(program, MatchConfig::new(Stage::flat(), [probe]));
        assert!(!has_main || scene.simulation.start_with_subaction(&mut scene.world, 0, "Main", 1));
        scene.wait(30);

        let marked = |mark| {
            (1..)
                .zip(source.lines())
                .filter_map(move |(number, line)| Some((number, line.split_once(mark)?.1)))
        };
        let (logs, faults): (Vec<_>, Vec<_>) =
            (marked("// expect: ").map(|found| found.1).collect(), marked("// fault: ").collect());
        assert!(!logs.is_empty() || !faults.is_empty(), "{name} expects nothing");
        assert_eq!(scene.faults().len(), faults.len(), "{name}: {:?}", scene.faults());
        for (fault, (line, text)) in scene.faults().iter().zip(faults) {
            assert!(
                fault.starts_with(&format!("test.moves:{line}:")) && fault.contains(text),
                "{name}: {fault}"
            );
        }
        assert_eq!(scene.logs(), logs, "{name}");
    }
}

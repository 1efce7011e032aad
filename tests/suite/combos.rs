//! The search for combos and loops, at its quickest depth unless `PASSFRAME_DEPTH` gives another.

use std::env;
use std::sync::LazyLock;

use passframe_combos::{Matchup, OneThread, QUICK_DEPTH, Report, Scope, Workers, search};
use passframe_tests::{build, find_kind, library_fighter, link, roster};

/// A fighter whose down tilt holds its victim in place. It can act again on frame `ACT`.
const PINNER: &str = "entity Pinner: Fighter {
    override subaction DownTilt(frames: ACT) {
        main {
            at 3; hitbox(id: 0, offset: (18, 12), radius: 22, damage: 4, angle: 170, set_knockback: 6, growth: 100, base: 10, hitstun: 3, sdi: 0)
            at 5; clear_hitboxes()
        }
    }
}";

fn pinner(frames: u32) -> Matchup {
    let program = link([&build(&PINNER.replace("ACT", &frames.to_string()))]);
    Matchup { fighter: find_kind(&program, "Pinner"), program, opponent: None }
}

/// Runs the tasks from the last to the first, as some thread might.
struct Backward;

impl Workers for Backward {
    fn run<T: Send>(&self, _: &str, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let mut results: Vec<_> = (0..count).rev().map(task).collect();
        results.reverse();
        results
    }
}

static SLOW_PINNER: LazyLock<(Matchup, Report)> = LazyLock::new(|| {
    let matchup = pinner(70);
    let report = search(&matchup, Scope::Everything, QUICK_DEPTH, &OneThread);
    (matchup, report)
});

#[test]
fn a_move_that_ends_before_its_hitstun_is_a_loop_whose_inputs_reproduce_it() {
    let matchup = pinner(7);
    let report = search(&matchup, Scope::Loops, QUICK_DEPTH, &OneThread);
    let found = report.inescapable_loops().next().expect("the loop is found");
    assert_eq!(found.moves, ["DownTilt"]);
    assert!(found.plays_as_reported(&matchup));
    assert!(!found.plays_as_reported(&pinner(70)));
}

#[test]
fn the_same_move_with_more_lag_is_no_loop() {
    let (_, report) = &*SLOW_PINNER;
    assert_eq!(report.inescapable_loops().count(), 0, "{}", report.text());
}

#[test]
fn every_combo_replays_from_its_json_and_is_guaranteed_only_where_it_works() {
    let (matchup, report) = &*SLOW_PINNER;
    let report: Report = serde_json::from_str(&serde_json::to_string(report).unwrap()).unwrap();
    assert!(
        report.combos.iter().any(|combo| combo.moves.starts_with(&["Jab1".into(), "Jab2".into()]))
    );
    for combo in &report.combos {
        assert!(combo.plays_as_reported(matchup), "{}", combo.title());
        assert!(!combo.escapable || !combo.escapes.is_empty(), "{}", combo.title());
        for percents in &combo.percents {
            let Some(guaranteed) = percents.guaranteed else { continue };
            assert!(percents.works.from <= guaranteed.from && guaranteed.to <= percents.works.to);
        }
    }
}

#[test]
fn a_combo_of_another_form_is_listed_under_that_form_alone() {
    let source = "entity Shifter: Fighter {
        override subaction DownSpecial(frames: 12) { main { at 6; become(Wolf) } }
    }
    entity Wolf: Shifter {
        override subaction DownTilt(frames: 14) {
            main { at 3; hitbox(id: 0, offset: (18, 12), radius: 14, damage: 17, angle: 88, base: 50, growth: 40); at 5; clear_hitboxes() }
        }
    }";
    let program = link([&build(source)]);
    let matchup = Matchup { fighter: find_kind(&program, "Shifter"), program, opponent: None };
    let report = search(&matchup, Scope::Combos, QUICK_DEPTH, &OneThread);
    let unusual = report.combos.iter().filter(|combo| combo.starter == "DownTilt");
    let mut starts: Vec<_> =
        unusual.filter_map(|it| it.demonstration.setup.preparation.as_deref()).collect();
    starts.dedup();
    assert_eq!(starts, ["as Wolf"]);
}

#[test]
fn the_order_of_the_tasks_changes_nothing() {
    let (matchup, report) = &*SLOW_PINNER;
    assert_eq!(search(matchup, Scope::Combos, QUICK_DEPTH, &Backward).combos, report.combos);
}

#[test]
fn no_bundled_fighter_nor_the_standard_one_has_an_inescapable_loop_or_carry() {
    let depth = env::var("PASSFRAME_DEPTH").map_or(QUICK_DEPTH, |depth| depth.parse().unwrap());
    let library = link([]);
    let standard = (library.clone(), library_fighter(&library));
    for (program, fighter) in
        roster().take(passframe_movesets::fighters().count()).chain([standard])
    {
        let matchup = Matchup { fighter, program, opponent: None };
        let report = search(&matchup, Scope::Loops, depth, &OneThread);
        assert_eq!(report.inescapable_loops().count(), 0, "{}", report.text());
    }
}

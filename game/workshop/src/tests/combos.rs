//! The Combos tab.

use std::time::Duration;

use super::harness::Harness;
use crate::command::TabKind;

const BOXER: &str = "entity Boxer: Fighter { weight = 100 }\n";

#[test]
fn a_search_runs_in_the_background_and_its_results_outlive_an_edit() {
    let mut harness = Harness::with_files(&[("a.moves", BOXER)]);
    harness.workshop.select_tab(TabKind::Combos);
    assert!(harness.show_frame().contains("Search Boxer"));

    let mut tab = std::mem::take(&mut harness.workshop.tabs.combos);
    tab.start_search(harness.build(), harness.build().find_entity("Boxer").unwrap());
    harness.workshop.tabs.combos = tab;
    while harness.show_frame().contains("Searching.") {
        std::thread::sleep(Duration::from_millis(100));
    }
    assert!(harness.show_frame().contains("Jab1 > Jab2"));

    harness.save_externally("a.moves", &BOXER.replace("100", "90"));
    harness.wait_for_text("from before your latest edit");
    assert!(harness.show_frame().contains("Jab1 > Jab2"));
}

//! Runs the combo search on all cores, with a progress bar.

use indicatif::{ProgressBar, ProgressStyle};
use passframe_combos::{Matchup, Report, Scope, Workers};
use rayon::prelude::*;

pub(crate) struct AllCores;

impl Workers for AllCores {
    fn run<T: Send>(&self, stage: &str, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        let style = ProgressStyle::with_template("Searching for {msg:<9} {wide_bar} {pos}/{len}")
            .expect("the template is valid");
        let progress =
            ProgressBar::new(count as u64).with_style(style).with_message(stage.to_owned());
        progress.tick();
        // Tasks differ a lot in length, so each is handed out by itself.
        let indices = (0..count).into_par_iter().with_max_len(1);
        let results = indices.map(&task).inspect(|_| progress.inc(1)).collect();
        progress.finish_and_clear();
        results
    }
}

pub(crate) fn search_on_all_cores(matchup: &Matchup, scope: Scope, depth: u8) -> Report {
    passframe_combos::search(matchup, scope, depth, &AllCores)
}

//! The stages, the rules and the search for loops that a moveset's tests can ask for.

use std::path::Path;
use std::sync::Arc;

use passframe_combos::{Finding, Matchup, OneThread, Report, Scope, search};
use passframe_compiler::TestHost;
use passframe_platform::Storage;
use passframe_runtime::fair::Clamps;
use passframe_runtime::{Kind, Program, Stage};

use crate::fair::FairPlayRules;
use crate::load::Loader;

/// Gives tests the bundled stages, the maps in a moveset's folder, and the standard fair play limits.
pub struct StandardTestHost<'a> {
    pub storage: &'static dyn Storage,
    /// The moveset's folder.
    pub folder: &'a Path,
    /// Runs the combo search, on as many threads as the caller has.
    pub search: fn(&Matchup, Scope, u8) -> Report,
}

impl<'a> StandardTestHost<'a> {
    /// Makes a host that searches on the calling thread.
    pub fn new(storage: &'static dyn Storage, folder: &'a Path) -> StandardTestHost<'a> {
        let search = |matchup: &Matchup, scope, depth| search(matchup, scope, depth, &OneThread);
        StandardTestHost { storage, folder, search }
    }
}

impl TestHost for StandardTestHost<'_> {
    fn load_stage(&self, name: &str) -> Result<Stage, String> {
        if let Some(stage) = passframe_stages::bundled(&name.to_lowercase()) {
            return Ok(stage);
        }
        let path = self.folder.join(name.replace('\\', "/"));
        let loaded = Loader::new(self.storage).stage(&path).map_err(|error| error.to_string())?;
        Ok(loaded.stage)
    }

    fn fair_play(&self) -> Clamps {
        FairPlayRules::standard().clamps()
    }

    fn find_loops(&self, program: &Arc<Program>, fighter: Kind, depth: u8) -> Vec<String> {
        let matchup = Matchup { program: program.clone(), fighter, opponent: None };
        let report = (self.search)(&matchup, Scope::Loops, depth);
        report.inescapable_loops().map(|found| Finding::Loop(found).heading()).collect()
    }
}

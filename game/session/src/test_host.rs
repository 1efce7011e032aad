//! The stages and the rules that a moveset's tests can ask for.

use std::path::Path;

use passframe_compiler::TestHost;
use passframe_platform::Storage;
use passframe_runtime::Stage;
use passframe_runtime::fair::Clamps;

use crate::fair::FairPlayRules;
use crate::load::Loader;

/// Gives tests the bundled stages, the maps in a moveset's folder, and the standard fair play limits.
pub struct StandardTestHost<'a> {
    pub storage: &'static dyn Storage,
    /// The moveset's folder.
    pub folder: &'a Path,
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
}

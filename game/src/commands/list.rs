//! `passframe list`: names what there is to play, and the folders that the game uses.

use std::io::{self, Write};

use clap::Args;
use passframe_platform::console::eprint_line;
use passframe_platform::task::processor_count;
use passframe_platform::{DISK, Folders};
use passframe_session::content::{Content, ContentScan};
use passframe_session::load::PackageCache;
use serde_json::json;

use crate::failure::Result;
use crate::json::print_json;

#[derive(Args)]
pub(super) struct ListArgs {
    /// Print the names as a JSON object
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub(super) fn run(self) -> Result {
        let folders = Folders::find();
        let cache = PackageCache::new(DISK, folders.cache.clone());
        let scan = ContentScan::start(&folders.content, &cache, processor_count());
        let mut content = Content::bundled();
        scan.finish(&mut content);
        for (file, errors) in content.broken_items() {
            eprint_line(format_args!(
                "warning: `{file}` in the content folder is left out:\n  {}",
                errors.join("\n  ")
            ));
        }

        let fighters: Vec<_> =
            content.fighters.iter().map(|fighter| fighter.name.as_str()).collect();
        let stages: Vec<_> = content.stages.iter().map(|stage| stage.name.as_str()).collect();
        let levels: Vec<_> = content.levels.iter().map(|level| level.name.as_str()).collect();
        if self.json {
            return Ok(print_json(&json!({
                "fighters": fighters,
                "stages": stages,
                "levels": levels,
                "enemies": content.enemy_names(),
            }))?);
        }

        let mut out = io::stdout();
        writeln!(out, "Fighters: {}", fighters.join(", "))?;
        writeln!(out, "Stages:   {}", stages.join(", "))?;
        writeln!(out, "Levels:   {}", levels.join(", "))?;
        writeln!(out, "Enemies:  {}", content.enemy_names().join(", "))?;
        writeln!(out)?;
        writeln!(out, "Content:  {}", folders.content.display())?;
        writeln!(out, "Replays:  {}", folders.replays.display())?;
        writeln!(out, "Profile:  {}", folders.profile.display())?;
        writeln!(out, "Settings: {}", folders.settings.display())?;
        Ok(())
    }
}

//! `passframe list`

use std::io::Write;

use clap::Args;
use passframe_platform::console::eprint_line;
use passframe_platform::{DISK, Folders};
use passframe_session::content::Content;

use crate::failure::Result;

#[derive(Args)]
pub(super) struct List {
    /// Print the names as a JSON object
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self) -> Result {
        let (folders, mut out) = (Folders::find(), std::io::stdout());
        let content = Content::scan(DISK, &folders.content);
        for (file, errors) in content.broken_items() {
            eprint_line(format_args!(
                "warning: `{file}` in the content folder is left out:\n  {}",
                errors.join("\n  ")
            ));
        }
        let fighters: Vec<_> = content.fighters.iter().map(|fighter| &fighter.name[..]).collect();
        let stages: Vec<_> = content.stages.iter().map(|arena| &arena.name[..]).collect();
        let (levels, enemies) = (
            content.levels.iter().map(|level| &level.name[..]).collect::<Vec<_>>(),
            &content.enemy_names,
        );
        if self.json {
            return Ok(writeln!(
                out,
                "{}",
                serde_json::json!({ "fighters": fighters, "stages": stages, "levels": levels, "enemies": enemies })
            )?);
        }
        writeln!(out, "Fighters: {}\nStages:   {}", fighters.join(", "), stages.join(", "))?;
        writeln!(out, "Levels:   {}\nEnemies:  {}\n", levels.join(", "), enemies.join(", "))?;
        let [content, replays, profile, settings] =
            [&folders.content, &folders.replays, &folders.profile, &folders.settings]
                .map(|path| path.display());
        Ok(writeln!(
            out,
            "Content:  {content}\nReplays:  {replays}\nProfile:  {profile}\nSettings: {settings}"
        )?)
    }
}

//! `passframe list`

use std::io::Write;

use clap::Args;

use crate::content::Content;
use crate::disk::Folders;
use crate::failure::{Outcome, tell};

#[derive(Args)]
pub(super) struct List {
    /// Print the names as a JSON object
    #[arg(long)]
    json: bool,
}

impl List {
    pub(super) fn run(self) -> Outcome {
        let (folders, mut out) = (Folders::find(), std::io::stdout());
        let content = Content::gather(&folders.content);
        for (file, errors) in content.broken() {
            tell(format_args!(
                "warning: `{file}` in the content folder is left out:\n  {}",
                errors.join("\n  ")
            ));
        }
        let fighters: Vec<_> = content.fighters.iter().map(|fighter| &fighter.name[..]).collect();
        let stages: Vec<_> = content.arenas.iter().map(|arena| &arena.name[..]).collect();
        if self.json {
            return Ok(writeln!(
                out,
                "{}",
                serde_json::json!({ "fighters": fighters, "stages": stages })
            )?);
        }
        writeln!(out, "Fighters: {}\nStages:   {}\n", fighters.join(", "), stages.join(", "))?;
        let [content, replays, settings] =
            [&folders.content, &folders.replays, &folders.settings].map(|path| path.display());
        Ok(writeln!(out, "Content:  {content}\nReplays:  {replays}\nSettings: {settings}")?)
    }
}

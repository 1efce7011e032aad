//! What the commands that make a fighter's folder share.

use std::path::Path;
use std::{fs, io};

use passframe_platform::is_hidden;

use crate::failure::{Failure, Result};

/// Checks that a folder is empty, or does not exist yet.
pub(super) fn check_is_empty(folder: &Path) -> Result {
    let name = folder.display();
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => {
            let reason = error.kind();
            return Err(Failure::Request(format!("cannot make the folder `{name}`: {reason}")));
        }
    };
    // A hidden file, such as `.git`, is no part of a moveset.
    if entries.flatten().all(|entry| is_hidden(&entry.path())) {
        return Ok(());
    }
    Err(Failure::Request(format!("`{name}` has files in it already; give a new folder")))
}

/// Lists the commands to try on a new fighter, ending with one more and its purpose.
pub(super) fn next_steps(folder: &Path, last_command: &str, last_purpose: &str) -> String {
    let folder = folder.display().to_string();
    // A path that might need quoting in a shell is shown as `DIR`.
    let is_shell_safe = folder.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
    let path = if is_shell_safe { &folder } else { "DIR" };
    let steps = [
        ("play", "to fight"),
        ("workshop", "to see its moves, and to animate"),
        ("check", "after each change"),
        (last_command, last_purpose),
    ];
    let line = |(command, purpose): (&str, &str)| {
        let padding = " ".repeat("workshop".len() - command.len());
        format!("  passframe {command} {path}{padding}    {purpose}")
    };
    steps.map(line).join("\n")
}

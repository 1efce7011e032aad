//! Where the game keeps a player's files.

use std::path::{Path, PathBuf};

/// The paths of a player's files and folders. None of them need exist yet.
#[derive(Clone, Debug)]
pub struct Folders {
    pub settings: PathBuf,
    /// The folder of the fighters, stages and rules files that the player has added.
    pub content: PathBuf,
    /// The folder of what has been compiled from `content`. It is safe to delete.
    pub cache: PathBuf,
    pub replays: PathBuf,
    /// The file that lists the fighters which were picked last.
    pub recent_picks: PathBuf,
    /// The file that records progress in the adventure.
    pub profile: PathBuf,
    /// The folder that caches the fighters and stages that online peers have sent.
    pub downloads: PathBuf,
    /// The folder of copies of unsaved edits from the workshop, which is the game's moveset editor.
    pub recovery: PathBuf,
    /// The folder with a log of each crash.
    pub crashes: PathBuf,
    /// The folder where Rivals of Aether keeps the characters that the player is making. It is only read.
    pub rivals_workshop: Option<PathBuf>,
}

impl Folders {
    /// Returns the system's usual places, unless `PASSFRAME_HOME` names one folder for everything.
    #[cfg(not(target_family = "wasm"))]
    pub fn find() -> Folders {
        if let Some(home) = std::env::var_os("PASSFRAME_HOME").filter(|home| !home.is_empty()) {
            return Folders::within(Path::new(&home));
        }
        // The empty strings are a domain and an organisation, which the game's folders do not name.
        let Some(usual) = directories::ProjectDirs::from("", "", "Passframe") else {
            // The system has no home folder for this user.
            return Folders::within(Path::new(".passframe"));
        };
        let settings = usual.config_dir().join("settings.toml");
        let rivals_workshop = directories::BaseDirs::new()
            .map(|system| system.data_local_dir().join("RivalsofAether").join("workshop"));
        Folders { settings, rivals_workshop, ..Folders::within(usual.data_dir()) }
    }

    /// Puts everything in one folder.
    pub fn within(home: &Path) -> Folders {
        Folders {
            settings: home.join("settings.toml"),
            content: home.join("content"),
            cache: home.join("cache"),
            replays: home.join("replays"),
            recent_picks: home.join("recent.txt"),
            profile: home.join("profile.txt"),
            downloads: home.join("downloads"),
            recovery: home.join("recovery"),
            crashes: home.join("crashes"),
            rivals_workshop: None,
        }
    }
}

//! The fighters that have been picked lately, which the menus offer again.

use std::path::PathBuf;
use std::sync::Arc;

use passframe_platform::{Folders, Storage};

use super::FighterEntry;

/// This many fill one page of the fighter grid.
const MAX_RECENT_PICKS: usize = 32;

/// The fighters, newest first. Their file has a line for each, such as `Mallet` or `Chess/rook/Rook`: a
/// custom fighter's path from the content folder, and then its title.
pub struct RecentPicks {
    storage: &'static dyn Storage,
    file: PathBuf,
    content_folder: PathBuf,
    lines: Vec<String>,
}

impl RecentPicks {
    /// Reads the file. One that is missing or unreadable lists nothing.
    pub fn open(storage: &'static dyn Storage, folders: &Folders) -> RecentPicks {
        let text = storage.read_text(&folders.recent_picks).ok().flatten().unwrap_or_default();
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
        let lines = lines.filter(|line| !line.is_empty()).take(MAX_RECENT_PICKS);
        RecentPicks {
            storage,
            file: folders.recent_picks.clone(),
            content_folder: folders.content.clone(),
            lines: lines.map(String::from).collect(),
        }
    }

    fn line_for(&self, fighter: &FighterEntry) -> String {
        let Some(path) = fighter.path() else { return fighter.title.clone() };
        let relative_path = path.strip_prefix(&self.content_folder).unwrap_or(path);
        let parts: Vec<_> = relative_path.iter().map(|part| part.to_string_lossy()).collect();
        format!("{}/{}", parts.join("/"), fighter.title)
    }

    /// Lists the recent picks that are among some fighters, newest first.
    pub fn among(&self, fighters: &[Arc<FighterEntry>]) -> Vec<Arc<FighterEntry>> {
        let fighter_lines: Vec<_> = fighters.iter().map(|fighter| self.line_for(fighter)).collect();
        let index_of = |line| fighter_lines.iter().position(|other| other == line);
        self.lines.iter().filter_map(index_of).map(|index| fighters[index].clone()).collect()
    }

    /// Moves some fighters to the front of the list, in the order given, and saves it.
    pub fn add<'a>(&mut self, picked: impl IntoIterator<Item = &'a Arc<FighterEntry>>) {
        let picked_lines = picked.into_iter().map(|fighter| self.line_for(fighter));
        let mut lines = Vec::new();
        for line in picked_lines.chain(self.lines.iter().cloned()) {
            if lines.len() < MAX_RECENT_PICKS && !lines.contains(&line) {
                lines.push(line);
            }
        }
        if lines != self.lines {
            self.lines = lines;
            let text = self.lines.join("\n") + "\n";
            // The list is a convenience, so a failure is not worth a warning as a match starts.
            _ = self.storage.save_with_folder(&self.file, text.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use passframe_platform::MemoryStorage;

    use super::*;
    use crate::Fighter;

    #[test]
    fn picks_move_to_the_front_and_the_oldest_drop_off() {
        let storage: &dyn Storage = Box::leak(Box::new(MemoryStorage::default()));
        let folders = Folders::within(Path::new(""));
        let open = || RecentPicks::open(storage, &folders);
        // Every copy has the same name and the same title.
        let original = Fighter::bundled("mallet").unwrap();
        let copy = |number| {
            let path = Some(format!("content/{number}/mallet").into());
            Arc::new(FighterEntry::from(Fighter { path, ..original.clone() }))
        };
        let copies: Vec<_> = (0..40).map(copy).collect();
        let recent_numbers = || -> Vec<usize> {
            let number_of = |pick| copies.iter().position(|copy| *copy == pick);
            open().among(&copies).into_iter().filter_map(number_of).collect()
        };
        let typed =
            "\u{feff}0/mallet/Mallet \r\n\r\ngone/Gone\r\n1/mallet/Mallet\r\n2/mallet/Mallet";
        storage.save(&folders.recent_picks, typed.as_bytes()).unwrap();

        open().add([&copies[2], &copies[3], &copies[2]]);
        assert_eq!(recent_numbers(), [2, 3, 0, 1]);

        open().add(&copies[9..]);
        assert_eq!(recent_numbers(), Vec::from_iter((9..40).chain([2])));
    }
}

//! The fighters that have been picked lately, which the menus offer again.

use std::path::PathBuf;

use passframe_platform::Storage;

/// This many fill one page of the fighter grid.
const MAX_RECENT_PICKS: usize = 32;

/// The names of the fighters, newest first. Their file has one on each line.
pub struct RecentPicks {
    storage: &'static dyn Storage,
    path: PathBuf,
    names: Vec<String>,
}

impl RecentPicks {
    /// Reads the file. One that is missing or unreadable lists nothing.
    pub fn open(storage: &'static dyn Storage, path: PathBuf) -> RecentPicks {
        let text = storage.read_text(&path).ok().flatten().unwrap_or_default();
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
        let names = lines.filter(|line| !line.is_empty()).take(MAX_RECENT_PICKS);
        RecentPicks { storage, path, names: names.map(String::from).collect() }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Moves some fighters to the front of the list, in the order given, and saves it.
    pub fn add(&mut self, picked: &[&str]) {
        let mut names: Vec<String> = Vec::new();
        for name in picked.iter().copied().chain(self.names.iter().map(String::as_str)) {
            if names.len() < MAX_RECENT_PICKS && !names.iter().any(|listed| listed == name) {
                names.push(name.into());
            }
        }
        if names != self.names {
            self.names = names;
            let text = self.names.join("\n") + "\n";
            // The list is a convenience, so a failure is not worth a warning as a match starts.
            _ = self.storage.save_with_folder(&self.path, text.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use passframe_platform::MemoryStorage;

    use super::*;

    #[test]
    fn picks_move_to_the_front_and_the_oldest_drop_off() {
        let storage: &dyn Storage = Box::leak(Box::new(MemoryStorage::default()));
        let open = || RecentPicks::open(storage, "recent.txt".into());
        storage.save("recent.txt".as_ref(), "\u{feff}a \r\n\r\nb\r\nc".as_bytes()).unwrap();

        open().add(&["c", "d", "c"]);
        assert_eq!(open().names(), ["c", "d", "a", "b"]);

        for number in 1..MAX_RECENT_PICKS {
            open().add(&[&number.to_string()]);
        }
        assert_eq!(open().names()[MAX_RECENT_PICKS - 2..], ["1", "c"]);
    }
}

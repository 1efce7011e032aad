//! The profile: a text file that stores a player's progress in the adventure.
//!
//! The file is a tree of blocks, each with a *tag* that says what kind of block it is. `blocks`
//! reads and writes that syntax, and `schema` says which blocks and keys a profile has.

mod blocks;
mod schema;
#[cfg(test)]
mod tests;

use std::mem;
use std::path::PathBuf;

use blocks::{Block, TAG_KEY};
use passframe_platform::Storage;
pub use schema::LevelRecord;
use schema::{LEVEL_TAG, NAME_KEY, UNLOCK_TAG, empty_profile, parse_profile};

/// The levels that a player has finished, and the fighters that they have unlocked.
///
/// Each change is saved at once. If the file is damaged or cannot be written, the change returns a
/// message for the player, and lasts only until the game is closed. A damaged file is never
/// overwritten.
pub struct Profile {
    storage: &'static dyn Storage,
    path: PathBuf,
    root: Block,
}

impl Profile {
    /// Reads a profile. A missing file gives an empty one. So does a damaged file, along with a
    /// message for the player.
    pub fn open(storage: &'static dyn Storage, path: PathBuf) -> (Profile, Option<String>) {
        let mut profile = Profile { storage, path, root: empty_profile() };
        let error = profile.reload().err();
        (profile, error)
    }

    /// Returns a level's best results, or `None` if it has never been finished.
    pub fn level_record(&self, level_name: &str) -> Option<LevelRecord> {
        let index = self.block_index(LEVEL_TAG, level_name)?;
        LevelRecord::read(&self.root.children[index]).ok()
    }

    pub fn has_unlocked(&self, fighter_name: &str) -> bool {
        self.block_index(UNLOCK_TAG, fighter_name).is_some()
    }

    /// Records that a level has been finished, and keeps the best of its results.
    pub fn record_finish(&mut self, level_name: &str, run: LevelRecord) -> Result<(), String> {
        self.edit_and_save(LEVEL_TAG, level_name, |block| {
            let previous = LevelRecord::read(block).unwrap_or(run);
            previous.best_with(run).write(block);
        })
    }

    pub fn unlock(&mut self, fighter_name: &str) -> Result<(), String> {
        self.edit_and_save(UNLOCK_TAG, fighter_name, |_| {})
    }

    /// Edits the block with this tag and name, which is added if it is missing, and saves the file.
    /// The file is first read again, in case something else has changed it.
    fn edit_and_save(
        &mut self,
        tag: &str,
        name: &str,
        edit: impl FnOnce(&mut Block),
    ) -> Result<(), String> {
        let reload_result = self.reload();
        edit(self.find_or_add_block(tag, name));
        // A file that could not be read stops the save, but not the edit in memory.
        reload_result?;
        let text = self.root.to_string();
        self.storage
            .save_with_folder(&self.path, text.as_bytes())
            .map_err(|error| error.to_string())
    }

    /// Replaces the blocks in memory with the file's, but keeps any that the file lacks.
    fn reload(&mut self) -> Result<(), String> {
        let stored_root = self.read_file().map_err(|reason| {
            format!(
                "{}: {reason}\nThe file is kept as it is, and no progress is saved until it is fixed or moved.",
                self.path.display()
            )
        })?;
        let old_root = mem::replace(&mut self.root, stored_root);
        for block in old_root.children {
            let tag = block.get(TAG_KEY).unwrap_or_default();
            let name = block.get(NAME_KEY).unwrap_or_default();
            if self.block_index(tag, name).is_none() {
                self.root.children.push(block);
            }
        }
        Ok(())
    }

    fn read_file(&self) -> Result<Block, String> {
        match self.storage.read_text(&self.path)? {
            Some(text) => parse_profile(&text).map_err(|error| error.to_string()),
            None => Ok(empty_profile()),
        }
    }

    /// Returns the index, among the root's children, of the block with this tag and name.
    fn block_index(&self, tag: &str, name: &str) -> Option<usize> {
        let name = sanitize_name(name);
        let mut blocks = self.root.children.iter();
        blocks
            .position(|block| block.get(TAG_KEY) == Some(tag) && block.get(NAME_KEY) == Some(&name))
    }

    fn find_or_add_block(&mut self, tag: &str, name: &str) -> &mut Block {
        if let Some(index) = self.block_index(tag, name) {
            return &mut self.root.children[index];
        }
        let mut block = Block::new(tag);
        block.set(NAME_KEY, sanitize_name(name));
        let index = self.root.children.len();
        self.root.children.push(block);
        &mut self.root.children[index]
    }
}

/// Makes a name fit to store. A value is the rest of its line and is trimmed when it is read, so it
/// can have no line end in it, and no space round it.
fn sanitize_name(name: &str) -> String {
    name.replace(char::is_control, "?").trim().into()
}

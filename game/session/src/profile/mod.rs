//! A player's progress in the adventure.

mod blocks;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use blocks::{Block, Flaw, TAG};
use passframe_platform::Storage;
use passframe_stages::typos::typo_hint;

const VERSION: u32 = 1;
const LEVEL: &str = "Level";
const UNLOCK: &str = "Unlock";
const FIGURES: [&str; 3] = ["Ticks", "Gems", "Secrets"];

/// The best of each, over all the times that a level has been finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelRecord {
    pub ticks: u32,
    pub gems: u32,
    pub secrets: u32,
}

pub struct Profile {
    storage: &'static dyn Storage,
    path: PathBuf,
    root: Block,
}

fn blank() -> Block {
    let mut root = Block::tagged("Profile");
    root.set("Version", VERSION);
    root
}

/// A value is the rest of its line, so a name can have no line end in it.
fn storable(name: &str) -> String {
    name.replace(char::is_control, "?").trim().into()
}

fn number(block: &Block, key: &str) -> Result<u32, Flaw> {
    let (text, line) =
        block.entry(key).ok_or((block.line, format!("this block has no `{key}`")))?;
    let cause = typo_hint(text).map(|slip| format!(": {}", slip.split(';').next().unwrap_or(slip)));
    let wrong =
        format!("`{key}` should be a whole number, not \"{text}\"{}", cause.unwrap_or_default());
    text.parse().map_err(|_| (line, wrong))
}

fn record(block: &Block) -> Result<LevelRecord, Flaw> {
    let [ticks, gems, secrets] = FIGURES.map(|key| number(block, key));
    Ok(LevelRecord { ticks: ticks?, gems: gems?, secrets: secrets? })
}

fn verify(block: &Block, tags: &[&str]) -> Result<(), Flaw> {
    let (tag, line) = block.entry(TAG).unwrap_or_default();
    match tag {
        _ if !tags.contains(&tag) => {
            let known = if tags.is_empty() {
                "no block belongs here".into()
            } else {
                format!("here it can be {}", tags.join(" or "))
            };
            return Err((line, format!("the tag \"{tag}\" is unknown; {known}")));
        }
        LEVEL | UNLOCK if block.get("Name").is_none() => {
            return Err((block.line, "this block has no `Name`".into()));
        }
        LEVEL => _ = record(block)?,
        UNLOCK => {}
        _ => {
            let (version, line) =
                (number(block, "Version")?, block.entry("Version").unwrap_or_default().1);
            if version > VERSION {
                return Err((
                    line,
                    format!(
                        "it has version {version}, and this Passframe reads up to version {VERSION}"
                    ),
                ));
            }
        }
    }
    block
        .blocks
        .iter()
        .try_for_each(|inner| verify(inner, if tag == "Profile" { &[LEVEL, UNLOCK] } else { &[] }))
}

impl Profile {
    /// A damaged file gives a blank profile, and a message.
    pub fn open(storage: &'static dyn Storage, path: PathBuf) -> (Profile, Option<String>) {
        let mut profile = Profile { storage, path, root: blank() };
        let problem = profile.read().map(|root| profile.root = root).err();
        (profile, problem)
    }

    fn read(&self) -> Result<Block, String> {
        let parse = |text: String| {
            Block::read(&text)
                .and_then(|root| verify(&root, &["Profile"]).map(|()| root))
                .map_err(|(line, what)| format!("line {line}: {what}"))
        };
        let root =
            self.storage.read_text(&self.path).and_then(|text| text.map_or(Ok(blank()), parse));
        root.map_err(|why| format!("{}: {why}\nThe file is kept as it is, and no progress is saved until it is mended or moved.", self.path.display()))
    }

    fn place(&self, tag: &str, name: &str) -> Option<usize> {
        self.root.blocks.iter().position(|block| {
            block.get(TAG) == Some(tag) && block.get("Name") == Some(&storable(name))
        })
    }

    pub fn level_record(&self, level: &str) -> Option<LevelRecord> {
        record(&self.root.blocks[self.place(LEVEL, level)?]).ok()
    }

    pub fn has_unlocked(&self, fighter: &str) -> bool {
        self.place(UNLOCK, fighter).is_some()
    }

    pub fn record_finish(&mut self, level: &str, new: LevelRecord) -> Result<(), String> {
        self.change(LEVEL, level, |block| {
            let old = record(block).unwrap_or(new);
            let best =
                [old.ticks.min(new.ticks), old.gems.max(new.gems), old.secrets.max(new.secrets)];
            FIGURES.into_iter().zip(best).for_each(|(key, value)| block.set(key, value));
        })
    }

    pub fn unlock(&mut self, fighter: &str) -> Result<(), String> {
        self.change(UNLOCK, fighter, |_| {})
    }

    /// It starts from the file as it is now, and keeps what is only in memory too. If the file is
    /// damaged or cannot be written, the change lasts until the game is closed.
    fn change(
        &mut self,
        tag: &str,
        name: &str,
        change: impl FnOnce(&mut Block),
    ) -> Result<(), String> {
        let stored = self.read().map(|stored| {
            for block in std::mem::replace(&mut self.root, stored).blocks {
                let is_lost = self
                    .place(
                        block.get(TAG).unwrap_or_default(),
                        block.get("Name").unwrap_or_default(),
                    )
                    .is_none();
                self.root.blocks.extend(is_lost.then_some(block));
            }
        });
        let place = self.place(tag, name).unwrap_or_else(|| {
            self.root.blocks.push(Block::tagged(tag));
            self.root.blocks.len() - 1
        });
        self.root.blocks[place].set("Name", storable(name));
        change(&mut self.root.blocks[place]);
        stored?;
        self.storage
            .save_with_folder(&self.path, self.root.to_string().as_bytes())
            .map_err(|failure| failure.to_string())
    }
}

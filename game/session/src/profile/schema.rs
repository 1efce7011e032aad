//! The blocks and the keys that a profile has.
//!
//! The root is a `Profile` block with a `Version`. Inside it is a `Level` block for each level that has
//! been finished, and an `Unlock` block for each fighter that has been unlocked. Both have a `Name`.
//! A block's kind, such as `Level`, is called its *tag*.

use passframe_stages::typos::typo_hint;

use super::blocks::{Block, Entry, LineError, TAG_KEY};

/// The latest version of the file format.
const VERSION: u32 = 1;

const PROFILE_TAG: &str = "Profile";
pub(super) const LEVEL_TAG: &str = "Level";
pub(super) const UNLOCK_TAG: &str = "Unlock";

const VERSION_KEY: &str = "Version";
pub(super) const NAME_KEY: &str = "Name";
const TICKS_KEY: &str = "Ticks";
const GEMS_KEY: &str = "Gems";
const SECRETS_KEY: &str = "Secrets";

/// The results of finishing a level. A profile keeps the best of each field, which may have come from
/// different runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LevelRecord {
    /// The time that the level took.
    pub ticks: u32,
    pub gems: u32,
    pub secrets: u32,
}

impl LevelRecord {
    /// Reads a `Level` block.
    pub(super) fn read(block: &Block) -> Result<LevelRecord, LineError> {
        Ok(LevelRecord {
            ticks: parse_number(block, TICKS_KEY)?,
            gems: parse_number(block, GEMS_KEY)?,
            secrets: parse_number(block, SECRETS_KEY)?,
        })
    }

    pub(super) fn write(self, block: &mut Block) {
        block.set(TICKS_KEY, self.ticks);
        block.set(GEMS_KEY, self.gems);
        block.set(SECRETS_KEY, self.secrets);
    }

    /// Takes the better of each field from two records.
    pub(super) fn best_with(self, other: LevelRecord) -> LevelRecord {
        LevelRecord {
            ticks: self.ticks.min(other.ticks),
            gems: self.gems.max(other.gems),
            secrets: self.secrets.max(other.secrets),
        }
    }
}

/// Returns the root block of a profile with no progress.
pub(super) fn empty_profile() -> Block {
    let mut root = Block::new(PROFILE_TAG);
    root.set(VERSION_KEY, VERSION);
    root
}

/// Parses a profile's text, and checks that its blocks have the tags and the keys that they should.
pub(super) fn parse_profile(text: &str) -> Result<Block, LineError> {
    let root = Block::parse(text)?;
    check_tag(&root, &[PROFILE_TAG])?;
    check_version(&root)?;
    for block in &root.children {
        check_tag(block, &[LEVEL_TAG, UNLOCK_TAG])?;
        block.require(NAME_KEY)?;
        if block.get(TAG_KEY) == Some(LEVEL_TAG) {
            LevelRecord::read(block)?;
        }
        // No block belongs inside a `Level` or an `Unlock`, so no tag is allowed.
        for child in &block.children {
            check_tag(child, &[])?;
        }
    }
    Ok(root)
}

fn check_tag(block: &Block, allowed_tags: &[&str]) -> Result<(), LineError> {
    let Entry { value: tag, line, .. } = block.require(TAG_KEY)?;
    if allowed_tags.contains(&tag.as_str()) {
        return Ok(());
    }
    let hint = match allowed_tags {
        [] => "no block belongs here".into(),
        _ => format!("here it can be {}", allowed_tags.join(" or ")),
    };
    Err(LineError::new(*line, format!("the tag \"{tag}\" is unknown; {hint}")))
}

fn check_version(root: &Block) -> Result<(), LineError> {
    let version = parse_number(root, VERSION_KEY)?;
    if version > VERSION {
        let message =
            format!("it has version {version}, and this Passframe reads up to version {VERSION}");
        return Err(LineError::new(root.require(VERSION_KEY)?.line, message));
    }
    Ok(())
}

fn parse_number(block: &Block, key: &str) -> Result<u32, LineError> {
    let Entry { value, line, .. } = block.require(key)?;
    value.parse().map_err(|_| {
        let mut message = format!("`{key}` should be a whole number, not \"{value}\"");
        if let Some(hint) = typo_hint(value) {
            // The advice after the hint's semicolon, such as "write a point", is wrong for an integer.
            let cause = hint.split(';').next().unwrap_or(hint);
            message += &format!(": {cause}");
        }
        LineError::new(*line, message)
    })
}

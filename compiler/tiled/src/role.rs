//! Roles: what an object, a tile or a layer is for, as its class or its name says.

use crate::typos::closest_word;

/// A word of this many bytes is too long to be a misspelt role.
const LONG_WORD_BYTES: usize = 16;

/// What part something plays in a stage. `docs/stages.md` describes each role for authors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Solid,
    Platform,
    /// A solid that attacks can break.
    Block,
    Ledge,
    Spawn,
    /// Where a player comes back after a knockout.
    Respawn,
    /// The rectangle outside which a fighter is knocked out.
    Blast,
    Camera,
    /// A route for moving terrain to follow.
    Path,
    /// An area that locks the players in until they beat its waves of enemies.
    Brawl,
    /// A false wall, which vanishes when a player enters it.
    Secret,
    /// An area with its own colour grade, music or caption.
    Mood,
    /// An area that has rock behind it instead of sky.
    Cave,
    /// An entity that an adventure level places. Its class starts with a capital, and names no
    /// other role.
    Entity,
    /// Decoration, which has no part in play.
    Scenery,
}

/// The word that names each role.
const ROLE_WORDS: [(&str, Role); 14] = [
    ("solid", Role::Solid),
    ("platform", Role::Platform),
    ("block", Role::Block),
    ("ledge", Role::Ledge),
    ("spawn", Role::Spawn),
    ("respawn", Role::Respawn),
    ("blast", Role::Blast),
    ("camera", Role::Camera),
    ("path", Role::Path),
    ("brawl", Role::Brawl),
    ("secret", Role::Secret),
    ("mood", Role::Mood),
    ("cave", Role::Cave),
    ("scenery", Role::Scenery),
];

/// Splits a text into its runs of letters, in lower case.
fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    text.split(|character: char| !character.is_alphabetic()).map(str::to_lowercase)
}

impl Role {
    /// Finds the last word of a class or a name that is a role, so that `Solids`, `blast zone` and
    /// `platform_path` all mean what they seem to.
    pub(crate) fn named_in(text: &str) -> Option<Role> {
        words(text).rev().find_map(|word| Role::from_word(&word))
    }

    /// Looks up a word, which may be a plural.
    fn from_word(word: &str) -> Option<Role> {
        let singular = word.strip_suffix('s').unwrap_or(word);
        let (_, role) = ROLE_WORDS.into_iter().find(|&(role_word, _)| role_word == singular)?;
        Some(role)
    }

    /// Whether the role marks an area that only a level can have.
    pub(crate) fn is_level_only(self) -> bool {
        matches!(self, Role::Brawl | Role::Secret | Role::Mood | Role::Cave)
    }

    pub(crate) fn is_terrain(self) -> bool {
        matches!(self, Role::Solid | Role::Platform | Role::Block)
    }

    /// Returns a hint for an author whose texts name no role: the role that one of them misspells,
    /// or else a list of them all.
    pub(crate) fn hint<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
        let role_words = ROLE_WORDS.map(|(word, _)| word);
        let suggestion = texts
            .into_iter()
            .flat_map(words)
            .filter(|word| word.len() < LONG_WORD_BYTES)
            .find_map(|word| closest_word(word.trim_end_matches('s'), role_words));
        match suggestion {
            Some(word) => format!("did you mean `{word}`?"),
            None => format!("the classes are `{}`", role_words.join("`, `")),
        }
    }
}

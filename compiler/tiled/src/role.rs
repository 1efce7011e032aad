//! What an object, a tile or a layer is for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Solid,
    Platform,
    Block,
    Ledge,
    Spawn,
    Respawn,
    Blast,
    Camera,
    Path,
    Brawl,
    Secret,
    Mood,
    Cave,
    /// In a level, whatever has a class that starts with a capital and is no other role.
    Entity,
    /// It has no part in play.
    Scenery,
}

const WORDS: [(&str, Role); 14] = [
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

fn words(text: &str) -> impl DoubleEndedIterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase)
}

impl Role {
    /// The last word of a class or a name that is a role, so that `Solids`, `blast zone` and
    /// `platform_path` all mean what they seem to.
    pub(crate) fn named_in(text: &str) -> Option<Role> {
        words(text).rev().find_map(|word| {
            let word = word.strip_suffix('s').unwrap_or(&word);
            WORDS.iter().find(|known| known.0 == word).map(|known| known.1)
        })
    }

    pub(crate) fn is_of_levels(self) -> bool {
        matches!(self, Role::Brawl | Role::Secret | Role::Mood | Role::Cave)
    }

    pub(crate) fn is_terrain(self) -> bool {
        matches!(self, Role::Solid | Role::Platform | Role::Block)
    }

    /// What to tell an author whose text names no role.
    pub(crate) fn hint<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
        let mut words = texts.into_iter().flat_map(words).filter(|word| word.len() < 16);
        match words.find_map(|word| nearest(word.trim_end_matches('s'), WORDS.map(|known| known.0)))
        {
            Some(word) => format!("did you mean `{word}`?"),
            None => format!("the classes are `{}`", WORDS.map(|known| known.0).join("`, `")),
        }
    }
}

/// The word that is meant, if `written` is a slip of the hand away from one.
pub(crate) fn nearest<'a>(
    written: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let distances = known.into_iter().map(|word| (strsim::osa_distance(written, word), word));
    distances.filter(|&(distance, word)| distance <= word.len() / 4).min().map(|found| found.1)
}

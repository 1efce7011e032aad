//! Narrowing down the fighters that the grid shows, by group or by a search.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_session::content::FighterEntry;

use crate::context::GameContext;

/// One row of the grid's side list.
#[derive(Clone, PartialEq)]
pub(super) enum Group {
    All,
    Recent,
    Bundled,
    /// A subfolder of the content folder, by its path from there. It includes its own subfolders.
    Folder(PathBuf),
}

impl Group {
    /// Lists the groups for some fighters, with each folder before its subfolders.
    pub(super) fn list(context: &GameContext, fighters: &[Arc<FighterEntry>]) -> Vec<Group> {
        let mut folders = BTreeSet::new();
        for path in fighters.iter().filter_map(|fighter| relative_path(context, fighter)) {
            let ancestors = containing_folder(path).ancestors();
            folders.extend(ancestors.filter(|folder| !folder.as_os_str().is_empty()));
        }
        let mut groups = vec![Group::All, Group::Recent, Group::Bundled];
        groups.extend(folders.into_iter().map(|folder| Group::Folder(folder.into())));
        groups
    }

    pub(super) fn label(&self) -> String {
        match self {
            Group::All => "All".into(),
            Group::Recent => "Recent".into(),
            Group::Bundled => "Built in".into(),
            Group::Folder(path) => path.file_name().unwrap_or_default().display().to_string(),
        }
    }

    /// Returns how many listed folders this one is inside.
    pub(super) fn depth(&self) -> usize {
        match self {
            Group::Folder(path) => path.components().count() - 1,
            _ => 0,
        }
    }

    /// Lists the group's fighters, in the order to show them.
    pub(super) fn members(
        &self,
        context: &GameContext,
        fighters: &[Arc<FighterEntry>],
    ) -> Vec<Arc<FighterEntry>> {
        match self {
            Group::All => sorted_where(fighters, |_| true),
            Group::Recent => context.recent_picks.among(fighters),
            Group::Bundled => sorted_where(fighters, is_bundled),
            Group::Folder(folder) => sorted_where(fighters, |fighter| {
                relative_path(context, fighter).is_some_and(|path| path.starts_with(folder))
            }),
        }
    }
}

/// Lists the fighters whose title or path has every word of a query, in any letter case. Those whose
/// title starts with the query come first, and then those whose title alone has the words.
pub(super) fn search(
    context: &GameContext,
    fighters: &[Arc<FighterEntry>],
    query: &str,
) -> Vec<Arc<FighterEntry>> {
    let query = query.to_lowercase();
    let has_words = |text: &str| query.split_whitespace().all(|word| text.contains(word));
    let mut found = sorted_where(fighters, |fighter| {
        let path = relative_path(context, fighter).unwrap_or(Path::new("")).with_extension("");
        has_words(&format!("{} {}", fighter.title, path.display()).to_lowercase())
    });
    found.sort_by_cached_key(|fighter| {
        let title = fighter.title.to_lowercase();
        // `false` sorts first.
        (!title.starts_with(query.trim()), !has_words(&title))
    });
    found
}

/// Returns a fighter's path from the content folder, if it is in there.
pub(super) fn relative_path<'a>(
    context: &GameContext,
    fighter: &'a FighterEntry,
) -> Option<&'a Path> {
    fighter.path()?.strip_prefix(&context.folders.content).ok()
}

/// Returns the folder in which the player has put a moveset. Unpacking `rook.zip` often gives
/// `rook/rook` or `rook-main/rook`, and such a wrapper does not count.
fn containing_folder(moveset: &Path) -> &Path {
    let lowercase_stem =
        |path: &Path| path.file_stem().unwrap_or_default().display().to_string().to_lowercase();
    let parent = moveset.parent().unwrap_or(moveset);
    let suffix = lowercase_stem(parent).strip_prefix(&lowercase_stem(moveset)).map(String::from);
    let is_wrapper = suffix.is_some_and(|suffix| !suffix.starts_with(char::is_alphabetic));
    if is_wrapper { parent.parent().unwrap_or(parent) } else { parent }
}

fn is_bundled(fighter: &FighterEntry) -> bool {
    fighter.path().is_none() && passframe_movesets::fighters().any(|name| name == fighter.name)
}

/// Lists the fighters that pass a test: the bundled ones in their own order, and then the rest by title.
fn sorted_where(
    fighters: &[Arc<FighterEntry>],
    test: impl Fn(&FighterEntry) -> bool,
) -> Vec<Arc<FighterEntry>> {
    let mut passed: Vec<_> = fighters.iter().filter(|fighter| test(fighter)).cloned().collect();
    // `None` sorts first.
    passed
        .sort_by_cached_key(|fighter| (!is_bundled(fighter)).then(|| fighter.title.to_lowercase()));
    passed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_only_wraps_a_moveset_is_not_a_group() {
        for (moveset, folder) in [
            ("rook", ""),
            ("Chess/rook.pfpack", "Chess"),
            ("Chess/Rook/rook", "Chess"),
            ("rook-main/rook", ""),
            ("Rook v1.2/rook.pfpack", ""),
            ("Rookies/rook", "Rookies"),
        ] {
            assert_eq!(containing_folder(Path::new(moveset)), Path::new(folder), "{moveset}");
        }
    }
}

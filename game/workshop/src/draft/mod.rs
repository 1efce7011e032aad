//! A moveset's source as it stands in the editor, with any unsaved edits.
//!
//! A node is one declaration or statement in a rig or a particle. In `bone sword(angle: 60)`, the
//! node's first word is `bone` and its label is `sword`.

mod declarations;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use passframe_compiler::Moveset;
use passframe_compiler::analysis::Analysis;
use passframe_compiler::editing::{
    SourceEdit, SourceNode, ValueToken, find_declarations, value_tokens,
};
use passframe_session::load::{LIBRARY, bundled_moveset};

/// The result of an edit. The error is a sentence for the author, without its full stop.
pub(crate) type EditResult = Result<(), String>;

/// The standard library's source. Its file names start with `std/`, as they do in the message of a
/// runtime error.
static LIBRARY_DRAFT: LazyLock<Draft> = LazyLock::new(|| {
    let bundled = Draft::from_moveset(bundled_moveset(passframe_movesets::LIBRARY));
    let mut draft = Draft::default();
    for (name, text) in bundled.texts() {
        draft.set_text(&format!("std/{name}"), Some(text.clone()));
    }
    draft
});

/// A moveset's files in memory. A draft is cheap to clone, so each edit is tried on a copy.
#[derive(Clone, Default)]
pub(crate) struct Draft {
    sources: BTreeMap<Arc<str>, SourceFile>,
    /// The files that cannot be edited: images, sounds, and any source that is not UTF-8.
    /// This also holds the imports.
    assets: Moveset,
    /// The source files that the moveset imports, which can be read but not edited.
    imported: Option<Arc<Draft>>,
}

#[derive(Clone)]
struct SourceFile {
    text: Arc<str>,
    /// The rigs and particles that `text` declares.
    declarations: Arc<[SourceNode]>,
}

impl Draft {
    pub(crate) fn from_moveset(moveset: Moveset) -> Draft {
        let mut imported = Draft::default();
        for (name, bytes) in moveset.imported_sources() {
            imported.set_text(&name, Some(String::from_utf8_lossy(&bytes).into()));
        }
        let imported = Some(Arc::new(imported));
        let mut draft = Draft { assets: moveset.clone(), imported, ..Draft::default() };
        for (name, bytes) in moveset.files() {
            if Moveset::is_source(name)
                && let Ok(text) = str::from_utf8(bytes)
            {
                draft.set_text(name, Some(text.into()));
                draft.assets.remove(name);
            }
        }
        draft
    }

    pub(crate) fn to_moveset(&self) -> Moveset {
        let mut moveset = self.assets.clone();
        for (name, text) in self.texts() {
            moveset.add(&**name, text.as_bytes());
        }
        moveset
    }

    /// Lists the name and the text of each source file, in order of name.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<str>)> {
        self.sources.iter().map(|(name, file)| (name, &file.text))
    }

    pub(crate) fn text(&self, file_name: &str) -> Option<&Arc<str>> {
        self.sources.get(file_name).map(|file| &file.text)
    }

    /// Returns the text of one of the moveset's files, or else of one of the standard library's.
    pub(crate) fn text_or_library_text(&self, file_name: &str) -> Option<&Arc<str>> {
        let imported_text = || self.imported.as_ref()?.text(file_name);
        self.text(file_name).or_else(imported_text).or_else(|| LIBRARY_DRAFT.text(file_name))
    }

    /// Adds or replaces a source file, or removes the file if `text` is `None`.
    pub(crate) fn set_text(&mut self, file_name: &str, text: Option<Arc<str>>) {
        let Some(text) = text else {
            self.sources.remove(file_name);
            return;
        };
        if self.text(file_name) != Some(&text) {
            let file_name = Arc::from(file_name);
            let declarations = find_declarations(&file_name, &text).into();
            self.sources.insert(file_name, SourceFile { text, declarations });
        }
    }

    /// Applies changes that were all worked out from the draft as it is now.
    pub(crate) fn apply(&mut self, changes: impl IntoIterator<Item = SourceEdit>) -> EditResult {
        let mut changes = Vec::from_iter(changes);
        changes.sort_by(|a, b| a.file.cmp(&b.file));
        for file_changes in changes.chunk_by(|a, b| a.file == b.file) {
            let file_name = &file_changes[0].file;
            let text = self.text(file_name).ok_or("The standard library is read-only")?;
            let text = SourceEdit::apply(text, file_changes).ok_or("Those changes overlap")?;
            self.set_text(file_name, Some(text.into()));
        }
        Ok(())
    }

    /// Renames what a node declares, and every reference to it.
    pub(crate) fn rename(&mut self, node: &SourceNode, new_name: &str) -> EditResult {
        // The cursor goes one byte into the label, which is past any opening quote. The analysis
        // counts offsets from after a byte order mark, and nodes count them from before it.
        let cursor = match &node.label {
            Some(label) => label.start + 1 - bom_length(&node.source),
            None => 0,
        };
        let moveset = self.to_moveset();
        let ranges = Analysis::ranges_to_rename(moveset, &LIBRARY, (&node.file, cursor), new_name)?;

        let mut changes = Vec::new();
        for (file_name, range) in ranges {
            let shift = self.text(&file_name).map_or(0, |text| bom_length(text));
            changes.push(SourceEdit {
                file: file_name.into(),
                range: range.start + shift..range.end + shift,
                new_text: new_name.into(),
            });
        }
        self.apply(changes)
    }

    /// Lists the images that a sprite in a source file can use, as string literals that hold their
    /// paths from that file's folder.
    pub(crate) fn image_literals(&self, file_name: &str) -> Vec<String> {
        let folder_length = file_name.rfind('/').map_or(0, |slash| slash + 1);
        let folder = &file_name[..folder_length];
        let paths = self.assets.files().filter_map(|(name, _)| name.strip_prefix(folder));
        paths.filter(|path| is_sprite_image(path)).map(string_literal).collect()
    }

    /// Lists the folders that hold those images, in the same form.
    pub(crate) fn image_folder_literals(&self, file_name: &str) -> Vec<String> {
        let folder_of = |literal: String| match literal.rsplit_once('/') {
            Some((start, _)) => format!("{start}\""),
            None => string_literal("."),
        };
        let folders: BTreeSet<_> =
            self.image_literals(file_name).into_iter().map(folder_of).collect();
        folders.into_iter().collect()
    }
}

/// Returns the length in bytes of any byte order mark at the start of a text.
fn bom_length(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

/// Whether a file is an image, other than a colour lookup table.
fn is_sprite_image(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_image =
        [".png", ".gif", ".ase", ".aseprite"].iter().any(|extension| path.ends_with(extension));
    is_image && !path.ends_with(".lut.png")
}

pub(crate) fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Checks that a typed name is a single identifier, so that it cannot be read as more source.
pub(crate) fn check_name(name: &str) -> EditResult {
    match value_tokens(name, 0..name.len())[..] {
        [(ValueToken::Name(identifier), _)] if identifier == name => Ok(()),
        _ => Err(format!("`{name}` is not a valid name: use letters, digits and `_`")),
    }
}

/// Returns a node's source, with its comments, under another label.
pub(crate) fn snippet_with_label(node: &SourceNode, new_label: &str) -> String {
    let snippet = node.to_snippet();
    let comments = snippet.split_inclusive('\n').take_while(|line| line.starts_with("//"));
    let comments_length: usize = comments.map(str::len).sum();
    // The search for the label starts after the comments and the first word, which may contain it
    // too.
    let (head, tail) = snippet.split_at(comments_length + node.first_word().len());
    let old_label = node.label.as_ref().map_or("", |label| node.text(label));
    format!("{head}{}", tail.replacen(old_label, new_label, 1))
}

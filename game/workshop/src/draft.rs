//! The source of a moveset as it stands in the workshop, and finding things in it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use passframe_compiler::Moveset;
use passframe_compiler::analysis::Analysis;
use passframe_compiler::editing::{
    SourceEdit, SourceNode, ValueToken, find_declarations, value_tokens,
};
use passframe_session::load::{LIBRARY, bundled_moveset};

/// The error is a sentence for the author, without its full stop.
pub(super) type Edited = Result<(), String>;

/// Its files are named as a fault names them.
static STANDARD: LazyLock<Draft> = LazyLock::new(|| {
    let mut draft = Draft::default();
    for (name, text) in Draft::of(bundled_moveset(passframe_movesets::LIBRARY)).texts() {
        draft.put(&format!("std/{name}"), Some(text.clone()));
    }
    draft
});

/// It is cheap to clone, so an edit is tried on a copy.
#[derive(Clone, Default)]
pub(super) struct Draft {
    files: BTreeMap<Arc<str>, File>,
    /// Images, sounds, and any source that is not UTF-8.
    rest: Moveset,
}

#[derive(Clone)]
struct File {
    text: Arc<str>,
    declarations: Arc<[SourceNode]>,
}

impl Draft {
    pub(super) fn of(moveset: Moveset) -> Draft {
        let mut draft = Draft::default();
        for (name, bytes) in moveset.files() {
            match str::from_utf8(bytes).ok().filter(|_| Moveset::is_source(name)) {
                Some(text) => draft.put(name, Some(text.into())),
                None => _ = draft.rest.add(name, &bytes[..]),
            }
        }
        draft
    }

    pub(super) fn moveset(&self) -> Moveset {
        let mut moveset = self.rest.clone();
        self.texts().for_each(|(name, text)| _ = moveset.add(&**name, text.as_bytes()));
        moveset
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<str>)> {
        self.files.iter().map(|(name, file)| (name, &file.text))
    }

    pub(super) fn text(&self, name: &str) -> Option<&Arc<str>> {
        self.files.get(name).map(|file| &file.text)
    }

    /// One of its own files, or else one of the library's.
    pub(super) fn any_text(&self, name: &str) -> Option<&Arc<str>> {
        self.text(name).or_else(|| STANDARD.text(name))
    }

    /// With no text, the file goes.
    pub(super) fn put(&mut self, name: &str, text: Option<Arc<str>>) {
        let name = Arc::from(name);
        match text {
            Some(text) if self.text(&name) == Some(&text) => {}
            Some(text) => {
                let declarations = find_declarations(&name, &text).into();
                self.files.insert(name, File { text, declarations });
            }
            None => _ = self.files.remove(&name),
        }
    }

    pub(super) fn apply(&mut self, changes: impl IntoIterator<Item = SourceEdit>) -> Edited {
        let mut changes = Vec::from_iter(changes);
        changes.sort_by(|a, b| a.file.cmp(&b.file));
        for changes in changes.chunk_by(|a, b| a.file == b.file) {
            let name = &changes[0].file;
            let text = self
                .text(name)
                .ok_or("That is the standard library's, which all movesets share")?;
            let text = SourceEdit::apply(text, changes).ok_or("Those changes overlap")?;
            self.put(name, Some(text.into()));
        }
        Ok(())
    }

    /// Its own `rig` or `particle` declarations, with any `extend rig`.
    pub(super) fn declared(&self, word: &str) -> impl Iterator<Item = &SourceNode> {
        let all = self.files.values().flat_map(|file| &*file.declarations);
        all.filter(move |line| line.first_word() == word)
    }

    pub(super) fn standard(word: &str) -> impl Iterator<Item = &'static SourceNode> {
        STANDARD.declared(word)
    }

    fn blocks(&self, rig: &str) -> impl Iterator<Item = &SourceNode> {
        self.declared("rig").filter(move |block| block.name() == rig)
    }

    /// The lines of one sort that a rig has of its own, in the order that the compiler reads them.
    pub(super) fn lines(&self, rig: &str, word: &str) -> Vec<&SourceNode> {
        let mut blocks = Vec::from_iter(self.blocks(rig));
        blocks.sort_by_key(|block| is_extension(block));
        blocks
            .into_iter()
            .flat_map(|block| &block.children)
            .filter(|line| line.first_word() == word)
            .collect()
    }

    pub(super) fn own(&self, rig: &str, word: &str, name: &str) -> Option<&SourceNode> {
        self.lines(rig, word).into_iter().find(|line| line.name() == name)
    }

    pub(super) fn need(&self, rig: &str, word: &str, name: &str) -> Result<&SourceNode, String> {
        self.own(rig, word, name)
            .ok_or_else(|| format!("`{rig}` has no {word} `{name}` of its own"))
    }

    /// The lines of one sort in a rig's bases, the nearest base's first.
    pub(super) fn inherited(&self, rig: &str, word: &str) -> Vec<&SourceNode> {
        let (mut home, mut rig, mut lines) = (self, rig, Vec::new());
        for _ in 0..passframe_runtime::limits::CHAIN_DEPTH {
            let Some(base) = home.blocks(rig).find_map(SourceNode::base) else { break };
            if base == rig || home.blocks(base).next().is_none() {
                home = &STANDARD;
            }
            rig = base;
            lines.extend(home.lines(rig, word));
        }
        lines
    }

    /// Its own, and then those that it inherits.
    pub(super) fn all(&self, rig: &str, word: &str) -> Vec<&SourceNode> {
        [self.lines(rig, word), self.inherited(rig, word)].concat()
    }

    /// The block of a rig that a line is in.
    pub(super) fn block_of(&self, line: &SourceNode) -> Option<&SourceNode> {
        self.declared("rig")
            .find(|block| block.file == line.file && block.range.contains(&line.range.start))
    }

    /// Adds a line to a rig, after the last of its sort.
    pub(super) fn declare(&mut self, rig: &str, word: &str, text: &str) -> Edited {
        let last = self.lines(rig, word).pop();
        let block = last.and_then(|last| self.block_of(last));
        let block = block.or(self.blocks(rig).find(|block| !is_extension(block)));
        let block = block.ok_or_else(|| format!("This moveset has no rig `{rig}`"))?;
        let stands_apart = !block.children.is_empty() && (last.is_none() || word == "animation");
        self.apply([block.append_child(&format!("{}{text}", if stands_apart { "\n" } else { "" }))])
    }

    /// Adds a rig or a particle after the last of its sort, or else to a file of rigs.
    pub(super) fn declare_at_top(&mut self, word: &str, text: &str) -> Edited {
        let beside = self.declared(word).last().or(self.declared("rig").next());
        let name = beside.map(|line| &line.file).or(self.files.keys().next());
        let name = name.ok_or("This moveset has no source file")?;
        self.apply([SourceEdit::append_declaration(name, &self.files[name].text, text)])
    }

    /// Renames what a line declares, wherever it is mentioned.
    pub(super) fn rename(&mut self, line: &SourceNode, name: &str) -> Edited {
        let mark = |text: &str| text.len() - text.trim_start_matches('\u{feff}').len();
        let at = line.label.as_ref().map_or(0, |label| label.start + 1 - mark(&line.source));
        let places = Analysis::ranges_to_rename(self.moveset(), &LIBRARY, (&line.file, at), name)?;
        let changes = places.into_iter().map(|(file, range)| {
            let skipped = self.text(&file).map_or(0, |text| mark(text));
            SourceEdit {
                file: file.into(),
                range: range.start + skipped..range.end + skipped,
                new_text: name.into(),
            }
        });
        self.apply(Vec::from_iter(changes))
    }

    /// The images that a sprite in a file can name.
    pub(super) fn images(&self, file: &str) -> Vec<String> {
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        let names = self.rest.files().filter_map(|(name, _)| name.strip_prefix(folder));
        let is_image = |name: &&str| {
            let name = name.to_lowercase();
            [".png", ".ase", ".aseprite"].iter().any(|end| name.ends_with(end))
                && !name.ends_with(".lut.png")
        };
        names
            .filter(is_image)
            .map(|name| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"")))
            .collect()
    }
}

fn is_extension(block: &SourceNode) -> bool {
    block.source[..block.range.start].trim_end_matches([' ', '\t']).ends_with("extend")
}

/// So that what is typed as a name cannot be read as more source.
pub(super) fn check_name(name: &str) -> Edited {
    match value_tokens(name, 0..name.len())[..] {
        [(ValueToken::Name(word), _)] if word == name => Ok(()),
        _ => Err(format!("`{name}` cannot be a name: use letters, digits and `_`")),
    }
}

/// A line's text under another label.
pub(super) fn relabelled(line: &SourceNode, label: &str) -> String {
    let text = line.to_snippet();
    let comments: usize =
        text.split_inclusive('\n').take_while(|it| it.starts_with("//")).map(str::len).sum();
    let (before, after) = text.split_at(comments + line.first_word().len());
    let old = line.label.as_ref().map_or("", |label| line.text(label));
    format!("{before}{}", after.replacen(old, label, 1))
}

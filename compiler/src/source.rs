//! A moveset's files, and spans of their text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::imports::{BUNDLED_PREFIX, LoadedImports};
use crate::media::MediaCache;

/// The character that some editors write at the start of a UTF-8 file.
pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// The columns that a tab counts as, where indentation is compared.
const TAB_WIDTH: usize = 4;

/// The files of a moveset. The compiler never reads the disk, so its caller supplies them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moveset {
    /// Each file's contents by name. The map is sorted, so that nothing depends on the order in
    /// which a disk lists the files.
    pub(crate) files: BTreeMap<String, Arc<[u8]>>,
    /// The other movesets that this one imports, directly or not.
    pub(crate) imports: LoadedImports,
    pub(crate) cache: Option<MediaCache>,
}

impl Moveset {
    pub fn new() -> Moveset {
        Moveset::default()
    }

    /// Adds a file. Its `name` is relative to the moveset, with `/` between folders.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> &mut Moveset {
        // macOS may store an accent apart from its letter, so names that code refers to are normalised
        // to NFC. A source file keeps its name: code never refers to it, and tools write back to it.
        let name: String = name.into();
        let name = if Moveset::is_source(&name) { name } else { name.nfc().collect() };
        self.files.insert(name, bytes.into().into());
        self
    }

    /// Lets compiling take decoded images and sounds from a cache, and leave them there.
    #[doc(hidden)]
    pub fn use_cache(&mut self, cache: &MediaCache) {
        self.cache = Some(cache.clone());
    }

    /// Removes a file, if the moveset has one of this name.
    #[doc(hidden)]
    pub fn remove(&mut self, name: &str) {
        self.files.remove(name);
    }

    /// Whether a file of this name holds source: code or rigs.
    pub fn is_source(name: &str) -> bool {
        let extension = Path::new(name).extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("moves") || extension.eq_ignore_ascii_case("rig")
    }

    /// Whether the compiler has any use for a file of this name.
    pub fn uses(name: &str) -> bool {
        Moveset::is_source(name) || passframe_media::Format::from_path(name).is_some()
    }

    /// Lists the name and the contents of each source file, in order of name.
    #[doc(hidden)]
    pub fn sources(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let sources = self.files().filter(|(name, _)| Moveset::is_source(name));
        sources.map(|(name, bytes)| (name, &bytes[..]))
    }

    /// Lists the name and the contents of every file, in order of name.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), bytes))
    }
}

/// Converts a path that is relative to a source file into one relative to the moveset's folder.
pub(crate) fn resolve_path(source_path: &str, relative_path: &str) -> String {
    let mut components: Vec<_> = source_path.split('/').collect();
    // The last component is the source file's own name.
    components.pop();
    for component in relative_path.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => {
                components.pop();
            }
            _ => components.push(component),
        }
    }
    components.join("/")
}

/// The index of a file in a [`SourceMap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileId(pub(crate) usize);

/// A byte range of a [`SourceFile`]'s text. Spans are ordered by file and then by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) file: FileId,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start, end: range.end }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Returns the span from the start of this one to the end of a later one.
    pub(crate) fn to(self, later: Span) -> Span {
        Span { end: later.end, ..self }
    }

    /// Returns the span of this one's first `length` bytes.
    pub(crate) fn prefix(self, length: usize) -> Span {
        Span { end: self.start + length, ..self }
    }

    /// Returns the empty span at the start of this one.
    pub(crate) fn before(self) -> Span {
        self.prefix(0)
    }

    /// Returns the empty span at the end of this one.
    pub(crate) fn after(self) -> Span {
        Span { start: self.end, ..self }
    }
}

/// The text of a source file, with an index of its lines. Line numbers count from 1, offsets are in
/// bytes, and a line ends with `\n`, `\r\n` or `\r`.
#[derive(Debug)]
pub(crate) struct SourceFile {
    /// The file's path relative to its moveset, with `?` for each control character.
    pub(crate) name: String,
    /// The file's contents, without any byte order mark.
    pub(crate) text: String,
    /// The offset of each line's first byte, in ascending order. Line 1 is at index 0.
    line_starts: Vec<usize>,
    /// Whether the file belongs to another moveset, which this one imports.
    pub(crate) is_imported: bool,
}

impl SourceFile {
    pub(crate) fn new(name: &str, text: &str) -> SourceFile {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        let mut line_starts = vec![0];
        for (offset, _) in text.match_indices(['\n', '\r']) {
            // A `\r\n` is one line end, which is counted at its `\n`.
            if !text[offset..].starts_with("\r\n") {
                line_starts.push(offset + 1);
            }
        }
        let name = name.replace(char::is_control, "?");
        SourceFile { name, text: text.to_owned(), line_starts, is_imported: false }
    }

    /// Whether the file belongs to a bundled fighter that the moveset imports.
    pub(crate) fn is_bundled(&self) -> bool {
        self.is_imported && self.name.starts_with(BUNDLED_PREFIX)
    }

    pub(crate) fn line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub(crate) fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    pub(crate) fn line_start(&self, line: usize) -> usize {
        self.line_starts[line - 1]
    }

    /// Returns the text of a line, without its newline.
    pub(crate) fn line_text(&self, line: usize) -> &str {
        let end = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        self.text[self.line_start(line)..end].trim_end_matches(['\r', '\n'])
    }

    /// Returns the text from the start of an offset's line up to that offset.
    pub(crate) fn line_up_to(&self, offset: usize) -> &str {
        &self.text[self.line_start(self.line_number(offset))..offset]
    }

    /// Returns the indentation of the line that contains `offset`, in columns.
    pub(crate) fn indent_width(&self, offset: usize) -> usize {
        let whitespace = self.line_up_to(offset).chars().take_while(|c| c.is_whitespace());
        whitespace.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
    }
}

/// Every source file of a compilation: the library's, and then the moveset's.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceMap {
    files: Vec<Arc<SourceFile>>,
    /// The number of the library's files, which is also the index of the moveset's first.
    pub(crate) library_file_count: usize,
}

impl SourceMap {
    pub(crate) fn add(&mut self, file: SourceFile) -> FileId {
        self.files.push(Arc::new(file));
        FileId(self.files.len() - 1)
    }

    pub(crate) fn file_count(&self) -> usize {
        self.files.len()
    }

    pub(crate) fn file(&self, FileId(index): FileId) -> &SourceFile {
        &self.files[index]
    }

    /// Returns a file's name as messages show it: after `std/` for a file of the library, and after
    /// `moveset_folder` for any other but a bundled fighter's.
    pub(crate) fn display_path(&self, id: FileId, moveset_folder: &str) -> String {
        let name = &self.file(id).name;
        let folder = if id < FileId(self.library_file_count) {
            "std/"
        } else if self.file(id).is_bundled() {
            ""
        } else {
            moveset_folder
        };
        format!("{folder}{name}")
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    /// Returns the line on which a span starts, counting from 1.
    pub(crate) fn line_number(&self, span: Span) -> usize {
        self.file(span.file).line_number(span.start)
    }
}

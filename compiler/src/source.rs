//! A moveset's files, and places in them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

/// The files of a moveset. The compiler reads no disk: its caller hands it these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moveset {
    /// In order of name, so that nothing depends on how a disk lists a folder.
    files: BTreeMap<String, Arc<[u8]>>,
}

impl Moveset {
    pub fn new() -> Moveset {
        Moveset::default()
    }

    /// Adds a file. Its `name` is relative to the moveset, with `/` between folders.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> &mut Moveset {
        // A Mac may store an accent apart from its letter. Source is never named, and is written back.
        let name: String = name.into();
        let name = if Moveset::is_source(&name) { name } else { name.nfc().collect() };
        self.files.insert(name, bytes.into().into());
        self
    }

    /// Whether a file of this name holds source: code or rigs.
    pub fn is_source(name: &str) -> bool {
        has_extension(name, &["moves", "rig"])
    }

    /// Whether the compiler has any use for a file of this name.
    pub fn uses(name: &str) -> bool {
        Moveset::is_source(name) || passframe_media::Format::from_path(name).is_some()
    }

    pub(crate) fn sources(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let sources = self.files.iter().filter(|(name, _)| Moveset::is_source(name));
        sources.map(|(name, bytes)| (&name[..], &bytes[..]))
    }

    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = (&str, &Arc<[u8]>)> {
        self.files.iter().map(|(name, bytes)| (&name[..], bytes))
    }
}

fn has_extension(name: &str, among: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    among.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileId(pub(crate) usize);

/// Bytes of a file's text.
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

    /// From the start of this to the end of a later one.
    pub(crate) fn to(self, later: Span) -> Span {
        Span { end: later.end, ..self }
    }

    /// The empty span just after it.
    pub(crate) fn after(self) -> Span {
        Span { start: self.end, ..self }
    }
}

#[derive(Debug)]
pub(crate) struct SourceFile {
    /// Relative to its moveset.
    pub(crate) name: String,
    pub(crate) text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub(crate) fn new(name: &str, text: &str) -> SourceFile {
        let name = name.replace(char::is_control, "?");
        let text = text.trim_start_matches('\u{feff}');
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !text[at..].starts_with("\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        SourceFile { name, text: text.to_owned(), line_starts }
    }

    /// The line that a byte is on, counting from 1.
    pub(crate) fn line_number(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub(crate) fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    pub(crate) fn line_start(&self, line: usize) -> usize {
        self.line_starts[line - 1]
    }

    /// Without its line end.
    pub(crate) fn line_text(&self, line: usize) -> &str {
        let end = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        self.text[self.line_start(line)..end].trim_end_matches(['\r', '\n'])
    }

    pub(crate) fn line_up_to(&self, offset: usize) -> &str {
        &self.text[self.line_starts[self.line_number(offset) - 1]..offset]
    }

    /// How far the line that a byte is on is indented, with a tab as four spaces.
    pub(crate) fn indent(&self, offset: usize) -> usize {
        let blanks = self.line_up_to(offset).chars().take_while(|c| c.is_whitespace());
        blanks.map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }
}

/// The library's files, and then the moveset's.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceMap {
    files: Vec<Arc<SourceFile>>,
    /// Files before this one are the library's.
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

    pub(crate) fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0]
    }

    /// `folder` goes before the name of one of the moveset's own.
    pub(crate) fn display_path(&self, id: FileId, folder: &str) -> String {
        format!(
            "{}{}",
            if id.0 < self.library_file_count { "std/" } else { folder },
            self.file(id).name
        )
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }

    pub(crate) fn line_number(&self, span: Span) -> usize {
        self.file(span.file).line_number(span.start)
    }
}

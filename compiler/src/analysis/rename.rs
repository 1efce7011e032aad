//! Renaming a definition at every mention. An error is a message for the author.
//!
//! A *mention* is a place where a name is written, with the definition that it refers to.

use std::collections::HashMap;

use lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};

use super::Analysis;
use crate::model::NameRef;
use crate::source::Span;
use crate::syntax::{RESERVED_WORDS, Token, raw_tokens};
use crate::{Library, Moveset};

impl Analysis<'_> {
    /// Returns the range of the name at a position, if it can be renamed.
    pub fn prepare_rename(&self, uri: &Uri, position: Position) -> Result<Range, String> {
        let mention = self.renamable_mention(self.cursor_span(uri, position))?;
        Ok(self.range(mention.span))
    }

    pub fn rename(
        &self,
        uri: &Uri,
        position: Position,
        new_name: &str,
    ) -> Result<WorkspaceEdit, String> {
        let spans = self.spans_to_rename(self.cursor_span(uri, position), new_name)?;
        #[expect(clippy::mutable_key_type, reason = "the protocol's own type")]
        let mut changes = HashMap::<Uri, Vec<TextEdit>>::new();
        for span in spans {
            let Location { uri, range } = self.location(span);
            changes.entry(uri).or_default().push(TextEdit::new(range, new_name.into()));
        }
        Ok(WorkspaceEdit::new(changes))
    }

    /// Plans a rename for a caller that works in bytes and not in the protocol's types. Returns the
    /// file name and byte range of each mention to replace, in order. Offsets count from after any
    /// byte-order mark.
    pub fn ranges_to_rename(
        moveset: Moveset,
        library: &Library,
        (file_name, offset): (&str, usize),
        new_name: &str,
    ) -> Result<Vec<(String, std::ops::Range<usize>)>, String> {
        let analysis = Analysis::without_uris(moveset, library);
        let name_of = |id| &analysis.model.sources.file(id).name;
        let file_id = analysis.moveset_files().find(|&id| name_of(id) == file_name);
        let cursor = file_id.map(|id| Span::new(id, offset..offset));
        let spans = analysis.spans_to_rename(cursor, new_name)?;
        Ok(spans.into_iter().map(|span| (name_of(span.file).clone(), span.range())).collect())
    }

    fn without_uris(moveset: Moveset, library: &Library) -> Analysis<'_> {
        Analysis::new(moveset, library, |_, _| "untitled:".parse().expect("that is a URI"))
    }

    /// Finds the mention at the cursor, provided that the moveset first declared what it names.
    fn renamable_mention(&self, cursor: Option<Span>) -> Result<&NameRef, String> {
        let mention = cursor
            .and_then(|cursor| self.mention_at(cursor))
            .ok_or("there is no name here to rename")?;
        match self.declaration_in_moveset(mention) {
            Some(_) => Ok(mention),
            None => Err(format!(
                "`{}` is not declared in this moveset's source, so it cannot be renamed",
                self.model.sources.text(mention.span)
            )),
        }
    }

    /// Lists the spans that a rename replaces. The rename is tried on a copy of the moveset, and is
    /// refused if it adds an error or changes what any name refers to.
    fn spans_to_rename(&self, cursor: Option<Span>, new_name: &str) -> Result<Vec<Span>, String> {
        let spans = self.mentions_of(&self.renamable_mention(cursor)?.definition);
        if !is_valid_name(new_name) {
            return Err(format!(
                "`{new_name}` cannot be a name: use letters, digits and `_`, and no reserved word"
            ));
        }
        let renamed =
            Analysis::without_uris(self.with_replacements(&spans, new_name), self.library);
        if renamed.error_count() > self.error_count() || renamed.bindings() != self.bindings() {
            return Err(format!(
                "`{new_name}` would clash with another name, or change what one means"
            ));
        }
        Ok(spans)
    }

    /// Copies the moveset with `new_text` in place of each of `spans`, which must be sorted.
    fn with_replacements(&self, spans: &[Span], new_text: &str) -> Moveset {
        let mut moveset = self.moveset.clone();
        for file_spans in spans.chunk_by(|a, b| a.file == b.file) {
            let file = self.model.sources.file(file_spans[0].file);
            let mut text = file.text.clone();
            // Going backward keeps the earlier spans valid.
            for span in file_spans.iter().rev() {
                text.replace_range(span.range(), new_text);
            }
            moveset.add(&file.name, text);
        }
        moveset
    }

    fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    /// Returns the index of the mention that declares each mention, if that is in the moveset. The
    /// result does not depend on how names are spelt, so a safe rename leaves it the same.
    fn bindings(&self) -> Vec<Option<usize>> {
        let index_of = |span| self.mentions.partition_point(|mention| mention.span < span);
        self.mentions
            .iter()
            .map(|mention| self.declaration_in_moveset(mention).map(index_of))
            .collect()
    }

    /// Returns the original declaration of what a mention names, if that is in the moveset.
    fn declaration_in_moveset(&self, mention: &NameRef) -> Option<Span> {
        self.original_declaration(&mention.definition)
            .filter(|&span| self.model.is_in_moveset(span) && !self.model.is_imported(span))
    }
}

fn is_valid_name(name: &str) -> bool {
    let is_one_identifier = raw_tokens(name).map(|(token, _)| token).eq([Token::Ident(name)]);
    is_one_identifier && !RESERVED_WORDS.contains(&name)
}

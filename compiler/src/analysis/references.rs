//! From a name to its declaration and to its other mentions, and renaming them all.

use std::collections::HashMap;

use lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};

use super::Analysis;
use super::describe::describe;
use crate::model::{DeclarationSpans, Definition, NameRef};
use crate::source::Span;
use crate::syntax::{RESERVED_WORDS, Token, raw_tokens};
use crate::{Library, Moveset};

impl Analysis<'_> {
    /// An override leads to what it replaces.
    pub fn definition(&self, uri: &Uri, position: Position) -> Option<Location> {
        let NameRef { span, definition: target } = self.mention_at(self.point(uri, position)?)?;
        let DeclarationSpans { original, latest } = self.model.declaration_spans(target)?;
        Some(self.location(
            if latest.start <= span.start && span.end <= latest.end && latest.file == span.file {
                original
            } else {
                latest
            },
        ))
    }

    /// An override counts as a mention of what it replaces.
    fn others(&self, of: &Definition) -> Vec<Span> {
        let original =
            |target| self.model.declaration_spans(target).map(|versions| versions.original);
        let of_engine = |target| {
            let symbol = describe(&self.model, target);
            (symbol.category, symbol.signature)
        };
        let is_same = |target| {
            original(target) == original(of)
                && (original(of).is_some() || of_engine(target) == of_engine(of))
        };
        self.mentions
            .iter()
            .filter(|mention| is_same(&mention.definition))
            .map(|mention| mention.span)
            .collect()
    }

    pub fn references(
        &self,
        uri: &Uri,
        position: Position,
        with_declaration: bool,
    ) -> Option<Vec<Location>> {
        let target = &self.mention_at(self.point(uri, position)?)?.definition;
        let (mut all, declared) = (
            self.others(target),
            self.model.declaration_spans(target).map(|versions| versions.original),
        );
        all.retain(|&span| Some(span) != declared);
        all.splice(..0, declared.filter(|_| with_declaration));
        Some(all.into_iter().map(|span| self.location(span)).collect())
    }

    fn renamable(&self, point: Option<Span>) -> Result<&NameRef, String> {
        let mention = point
            .and_then(|point| self.mention_at(point))
            .ok_or("there is no name here to rename")?;
        match self.model.declaration_spans(&mention.definition) {
            Some(versions) if self.model.is_in_moveset(versions.original) => Ok(mention),
            _ => Err(format!(
                "`{}` is not declared in this moveset's source, so it cannot be renamed",
                self.model.sources.text(mention.span)
            )),
        }
    }

    pub fn prepare_rename(&self, uri: &Uri, position: Position) -> Result<Range, String> {
        self.renamable(self.point(uri, position)).map(|mention| self.range(mention.span))
    }

    pub fn rename(
        &self,
        uri: &Uri,
        position: Position,
        name: &str,
    ) -> Result<WorkspaceEdit, String> {
        let spans = self.renaming(self.point(uri, position), name)?;
        #[expect(clippy::mutable_key_type, reason = "the protocol's own type")]
        let mut changes = HashMap::<Uri, Vec<TextEdit>>::new();
        for Location { uri, range } in spans.into_iter().map(|span| self.location(span)) {
            changes.entry(uri).or_default().push(TextEdit::new(range, name.into()));
        }
        Ok(WorkspaceEdit::new(changes))
    }

    /// The file and the bytes of each place to change, in order, to rename what is at a byte of a file.
    /// Bytes count from after any byte-order mark.
    pub fn ranges_to_rename(
        moveset: Moveset,
        library: &Library,
        (file, offset): (&str, usize),
        name: &str,
    ) -> Result<Vec<(String, std::ops::Range<usize>)>, String> {
        let analysis = Analysis::unplaced(moveset, library);
        let name_of = |id| &analysis.model.sources.file(id).name;
        let id = analysis.own_files().find(|&id| name_of(id) == file);
        let spans = analysis.renaming(id.map(|id| Span::new(id, offset..offset)), name)?;
        Ok(spans.into_iter().map(|span| (name_of(span.file).clone(), span.range())).collect())
    }

    fn unplaced(moveset: Moveset, library: &Library) -> Analysis<'_> {
        Analysis::new(moveset, library, |_, _| "untitled:".parse().expect("that is a URI"))
    }

    /// It tries the new name first, and refuses one that would change what anything means.
    fn renaming(&self, point: Option<Span>, name: &str) -> Result<Vec<Span>, String> {
        let spans = self.others(&self.renamable(point)?.definition);
        if !raw_tokens(name).map(|token| token.0).eq([Token::Ident(name)])
            || RESERVED_WORDS.contains(&name)
        {
            return Err(format!(
                "`{name}` cannot be a name: use letters, digits and `_`, and no reserved word"
            ));
        }
        let mut moveset = self.moveset.clone();
        for spans in spans.chunk_by(|a, b| a.file == b.file) {
            let file = self.model.sources.file(spans[0].file);
            let mut text = file.text.clone();
            spans.iter().rev().for_each(|span| text.replace_range(span.range(), name));
            moveset.add(&file.name, text);
        }
        let renamed = Analysis::unplaced(moveset, self.library);
        let errors = |analysis: &Analysis| {
            analysis.diagnostics.iter().filter(|found| found.is_error()).count()
        };
        if errors(&renamed) > errors(self) || renamed.meanings() != self.meanings() {
            return Err(format!(
                "`{name}` would clash with another name, or change what one means"
            ));
        }
        Ok(spans)
    }

    /// For each mention, which of them declares it. That does not depend on how anything is spelt.
    fn meanings(&self) -> Vec<Option<usize>> {
        let declared = |mention: &NameRef| {
            self.model
                .declaration_spans(&mention.definition)
                .map(|versions| versions.original)
                .filter(|&span| self.model.is_in_moveset(span))
        };
        self.mentions
            .iter()
            .map(|mention| {
                declared(mention)
                    .map(|span| self.mentions.partition_point(|other| other.span < span))
            })
            .collect()
    }
}

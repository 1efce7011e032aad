//! Go to definition, and find references.
//!
//! A *mention* is a place where a name is written, with the definition that it refers to.

use lsp_types::{Location, Position, Uri};

use super::Analysis;
use super::symbol::describe;
use crate::model::{DeclarationSpans, Definition, NameRef};
use crate::source::Span;

impl Analysis<'_> {
    /// Finds the declaration of the name at a position. An override's own name leads to the
    /// original, which is the first declaration of what it overrides.
    pub fn definition(&self, uri: &Uri, position: Position) -> Option<Location> {
        let NameRef { span, definition } = self.mention_at(self.cursor_span(uri, position)?)?;
        let DeclarationSpans { original, latest } = self.model.declaration_spans(definition)?;
        let is_on_declaration =
            latest.file == span.file && latest.start <= span.start && span.end <= latest.end;
        Some(self.location(if is_on_declaration { original } else { latest }))
    }

    /// Lists the uses of the name at a position. With `include_declaration`, its original
    /// declaration comes first.
    pub fn references(
        &self,
        uri: &Uri,
        position: Position,
        include_declaration: bool,
    ) -> Option<Vec<Location>> {
        let definition = &self.mention_at(self.cursor_span(uri, position)?)?.definition;
        let mut spans = self.mentions_of(definition);
        if let Some(declaration) = self.original_declaration(definition) {
            spans.retain(|&span| span != declaration);
            if include_declaration {
                spans.insert(0, declaration);
            }
        }
        Some(spans.into_iter().map(|span| self.location(span)).collect())
    }

    /// Lists the span of every mention of a definition, in order. An override counts as a mention
    /// of what it replaces.
    pub(super) fn mentions_of(&self, definition: &Definition) -> Vec<Span> {
        self.mentions
            .iter()
            .filter(|mention| self.is_same_definition(&mention.definition, definition))
            .map(|mention| mention.span)
            .collect()
    }

    fn is_same_definition(&self, first: &Definition, second: &Definition) -> bool {
        match (self.original_declaration(first), self.original_declaration(second)) {
            (Some(first), Some(second)) => first == second,
            // The engine's definitions have no declaration, so they are compared by signature.
            (None, None) => {
                let first = describe(&self.model, first);
                let second = describe(&self.model, second);
                first.category == second.category && first.signature == second.signature
            }
            _ => false,
        }
    }
}

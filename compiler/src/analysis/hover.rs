//! Hover: the signature and documentation of the name or keyword under the cursor.

use lsp_types::{Hover, HoverContents, Position, Uri};

use super::symbol::{Symbol, SymbolParameter, describe, keyword_doc};
use super::{Analysis, markdown};
use crate::source::Span;

impl Analysis<'_> {
    pub fn hover(&self, uri: &Uri, position: Position) -> Option<Hover> {
        let cursor = self.cursor_span(uri, position)?;
        if let Some(mention) = self.mention_at(cursor) {
            let symbol = describe(&self.model, &mention.definition);
            return Some(self.hover_over(mention.span, &hover_text(&symbol)));
        }
        let word = self.word_at(cursor)?;
        let doc = keyword_doc(self.model.sources.text(word))?;
        Some(self.hover_over(word, doc))
    }

    fn hover_over(&self, span: Span, text: &str) -> Hover {
        Hover {
            contents: HoverContents::Markup(markdown(text.trim_end().into())),
            range: Some(self.range(span)),
        }
    }
}

/// Formats a symbol as Markdown: its signature, its documentation, and its documented parameters.
fn hover_text(symbol: &Symbol) -> String {
    let mut text = format!("```moves\n{}\n```\n{}\n", symbol.signature, symbol.doc);
    for SymbolParameter { label, doc } in &symbol.parameters {
        if !doc.is_empty() {
            text += &format!("\n- `{label}`: {doc}");
        }
    }
    text
}

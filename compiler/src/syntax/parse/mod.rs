//! The parser, written with chumsky's combinators. This file has its entry point and its types.
//!
//! Brackets are balanced before parsing, so a rule that fails can always recover by skipping to the
//! next `{` or to the end of its statement. Recovery skips as little as it can: the block after a
//! broken condition is still parsed and checked.
//!
//! The grammar is in `declaration`, `statement` and `expression`, which share `combinators`.
//! `errors` turns a failure into a diagnostic, and `labels` names what was expected.

mod combinators;
mod declaration;
mod errors;
mod expression;
mod labels;
mod statement;

use std::collections::BTreeSet;
use std::ops::Range;

use chumsky::Parser;
use chumsky::error::Rich;
use chumsky::extra::{Full, SimpleState};
use chumsky::input::{Input, MappedInput};

use super::ast::Item;
use super::lex::{SpannedToken, Token};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceFile, Span};

type TokenInput<'t> = MappedInput<'t, Token<'t>, Span, &'t [SpannedToken<'t>]>;
type ParseError<'t> = Rich<'t, Token<'t>, Span, Diagnostic>;
/// The parser's error type and state. The state lists the skipped spans that may declare a name.
type Extra<'t> = Full<ParseError<'t>, SimpleState<Vec<Span>>, ()>;
/// A rule with its type erased, which keeps the crate's compile time short.
type BoxedRule<'t, T> = chumsky::Boxed<'t, 't, TokenInput<'t>, T, Extra<'t>>;

/// A rule of the grammar: any parser of tokens that produces a `T`.
trait Rule<'t, T>: Parser<'t, TokenInput<'t>, T, Extra<'t>> + Clone + 't {}
impl<'t, T, P: Parser<'t, TokenInput<'t>, T, Extra<'t>> + Clone + 't> Rule<'t, T> for P {}

impl chumsky::span::Span for Span {
    type Context = FileId;
    type Offset = usize;

    fn new(file: FileId, range: Range<usize>) -> Span {
        // For an empty match, chumsky passes the gap between two tokens, with its ends swapped.
        Span::new(file, range.start.min(range.end)..range.end)
    }

    fn context(&self) -> FileId {
        self.file
    }

    fn start(&self) -> usize {
        self.start
    }

    fn end(&self) -> usize {
        self.end
    }
}

#[derive(Default)]
pub(super) struct ParsedFile {
    pub(super) items: Vec<Item>,
    /// The words in declarations that error recovery skipped.
    pub(super) skipped_words: BTreeSet<String>,
}

/// Parses tokens that `layout` has normalised, and reports the syntax errors in them.
pub(super) fn parse(
    tokens: &[SpannedToken],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> ParsedFile {
    let Some(&(_, end_of_input)) = tokens.last() else { return ParsedFile::default() };
    let mut skipped_spans = SimpleState(Vec::new());
    let (items, parse_errors) = declaration::file()
        .parse_with_state(tokens.split_token_span(end_of_input), &mut skipped_spans)
        .into_output_errors();
    for error in &parse_errors {
        diagnostics.extend(errors::to_diagnostic(error, tokens, file));
    }
    ParsedFile {
        items: items.unwrap_or_default(),
        skipped_words: words_within(&skipped_spans, tokens),
    }
}

fn words_within(spans: &[Span], tokens: &[SpannedToken]) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for outer in spans {
        let first = tokens.partition_point(|(_, span)| span.start < outer.start);
        for &(token, _) in tokens[first..].iter().take_while(|(_, span)| span.end <= outer.end) {
            if let Token::Ident(word) = token {
                words.insert(word.to_owned());
            }
        }
    }
    words
}

//! The small rules that the whole grammar shares: tokens, sequences and error recovery.

use chumsky::prelude::*;

use super::labels::{LINE_END, NAME, SILENT};
use super::{BoxedRule, Rule};
use crate::source::Span;
use crate::syntax::ast::{Header, Name};
use crate::syntax::lex::RESERVED_WORDS;
use crate::syntax::lex::Token::{Ident, Newline, Punct};

pub(super) fn punct<'t>(symbol: &'static str) -> impl Rule<'t, Span> + Copy {
    just(Punct(symbol)).to_span()
}

pub(super) fn keyword<'t>(word: &'static str) -> impl Rule<'t, Span> + Copy {
    just(Ident(word)).to_span()
}

/// Parses an identifier that passes a test, which may let it be a reserved word.
pub(super) fn ident_if<'t>(is_allowed: fn(&str) -> bool) -> impl Rule<'t, Name> {
    select! {
        Ident(word) = extra if is_allowed(word) => Name { text: word.into(), span: extra.span() },
    }
    .labelled(NAME)
}

/// Parses an identifier that is not a reserved word.
pub(super) fn name<'t>() -> impl Rule<'t, Name> {
    ident_if(|word| !RESERVED_WORDS.contains(&word))
}

/// Parses `: Base`, if it is there.
pub(super) fn optional_base<'t>() -> impl Rule<'t, Option<Name>> {
    punct(":").ignore_then(name()).or_not()
}

/// Parses `(a, b)`, with or without a trailing comma.
pub(super) fn parenthesized_list<'t, T: 't>(element: impl Rule<'t, T>) -> BoxedRule<'t, Vec<T>> {
    element
        .separated_by(punct(","))
        .allow_trailing()
        .collect()
        .delimited_by(punct("("), punct(")"))
        .boxed()
}

pub(super) fn in_braces<'t, T: 't>(contents: impl Rule<'t, T>) -> BoxedRule<'t, T> {
    contents.delimited_by(punct("{"), punct("}")).boxed()
}

/// Checks that the next token ends a statement, without consuming it.
pub(super) fn at_statement_end<'t>() -> impl Rule<'t, ()> {
    one_of([Newline, Punct(";"), Punct("}")]).labelled(LINE_END).rewind().ignored()
}

/// Checks that the next token is a `{`, without consuming it.
pub(super) fn at_block<'t>() -> impl Rule<'t, Span> {
    punct("{").rewind()
}

/// Parses any number of newlines and semicolons.
pub(super) fn separators<'t>() -> impl Rule<'t, ()> {
    one_of([Newline, Punct(";")]).labelled(SILENT).repeated()
}

/// Parses entries that are separated by newlines or semicolons, and leaves out each `None`.
pub(super) fn entries<'t, T: 't>(entry: impl Rule<'t, Option<T>>) -> BoxedRule<'t, Vec<T>> {
    let entries = entry.then_ignore(separators()).repeated().collect::<Vec<_>>();
    separators().ignore_then(entries).map(|entries| entries.into_iter().flatten().collect()).boxed()
}

/// Parses a sequence of declarations, and skips the broken ones.
pub(super) fn declarations<'t, T: 't>(declaration: impl Rule<'t, T>) -> BoxedRule<'t, Vec<T>> {
    let recovery = record_skipped(skip_statement()).map(|_| None);
    entries(declaration.map(Some).recover_with(via_parser(recovery)))
}

/// Parses the syntax before a `{`, which may declare names. If it is broken, skips to the `{`.
pub(super) fn header<'t, T: 't>(contents: impl Rule<'t, T>) -> BoxedRule<'t, Header<T>> {
    let recovery = record_skipped(skip_to_block()).map(|_| None);
    contents.then_ignore(at_block()).map(Some).recover_with(via_parser(recovery)).boxed()
}

/// Skips the rest of a statement, with any brackets and blocks in it.
pub(super) fn skip_rest_of_statement<'t>() -> BoxedRule<'t, Span> {
    let bracketed = recursive(|bracketed| {
        let opener = one_of(["{", "[", "("].map(Punct));
        let non_bracket = none_of(["{", "}", "[", "]", "(", ")"].map(Punct)).ignored();
        // Brackets are balanced, so whatever follows the contents is the closer.
        opener.then(bracketed.or(non_bracket).repeated()).then(any()).ignored()
    });
    let single_token = none_of([Newline, Punct(";"), Punct("}")]).ignored();
    bracketed.or(single_token).repeated().to_span().boxed()
}

/// Skips a whole statement. Fails at the end of a block, where there is none.
pub(super) fn skip_statement<'t>() -> impl Rule<'t, Span> {
    none_of([Punct("}")]).rewind().ignore_then(skip_rest_of_statement())
}

/// Skips up to the next `{`. Fails if the line or the enclosing block ends first.
pub(super) fn skip_to_block<'t>() -> impl Rule<'t, Span> {
    none_of([Punct("{"), Punct("}"), Newline]).repeated().to_span().then_ignore(at_block())
}

/// Records the span that a recovery rule skips, because it may have declared a name.
pub(super) fn record_skipped<'t>(recovery: impl Rule<'t, Span>) -> impl Rule<'t, Span> {
    // Unlike `map_with`, `validate` runs even where its output is discarded.
    recovery.validate(|span, extra, _| {
        extra.state().push(span);
        span
    })
}

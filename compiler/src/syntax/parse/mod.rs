//! The grammar, and how it gets past a mistake.
//!
//! Brackets are balanced by now, so a parser that fails can always skip to the next `{` or to the
//! end of its statement. It skips as little as it can: a broken condition leaves its block checked.

mod declaration;
mod explain;
mod expression;
mod statement;

use std::collections::BTreeSet;
use std::ops::Range;

use chumsky::extra::SimpleState;
use chumsky::input::MappedInput;
use chumsky::prelude::*;

use super::ast::{Header, Item, Name};
use super::lex::{RESERVED_WORDS, Spanned, Token};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceFile, Span};

type Tokens<'t> = MappedInput<'t, Token<'t>, Span, &'t [Spanned<'t>]>;
type Error<'t> = Rich<'t, Token<'t>, Span, Diagnostic>;
/// The state is the stretches that were skipped and may have declared a name.
type Extra<'t> = extra::Full<Error<'t>, SimpleState<Vec<Span>>, ()>;
/// A part of the grammar that has been boxed, which keeps the build quick.
type Rule<'t, T> = Boxed<'t, 't, Tokens<'t>, T, Extra<'t>>;

trait Parses<'t, T>: Parser<'t, Tokens<'t>, T, Extra<'t>> + Clone + 't {}
impl<'t, T, P: Parser<'t, Tokens<'t>, T, Extra<'t>> + Clone + 't> Parses<'t, T> for P {}

impl chumsky::span::Span for Span {
    type Context = FileId;
    type Offset = usize;

    fn new(file: FileId, range: Range<usize>) -> Span {
        // What matched nothing comes as the gap between two tokens, backward.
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

/// The items of a file, and the words that were skipped in its declarations.
pub(super) fn parse(
    tokens: &[Spanned],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Item>, BTreeSet<String>) {
    let Some(&(_, end)) = tokens.last() else { return Default::default() };
    let mut skipped = SimpleState(Vec::new());
    let (items, errors) = declaration::file()
        .parse_with_state(tokens.split_token_span(end), &mut skipped)
        .into_output_errors();
    diagnostics.extend(errors.iter().filter_map(|error| explain::explain(error, tokens, file)));

    let inside = |span: &Span| {
        let first = tokens.partition_point(|token| token.1.start < span.start);
        tokens[first..].iter().take_while(|token| token.1.end <= span.end).collect::<Vec<_>>()
    };
    let words = skipped.0.iter().flat_map(inside).filter_map(|token| match token.0 {
        Token::Ident(word) => Some(word.to_owned()),
        _ => None,
    });
    (items.unwrap_or_default(), words.collect())
}

fn sign<'t>(text: &'static str) -> impl Parses<'t, Span> + Copy {
    just(Token::Punct(text)).to_span()
}

fn keyword<'t>(text: &'static str) -> impl Parses<'t, Span> + Copy {
    just(Token::Ident(text)).to_span()
}

fn word_if<'t>(allowed: fn(&str) -> bool) -> impl Parses<'t, Name> {
    select! { Token::Ident(word) = e if allowed(word) => Name { text: word.into(), span: e.span() } }
        .labelled(explain::NAME)
}

fn name<'t>() -> impl Parses<'t, Name> {
    word_if(|word| !RESERVED_WORDS.contains(&word))
}

/// `(a, b)`, with or without a last comma.
fn in_parentheses<'t, T: 't>(item: impl Parses<'t, T>) -> Rule<'t, Vec<T>> {
    item.separated_by(sign(","))
        .allow_trailing()
        .collect()
        .delimited_by(sign("("), sign(")"))
        .boxed()
}

/// Looks at what ends a statement, and leaves it.
fn statement_end<'t>() -> impl Parses<'t, ()> {
    let ends = one_of([Token::Newline, Token::Punct(";"), Token::Punct("}")]);
    ends.labelled(explain::LINE_END).rewind().ignored()
}

fn separators<'t>() -> impl Parses<'t, ()> {
    one_of([Token::Newline, Token::Punct(";")]).labelled(explain::SILENT).repeated()
}

/// Skips the rest of a statement, with any blocks in it.
fn rest_of_statement<'t>() -> Rule<'t, Span> {
    const BRACKETS: [Token; 6] = {
        use Token::Punct;
        [Punct("{"), Punct("}"), Punct("["), Punct("]"), Punct("("), Punct(")")]
    };
    let group = recursive(|group| {
        let inside = group.or(none_of(BRACKETS).ignored()).repeated();
        one_of([BRACKETS[0], BRACKETS[2], BRACKETS[4]]).then(inside).then(any()).ignored()
    });
    let plain = none_of([Token::Newline, Token::Punct(";"), Token::Punct("}")]).ignored();
    group.or(plain).repeated().to_span().boxed()
}

/// Notes that what a parser skips may have declared a name.
fn unsure<'t>(skip: impl Parses<'t, Span>) -> impl Parses<'t, Span> {
    // Unlike `map_with`, `validate` runs even where its output is not wanted.
    skip.validate(|span, extra, _| {
        extra.state().0.push(span);
        span
    })
}

/// Skips a whole statement, which must not be empty.
fn broken_statement<'t>() -> impl Parses<'t, Span> {
    none_of([Token::Punct("}")]).rewind().ignore_then(rest_of_statement())
}

fn up_to_block<'t>() -> impl Parses<'t, Span> {
    let inside = none_of([Token::Punct("{"), Token::Punct("}"), Token::Newline]);
    inside.repeated().to_span().then_ignore(sign("{").rewind())
}

/// What stands before a `{`, and may declare names.
fn header<'t, T: 't>(parser: impl Parses<'t, T>) -> Rule<'t, Header<T>> {
    let skip = unsure(up_to_block()).map(|_| None);
    parser.then_ignore(sign("{").rewind()).map(Some).recover_with(via_parser(skip)).boxed()
}

/// Entries on lines of their own. One that is `None` is left out.
fn lines<'t, T: 't>(entry: impl Parses<'t, Option<T>>) -> Rule<'t, Vec<T>> {
    let entries = entry.then_ignore(separators()).repeated().collect::<Vec<_>>();
    separators().ignore_then(entries).map(|all| all.into_iter().flatten().collect()).boxed()
}

/// Declarations on lines of their own, leaving out the broken ones.
fn declarations<'t, T: 't>(entry: impl Parses<'t, T>) -> Rule<'t, Vec<T>> {
    lines(entry.map(Some).recover_with(via_parser(unsure(broken_statement()).map(|_| None))))
}

fn in_braces<'t, T: 't>(inside: impl Parses<'t, T>) -> Rule<'t, T> {
    inside.delimited_by(sign("{"), sign("}")).boxed()
}

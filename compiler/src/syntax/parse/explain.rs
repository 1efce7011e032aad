//! Turning what the parser expected into something that an author can act on.

use chumsky::error::{RichPattern, RichReason};

use super::Error;
use crate::diagnostic::wording::{backticked, closest_match, join_list};
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::source::{SourceFile, Span};
use crate::syntax::lex::{RESERVED_WORDS, Spanned, Token};

// The labels of the grammar, as "expected …" shows them.
pub(super) const ITEM: &str = "`entity`, `extend`, `rig`, `particle`, `enum`, `const` or `fn`";
pub(super) const MEMBER: &str =
    "`var`, `flag`, `const`, `fn`, `action`, `subaction`, `on` or `test`";
pub(super) const TITLE: &str = "a title in quotes";
pub(super) const ACTION_PART: &str = "`enter`, `step`, `exit`, `var` or `on`";
pub(super) const LIST: &str = "a list, such as `main { … }`";
pub(super) const STATEMENT: &str = "a statement";
pub(super) const VALUE: &str = "a value";
pub(super) const NAME: &str = "a name";
pub(super) const TYPE: &str = "a type";
pub(super) const LINE_END: &str = "the end of the line";
/// For what may come almost anywhere, such as an operator. Listing it would not help.
pub(super) const SILENT: &str = "";

/// Gives nothing for a mistake that an earlier step has reported.
pub(super) fn explain(error: &Error, tokens: &[Spanned], file: &SourceFile) -> Option<Diagnostic> {
    if let RichReason::Custom(diagnostic) = error.reason() {
        return Some(diagnostic.clone());
    }
    let at = tokens.partition_point(|token| token.1 < *error.span()).min(tokens.len() - 1);
    let boundary =
        |token: &Spanned| matches!(token.0, Token::Newline | Token::Punct("{" | "}" | ";"));
    let start = tokens[..at].iter().rposition(boundary).map_or(0, |index| index + 1);
    let end = at + tokens[at..].iter().position(boundary).unwrap_or(0);
    if tokens[start..=end].iter().any(|token| token.0 == Token::Invalid) {
        return None;
    }

    let mut expected: Vec<_> = error.expected().filter_map(describe).collect();
    expected.dedup();
    if expected
        .iter()
        .any(|label| [ITEM, MEMBER, ACTION_PART, LIST, STATEMENT].contains(&&label[..]))
    {
        expected.retain(|label| label != "`}`");
    }
    let stuck = Stuck { before: &tokens[start..at], found: tokens[at], expected };
    Some(stuck.misspelt_keyword().unwrap_or_else(|| stuck.diagnostic(file)))
}

fn describe(pattern: &RichPattern<Token>) -> Option<String> {
    match pattern {
        RichPattern::Label(label) if label != SILENT => Some(label.to_string()),
        RichPattern::Token(token) => match **token {
            Token::Ident(text) | Token::Punct(text) => Some(backticked(text)),
            _ => None,
        },
        _ => None,
    }
}

/// Where the parser stopped.
struct Stuck<'a, 's> {
    /// The statement so far.
    before: &'a [Spanned<'s>],
    found: Spanned<'s>,
    expected: Vec<String>,
}

impl Stuck<'_, '_> {
    fn expects(&self, label: &str) -> bool {
        self.expected.iter().any(|expected| expected == label)
    }

    /// `wiat 4` stops at the 4, but the mistake is the word before it.
    fn misspelt_keyword(&self) -> Option<Diagnostic> {
        let (word, span) = match (self.before, self.found) {
            (
                [(Token::Ident(word), span)]
                | [(Token::Ident("override"), _), (Token::Ident(word), span)],
                _,
            ) => (*word, *span),
            ([], (Token::Ident(word), span)) => (word, span),
            _ => return None,
        };
        if let Some(hint) = foreign_name_hint(word).filter(|_| !self.before.is_empty()) {
            return Some(
                Diagnostic::new(Code::Habit, span, format!("there is no `{word}` here")).hint(hint),
            );
        }
        let keywords = RESERVED_WORDS.iter().copied().chain(["enum", "rig", "on", "test"]);
        let meant = closest_match(word, keywords.clone())
            .filter(|_| !keywords.clone().any(|k| k == word))?;
        let error = Diagnostic::new(Code::Unexpected, span, format!("`{word}` is not a keyword"));
        Some(error.hint(format!("did you mean `{meant}`?")))
    }

    fn diagnostic(&self, file: &SourceFile) -> Diagnostic {
        let (token, span) = self.found;
        let found = match token {
            Token::Newline => LINE_END.to_owned(),
            Token::Str(_) => "a string".to_owned(),
            _ => backticked(&file.text[span.range()]),
        };
        let (span, label) = match self.before.last() {
            Some(&(_, last)) if token == Token::Newline => {
                (last, "something is missing after this")
            }
            _ => (span, "here"),
        };
        let message = match self.expected.is_empty() {
            true => format!("{found} cannot stand here"),
            false => format!("expected {}, found {found}", join_list(self.expected.clone(), "or")),
        };
        self.misplaced(span).unwrap_or_else(|| {
            Diagnostic::new(Code::Unexpected, span, message).label(label).maybe_hint(self.hint())
        })
    }

    /// A declaration that is well formed, but belongs somewhere else.
    fn misplaced(&self, span: Span) -> Option<Diagnostic> {
        let Token::Ident(word) = self.found.0 else { return None };
        let hint = match word {
            _ if !matches!(self.before, [] | [(Token::Ident("override"), _)]) => return None,
            "let" if self.expects(MEMBER) => "an entity's own values are declared with `var`",
            "let" => "a value that the whole moveset shares is declared with `const`",
            "const" => "write `let`, or move it out to the entity or the top of the file",
            "fn" => "it belongs in an entity, beside its actions, or at the top of the file",
            "var" | "flag" | "action" | "subaction" | "on" | "override" | "test" => {
                "it belongs directly inside `entity Name { … }` or `extend Name { … }`"
            }
            "entity" | "extend" => "it belongs at the top of the file, outside any `{ }`",
            "else" => "it must come right after the `}` of an `if`",
            _ => return None,
        };
        Some(
            Diagnostic::new(Code::Misplaced, span, format!("`{word}` cannot stand here"))
                .hint(hint),
        )
    }

    fn hint(&self) -> Option<String> {
        use Token::{Ident, Number, Punct, Str};
        let first = self.before.first().map(|token| token.0);
        let last = self.before.last().map(|token| token.0);
        let is_value = matches!(self.found.0, Ident(_) | Number(_) | Str(_));
        let hint = match (first, last, self.found.0) {
            (_, _, Ident(word)) if RESERVED_WORDS.contains(&word) && self.expects(NAME) => {
                return Some(format!("`{word}` is a reserved word, so choose another name"));
            }
            (_, Some(Ident(name)), Punct("="))
                if self.expects("`)`") && first != Some(Ident("if")) =>
            {
                return Some(format!("an argument is named with a colon: `{name}: …`"));
            }
            (Some(Ident("if" | "while" | "else" | "hold")), _, Punct("=")) => {
                "to compare, write `==`"
            }
            (_, Some(Punct("+")), Punct("+")) => "to add one, write `+= 1`",
            (_, Some(Punct(",")), _) if self.expected == ["`)`"] => {
                "a `vec` has two parts: `(x, y)`"
            }
            (None, ..) if self.expects(ITEM) => {
                "a fighter is declared with `entity Name: Fighter { … }`"
            }
            _ if is_value && self.expects("`,`") => {
                "put a `,` between arguments, and a `:` after an argument's name"
            }
            (Some(Ident("assert")), Some(Ident("assert")), _) => {
                "its condition goes in brackets: `assert(…)`"
            }
            (Some(Ident("test")), ..) => "it is written `test \"what should be so\" { … }`",
            (Some(Ident("wait")), Some(Ident("until")), _) => {
                "a test has `wait_until(…)`; a list has `while !… { wait 1 }`"
            }
            (Some(Ident("for")), ..) => "it is written `for i in 0..3 { … }`",
            (Some(Ident("hold")), ..) => "it is written `hold while held(attack) { … }`",
            (Some(Ident("wait")), Some(Ident("wait")), _) => "say how many frames: `wait 1`",
            (Some(Ident(word @ ("var" | "let" | "flag" | "const"))), ..) if self.expects("`=`") => {
                return Some(format!("it needs a first value, as in `{word} count = 0`"));
            }
            (Some(Ident("if" | "while" | "repeat" | "else")), ..) if self.expects("`{`") => {
                "the statements that it governs go in `{ }`, even if there is only one"
            }
            _ if is_value && self.expects(LINE_END) => {
                "two statements on one line need a `;` between them"
            }
            (_, Some(Punct("[")), Punct("]")) => "an array has a fixed size, such as `[0; 8]`",
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

//! Turns the parser's errors into diagnostics, with hints for the common mistakes.

use chumsky::error::{RichPattern, RichReason};

use super::ParseError;
use super::labels::{ACTION_MEMBER, ITEM, LINE_END, LIST, MEMBER, NAME, SILENT, STATEMENT};
use crate::diagnostic::wording::{backticked, closest_match, join_list};
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::source::{SourceFile, Span};
use crate::syntax::lex::Token::{Ident, Invalid, Newline, Number, Punct, Str};
use crate::syntax::lex::{RESERVED_WORDS, SpannedToken, Token};

/// The keywords that start a declaration without being reserved.
const CONTEXTUAL_KEYWORDS: [&str; 4] = ["enum", "rig", "on", "test"];

/// Describes a parse error. Returns `None` if an earlier step has reported the same statement.
pub(super) fn to_diagnostic(
    error: &ParseError,
    tokens: &[SpannedToken],
    file: &SourceFile,
) -> Option<Diagnostic> {
    if let RichReason::Custom(diagnostic) = error.reason() {
        return Some(diagnostic.clone());
    }
    // The tokens are in source order, so a binary search finds the one at which parsing failed.
    let index = tokens.partition_point(|(_, span)| span < error.span()).min(tokens.len() - 1);
    let is_boundary = |(token, _): &SpannedToken| token.is_statement_boundary();
    let statement_start = tokens[..index].iter().rposition(is_boundary).map_or(0, |last| last + 1);
    let statement_end = index + tokens[index..].iter().position(is_boundary).unwrap_or(0);
    if tokens[statement_start..=statement_end].iter().any(|(token, _)| *token == Invalid) {
        return None;
    }

    let (token, span) = tokens[index];
    let unexpected = UnexpectedToken {
        token,
        span,
        preceding: &tokens[statement_start..index],
        expected: expected_labels(error),
    };
    Some(unexpected.misspelled_keyword_error().unwrap_or_else(|| unexpected.to_diagnostic(file)))
}

/// Lists what the parser would have accepted, as the message should show it.
fn expected_labels(error: &ParseError) -> Vec<String> {
    let mut labels: Vec<_> = error.expected().filter_map(describe_pattern).collect();
    labels.dedup();
    // A block could end wherever one of its entries could start, so `}` is not worth listing there.
    let expects_entry = labels
        .iter()
        .any(|label| matches!(label.as_str(), ITEM | MEMBER | ACTION_MEMBER | LIST | STATEMENT));
    if expects_entry {
        labels.retain(|label| label != "`}`");
    }
    labels
}

fn describe_pattern(pattern: &RichPattern<Token>) -> Option<String> {
    match pattern {
        RichPattern::Label(label) if label != SILENT => Some(label.to_string()),
        RichPattern::Token(token) => match **token {
            Ident(text) | Punct(text) => Some(backticked(text)),
            _ => None,
        },
        _ => None,
    }
}

/// The token at which the parser failed.
struct UnexpectedToken<'a, 's> {
    token: Token<'s>,
    span: Span,
    /// The tokens before this one in its statement.
    preceding: &'a [SpannedToken<'s>],
    /// The labels of what the parser would have accepted instead.
    expected: Vec<String>,
}

impl UnexpectedToken<'_, '_> {
    fn expects(&self, label: &str) -> bool {
        self.expected.iter().any(|expected| expected == label)
    }

    /// Blames the statement's first word if that is a misspelt keyword, or one from another
    /// language. `wiat 4` fails at the 4, but the mistake is the word before it.
    fn misspelled_keyword_error(&self) -> Option<Diagnostic> {
        let (word, span) = match (self.preceding, self.token) {
            (&[(Ident(word), span)] | &[(Ident("override"), _), (Ident(word), span)], _) => {
                (word, span)
            }
            ([], Ident(word)) => (word, self.span),
            _ => return None,
        };
        if !self.preceding.is_empty()
            && let Some(hint) = foreign_name_hint(word)
        {
            let message = format!("there is no `{word}` here");
            return Some(Diagnostic::new(Code::ForeignSyntax, span, message).hint(hint));
        }
        if RESERVED_WORDS.contains(&word) || CONTEXTUAL_KEYWORDS.contains(&word) {
            return None;
        }
        let keywords = RESERVED_WORDS.iter().copied().chain(CONTEXTUAL_KEYWORDS);
        let suggestion = closest_match(word, keywords)?;
        let error = Diagnostic::new(Code::Unexpected, span, format!("`{word}` is not a keyword"));
        Some(error.hint(format!("did you mean `{suggestion}`?")))
    }

    fn to_diagnostic(&self, file: &SourceFile) -> Diagnostic {
        if let Some(error) = self.misplaced_keyword_error() {
            return error;
        }
        let description = match self.token {
            Newline => LINE_END.to_owned(),
            Str(_) => "a string".to_owned(),
            _ => backticked(&file.text[self.span.range()]),
        };
        let message = if self.expected.is_empty() {
            format!("{description} cannot stand here")
        } else {
            format!("expected {}, found {description}", join_list(self.expected.clone(), "or"))
        };
        let error = match (self.token, self.preceding.last()) {
            (Newline, Some(&(_, previous_span))) => {
                Diagnostic::new(Code::Unexpected, previous_span, message)
                    .label("something is missing after this")
            }
            _ => Diagnostic::new(Code::Unexpected, self.span, message),
        };
        error.maybe_hint(self.hint())
    }

    /// Reports a keyword that starts a declaration or an `else` where that is not allowed.
    fn misplaced_keyword_error(&self) -> Option<Diagnostic> {
        let Ident(word) = self.token else { return None };
        if !matches!(self.preceding, [] | [(Ident("override"), _)]) {
            return None;
        }
        let hint = match word {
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
        let message = format!("`{word}` cannot stand here");
        Some(Diagnostic::new(Code::Misplaced, self.span, message).hint(hint))
    }

    /// Guesses the mistake from the statement's first token, the previous token and this one. The
    /// first pattern that matches wins.
    fn hint(&self) -> Option<String> {
        let first = self.preceding.first().map(|&(token, _)| token);
        let previous = self.preceding.last().map(|&(token, _)| token);
        let is_value = matches!(self.token, Ident(_) | Number(_) | Str(_));
        let hint = match (first, previous, self.token) {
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
            (Some(Ident("at")), Some(Ident("cel")), _) => {
                "its number goes in brackets: `at cel(3)`"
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

//! The formatter, which lays a file out in the standard style.
//!
//! The formatter works on tokens, so it cannot change what a file means, and comments stay where
//! they are. Line breaks are mostly the author's choice: a block written on one line stays on one.

use super::behavior_trees::NODES_WITH_VALUE;
use super::lex::Token::{Comment, Ident, Newline, Number, Punct, Str};
use super::lex::{self, LexedFile, RESERVED_WORDS, Token};
use crate::source::FileId;

const INDENT: &str = "    ";

/// Two line breaks in a row leave one blank line, which is the most that is kept.
const MAX_LINE_BREAKS: usize = 2;

/// A token or a comment, with the line breaks that precede it.
#[derive(Clone, Copy)]
struct Lexeme<'s> {
    token: Token<'s>,
    text: &'s str,
    breaks_before: usize,
}

impl Lexeme<'_> {
    fn starts_line(&self) -> bool {
        self.breaks_before > 0
    }
}

/// Formats a file that has no syntax errors. The lines of the result end with `\n`.
pub(crate) fn format(text: &str) -> String {
    let mut lexemes = remove_redundant_separators(&read_lexemes(text));
    place_braces(&mut lexemes);
    print(&lexemes)
}

fn read_lexemes(text: &str) -> Vec<Lexeme<'_>> {
    // Only the ranges of the spans are used, so any file id will do. There are no errors to keep.
    let LexedFile { mut tokens, comments } = lex::lex(text, FileId(0), &mut Vec::new());
    tokens.extend(comments.into_iter().map(|span| (Comment, span)));
    tokens.sort_by_key(|&(_, span)| span);

    let mut lexemes = Vec::new();
    let mut breaks_before = 0;
    for (token, span) in tokens {
        if token == Newline {
            breaks_before = (breaks_before + 1).min(MAX_LINE_BREAKS);
        } else {
            lexemes.push(Lexeme { token, text: text[span.range()].trim_end(), breaks_before });
            breaks_before = 0;
        }
    }
    lexemes
}

/// Drops each `;` and `,` that separates nothing. The line breaks before it pass to the next lexeme.
fn remove_redundant_separators<'s>(lexemes: &[Lexeme<'s>]) -> Vec<Lexeme<'s>> {
    let mut kept: Vec<Lexeme> = Vec::new();
    let mut bracket_depth = 0;
    let mut breaks_before = 0;
    for (index, &lexeme) in lexemes.iter().enumerate() {
        let next = lexemes.get(index + 1);
        breaks_before = breaks_before.max(lexeme.breaks_before);
        let is_redundant = match lexeme.token {
            Punct(";") if bracket_depth == 0 => {
                let nothing_precedes =
                    breaks_before > 0 || kept.last().is_none_or(|last| last.token == Punct("{"));
                let nothing_follows = next.is_none_or(|next| {
                    next.starts_line() || matches!(next.token, Punct("}" | ";") | Comment)
                });
                nothing_precedes || nothing_follows
            }
            Punct(",") => next
                .is_some_and(|next| matches!(next.token, Punct(")" | "]")) && !next.starts_line()),
            _ => false,
        };
        match lexeme.token {
            Punct("(" | "[") => bracket_depth += 1,
            Punct(")" | "]") => bracket_depth -= 1,
            _ => {}
        }
        if !is_redundant {
            kept.push(Lexeme { breaks_before, ..lexeme });
            breaks_before = 0;
        }
    }
    kept
}

/// Sets the line breaks around every `{`, `}` and `else`.
fn place_braces(lexemes: &mut [Lexeme]) {
    let mut open_braces = Vec::new();
    for index in 0..lexemes.len() {
        if index > 0 {
            let max_breaks = max_breaks_between(lexemes[index - 1], lexemes[index].token);
            lexemes[index].breaks_before = lexemes[index].breaks_before.min(max_breaks);
        }
        if lexemes[index].token == Punct("{") {
            open_braces.push(index);
        } else if lexemes[index].token == Punct("}")
            && let Some(open_index) = open_braces.pop()
        {
            lay_out_block(lexemes, open_index, index);
        }
    }
}

/// Returns how many line breaks may separate two lexemes. A `{` joins its header's line, and `else`
/// joins a `}` that starts a line. Nothing can join the line of a comment.
fn max_breaks_between(previous: Lexeme, token: Token) -> usize {
    match (previous.token, token) {
        (Comment, _) => MAX_LINE_BREAKS,
        (_, Punct("{")) => 0,
        (Punct("}"), Ident("else")) if previous.starts_line() => 0,
        (Punct("}"), Ident("else")) => 1,
        _ => MAX_LINE_BREAKS,
    }
}

/// Lays out the block between two braces: either it is all on one line, or its contents and its `}`
/// start lines of their own.
fn lay_out_block(lexemes: &mut [Lexeme], open_index: usize, close_index: usize) {
    let first_index = open_index + 1;
    if first_index == close_index {
        lexemes[close_index].breaks_before = 0;
        return;
    }
    if !lexemes[first_index..=close_index].iter().any(Lexeme::starts_line) {
        return;
    }

    let first = &mut lexemes[first_index];
    let is_trailing_comment = first.token == Comment && !first.starts_line();
    if !is_trailing_comment {
        first.breaks_before = 1;
    }
    lexemes[close_index].breaks_before = 1;
    if let Some(next) = lexemes.get_mut(close_index + 1)
        && !matches!(next.token, Comment | Punct(";"))
    {
        next.breaks_before = next.breaks_before.max(1);
    }
}

/// The last token that was printed, not counting comments.
#[derive(Clone, Copy)]
struct PreviousToken<'s> {
    token: Token<'s>,
    /// Whether the token ends an expression, so that `(` calls it, `[` indexes it and `-` subtracts.
    ends_expression: bool,
    /// Whether the token is a unary `-` or `!`.
    is_prefix_operator: bool,
}

/// Joins lexemes with the right spaces and indentation.
struct Printer<'s> {
    output: String,
    /// The indentation level of the current line.
    indent: usize,
    /// For each open bracket or brace, the indentation level of the line that it belongs to.
    open_indents: Vec<usize>,
    /// Whether the current statement is a `play`, in which `from` is a keyword.
    in_play_statement: bool,
    previous: PreviousToken<'s>,
}

fn print(lexemes: &[Lexeme]) -> String {
    let mut printer = Printer {
        output: String::new(),
        indent: 0,
        open_indents: Vec::new(),
        in_play_statement: false,
        previous: PreviousToken {
            token: Newline,
            ends_expression: false,
            is_prefix_operator: false,
        },
    };
    for (index, &lexeme) in lexemes.iter().enumerate() {
        printer.print_lexeme(lexeme, &lexemes[index + 1..]);
    }
    if !lexemes.is_empty() {
        printer.output.push('\n');
    }
    printer.output
}

impl<'s> Printer<'s> {
    fn print_lexeme(&mut self, lexeme: Lexeme<'s>, following: &[Lexeme]) {
        let token = lexeme.token;
        let inner_indent = self.open_indents.last().map_or(0, |outer| outer + 1);
        let opener_indent = match token {
            Punct(")" | "]" | "}") => self.open_indents.pop(),
            _ => None,
        };
        if !self.output.is_empty() {
            if lexeme.starts_line() {
                self.start_line(lexeme, inner_indent, opener_indent);
            } else if needs_space(self.previous, token) {
                self.output.push(' ');
            }
        }
        self.output += lexeme.text;

        match token {
            Comment => return,
            Punct("(" | "[") => self.open_indents.push(self.indent),
            // A header may run over several lines, and its block belongs to the first.
            Punct("{") => self.open_indents.push(inner_indent.min(self.indent)),
            _ => {}
        }
        if token == Ident("play") {
            self.in_play_statement = true;
        } else if lexeme.starts_line() || matches!(token, Punct(";" | "}")) {
            self.in_play_statement = false;
        }
        let is_negation = token == Punct("-") && !self.previous.ends_expression;
        self.previous = PreviousToken {
            token,
            ends_expression: self.ends_expression(lexeme, following),
            is_prefix_operator: is_negation || token == Punct("!"),
        };
    }

    /// Prints the line breaks and the indentation before a lexeme. A closing bracket lines up with
    /// `opener_indent`. Anything else gets `inner_indent`, or one more if it continues a line.
    fn start_line(&mut self, lexeme: Lexeme, inner_indent: usize, opener_indent: Option<usize>) {
        let is_continuation = match self.previous.token {
            Punct(symbol) => !"(){}[],;".contains(symbol),
            other => other == Ident("as"),
        };
        self.indent = match opener_indent {
            Some(indent) => indent,
            None if is_continuation => inner_indent + 1,
            None => inner_indent,
        };
        self.output += &"\n".repeat(lexeme.breaks_before);
        self.output += &INDENT.repeat(self.indent);

        // A line that starts afresh does not follow on from the expression that ended the line
        // above.
        let starts_operand =
            lexeme.token == Punct("(") || !matches!(lexeme.token, Punct(_) | Comment);
        if starts_operand && !is_continuation {
            self.previous.ends_expression = false;
        }
    }

    /// Whether a lexeme ends an expression. A contextual keyword does only where it is a name.
    fn ends_expression(&self, lexeme: Lexeme, following: &[Lexeme]) -> bool {
        match lexeme.token {
            Ident("from") if self.in_play_statement && self.previous.ends_expression => false,
            Ident(word) if NODES_WITH_VALUE.contains(&word) => {
                let starts_statement =
                    lexeme.starts_line() || matches!(self.previous.token, Punct("{" | ";"));
                let is_keyword = starts_statement && statement_has_block(following);
                !is_keyword
            }
            Ident("super" | "true" | "false" | "none") => true,
            Ident(word) => !RESERVED_WORDS.contains(&word),
            other => matches!(other, Number(_) | Str(_) | Punct(")" | "]")),
        }
    }
}

/// Whether the rest of a statement reaches a `{`, as the rest of `when (a || b) { … }` does.
fn statement_has_block(rest: &[Lexeme]) -> bool {
    let mut bracket_depth = 0;
    let mut is_continuation = false;
    for lexeme in rest.iter().filter(|lexeme| lexeme.token != Comment) {
        let ends_statement =
            lexeme.token == Punct(";") || (lexeme.starts_line() && !is_continuation);
        match lexeme.token {
            Punct("{") => return true,
            Punct("}") => return false,
            _ if bracket_depth == 0 && ends_statement => return false,
            Punct("(" | "[") => bracket_depth += 1,
            Punct(")" | "]") => bracket_depth -= 1,
            _ => {}
        }
        is_continuation = matches!(lexeme.token, Punct(symbol) if !")]".contains(symbol));
    }
    false
}

/// Whether a space separates two tokens on one line.
fn needs_space(previous: PreviousToken, token: Token) -> bool {
    match (previous.token, token) {
        (_, Comment) => true,
        // Without a space, two minus signs would be lexed as `--`.
        (Punct("-"), Punct("-")) => true,
        (Punct("{"), Punct("}")) | (Punct("(" | "[" | "." | ".."), _) => false,
        (_, Punct(")" | "]" | "," | ";" | ":" | "." | "..")) => false,
        (_, Punct("(" | "[")) if previous.ends_expression => false,
        _ => !previous.is_prefix_operator,
    }
}

//! Recognises syntax from Lua, C# and similar languages. Each use is reported and then replaced by
//! this language's tokens, so that the rest of the file is checked as its author meant it.
//!
//! All of the foreign keywords are legal names here, so each is matched only where a name could not
//! be written.

use super::lex::Token::{Ident, Newline, Number, Punct, Str};
use super::lex::{RESERVED_WORDS, SpannedToken, Token, count_unclosed_braces};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

/// Returns the tokens with all foreign syntax reported and replaced.
pub(super) fn translate<'s>(
    tokens: &[SpannedToken<'s>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<SpannedToken<'s>> {
    let mut translator = Translator {
        output: Vec::new(),
        diagnostics,
        open_blocks: Vec::new(),
        unclosed_braces: count_unclosed_braces(tokens),
    };
    let token_at = |index: usize| tokens.get(index).map_or(Newline, |&(token, _)| token);
    let mut statement_start = Newline;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        let previous = translator.output.last().map_or(Newline, |&(previous, _)| previous);
        if previous.is_statement_boundary() {
            statement_start = token;
        }

        // The body of a Lua function starts at the end of its header's line, with no keyword.
        let ends_function_header =
            token == Newline && statement_start == Ident("function") && previous == Punct(")");
        if ends_function_header && !starts_with_brace(&tokens[index..]) {
            translator.open_lua_block(span);
        }

        let neighbors = Neighbors {
            statement_start,
            previous,
            next: token_at(index + 1),
            after_next: token_at(index + 2),
        };
        let was_translated = translator.translate_block_keyword(token, span, neighbors)
            || translator.translate_keyword_or_operator(token, span, neighbors);
        if !was_translated {
            translator.push(token, span);
        }
    }
    translator.output
}

/// Whether the first token that is not a newline is a `{`.
fn starts_with_brace(tokens: &[SpannedToken]) -> bool {
    matches!(tokens.iter().find(|(token, _)| *token != Newline), Some((Punct("{"), _)))
}

/// Whether a token is a name. `from` does not count, since it is a keyword in a `play`.
fn is_name(token: Token) -> bool {
    matches!(token, Ident(word) if !RESERVED_WORDS.contains(&word) && word != "from")
}

/// Whether an expression can end with this token.
fn ends_expression(token: Token) -> bool {
    is_name(token)
        || matches!(token, Number(_) | Str(_) | Punct(")" | "]") | Ident("true" | "false" | "none"))
}

/// The tokens around the one being translated. A newline stands in for any outside the file.
#[derive(Clone, Copy)]
struct Neighbors<'s> {
    /// The first token of the current statement.
    statement_start: Token<'s>,
    /// The last token of the output, which has been translated already.
    previous: Token<'s>,
    next: Token<'s>,
    after_next: Token<'s>,
}

/// How a block is delimited.
#[derive(PartialEq)]
enum BlockStyle {
    Braces,
    /// Opened by `then`, `do` or a `function` header, and closed by `end`.
    Lua,
}

struct Translator<'a, 's> {
    output: Vec<SpannedToken<'s>>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// The blocks around the current token, with the innermost last.
    open_blocks: Vec<BlockStyle>,
    /// The file's count of `{` minus its count of `}`, less each `end` that has been read as `}`.
    unclosed_braces: isize,
}

impl<'s> Translator<'_, 's> {
    fn push(&mut self, token: Token<'s>, span: Span) {
        if token == Punct("{") {
            self.open_blocks.push(BlockStyle::Braces);
        } else if token == Punct("}") {
            self.open_blocks.pop();
        }
        self.output.push((token, span));
    }

    fn open_lua_block(&mut self, span: Span) {
        self.open_blocks.push(BlockStyle::Lua);
        self.output.push((Punct("{"), span));
    }

    fn report(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.diagnostics.push(Diagnostic::new(Code::ForeignSyntax, span, message).hint(hint));
    }

    /// Reports a foreign word with a fix, and outputs the tokens of `replacement` instead of it.
    fn replace(&mut self, written: &str, span: Span, replacement: &'static str) {
        let message = format!("`{written}` is written `{replacement}` here");
        let error = Diagnostic::new(Code::ForeignSyntax, span, message)
            .hint(format!("replace it with `{replacement}`"))
            .fix(span, replacement);
        self.diagnostics.push(error);
        for text in replacement.split(' ') {
            let is_keyword = text.starts_with(char::is_alphabetic);
            self.push(if is_keyword { Ident(text) } else { Punct(text) }, span);
        }
    }

    /// Translates `then`, `do`, `else`, `elseif`, `elif` or `end`, and returns whether it did. A Lua
    /// block is reported once, where it opens.
    fn translate_block_keyword(
        &mut self,
        token: Token<'s>,
        span: Span,
        Neighbors { statement_start, previous, next, .. }: Neighbors,
    ) -> bool {
        let in_lua_block = self.open_blocks.last() == Some(&BlockStyle::Lua);
        let in_block_header =
            matches!(statement_start, Ident("if" | "else" | "elseif" | "while" | "for" | "repeat"));
        match token {
            Ident(word @ ("then" | "do")) if in_block_header && ends_expression(previous) => {
                if statement_start != Ident("elseif") {
                    let hint =
                        format!("write `{{` in place of `{word}`, and `}}` in place of its `end`");
                    self.report(span, "a block goes in `{ }`", &hint);
                }
                if next != Punct("{") {
                    self.open_lua_block(span);
                }
            }
            Ident("end")
                if in_lua_block
                    && next.is_statement_boundary()
                    && (previous.is_statement_boundary() || ends_expression(previous)) =>
            {
                self.push(Punct("}"), span);
            }
            // In a file that is short of `}`, an `end` on a line of its own stands for one.
            Ident("end") if self.unclosed_braces > 0 && previous == Newline && next == Newline => {
                self.unclosed_braces -= 1;
                self.replace("end", span, "}");
            }
            Ident("else") if in_lua_block && previous != Punct("}") => {
                self.push(Punct("}"), span);
                self.push(token, span);
                self.open_lua_block(span);
            }
            Ident("elseif") if in_lua_block && previous.is_statement_boundary() => {
                self.push(Punct("}"), span);
                self.push(Ident("else"), span);
                self.push(Ident("if"), span);
            }
            Ident(word @ ("elseif" | "elif"))
                if previous == Punct("}") && !matches!(next, Punct("{" | "=")) =>
            {
                self.replace(word, span, "else if");
            }
            _ => return false,
        }
        true
    }

    /// Translates a foreign operator, declaration keyword or modifier, and returns whether it did.
    fn translate_keyword_or_operator(
        &mut self,
        token: Token,
        span: Span,
        Neighbors { statement_start, previous, next, after_next }: Neighbors,
    ) -> bool {
        let (Ident(word) | Punct(word)) = token else { return false };
        let starts_statement = previous.is_statement_boundary() || previous == Ident("override");
        let starts_declaration = starts_statement && is_name(next);
        // A name may follow the first word of a rig's line or a declaration, as in `bone and`.
        let follows_operand = ends_expression(previous)
            && (previous != statement_start || matches!(previous, Punct(_)));
        let precedes_operand = || is_name(next) || matches!(next, Ident("true" | "false"));

        let replacement = match word {
            "and" if follows_operand => "&&",
            "or" if follows_operand => "||",
            "~=" => "!=",
            "not" if !starts_statement && precedes_operand() => "!",
            "local" | "int" | "float" | "double" | "bool" | "string"
                if starts_declaration && after_next == Punct("=") =>
            {
                self.variable_keyword()
            }
            "function" | "void" | "def" | "func"
                if starts_declaration && after_next == Punct("(") =>
            {
                "fn"
            }
            "class" if starts_declaration && self.open_blocks.is_empty() => "entity",
            "foreach" if starts_declaration => "for",
            "public" | "private" | "protected" | "static"
                if starts_statement && matches!(next, Ident(_)) =>
            {
                let hint = "remove it; every part of a moveset can see every other";
                self.report(span, format!("there is no `{word}` here"), hint);
                return true;
            }
            _ => return false,
        };
        self.replace(word, span, replacement);
        true
    }

    /// Returns the keyword that declares a value here: at the top level, in an entity, or in code.
    fn variable_keyword(&self) -> &'static str {
        match self.open_blocks.len() {
            0 => "const",
            1 => "var",
            _ => "let",
        }
    }
}

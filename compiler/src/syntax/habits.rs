//! Spellings from Lua, C# and their like. Each is reported with the right one, and then read as that,
//! so the rest of the file is checked as its author meant it.
//!
//! All of these words are legal names. A pattern here matches only where a name could not stand.

use super::lex::Token::{Ident, Newline, Number, Punct, Str};
use super::lex::{RESERVED_WORDS, Spanned, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

struct Mender<'a, 's> {
    mended: Vec<Spanned<'s>>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// For each open block, whether it was opened with a word, and so waits for `end`.
    open: Vec<bool>,
    /// How many more `{` than `}` the file still has.
    excess: isize,
}

fn is_name(token: Token) -> bool {
    matches!(token, Ident(word) if !RESERVED_WORDS.contains(&word) && word != "from")
}

fn ends_value(token: Token) -> bool {
    is_name(token)
        || matches!(token, Number(_) | Str(_) | Punct(")" | "]") | Ident("true" | "false" | "none"))
}

fn is_boundary(token: Token) -> bool {
    matches!(token, Newline | Punct("{" | "}" | ";"))
}

pub(super) fn mend<'s>(
    tokens: &[Spanned<'s>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Spanned<'s>> {
    let count = |brace| tokens.iter().filter(|token| token.0 == Punct(brace)).count() as isize;
    let mut mender = Mender {
        mended: Vec::new(),
        diagnostics,
        open: Vec::new(),
        excess: count("{") - count("}"),
    };
    // The first token of the statement, and what closes its header if that is Lua's.
    let mut first = Newline;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        let last = mender.mended.last().map_or(Newline, |last| last.0);
        let next = [1, 2].map(|ahead| tokens.get(index + ahead).map_or(Newline, |next| next.0));
        if is_boundary(last) {
            first = token;
        }
        let braced = || {
            tokens[index..]
                .iter()
                .find(|next| next.0 != Newline)
                .is_some_and(|next| next.0 == Punct("{"))
        };
        if token == Newline && first == Ident("function") && last == Punct(")") && !braced() {
            mender.open_by_word(span);
        }
        if !mender.block_word(first, last, (token, span), next)
            && !mender.other_word(first, last, (token, span), next)
        {
            mender.push(token, span);
        }
    }
    mender.mended
}

impl<'s> Mender<'_, 's> {
    fn push(&mut self, token: Token<'s>, span: Span) {
        match token {
            Punct("{") => self.open.push(false),
            Punct("}") => _ = self.open.pop(),
            _ => {}
        }
        self.mended.push((token, span));
    }

    fn open_by_word(&mut self, span: Span) {
        self.open.push(true);
        self.mended.push((Punct("{"), span));
    }

    fn report(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.diagnostics.push(Diagnostic::new(Code::Habit, span, message).hint(hint));
    }

    /// Reports a word, with a fix, and reads the right one in its place.
    fn respell(&mut self, (written, span): (&str, Span), meant: &'static str) {
        let error =
            Diagnostic::new(Code::Habit, span, format!("`{written}` is written `{meant}` here"));
        self.diagnostics.push(error.hint(format!("replace it with `{meant}`")).fix(span, meant));
        for word in meant.split(' ') {
            self.push(
                if word.starts_with(char::is_alphabetic) { Ident(word) } else { Punct(word) },
                span,
            );
        }
    }

    /// `then`, `do`, `else`, `elseif` and `end`. A whole such block is one mistake.
    fn block_word(
        &mut self,
        first: Token,
        last: Token,
        (token, span): Spanned<'s>,
        next: [Token; 2],
    ) -> bool {
        let in_word_block = self.open.last() == Some(&true);
        let heads = matches!(first, Ident("if" | "else" | "elseif" | "while" | "for" | "repeat"));
        match token {
            Ident(word @ ("then" | "do")) if heads && ends_value(last) => {
                if first != Ident("elseif") {
                    let hint =
                        format!("write `{{` in place of `{word}`, and `}}` in place of its `end`");
                    self.report(span, "a block goes in `{ }`", &hint);
                }
                if next[0] != Punct("{") {
                    self.open_by_word(span);
                }
            }
            Ident("end")
                if in_word_block
                    && is_boundary(next[0])
                    && (is_boundary(last) || ends_value(last)) =>
            {
                self.push(Punct("}"), span);
            }
            Ident("end") if self.excess > 0 && last == Newline && next[0] == Newline => {
                self.excess -= 1;
                self.respell(("end", span), "}");
            }
            Ident("else") if in_word_block && last != Punct("}") => {
                self.mended.extend([Punct("}"), token, Punct("{")].map(|token| (token, span)));
            }
            Ident("elseif") if in_word_block && is_boundary(last) => {
                [Punct("}"), Ident("else"), Ident("if")]
                    .into_iter()
                    .for_each(|token| self.push(token, span));
            }
            Ident(word @ ("elseif" | "elif"))
                if last == Punct("}") && !matches!(next[0], Punct("{" | "=")) =>
            {
                self.respell((word, span), "else if");
            }
            _ => return false,
        }
        true
    }

    fn other_word(
        &mut self,
        first: Token,
        last: Token,
        (token, span): Spanned<'s>,
        next: [Token; 2],
    ) -> bool {
        let starts = is_boundary(last) || last == Ident("override");
        // In a rig or a declaration, a name can follow another.
        let in_value =
            ends_value(last) && first != last || matches!(last, Punct(_)) && ends_value(last);
        let declares = starts && is_name(next[0]);
        let (Ident(word) | Punct(word)) = token else { return false };
        let meant = match word {
            "and" if in_value => "&&",
            "or" if in_value => "||",
            "~=" => "!=",
            "not"
                if !starts && (is_name(next[0]) || matches!(next[0], Ident("true" | "false"))) =>
            {
                "!"
            }
            "local" | "int" | "float" | "double" | "bool" | "string"
                if declares && next[1] == Punct("=") =>
            {
                // Inside one block is an entity, and deeper is code.
                ["const", "var", "let"][self.open.len().min(2)]
            }
            "function" | "void" | "def" | "func" if declares && next[1] == Punct("(") => "fn",
            "class" if declares && self.open.is_empty() => "entity",
            "foreach" if declares => "for",
            "public" | "private" | "protected" | "static"
                if starts && matches!(next[0], Ident(_)) =>
            {
                let hint = "remove it; every part of a moveset can see every other";
                self.report(span, format!("there is no `{word}` here"), hint);
                return true;
            }
            _ => return false,
        };
        self.respell((word, span), meant);
        true
    }
}

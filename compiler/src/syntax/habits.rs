//! Spellings from Lua, C# and their like. Each is reported with the right one, and then read as that,
//! so the rest of the file is checked as its author meant it.
//!
//! All of these words are legal names. A pattern here matches only where a name could not stand.

use super::lex::Token::{LineEnd, Number, Sign, Text, Word};
use super::lex::{RESERVED, Spanned, Token};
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
    matches!(token, Word(word) if !RESERVED.contains(&word) && word != "from")
}

fn ends_value(token: Token) -> bool {
    is_name(token)
        || matches!(token, Number(_) | Text(_) | Sign(")" | "]") | Word("true" | "false" | "none"))
}

fn is_boundary(token: Token) -> bool {
    matches!(token, LineEnd | Sign("{" | "}" | ";"))
}

pub(super) fn mend<'s>(
    tokens: &[Spanned<'s>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Spanned<'s>> {
    let count = |brace| tokens.iter().filter(|token| token.0 == Sign(brace)).count() as isize;
    let mut mender = Mender {
        mended: Vec::new(),
        diagnostics,
        open: Vec::new(),
        excess: count("{") - count("}"),
    };
    // The first token of the statement, and what closes its header if that is Lua's.
    let mut first = LineEnd;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        let last = mender.mended.last().map_or(LineEnd, |last| last.0);
        let next = [1, 2].map(|ahead| tokens.get(index + ahead).map_or(LineEnd, |next| next.0));
        if is_boundary(last) {
            first = token;
        }
        let braced = || {
            tokens[index..]
                .iter()
                .find(|next| next.0 != LineEnd)
                .is_some_and(|next| next.0 == Sign("{"))
        };
        if token == LineEnd && first == Word("function") && last == Sign(")") && !braced() {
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
            Sign("{") => self.open.push(false),
            Sign("}") => _ = self.open.pop(),
            _ => {}
        }
        self.mended.push((token, span));
    }

    fn open_by_word(&mut self, span: Span) {
        self.open.push(true);
        self.mended.push((Sign("{"), span));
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
                if word.starts_with(char::is_alphabetic) { Word(word) } else { Sign(word) },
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
        let heads = matches!(first, Word("if" | "else" | "elseif" | "while" | "for" | "repeat"));
        match token {
            Word(word @ ("then" | "do")) if heads && ends_value(last) => {
                if first != Word("elseif") {
                    let hint =
                        format!("write `{{` in place of `{word}`, and `}}` in place of its `end`");
                    self.report(span, "a block goes in `{ }`", &hint);
                }
                if next[0] != Sign("{") {
                    self.open_by_word(span);
                }
            }
            Word("end")
                if in_word_block
                    && is_boundary(next[0])
                    && (is_boundary(last) || ends_value(last)) =>
            {
                self.push(Sign("}"), span);
            }
            Word("end") if self.excess > 0 && last == LineEnd && next[0] == LineEnd => {
                self.excess -= 1;
                self.respell(("end", span), "}");
            }
            Word("else") if in_word_block && last != Sign("}") => {
                self.mended.extend([Sign("}"), token, Sign("{")].map(|token| (token, span)));
            }
            Word("elseif") if in_word_block && is_boundary(last) => {
                [Sign("}"), Word("else"), Word("if")]
                    .into_iter()
                    .for_each(|token| self.push(token, span));
            }
            Word(word @ ("elseif" | "elif"))
                if last == Sign("}") && !matches!(next[0], Sign("{" | "=")) =>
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
        let starts = is_boundary(last) || last == Word("override");
        // In a rig or a declaration, a name can follow another.
        let in_value =
            ends_value(last) && first != last || matches!(last, Sign(_)) && ends_value(last);
        let declares = starts && is_name(next[0]);
        let (Word(word) | Sign(word)) = token else { return false };
        let meant = match word {
            "and" if in_value => "&&",
            "or" if in_value => "||",
            "~=" => "!=",
            "not" if !starts && (is_name(next[0]) || matches!(next[0], Word("true" | "false"))) => {
                "!"
            }
            "local" | "int" | "float" | "double" | "bool" | "string"
                if declares && next[1] == Sign("=") =>
            {
                // Inside one block is an entity, and deeper is code.
                ["const", "var", "let"][self.open.len().min(2)]
            }
            "function" | "void" | "def" | "func" if declares && next[1] == Sign("(") => "fn",
            "class" if declares && self.open.is_empty() => "entity",
            "foreach" if declares => "for",
            "public" | "private" | "protected" | "static"
                if starts && matches!(next[0], Word(_)) =>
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

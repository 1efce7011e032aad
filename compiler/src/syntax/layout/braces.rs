//! Pairing `{ }`. Indentation means nothing in a file whose braces match. In one where they do not,
//! it shows which brace the author left out, which is seldom the last.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{SourceFile, Span};
use crate::syntax::lex::{Spanned, Token};

struct Block {
    opener: Span,
    /// That of the line that opens it.
    indent: usize,
    /// Its contents are set off from that line, so their end can be seen.
    set_off: bool,
}

struct Mender<'a, 's> {
    file: &'a SourceFile,
    diagnostics: &'a mut Vec<Diagnostic>,
    mended: Vec<Spanned<'s>>,
    open: Vec<Block>,
    /// How many more `{` than `}` the file still has.
    excess: isize,
}

/// Fails if nothing shows where a missing brace belongs.
pub(super) fn balance<'s>(
    tokens: Vec<Spanned<'s>>,
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Spanned<'s>>, Diagnostic> {
    let count =
        |brace| tokens.iter().filter(|token| token.0 == Token::Punct(brace)).count() as isize;
    let excess = count("{") - count("}");
    let mut mender = Mender { file, diagnostics, mended: Vec::new(), open: Vec::new(), excess };
    for (index, &token) in tokens.iter().enumerate() {
        let next = || tokens[index + 1..].iter().find(|next| next.0 != Token::Newline).copied();
        let starts_line = index == 0 || tokens[index - 1].0 == Token::Newline;
        if starts_line && token.0 != Token::Newline {
            mender.close_outdented(token);
        }
        match token.0 {
            Token::Punct("{") => mender.open(token, next()),
            Token::Punct("}") => mender.close(token, starts_line, next())?,
            _ => mender.mended.push(token),
        }
    }
    match mender.open.last() {
        None => Ok(mender.mended),
        Some(block) => Err(unclosed(block.opener).hint("add a `}` where the block should end")),
    }
}

impl<'s> Mender<'_, 's> {
    fn open(&mut self, (token, opener): Spanned<'s>, next: Option<Spanned>) {
        let indent = self.file.indent(opener.start);
        let set_off = next.is_some_and(|(_, next)| {
            self.file.line_number(next.start) == self.file.line_number(opener.start)
                || self.file.indent(next.start) > indent
        });
        self.open.push(Block { opener, indent, set_off });
        self.mended.push((token, opener));
    }

    /// Closes the blocks that a line, by its indentation, is not inside.
    fn close_outdented(&mut self, (first, span): Spanned) {
        let indent = self.file.indent(span.start) + usize::from(first == Token::Punct("}"));
        while self.excess > 0
            && first != Token::Punct("{")
            && let Some(block) = self.open.pop_if(|block| block.set_off && block.indent >= indent)
        {
            let hint = format!("add a `}}` before line {}", self.file.line_number(span.start));
            self.diagnostics.push(unclosed(block.opener).hint(hint));
            let end = Span { end: span.start, ..span };
            self.mended.extend([(Token::Punct("}"), end), (Token::Newline, end)]);
            self.excess -= 1;
        }
    }

    fn close(
        &mut self,
        (token, span): Spanned<'s>,
        starts_line: bool,
        next: Option<Spanned>,
    ) -> Result<(), Diagnostic> {
        let indent = self.file.indent(span.start);
        let surplus = self.open.last().is_none_or(|block| {
            let own_line =
                self.file.line_number(block.opener.start) == self.file.line_number(span.start);
            let still_inside = next.is_some_and(|(next, at)| {
                self.file.indent(at.start) + usize::from(next == Token::Punct("}")) > block.indent
            });
            self.excess < 0 && !own_line && indent > block.indent && (starts_line || still_inside)
        });
        if !surplus {
            self.open.pop();
            self.mended.push((token, span));
            return Ok(());
        }

        self.excess += 1;
        if let Some(end) = self.find_header(indent).filter(|_| starts_line) {
            let header = self.mended[end - 1].1;
            self.diagnostics.push(
                Diagnostic::new(Code::StrayBracket, header, "a `{` is missing")
                    .label("add a `{` after this")
                    .secondary_label(span, "to go with this `}`"),
            );
            self.mended.insert(end, (Token::Punct("{"), header.after()));
            self.mended.push((token, span));
            return Ok(());
        }
        let error = Diagnostic::new(Code::StrayBracket, span, "this `}` closes nothing")
            .hint("remove it, or add the `{` that opens it");
        // With more to come outside any block, an earlier `}` may be the one too many.
        if self.open.is_empty() && next.is_some_and(|next| self.file.indent(next.1.start) > 0) {
            return Err(error);
        }
        self.diagnostics.push(error);
        Ok(())
    }

    /// The end of the last line with this indentation, if it heads deeper lines and has no brace.
    fn find_header(&self, indent: usize) -> Option<usize> {
        /// Tokens to look back over. It keeps a file of stray braces from taking quadratic time.
        const REACH: usize = 5000;
        let words = self.mended.iter().enumerate().rev().take(REACH);
        let mut words = words.filter(|(_, token)| token.0 != Token::Newline).enumerate();
        let (deeper, (index, (last, span))) =
            words.find(|(_, (_, token))| self.file.indent(token.1.start) <= indent)?;
        let heads = deeper > 0 && self.file.indent(span.start) == indent;
        (heads && !matches!(last, Token::Punct("{" | "}"))).then_some(index + 1)
    }
}

fn unclosed(opener: Span) -> Diagnostic {
    Diagnostic::new(Code::UnclosedBracket, opener, "this `{` is never closed").label("opened here")
}

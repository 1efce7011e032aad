//! Pairs up `{ }`, and repairs those that do not match.
//!
//! Indentation means nothing in a file whose braces match. In one where they do not, it shows which
//! brace the author left out, which is seldom the last.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::{SourceFile, Span};
use crate::syntax::lex::Token::{Newline, Punct};
use crate::syntax::lex::{SpannedToken, count_unclosed_braces};

/// How many tokens the search for a missing `{` looks back over. The limit keeps a file of stray
/// braces from taking quadratic time.
const MAX_LOOKBACK: usize = 5000;

/// A block whose `}` has not been reached yet.
struct OpenBlock {
    opener: Span,
    /// The indentation of the line with the `{`.
    indent: usize,
    /// Whether the contents start on the line of the `{` or are indented further. If they do,
    /// indentation shows where the block ends.
    has_visible_end: bool,
}

struct Balancer<'a, 's> {
    file: &'a SourceFile,
    diagnostics: &'a mut Vec<Diagnostic>,
    output: Vec<SpannedToken<'s>>,
    open_blocks: Vec<OpenBlock>,
    /// The file's count of `{` minus its count of `}`, after the repairs so far.
    unclosed_braces: isize,
}

/// Drops stray braces and inserts missing ones. Fails if nothing shows where the mistake is.
pub(super) fn balance<'s>(
    tokens: &[SpannedToken<'s>],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<SpannedToken<'s>>, Diagnostic> {
    let mut balancer = Balancer {
        file,
        diagnostics,
        output: Vec::new(),
        open_blocks: Vec::new(),
        unclosed_braces: count_unclosed_braces(tokens),
    };
    let mut starts_line = true;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        if starts_line && token != Newline {
            balancer.close_outdented_blocks((token, span));
        }
        let next = || tokens[index + 1..].iter().copied().find(|&(next, _)| next != Newline);
        match token {
            Punct("{") => balancer.open_block(span, next()),
            Punct("}") if balancer.is_unmatched(span, starts_line, next()) => {
                balancer.repair_unmatched(span, starts_line, next())?;
            }
            Punct("}") => balancer.close_block(span),
            _ => balancer.output.push((token, span)),
        }
        starts_line = token == Newline;
    }
    if let Some(block) = balancer.open_blocks.last() {
        return Err(unclosed_error(block.opener).hint("add a `}` where the block should end"));
    }
    Ok(balancer.output)
}

impl Balancer<'_, '_> {
    fn on_same_line(&self, first: Span, second: Span) -> bool {
        self.file.line_number(first.start) == self.file.line_number(second.start)
    }

    /// Returns the indentation of a token's line, to compare with that of a block. A `}` counts as
    /// one deeper, since it lines up with the block that it is in.
    fn effective_indent(&self, (token, span): SpannedToken) -> usize {
        let indent = self.file.indent_width(span.start);
        if token == Punct("}") { indent + 1 } else { indent }
    }

    fn open_block(&mut self, opener: Span, next: Option<SpannedToken>) {
        let indent = self.file.indent_width(opener.start);
        let has_visible_end = next.is_some_and(|(_, next_span)| {
            self.on_same_line(next_span, opener) || self.file.indent_width(next_span.start) > indent
        });
        self.open_blocks.push(OpenBlock { opener, indent, has_visible_end });
        self.output.push((Punct("{"), opener));
    }

    fn close_block(&mut self, closer: Span) {
        self.open_blocks.pop();
        self.output.push((Punct("}"), closer));
    }

    /// Takes the first token of a line. While the file is short of `}`, inserts one for each open
    /// block that the line is not indented into.
    fn close_outdented_blocks(&mut self, (token, span): SpannedToken) {
        // A `{` that starts a line lines up with its header, so it shows nothing of where blocks
        // end.
        if token == Punct("{") {
            return;
        }
        let indent = self.effective_indent((token, span));
        while self.unclosed_braces > 0
            && let Some(block) =
                self.open_blocks.pop_if(|block| block.has_visible_end && block.indent >= indent)
        {
            let hint = format!("add a `}}` before line {}", self.file.line_number(span.start));
            self.diagnostics.push(unclosed_error(block.opener).hint(hint));
            self.output.push((Punct("}"), span.before()));
            self.output.push((Newline, span.before()));
            self.unclosed_braces -= 1;
        }
    }

    /// Whether a `}` has no `{`: either no block is open, or the file has too many `}` and this one
    /// is indented too far to close the innermost block. A `}` that follows code on its line has
    /// that code's indentation, so it is blamed only if the block goes on after it.
    fn is_unmatched(&self, closer: Span, starts_line: bool, next: Option<SpannedToken>) -> bool {
        let Some(block) = self.open_blocks.last() else { return true };
        let block_continues = next.is_some_and(|next| self.effective_indent(next) > block.indent);
        self.unclosed_braces < 0
            && !self.on_same_line(block.opener, closer)
            && self.file.indent_width(closer.start) > block.indent
            && (starts_line || block_continues)
    }

    /// Inserts the `{` for an unmatched `}` if indentation shows where, or else drops the `}`.
    fn repair_unmatched(
        &mut self,
        closer: Span,
        starts_line: bool,
        next: Option<SpannedToken>,
    ) -> Result<(), Diagnostic> {
        self.unclosed_braces += 1;
        if starts_line
            && let Some(index) = self.find_header_end(self.file.indent_width(closer.start))
        {
            let (_, header_end) = self.output[index];
            let error = Diagnostic::new(Code::StrayBracket, header_end, "a `{` is missing")
                .label("add a `{` after this")
                .secondary_label(closer, "to go with this `}`");
            self.diagnostics.push(error);
            self.output.insert(index + 1, (Punct("{"), header_end.after()));
            self.output.push((Punct("}"), closer));
            return Ok(());
        }

        let error = Diagnostic::new(Code::StrayBracket, closer, "this `}` closes nothing")
            .hint("remove it, or add the `{` that opens it");
        // If indented code follows outside any block, an earlier `}` may be the one too many.
        let is_next_indented = next.is_some_and(|(_, span)| self.file.indent_width(span.start) > 0);
        if self.open_blocks.is_empty() && is_next_indented {
            return Err(error);
        }
        self.diagnostics.push(error);
        Ok(())
    }

    /// Looks back for a header that lacks its `{`, and returns the index of its last token. That is
    /// a line with this indentation that ends in no brace and has only deeper lines after it.
    fn find_header_end(&self, indent: usize) -> Option<usize> {
        let mut has_body = false;
        for (index, &(token, span)) in self.output.iter().enumerate().rev().take(MAX_LOOKBACK) {
            if token == Newline {
                continue;
            }
            let line_indent = self.file.indent_width(span.start);
            if line_indent <= indent {
                let is_header =
                    has_body && line_indent == indent && !matches!(token, Punct("{" | "}"));
                return is_header.then_some(index);
            }
            has_body = true;
        }
        None
    }
}

fn unclosed_error(opener: Span) -> Diagnostic {
    Diagnostic::new(Code::UnclosedBracket, opener, "this `{` is never closed").label("opened here")
}

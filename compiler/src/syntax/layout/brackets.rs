//! Pairs up `( )` and `[ ]`, and repairs those that do not match.

use super::too_deep_error;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{SourceFile, Span};
use crate::syntax::lex::SpannedToken;
use crate::syntax::lex::Token::{Invalid, Newline, Punct};

/// A `(` or `[` that has not been closed yet.
struct OpenBracket<'s> {
    opener: &'s str,
    span: Span,
}

impl OpenBracket<'_> {
    fn closer(&self) -> &'static str {
        if self.opener == "(" { ")" } else { "]" }
    }
}

/// Drops stray brackets and inserts missing ones. Each repair leaves an `Invalid` token, so that the
/// parser reports nothing more about that statement. Fails if brackets are nested past the limit.
pub(super) fn balance<'s>(
    tokens: &[SpannedToken<'s>],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<SpannedToken<'s>>, Diagnostic> {
    let mut output = Vec::with_capacity(tokens.len());
    let mut open_brackets = Vec::new();
    // If the outermost open bracket has no partner, it is closed before the token at this index.
    let mut forced_close_index = None;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        if forced_close_index == Some(index) {
            close_all(&mut open_brackets, &mut output, diagnostics);
        }
        match token {
            Punct(opener @ ("(" | "[")) => {
                if open_brackets.is_empty() {
                    let length = unclosed_length(&tokens[index..], file)?;
                    forced_close_index = length.map(|length| index + length);
                }
                open_brackets.push(OpenBracket { opener, span });
                output.push((token, span));
            }
            Punct(closer @ (")" | "]")) => match open_brackets.pop() {
                Some(bracket) if bracket.closer() == closer => output.push((token, span)),
                Some(bracket) => {
                    diagnostics.push(mismatch_error(&bracket, closer, span));
                    output.push((Invalid, span));
                    output.push((Punct(bracket.closer()), span));
                }
                None => {
                    diagnostics.push(stray_error(closer, span));
                    output.push((Invalid, span));
                }
            },
            _ => output.push((token, span)),
        }
    }
    Ok(output)
}

/// Closes every open bracket at the end of the output, and reports the innermost as unclosed.
fn close_all(
    open_brackets: &mut Vec<OpenBracket>,
    output: &mut Vec<SpannedToken>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let &(last_token, last_span) = output.last().expect("an opening bracket has been output");
    // An invalid token, such as an unclosed string, has been reported and is the likely cause.
    if last_token != Invalid
        && let Some(innermost) = open_brackets.last()
    {
        diagnostics.push(unclosed_error(innermost));
    }
    let span = last_span.after();
    output.push((Invalid, span));
    while let Some(bracket) = open_brackets.pop() {
        output.push((Punct(bracket.closer()), span));
    }
}

/// Takes tokens that start with an opening bracket, and returns `None` if that is closed before the
/// next brace. Otherwise returns how many tokens belong to it: those up to the brace, or up to a
/// line that is indented no further than the bracket's own.
fn unclosed_length(
    tokens: &[SpannedToken],
    file: &SourceFile,
) -> Result<Option<usize>, Diagnostic> {
    let mut depth = 0;
    let mut end = tokens.len() - 1;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        match token {
            Punct("(" | "[") if depth == limits::NESTING => return Err(too_deep_error(span)),
            Punct("(" | "[") => depth += 1,
            Punct(")" | "]") if depth == 1 => return Ok(None),
            Punct(")" | "]") => depth -= 1,
            Punct("{" | "}") => {
                end = index;
                break;
            }
            _ => {}
        }
    }

    let (_, opener_span) = tokens[0];
    let opener_indent = file.indent_width(opener_span.start);
    // Blank lines and lines that start with a closing bracket do not count as outdented.
    let newline_before_outdent = tokens[..=end].windows(2).position(|pair| match pair {
        [_, (Newline | Punct(")" | "]"), _)] => false,
        [(Newline, _), (_, span)] => file.indent_width(span.start) <= opener_indent,
        _ => false,
    });
    let end = newline_before_outdent.unwrap_or(end);
    // The missing bracket goes before any newlines, so that those still end the statement.
    let last_index = tokens[..end].iter().rposition(|(token, _)| *token != Newline);
    Ok(last_index.map(|index| index + 1))
}

fn unclosed_error(bracket: &OpenBracket) -> Diagnostic {
    let message = format!("this `{}` is never closed", bracket.opener);
    Diagnostic::new(Code::UnclosedBracket, bracket.span, message)
        .label("opened here")
        .hint(format!("add a `{}` where it should end", bracket.closer()))
}

fn mismatch_error(bracket: &OpenBracket, closer: &str, span: Span) -> Diagnostic {
    let expected = bracket.closer();
    Diagnostic::new(Code::StrayBracket, span, format!("expected `{expected}`, found `{closer}`"))
        .label(format!("this should be `{expected}`"))
        .secondary_label(bracket.span, "to close this")
}

fn stray_error(closer: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::StrayBracket, span, format!("this `{closer}` closes nothing"))
        .hint("remove it, or add the bracket that opens it")
}

//! Pairing `( )` and `[ ]`.

use super::too_deep;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{SourceFile, Span};
use crate::syntax::lex::{Spanned, Token};

/// An open bracket: the one that will close it, and where it is.
type Open = (&'static str, Span);

/// Drops stray brackets and adds missing ones, each beside an invalid token.
pub(super) fn balance<'s>(
    tokens: &[Spanned<'s>],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Spanned<'s>>, Diagnostic> {
    let mut mended: Vec<Spanned> = Vec::with_capacity(tokens.len());
    let mut open: Vec<Open> = Vec::new();
    // Where the outermost open bracket must be closed, if it has no partner.
    let mut cut = None;
    for (index, &(token, span)) in tokens.iter().enumerate() {
        if cut == Some(index) {
            let end = mended.last().map_or(span, |last| last.1.after());
            let unexplained = mended.last().is_none_or(|last| last.0 != Token::Invalid);
            diagnostics.extend(open.last().filter(|_| unexplained).map(|&open| unclosed(open)));
            mended.push((Token::Invalid, end));
            mended.extend(open.drain(..).rev().map(|(closer, _)| (Token::Punct(closer), end)));
        }
        match token {
            Token::Punct(opener @ ("(" | "[")) => {
                if open.is_empty() {
                    cut = find_cut(&tokens[index..], file)?.map(|length| index + length);
                }
                open.push((if opener == "(" { ")" } else { "]" }, span));
            }
            Token::Punct(closer @ (")" | "]")) => {
                let partner = open.pop();
                if partner.is_none_or(|(wanted, _)| wanted != closer) {
                    diagnostics.push(stray(closer, span, partner));
                    mended.push((Token::Invalid, span));
                    mended.extend(partner.map(|(wanted, _)| (Token::Punct(wanted), span)));
                    continue;
                }
            }
            _ => {}
        }
        mended.push((token, span));
    }
    Ok(mended)
}

/// For tokens that start with a bracket that is never closed, how many belong inside it: those up
/// to a brace, or to a line that is indented no further than its own.
fn find_cut(tokens: &[Spanned], file: &SourceFile) -> Result<Option<usize>, Diagnostic> {
    let (mut depth, mut end) = (0, tokens.len() - 1);
    for (index, &(token, span)) in tokens.iter().enumerate() {
        match token {
            Token::Punct("(" | "[") if depth == limits::NESTING => return Err(too_deep(span)),
            Token::Punct("(" | "[") => depth += 1,
            Token::Punct(")" | "]") if depth == 1 => return Ok(None),
            Token::Punct(")" | "]") => depth -= 1,
            Token::Punct("{" | "}") => {
                end = index;
                break;
            }
            _ => {}
        }
    }
    let indent = file.indent(tokens[0].1.start);
    let outdent = tokens[..=end].windows(2).position(|pair| {
        let goes_on = matches!(pair[1].0, Token::Newline | Token::Punct(")" | "]"));
        pair[0].0 == Token::Newline && !goes_on && file.indent(pair[1].1.start) <= indent
    });
    let end = outdent.unwrap_or(end);
    Ok(tokens[..end].iter().rposition(|token| token.0 != Token::Newline).map(|last| last + 1))
}

fn unclosed((closer, span): Open) -> Diagnostic {
    let opener = if closer == ")" { "(" } else { "[" };
    Diagnostic::new(Code::UnclosedBracket, span, format!("this `{opener}` is never closed"))
        .label("opened here")
        .hint(format!("add a `{closer}` where it should end"))
}

fn stray(closer: &str, span: Span, partner: Option<Open>) -> Diagnostic {
    let error = |message| Diagnostic::new(Code::StrayBracket, span, message);
    match partner {
        Some((wanted, opener)) => error(format!("expected `{wanted}`, found `{closer}`"))
            .label(format!("this should be `{wanted}`"))
            .secondary_label(opener, "to close this"),
        None => error(format!("this `{closer}` closes nothing"))
            .hint("remove it, or add the bracket that opens it"),
    }
}

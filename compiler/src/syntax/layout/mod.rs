//! Making tokens regular, so that the grammar can be simple.
//!
//! Afterwards every bracket has its partner, no brace stands inside `( )` or `[ ]`, and each line
//! end that is left ends a statement.

mod braces;
mod brackets;

use super::lex::{Spanned, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::SourceFile;

/// Gives nothing if the brackets are beyond mending, or past a limit.
pub(super) fn arrange<'s>(
    tokens: Vec<Spanned<'s>>,
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Spanned<'s>>> {
    let arranged = brackets::balance(&tokens, file, diagnostics)
        .and_then(|tokens| braces::balance(tokens, file, diagnostics))
        .map(|tokens| join_lines(&tokens, diagnostics))
        .and_then(|tokens| check_depth(&tokens).map(|()| tokens));
    arranged.map_err(|fatal| diagnostics.push(fatal)).ok()
}

fn is_operator(token: Token) -> bool {
    match token {
        Token::Punct(sign) => !"(){}[],:;".contains(sign),
        _ => token == Token::Ident("as"),
    }
}

/// Drops the line ends that do not count.
fn join_lines<'s>(tokens: &[Spanned<'s>], diagnostics: &mut Vec<Diagnostic>) -> Vec<Spanned<'s>> {
    let mut joined: Vec<Spanned> = Vec::with_capacity(tokens.len());
    let (mut depth, mut line_end) = (0, None);
    for &(token, span) in tokens {
        if token == Token::Newline {
            let last = joined.last().map(|last| last.0);
            let goes_on =
                last.is_none_or(|t| is_operator(t) || matches!(t, Token::Punct("," | ":")));
            if depth == 0 && !goes_on {
                line_end = joined.last().map(|last| (token, last.1.after()));
            }
            continue;
        }
        if let Some(line_end) = line_end.take() {
            let after_value = !matches!(joined.last(), Some((Token::Punct("{" | "}" | ";"), _)));
            match token {
                Token::Punct("{") | Token::Ident("else") => {}
                Token::Punct(sign) if after_value && is_operator(token) && sign != "!" => {
                    let message = format!("a line cannot start with `{sign}`");
                    let hint = format!("to carry a statement on, end the line above with `{sign}`");
                    diagnostics.push(Diagnostic::new(Code::Unexpected, span, message).hint(hint));
                    joined.push((Token::Invalid, span));
                }
                _ => joined.push(line_end),
            }
        }
        match token {
            Token::Punct("(" | "[") => depth += 1,
            Token::Punct(")" | "]") => depth -= 1,
            _ => {}
        }
        joined.push((token, span));
    }
    let end = joined.last().or(tokens.last()).map(|last| (Token::Newline, last.1.after()));
    joined.extend(end);
    joined
}

/// Bounds how deep the tree can be.
fn check_depth(tokens: &[Spanned]) -> Result<(), Diagnostic> {
    let mut depth = 0;
    // For each open bracket, the operators in its current item and in the deepest before it.
    let mut operators = vec![(0, 0)];
    for &(token, span) in tokens {
        let (current, deepest) = operators.last_mut().expect("brackets are balanced");
        match token {
            Token::Punct("(" | "[" | "{") => {
                depth += 1;
                operators.push((0, 0));
            }
            Token::Punct("}") => {
                depth -= 1;
                operators.pop();
                operators.last_mut().into_iter().for_each(|outer| *outer = (0, 0));
            }
            Token::Punct(")" | "]") => {
                let inner = 1 + (*current).max(*deepest);
                depth -= 1;
                operators.pop();
                operators.last_mut().into_iter().for_each(|outer| outer.0 += inner);
            }
            Token::Newline | Token::Punct("," | ";") => {
                *deepest = (*deepest).max(std::mem::take(current));
            }
            _ => *current += usize::from(is_operator(token)),
        }
        if depth > limits::NESTING {
            return Err(too_deep(span));
        }
        if operators.last().is_some_and(|counts| counts.0 > limits::OPERATORS) {
            let error =
                Diagnostic::too_many(span, limits::OPERATORS, "operators in one expression");
            return Err(error.hint("work it out in steps, with `let`"));
        }
    }
    Ok(())
}

fn too_deep(span: crate::source::Span) -> Diagnostic {
    Diagnostic::too_many(span, limits::NESTING, "brackets inside one another")
        .hint("check that each bracket is closed, or move the inner part to a function")
}

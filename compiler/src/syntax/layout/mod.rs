//! Normalises brackets and newlines, so that the grammar can be simple.
//!
//! Afterwards every bracket has its partner, no brace is inside `( )` or `[ ]`, each remaining
//! newline ends a statement, and nesting is within the limits.
//!
//! `brackets` repairs `( )` and `[ ]`, and then `braces` repairs `{ }`.

mod braces;
mod brackets;

use super::lex::Token::{Ident, Invalid, Newline, Punct};
use super::lex::{SpannedToken, Token};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{SourceFile, Span};

/// Returns the normalised tokens, and adds the errors that it repaired to `diagnostics`. Fails if
/// the brackets cannot be repaired or are nested past a limit.
pub(super) fn normalize<'s>(
    tokens: &[SpannedToken<'s>],
    file: &SourceFile,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<SpannedToken<'s>>, Diagnostic> {
    let tokens = brackets::balance(tokens, file, diagnostics)?;
    let tokens = braces::balance(&tokens, file, diagnostics)?;
    let tokens = join_lines(&tokens, diagnostics);
    check_depth(&tokens)?;
    Ok(tokens)
}

fn is_operator(token: Token) -> bool {
    match token {
        Punct(symbol) => !"(){}[],:;".contains(symbol),
        _ => token == Ident("as"),
    }
}

/// Whether a statement carries on to the next line when its line ends with this token.
fn continues_line(token: Token) -> bool {
    is_operator(token) || matches!(token, Punct("," | ":"))
}

/// Drops the newlines that do not end a statement: blank lines, and those inside `( )` or `[ ]`,
/// after an operator, `,` or `:`, or before `{` or `else`.
fn join_lines<'s>(
    tokens: &[SpannedToken<'s>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<SpannedToken<'s>> {
    let mut output: Vec<SpannedToken> = Vec::with_capacity(tokens.len());
    let mut bracket_depth = 0;
    // A newline is held back until the token after it shows whether it ends the statement.
    let mut pending_newline = None;
    for &(token, span) in tokens {
        if token == Newline {
            if let Some(&(previous, previous_span)) = output.last()
                && bracket_depth == 0
                && !continues_line(previous)
            {
                pending_newline = Some(previous_span.after());
            }
            continue;
        }
        if let Some(newline_span) = pending_newline.take() {
            let follows_statement = !matches!(output.last(), Some((Punct("{" | "}" | ";"), _)));
            match token {
                Punct("{") | Ident("else") => {}
                // A leading operator was probably meant to continue the line above. `!` only ever
                // starts an expression, so it cannot have been.
                Punct(symbol) if follows_statement && is_operator(token) && symbol != "!" => {
                    diagnostics.push(leading_operator_error(symbol, span));
                    output.push((Invalid, span));
                }
                _ => output.push((Newline, newline_span)),
            }
        }
        match token {
            Punct("(" | "[") => bracket_depth += 1,
            Punct(")" | "]") => bracket_depth -= 1,
            _ => {}
        }
        output.push((token, span));
    }
    if let Some(&(_, last_span)) = output.last().or(tokens.last()) {
        output.push((Newline, last_span.after()));
    }
    output
}

fn leading_operator_error(symbol: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Unexpected, span, format!("a line cannot start with `{symbol}`"))
        .hint(format!("to carry a statement on, end the line above with `{symbol}`"))
}

/// The operators counted inside one pair of brackets. Each can add a level to the syntax tree, and
/// so can each nested pair of brackets.
#[derive(Default)]
struct OperatorCount {
    /// The count in the current argument, element or statement.
    current: usize,
    /// The highest count in any earlier one.
    highest: usize,
}

/// Checks the limits on nesting and on operators, which together bound the syntax tree's depth.
fn check_depth(tokens: &[SpannedToken]) -> Result<(), Diagnostic> {
    let mut count = OperatorCount::default();
    let mut outer_counts = Vec::new();
    for &(token, span) in tokens {
        match token {
            Punct("(" | "[" | "{") => outer_counts.push(std::mem::take(&mut count)),
            Punct("}") => {
                outer_counts.pop();
                count = OperatorCount::default();
            }
            Punct(")" | "]") => {
                let inner_depth = 1 + count.current.max(count.highest);
                count = outer_counts.pop().expect("brackets are balanced");
                count.current += inner_depth;
            }
            Newline | Punct("," | ";") => {
                count.highest = count.highest.max(count.current);
                count.current = 0;
            }
            _ if is_operator(token) => count.current += 1,
            _ => {}
        }
        if outer_counts.len() > limits::NESTING {
            return Err(too_deep_error(span));
        }
        if count.current > limits::OPERATORS {
            let error =
                Diagnostic::too_many(span, limits::OPERATORS, "operators in one expression");
            return Err(error.hint("work it out in steps, with `let`"));
        }
    }
    Ok(())
}

fn too_deep_error(span: Span) -> Diagnostic {
    Diagnostic::too_many(span, limits::NESTING, "brackets inside one another")
        .hint("check that each bracket is closed, or move the inner part to a function")
}

//! Recognises a decimal comma, as in `3,5`.
//!
//! That is two valid numbers to the lexer, so it only shows as some other error just after. This
//! pass replaces the hint of such an error.

use super::{Code, Diagnostic};
use crate::limits;
use crate::source::SourceMap;
use crate::syntax::Token::{Ident, Number, Punct};
use crate::syntax::raw_tokens;

/// Gives a new hint to each error that a decimal comma is likely to have caused.
pub(crate) fn hint_decimal_commas(diagnostics: &mut [Diagnostic], sources: &SourceMap) {
    let candidates = diagnostics
        .iter_mut()
        .filter(|diagnostic| matches!(diagnostic.code, Code::Unexpected | Code::WrongArgument));
    for diagnostic in candidates.take(limits::DIAGNOSTICS) {
        let span = diagnostic.span();
        let file = sources.file(span.file);
        let line = file.line_text(file.line_number(span.start));
        let error_offset = file.line_up_to(span.start).len();
        if let Some((whole, fraction)) = find_decimal_comma(line, error_offset) {
            diagnostic.hint = Some(format!(
                "`{whole},{fraction}` looks like a decimal comma; write `{whole}.{fraction}`"
            ));
        }
    }
}

/// Returns the digits on each side of the last decimal comma that is at most three tokens before an
/// error. `error_offset` is in bytes from the start of the line.
fn find_decimal_comma(line: &str, error_offset: usize) -> Option<(&str, &str)> {
    let tokens: Vec<_> = raw_tokens(line).collect();
    for index in (0..tokens.len()).rev() {
        let (before, rest) = tokens.split_at(index);
        let [
            (Number(whole), whole_range),
            (Punct(","), comma_range),
            (Number(fraction), fraction_range),
            after @ ..,
        ] = rest
        else {
            continue;
        };
        // The comma has no space on either side, and is between two whole numbers.
        let looks_decimal = fraction_range.start == whole_range.end + 1
            && !whole.contains('.')
            && !fraction.contains('.');
        // The error is at the comma, at the fraction, or at one of the two tokens after that.
        let is_near_error = comma_range.start <= error_offset
            && after.get(1).is_none_or(|(_, range)| error_offset <= range.start);
        // A bare `(3,5)` is a valid `vec`, but `name(3,5)` may have been meant as `name(3.5)`.
        let is_call = matches!(before, [.., (Ident(_), _), _]);
        let is_vec = !is_call
            && matches!(before, [.., (Punct("("), _)])
            && matches!(after, [(Punct(")"), _), ..]);
        if looks_decimal && is_near_error && !is_vec {
            return Some((whole, fraction));
        }
    }
    None
}

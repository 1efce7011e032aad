//! Naming a decimal comma. `3,5` is two good numbers, so it only shows as some other mistake just after.

use super::{Code, Diagnostic};
use crate::source::SourceMap;
use crate::syntax::Token::{Ident, Number, Punct};
use crate::syntax::raw_tokens;

pub(crate) fn name_decimal_commas(diagnostics: &mut [Diagnostic], sources: &SourceMap) {
    let suspects = diagnostics
        .iter_mut()
        .filter(|it| matches!(it.code, Code::Unexpected | Code::WrongArgument));
    for diagnostic in suspects.take(crate::limits::DIAGNOSTICS) {
        let (span, file) = (diagnostic.span(), sources.file(diagnostic.span().file));
        let (line, column) =
            (file.line_text(file.line_number(span.start)), file.line_up_to(span.start).len());
        let all: Vec<_> = raw_tokens(line).collect();
        let found = all.windows(3).enumerate().rev().find_map(|(place, three)| {
            let [(Number(whole), first), (Punct(","), comma), (Number(part), last)] = three else {
                return None;
            };
            let near = |by: isize| all.get(place.checked_add_signed(by)?).map(|token| token.0);
            let is_call = matches!(near(-2), Some(Ident(_)));
            let is_vec = !is_call && (near(-1), near(3)) == (Some(Punct("(")), Some(Punct(")")));
            let is_tight =
                last.start == first.end + 1 && !whole.contains('.') && !part.contains('.');
            let is_near =
                comma.start <= column && all.get(place + 4).is_none_or(|it| column <= it.1.start);
            (is_tight && is_near && !is_vec).then_some((whole, part))
        });
        if let Some((whole, part)) = found {
            diagnostic.hint = Some(format!(
                "`{whole},{part}` looks like a decimal comma; write `{whole}.{part}`"
            ));
        }
    }
}

//! Comments that turn warnings off: `// allow(name)` and `// allow_file(name)`.

use std::ops::RangeInclusive;

use crate::context::Context;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic, WARNINGS};
use crate::source::{SourceFile, Span};
use crate::syntax::ast;

pub(crate) fn apply_allow_comments(context: &mut Context, files: &[ast::File]) {
    for &span in files.iter().flat_map(|file| &file.comments) {
        let sources = &context.model.sources;
        let (file, text) = (sources.file(span.file), sources.text(span)[2..].trim_start());
        let Some((word @ ("allow" | "allow_file"), rest)) = text.split_once('(') else { continue };
        let lines = if word == "allow" { reach(file, span) } else { 1..=usize::MAX };
        for name in rest.split(')').next().unwrap_or(rest).split(',').map(str::trim) {
            let is_covered =
                |at: Span| at.file == span.file && lines.contains(&file.line_number(at.start));
            match Code::from_warning_name(name) {
                Some(code) => context
                    .diagnostics
                    .retain(|found| found.code != code || !is_covered(found.span())),
                None => {
                    let warning = Diagnostic::new(
                        Code::UnknownWarning,
                        span,
                        format!("there is no warning `{name}`"),
                    );
                    context.diagnostics.push(
                        warning.maybe_hint(suggest_choices(
                            name,
                            WARNINGS.iter().map(|known| known.1),
                        )),
                    );
                }
            }
        }
    }
}

/// The line that a comment ends or, if it stands alone, the next line of code. With it go the lines
/// below that are indented further.
fn reach(file: &SourceFile, comment: Span) -> RangeInclusive<usize> {
    let is_code = |&line: &usize| {
        let text = file.line_text(line).trim_start();
        !text.is_empty() && !text.starts_with("//")
    };
    let mut code =
        (file.line_number(comment.start)..=file.line_number(file.text.len())).filter(is_code);
    let first = code.next().unwrap_or(0);
    let indent = |line| file.indent(file.line_start(line) + file.line_text(line).len());
    first..=code.take_while(|&line| indent(line) > indent(first)).last().unwrap_or(first)
}

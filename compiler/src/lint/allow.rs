//! Comments that turn warnings off: `// allow(name)` and `// allow_file(name)`.

use std::ops::RangeInclusive;

use crate::context::Context;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic, warning_names};
use crate::source::{SourceFile, SourceMap, Span};
use crate::syntax::ast;

/// Drops the warnings that comments allow, and warns of any unknown name in such a comment.
pub(crate) fn apply_allow_comments(context: &mut Context, files: &[ast::File]) {
    for &comment in files.iter().flat_map(|file| &file.comments) {
        apply_comment(&context.model.sources, comment, &mut context.diagnostics);
    }
}

fn apply_comment(sources: &SourceMap, comment: Span, diagnostics: &mut Vec<Diagnostic>) {
    let file = sources.file(comment.file);
    let text = sources.text(comment)["//".len()..].trim_start();
    let Some((directive, after_bracket)) = text.split_once('(') else { return };
    let lines = match directive {
        "allow" => covered_lines(file, comment),
        "allow_file" => 1..=usize::MAX,
        _ => return,
    };
    let is_covered =
        |span: Span| span.file == comment.file && lines.contains(&file.line_number(span.start));
    let names = after_bracket.split(')').next().unwrap_or(after_bracket);
    for name in names.split(',').map(str::trim) {
        match Code::from_warning_name(name) {
            Some(code) => {
                diagnostics.retain(|warning| warning.code != code || !is_covered(warning.span()));
            }
            None => diagnostics.push(unknown_warning(comment, name)),
        }
    }
}

/// Returns the lines that an `allow` covers. They start with the comment's own line or, if it
/// stands alone, the next line of code. They go on for as long as code is indented further than
/// that line.
fn covered_lines(file: &SourceFile, comment: Span) -> RangeInclusive<usize> {
    let has_code = |&line: &usize| {
        let text = file.line_text(line).trim_start();
        !text.is_empty() && !text.starts_with("//")
    };
    let indent = |line| file.indent_width(file.line_start(line) + file.line_text(line).len());
    let mut code_lines = (file.line_number(comment.start)..=file.line_count()).filter(has_code);
    // Lines count from 1, so a comment with no code after it covers nothing.
    let Some(first) = code_lines.next() else { return 0..=0 };
    let last = code_lines.take_while(|&line| indent(line) > indent(first)).last();
    first..=last.unwrap_or(first)
}

fn unknown_warning(comment: Span, name: &str) -> Diagnostic {
    Diagnostic::new(Code::UnknownWarning, comment, format!("there is no warning `{name}`"))
        .maybe_hint(suggest_choices(name, warning_names()))
}

//! Diagnostics as text for a terminal.

use ariadne::{Color, Config, IndexType, Label, Report, ReportKind};

use super::Diagnostic;
use super::wording::pluralize;
use crate::limits;
use crate::source::{FileId, SourceMap, Span};

/// Lines longer than this are not quoted: they would bury the message.
const QUOTED_BYTES: usize = 1000;

pub(crate) fn render(
    diagnostics: &[Diagnostic],
    sources: &SourceMap,
    folder: &str,
    color: bool,
) -> String {
    let name = |id: FileId| harmless(&sources.display_path(id, folder));
    let files = (0..sources.file_count()).map(FileId).filter(|_| !diagnostics.is_empty());
    let mut cache = ariadne::sources(files.map(|id| (name(id), harmless(&sources.file(id).text))));

    let mut text = String::new();
    for diagnostic in diagnostics.iter().take(limits::DIAGNOSTICS) {
        let (kind, ink) =
            if diagnostic.is_error() { ("error", Color::Red) } else { ("warning", Color::Yellow) };
        let (title, span) = (format!("{kind}[{}]", diagnostic.code()), diagnostic.span());
        let called = diagnostic.name().map(|name| format!(" ({name})")).unwrap_or_default();
        let (message, hint) =
            (harmless(&diagnostic.message) + &called, diagnostic.hint.as_deref().map(harmless));
        if !quotable(sources, span) {
            let hint = hint.map(|hint| format!("   Help: {hint}\n")).unwrap_or_default();
            let has_lines = !sources.file(span.file).text.is_empty();
            let line =
                if has_lines { format!(":{}", sources.line_number(span)) } else { String::new() };
            text += &format!("{title}: {message}\n   at {}{line}\n{hint}\n", name(span.file));
            continue;
        }

        let inks = [ink].into_iter().chain(std::iter::repeat(Color::Cyan));
        let mut labels: Vec<_> = diagnostic
            .labels
            .iter()
            .zip(inks)
            .filter(|(label, _)| quotable(sources, label.0))
            .collect();
        labels
            .sort_by_key(|((other, _), _)| (other.file != span.file, sources.line_number(*other)));
        let labels = labels.into_iter().map(|((span, message), ink)| {
            Label::new((name(span.file), span.range()))
                .with_message(harmless(message))
                .with_color(ink)
        });
        // Ariadne colours a title of ours even with colour off, so ours replaces its own below.
        let mut report = Report::build(ReportKind::Error, (name(span.file), span.range()))
            .with_config(Config::new().with_color(color).with_index_type(IndexType::Byte))
            .with_labels(labels);
        report.with_helps(hint);
        let mut drawn = Vec::new();
        report.finish().write(&mut cache, &mut drawn).expect("writing to memory cannot fail");

        let title = if color { ariadne::Fmt::fg(title, ink).to_string() } else { title };
        text += &format!("{title}: {message}\n");
        text.extend(
            String::from_utf8_lossy(&drawn)
                .lines()
                .skip(1)
                .flat_map(|line| [line.trim_end(), "\n"]),
        );
        text.push('\n');
    }
    if let Some(hidden @ 1..) = diagnostics.len().checked_sub(limits::DIAGNOSTICS) {
        text += &format!("{} not shown\n", pluralize(hidden, "more message"));
    }
    text
}

/// An empty span at the very start stands for the whole file.
fn quotable(sources: &SourceMap, span: Span) -> bool {
    let text = &sources.file(span.file).text;
    let start = text[..span.start].rfind(['\n', '\r']).unwrap_or(0);
    let end = text[span.end..].find(['\n', '\r']).map_or(text.len(), |length| span.end + length);
    span.end > 0 && end - start <= QUOTED_BYTES
}

/// Blanks out what a terminal would obey, and what ariadne would take for a line end. Every byte
/// stays in its place.
fn harmless(text: &str) -> String {
    let blank = |c: char| c.is_control() && !"\t\r\n".contains(c) || "\u{2028}\u{2029}".contains(c);
    let each = text.chars().flat_map(|c| {
        if blank(c) { std::iter::repeat_n('?', c.len_utf8()) } else { std::iter::repeat_n(c, 1) }
    });
    each.collect()
}

//! Renders diagnostics as text for a terminal, with ariadne.

use ariadne::{Cache, Color, Config, Fmt, IndexType, Label, Report, ReportKind};

use super::Diagnostic;
use super::wording::pluralize;
use crate::limits;
use crate::source::{FileId, SourceMap, Span};

/// The most bytes of source that are quoted for one label. More would bury the message.
const MAX_QUOTED_BYTES: usize = 1000;

/// Renders diagnostics, up to the limit, with the source that they point at. `folder` goes before
/// the names of the moveset's files.
pub(crate) fn render(
    diagnostics: &[Diagnostic],
    sources: &SourceMap,
    folder: &str,
    use_color: bool,
) -> String {
    let mut output = String::new();
    if diagnostics.is_empty() {
        return output;
    }
    let renderer = Renderer { sources, folder, use_color };
    let file_ids = (0..sources.file_count()).map(FileId);
    let mut cache =
        ariadne::sources(file_ids.map(|id| (renderer.path(id), sanitize(&sources.file(id).text))));
    for diagnostic in diagnostics.iter().take(limits::DIAGNOSTICS) {
        if renderer.can_quote(diagnostic.span()) {
            output += &renderer.render_with_source(diagnostic, &mut cache);
        } else {
            output += &renderer.render_without_source(diagnostic);
        }
        output.push('\n');
    }
    if diagnostics.len() > limits::DIAGNOSTICS {
        let hidden_count = diagnostics.len() - limits::DIAGNOSTICS;
        output += &format!("{} not shown\n", pluralize(hidden_count, "more message"));
    }
    output
}

struct Renderer<'a> {
    sources: &'a SourceMap,
    folder: &'a str,
    use_color: bool,
}

impl Renderer<'_> {
    fn path(&self, file: FileId) -> String {
        sanitize(&self.sources.display_path(file, self.folder))
    }

    /// Whether the lines of a span are short enough to quote. An empty span at the very start of a
    /// file stands for the whole file, and is never quoted.
    fn can_quote(&self, span: Span) -> bool {
        let text = &self.sources.file(span.file).text;
        let start = text[..span.start].rfind(['\n', '\r']).unwrap_or(0);
        let end = match text[span.end..].find(['\n', '\r']) {
            Some(length) => span.end + length,
            None => text.len(),
        };
        span.end > 0 && end - start <= MAX_QUOTED_BYTES
    }

    fn render_without_source(&self, diagnostic: &Diagnostic) -> String {
        let span = diagnostic.span();
        let color = None;
        let mut output = heading(diagnostic, color);
        output += &format!("   at {}", self.path(span.file));
        if !self.sources.file(span.file).text.is_empty() {
            output += &format!(":{}", self.sources.line_number(span));
        }
        output.push('\n');
        if let Some(hint) = &diagnostic.hint {
            output += &format!("   Help: {}\n", sanitize(hint));
        }
        output
    }

    fn render_with_source(&self, diagnostic: &Diagnostic, cache: impl Cache<String>) -> String {
        let span = diagnostic.span();
        let color = if diagnostic.is_error() {
            Color::Red
        } else if diagnostic.is_note() {
            Color::Blue
        } else {
            Color::Yellow
        };
        let config = Config::new().with_color(self.use_color).with_index_type(IndexType::Byte);
        let mut report = Report::build(ReportKind::Error, (self.path(span.file), span.range()))
            .with_config(config)
            .with_labels(self.labels(diagnostic, color));
        if let Some(hint) = &diagnostic.hint {
            report.set_help(sanitize(hint));
        }
        let mut bytes = Vec::new();
        report.finish().write(cache, &mut bytes).expect("writing to memory cannot fail");

        // Ariadne colours a custom title even with colour off, so its first line is replaced.
        let mut output = heading(diagnostic, self.use_color.then_some(color));
        for line in String::from_utf8_lossy(&bytes).lines().skip(1) {
            output += line.trim_end();
            output.push('\n');
        }
        output
    }

    /// Converts the labels that can be quoted, in order of line and with other files' labels last.
    fn labels(&self, diagnostic: &Diagnostic, primary_color: Color) -> Vec<Label<AriadneSpan>> {
        let primary_file = diagnostic.span().file;
        let mut indexed: Vec<_> = diagnostic.labels.iter().enumerate().collect();
        indexed.retain(|(_, (span, _))| self.can_quote(*span));
        indexed.sort_by_key(|(_, (span, _))| {
            (span.file != primary_file, self.sources.line_number(*span))
        });

        let mut labels = Vec::new();
        for (index, (span, text)) in indexed {
            let is_primary = index == 0;
            let color = if is_primary { primary_color } else { Color::Cyan };
            let label = Label::new((self.path(span.file), span.range()));
            labels.push(label.with_message(sanitize(text)).with_color(color));
        }
        labels
    }
}

/// A span as ariadne takes it: a file's path and a byte range.
type AriadneSpan = (String, std::ops::Range<usize>);

/// Renders the first line of a diagnostic, such as `warning[W202]: … (unused)`.
fn heading(diagnostic: &Diagnostic, color: Option<Color>) -> String {
    let mut title = format!("{}[{}]", diagnostic.severity(), diagnostic.code());
    if let Some(color) = color {
        title = title.fg(color).to_string();
    }
    let message = sanitize(&diagnostic.message);
    match diagnostic.name() {
        Some(name) => format!("{title}: {message} ({name})\n"),
        None => format!("{title}: {message}\n"),
    }
}

/// Replaces control characters, which a terminal would obey, and the Unicode separators that ariadne
/// would take for line ends. Each byte becomes one `?`, so byte offsets do not change.
fn sanitize(text: &str) -> String {
    let mut sanitized = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' | '\r' | '\n' => sanitized.push(character),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                sanitized += &"?".repeat(character.len_utf8());
            }
            _ => sanitized.push(character),
        }
    }
    sanitized
}

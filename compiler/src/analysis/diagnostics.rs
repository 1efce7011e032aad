//! Diagnostics in the Language Server Protocol's form, and the code actions that fix or silence
//! them.

use lsp_types::{
    self as lsp, CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity,
    DiagnosticTag, NumberOrString, Range, TextEdit, Uri, WorkspaceEdit,
};

use super::Analysis;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Span};

/// Primary labels that only point at the source, and so add nothing to an editor's message.
const UNINFORMATIVE_LABELS: [&str; 2] = ["here", "not found"];

/// An edit that deals with one diagnostic.
struct QuickFix {
    title: String,
    span: Span,
    new_text: String,
    is_preferred: bool,
}

impl Analysis<'_> {
    /// Lists every file of the moveset with its diagnostics, even a file that has none.
    pub fn diagnostics(&self) -> impl Iterator<Item = (Uri, Vec<lsp::Diagnostic>)> {
        self.moveset_files().map(|id| {
            let shown = self.diagnostics_in(id).take(limits::DIAGNOSTICS);
            (
                self.uri(id).clone(),
                shown.map(|diagnostic| self.lsp_diagnostic(diagnostic)).collect(),
            )
        })
    }

    /// Lists the quick fixes for the diagnostics on the lines that `range` touches.
    pub fn code_actions(&self, uri: &Uri, range: Range) -> Vec<CodeAction> {
        let Some(file_id) = self.file_id(uri) else { return Vec::new() };
        let mut actions = Vec::new();
        for diagnostic in self.diagnostics_in(file_id) {
            let Range { start, end } = self.range(diagnostic.span());
            if end.line < range.start.line || start.line > range.end.line {
                continue;
            }
            if let Some(fix) = self.suggested_fix(diagnostic) {
                actions.push(self.code_action(uri, diagnostic, fix));
            }
            if let Some(warning_name) = diagnostic.name() {
                let fix = self.allow_comment_fix(diagnostic.span(), warning_name);
                actions.push(self.code_action(uri, diagnostic, fix));
            }
        }
        actions
    }

    fn diagnostics_in(&self, file_id: FileId) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(move |diagnostic| diagnostic.span().file == file_id)
    }

    fn lsp_diagnostic(&self, diagnostic: &Diagnostic) -> lsp::Diagnostic {
        let severity = if diagnostic.is_error() {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        };
        // The first label is the primary one, which goes in the message.
        let secondary_labels = diagnostic.labels[1..].iter().map(|(span, text)| {
            DiagnosticRelatedInformation { location: self.location(*span), message: text.clone() }
        });
        lsp::Diagnostic {
            range: self.range(diagnostic.span()),
            severity: Some(severity),
            code: Some(NumberOrString::String(diagnostic.code().into())),
            source: Some("passframe".into()),
            message: full_message(diagnostic),
            related_information: Some(secondary_labels.collect()),
            tags: (diagnostic.code == Code::Unused).then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..lsp::Diagnostic::default()
        }
    }

    fn suggested_fix(&self, diagnostic: &Diagnostic) -> Option<QuickFix> {
        let sources = &self.model.sources;
        let (span, new_text) = diagnostic.suggested_fix(sources)?;
        let title = match new_text.trim() {
            "" => format!("Remove `{}`", sources.text(span).trim()),
            replacement => format!("Write `{replacement}`"),
        };
        Some(QuickFix { title, span, new_text, is_preferred: true })
    }

    /// Makes the fix that inserts `// allow(name)` above the line of a warning.
    fn allow_comment_fix(&self, warning: Span, name: &str) -> QuickFix {
        let file = self.model.sources.file(warning.file);
        let line = file.line_number(warning.start);
        let line_start = file.line_start(line);
        let indent: String =
            file.line_text(line).chars().take_while(|c| c.is_whitespace()).collect();
        let newline = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
        QuickFix {
            title: format!("Allow `{name}` here"),
            span: Span::new(warning.file, line_start..line_start),
            new_text: format!("{indent}// allow({name}){newline}"),
            is_preferred: false,
        }
    }

    fn code_action(&self, uri: &Uri, diagnostic: &Diagnostic, fix: QuickFix) -> CodeAction {
        let edit = TextEdit::new(self.range(fix.span), fix.new_text);
        CodeAction {
            title: fix.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.lsp_diagnostic(diagnostic)]),
            edit: Some(WorkspaceEdit::new([(uri.clone(), vec![edit])].into())),
            is_preferred: Some(fix.is_preferred),
            ..CodeAction::default()
        }
    }
}

/// Joins a diagnostic's message, primary label and hint, each on its own line.
fn full_message(diagnostic: &Diagnostic) -> String {
    let mut lines = vec![diagnostic.message.as_str()];
    let (_, primary_label) = &diagnostic.labels[0];
    if !UNINFORMATIVE_LABELS.contains(&primary_label.as_str()) {
        lines.push(primary_label);
    }
    if let Some(hint) = &diagnostic.hint {
        lines.push(hint);
    }
    lines.join("\n")
}

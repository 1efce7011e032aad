//! Diagnostics for an editor, and the edits that mend them.

use lsp_types::*;

use super::Analysis;
use crate::diagnostic::{self, Code};
use crate::source::Span;
use crate::{Moveset, limits};

impl Analysis<'_> {
    /// Those of every file, even if it has none.
    pub fn diagnostics(&self) -> impl Iterator<Item = (Uri, Vec<Diagnostic>)> {
        self.own_files().map(|id| {
            let own = self
                .diagnostics
                .iter()
                .filter(|found| found.span().file == id)
                .take(limits::DIAGNOSTICS);
            (self.uris[id.0].clone(), own.map(|found| self.diagnostic(found)).collect())
        })
    }

    fn diagnostic(&self, found: &diagnostic::Diagnostic) -> Diagnostic {
        let related = |(span, message): &(Span, String)| DiagnosticRelatedInformation {
            location: self.location(*span),
            message: message.clone(),
        };
        let label =
            Some(&found.labels[0].1).filter(|label| !["here", "not found"].contains(&&label[..]));
        let lines = [Some(&found.message), label, found.hint.as_ref()].into_iter().flatten();
        Diagnostic {
            range: self.range(found.span()),
            severity: Some(if found.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: Some(NumberOrString::String(found.code().into())),
            source: Some("passframe".into()),
            message: lines.cloned().collect::<Vec<_>>().join("\n"),
            related_information: Some(found.labels[1..].iter().map(related).collect()),
            tags: (found.code == Code::Unused).then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }

    /// For the diagnostics on the lines of a range.
    pub fn code_actions(&self, uri: &Uri, lines: Range) -> Vec<CodeAction> {
        let (sources, mut actions) = (&self.model.sources, Vec::new());
        for found in
            self.diagnostics.iter().filter(|found| Some(found.span().file) == self.file(uri))
        {
            let (shown, file) = (self.diagnostic(found), sources.file(found.span().file));
            if shown.range.end.line < lines.start.line || shown.range.start.line > lines.end.line {
                continue;
            }
            let cure = found.suggested_fix(sources).map(|(span, text)| {
                let title = match (sources.text(span).trim(), text.trim()) {
                    (old, "") => format!("Remove `{old}`"),
                    (_, new) => format!("Write `{new}`"),
                };
                (title, span, text, true)
            });
            let allowance = found.name().map(|name| {
                let line = file.line_number(found.span().start);
                let indent: String =
                    file.line_text(line).chars().take_while(|c| c.is_whitespace()).collect();
                let (start, end) =
                    (file.line_start(line), if file.text.contains("\r\n") { "\r\n" } else { "\n" });
                (
                    format!("Allow `{name}` here"),
                    Span::new(found.span().file, start..start),
                    format!("{indent}// allow({name}){end}"),
                    false,
                )
            });
            actions.extend(cure.into_iter().chain(allowance).map(
                |(title, span, text, is_preferred)| CodeAction {
                    title,
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![shown.clone()]),
                    edit: Some(WorkspaceEdit::new(
                        [(uri.clone(), vec![TextEdit::new(self.range(span), text)])].into(),
                    )),
                    is_preferred: Some(is_preferred),
                    ..CodeAction::default()
                },
            ));
        }
        actions
    }

    /// There is no edit for a file that is in the style already, or has a syntax error.
    pub fn formatting(&self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let id = self.file(uri)?;
        let (file, mut alone) = (self.model.sources.file(id), Moveset::new());
        alone.add(&file.name, file.text.clone());
        let whole = self.range(Span::new(id, 0..file.text.len()));
        Some(
            crate::format(&alone)
                .changed
                .into_iter()
                .map(|(_, text)| TextEdit::new(whole, text))
                .collect(),
        )
    }
}

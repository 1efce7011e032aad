//! Inlay hints, which show after each event of a list the frames on which it can happen.
//!
//! A *list* is one of the scripts on a move's timeline, and those frames are the event's *stamps*.

use std::collections::BTreeMap;

use lsp_types::{InlayHint, Position, Range, Uri};
use passframe_runtime::bytecode::Stamps;

use super::Analysis;
use crate::diagnostic::Code;
use crate::flow::compute_timeline;
use crate::listing::format_stamps;
use crate::model::{Model, Routine, RoutineKind};
use crate::pipeline::run_on_large_stack;
use crate::source::{FileId, Span};

impl Analysis<'_> {
    /// Returns the hints on the lines that `range` touches.
    pub fn inlay_hints(&self, uri: &Uri, range: Range) -> Vec<InlayHint> {
        let Some(file_id) = self.file_id(uri) else { return Vec::new() };
        // Computing a timeline follows calls, which is safe only if they are known to end.
        let mut codes = self.diagnostics.iter().map(|diagnostic| diagnostic.code);
        if codes.any(|code| matches!(code, Code::Recursion | Code::Limit)) {
            return Vec::new();
        }
        let model = &self.model;
        let mut hints = Vec::new();
        for (span, stamps) in run_on_large_stack(|| event_stamps(model, file_id)) {
            let position = self.range(span).end;
            if (range.start.line..=range.end.line).contains(&position.line) {
                hints.push(frame_hint(position, stamps));
            }
        }
        // An assignment ends where the call that gives its value does, and one hint serves both.
        hints.dedup_by(|a, b| a.position == b.position);
        hints
    }
}

/// Finds the stamps of every event in a file's lists, by the event's span.
fn event_stamps(model: &Model, file_id: FileId) -> BTreeMap<Span, Stamps> {
    let mut stamps_by_span = BTreeMap::new();
    for (id, routine) in model.all::<Routine>() {
        if routine.kind != RoutineKind::List || routine.name.span.file != file_id {
            continue;
        }
        let timeline = compute_timeline(model, id);
        for event in &timeline.events {
            if let Some(&stamps) = timeline.stamps.get(&event.span) {
                stamps_by_span.entry(event.span).or_insert(stamps);
            }
        }
    }
    stamps_by_span
}

fn frame_hint(position: Position, stamps: Stamps) -> InlayHint {
    let noun = if stamps.last == Some(stamps.first) { "frame" } else { "frames" };
    InlayHint {
        position,
        label: format!("{noun} {}", format_stamps(stamps)).into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    }
}

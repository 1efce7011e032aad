//! Builds a package's `docs` section: the `///` comments above fighters and their moves, which the
//! game can show, and the outlines of behaviour trees.

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{Doc, DocTopic};
use passframe_runtime::well_known::FIGHTER;

use crate::model::{Action, Entity, Id, Model, Subaction};
use crate::source::{FileId, SourceMap, Span};
use crate::syntax::ast::{self, Name};

pub(super) fn collect_docs(model: &Model, files: &[ast::File]) -> Vec<Doc> {
    let comments = DocComments::new(&model.sources, files);
    // Only playable entities are documented. Those are the fighters or, in a moveset that has none,
    // all of its entities.
    let has_fighter = model
        .all::<Entity>()
        .any(|(id, entity)| model.is_in_moveset(entity.name.span) && is_fighter(model, id));

    let mut docs = Vec::new();
    let mut add_doc = |entity: Id<Entity>, name: &Name, topic: DocTopic| {
        let is_playable = !has_fighter || is_fighter(model, entity);
        if is_playable && let Some(text) = comments.text_above(name.span) {
            docs.push(Doc { entity: model[entity].name.text.clone(), topic, text });
        }
    };
    for (id, entity) in model.all::<Entity>() {
        add_doc(id, &entity.name, DocTopic::Entity);
    }
    for (_, Action { entity, name, .. }) in model.all::<Action>() {
        // Any action but a special is shared by many moves, so it describes none of them.
        if name.text.ends_with("Special") {
            add_doc(*entity, name, DocTopic::Action(name.text.clone()));
        }
    }
    for (_, Subaction { entity, name, .. }) in model.all::<Subaction>() {
        add_doc(*entity, name, DocTopic::Subaction(name.text.clone()));
    }
    for file in files {
        docs.extend_from_slice(&file.tree_outlines);
    }
    docs
}

fn is_fighter(model: &Model, entity: Id<Entity>) -> bool {
    model.inheritance_chain(entity).any(|id| model[id].name.text == FIGHTER)
}

/// The `///` comments in a moveset that have a line to themselves.
struct DocComments<'m> {
    sources: &'m SourceMap,
    /// The text of each comment, by its file and line number.
    lines: BTreeMap<(FileId, usize), &'m str>,
}

impl<'m> DocComments<'m> {
    fn new(sources: &'m SourceMap, files: &[ast::File]) -> Self {
        let mut lines = BTreeMap::new();
        for &span in files.iter().flat_map(|file| &file.comments) {
            if let Some(text) = sources.text(span).strip_prefix("///")
                && !text.starts_with('/')
                && line_before(sources, span).trim().is_empty()
            {
                lines.insert((span.file, sources.line_number(span)), text.trim());
            }
        }
        DocComments { sources, lines }
    }

    /// Joins the comment lines that are directly above the name of a declaration.
    fn text_above(&self, name: Span) -> Option<String> {
        let mut lines: Vec<_> = (1..self.sources.line_number(name))
            .rev()
            .map_while(|line| self.lines.get(&(name.file, line)).copied())
            .collect();
        // If several declarations share a line, the comment belongs to the first.
        if lines.is_empty() || line_before(self.sources, name).contains('{') {
            return None;
        }
        lines.reverse();
        Some(lines.join("\n"))
    }
}

/// Returns the text from the start of a span's line up to the span.
fn line_before(sources: &SourceMap, span: Span) -> &str {
    sources.file(span.file).line_up_to(span.start)
}

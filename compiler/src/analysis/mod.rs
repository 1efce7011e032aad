//! What an editor asks about a moveset, answered in the types of the Language Server Protocol.
//!
//! The passes note what each name stands for as they go, broken code included. All here reads those notes.

mod complete;
mod describe;
mod outline;
mod paint;
mod problems;
mod references;

use lsp_types::{Location, Position, Range, Uri};

pub use describe::{Symbol, SymbolCategory, library_symbols};
pub use paint::semantic_tokens_legend;

use crate::diagnostic::Diagnostic;
use crate::model::*;
use crate::pipeline::{run_front_end, run_on_large_stack};
use crate::rig::Rig;
use crate::source::{FileId, Span};
use crate::syntax::ast;
use crate::{Library, Moveset};

pub struct Analysis<'l> {
    moveset: Moveset,
    library: &'l Library,
    model: Model,
    files: Vec<ast::File>,
    diagnostics: Vec<Diagnostic>,
    /// In order of place, with declarations among them. A name in quotes is without its quotes.
    mentions: Vec<NameRef>,
    /// Of each file, the library's first.
    uris: Vec<Uri>,
}

impl<'l> Analysis<'l> {
    /// `uri` is given each file's name, and whether it is the library's.
    pub fn new(
        moveset: Moveset,
        library: &'l Library,
        uri: impl Fn(&str, bool) -> Uri,
    ) -> Analysis<'l> {
        let (context, files) = run_on_large_stack(|| run_front_end(&moveset, Some(library)));
        let (model, mut diagnostics, mut mentions) =
            (context.model, context.diagnostics, context.mentions);
        diagnostics.sort_by_key(Diagnostic::span);
        diagnostics.dedup();

        let declared = declarations(&model).filter_map(|target| {
            Some(NameRef { span: model.declaration_spans(&target)?.latest, definition: target })
        });
        mentions.extend(declared.filter(|mention| model.is_in_moveset(mention.span)));
        for NameRef { span, .. } in &mut mentions {
            if model.sources.text(*span).starts_with('"') {
                *span = Span { start: span.start + 1, end: span.end - 1, ..*span };
            }
        }
        mentions.sort_by_key(|mention| mention.span);
        mentions.dedup_by_key(|mention| mention.span);
        let sources = &model.sources;
        let uris = (0..sources.file_count())
            .map(|id| uri(&sources.file(FileId(id)).name, id < sources.library_file_count))
            .collect();
        Analysis { moveset, library, model, files, diagnostics, mentions, uris }
    }

    fn own_files(&self) -> impl Iterator<Item = FileId> + use<> {
        (self.model.sources.library_file_count..self.model.sources.file_count()).map(FileId)
    }

    fn file(&self, uri: &Uri) -> Option<FileId> {
        self.own_files().find(|id| self.uris[id.0] == *uri)
    }

    /// An empty span. A position past the end of its line is at that end.
    fn point(&self, uri: &Uri, Position { line, character }: Position) -> Option<Span> {
        let id = self.file(uri)?;
        let (file, line) = (self.model.sources.file(id), line as usize + 1);
        if line > file.line_count() {
            return Some(Span::new(id, file.text.len()..file.text.len()));
        }
        let mut units = 0;
        let before = file.line_text(line).chars().take_while(|c| {
            units += c.len_utf16();
            units <= character as usize
        });
        let offset = file.line_start(line) + before.map(char::len_utf8).sum::<usize>();
        Some(Span::new(id, offset..offset))
    }

    fn range(&self, span: Span) -> Range {
        let file = self.model.sources.file(span.file);
        let [start, end] = [span.start, span.end].map(|at| {
            Position::new(
                file.line_number(at) as u32 - 1,
                file.line_up_to(at).encode_utf16().count() as u32,
            )
        });
        Range { start, end }
    }

    fn location(&self, span: Span) -> Location {
        Location::new(self.uris[span.file.0].clone(), self.range(span))
    }

    /// The name that a place is in, or just after.
    fn mention_at(&self, point: Span) -> Option<&NameRef> {
        let after = self.mentions.partition_point(|mention| {
            (mention.span.file, mention.span.start) <= (point.file, point.start)
        });
        self.mentions[..after]
            .last()
            .filter(|mention| mention.span.file == point.file && point.start <= mention.span.end)
    }
}

/// All that the model's tables hold. Locals and the parts of rigs are noted as they are met.
fn declarations(model: &Model) -> impl Iterator<Item = Definition> {
    let types = model
        .all::<Entity>()
        .map(|(id, _)| NamedType::Entity(id))
        .chain(model.all::<Enum>().map(|(id, _)| NamedType::Enum(id)));
    let values = model
        .all::<Field>()
        .map(|(id, _)| NamedValue::Field(id))
        .chain(model.all::<Constant>().map(|(id, _)| NamedValue::Constant(id)));
    let members = model.all::<Enum>().flat_map(|(id, each)| {
        each.members.keys().map(move |name| Definition::EnumMember(id, name.clone()))
    });
    (types.map(Definition::Type).chain(values.map(Definition::Value)).chain(members))
        .chain(model.all::<Function>().map(|(id, _)| Definition::Function(id)))
        .chain(model.all::<Action>().map(|(id, _)| Definition::Action(id)))
        .chain(model.all::<Subaction>().map(|(id, _)| Definition::Subaction(id)))
        .chain(
            model
                .all::<Rig>()
                .filter(|(_, rig)| !rig.name.text.is_empty() && !rig.is_fitted)
                .map(|(id, _)| Definition::Rig(id)),
        )
        .chain(
            model
                .particles
                .keys()
                .map(|name| model.asset_definition(None, AssetKind::Particle, name)),
        )
}

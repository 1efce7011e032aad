//! Answers to an editor's requests about a moveset, in the types of the Language Server Protocol.
//!
//! The compiler's passes record a *mention* for each name that they resolve, even in broken code:
//! the name's span and its definition. Most requests are answered by looking those mentions up.
//!
//! Each kind of request has a module: `completion`, `diagnostics`, `document_symbols`,
//! `formatting`, `hover`, `inlay_hints`, `references`, `rename`, `semantic_tokens` and
//! `signature_help`. `symbol` describes a definition for them.

mod completion;
mod diagnostics;
mod document_symbols;
mod formatting;
mod hover;
mod inlay_hints;
mod references;
mod rename;
mod semantic_tokens;
mod signature_help;
mod symbol;

use lsp_types::{Location, MarkupContent, MarkupKind, Position, Range, Uri};

pub use semantic_tokens::semantic_tokens_legend;
pub use symbol::{Symbol, SymbolCategory, library_symbols};

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Action, AssetKind, Constant, Definition, Entity, Enum, Field, Function, Model, NameRef,
    NamedType, NamedValue, Subaction,
};
use crate::pipeline::{run_front_end, run_on_large_stack};
use crate::rig::Rig;
use crate::source::{FileId, Span};
use crate::syntax::{Token, ast, raw_tokens};
use crate::{Library, Moveset};

/// A checked snapshot of a moveset, with a method for each request that an editor can make.
pub struct Analysis<'l> {
    moveset: Moveset,
    library: &'l Library,
    model: Model,
    files: Vec<ast::File>,
    diagnostics: Vec<Diagnostic>,
    /// Every use and declaration of a name, sorted by span. The spans leave out any quotes.
    mentions: Vec<NameRef>,
    /// The URI of each file, indexed by [`FileId`].
    uris: Vec<Uri>,
}

impl<'l> Analysis<'l> {
    /// Checks a moveset. `file_uri` makes a file's URI from its name and whether it is the
    /// library's.
    pub fn new(
        moveset: Moveset,
        library: &'l Library,
        file_uri: impl Fn(&str, bool) -> Uri,
    ) -> Analysis<'l> {
        let (context, files) = run_on_large_stack(|| run_front_end(&moveset, Some(library)));
        let Context { model, mut diagnostics, name_refs: mentions, .. } = context;
        diagnostics.sort_by_key(Diagnostic::span);
        diagnostics.dedup();
        let mentions = index_mentions(&model, mentions);

        let sources = &model.sources;
        let mut uris = Vec::new();
        for index in 0..sources.file_count() {
            let file = sources.file(FileId(index));
            // An imported bundled fighter has no folder of its own, so it is shown with the library.
            let is_in_library = index < sources.library_file_count || file.is_bundled();
            uris.push(file_uri(&file.name, is_in_library));
        }
        Analysis { moveset, library, model, files, diagnostics, mentions, uris }
    }

    /// Lists the moveset's own files, without the library's or the imported ones.
    fn moveset_files(&self) -> impl Iterator<Item = FileId> {
        let sources = &self.model.sources;
        let ids = (sources.library_file_count..sources.file_count()).map(FileId);
        ids.filter(|&id| !sources.file(id).is_imported)
    }

    fn uri(&self, FileId(index): FileId) -> &Uri {
        &self.uris[index]
    }

    /// Finds the file that a URI names. The library's files are never found.
    fn file_id(&self, uri: &Uri) -> Option<FileId> {
        self.moveset_files().find(|&id| self.uri(id) == uri)
    }

    /// Converts a protocol position to an empty span. A position past the end of its line, or of
    /// the file, is clamped to that end.
    fn cursor_span(&self, uri: &Uri, position: Position) -> Option<Span> {
        let id = self.file_id(uri)?;
        let file = self.model.sources.file(id);
        let line = position.line as usize + 1;
        if line > file.line_count() {
            return Some(Span::new(id, file.text.len()..file.text.len()));
        }
        let mut offset = file.line_start(line);
        let mut utf16_column = 0;
        for character in file.line_text(line).chars() {
            utf16_column += character.len_utf16();
            if utf16_column > position.character as usize {
                break;
            }
            offset += character.len_utf8();
        }
        Some(Span::new(id, offset..offset))
    }

    /// Converts a span to a protocol range, whose lines count from 0 and whose columns are in
    /// UTF-16.
    fn range(&self, span: Span) -> Range {
        let file = self.model.sources.file(span.file);
        let position = |offset| {
            Position::new(file.line_number(offset) as u32 - 1, utf16_len(file.line_up_to(offset)))
        };
        Range::new(position(span.start), position(span.end))
    }

    fn location(&self, span: Span) -> Location {
        Location::new(self.uri(span.file).clone(), self.range(span))
    }

    /// Finds the mention that the cursor is in or just after.
    fn mention_at(&self, cursor: Span) -> Option<&NameRef> {
        let started_count = self.mentions.partition_point(|mention| {
            (mention.span.file, mention.span.start) <= (cursor.file, cursor.start)
        });
        let mention = self.mentions[..started_count].last()?;
        (mention.span.file == cursor.file && cursor.start <= mention.span.end).then_some(mention)
    }

    /// Finds the word that the cursor is in or beside, which may be empty. There is no word in a
    /// comment or a number.
    fn word_at(&self, cursor: Span) -> Option<Span> {
        let file = self.model.sources.file(cursor.file);
        let before = file.line_up_to(cursor.start);
        match raw_tokens(before).last() {
            Some((Token::Comment | Token::DoubleDash, _)) => return None,
            Some((Token::Number(_), range)) if range.end == before.len() => return None,
            _ => {}
        }
        let after = &file.text[cursor.start..];
        let is_word_char = |c: char| c.is_alphanumeric() || c == '_';
        let bytes_before = before.len() - before.trim_end_matches(is_word_char).len();
        let bytes_after = after.len() - after.trim_start_matches(is_word_char).len();
        Some(Span::new(cursor.file, cursor.start - bytes_before..cursor.start + bytes_after))
    }

    /// Returns where a definition was first declared, before any override. The engine's definitions
    /// have no declaration.
    fn original_declaration(&self, definition: &Definition) -> Option<Span> {
        self.model.declaration_spans(definition).map(|spans| spans.original)
    }
}

/// Prepares the passes' mentions for binary search: adds the moveset's declarations, trims quotes
/// from the spans, and sorts them.
fn index_mentions(model: &Model, mut mentions: Vec<NameRef>) -> Vec<NameRef> {
    for definition in all_definitions(model) {
        if let Some(spans) = model.declaration_spans(&definition)
            && model.is_in_moveset(spans.latest)
        {
            mentions.push(NameRef { span: spans.latest, definition });
        }
    }
    for NameRef { span, .. } in &mut mentions {
        if model.sources.text(*span).starts_with('"') {
            span.start += 1;
            span.end -= 1;
        }
    }
    mentions.sort_by_key(|mention| mention.span);
    mentions.dedup_by_key(|mention| mention.span);
    mentions
}

/// Lists the definitions in the model's tables. Locals and the parts of rigs are not among them:
/// the passes record those declarations as mentions.
fn all_definitions(model: &Model) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for (id, _) in model.all::<Entity>() {
        definitions.push(Definition::Type(NamedType::Entity(id)));
    }
    for (id, _) in model.all::<Enum>() {
        definitions.push(Definition::Type(NamedType::Enum(id)));
    }
    for (id, field) in model.all::<Field>() {
        if !field.is_generated() {
            definitions.push(Definition::Value(NamedValue::Field(id)));
        }
    }
    for (id, _) in model.all::<Constant>() {
        definitions.push(Definition::Value(NamedValue::Constant(id)));
    }
    for (id, enumeration) in model.all::<Enum>() {
        for name in enumeration.members.keys() {
            definitions.push(Definition::EnumMember(id, name.clone()));
        }
    }
    definitions.extend(model.all::<Function>().map(|(id, _)| Definition::Function(id)));
    definitions.extend(model.all::<Action>().map(|(id, _)| Definition::Action(id)));
    definitions.extend(model.all::<Subaction>().map(|(id, _)| Definition::Subaction(id)));
    for (id, rig) in model.all::<Rig>() {
        let is_placeholder = rig.name.text.is_empty();
        if !is_placeholder && !rig.is_fitted {
            definitions.push(Definition::Rig(id));
        }
    }
    for name in model.particles.keys() {
        definitions.push(model.asset_definition(None, AssetKind::Particle, name));
    }
    definitions
}

/// Measures text in UTF-16 code units, as the protocol does.
fn utf16_len(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

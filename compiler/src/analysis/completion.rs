//! Completion.
//!
//! The word at the cursor is replaced with a marker, and the moveset is checked again. Whichever
//! pass meets the marker offers what could stand there. The line is usually half typed, so it is
//! repaired in each of a few ways until one of them works.

use std::collections::BTreeSet;

use lsp_types::{CompletionItem, CompletionItemKind, Documentation, Position, TextEdit, Uri};

use super::symbol::{Symbol, SymbolCategory, describe};
use super::{Analysis, markdown};
use crate::context::{COMPLETION_MARKER, Context};
use crate::model::{AssetKind, Definition, Model};
use crate::pipeline::{run_front_end, run_on_large_stack};
use crate::source::Span;
use crate::syntax::{Token, raw_tokens};

/// What a half-typed statement may lack: nothing, a block, a value, or a function's brackets and
/// block.
const STATEMENT_ENDINGS: [&str; 4] = ["", " {}", " = 0", "() {}"];

const TOP_LEVEL_KEYWORDS: [&str; 10] =
    ["entity", "extend", "import", "rig", "particle", "enum", "const", "command", "preset", "fn"];

impl Analysis<'_> {
    /// Lists what could stand in place of the word at a position, with the likeliest first.
    pub fn completions(&self, uri: &Uri, position: Position) -> Option<Vec<CompletionItem>> {
        let word = self.word_at(self.cursor_span(uri, position)?)?;
        // At the start of a line where no pass offers anything, a new declaration could begin.
        let starts_line = self.model.sources.file(word.file).line_up_to(word.start).is_empty();
        self.check_with_marker(word, |Context { model, mut completions, .. }| {
            if completions.is_empty() && starts_line {
                completions = TOP_LEVEL_KEYWORDS.map(Definition::Keyword).into();
            }
            let mut items = Vec::new();
            for (rank, (definition, symbol)) in ranked(&model, &completions).into_iter().enumerate()
            {
                items.push(self.completion_item(word, definition, symbol, rank));
            }
            (!items.is_empty()).then_some(items)
        })
    }

    /// Checks the moveset with [`COMPLETION_MARKER`] in place of `word`, and passes the result to
    /// `extract`. Each repair of the word's line is tried in turn, until `extract` returns
    /// something.
    pub(super) fn check_with_marker<T>(
        &self,
        word: Span,
        extract: impl Fn(Context) -> Option<T>,
    ) -> Option<T> {
        let file = self.model.sources.file(word.file);
        let line = file.line_number(word.start);
        let line_end = file.line_start(line) + file.line_text(line).len();
        let (statement_tail, line_tail) = split_at_statement_end(&file.text[word.end..line_end]);
        let marked_line = [file.line_up_to(word.start), COMPLETION_MARKER, statement_tail].concat();
        let closers = closing_delimiters(&marked_line);

        let mut repairs = Vec::from(STATEMENT_ENDINGS.map(|ending| format!("{closers}{ending}")));
        // The brackets may be closed on a later line, so the last try adds nothing.
        repairs.push(String::new());

        let before_line = &file.text[..file.line_start(line)];
        let after_line = &file.text[line_end..];
        repairs.iter().find_map(|repair| {
            let text = [before_line, &marked_line, repair, line_tail, after_line].concat();
            let mut moveset = self.moveset.clone();
            moveset.add(&file.name, text);
            let (context, _) = run_on_large_stack(|| run_front_end(&moveset, Some(self.library)));
            extract(context)
        })
    }

    fn completion_item(
        &self,
        word: Span,
        definition: &Definition,
        symbol: Symbol,
        rank: usize,
    ) -> CompletionItem {
        let new_text = self.text_to_insert(word, definition, &symbol);
        let Symbol { name, category, signature, doc, .. } = symbol;
        CompletionItem {
            label: name,
            kind: Some(item_kind(category)),
            detail: Some(signature),
            documentation: (!doc.is_empty()).then(|| Documentation::MarkupContent(markdown(doc))),
            // Editors sort by this as text, so the rank is padded with zeros.
            sort_text: Some(format!("{rank:04}")),
            text_edit: Some(TextEdit::new(self.range(word), new_text).into()),
            ..CompletionItem::default()
        }
    }

    /// Returns the text that replaces `word`: the symbol's name, with any quotes or `:` that it
    /// lacks.
    fn text_to_insert(&self, word: Span, definition: &Definition, symbol: &Symbol) -> String {
        let file = self.model.sources.file(word.file);
        let name = &symbol.name;
        let is_in_quotes = || closing_delimiters(file.line_up_to(word.start)).starts_with('"');
        let has_colon = file.text[word.end..].starts_with(':');
        // A rig names its assets without quotes.
        if is_quoted_in_code(definition) && !is_in_quotes() && !file.name.ends_with(".rig") {
            format!("{name:?}")
        } else if symbol.category == SymbolCategory::Parameter && !has_colon {
            format!("{name}: ")
        } else {
            name.clone()
        }
    }
}

/// Splits the rest of a line where the current statement ends, and trims the first part. The second
/// is a comment, a later statement, or the brace that closes the block, as in `sfx { sound("| }`.
fn split_at_statement_end(rest_of_line: &str) -> (&str, &str) {
    let code = rest_of_line.split("//").next().unwrap_or_default().trim_end();
    let end = match code.find([';', '}']) {
        Some(index) if !code.contains('{') => index,
        _ => code.len(),
    };
    let (statement_tail, line_tail) = rest_of_line.split_at(end);
    (statement_tail.trim_end(), line_tail)
}

/// Returns the quote and the brackets that would close what `text` leaves open, innermost first.
fn closing_delimiters(text: &str) -> String {
    let mut closers = Vec::new();
    for (token, _) in raw_tokens(text) {
        match token {
            Token::Punct("(") => closers.push(')'),
            Token::Punct("[") => closers.push(']'),
            Token::Punct(")" | "]") => {
                closers.pop();
            }
            // A lone quote ends with a quote too, but is still open.
            Token::Str(quoted) if quoted.len() == 1 || !quoted.ends_with('"') => closers.push('"'),
            _ => {}
        }
    }
    closers.into_iter().rev().collect()
}

/// Describes the offered definitions, drops duplicates and the marker itself, and sorts the rest.
fn ranked<'d>(model: &Model, offered: &'d [Definition]) -> Vec<(&'d Definition, Symbol)> {
    use SymbolCategory::{Action, Name, Subaction};
    let mut candidates = Vec::new();
    let mut listed = BTreeSet::new();
    for definition in offered {
        let symbol = describe(model, definition);
        let key = (symbol.name.clone(), symbol.category);
        if symbol.name != COMPLETION_MARKER && listed.insert(key) {
            candidates.push((definition, symbol));
        }
    }
    // Where the expected type has named values, such as the buttons, those come first. Otherwise
    // the order is that of the categories.
    candidates.sort_by_key(|(_, symbol)| {
        let is_named_value = matches!(symbol.category, Name | Action | Subaction);
        (!is_named_value, symbol.category)
    });
    candidates
}

/// Whether code names this definition with a string, as in `sound("hit")`.
fn is_quoted_in_code(definition: &Definition) -> bool {
    use AssetKind::{Grade, Palette, Particle, Sound};
    matches!(definition, Definition::Asset(Sound | Particle | Palette | Grade, ..))
}

fn item_kind(category: SymbolCategory) -> CompletionItemKind {
    match category {
        SymbolCategory::Parameter => CompletionItemKind::PROPERTY,
        SymbolCategory::Local => CompletionItemKind::VARIABLE,
        SymbolCategory::Name => CompletionItemKind::ENUM_MEMBER,
        SymbolCategory::Variable => CompletionItemKind::FIELD,
        SymbolCategory::Constant => CompletionItemKind::CONSTANT,
        SymbolCategory::Function => CompletionItemKind::FUNCTION,
        SymbolCategory::Action | SymbolCategory::Subaction => CompletionItemKind::METHOD,
        SymbolCategory::Hook => CompletionItemKind::EVENT,
        SymbolCategory::Type => CompletionItemKind::CLASS,
        SymbolCategory::Keyword => CompletionItemKind::KEYWORD,
    }
}

//! Completion and signature help, which are asked for in code that is half typed.
//!
//! Both finish the code first, in each of a few ways, until the passes make sense of it.

use std::collections::BTreeSet;

use lsp_types::*;

use super::Analysis;
use super::describe::{Symbol, SymbolCategory, describe, markdown};
use crate::context::{COMPLETION_MARKER, Context};
use crate::model::{AssetKind, Definition};
use crate::pipeline::{run_front_end, run_on_large_stack};
use crate::source::Span;
use crate::syntax::{Token, raw_tokens};

/// What may be missing from the end of a line: nothing, a block, a value, or a function's brackets too.
const ENDINGS: [&str; 4] = ["", " {}", " = 0", "() {}"];
const TOP_LEVEL: [&str; 7] = ["entity", "extend", "rig", "particle", "enum", "const", "fn"];

/// A `(` that is still open at the cursor.
struct Call<'s> {
    /// Where the word before it starts.
    callee: usize,
    commas: usize,
    /// The name of the argument that the cursor is in.
    argument: Option<&'s str>,
}

fn closers(text: &str) -> String {
    let mut open = Vec::new();
    for (token, _) in raw_tokens(text) {
        match token {
            Token::Punct("(") => open.push(')'),
            Token::Punct("[") => open.push(']'),
            Token::Punct(")" | "]") => _ = open.pop(),
            Token::Str(quoted) if quoted.len() == 1 || !quoted.ends_with('"') => open.push('"'),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

impl Analysis<'_> {
    /// The word that a place is in or beside, which may be empty. Nothing in a comment or a number.
    pub(super) fn word_at(&self, point: Span) -> Option<Span> {
        let file = self.model.sources.file(point.file);
        let (before, after) = (file.line_up_to(point.start), &file.text[point.start..]);
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let start = point.start - (before.len() - before.trim_end_matches(is_letter).len());
        let word = Span::new(
            point.file,
            start..file.text.len() - after.trim_start_matches(is_letter).len(),
        );
        let in_other = raw_tokens(before).last().is_some_and(|(token, range)| {
            matches!(token, Token::Comment | Token::DoubleDash)
                || matches!(token, Token::Number(_)) && range.end == before.len()
        });
        (!in_other).then_some(word)
    }

    /// Checks the moveset with [`CURSOR`] in place of a word, until `found` finds something.
    fn with_cursor<T>(&self, word: Span, found: impl Fn(Context) -> Option<T>) -> Option<T> {
        let file = self.model.sources.file(word.file);
        let line = file.line_number(word.start);
        let end = file.line_start(line) + file.line_text(line).len();
        let (before, after) = (&file.text[..word.start], &file.text[word.end..end]);
        // What follows may close the block that the cursor is in, as in `sfx { sound("| }`.
        let code = after.split("//").next().unwrap_or_default().trim_end();
        let (inside, outside) = after.split_at(if code.contains('{') {
            code.len()
        } else {
            code.find([';', '}']).unwrap_or(code.len())
        });
        let inside = inside.trim_end();
        let unclosed = closers(&[file.line_up_to(word.start), COMPLETION_MARKER, inside].concat());
        let tries = ENDINGS.map(|ending| (&unclosed[..], ending)).into_iter().chain([("", "")]);
        tries.into_iter().find_map(|(closers, ending)| {
            let mut moveset = self.moveset.clone();
            moveset.add(
                &file.name,
                [before, COMPLETION_MARKER, inside, closers, ending, outside, &file.text[end..]]
                    .concat(),
            );
            found(run_on_large_stack(|| run_front_end(&moveset, Some(self.library)).0))
        })
    }

    pub fn completions(&self, uri: &Uri, position: Position) -> Option<Vec<CompletionItem>> {
        let word = self.word_at(self.point(uri, position)?)?;
        let file = self.model.sources.file(word.file);
        let (in_quotes, next) = (
            closers(file.line_up_to(word.start)).starts_with('"'),
            file.text[word.end..].chars().next(),
        );
        let item = |(order, (target, symbol)): (usize, (&Definition, Symbol))| {
            let Symbol { name, category: sort, signature, doc, .. } = symbol;
            let new_text = match (target, sort) {
                (
                    Definition::Asset(
                        AssetKind::Sound
                        | AssetKind::Particle
                        | AssetKind::Palette
                        | AssetKind::Grade,
                        ..,
                    ),
                    _,
                ) if !in_quotes && !file.name.ends_with(".rig") => {
                    format!("{name:?}")
                }
                (_, SymbolCategory::Parameter) if next != Some(':') => format!("{name}: "),
                _ => name.clone(),
            };
            CompletionItem {
                label: name,
                kind: Some(kind(sort)),
                detail: Some(signature),
                documentation: (!doc.is_empty())
                    .then(|| Documentation::MarkupContent(markdown(doc))),
                sort_text: Some(format!("{order:04}")),
                text_edit: Some(TextEdit::new(self.range(word), new_text).into()),
                ..CompletionItem::default()
            }
        };
        let at_top = word.start == file.line_start(file.line_number(word.start));
        self.with_cursor(word, |Context { model, completions: mut offered, .. }| {
            if offered.is_empty() && at_top {
                offered = TOP_LEVEL.map(Definition::Keyword).into();
            }
            let (mut all, mut seen) = (
                offered.iter().map(|target| (target, describe(&model, target))).collect::<Vec<_>>(),
                BTreeSet::new(),
            );
            all.retain(|(_, symbol)| {
                symbol.name != COMPLETION_MARKER
                    && seen.insert((symbol.name.clone(), symbol.category))
            });
            // Where a type has names of its own, such as the buttons, they are what is wanted.
            all.sort_by_key(|(_, symbol)| {
                (
                    !matches!(
                        symbol.category,
                        SymbolCategory::Name | SymbolCategory::Action | SymbolCategory::Subaction
                    ),
                    symbol.category,
                )
            });
            (!all.is_empty()).then(|| all.into_iter().enumerate().map(item).collect())
        })
    }

    pub fn signature_help(&self, uri: &Uri, position: Position) -> Option<SignatureHelp> {
        let point = self.point(uri, position)?;
        let (mut open, mut word) = (Vec::<Option<Call>>::new(), None);
        for (token, range) in raw_tokens(&self.model.sources.file(point.file).text[..point.start]) {
            match (token, open.last_mut().and_then(Option::as_mut)) {
                (Token::Punct("(" | "["), _) => {
                    open.push(word.map(|(_, callee)| Call { callee, commas: 0, argument: None }))
                }
                (Token::Punct(")" | "]"), _) => _ = open.pop(),
                (Token::Punct("{" | "}"), _) => open.clear(),
                (Token::Punct(","), Some(call)) => {
                    (call.commas, call.argument) = (call.commas + 1, None)
                }
                (Token::Punct(":"), Some(call)) => call.argument = word.map(|(name, _)| name),
                _ => {}
            }
            word = if let Token::Ident(word) = token { Some((word, range.start)) } else { None };
        }
        let call = open.into_iter().flatten().next_back()?;
        let place = self.word_at(point).unwrap_or(point);
        let digits = self
            .model
            .sources
            .file(point.file)
            .line_up_to(place.start)
            .bytes()
            .rev()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let symbol = self.with_cursor(
            Span { start: place.start - digits, ..place },
            |Context { model, mentions, .. }| {
                let callee = mentions.iter().find(|mention| {
                    (mention.span.file, mention.span.start) == (point.file, call.callee)
                })?;
                Some(describe(&model, &callee.definition))
            },
        )?;

        let named = call.argument.and_then(|name| {
            symbol.parameters.iter().position(|each| each.0.split(':').next() == Some(name))
        });
        // By offsets, since `base: float` is also the end of `a_base: float`.
        let mut from = symbol.signature.find('(')?;
        let parameters = symbol.parameters.iter().map(|(label, doc)| {
            let start = from + symbol.signature[from..].find(label)?;
            from = start + label.len();
            let offsets =
                [start, from].map(|at| symbol.signature[..at].encode_utf16().count() as u32);
            Some(ParameterInformation {
                label: ParameterLabel::LabelOffsets(offsets),
                documentation: Some(Documentation::MarkupContent(markdown(doc.clone()))),
            })
        });
        let active_parameter = Some(named.unwrap_or(call.commas) as u32);
        let (parameters, documentation) =
            (parameters.collect(), Some(Documentation::MarkupContent(markdown(symbol.doc))));
        let signature = SignatureInformation {
            parameters,
            label: symbol.signature,
            documentation,
            active_parameter,
        };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: Some(0),
            active_parameter,
        })
    }
}

fn kind(sort: SymbolCategory) -> CompletionItemKind {
    match sort {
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

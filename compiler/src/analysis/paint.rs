//! What an editor draws over the text: its colours, and the frame of each event.

use lsp_types::*;

use super::Analysis;
use super::describe::{SymbolCategory, describe};
use crate::diagnostic::Code;
use crate::flow::compute_timeline;
use crate::listing;
use crate::model::{Routine, RoutineKind};
use crate::pipeline::run_on_large_stack;
use crate::source::Span;
use crate::syntax::{RESERVED_WORDS, Token, raw_tokens};

/// The first are in the order of [`Sort`].
const COLOURS: [&str; 14] = [
    "parameter",
    "variable",
    "enumMember",
    "property",
    "variable",
    "function",
    "method",
    "method",
    "event",
    "class",
    "keyword",
    "comment",
    "string",
    "number",
];
/// Words that are keywords wherever they name nothing.
const CONTEXTUAL: [&str; 27] = [
    "on",
    "from",
    "enum",
    "test",
    "start",
    "enter",
    "step",
    "exit",
    "tree",
    "sequence",
    "selector",
    "parallel",
    "race",
    "always",
    "when",
    "until",
    "cooldown",
    "rig",
    "particle",
    "color",
    "palette",
    "bone",
    "look",
    "pose",
    "animation",
    "key",
    "subanimation",
];

pub fn semantic_tokens_legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: COLOURS.map(SemanticTokenType::new).into(),
        token_modifiers: vec![SemanticTokenModifier::READONLY],
    }
}

impl Analysis<'_> {
    pub fn semantic_tokens(&self, uri: &Uri) -> Option<SemanticTokens> {
        let id = self.file(uri)?;
        let (mut data, mut last) = (Vec::new(), Position::default());
        for (token, range) in raw_tokens(&self.model.sources.file(id).text) {
            let span = Span::new(id, range);
            let mention = self.mention_at(span).filter(|mention| mention.span == span);
            let sort = mention.map(|mention| describe(&self.model, &mention.definition).category);
            let colour = match (token, sort) {
                (Token::Ident(_), Some(sort)) => COLOURS[sort as usize],
                (Token::Ident(word), _)
                    if RESERVED_WORDS.contains(&word) || CONTEXTUAL.contains(&word) =>
                {
                    "keyword"
                }
                (Token::Comment, _) => "comment",
                (Token::Str(_), _) => "string",
                (Token::Number(_), _) => "number",
                _ => continue,
            };
            let Range { start, end } = self.range(span);
            data.push(SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character
                    - if start.line == last.line { last.character } else { 0 },
                length: end.character - start.character,
                token_type: COLOURS.iter().position(|&known| known == colour)? as u32,
                token_modifiers_bitset: (sort == Some(SymbolCategory::Constant)).into(),
            });
            last = start;
        }
        Some(SemanticTokens { result_id: None, data })
    }

    /// After each event of a list, the frames on which it can land.
    pub fn inlay_hints(&self, uri: &Uri, within: Range) -> Vec<InlayHint> {
        // Following a list is safe only once its calls are known to end.
        let endless = self
            .diagnostics
            .iter()
            .any(|found| [Code::Recursion, Code::Limit].contains(&found.code));
        let (model, file) = (&self.model, self.file(uri).filter(|_| !endless));
        let lists = model.all::<Routine>().filter(|(_, list)| {
            list.kind == RoutineKind::List && Some(list.name.span.file) == file
        });
        let lists: Vec<_> = lists.map(|(id, _)| id).collect();
        let mut events = run_on_large_stack(|| {
            let each = lists.into_iter().flat_map(|list| {
                let timeline = compute_timeline(model, list);
                timeline
                    .events
                    .into_iter()
                    .filter_map(move |event| Some((event.span, *timeline.stamps.get(&event.span)?)))
            });
            each.collect::<Vec<_>>()
        });
        events.sort_by_key(|event| event.0);
        events.dedup_by_key(|event| event.0);
        let hints = events.into_iter().map(|(span, stamps)| {
            let word = if stamps.last == Some(stamps.first) { "frame" } else { "frames" };
            let (position, label) =
                (self.range(span).end, format!("{word} {}", listing::format_stamps(stamps)).into());
            let (kind, text_edits, tooltip, padding_right, data) = Default::default();
            InlayHint {
                position,
                label,
                padding_left: Some(true),
                kind,
                text_edits,
                tooltip,
                padding_right,
                data,
            }
        });
        hints
            .filter(|hint| (within.start.line..=within.end.line).contains(&hint.position.line))
            .collect()
    }
}

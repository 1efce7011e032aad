//! Semantic tokens, from which an editor highlights the source.

use lsp_types::{
    Position, Range, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensLegend, Uri,
};

use super::Analysis;
use super::symbol::{SymbolCategory, describe};
use crate::source::Span;
use crate::syntax::{RESERVED_WORDS, Token, raw_tokens};

/// The legend's token types: one for each [`SymbolCategory`] in order, and then the lexical ones.
const TOKEN_TYPES: [&str; 14] = [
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

/// The bit of `readonly`, which is the legend's only modifier.
const READONLY_BIT: u32 = 1;

/// Unreserved words that are highlighted as keywords, except where they are used as names.
const CONTEXTUAL_KEYWORDS: [&str; 30] = [
    "import",
    "command",
    "preset",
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

/// Returns the token types and modifiers that [`Analysis::semantic_tokens`] refers to by index.
pub fn semantic_tokens_legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TOKEN_TYPES.map(SemanticTokenType::new).into(),
        token_modifiers: vec![SemanticTokenModifier::READONLY],
    }
}

impl Analysis<'_> {
    pub fn semantic_tokens(&self, uri: &Uri) -> Option<SemanticTokens> {
        let file_id = self.file_id(uri)?;
        let mut data = Vec::new();
        // The protocol gives each token's start relative to that of the token before.
        let mut previous = Position::default();
        for (token, range) in raw_tokens(&self.model.sources.file(file_id).text) {
            let span = Span::new(file_id, range);
            let category = self.category_of_name(span);
            let Some(token_type) = token_type(token, category) else { continue };
            let Range { start, end } = self.range(span);
            let base_column = if start.line == previous.line { previous.character } else { 0 };
            let is_constant = category == Some(SymbolCategory::Constant);
            data.push(SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - base_column,
                length: end.character - start.character,
                token_type: TOKEN_TYPES.iter().position(|&name| name == token_type)? as u32,
                token_modifiers_bitset: if is_constant { READONLY_BIT } else { 0 },
            });
            previous = start;
        }
        Some(SemanticTokens { result_id: None, data })
    }

    /// Returns the category of the name that has exactly this span, if there is one.
    fn category_of_name(&self, span: Span) -> Option<SymbolCategory> {
        let mention = self.mention_at(span).filter(|mention| mention.span == span)?;
        Some(describe(&self.model, &mention.definition).category)
    }
}

/// Picks one of [`TOKEN_TYPES`] for a token. Punctuation and unresolved names have none.
fn token_type(token: Token, category: Option<SymbolCategory>) -> Option<&'static str> {
    let is_keyword = |word| RESERVED_WORDS.contains(&word) || CONTEXTUAL_KEYWORDS.contains(&word);
    match (token, category) {
        (Token::Ident(_), Some(category)) => Some(TOKEN_TYPES[category as usize]),
        (Token::Ident(word), None) if is_keyword(word) => Some("keyword"),
        (Token::Comment, _) => Some("comment"),
        (Token::Str(_), _) => Some("string"),
        (Token::Number(_), _) => Some("number"),
        _ => None,
    }
}

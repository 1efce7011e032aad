//! Splits the text of a value into tokens, and writes numbers back as source.
//!
//! Values are read with the lexer and not the parser. An editor shows a control for every token,
//! including the brackets and commas that the syntax tree drops, and it also checks loose text such
//! as a name that has just been typed.

use std::ops::Range;

use glam::Vec2;

use crate::syntax::{Token, raw_tokens};

/// One token of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueToken<'s> {
    Number(f32),
    /// A string without its quotes. Its escapes are not resolved.
    Str(&'s str),
    Name(&'s str),
    /// A bracket, a comma or an operator.
    Punct(&'s str),
}

/// Splits a range of `text` into tokens with their ranges, without comments or line ends. A minus
/// sign at the start of the range, or after `(`, `[` or `,`, is part of the number that follows it.
pub fn value_tokens(text: &str, range: Range<usize>) -> Vec<(ValueToken<'_>, Range<usize>)> {
    let offset = range.start;
    let mut tokens = Vec::new();
    for (token, token_range) in raw_tokens(&text[range]) {
        let mut start = offset + token_range.start;
        let token = match token {
            Token::Number(digits) => {
                let mut number: f32 = digits.parse().unwrap_or_default();
                if let Some(minus_start) = trailing_negation_start(&tokens) {
                    tokens.pop();
                    start = minus_start;
                    // Unlike `-number`, this reads `-0` as a positive zero.
                    number = 0.0 - number;
                }
                ValueToken::Number(number)
            }
            Token::Str(quoted) => ValueToken::Str(quoted.trim_matches('"')),
            Token::Ident(name) => ValueToken::Name(name),
            Token::Punct(symbol) => ValueToken::Punct(symbol),
            _ => continue,
        };
        tokens.push((token, start..offset + token_range.end));
    }
    tokens
}

/// Returns the offset of the last token, if that is a minus sign that starts a value.
fn trailing_negation_start(tokens: &[(ValueToken, Range<usize>)]) -> Option<usize> {
    use ValueToken::Punct;
    match tokens {
        [(Punct("-"), minus)] | [.., (Punct("(" | "[" | ","), _), (Punct("-"), minus)] => {
            Some(minus.start)
        }
        _ => None,
    }
}

/// Writes a number with at most three decimals, and never as `-0`.
pub fn format_number(value: f32) -> String {
    let rounded = (f64::from(value) * 1000.0).round() / 1000.0;
    // A tiny negative value rounds to a negative zero, which would be written `-0`. Adding zero
    // makes it a positive one.
    (rounded + 0.0).to_string()
}

/// Writes a point as `(x, y)`, with each component as [`format_number`] writes it.
pub fn format_point(value: Vec2) -> String {
    format!("({}, {})", format_number(value.x), format_number(value.y))
}

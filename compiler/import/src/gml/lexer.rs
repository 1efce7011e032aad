//! Splitting GML into tokens.

use std::collections::BTreeMap;

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\s+")]
pub(super) enum TokenKind {
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex(r"[0-9]+\.?[0-9]*|\.[0-9]+")]
    Number,
    #[regex(r"(\$|0x)[0-9A-Fa-f]+")]
    HexNumber,
    #[regex(r#""([^"\\]|\\[\s\S])*""#)]
    #[regex(r#"@"[^"]*"|@?'[^'\n]*'|`[^`]*`"#)]
    Text,
    #[token("#macro")]
    Macro,
    #[token("#define")]
    Define,
    #[regex(r"(//|#region|#endregion)[^\n]*", allow_greedy = true)]
    LineComment,
    #[token("/*", skip_block_comment)]
    BlockComment,
    #[regex(r"\+\+|--|&&|\|\||\^\^|<<|>>|<>|\?\?|[-+*/%&|^<>=!:]=")]
    #[regex(r"[-+*/%&|^<>=!~?:;,.@#(){}\[\]]")]
    Symbol,
    /// A character that GML has no use for.
    Stray,
}

fn skip_block_comment(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + "*/".len()));
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: TokenKind,
    pub(super) text: &'s str,
    /// The line that the token starts on, counting from 1.
    pub(super) line: u32,
}

pub(super) struct Tokens<'s> {
    pub(super) code: Vec<Token<'s>>,
    /// The text of each `//` comment, by its line.
    pub(super) comments: BTreeMap<u32, String>,
}

pub(super) fn tokenize(source: &str) -> Tokens<'_> {
    let mut tokens = Tokens { code: Vec::new(), comments: BTreeMap::new() };
    let mut line = 1;
    let mut counted_to = 0;
    for (kind, span) in TokenKind::lexer(source).spanned() {
        line += source[counted_to..span.start].matches('\n').count() as u32;
        counted_to = span.start;
        let text = &source[span];
        match kind.unwrap_or(TokenKind::Stray) {
            TokenKind::BlockComment => {}
            TokenKind::LineComment => {
                if let Some(comment) = text.strip_prefix("//") {
                    tokens.comments.insert(line, comment.trim().into());
                }
            }
            kind => tokens.code.push(Token { kind, text, line }),
        }
    }
    tokens
}

/// Lists each name in a script's code with its line. Comments and strings have none.
pub(crate) fn names_by_line(source: &str) -> impl Iterator<Item = (&str, u32)> {
    let tokens = tokenize(source).code.into_iter();
    tokens.filter(|token| token.kind == TokenKind::Name).map(|token| (token.text, token.line))
}

//! The lexer, and the errors that show within a single token.

use std::ops::Range;

use logos::Logos;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::media::is_image;
use crate::source::{FileId, Span};

/// The keywords that cannot be used as a name, except to name an argument. The list is closed: a
/// new keyword must be contextual, as `from`, `on`, `enum` and `rig` are.
pub(crate) const RESERVED_WORDS: &[&str] = &[
    "action",
    "as",
    "at",
    "break",
    "const",
    "continue",
    "else",
    "entity",
    "extend",
    "false",
    "flag",
    "fn",
    "for",
    "goto",
    "hold",
    "if",
    "in",
    "let",
    "loop",
    "none",
    "override",
    "pass",
    "play",
    "repeat",
    "return",
    "subaction",
    "super",
    "true",
    "var",
    "wait",
    "while",
];

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
// Unicode spaces are skipped too, since code pasted from a web page or a chat often has them.
#[logos(skip r"[ \t\x0c\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
pub(crate) enum Token<'s> {
    /// A name or a keyword.
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Ident(&'s str),
    /// A number with any letters that follow it, so that `3px` gives one error.
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)[0-9A-Za-z_]*")]
    Number(&'s str),
    /// A string literal as written, with its quotes and escapes. The closing quote may be missing.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*"?"#, allow_greedy = true)]
    Str(&'s str),
    /// An operator, a bracket or a separator.
    #[regex(r"[-+*/=!<>]=?|[%(){}\[\],:;.]|~=|&&|\|\||\.\.|->")]
    Punct(&'s str),
    #[regex(r"\r\n|\r|\n")]
    Newline,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    /// A `/* */` comment, which is an error.
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/", allow_greedy = true)]
    BlockComment,
    /// A Lua comment or the end of `count--`, both of which are errors.
    #[regex(r"--([ \t-][^\r\n{}]*)?", allow_greedy = true)]
    DoubleDash,
    /// A placeholder for an error that has been reported. No rule of the grammar accepts it.
    Invalid,
}

pub(super) type SpannedToken<'s> = (Token<'s>, Span);

impl Token<'_> {
    /// Whether the token ends one statement, so that the next token may start another.
    pub(super) fn is_statement_boundary(self) -> bool {
        matches!(self, Token::Newline | Token::Punct("{" | "}" | ";"))
    }
}

/// Returns the number of `{` minus the number of `}`.
pub(super) fn count_unclosed_braces(tokens: &[SpannedToken]) -> isize {
    let count = |brace| tokens.iter().filter(|(token, _)| *token == Token::Punct(brace)).count();
    count("{") as isize - count("}") as isize
}

/// Splits text into tokens with their byte ranges. It keeps comments and checks nothing.
pub(crate) fn raw_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, range)| (token.unwrap_or(Token::Invalid), range))
}

/// Returns the text between a string's quotes as it is written, since a path has no escapes.
pub(crate) fn path_in_quotes(quoted: &str) -> &str {
    quoted.trim_matches('"')
}

/// The tokens of a file, with its comments set apart.
pub(super) struct LexedFile<'s> {
    /// The last token is always a newline.
    pub(super) tokens: Vec<SpannedToken<'s>>,
    pub(super) comments: Vec<Span>,
}

/// Splits a file into tokens. Each malformed token is reported and replaced by [`Token::Invalid`].
pub(super) fn lex<'s>(
    text: &'s str,
    file: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> LexedFile<'s> {
    let mut tokens = Vec::new();
    let mut comments = Vec::new();
    for (token, range) in raw_tokens(text) {
        let span = Span::new(file, range);
        match token {
            Token::Comment => comments.push(span),
            Token::BlockComment => diagnostics.push(block_comment_error(span)),
            // Straight after a word, as in `count--`, the dashes are a decrement and not a comment.
            Token::DoubleDash if !ends_with_word(&text[..span.start]) => {
                diagnostics.push(lua_comment_error(span));
            }
            // A backslash in the path of an import is Windows' separator, and not an escape.
            Token::Str(quoted)
                if matches!(tokens.last(), Some((Token::Ident("import"), _)))
                    && quoted.len() > 1
                    && quoted.ends_with('"') =>
            {
                tokens.push((token, span));
            }
            _ => match check_token(token, span, text) {
                None => tokens.push((token, span)),
                Some(error) => {
                    diagnostics.push(error);
                    tokens.push((Token::Invalid, span));
                }
            },
        }
    }
    tokens.push((Token::Newline, Span::new(file, text.len()..text.len())));
    LexedFile { tokens, comments }
}

fn ends_with_word(text: &str) -> bool {
    text.ends_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// Returns the error in a token that is not a comment, if it has one.
fn check_token(token: Token, span: Span, text: &str) -> Option<Diagnostic> {
    match token {
        Token::Ident(name) => check_length(name, span),
        Token::Number(number) => check_number(number, span),
        Token::Str(quoted) => check_string(quoted, span),
        Token::DoubleDash => Some(decrement_error(span)),
        Token::Invalid => Some(unknown_character_error(text, span)),
        _ => None,
    }
}

fn block_comment_error(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Unexpected, span.prefix("/*".len()), "`/* */` is not a comment")
        .hint("start each line of a comment with `//`")
}

fn lua_comment_error(span: Span) -> Diagnostic {
    let dashes = span.prefix("--".len());
    Diagnostic::new(Code::ForeignSyntax, dashes, "`--` is not a comment here")
        .hint("start a comment with `//`")
        .fix(dashes, "//")
}

fn decrement_error(span: Span) -> Diagnostic {
    let dashes = span.prefix("--".len());
    Diagnostic::new(Code::ForeignSyntax, dashes, "there is no `--` here")
        .hint("to take one off, write `-= 1`")
        .fix(dashes, " -= 1")
}

/// Warns of the first no-break space outside strings and comments. One warning is enough: pasted
/// code has hundreds, and the formatter replaces them all.
pub(super) fn check_no_break_spaces(text: &str, file: FileId) -> Option<Diagnostic> {
    let mut token_ranges = raw_tokens(text).map(|(_, range)| range).peekable();
    for (offset, space) in text.match_indices(['\u{a0}', '\u{202f}']) {
        while token_ranges.next_if(|range| range.end <= offset).is_some() {}
        let is_inside_token = token_ranges.peek().is_some_and(|range| range.start <= offset);
        if !is_inside_token {
            let span = Span::new(file, offset..offset + space.len());
            let message = "this is a no-break space, which is read as a plain one";
            let hint = "they come with pasted code; `passframe fmt` replaces them all";
            return Some(Diagnostic::new(Code::NoBreakSpace, span, message).hint(hint));
        }
    }
    None
}

fn unknown_character_error(text: &str, span: Span) -> Diagnostic {
    let character = text[span.start..].chars().next().unwrap_or_default();
    let hint = match character {
        '\'' | '`' | '‘' | '’' | '“' | '”' | '„' => {
            "write a string in plain double quotes: \"swing\""
        }
        '−' | '–' | '—' => "write a minus as a plain `-`",
        '#' => "a comment starts with `//`",
        '&' => "\"and\" is written `&&`",
        '|' => "\"or\" is written `||`",
        '~' => "\"not\" is written `!`, and \"is not\" is `!=`",
        '?' => "there is no `? :`; use `if … { … } else { … }`",
        '^' => "there is no power sign; multiply, as in `x * x`",
        '°' => "angles are degrees already, so write just the number",
        _ => "remove it, or type it again on a plain keyboard layout",
    };
    let description = match character {
        '‘' | '’' | '“' | '”' | '„' => "the curly quote ",
        '\u{ff01}'..='\u{ff5e}' => "the full-width ",
        _ => "",
    };
    // Escaping makes invisible characters visible, but an apostrophe reads better without it.
    let escaped = character.escape_debug().to_string().replace("\\'", "'");
    let message = format!("{description}`{escaped}` has no meaning in a moveset");
    Diagnostic::new(Code::UnknownCharacter, span.prefix(character.len_utf8()), message).hint(hint)
}

fn check_number(text: &str, span: Span) -> Option<Diagnostic> {
    let suffix_start = text.find(|c: char| !c.is_ascii_digit() && c != '.')?;
    let digits = &text[..suffix_start];
    let hint = format!("write just `{digits}`; a name cannot start with a digit");
    Some(Diagnostic::new(Code::BadNumber, span, format!("`{text}` is not a number")).hint(hint))
}

fn check_length(text: &str, span: Span) -> Option<Diagnostic> {
    let limit = limits::STRING_BYTES;
    (text.len() > limit).then(|| Diagnostic::too_many(span, limit, "bytes in a name or a string"))
}

fn check_string(quoted: &str, span: Span) -> Option<Diagnostic> {
    match unquote(quoted) {
        Ok(text) => check_length(&text, span),
        Err(StringError::Unclosed) => Some(
            Diagnostic::new(Code::BadString, span, "this string is never closed")
                .label("it runs to the end of the line")
                .hint("add a `\"` where it should end"),
        ),
        Err(StringError::UnknownEscape(escape)) => Some(
            Diagnostic::new(Code::BadString, span, format!("`\\{escape}` is not an escape"))
                .hint("a string can have `\\\"` for a quote, `\\\\` for a backslash, and `\\n`"),
        ),
    }
}

fn is_map(path: &str) -> bool {
    let path = path.to_lowercase();
    path.ends_with(".tmx") || path.ends_with(".tmj")
}

/// What is wrong with a string literal.
pub(super) enum StringError {
    Unclosed,
    /// A backslash is followed by this character.
    UnknownEscape(char),
}

/// Returns the value of a string literal, with its escapes resolved.
///
/// The value is normalised to NFC, as the names of a moveset's files are. In the path of an image
/// or a map, a lone backslash is not an escape, so that a path copied from Windows works.
pub(super) fn unquote(quoted: &str) -> Result<String, StringError> {
    let contents = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    if let Some(path) = contents
        && (is_image(path) || is_map(path))
        && !path.contains('"')
    {
        return Ok(path.replace("\\\\", "\\").nfc().collect());
    }

    let mut value = String::new();
    let mut characters = quoted.chars().skip(1);
    while let Some(character) = characters.next() {
        match character {
            '"' => return Ok(value.nfc().collect()),
            '\\' => match characters.next() {
                Some('n') => value.push('\n'),
                Some(escaped @ ('"' | '\\')) => value.push(escaped),
                Some(unknown) => return Err(StringError::UnknownEscape(unknown)),
                None => break,
            },
            _ => value.push(character),
        }
    }
    Err(StringError::Unclosed)
}

//! Tokens, and the mistakes that show in a single one.

use logos::Logos;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::{FileId, Span};

/// Words that cannot name anything but an argument. This list is closed: later keywords are
/// contextual, as `from`, `on`, `enum` and `rig` are.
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
// Code pasted from a web page or a chat brings the odd spaces.
#[logos(skip r"[ \t\x0c\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]+")]
pub(crate) enum Token<'s> {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Ident(&'s str),
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)[0-9A-Za-z_]*")]
    Number(&'s str),
    /// With its quotes and escapes.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*"?"#, allow_greedy = true)]
    Str(&'s str),
    #[regex(r"[-+*/=!<>]=?|[%(){}\[\],:;.]|~=|&&|\|\||\.\.|->")]
    Punct(&'s str),
    #[regex(r"\r\n|\r|\n")]
    Newline,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"/\*([^*]|\*+[^*/])*\*+/", allow_greedy = true)]
    BlockComment,
    /// A comment as Lua writes it, or the end of a `count--`.
    #[regex(r"--([ \t-][^\r\n{}]*)?", allow_greedy = true)]
    DoubleDash,
    /// Stands where a mistake has been reported. Nothing parses it.
    Invalid,
}

pub(super) type Spanned<'s> = (Token<'s>, Span);

/// Every token as it stands, comments included, for an editor.
pub(crate) fn raw_tokens(text: &str) -> impl Iterator<Item = (Token<'_>, std::ops::Range<usize>)> {
    Token::lexer(text).spanned().map(|(token, range)| (token.unwrap_or(Token::Invalid), range))
}

/// The tokens, which end with a line end, and the places of the comments.
pub(super) fn lex<'s>(
    text: &'s str,
    file: FileId,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<Spanned<'s>>, Vec<Span>) {
    let (mut tokens, mut comments) = (Vec::new(), Vec::new());
    for (token, range) in Token::lexer(text).spanned() {
        let span = Span::new(file, range);
        let mistake = match token {
            Ok(Token::Comment) => {
                comments.push(span);
                continue;
            }
            Ok(Token::BlockComment) => {
                let opening = Span { end: span.start + 2, ..span };
                let error = Diagnostic::new(Code::Unexpected, opening, "`/* */` is not a comment");
                diagnostics.push(error.hint("start each line of a comment with `//`"));
                continue;
            }
            Ok(Token::DoubleDash) => {
                let dashes = Span { end: span.start + 2, ..span };
                let error = |message| Diagnostic::new(Code::Habit, dashes, message);
                if !text[..span.start].ends_with(|c: char| c.is_alphanumeric() || c == '_') {
                    let error =
                        error("`--` is not a comment here").hint("start a comment with `//`");
                    diagnostics.push(error.fix(dashes, "//"));
                    continue;
                }
                Some(
                    error("there is no `--` here")
                        .hint("to take one off, write `-= 1`")
                        .fix(dashes, " -= 1"),
                )
            }
            Ok(Token::Number(digits)) => check_number(digits, span),
            Ok(Token::Str(quoted)) => check_string(quoted, span),
            Ok(Token::Ident(word)) => check_length(word, span),
            Ok(_) => None,
            Err(()) => Some(unknown_character(text, span)),
        };
        tokens.push((token.ok().filter(|_| mistake.is_none()).unwrap_or(Token::Invalid), span));
        diagnostics.extend(mistake);
    }
    tokens.push((Token::Newline, Span::new(file, text.len()..text.len())));
    (tokens, comments)
}

/// The first that is outside strings and comments. Pasted code has hundreds, and one command mends them all.
pub(super) fn no_break_space(text: &str, file: FileId) -> Option<Diagnostic> {
    let mut taken = raw_tokens(text).map(|(_, range)| range).peekable();
    let (start, space) = text.match_indices(['\u{a0}', '\u{202f}']).find(|&(place, _)| {
        while taken.next_if(|token| token.end <= place).is_some() {}
        taken.peek().is_none_or(|token| place < token.start)
    })?;
    let span = Span::new(file, start..start + space.len());
    let message = "this is a no-break space, which is read as a plain one";
    let hint = "they come with pasted code; `passframe fmt` replaces them all";
    Some(Diagnostic::new(Code::NoBreakSpace, span, message).hint(hint))
}

fn unknown_character(text: &str, span: Span) -> Diagnostic {
    let found = text[span.start..].chars().next().unwrap_or_default();
    let span = Span { end: span.start + found.len_utf8(), ..span };
    let hint = match found {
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
    let name = match found {
        '‘' | '’' | '“' | '”' | '„' => "the curly quote ",
        '\u{ff01}'..='\u{ff5e}' => "the full-width ",
        _ => "",
    };
    let message = format!("{name}`{}` has no meaning in a moveset", found.escape_debug());
    let message = message.replace("\\'", "'");
    Diagnostic::new(Code::UnknownCharacter, span, message).hint(hint)
}

fn check_number(text: &str, span: Span) -> Option<Diagnostic> {
    let letters = text.find(|c: char| !c.is_ascii_digit() && c != '.')?;
    let hint = format!("write just `{}`; a name cannot start with a digit", &text[..letters]);
    Some(Diagnostic::new(Code::BadNumber, span, format!("`{text}` is not a number")).hint(hint))
}

fn check_length(text: &str, span: Span) -> Option<Diagnostic> {
    let limit = limits::STRING_BYTES;
    (text.len() > limit).then(|| Diagnostic::too_many(span, limit, "bytes in a name or a string"))
}

fn check_string(quoted: &str, span: Span) -> Option<Diagnostic> {
    match unquote(quoted) {
        Ok(text) => check_length(&text, span),
        Err(None) => Some(
            Diagnostic::new(Code::BadString, span, "this string is never closed")
                .label("it runs to the end of the line")
                .hint("add a `\"` where it should end"),
        ),
        Err(Some(escape)) => Some(
            Diagnostic::new(Code::BadString, span, format!("`\\{escape}` is not an escape"))
                .hint("a string can have `\\\"` for a quote, `\\\\` for a backslash, and `\\n`"),
        ),
    }
}

/// The text of a string. An error has the character of a wrong escape, or none for a missing quote.
///
/// An image's path has no escapes, so that one copied from Windows works. Accents are composed, as they
/// are in the names of a moveset's files.
pub(super) fn unquote(quoted: &str) -> Result<String, Option<char>> {
    let inside = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    if let Some(path) = inside.filter(|it| crate::media::is_image(it) && !it.contains('"')) {
        return Ok(path.replace("\\\\", "\\").nfc().collect());
    }
    let (mut text, mut rest) = (String::new(), quoted.chars().skip(1));
    loop {
        text.push(match rest.next().ok_or(None)? {
            '"' => return Ok(text.nfc().collect()),
            '\\' => match rest.next() {
                Some('n') => '\n',
                Some(plain @ ('"' | '\\')) => plain,
                other => return Err(other),
            },
            plain => plain,
        });
    }
}

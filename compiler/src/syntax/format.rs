//! Laying a file out in the one style.
//!
//! It works on tokens, so it cannot change what a file means, and comments stay where they are. Where
//! lines end is mostly the author's choice: a block that is written on one line stays on one line.

use super::VALUED_NODES;
use super::lex::Token::{Comment, Ident, Newline, Number, Punct, Str};
use super::lex::{self, RESERVED_WORDS, Token};
use crate::source::FileId;

const INDENT: &str = "    ";

#[derive(Clone, Copy)]
struct Piece<'s> {
    token: Token<'s>,
    text: &'s str,
    /// Line ends before it. Two leave a blank line.
    breaks: usize,
}

/// `text` must have no syntax errors. Lines end with `\n`.
pub(crate) fn format(text: &str) -> String {
    let mut pieces = pieces(text);
    drop_separators(&mut pieces);
    place_braces(&mut pieces);
    print(&pieces)
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut tokens, comments) = lex::lex(text, FileId(0), &mut Vec::new());
    tokens.extend(comments.into_iter().map(|span| (Comment, span)));
    tokens.sort_by_key(|token| token.1);
    let (mut pieces, mut breaks) = (Vec::new(), 0);
    for (token, span) in tokens {
        match token {
            Newline => breaks = (breaks + 1).min(2),
            _ => pieces.push(Piece {
                token,
                text: text[span.range()].trim_end(),
                breaks: std::mem::take(&mut breaks),
            }),
        }
    }
    pieces
}

/// Takes out each `;` and `,` that separates nothing.
fn drop_separators(pieces: &mut Vec<Piece>) {
    let (mut kept, mut depth, mut breaks) = (Vec::<Piece>::new(), 0, 0);
    for (index, &piece) in pieces.iter().enumerate() {
        let next = pieces.get(index + 1).map(|next| (next.token, next.breaks > 0));
        let is_idle = match piece.token {
            Punct(";") if depth == 0 => {
                let starts = piece.breaks.max(breaks) > 0
                    || kept.last().is_none_or(|last| last.token == Punct("{"));
                starts || matches!(next, None | Some((_, true) | (Punct("}" | ";") | Comment, _)))
            }
            Punct(",") => matches!(next, Some((Punct(")" | "]"), false))),
            _ => false,
        };
        depth += i32::from(matches!(piece.token, Punct("(" | "[")))
            - i32::from(matches!(piece.token, Punct(")" | "]")));
        breaks = breaks.max(piece.breaks);
        if !is_idle {
            kept.push(Piece { breaks: std::mem::take(&mut breaks), ..piece });
        }
    }
    *pieces = kept;
}

/// A `{` ends its header's line, and `else` follows a `}` that starts one. A block is all on one line, or else its
/// contents have lines of their own.
fn place_braces(pieces: &mut [Piece]) {
    let mut open = Vec::new();
    for index in 0..pieces.len() {
        if let Some(&last) = pieces[..index].last().filter(|last| last.token != Comment) {
            let most = match (last.token, pieces[index].token) {
                (_, Punct("{")) => 0,
                (Punct("}"), Ident("else")) => usize::from(last.breaks == 0),
                _ => usize::MAX,
            };
            pieces[index].breaks = pieces[index].breaks.min(most);
        }
        match pieces[index].token {
            Punct("{") => open.push(index),
            Punct("}") => {
                let Some(start) = open.pop() else { continue };
                if start + 1 == index {
                    pieces[index].breaks = 0;
                } else if pieces[start + 1..=index].iter().any(|piece| piece.breaks > 0) {
                    let first = &mut pieces[start + 1];
                    first.breaks = usize::from(first.token != Comment || first.breaks > 0);
                    pieces[index].breaks = 1;
                    let after = pieces
                        .get_mut(index + 1)
                        .filter(|next| !matches!(next.token, Comment | Punct(";")));
                    after.into_iter().for_each(|next| next.breaks = next.breaks.max(1));
                }
            }
            _ => {}
        }
    }
}

/// What the printer knows of the code before a piece.
#[derive(Clone, Copy)]
struct Before<'s> {
    token: Token<'s>,
    /// It ends a value, so `(` calls it, `[` indexes it and `-` subtracts from it.
    ends_value: bool,
    /// It is a `-` or a `!` that goes with what follows.
    is_prefix: bool,
}

fn print(pieces: &[Piece]) -> String {
    let mut text = String::new();
    // For each open bracket, the indentation of the line that it is on.
    let mut open: Vec<usize> = Vec::new();
    let (mut indent, mut is_play) = (0, false);
    let mut before = Before { token: Newline, ends_value: false, is_prefix: false };
    for (index, &Piece { token, text: written, breaks }) in pieces.iter().enumerate() {
        let inside = open.last().map_or(0, |outer| outer + 1);
        let closed = if matches!(token, Punct(")" | "]" | "}")) { open.pop() } else { None };
        let goes_on = matches!(before.token, Punct(sign) if !"(){}[],;".contains(sign))
            || before.token == Ident("as");
        if breaks > 0 && index > 0 {
            indent = closed.unwrap_or(inside + usize::from(goes_on));
            text += &("\n".repeat(breaks) + &INDENT.repeat(indent));
            before.ends_value &=
                goes_on || matches!(token, Punct(_) | Comment) && token != Punct("(");
        } else if index > 0 && has_space(before, token) {
            text.push(' ');
        }
        text += written;
        match token {
            Comment => continue,
            Punct("(" | "[") => open.push(indent),
            // A header may run over several lines, and its block belongs to the first.
            Punct("{") => open.push(inside.min(indent)),
            _ => {}
        }
        is_play =
            token == Ident("play") || is_play && breaks == 0 && !matches!(token, Punct(";" | "}"));
        let ends_value = match token {
            Ident("from") if is_play && before.ends_value => false,
            Ident(word) if VALUED_NODES.contains(&word) => {
                let starts_statement = breaks > 0 || matches!(before.token, Punct("{" | ";"));
                !(starts_statement && heads_a_block(&pieces[index + 1..]))
            }
            Ident(word) => {
                !RESERVED_WORDS.contains(&word)
                    || ["super", "true", "false", "none"].contains(&word)
            }
            _ => matches!(token, Number(_) | Str(_) | Punct(")" | "]")),
        };
        before = Before {
            token,
            ends_value,
            is_prefix: token == Punct("!") || token == Punct("-") && !before.ends_value,
        };
    }
    if pieces.is_empty() { text } else { text + "\n" }
}

/// Whether a statement that goes on with these pieces has a block, as `when (a || b) { … }` has.
fn heads_a_block(rest: &[Piece]) -> bool {
    let (mut depth, mut goes_on) = (0, false);
    for piece in rest.iter().filter(|piece| piece.token != Comment) {
        match piece.token {
            Punct("{") => return true,
            Punct("}") => return false,
            _ if depth == 0 && (piece.token == Punct(";") || piece.breaks > 0 && !goes_on) => {
                return false;
            }
            Punct("(" | "[") => depth += 1,
            Punct(")" | "]") => depth -= 1,
            _ => {}
        }
        goes_on = matches!(piece.token, Punct(sign) if !")]".contains(sign));
    }
    false
}

fn has_space(before: Before, token: Token) -> bool {
    match (before.token, token) {
        (_, Comment) | (Punct("-"), Punct("-")) => true,
        (Punct("{"), Punct("}")) | (Punct("(" | "[" | "." | ".."), _) => false,
        (_, Punct(")" | "]" | "," | ";" | ":" | "." | "..")) => false,
        (_, Punct("(" | "[")) if before.ends_value => false,
        _ => !before.is_prefix,
    }
}

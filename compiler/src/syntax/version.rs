//! The `version 1` that may open a source file. With none, a file is of version 1.

use super::lex::{Spanned, Token};
use crate::diagnostic::{Code, Diagnostic};

const VERSION: u32 = 1;

/// Takes the line out. A file from a later Passframe is refused whole, since any of it may be new.
pub(super) fn take(tokens: &mut Vec<Spanned>) -> Result<(), Box<Diagnostic>> {
    let first = tokens.iter().take_while(|token| token.0 == Token::Newline).count();
    let [(Token::Ident("version"), _), (Token::Number(number), span), (Token::Newline, _), ..] =
        tokens[first..]
    else {
        return Ok(());
    };
    if number.parse() != Ok(VERSION) {
        let message =
            format!("this file has version {number}, and this Passframe reads version {VERSION}");
        return Err(Diagnostic::new(Code::Version, span, message).hint("update Passframe").into());
    }
    tokens.drain(first..first + 2);
    Ok(())
}

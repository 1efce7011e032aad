//! Reads the `version 1` line that may open a source file. A file without one is of version 1.

use super::lex::SpannedToken;
use super::lex::Token::{Ident, Newline, Number};
use crate::diagnostic::{Code, Diagnostic};

const LANGUAGE_VERSION: u32 = 1;

/// Removes the version line from the tokens, if there is one.
///
/// Fails on any other version. Such a file is refused whole, since any of its syntax may be new.
pub(super) fn strip_version_line(tokens: &mut Vec<SpannedToken>) -> Result<(), Box<Diagnostic>> {
    let start = tokens.iter().take_while(|(token, _)| *token == Newline).count();
    let [(Ident("version"), _), (Number(version), span), (Newline, _), ..] = tokens[start..] else {
        return Ok(());
    };
    if version.parse() != Ok(LANGUAGE_VERSION) {
        let message = format!(
            "this file has version {version}, and this Passframe reads version {LANGUAGE_VERSION}"
        );
        return Err(Diagnostic::new(Code::Version, span, message).hint("update Passframe").into());
    }
    // The word and the number go. The newline stays, since it may be the file's last token.
    tokens.drain(start..start + 2);
    Ok(())
}

//! Reading a TOML file that a player has written.

use std::ops::Range;

use passframe_stages::typos::typo_hint;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, TomlError};

/// The error is a clause that names the line. A `version` above `latest` is refused.
pub fn parse<T: DeserializeOwned>(text: &str, latest: i64) -> Result<(DocumentMut, T), String> {
    let at = |span: Option<Range<usize>>, message: &str| {
        let before = text.bytes().take(span.map_or(0, |span| span.start));
        let line = before.filter(|&byte| byte == b'\n').count() + 1;
        let message = text.lines().nth(line - 1).and_then(typo_hint).unwrap_or(message);
        format!("line {line}: {}", message.trim().replace('\n', "; "))
    };
    let document: DocumentMut =
        text.parse().map_err(|error: TomlError| at(error.span(), error.message()))?;
    match document.get("version").and_then(Item::as_integer) {
        Some(version) if version > latest => Err(format!(
            "it has version {version}, and this Passframe reads up to version {latest}"
        )),
        _ => toml_edit::de::from_str(text)
            .map(|read| (document, read))
            .map_err(|error| at(error.span(), error.message())),
    }
}

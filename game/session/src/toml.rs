//! Reading a TOML file that a player has written.

use std::ops::Range;

use passframe_stages::typos::typo_hint;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item};

/// Parses a file both as a document, which keeps its comments and layout, and as a `T`. A file whose
/// `version` is above `latest_version` is refused. The error is a clause to put after the file's name.
pub fn parse<T: DeserializeOwned>(
    text: &str,
    latest_version: i64,
) -> Result<(DocumentMut, T), String> {
    let document = text
        .parse::<DocumentMut>()
        .map_err(|error| describe_error(text, error.span(), error.message()))?;
    if let Some(version) = document.get("version").and_then(Item::as_integer)
        && version > latest_version
    {
        return Err(format!(
            "it has version {version}, and this Passframe reads up to version {latest_version}"
        ));
    }
    let value = toml_edit::de::from_str(text)
        .map_err(|error| describe_error(text, error.span(), error.message()))?;
    Ok((document, value))
}

/// Formats an error as one line, with its line number. If that line has a common typo in it, such as
/// a curly quote, a hint about the typo replaces the parser's message.
fn describe_error(text: &str, span: Option<Range<usize>>, message: &str) -> String {
    let offset = span.map_or(0, |span| span.start);
    let line_index = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let message = text.lines().nth(line_index).and_then(typo_hint).unwrap_or(message);
    format!("line {}: {}", line_index + 1, message.trim().replace('\n', "; "))
}

//! Slips that a word processor or another country's keyboard leaves in a file, and that are hard to see.
//! The game's other readers name them in the same words.

/// A clause about the first in a line that could not be read.
pub fn typo_hint(line: &str) -> Option<&'static str> {
    let is_decimal =
        |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    if line.contains(['‘', '’', '“', '”', '„']) {
        Some("it has a curly quote; write a plain \"")
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        Some("it has a no-break space; type a plain space in its place")
    } else {
        line.as_bytes()
            .windows(3)
            .any(is_decimal)
            .then_some("it has a decimal comma; write a point")
    }
}

/// What to add to a message about a text that could not be read.
pub(crate) fn cause(text: &str) -> String {
    typo_hint(text).map(|slip| format!(": {slip}")).unwrap_or_default()
}

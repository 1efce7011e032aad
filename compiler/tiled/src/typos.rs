//! Recognising typos: misspelt words, and the characters that a word processor or another country's
//! keyboard leaves in a file, which are hard to see.
//!
//! The game's other readers use [`typo_hint`] too, so that they name these mistakes in the same
//! words.

/// Looks for a curly quote, a no-break space or a decimal comma in a line that could not be read,
/// and returns a clause about it.
pub fn typo_hint(line: &str) -> Option<&'static str> {
    if line.contains(['‘', '’', '“', '”', '„']) {
        Some("it has a curly quote; write a plain \"")
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        Some("it has a no-break space; type a plain space in its place")
    } else if has_decimal_comma(line) {
        Some("it has a decimal comma; write a point")
    } else {
        None
    }
}

fn has_decimal_comma(line: &str) -> bool {
    line.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// Returns what to add to a message about a text that could not be read, which may be nothing.
pub(crate) fn typo_suffix(text: &str) -> String {
    typo_hint(text).map(|hint| format!(": {hint}")).unwrap_or_default()
}

/// Finds the known word that is closest to `written`, allowing one edit for every four of its
/// letters.
pub(crate) fn closest_word<'a>(
    written: &str,
    known_words: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let (_, closest) = known_words
        .into_iter()
        .map(|word| (strsim::osa_distance(written, word), word))
        .filter(|&(distance, word)| distance <= word.len() / 4)
        .min()?;
    Some(closest)
}

//! Small helpers for the text that players read.

/// Replaces control characters, so that text from a peer or a file cannot drive a terminal, and the
/// characters that reverse the direction of what follows them.
pub fn printable(text: &str) -> String {
    let is_direction_override =
        |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|character: char| character.is_control() || is_direction_override(character), "?")
}

/// Formats a count with its noun: "1 error", "2 errors".
pub fn pluralize(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{suffix}")
}

/// Turns a name into a title: `sea_green` gives "Sea green".
pub fn title_case(name: &str) -> String {
    let spaced = name.replace('_', " ");
    let mut letters = spaced.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// Lists names in backticks, with commas between them.
pub fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    quoted.join(", ")
}

//! Small helpers for the text that players read.

/// Replaces control characters, so that text from a peer or a file cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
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

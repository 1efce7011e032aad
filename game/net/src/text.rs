//! Sanitising the text that peers send. Such text is only ever shown: nothing reads markup in it, and
//! it never becomes a path or a command.

use passframe_session::text::printable;

/// The longest name of a member.
pub const MAX_NAME_CHARS: usize = 16;
/// The longest line of chat.
pub const MAX_CHAT_CHARS: usize = 120;
const MAX_TEXT_CHARS: usize = 300;

/// Makes a peer's text safe for a terminal and a screen, by replacing its control characters and
/// limiting its length.
pub(crate) fn sanitize(text: &str) -> String {
    printable(text).chars().take(MAX_TEXT_CHARS).collect()
}

/// Sanitises what a person has typed, and reduces each run of white space to one space.
pub(crate) fn sanitize_typed(text: &str, max_chars: usize) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let shortened: String = printable(&words.join(" ")).chars().take(max_chars).collect();
    shortened.trim_end().into()
}

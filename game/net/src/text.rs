//! Sanitising the text that peers send.

use passframe_session::text::printable;

const MAX_TEXT_CHARS: usize = 300;

/// Makes a peer's text safe for a terminal and a screen, by replacing its control characters and
/// limiting its length.
pub(crate) fn sanitize(text: &str) -> String {
    printable(text).chars().take(MAX_TEXT_CHARS).collect()
}

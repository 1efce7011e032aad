//! Copying and pasting text.

use miniquad::window;

/// The system's clipboard once there is a window, and a private one before that and in tests.
#[derive(Default)]
pub(crate) struct Clipboard {
    has_window: bool,
    /// The text that was copied while there was no window.
    buffered_text: Option<String>,
}

impl Clipboard {
    /// Switches to the system's clipboard, and moves there any text that has been copied already.
    pub(crate) fn attach_to_window(&mut self) {
        self.has_window = true;
        if let Some(text) = self.buffered_text.take() {
            self.copy(text);
        }
    }

    pub(crate) fn copy(&mut self, text: String) {
        if self.has_window {
            window::clipboard_set(&text);
        } else {
            self.buffered_text = Some(text);
        }
    }

    pub(crate) fn paste(&self) -> String {
        let text =
            if self.has_window { window::clipboard_get() } else { self.buffered_text.clone() };
        text.unwrap_or_default()
    }
}

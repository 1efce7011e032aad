//! Copying and pasting text.

use miniquad::window;

#[derive(Default)]
pub(super) struct Clipboard {
    has_window: bool,
    /// What has been copied while there is no window.
    kept: Option<String>,
}

impl Clipboard {
    /// From now on it is the system's.
    pub(super) fn attach(&mut self) {
        self.has_window = true;
        self.kept.take().into_iter().for_each(|text| self.copy(text));
    }

    pub(super) fn copy(&mut self, text: String) {
        if self.has_window { window::clipboard_set(&text) } else { self.kept = Some(text) }
    }

    pub(super) fn paste(&self) -> String {
        if self.has_window { window::clipboard_get() } else { self.kept.clone() }
            .unwrap_or_default()
    }
}

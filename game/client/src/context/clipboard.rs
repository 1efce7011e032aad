//! Copying and pasting text.

// Only the online screens use the clipboard, and a web page has none of those.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

/// The system's clipboard once there is a window, and a private one before that and in tests.
#[derive(Default)]
pub(crate) struct Clipboard {
    system: Option<passframe_window::Clipboard>,
    /// The text that was copied while there was no window.
    buffered_text: Option<String>,
}

impl Clipboard {
    /// Switches to the system's clipboard, and moves there any text that has been copied already.
    pub(crate) fn attach(&mut self, system: passframe_window::Clipboard) {
        self.system = Some(system);
        if let Some(text) = self.buffered_text.take() {
            self.copy(text);
        }
    }

    pub(crate) fn copy(&mut self, text: String) {
        match self.system {
            Some(system) => system.copy(&text),
            None => self.buffered_text = Some(text),
        }
    }

    pub(crate) fn paste(&self) -> String {
        let text = match self.system {
            Some(system) => system.paste(),
            None => self.buffered_text.clone(),
        };
        text.unwrap_or_default()
    }
}

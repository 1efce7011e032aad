//! Copying and pasting text.

/// The clipboard of a desktop or of a web page.
pub trait SystemClipboard {
    fn copy(&self, text: &str);

    /// Reads the clipboard. A page cannot, so it asks the player for the text that `expected` names.
    fn paste(&self, expected: &str) -> Option<String>;
}

impl SystemClipboard for passframe_window::Clipboard {
    fn copy(&self, text: &str) {
        passframe_window::Clipboard::copy(*self, text);
    }

    fn paste(&self, _expected: &str) -> Option<String> {
        passframe_window::Clipboard::paste(*self)
    }
}

/// The system's clipboard once there is a window, and a private one before that and in tests.
#[derive(Default)]
pub struct Clipboard {
    system: Option<Box<dyn SystemClipboard>>,
    /// The text that was copied while there was no system's clipboard.
    buffered_text: Option<String>,
}

impl Clipboard {
    /// Switches to the system's clipboard, and moves there any text that has been copied already.
    pub fn attach(&mut self, system: impl SystemClipboard + 'static) {
        self.system = Some(Box::new(system));
        if let Some(text) = self.buffered_text.take() {
            self.copy(text);
        }
    }

    pub(crate) fn copy(&mut self, text: String) {
        match &self.system {
            Some(system) => system.copy(&text),
            None => self.buffered_text = Some(text),
        }
    }

    /// `expected` names what the player should have copied.
    pub(crate) fn paste(&self, expected: &str) -> String {
        let text = match &self.system {
            Some(system) => system.paste(expected),
            None => self.buffered_text.clone(),
        };
        text.unwrap_or_default()
    }
}

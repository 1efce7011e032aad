//! What surrounds the game: a desktop, or a web page.

use std::io;
use std::path::PathBuf;

/// Something outside the game's window that a menu can open.
#[derive(Clone, Debug, PartialEq)]
pub enum External {
    /// The editor for a moveset. A page has no desktop programs, and opens its playground.
    Workshop(PathBuf),
    /// A folder in the file manager. A page opens its list of stored files.
    Folder(PathBuf),
    /// A source file in the player's text editor.
    TextEditor(PathBuf),
}

pub trait Host {
    /// Whether the game is in a web page, which cannot quit, and whose files are in no real folder.
    fn is_page(&self) -> bool;

    /// The address of the web page that the game is in.
    fn page_address(&self) -> Option<String> {
        None
    }

    fn open(&self, external: External) -> io::Result<()>;
}

/// A desktop that only records what it is asked to open. Its clones share one record.
#[cfg(test)]
#[derive(Clone, Default)]
pub(crate) struct RecordingHost {
    pub(crate) opened: std::rc::Rc<std::cell::RefCell<Vec<External>>>,
}

#[cfg(test)]
impl Host for RecordingHost {
    fn is_page(&self) -> bool {
        false
    }

    fn open(&self, external: External) -> io::Result<()> {
        self.opened.borrow_mut().push(external);
        Ok(())
    }
}

//! The desktop, as the game's menus see it.

use std::{io, path};

use passframe_client::{External, Host};
use passframe_platform::desktop;

pub(crate) struct Desktop;

impl Host for Desktop {
    fn is_page(&self) -> bool {
        false
    }

    fn open(&self, external: External) -> io::Result<()> {
        match external {
            // A process has one window, so the workshop is a second process. An absolute path cannot
            // be taken for a flag or for a bundled fighter's name.
            External::Workshop(moveset) => {
                desktop::start_self(&["workshop".as_ref(), path::absolute(moveset)?.as_os_str()])
            }
            External::Folder(folder) => desktop::show_folder(&folder),
            External::TextEditor(file) => desktop::edit_file(&file),
        }
    }
}

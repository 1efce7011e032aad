//! What the game asks of the page's script.

use std::io;

use passframe_client::{External, Host, SystemClipboard};
use wasm_bindgen::prelude::wasm_bindgen;

// The script's `hooks` implement these. They are called in the middle of a frame, so none may call back.
#[wasm_bindgen(raw_module = "../script/hooks.ts")]
extern "C" {
    #[wasm_bindgen(js_name = recordPanic)]
    pub(crate) fn record_panic(message: &str);

    /// The game has written a file, or removed it if there are no bytes.
    #[wasm_bindgen(js_name = fileChanged)]
    pub(crate) fn file_changed(path: &str, bytes: Option<Vec<u8>>);

    /// Has a worker run a job, and later calls `finishJob` or `failJob` with the same id.
    #[wasm_bindgen(js_name = startJob)]
    pub(crate) fn start_job(id: u32, name: &str, input: Vec<u8>);

    #[wasm_bindgen(js_name = showFiles)]
    fn show_files();

    #[wasm_bindgen(js_name = showPlayground)]
    fn show_playground();

    #[wasm_bindgen(js_name = pageAddress)]
    fn page_address() -> String;

    #[wasm_bindgen(js_name = copyText)]
    fn copy_text(text: &str);

    /// Asks the player to paste what `expected` names.
    #[wasm_bindgen(js_name = askForText)]
    fn ask_for_text(expected: &str) -> Option<String>;

    /// The playground's match has ended, and its preview is showing again.
    #[wasm_bindgen(js_name = fightEnded)]
    pub(crate) fn fight_ended();
}

pub(crate) struct PageHost;

impl Host for PageHost {
    fn is_page(&self) -> bool {
        true
    }

    fn page_address(&self) -> Option<String> {
        Some(page_address())
    }

    fn open(&self, external: External) -> io::Result<()> {
        match external {
            External::Workshop(_) | External::TextEditor(_) => show_playground(),
            External::Folder(_) => show_files(),
        }
        Ok(())
    }
}

impl SystemClipboard for PageHost {
    fn copy(&self, text: &str) {
        copy_text(text);
    }

    fn paste(&self, expected: &str) -> Option<String> {
        ask_for_text(expected)
    }
}

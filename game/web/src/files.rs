//! The game's copy of the player's files. The script keeps the real ones in the browser's database.

use std::cell::Cell;
use std::path::Path;
use std::sync::LazyLock;

use passframe_platform::{Depth, Folders, MemoryStorage, Storage};
use passframe_session::replay::Replay;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::page;

static FILES: LazyLock<MemoryStorage> = LazyLock::new(MemoryStorage::default);

thread_local! {
    /// Whether the script is making the change, and so needs no telling of it.
    static IS_SCRIPT_WRITING: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn storage() -> &'static dyn Storage {
    &*FILES
}

/// Paths are relative to the player's home folder, as in `replays/final.pfreplay`.
pub(crate) fn folders() -> Folders {
    Folders::within(Path::new(""))
}

/// Tells the script of each file that the game writes, for as long as the page is open.
pub(crate) fn report_changes() -> Result<(), JsError> {
    let on_change = |path: &Path| {
        if !IS_SCRIPT_WRITING.get() {
            page::file_changed(&path.to_string_lossy(), storage().read(path, usize::MAX).ok());
        }
    };
    let watch = storage().watch(&[(Path::new(""), Depth::Recursive)], Box::new(on_change))?;
    Box::leak(watch);
    Ok(())
}

/// Returns a stored replay with all its art and sound.
#[wasm_bindgen(js_name = exportReplay)]
pub fn export_replay(path: &str) -> Result<Vec<u8>, JsError> {
    Ok(Replay::export(storage(), Path::new(path), None)?)
}

/// Gives the game a file, or takes it away if there are no bytes.
#[wasm_bindgen(js_name = setFile)]
pub fn set_file(path: &str, bytes: Option<Vec<u8>>) {
    IS_SCRIPT_WRITING.set(true);
    // The script never stores a file where a folder is, and a file that is gone already is no error.
    _ = match bytes {
        Some(bytes) => storage().replace(Path::new(path), &bytes),
        None => storage().remove(Path::new(path)),
    };
    IS_SCRIPT_WRITING.set(false);
}

//! Passframe in a browser. The scripts in this crate's `script` folder call what it exports.
//!
//! One WebAssembly module runs in two places. In the page, `game` runs the game's window, `files` holds
//! its files, `preview` shows the playground's move, and `page` is what they ask of the script. In a
//! worker, `compiler` answers the playground's editor and `jobs` does other slow work. Both use `moves`
//! to list a fighter's moves.
//!
//! Structured values cross to the scripts as JSON, whose types are in `script/protocol.ts`.

#![cfg(target_family = "wasm")]
#![allow(unreachable_pub, reason = "the scripts reach what is marked `wasm_bindgen`")]

mod compiler;
mod files;
mod game;
mod jobs;
mod moves;
mod page;
mod preview;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn report_panics() {
    // The script sees only "unreachable" once a panic has stopped the module.
    std::panic::set_hook(Box::new(|panic| page::record_panic(&panic.to_string())));
}

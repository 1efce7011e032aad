//! Writes the JavaScript bindings of a WebAssembly file: `bindgen FILE FOLDER`.
//!
//! The bindings must come from the very version of wasm-bindgen that the file was built with. The lock
//! file sees to that here, and could not for an installed tool.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [file, folder] = arguments.as_slice() else {
        return Err("usage: bindgen FILE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(file).out_name("engine").typescript(true).bundler(true)?;
    // The functions' names are half a megabyte gzipped, and a panic's message has its file and line anyway.
    bindgen.remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}

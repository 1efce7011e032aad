//! Compiles the bundled movesets into packages, which `load/bundled.rs` embeds. So the game starts
//! without running the compiler, and an error in a bundled moveset stops the build.

// A build script runs on a desktop, and writes files.
#![allow(clippy::disallowed_methods)]

use std::path::PathBuf;
use std::{env, fs, process};

use passframe_compiler::{Compilation, Library, Moveset, compile};
use passframe_movesets::LIBRARY;

fn main() {
    // The movesets come from a dependency, and Cargo runs this again whenever that changes.
    println!("cargo::rerun-if-changed=build.rs");
    // `include_dir!` does not tell Cargo about a file that is added to the template.
    println!("cargo::rerun-if-changed=template");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));

    let library =
        Library::compile(&source(LIBRARY)).unwrap_or_else(|failed| fail(LIBRARY, &failed));
    let mut entries = String::new();
    for name in passframe_movesets::names() {
        let bytes =
            if name == LIBRARY { library.package().to_bytes() } else { build(name, &library) };
        fs::write(folder.join(name).with_extension("pfpack"), bytes).expect("OUT_DIR is writable");
        entries += &format!("({name:?}, include_bytes!(\"{name}.pfpack\")),");
    }
    fs::write(folder.join("packages.rs"), format!("&[{entries}]")).expect("OUT_DIR is writable");
}

fn source(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    for (file, bytes) in passframe_movesets::files(name) {
        moveset.add(file, bytes);
    }
    moveset
}

/// Returns the bytes of a moveset's package.
fn build(name: &str, library: &Library) -> Vec<u8> {
    let compilation = compile(&source(name), library);
    match compilation.package() {
        Some(package) => package.to_bytes(),
        None => fail(name, &compilation),
    }
}

fn fail(name: &str, compilation: &Compilation) -> ! {
    let has_color = false;
    eprintln!("{}", compilation.report(&format!("{name}/"), has_color));
    process::exit(1)
}

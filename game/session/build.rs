//! Compiles the bundled movesets into packages, which `load/bundled.rs` embeds. So the game starts
//! without running the compiler, and an error in a bundled moveset stops the build.
//!
//! It also sets `COMPILER_ID`, which tells this build's entries in a player's cache from any other's.

// A build script runs on a desktop, and writes files.
#![allow(clippy::disallowed_methods)]

use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::{env, fs, process};

use passframe_compiler::{Compilation, Library, Moveset, compile};
use passframe_movesets::LIBRARY;

fn main() {
    // The movesets come from a dependency, and Cargo runs this again whenever that changes.
    println!("cargo::rerun-if-changed=build.rs");
    // `include_dir!` does not tell Cargo about a file that is added to the template.
    println!("cargo::rerun-if-changed=template");
    println!("cargo::rustc-env=COMPILER_ID={:016x}", compiler_id());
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

/// Hashes all the code that decides what the cache holds for a moveset. This script's own executable has
/// the compiler, the runtime and the bundled movesets in it.
fn compiler_id() -> u64 {
    let mut paths = vec![env::current_exe().expect("the script has an executable")];
    for source in ["src/fighter.rs", "src/level_entities.rs", "src/content", "src/load"] {
        println!("cargo::rerun-if-changed={source}");
        match fs::read_dir(source) {
            Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
            Err(_) => paths.push(source.into()),
        }
    }
    paths.sort();
    let mut hasher = DefaultHasher::new();
    for path in paths {
        hasher.write(&fs::read(path).expect("the crate's own files can be read"));
    }
    hasher.finish()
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

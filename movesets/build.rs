//! Turns `game.toml` into constants, so that a mistake in it stops the build.

use std::path::Path;
use std::{env, fs};

use toml_edit::{DocumentMut, Item};

fn main() {
    // Cargo notices an edit to an embedded file by itself, but not a new file.
    println!("cargo::rerun-if-changed=.");

    let text = fs::read_to_string("game.toml").expect("game.toml should be readable");
    let game: DocumentMut = text.parse().unwrap_or_else(|error| panic!("game.toml: {error}"));
    let adventure = &game["adventure"];

    let fighters = strings(&game["fighters"]);
    let stages = strings(&game["stages"]);
    let levels = strings(&adventure["levels"]);
    let unlocked = adventure["unlocks"].as_str().expect("`unlocks` should be a string");
    assert!(fighters.contains(&unlocked), "game.toml: `unlocks` should name one of `fighters`");
    // A fighter is a folder, so its path has no extension.
    require_files(&fighters, "fighters", "");
    require_files(&stages, "stages", "tmx");
    require_files(&levels, "adventure/levels", "tmx");

    // Each file holds one Rust expression, which `lib.rs` includes.
    write("fighters", &format!("&{fighters:?}"));
    write("stages", &format!("&{stages:?}"));
    write("levels", &format!("&{levels:?}"));
    write("unlocks", &format!("{unlocked:?}"));
    write("grades", &format!("&{:?}", strings(&game["grades"])));
    write("tunes", &format!("&{:?}", strings(&game["tunes"])));
    write("backdrops", &format!("&[{}]", backdrops(&game["backdrops"]).join(", ")));
}

fn strings(list: &Item) -> Vec<&str> {
    let values = list.as_array().expect("game.toml should have a list here");
    values.iter().map(|value| value.as_str().expect("a name should be a string")).collect()
}

/// Returns a `Backdrop` expression for each table in the list.
fn backdrops(list: &Item) -> Vec<String> {
    let mut expressions = Vec::new();
    for value in list.as_array().expect("`backdrops` should be a list") {
        let table = value.as_inline_table().expect("a backdrop should be a table");
        let field = |key: &str| table[key].as_str().expect("a name should be a string");
        let name = field("name");
        let grade = field("grade");
        let music = field("music");
        expressions
            .push(format!("Backdrop {{ name: {name:?}, grade: {grade:?}, music: {music:?} }}"));
    }
    expressions
}

/// Stops the build unless each name, with the extension, exists in the folder.
fn require_files(names: &[&str], folder: &str, extension: &str) {
    for name in names {
        let path = Path::new(folder).join(name).with_extension(extension);
        assert!(path.exists(), "game.toml lists `{name}`, but {} is missing", path.display());
    }
}

fn write(name: &str, expression: &str) {
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    let path = Path::new(&folder).join(name).with_extension("rs");
    fs::write(path, expression).expect("OUT_DIR should be writable");
}

//! The game's crates keep their layers: no cycle among any crate's top-level modules, and a small binary.
//!
//! Cargo rules out cycles between crates, and `game/clippy.toml` keeps files and threads behind
//! `passframe-platform`. These tests read the source for what neither of those can see.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The most lines in the binary crate. Whatever more than one front end could use belongs below it.
const MAX_BINARY_LINES: usize = 6000;

/// Stands for the items that `lib.rs` or `main.rs` defines itself.
const ROOT: &str = "(root)";

/// Maps each top-level module to the other modules that it names.
type Dependencies = BTreeMap<String, BTreeSet<String>>;

fn game_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Lists the `src` folder of the binary, and of each crate under it.
fn source_folders() -> Vec<PathBuf> {
    let mut folders = vec![game_folder().join("src")];
    for entry in fs::read_dir(game_folder()).unwrap() {
        folders.push(entry.unwrap().path().join("src"));
    }
    folders.retain(|folder| folder.is_dir());
    folders
}

fn rust_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
}

/// Reads a file without its comments, and without the `super::` paths of a `mod tests` at its end.
fn read_code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    // In an inline module `super` is the file itself, which is no dependency.
    let (code, tests) = text.split_once("\nmod tests {").unwrap_or((&text, ""));
    let text = format!("{code}{}", tests.replace("super::", "self::"));
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '*'
}

fn first_word(text: &str) -> &str {
    text.trim_start().split(|c| !is_name_character(c)).next().unwrap()
}

/// Lists the first segment of each path after a prefix: `a` and `c` for `crate::{a::b, c}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        if let Some(group_onwards) = rest.strip_prefix('{') {
            let group = group_onwards.split(';').next().unwrap();
            names.extend(group.split(',').map(first_word));
        } else {
            names.push(first_word(rest));
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Maps each name that the root file imports to the module or the crate that it comes from.
fn root_imports(root_code: &str) -> BTreeMap<String, String> {
    let mut imports = BTreeMap::new();
    for statement in root_code.split(';') {
        let Some((_, path)) = statement.split_once("use ") else { continue };
        let mut words = path.split(|c| !is_name_character(c));
        let Some(origin) = words.find(|word| !["", "crate", "self"].contains(word)) else {
            continue;
        };
        imports.extend(words.map(|name| (name.to_owned(), origin.to_owned())));
    }
    imports
}

/// Reads the dependencies among the top-level modules of the crate in a `src` folder.
fn dependencies(source: &Path) -> Dependencies {
    let is_library = source.join("lib.rs").exists();
    let root_file = source.join(if is_library { "lib.rs" } else { "main.rs" });
    let imports = root_imports(&read_code(&root_file));
    let is_module =
        |name: &str| source.join(name).is_dir() || source.join(format!("{name}.rs")).exists();

    let mut dependencies = Dependencies::new();
    for file in rust_files(source).filter(|file| *file != root_file) {
        let relative = file.strip_prefix(source).unwrap().with_extension("");
        let mut module_path: Vec<_> = relative.iter().map(|part| part.to_str().unwrap()).collect();
        module_path.retain(|&part| part != "mod");
        let module = module_path[0];
        // The root owns every module, so a module that uses the root's own items makes a cycle.
        if module != "tests" {
            dependencies.entry(ROOT.into()).or_default().insert(module.into());
        }

        let code = read_code(&file);
        let up_to_root = "super::".repeat(module_path.len());
        for name in [names_after(&code, "crate::"), names_after(&code, &up_to_root)].concat() {
            let target = if is_module(name) {
                name
            } else if let Some(origin) = imports.get(name) {
                origin
            } else {
                ROOT
            };
            if target != module {
                dependencies.entry(module.into()).or_default().insert(target.into());
            }
        }
    }
    dependencies
}

/// Repeatedly removes each module that uses no other or that no other uses. Only cycles are left.
fn cyclic_part(mut dependencies: Dependencies) -> Dependencies {
    loop {
        let before = dependencies.clone();
        let used_modules: BTreeSet<_> = before.values().flatten().collect();
        for targets in dependencies.values_mut() {
            targets.retain(|target| before.contains_key(target));
        }
        dependencies.retain(|module, targets| !targets.is_empty() && used_modules.contains(module));
        if dependencies == before {
            return dependencies;
        }
    }
}

#[test]
fn no_crate_has_a_cycle_among_its_top_level_modules() {
    let mut cycles = BTreeMap::new();
    for source in source_folders() {
        let cycle = cyclic_part(dependencies(&source));
        if !cycle.is_empty() {
            cycles.insert(source, cycle);
        }
    }
    assert!(cycles.is_empty(), "these modules depend on each other: {cycles:#?}");
}

#[test]
fn a_cycle_is_found_through_a_group_a_re_export_and_super() {
    let source = tempfile::tempdir().unwrap();
    let write = |name: &str, code: &str| fs::write(source.path().join(name), code).unwrap();
    write("lib.rs", "mod a; mod b; mod c; mod d;\npub use c::Thing;");
    write("a.rs", "use crate::{d, b::Other};");
    write("b.rs", "fn f(_: crate::Thing) {}");
    write("c.rs", "// use super::a;");
    write("d.rs", "");
    assert_eq!(cyclic_part(dependencies(source.path())), Dependencies::new());

    write("c.rs", "use super::a;");
    let cycle = cyclic_part(dependencies(source.path()));
    assert_eq!(Vec::from_iter(cycle.keys()), ["a", "b", "c"]);
}

#[test]
fn the_binary_crate_stays_small() {
    let source = game_folder().join("src");
    let line_count: usize =
        rust_files(&source).map(|file| fs::read_to_string(file).unwrap().lines().count()).sum();
    assert!(line_count < MAX_BINARY_LINES, "the binary has {line_count} lines");
}

//! The manual: its examples compile, its links lead somewhere, and its reference is up to date.

mod reference;

use std::fs;
use std::path::{Path, PathBuf};

use passframe_tests::{compile, plain_report};

fn repository_root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Reads the path and the text of each Markdown file in `docs`, and of the README.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository_root().join("docs")).unwrap();
    let mut paths: Vec<_> = docs.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.push(repository_root().join("README.md"));
    paths.into_iter().map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Turns a fenced code block into a whole source file, if it is in the moveset language. A `moves`
/// block is one already, and a `moves list` block is the inside of a list.
fn example_source(block: &str) -> Option<String> {
    match block.split_once('\n')? {
        ("moves", source) => Some(source.to_owned()),
        ("moves list", list) => {
            Some(format!("entity A: Fighter {{ subaction S(frames: 99) {{ main {{\n{list}}} }} }}"))
        }
        _ => None,
    }
}

#[test]
fn every_example_compiles_without_a_warning_and_passes_its_tests() {
    let mut example_count = 0;
    for (path, text) in pages() {
        // Every other piece between fences is the inside of a block.
        let code_blocks = text.split("```").skip(1).step_by(2);
        for source in code_blocks.filter_map(example_source) {
            let mut compilation = compile(&source);
            assert_eq!(plain_report(compilation.allow("unused")), "", "{}", path.display());
            for test in compilation.tests() {
                if let Some(failure) = test.run("", false).failure {
                    panic!("{failure}");
                }
            }
            example_count += 1;
        }
    }
    assert!(example_count >= 10);
}

/// Lists the destination of each inline link in some Markdown.
fn link_destinations(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).filter_map(|rest| {
        let (destination, _) = rest.split_once(')')?;
        Some(destination)
    })
}

/// Tells whether a page has the heading that an anchor such as `skipped-frames` names.
fn has_heading(page: &Path, anchor: &str) -> bool {
    let heading = format!("# {}\n", anchor.replace('-', " "));
    fs::read_to_string(page).unwrap().to_lowercase().contains(&heading)
}

#[test]
fn every_link_leads_somewhere() {
    for (path, text) in pages() {
        for link in link_destinations(&text).filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", path.display());
            if !anchor.is_empty() {
                assert!(has_heading(&target, anchor), "{}: {link}", path.display());
            }
        }
    }
}

#[test]
fn the_reference_pages_say_what_the_builtins_and_the_library_do() {
    let should_update = std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always");
    for (name, page) in
        [("reference", reference::builtins_page()), ("library", reference::library_page())]
    {
        let path = repository_root().join(format!("docs/{name}.md"));
        if should_update {
            fs::write(&path, &page).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == page, "run `INSTA_UPDATE=always cargo test`");
    }
}

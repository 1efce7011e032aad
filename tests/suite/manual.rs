//! The manual: its examples compile, its links lead somewhere, and its reference is up to date.

mod reference;

use std::fs;
use std::path::{Path, PathBuf};

use passframe_tests::compile;

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([root().join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// A `moves` block is a whole moveset, and a `moves list` block is the inside of a list.
#[test]
fn every_example_compiles_without_a_warning_and_passes_its_tests() {
    let mut examples = 0;
    for (path, text) in pages() {
        for block in text.split("```").skip(1).step_by(2) {
            let source = match block.split_once('\n') {
                Some(("moves", source)) => source.to_owned(),
                Some(("moves list", list)) => format!(
                    "entity A: Fighter {{ subaction S(frames: 99) {{ main {{\n{list}}} }} }}"
                ),
                _ => continue,
            };
            let mut compilation = compile(&source);
            assert_eq!(compilation.allow("unused").report("", false), "", "{}", path.display());
            for test in compilation.tests() {
                test.run("", false).failure.inspect(|failure| panic!("{failure}"));
            }
            examples += 1;
        }
    }
    assert!(examples >= 10);
}

#[test]
fn every_link_leads_somewhere() {
    for (path, text) in pages() {
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .to_lowercase()
                    .contains(&format!("# {}\n", heading.replace('-', " ")))
            };
            assert!(
                target.exists() && (heading.is_empty() || has_heading()),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_reference_pages_say_what_the_builtins_and_the_library_do() {
    for (file, page) in [("reference", reference::page()), ("library", reference::library_page())] {
        let path = root().join(format!("docs/{file}.md"));
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            fs::write(&path, &page).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == page, "run `INSTA_UPDATE=always cargo test`");
    }
}

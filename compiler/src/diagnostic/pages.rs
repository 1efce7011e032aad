//! The page that explains each code.

use super::Code;

const PAGES: &str = include_str!("../../diagnostics.md");

/// The page for a code such as `E201`, or for a warning's name, as Markdown.
pub fn explain(code: &str) -> Option<&'static str> {
    let code = Code::from_warning_name(code)
        .map_or(code.to_uppercase(), |warning| warning.as_str().into());
    let mut pages = PAGES.split("\n## ").skip(1);
    pages.find(|page| page.split_once(':').is_some_and(|title| title.0 == code)).map(str::trim_end)
}

//! Looks up the section of `diagnostics.md` that explains a code.

use super::Code;

/// Each section starts with a heading of the form `## E201: …`.
const EXPLANATIONS: &str = include_str!("../../diagnostics.md");

/// Returns the Markdown that explains a code such as `E201`, or the warning with a given name.
pub fn explain(code: &str) -> Option<&'static str> {
    let code = match Code::from_warning_name(code) {
        Some(warning) => warning.as_str().to_owned(),
        None => code.to_uppercase(),
    };
    // The text before the first heading is not a section.
    let mut sections = EXPLANATIONS.split("\n## ").skip(1);
    let section = sections.find(|section| {
        section.split_once(':').is_some_and(|(section_code, _)| section_code == code)
    })?;
    Some(section.trim_end())
}

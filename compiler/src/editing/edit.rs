//! [`SourceEdit`], and the edits to a node's arguments and to its base, which is the name after its
//! `:`.

use std::ops::Range;
use std::sync::Arc;

use super::SourceNode;
use super::blocks::{SNIPPET_INDENT, indent_unit};

/// A byte range of a file, and the text to replace it with.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceEdit {
    pub file: Arc<str>,
    pub range: Range<usize>,
    pub new_text: String,
}

impl SourceEdit {
    /// Returns the edit that adds a snippet to the end of a file, after a blank line.
    pub fn append_declaration(file: &Arc<str>, source: &str, snippet: &str) -> SourceEdit {
        let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if source.is_empty() {
            ""
        } else if source.ends_with(['\n', '\r']) {
            "\n"
        } else {
            "\n\n"
        };
        let new_text = format!("{gap}{snippet}\n")
            .replace(SNIPPET_INDENT, indent_unit(source))
            .replace('\n', newline);
        SourceEdit { file: file.clone(), range: source.len()..source.len(), new_text }
    }

    /// Applies edits that were all worked out from `source`. Returns `None` if two overlap.
    pub fn apply<'c>(
        source: &str,
        edits: impl IntoIterator<Item = &'c SourceEdit>,
    ) -> Option<String> {
        let mut edits = Vec::from_iter(edits);
        // Sorting by the end too puts an insertion before a replacement that starts at its offset.
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let mut edited = String::new();
        let mut offset = 0;
        for edit in edits {
            // An edit that overlaps the previous one makes this range run backwards, which is
            // `None`.
            edited += source.get(offset..edit.range.start)?;
            edited += &edit.new_text;
            offset = edit.range.end;
        }
        edited += source.get(offset..)?;
        Some(edited)
    }
}

impl SourceNode {
    /// Returns the edit that replaces a range of this node's file.
    pub fn replace(&self, range: &Range<usize>, text: impl Into<String>) -> SourceEdit {
        SourceEdit { file: self.file.clone(), range: range.clone(), new_text: text.into() }
    }

    pub(super) fn insert(&self, offset: usize, text: impl Into<String>) -> SourceEdit {
        self.replace(&(offset..offset), text)
    }

    /// Returns the offset at which `first_word label` ends.
    fn label_end(&self) -> usize {
        self.label.as_ref().unwrap_or(&self.first_word).end
    }

    /// Returns the offset at which `first_word label: base` ends.
    fn base_end(&self) -> usize {
        self.base.as_ref().map_or(self.label_end(), |base| base.end)
    }

    /// Returns the edit that adds, replaces or removes the base.
    pub fn set_base(&self, base: Option<&str>) -> SourceEdit {
        let text = base.map_or(String::new(), |base| format!(": {base}"));
        self.replace(&(self.label_end()..self.base_end()), text)
    }

    /// Returns the edits that give arguments new values. Each of `values` is a name and the source
    /// of a value. An argument that is not written yet is added by name, after the others.
    pub fn set_arguments(&self, parameters: &[&str], values: &[(&str, String)]) -> Vec<SourceEdit> {
        let mut edits = Vec::new();
        let mut new_arguments = Vec::new();
        for (name, value) in values {
            match self.argument(parameters, name) {
                Some(argument) => edits.push(self.replace(&argument.value, value)),
                None => new_arguments.push(format!("{name}: {value}")),
            }
        }
        if !new_arguments.is_empty() {
            edits.push(self.append_arguments(&new_arguments.join(", ")));
        }
        edits
    }

    fn append_arguments(&self, text: &str) -> SourceEdit {
        match (self.arguments.last(), &self.parentheses) {
            (Some(last), _) => self.insert(last.value.end, format!(", {text}")),
            (None, Some(parentheses)) => self.insert(parentheses.start + 1, text),
            (None, None) => self.insert(self.base_end(), format!("({text})")),
        }
    }

    /// Returns the edits that remove an argument. Positional arguments after it are given their
    /// names, so that they keep their meaning.
    pub fn remove_argument(&self, parameters: &[&str], name: &str) -> Vec<SourceEdit> {
        let Some(index) = self.argument_index(parameters, name) else { return Vec::new() };
        let mut edits = vec![self.replace(&self.argument_removal_range(index), "")];
        for (later_name, later) in self.named_arguments(parameters).skip(index + 1) {
            if later.name.is_none() {
                edits.push(self.insert(later.start(), format!("{later_name}: ")));
            }
        }
        edits
    }

    /// Returns the range of an argument and one comma beside it, without any comment between it and
    /// its neighbours. The range of a sole argument includes the parentheses.
    fn argument_removal_range(&self, index: usize) -> Range<usize> {
        let start = self.arguments[index].start();
        let end = self.arguments[index].value.end;
        if let Some(next) = self.arguments.get(index + 1) {
            return match self.source[end..next.start()].find("//") {
                Some(comment_offset) => start..end + comment_offset,
                None => start..next.start(),
            };
        }
        let Some(previous) = self.arguments[..index].last() else {
            return self.parentheses.clone().unwrap_or_default();
        };
        if !self.source[previous.value.end..start].contains("//") {
            previous.value.end..end
        } else if self.source[end..].starts_with(',') {
            start..end + 1
        } else {
            start..end
        }
    }
}

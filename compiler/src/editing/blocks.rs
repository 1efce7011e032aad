//! Copies, inserts and removes whole nodes, following their file's indentation and line ends.
//!
//! Nodes are passed around as snippets. A snippet starts with no indentation, indents its inner
//! lines with [`SNIPPET_INDENT`], and has `\n` between lines, however its file was saved.

use std::ops::Range;

use super::{SourceEdit, SourceNode};
use crate::source::BYTE_ORDER_MARK;

pub(super) const SNIPPET_INDENT: &str = "    ";

const BLANKS: [char; 2] = [' ', '\t'];

/// Returns one level of a file's indentation.
pub(super) fn indent_unit(source: &str) -> &'static str {
    if source.contains("\n\t") { "\t" } else { SNIPPET_INDENT }
}

/// Returns the start of the line that contains `offset`, after any byte order mark.
fn line_start(source: &str, offset: usize) -> usize {
    match source[..offset].rfind(['\n', '\r', BYTE_ORDER_MARK]) {
        // The separator may be the byte order mark, which is longer than one byte.
        Some(separator) => source.ceil_char_boundary(separator + 1),
        None => 0,
    }
}

/// Returns the end of the line that contains `offset`: after any comment, and before the newline.
fn line_end(source: &str, offset: usize) -> usize {
    source[offset..].find(['\n', '\r']).map_or(source.len(), |length| offset + length)
}

impl SourceNode {
    /// Returns the node's source as a snippet. If the node has its lines to itself, the snippet
    /// includes the comments just above it and beside it.
    pub fn to_snippet(&self) -> String {
        let range =
            if self.has_own_lines() { self.range_with_comments() } else { self.range.clone() };
        let lines = self.text(&range).split(self.newline());
        let unindented = lines.map(|line| line.strip_prefix(self.indent()).unwrap_or(line));
        unindented.collect::<Vec<_>>().join("\n")
    }

    /// Returns the edit that removes the node, with its comments if it has its lines to itself.
    pub fn remove(&self) -> SourceEdit {
        let range = if self.has_own_lines() {
            self.own_lines_removal_range()
        } else {
            self.shared_line_removal_range()
        };
        self.replace(&range, "")
    }

    /// Returns the edit that removes a child. A `key` (an animation's keyframe) that is left empty
    /// also loses its braces, unless there is a comment between them.
    pub fn remove_child(&self, child: &SourceNode) -> SourceEdit {
        if let Some(braces) = &self.braces
            && self.is_key()
            && self.children.len() == 1
            && !self.text(braces).contains("//")
        {
            let header_end = self.source[..braces.start].trim_end().len();
            return self.replace(&(header_end..braces.end), "");
        }
        child.remove()
    }

    /// Returns the edit that inserts a snippet as a child: after the child `after`, or else first.
    pub fn insert_child(&self, after: Option<&SourceNode>, snippet: &str) -> SourceEdit {
        let Some(braces) = &self.braces else {
            return self.insert(self.range.end, format!(" {}", self.format_block(snippet)));
        };
        // An empty block is rewritten whole, unless that would lose a comment in it.
        if self.children.is_empty() && !self.text(braces).contains("//") {
            return self.replace(braces, self.format_block(snippet));
        }

        let neighbor = after.or(self.children.first());
        if neighbor.is_none_or(SourceNode::has_own_lines) {
            let offset = after.map_or(braces.start, |after| after.range.end);
            return self.insert(line_end(&self.source, offset), self.format_children(snippet));
        }

        // The neighbour shares its line with a brace or with another child.
        if self.can_inline(snippet) {
            return match after {
                Some(after) => self.insert(after.range.end, format!("; {snippet}")),
                None => self.insert(braces.start + 1, format!(" {snippet};")),
            };
        }
        let is_one_line_block = line_end(&self.source, braces.start) >= braces.end;
        if is_one_line_block {
            return self.replace(braces, self.expand_block(after, snippet));
        }
        let offset = after.map_or(braces.start + 1, |after| after.range.end);
        self.insert(offset, self.format_children(&format!("{snippet}\n")))
    }

    /// Returns the edit that inserts a snippet after the last child with the same first word, or
    /// else after all of the children.
    pub fn append_child(&self, snippet: &str) -> SourceEdit {
        let first_line = snippet.lines().find(|line| !line.is_empty() && !line.starts_with("//"));
        let first_word = first_line.and_then(|line| line.split([' ', '(']).next());
        let last_alike = self.children.iter().rfind(|child| Some(child.first_word()) == first_word);
        self.insert_child(last_alike.or(self.children.last()), snippet)
    }

    fn is_key(&self) -> bool {
        self.first_word() == "key"
    }

    /// Whether a new child may share a line. Only the children of a `key` are short enough.
    fn can_inline(&self, snippet: &str) -> bool {
        self.is_key() && !snippet.contains('\n')
    }

    /// Returns the file's line end, which is taken from its first line.
    fn newline(&self) -> &'static str {
        let rest = &self.source[line_end(&self.source, 0)..];
        ["\r\n", "\r"].into_iter().find(|newline| rest.starts_with(newline)).unwrap_or("\n")
    }

    /// Returns the text between the start of the node's first line and the node.
    fn line_prefix(&self) -> &str {
        &self.source[line_start(&self.source, self.range.start)..self.range.start]
    }

    /// Returns the indentation of the node's first line.
    fn indent(&self) -> &str {
        let prefix = self.line_prefix();
        &prefix[..prefix.len() - prefix.trim_start().len()]
    }

    /// Returns the indentation for a new child.
    fn child_indent(&self) -> String {
        match self.children.first() {
            Some(child) if child.has_own_lines() => child.indent().to_owned(),
            _ => format!("{}{}", self.indent(), indent_unit(&self.source)),
        }
    }

    /// Whether nothing but a comment shares the node's lines.
    fn has_own_lines(&self) -> bool {
        let suffix = &self.source[self.range.end..line_end(&self.source, self.range.end)];
        let suffix = suffix.trim_start_matches([' ', '\t', ';']);
        self.line_prefix().trim().is_empty() && (suffix.is_empty() || suffix.starts_with("//"))
    }

    /// Returns the range of the node's lines and of the comment lines just above, up to the last
    /// line's newline.
    fn range_with_comments(&self) -> Range<usize> {
        let mut start = line_start(&self.source, self.range.start);
        while let Some(above) = self.source[..start].strip_suffix(self.newline()) {
            let previous_start = line_start(above, above.len());
            if !above[previous_start..].trim_start().starts_with("//") {
                break;
            }
            start = previous_start;
        }
        start..line_end(&self.source, self.range.end)
    }

    /// Returns the range of the node's lines and comments, with the last newline. It includes a blank
    /// line above, if that would be left against another one or at the end of a block or the file.
    fn own_lines_removal_range(&self) -> Range<usize> {
        let newline = self.newline();
        let mut range = self.range_with_comments();
        if self.source[range.end..].starts_with(newline) {
            range.end += newline.len();
        }
        let above = &self.source[..range.start];
        let below = &self.source[range.end..];
        let ends_paragraph =
            below.is_empty() || below.starts_with(newline) || below.trim_start().starts_with('}');
        if ends_paragraph && above.ends_with(&newline.repeat(2)) {
            range.start -= newline.len();
        }
        range
    }

    /// Returns the range of the node and the `;` after it, or else the `;` before it.
    fn shared_line_removal_range(&self) -> Range<usize> {
        let before = &self.source[..self.range.start];
        let after = &self.source[self.range.end..];
        if let Some(rest) = after.trim_start_matches(BLANKS).strip_prefix(';') {
            let next_start = self.source.len() - rest.trim_start_matches(BLANKS).len();
            return self.range.start..next_start;
        }
        let previous_end = before.trim_end_matches(BLANKS).trim_end_matches(';').len();
        previous_end..self.range.end
    }

    /// Formats a snippet as children of this node, with a newline and indentation before each line.
    fn format_children(&self, snippet: &str) -> String {
        let child_indent = self.child_indent();
        let mut text = String::new();
        for line in snippet.split('\n') {
            text += self.newline();
            if !line.is_empty() {
                let content = line.trim_start_matches(SNIPPET_INDENT);
                let depth = (line.len() - content.len()) / SNIPPET_INDENT.len();
                text += &child_indent;
                text += &indent_unit(&self.source).repeat(depth);
                text += content;
            }
        }
        text
    }

    /// Formats a snippet as this node's whole block, on one line if that is allowed.
    fn format_block(&self, snippet: &str) -> String {
        if self.can_inline(snippet) {
            format!("{{ {snippet} }}")
        } else {
            self.format_multiline_block(snippet)
        }
    }

    fn format_multiline_block(&self, snippet: &str) -> String {
        format!("{{{}{}{}}}", self.format_children(snippet), self.newline(), self.indent())
    }

    /// Rewrites a one-line block with a line for each child, and a snippet inserted among them.
    fn expand_block(&self, after: Option<&SourceNode>, snippet: &str) -> String {
        let index = match after {
            Some(after) => {
                self.children.iter().filter(|child| child.range.end <= after.range.end).count()
            }
            None => 0,
        };
        let mut snippets: Vec<_> = self.children.iter().map(SourceNode::to_snippet).collect();
        snippets.insert(index, snippet.into());
        self.format_multiline_block(&snippets.join("\n"))
    }
}

//! Changes to a line that touch nothing else, and follow its file's indentation and line ends.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use super::{Argument, SourceNode};

/// Bytes of a file, and what to put in their place.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceEdit {
    pub file: Arc<str>,
    pub range: Range<usize>,
    pub new_text: String,
}

/// To three decimals at most, and never `-0`.
pub fn format_number(value: f32) -> String {
    ((f64::from(value) * 1000.0).round() / 1000.0 + 0.0).to_string()
}

pub fn format_point(value: Vec2) -> String {
    format!("({}, {})", format_number(value.x), format_number(value.y))
}

/// What each block of a file adds to the indentation.
fn step(source: &str) -> &'static str {
    if source.contains("\n\t") { "\t" } else { "    " }
}

impl Argument {
    fn start(&self) -> usize {
        self.name.as_ref().unwrap_or(&self.value).start
    }
}

impl SourceNode {
    pub fn replace(&self, range: &Range<usize>, text: impl Into<String>) -> SourceEdit {
        SourceEdit { file: self.file.clone(), range: range.clone(), new_text: text.into() }
    }

    fn insert(&self, at: usize, text: impl Into<String>) -> SourceEdit {
        self.replace(&(at..at), text)
    }

    /// The end of `word label: base`.
    fn title_end(&self) -> usize {
        self.base.as_ref().or(self.label.as_ref()).unwrap_or(&self.first_word).end
    }

    pub fn set_base(&self, base: Option<&str>) -> SourceEdit {
        let start = self.label.as_ref().unwrap_or(&self.first_word).end;
        self.replace(
            &(start..self.title_end()),
            base.map_or(String::new(), |base| format!(": {base}")),
        )
    }

    /// Gives arguments new values, and adds those that it lacks.
    pub fn set_arguments(&self, parameters: &[&str], values: &[(&str, String)]) -> Vec<SourceEdit> {
        let (mut changes, mut added) = (Vec::new(), Vec::new());
        for (name, value) in values {
            match self.argument(parameters, name) {
                Some(argument) => changes.push(self.replace(&argument.value, value)),
                None => added.push(format!("{name}: {value}")),
            }
        }
        let added = added.join(", ");
        changes.extend((!added.is_empty()).then(|| {
            match (self.arguments.last(), &self.brackets) {
                (Some(last), _) => self.insert(last.value.end, format!(", {added}")),
                (None, Some(brackets)) => self.insert(brackets.start + 1, added),
                (None, None) => self.insert(self.title_end(), format!("({added})")),
            }
        }));
        changes
    }

    /// Takes out an argument. Those after it that went by their place get their names.
    pub fn remove_argument(&self, parameters: &[&str], name: &str) -> Vec<SourceEdit> {
        let all: Vec<_> = self.named_arguments(parameters).collect();
        let Some(place) = all.iter().position(|found| found.0 == name) else { return Vec::new() };
        let gone = all[place].1;
        let range = match (place.checked_sub(1), all.get(place + 1)) {
            (_, Some(next)) => {
                let between = &self.source[gone.value.end..next.1.start()];
                gone.start()..between.find("//").map_or(next.1.start(), |at| gone.value.end + at)
            }
            (Some(last), None)
                if !self.source[all[last].1.value.end..gone.start()].contains("//") =>
            {
                all[last].1.value.end..gone.value.end
            }
            (Some(_), None) => {
                let comma = self.source[gone.value.end..].starts_with(',');
                gone.start()..gone.value.end + usize::from(comma)
            }
            (None, None) => self.brackets.clone().unwrap_or_default(),
        };
        let nameless = all[place + 1..].iter().filter(|later| later.1.name.is_none());
        let named = nameless.map(|(name, later)| self.insert(later.start(), format!("{name}: ")));
        [self.replace(&range, "")].into_iter().chain(named).collect()
    }

    fn line_start(&self, at: usize) -> usize {
        self.source[..at]
            .rfind(['\n', '\r', '\u{feff}'])
            .map_or(0, |end| self.source.ceil_char_boundary(end + 1))
    }

    /// Before the line end, and after any comment.
    fn line_end(&self, at: usize) -> usize {
        self.source[at..].find(['\n', '\r']).map_or(self.source.len(), |length| at + length)
    }

    fn newline(&self) -> &'static str {
        let rest = &self.source[self.line_end(0)..];
        ["\r\n", "\r"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("\n")
    }

    fn indent(&self) -> &str {
        let before = &self.source[self.line_start(self.range.start)..self.range.start];
        &before[..before.len() - before.trim_start().len()]
    }

    /// Whether nothing but a comment shares its lines.
    fn stands_alone(&self) -> bool {
        let before = &self.source[self.line_start(self.range.start)..self.range.start];
        let after = self.source[self.range.end..self.line_end(self.range.end)]
            .trim_start_matches([' ', '\t', ';']);
        before.trim().is_empty() && (after.is_empty() || after.starts_with("//"))
    }

    /// Its whole lines, and those of the comments just above it, without the last line end.
    fn extent(&self) -> Range<usize> {
        let mut start = self.line_start(self.range.start);
        while let Some(end) = self.source[..start].strip_suffix(self.newline()).map(str::len)
            && self.source[self.line_start(end)..end].trim_start().starts_with("//")
        {
            start = self.line_start(end);
        }
        start..self.line_end(self.range.end)
    }

    /// Its text with its comments, with `\n` for line ends and without its own indentation.
    pub fn to_snippet(&self) -> String {
        let range = if self.stands_alone() { self.extent() } else { self.range.clone() };
        let lines = self.text(&range).split(self.newline());
        let lines = lines.map(|line| line.strip_prefix(self.indent()).unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Text as [`Line::copy`] gives it, with each line after a line end and an indentation.
    fn laid_out(&self, text: &str, indent: &str) -> String {
        let lines = text.split('\n').map(|line| {
            let content = line.trim_start_matches("    ");
            let inner = step(&self.source).repeat((line.len() - content.len()) / 4);
            let indent = if line.is_empty() { "" } else { indent };
            format!("{}{indent}{inner}{content}", self.newline())
        });
        lines.collect()
    }

    pub fn remove(&self) -> SourceEdit {
        if self.stands_alone() {
            let Range { mut start, end } = self.extent();
            let (newline, rest) = (self.newline(), &self.source[end..]);
            let (above, below) =
                (&self.source[..start], rest.strip_prefix(newline).unwrap_or(rest));
            // It leaves no blank line against another, or at the end of a block.
            let closes = below.starts_with(newline)
                || below.is_empty()
                || below.trim_start().starts_with('}');
            if closes && above.ends_with(&newline.repeat(2)) {
                start -= newline.len();
            }
            return self.replace(&(start..self.source.len() - below.len()), "");
        }
        let (before, after) = (&self.source[..self.range.start], &self.source[self.range.end..]);
        let blank = [' ', '\t'];
        let range = match after.trim_start_matches(blank).strip_prefix(';') {
            Some(rest) => {
                self.range.start..self.source.len() - rest.trim_start_matches(blank).len()
            }
            None => before.trim_end_matches(blank).trim_end_matches(';').len()..self.range.end,
        };
        self.replace(&range, "")
    }

    /// Takes out a child, and the braces too if nothing else is in them.
    pub fn remove_child(&self, child: &SourceNode) -> SourceEdit {
        let is_alone = |braces: &&Range<usize>| {
            self.children.len() == 1
                && !self.text(braces).contains("//")
                && self.first_word() == "key"
        };
        match self.braces.as_ref().filter(is_alone) {
            Some(braces) => {
                self.replace(&(self.source[..braces.start].trim_end().len()..braces.end), "")
            }
            None => child.remove(),
        }
    }

    /// Adds a line to its block, after one of its children or else first.
    pub fn insert_child(&self, after: Option<&SourceNode>, text: &str) -> SourceEdit {
        let indent = match self.children.first().filter(|child| child.stands_alone()) {
            Some(child) => child.indent().to_owned(),
            None => format!("{}{}", self.indent(), step(&self.source)),
        };
        let block = |lines: &str| {
            format!("{{{}{}{}}}", self.laid_out(lines, &indent), self.newline(), self.indent())
        };
        // A key is short enough for one line.
        let fits = self.first_word() == "key" && !text.contains('\n');
        let opened = if fits { format!("{{ {text} }}") } else { block(text) };
        let Some(braces) = &self.braces else {
            return self.insert(self.range.end, format!(" {opened}"));
        };
        let (inside, is_flat) = (self.text(braces), self.line_end(braces.start) >= braces.end);
        match (after, self.children.first()) {
            (_, None) if !inside.contains("//") => self.replace(braces, opened),
            (Some(after), _) if after.stands_alone() => {
                self.insert(self.line_end(after.range.end), self.laid_out(text, &indent))
            }
            (None, first) if first.is_none_or(SourceNode::stands_alone) => {
                self.insert(self.line_end(braces.start), self.laid_out(text, &indent))
            }
            _ if is_flat && !fits => {
                let mut lines: Vec<_> = self.children.iter().map(SourceNode::to_snippet).collect();
                let is_before = |child: &&SourceNode| {
                    after.is_some_and(|after| child.range.end <= after.range.end)
                };
                lines.insert(self.children.iter().filter(is_before).count(), text.into());
                self.replace(braces, block(&lines.join("\n")))
            }
            (Some(after), _) if fits => self.insert(after.range.end, format!("; {text}")),
            (Some(after), _) => {
                self.insert(after.range.end, self.laid_out(&format!("{text}\n"), &indent))
            }
            (None, _) if fits => self.insert(braces.start + 1, format!(" {text};")),
            (None, _) => {
                self.insert(braces.start + 1, self.laid_out(&format!("{text}\n"), &indent))
            }
        }
    }

    /// Adds a line after the last child with the same first word, or else after them all.
    pub fn append_child(&self, text: &str) -> SourceEdit {
        let first = text.lines().find(|line| !line.is_empty() && !line.starts_with("//"));
        let word = first.and_then(|line| line.split([' ', '(']).next());
        let alike = self.children.iter().rfind(|child| Some(child.first_word()) == word);
        self.insert_child(alike.or(self.children.last()), text)
    }
}

impl SourceEdit {
    /// Adds a declaration to the end of a file.
    pub fn append_declaration(file: &Arc<str>, source: &str, text: &str) -> SourceEdit {
        let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if source.is_empty() {
            ""
        } else if source.ends_with(['\n', '\r']) {
            "\n"
        } else {
            "\n\n"
        };
        let text = format!("{gap}{text}\n").replace("    ", step(source)).replace('\n', newline);
        SourceEdit { file: file.clone(), range: source.len()..source.len(), new_text: text }
    }

    /// Makes some changes that were all worked out from `source`. None if two overlap.
    pub fn apply<'c>(
        source: &str,
        changes: impl IntoIterator<Item = &'c SourceEdit>,
    ) -> Option<String> {
        let (mut changes, mut text, mut done) = (Vec::from_iter(changes), String::new(), 0);
        changes.sort_by_key(|change| (change.range.start, change.range.end));
        for change in changes {
            text += source.get(done..change.range.start)?;
            text += &change.new_text;
            done = change.range.end;
        }
        Some(text + source.get(done..)?)
    }
}

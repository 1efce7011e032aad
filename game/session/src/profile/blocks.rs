//! Reading and writing the profile's text format. A block is the lines between a `{` and a `}`, which
//! are `Key = Value` entries and further blocks.

use std::fmt;

/// The key that every block has, whose value says what kind of block it is.
pub(super) const TAG_KEY: &str = "BlockTag";
/// How deeply blocks may nest. The limit is there because writing and dropping a block recurse.
const MAX_DEPTH: usize = 32;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A mistake in a profile's text.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub(super) struct LineError {
    /// The line of the mistake, counted from 1.
    line: usize,
    message: String,
}

impl LineError {
    pub(super) fn new(line: usize, message: impl Into<String>) -> LineError {
        LineError { line, message: message.into() }
    }
}

/// One `Key = Value` line.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    key: String,
    pub(super) value: String,
    /// The entry's line, counted from 1, or 0 if it was not read from a file.
    pub(super) line: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    /// The line of the block's `{`, counted from 1, or 0 if it was not read from a file.
    line: usize,
    /// The entries in their order in the file. Keys that this release does not know are kept too.
    entries: Vec<Entry>,
    pub(super) children: Vec<Block>,
}

impl Block {
    /// Makes a block that has only a tag.
    pub(super) fn new(tag: &str) -> Block {
        let mut block = Block::default();
        block.set(TAG_KEY, tag);
        block
    }

    /// Parses a text that is one block. Spacing, blank lines and the style of line ends do not matter.
    pub(super) fn parse(text: &str) -> Result<Block, LineError> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
        let mut parser = Parser::default();
        for (index, line_text) in text.split(['\n', '\r']).enumerate() {
            parser.parse_line(line_text.trim(), index + 1)?;
        }
        parser.finish()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// Returns an entry, or an error that says that the block lacks it.
    pub(super) fn require(&self, key: &str) -> Result<&Entry, LineError> {
        self.entry(key)
            .ok_or_else(|| LineError::new(self.line, format!("this block has no `{key}`")))
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.value.as_str())
    }

    pub(super) fn set(&mut self, key: &str, value: impl ToString) {
        let value = value.to_string();
        match self.entries.iter_mut().find(|entry| entry.key == key) {
            Some(entry) => entry.value = value,
            None => self.entries.push(Entry { key: key.into(), value, line: 0 }),
        }
    }

    /// Parses a `Key = Value` line, and adds it to the block.
    fn parse_entry(&mut self, text: &str, line: usize) -> Result<(), LineError> {
        let Some((key, value)) = split_entry(text) else {
            let message = "this should be `Key = Value`, or a `{` or a `}` on a line of its own";
            return Err(LineError::new(line, message));
        };
        if let Some(earlier) = self.entry(key) {
            let message = format!(
                "this block already has `{key}`, on line {}; is a brace missing?",
                earlier.line
            );
            return Err(LineError::new(line, message));
        }
        self.entries.push(Entry { key: key.into(), value: value.into(), line });
        Ok(())
    }

    fn write(&self, formatter: &mut fmt::Formatter, indent: &str) -> fmt::Result {
        let inner_indent = format!("{indent}    ");
        writeln!(formatter, "{indent}{{")?;
        for Entry { key, value, .. } in &self.entries {
            writeln!(formatter, "{inner_indent}{key} = {value}")?;
        }
        for child in &self.children {
            child.write(formatter, &inner_indent)?;
        }
        writeln!(formatter, "{indent}}}")
    }
}

impl fmt::Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.write(formatter, "")
    }
}

/// Splits a line at its first `=` into a key and a value, unless the key is empty or has a brace in it.
fn split_entry(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once('=')?;
    let key = key.trim();
    if key.is_empty() || key.contains(['{', '}']) {
        return None;
    }
    Some((key, value.trim()))
}

/// Builds a tree of blocks, one line at a time.
#[derive(Default)]
struct Parser {
    /// The blocks whose `}` has not come yet, with the outermost first.
    open_blocks: Vec<Block>,
    /// The outermost block, once it has been closed.
    root: Option<Block>,
}

impl Parser {
    fn parse_line(&mut self, text: &str, line: usize) -> Result<(), LineError> {
        match text {
            "" => Ok(()),
            "}" => self.close_block(line),
            _ if self.root.is_some() => {
                Err(LineError::new(line, "this comes after the last `}`; is a `{` missing?"))
            }
            "{" => self.open_block(line),
            _ => match self.open_blocks.last_mut() {
                Some(block) => block.parse_entry(text, line),
                None => Err(LineError::new(line, "this is outside any block; is a `{` missing?")),
            },
        }
    }

    fn open_block(&mut self, line: usize) -> Result<(), LineError> {
        if self.open_blocks.len() == MAX_DEPTH {
            return Err(LineError::new(line, "blocks are nested too deeply"));
        }
        self.open_blocks.push(Block { line, ..Block::default() });
        Ok(())
    }

    fn close_block(&mut self, line: usize) -> Result<(), LineError> {
        let Some(block) = self.open_blocks.pop() else {
            return Err(LineError::new(line, "this `}` closes nothing; is a `{` missing?"));
        };
        block.require(TAG_KEY)?;
        match self.open_blocks.last_mut() {
            Some(parent) => parent.children.push(block),
            None => self.root = Some(block),
        }
        Ok(())
    }

    fn finish(self) -> Result<Block, LineError> {
        if let Some(block) = self.open_blocks.last() {
            return Err(LineError::new(block.line, "this `{` is never closed; a `}` is missing"));
        }
        self.root.ok_or_else(|| LineError::new(1, "the file is empty"))
    }
}

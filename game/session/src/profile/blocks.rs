//! The profile's text: blocks between `{` and `}`, each of `Key = Value` lines and more blocks.

use std::fmt;

pub(super) const TAG: &str = "BlockTag";
/// Blocks inside one another. Writing and dropping them recurses this deep.
const DEPTH: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    /// That of its `{`, from 1.
    pub(super) line: usize,
    /// Each key, its value and its line. Those that this release does not know are kept too.
    pub(super) entries: Vec<(String, String, usize)>,
    pub(super) blocks: Vec<Block>,
}

/// A line, from 1, and what is wrong on it.
pub(super) type Flaw = (usize, String);

impl Block {
    pub(super) fn tagged(tag: &str) -> Block {
        Block { entries: vec![(TAG.into(), tag.into(), 0)], ..Block::default() }
    }

    /// The value of a key, and its line.
    pub(super) fn entry(&self, key: &str) -> Option<(&str, usize)> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| (&entry.1[..], entry.2))
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.0)
    }

    pub(super) fn set(&mut self, key: &str, value: impl ToString) {
        match self.entries.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => entry.1 = value.to_string(),
            None => self.entries.push((key.into(), value.to_string(), 0)),
        }
    }

    /// Reads a text that is one block.
    pub(super) fn read(text: &str) -> Result<Block, Flaw> {
        let (mut open, mut whole) = (Vec::<Block>::new(), None);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
        for (line, text) in lines.filter(|line| !line.1.is_empty()) {
            let flaw = |what: &str| Err((line, what.to_owned()));
            let depth = open.len();
            match (text, text.split_once('='), open.last_mut()) {
                ("}", _, None) => return flaw("this `}` closes nothing; is a `{` missing?"),
                (.., None) if whole.is_some() => {
                    return flaw("this comes after the last `}`; is a `{` missing?");
                }
                ("{", ..) if depth == DEPTH => return flaw("blocks are nested too deeply"),
                ("{", ..) => open.push(Block { line, ..Block::default() }),
                (.., None) => return flaw("this is outside any block; is a `{` missing?"),
                ("}", ..) => {
                    let block = open.pop().unwrap_or_default();
                    if block.get(TAG).is_none() {
                        return Err((block.line, format!("this block has no `{TAG}`")));
                    }
                    match open.last_mut() {
                        Some(outer) => outer.blocks.push(block),
                        None => whole = Some(block),
                    }
                }
                (_, Some((key, value)), Some(block))
                    if !key.trim().is_empty() && !key.contains(['{', '}']) =>
                {
                    if let Some((_, first)) = block.entry(key.trim()) {
                        return flaw(&format!(
                            "this block already has `{}`, on line {first}; is a brace missing?",
                            key.trim()
                        ));
                    }
                    block.entries.push((key.trim().into(), value.trim().into(), line));
                }
                _ => {
                    return flaw(
                        "this should be `Key = Value`, or a `{` or a `}` on a line of its own",
                    );
                }
            }
        }
        match open.last() {
            Some(block) => Err((block.line, "this `{` is never closed; a `}` is missing".into())),
            None => whole.ok_or((1, "the file is empty".into())),
        }
    }

    fn write(&self, f: &mut fmt::Formatter, indent: usize) -> fmt::Result {
        writeln!(f, "{:indent$}{{", "")?;
        self.entries
            .iter()
            .try_for_each(|(key, value, _)| writeln!(f, "{:indent$}    {key} = {value}", ""))?;
        self.blocks.iter().try_for_each(|block| block.write(f, indent + 4))?;
        writeln!(f, "{:indent$}}}", "")
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f, 0)
    }
}

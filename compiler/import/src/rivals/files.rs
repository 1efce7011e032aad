//! A character's files, and its `config.ini`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use encoding_rs::UTF_8;
use glam::{UVec2, uvec2};
use passframe_media::Format;

pub const CONFIG_FILE: &str = "config.ini";

/// The folders of a character that are read, after the character's own. Each is listed before any
/// that is inside it.
pub const FOLDERS: [&str; 4] = ["sprites", "sounds", "scripts", "scripts/attacks"];

/// The files of a character. Paths are relative to its folder, with `/` between their parts.
#[derive(Default)]
pub struct CharacterFiles {
    /// Each file by its path in lower case, since Rivals runs on Windows, which ignores case.
    files: BTreeMap<String, File>,
    /// The path of each file that could not be read, with a clause that says why.
    pub(crate) unreadable: Vec<(String, String)>,
}

pub(crate) type Strips<'a> = BTreeMap<String, (&'a File, u32)>;

pub(crate) struct File {
    pub(crate) path: String,
    pub(crate) bytes: Vec<u8>,
}

impl File {
    pub(crate) fn text(&self) -> Cow<'_, str> {
        UTF_8.decode(&self.bytes).0
    }

    /// Returns the file's name, without its folder or its extension.
    pub(crate) fn stem(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Splits the stem of a file such as `jab_strip4.png` into a sprite's name and its number of frames.
    fn name_and_count(&self) -> (String, u32) {
        let stem = self.stem().to_lowercase();
        let strip = stem.rsplit_once("_strip");
        match strip.and_then(|(name, digits)| Some((name, digits.parse().ok()?))) {
            Some((name, count)) if count > 0 => (name.into(), count),
            _ => (stem, 1),
        }
    }

    /// Reads the size in a PNG file's header.
    pub(crate) fn image_size(&self) -> Option<UVec2> {
        let read = |at: usize| Some(u32::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?));
        Some(uvec2(read(16)?, read(20)?))
    }

    pub(crate) fn extension(&self) -> String {
        self.path.rsplit('.').next().unwrap_or_default().to_lowercase()
    }
}

impl CharacterFiles {
    /// Whether a file is of a kind that is imported.
    pub fn uses(path: &str) -> bool {
        let path = path.to_lowercase();
        let format = Format::from_path(&path).map(|(format, _)| format);
        match path.rsplit_once('/').map_or("", |(folder, _)| folder) {
            "" => path == CONFIG_FILE || format == Some(Format::Png),
            "sprites" => format == Some(Format::Png),
            "sounds" => format == Some(Format::Sound),
            "scripts" | "scripts/attacks" => path.ends_with(".gml"),
            _ => false,
        }
    }

    /// Adds a file, unless it is of no use.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        if Self::uses(path) {
            self.files.insert(path.to_lowercase(), File { path: path.into(), bytes });
        }
    }

    /// Notes for the report that a file or a folder was left out. `reason` is a clause.
    pub fn add_unreadable(&mut self, path: &str, reason: &str) {
        self.unreadable.push((path.into(), reason.into()));
    }

    /// Finds a file by its path in lower case.
    pub(crate) fn get(&self, path: &str) -> Option<&File> {
        self.files.get(path)
    }

    /// Finds each sprite's file and its number of frames, by the sprite's name in lower case.
    pub(crate) fn strips(&self) -> Strips<'_> {
        let mut strips = Strips::new();
        for file in self.in_folder("sprites") {
            let (name, count) = file.name_and_count();
            // An old export with fewer frames is often left beside the present one.
            let chosen = strips.entry(name).or_insert((file, count));
            if count > chosen.1 {
                *chosen = (file, count);
            }
        }
        strips
    }

    /// Lists the files directly in a folder, in order of name.
    pub(crate) fn in_folder(&self, folder: &str) -> impl Iterator<Item = &File> {
        let is_in_folder =
            move |path: &str| path.rsplit_once('/').map_or("", |(parent, _)| parent) == folder;
        self.files.iter().filter(move |(path, _)| is_in_folder(path)).map(|(_, file)| file)
    }
}

/// The `key="value"` lines of `config.ini`, by their keys in lower case.
pub(crate) struct Config(BTreeMap<String, String>);

impl Config {
    pub(crate) fn parse(bytes: &[u8]) -> Config {
        let mut values = BTreeMap::new();
        let text = UTF_8.decode(bytes).0;
        for (key, value) in text.split(['\r', '\n']).filter_map(|line| line.split_once('=')) {
            // A comment may follow the closing quote.
            let value = match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.rsplit_once('"').map_or(quoted, |(inside, _)| inside),
                None => value.trim(),
            };
            values.entry(key.trim().to_lowercase()).or_insert_with(|| value.into());
        }
        Config(values)
    }

    /// Returns a value, or `""` if there is none.
    pub(crate) fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub(crate) fn number(&self, key: &str) -> f64 {
        self.text(key).parse().unwrap_or(0.0)
    }

    /// Says what the Workshop item is, unless it is a character.
    pub(crate) fn other_kind(&self) -> Option<&'static str> {
        match self.number("type") as u32 {
            1 => Some("buddy"),
            2 => Some("stage"),
            3 => Some("skin"),
            _ => None,
        }
    }
}

/// Returns the name in a `config.ini`, or `None` if that is not a character's.
pub fn character_name(config: &[u8]) -> Option<String> {
    let config = Config::parse(config);
    config.other_kind().is_none().then(|| crate::text::one_line(config.text("name")))
}

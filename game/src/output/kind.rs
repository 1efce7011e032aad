//! The kinds of file that commands write, and how to recognise each by its name and its contents.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use passframe_compiler::Moveset;
use passframe_media::Format;
use passframe_render::capture;

use crate::frame_data::PAGE_GENERATOR;

/// How many bytes at the start of a file are enough to recognise its kind.
const SAMPLE_BYTES: u64 = 64 << 10;

/// What an output file holds, which decides the names that it may have and the files that it may replace.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputKind {
    Package,
    Replay,
    Gif,
    /// A PNG at a path that the user chose.
    Png,
    /// A PNG whose name the command chose. It replaces only a PNG that Passframe drew.
    AutoNamedPng,
    /// A neutral colour table. It replaces nothing, since an author edits it in place into a colour
    /// grade.
    Lut,
    FrameDataPage,
    /// A `.moves` file with a test of one result of the combo search.
    SavedTest,
    ListingSnapshot,
    FrameDataSnapshot,
}

impl OutputKind {
    /// Returns what messages call a file of this kind.
    fn noun(self) -> &'static str {
        match self {
            OutputKind::Package => "a package",
            OutputKind::Replay => "a replay",
            OutputKind::Gif => "a GIF",
            OutputKind::Png => "a PNG",
            OutputKind::AutoNamedPng => "a picture that Passframe drew",
            OutputKind::Lut => "a colour table",
            OutputKind::FrameDataPage => "a page of frame data",
            OutputKind::SavedTest => "a test",
            OutputKind::ListingSnapshot | OutputKind::FrameDataSnapshot => "a snapshot",
        }
    }

    /// Returns the usual end of such a file's name, from its dot.
    fn suffix(self) -> &'static str {
        match self {
            OutputKind::Package => ".pfpack",
            OutputKind::Replay => ".pfreplay",
            OutputKind::Gif => ".gif",
            OutputKind::Png | OutputKind::AutoNamedPng => ".png",
            OutputKind::Lut => ".lut.png",
            OutputKind::FrameDataPage => ".html",
            OutputKind::SavedTest => ".moves",
            OutputKind::ListingSnapshot | OutputKind::FrameDataSnapshot => ".txt",
        }
    }

    /// Refuses a name that Passframe would later read as another kind of file, even if no file has
    /// that name yet. The error is the reason, to follow "cannot write".
    pub(super) fn check_name(self, path: &Path) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = Format::from_path(&name).map(|(format, _)| format);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        // A `.lut.png` is also a `.png`, so it has to be ruled out first.
        let mistaken_for = match (format, extension) {
            (Some(Format::Lut), _) if self != OutputKind::Lut => "a grade",
            (_, "png") if self.suffix().ends_with(".png") => return Ok(()),
            _ if name.ends_with(self.suffix()) => return Ok(()),
            _ if Moveset::uses(&name) => "a moveset's own file",
            (_, "tmx" | "tmj" | "tsx" | "tx") => "a stage's file",
            (_, "toml") => "a rules or settings file",
            (_, "pfpack") => "a package",
            (_, "pfreplay") => "a replay",
            _ => return Ok(()),
        };
        Err(format!("it has the name of {mistaken_for}; give one that ends in {}", self.suffix()))
    }

    /// Whether an existing file is of this kind, going by its contents.
    pub(super) fn may_replace(self, file: &Path) -> io::Result<bool> {
        let mut sample = Vec::new();
        File::open(file)?.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        Ok(match self {
            OutputKind::Package => sample.starts_with(b"PASSFRAME\0"),
            OutputKind::Replay => sample.starts_with(b"PFREPLAY\0"),
            OutputKind::Gif => sample.starts_with(b"GIF87a") || sample.starts_with(b"GIF89a"),
            OutputKind::Png => sample.starts_with(b"\x89PNG\r\n\x1a\n"),
            OutputKind::AutoNamedPng => is_passframe_png(file),
            // An author may have added to a saved test, so it is source like any other.
            OutputKind::Lut | OutputKind::SavedTest => false,
            OutputKind::FrameDataPage => {
                ascii_text(&sample).contains(&format!("content=\"{PAGE_GENERATOR}\""))
            }
            OutputKind::ListingSnapshot => is_snapshot(&sample, is_listing_heading),
            OutputKind::FrameDataSnapshot => is_snapshot(&sample, is_frame_table_heading),
        })
    }

    /// Returns the reason to give when [`OutputKind::may_replace`] refuses a file.
    pub(super) fn refusal_reason(self) -> String {
        match self {
            OutputKind::Lut | OutputKind::SavedTest => {
                "it is there already; give a new name".into()
            }
            _ => format!(
                "a file is there already, and it is not {}; move it away first",
                self.noun()
            ),
        }
    }
}

/// Keeps only the ASCII characters, so that text reads the same in UTF-8 and UTF-16, with or without a
/// byte-order mark.
fn ascii_text(bytes: &[u8]) -> String {
    let ascii = bytes.iter().filter(|byte| byte.is_ascii() && **byte != 0);
    ascii.map(|&byte| char::from(byte)).collect()
}

/// Whether a file is blank or has a snapshot's heading. One heading anywhere is enough, so that
/// `--update` can repair a snapshot with a merge conflict in it.
fn is_snapshot(bytes: &[u8], is_heading: fn(&str) -> bool) -> bool {
    let is_blank = bytes.trim_ascii().is_empty();
    is_blank || ascii_text(bytes).split(['\r', '\n']).any(is_heading)
}

fn is_listing_heading(line: &str) -> bool {
    let prefixes = ["entity ", "rig ", "fn ", "particle ", "file \""];
    prefixes.iter().any(|prefix| line.starts_with(prefix))
}

fn is_frame_table_heading(line: &str) -> bool {
    line.split_whitespace().take(2).eq(["Move", "Startup"])
}

/// Whether Passframe drew a PNG file.
pub(super) fn is_passframe_png(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| capture::is_passframe_png(BufReader::new(file)))
}

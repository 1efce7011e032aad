//! The kinds of file that commands write, and how to tell one by its name and its contents.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use passframe_compiler::Moveset;
use passframe_media::Format;
use passframe_render::capture;

use crate::frames;

/// Bytes at the start of a file that are enough to tell its kind.
const SAMPLE_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputKind {
    Package,
    Replay,
    Gif,
    /// A PNG at a path that the user chose.
    Picture,
    /// A PNG whose name the command chose. It replaces only one that Passframe drew.
    OwnPicture,
    /// A neutral colour table. It replaces nothing, since an author edits it into a grade in place.
    Lut,
    FrameDataPage,
    ListingSnapshot,
    FrameDataSnapshot,
}

impl OutputKind {
    fn noun(self) -> &'static str {
        match self {
            OutputKind::Package => "a package",
            OutputKind::Replay => "a replay",
            OutputKind::Gif => "a GIF",
            OutputKind::Picture => "a PNG",
            OutputKind::OwnPicture => "a picture that Passframe drew",
            OutputKind::Lut => "a colour table",
            OutputKind::FrameDataPage => "a page of frame data",
            OutputKind::ListingSnapshot | OutputKind::FrameDataSnapshot => "a snapshot",
        }
    }

    fn ending(self) -> &'static str {
        match self {
            OutputKind::Package => ".pfpack",
            OutputKind::Replay => ".pfreplay",
            OutputKind::Gif => ".gif",
            OutputKind::Picture | OutputKind::OwnPicture => ".png",
            OutputKind::Lut => ".lut.png",
            OutputKind::FrameDataPage => ".html",
            OutputKind::ListingSnapshot | OutputKind::FrameDataSnapshot => ".txt",
        }
    }

    /// Refuses a name that Passframe would later read as another kind of file, even if no file has
    /// it yet. The error is a clause.
    pub(super) fn check_name(self, path: &Path) -> Result<(), String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = Format::from_path(&name).map(|(format, _)| format);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let taken_for = match (format, extension) {
            (Some(Format::Lut), _) if self != OutputKind::Lut => "a grade",
            (_, "png") if self.ending().ends_with(".png") => return Ok(()),
            _ if name.ends_with(self.ending()) => return Ok(()),
            _ if Moveset::uses(&name) => "a moveset's own file",
            (_, "tmx" | "tmj" | "tsx" | "tx") => "a stage's file",
            (_, "toml") => "a rules or settings file",
            (_, "pfpack") => "a package",
            (_, "pfreplay") => "a replay",
            _ => return Ok(()),
        };
        Err(format!("it has the name of {taken_for}; give one that ends in {}", self.ending()))
    }

    /// Whether an existing file is of this kind, going by its contents.
    pub(super) fn may_replace(self, file: &Path) -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(file)?.take(SAMPLE_BYTES).read_to_end(&mut start)?;
        Ok(match self {
            OutputKind::Package => start.starts_with(b"PASSFRAME\0"),
            OutputKind::Replay => start.starts_with(b"PFREPLAY\0"),
            OutputKind::Gif => start.starts_with(b"GIF87a") || start.starts_with(b"GIF89a"),
            OutputKind::Picture => start.starts_with(b"\x89PNG\r\n\x1a\n"),
            OutputKind::OwnPicture => is_own_png(file),
            OutputKind::Lut => false,
            OutputKind::FrameDataPage => {
                let signature = format!("content=\"{}\"", frames::SIGNATURE);
                ascii_text(&start).contains(&signature)
            }
            OutputKind::ListingSnapshot => is_snapshot(&start, |line| {
                let headings = ["entity ", "rig ", "fn ", "particle ", "file \""];
                headings.iter().any(|heading| line.starts_with(heading))
            }),
            OutputKind::FrameDataSnapshot => {
                is_snapshot(&start, |line| line.split_whitespace().take(2).eq(["Move", "Startup"]))
            }
        })
    }

    /// A clause for a file that [`OutputKind::may_replace`] has turned down.
    pub(super) fn mismatch(self) -> String {
        match self {
            OutputKind::Lut => "it is there already; give a new name".into(),
            _ => format!(
                "a file is there already, and it is not {}; move it away first",
                self.noun()
            ),
        }
    }
}

/// Drops all other bytes, so that text reads the same in UTF-8 and UTF-16, with or without a mark.
fn ascii_text(bytes: &[u8]) -> String {
    let ascii = bytes.iter().filter(|byte| byte.is_ascii() && **byte != 0);
    ascii.map(|&byte| char::from(byte)).collect()
}

/// One heading anywhere is enough, so that `--update` can mend a snapshot with a merge conflict in it.
fn is_snapshot(bytes: &[u8], is_heading: impl Fn(&str) -> bool) -> bool {
    let is_blank = bytes.trim_ascii().is_empty();
    is_blank || ascii_text(bytes).split(['\r', '\n']).any(is_heading)
}

/// Whether Passframe drew a PNG file.
pub(super) fn is_own_png(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| capture::is_passframe_png(io::BufReader::new(file)))
}

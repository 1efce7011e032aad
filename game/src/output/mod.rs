//! The files that a command writes.
//!
//! A command claims each path before its long work, and can save only through that claim. A claim is
//! refused if saving would replace an input, another output of the run, or a file of another kind.

mod inputs;
mod kind;
mod pictures;

use std::path::{Path, PathBuf};
use std::{fs, io};

use inputs::input_files;
pub(crate) use kind::OutputKind;
use passframe_platform::{DISK, disk};

use crate::failure::{Failure, Result};

/// What one run of a command reads, and what it has claimed so far.
pub(crate) struct Outputs {
    inputs: Vec<Input>,
    /// Each has had its links followed.
    claimed: Vec<PathBuf>,
}

/// A file that the run reads.
struct Input {
    file: PathBuf,
    /// Whether it was found by listing a moveset's folder, so that nothing need use it.
    is_from_folder: bool,
}

/// A path that is safe to write.
pub(crate) struct Output {
    path: PathBuf,
}

impl Outputs {
    /// `read` has each moveset, package, map, tileset and rules file that the run has loaded. The
    /// files in a moveset's folder count as inputs too.
    pub(crate) fn new<'p>(read: impl IntoIterator<Item = &'p Path>) -> Outputs {
        let mut inputs = Vec::new();
        for path in read {
            let is_from_folder = path.is_dir();
            for file in input_files(path) {
                inputs.push(Input { file, is_from_folder });
            }
        }
        Outputs { inputs, claimed: Vec::new() }
    }

    /// Reserves a path for one file of a kind. It changes nothing on the disk.
    pub(crate) fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<Output> {
        if !disk::is_stream(path) {
            let refuse = |why| Failure::Call(format!("cannot write `{}`: {why}", path.display()));
            let target = disk::follow_links(path);
            kind.check_name(path).map_err(refuse)?;
            kind.check_name(&target).map_err(refuse)?;
            if self.claimed.iter().any(|other| *other == target || is_same_file(other, &target)) {
                return Err(refuse("this command writes something else there too".into()));
            }
            if target.is_file() {
                self.check_replaceable(&target, kind).map_err(refuse)?;
            }
            disk::check_writable(&target).map_err(|error| refuse(error.kind().to_string()))?;
            self.claimed.push(target);
        }
        Ok(Output { path: path.into() })
    }

    /// The error is a clause that says why an existing file must stay.
    fn check_replaceable(&self, file: &Path, kind: OutputKind) -> Result<(), String> {
        let unreadable = |error: io::Error| error.kind().to_string();
        let is_picture = matches!(kind, OutputKind::Picture | OutputKind::OwnPicture);
        if is_picture {
            let inputs = self.inputs.iter().map(|input| input.file.clone());
            if let Some(user) = pictures::find_user(file, inputs) {
                return Err(format!("it is a picture that `{}` uses", user.display()));
            }
        }
        // An earlier render may lie in the moveset's folder, which is read whole.
        let is_earlier_output = is_picture && kind::is_own_png(file);
        for input in &self.inputs {
            let is_exempt = input.is_from_folder && is_earlier_output;
            if !is_exempt && is_same_file(&input.file, file) {
                return Err(format!("this command reads it, as `{}`", input.file.display()));
            }
        }
        // `mktemp` and a shell's `>` leave an empty file, which has nothing to lose.
        let is_empty = fs::metadata(file).map_err(unreadable)?.len() == 0;
        if is_empty || kind.may_replace(file).map_err(unreadable)? {
            return Ok(());
        }
        Err(kind.mismatch())
    }
}

impl Output {
    /// As the user wrote it.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn save(&self, bytes: &[u8]) -> Result {
        Ok(DISK.save(&self.path, bytes)?)
    }
}

/// Asks the file system, so links, hard links, `..` and letter case make no difference.
fn is_same_file(a: &Path, b: &Path) -> bool {
    // The comparison opens both, and opening a pipe could wait for ever.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

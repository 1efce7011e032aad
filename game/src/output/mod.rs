//! Guards the files that a command writes.
//!
//! A command claims each path before its long work, and can save only through that claim. A claim is
//! refused if saving would replace an input, another output of the run, or a file of another kind.
//!
//! `kind` recognises each kind of file, `inputs` lists the files that a command has read, and
//! `art_references` finds whatever uses a PNG.

mod art_references;
mod inputs;
mod kind;

use std::path::{Path, PathBuf};
use std::{fs, io};

use art_references::find_referring_file;
use inputs::input_files;
pub(crate) use kind::OutputKind;
use kind::is_passframe_png;
use passframe_platform::{DISK, disk};

use crate::failure::{Failure, Result};

/// The files that one run of a command reads, and the paths that it has claimed so far.
pub(crate) struct OutputGuard {
    inputs: Vec<InputFile>,
    /// The claimed paths, with their symbolic links followed.
    claimed_paths: Vec<PathBuf>,
}

/// A file that the command reads.
struct InputFile {
    path: PathBuf,
    /// Whether the file was found by listing a moveset's folder, in which case it may be unused.
    is_from_folder: bool,
}

/// A path that has been claimed, and so is safe to write.
pub(crate) struct OutputFile {
    path: PathBuf,
}

impl OutputGuard {
    /// Protects each moveset, package, map, tileset and rules file that the command has loaded. The
    /// files in a moveset's folder count as inputs too.
    pub(crate) fn new<'p>(loaded_paths: impl IntoIterator<Item = &'p Path>) -> OutputGuard {
        let mut inputs = Vec::new();
        for loaded_path in loaded_paths {
            let is_from_folder = loaded_path.is_dir();
            for path in input_files(loaded_path) {
                inputs.push(InputFile { path, is_from_folder });
            }
        }
        OutputGuard { inputs, claimed_paths: Vec::new() }
    }

    /// Reserves a path for one file, and changes nothing on the disk. A pipe or a device is always
    /// allowed.
    pub(crate) fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<OutputFile> {
        if !disk::is_stream(path) {
            self.reserve(path, kind).map_err(|reason| {
                Failure::Request(format!("cannot write `{}`: {reason}", path.display()))
            })?;
        }
        Ok(OutputFile { path: path.into() })
    }

    /// Claims the path of an optional flag, if that flag was given.
    pub(crate) fn claim_optional(
        &mut self,
        path: Option<&Path>,
        kind: OutputKind,
    ) -> Result<Option<OutputFile>> {
        path.map(|path| self.claim(path, kind)).transpose()
    }

    /// Adds a path to the claimed ones, or returns the reason why it may not be written.
    fn reserve(&mut self, path: &Path, kind: OutputKind) -> Result<(), String> {
        let target = disk::follow_links(path);
        // A symbolic link and its target may have different names, and either could be read later.
        kind.check_name(path)?;
        kind.check_name(&target)?;
        if self.is_claimed(&target) {
            return Err("this command writes something else there too".into());
        }
        if target.is_file() {
            self.check_replaceable(&target, kind)?;
        }
        disk::check_writable(&target).map_err(io_reason)?;
        self.claimed_paths.push(target);
        Ok(())
    }

    fn is_claimed(&self, target: &Path) -> bool {
        self.claimed_paths.iter().any(|claimed| claimed == target || is_same_file(claimed, target))
    }

    /// Checks that an existing file may be replaced, or returns the reason why it must stay.
    fn check_replaceable(&self, file: &Path, kind: OutputKind) -> Result<(), String> {
        let is_png = matches!(kind, OutputKind::Png | OutputKind::AutoNamedPng);
        let is_gif = kind == OutputKind::Gif;
        if is_png || is_gif {
            let input_paths = self.inputs.iter().map(|input| input.path.clone());
            if let Some(referrer) = find_referring_file(file, input_paths) {
                return Err(format!("it is a picture that `{}` uses", referrer.display()));
            }
        }
        // An earlier render may lie in the moveset's folder, which is read whole. A GIF that no
        // source refers to is taken to be one.
        let is_earlier_render = is_gif || (is_png && is_passframe_png(file));
        for input in &self.inputs {
            let is_exempt = input.is_from_folder && is_earlier_render;
            if !is_exempt && is_same_file(&input.path, file) {
                return Err(format!("this command reads it, as `{}`", input.path.display()));
            }
        }
        // `mktemp` and a shell's `>` leave an empty file, which has nothing to lose.
        let is_empty = fs::metadata(file).map_err(io_reason)?.len() == 0;
        if is_empty || kind.may_replace(file).map_err(io_reason)? {
            return Ok(());
        }
        Err(kind.refusal_reason())
    }
}

impl OutputFile {
    /// Returns the path as the user wrote it.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn save(&self, bytes: &[u8]) -> Result {
        Ok(DISK.save(&self.path, bytes)?)
    }
}

/// Whether a path has an extension, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

/// Whether two paths lead to one regular file. The file system decides, so symbolic links, hard links,
/// `..` and letter case make no difference.
fn is_same_file(first: &Path, second: &Path) -> bool {
    // The comparison opens both, and opening a pipe could wait for ever.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

fn io_reason(error: io::Error) -> String {
    error.kind().to_string()
}

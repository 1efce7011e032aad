//! A moveset's images and sounds: finding them, checking them, and keeping those that it uses.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use passframe_media::{Budget, Format, Lut, Sheet, Sound};
use passframe_runtime::media::Media;

use crate::context::Context;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{SourceFile, Span};
use crate::{Moveset, limits};

#[derive(Default)]
pub(crate) struct Shelf {
    moveset: Moveset,
    budget: Budget,
    /// What goes in the package.
    pub(crate) media: Media,
}

impl Shelf {
    pub(crate) fn new(moveset: &Moveset) -> Shelf {
        Shelf { moveset: moveset.clone(), ..Shelf::default() }
    }

    fn keep(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let others = self.media.files.iter().filter(|file| file.0 != name);
        if others.map(|file| file.1.len()).sum::<usize>() + bytes.len() > limits::PACKAGE_BYTES {
            let most = limits::PACKAGE_BYTES >> 20;
            return Err(format!("is too large: a moveset's files can have {most} MB in all"));
        }
        self.media.files.insert(name.into(), bytes.into());
        Ok(())
    }
}

/// Sounds and grades are named after their files, without the folder or the ending. All are kept,
/// since one can stand in for the library's without being named.
pub(crate) fn declare(context: &mut Context) {
    let mut seen = BTreeMap::new();
    let moveset = context.shelf.moveset.clone();
    for (file, bytes) in moveset.files() {
        let (sort, name, names) = match Format::of(file) {
            Some((Format::Sound, name)) => ("sound", name, &mut context.model.sounds),
            Some((Format::Lut, name)) => ("grade", name, &mut context.model.grades),
            _ => continue,
        };
        names.insert(name.into());
        let shelf = &mut context.shelf;
        let read = shelf.keep(file, bytes).and_then(|()| match sort {
            "sound" => Sound::read(bytes, &mut shelf.budget).map(drop),
            _ => Lut::from_png(bytes, &mut shelf.budget).map(drop),
        });
        let (code, why) = match (read, seen.insert((sort, name), file)) {
            (Err(why), _) => (Code::BadFile, why),
            (_, Some(first)) => {
                (Code::Duplicate, format!("and `{first}` are both the {sort} `{name}`"))
            }
            _ => continue,
        };
        let span = Span::new(context.model.sources.add(SourceFile::new(file, "")), 0..0);
        context.report(Diagnostic::new(code, span, format!("`{file}` {why}")));
    }
}

/// Reads the sprite that a source file names at `span`, and gives the names of its files too.
pub(crate) fn sheet(
    context: &mut Context,
    written: &str,
    cell: Option<UVec2>,
    span: Span,
) -> Result<(Vec<String>, Sheet), Diagnostic> {
    let path = beside(&context.model.sources.file(span.file).name, written);
    let files = find(&context.shelf.moveset, &path);
    if files.is_empty() {
        let images = context.shelf.moveset.files().map(|file| file.0);
        let images = images.filter(|&name| is_image(name));
        let hint = match is_image(&path) {
            true => did_you_mean(&path, images).unwrap_or(
                "it must be in the moveset's folder; give the whole folder, not one file".into(),
            ),
            false => "a sprite is a `.png`, `.ase` or `.aseprite` file".into(),
        };
        let message = format!("there is no image `{path}`");
        return Err(Diagnostic::new(Code::UnknownAsset, span, message)
            .label("not found")
            .hint(hint));
    }
    let bad = |message| Diagnostic::new(Code::BadFile, span, message).label("named here");
    for (name, bytes) in &files {
        context.shelf.keep(name, bytes).map_err(|why| bad(format!("`{name}` {why}")))?;
    }
    let read = files.iter().map(|(name, bytes)| (&name[..], &bytes[..]));
    let sheet = Sheet::read(read, cell, &mut context.shelf.budget).map_err(bad)?;
    Ok((files.into_iter().map(|file| file.0).collect(), sheet))
}

pub(crate) fn is_image(name: &str) -> bool {
    matches!(Format::of(name), Some((Format::Png | Format::Aseprite, _)))
}

/// A path from the folder of `file`, as one from the top of the moveset.
fn beside(file: &str, written: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match (part, parts.last()) {
            ("..", Some(&last)) if last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The image of this name or, if it has `#` for a number, all that match, in order of that number.
fn find(moveset: &Moveset, path: &str) -> Vec<(String, Arc<[u8]>)> {
    let number = |name: &str| {
        let (before, after) = path.rsplit_once('#')?;
        let digits = name.strip_prefix(before.trim_end_matches('#'))?.strip_suffix(after)?;
        digits.parse::<u64>().ok()
    };
    let images = moveset.files().filter(|file| is_image(file.0));
    let mut found: Vec<_> =
        images.filter(|file| file.0 == path || number(file.0).is_some()).collect();
    found.sort_by_key(|file| number(file.0));
    found.into_iter().map(|(name, bytes)| (name.to_owned(), bytes.clone())).collect()
}

//! Writing the media files of a package, which is a compiled moveset: its sprites, its sounds and
//! its *grades* (colour look-up tables).
//!
//! A package goes to strangers and into replays, so no file goes in as it was saved. Each is
//! encoded again with only what is seen or heard, under a name that reveals nothing of the author's
//! folders.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use passframe_media::{Budget, Format, Lut, MediaResult, SoundFile};
use passframe_runtime::media::Media;

use super::sprites::SheetKey;
use super::{BYTES_PER_MEGABYTE, MediaStore, add_file_span, check_file_size, report_bad_file};
use crate::context::Context;
use crate::diagnostic::wording::{backticked, join_list};
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::ShownFrames;
use crate::limits;
use crate::model::AssetKind;
use crate::source::Span;

/// The most parts of a package that the error for its size names.
const MAX_NAMED_PARTS: usize = 3;

/// The media files that go into a package.
#[derive(Default)]
pub(crate) struct PackedFiles {
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    /// The packed bytes that came from each of the author's files, by that file's path.
    sizes_by_origin: BTreeMap<String, usize>,
}

impl PackedFiles {
    /// Adds the file `name`, which was made from the author's file at `origin`.
    fn add(&mut self, name: String, bytes: Vec<u8>, origin: &str) {
        *self.sizes_by_origin.entry(origin.into()).or_default() += bytes.len();
        self.files.insert(name, bytes);
    }

    /// Decodes and packs the sounds and grades that are used, and reports any that cannot be read.
    pub(crate) fn pack_sounds_and_grades(
        context: &mut Context,
        is_used: impl Fn(AssetKind, &str) -> bool,
    ) -> PackedFiles {
        let moveset = context.media_store.moveset.clone();
        let mut packed = PackedFiles::default();
        let mut sounds = Vec::new();
        for (path, bytes) in moveset.files() {
            match Format::from_path(path) {
                Some((Format::Sound, name)) if is_used(AssetKind::Sound, name) => {
                    match check_file_size(bytes).and_then(|()| SoundFile::parse(bytes)) {
                        Ok(sound) => sounds.push((path, name, sound)),
                        Err(reason) => report_bad_file(context, path, &reason),
                    }
                }
                Some((Format::Lut, name)) if is_used(AssetKind::Grade, name) => {
                    match reencode_grade(bytes, &mut context.media_store.budget) {
                        Ok(png) => packed.add(format!("{name}.lut.png"), png, path),
                        Err(reason) => report_bad_file(context, path, &reason),
                    }
                }
                _ => {}
            }
        }
        // The shortest sounds are decoded first, so that the longest are blamed for passing the
        // limit.
        sounds.sort_by_key(|(_, _, sound)| sound.sample_count());
        for (path, name, sound) in sounds {
            // Decoding only checks the sound and charges the budget. The package keeps its
            // encoding.
            match sound.decode(&mut context.media_store.budget) {
                Ok(_) => packed.add(format!("{name}{}", sound.extension()), sound.to_bytes(), path),
                Err(reason) => report_bad_file(context, path, &reason),
            }
        }
        packed
    }

    /// Flattens each of `media`'s sheets to PNG files, and points the sheet at those files.
    /// `shown_frames` has an entry for each sheet.
    pub(crate) fn add_sprites(
        &mut self,
        store: &MediaStore,
        media: &mut Media,
        shown_frames: &[ShownFrames],
    ) {
        let mut names_by_png = BTreeMap::new();
        for (key, sheet_indexes) in group_identical_sheets(media) {
            let sheet = &store.decoded_sheets[&key];
            let mut is_shown = vec![false; sheet.frames.len()];
            for &index in &sheet_indexes {
                for frame in shown_frames[index].indexes(sheet.frames.len()) {
                    is_shown[frame] = true;
                }
            }
            let mut names = Vec::new();
            for png in sheet.to_compact_pngs(|frame| is_shown[frame]) {
                names.push(self.add_png(png, &key.paths[0], &mut names_by_png));
            }
            for index in sheet_indexes {
                media.sheets[index].files.clone_from(&names);
                media.sheets[index].cell = Some(sheet.size());
            }
        }
    }

    /// Adds a PNG under the next number, unless an identical one is already there. Returns its
    /// name.
    fn add_png(
        &mut self,
        png: Vec<u8>,
        origin: &str,
        names_by_png: &mut BTreeMap<Vec<u8>, String>,
    ) -> String {
        if let Some(name) = names_by_png.get(&png) {
            return name.clone();
        }
        let name = format!("{}.png", names_by_png.len());
        self.add(name.clone(), png.clone(), origin);
        names_by_png.insert(png, name.clone());
        name
    }

    /// Makes the error for a package whose size is past the limit. The error is on the largest
    /// media file, or at `source_span` if the code is larger than any.
    pub(crate) fn too_large_error(
        &self,
        context: &mut Context,
        package_bytes: usize,
        source_span: Span,
    ) -> Diagnostic {
        // Each part is the path of a media file, or `None` for the code, with its size.
        let mut parts: Vec<_> =
            self.sizes_by_origin.iter().map(|(path, &size)| (Some(path), size)).collect();
        let media_bytes: usize = self.sizes_by_origin.values().sum();
        parts.push((None, package_bytes - media_bytes));
        parts.sort_by_key(|&(_, size)| Reverse(size));
        let (largest_path, largest_size) = parts[0];

        let mut named_parts = Vec::new();
        for &(path, size) in parts.iter().take(MAX_NAMED_PARTS) {
            // A part that is under 1% of the largest is not worth shrinking.
            if size >= largest_size / 100 {
                let name = path.map_or("the code and rigs".into(), backticked);
                named_parts.push(format!("{name} ({})", format_megabytes(size)));
            }
        }
        let mut hint = format!("the most room goes to {}", join_list(named_parts, "and"));
        if largest_path.is_some_and(|path| path.to_lowercase().ends_with(".wav")) {
            hint.push_str("; a sound is far smaller as an `.ogg` file");
        }
        let message = format!(
            "there can be at most {} MB in one package, and this one has {}",
            limits::PACKAGE_BYTES / BYTES_PER_MEGABYTE,
            format_megabytes(package_bytes)
        );
        let span = match largest_path {
            Some(path) => add_file_span(context, path),
            None => source_span,
        };
        Diagnostic::new(Code::Limit, span, message).hint(hint)
    }
}

fn reencode_grade(bytes: &[u8], budget: &mut Budget) -> MediaResult<Vec<u8>> {
    check_file_size(bytes)?;
    Ok(Lut::from_png(bytes, budget)?.to_compact_png())
}

/// Groups the indexes of the sheets that cut the same files in the same way, and so can share PNGs.
///
/// The groups are in order of their first sheets, so the author's file names have no effect on how
/// the PNGs are numbered.
fn group_identical_sheets(media: &Media) -> Vec<(SheetKey, Vec<usize>)> {
    let mut indexes_by_key: BTreeMap<SheetKey, Vec<usize>> = BTreeMap::new();
    for (index, sheet) in media.sheets.iter().enumerate() {
        indexes_by_key.entry(SheetKey::new(&sheet.files, sheet.cell)).or_default().push(index);
    }
    let mut groups = Vec::from_iter(indexes_by_key);
    groups.sort_by_key(|(_, indexes)| indexes[0]);
    groups
}

fn format_megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / BYTES_PER_MEGABYTE as f64)
}

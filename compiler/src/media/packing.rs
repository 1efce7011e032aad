//! Writing the media files of a package, which is a compiled moveset: its sprites, its sounds and
//! its *grades* (colour look-up tables).
//!
//! A package goes to strangers and into replays, so no file goes in as it was saved. Each is
//! encoded again with only what is seen or heard, under a name that reveals nothing of the author's
//! folders.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use passframe_media::{Budget, Format, Lut, MediaResult, PackedCels, SoundFile};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{CelSource, SheetLayout, SheetSource};

use super::sprites::ChosenCel;
use super::{BYTES_PER_MEGABYTE, MediaStore, add_file_span, check_file_size, report_bad_file};
use crate::context::Context;
use crate::diagnostic::wording::{backticked, join_list};
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::KeptSheet;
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
                        Ok(sound) => sounds.push((path, bytes, name, sound)),
                        Err(reason) => report_bad_file(context, path, &reason),
                    }
                }
                Some((Format::Lut, name)) if is_used(AssetKind::Grade, name) => {
                    match reencode_grade(bytes, &mut context.media_store.budget) {
                        Ok(png) => packed.add(format!("{name}.lut.png"), png, path),
                        Err(reason) => report_bad_file(context, path, &reason),
                    }
                    if context.media_store.budget.is_exhausted() {
                        return packed;
                    }
                }
                _ => {}
            }
        }

        // The shortest sounds go first, so that a long one is blamed for passing the limit.
        sounds.sort_by_key(|(.., sound)| sound.sample_count());
        for (path, bytes, name, sound) in sounds {
            match context.media_store.pack_sound(path, bytes, &sound) {
                Ok(sound_file) => {
                    packed.add(format!("{name}{}", sound.extension()), sound_file, path);
                }
                Err(reason) => report_bad_file(context, path, &reason),
            }
            if context.media_store.budget.is_exhausted() {
                break;
            }
        }
        packed
    }

    /// Encodes the cels that each of `media`'s sheets shows, and points the sheet at those files.
    /// `kept_sheets` has an entry for each sheet.
    pub(crate) fn add_sprites(
        &mut self,
        store: &MediaStore,
        media: &mut Media,
        kept_sheets: &[KeptSheet],
    ) {
        let mut names_by_png = BTreeMap::new();
        for indexes in group_by_loaded_sheet(store, kept_sheets) {
            let use_of = |index: usize| &store.sheet_uses[kept_sheets[index].old_index];
            let loaded = &use_of(indexes[0]).loaded;
            let mut is_shown = vec![false; loaded.sheet.frames.len()];
            for &index in &indexes {
                let cels = &use_of(index).cels;
                for frame in kept_sheets[index].frames.indexes(cels.len()) {
                    is_shown[cels[frame].index] = true;
                }
            }

            let packed = loaded.pack(is_shown);
            let origin = loaded.request.first_path();
            let mut names = Vec::new();
            for png in &packed.files {
                names.push(self.add_png(png.clone(), origin, &mut names_by_png));
            }
            for index in indexes {
                point_at_cels(&mut media.sheets[index], &use_of(index).cels, &packed, &names);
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
        if largest_path.is_some_and(|path| {
            [".wav", ".flac"].iter().any(|ending| path.to_lowercase().ends_with(ending))
        }) {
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

impl MediaStore {
    /// Returns a sound's file without its tags. Decoding only checks the sound and charges the
    /// budget: the package keeps its encoding.
    fn pack_sound(
        &mut self,
        path: &str,
        bytes: &Arc<[u8]>,
        sound: &SoundFile,
    ) -> MediaResult<Vec<u8>> {
        match self.cache.sample_count(path, bytes) {
            Some(sample_count) => self.budget.spend_samples(sample_count)?,
            None => {
                let sample_count = sound.decode(&mut self.budget)?.samples.len();
                self.cache.add_sample_count(path, bytes, sample_count);
            }
        }
        Ok(sound.to_bytes())
    }
}

/// Groups the indexes of the sheets whose cels come from one loaded sheet, and so can share PNGs.
///
/// The groups are in order of their first sheets, so the author's file names have no effect on how
/// the PNGs are numbered.
fn group_by_loaded_sheet(store: &MediaStore, kept_sheets: &[KeptSheet]) -> Vec<Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, kept) in kept_sheets.iter().enumerate() {
        let loaded = &store.sheet_uses[kept.old_index].loaded;
        groups.entry(Arc::as_ptr(loaded)).or_default().push(index);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort();
    groups
}

/// Gives a sheet its files and the place of each of its cels. `names` has the name of each packed file.
fn point_at_cels(
    sheet: &mut SheetSource,
    chosen_cels: &[ChosenCel],
    packed: &PackedCels,
    names: &[String],
) {
    let mut own_file_indexes = BTreeMap::new();
    let mut cels = Vec::new();
    for chosen in chosen_cels {
        cels.push(packed.cels[chosen.index].map(|cel| {
            let file = *own_file_indexes.entry(cel.file).or_insert_with(|| {
                sheet.files.push(names[cel.file as usize].clone());
                sheet.files.len() as u32 - 1
            });
            CelSource { file, offset: cel.offset + chosen.shift, ..cel }
        }));
    }
    sheet.layout = SheetLayout::Trimmed { cels };
}

fn format_megabytes(bytes: usize) -> String {
    format!("{:.1} MB", bytes as f64 / BYTES_PER_MEGABYTE as f64)
}

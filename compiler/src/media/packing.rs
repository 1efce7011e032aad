//! Writing the files of a package.
//!
//! A package goes to strangers and into replays, so no file goes in as it was saved. Each is written
//! again with only what is seen or heard, under a name that tells nothing of the author's folders.

use std::collections::BTreeMap;

use passframe_media::{Format, Lut, SoundFile, UnsupportedMedia};
use passframe_runtime::media::Media;

use super::{MediaStore, SheetKey, file_span, hints};
use crate::context::Context;
use crate::diagnostic::wording::{backticked, join_list};
use crate::diagnostic::{Code, Diagnostic};
use crate::emit::{ShownFrames, UsedAssets};
use crate::limits;
use crate::model::AssetKind;
use crate::source::Span;

/// The files of a package, and how many of their bytes came from each of the author's.
#[derive(Default)]
pub(crate) struct PackedFiles {
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    sizes: BTreeMap<String, usize>,
}

impl PackedFiles {
    fn add(&mut self, name: String, bytes: Vec<u8>, origin: &str) {
        *self.sizes.entry(origin.into()).or_default() += bytes.len();
        self.files.insert(name, bytes);
    }

    /// Decodes and packs those that are used, and reports any that cannot be.
    pub(crate) fn pack_sounds_and_grades(
        context: &mut Context,
        is_used: impl Fn(AssetKind, &str) -> bool,
    ) -> PackedFiles {
        let moveset = context.media_store.moveset.clone();
        let mut packed = PackedFiles::default();
        let mut sounds = Vec::new();
        for (file, bytes) in moveset.files() {
            let read = match Format::from_path(file) {
                Some((Format::Sound, name)) if is_used(AssetKind::Sound, name) => {
                    MediaStore::whole(bytes)
                        .and_then(SoundFile::parse)
                        .map(|sound| sounds.push((file, name, sound)))
                }
                Some((Format::Lut, name)) if is_used(AssetKind::Grade, name) => {
                    MediaStore::whole(bytes)
                        .and_then(|bytes| Lut::from_png(bytes, &mut context.media_store.budget))
                        .map(|lut| {
                            packed.add(format!("{name}.lut.png"), lut.to_compact_png(), file)
                        })
                }
                _ => Ok(()),
            };
            if let Err(why) = read {
                super::report_bad_file(context, file, &why);
            }
        }
        // The shortest go first, so that it is the longest that are blamed for passing the limit.
        sounds.sort_by_key(|(.., sound)| sound.sample_count());
        for (file, name, sound) in sounds {
            match sound.decode(&mut context.media_store.budget) {
                Ok(_) => packed.add(format!("{name}{}", sound.extension()), sound.to_bytes(), file),
                Err(why) => super::report_bad_file(context, file, &why),
            }
        }
        packed
    }

    /// Flattens each sheet to PNG files, and points it at those. `shown` is in the order of the sheets.
    pub(crate) fn add_sprites(
        &mut self,
        shelf: &MediaStore,
        media: &mut Media,
        shown: &[ShownFrames],
    ) {
        // Sprites that cut the same files in the same way share what is written.
        let mut sharing: BTreeMap<SheetKey, Vec<usize>> = BTreeMap::new();
        for (index, sheet) in media.sheets.iter().enumerate() {
            let key = (sheet.files.clone(), sheet.cell.map(Into::into));
            sharing.entry(key).or_default().push(index);
        }
        // Files are numbered in the order of the sheets, so the author's names have no part in it.
        let mut groups = Vec::from_iter(sharing);
        groups.sort_by_key(|(_, indexes)| indexes[0]);

        let mut names: BTreeMap<Vec<u8>, String> = BTreeMap::new();
        for (key, group) in groups {
            let sheet = &shelf.decoded[&key];
            let first_file = &key.0[0];
            let frames = group.iter().flat_map(|&index| shown[index].indexes(sheet.frames.len()));
            let mut is_shown = vec![false; sheet.frames.len()];
            for frame in frames {
                is_shown[frame] = true;
            }
            let mut files = Vec::new();
            for png in sheet.to_compact_pngs(|frame| is_shown[frame]) {
                let next_name = format!("{}.png", names.len());
                let name = names.entry(png).or_insert_with_key(|png| {
                    self.add(next_name.clone(), png.clone(), first_file);
                    next_name
                });
                files.push(name.clone());
            }
            for index in group {
                media.sheets[index].files.clone_from(&files);
                media.sheets[index].cell = Some(sheet.size());
            }
        }
    }

    /// The error for a package of `bytes`, which is past the limit. It is reported on the largest
    /// file, or at `source` if the code is larger than any.
    pub(crate) fn too_large_error(
        &self,
        context: &mut Context,
        bytes: usize,
        source: Span,
    ) -> Diagnostic {
        const MOST_NAMED: usize = 3;
        let megabytes = |bytes: usize| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20));
        let mut parts: Vec<_> = self.sizes.iter().map(|(file, &size)| (Some(file), size)).collect();
        parts.push((None, bytes - self.sizes.values().sum::<usize>()));
        parts.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let (largest_file, largest_size) = parts[0];

        let named = parts.iter().take(MOST_NAMED).filter(|part| part.1 >= largest_size / 100);
        let named = named.map(|&(file, size)| {
            format!("{} ({})", file.map_or("the code and rigs".into(), backticked), megabytes(size))
        });
        let mut hint = format!("the most room goes to {}", join_list(named, "and"));
        if largest_file.is_some_and(|file| file.to_lowercase().ends_with(".wav")) {
            hint.push_str("; a sound is far smaller as an `.ogg` file");
        }
        let message = format!(
            "there can be at most {} MB in one package, and this one has {}",
            limits::PACKAGE_BYTES >> 20,
            megabytes(bytes)
        );
        let span = largest_file.map_or(source, |file| file_span(context, file));
        Diagnostic::new(Code::Limit, span, message).hint(hint)
    }
}

/// A file that is named after a standard sound or grade would take its place, so nothing is "not
/// found" when its format is not read.
pub(crate) fn warn_of_unsupported_replacements(context: &mut Context, used: &UsedAssets) {
    let moveset = context.media_store.moveset.clone();
    for (file, _) in moveset.files() {
        let (meant_as, name, art, format) = match UnsupportedMedia::from_path(file) {
            Some((it @ UnsupportedMedia::Sound, name)) => {
                (it, name, AssetKind::Sound, Format::Sound)
            }
            Some((it @ UnsupportedMedia::Grade, name)) => (it, name, AssetKind::Grade, Format::Lut),
            _ => continue,
        };
        let is_converted =
            || moveset.files().any(|it| Format::from_path(it.0) == Some((format, name)));
        if used.contains(art, name) && !is_converted() {
            let message = format!("`{file}` does not replace the standard {} `{name}`", art.name());
            let warning = Diagnostic::new(Code::Unused, file_span(context, file), message);
            context.report(warning.hint(hints::convert(file, meant_as)));
        }
    }
}

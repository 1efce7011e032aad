//! Working out, from the names of a folder's files, which animations they are.
//!
//! A *standard* name is that of an animation which the library's moves play, such as `jab1`, or one
//! of its aliases. A *mask* is a picture of where a sprite can be hit.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use passframe_media::Format;

/// The endings of a mask's name, after the name of its animation.
const MASK_SUFFIXES: [&str; 3] = ["_hurt", "_hurtbox", "_mask"];

/// What art programs call exported frames. Such files are named after their folder instead.
const GENERIC_NAMES: [&str; 9] =
    ["", "cel", "frame", "image", "img", "layer", "sprite", "tile", "untitled"];

/// The pictures of one animation.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ArtSource {
    /// The path of one file, or of numbered PNGs in order.
    pub(super) paths: Vec<String>,
    /// The tag that is played, if the file is Aseprite's and not all of it is.
    pub(super) tag: Option<String>,
}

/// What a folder holds.
#[derive(Default)]
pub(super) struct FoundArt {
    pub(super) animations: BTreeMap<String, ArtSource>,
    /// The paths of each mask, by the name of its animation.
    pub(super) masks: BTreeMap<String, Vec<String>>,
    /// Each source that is not used, with the name that an earlier source has taken.
    pub(super) clashes: Vec<(String, ArtSource)>,
}

/// An image in the folder.
pub(super) struct ArtFile<'a> {
    pub(super) path: &'a str,
    /// The name of the subfolder that the file is in, or `""` if it is directly in the folder.
    pub(super) subfolder: &'a str,
    pub(super) tag_names: Vec<String>,
}

/// Finds the animations and the masks among some files, which are in order of path.
pub(super) fn find_art(files: &[ArtFile], is_standard: &dyn Fn(&str) -> bool) -> FoundArt {
    let prefix = shared_prefix(files, is_standard);
    let namer = Namer { prefix: &prefix, is_standard };
    let mut named_sources = Vec::new();
    let mut sequences: BTreeMap<(&str, String), Vec<NumberedFile>> = BTreeMap::new();
    for file in files {
        let name = namer.file_name(file);
        match namer.split_number(file, &name) {
            Some((stem, number)) => {
                let numbered = NumberedFile { number, path: file.path, name };
                sequences.entry((parent_folder(file.path), stem)).or_default().push(numbered);
            }
            None => named_sources.extend(namer.animations_in(file, name)),
        }
    }
    for ((_, stem), files) in sequences {
        named_sources.extend(namer.animations_of_sequence(stem, files));
    }

    let mut found = FoundArt::default();
    for (name, source) in named_sources {
        match found.animations.entry(name) {
            Entry::Occupied(taken) => found.clashes.push((taken.key().clone(), source)),
            Entry::Vacant(free) if free.key().is_empty() => {}
            Entry::Vacant(free) => _ = free.insert(source),
        }
    }
    found.separate_masks();
    found
}

impl FoundArt {
    /// Makes a mask of each animation whose name is another's with one of [`MASK_SUFFIXES`].
    fn separate_masks(&mut self) {
        let names = Vec::from_iter(self.animations.keys().cloned());
        for name in names {
            for suffix in MASK_SUFFIXES {
                if let Some(mask) = self.animations.remove(&format!("{name}{suffix}")) {
                    self.masks.insert(name.clone(), mask.paths);
                }
            }
        }
    }
}

struct NumberedFile<'a> {
    number: u64,
    path: &'a str,
    /// The name that the file has if it turns out to be an animation by itself.
    name: String,
}

struct Namer<'a> {
    /// What is taken off the start of each name, such as `ninja_`.
    prefix: &'a str,
    is_standard: &'a dyn Fn(&str) -> bool,
}

impl Namer<'_> {
    fn file_name(&self, file: &ArtFile) -> String {
        let (name, _) = name_and_strip_length(file.path);
        name.strip_prefix(self.prefix).unwrap_or(&name).into()
    }

    /// Splits the name of a PNG that may be one of a sequence into the sequence's name and a number.
    fn split_number(&self, file: &ArtFile, name: &str) -> Option<(String, u64)> {
        let is_png = matches!(Format::from_path(file.path), Some((Format::Png, _)));
        if !is_png || strip_length(file.path).is_some() {
            return None;
        }
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name[stem.len()..].parse().ok()?;
        let stem = stem.trim_end_matches('_');
        let folder_name = animation_name(file.subfolder);
        let is_named_by_folder = !folder_name.is_empty()
            && (GENERIC_NAMES.contains(&stem) || (self.is_standard)(&folder_name))
            && !MASK_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
        Some((if is_named_by_folder { folder_name } else { stem.into() }, number))
    }

    /// Lists the animations of a file that is not one of a sequence.
    ///
    /// An Aseprite file whose tags have standard names holds a whole character, and each tag is an
    /// animation. Any other file is one animation, and its tags are named after it.
    fn animations_in(&self, file: &ArtFile, name: String) -> Vec<(String, ArtSource)> {
        let source =
            |tag: Option<&String>| ArtSource { paths: vec![file.path.into()], tag: tag.cloned() };
        let has_standard_tag =
            file.tag_names.iter().any(|tag| (self.is_standard)(&animation_name(tag)));
        if has_standard_tag && !(self.is_standard)(&name) {
            return file
                .tag_names
                .iter()
                .map(|tag| (animation_name(tag), source(Some(tag))))
                .collect();
        }
        let mut animations = vec![(name.clone(), source(None))];
        for tag in &file.tag_names {
            let tag_name = format!("{name}_{}", animation_name(tag));
            // A move's file often repeats a tag such as `active`, and nothing need play either.
            if animations.iter().all(|(earlier, _)| *earlier != tag_name) {
                animations.push((tag_name, source(Some(tag))));
            }
        }
        animations
    }

    /// Makes one animation of numbered files. If the numbers are part of their names, as in `jab1.png`
    /// and `jab2.png`, each file is an animation.
    fn animations_of_sequence(
        &self,
        stem: String,
        mut files: Vec<NumberedFile>,
    ) -> Vec<(String, ArtSource)> {
        files.sort_by_key(|file| file.number);
        let source = |files: &[NumberedFile]| ArtSource {
            paths: files.iter().map(|file| file.path.into()).collect(),
            tag: None,
        };
        let has_standard_names = files.iter().any(|file| (self.is_standard)(&file.name));
        let is_lone_file = files.len() == 1 && !(self.is_standard)(&stem);
        if has_standard_names || is_lone_file {
            return files.chunks(1).map(|file| (file[0].name.clone(), source(file))).collect();
        }
        let name = if stem.is_empty() { IDLE.into() } else { stem };
        vec![(name, source(&files))]
    }
}

/// The animation that a figure shows when it has nothing else to do.
pub(in crate::rig) const IDLE: &str = "idle";

/// Finds the start that the files' names share, as in `ninja_idle.png` and `ninja_run.png`. It is
/// whatever comes before `idle`, unless some file has a standard name as it is.
fn shared_prefix(files: &[ArtFile], is_standard: &dyn Fn(&str) -> bool) -> String {
    let mut prefixes = Vec::new();
    for file in files {
        let (name, _) = name_and_strip_length(file.path);
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        if is_standard(&name) || is_standard(stem) {
            return String::new();
        }
        prefixes
            .extend(stem.strip_suffix(IDLE).filter(|start| start.ends_with('_')).map(String::from));
    }
    prefixes.into_iter().min_by_key(String::len).unwrap_or_default()
}

fn parent_folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Returns the number of frames in a strip, which GameMaker puts in its name: `idle_strip8.png`.
pub(super) fn strip_length(path: &str) -> Option<u32> {
    let (_, length) = name_and_strip_length(path);
    length
}

/// Converts a file's name to an animation's, and takes any `_strip8` off it.
fn name_and_strip_length(path: &str) -> (String, Option<u32>) {
    let (format, stem) = Format::from_path(path).unwrap_or((Format::Png, path));
    let name = animation_name(stem);
    if format == Format::Png
        && let Some((start, digits)) = name.rsplit_once("_strip")
        && let Ok(length) = digits.trim_start_matches('_').parse()
    {
        return (start.into(), Some(length));
    }
    (name, None)
}

/// Joins the words of a name with `_`, in lower case: `Forward Tilt` and `ForwardTilt` both become
/// `forward_tilt`.
pub(super) fn animation_name(text: &str) -> String {
    let mut name = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        if character.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric()
                || (previous.is_lowercase() && character.is_uppercase());
            if starts_word && !name.is_empty() {
                name.push('_');
            }
            name.extend(character.to_lowercase());
        }
        previous = character;
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Describes each animation that some paths make, as its name and its number of files. The tags of
    /// an Aseprite file follow its path, after a `:`.
    fn describe(paths: &[&str]) -> String {
        let mut files = Vec::new();
        for text in paths {
            let mut parts = text.split(':');
            let path = parts.next().unwrap();
            let tag_names = parts.map(String::from).collect();
            files.push(ArtFile { path, subfolder: parent_folder(path), tag_names });
        }
        let is_standard = |name: &str| ["idle", "run", "jab", "jab1", "jab2"].contains(&name);
        let found = find_art(&files, &is_standard);
        let mut words = Vec::new();
        for (name, source) in &found.animations {
            let mask = if found.masks.contains_key(name) { "+mask" } else { "" };
            words.push(format!("{name}*{}{mask}", source.paths.len()));
        }
        words.extend(found.clashes.iter().map(|(name, _)| format!("!{name}")));
        words.join(" ")
    }

    #[test]
    fn files_are_named_as_artists_name_them() {
        let cases: [(&[&str], &str); _] = [
            (
                &["Idle_Strip8.PNG", "ForwardTilt.gif", "up air.ase"],
                "forward_tilt*1 idle*1 up_air*1",
            ),
            (
                &["run_1.png", "run_10.png", "run_2.png", "spin (1).png", "spin (2).png"],
                "run*3 spin*2",
            ),
            (&["run0001.png", "run0002.png", "idle_0.png"], "idle*1 run*2"),
            (&["jab1.png", "jab2.png", "jab3.png", "smear2.png"], "jab1*1 jab2*1 jab3*1 smear2*1"),
            (&["jab1_1.png", "jab1_2.png", "jab2_1.png"], "jab1*2 jab2*1"),
            (&["run/a1.png", "run/a2.png", "spin/1.png", "spin/2.png"], "run*2 spin*2"),
            (&["moves/kick_1.png", "moves/kick_2.png", "moves/jab1.png"], "jab1*1 kick*2"),
            (&["1.png", "2.png"], "idle*2"),
            (&["ninja_idle.png", "ninja_run_strip4.png", "star.png"], "idle*1 run*1 star*1"),
            (&["hurt_strip1.png", "jab1_hurt_strip3.png", "jab1_strip3.png"], "hurt*1 jab1*1+mask"),
            (&["ninja.ase:Idle:Spin"], "idle*1 spin*1"),
            (&["jab1.ase:startup:active:active"], "jab1*1 jab1_active*1 jab1_startup*1"),
            (&["idle.ase", "idle_strip4.png"], "idle*1 !idle"),
        ];
        for (paths, expected) in cases {
            assert_eq!(describe(paths), expected, "{paths:?}");
        }
    }
}

//! The animations that an Aseprite file's tags make, and the bones that its slices make.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};
use passframe_media::Tag;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::rig::{AnimationSource, BoneSource, Channel, Ease, Key, TrackSource};

use super::Builder;
use super::animations::number_of;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::NameMap;
use crate::source::Span;
use crate::syntax::ast::Name;

/// What a sprite adds to the bone that it is on, once that is declared.
pub(super) struct Extras {
    pub(super) sprite: SpriteLine,
    pub(super) look: Option<String>,
    pub(super) cels: u32,
    pub(super) tags: Vec<Tag>,
    /// Each slice's name in the file, and its place on every frame in the bone's space.
    pub(super) slices: Vec<(String, Vec<Vec2>)>,
}

/// A `sprite(…)` in the source.
#[derive(Clone)]
pub(super) struct SpriteLine {
    pub(super) file: Name,
    pub(super) prefix: Option<String>,
    /// Where another argument can be written.
    pub(super) end: Span,
}

/// The tags and slices that a rig's sprites have brought so far.
#[derive(Default)]
pub(super) struct Imported {
    /// By the name of the animation, and the index of the bone.
    tags: BTreeMap<(String, usize), ImportedTag>,
    /// Each tag that a later one has taken the name of, with where that later one is from.
    displaced: Vec<(ImportedTag, Origin)>,
    slices: NameMap<ImportedSlice>,
}

/// Where a tag or a slice is from.
#[derive(Clone)]
struct Origin {
    sprite: SpriteLine,
    /// The name as the Aseprite file spells it.
    written: String,
}

#[derive(Clone)]
struct ImportedTag {
    origin: Origin,
    bone: String,
    look: Option<String>,
    keys: Vec<Key>,
    frames: u32,
    looping: bool,
}

struct ImportedSlice {
    origin: Origin,
    bone: usize,
    follows: Vec<Vec2>,
}

/// `Run Fast` is `run_fast`, as a rig would name it.
fn tidy(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Origin {
    /// The name that the rig has for it.
    fn name(&self) -> String {
        match &self.sprite.prefix {
            Some(prefix) => format!("{prefix}_{}", tidy(&self.written)),
            None => tidy(&self.written),
        }
    }
}

impl ImportedTag {
    /// Whether one animation can play both, as it can two layers that were saved apart.
    fn agrees_with(&self, other: &ImportedTag) -> bool {
        let shown_together = self.look == other.look || self.look.is_none() || other.look.is_none();
        let same_timing = self.frames == other.frames && self.looping == other.looping;
        shown_together && same_timing && self.keys == other.keys
    }

    /// Makes an animation play this tag on its bone, in place of any other.
    fn add_to(&self, animation: &mut AnimationSource) {
        animation.frames = animation.frames.max(self.frames);
        animation.looping = self.looping;
        animation.tracks.retain(|track| track.bone != self.bone);
        let track = |channel, keys| TrackSource { bone: self.bone.clone(), channel, keys };
        animation.tracks.push(track(Channel::Frame, self.keys.clone()));
        if let Some(look) = &self.look {
            let look = number_of(&mut animation.names, look);
            animation.tracks.push(track(Channel::Look, vec![key(1, look)]));
        }
    }
}

impl Builder<'_> {
    /// Makes a bone of each slice and an animation of each tag, for the sprites of one bone.
    pub(super) fn add_extras(&mut self, bone: usize) {
        for Extras { sprite, look, tags, slices, .. } in std::mem::take(&mut self.extras) {
            for (written, follows) in slices {
                self.add_slice(bone, Origin { sprite: sprite.clone(), written }, follows);
            }
            for tag in &tags {
                let origin = Origin { sprite: sprite.clone(), written: tag.name.clone() };
                self.add_tag(bone, look.clone(), tag, origin);
            }
        }
    }

    fn add_slice(&mut self, bone: usize, origin: Origin, follows: Vec<Vec2>) {
        if tidy(&origin.written).is_empty() {
            return;
        }
        let name = Name { text: origin.name(), span: origin.sprite.file.span };
        let slice = ImportedSlice { origin: origin.clone(), bone, follows: follows.clone() };
        if let Some(earlier) = self.imported.slices.insert(name.text.clone(), slice)
            && (earlier.bone != bone || earlier.follows != follows)
        {
            let outcome = format!("the bone `{}` follows only the later one", name.text);
            self.context.report(name_clash("slice", &earlier.origin, &origin, outcome));
        }
        let parent = Name { text: self.rig.bones[bone].name.clone(), span: name.span };
        let source =
            BoneSource { at: Some(Vec2::ZERO), angle: Some(0.0), follows, ..<_>::default() };
        self.add_bone(&name, Some(&parent), source);
    }

    /// Tags of one name on different bones share one animation.
    fn add_tag(&mut self, bone: usize, look: Option<String>, tag: &Tag, origin: Origin) {
        let Some((keys, frames)) = timed_keys(tag) else {
            let message =
                format!("the tag `{}` lasts more than {} frames", tag.name, limits::FRAMES);
            let span = origin.sprite.file.span;
            return self.context.report(Diagnostic::new(Code::BadFile, span, message));
        };
        let name = origin.name();
        let bone_name = self.rig.bones[bone].name.clone();
        let mut tag =
            ImportedTag { origin, bone: bone_name, look, keys, frames, looping: tag.looping };
        match self.imported.tags.remove(&(name.clone(), bone)) {
            Some(earlier) if earlier.agrees_with(&tag) => tag.look = tag.look.or(earlier.look),
            Some(earlier) => self.imported.displaced.push((earlier, tag.origin.clone())),
            None => {}
        }

        let empty = AnimationSource { name: name.clone(), ..AnimationSource::default() };
        let animation = self.tagged.entry(name.clone()).or_insert(empty);
        tag.add_to(animation);
        self.rig.animation_lengths.insert(name.clone(), animation.frames);
        self.rig.cel_uses.remove(&name);
        self.imported.tags.insert((name, bone), tag);
    }

    /// Keeps each tag that lost its name under a numbered one, and warns of the clash. It runs
    /// once every other animation has its name.
    pub(super) fn keep_displaced_tags(&mut self) {
        let mut numbers: NameMap<u32> = NameMap::new();
        for (tag, later) in std::mem::take(&mut self.imported.displaced) {
            let shared = tag.origin.name();
            let mut outcome = format!("`{shared}` plays the later one");
            let number = numbers.entry(shared.clone()).or_default();
            let name = loop {
                *number += 1;
                let numbered = format!("{shared}_{number}");
                if !self.rig.animation_lengths.contains_key(&numbered) {
                    break numbered;
                }
            };
            if self.rig.animation_lengths.len().max(self.rig.source.animations.len())
                < limits::MEMBERS
            {
                outcome += &format!(", and `{name}` the earlier");
                self.rig.animation_lengths.insert(name.clone(), tag.frames);
                let mut animation = AnimationSource { name, ..AnimationSource::default() };
                tag.add_to(&mut animation);
                self.rig.source.animations.push(animation);
            }
            self.context.report(name_clash("tag", &tag.origin, &later, outcome));
        }
    }
}

fn key(frame: u32, value: usize) -> Key {
    Key { frame, value: Vec4::X * value as f32, ease: Ease::Snap }
}

/// A key for each step of a tag, and its length in frames. A tag that is too long has none.
fn timed_keys(tag: &Tag) -> Option<(Vec<Key>, u32)> {
    let ticks = |milliseconds: u64| (milliseconds * u64::from(TICKS_PER_SECOND) + 500) / 1000;
    let mut keys = Vec::new();
    let mut elapsed = 0;
    for &(index, milliseconds) in &tag.steps {
        let start = ticks(elapsed);
        elapsed += u64::from(milliseconds);
        // A step that falls between two ticks is never seen.
        if keys.is_empty() && start == 0 || ticks(elapsed) > start {
            keys.pop_if(|last: &mut Key| u64::from(last.frame) == start + 1);
            keys.push(key(start as u32 + 1, index + 1));
        }
    }
    let frames = u32::try_from(ticks(elapsed)).ok().filter(|&frames| frames <= limits::FRAMES)?;
    Some((keys, frames.max(1)))
}

/// The warning for two tags, or two slices, that get one name. It points to the earlier.
fn name_clash(sort: &str, earlier: &Origin, later: &Origin, outcome: String) -> Diagnostic {
    let name = earlier.name();
    let file = &earlier.sprite.file;
    let spelled = |origin: &Origin| format!("`{}`", origin.written.escape_debug());
    let message = if earlier.written == later.written {
        format!("two {sort}s are both called `{name}`")
    } else {
        format!("the {sort}s {} and {} are both called `{name}`", spelled(earlier), spelled(later))
    };
    let warning = Diagnostic::new(Code::NameClash, file.span, message);
    if file.span == later.sprite.file.span {
        return warning
            .label("both are in this file")
            .hint(format!("{outcome}; rename one in Aseprite"));
    }
    let warning = warning
        .label("one is in this file")
        .secondary_label(later.sprite.file.span, "and a later one in this");
    if earlier.sprite.prefix.is_some() {
        return warning.hint(format!("{outcome}; give each sprite a `prefix` of its own"));
    }
    let prefix = suggested_prefix(&file.text);
    let hint = format!(
        "{outcome}; with `prefix: {prefix}` on its sprite, the earlier is `{prefix}_{name}`"
    );
    warning.hint(hint).fix(earlier.sprite.end, format!(", prefix: {prefix}"))
}

/// A file's name without its folder and ending, if that can be written as a name.
fn suggested_prefix(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = tidy(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
    let is_name = stem.is_ascii() && stem.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_name && !crate::syntax::RESERVED_WORDS.contains(&&stem[..]) {
        stem
    } else {
        "first".into()
    }
}

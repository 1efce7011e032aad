//! Importing from a sprite's Aseprite file: each tag becomes an animation, and each slice a bone.
//!
//! In Aseprite, a *tag* is a named range of a sprite's frames, and a *slice* is a named rectangle
//! that can move from frame to frame. A sprite's frames are called *cels* here, and a *look* is one
//! of a bone's alternative sets of shapes.

use std::collections::BTreeMap;

use glam::Vec2;
use passframe_media::Tag;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::rig::{AnimationSource, BoneSource, Channel, Key, TrackSource};
use passframe_runtime::well_known::COSTUME_PREFIX;

use super::animations::intern_name;
use super::builder::RigBuilder;
use super::snap_key;
use super::sprites::{LoadedSprite, SpriteDeclaration};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::NameMap;
use crate::syntax::RESERVED_WORDS;
use crate::syntax::ast::Name;

const MILLISECONDS_PER_SECOND: u64 = 1000;

/// The tags and slices that a rig's sprites have brought in so far.
#[derive(Default)]
pub(super) struct Imports {
    /// The animations that the tags make, apart from any that an `animation` node has replaced.
    animations: NameMap<AnimationSource>,
    /// The tag that each of those plays on each bone, by the animation's name and the bone's index.
    tags: BTreeMap<(String, usize), ImportedTag>,
    /// Each tag that lost its name to a later one, with the origin of that later one.
    displaced_tags: Vec<(ImportedTag, Origin)>,
    slices: NameMap<ImportedSlice>,
}

/// Where a tag or a slice comes from.
#[derive(Clone)]
struct Origin {
    sprite: SpriteDeclaration,
    name_in_file: String,
}

struct ImportedTag {
    origin: Origin,
    bone_name: String,
    /// The look that the tag's sprite is in, which the tag's animation switches to.
    look: Option<String>,
    /// The keys of the bone's `frame` channel.
    keys: Vec<Key>,
    frames: u32,
    looping: bool,
}

struct ImportedSlice {
    origin: Origin,
    /// The index of the bone that the slice's sprite is on.
    parent: usize,
    /// The slice's position in that bone's space on each cel.
    positions: Vec<Vec2>,
}

impl Origin {
    /// Returns the name that the tag or the slice has in the rig.
    fn name_in_rig(&self) -> String {
        let name = to_snake_case(&self.name_in_file);
        match &self.sprite.prefix {
            Some(prefix) => format!("{prefix}_{name}"),
            None => name,
        }
    }
}

impl ImportedTag {
    /// Whether one animation can play both tags, as it can for two layers that were saved apart.
    fn is_compatible_with(&self, other: &ImportedTag) -> bool {
        let shown_together = self.look == other.look || self.look.is_none() || other.look.is_none();
        let same_timing = self.frames == other.frames && self.looping == other.looping;
        shown_together && same_timing && self.keys == other.keys
    }

    /// Makes an animation play this tag on its bone, in place of any other.
    fn add_to(&self, animation: &mut AnimationSource) {
        animation.frames = animation.frames.max(self.frames);
        animation.looping = self.looping;
        animation.tracks.retain(|track| track.bone != self.bone_name);
        let track = |channel, keys| TrackSource { bone: self.bone_name.clone(), channel, keys };
        animation.tracks.push(track(Channel::Frame, self.keys.clone()));
        if let Some(look) = &self.look {
            let look_number = intern_name(&mut animation.names, look);
            animation.tracks.push(track(Channel::Look, vec![snap_key(1, look_number as f32)]));
        }
    }
}

impl RigBuilder<'_> {
    /// Imports the slices and tags of `bone_sprites`, which are on the bone with this index.
    pub(super) fn import_slices_and_tags(&mut self, bone: usize) {
        for sprite in std::mem::take(&mut self.bone_sprites) {
            let LoadedSprite { declaration, look, tags, slices, .. } = sprite;
            // A costume only changes the picture. Its tags and slices would change the moves.
            if look.as_ref().is_some_and(|look| look.starts_with(COSTUME_PREFIX)) {
                continue;
            }
            let origin = |name_in_file| Origin { sprite: declaration.clone(), name_in_file };
            for (name, positions) in slices {
                self.import_slice(bone, origin(name), positions);
            }
            for tag in &tags {
                self.import_tag(bone, look.clone(), tag, origin(tag.name.clone()));
            }
        }
    }

    /// Adds a bone that hangs from `parent` and follows a slice from cel to cel.
    fn import_slice(&mut self, parent: usize, origin: Origin, positions: Vec<Vec2>) {
        // A name with no letters or digits cannot be a bone's.
        if to_snake_case(&origin.name_in_file).is_empty() {
            return;
        }
        let name = Name { text: origin.name_in_rig(), span: origin.sprite.file.span };
        let slice = ImportedSlice { origin: origin.clone(), parent, positions: positions.clone() };
        if let Some(earlier) = self.imports.slices.insert(name.text.clone(), slice)
            && (earlier.parent != parent || earlier.positions != positions)
        {
            let outcome = format!("the bone `{}` follows only the later one", name.text);
            self.context.report(name_clash_warning("slice", &earlier.origin, &origin, &outcome));
        }
        let parent_name = Name { text: self.rig.bones[parent].name.clone(), span: name.span };
        let source = BoneSource {
            at: Some(Vec2::ZERO),
            angle: Some(0.0),
            follows: positions,
            ..BoneSource::default()
        };
        self.insert_bone(&name, Some(&parent_name), source);
    }

    /// Adds a tag to the animation of its name. Tags of one name on different bones share that
    /// animation. On the same bone, a later tag displaces an earlier one that it is incompatible
    /// with.
    fn import_tag(&mut self, bone: usize, look: Option<String>, tag: &Tag, origin: Origin) {
        let Some((keys, frames)) = tag_keys(tag) else {
            let message =
                format!("the tag `{}` lasts more than {} frames", tag.name, limits::FRAMES);
            self.context.report(Diagnostic::new(Code::BadFile, origin.sprite.file.span, message));
            return;
        };
        let name = origin.name_in_rig();
        let bone_name = self.rig.bones[bone].name.clone();
        let mut tag = ImportedTag { origin, bone_name, look, keys, frames, looping: tag.looping };
        if let Some(earlier) = self.imports.tags.remove(&(name.clone(), bone)) {
            if earlier.is_compatible_with(&tag) {
                tag.look = tag.look.or(earlier.look);
            } else {
                self.imports.displaced_tags.push((earlier, tag.origin.clone()));
            }
        }

        let animation = self.imports.animations.entry(name.clone()).or_default();
        animation.name.clone_from(&name);
        tag.add_to(animation);
        self.rig.animation_lengths.insert(name.clone(), animation.frames);
        // The tag replaces any inherited animation of its name, whose keys are then never shown.
        self.rig.cel_uses.remove(&name);
        self.imports.tags.insert((name, bone), tag);
    }

    /// Adds an animation that a `sprites` block has made. Like a tag's, a written one can replace it.
    pub(super) fn add_imported_animation(&mut self, animation: AnimationSource) {
        self.rig.animation_lengths.insert(animation.name.clone(), animation.frames);
        self.rig.cel_uses.remove(&animation.name);
        self.imports.animations.insert(animation.name.clone(), animation);
    }

    /// Lets a written animation take its name from a tag's. The tag's is kept under another name,
    /// so that the written one can still play it as a subanimation.
    pub(super) fn replace_tag_animation(&mut self, animation: &mut AnimationSource) {
        let Some(mut tag_animation) = self.imports.animations.remove(&animation.name) else {
            return;
        };
        tag_animation.name += " (tag)";
        for subanimation in &mut animation.subanimations {
            if subanimation.animation == animation.name {
                subanimation.animation.clone_from(&tag_animation.name);
            }
        }
        self.rig.source.animations.push(tag_animation);
    }

    /// Adds the tags' animations to the rig. A displaced tag gets a warning, and a numbered name
    /// such as `run_1`, so this must run after every written animation has its name.
    pub(super) fn add_tag_animations(&mut self) {
        let Imports { animations, displaced_tags, .. } = std::mem::take(&mut self.imports);
        self.rig.source.animations.extend(animations.into_values());

        let mut last_numbers: NameMap<u32> = NameMap::new();
        for (tag, later_origin) in displaced_tags {
            let lost_name = tag.origin.name_in_rig();
            let last_number = last_numbers.entry(lost_name.clone()).or_default();
            let name = self.next_numbered_name(&lost_name, last_number);
            let mut outcome = format!("`{lost_name}` plays the later one");
            // The first count includes inherited animations, and the second the tags' that
            // `replace_tag_animation` renamed.
            let animation_count =
                self.rig.animation_lengths.len().max(self.rig.source.animations.len());
            if animation_count < limits::MEMBERS {
                outcome += &format!(", and `{name}` the earlier");
                self.rig.animation_lengths.insert(name.clone(), tag.frames);
                let mut animation = AnimationSource { name, ..AnimationSource::default() };
                tag.add_to(&mut animation);
                self.rig.source.animations.push(animation);
            }
            self.context.report(name_clash_warning("tag", &tag.origin, &later_origin, &outcome));
        }
    }

    /// Advances `number` until `stem_number` is not the name of an animation, and returns that
    /// name.
    fn next_numbered_name(&self, stem: &str, number: &mut u32) -> String {
        loop {
            *number += 1;
            let name = format!("{stem}_{number}");
            if !self.rig.animation_lengths.contains_key(&name) {
                return name;
            }
        }
    }
}

/// Converts a tag's steps to keys of the `frame` channel, and returns them with the tag's length in
/// frames. It fails if that is past [`limits::FRAMES`].
fn tag_keys(tag: &Tag) -> Option<(Vec<Key>, u32)> {
    let mut keys: Vec<Key> = Vec::new();
    let mut elapsed_milliseconds = 0;
    for &(cel_index, milliseconds) in &tag.steps {
        let start_tick = nearest_tick(elapsed_milliseconds);
        elapsed_milliseconds += u64::from(milliseconds);
        // A step that falls between two ticks is never seen. The first step gets a key all the
        // same, in case no other does, and loses it to any later step that starts on the same tick.
        let is_seen = nearest_tick(elapsed_milliseconds) > start_tick;
        if is_seen || keys.is_empty() {
            // Ticks and cel indexes count from 0, but a key's frame and cel count from 1.
            keys.pop_if(|last| u64::from(last.frame) == start_tick + 1);
            keys.push(snap_key(start_tick as u32 + 1, (cel_index + 1) as f32));
        }
    }
    let frames = u32::try_from(nearest_tick(elapsed_milliseconds)).ok()?;
    (frames <= limits::FRAMES).then_some((keys, frames.max(1)))
}

fn nearest_tick(milliseconds: u64) -> u64 {
    (milliseconds * u64::from(TICKS_PER_SECOND) + MILLISECONDS_PER_SECOND / 2)
        / MILLISECONDS_PER_SECOND
}

/// Makes the warning for two tags, or two slices, that get the same name. It points to the earlier,
/// and its hint starts with `outcome`.
fn name_clash_warning(noun: &str, earlier: &Origin, later: &Origin, outcome: &str) -> Diagnostic {
    let name = earlier.name_in_rig();
    let message = if earlier.name_in_file == later.name_in_file {
        format!("two {noun}s are both called `{name}`")
    } else {
        let earlier_name = earlier.name_in_file.escape_debug();
        let later_name = later.name_in_file.escape_debug();
        format!("the {noun}s `{earlier_name}` and `{later_name}` are both called `{name}`")
    };
    let file = &earlier.sprite.file;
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
    warning.hint(hint).fix(earlier.sprite.arguments_end, format!(", prefix: {prefix}"))
}

/// Suggests a sprite's `prefix`: its file's name without the extension, if that makes a valid name.
fn suggested_prefix(path: &str) -> String {
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let prefix = to_snake_case(stem);
    let is_identifier = prefix.is_ascii() && prefix.starts_with(|c: char| c.is_ascii_alphabetic());
    if is_identifier && !RESERVED_WORDS.contains(&prefix.as_str()) {
        prefix
    } else {
        "first".into()
    }
}

/// Joins the words of a name with `_`, in lower case: `Run Fast` becomes `run_fast`.
fn to_snake_case(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}

//! Animations. An author writes keyframes, and a package stores a track for each channel of each
//! bone.
//!
//! A *channel* is one property of a bone, such as its turn, and a *track* is that channel's keys. A
//! *look* is one of a bone's alternative sets of shapes, and a *cel* is one of a sprite's frames.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::rig::{AnimationSource, Channel, Ease, Key, PLAIN, TrackSource};

use super::builder::{NodePart, RigBuilder, label_span};
use super::cels::{CelUse, even_out_cels};
use super::poses::{ChannelValue, Pose};
use super::settings::Settings;
use super::subanimations::Subanimation;
use super::{ROOT_INDEX, parameters, scalar_value};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::AssetKind;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, RigNode};

/// The values of a key's `ease`, by the names that authors write.
pub const EASES: [(&str, Ease); 6] = [
    ("smooth", Ease::Smooth),
    ("linear", Ease::Linear),
    ("slow_start", Ease::SlowStart),
    ("slow_end", Ease::SlowEnd),
    ("overshoot", Ease::Overshoot),
    ("snap", Ease::Snap),
];

/// The first words of the nodes that an animation can contain.
pub(super) const ANIMATION_KEYWORDS: [&str; 2] = ["key", "subanimation"];

/// A `key` node: a pose on one frame.
struct Keyframe {
    /// The frame, counting from 1.
    frame: u32,
    /// The span of the frame's number.
    span: Span,
    ease: Ease,
    pose: Pose,
    /// Whether the key names a pose, and so puts every bone that it does not mention at rest.
    is_full_pose: bool,
}

impl RigBuilder<'_> {
    pub(super) fn add_animation(&mut self, node: &RigNode) {
        self.check_parts(node, &[NodePart::Label, NodePart::Arguments, NodePart::Children]);
        let Some(name) = self.declare_name(AssetKind::Animation, node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::ANIMATION);
        // After an error in `frames`, the longest length keeps the keys from being errors too.
        let frames =
            settings.positive_int("frames", limits::FRAMES as f32).unwrap_or(limits::FRAMES);
        let looping = settings.bool("looping").unwrap_or(false);

        let mut subanimations = self.read_subanimations(node, &name);
        let mut animation = AnimationSource {
            name: name.text.clone(),
            frames,
            looping,
            ..AnimationSource::default()
        };
        let cel_uses = self.add_keys(node, &mut animation, &mut subanimations);
        animation.subanimations =
            subanimations.into_iter().map(Subanimation::into_source).collect();
        self.replace_tag_animation(&mut animation);

        self.rig.source.animations.push(animation);
        self.rig.cel_uses.insert(name.text.clone(), cel_uses.into());
        if let Some(replaced) = self.rig.sprite_animations.get_mut(&name.text) {
            replaced.is_timed = true;
        }
        self.rig.animation_lengths.insert(name.text, frames);
        // Only the first animation past the limit is reported.
        if self.rig.animation_lengths.len() == limits::MEMBERS + 1 {
            self.report_too_many(name.span, limits::MEMBERS, "animations in one rig");
        }
    }

    /// Gives an animation the tracks of a node's keys, and lists the cels that those keys name.
    pub(super) fn add_keys(
        &mut self,
        node: &RigNode,
        animation: &mut AnimationSource,
        subanimations: &mut [Subanimation],
    ) -> Vec<CelUse> {
        let keyframes = self.read_keyframes(node, animation.frames, subanimations);
        self.add_tracks(animation, &keyframes);
        find_cel_uses(&keyframes)
    }

    /// Reads an animation's keys, and returns them in order of frame.
    fn read_keyframes(
        &mut self,
        animation: &RigNode,
        frames: u32,
        subanimations: &mut [Subanimation],
    ) -> Vec<Keyframe> {
        let mut keyframes = BTreeMap::new();
        for node in &animation.children {
            match node.first_word.text.as_str() {
                "key" => {
                    let Some(keyframe) = self.read_keyframe(node, frames, subanimations) else {
                        continue;
                    };
                    let Keyframe { frame, span, .. } = keyframe;
                    if let Some(earlier) = keyframes.insert(frame, keyframe) {
                        let error = Diagnostic::duplicate(
                            "a key on frame",
                            &frame.to_string(),
                            span,
                            earlier.span,
                        );
                        self.context.report(error.hint("put their bones in one key"));
                    }
                }
                // `read_subanimations` has read these.
                "subanimation" => {}
                _ => self.report_unknown_node(node, "an animation", &ANIMATION_KEYWORDS),
            }
        }
        keyframes.into_values().collect()
    }

    /// Reads one `key`. A child that names a subanimation adds to that one's timing, and not the
    /// pose.
    fn read_keyframe(
        &mut self,
        node: &RigNode,
        frames: u32,
        subanimations: &mut [Subanimation],
    ) -> Option<Keyframe> {
        self.check_parts(
            node,
            &[NodePart::Label, NodePart::Base, NodePart::Arguments, NodePart::Children],
        );
        let mut settings = Settings::new(self.context, node, parameters::KEY);
        let ease = settings.choice("ease", &EASES).unwrap_or(Ease::Smooth);
        let palette = settings.name("palette");
        let cycle = settings.number("cycle");

        let subanimation_index = |child: &RigNode| {
            subanimations
                .iter()
                .position(|subanimation| subanimation.name.text == child.first_word.text)
        };
        let mut bone_nodes = Vec::new();
        let mut timing_nodes = Vec::new();
        for child in &node.children {
            match subanimation_index(child) {
                Some(index) => timing_nodes.push((child, index)),
                None => bone_nodes.push(child),
            }
        }

        let mut pose = self.read_pose(node.base.as_ref(), bone_nodes);
        // These two channels belong to the whole rig, and are stored on its root.
        if let Some(palette) = palette {
            self.check_palette_exists(&palette);
            pose.insert((ROOT_INDEX, Channel::Palette), ChannelValue::Name(palette.text));
        }
        if let Some(cycle) = cycle {
            pose.insert((ROOT_INDEX, Channel::Cycle), ChannelValue::Numbers(scalar_value(cycle)));
        }

        let frame = self.read_frame_number(node, frames)?;
        for (child, index) in timing_nodes {
            self.add_timing_keys(&mut subanimations[index], child, frame, ease);
        }
        Some(Keyframe {
            frame,
            span: label_span(node),
            ease,
            pose,
            is_full_pose: node.base.is_some(),
        })
    }

    /// Returns a key's label as a frame, or reports that it is not one from 1 to `frames`.
    fn read_frame_number(&mut self, key: &RigNode, frames: u32) -> Option<u32> {
        if let Some(Expr { kind: ExprKind::Int(frame), .. }) = key.label
            && (1..=i64::from(frames)).contains(&frame)
        {
            return Some(frame as u32);
        }
        let message = format!("a key needs a frame from 1 to {frames}");
        let error = Diagnostic::new(Code::OutOfRange, label_span(key), message);
        self.context.report(error.hint("frames count from 1, up to the animation's `frames`"));
        None
    }

    /// Gives an animation a track for each channel of each bone that some keyframe sets.
    fn add_tracks(&self, animation: &mut AnimationSource, keyframes: &[Keyframe]) {
        let keyed_channels: BTreeSet<_> =
            keyframes.iter().flat_map(|keyframe| keyframe.pose.keys().copied()).collect();
        for (bone, channel) in keyed_channels {
            let mut keys = track_keys(keyframes, bone, channel, &mut animation.names);
            if channel == Channel::Frame {
                keys = even_out_cels(&keys, animation.frames, animation.looping);
            }
            animation.tracks.push(TrackSource {
                bone: self.rig.bones[bone].name.clone(),
                channel,
                keys,
            });
        }
    }
}

/// Extracts the keys of one channel of one bone. Looks and palettes are interned in `names`.
fn track_keys(
    keyframes: &[Keyframe],
    bone: usize,
    channel: Channel,
    names: &mut Vec<String>,
) -> Vec<Key> {
    // A full pose resets the bones, but leaves the rig's palette and its colour cycle alone.
    let is_bone_channel = !matches!(channel, Channel::Palette | Channel::Cycle);
    let mut keys = Vec::new();
    for keyframe in keyframes {
        let value = match keyframe.pose.get(&(bone, channel)) {
            Some(ChannelValue::Numbers(numbers)) => *numbers,
            Some(ChannelValue::Cel(cel, _)) => scalar_value(*cel as f32),
            Some(ChannelValue::Name(name)) => scalar_value(intern_name(names, name) as f32),
            None if keyframe.is_full_pose && is_bone_channel => channel.rest_value(),
            None => continue,
        };
        keys.push(Key { frame: keyframe.frame, value, ease: keyframe.ease });
    }
    keys
}

/// Returns the number that a key stores for a look or a palette. That is 0 for `plain`, and
/// otherwise its position in `names`, counting from 1. A new name is added to `names`.
pub(super) fn intern_name(names: &mut Vec<String>, name: &str) -> usize {
    if name == PLAIN {
        return 0;
    }
    if let Some(index) = names.iter().position(|existing| existing == name) {
        return index + 1;
    }
    names.push(name.into());
    names.len()
}

/// Lists each `frame:` in an animation's keys, with the look that its bone has on that key.
fn find_cel_uses(keyframes: &[Keyframe]) -> Vec<CelUse> {
    let mut uses = Vec::new();
    let mut looks_by_bone: BTreeMap<usize, &str> = BTreeMap::new();
    for keyframe in keyframes {
        if keyframe.is_full_pose {
            for look in looks_by_bone.values_mut() {
                *look = PLAIN;
            }
        }
        for (&(bone, channel), value) in &keyframe.pose {
            if let (Channel::Look, ChannelValue::Name(look)) = (channel, value) {
                looks_by_bone.insert(bone, look);
            }
        }
        for (&(bone, _), value) in &keyframe.pose {
            if let &ChannelValue::Cel(cel, span) = value {
                let look = looks_by_bone.get(&bone).map(|&look| look.to_owned());
                uses.push(CelUse { span, cel, bone, look });
            }
        }
    }
    uses
}

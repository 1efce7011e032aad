//! Edits of an animation's keyframes, which are its `key` nodes.
//!
//! A channel is one property that can be animated, such as a bone's `turn`. A subanimation is an
//! animation that plays inside another. A keyframe's base is the named pose that it starts from, as
//! in `key 1: guard`.

use passframe_compiler::editing::SourceNode;
use passframe_compiler::editing::parameters::{CHANNELS, KEY, Parameters, TIMING};

use crate::draft::{Draft, EditResult, snippet_with_label};

/// A part of each keyframe that can be edited by itself. Each track is a row of the dope sheet,
/// which is the Animations tab's grid of keyframes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track {
    /// The name of a bone or a subanimation, or `None` for the `key` node itself.
    pub(crate) target: Option<String>,
    /// The name of one of the target's arguments, or `None` for all of them.
    pub(crate) channel: Option<&'static str>,
}

/// A copy of what one track has on one keyframe.
#[derive(Clone)]
pub(crate) struct CopiedKeyframe {
    track: Track,
    /// The whole `key` node that the copy was taken from.
    keyframe: SourceNode,
    /// The name and the source of each of the track's arguments.
    values: Vec<(String, String)>,
}

/// Edits the keyframes of one of a rig's own animations.
pub(crate) struct KeyframeEditor<'d> {
    pub(crate) draft: &'d mut Draft,
    pub(crate) rig: &'d str,
    pub(crate) animation: &'d str,
}

/// Lists an animation's keyframes in source order, each with its frame.
pub(crate) fn keyframes(animation: &SourceNode) -> impl Iterator<Item = (u32, &SourceNode)> {
    let nodes = animation.children.iter().filter(|node| node.first_word() == "key");
    nodes.filter_map(|keyframe| Some((keyframe.name().parse().ok()?, keyframe)))
}

/// Lists the frames on which an animation has keyframes, in source order.
pub(crate) fn keyed_frames(animation: &SourceNode) -> impl Iterator<Item = u32> {
    keyframes(animation).map(|(frame, _)| frame)
}

pub(crate) fn keyframe_at(animation: &SourceNode, frame: u32) -> Option<&SourceNode> {
    let (_, keyframe) = keyframes(animation).find(|&(keyed_frame, _)| keyed_frame == frame)?;
    Some(keyframe)
}

/// Whether a keyframe has nothing but an easing: no pose, no values and no comment.
fn is_empty(keyframe: &SourceNode) -> bool {
    keyframe.base().is_none()
        && keyframe.children.is_empty()
        && keyframe.named_arguments(KEY).all(|(name, _)| name == "ease")
        && !keyframe.to_snippet().contains("//")
}

impl Track {
    /// The track of whole keyframes, with all that is in them.
    pub(crate) const WHOLE: Track = Track { target: None, channel: None };

    /// Returns the track of all the channels of a bone or a subanimation.
    pub(crate) fn for_target(target: &str) -> Track {
        Track { target: Some(target.into()), channel: None }
    }

    /// Returns the parameters of the track's nodes in an animation.
    pub(crate) fn parameters(&self, animation: &SourceNode) -> Parameters {
        match &self.target {
            None => KEY,
            Some(target) if animation.child("subanimation", target).is_some() => TIMING,
            Some(_) => CHANNELS,
        }
    }

    /// Whether the track is a channel with this name, or is all of its target's channels.
    pub(crate) fn includes_channel(&self, name: &str) -> bool {
        self.channel.is_none_or(|channel| channel == name)
    }

    /// Finds the track's node in a keyframe. If one bone has two nodes, the later one counts.
    pub(crate) fn node_in<'k>(&self, keyframe: &'k SourceNode) -> Option<&'k SourceNode> {
        match &self.target {
            Some(target) => keyframe.children.iter().rfind(|node| node.first_word() == target),
            None => Some(keyframe),
        }
    }

    /// Copies what the track has on a frame. Returns `None` if nothing is written there.
    pub(crate) fn copy(&self, animation: &SourceNode, frame: u32) -> Option<CopiedKeyframe> {
        let keyframe = keyframe_at(animation, frame)?;
        let node = self.node_in(keyframe)?;
        let mut values = Vec::new();
        for (name, argument) in node.named_arguments(self.parameters(animation)) {
            if self.includes_channel(name) {
                values.push((name.into(), node.text(&argument.value).into()));
            }
        }
        if self.channel.is_some() && values.is_empty() {
            return None;
        }
        Some(CopiedKeyframe { track: self.clone(), keyframe: keyframe.clone(), values })
    }
}

impl KeyframeEditor<'_> {
    /// Finds the animation's node. Each change to the draft makes the previous node out of date.
    fn animation_node(&self) -> Result<&SourceNode, String> {
        self.draft.require_own_node(self.rig, "animation", self.animation)
    }

    /// Inserts the source of a new keyframe among the others, in order of frame.
    fn insert(&mut self, frame: u32, snippet: &str) -> EditResult {
        let animation = self.animation_node()?;
        if keyframe_at(animation, frame).is_some() {
            return Err(format!("Frame {frame} already has a keyframe"));
        }
        // The keyframe goes after the earlier keyframes, and after any other node, such as a
        // subanimation.
        let predecessor = animation.children.iter().rfind(|node| {
            node.first_word() != "key" || node.name().parse().is_ok_and(|other: u32| other < frame)
        });
        let change = animation.insert_child(predecessor, snippet);
        self.draft.apply([change])
    }

    /// Adds an empty keyframe on a frame that has none.
    pub(crate) fn ensure_keyframe(&mut self, frame: u32) -> EditResult {
        if keyframe_at(self.animation_node()?, frame).is_some() {
            return Ok(());
        }
        self.insert(frame, &format!("key {frame}"))
    }

    /// Sets some of a track's arguments on a frame, and adds the keyframe if there is none. Each of
    /// `values` is a name and the source of a value.
    pub(crate) fn set(
        &mut self,
        frame: u32,
        track: &Track,
        values: &[(&str, String)],
    ) -> EditResult {
        self.ensure_keyframe(frame)?;
        let animation = self.animation_node()?;
        let keyframe = keyframe_at(animation, frame).ok_or("The keyframe could not be added")?;
        let changes = match track.node_in(keyframe) {
            Some(node) => node.set_arguments(track.parameters(animation), values),
            None => {
                let target = track.target.as_deref().unwrap_or_default();
                let arguments: Vec<_> =
                    values.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                let snippet = format!("{target}({})", arguments.join(", "));
                vec![keyframe.insert_child(keyframe.children.last(), &snippet)]
            }
        };
        self.draft.apply(changes)
    }

    /// Sets or removes the named pose on a frame, and adds the keyframe if there is none.
    pub(crate) fn set_pose(&mut self, frame: u32, pose: Option<&str>) -> EditResult {
        self.ensure_keyframe(frame)?;
        let Some(keyframe) = keyframe_at(self.animation_node()?, frame) else { return Ok(()) };
        self.draft.apply([keyframe.set_base(pose)])
    }

    /// Deletes a subanimation, and its nodes in every keyframe.
    pub(crate) fn delete_subanimation(&mut self, name: &str) -> EditResult {
        let frames: Vec<_> = keyed_frames(self.animation_node()?).collect();
        for frame in frames {
            self.delete(frame, &Track::for_target(name))?;
        }
        let Some(node) = self.animation_node()?.child("subanimation", name) else { return Ok(()) };
        self.draft.apply([node.remove()])
    }

    /// Deletes what a track has on a frame. A keyframe that is left empty is deleted too.
    pub(crate) fn delete(&mut self, frame: u32, track: &Track) -> EditResult {
        let animation = self.animation_node()?;
        let Some(keyframe) = keyframe_at(animation, frame) else { return Ok(()) };
        let Some(node) = track.node_in(keyframe) else { return Ok(()) };
        // A bone's or a subanimation's node goes with its last channel. A `key` node may still hold
        // other nodes, so it loses only the argument.
        let changes = match track.channel {
            None if track.target.is_none() => vec![keyframe.remove()],
            Some(channel) if track.target.is_none() || node.arguments.len() > 1 => {
                node.remove_argument(track.parameters(animation), channel)
            }
            _ => vec![keyframe.remove_child(node)],
        };
        self.draft.apply(changes)?;

        match keyframe_at(self.animation_node()?, frame) {
            Some(keyframe) if is_empty(keyframe) => self.draft.apply([keyframe.remove()]),
            _ => Ok(()),
        }
    }

    /// Pastes a copy on a frame. A whole keyframe needs a free frame. Any other track joins the
    /// keyframe that is there, or starts one with the easing of the original.
    pub(crate) fn paste(&mut self, frame: u32, copied: &CopiedKeyframe) -> EditResult {
        if copied.track == Track::WHOLE {
            return self.insert(frame, &snippet_with_label(&copied.keyframe, &frame.to_string()));
        }
        if let Some(easing) = copied.keyframe.argument_text(KEY, "ease")
            && keyframe_at(self.animation_node()?, frame).is_none()
        {
            self.set(frame, &Track::WHOLE, &[("ease", easing.into())])?;
        }
        let values: Vec<_> =
            copied.values.iter().map(|(name, value)| (name.as_str(), value.clone())).collect();
        self.set(frame, &copied.track, &values)
    }

    /// Moves what a track has on one frame to another frame.
    pub(crate) fn retime(&mut self, track: &Track, from: u32, to: u32) -> EditResult {
        let animation = self.animation_node()?;
        if from == to {
            return Ok(());
        }
        let Some(copied) = track.copy(animation, from) else { return Ok(()) };

        // A whole keyframe that keeps its place in the order needs only a new number.
        let span = from.min(to)..=from.max(to);
        let keeps_order =
            keyed_frames(animation).all(|frame| frame == from || !span.contains(&frame));
        if keeps_order
            && *track == Track::WHOLE
            && let Some(label) = &copied.keyframe.label
        {
            return self.draft.apply([copied.keyframe.replace(label, to.to_string())]);
        }
        self.paste(to, &copied)?;
        self.delete(from, track)
    }
}

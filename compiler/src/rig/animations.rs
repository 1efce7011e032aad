//! Poses, and the animations that are keyed from them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use passframe_runtime::rig::{AnimationSource, Channel, Ease, Key, TrackSource};

use super::settings::Settings;
use super::{Builder, Has};
use crate::diagnostic::wording::choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, Node};

/// How far bones, by their indexes, are from rest.
pub(super) type Pose = BTreeMap<(usize, Channel), Vec2>;

const EASES: [(&str, Ease); 5] = [
    ("smooth", Ease::Smooth),
    ("linear", Ease::Linear),
    ("slow_start", Ease::SlowStart),
    ("slow_end", Ease::SlowEnd),
    ("snap", Ease::Snap),
];

struct KeyedPose {
    span: Span,
    ease: Ease,
    pose: Pose,
    /// It names a pose, and so puts the bones that it does not mention at rest.
    whole: bool,
}

impl Builder<'_> {
    pub(super) fn pose(&mut self, node: &Node) {
        self.allow(node, &[Has::Label, Has::Base, Has::Children]);
        let pose = self.posed(node);
        if let Some(name) = self.declared(node) {
            self.rig.poses.insert(name.text, pose);
        }
    }

    /// The pose that a line names after its `:`, with the line's own bones laid over it.
    fn posed(&mut self, node: &Node) -> Pose {
        let base = node.base.as_ref().map(|base| (base, self.rig.poses.get(&base.text).cloned()));
        if let Some((base, None)) = base {
            let hint = "a pose must be written before the poses that build on it";
            self.missing("pose", base, |rig| rig.poses.keys().map(String::as_str).collect(), hint);
        }
        let mut pose = base.and_then(|base| base.1).unwrap_or_default();
        for child in &node.children {
            self.allow(child, &[Has::Arguments]);
            let bone =
                self.bone_index(&child.word, "each line here names a bone, as in `head(turn: 10)`");
            let mut settings = Settings::new(self.context, child, &["turn?", "move?", "scale?"]);
            let values = [
                (Channel::Turn, settings.number("turn").map(|turn| Vec2::new(turn, 0.0))),
                (Channel::Move, settings.point("move")),
                (Channel::Scale, settings.pair("scale")),
            ];
            pose.extend(
                values.into_iter().filter_map(|(channel, value)| Some(((bone?, channel), value?))),
            );
        }
        pose
    }

    pub(super) fn animation(&mut self, node: &Node) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Children]);
        let Some(name) = self.declared(node) else { return };
        let mut settings = Settings::new(self.context, node, &["frames", "looping?"]);
        let frames = settings
            .whole("frames", 1.0, limits::FRAMES as f32)
            .map_or(limits::FRAMES, i32::cast_unsigned);
        let looping = settings.switch("looping").unwrap_or(false);

        let mut keys: BTreeMap<u32, KeyedPose> = BTreeMap::new();
        for child in &node.children {
            if child.word.text != "key" {
                self.unknown_word(child, "an animation", &["key"]);
            } else if let Some((frame, key)) = self.key(child, frames) {
                let again = key.span;
                if let Some(first) = keys.insert(frame, key) {
                    let error = Diagnostic::duplicate(
                        "a key on frame",
                        &frame.to_string(),
                        again,
                        first.span,
                    );
                    self.context.report(error.hint("put their bones in one key"));
                }
            }
        }

        let moved: BTreeSet<_> = keys.values().flat_map(|key| key.pose.keys().copied()).collect();
        let tracks = moved.into_iter().map(|(bone, channel)| {
            let rest = if channel == Channel::Scale { Vec2::ONE } else { Vec2::ZERO };
            let keys = keys.iter().filter_map(|(&frame, key)| {
                let value =
                    key.pose.get(&(bone, channel)).copied().or(key.whole.then_some(rest))?;
                Some(Key { frame, value, ease: key.ease })
            });
            TrackSource { bone: self.rig.bones[bone].name.clone(), channel, keys: keys.collect() }
        });
        let animation =
            AnimationSource { name: name.text.clone(), frames, looping, tracks: tracks.collect() };
        self.rig.source.animations.push(animation);
        self.rig.animations.insert(name.text, frames);
        if self.rig.animations.len() == limits::MEMBERS + 1 {
            self.context.report(Diagnostic::too_many(
                name.span,
                limits::MEMBERS,
                "animations in one rig",
            ));
        }
    }

    fn key(&mut self, node: &Node, frames: u32) -> Option<(u32, KeyedPose)> {
        self.allow(node, &[Has::Label, Has::Base, Has::Arguments, Has::Children]);
        let ease = Settings::new(self.context, node, &["ease?"]).word("ease").and_then(|name| {
            let found = EASES.into_iter().find(|ease| ease.0 == name.text);
            let error = Diagnostic::new(
                Code::BadRig,
                name.span,
                format!("there is no ease `{}`", name.text),
            );
            let error = error.maybe_hint(choices(&name.text, EASES.map(|ease| ease.0)));
            self.context.diagnostics.extend(found.is_none().then_some(error));
            found
        });
        let (pose, ease) = (self.posed(node), ease.unwrap_or(EASES[0]).1);
        match node.label {
            Some(Expr { kind: ExprKind::Int(frame), span })
                if (1..=frames.into()).contains(&frame) =>
            {
                Some((frame as u32, KeyedPose { span, ease, pose, whole: node.base.is_some() }))
            }
            ref other => {
                let span = other.as_ref().map_or(node.word.span, |label| label.span);
                let error = Diagnostic::new(
                    Code::OutOfRange,
                    span,
                    format!("a key needs a frame from 1 to {frames}"),
                );
                self.context
                    .report(error.hint("frames count from 1, up to the animation's `frames`"));
                None
            }
        }
    }
}

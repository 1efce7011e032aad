//! Animations: keys, made into a track for each channel of each bone.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use passframe_runtime::rig::{AnimationSource, Channel, Ease, Key, PLAIN, TrackSource};

use super::cels::{CelUse, even_out};
use super::parameters;
use super::poses::{Keyed, Pose};
use super::settings::Settings;
use super::subanimations::Inner;
use super::{Builder, Has};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind, RigNode};

pub const EASES: [(&str, Ease); 6] = [
    ("smooth", Ease::Smooth),
    ("linear", Ease::Linear),
    ("slow_start", Ease::SlowStart),
    ("slow_end", Ease::SlowEnd),
    ("overshoot", Ease::Overshoot),
    ("snap", Ease::Snap),
];

struct KeyedPose {
    span: Span,
    ease: Ease,
    pose: Pose,
    /// It names a pose, and so puts the bones that it does not mention at rest.
    whole: bool,
}

/// What a key holds for a look or a palette. It is added to `names` if it is new.
pub(super) fn number_of(names: &mut Vec<String>, name: &str) -> usize {
    if name != PLAIN && names.iter().all(|known| known != name) {
        names.push(name.into());
    }
    names.iter().position(|known| known == name).map_or(0, |index| index + 1)
}

/// Each `frame:` among an animation's keys, with the look that its bone has by then.
fn cel_uses(keys: &BTreeMap<u32, KeyedPose>) -> Vec<CelUse> {
    let mut uses = Vec::new();
    let mut looks: BTreeMap<usize, &str> = BTreeMap::new();
    for key in keys.values() {
        if key.whole {
            for look in looks.values_mut() {
                *look = PLAIN;
            }
        }
        for (&(bone, channel), keyed) in &key.pose {
            if let (Channel::Look, Keyed::Name(look)) = (channel, keyed) {
                looks.insert(bone, look);
            }
        }
        for (&(bone, _), keyed) in &key.pose {
            if let &Keyed::Cel(cel, span) = keyed {
                let look = looks.get(&bone).map(|&look| look.to_owned());
                uses.push(CelUse { span, cel, bone, look });
            }
        }
    }
    uses
}

impl Builder<'_> {
    pub(super) fn animation(&mut self, node: &RigNode) {
        self.allow(node, &[Has::Label, Has::Arguments, Has::Children]);
        let Some(name) = self.declared(node) else { return };
        let mut settings = Settings::new(self.context, node, parameters::ANIMATION);
        let frames = settings
            .whole("frames", 1.0, limits::FRAMES as f32)
            .map_or(limits::FRAMES, i32::cast_unsigned);
        let looping = settings.switch("looping").unwrap_or(false);

        let mut inner = self.subanimations(node, &name);
        let mut keys: BTreeMap<u32, KeyedPose> = BTreeMap::new();
        for line in node.children.iter().filter(|line| line.first_word.text != "subanimation") {
            if line.first_word.text != "key" {
                self.unknown_word(line, "an animation", &["key", "subanimation"]);
            } else if let Some((frame, key)) = self.key(line, frames, &mut inner) {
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

        let mut animation =
            AnimationSource { name: name.text.clone(), frames, looping, ..<_>::default() };
        animation.tracks = self.tracks(&keys, &mut animation.names);
        for track in animation.tracks.iter_mut().filter(|track| track.channel == Channel::Frame) {
            track.keys = even_out(&track.keys, frames, looping);
        }
        self.rig.cel_uses.insert(name.text.clone(), cel_uses(&keys).into());
        animation.subanimations = inner.into_iter().map(Inner::into_source).collect();
        self.take_over_tag(&mut animation);
        self.rig.source.animations.push(animation);
        self.rig.animation_lengths.insert(name.text, frames);
        if self.rig.animation_lengths.len() == limits::MEMBERS + 1 {
            self.context.report(Diagnostic::too_many(
                name.span,
                limits::MEMBERS,
                "animations in one rig",
            ));
        }
    }

    fn tracks(&self, keys: &BTreeMap<u32, KeyedPose>, names: &mut Vec<String>) -> Vec<TrackSource> {
        let moved: BTreeSet<_> = keys.values().flat_map(|key| key.pose.keys().copied()).collect();
        let tracks = moved.into_iter().map(|(bone, channel)| {
            let keys = keys.iter().filter_map(|(&frame, key)| {
                let value = match key.pose.get(&(bone, channel)) {
                    Some(Keyed::Numbers(value)) => *value,
                    Some(Keyed::Cel(cel, _)) => Vec4::X * *cel as f32,
                    Some(Keyed::Name(name)) => Vec4::X * number_of(names, name) as f32,
                    None if key.whole && channel < Channel::Palette => channel.rest_value(),
                    None => return None,
                };
                Some(Key { frame, value, ease: key.ease })
            });
            TrackSource { bone: self.rig.bones[bone].name.clone(), channel, keys: keys.collect() }
        });
        tracks.collect()
    }

    fn key(
        &mut self,
        node: &RigNode,
        frames: u32,
        inner: &mut [Inner],
    ) -> Option<(u32, KeyedPose)> {
        self.allow(node, &[Has::Label, Has::Base, Has::Arguments, Has::Children]);
        let mut settings = Settings::new(self.context, node, parameters::KEY);
        let ease = settings.choice("ease", &EASES).unwrap_or(Ease::Smooth);
        let (palette, cycle) = (settings.word("palette"), settings.number("cycle"));

        let is_bone =
            |line: &&RigNode| inner.iter().all(|inner| inner.name.text != line.first_word.text);
        let (bones, timings): (Vec<_>, Vec<_>) = node.children.iter().partition(is_bone);
        let mut pose = self.posed(node.base.as_ref(), bones);
        pose.extend(
            palette.map(|name| ((0, Channel::Palette), Keyed::Name(self.known_palette(&name)))),
        );
        pose.extend(cycle.map(|places| ((0, Channel::Cycle), Keyed::Numbers(Vec4::X * places))));
        match node.label {
            Some(Expr { kind: ExprKind::Int(frame), span })
                if (1..=frames.into()).contains(&frame) =>
            {
                timings.into_iter().for_each(|line| self.time(line, frame as u32, ease, inner));
                Some((frame as u32, KeyedPose { span, ease, pose, whole: node.base.is_some() }))
            }
            ref other => {
                let span = other.as_ref().map_or(node.first_word.span, |label| label.span);
                let message = format!("a key needs a frame from 1 to {frames}");
                let error = Diagnostic::new(Code::OutOfRange, span, message);
                self.context
                    .report(error.hint("frames count from 1, up to the animation's `frames`"));
                None
            }
        }
    }
}

//! Poses: how far bones are from rest.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use passframe_runtime::rig::Channel;

use super::parameters;
use super::settings::Settings;
use super::{Builder, Has};
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{Name, RigNode};

/// By each bone's index.
pub(super) type Pose = BTreeMap<(usize, Channel), Keyed>;

#[derive(Clone, Debug)]
pub(super) enum Keyed {
    Numbers(Vec4),
    Name(String),
    /// A sprite's frame, and where it is written.
    Cel(u32, Span),
}

impl Builder<'_> {
    pub(super) fn pose(&mut self, node: &RigNode) {
        self.allow(node, &[Has::Label, Has::Base, Has::Children]);
        let pose = self.posed(node.base.as_ref(), &node.children);
        if let Some(name) = self.declared(node) {
            self.rig.poses.insert(name.text, pose);
        }
    }

    /// A named pose, with some lines of bones laid over it.
    pub(super) fn posed<'n>(
        &mut self,
        base: Option<&Name>,
        lines: impl IntoIterator<Item = &'n RigNode>,
    ) -> Pose {
        let base = base.map(|base| (base, self.rig.poses.get(&base.text).cloned()));
        if let Some((base, None)) = base {
            let hint = "a pose must be written before the poses that build on it";
            self.missing("pose", base, |rig| rig.poses.keys().map(String::as_str).collect(), hint);
        }
        let mut pose = base.and_then(|base| base.1).unwrap_or_default();
        lines.into_iter().for_each(|line| self.pose_bone(line, &mut pose));
        pose
    }

    fn pose_bone(&mut self, line: &RigNode, pose: &mut Pose) {
        self.allow(line, &[Has::Arguments]);
        let bone = self
            .bone_index(&line.first_word, "each line here names a bone, as in `head(turn: 10)`");
        let mut settings = Settings::new(self.context, line, parameters::CHANNELS);
        let (one, two) = (|x: f32| Vec4::X * x, |xy: Vec2| Vec4::from((xy, Vec2::ZERO)));
        let (look, tint) = (settings.word("look"), settings.written("tint"));
        let cel =
            settings.whole("frame", 1.0, limits::RIG_MAGNITUDE).zip(settings.written("frame"));
        let values = [
            (Channel::Turn, settings.number("turn").map(one)),
            (Channel::Move, settings.point("move").map(two)),
            (Channel::Scale, settings.pair("scale").map(two)),
            (Channel::Skew, settings.along("skew").map(two)),
            (Channel::Alpha, settings.share("alpha").map(one)),
            (Channel::Visible, settings.switch("visible").map(|on| one(on.into()))),
            (Channel::Layer, settings.layer().map(|layer| one(layer as f32))),
            (
                Channel::Tint,
                tint.map(|tint| (Vec3::from(self.rgb(tint).map(f32::from)) / 255.0).extend(1.0)),
            ),
        ];
        let Some(bone) = bone else { return };
        pose.extend(
            values
                .into_iter()
                .filter_map(|(channel, value)| Some(((bone, channel), Keyed::Numbers(value?)))),
        );
        if let Some((cel, written)) = cel {
            pose.insert((bone, Channel::Frame), Keyed::Cel(cel.cast_unsigned(), written.span));
        }

        if let Some(Name { text, span }) = look {
            let looks = &self.rig.bones[bone].looks;
            if !looks.contains_key(&text)
                && !self.rig.incomplete
                && !self.context.suppresses_unknown_name(&text, None)
            {
                let message = format!("the bone `{}` has no look `{text}`", line.first_word.text);
                let error = Diagnostic::new(Code::UnknownAsset, span, message).label("not found");
                self.context.report(
                    error.maybe_hint(suggest_choices(&text, looks.keys().map(String::as_str))),
                );
            }
            pose.insert((bone, Channel::Look), Keyed::Name(text));
        }
    }
}

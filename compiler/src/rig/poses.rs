//! Poses, which say how bones differ from their rest state.
//!
//! A *channel* is one property of a bone, such as its turn or its scale. Poses exist only in the
//! compiler. A package has the keys that they are written out into.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use passframe_runtime::rig::Channel;

use super::builder::{NodePart, RigBuilder};
use super::settings::Settings;
use super::{parameters, scalar_value, vec2_value};
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::AssetKind;
use crate::source::Span;
use crate::syntax::ast::{Name, RigNode};

/// The values that a pose sets, keyed by the bone's index and the channel.
pub(super) type Pose = BTreeMap<(usize, Channel), ChannelValue>;

#[derive(Clone, Debug)]
pub(super) enum ChannelValue {
    /// A value that a key stores as it is.
    Numbers(Vec4),
    /// The name of a look (one of a bone's alternative sets of shapes) or a palette.
    Name(String),
    /// A cel (one of a sprite's frames), counting from 1, and the span where it is written.
    Cel(u32, Span),
}

impl RigBuilder<'_> {
    pub(super) fn add_pose(&mut self, node: &RigNode) {
        self.check_parts(node, &[NodePart::Label, NodePart::Base, NodePart::Children]);
        let pose = self.read_pose(node.base.as_ref(), &node.children);
        if let Some(name) = self.declare_name(AssetKind::Pose, node) {
            self.rig.poses.insert(name.text, pose);
        }
    }

    /// Makes a pose by applying nodes such as `head(turn: 10)` to a copy of the pose named `base`.
    pub(super) fn read_pose<'n>(
        &mut self,
        base: Option<&Name>,
        bone_nodes: impl IntoIterator<Item = &'n RigNode>,
    ) -> Pose {
        let mut pose = Pose::new();
        if let Some(base) = base {
            if let Some(base_pose) = self.rig.poses.get(&base.text) {
                pose = base_pose.clone();
            } else {
                let hint = "a pose must be written before the poses that build on it";
                self.report_missing(AssetKind::Pose, base, hint);
            }
        }
        for node in bone_nodes {
            self.pose_bone(node, &mut pose);
        }
        pose
    }

    /// Sets the channels that a node gives for its bone. They are checked even if the bone is
    /// unknown.
    fn pose_bone(&mut self, node: &RigNode, pose: &mut Pose) {
        self.check_parts(node, &[NodePart::Arguments]);
        let hint = "each line here names a bone, as in `head(turn: 10)`";
        let bone = self.resolve_bone(&node.first_word, hint);
        let mut settings = Settings::new(self.context, node, parameters::CHANNELS);
        let look = settings.name("look");
        let cel = read_cel(&mut settings);
        let numeric_channels = read_numeric_channels(&mut settings);
        let tint = settings.argument("tint").map(|tint| self.read_rgb(tint));

        let Some(bone) = bone else { return };
        for (channel, numbers) in numeric_channels {
            if let Some(numbers) = numbers {
                pose.insert((bone, channel), ChannelValue::Numbers(numbers));
            }
        }
        if let Some(rgb) = tint {
            let multiplier = Vec3::from(rgb.map(f32::from)) / 255.0;
            pose.insert((bone, Channel::Tint), ChannelValue::Numbers(multiplier.extend(1.0)));
        }
        if let Some(cel) = cel {
            pose.insert((bone, Channel::Frame), cel);
        }
        if let Some(look) = look {
            self.check_look_exists(bone, &look);
            pose.insert((bone, Channel::Look), ChannelValue::Name(look.text));
        }
    }

    fn check_look_exists(&mut self, bone: usize, look: &Name) {
        let bone = &self.rig.bones[bone];
        if bone.cel_counts_by_look.contains_key(&look.text)
            || self.suppresses_unknown_name(&look.text)
        {
            return;
        }
        let message = format!("the bone `{}` has no look `{}`", bone.name, look.text);
        let look_names = bone.cel_counts_by_look.keys().map(String::as_str);
        let error = Diagnostic::new(Code::UnknownAsset, look.span, message)
            .label("not found")
            .maybe_hint(suggest_choices(&look.text, look_names));
        self.context.report(error);
    }
}

fn read_cel(settings: &mut Settings) -> Option<ChannelValue> {
    let cel = settings.positive_int("frame", limits::RIG_MAGNITUDE)?;
    Some(ChannelValue::Cel(cel, settings.argument("frame")?.span))
}

/// Reads the channels whose settings are plain numbers. A channel that is not set has `None`.
fn read_numeric_channels(settings: &mut Settings) -> [(Channel, Option<Vec4>); 7] {
    [
        (Channel::Turn, settings.number("turn").map(scalar_value)),
        (Channel::Move, settings.point("move").map(vec2_value)),
        (Channel::Scale, settings.pair("scale").map(vec2_value)),
        (Channel::Skew, settings.pair_or_x("skew").map(vec2_value)),
        (Channel::Alpha, settings.fraction("alpha").map(scalar_value)),
        (Channel::Visible, settings.bool("visible").map(f32::from).map(scalar_value)),
        (Channel::Layer, settings.layer().map(|layer| scalar_value(layer as f32))),
    ]
}

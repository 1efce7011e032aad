//! Asking for edits of the selected animation's keyframes.
//!
//! To key a channel, such as a bone's rotation, is to write its value in a keyframe.

use glam::Vec4Swizzles;
use passframe_render::RigPreview;
use passframe_runtime::rig::Channel;

use super::channels::{channel_name, current_value, format_value};
use crate::draft::EditResult;
use crate::edits::keyframes::{KeyframeEditor, Track};
use crate::tab_context::TabContext;
use crate::widgets::skeleton::{BoneDrag, Tool};
use crate::widgets::viewport::Viewport;

/// The smallest size of a dragged scale. At 0 a bone would have no handle to drag back.
const MIN_SCALE: f32 = 0.1;

/// Asks for an edit of the selected animation. The edit is rejected unless the rig itself declares
/// that animation.
pub(super) fn edit_keyframes(
    tab: &mut TabContext,
    label: impl Into<String>,
    edit: impl FnOnce(&mut KeyframeEditor) -> EditResult + 'static,
) {
    let rig = tab.selection.rig.clone();
    let animation = tab.selection.animation.clone();
    tab.request_edit(label, move |draft| {
        if draft.own_node(&rig, "animation", &animation).is_none() {
            return Err("This animation is read-only; copy it first, in the right panel".into());
        }
        edit(&mut KeyframeEditor { draft, rig: &rig, animation: &animation })
    });
}

/// Keys a dragged bone on the preview's frame.
pub(super) fn pose_bone(
    viewport: &Viewport,
    tab: &mut TabContext,
    preview: RigPreview,
    tool: Tool,
    drag: BoneDrag,
) {
    let Some(animation) = preview.animation else { return };
    let channel = match tool {
        Tool::Rotate => Channel::Turn,
        Tool::Move => Channel::Move,
        Tool::Scale => Channel::Scale,
    };
    let old_value = animation.sample_channel(preview.rig, drag.bone, channel, preview.frame).xy();
    let new_value = if tool == Tool::Scale {
        // A scale snaps ten times as finely as an angle or a position.
        let scale = viewport.snap(old_value * drag.delta * 10.0) / 10.0;
        scale.map(|factor| factor.abs().max(MIN_SCALE).copysign(factor))
    } else {
        viewport.snap(old_value + drag.delta)
    };

    let track = Track::for_target(&tab.build.bone_names(preview.rig)[drag.bone]);
    let frame = preview.frame as u32;
    let values = [(channel_name(channel), format_value(channel, new_value))];
    edit_keyframes(tab, "Pose bone", move |editor| editor.set(frame, &track, &values));
}

/// Adds a keyframe that holds the current value of each animated channel in a track. A selected bone
/// with no such channel has its rotation keyed.
pub(super) fn add_keyframe(tab: &mut TabContext, preview: RigPreview, track: &Track, frame: u32) {
    let bone_names = tab.build.bone_names(preview.rig);
    let mut channels = animated_channels(preview);
    if let Some(target) = &track.target {
        let Some(selected) = bone_names.iter().position(|name| name == target) else {
            tab.reject("Key a subanimation's time, speed or weight in the right panel");
            return;
        };
        channels.retain(|&(bone, channel)| bone == selected && track.includes_channel(channel));
        if channels.is_empty() {
            channels.push((selected, channel_name(Channel::Turn)));
        }
    }

    let mut keyed_values = Vec::new();
    for (bone, channel) in channels {
        if let Some(value) = current_value(preview, bone, channel) {
            keyed_values.push((Track::for_target(&bone_names[bone]), channel, value));
        }
    }
    edit_keyframes(tab, "Add keyframe", move |editor| {
        editor.ensure_keyframe(frame)?;
        for (track, channel, value) in keyed_values {
            editor.set(frame, &track, &[(channel, value)])?;
        }
        Ok(())
    });
}

/// Lists the bone and the name of each channel that the preview's animation has keys for.
fn animated_channels(preview: RigPreview) -> Vec<(usize, &'static str)> {
    let Some(animation) = preview.animation else { return Vec::new() };
    animation.tracks().map(|(bone, channel, _)| (bone, channel_name(channel))).collect()
}

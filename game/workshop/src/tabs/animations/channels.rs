//! Turning a compiled animation's channels back into source. A channel is one property that can be
//! animated, such as a bone's rotation.

use glam::{Vec2, Vec4Swizzles};
use passframe_compiler::editing::{format_number, format_point};
use passframe_render::RigPreview;
use passframe_runtime::rig::Channel;

/// The channels whose values are numbers or points.
const NUMERIC_CHANNELS: [Channel; 7] = [
    Channel::Turn,
    Channel::Move,
    Channel::Scale,
    Channel::Skew,
    Channel::Alpha,
    Channel::Layer,
    Channel::Frame,
];

/// Returns the name of the argument that sets a channel in a keyframe.
pub(super) fn channel_name(channel: Channel) -> &'static str {
    match channel {
        Channel::Turn => "turn",
        Channel::Move => "move",
        Channel::Scale => "scale",
        Channel::Skew => "skew",
        Channel::Frame => "frame",
        Channel::Tint => "tint",
        Channel::Alpha => "alpha",
        Channel::Visible => "visible",
        Channel::Layer => "layer",
        Channel::Look => "look",
        Channel::Palette => "palette",
        Channel::Cycle => "cycle",
    }
}

/// Writes a numeric channel's value, as a single number wherever that is enough.
pub(super) fn format_value(channel: Channel, value: Vec2) -> String {
    let needs_point = match channel {
        Channel::Move => true,
        Channel::Scale => value.x != value.y,
        Channel::Skew => value.y != 0.0,
        _ => false,
    };
    if needs_point { format_point(value) } else { format_number(value.x) }
}

/// Returns the source of the value that a bone's channel has on the preview's frame, so that keying
/// it there changes nothing. Returns `None` unless the channel is numeric.
pub(super) fn current_value(preview: RigPreview, bone: usize, name: &str) -> Option<String> {
    let channel = NUMERIC_CHANNELS.into_iter().find(|&channel| channel_name(channel) == name)?;
    let value = preview.animation?.sample_channel(preview.rig, bone, channel, preview.frame).xy();
    // Factors are rounded to hundredths, and other values to tenths.
    let steps_per_unit =
        if matches!(channel, Channel::Scale | Channel::Alpha) { 100.0 } else { 10.0 };
    Some(format_value(channel, (value * steps_per_unit).round() / steps_per_unit))
}

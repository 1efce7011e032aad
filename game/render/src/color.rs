//! Colours are sRGB and alpha, each from 0 to 1.

use glam::Vec4;

pub type Color = Vec4;

pub const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec4::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
}

/// Outlines and shadows.
pub const INK: Color = rgb(0x1b1430);
pub const WHITE: Color = rgb(0xffffff);
pub const GOLD: Color = rgb(0xffd75e);

/// `team` is as [`PlayerConfig::color`](passframe_runtime::PlayerConfig::color) gives it.
pub fn player_color(team: usize) -> Color {
    [rgb(0xf0504a), rgb(0x3f9bf5), rgb(0xf5c02e), rgb(0x45c46a)][team % 4]
}

pub(super) fn from_bytes([red, green, blue]: [u8; 3]) -> Color {
    rgb(u32::from_be_bytes([0, red, green, blue]))
}

pub(super) fn bytes(color: Color) -> [u8; 4] {
    color.to_array().map(|part| (part * 255.0 + 0.5) as u8)
}

/// One of a rig's colours, as a player wears it.
pub(super) fn worn(color: passframe_runtime::rig::Color, team: usize) -> Color {
    from_bytes(color.rgb) * if color.team { player_color(team) } else { WHITE }
}

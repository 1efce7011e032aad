//! The colour type, the colours that the whole game shares, and conversions between formats.

use glam::Vec4;
use passframe_runtime::rig;

/// Red, green and blue in sRGB, and then alpha, each from 0 to 1.
pub type Color = Vec4;

/// Gives a colour's fourth component its usual name.
pub trait WithAlpha {
    /// Returns the same colour with another opacity, from 0 to 1.
    fn with_alpha(self, alpha: f32) -> Self;
}

impl WithAlpha for Color {
    fn with_alpha(self, alpha: f32) -> Color {
        self.with_w(alpha)
    }
}

/// Makes an opaque colour from `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec4::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
}

/// The near-black of outlines and shadows.
pub const INK: Color = rgb(0x1b1430);
pub const WHITE: Color = rgb(0xffffff);
pub const GOLD: Color = rgb(0xffd75e);
/// Multiplies a colour to put it in the shade. The shade leans to violet, as the sky does.
pub(crate) const SHADE: Color = rgb(0xbfb0d8);

const PLAYER_COLORS: [Color; 4] = [rgb(0xf0504a), rgb(0x3f9bf5), rgb(0xf5c02e), rgb(0x45c46a)];

/// Returns the colour for an index from [`PlayerConfig::color`](passframe_runtime::PlayerConfig::color).
pub fn player_color(index: usize) -> Color {
    PLAYER_COLORS[index % PLAYER_COLORS.len()]
}

pub(crate) fn from_bytes([red, green, blue]: [u8; 3]) -> Color {
    rgb(u32::from_be_bytes([0, red, green, blue]))
}

pub(crate) fn to_bytes(color: Color) -> [u8; 4] {
    // The cast truncates, so adding a half rounds to the nearest.
    color.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// Parses a script's string, such as `#ff8800`, as a colour.
pub(crate) fn parse(text: &str) -> Option<Color> {
    passframe_runtime::rig::parse_color(text).map(from_bytes)
}

/// Converts one of a rig's colours. A team colour is tinted by the player colour with this index.
pub(crate) fn from_rig(color: rig::Color, player_color_index: usize) -> Color {
    let tint = if color.team { player_color(player_color_index) } else { WHITE };
    from_bytes(color.rgb) * tint
}

/// Composites one colour over another. Both colours and the result have premultiplied alpha.
pub(crate) fn composite(under: Color, over: Color) -> Color {
    under * (1.0 - over.w) + over
}

//! The settings that change how a match is drawn.

/// Choices about how a match is drawn. None of them affects play.
#[derive(Clone, Copy, Default)]
pub struct RenderOptions {
    /// Shows hitboxes in red and hurtboxes in green, along with entities' paths and behaviour trees.
    pub hitboxes: bool,
    /// Leaves the hurtboxes out when hitboxes are shown.
    pub no_hurtboxes: bool,
    /// Draws the dark scan lines of a CRT screen.
    pub scan_lines: bool,
    /// Keeps the camera, the fighters and the HUD from shaking.
    pub no_shake: bool,
    /// Dims flashes, and slows down changes of colour grade.
    pub no_flashes: bool,
}

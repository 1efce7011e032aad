//! What each sort of line takes, in the order that it takes values with no name. One that ends in `?`
//! is optional.

pub type Parameters = &'static [&'static str];

pub const COLOR: Parameters = &["team?"];
pub const PALETTE: Parameters = &["cycle?"];
pub const BONE: Parameters = &["parent?", "at?", "angle?"];
pub const HURTBOX: Parameters = &["radius", "from?", "to?"];
pub const CAPSULE: Parameters =
    &["to", "radius", "from?", "end_radius?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const ELLIPSE: Parameters = &["radius", "at?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const POLYGON: Parameters =
    &["points", "round?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const SPRITE: Parameters =
    &["file", "cell?", "origin?", "scale?", "smooth?", "color?", "layer?", "blend?", "prefix?"];

pub const ANIMATION: Parameters = &["frames", "looping?"];
pub const SUBANIMATION: Parameters = &["bones?", "time?", "speed?", "weight?"];
pub const KEY: Parameters = &["ease?", "palette?", "cycle?"];
/// Of a line in a key that names a bone, and of one that names a subanimation.
pub const CHANNELS: Parameters = &[
    "turn?", "move?", "scale?", "skew?", "tint?", "alpha?", "visible?", "layer?", "frame?", "look?",
];
pub const TIMING: Parameters = &["time?", "speed?", "weight?"];

pub const BURST: Parameters = &["life", "count?", "delay?", "alpha?", "fade?", "layer?", "follow?"];
pub const MOTION: Parameters = &["start?", "velocity?", "acceleration?", "drag?"];

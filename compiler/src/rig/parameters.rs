//! The parameters of each kind of node in a rig or a particle.

/// Parameter names, in the order that unnamed arguments fill them. A trailing `?` makes one
/// optional.
pub type Parameters = &'static [&'static str];

pub const COLOR: Parameters = &["team?", "shades?", "hue?", "saturation?", "value?"];
/// The parameters of a colour that a palette sets.
pub const PALETTE_COLOR: Parameters = &["team?"];
pub const PALETTE: Parameters = &["cycle?"];
pub const BONE: Parameters = &["parent?", "at?", "angle?"];
pub const HURTBOX: Parameters = &["radius", "from?", "to?"];
pub const CAPSULE: Parameters =
    &["to", "radius", "from?", "end_radius?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const ELLIPSE: Parameters = &["radius", "at?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const POLYGON: Parameters =
    &["points", "round?", "color?", "layer?", "ink?", "shade?", "blend?"];
pub const SPRITE: Parameters = &[
    "file", "cell?", "origin?", "scale?", "smooth?", "color?", "layer?", "blend?", "prefix?",
    "hide?",
];

pub const SPRITES: Parameters = &[
    "folder",
    "cell?",
    "origin?",
    "scale?",
    "smooth?",
    "layer?",
    "ticks?",
    "hurtboxes?",
    "hide?",
    "skip?",
];
/// The parameters of an `animation` in a `sprites` block.
pub const SPRITE_ANIMATION: Parameters = &[
    "file?",
    "tag?",
    "cels?",
    "cell?",
    "origin?",
    "scale?",
    "ticks?",
    "frames?",
    "looping?",
    "hurtboxes?",
    "mask?",
    "hide?",
];
pub const CEL: Parameters = &["origin?", "intangible?"];
pub const FALLBACK: Parameters = &["prefer?", "aliases?"];

pub const ANIMATION: Parameters = &["frames", "looping?"];
pub const SUBANIMATION: Parameters = &["bones?", "time?", "speed?", "weight?"];
pub const KEY: Parameters = &["ease?", "palette?", "cycle?"];
/// The parameters of a node in a key or a pose that names a bone.
pub const CHANNELS: Parameters = &[
    "turn?", "move?", "scale?", "skew?", "tint?", "alpha?", "visible?", "layer?", "frame?", "look?",
];
/// The parameters of a node in a key that names a subanimation.
pub const TIMING: Parameters = &["time?", "speed?", "weight?"];

pub const BURST: Parameters = &["life", "count?", "delay?", "alpha?", "fade?", "layer?", "follow?"];
/// The parameters of a burst's `position`, `rotation`, `scale` and `offset`.
pub const MOTION: Parameters = &["start?", "velocity?", "acceleration?", "drag?"];

//! A rig as a package stores it. These types are part of the file format: see [`crate::bytecode`].

use glam::{UVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use crate::bytecode::Home;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigSource {
    pub name: String,
    pub base: Option<(Home, String)>,
    /// In each of these, one with an inherited name takes that one's place.
    pub colors: Vec<(String, Color)>,
    pub palettes: Vec<PaletteSource>,
    pub bones: Vec<BoneSource>,
    pub animations: Vec<AnimationSource>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// sRGB.
    pub rgb: [u8; 3],
    /// Whether it is multiplied by its player's colour.
    pub team: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PaletteSource {
    pub name: String,
    pub colors: Vec<(String, Color)>,
    /// The colours that [`Channel::Cycle`] moves round.
    pub cycle: Vec<String>,
}

/// In an inherited bone, whatever is left out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoneSource {
    pub name: String,
    pub parent: Option<String>,
    pub at: Option<Vec2>,
    pub angle: Option<f32>,
    /// For a slice of a sprite: how far it is from `at` on each of its parent's frames.
    pub follows: Vec<Vec2>,
    /// They replace the inherited look of each name.
    pub looks: Vec<(String, Vec<Part>)>,
    /// Those that are drawn in every look.
    pub parts: Vec<Part>,
    pub hurtboxes: Vec<Hurtbox>,
}

/// Something drawn, in its bone's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub outline: Outline,
    pub paint: Paint,
    /// Higher layers are drawn later.
    pub layer: i32,
    /// Whether a dark line is drawn round it.
    pub inked: bool,
    /// Whether its side away from the light is darker.
    pub shaded: bool,
    /// Whether it adds light to what is behind it.
    pub additive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Paint {
    Fixed(Color),
    /// One of the rig's colours, which palettes and heirs can change.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    Capsule {
        from: Vec2,
        to: Vec2,
        radius: f32,
        end_radius: f32,
    },
    Ellipse {
        at: Vec2,
        radii: Vec2,
    },
    /// Convex. `round` grows it all round, which blunts its corners.
    Polygon {
        points: Vec<Vec2>,
        round: f32,
    },
    Sprite(Box<Sprite>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The package that has its files. The linker fills it in: 0 is the library.
    #[serde(skip)]
    pub unit: usize,
    /// An index into that package's [`Media::sheets`](crate::media::Media::sheets).
    pub sheet: u32,
    /// The point of a frame that lies on the joint, in its pixels from the top left.
    pub origin: Vec2,
    /// Art pixels for each of its own.
    pub scale: f32,
    /// Whether its pixels blur into each other when it is enlarged.
    pub smooth: bool,
}

/// The files of a sprite, and the colours in them that palettes can change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetSource {
    pub files: Vec<String>,
    pub cell: Option<UVec2>,
    pub colors: Vec<([u8; 3], String)>,
}

/// A capsule that can be hit, in its bone's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hurtbox {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnimationSource {
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    /// What the keys of the channels that [take names](Channel::takes_names) refer to.
    pub names: Vec<String>,
    pub subanimations: Vec<SubanimationSource>,
    pub tracks: Vec<TrackSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubanimationSource {
    /// The name of the animation that it is in means the inherited one.
    pub animation: String,
    /// It drives these and all that hang from them.
    pub bones: Vec<String>,
    pub timing: Timing,
}

/// How a parent runs a subanimation. Each value is in `x`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The frame that it is on. After the last of these it runs at its speed. Never empty.
    pub time: Vec<Key>,
    /// Its frames for each of its parent's, from that key on. Never empty.
    pub speed: Vec<Key>,
    /// From 0 to 1: how much it counts over what lies beneath. Never empty.
    pub weight: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackSource {
    pub bone: String,
    pub channel: Channel,
    pub keys: Vec<Key>,
}

/// What a track changes, on top of its bone's rest pose. A single number is in `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// Degrees counter-clockwise.
    Turn,
    Move,
    Scale,
    /// Degrees by which the bone's `y` axis leans toward `x`, and its `x` axis toward `y`.
    Skew,
    /// Its sprites' frame, from 1.
    Frame,
    /// Multiplies red, green and blue, here and in the bones that hang from it. So do the next three
    /// reach those.
    Tint,
    Alpha,
    Visible,
    /// Added to the layer of each part.
    Layer,
    Look,
    /// These two are the whole rig's, and are kept on its root.
    Palette,
    Cycle,
}

impl Channel {
    pub const COUNT: usize = Channel::Cycle as usize + 1;

    /// Whether its value is an index into [`AnimationSource::names`], counting from 1; 0 is `plain`.
    pub fn takes_names(self) -> bool {
        matches!(self, Channel::Look | Channel::Palette)
    }

    pub fn rest_value(self) -> Vec4 {
        use Channel::*;
        if matches!(self, Scale | Frame | Tint | Alpha | Visible) { Vec4::ONE } else { Vec4::ZERO }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub frame: u32,
    pub value: Vec4,
    /// How the value gets here from the key before.
    pub ease: Ease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    Linear,
    Smooth,
    SlowStart,
    SlowEnd,
    Snap,
    /// Goes a little too far, and comes back.
    Overshoot,
}

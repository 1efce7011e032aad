//! A rig as a package stores it. These types are part of the file format, so their fields and variants
//! must keep their order: see [`crate::format`].

use glam::{UVec2, Vec2, Vec4};
use serde::{Deserialize, Serialize};

use crate::bytecode::Home;

/// A rig before linking. A colour, palette, bone or animation that has the name of an inherited one
/// takes that one's place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigSource {
    pub name: String,
    /// Where the rig that this one builds on is declared, and its name.
    pub base: Option<(Home, String)>,
    pub colors: Vec<(String, Color)>,
    pub palettes: Vec<PaletteSource>,
    pub bones: Vec<BoneSource>,
    pub animations: Vec<AnimationSource>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Color {
    /// The red, green and blue, in sRGB.
    pub rgb: [u8; 3],
    /// Whether the colour is multiplied by its player's colour.
    pub team: bool,
}

/// A named set of replacements for a rig's colours.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PaletteSource {
    pub name: String,
    pub colors: Vec<(String, Color)>,
    /// The names of the colours that [`Channel::Cycle`] rotates.
    pub cycle: Vec<String>,
}

/// A bone before linking. If the bone is inherited, whatever is left out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoneSource {
    pub name: String,
    pub parent: Option<String>,
    /// The position of the bone's joint at rest, in its parent's space.
    pub at: Option<Vec2>,
    /// The bone's rotation at rest, in degrees counter-clockwise.
    pub angle: Option<f32>,
    /// For a slice of a sprite, the offset from `at` on each of the parent's frames.
    pub follows: Vec<Vec2>,
    /// The name and the parts of each look, which is one of the bone's alternative drawings. A look
    /// replaces any inherited look of the same name.
    pub looks: Vec<(String, Vec<Part>)>,
    /// The parts that are drawn in every look.
    pub parts: Vec<Part>,
    pub hurtboxes: Vec<Hurtbox>,
    /// For some of the looks, by name, the further hurtboxes on each frame of the look's sprite.
    pub cel_hurtboxes: Vec<(String, Vec<Vec<Hurtbox>>)>,
}

/// A shape or a sprite that is drawn on a bone, in that bone's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub outline: Outline,
    pub paint: Paint,
    /// Higher layers are drawn later.
    pub layer: i32,
    /// Whether a dark line is drawn round the part.
    pub inked: bool,
    /// Whether the side away from the light is darker.
    pub shaded: bool,
    /// Whether the part adds light to what is behind it.
    pub additive: bool,
}

/// The colour of a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Paint {
    Fixed(Color),
    /// One of the rig's named colours, which palettes and derived rigs can change.
    Named(String),
}

/// The shape of a part.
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
    /// A convex polygon, grown on all sides by `round`, which blunts its corners.
    Polygon {
        points: Vec<Vec2>,
        round: f32,
    },
    Sprite(Box<Sprite>),
}

/// A sprite sheet, as it is placed on a bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    /// The unit (the library or a compiled moveset) that has the sprite's files, which the linker
    /// fills in. Unit 0 is the library.
    #[serde(skip)]
    pub unit: usize,
    /// An index into that unit's [`Media::sheets`](crate::media::Media::sheets).
    pub sheet: u32,
    /// The point of a frame that lies on the joint, in the sprite's pixels from the top left.
    pub origin: Vec2,
    /// The size of one of the sprite's pixels, in art pixels.
    pub scale: f32,
    /// Whether the pixels blur into each other when the sprite is enlarged.
    pub smooth: bool,
}

/// The files of a sprite, and the colours in them that palettes can change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetSource {
    pub files: Vec<String>,
    pub layout: SheetLayout,
    pub colors: Vec<SheetColor>,
}

/// Where a sprite's frames are in its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SheetLayout {
    /// The files are as an author saved them, which is how version 1 stores them. With a `cell`,
    /// each image is cut into frames of that size.
    Grid { cell: Option<UVec2> },
    /// Each frame is stored without its clear margins, or not at all if it is clear or never shown.
    Trimmed { cels: Vec<Option<CelSource>> },
}

/// The visible part of one of a sprite's frames. It lies against the left edge of a PNG file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CelSource {
    /// An index into [`SheetSource::files`].
    pub file: u32,
    /// The row of that file on which the cel starts.
    pub top: u32,
    pub size: UVec2,
    /// The position of the cel's top left corner in the whole frame, in pixels.
    pub offset: Vec2,
}

/// A colour in a sprite's images that follows one of the rig's named colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SheetColor {
    /// The name of the rig's colour.
    pub name: String,
    pub rgb: [u8; 3],
    /// If this is set, the nearby shades follow the colour too.
    pub shades: Option<ShadeRange>,
}

/// How far a pixel may be from a colour, in each direction, and still be a shade of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ShadeRange {
    /// The difference in hue, in degrees.
    pub hue: u8,
    /// The difference in saturation, in percentage points.
    pub saturation: u8,
    /// The difference in value (brightness), in percentage points.
    pub value: u8,
}

/// A capsule that can be hit, in its bone's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hurtbox {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

/// An animation before linking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnimationSource {
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    /// The looks and palettes that the keys of [named channels](Channel::takes_names) refer to.
    pub names: Vec<String>,
    pub subanimations: Vec<SubanimationSource>,
    pub tracks: Vec<TrackSource>,
}

/// An animation that plays on some of the bones, as a layer beneath its parent's own tracks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SubanimationSource {
    /// The name of the animation to play. The parent's own name means its inherited version.
    pub animation: String,
    /// The subanimation drives these bones and all their descendants.
    pub bones: Vec<String>,
    pub timing: Timing,
}

/// How a parent animation runs a subanimation. Each list has at least one key, whose value is in `x`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The frame that the subanimation is on. After the last of these keys, it runs at `speed`.
    pub time: Vec<Key>,
    /// The subanimation's frames for each of its parent's. Each speed holds until the next key.
    pub speed: Vec<Key>,
    /// How much the subanimation counts over the layers beneath it, from 0 to 1.
    pub weight: Vec<Key>,
}

/// The keys for one channel of one bone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackSource {
    pub bone: String,
    pub channel: Channel,
    pub keys: Vec<Key>,
}

/// What a track changes, on top of its bone's rest pose. A channel with one number uses `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// The rotation, in degrees counter-clockwise.
    Turn,
    /// The translation, in the parent's space.
    Move,
    Scale,
    /// The degrees by which the bone's `y` axis leans toward `x`, and its `x` axis toward `y`.
    Skew,
    /// The frame of the bone's sprites, counting from 1.
    Frame,
    /// The factors for red, green and blue, in the bone and its descendants.
    Tint,
    /// The opacity of the bone and its descendants.
    Alpha,
    /// Whether the bone and its descendants are drawn.
    Visible,
    /// A number that is added to the layer of each part of the bone and its descendants.
    Layer,
    /// Which of the bone's looks is drawn.
    Look,
    /// The palette of the whole rig. This track is kept on the root.
    Palette,
    /// How far the palette's cycling colours have moved. This track is kept on the root.
    Cycle,
}

impl Channel {
    pub const COUNT: usize = Channel::Cycle as usize + 1;

    /// Whether the channel's value is an index into [`AnimationSource::names`] plus 1, or 0 for `plain`.
    pub fn takes_names(self) -> bool {
        matches!(self, Channel::Look | Channel::Palette)
    }

    /// Returns the channel's value when no track sets it.
    pub fn rest_value(self) -> Vec4 {
        use Channel::*;
        match self {
            Scale | Frame | Tint | Alpha | Visible => Vec4::ONE,
            Turn | Move | Skew | Layer | Look | Palette | Cycle => Vec4::ZERO,
        }
    }
}

/// A keyframe of a track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub frame: u32,
    pub value: Vec4,
    /// The easing from the previous key to this one.
    pub ease: Ease,
}

/// The curve that a value follows between two keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    Linear,
    Smooth,
    SlowStart,
    SlowEnd,
    /// The value stays as it was, and jumps at the key.
    Snap,
    /// The value goes a little too far, and comes back.
    Overshoot,
}

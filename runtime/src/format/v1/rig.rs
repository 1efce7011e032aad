//! The frozen types of a version 1 package's `rigs` section.
//!
//! Postcard stores fields and variants by position, so their order here is the file format.

use glam::{Vec2, Vec4};

use super::code::Home;
use crate::format::frozen;
use crate::rig as today;

frozen! {
    struct RigSource => today::RigSource {
        name: String,
        base: Option<(Home, String)>,
        colors: Vec<(String, Color)>,
        palettes: Vec<PaletteSource>,
        bones: Vec<BoneSource>,
        animations: Vec<AnimationSource>,
    }

    struct Color => today::Color { rgb: [u8; 3], team: bool }

    struct PaletteSource => today::PaletteSource {
        name: String,
        colors: Vec<(String, Color)>,
        cycle: Vec<String>,
    }

    struct BoneSource => today::BoneSource {
        name: String,
        parent: Option<String>,
        at: Option<Vec2>,
        angle: Option<f32>,
        follows: Vec<Vec2>,
        looks: Vec<(String, Vec<Part>)>,
        parts: Vec<Part>,
        hurtboxes: Vec<Hurtbox>,
    }
    and { cel_hurtboxes: Vec::new() }

    struct Part => today::Part {
        outline: Outline,
        paint: Paint,
        layer: i32,
        inked: bool,
        shaded: bool,
        additive: bool,
    }

    enum Paint => today::Paint { Fixed(color: Color), Named(name: String) }

    enum Outline => today::Outline {
        Capsule { from: Vec2, to: Vec2, radius: f32, end_radius: f32 },
        Ellipse { at: Vec2, radii: Vec2 },
        Polygon { points: Vec<Vec2>, round: f32 },
        Sprite(sprite: Box<Sprite>),
    }

    struct Sprite => today::Sprite { sheet: u32, origin: Vec2, scale: f32, smooth: bool }
    and { unit: 0 }

    struct Hurtbox => today::Hurtbox { from: Vec2, to: Vec2, radius: f32 }

    struct AnimationSource => today::AnimationSource {
        name: String,
        frames: u32,
        looping: bool,
        names: Vec<String>,
        subanimations: Vec<SubanimationSource>,
        tracks: Vec<TrackSource>,
    }

    struct SubanimationSource => today::SubanimationSource {
        animation: String,
        bones: Vec<String>,
        timing: Timing,
    }

    struct Timing => today::Timing { time: Vec<Key>, speed: Vec<Key>, weight: Vec<Key> }

    struct TrackSource => today::TrackSource { bone: String, channel: Channel, keys: Vec<Key> }

    enum Channel => today::Channel {
        Turn, Move, Scale, Skew, Frame, Tint, Alpha, Visible, Layer, Look, Palette, Cycle,
    }

    struct Key => today::Key { frame: u32, value: Vec4, ease: Ease }

    enum Ease => today::Ease { Linear, Smooth, SlowStart, SlowEnd, Snap, Overshoot }
}

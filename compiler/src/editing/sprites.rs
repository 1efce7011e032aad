//! What the compiler has made of a `sprites` block, for an editor to show and to change.

use glam::Vec2;
use passframe_runtime::rig::Hurtbox;

/// One animation of a `sprites` block, with every default worked out.
#[derive(Clone, Debug)]
pub struct SpriteAnimationLayout {
    pub name: String,
    /// The block's folder, as the source writes it.
    pub folder: String,
    /// The path of the animation's file, or of the first of its files.
    pub file: String,
    /// The point of a picture that is at the entity's feet, in pixels from the top left.
    pub origin: Vec2,
    /// The size of one of the picture's pixels, in art pixels.
    pub scale: f32,
    pub frames: u32,
    /// The cels (pictures), in the order that they play. There is at least one.
    pub cels: Vec<CelLayout>,
}

#[derive(Clone, Debug)]
pub struct CelLayout {
    /// The frame on which the cel starts. A cel that is never shown starts with the next.
    pub start: u32,
    pub origin: Vec2,
    pub hurtboxes: Vec<Hurtbox>,
}

impl SpriteAnimationLayout {
    /// Returns how long a cel lasts. Cels count from 1.
    pub fn cel_ticks(&self, number: usize) -> u32 {
        let end = self.cels.get(number).map_or(self.frames + 1, |next| next.start);
        end - self.cels[number - 1].start
    }

    /// Returns the number of the cel that is shown on a frame.
    pub fn cel_on(&self, frame: u32) -> usize {
        self.cels.partition_point(|cel| cel.start <= frame).max(1)
    }
}

//! The images, sounds and particle effects in a package. None of them affects play.
//!
//! A package's file is written from these types, so changing one needs a new format version.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::bytecode::verify::{VerifyResult, require, verify_label};
use crate::limits;
use crate::rig::verify::{check_numbers, check_parts, check_points};
use crate::rig::{Part, SheetLayout, SheetSource};

/// The media section of a package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Media {
    /// The bytes of each image and sound, in any format that a moveset's own files can have. A name
    /// is only a key, and is never used as a path on a disk.
    pub files: BTreeMap<String, Vec<u8>>,
    pub sheets: Vec<SheetSource>,
    /// The particle effects by name. All the bursts of an effect start together.
    pub particles: BTreeMap<String, Vec<Burst>>,
}

/// A group of similar particles. Each pair of numbers is the two ends of a range, from which every
/// particle draws a random value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// The shapes or sprites that make up each particle.
    pub parts: Vec<Part>,
    pub count: u32,
    /// The ticks before a particle appears.
    pub delay: [f32; 2],
    /// The ticks that a particle lasts once it has appeared.
    pub life: [f32; 2],
    /// The opacity that a particle starts with.
    pub alpha: f32,
    /// The opacity that a particle loses on each tick.
    pub fade: f32,
    /// The draw order. Layers below 0 are behind the fighters.
    pub layer: i32,
    /// Whether the particles move with the bone that they started from.
    pub follows: bool,
    pub position: Motion,
    /// A particle's angle in degrees, which is held in `x`.
    pub rotation: Motion,
    pub scale: Motion,
    /// A displacement that is turned by `rotation`, which makes radial bursts and swirls.
    pub offset: Motion,
}

/// How one property of a particle changes over time. Each pair is a range, as in [`Burst`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub start: [Vec2; 2],
    /// The change in the property on each tick.
    pub velocity: [Vec2; 2],
    /// The change in the velocity on each tick.
    pub acceleration: [Vec2; 2],
    /// The fraction of the velocity that is lost on each tick.
    pub drag: f32,
}

impl Media {
    /// Checks that the media keep to the limits, and that all they refer to is in the package.
    pub(crate) fn verify(&self) -> VerifyResult {
        for name in self.files.keys().chain(self.particles.keys()) {
            verify_label(name)?;
        }
        let largest_count = self.sheets.len().max(self.particles.len());
        require(largest_count <= limits::MEMBERS, "it has too many sprites or particles")?;
        for sheet in &self.sheets {
            self.verify_sheet(sheet)?;
        }
        for bursts in self.particles.values() {
            require(bursts.len() <= limits::BURSTS_PER_EFFECT, "a particle has too many bursts")?;
            for burst in bursts {
                burst.verify(self.sheets.len())?;
            }
        }
        Ok(())
    }

    fn verify_sheet(&self, SheetSource { files, layout, colors }: &SheetSource) -> VerifyResult {
        require(files.iter().all(|file| self.files.contains_key(file)), "an image is missing")?;
        require(colors.len() <= limits::COLORS, "too many colours")?;
        let range_count = colors.iter().filter(|color| color.shades.is_some()).count();
        require(range_count <= limits::SHADE_RANGES, "too many colours have shades")?;
        if let SheetLayout::Trimmed { cels } = layout {
            require(!cels.is_empty(), "a sprite has no frames")?;
            for cel in cels.iter().flatten() {
                require((cel.file as usize) < files.len(), "an image is missing")?;
                check_points([cel.offset])?;
            }
        }
        Ok(())
    }
}

impl Burst {
    fn verify(&self, sheet_count: usize) -> VerifyResult {
        require(self.count <= limits::PARTICLES_PER_BURST, "a burst has too many particles")?;
        check_parts(&self.parts, sheet_count)?;
        check_numbers(self.delay)?;
        check_numbers(self.life)?;
        check_numbers([self.alpha, self.fade])?;
        for motion in [self.position, self.rotation, self.scale, self.offset] {
            require((0.0..=1.0).contains(&motion.drag), "a drag is out of range")?;
            check_points(motion.start)?;
            check_points(motion.velocity)?;
            check_points(motion.acceleration)?;
        }
        Ok(())
    }
}

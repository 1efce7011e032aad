//! What a package holds for the eye and the ear alone. These types are part of the file format.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::bytecode::verify::{VerifyResult, require, verify_label};
use crate::limits;
use crate::rig::verify::{check_numbers, check_parts, check_points};
use crate::rig::{Part, SheetSource};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Media {
    /// Images and sounds, in any format that a moveset's own files can have. A name is a key, and
    /// never a path on a disk.
    pub files: BTreeMap<String, Vec<u8>>,
    pub sheets: Vec<SheetSource>,
    /// Each effect is some bursts that start together.
    pub particles: BTreeMap<String, Vec<Burst>>,
}

/// Particles of one sort. Each pair is the two ends of a range that every particle draws from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    pub parts: Vec<Part>,
    pub count: u32,
    /// Ticks before it appears, and ticks that it then lasts.
    pub delay: [f32; 2],
    pub life: [f32; 2],
    pub alpha: f32,
    /// The alpha that it loses on each tick.
    pub fade: f32,
    /// Below 0 it is behind the fighters.
    pub layer: i32,
    /// Whether it stays on the bone that it started from.
    pub follows: bool,
    pub position: Motion,
    /// Degrees, in `x`.
    pub rotation: Motion,
    pub scale: Motion,
    /// It is turned by the rotation, so it makes bursts and swirls.
    pub offset: Motion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub start: [Vec2; 2],
    /// On each tick.
    pub velocity: [Vec2; 2],
    pub acceleration: [Vec2; 2],
    /// The share of its velocity that it loses on each tick.
    pub drag: f32,
}

impl Media {
    pub(crate) fn verify(&self) -> VerifyResult {
        self.files.keys().chain(self.particles.keys()).try_for_each(|name| verify_label(name))?;
        let most = self.sheets.len().max(self.particles.len());
        require(most <= limits::MEMBERS, "it has too many sprites or particles")?;
        for SheetSource { files, colors, .. } in &self.sheets {
            require(files.iter().all(|file| self.files.contains_key(file)), "an image is missing")?;
            require(colors.len() <= limits::COLORS, "too many colours")?;
        }
        for bursts in self.particles.values() {
            require(bursts.len() <= limits::BURSTS_PER_EFFECT, "a particle has too many bursts")?;
            for burst in bursts {
                require(
                    burst.count <= limits::PARTICLES_PER_BURST,
                    "a burst has too many particles",
                )?;
                check_parts(&burst.parts, self.sheets.len())?;
                check_numbers(
                    [burst.delay, burst.life, [burst.alpha, burst.fade]].into_iter().flatten(),
                )?;
                for motion in [burst.position, burst.rotation, burst.scale, burst.offset] {
                    require((0.0..=1.0).contains(&motion.drag), "a drag is out of range")?;
                    check_points(
                        [motion.start, motion.velocity, motion.acceleration].into_iter().flatten(),
                    )?;
                }
            }
        }
        Ok(())
    }
}

//! How a CPU breaks a stalemate.
//!
//! The safest plan can fail in the same way every time, as when two grabs cancel each other. So
//! the longer a fight goes without damage, the more risks the CPU takes and the more it varies its
//! plans.

use fastrand::Rng;
use passframe_runtime::TICKS_PER_SECOND;

/// The ticks without damage after which impatience starts to grow.
const PATIENT_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// The further ticks that it takes to grow fully.
const GROWTH_TICKS: u32 = 10 * TICKS_PER_SECOND;
/// The width of the random error that full impatience adds to scores, in percent of damage. It
/// outweighs most single hits, and is far less than the cost of falling off the stage.
const MAX_SCORE_NOISE: f32 = 20.0;

/// How impatient a CPU is, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Impatience(f32);

impl Impatience {
    pub(crate) const NONE: Impatience = Impatience(0.0);

    pub(crate) fn after(ticks_without_damage: u32) -> Impatience {
        let impatient_ticks = ticks_without_damage.saturating_sub(PATIENT_TICKS);
        let growth = impatient_ticks as f32 / GROWTH_TICKS as f32;
        Impatience(growth.min(1.0))
    }

    /// Returns the width of the random error to add to each plan's score.
    pub(crate) fn score_noise(self) -> f32 {
        MAX_SCORE_NOISE * self.0
    }

    /// Decides at random whether to leave out attacks from a distance, in one round of planning.
    pub(crate) fn gives_up_shooting(self, random: &mut Rng) -> bool {
        random.f32() < self.0
    }

    /// Returns how much the opponent's possible answers to a plan still count, from 0 to 1.
    pub(crate) fn caution(self) -> f32 {
        1.0 - self.0
    }
}

//! The parameters of each difficulty level. Every level has the same buttons and rules as a person.

use std::ops::RangeInclusive;

/// The difficulty levels, from the easiest to the hardest.
pub const LEVELS: RangeInclusive<u8> = 1..=9;
/// The lowest level that searches for combos.
const FIRST_COMBO_LEVEL: u8 = 6;

/// How quickly, how widely and how accurately a CPU plans.
pub(crate) struct Difficulty {
    /// Ticks by which the CPU sees other fighters late. A quick person takes about 12.
    pub(crate) reaction_ticks: usize,
    /// The usual ticks between one plan and the next. Up to half as many again are added at random.
    pub(crate) replan_ticks: u32,
    /// The most ticks that the CPU waits before it plans, once its fighter becomes actionable.
    pub(crate) hesitation_ticks: u32,
    /// The most attacks among the candidates for one plan.
    pub(crate) max_attack_plans: usize,
    /// Whether the CPU searches for the next hit of a combo. If not, its combos come only by luck.
    pub(crate) plans_combos: bool,
    /// How many of the best plans are also tried against an opponent who attacks or shields.
    pub(crate) counterplay_plans: usize,
    /// The width of the random error in a plan's score. A fight is scored in percent of damage, and
    /// an adventure level in pixels.
    pub(crate) score_noise: f32,
    /// The most ways of getting back to the stage that are tried.
    pub(crate) max_recovery_plans: usize,
    /// How reliably the CPU breaks its fall (techs), mashes out of a grab and steers a launch (DI),
    /// from 0 to 1.
    pub(crate) reflex_skill: f32,
}

impl Difficulty {
    /// Looks up a level's parameters. A level outside [`LEVELS`] counts as the nearest one.
    pub(crate) fn for_level(level: u8) -> Difficulty {
        // Each array below has a value for each level, from the easiest to the hardest.
        let index = usize::from(level.clamp(*LEVELS.start(), *LEVELS.end()) - 1);
        Difficulty {
            reaction_ticks: [34, 30, 27, 24, 21, 19, 16, 14, 12][index],
            replan_ticks: [36, 28, 20, 16, 13, 10, 8, 6, 4][index],
            hesitation_ticks: [30, 22, 16, 12, 9, 6, 3, 1, 0][index],
            max_attack_plans: [1, 2, 3, 3, 4, 5, 7, 10, 14][index],
            plans_combos: level >= FIRST_COMBO_LEVEL,
            counterplay_plans: [0, 0, 0, 0, 1, 2, 2, 4, 6][index],
            score_noise: [14.0, 10.0, 7.0, 6.0, 5.0, 4.0, 2.5, 1.2, 0.2][index],
            max_recovery_plans: [1, 2, 4, 6, 10, 16, 24, 40, 64][index],
            reflex_skill: [0.0, 0.05, 0.15, 0.25, 0.4, 0.5, 0.65, 0.8, 0.9][index],
        }
    }
}

//! What a level means. Every level has the same buttons and the same rules as a person.

use std::ops::RangeInclusive;

pub const LEVELS: RangeInclusive<u8> = 1..=9;

pub(crate) struct Skill {
    /// Ticks by which it sees others late. A quick person takes about 12.
    pub(crate) reaction: usize,
    /// The least ticks between two thoughts, and the most before its first on coming free.
    pub(crate) pace: u32,
    pub(crate) hesitation: u32,
    /// The most attacks that it weighs at once.
    pub(crate) attacks: usize,
    /// How many of its best plans it also tries against a rival who fights back.
    pub(crate) wariness: usize,
    /// How far out its judgement of a plan can be, in percent of damage.
    pub(crate) noise: f32,
    /// How many timings of a recovery it tries.
    pub(crate) ways_home: usize,
    /// From 0 to 1: how well it techs, mashes and steers a launch.
    pub(crate) reflexes: f32,
}

impl Skill {
    pub(crate) fn of(level: u8) -> Skill {
        let index = usize::from(level.clamp(*LEVELS.start(), *LEVELS.end()) - 1);
        Skill {
            reaction: [34, 30, 27, 24, 21, 19, 16, 14, 12][index],
            pace: [36, 28, 20, 16, 13, 10, 8, 6, 4][index],
            hesitation: [30, 22, 16, 12, 9, 6, 3, 1, 0][index],
            attacks: [1, 2, 3, 3, 4, 5, 6, 8, 10][index],
            wariness: [0, 0, 0, 0, 1, 2, 2, 3, 4][index],
            noise: [14.0, 10.0, 7.0, 6.0, 5.0, 4.0, 2.5, 1.5, 0.8][index],
            ways_home: [1, 2, 4, 6, 10, 16, 24, 40, 64][index],
            reflexes: [0.0, 0.05, 0.15, 0.25, 0.4, 0.5, 0.65, 0.8, 0.9][index],
        }
    }
}

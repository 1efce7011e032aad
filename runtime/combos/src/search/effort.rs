//! How hard a search looks, at each depth.

use std::ops::RangeInclusive;

/// The depths of search. The first takes seconds, and each further one several times as long.
pub const DEPTHS: RangeInclusive<u8> = 1..=4;
/// The depth for a search that somebody is waiting for in an editor or in the game.
pub const QUICK_DEPTH: u8 = 1;
pub const DEFAULT_DEPTH: u8 = 2;

pub(super) struct Effort {
    pub(super) depth: u8,
    /// How many of the standard victims are used.
    pub(super) victims: usize,
    /// The percents at which the search for combos starts.
    pub(super) combo_percents: &'static [u32],
    /// The percents at which the search for loops starts. A loop lasts over a wide range, so few are needed.
    pub(super) loop_percents: &'static [u32],
    /// The step in which the range of a combo's percents is found.
    pub(super) percent_step: u32,
    /// The most attempts at each move, for each link.
    pub(super) attempts: usize,
    /// How many lines are carried on from each step of one starter's combos.
    pub(super) combo_width: usize,
    /// How many lines that end in each move are carried on, in the search for loops.
    pub(super) loop_width: usize,
    /// How many sightings of one length are tested for a starter, to find one that is guaranteed.
    pub(super) extra_routes: usize,
    /// The most work for one task of the search, in instructions. A billion take about a second.
    pub(super) task_work: u64,
}

impl Effort {
    /// A depth outside [`DEPTHS`] counts as the nearest one.
    pub(super) fn of_depth(depth: u8) -> Effort {
        const COMBO_PERCENTS: [&[u32]; 4] = [
            &[0, 60, 120],
            &[0, 30, 60, 100, 150],
            &[0, 20, 40, 60, 80, 100, 130, 160, 200],
            &[0, 10, 20, 30, 40, 50, 60, 70, 80, 100, 120, 140, 160, 180, 200],
        ];
        const LOOP_PERCENTS: [&[u32]; 4] = [
            &[20, 120],
            &[0, 60, 140],
            &[0, 30, 60, 100, 150],
            &[0, 20, 40, 60, 90, 120, 160, 200],
        ];
        let depth = depth.clamp(*DEPTHS.start(), *DEPTHS.end());
        // Each array below has a value for each depth.
        let index = usize::from(depth - 1);
        Effort {
            depth,
            victims: [1, 4, 4, 4][index],
            combo_percents: COMBO_PERCENTS[index],
            loop_percents: LOOP_PERCENTS[index],
            percent_step: [20, 10, 10, 5][index],
            attempts: [2, 3, 5, 8][index],
            combo_width: [1, 2, 4, 8][index],
            loop_width: [1, 2, 4, 8][index],
            extra_routes: [10, 24, 48, 96][index],
            task_work: [2, 6, 16, 48][index] * 1_000_000_000,
        }
    }
}

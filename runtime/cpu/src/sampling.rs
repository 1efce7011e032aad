//! Random picks that are the same on every platform.
//!
//! `fastrand`'s own `shuffle`, `choice` and `choose_multiple` draw a `usize`, which gives other
//! numbers on 32 bits, as in a browser. Clippy bans them here.

use fastrand::Rng;

/// Draws an index in `0..count`.
fn random_index(random: &mut Rng, count: usize) -> usize {
    random.u64(..count as u64) as usize
}

pub(crate) fn choose<T: Copy, const N: usize>(random: &mut Rng, items: [T; N]) -> T {
    items[random_index(random, N)]
}

/// Picks `count` of the items, by reservoir sampling.
pub(crate) fn choose_several<T, const N: usize>(
    random: &mut Rng,
    items: [T; N],
    count: usize,
) -> Vec<T> {
    let mut chosen = Vec::with_capacity(count);
    for (index, item) in items.into_iter().enumerate() {
        if index < count {
            chosen.push(item);
        } else if let Some(replaced) = chosen.get_mut(random_index(random, index + 1)) {
            *replaced = item;
        }
    }
    chosen
}

pub(crate) fn shuffle<T>(random: &mut Rng, items: &mut [T]) {
    for index in 1..items.len() {
        items.swap(index, random_index(random, index + 1));
    }
}

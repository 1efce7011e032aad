//! The broad phase: which boxes overlap.

use crate::Rect;

/// Sweep and prune along `x`.
///
/// The order of the boxes is kept from one call to the next. Things move little in a tick, so an
/// insertion sort mends it in about linear time. It is only a cache: pairs come out sorted, and so
/// never depend on it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SweepAndPrune {
    order: Vec<usize>,
    pairs: Vec<(usize, usize)>,
}

impl SweepAndPrune {
    /// Every `(i, j)` with `i < j` whose boxes overlap or touch, in ascending order.
    pub(crate) fn pairs(&mut self, boxes: &[Rect]) -> &[(usize, usize)] {
        self.order.retain(|&index| index < boxes.len());
        self.order.extend(self.order.len()..boxes.len());
        for end in 1..self.order.len() {
            let mut at = end;
            while at > 0 && boxes[self.order[at - 1]].min.x > boxes[self.order[at]].min.x {
                self.order.swap(at - 1, at);
                at -= 1;
            }
        }

        self.pairs.clear();
        for (at, &i) in self.order.iter().enumerate() {
            let a = boxes[i];
            for &j in self.order[at + 1..].iter().take_while(|&&j| boxes[j].min.x <= a.max.x) {
                if boxes[j].min.y <= a.max.y && a.min.y <= boxes[j].max.y {
                    self.pairs.push((i.min(j), i.max(j)));
                }
            }
        }
        self.pairs.sort_unstable();
        &self.pairs
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;
    use crate::random::Random;

    #[test]
    fn agrees_with_brute_force_as_boxes_move_come_and_go() {
        let mut random = Random::new(7, 0);
        let mut sweep = SweepAndPrune::default();
        let mut corners = [Vec2::ZERO; 60];
        for _ in 0..200 {
            for corner in &mut corners {
                *corner += (vec2(random.fraction(), random.fraction()) - 0.5) * 20.0;
            }
            let count = 30 + random.below(30) as usize;
            let boxes: Vec<_> =
                corners[..count].iter().map(|&min| Rect { min, max: min + 40.0 }).collect();
            let meet = |a: Rect, b: Rect| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
            let all = (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j)));
            let expected: Vec<_> = all.filter(|&(i, j)| meet(boxes[i], boxes[j])).collect();
            assert!(!expected.is_empty());
            assert_eq!(sweep.pairs(&boxes), expected);
        }
    }
}

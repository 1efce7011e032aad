//! Working out when each hitbox of a part opens and closes, and its `id` and `group`.

use std::cmp::Reverse;

use super::Converter;
use super::hitboxes::CallOptions;
use super::parts::Part;
use super::timeline::EventList;
use crate::report::Issue;
use crate::rivals::{Hitbox, WindowEnd};

/// The engine's limits for one entity.
const MAX_GROUPS: usize = 8;
const MAX_OPEN_HITBOXES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct TimedHitbox<'a> {
    pub(super) hitbox: &'a Hitbox,
    pub(super) opens: u32,
    /// The first frame on which the hitbox is gone.
    pub(super) closes: u32,
}

impl TimedHitbox<'_> {
    fn shares_group_with(&self, other: &TimedHitbox) -> bool {
        let [own, other] = [self.hitbox, other.hitbox];
        own.number == other.number || (own.group.is_some() && own.group == other.group)
    }
}

/// Lists the hitboxes that a part's windows create, in the order that they open.
pub(super) fn time_hitboxes<'a>(part: &Part, hitboxes: &'a [Hitbox]) -> Vec<TimedHitbox<'a>> {
    let mut timed = Vec::new();
    for hitbox in hitboxes {
        let Some(step) = hitbox.window.and_then(|window| part.step_of(window)) else { continue };
        if hitbox.delay > step.window.length {
            continue;
        }
        let opens = (step.start + hitbox.delay).min(part.frames());
        let mut closes = opens + hitbox.lifetime;
        // Rivals creates the hitbox again on each turn of the loop.
        if step.window.end == WindowEnd::LoopUntilLanding {
            closes = closes.max(step.end());
        }
        timed.push(TimedHitbox { hitbox, opens, closes });
    }
    timed.sort_by_key(|timed| timed.opens);
    timed
}

/// Splits hitboxes into *bursts*. Between two bursts nothing is open and no group carries over, so
/// `clear_hitboxes()` can come there.
fn split_into_bursts<'t, 'a>(mut rest: &'t [TimedHitbox<'a>]) -> Vec<&'t [TimedHitbox<'a>]> {
    let mut bursts = Vec::new();
    while !rest.is_empty() {
        let is_boundary = |&index: &usize| {
            let (before, after) = rest.split_at(index);
            let carries_over = |earlier: &TimedHitbox| {
                earlier.closes > after[0].opens
                    || after.iter().any(|later| later.shares_group_with(earlier))
            };
            !before.iter().any(carries_over)
        };
        let (burst, later) = rest.split_at((1..rest.len()).find(is_boundary).unwrap_or(rest.len()));
        bursts.push(burst);
        rest = later;
    }
    bursts
}

impl Converter<'_> {
    /// Adds the events that open and close some hitboxes, none of which is a projectile. A hitbox that
    /// opens on or after the frame `charged_from` is charged.
    pub(super) fn schedule_hitboxes(
        &mut self,
        list: &mut EventList,
        hitboxes: &[TimedHitbox],
        charged_from: Option<u32>,
    ) {
        for burst in split_into_bursts(hitboxes) {
            // The lowest id counts when several hitboxes touch a victim.
            let mut by_priority = burst.to_vec();
            by_priority.sort_by_key(|timed| Reverse(timed.hitbox.priority));
            let burst_end = burst.iter().map(|timed| timed.closes).max().unwrap_or_default();
            let mut groups: Vec<&TimedHitbox> = Vec::new();
            let mut opened: Vec<&TimedHitbox> = Vec::new();
            for timed in burst {
                let earlier_group = groups.iter().position(|first| first.shares_group_with(timed));
                let group = earlier_group.unwrap_or(groups.len());
                let open_count = opened.iter().filter(|other| other.closes > timed.opens).count();
                if group >= MAX_GROUPS || open_count >= MAX_OPEN_HITBOXES {
                    let number = timed.hitbox.number;
                    let message = format!("hitbox {number} was left out, as too many overlap");
                    self.issues.push(Issue::new(&timed.hitbox.place, message));
                    continue;
                }
                if earlier_group.is_none() {
                    groups.push(timed);
                }
                opened.push(timed);

                let is_this = |other: &TimedHitbox| other.hitbox.number == timed.hitbox.number;
                let is_later_hit = |other: &TimedHitbox| {
                    other.opens > timed.opens && !other.shares_group_with(timed)
                };
                let options = CallOptions {
                    id: by_priority.iter().position(is_this).unwrap_or_default(),
                    group,
                    is_charged: charged_from.is_some_and(|frame| timed.opens >= frame),
                    is_link: hitboxes.iter().any(is_later_hit),
                };
                list.add(timed.opens, self.hitbox_source(timed.hitbox, options));
                if timed.closes < burst_end {
                    list.add(timed.closes, format!("clear_hitbox({})", options.id));
                }
            }
            list.add(burst_end, "clear_hitboxes()");
        }
    }
}

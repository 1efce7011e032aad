//! Searching for a placement of the dummy for each different hit that a move can land, such as its
//! sweet spot.
//!
//! Where hitboxes overlap only the lowest id counts, so a tip may land in just a sliver of its
//! circle, or be wholly shadowed by other hitboxes. The search does not work that out from
//! geometry. It saves the state before each active frame, and probes: it puts the dummy somewhere,
//! plays that one tick, and sees what hit it.
//!
//! A *placement* is where and when the dummy is put in the move's way. The *whiff* is the move as
//! it was recorded with nobody to hit.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{Sandbox, SandboxState};

use crate::harness::{FaultResult, MoveStart, protect_dummy, set_dummy_intangibility};
use crate::hitboxes::HitboxSample;
use crate::scan::{COARSE, scan};
use crate::slots::Stance;
use crate::trial::{Hit, MoveUnderTest, Outcome, Placement, hundredths};

/// About the most frames to probe of those at which the hitboxes change, and likewise of the rest.
const MAX_PROBED_FRAMES: usize = 24;
/// How far beside a hitbox the floor is searched, in widths of the dummy.
const FLOOR_MARGIN: f32 = 1.5;
/// The most lines to search, in one move, for hitboxes that have hit no dummy on the floor.
const MAX_AIR_LINES: usize = 160;
/// The directions in which the lines of the search in the air pass through a hitbox.
const AIR_DIRECTIONS: [Vec2; 4] =
    [Vec2::Y, Vec2::X, Vec2::splat(FRAC_1_SQRT_2), vec2(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)];
/// A placement in an interval of this many pixels is good enough, and no later one replaces it.
const GOOD_INTERVAL_LENGTH: f32 = 2.0;
/// The most placements that a search returns. Those with the most damage are kept.
const MAX_PLACEMENTS: usize = 24;

#[derive(Default)]
pub(crate) struct SearchResult {
    /// A placement for each different result, with the most damage first.
    pub(crate) placements: Vec<Placement>,
    /// The damage, in hundredths, of each hitbox that never lands because others shadow it.
    pub(crate) shadowed_damages: BTreeSet<i32>,
}

/// What tells one probe's result from another's. The damage is the first field, so results sort by
/// it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ProbeResult {
    damage: i32,
    hits: Vec<Hit>,
    angle: i32,
    is_grounded: bool,
}

/// A placement, and the length of the interval with the same result that it is in the middle of.
#[derive(Clone, Copy)]
struct Candidate {
    placement: Placement,
    interval_length: f32,
}

struct Search<'a> {
    sandbox: &'a mut Sandbox,
    subject: MoveUnderTest<'a>,
    /// The state just before each frame that is probed.
    states: BTreeMap<u32, SandboxState>,
    /// The best candidate so far for each result.
    candidates: BTreeMap<ProbeResult, Candidate>,
}

/// Searches along the floor, and then in the air round each hitbox that has not landed. `sandbox`
/// must be the one that the whiff was recorded in.
pub(crate) fn search(sandbox: &mut Sandbox, subject: MoveUnderTest) -> FaultResult<SearchResult> {
    let hitboxes_by_frame = subject.whiff.hitboxes.samples_by_frame();
    let states = save_states(sandbox, subject.start, &frames_to_probe(&hitboxes_by_frame))?;
    let mut search = Search { sandbox, subject, states, candidates: BTreeMap::new() };

    let mut probed_hitboxes: Vec<&HitboxSample> = Vec::new();
    for (frame, hitboxes) in &hitboxes_by_frame {
        if search.states.contains_key(frame) {
            search.search_floor(hitboxes, hitboxes_on(&hitboxes_by_frame, frame - 1))?;
            probed_hitboxes.extend(hitboxes);
        }
    }
    // The strongest come first, since the search in the air may run out of lines.
    probed_hitboxes.sort_by(|a, b| b.damage.total_cmp(&a.damage));
    let shadowed_damages = search.search_air(&probed_hitboxes)?;

    let strongest_first = search.candidates.into_values().rev();
    let placements = strongest_first.take(MAX_PLACEMENTS).map(|candidate| candidate.placement);
    Ok(SearchResult { placements: placements.collect(), shadowed_damages })
}

fn hitboxes_on(by_frame: &BTreeMap<u32, Vec<HitboxSample>>, frame: u32) -> &[HitboxSample] {
    by_frame.get(&frame).map_or(&[], Vec::as_slice)
}

/// Chooses the first and last frames of each set of hitboxes, the strongest frame, and some
/// between.
fn frames_to_probe(by_frame: &BTreeMap<u32, Vec<HitboxSample>>) -> BTreeSet<u32> {
    let hits_on = |frame: u32| -> Vec<Hit> {
        hitboxes_on(by_frame, frame).iter().map(HitboxSample::expected_hit).collect()
    };
    let is_boundary =
        |&frame: &u32| hits_on(frame) != hits_on(frame - 1) || hits_on(frame) != hits_on(frame + 1);
    let (boundaries, others): (Vec<u32>, Vec<u32>) =
        by_frame.keys().copied().partition(is_boundary);

    let mut frames = BTreeSet::new();
    if let Some(strongest) = by_frame.values().flatten().max_by_key(|hitbox| hitbox.expected_hit())
    {
        frames.insert(strongest.frame);
    }
    for group in [boundaries, others] {
        let Some(&last) = group.last() else { continue };
        frames.extend(group.iter().step_by(group.len().div_ceil(MAX_PROBED_FRAMES)));
        frames.insert(last);
    }
    frames
}

/// Plays the move without hitting the dummy, and saves the state before each of `frames`, with the
/// dummy made tangible.
fn save_states(
    sandbox: &mut Sandbox,
    start: &MoveStart,
    frames: &BTreeSet<u32>,
) -> FaultResult<BTreeMap<u32, SandboxState>> {
    let mut states = BTreeMap::new();
    let before_frame = |sandbox: &mut Sandbox, frame| {
        if frames.contains(&frame) {
            set_dummy_intangibility(sandbox, 0);
            states.insert(frame, sandbox.state.clone());
        }
        protect_dummy(sandbox);
    };
    let last_frame = frames.last().copied().unwrap_or(0);
    start.play(sandbox, last_frame, before_frame, |_, _| true)?;
    Ok(states)
}

/// Returns the ranges of `x` that are within `margin` of the hitboxes, joining those that overlap.
fn x_ranges<'a>(
    hitboxes: impl Iterator<Item = &'a HitboxSample>,
    margin: f32,
) -> Vec<RangeInclusive<f32>> {
    let mut ranges = Vec::new();
    for hitbox in hitboxes {
        let reach = hitbox.radius + margin;
        ranges.push(hitbox.centre.x - reach..=hitbox.centre.x + reach);
    }
    ranges.sort_by(|a, b| a.start().total_cmp(b.start()));

    let mut joined: Vec<RangeInclusive<f32>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start() <= last.end() => {
                *last = *last.start()..=last.end().max(*range.end());
            }
            _ => joined.push(range),
        }
    }
    joined
}

impl Search<'_> {
    /// Searches the floor under one frame's hitboxes, and under those of the frame before, from
    /// which they sweep. Where there are several hitboxes, a dummy who is turned round is tried
    /// too.
    fn search_floor(
        &mut self,
        hitboxes: &[HitboxSample],
        previous: &[HitboxSample],
    ) -> FaultResult {
        let margin = self.subject.dummy_bounds.size().x * FLOOR_MARGIN;
        let origin = self.subject.place_under(&hitboxes[0]).with_x(0.0);
        for range in x_ranges(hitboxes.iter().chain(previous), margin) {
            self.search_line(origin, Vec2::X, range.clone())?;
            if hitboxes.len() > 1 {
                self.search_line(origin.turned(), Vec2::X, range)?;
            }
        }
        Ok(())
    }

    /// Searches round each hitbox that has not landed yet, and returns the damages of those that
    /// never do. A search that runs out of lines proves nothing, so it returns none.
    fn search_air(&mut self, hitboxes: &[&HitboxSample]) -> FaultResult<BTreeSet<i32>> {
        let mut lines = 0;
        for direction in AIR_DIRECTIONS {
            for hitbox in hitboxes.iter().filter(|hitbox| !hitbox.is_grab) {
                if self.landed_hits().any(|hit| hit == hitbox.expected_hit()) {
                    continue;
                }
                if lines == MAX_AIR_LINES {
                    return Ok(BTreeSet::new());
                }
                lines += 1;
                let origin = self.subject.place_on(hitbox);
                self.search_line(origin, direction, self.subject.range_around(hitbox))?;
            }
        }
        let damages = hitboxes.iter().map(|hitbox| hundredths(hitbox.damage));
        Ok(damages.filter(|&damage| self.landed_hits().all(|hit| hit.damage != damage)).collect())
    }

    fn landed_hits(&self) -> impl Iterator<Item = Hit> {
        self.candidates.keys().flat_map(|result| result.hits.iter().copied())
    }

    /// Probes along a line through `origin`, at the distances in `range`, and keeps each candidate
    /// that is new or better.
    fn search_line(
        &mut self,
        origin: Placement,
        direction: Vec2,
        range: RangeInclusive<f32>,
    ) -> FaultResult {
        let placement_at = |distance: f32| origin.translated(direction * distance);
        for interval in scan(range, COARSE, |distance| self.probe(placement_at(distance)))? {
            let candidate = Candidate {
                placement: placement_at(interval.middle),
                interval_length: interval.length,
            };
            let best = self.candidates.entry(interval.outcome).or_insert(candidate);
            if best.interval_length < GOOD_INTERVAL_LENGTH && interval.length > best.interval_length
            {
                *best = candidate;
            }
        }
        Ok(())
    }

    /// Plays the one frame of a placement, and returns what hit the dummy, if anything did.
    fn probe(&mut self, placement: Placement) -> FaultResult<Option<ProbeResult>> {
        let MoveUnderTest { start, whiff, .. } = self.subject;
        let floor_y = self.subject.floor_y(placement.attacker_feet);
        // An aerial can be played higher up, but no other move can hit a dummy below the floor.
        if placement.dummy_feet.y < floor_y && start.stance != Stance::Airborne {
            return Ok(None);
        }
        self.sandbox.state.clone_from(&self.states[&placement.frame]);
        placement.place_dummy(self.sandbox, whiff.origin + placement.dummy_feet);
        start.step_frame(self.sandbox, placement.frame)?;

        let mut outcome = Outcome::default();
        outcome.record_tick(self.sandbox);
        if outcome.hits.is_empty() {
            return Ok(None);
        }
        Ok(Some(ProbeResult {
            damage: hundredths(outcome.damage),
            hits: outcome.hits,
            angle: outcome.angle,
            is_grounded: placement.dummy_feet.y <= floor_y,
        }))
    }
}

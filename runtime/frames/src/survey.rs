//! Finding a spot for each different hit that a move can land, such as its sweet spot.
//!
//! Where hitboxes overlap only the lowest id counts, so a tip may land in just a sliver of its circle.
//! The survey does not work that out. It saves the move before each active frame, and probes: it puts
//! the dummy somewhere, plays that one tick, and sees what hit it.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use passframe_runtime::Input;
use passframe_runtime::sandbox::{Sandbox, SandboxState};

use crate::meeting::{Hit, Outcome, Spot, Subject, hundredths};
use crate::scan::{COARSE, scan};
use crate::slots::{Played, Stance, step};
use crate::whiff::Target;

/// The most frames to probe at which the hitboxes change, and likewise the most of the rest.
const FRAMES: usize = 24;
/// The most lines to search, in one move, for hitboxes that no spot on the floor has met.
const LINES: usize = 160;
/// The lines of probes pass through the hitbox in these directions.
const DIRECTIONS: [Vec2; 4] =
    [Vec2::Y, Vec2::X, Vec2::splat(FRAC_1_SQRT_2), vec2(FRAC_1_SQRT_2, -FRAC_1_SQRT_2)];
/// A spot with this many pixels of room is good enough, and no later one replaces it.
const ROOMY: f32 = 2.0;
/// The most spots that a survey gives. Those with the most damage are kept.
const SPOTS: usize = 24;

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) spots: Vec<Spot>,
    /// The damage, in hundredths, of each hitbox that others always cover.
    pub(crate) covered: BTreeSet<i32>,
}

/// What tells one spot's result from another's. The damage comes first, to sort by.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Landing {
    damage: i32,
    hits: Vec<Hit>,
    angle: i32,
    is_grounded: bool,
}

struct Surveyor<'a> {
    rehearsal: &'a mut Sandbox,
    subject: Subject<'a>,
    /// The move just before each frame that is probed.
    takes: BTreeMap<u32, SandboxState>,
    /// The best spot for each landing, and the length of the stretch that it is in the middle of.
    found: BTreeMap<Landing, (Spot, f32)>,
}

/// `rehearsal` is the one that the whiff was watched in.
pub(crate) fn survey(rehearsal: &mut Sandbox, subject: Subject) -> Played<Survey> {
    let hitboxes = subject.whiff.hitboxes_by_frame();
    let takes = save_takes(rehearsal, subject, &frames_to_probe(&hitboxes))?;
    let probed: Vec<_> = hitboxes.iter().filter(|(frame, _)| takes.contains_key(frame)).collect();
    let mut surveyor = Surveyor { rehearsal, subject, takes, found: BTreeMap::new() };

    for &(frame, open) in &probed {
        // A hitbox sweeps from where it was a frame ago.
        let earlier = hitboxes.get(&(frame - 1)).into_iter().flatten();
        let spans = spans(open.iter().chain(earlier), subject.body.size().x * 1.5);
        let is_crowded = open.len() > 1;
        for span in spans {
            let floor = subject.under(&open[0]).with_x(0.0);
            surveyor.search(floor, Vec2::X, span.clone())?;
            if is_crowded {
                surveyor.search(Spot { is_turned: true, ..floor }, Vec2::X, span)?;
            }
        }
    }

    let mut targets: Vec<&Target> = probed.iter().flat_map(|(_, open)| *open).collect();
    targets.sort_by(|a, b| b.damage.total_cmp(&a.damage));
    let covered = surveyor.search_off_the_floor(&targets)?;
    let spots = surveyor.found.into_values().rev().take(SPOTS).map(|(spot, _)| spot).collect();
    Ok(Survey { spots, covered })
}

/// Chooses the first and last frames of each set of hitboxes, the strongest frame, and some between.
fn frames_to_probe(hitboxes: &BTreeMap<u32, Vec<Target>>) -> BTreeSet<u32> {
    let strengths = |frame: u32| -> Vec<Hit> {
        hitboxes.get(&frame).into_iter().flatten().map(Target::hit).collect()
    };
    let is_change = |frame: &u32| {
        strengths(*frame) != strengths(frame - 1) || strengths(*frame) != strengths(frame + 1)
    };
    let (changes, others): (Vec<u32>, Vec<u32>) = hitboxes.keys().copied().partition(is_change);
    let strongest = hitboxes.values().flatten().max_by_key(|target| target.hit());

    let mut frames = BTreeSet::from_iter(strongest.map(|target| target.frame));
    for list in [changes, others] {
        frames.extend(list.iter().step_by(list.len().div_ceil(FRAMES).max(1)));
        frames.extend(list.last());
    }
    frames
}

fn save_takes(
    rehearsal: &mut Sandbox,
    subject: Subject,
    frames: &BTreeSet<u32>,
) -> Played<BTreeMap<u32, SandboxState>> {
    let mut takes = BTreeMap::new();
    let save = |rehearsal: &mut Sandbox, frame| {
        if frames.contains(&frame) {
            rehearsal.set_variable(1, "intangible_ticks", &[0]);
            takes.insert(frame, rehearsal.state.clone());
        }
        rehearsal.set_variable(1, "intangible_ticks", &[2]);
    };
    let last = frames.last().copied().unwrap_or(0);
    subject.attempt.play(rehearsal, last, save, |_, _| true)?;
    Ok(takes)
}

/// Gives the ranges of `x` that are within `margin` of the hitboxes, joining those that overlap.
fn spans<'a>(targets: impl Iterator<Item = &'a Target>, margin: f32) -> Vec<RangeInclusive<f32>> {
    let around = |target: &Target| {
        let reach = target.radius + margin;
        target.hitbox.x - reach..=target.hitbox.x + reach
    };
    let mut all: Vec<_> = targets.map(around).collect();
    all.sort_by(|a, b| a.start().total_cmp(b.start()));
    let mut joined: Vec<RangeInclusive<f32>> = Vec::new();
    for span in all {
        match joined.last_mut() {
            Some(last) if span.start() <= last.end() => {
                *last = *last.start()..=last.end().max(*span.end());
            }
            _ => joined.push(span),
        }
    }
    joined
}

impl Surveyor<'_> {
    /// Searches round each hitbox that has not landed yet, and gives the damages of those that never do.
    fn search_off_the_floor(&mut self, targets: &[&Target]) -> Played<BTreeSet<i32>> {
        let mut lines = 0;
        for direction in DIRECTIONS {
            for target in targets.iter().filter(|target| !target.grabs) {
                if self.hits().any(|hit| hit == target.hit()) {
                    continue;
                }
                if lines == LINES {
                    return Ok(BTreeSet::new());
                }
                lines += 1;
                let reach = target.radius + self.subject.body.size().y;
                self.search(self.subject.centred_on(target), direction, -reach..=reach)?;
            }
        }
        let damages = targets.iter().map(|target| hundredths(target.damage));
        Ok(damages.filter(|&damage| self.hits().all(|hit| hit.damage != damage)).collect())
    }

    fn hits(&self) -> impl Iterator<Item = Hit> {
        self.found.keys().flat_map(|landing| landing.hits.iter().copied())
    }

    /// Probes along a line through `centre`, over `span` pixels from it, and keeps what is new.
    fn search(&mut self, centre: Spot, direction: Vec2, span: RangeInclusive<f32>) -> Played {
        let spot_at = |distance: f32| Spot { dummy: centre.dummy + direction * distance, ..centre };
        for stretch in scan(span, COARSE, |distance| self.probe(spot_at(distance)))? {
            let candidate = (spot_at(stretch.middle), stretch.length);
            let best = self.found.entry(stretch.outcome).or_insert(candidate);
            if best.1 < ROOMY && stretch.length > best.1 {
                *best = candidate;
            }
        }
        Ok(())
    }

    fn probe(&mut self, spot: Spot) -> Played<Option<Landing>> {
        let Subject { attempt, whiff, .. } = self.subject;
        let floor = self.subject.floor(spot.attacker);
        // An aerial can be done higher up, but nothing else reaches below the floor.
        if spot.dummy.y < floor && attempt.stance != Stance::Airborne {
            return Ok(None);
        }
        self.rehearsal.state.clone_from(&self.takes[&spot.frame]);
        spot.place_dummy(self.rehearsal, whiff.origin + spot.dummy);
        let input = if spot.frame == 1 { attempt.press } else { Input::default() };
        step(self.rehearsal, [input, attempt.defence])?;

        let mut outcome = Outcome::default();
        outcome.note(self.rehearsal);
        Ok((!outcome.hits.is_empty()).then(|| Landing {
            damage: hundredths(outcome.damage),
            hits: outcome.hits,
            angle: outcome.angle,
            is_grounded: spot.dummy.y <= floor,
        }))
    }
}

//! Measuring what a move does on contact: its damage, its KO percent and its frame advantage.
//!
//! Each depends on where the dummy is, so many placements are tried and the best one counts.
//!
//! A *placement* is where and when the dummy is put in the move's way, and a *trial* plays the move
//! with one placement. The *whiff* is the move as it was recorded with nobody to hit. A *swing* is
//! a span in which the move's hitboxes hit each victim only once.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::Vec2;
use passframe_runtime::sandbox::{Sandbox, TestedHitbox};

use crate::harness::{FaultResult, Harness, MAX_FRAMES, MoveStart};
use crate::hit_search::{self, SearchResult};
use crate::hitboxes::HitboxSample;
use crate::scan::{COARSE, FINE, Resolution, scan};
use crate::slots::Stance;
use crate::trial::{Altitude, MoveUnderTest, Outcome, Placement, ShieldHit, Trial, hundredths};
use crate::whiff::Whiff;

/// A move that needs more than this percent is said not to KO.
const MAX_KO_PERCENT: u32 = 300;
/// The most hitboxes of one move whose centres are tried.
const MAX_KEY_HITBOXES: usize = 16;
/// The most spacings that are kept from each line along which a multi-hit move is tried.
const MAX_SPACINGS_PER_LINE: usize = 3;
/// A move that is active past this frame takes too long to try at every pixel.
const MAX_FINE_SCAN_FRAME: u32 = 90;

/// The results that need a dummy. The fields that [`Move`](crate::Move) also has mean the same
/// here.
#[derive(Default)]
pub(crate) struct ContactData {
    pub(crate) damage: Option<f32>,
    pub(crate) ko_percent: Option<u32>,
    pub(crate) on_shield: Option<i32>,
    pub(crate) on_hit: Option<i32>,
    /// The throws of the trial with the most damage, each with its frame.
    pub(crate) throws: Vec<(u32, TestedHitbox)>,
    /// The damage, in hundredths, of each hitbox that never lands because those that overlap it
    /// come first.
    pub(crate) shadowed_damages: BTreeSet<i32>,
}

/// A trial in which the dummy took damage.
struct LandedTrial {
    trial: Trial,
    outcome: Outcome,
}

/// A line of placements to scan.
struct Line {
    origin: Placement,
    direction: Vec2,
    /// The distances from `origin` to try.
    range: RangeInclusive<f32>,
    resolution: Resolution,
    altitude: Altitude,
}

pub(crate) fn measure(
    harness: &mut Harness,
    start: &MoveStart,
    whiff: &Whiff,
) -> FaultResult<ContactData> {
    let sandbox = &mut harness.standard;
    let subject = MoveUnderTest::new(sandbox, start, whiff);

    let mut landed = Vec::new();
    let mut key_hitboxes = Vec::new();
    let mut search = SearchResult::default();
    if start.stance == Stance::Holding {
        run_trial(sandbox, subject.held_trial(), &mut landed)?;
    } else {
        key_hitboxes = choose_key_hitboxes(subject);
        search = hit_search::search(&mut harness.tall, subject)?;
    }

    for (placement, altitude) in placements_to_try(subject, &key_hitboxes, &search.placements) {
        let trial = subject.trial(sandbox, placement, altitude);
        run_trial(sandbox, trial, &mut landed)?;
    }
    let is_multi_hit = whiff.hitboxes.has_several_swings()
        || landed.iter().any(|landed| landed.outcome.hits.len() > 1);
    if is_multi_hit && let Some(first_hitbox) = key_hitboxes.first() {
        for trial in best_multi_hit_trials(sandbox, subject, first_hitbox)? {
            run_trial(sandbox, trial, &mut landed)?;
        }
    }

    // Among equally damaging trials, the first with a standing dummy is the most usual.
    let strongest = landed.iter().min_by_key(|landed| {
        (Reverse(hundredths(landed.outcome.damage)), !landed.trial.is_grounded())
    });
    Ok(ContactData {
        damage: strongest.map(|landed| landed.outcome.damage),
        on_hit: match strongest {
            Some(landed) => landed.trial.advantage(sandbox)?,
            None => None,
        },
        throws: strongest.map(|landed| landed.outcome.throws.clone()).unwrap_or_default(),
        ko_percent: match start.stance {
            Stance::Hanging => None,
            _ => ko_percent(sandbox, &landed)?,
        },
        on_shield: shield_advantage(sandbox, subject, &key_hitboxes)?,
        shadowed_damages: search.shadowed_damages,
    })
}

/// Chooses the hitboxes whose centres are tried. Of too many, it keeps the first ones and the last,
/// since a finisher comes last.
fn choose_key_hitboxes(subject: MoveUnderTest) -> Vec<HitboxSample> {
    let mut hitboxes = subject.whiff.hitboxes.key_samples(subject.dummy_bounds.centre().y);
    if hitboxes.len() > MAX_KEY_HITBOXES {
        let half = MAX_KEY_HITBOXES / 2;
        hitboxes.drain(half..hitboxes.len() - half);
    }
    hitboxes
}

/// Lists the placements at the key hitboxes, and then those that the search found, without repeats.
fn placements_to_try(
    subject: MoveUnderTest,
    key_hitboxes: &[HitboxSample],
    searched: &[Placement],
) -> Vec<(Placement, Altitude)> {
    let mut placements = Vec::new();
    let mut add = |placement, altitude| {
        if !placements.contains(&(placement, altitude)) {
            placements.push((placement, altitude));
        }
    };
    // A hitbox's centre is where a grab or a chain of hits is surest to hold.
    for hitbox in key_hitboxes {
        add(subject.place_under(hitbox), Altitude::Low);
        add(subject.place_on(hitbox), Altitude::High);
    }
    for &placement in searched {
        add(placement, Altitude::Low);
        if subject.start.stance == Stance::Airborne {
            add(placement, Altitude::High);
        }
    }
    placements
}

/// Plays a trial, and adds it to `landed` unless it misses.
fn run_trial(sandbox: &mut Sandbox, trial: Trial, landed: &mut Vec<LandedTrial>) -> FaultResult {
    let outcome = trial.outcome(sandbox, MAX_FRAMES)?;
    if outcome.damage > 0.0 {
        landed.push(LandedTrial { trial, outcome });
    }
    Ok(())
}

/// Finds where a dummy who is there from the first active frame takes the most from a multi-hit
/// move. That need not be the best place for any one of the hits.
fn best_multi_hit_trials(
    sandbox: &mut Sandbox,
    subject: MoveUnderTest,
    first_hitbox: &HitboxSample,
) -> FaultResult<Vec<Trial>> {
    let last_frame = subject.whiff.hitboxes.last_active_frame().unwrap_or(0);
    let along_floor = Line {
        // A defender most often faces the attacker.
        origin: subject.place_under(first_hitbox).with_x(0.0).turned(),
        direction: Vec2::X,
        range: subject.x_range(),
        resolution: if last_frame <= MAX_FINE_SCAN_FRAME { FINE } else { COARSE },
        altitude: Altitude::Low,
    };
    let through_hitbox = |direction| Line {
        origin: subject.place_on(first_hitbox),
        direction,
        range: subject.range_around(first_hitbox),
        resolution: COARSE,
        altitude: Altitude::High,
    };

    let mut trials = Vec::new();
    for line in [along_floor, through_hitbox(Vec2::X), through_hitbox(Vec2::Y)] {
        let trial_at = |sandbox: &mut Sandbox, distance: f32| {
            subject.trial(sandbox, line.origin.translated(line.direction * distance), line.altitude)
        };
        let mut intervals = scan(line.range, line.resolution, |distance| {
            let outcome = trial_at(sandbox, distance).outcome(sandbox, last_frame)?;
            Ok((outcome.hits.len() > 1).then(|| hundredths(outcome.damage)))
        })?;
        // One spacing is kept for each total of damage, with the greatest first.
        intervals.sort_by_key(|interval| Reverse(interval.outcome));
        intervals.dedup_by_key(|interval| interval.outcome);
        for interval in intervals.iter().take(MAX_SPACINGS_PER_LINE) {
            trials.push(trial_at(sandbox, interval.middle));
        }
    }
    Ok(trials)
}

/// Finds the least percent at which the move knocks out.
///
/// A dummy in the air starts nearer the top blast line. So it counts only for a hit that cannot
/// land on one who stands, or if nothing else knocks out.
fn ko_percent(sandbox: &mut Sandbox, landed: &[LandedTrial]) -> FaultResult<Option<u32>> {
    let (preferred, others) = landed.iter().partition(|candidate| {
        candidate.trial.is_grounded() || !also_lands_grounded(candidate, landed)
    });
    match least_ko_percent(sandbox, preferred)? {
        Some(percent) => Ok(Some(percent)),
        None => least_ko_percent(sandbox, others),
    }
}

/// Whether the first hit of an `airborne` trial also lands in some trial with a standing dummy.
fn also_lands_grounded(airborne: &LandedTrial, landed: &[LandedTrial]) -> bool {
    let Some(hit) = airborne.outcome.hits.first() else { return true };
    // A later hit has more knockback, from the damage before it, so only its damage can be
    // compared.
    landed
        .iter()
        .filter(|other| other.trial.is_grounded())
        .filter_map(|other| other.outcome.hits.split_first())
        .any(|(first, later)| first == hit || later.iter().any(|later| later.damage == hit.damage))
}

fn least_ko_percent(
    sandbox: &mut Sandbox,
    mut trials: Vec<&LandedTrial>,
) -> FaultResult<Option<u32>> {
    // With the likeliest first, each of the rest is ruled out by one try.
    trials.sort_by_key(|landed| Reverse(landed.outcome.hits.last().map(|hit| hit.damage)));
    let mut least = None;
    for landed in trials {
        let limit = least.unwrap_or(MAX_KO_PERCENT + 1);
        if let Some(percent) = landed.trial.ko_percent_below(sandbox, limit)? {
            least = Some(percent);
        }
    }
    Ok(least)
}

/// Measures the advantage of the first swing that a shield can take, at the spacing where that
/// swing is strongest.
fn shield_advantage(
    sandbox: &mut Sandbox,
    subject: MoveUnderTest,
    key_hitboxes: &[HitboxSample],
) -> FaultResult<Option<i32>> {
    for hitbox in key_hitboxes {
        let placement = subject.place_under(hitbox);
        let trial = shielded_trial(sandbox, subject, placement);
        let Some(hit) = trial.first_shield_hit(sandbox, MAX_FRAMES)? else { continue };
        let placement = strongest_shield_placement(sandbox, subject, placement, hit)?;
        let trial = shielded_trial(sandbox, subject, placement);
        if let Some(advantage) = trial.advantage(sandbox)? {
            return Ok(Some(advantage));
        }
    }
    Ok(None)
}

/// Moves a placement along the floor to where the swing that landed `hit` does the most to a
/// shield, and does it soonest. The placement stays as it is if no spacing is stronger.
fn strongest_shield_placement(
    sandbox: &mut Sandbox,
    subject: MoveUnderTest,
    placement: Placement,
    hit: ShieldHit,
) -> FaultResult<Placement> {
    let swing = subject.whiff.hitboxes.swings_at(hit.frame);
    if hundredths(swing.max_damage) <= hit.damage {
        return Ok(placement);
    }
    let intervals = scan(subject.x_range(), COARSE, |x| {
        shielded_trial(sandbox, subject, placement.with_x(x))
            .first_shield_hit(sandbox, swing.last_frame)
    })?;
    let strongest = intervals
        .iter()
        .filter(|interval| interval.outcome.damage > hit.damage)
        .min_by_key(|interval| (Reverse(interval.outcome.damage), interval.outcome.frame));
    Ok(strongest.map_or(placement, |interval| placement.with_x(interval.middle)))
}

fn shielded_trial(sandbox: &mut Sandbox, subject: MoveUnderTest, placement: Placement) -> Trial {
    subject.trial(sandbox, placement, Altitude::Low).shielded()
}

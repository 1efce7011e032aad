//! Choosing where a dummy meets a move: for its damage, its KO percent and its advantage on shield.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glam::Vec2;
use passframe_runtime::sandbox::Sandbox;

use crate::meeting::{Altitude, Meeting, Outcome, Spot, Subject, hundredths};
use crate::scan::{COARSE, FINE, scan};
use crate::slots::{Attempt, Played, Stance, Studio};
use crate::survey::{Survey, survey};
use crate::whiff::{LONGEST, Target, Whiff};

/// A move that needs more than this percent is said not to KO.
const MOST_PERCENT: u32 = 300;
/// Hitboxes whose centres are tried for one move: the first ones and the last, since a finisher comes last.
const TARGETS: usize = 16;
/// Spacings that are kept from each line along which a move of several hits is tried.
const SPACINGS: usize = 3;
/// A move that is active past this frame takes too long to try at every pixel.
const BRIEF: u32 = 90;

pub(crate) struct Contact {
    pub(crate) damage: Option<f32>,
    pub(crate) ko_percent: Option<u32>,
    pub(crate) on_shield: Option<i32>,
    /// The damage, in hundredths, of each hitbox that can never land.
    pub(crate) covered: BTreeSet<i32>,
}

/// A meeting in which the dummy was hurt.
struct Trial {
    meeting: Meeting,
    outcome: Outcome,
}

pub(crate) fn measure(studio: &mut Studio, attempt: &Attempt, whiff: &Whiff) -> Played<Contact> {
    let rehearsal = &mut studio.walled;
    rehearsal.state.clone_from(&attempt.take);
    let dummy = rehearsal.fighter(1);
    let subject = Subject { attempt, whiff, body: dummy.bounds().translated(-dummy.position()) };

    let mut trials = Vec::new();
    let mut targets = Vec::new();
    let mut found = Survey::default();
    if attempt.stance == Stance::Holding {
        add_trial(&mut trials, rehearsal, subject.meeting_in_hold())?;
    } else {
        targets = whiff.targets(subject.body.centre().y);
        if targets.len() > TARGETS {
            targets.drain(TARGETS / 2..targets.len() - TARGETS / 2);
        }
        found = survey(&mut studio.open, subject)?;
    }

    // A hitbox's centre is where a grab or a chain of hits is surest to hold.
    let mut placings = Vec::new();
    for target in &targets {
        placings.push((subject.under(target), Altitude::Low));
        placings.push((subject.centred_on(target), Altitude::High));
    }
    for &spot in &found.spots {
        placings.push((spot, Altitude::Low));
        if attempt.stance == Stance::Airborne {
            placings.push((spot, Altitude::High));
        }
    }
    for (index, &(spot, altitude)) in placings.iter().enumerate() {
        if placings[..index].contains(&(spot, altitude)) {
            continue;
        }
        let meeting = subject.meeting(rehearsal, spot, altitude);
        add_trial(&mut trials, rehearsal, meeting)?;
    }
    let hits_again =
        whiff.has_several_swings() || trials.iter().any(|it| it.outcome.hits.len() > 1);
    if let Some(first) = targets.first().filter(|_| hits_again) {
        for meeting in best_spacings(rehearsal, subject, first)? {
            add_trial(&mut trials, rehearsal, meeting)?;
        }
    }

    Ok(Contact {
        damage: trials.iter().map(|trial| trial.outcome.damage).reduce(f32::max),
        ko_percent: match attempt.stance {
            Stance::Hanging => None,
            _ => ko_percent(rehearsal, &trials)?,
        },
        on_shield: on_shield(rehearsal, subject, &targets)?,
        covered: found.covered,
    })
}

/// Plays a meeting, and keeps it unless it misses.
fn add_trial(trials: &mut Vec<Trial>, rehearsal: &mut Sandbox, meeting: Meeting) -> Played {
    let outcome = meeting.outcome(rehearsal, LONGEST)?;
    if outcome.damage > 0.0 {
        trials.push(Trial { meeting, outcome });
    }
    Ok(())
}

/// Finds where a dummy who is there from the first active frame takes the most from a move of several
/// hits. That need not be the best place for any one of them.
fn best_spacings(
    rehearsal: &mut Sandbox,
    subject: Subject,
    first: &Target,
) -> Played<Vec<Meeting>> {
    let last_frame = subject.whiff.last_active().unwrap_or(0);
    let reach = first.radius + subject.body.size().y;
    let centre = subject.centred_on(first);
    // A defender most often faces the attacker.
    let floor = Spot { is_turned: true, ..subject.under(first).with_x(0.0) };
    let floor_resolution = if last_frame <= BRIEF { FINE } else { COARSE };
    let lines = [
        (floor, Vec2::X, subject.span(), floor_resolution, Altitude::Low),
        (centre, Vec2::X, -reach..=reach, COARSE, Altitude::High),
        (centre, Vec2::Y, -reach..=reach, COARSE, Altitude::High),
    ];

    let mut meetings = Vec::new();
    for (origin, direction, span, resolution, altitude) in lines {
        let meeting_at = |rehearsal: &mut Sandbox, distance: f32| {
            let spot = Spot { dummy: origin.dummy + direction * distance, ..origin };
            subject.meeting(rehearsal, spot, altitude)
        };
        let mut stretches = scan(span, resolution, |distance| {
            let outcome = meeting_at(rehearsal, distance).outcome(rehearsal, last_frame)?;
            Ok((outcome.hits.len() > 1).then(|| hundredths(outcome.damage)))
        })?;
        stretches.sort_by_key(|stretch| Reverse(stretch.outcome));
        stretches.dedup_by_key(|stretch| stretch.outcome);
        for stretch in stretches.iter().take(SPACINGS) {
            meetings.push(meeting_at(rehearsal, stretch.middle));
        }
    }
    Ok(meetings)
}

/// A dummy in the air starts nearer the ceiling. So it counts only for a hit that cannot land on one
/// who stands, or if nothing else knocks out.
fn ko_percent(rehearsal: &mut Sandbox, trials: &[Trial]) -> Played<Option<u32>> {
    let grounded = || trials.iter().filter(|trial| trial.meeting.is_grounded());
    let lands_on_the_ground = |trial: &Trial| {
        let Some(hit) = trial.outcome.hits.first() else { return true };
        // A later hit has more knockback, from the damage before it, so only its damage can be compared.
        grounded().filter_map(|other| other.outcome.hits.split_first()).any(|(first, later)| {
            first == hit || later.iter().any(|later| later.damage == hit.damage)
        })
    };
    let (preferred, others): (Vec<&Trial>, Vec<&Trial>) =
        trials.iter().partition(|trial| trial.meeting.is_grounded() || !lands_on_the_ground(trial));

    for mut group in [preferred, others] {
        // With the likeliest first, each of the rest is ruled out by one try.
        group.sort_by_key(|trial| Reverse(trial.outcome.hits.last().map(|hit| hit.damage)));
        let mut best = None;
        for trial in group {
            let limit = best.unwrap_or(MOST_PERCENT + 1);
            best = trial.meeting.ko_below(rehearsal, limit)?.or(best);
        }
        if best.is_some() {
            return Ok(best);
        }
    }
    Ok(None)
}

/// Measures the first swing that a shield can take, at the spacing where that swing is strongest.
fn on_shield(rehearsal: &mut Sandbox, subject: Subject, targets: &[Target]) -> Played<Option<i32>> {
    let shielding =
        |rehearsal: &mut Sandbox, spot| subject.meeting(rehearsal, spot, Altitude::Low).shielded();
    for target in targets {
        let mut spot = subject.under(target);
        let block = shielding(rehearsal, spot).first_block(rehearsal, LONGEST)?;
        let Some((damage, frame)) = block else { continue };
        let (strongest, last_frame) = subject.whiff.swing_at(frame);
        if hundredths(strongest) > damage {
            let stretches = scan(subject.span(), COARSE, |x| {
                shielding(rehearsal, spot.with_x(x)).first_block(rehearsal, last_frame)
            })?;
            let stronger = stretches.iter().filter(|stretch| stretch.outcome.0 > damage);
            let best =
                stronger.min_by_key(|stretch| (Reverse(stretch.outcome.0), stretch.outcome.1));
            spot = best.map_or(spot, |best| spot.with_x(best.middle));
        }
        if let Some(advantage) = shielding(rehearsal, spot).advantage(rehearsal)? {
            return Ok(Some(advantage));
        }
    }
    Ok(None)
}

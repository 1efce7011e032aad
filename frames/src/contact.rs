//! Putting a dummy in a move's way: for its damage, its KO percent and its advantage on shield.

use glam::{Vec2, vec2};
use passframe_runtime::rehearsal::Rehearsal;
use passframe_runtime::{Button, EventKind, Input};

use crate::slots::{Attempt, Played, Stance, step};
use crate::whiff::{LONGEST, Target, Whiff};

/// A move that needs more than this percent is said not to KO.
const MOST_PERCENT: u32 = 300;
/// Hitboxes tried for one move: the first ones and the last, since a finisher comes last.
const TARGETS: usize = 16;

#[derive(Default)]
pub(crate) struct Contact {
    pub(crate) damage: Option<f32>,
    pub(crate) ko_percent: Option<u32>,
    pub(crate) on_shield: Option<i32>,
}

/// A move, started where its hitbox will meet a dummy in the middle of the stage.
struct Meeting {
    attempt: Attempt,
    /// The frame on which the dummy steps in, and where. None if it is held already.
    cue: Option<(u32, Vec2)>,
    /// The frame by which the move is over.
    end: u32,
}

/// Half the dummy's height.
fn middle(rehearsal: &Rehearsal) -> f32 {
    rehearsal.fighter(1).bounds().size().y / 2.0
}

impl Meeting {
    /// With `grounded`, the dummy stands and an aerial comes as low as it can.
    fn new(
        rehearsal: &mut Rehearsal,
        attempt: &Attempt,
        whiff: &Whiff,
        target: Option<Target>,
        grounded: bool,
    ) -> Meeting {
        rehearsal.take.clone_from(&attempt.take);
        let (start, middle) = (rehearsal.fighter(0).position(), middle(rehearsal));
        let cue = target.map(|Target { frame, hitbox, feet }| {
            let start = match attempt.stance {
                Stance::Hanging => start,
                Stance::Airborne if grounded => vec2(-hitbox.x, (0.5 - feet.y).max(0.5)),
                Stance::Airborne => vec2(-hitbox.x, 150.0 - feet.y),
                _ => vec2(-hitbox.x, start.y),
            };
            rehearsal.put(0, start);
            rehearsal.set(1, "intangible_ticks", &[frame]);
            (
                frame,
                (start + hitbox).with_y(if grounded {
                    0.0
                } else {
                    (start.y + hitbox.y - middle).max(0.0)
                }),
            )
        });
        let last_active = whiff.active.iter().map(|active| active.frames.last).max();
        let end = whiff.total.max(last_active).unwrap_or(LONGEST);
        Meeting { attempt: Attempt { take: rehearsal.take.clone(), ..attempt.clone() }, cue, end }
    }

    fn play(
        &self,
        rehearsal: &mut Rehearsal,
        percent: u32,
        after: impl FnMut(&mut Rehearsal, u32) -> bool,
    ) -> Played {
        let before = |rehearsal: &mut Rehearsal, frame| {
            if frame == 1 {
                rehearsal.set(1, "percent", &[(percent as f32).to_bits()]);
            }
            self.cue
                .filter(|cue| cue.0 == frame)
                .into_iter()
                .for_each(|cue| rehearsal.put(1, cue.1));
        };
        self.attempt.play(rehearsal, LONGEST, before, after)
    }

    /// The damage done, and whether it was a knockout.
    fn strike(&self, rehearsal: &mut Rehearsal, percent: u32) -> Played<(f32, bool)> {
        let mut damage = 0.0_f32;
        self.play(rehearsal, percent, |rehearsal, frame| {
            let dummy = rehearsal.fighter(1);
            damage = damage.max(dummy.percent() - percent as f32);
            let is_going = frame <= self.end
                || dummy.launch() != Vec2::ZERO
                || dummy.action() == Some("Grabbed")
                    && rehearsal.fighter(0).action() != Some("Holding");
            is_going && rehearsal.take.tallies[1].falls == 0
        })?;
        Ok((damage, rehearsal.take.tallies[1].knockouts > 0))
    }

    /// The least percent below `limit` at which it knocks out. More percent is taken to launch farther.
    fn ko_below(&self, rehearsal: &mut Rehearsal, limit: u32) -> Played<Option<u32>> {
        let (mut low, mut high) = (0, limit);
        let mut guess = limit.saturating_sub(1);
        while low < high {
            if self.strike(rehearsal, guess)?.1 {
                high = guess
            } else {
                low = guess + 1
            }
            guess = low.midpoint(high);
        }
        Ok((high < limit).then_some(high))
    }

    /// Counts from the last hit that the shield takes.
    fn on_shield(mut self, rehearsal: &mut Rehearsal) -> Played<Option<i32>> {
        self.attempt.defence = Input::holding([Button::Shield]);
        let (inputs, mut blocked) = ([Input::default(), self.attempt.defence], None);
        self.play(rehearsal, 0, |rehearsal, frame| {
            if rehearsal
                .take
                .events
                .iter()
                .any(|event| matches!(event.kind, EventKind::Shielded { .. }))
            {
                blocked = Some(rehearsal.take.clone());
            }
            frame <= self.end
        })?;
        let Some(take) = blocked else { return Ok(None) };
        rehearsal.take = take;
        let mut free = [None; 2];
        for tick in 0..LONGEST as i32 {
            for (port, free) in free.iter_mut().enumerate().filter(|(_, free)| free.is_none()) {
                *free = rehearsal.can_act(port, &inputs).then_some(tick);
            }
            if let [Some(attacker), Some(defender)] = free {
                return Ok(Some(defender - attacker));
            }
            step(rehearsal, inputs)?;
        }
        Ok(None)
    }
}

pub(crate) fn measure(
    rehearsal: &mut Rehearsal,
    attempt: &Attempt,
    whiff: &Whiff,
) -> Played<Contact> {
    let mut targets: Vec<_> = whiff.targets(middle(rehearsal)).into_iter().map(Some).collect();
    if targets.len() > TARGETS {
        targets.drain(TARGETS / 2..targets.len() - TARGETS / 2);
    }
    if attempt.stance == Stance::Holding {
        targets = vec![None];
    }
    // The KO percent of a dummy on the ground, and of one in the air.
    let (mut contact, mut kos) = (Contact::default(), [None::<u32>; 2]);
    for target in targets {
        for grounded in [true, false] {
            let meeting = Meeting::new(rehearsal, attempt, whiff, target, grounded);
            let damage = (meeting.strike(rehearsal, 0)?.0 * 100.0).round() / 100.0;
            contact.damage = Some(damage)
                .filter(|&damage| damage > contact.damage.unwrap_or(0.0))
                .or(contact.damage);
            if damage > 0.0 && attempt.stance != Stance::Hanging {
                let best = &mut kos[usize::from(!grounded)];
                let limit = best.unwrap_or(MOST_PERCENT + 1);
                *best = meeting.ko_below(rehearsal, limit)?.or(*best);
            }
            if grounded && target.is_some() && contact.on_shield.is_none() {
                contact.on_shield = meeting.on_shield(rehearsal)?;
            }
        }
    }
    // One in the air starts nearer the ceiling, so it counts only if the other cannot be knocked out.
    Ok(Contact { ko_percent: kos[0].or(kos[1]), ..contact })
}

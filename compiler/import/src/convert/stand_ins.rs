//! What a slot does in place of a script, so that it still holds a working move.

use std::ops::RangeInclusive;

use super::motion::{rise, travels};
use super::parts::Part;
use super::schedule::{TimedHitbox, time_hitboxes};
use super::slots::{MoveKind, NEUTRAL_SPECIAL, Slot, UP_SPECIAL};
use super::timeline::EventList;
use crate::report::Issue;
use crate::rivals::{Attack, Hitbox};

/// How far an up special can rise and work, in art pixels. A lower one could not recover, and a higher
/// one would leave the screen, since a script was to stop it.
const WORKING_RISE: RangeInclusive<f64> = 45.0..=350.0;

/// The frames for which a stand-in hitbox is open, at most.
const HIT_FRAMES: u32 = 6;

/// What is added to the first part of an attack.
#[derive(Default)]
pub(super) struct StandIn<'a> {
    /// The frame on which a leap starts.
    pub(super) rise_from: Option<u32>,
    pub(super) hit: Option<StandInHit<'a>>,
}

pub(super) enum StandInHit<'a> {
    /// One of the attack's own hitboxes, which only a script reached.
    Own(TimedHitbox<'a>),
    /// Another subaction, which is played on a frame.
    FollowUp(u32, &'a str),
    /// The library's plain projectile, on a frame.
    Shot(u32),
    /// A plain hitbox, from a frame.
    Strike(u32),
}

impl StandInHit<'_> {
    /// Adds a plain stand-in's code. For the attack's own hitbox it adds only the remark.
    pub(super) fn write(&self, list: &mut EventList) {
        match *self {
            StandInHit::Own(timed) => {
                list.add(
                    timed.opens,
                    "// A script made the next hit in Rivals, so its timing is a stand-in.",
                );
            }
            StandInHit::FollowUp(frame, name) => {
                list.add(frame, format!("// A script chose what follows in Rivals, so this is a stand-in.\nplay {name}"));
            }
            StandInHit::Shot(frame) => {
                list.add(frame, "// This shot is a stand-in.\nspawn(Projectile, offset: (20, 18))");
            }
            StandInHit::Strike(frame) => {
                let call = "hitbox(id: 99, offset: (12, 16), radius: 18, damage: 8, angle: 45, base: 60, growth: 60)";
                list.add(frame, format!("// This hit is a stand-in.\n{call}"));
                list.add(frame + HIT_FRAMES, "clear_hitbox(99)");
            }
        }
    }
}

/// Finds what a slot's attack lacks without its scripts. `gravity` is in Rivals' units.
pub(super) fn find_stand_in<'a>(
    attack: &'a Attack,
    parts: &[Part],
    slot: &Slot,
    follow_up: Option<&'a str>,
    gravity: f64,
    issues: &mut Vec<Issue>,
) -> StandIn<'a> {
    let Slot { subaction, kind, .. } = *slot;
    let first_part = &parts[0];
    let frame = first_part.striking_step().start;
    let mut stand_in = StandIn::default();
    if subaction == UP_SPECIAL && !WORKING_RISE.contains(&rise(first_part, gravity)) {
        issues.push(Issue::new(
            &attack.place,
            "the windows alone make no recovery, so a leap stands in",
        ));
        stand_in.rise_from = Some(frame);
    }

    let does_damage = |hitbox: &Hitbox| hitbox.damage > 0.0;
    let played = parts.iter().filter(|part| part.is_played);
    let hitboxes = Vec::from_iter(played.flat_map(|part| time_hitboxes(part, &attack.hitboxes)));
    if kind == MoveKind::Taunt || hitboxes.iter().any(|timed| does_damage(timed.hitbox)) {
        return stand_in;
    }
    let is_movement = subaction == UP_SPECIAL || (kind == MoveKind::Special && travels(first_part));
    stand_in.hit = match attack.hitboxes.iter().find(|hitbox| does_damage(hitbox)) {
        Some(hitbox) => {
            // A harmless hitbox shows when the script would have acted.
            let opens =
                hitboxes.first().map_or(frame, |timed| timed.opens).min(first_part.frames());
            Some(StandInHit::Own(TimedHitbox { hitbox, opens, closes: opens + hitbox.lifetime }))
        }
        None if follow_up.is_some() => {
            follow_up.map(|name| StandInHit::FollowUp(first_part.frames(), name))
        }
        None if is_movement || hitboxes.iter().any(|timed| timed.hitbox.base_knockback > 0.0) => {
            None
        }
        None if subaction == NEUTRAL_SPECIAL => Some(StandInHit::Shot(frame)),
        None => Some(StandInHit::Strike(frame)),
    };
    if stand_in.hit.is_some() {
        issues.push(Issue::new(
            &attack.place,
            "the windows alone do no damage, so an attack stands in",
        ));
    }
    stand_in
}

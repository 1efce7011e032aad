//! Watching a move with nobody in its way, apart from whoever is held.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};
use passframe_runtime::sandbox::{Sandbox, SandboxState, TestedHitbox};
use passframe_runtime::{EventKind, Handle, Rect, Rules};

use crate::meeting::{Hit, hundredths};
use crate::reach::Strength;
use crate::slots::{Attempt, Played, Stance, step};
use crate::{Active, ActiveKind, Frames};

/// The longest that a move is watched for, in frames.
pub(crate) const LONGEST: u32 = 600;
/// How long after its end the player is waited for.
const PATIENCE: u32 = 60;
/// A move is over once the fighter is in one of these actions.
const AT_REST: [&str; 9] =
    ["Idle", "Walk", "Dash", "Run", "Turn", "Crouch", "Fall", "Helpless", "Land"];

#[derive(Default)]
pub(crate) struct Whiff {
    pub(crate) action: Option<String>,
    pub(crate) subactions: Vec<String>,
    pub(crate) active: Vec<Active>,
    pub(crate) total: Option<u32>,
    pub(crate) first_actionable: Option<u32>,
    pub(crate) intangible: Vec<Frames>,
    pub(crate) armored: Vec<Frames>,
    /// Where on the stage it began.
    pub(crate) origin: Vec2,
    /// All that its hitboxes cover, from where it began.
    pub(crate) area: Option<Rect>,
    pub(crate) strength: Strength,
    /// Each hitbox on each frame, by its place in `active` and its id.
    paths: BTreeMap<(usize, i32), Vec<Target>>,
    /// The take after each frame, up to its end.
    takes: Vec<SandboxState>,
    /// The entity and the swing of each of `active`.
    swings: Vec<(Handle, u16)>,
}

/// A hitbox, and the fighter's feet at that moment, each measured from where the move began.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Target {
    pub(crate) frame: u32,
    pub(crate) hitbox: Vec2,
    pub(crate) feet: Vec2,
    pub(crate) radius: f32,
    pub(crate) damage: f32,
    /// The hitbox's base, growth and set knockback.
    forces: [f32; 3],
    pub(crate) grabs: bool,
}

impl Target {
    /// What it does to a middleweight at 0 percent, unless a script steps in.
    pub(crate) fn hit(&self) -> Hit {
        Hit::new(self.damage, Rules::default().reference_knockback(self.damage, self.forces))
    }
}

fn extend(runs: &mut Vec<Frames>, frame: u32) {
    match runs.last_mut().filter(|run| run.last + 1 == frame) {
        Some(run) => run.last = frame,
        None => runs.push(Frames { first: frame, last: frame }),
    }
}

/// Gives nothing if the press starts nothing.
pub(crate) fn watch(rehearsal: &mut Sandbox, attempt: &Attempt) -> Played<Option<Whiff>> {
    rehearsal.state.clone_from(&attempt.take);
    let fighter = rehearsal.fighter(0);
    let (origin, stance) = (fighter.position(), fighter.subaction().map(str::to_owned));
    let older: Vec<_> = rehearsal
        .entities()
        .map(|entity| entity.handle())
        .filter(|&handle| handle != fighter.handle())
        .collect();

    let mut whiff = Whiff { origin, ..Whiff::default() };
    let keep_dummy_out = |rehearsal: &mut Sandbox, _| {
        if attempt.stance != Stance::Holding {
            rehearsal.set_variable(1, "intangible_ticks", &[2]);
        }
    };
    attempt.play(rehearsal, LONGEST, keep_dummy_out, |rehearsal, frame| {
        let fighter = rehearsal.fighter(0);
        let rests = fighter.action().is_none_or(|action| AT_REST.contains(&action))
            || fighter.subaction() == stance.as_deref();
        whiff.total = whiff.total.or(rests.then_some(frame - 1));
        if whiff.total.is_none() {
            whiff.note_state(rehearsal, frame);
        }
        whiff.note_hitboxes(rehearsal, frame, &older);
        if whiff.first_actionable.is_none()
            && rehearsal.fighter(0).hitlag() == 0
            && rehearsal.can_act(0, &[])
        {
            whiff.first_actionable = Some(frame + 1);
        }
        let waits = whiff
            .total
            .is_none_or(|total| whiff.first_actionable.is_none() && frame < total + PATIENCE);
        waits || rehearsal.entities().filter(|entity| !older.contains(&entity.handle())).count() > 1
    })?;
    Ok((whiff.total != Some(0)).then_some(whiff))
}

impl Whiff {
    /// The one that stands for the move: that of the slot's own name, or else the first.
    pub(crate) fn subaction(&self, slot: &str) -> Option<String> {
        self.subactions.iter().find(|&name| name == slot).or(self.subactions.first()).cloned()
    }

    fn note_state(&mut self, rehearsal: &Sandbox, frame: u32) {
        let fighter = rehearsal.fighter(0);
        self.action = self.action.take().or(fighter.action().map(str::to_owned));
        let is_new = |name: &&str| !self.subactions.iter().any(|known| known == name);
        self.subactions.extend(fighter.subaction().filter(is_new).map(str::to_owned));
        if fighter.intangible() {
            extend(&mut self.intangible, frame);
        }
        if fighter.number("armor") > Some(0.0) {
            extend(&mut self.armored, frame);
        }
        self.takes.push(rehearsal.state.clone());
    }

    fn note_hitboxes(&mut self, rehearsal: &Sandbox, frame: u32, older: &[Handle]) {
        let origin = self.origin;
        let (fighter, frames) = (rehearsal.fighter(0), Frames { first: frame, last: frame });
        let ours = rehearsal
            .state
            .hitboxes
            .iter()
            .filter(|hitbox| hitbox.port == 0 && !older.contains(&hitbox.entity));
        let (own, shots): (Vec<&TestedHitbox>, Vec<_>) =
            ours.partition(|hitbox| hitbox.entity == fighter.handle());
        for (hitboxes, kind) in [(&own, ActiveKind::Hit), (&shots, ActiveKind::Projectile)] {
            let Some(strongest) = hitboxes.iter().max_by(|a, b| a.damage.total_cmp(&b.damage))
            else {
                continue;
            };
            let kind = if strongest.is_grab { ActiveKind::Grab } else { kind };
            // A shot's subaction often loops on every tick, and that is no new swing to a player.
            let (damage, swing) = (
                strongest.damage,
                (strongest.entity, strongest.swing * u16::from(kind != ActiveKind::Projectile)),
            );
            let goes_on = |(active, old): (&Active, &(Handle, u16))| {
                (active.frames.last + 1, active.damage, active.kind, *old)
                    == (frame, damage, kind, swing)
            };
            let run =
                self.active.iter().zip(&self.swings).rposition(goes_on).unwrap_or_else(|| {
                    self.active.push(Active { frames, damage, kind });
                    self.swings.push(swing);
                    self.active.len() - 1
                });
            self.active[run].frames.last = frame;
            for hitbox in hitboxes {
                self.strength.note(hitbox);
                let covered = Rect::from_points([hitbox.centre - origin]).expanded(hitbox.radius);
                self.area = Some(self.area.map_or(covered, |area| area.union(covered)));
                let target = Target {
                    frame,
                    hitbox: hitbox.centre - origin,
                    feet: fighter.position() - origin,
                    radius: hitbox.radius,
                    damage: hitbox.damage,
                    forces: hitbox.knockback_params,
                    grabs: hitbox.is_grab,
                };
                self.paths.entry((run, hitbox.id)).or_default().push(target);
            }
        }
        for event in rehearsal.state.events.iter().filter(|_| own.is_empty() && shots.is_empty()) {
            if let EventKind::Hit { damage, .. } = event.kind {
                self.active.push(Active { frames, damage, kind: ActiveKind::Throw });
                self.swings.push((fighter.handle(), 0));
            }
        }
    }

    pub(crate) fn last_active(&self) -> Option<u32> {
        self.active.iter().map(|active| active.frames.last).max()
    }

    pub(crate) fn has_several_swings(&self) -> bool {
        self.swings.iter().any(|swing| *swing != self.swings[0])
    }

    /// Gives the most damage and the last frame of the swings that are active on a frame.
    pub(crate) fn swing_at(&self, frame: u32) -> (f32, u32) {
        let runs = || self.active.iter().zip(&self.swings);
        let is_current = |swing| {
            runs().any(|(run, own)| {
                own == swing && (run.frames.first..=run.frames.last).contains(&frame)
            })
        };
        let mut damage = 0.0_f32;
        let mut last_frame = frame;
        for (run, _) in runs().filter(|(_, swing)| is_current(*swing)) {
            damage = damage.max(run.damage);
            last_frame = last_frame.max(run.frames.last);
        }
        (damage, last_frame)
    }

    pub(crate) fn hitboxes_by_frame(&self) -> BTreeMap<u32, Vec<Target>> {
        let mut frames = BTreeMap::<u32, Vec<Target>>::new();
        for target in self.paths.values().flatten() {
            frames.entry(target.frame).or_default().push(*target);
        }
        frames
    }

    /// Gives `active` with each run's damage taken from the hitboxes that can land, and not from those
    /// whose damage, in hundredths, is among `covered`.
    pub(crate) fn active_without(&self, covered: &BTreeSet<i32>) -> Vec<Active> {
        let mut runs: Vec<Active> = Vec::new();
        for (index, &run) in self.active.iter().enumerate() {
            let paths = self.paths.range((index, i32::MIN)..=(index, i32::MAX));
            let damages = paths.flat_map(|(_, path)| path).map(|target| target.damage);
            let landing = damages.filter(|&damage| !covered.contains(&hundredths(damage)));
            let run = Active { damage: landing.reduce(f32::max).unwrap_or(run.damage), ..run };
            let continues = |last: &&mut Active| {
                self.swings[index - 1] == self.swings[index]
                    && run.kind != ActiveKind::Throw
                    && (last.frames.last + 1, last.damage, last.kind)
                        == (run.frames.first, run.damage, run.kind)
            };
            match runs.last_mut().filter(continues) {
                Some(last) => last.frames.last = run.frames.last,
                None => runs.push(run),
            }
        }
        runs
    }

    /// Where to meet each hitbox: as it opens, and as it comes nearest to this height above the feet.
    pub(crate) fn targets(&self, height: f32) -> Vec<Target> {
        let off =
            |target: &&Target| (target.hitbox.y - target.feet.y - height).abs().round() as u32;
        let each = self.paths.values().flat_map(|path| [path.first(), path.iter().min_by_key(off)]);
        let mut targets: Vec<_> = each.flatten().copied().collect();
        targets.dedup();
        targets
    }

    /// The subaction that a second press leads to before the player is free, at its earliest.
    pub(crate) fn follow_up(
        &self,
        rehearsal: &mut Sandbox,
        attempt: &Attempt,
        is_new: impl Fn(&str) -> bool,
    ) -> Played<Option<(String, Attempt)>> {
        // The button must come up for a tick before it can be pressed again.
        for (take, frame) in self.takes.iter().zip(1..).skip(1) {
            if Some(frame + 1) == self.first_actionable || Some(frame) == self.total {
                break;
            }
            rehearsal.state.clone_from(take);
            step(rehearsal, [attempt.press, attempt.defence])?;
            let next = rehearsal
                .fighter(0)
                .subaction()
                .filter(|&next| is_new(next) && !self.subactions.iter().any(|own| own == next));
            // One that a held button leads to, such as a walking shot, is the same move.
            if let Some(next) = next.filter(|_| rehearsal.fighter(0).frame() == 1) {
                return Ok(Some((next.into(), Attempt { take: take.clone(), ..attempt.clone() })));
            }
        }
        Ok(None)
    }

    /// An aerial's landing lag, and the frames on which it has less.
    pub(crate) fn landings(
        &self,
        rehearsal: &mut Sandbox,
        attempt: &Attempt,
    ) -> Played<(Option<u32>, Vec<Frames>)> {
        let mut lags = Vec::new();
        let before_each = [&attempt.take].into_iter().chain(&self.takes).take(self.takes.len());
        for (take, frame) in before_each.zip(1..).filter(|_| attempt.stance == Stance::Airborne) {
            rehearsal.state.clone_from(take);
            rehearsal.set_position(0, vec2(0.0, 0.01));
            rehearsal.set_variable(0, "velocity", &[0.0_f32, -1.0].map(f32::to_bits));
            step(
                rehearsal,
                [if frame == 1 { attempt.press } else { attempt.defence }, attempt.defence],
            )?;
            let mut lag = 0;
            while lag < LONGEST && !rehearsal.can_act(0, &[]) {
                step(rehearsal, [attempt.defence; 2])?;
                lag += 1;
            }
            lags.push(lag);
        }
        let at =
            self.active.first().map_or(lags.len() / 2, |active| active.frames.first as usize - 1);
        let (lag, mut autocancel) = (lags.get(at).copied(), Vec::new());
        let shorter =
            (1..).zip(&lags).filter(|&(_, &each)| Some(each) < lag && !self.active.is_empty());
        shorter.for_each(|(frame, _)| extend(&mut autocancel, frame));
        Ok((lag, autocancel))
    }
}

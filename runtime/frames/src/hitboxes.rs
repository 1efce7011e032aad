//! The log of a move's hitboxes, and the active frames that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use passframe_runtime::sandbox::{Sandbox, TestedHitbox};
use passframe_runtime::{EventKind, Handle, HitboxShape, Rect, Rules};

use crate::data::{Active, ActiveKind, Frames, HitboxData};
use crate::harness::{ATTACKER, DUMMY};
use crate::summary::{ActiveArea, Coverage, Strength};
use crate::trial::{Hit, hundredths};

/// Every hitbox of a move and of its projectiles, on every frame. Positions are measured from where
/// the move began.
#[derive(Default)]
pub(crate) struct HitboxLog {
    /// The runs of active frames, in order of their first frames.
    runs: Vec<Run>,
    /// Each hitbox's samples in order of frame, by the index of their run and the hitbox's id.
    paths: BTreeMap<(usize, i32), Vec<HitboxSample>>,
    /// The box round all of the hitboxes.
    pub(crate) bounds: Option<Rect>,
    pub(crate) strength: Strength,
    /// What the hitboxes cover on each frame, apart from wind.
    pub(crate) areas: Vec<ActiveArea>,
    /// Each hitbox's numbers, with the frames for which they last.
    pub(crate) listing: Vec<HitboxData>,
}

/// Consecutive frames of one swing, over which the strongest hitbox's damage stays the same.
struct Run {
    active: Active,
    swing: Swing,
}

/// Identifies a swing: a span in which an entity's hitboxes hit each victim only once.
#[derive(Clone, Copy, PartialEq)]
struct Swing {
    entity: Handle,
    number: u16,
}

/// The greatest damage and the last frame of one or more swings.
pub(crate) struct SwingExtent {
    pub(crate) max_damage: f32,
    pub(crate) last_frame: u32,
}

/// One hitbox on one frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct HitboxSample {
    pub(crate) frame: u32,
    pub(crate) centre: Vec2,
    pub(crate) attacker_feet: Vec2,
    /// How far the hitbox reaches from its centre, across or up.
    pub(crate) radius: f32,
    pub(crate) damage: f32,
    /// The hitbox's base, growth and set knockback.
    knockback_params: [f32; 3],
    pub(crate) is_grab: bool,
}

impl HitboxSample {
    /// Returns what the hitbox does to a middleweight at 0 percent, unless a script changes the
    /// hit.
    pub(crate) fn expected_hit(&self) -> Hit {
        Hit::new(
            self.damage,
            Rules::default().reference_knockback(self.damage, self.knockback_params),
        )
    }
}

impl HitboxLog {
    /// Logs the frame that was just played, of a move that began at `origin`. The hitboxes of
    /// `bystanders` are ignored.
    pub(crate) fn record(
        &mut self,
        sandbox: &Sandbox,
        frame: u32,
        origin: Vec2,
        bystanders: &[Handle],
    ) {
        let attacker = sandbox.fighter(ATTACKER);
        let is_of_move =
            |hitbox: &TestedHitbox| hitbox.port == ATTACKER && !bystanders.contains(&hitbox.entity);
        let (melee, projectiles): (Vec<&TestedHitbox>, Vec<&TestedHitbox>) = sandbox
            .state
            .hitboxes
            .iter()
            .filter(|hitbox| is_of_move(hitbox) && !hitbox.is_wind)
            .partition(|hitbox| hitbox.entity == attacker.handle());
        // Wind lands no hit, so it needs no samples to search from.
        for hitbox in
            sandbox.state.hitboxes.iter().filter(|hitbox| is_of_move(hitbox) && hitbox.is_wind)
        {
            self.extend_run(frame, hitbox, ActiveKind::Wind);
            self.include_bounds(hitbox, origin);
            HitboxData::new(hitbox, frame, ActiveKind::Wind).add_to(&mut self.listing);
        }
        if melee.is_empty() && projectiles.is_empty() {
            self.record_throws(sandbox, frame);
        }
        for (hitboxes, kind) in [(melee, ActiveKind::Hit), (projectiles, ActiveKind::Projectile)] {
            let Some(strongest) = hitboxes.iter().max_by(|a, b| a.damage.total_cmp(&b.damage))
            else {
                continue;
            };
            let run_index = self.extend_run(frame, strongest, kind);
            let all_bounds = hitboxes.iter().map(|hitbox| hitbox.shape.bounds());
            let bounds = all_bounds.fold(strongest.shape.bounds(), Rect::union);
            self.areas.push(ActiveArea {
                frame,
                bounds: bounds.translated(-origin),
                feet: attacker.position() - origin,
                is_projectile: kind == ActiveKind::Projectile,
            });
            for hitbox in hitboxes {
                let sample = HitboxSample {
                    frame,
                    centre: hitbox.centre - origin,
                    attacker_feet: attacker.position() - origin,
                    radius: outer_radius(hitbox),
                    damage: hitbox.damage,
                    knockback_params: hitbox.knockback_params,
                    is_grab: hitbox.is_grab,
                };
                self.include_bounds(hitbox, origin);
                self.strength.include(hitbox);
                HitboxData::new(hitbox, frame, kind).add_to(&mut self.listing);
                self.paths.entry((run_index, hitbox.id)).or_default().push(sample);
            }
        }
    }

    fn include_bounds(&mut self, hitbox: &TestedHitbox, origin: Vec2) {
        let bounds = hitbox.shape.bounds().translated(-origin);
        self.bounds = Some(self.bounds.map_or(bounds, |so_far| so_far.union(bounds)));
    }

    /// Logs each hit of a frame with no hitboxes as a throw.
    fn record_throws(&mut self, sandbox: &Sandbox, frame: u32) {
        let frames = Frames { first: frame, last: frame };
        let swing = Swing { entity: sandbox.fighter(ATTACKER).handle(), number: 0 };
        let dummy = sandbox.fighter(DUMMY).handle();
        for event in sandbox.state.events.iter().filter(|event| event.entity == dummy) {
            if let EventKind::Hit { damage, .. } = event.kind {
                self.runs.push(Run {
                    active: Active { frames, damage, kind: ActiveKind::Throw },
                    swing,
                });
            }
        }
    }

    /// Adds a frame to the run that its strongest hitbox continues, or to a new run. Returns the
    /// run's index.
    fn extend_run(&mut self, frame: u32, strongest: &TestedHitbox, kind: ActiveKind) -> usize {
        let kind = if strongest.is_grab { ActiveKind::Grab } else { kind };
        // A projectile's subaction often loops on every tick, and that is no new swing to a player.
        let number = if matches!(kind, ActiveKind::Projectile | ActiveKind::Wind) {
            0
        } else {
            strongest.swing
        };
        let swing = Swing { entity: strongest.entity, number };
        let frames = Frames { first: frame, last: frame };
        let active = Active { frames, damage: strongest.damage, kind };

        let continued =
            self.runs.iter().rposition(|run| run.swing == swing && continues(run.active, active));
        if let Some(index) = continued {
            self.runs[index].active.frames.last = frame;
            return index;
        }
        self.runs.push(Run { active, swing });
        self.runs.len() - 1
    }

    /// Returns the first active frame.
    pub(crate) fn startup(&self) -> Option<u32> {
        self.runs.first().map(|run| run.active.frames.first)
    }

    pub(crate) fn last_active_frame(&self) -> Option<u32> {
        self.runs.iter().map(|run| run.active.frames.last).max()
    }

    /// Returns when and where the move can hit, or `None` if it has no hitboxes.
    pub(crate) fn coverage(&self) -> Option<Coverage> {
        Some(Coverage {
            first_frame: self.startup()?,
            last_frame: self.runs.last()?.active.frames.last,
            bounds: self.bounds?,
        })
    }

    pub(crate) fn has_several_swings(&self) -> bool {
        self.runs.iter().any(|run| run.swing != self.runs[0].swing)
    }

    /// Returns the extent of the swings that are active on a frame.
    pub(crate) fn swings_at(&self, frame: u32) -> SwingExtent {
        let mut extent = SwingExtent { max_damage: 0.0, last_frame: frame };
        for run in self.runs.iter().filter(|run| self.is_swing_active(run.swing, frame)) {
            extent.max_damage = extent.max_damage.max(run.active.damage);
            extent.last_frame = extent.last_frame.max(run.active.frames.last);
        }
        extent
    }

    fn is_swing_active(&self, swing: Swing, frame: u32) -> bool {
        self.runs.iter().any(|run| {
            let Frames { first, last } = run.active.frames;
            run.swing == swing && (first..=last).contains(&frame)
        })
    }

    pub(crate) fn samples_by_frame(&self) -> BTreeMap<u32, Vec<HitboxSample>> {
        let mut by_frame = BTreeMap::<u32, Vec<HitboxSample>>::new();
        for sample in self.paths.values().flatten() {
            by_frame.entry(sample.frame).or_default().push(*sample);
        }
        by_frame
    }

    /// Picks the samples at which to try each hitbox on a dummy: its first, and the one that comes
    /// nearest to `height` pixels above the attacker's feet.
    pub(crate) fn key_samples(&self, height: f32) -> Vec<HitboxSample> {
        let height_error = |sample: &&HitboxSample| {
            (sample.centre.y - sample.attacker_feet.y - height).abs().round() as u32
        };
        let mut samples = Vec::new();
        for path in self.paths.values() {
            if let Some(&nearest) = path.iter().min_by_key(height_error) {
                samples.push(path[0]);
                samples.push(nearest);
            }
        }
        samples.dedup();
        samples
    }

    /// Lists the runs of active frames, each with the damage of its strongest hitbox that can land.
    /// `shadowed_damages` are the damages, in hundredths, of the hitboxes that never can, because
    /// those that overlap them come first.
    pub(crate) fn active_frames(&self, shadowed_damages: &BTreeSet<i32>) -> Vec<Active> {
        let mut merged: Vec<Active> = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            let damage = self.landing_damage(index, shadowed_damages).unwrap_or(run.active.damage);
            let active = Active { damage, ..run.active };
            // Two runs that differed only by a shadowed hitbox are one. Each hit of a throw stays
            // apart.
            if let Some(previous) = merged.last_mut()
                && self.runs[index - 1].swing == run.swing
                && active.kind != ActiveKind::Throw
                && continues(*previous, active)
            {
                previous.frames.last = active.frames.last;
            } else {
                merged.push(active);
            }
        }
        merged
    }

    /// Returns the greatest damage in a run that is not among `shadowed_damages`.
    fn landing_damage(&self, run_index: usize, shadowed_damages: &BTreeSet<i32>) -> Option<f32> {
        self.paths
            .range((run_index, i32::MIN)..=(run_index, i32::MAX))
            .flat_map(|(_, path)| path)
            .map(|sample| sample.damage)
            .filter(|&damage| !shadowed_damages.contains(&hundredths(damage)))
            .reduce(f32::max)
    }
}

/// Whether `next` starts on the frame after `previous` ends, with the same damage and kind.
fn continues(previous: Active, next: Active) -> bool {
    previous.frames.last + 1 == next.frames.first
        && previous.damage == next.damage
        && previous.kind == next.kind
}

fn outer_radius(hitbox: &TestedHitbox) -> f32 {
    match hitbox.bone_shape {
        HitboxShape::Circle => hitbox.radius,
        _ => hitbox.shape.bounds().size().max_element() / 2.0,
    }
}

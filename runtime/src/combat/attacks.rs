//! Placing a tick's hitboxes on the stage, each swept from where it was a tick ago.

use glam::Vec2;

use super::MAX_DAMAGE;
use super::player_counts::PlayerCounts;
use crate::Handle;
use crate::builtins::fields::DAMAGE_SCALE;
use crate::collision::Shape;
use crate::fair::{self, Limit};
use crate::hitbox::{Hitbox, HitboxShape};
use crate::limits::HITBOXES_PER_PLAYER;
use crate::rig::Pose;
use crate::simulation::Tick;

/// A hitbox, placed on the stage for a hit test. Its damage is scaled, but not yet staled (reduced
/// for a move that has landed recently).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attack {
    /// The attacker's slot.
    pub(crate) slot: usize,
    pub(crate) hitbox: Hitbox,
    pub(crate) centre: Vec2,
    /// Where the centre was a tick ago. A hitbox that has just opened has none, and is not swept.
    pub(crate) previous_centre: Option<Vec2>,
    /// The shape's [half axes](HitboxShape::half_axes) on the stage.
    pub(crate) half_axes: [Vec2; 2],
    previous_half_axes: [Vec2; 2],
    /// A limit of fair play that has changed the hitbox.
    pub(super) clamped_by: Option<Limit>,
}

/// Where an open hitbox was at the last hit test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PreviousHitbox {
    owner: Handle,
    id: i32,
    group: u8,
    /// The number of the group's swing, which changes whenever the group forgets its victims.
    swing: u16,
    /// The hitbox's centre, measured from the owner's position, so that a script can teleport the
    /// owner without sweeping all that lies between.
    offset: Vec2,
    half_axes: [Vec2; 2],
}

impl PreviousHitbox {
    fn is_of(&self, owner: Handle, hitbox: &Hitbox) -> bool {
        self.owner == owner
            && self.id == hitbox.id
            && self.group == hitbox.group
            && self.swing == hitbox.swing
    }
}

impl Attack {
    /// Makes an attack at its attacker's feet, with its damage and radius scaled and clamped.
    pub(super) fn new(tick: &Tick, slot: usize, mut hitbox: Hitbox) -> Attack {
        let attacker = tick.view(slot);
        let damage_scale = DAMAGE_SCALE.get(attacker.memory()).max(0.0);
        hitbox.damage = (hitbox.damage.max(0.0) * damage_scale).min(MAX_DAMAGE);
        hitbox.radius = hitbox.radius.max(0.0) * attacker.scale();
        let clamped_by = tick.setup.config.rules.clamp_hitbox(&mut hitbox);
        if hitbox.wind {
            hitbox.damage = 0.0;
        }
        if let HitboxShape::Box(_) = hitbox.shape {
            hitbox.radius = 0.0;
        }
        Attack {
            slot,
            hitbox,
            centre: attacker.position(),
            previous_centre: None,
            half_axes: [Vec2::ZERO; 2],
            previous_half_axes: [Vec2::ZERO; 2],
            clamped_by,
        }
    }

    /// Reports any limit of fair play that has changed the hitbox.
    pub(super) fn report_clamp(&self, tick: &mut Tick) {
        if let Some(limit) = self.clamped_by {
            fair::report(tick, self.slot, limit, self.hitbox.culprit());
        }
    }

    /// Returns all that the hitbox swept on this tick.
    pub(crate) fn shape(&self) -> Shape {
        self.shape_relative_to(Vec2::ZERO)
    }

    /// Returns the swept shape as it is seen by an entity that itself moved by `displacement`.
    pub(super) fn shape_relative_to(&self, displacement: Vec2) -> Shape {
        let from = self.previous_centre.map_or(self.centre, |previous| previous + displacement);
        if self.hitbox.shape == HitboxShape::Circle {
            return Shape::capsule(from, self.centre, self.hitbox.radius);
        }
        let mut points =
            [corners(from, self.previous_half_axes), corners(self.centre, self.half_axes)];
        Shape::convex_hull(points.as_flattened_mut(), self.hitbox.radius)
    }

    /// Returns the hitbox's shape where it is now, without its sweep.
    pub(crate) fn resting_shape(&self) -> Shape {
        Shape::convex_hull(&mut corners(self.centre, self.half_axes), self.hitbox.radius)
    }
}

fn corners(centre: Vec2, [a, b]: [Vec2; 2]) -> [Vec2; 4] {
    [centre - a - b, centre + a - b, centre + a + b, centre - a + b]
}

/// Fills `attacks` with this tick's hitboxes, and marks them as tested. Lingering hitboxes, which
/// have closed on this tick but are still owed a hit test, come first, since they opened first.
pub(super) fn collect_attacks(
    tick: &mut Tick,
    attacks: &mut Vec<Attack>,
    counts: &mut PlayerCounts,
) {
    attacks.clear();
    counts.restart(HITBOXES_PER_PLAYER);
    for lingering in &tick.scratch.lingering_hitboxes {
        if !counts.add(tick, lingering.slot) {
            continue;
        }
        let pose = tick.view(lingering.slot).pose_in(lingering.subaction, lingering.frame as f32);
        if let Some(attack) = place_hitbox(tick, lingering.slot, &pose, lingering.hitbox) {
            attacks.push(attack);
        }
    }
    let lingering_count = attacks.len();
    for slot in tick.world.active_slots() {
        if tick.world.entities[slot].hitboxes.open != 0 {
            let view = tick.view(slot);
            let pose = view.pose();
            let counted = view.hitboxes().filter(|_| counts.add(tick, slot));
            attacks.extend(counted.filter_map(|hitbox| place_hitbox(tick, slot, &pose, hitbox)));
        }
    }

    for attack in attacks.iter() {
        attack.report_clamp(tick);
    }
    save_positions(tick, &attacks[lingering_count..]);
    for entity in tick.world.entities.iter_mut().filter(|entity| entity.active) {
        entity.hitboxes.untested = 0;
        // A new entity stays new until a hit test finds that it has moved or has run a frame.
        if entity.displacement != Vec2::ZERO || entity.timeline.last_run_frame != 0 {
            entity.just_spawned = false;
        }
    }
}

/// Records where the open hitboxes are, so that the next hit test can sweep them from there.
fn save_positions(tick: &mut Tick, attacks: &[Attack]) {
    tick.world.previous_hitboxes.clear();
    for attack in attacks {
        let attacker = tick.view(attack.slot);
        let previous = PreviousHitbox {
            owner: attacker.handle(),
            id: attack.hitbox.id,
            group: attack.hitbox.group,
            swing: attack.hitbox.swing,
            offset: attack.centre - attacker.position(),
            half_axes: attack.half_axes,
        };
        tick.world.previous_hitboxes.push(previous);
    }
}

/// Places a hitbox on its bone. Returns `None` if that does not give a finite position.
fn place_hitbox(tick: &Tick, slot: usize, pose: &Pose, hitbox: Hitbox) -> Option<Attack> {
    let view = tick.view(slot);
    let entity = &tick.world.entities[slot];
    let attack = Attack::new(tick, slot, hitbox);
    let shape = attack.hitbox.shape;
    let transform = view.bone_transform(pose, hitbox.bone);
    let centre = transform.transform_point2(hitbox.offset + shape.centre_offset());
    let half_axes = shape.half_axes().map(|axis| transform.transform_vector2(axis));
    let owner = view.handle();
    let previous =
        tick.world.previous_hitboxes.iter().find(|previous| previous.is_of(owner, &hitbox));
    let previous_centre = match previous {
        Some(previous) => Some(view.position() + previous.offset - entity.displacement),
        // A fast shot has already flown some way by its first hit test.
        None if entity.just_spawned => Some(centre - entity.displacement),
        None => None,
    };
    let previous_half_axes = previous.map_or(half_axes, |previous| previous.half_axes);
    let is_finite = centre.is_finite()
        && previous_centre.is_none_or(Vec2::is_finite)
        && half_axes.iter().all(|axis| axis.is_finite());
    is_finite.then_some(Attack { centre, previous_centre, half_axes, previous_half_axes, ..attack })
}

//! Placing hitboxes on the stage, each swept from where it was a tick ago.

use glam::Vec2;

use crate::builtins::fields::DAMAGE_SCALE;
use crate::collision::Shape;
use crate::hitbox::{Hitbox, set_bits};
use crate::rig::Pose;
use crate::simulation::Tick;
use crate::{EntityView, Handle};

pub(super) const MAX_DAMAGE: f32 = 999.0;

/// A hitbox, placed on the stage. Its damage is scaled, but not yet staled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub(crate) slot: usize,
    pub(crate) hitbox: Hitbox,
    pub(crate) centre: Vec2,
    /// Where it was a tick ago. On its first tick it is just a circle.
    pub(crate) from: Option<Vec2>,
}

/// Where an open hitbox was at the last hit test. It is measured from its entity, so that a script
/// can put that somewhere else without sweeping all that lies between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trail {
    owner: Handle,
    id: i32,
    group: u8,
    swing: u16,
    offset: Vec2,
}

impl Strike {
    /// One that is at its entity's feet.
    pub(super) fn new(tick: &Tick, slot: usize, mut hitbox: Hitbox) -> Strike {
        let damage = hitbox.damage.max(0.0) * DAMAGE_SCALE.get(tick.fields(slot)).max(0.0);
        (hitbox.damage, hitbox.radius) = (damage.min(MAX_DAMAGE), hitbox.radius.max(0.0));
        let view = EntityView::new(tick.setup, tick.world, slot);
        hitbox.radius *= view.scale();
        tick.setup.config.rules.tame(&mut hitbox);
        Strike { slot, hitbox, centre: view.position(), from: None }
    }

    pub(super) fn shape(&self) -> Shape {
        self.shape_seen_from(Vec2::ZERO)
    }

    /// Its sweep as it looks to something that has itself just moved.
    pub(super) fn shape_seen_from(&self, moved: Vec2) -> Shape {
        let from = self.from.map_or(self.centre, |from| from + moved);
        Shape::capsule(from, self.centre, self.hitbox.radius)
    }
}

/// Afterimages come first, since they opened first.
pub(super) fn place(tick: &mut Tick, strikes: &mut Vec<Strike>) {
    strikes.clear();
    for afterimage in &tick.scratch.lingering_hitboxes {
        let view = EntityView::new(tick.setup, tick.world, afterimage.slot);
        let pose = view.pose_in(afterimage.subaction, afterimage.frame as f32);
        strikes.extend(place_one(tick, afterimage.slot, &pose, afterimage.hitbox));
    }
    let afterimages = strikes.len();
    for slot in tick.present().filter(|&slot| tick.world.entities[slot].hitboxes.open != 0) {
        let view = EntityView::new(tick.setup, tick.world, slot);
        let (pose, open) = (view.pose(), set_bits(tick.world.entities[slot].hitboxes.open));
        strikes.extend(open.filter_map(|place| place_one(tick, slot, &pose, view.hitbox(place))));
    }

    tick.world.trails.clear();
    for &Strike { slot, hitbox: Hitbox { id, group, swing, .. }, centre, .. } in
        &strikes[afterimages..]
    {
        let view = EntityView::new(tick.setup, tick.world, slot);
        let (owner, offset) = (view.handle(), centre - view.position());
        tick.world.trails.push(Trail { owner, id, group, swing, offset });
    }
    for entity in tick.world.entities.iter_mut().filter(|entity| entity.present) {
        entity.hitboxes.untested = 0;
        entity.newborn &= entity.moved == Vec2::ZERO && entity.timeline.last_run_frame == 0;
    }
}

fn place_one(tick: &Tick, slot: usize, pose: &Pose, hitbox: Hitbox) -> Option<Strike> {
    let (view, entity) =
        (EntityView::new(tick.setup, tick.world, slot), &tick.world.entities[slot]);
    let centre = view.point(pose, hitbox.bone, hitbox.offset);
    let key = (view.handle(), hitbox.id, hitbox.group, hitbox.swing);
    let trail = tick.world.trails.iter().find(|t| (t.owner, t.id, t.group, t.swing) == key);
    // A fast shot has already flown some way by its first hit test.
    let from =
        trail.map(|trail| view.position() + trail.offset).or(entity.newborn.then_some(centre));
    let from = from.map(|from| from - entity.moved);
    let finite = centre.is_finite() && from.is_none_or(Vec2::is_finite);
    finite.then(|| Strike { centre, from, ..Strike::new(tick, slot, hitbox) })
}

//! Entities that ride on other entities' bones.

use glam::{Affine2, Vec2, vec2};

use crate::builtins::fields::{COLLIDES, FACING, LAUNCH, ON_GROUND, POSITION};
use crate::builtins::{Hook, HookDetails};
use crate::simulation::Tick;
use crate::world::Slot;
use crate::{EntityView, Handle, Symbol, World, limits};

/// How an entity is turned and sized, and what carries it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint {
    pub(crate) parent: Handle,
    pub(crate) bone: Symbol,
    pub(crate) offset: Vec2,
    /// In degrees, and as a factor. They count from the bone, or with no parent, from upright.
    pub(crate) angle: f32,
    pub(crate) scale: f32,
    pub(crate) layer: i32,
    /// It outlives its parent.
    pub(crate) drops: bool,
    /// From its own space to the stage's, as of the last time that it was carried.
    placement: Option<Affine2>,
    /// Where the body that last carried it stood. A bone can reach through a wall, so an entity that
    /// is dropped starts from here.
    pub(crate) carried_from: Option<Vec2>,
}

impl Default for Joint {
    fn default() -> Joint {
        Joint {
            parent: Handle::NONE,
            bone: Symbol(0),
            offset: Vec2::ZERO,
            angle: 0.0,
            scale: 1.0,
            layer: 0,
            drops: false,
            placement: None,
            carried_from: None,
        }
    }
}

impl Joint {
    /// `upright` is where the entity would be with no joint.
    pub(crate) fn place(&self, upright: Affine2) -> Affine2 {
        self.placement.unwrap_or_else(|| upright * self.bend(Vec2::ZERO))
    }

    fn bend(&self, offset: Vec2) -> Affine2 {
        Affine2::from_scale_angle_translation(
            Vec2::splat(self.scale),
            self.angle.to_radians(),
            offset,
        )
    }

    /// What its radii are multiplied by.
    pub(crate) fn size(&self) -> f32 {
        self.placement.map_or(self.scale, |placement| placement.matrix2.determinant().abs().sqrt())
    }

    /// It stays turned and sized as it was.
    pub(crate) fn detach(&mut self, facing: f32) {
        if let Some(placement) = self.placement {
            (self.angle, self.scale) = (
                (placement.matrix2.x_axis * vec2(facing, 1.0)).to_angle().to_degrees(),
                self.size(),
            );
        }
        (self.parent, self.placement, self.layer) = (Handle::NONE, None, 0);
    }
}

/// A slot, its parent, and so on up.
pub(crate) fn line(world: &World, slot: usize) -> impl Iterator<Item = usize> {
    ancestry_in(&world.optional.joints, &world.slots, slot)
}

pub(crate) fn ancestry_in(
    joints: &[Joint],
    slots: &[Slot],
    slot: usize,
) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(slot), |&slot| joints.get(slot)?.parent.resolve(slots))
        .take(limits::CHAIN_DEPTH + 1)
}

pub(crate) fn is_carried(world: &World, slot: usize) -> bool {
    world.optional.joints.get(slot).is_some_and(|joint| joint.parent != Handle::NONE)
}

/// Takes each child to its bone, parents first. `order` is working space.
pub(crate) fn carry(tick: &mut Tick, order: &mut Vec<(usize, usize)>) {
    order.clear();
    let children = (0..tick.world.optional.joints.len())
        .filter(|&slot| tick.world.entities[slot].present && is_carried(tick.world, slot));
    order.extend(children.map(|slot| (line(tick.world, slot).count(), slot)));
    order.sort_unstable();
    for &(_, slot) in &*order {
        let joint = tick.world.optional.joints[slot];
        let Some(parent) = joint.parent.resolve(&tick.world.slots) else { continue };
        let parent = EntityView::new(tick.setup, tick.world, parent);
        let (placement, facing) = (
            parent.pose().bone(parent.rig().bone_index(joint.bone).unwrap_or(0))
                * joint.bend(joint.offset),
            parent.facing(),
        );
        if !placement.is_finite() {
            continue;
        }
        let memory = tick.memory(slot);
        let moved = placement.translation - POSITION.get(memory);
        POSITION.set(memory, placement.translation);
        FACING.set(memory, facing);
        LAUNCH.set(memory, Vec2::ZERO);
        ON_GROUND.set(memory, false);
        // Its first move is from its spawner's feet, and must sweep nothing.
        tick.world.entities[slot].moved = joint.placement.map_or(Vec2::ZERO, |_| moved);
        tick.world.optional.joints[slot].placement = Some(placement);
        let carrier = tick.fields(line(tick.world, slot).last().unwrap_or(slot));
        let carried_from = COLLIDES.get(carrier).then(|| POSITION.get(carrier));
        tick.world.optional.joints[slot].carried_from = carried_from;
    }
}

/// The end of a tick. Each child of an entity that has gone is told, and then goes too, unless it drops.
pub(crate) fn orphan(tick: &mut Tick) {
    let is_orphan = |world: &World, slot: usize| {
        is_carried(world, slot)
            && world.optional.joints[slot].parent.resolve(&world.slots).is_none()
    };
    let slots = 0..tick.world.optional.joints.len();
    // What a hook attaches could keep this going for ever, so the rest waits for the next tick.
    for _ in 0..limits::CHAIN_DEPTH {
        if !slots.clone().any(|slot| is_orphan(tick.world, slot)) {
            break;
        }
        tick.late_phase(|tick| {
            for slot in slots.clone() {
                if is_orphan(tick.world, slot) {
                    let facing = FACING.get(tick.fields(slot));
                    tick.world.optional.joints[slot].detach(facing);
                    tick.scratch
                        .pending_removals
                        .extend((!tick.world.optional.joints[slot].drops).then_some(slot));
                    tick.tell(slot, Hook::Dropped, HookDetails::default());
                }
            }
        });
    }
}

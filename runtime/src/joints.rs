//! Parenting: entities that are attached to other entities' bones.

use glam::{Affine2, Vec2, vec2};

use crate::builtins::fields::{COLLIDES, FACING, LAUNCH, ON_GROUND, POSITION};
use crate::builtins::{Hook, HookDetails};
use crate::link::ROOT_BONE;
use crate::simulation::Tick;
use crate::world::Slot;
use crate::{Handle, Symbol, World, limits};

/// An entity's rotation and scale, and the bone that it is attached to, if any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Joint {
    pub(crate) parent: Handle,
    pub(crate) bone: Symbol,
    /// The position of the entity's feet in the bone's space.
    pub(crate) offset: Vec2,
    /// The rotation in degrees, relative to the bone, or to upright if there is no parent.
    pub(crate) angle: f32,
    /// The scale factor, which multiplies the bone's own.
    pub(crate) scale: f32,
    /// The drawing layer, relative to the parent's.
    pub(crate) layer: i32,
    /// Whether the entity outlives its parent.
    pub(crate) drops: bool,
    /// Whether the parent has taken the entity out of play, with `stow`.
    pub(crate) is_stowed: bool,
    /// The transform from the entity's space to the stage's, as of its last move with the bone.
    attached_transform: Option<Affine2>,
    /// The position of the topmost ancestor, as of the last move with the bone, if that ancestor
    /// collides. A bone can reach through a wall, so a dropped entity is cast from here.
    pub(crate) carrier_position: Option<Vec2>,
}

impl Default for Joint {
    fn default() -> Joint {
        Joint {
            parent: Handle::NONE,
            // The bone is never read while there is no parent.
            bone: Symbol(0),
            offset: Vec2::ZERO,
            angle: 0.0,
            scale: 1.0,
            layer: 0,
            drops: false,
            is_stowed: false,
            attached_transform: None,
            carrier_position: None,
        }
    }
}

impl Joint {
    /// Makes a joint that keeps an entity at its parent's feet.
    pub(crate) fn on_feet_of(parent: Handle) -> Joint {
        Joint { parent, bone: ROOT_BONE, ..Joint::default() }
    }

    /// Returns the transform from the entity's space to the stage's. `standing` is what that
    /// transform would be with no joint.
    pub(crate) fn stage_transform(&self, standing: Affine2) -> Affine2 {
        self.attached_transform.unwrap_or_else(|| standing * self.local_transform(Vec2::ZERO))
    }

    fn local_transform(&self, offset: Vec2) -> Affine2 {
        let scale = Vec2::splat(self.scale);
        Affine2::from_scale_angle_translation(scale, self.angle.to_radians(), offset)
    }

    /// Returns the factor for the entity's radii, which includes the scale of its ancestors' bones.
    pub(crate) fn total_scale(&self) -> f32 {
        match self.attached_transform {
            // The determinant is the factor for areas, so its root is the mean factor for lengths.
            Some(transform) => transform.matrix2.determinant().abs().sqrt(),
            None => self.scale,
        }
    }

    /// Detaches the entity from its parent, keeping the rotation and scale that it has on the stage.
    pub(crate) fn detach(&mut self, facing: f32) {
        if let Some(transform) = self.attached_transform {
            self.angle = (transform.matrix2.x_axis * vec2(facing, 1.0)).to_angle().to_degrees();
            self.scale = self.total_scale();
        }
        self.parent = Handle::NONE;
        self.attached_transform = None;
        self.layer = 0;
    }
}

/// An entity that has a parent. These sort by depth, so parents come before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct AttachedEntity {
    depth: usize,
    slot: usize,
}

/// Lists `slot` (an entity's index in the world's pools), its parent's slot, and so on up to the
/// topmost ancestor.
pub(crate) fn ancestry(world: &World, slot: usize) -> impl Iterator<Item = usize> {
    ancestry_in(&world.optional.joints, &world.slots, slot)
}

/// Does the same as [`ancestry`], for a caller that has borrowed the world's pools separately.
pub(crate) fn ancestry_in(
    joints: &[Joint],
    slots: &[Slot],
    slot: usize,
) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(slot), |&slot| joints.get(slot)?.parent.resolve(slots))
        .take(limits::CHAIN_DEPTH + 1)
}

/// Returns the slot of an entity's topmost ancestor, which is `slot` itself if it has no parent.
pub(crate) fn root_slot(world: &World, slot: usize) -> usize {
    ancestry(world, slot).last().unwrap_or(slot)
}

/// Whether an entity, or any of its ancestors, has been stowed.
pub(crate) fn is_stowed(world: &World, slot: usize) -> bool {
    let joints = &world.optional.joints;
    ancestry(world, slot).any(|ancestor| joints.get(ancestor).is_some_and(|joint| joint.is_stowed))
}

pub(crate) fn is_attached(world: &World, slot: usize) -> bool {
    world.optional.joints.get(slot).is_some_and(|joint| joint.parent != Handle::NONE)
}

/// Moves each attached entity to its bone, parents first. `attached` is scratch space.
pub(crate) fn move_attached_entities(tick: &mut Tick, attached: &mut Vec<AttachedEntity>) {
    attached.clear();
    for slot in 0..tick.world.optional.joints.len() {
        if tick.world.entities[slot].active && is_attached(tick.world, slot) {
            attached.push(AttachedEntity { depth: ancestry(tick.world, slot).count(), slot });
        }
    }
    attached.sort_unstable();
    for entity in attached {
        move_to_bone(tick, entity.slot);
    }
}

fn move_to_bone(tick: &mut Tick, slot: usize) {
    let joint = tick.world.optional.joints[slot];
    let Some(parent_slot) = joint.parent.resolve(&tick.world.slots) else { return };
    let parent = tick.view(parent_slot);
    let bone_transform = parent.bone_transform(&parent.pose(), joint.bone);
    let transform = bone_transform * joint.local_transform(joint.offset);
    let facing = parent.facing();
    if !transform.is_finite() {
        return;
    }

    let memory = tick.memory_mut(slot);
    let displacement = match joint.attached_transform {
        Some(_) => transform.translation - POSITION.get(memory),
        // The first move is from the spawner's feet to the bone, and must not sweep any hitbox.
        None => Vec2::ZERO,
    };
    POSITION.set(memory, transform.translation);
    FACING.set(memory, facing);
    LAUNCH.set(memory, Vec2::ZERO);
    ON_GROUND.set(memory, false);
    tick.world.entities[slot].displacement = displacement;

    let carrier = tick.memory(root_slot(tick.world, slot));
    let carrier_position = COLLIDES.get(carrier).then(|| POSITION.get(carrier));
    let joint = &mut tick.world.optional.joints[slot];
    joint.attached_transform = Some(transform);
    joint.carrier_position = carrier_position;
}

/// Detaches each entity whose parent has gone, and runs its `dropped` hook. The entity is then
/// removed too, unless it was attached with `drops`. This runs at the end of a tick.
pub(crate) fn drop_orphans(tick: &mut Tick) {
    let slots = 0..tick.world.optional.joints.len();
    // Hooks that attach entities could keep this going for ever, so the rest wait for the next tick.
    for _ in 0..limits::CHAIN_DEPTH {
        if !slots.clone().any(|slot| is_orphan(tick.world, slot)) {
            break;
        }
        tick.run_late_phase(|tick| {
            for slot in slots.clone() {
                if is_orphan(tick.world, slot) {
                    drop_orphan(tick, slot);
                }
            }
        });
    }
}

fn is_orphan(world: &World, slot: usize) -> bool {
    is_attached(world, slot) && !world.is_alive(world.optional.joints[slot].parent)
}

fn drop_orphan(tick: &mut Tick, slot: usize) {
    if tick.world.optional.joints[slot].is_stowed {
        tick.scratch.pending_removals.push(slot);
        return;
    }
    let is_out_of_play =
        !tick.world.entities[slot].active && slot < tick.setup.first_placement_slot;
    let facing = FACING.get(tick.memory(slot));
    let joint = &mut tick.world.optional.joints[slot];
    joint.detach(facing);
    // A part of a stowed entity cannot be dropped into play.
    if !joint.drops || is_out_of_play {
        tick.scratch.pending_removals.push(slot);
    }
    tick.run_hook(slot, Hook::Dropped, HookDetails::default());
}

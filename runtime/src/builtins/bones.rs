//! Builtins that attach entities to bones or stow them, and rotate and scale them.

use super::fields::FACING;
use super::{ArgumentReader, Builtin, Parameter};
use crate::bytecode::Type;
use crate::joints::{self, Joint};
use crate::simulation::Stowing;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{Handle, limits};

const MAX_SCALE: f32 = 16.0;
const MAX_LAYER: i32 = 99;

const ANGLE: Parameter =
    Parameter::float("angle", 0.0, "The rotation in degrees, from forward toward up.");
const SCALE: Parameter = Parameter::float(
    "scale",
    1.0,
    "Scales the entity's art, hurtboxes and hitboxes, but not its `size`.",
)
.with_range(0.0, MAX_SCALE);

const OFFSET: Parameter =
    Parameter::offset("The offset from the bone's joint to the child's feet.");

const LAYER: Parameter =
    Parameter::int("layer", 0, "The draw order. Below 0, the child is behind its parent.")
        .with_range(-MAX_LAYER as f32, MAX_LAYER as f32);

const DROPS: Parameter =
    Parameter::bool("drops", false, "Whether the child stays when its parent is removed.");

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::once(
        "attach",
        "Attaches a spawned entity of the same side to one of this entity's bones. The child then \
         moves, turns and scales with the bone, and faces the same way as this entity. Gives false \
         if the child cannot be attached.",
    )
    .takes(&[
        Parameter::new("child", Type::Entity, "The entity to attach, usually a fresh `spawn(…)`."),
        Parameter::bone("The bone that carries the child."),
        OFFSET,
        ANGLE,
        SCALE,
        LAYER,
        DROPS,
    ])
    .returns(Type::Bool)
    .costs(80)
    .runs(attach),
    Builtin::once(
        "attach_to",
        "Attaches this entity to any other, even an opponent, as a sticky bomb or a held item is. \
         Gives false if this entity is a player's fighter, or carries the parent. It stays \
         attached when the parent is knocked out.",
    )
    .takes(&[
        Parameter::new("parent", Type::Entity, "The entity to attach to."),
        Parameter::bone("The parent's bone. A bone that the parent lacks counts as `root`."),
        OFFSET,
        ANGLE,
        SCALE,
        LAYER,
        DROPS,
    ])
    .returns(Type::Bool)
    .costs(80)
    .runs(attach_to),
    Builtin::once(
        "stow",
        "Takes any spawned entity out of play when this phase of the tick ends, as into a pocket. \
         It keeps its variables, and is removed if this entity is. Gives false if it is a \
         player's fighter, is attached or stowed, or was placed by a level.",
    )
    .takes(&[Parameter::new("other", Type::Entity, "The entity to take, from any moveset.")])
    .returns(Type::Bool)
    .costs(1000)
    .runs(stow),
    Builtin::once(
        "unstow",
        "Puts an entity that this one has stowed back in play, as if newly spawned: it faces the \
         same way, and fights for this side. Its `reflected` hook runs.",
    )
    .takes(&[
        Parameter::new("other", Type::Entity, "The stowed entity."),
        Parameter::offset("The offset from this entity's feet, forward and up."),
    ])
    .costs(1000)
    .runs(unstow),
    Builtin::once(
        "inflict",
        "Gives an entity a status: spawns `kind`, attached to the victim's feet. Gives `none` if \
         the victim is `none`, or if `spawn` would.",
    )
    .takes(&[
        Parameter::new(
            "victim",
            Type::Entity,
            "The entity that gets the status. It may be `self`.",
        ),
        Parameter::new("kind", Type::Kind, "The name of an entity built on `Status`."),
    ])
    .returns(Type::Entity)
    .costs(400)
    .runs(inflict),
    Builtin::once(
        "detach",
        "Detaches this entity from its parent's bone. The entity keeps its rotation and scale.",
    )
    .runs(detach),
    Builtin::once(
        "bend",
        "Rotates and scales this entity about its feet, until the next `bend`. For an attached \
         entity, both values are relative to the parent's bone.",
    )
    .takes(&[ANGLE, SCALE])
    .runs(bend),
    Builtin::property(
        "parent",
        Type::Entity,
        "The entity that this one is attached to, or `none`.",
    )
    .runs(|machine, site| machine.set_result(site, machine.optional.joints[machine.slot].parent)),
];

/// Reads the arguments of `attach` or `attach_to` from `bone` on.
fn read_joint(parent: Handle, mut arguments: ArgumentReader) -> Joint {
    let mut joint = Joint::on_feet_of(parent);
    joint.bone = arguments.next();
    joint.offset = arguments.next();
    joint.angle = arguments.next();
    joint.scale = arguments.next::<f32>().clamp(0.0, MAX_SCALE);
    joint.layer = arguments.next::<i32>().clamp(-MAX_LAYER, MAX_LAYER);
    joint.drops = arguments.next();
    joint
}

fn attach(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let child: Handle = arguments.next();
    let joint = read_joint(machine.handle(), arguments);
    // An entity may move only its own participant's (player's or level's) entities.
    let participant_of = |slot: usize| machine.setup.slot_layouts[slot].participant;
    let is_own_child = child
        .resolve(machine.slots)
        .is_some_and(|slot| participant_of(slot) == participant_of(machine.slot));
    let is_attached = is_own_child && set_joint(machine, child, joint);
    machine.set_result(site, is_attached)
}

fn attach_to(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let parent = arguments.next();
    let joint = read_joint(parent, arguments);
    let is_attached = set_joint(machine, machine.handle(), joint);
    machine.set_result(site, is_attached)
}

fn stow(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let other = machine.arguments(site).first();
    let can_stow = other != machine.handle() && machine.is_projectile(other);
    if can_stow {
        machine.queue_stowing(other, Stowing::Take)?;
    }
    machine.set_result(site, can_stow)
}

fn unstow(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let other = arguments.next();
    let offset = arguments.next();
    machine.queue_stowing(other, Stowing::PutBack { offset })
}

fn inflict(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let victim = arguments.next();
    let kind = arguments.next();
    let status = machine.inflict(victim, kind);
    machine.set_result(site, status)
}

/// Attaches `child` by a joint, and gives whether that was allowed. The child must not be a player's
/// fighter, and the joint must not make a cycle or too long a chain.
fn set_joint(machine: &mut Machine, child: Handle, joint: Joint) -> bool {
    let Some(child_slot) = child.resolve(machine.slots) else { return false };
    let Some(parent_slot) = joint.parent.resolve(machine.slots) else { return false };
    let ancestry = || joints::ancestry_in(&machine.optional.joints, machine.slots, parent_slot);
    let is_allowed = machine.is_spawned(child)
        && !machine.optional.joints[child_slot].is_stowed
        && ancestry().all(|ancestor| ancestor != child_slot)
        && ancestry().count() < limits::CHAIN_DEPTH;
    if is_allowed {
        machine.optional.joints[child_slot] = joint;
    }
    is_allowed
}

fn detach(machine: &mut Machine, _: &CallSite) -> ScriptResult {
    machine.optional.joints[machine.slot].detach(FACING.get(machine.memory));
    Ok(())
}

fn bend(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let [angle, scale]: [f32; 2] = machine.arguments(site).array();
    let joint = &mut machine.optional.joints[machine.slot];
    joint.angle = angle;
    joint.scale = scale.clamp(0.0, MAX_SCALE);
    Ok(())
}

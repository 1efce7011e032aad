//! Builtins that attach entities to bones, and rotate and scale them.

use super::fields::FACING;
use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::joints::{self, Joint};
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
        Parameter::offset("The offset from the bone's joint to the child's feet."),
        ANGLE,
        SCALE,
        Parameter::int("layer", 0, "The draw order. Below 0, the child is behind this entity.")
            .with_range(-MAX_LAYER as f32, MAX_LAYER as f32),
        Parameter::bool("drops", false, "Whether the child stays when this entity is removed."),
    ])
    .returns(Type::Bool)
    .runs(attach),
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

fn attach(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let child: Handle = arguments.next();
    let mut joint = Joint::default();
    joint.parent = machine.handle();
    joint.bone = arguments.next();
    joint.offset = arguments.next();
    joint.angle = arguments.next();
    joint.scale = arguments.next::<f32>().clamp(0.0, MAX_SCALE);
    joint.layer = arguments.next::<i32>().clamp(-MAX_LAYER, MAX_LAYER);
    joint.drops = arguments.next();

    let child_slot = attachable_slot(machine, child);
    if let Some(slot) = child_slot {
        machine.optional.joints[slot] = joint;
    }
    machine.set_result(site, child_slot.is_some())
}

/// Gives the slot of `child` if the running entity may attach it. The child must be a spawned
/// entity of the same participant (player or level), and attaching it must not make a cycle or too
/// long a chain.
fn attachable_slot(machine: &Machine, child: Handle) -> Option<usize> {
    let child_slot = child.resolve(machine.slots)?;
    let slot_layouts = &machine.setup.slot_layouts;
    let ancestry = || joints::ancestry_in(&machine.optional.joints, machine.slots, machine.slot);
    let is_allowed = machine.is_spawned(child)
        && slot_layouts[child_slot].participant == slot_layouts[machine.slot].participant
        && ancestry().all(|ancestor| ancestor != child_slot)
        && ancestry().count() < limits::CHAIN_DEPTH;
    is_allowed.then_some(child_slot)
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

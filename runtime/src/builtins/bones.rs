use super::{Builtin, BuiltinClass, Literal, Parameter, fields};
use crate::bytecode::Type;
use crate::joints::{self, Joint};
use crate::{Handle, limits};

const ANGLE: Parameter = Parameter::new("angle", Type::Float, "Degrees, from forward toward up.")
    .or(Literal::Float(0.0));
const SCALE: Parameter = Parameter::new(
    "scale",
    Type::Float,
    "Multiplies its figure, hurtboxes and hitboxes, but not its `size`.",
)
.or(Literal::Float(1.0))
.within(0.0, LARGEST);
const LARGEST: f32 = 16.0;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        BuiltinClass::Once,
        "attach",
        "Makes one of this entity's bones carry a spawned entity of the same side, which then moves, turns \
         and scales with it, and faces as this one does. False if it cannot be done.",
    )
    .takes(&[
        Parameter::new("child", Type::Entity, "Usually a fresh `spawn(…)`."),
        Parameter::new("bone", Type::Bone, "The bone that carries it.").or(Literal::Root),
        Parameter::new("offset", Type::Vec, "From the bone's joint to the child's feet.").or(Literal::Vec(0.0, 0.0)),
        ANGLE,
        SCALE,
        Parameter::new("layer", Type::Int, "Below 0 it is drawn behind this entity.").or(Literal::Int(0)).within(-99.0, 99.0),
        Parameter::new("drops", Type::Bool, "When this entity goes, the child stays.").or(Literal::Bool(false)),
    ])
    .gives(Type::Bool)
    .runs(|machine, site| {
        let mut arguments = machine.arguments(site);
        let (child, mut joint): (Handle, _) = (arguments.next(), Joint::default());
        (joint.parent, joint.bone, joint.offset) = (machine.handle(), arguments.next(), arguments.next());
        (joint.angle, joint.scale) = (arguments.next(), arguments.next::<f32>().clamp(0.0, LARGEST));
        (joint.layer, joint.drops) = (arguments.next::<i32>().clamp(-99, 99), arguments.next());
        let (shares, line) = (&machine.setup.slot_layouts, || joints::ancestry_in(&machine.annex.joints, machine.slots, machine.slot));
        let fits = |&slot: &usize| shares[slot].participant == shares[machine.slot].participant && line().all(|up| up != slot) && line().count() < limits::CHAIN_DEPTH;
        let slot = child.resolve(machine.slots).filter(|_| machine.is_spawned(child)).filter(fits);
        slot.into_iter().for_each(|slot| machine.annex.joints[slot] = joint);
        machine.give(site, slot.is_some())
    }),
    Builtin::new(BuiltinClass::Once, "detach", "Lets go of the bone that carries it, turned and sized as it is now.").runs(|machine, _| {
        machine.annex.joints[machine.slot].detach(fields::FACING.get(machine.memory));
        Ok(())
    }),
    Builtin::new(BuiltinClass::Once, "bend", "Turns and sizes this entity about its feet, until it is called again. It counts from the bone that carries it, if one does.")
        .takes(&[ANGLE, SCALE])
        .runs(|machine, site| {
            let [angle, scale]: [f32; 2] = machine.arguments(site).all();
            let joint = &mut machine.annex.joints[machine.slot];
            (joint.angle, joint.scale) = (angle, scale.clamp(0.0, LARGEST));
            Ok(())
        }),
    Builtin::property("parent", Type::Entity, "The entity whose bone carries it, or `none`.").runs(|machine, site| machine.give(site, machine.annex.joints[machine.slot].parent)),
];

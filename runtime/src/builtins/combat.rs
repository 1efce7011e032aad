use super::{Builtin, Class, Literal, Parameter};
use crate::bytecode::Type;
use crate::limits::GROUPS;

/// The linker counts the ids given to this builtin, to size an entity's share of hitboxes.
pub(crate) const HITBOX: &str = "hitbox";

const fn number(name: &'static str, default: f32, doc: &'static str) -> Parameter {
    Parameter::new(name, Type::Float, doc).or(Literal::Float(default))
}

const ID: Parameter =
    Parameter::new("id", Type::Int, "Which hitbox. Of those that touch, the lowest counts.");

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        Class::Lasting,
        HITBOX,
        "Opens a hitbox, or changes the open one with that id. It stays open until it is cleared, \
         or the subaction loops, is done or is left by `play`.",
    )
    // `StoredHitbox::unpack` reads these, in this order.
    .takes(&[
        ID,
        Parameter::new("bone", Type::Bone, "The bone that it rides on.").or(Literal::Root),
        Parameter::new("offset", Type::Vec, "From the bone's joint, turning with the bone.")
            .or(Literal::Vec(0.0, 0.0)),
        number("radius", 12.0, "In pixels.").within(0.0, 10_000.0),
        number("damage", 5.0, "In percent.").within(0.0, 999.0),
        number(
            "angle",
            361.0,
            "Degrees: 0 is forward and 90 is up. 361 is 45 in the air; on the ground it is 44, or \
             0 for a weak hit.",
        ),
        number("base", 20.0, "Knockback that does not depend on percent."),
        number("growth", 80.0, "How much knockback grows with percent; 100 is normal."),
        number("set_knockback", 0.0, "Above 0, knockback is the same at any percent."),
        number("hitlag", 1.0, "Multiplies the freeze on a hit.").within(0.0, 10.0),
        Parameter::new("group", Type::Int, "A group hits each victim once.")
            .or(Literal::Int(0))
            .within(0.0, GROUPS as f32 - 1.0),
    ])
    .runs(|machine, site| machine.open_hitbox(&site.given)),
    Builtin::new(
        Class::Lasting,
        "clear_hitboxes",
        "Closes every hitbox. Those opened afterwards can hit the same victims again.",
    )
    .runs(|machine, _| {
        machine.clear_hitboxes();
        Ok(())
    }),
    Builtin::new(
        Class::Lasting,
        "clear_hitbox",
        "Closes one hitbox. Its group still remembers whom it has hit.",
    )
    .takes(&[Parameter { doc: "Which hitbox.", ..ID }])
    .runs(|machine, site| {
        machine.clear_hitbox(machine.arguments(site).first());
        Ok(())
    }),
    Builtin::new(Class::Once, "veto", "In `on incoming`, stops the hit. That group has missed.")
        .runs(|machine, _| {
            machine.scratch.hit.vetoed = true;
            Ok(())
        }),
];
